"""A network in one piece is compared with nulls in one piece."""

from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from analysis.core.network import Network, as_network
from analysis.generators import null_models
from analysis.generators.distance_null import DistanceNull
from analysis.spark.nulls import NULL_MODELS, NullParameters, compare_with_nulls, null_drawer


def draws(network, model, count):
    matrices = null_drawer(network, model, 0)(np.random.default_rng(0).spawn(count))
    return [sparse.csr_array(matrix).toarray() for matrix in matrices]


def pieces(matrix):
    return csgraph.connected_components(matrix, directed=False)[0]


def degrees(matrix):
    return np.count_nonzero(matrix, axis=0).tolist(), np.count_nonzero(matrix, axis=1).tolist()


@pytest.mark.parametrize(
    ("edges", "directed", "keep_degrees"),
    [
        ("01 12 23 34", False, False),
        ("01 12 23 34 40", False, False),
        ("01 12 23", True, False),
        ("01 02 03 14 15 26", False, True),
        ("01 12 23 30 04 15", False, True),
        ("01 12 20 03 41 25", True, True),
        ("01 12 23 34 40", True, True),
    ],
)
def test_the_chain_reaches_every_connected_graph_equally_often(edges, directed, keep_degrees):
    own = np.array([[int(node) for node in edge] for edge in edges.split()]).T
    network = Network.from_edges(*own, directed=directed)
    size, wanted = network.node_count, degrees(network.adjacency.toarray())

    def matrix_of(sources, targets):
        matrix = np.zeros((size, size), dtype=bool)
        matrix[sources, targets] = True
        return matrix if directed else matrix | matrix.T

    pairs = (permutations if directed else combinations)(range(size), 2)
    graphs = (matrix_of(*zip(*chosen, strict=True)) for chosen in combinations(pairs, own.shape[1]))
    if directed and keep_degrees:
        graphs = (matrix_of(own[0], targets) for targets in permutations(own[1]))
    possible = {
        graph.tobytes()
        for graph in graphs
        if (not keep_degrees or degrees(graph) == wanted) and not graph.trace() and pieces(graph) == 1
    }
    rngs = np.random.default_rng(0).spawn(12 * len(possible) + 500)
    ends = null_models._connected_ends(own, network, rngs, keep_degrees)
    found = Counter(matrix_of(*ends[:, null]).tobytes() for null in range(len(rngs)))
    assert set(found) == possible and stats.chisquare(list(found.values())).pvalue > 0.001


def test_a_long_path_becomes_a_uniform_tree():
    def measures(graph):
        return nx.diameter(graph, usebounds=True), sum(degree == 1 for _, degree in graph.degree)

    found = [measures(nx.Graph(null)) for null in draws(as_network(nx.path_graph(300)), "random", 60)]
    expected = [measures(nx.random_labeled_tree(300, seed=seed)) for seed in range(60)]
    assert stats.ttest_ind(found, expected).pvalue.min() > 0.01


@pytest.mark.parametrize("model", NULL_MODELS)
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("isolated", [0, 2])
def test_the_nulls_of_a_tree_are_trees_with_its_weights(model, directed, isolated):
    places = np.random.default_rng(0).random((90 + isolated, 2))
    tree = csgraph.minimum_spanning_tree(cdist(places[:90], places[:90])).tocoo()
    network = Network.from_edges(
        *tree.coords, tree.data, nodes=len(places), directed=directed, positions=places
    )
    own, nulls = network.adjacency.toarray(), draws(network, model, 4)
    for null in nulls:
        assert pieces(null) == 1 + isolated == 1 + np.count_nonzero(~(null + null.T).any(axis=0))
        assert np.array_equal(np.sort(null, None), np.sort(own, None)) and (null != own).sum() > 45
        assert model != "rewired" or degrees(null) == degrees(own)
    np.testing.assert_equal(draws(network, model, 1)[0], nulls[0])


@pytest.mark.parametrize("model", ["random", "rewired"])
def test_a_sparse_mesh_is_easier_to_cut_than_its_nulls(model):
    mesh = nx.hexagonal_lattice_graph(12, 12, with_positions=False)
    mesh.add_edges_from([(node, ("leaf", node)) for node in list(mesh)])
    found = compare_with_nulls(as_network(mesh), NullParameters(counterparts=19), model=model)
    assert (found.statistics.loc[["normalized_cut", "algebraic_connectivity"], "z"] < -2).all()
    assert not found.notes and not found.findings[["cut", "spectral_gap"]].eq("Higher").any()


def test_a_sparse_network_in_pieces_is_pointed_to_its_largest_component():
    paths = as_network(nx.disjoint_union(nx.path_graph(100), nx.path_graph(5)))
    assert "largest component" in compare_with_nulls(paths, NullParameters(counterparts=19)).notes[0]


def test_links_that_move_within_their_bins_reach_every_tree_equally_often():
    # The corners of a simplex are equally far apart, so they have one bin. Four nodes have 16 trees.
    places = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1.0]])
    null = DistanceNull.of(as_network(nx.path_graph(4)), places)
    found = Counter(null._connected(rng).tobytes() for rng in np.random.default_rng(0).spawn(800))
    assert len(found) == 16 and stats.chisquare(list(found.values())).pvalue > 0.001


def test_a_network_in_two_halves_is_more_divided_than_its_nulls():
    halves = as_network(nx.disjoint_union(nx.complete_graph(8), nx.complete_graph(8)))
    assert compare_with_nulls(halves, NullParameters(counterparts=19)).findings["cut"] == "Lower"


def test_random_trees_are_seldom_significant():
    found = [
        compare_with_nulls(
            as_network(nx.random_labeled_tree(30, seed=seed)), NullParameters(0.95, False, 19, seed)
        )
        for seed in range(40)
    ]
    assert sum(one.statistics["Corrected p"].min() <= 0.05 for one in found) <= 5
