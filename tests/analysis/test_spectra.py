import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.spectra import lowest
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.linear import solve
from analysis.spectra.structure import Blocks, entry_rows, period
from tests.oracles import dense_eigenvalues, dense_influence, dense_matrix

both_paths = pytest.mark.parametrize("solver", ["dense", "sparse"])
seeds = st.integers(0, 10**6)


@pytest.fixture
def no_dense_fallback(monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 30)


def eigenvalues(graph, count, matrix="laplacian", solver="auto"):
    return eigenvector_axes(as_network(graph), matrix, count, solver=solver).eigenvalues


def random_digraph(seed, size, degree):
    return Network.from_matrix(
        sparse.random_array((size, size), density=degree / size, rng=seed), directed=True
    )


@pytest.mark.usefixtures("no_dense_fallback")
class TestClosedForms:
    def test_long_path_and_its_signs(self):
        path = as_network(nx.path_graph(1000))
        axes = eigenvector_axes(path, "laplacian", 3)
        np.testing.assert_allclose(axes.eigenvalues, 2 - 2 * np.cos(np.pi * np.arange(3) / 1000), atol=1e-14)
        cosine = np.cos(np.pi * (np.arange(1000) + 0.5) / 1000)
        np.testing.assert_allclose(axes.coordinates[:, 1], cosine / np.linalg.norm(cosine), atol=1e-10)
        assert np.array_equal(axes.coordinates, eigenvector_axes(path, "laplacian", 3).coordinates)
        assert not axes.repeated.any()

    @pytest.mark.parametrize(
        ("graph", "expected"),
        [
            (nx.cycle_graph(4), [0, 2, 2, 4]),
            (nx.cycle_graph(600), 2 - 2 * np.cos(2 * np.pi * np.array([0, 1, 1, 2, 2]) / 600)),
            (nx.grid_graph([8, 8, 8], periodic=True), [0, *[2 - 2**0.5] * 6, 4 - 2 * 2**0.5]),
            (nx.hypercube_graph(9), [0, *[2] * 9, 4]),
            (nx.star_graph(500), [0, 1, 1, 1]),
            (nx.complete_graph(300), [0, 300, 300]),
        ],
    )
    def test_every_copy_of_a_repeated_eigenvalue_is_found(self, graph, expected):
        axes = eigenvector_axes(as_network(graph), "laplacian", len(expected))
        np.testing.assert_allclose(axes.eigenvalues, expected, atol=1e-10)
        np.testing.assert_allclose(axes.coordinates.T @ axes.coordinates, np.eye(len(expected)), atol=1e-8)
        assert axes.repeated[1] and not axes.repeated[0]

    def test_a_repeat_just_past_the_last_axis_is_noticed(self):
        assert eigenvector_axes(as_network(nx.cycle_graph(600)), "laplacian", 2).repeated.tolist() == [
            False,
            True,
        ]

    @pytest.mark.parametrize("size", [3, 40, 2000])
    def test_directed_cycle(self, size):
        expected = 1 - np.exp(-2j * np.pi * np.arange(min(3, size // 2 + 1)) / size)
        np.testing.assert_allclose(eigenvalues(nx.cycle_graph(size, nx.DiGraph), 3), expected, atol=1e-11)

    def test_slow_rotation_far_from_the_origin_is_not_missed(self):
        graph = nx.disjoint_union(nx.cycle_graph(400, nx.DiGraph), nx.path_graph(300).to_directed())
        graph.add_edges_from([(0, 400), (400, 0)], weight=0.01)
        expected = dense_eigenvalues(as_network(graph), "laplacian", 4)
        assert expected.imag.max() > 10 * expected.real.max()
        np.testing.assert_allclose(eigenvalues(graph, 4), expected, atol=1e-10)

    @pytest.mark.parametrize("size", [6, 700])
    def test_bipartite_adjacency_starts_with_the_positive_eigenvalue(self, size):
        expected = 2 * np.cos(np.pi * np.arange(1, 3) / (size + 1))
        np.testing.assert_allclose(eigenvalues(nx.path_graph(size), 2, "adjacency"), expected, atol=1e-11)

    @both_paths
    def test_directed_chain_has_two_axes(self, solver):
        assert eigenvalues(nx.path_graph(50, nx.DiGraph), 5, solver=solver).tolist() == [0, 1]


def test_defective_eigenvalue_inside_one_component_gives_one_axis():
    # The characteristic polynomial is λ(λ − 3)², and L − 3I has rank 2.
    ring = Network.from_edges([0, 1, 2], [1, 2, 0], [1, 1, 4])
    np.testing.assert_allclose(eigenvalues(ring, 3), [0, 3], atol=1e-12)


def test_shared_eigenvalue_goes_to_larger_blocks_then_by_label():
    # z and b follow the sink s; so does the pair p, q, whose lowest eigenvalue is also 1.
    network = Network.from_edges([0, 1, 3, 4, 3, 4], [2, 2, 2, 2, 4, 3], labels="zbspq")
    axes = eigenvector_axes(network, "laplacian", 4)
    assert [np.flatnonzero(axis).tolist() for axis in axes.coordinates.T] == [[2], [2, 3, 4], [1, 2], [0, 2]]


@pytest.mark.usefixtures("no_dense_fallback")
@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "adjacency"])
@pytest.mark.parametrize(("kind", "k_min"), [("knnr", None), ("knnr", 6), ("random", None), ("random", 5)])
@pytest.mark.parametrize("count", [3, 20])
def test_sparse_eigenvalues_match_a_dense_solver(kind, k_min, matrix, count):
    network = generate(kind, nodes=400, k=12, k_min=k_min, seed=count)
    np.testing.assert_allclose(
        eigenvalues(network, count, matrix), dense_eigenvalues(network, matrix, count), atol=1e-8
    )


@given(seeds, st.sampled_from(["laplacian", "normalized"]), st.booleans())
def test_first_axis_is_the_share_in_the_final_consensus(seed, matrix, directed):
    network = random_digraph(seed, 30, 1.5 if directed else 0.8)
    if not directed:
        network = Network.from_matrix(network.adjacency + network.adjacency.T)
    axes = eigenvector_axes(network, matrix, 1)
    np.testing.assert_allclose(axes.influence, dense_influence(network, matrix), atol=1e-9)


@given(seeds, st.sampled_from(["laplacian", "normalized", "adjacency"]), st.sampled_from(["dense", "sparse"]))
def test_real_axes_satisfy_the_eigenvector_equation_across_components(seed, matrix, solver):
    network = random_digraph(seed, 60, 2)
    axes = eigenvector_axes(network, matrix, 6, solver=solver)
    real = axes.eigenvalues.imag == 0
    vectors = axes.coordinates[:, real].T
    expected = axes.eigenvalues[real, None].real * vectors
    np.testing.assert_allclose(vectors @ dense_matrix(network, matrix), expected, atol=1e-9)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1)


@pytest.mark.parametrize("factor", [1e-12, 1e12])
def test_the_unit_of_weight_only_scales_the_eigenvalues(factor):
    network = generate("flock", nodes=300, k=4)
    plain = eigenvector_axes(network, "laplacian", 4)
    scaled = eigenvector_axes(network.with_matrix(network.adjacency * factor), "laplacian", 4)
    np.testing.assert_allclose(scaled.eigenvalues / factor, plain.eigenvalues, atol=1e-10)
    np.testing.assert_allclose(scaled.coordinates, plain.coordinates, atol=1e-9)


@given(seeds)
def test_blocks_are_numbered_against_the_edges(seed):
    graph = random_digraph(seed, 40, 1.3).adjacency
    number = Blocks.of(graph).of_node
    assert (number[entry_rows(graph)] >= number[graph.indices]).all()


@pytest.mark.parametrize("network", [random_digraph(1, 1500, 2), generate("flock", nodes=1500, k=4)])
@pytest.mark.parametrize("shift", [-0.5, 0.013 + 0.2j])
def test_linear_solve_matches_a_dense_one(network, shift):
    matrix = dense_matrix(network, "laplacian") - shift * np.eye(1500)
    right_side = np.random.default_rng(0).random(1500)
    np.testing.assert_allclose(
        solve(sparse.csr_array(matrix), right_side), np.linalg.solve(matrix, right_side), atol=1e-8
    )


def test_period():
    graph = nx.cycle_graph(12, nx.DiGraph)
    graph.add_edge(7, 0)
    assert period(as_network(graph).adjacency) == 4


@pytest.mark.parametrize(("nodes", "k", "seed"), [(150, 25, 0), (150, 50, 2), (300, 50, 2), (300, 50, 3)])
def test_a_nearly_zero_row_in_the_projected_matrix_does_not_spoil_the_influence(nodes, k, seed):
    flock = generate("flock", nodes=nodes, k=k, seed=seed)
    np.testing.assert_allclose(
        eigenvector_axes(flock, "laplacian", 3).influence, dense_influence(flock), atol=1e-12
    )
