import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from analysis.errors import UserError
from analysis.generators.catalogue import generate
from analysis.network import Network, as_network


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
