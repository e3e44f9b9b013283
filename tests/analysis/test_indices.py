import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from analysis.core.errors import UserError
from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.spark.indices import index_column, spark_indices
from analysis.spark.nulls import NullParameters, compare_with_nulls
from analysis.spark.partitions import partition_by_groups
from analysis.spectra import lowest
from analysis.spectra.walk import Walk
from tests.oracles import dense_walk
from tests.references import INDICES


def dense_second_modulus(network, alpha=0.95):
    return np.sort(np.abs(np.linalg.eigvals(dense_walk(network.adjacency, alpha))))[-2]


@pytest.mark.parametrize("solver", ["dense", "sparse"])
@pytest.mark.parametrize("name", INDICES)
def test_reference_networks(name, solver, monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 6)
    case = INDICES[name]
    result = spark_indices(np.array(case["adjacency"]), case["in_a"], alpha=case["alpha"], solver=solver)
    found = {**result.values, "stationary": result.stationary, "fiedler": result.fiedler}
    assert found.keys() == case["expected"].keys()
    for key, expected in case["expected"].items():
        np.testing.assert_allclose(found[key], expected, atol=1e-8, rtol=0, err_msg=key)


@pytest.mark.parametrize("seed", range(20))
def test_spectral_gap_of_random_digraphs(seed, monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 30)
    network = generate(
        "random", nodes=1000, k=(5, 10, 20, 10)[seed % 4], k_min=3 if seed % 4 == 3 else None, seed=seed
    )
    assert spark_indices(network)["spectral_gap"] == pytest.approx(
        1 - dense_second_modulus(network), abs=1e-8
    )


@given(st.integers(0, 10**6), st.floats(0.5, 4), st.sampled_from(["dense", "sparse"]))
def test_walk_matches_its_dense_matrix_with_dangling_nodes_and_many_components(seed, degree, solver):
    network = Network.from_matrix(sparse.random_array((40, 40), density=degree / 40, rng=seed))
    walk, matrix = Walk(network.adjacency, 0.9, solver), dense_walk(network.adjacency, 0.9)
    np.testing.assert_allclose(walk.stationary @ matrix, walk.stationary, atol=1e-14)
    assert walk.second_modulus == pytest.approx(dense_second_modulus(network, 0.9), abs=1e-7)
    root = np.sqrt(walk.stationary)
    diplacian = root[:, None] * (np.eye(40) - matrix) / root
    assert walk.fiedler.value == pytest.approx(np.linalg.eigvalsh(diplacian + diplacian.T)[1] / 2, abs=1e-10)


@pytest.mark.parametrize(
    ("graph", "second"),
    [
        (nx.cycle_graph(500, nx.DiGraph), 1),
        (nx.cycle_graph(501), np.cos(np.pi / 501)),
        (nx.complete_graph(200), 1 / 199),
        (nx.DiGraph([*nx.path_graph(60).edges, *nx.complete_graph(range(59, 64), nx.DiGraph).edges]), 1 / 4),
    ],
)
def test_closed_form_gaps(graph, second):
    assert spark_indices(graph)["spectral_gap"] == pytest.approx(1 - 0.95 * second, abs=1e-10)


def test_stationary_distribution_is_pagerank():
    graph = nx.gnp_random_graph(300, 0.01, seed=1, directed=True)
    expected = list(nx.pagerank(graph, alpha=0.95, tol=1e-15, max_iter=2000).values())
    np.testing.assert_allclose(spark_indices(graph).stationary, expected, atol=1e-12)


def test_fiedler_partition_finds_planted_clusters():
    network = generate("two-cluster", density=0.4, within_ratio=0.8)
    planted = network.attributes["cluster"] == "A"
    assert (spark_indices(network).in_a == planted).mean() in (0, 1)


def test_binary_form_ignores_weights():
    graph = nx.karate_club_graph()
    side = np.arange(34) < 17
    assert spark_indices(graph, side, binary=True)["cut_ab"] == nx.cut_size(graph, range(17))
    assert spark_indices(graph, side)["cut_ab"] == nx.cut_size(graph, range(17), weight="weight")


def test_undefined_indices_give_their_reason():
    chain = nx.path_graph(3, nx.DiGraph)
    assert spark_indices(chain, [True] * 3).undefined["bottleneck_b"] == "Side B is empty."
    result = spark_indices(chain, [True, True, False])
    assert result["normalized_cut"] is None
    assert result.undefined["normalized_cut"] == "No edge starts in side B."
    assert spark_indices(np.zeros((3, 3)))["inverse_second_eigenvalue"] is None
    with pytest.raises(UserError, match="at least two nodes"):
        spark_indices(np.zeros((1, 1)))


def test_partition_takes_out_nodes_on_neither_side():
    partition = partition_by_groups(as_network(nx.path_graph("abcd")), ["10", "", "9", "10"])
    assert partition.network.labels == ("a", "c", "d")
    assert partition.in_a.tolist() == [False, True, False]
    with pytest.raises(UserError, match="has 3: x, y, z"):
        partition_by_groups(as_network(nx.path_graph(3)), ["x", "y", "z"])


def test_clusters_stand_out_from_random_counterparts():
    network = generate("two-cluster")
    comparison = compare_with_nulls(network, NullParameters(), network.attributes["cluster"] == "A")
    nulls = comparison.nulls[:, index_column("normalized_association")]
    assert nulls.mean() == pytest.approx(0.978, abs=0.04)
    assert comparison.observed["normalized_association"] == pytest.approx(1.4959, abs=1e-4)
