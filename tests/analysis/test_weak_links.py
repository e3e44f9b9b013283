"""Influence and the slow axes of nearly uncoupled networks."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from analysis import Network, UserError, generate
from analysis.spectra import elimination
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.stationary import stationary
from tests import hard_networks

laplacians = pytest.mark.parametrize("matrix", ["laplacian", "normalized"])


def rates_of(adjacency, matrix):
    rates = adjacency.toarray().astype(np.longdouble)
    return rates / rates.sum(axis=1, keepdims=True).clip(min=1e-320) if matrix == "normalized" else rates


def gth_influence(adjacency, matrix="laplacian"):
    """Textbook GTH on a dense matrix. A node with no way out at its turn stands for a closed group."""
    rates = rates_of(adjacency, matrix)
    size = len(rates)
    walkers, left, roots = np.ones(size, rates.dtype), np.ones(size, bool), []
    columns = {}
    for node in range(size):
        left[node] = False
        if not (pivot := rates[node, left].sum()):
            left[node] = True
            roots.append(node)
            continue
        into, onward = np.flatnonzero(left & (rates[:, node] > 0)), np.flatnonzero(left & (rates[node] > 0))
        columns[node] = into, rates[into, node] / pivot
        rates[np.ix_(into, onward)] += np.outer(columns[node][1], rates[node, onward])
        walkers[onward] += walkers[node] * rates[node, onward] / pivot
    nulls = np.eye(size, dtype=rates.dtype)[:, roots]
    for node, (into, weights) in reversed(columns.items()):
        nulls[node] = weights @ nulls[into]
    return (nulls / nulls.sum(axis=0) @ walkers[roots] / size).astype(float)


def influence(adjacency, matrix="laplacian", count=3):
    return eigenvector_axes(Network.from_matrix(adjacency), matrix, count).influence


def clusters(size, count, links):
    """Flocks of equal size, with a link of the given weight for each (from, to)."""
    parts = [generate("knnr", nodes=size, k=10, seed=seed).adjacency for seed in range(count)]
    joined = sparse.block_diag(parts).tolil()
    for (source, target), weight in links.items():
        joined[source * size + target, target * size + source] = weight
    return sparse.csr_array(joined)


def test_the_first_cluster_of_barely_linked_has_most_of_the_influence():
    assert influence(hard_networks.barely_linked())[:25].sum() == pytest.approx(0.767, abs=5e-4)


@laplacians
@pytest.mark.parametrize("weight", [1e-3, 1e-7, 1e-10, 1e-16, 1e-40, 1e-300])
@pytest.mark.parametrize(("size", "count"), [(60, 3), (400, 1), (400, 6)])
def test_influence_at_any_weight(size, count, weight, matrix):
    adjacency = hard_networks.barely_linked(size, weight, seed=count)
    np.testing.assert_allclose(
        influence(adjacency, matrix, count), gth_influence(adjacency, matrix), rtol=1e-7, atol=1e-13
    )


@laplacians
def test_nested_scales_are_right_in_every_entry(matrix):
    links = {(0, 1): 1e-9, (1, 0): 3e-9, (2, 3): 1e-30, (3, 2): 1e-50, (1, 2): 1e-200, (3, 0): 1e-120}
    adjacency = clusters(80, 4, links)
    np.testing.assert_allclose(influence(adjacency, matrix), gth_influence(adjacency, matrix), rtol=1e-11)


@laplacians
@pytest.mark.parametrize("weight", [1e-2, 1e-9, 1e-15, 1e-290])
def test_closed_groups_fed_through_weak_links(weight, matrix):
    links = {(0, 1): weight, (0, 2): 3 * weight, (3, 0): weight**0.5, (3, 4): weight, (4, 2): weight}
    adjacency = clusters(70, 5, links)
    axes = eigenvector_axes(Network.from_matrix(adjacency), matrix, 3)
    assert axes.closed_groups == 2
    np.testing.assert_allclose(axes.influence, gth_influence(adjacency, matrix), rtol=1e-7, atol=1e-13)
    assert weight > 1e-12 or axes.cut_short


@pytest.mark.parametrize("count", [1, 2])
def test_a_barrier_made_of_ordinary_weights(count):
    # Both halves of a path drift outwards, so crossing the middle takes about 2⁶⁰ steps.
    forth, back = np.where(np.arange(130) < 60, 1.0, 2.0), np.where(np.arange(130) < 60, 2.0, 1.0)
    expected = np.cumprod([1, *forth / back])
    found = influence(sparse.diags_array([forth, back], offsets=[1, -1], format="csr"), count=count)
    np.testing.assert_allclose(found, expected / expected.sum(), rtol=1e-11)


def reversible(links, seed=0):
    """Dividing a symmetric matrix's rows by some masses makes those masses the influence."""
    masses = np.random.default_rng(seed).uniform(1, 3, links.shape[0])
    return sparse.csr_array(links / masses[:, None]), masses / masses.sum()


def test_influence_of_large_clusters():
    links = hard_networks.barely_linked(12_000, 1e-200)
    adjacency, expected = reversible(links + links.T)
    np.testing.assert_allclose(influence(adjacency), expected, rtol=1e-10)


def test_well_mixed_clusters_are_aggregated(monkeypatch):
    monkeypatch.setattr(elimination, "LARGEST_FRONT", 50)
    parts = [generate("random", nodes=150, k=8, seed=seed).adjacency for seed in range(3)]
    joined = sparse.block_diag(parts).tolil()
    joined[0, 150], joined[151, 300], joined[301, 1], joined[302, 152] = 1e-8, 1e-30, 1e-100, 1e-31
    found = stationary(sparse.csr_array(joined))
    np.testing.assert_allclose(found / found.sum(), gth_influence(joined), rtol=1e-10)


def test_a_bottleneck_that_neither_method_can_cross_is_refused(monkeypatch):
    monkeypatch.setattr(elimination, "LARGEST_FRONT", 20)
    with pytest.raises(UserError, match="too weak"):
        stationary(nx.to_scipy_sparse_array(nx.barbell_graph(30, 200), dtype=float))


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("size", [30, 200])
@pytest.mark.parametrize("weight", 10.0 ** -np.array([7, 8, 9, 10, 11, 12, 14, 30, 300]))
def test_slow_axes_are_right_or_flagged(weight, size, directed):
    """As the links weaken, the slow modes tend to those of the chain between whole clusters."""
    links = clusters(size, 3, {(0, 1): weight, (1, 2): 3 * weight})
    adjacency, masses = reversible(links + links.T) if directed else (links + links.T, np.ones(3 * size))
    between = np.array([[1, -1, 0], [-1, 4, -3], [0, -3, 3]]) / masses.reshape(3, size).sum(axis=1)[:, None]
    values, vectors = np.linalg.eig(between)
    expected = masses[:, None] * vectors[:, np.argsort(values)].repeat(size, axis=0)
    expected /= np.linalg.norm(expected, axis=0)

    axes = eigenvector_axes(Network.from_matrix(adjacency), "laplacian", 3)
    assert axes.count == 3 and not axes.repeated[0]
    errors = np.abs(axes.coordinates * np.sign((axes.coordinates * expected).sum(axis=0)) - expected)
    assert (axes.repeated | (np.linalg.norm(errors, axis=0) < 1e-5)).all()
    # Flagged or not, they span the slow modes.
    np.testing.assert_allclose(
        expected @ np.linalg.lstsq(expected, axes.coordinates)[0], axes.coordinates, atol=1e-5
    )
    assert np.linalg.svd(axes.coordinates, compute_uv=False).min() > 1e-3
