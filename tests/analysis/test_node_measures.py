import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from analysis import Network, find_communities, generate, node_table
from analysis.core.node_table import attribute_columns


@pytest.mark.parametrize(
    "network",
    [
        Network.from_networkx(nx.les_miserables_graph()),
        Network.from_networkx(nx.gnm_random_graph(60, 50, seed=0)),
        Network.from_matrix(sparse.random_array((60, 60), density=0.04, rng=np.random.default_rng(0))),
        generate("brain", nodes=1_000, streamlines=1_000),
    ],
)
def test_measures_match_networkx_and_their_definitions(network):
    result, graph = find_communities(network), network.to_networkx()
    table = node_table(network, result).set_index("Node")
    assert table["PageRank"].to_dict() == pytest.approx(nx.pagerank(graph, tol=1e-14, max_iter=999))
    assert table["Strength"].to_dict() == pytest.approx(dict(graph.degree(weight="weight")))
    ties = (network.adjacency + network.adjacency.T).toarray()
    groups = np.where(result.community > 0, result.community, -1 - np.arange(len(ties)))
    shares = ties @ (groups[:, None] == np.unique(groups)) / ties.sum(axis=1, keepdims=True).clip(1e-300)
    expected = np.where(ties.any(axis=1), 1 - (shares**2).sum(axis=1), 0)
    np.testing.assert_allclose(table["Participation"], expected, atol=1e-12)


def test_a_users_columns_have_kinds_and_stay_beside_ours():
    columns = {
        "Influence": [0.5, 1, 2],
        "year": [1638, np.nan, 1700],
        "club": list("aab"),
        "name": list("xyz"),
    }
    network = Network.from_matrix(np.ones((3, 3)), attributes=columns)
    kinds = [column.kind for column in attribute_columns(network)]
    assert kinds == ["number", "whole number", "category", "text"]
    table = node_table(network, find_communities(network))
    assert table["Influence (yours)"].tolist() == [0.5, 1, 2] and table["Influence"].sum() == pytest.approx(1)
    assert table["year"].astype(str).tolist()[::2] == ["1638", "1700"]
