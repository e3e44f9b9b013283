import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from analysis.core.errors import UserError
from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.io import read_network


def test_a_network_is_a_copy_that_cannot_change():
    matrix = sparse.csr_array([[1.0, 2], [0, 0]])
    network = Network.from_matrix(matrix)
    assert matrix.nnz == 2 and network.notes == ("Dropped 1 self-loop.",)
    matrix.data[:] = 9
    assert network.total_weight == 2
    with pytest.raises(ValueError, match="read-only"):
        network.adjacency.data[0] = 5


def test_nearly_symmetric_is_undirected():
    network = Network.from_matrix([[0, 0.5], [0.5 + 1e-12, 0]])
    assert not network.directed and network.edge_count == 1
    assert network.adjacency[0, 1] == network.adjacency[1, 0]


def test_networkx_round_trip():
    network = generate("knnr", nodes=20, k=3).with_details(
        meaning="drives", attributes={"kind": ["a", ""] * 10, "age": [1.5, np.nan] * 10}
    )
    assert as_network(network.to_networkx()).fingerprint == network.fingerprint
    karate = nx.karate_club_graph()
    assert nx.utils.edges_equal(
        as_network(karate).to_networkx().edges(data="weight"),
        nx.relabel_nodes(karate, str).edges(data="weight"),
    )


def test_fingerprint_follows_content_and_not_the_name():
    network = generate("knnr")
    assert network.with_details(name="Other").fingerprint == network.fingerprint
    assert network.with_details(meaning="drives").fingerprint != network.fingerprint


@pytest.mark.parametrize(
    ("matrix", "details", "words"),
    [
        (np.ones((2, 3)), {}, "2 × 3"),
        (np.zeros((0, 0)), {}, "no nodes"),
        ([[0, -1], [1, 0]], {"labels": "ab"}, "from a to b has weight -1"),
        ([[0, 1], [np.inf, 0]], {}, "from 2 to 1 has weight inf"),
        ([[0, 1j], [1, 0]], {}, "real numbers"),
        ([[0, 1], [1, 0]], {"labels": "aa"}, "repeated: a"),
        ([[0, 1], [0, 0]], {"directed": False}, "symmetric"),
        ([[0, 1], [0, 0]], {"positions": [[0, 0]]}, "2 rows"),
        (sparse.coo_array((10**9, 10**9)), {}, "past the limit"),
    ],
)
def test_refusals(matrix, details, words):
    with pytest.raises(UserError, match=words):
        Network.from_matrix(matrix, **details)


def test_a_column_called_x_and_the_positions_both_reach_networkx():
    network = Network.from_edges([0], [1], positions=[[1, 2], [3, 4]], attributes={"x": ["p", "q"]})
    assert network.to_networkx().nodes["1"] == {"x": "p", "pos": (1, 2)}
    assert as_network(network.to_networkx()).fingerprint == network.fingerprint


def test_a_graph_and_its_file_give_the_same_network(tmp_path):
    graph = nx.Graph([("a", "b"), ("b", "c")])
    graph.add_nodes_from([("a", {"X": 1.0, "Y": 2.0, "age": 3, "ok": True}), ("b", {"X": 0.0, "Y": 5.0})])
    nx.write_graphml(graph, tmp_path / "g.graphml")
    network = as_network(graph)
    np.testing.assert_array_equal(network.positions, [[1, 2], [0, 5], [np.nan, np.nan]])
    assert read_network(tmp_path / "g.graphml").fingerprint == network.fingerprint


def test_a_faint_one_way_edge_is_not_taken_for_rounding():
    matrix = np.kron(np.eye(2), 1 - np.eye(3))
    matrix[0, 1] += 1e-13
    assert not Network.from_matrix(matrix).directed
    matrix[0, 4] = 1e-13
    assert Network.from_matrix(matrix).directed
