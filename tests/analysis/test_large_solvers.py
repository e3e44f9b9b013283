"""The strategies for large networks, made to run on small ones so that a dense solver can check them."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from analysis import Network, cdi, generate
from analysis.communities import rising
from analysis.core.network import as_network
from analysis.spectra import davidson, linear, multigrid, products
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.block import Block
from analysis.spectra.laplacians import laplacian
from analysis.spectra.preconditioned import Preconditioned
from analysis.spectra.strategies import Powers
from tests import hard_networks
from tests.oracles import dense_eigenvalues, dense_influence, plain_assignment


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    for module, name, value in [
        (linear, "SMALLEST_MULTIGRID", 300),
        (linear, "LU_WORK_PER_NODE", 0),
        (linear, "SMALL_BLOCK", 300),
        (multigrid, "COARSEST", 40),
        (davidson, "PART", 150),
        (products, "ENTRIES_PER_THREAD", 2_500),
        (products, "FEWEST_SORTED_ENTRIES", 2_500),
        (rising, "SMALL_GRAPH", 30),
        (rising, "GROUPS", 3),
    ]:
        monkeypatch.setattr(module, name, value)


def undirected(network):
    return Network.from_matrix(network.adjacency + network.adjacency.T)


def block_of(network):
    return Block(laplacian(network.adjacency).T.tocsr(), not network.directed)


@pytest.mark.parametrize("count", [1, 3, 12])
@pytest.mark.parametrize(
    "network",
    [
        generate("knnr", nodes=700, k=12),
        generate("flock", nodes=700, k=11, seed=1, weight=1e-5),
        undirected(generate("knnr", nodes=700, k=8)),
        as_network(nx.grid_graph([26, 26], periodic=True)),
    ],
)
def test_davidson_with_multigrid(network, count):
    pairs = Preconditioned(block_of(network)).lowest(count)
    expected = dense_eigenvalues(network, "laplacian", count)
    np.testing.assert_allclose(pairs.values[:count], expected, atol=1e-10 * network.adjacency.max())


@pytest.mark.parametrize("weight", [1, 3, 10])
def test_multigrid_never_passes_over_a_rotating_mode(weight, monkeypatch):
    monkeypatch.setattr(Block, "circulates", False)
    adjacency = hard_networks.flock_with_ring(600, 70 * weight).tolil()
    adjacency[600:, 600:] *= weight**2
    network = Network.from_matrix(adjacency)
    expected = dense_eigenvalues(network, "laplacian", 4)
    assert expected.imag.max() > 3 * expected.real.max()
    np.testing.assert_allclose(eigenvector_axes(network, "laplacian", 4).eigenvalues, expected, atol=1e-9)


@pytest.mark.parametrize(("k", "k_min"), [(10, None), (10, 6), (60, None)])
def test_powers_on_a_crowded_rim(k, k_min):
    network = generate("random", nodes=500, k=k, k_min=k_min)
    found = Powers(block_of(network)).lowest(5).values
    np.testing.assert_allclose(found, dense_eigenvalues(network, "laplacian", 5), atol=1e-9)


def test_multigrid_solves_for_the_influence_of_closed_groups(monkeypatch):
    network = generate("knnr", nodes=600, k=7, seed=0)
    matrix = network.adjacency.tolil()
    matrix[[0, 1, 2]] = 0
    network = network.with_matrix(matrix)
    monkeypatch.setattr(linear, "WIDEST_AFFORDABLE_LEVEL", 0)
    axes = eigenvector_axes(network, "laplacian", 3)
    assert axes.closed_groups >= 3
    np.testing.assert_allclose(axes.influence, dense_influence(network), atol=1e-10)


def test_many_leaders_in_groups():
    network = generate("flock", nodes=500, k=4)
    result = cdi(network)
    assert result.count > 20
    assert result.leaders[result.community - 1].tolist() == plain_assignment(network, result.coordinates)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("matrix", ["adjacency", "laplacian"])
def test_the_incidence_changes_nothing_but_speed(seed, matrix):
    rng = np.random.default_rng(seed)
    starts = (rng.random(260) ** 2 * 880).astype(int)
    visits = [
        (line, voxel)
        for line, start in enumerate(starts)
        for voxel in start + rng.choice(20, 8, replace=False)
    ]
    incidence = sparse.csr_array((np.ones(len(visits)), np.array(visits).T), shape=(260, 900))
    explicit = Network.from_matrix(incidence.T @ incidence)
    expected, found = cdi(explicit, 4, matrix), cdi(explicit.with_details(incidence=incidence), 4, matrix)
    np.testing.assert_allclose(found.distance, expected.distance, atol=1e-10)
    assert np.array_equal(found.community, expected.community) and np.array_equal(
        found.leaders, expected.leaders
    )


def test_a_product_is_exact_in_bands_and_once_its_rows_are_sorted():
    matrix = sparse.random_array((3_000, 200), density=0.03, rng=0, format="csr")
    product, columns = products.product_with(matrix), np.random.default_rng(0).random((200, 3))
    for x in [columns, columns[:, 0], 1j * columns] * products.PRODUCTS_BEFORE_SORTING:
        assert np.array_equal(product(x), matrix @ x)
