"""The sparse solvers, with their production thresholds, against dense solvers and closed forms."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.sparse import csgraph

from analysis import Network, generate
from analysis.communities.cdi import communities_on
from analysis.core.network import as_network
from analysis.spectra import linear, lowest
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.laplacians import normalized_laplacian
from analysis.spectra.lowest import lowest_eigenpairs
from tests import hard_networks as hard
from tests.oracles import dense_matrix

MATRICES = ["laplacian", "normalized", "adjacency"]
RING_STEPS = [[1], [1, 2, -1], [1, 1, -1], [1, 2, 3, -1, -2]]


@pytest.fixture(autouse=True)
def no_dense_fallback(monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 0)


def ring(size, steps):
    members = np.arange(size).repeat(len(steps))
    return sparse.csr_array((np.ones(members.size), (members, (members + np.tile(steps, size)) % size)))


def mixture(seed):
    """A swarm and one or two of: a mill, a ring, and a mill that touches a swarm. Strongly connected."""
    rng = np.random.default_rng(seed)
    makers = [
        lambda: hard.mill(rng.integers(80, 160), seed),
        lambda: ring(rng.integers(20, 90), RING_STEPS[rng.integers(4)]) * rng.uniform(0.5, 4),
        lambda: hard.mill_and_swarm(rng.integers(120, 180), seed),
    ]
    parts = [
        generate("flock", nodes=int(rng.integers(125, 170)), k=int(rng.integers(6, 10)), seed=seed).adjacency
    ]
    parts += [makers[kind]() for kind in rng.choice(3, rng.integers(1, 3))]
    joined = sparse.block_diag(parts).tolil()
    component = csgraph.connected_components(joined, connection="strong")[1]
    for other in range(1, component.max() + 1):
        here, there = (
            rng.choice(np.flatnonzero(component < other)),
            rng.choice(np.flatnonzero(component == other)),
        )
        joined[here, there], joined[there, here] = rng.uniform(0.2, 1, 2)
    return Network.from_matrix(joined)


@pytest.mark.parametrize("seed", range(200))
def test_mixed_swarms_mills_and_rings_match_a_dense_solver(seed):
    network, matrix, count = mixture(seed), MATRICES[seed % 3], [3, 3, 4, 6, 10][seed % 5]
    assert network.node_count > lowest.LARGEST_DENSE
    values, vectors = linalg.eig(dense_matrix(network, matrix).T)
    upper = np.flatnonzero(values.imag >= 0)
    chosen = upper[np.argsort(values[upper].real * (-1 if matrix == "adjacency" else 1))][:count]
    vectors = vectors[:, chosen]
    vectors = vectors / vectors[np.abs(vectors).argmax(axis=0), np.arange(count)]
    coordinates = (vectors / np.linalg.norm(vectors, axis=0)).real

    axes = eigenvector_axes(network, matrix, count)
    np.testing.assert_allclose(axes.eigenvalues, values[chosen], atol=1e-9)
    np.testing.assert_allclose(axes.coordinates, coordinates, atol=1e-7)
    found, expected = (
        communities_on(network, x, count) for x in (axes, replace(axes, coordinates=coordinates))
    )
    assert np.array_equal(found.community, expected.community)
    assert np.array_equal(found.leaders, expected.leaders)


def blockwise_eigenvalues(network, matrix):
    """The eigenvalues in the order of the axes, a strong component at a time."""
    dense, sign = dense_matrix(network, matrix), -1 if matrix == "adjacency" else 1
    count, component = csgraph.connected_components(network.following, connection="strong")
    blocks = (dense[np.ix_(component == number, component == number)] for number in range(count))
    values = np.concatenate([linalg.eigvals(block) for block in blocks])
    return values[values.imag >= 0][np.argsort(sign * values[values.imag >= 0].real)]


@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize(
    ("family", "arguments"),
    [
        (hard.flock_with_ring, ()),
        (hard.flock_with_ring, (70, 25, 3)),
        (hard.mill_and_swarm, (700, 2)),
        (hard.mill, (600,)),
        (hard.barely_linked, (400, 1e-3)),
        (hard.faint_flock, (500,)),
        (hard.hubs, (500,)),
        (hard.hubs, (500, 1, True)),
        (hard.directed_hubs, (600,)),
        (hard.directed_hubs, (600, 1, True)),
        (hard.path, (400,)),
        (hard.fragments, (600,)),
        (hard.grid, (20,)),
    ],
)
def test_each_hard_family(family, arguments, matrix):
    network = Network.from_matrix(family(*arguments))
    expected = blockwise_eigenvalues(network, matrix)
    scale = 1 if matrix == "normalized" else min(network.adjacency.max(), 1)
    if matrix != "adjacency":
        expected = np.append(0, expected[np.abs(expected) > 1e-10 * scale])
    axes = eigenvector_axes(network, matrix, 3)
    np.testing.assert_allclose(axes.eigenvalues, expected[:3], atol=1e-9 * scale)
    copies = np.isclose(expected[:3, None], expected, rtol=0, atol=1e-9 * scale).sum(axis=1)
    assert axes.repeated.tolist() == (copies > 1).tolist()


def test_the_rotating_mode_of_a_mill_beside_a_swarm():
    axes = eigenvector_axes(Network.from_matrix(hard.mill_and_swarm()), "laplacian", 3)
    assert axes.eigenvalues[2] == pytest.approx(0.00901 + 0.05549j, abs=1e-5)


@pytest.mark.parametrize("weight", [1, 30])
def test_a_ring_hidden_in_a_swarm_large_enough_for_multigrid(weight):
    size = int(250 * weight**0.5)
    joined = sparse.block_diag(
        [generate("knnr", nodes=12_000, k=12, dimensions=3).adjacency, weight * ring(size, [1, 2, -1])]
    )
    joined += sparse.coo_array(([1e-4, 1e-4], ([0, 12_000], [12_000, 0])), shape=joined.shape)
    alone = weight * (3 - np.exp(-2j * np.pi / size * np.array([1, 2, -1])).sum())
    axes = eigenvector_axes(Network.from_matrix(joined), "laplacian", 3)
    assert axes.eigenvalues[2] == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("matrix", MATRICES)
def test_a_long_path(matrix):
    size = 20_000
    expected = {
        "laplacian": 2 - 2 * np.cos(np.pi * np.arange(3) / size),
        "normalized": 1 - np.cos(np.pi * np.arange(3) / (size - 1)),
        "adjacency": 2 * np.cos(np.pi * np.arange(1, 4) / (size + 1)),
    }
    axes = eigenvector_axes(Network.from_matrix(hard.path(size)), matrix, 3)
    np.testing.assert_allclose(axes.eigenvalues, expected[matrix], rtol=0, atol=1e-13)
    assert not axes.repeated.any()


def test_a_crowd_behind_a_lone_eigenvalue():
    rim = 6_000
    expected = 1 - 2 / 3 * np.cos(2 * np.pi * (np.arange(2, 7) // 2) / rim)
    axes = eigenvector_axes(as_network(nx.wheel_graph(rim + 1)), "normalized", 6)
    np.testing.assert_allclose(axes.eigenvalues, [0, *expected], rtol=0, atol=1e-12)
    assert axes.repeated[1:].all()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("family", [hard.hubs, hard.directed_hubs])
def test_hubs_without_lu(family, weighted, monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_FILLED_LU", 0)
    monkeypatch.setattr(linear, "WIDEST_AFFORDABLE_LEVEL", 0)
    network = Network.from_matrix(family(800, 2, weighted))
    expected = blockwise_eigenvalues(network, "laplacian")
    found = eigenvector_axes(network, "laplacian", 3).eigenvalues
    np.testing.assert_allclose(found[1:], expected[np.abs(expected) > 1e-9][:2], atol=1e-9)


def weakly_joined_cliques():
    graph = nx.caveman_graph(80, 6)
    ends = 6 * np.array(nx.barabasi_albert_graph(80, 3, 0).edges) + [0, 1]
    graph.add_edges_from(ends.tolist(), weight=1e-6)
    return graph


def with_heavy_tails(graph, sigma):
    for (source, target), weight in zip(
        graph.edges, np.random.default_rng(0).lognormal(0, sigma, len(graph.edges)), strict=True
    ):
        graph[source][target]["weight"] = weight
    return graph


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    "graph",
    [
        nx.star_graph(600),
        nx.complete_graph(300),
        nx.complete_bipartite_graph(20, 400),
        nx.balanced_tree(5, 4),
        nx.windmill_graph(150, 5),
        nx.hypercube_graph(9),
        weakly_joined_cliques(),
        nx.barabasi_albert_graph(700, 1, 0),
        nx.planted_partition_graph(6, 100, 0.1, 0.005, 0),
        with_heavy_tails(nx.barabasi_albert_graph(700, 3, 0), 4),
        with_heavy_tails(nx.grid_2d_graph(25, 25), 4),
    ],
)
def test_sixteen_normalised_pairs_of_any_shape(graph, large, monkeypatch):
    if large:
        monkeypatch.setattr(lowest, "LARGEST_FILLED_LU", 0)
    matrix = normalized_laplacian(as_network(graph).adjacency)
    pairs = lowest_eigenpairs(matrix, 16, symmetric=True).lowest(16)
    np.testing.assert_allclose(pairs.values, linalg.eigvalsh(matrix.toarray())[:16], atol=1e-12)
    np.testing.assert_allclose(matrix @ pairs.vectors, pairs.vectors * pairs.values, atol=1e-10)
    np.testing.assert_allclose(pairs.vectors.T @ pairs.vectors, np.eye(16), atol=1e-10)


@pytest.mark.parametrize(
    ("size", "back"), [(40, 0.5), (60, 0.5), (110, 0.3), (110, 0.6), (400, 0.8), (400, 0.97)]
)
def test_a_drifting_path_is_right_or_cut_short(size, back, monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 400)
    drift = sparse.diags_array([np.ones(size - 1), np.full(size - 1, back)], offsets=[1, -1])
    axes = eigenvector_axes(Network.from_matrix(drift), "laplacian", 3)
    expected = np.append(0, 1 + back - 2 * back**0.5 * np.cos(np.pi * np.arange(1, 3) / size))
    np.testing.assert_allclose(axes.eigenvalues, expected[: axes.count], rtol=1e-6)
    assert axes.cut_short == (axes.count < 3)
    assert axes.count == 3 or back**size < 1e-20
