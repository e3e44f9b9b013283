from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from analysis.communities.cdi import CdiParameters, cdi
from analysis.communities.methods import CommunityParameters
from analysis.communities.rising import RisingGraph
from analysis.communities.splitting import ways_to_split
from analysis.core.errors import UserError
from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.spectra import lowest
from tests.oracles import plain_assignment
from tests.references import COMMUNITIES, reference_network

seeds = st.integers(0, 10**6)
matrices = st.sampled_from(["laplacian", "normalized", "adjacency"])


def partition(result):
    return {frozenset(group) for group in result.as_sets()}


@pytest.mark.parametrize("solver", ["dense", "sparse"])
@pytest.mark.parametrize("name", COMMUNITIES)
def test_reference_networks(name, solver, monkeypatch):
    monkeypatch.setattr(lowest, "LARGEST_DENSE_FALLBACK", 30)
    expected = COMMUNITIES[name]
    result = cdi(reference_network(name), expected["eigenvectors"], expected["matrix"], solver=solver)
    assert result.community.tolist() == expected["community"]
    assert result.leaders.tolist() == expected["leaders"]
    np.testing.assert_allclose(
        result.eigenvalues, np.array(expected["eigenvalues"]) @ [1, 1j], atol=1e-8, rtol=0
    )
    np.testing.assert_allclose(result.distance, expected["distance"], atol=1e-8, rtol=0)


@given(seeds, st.sampled_from(["knnr", "random", "flock"]), st.integers(2, 9), st.integers(1, 6), matrices)
def test_reordering_the_nodes_keeps_the_partition(seed, kind, k, eigenvectors, matrix):
    network = generate(kind, nodes=160, k=k, seed=seed)
    result = cdi(network, eigenvectors, matrix)
    order = np.random.default_rng(seed).permutation(160)
    shuffled = cdi(network.subnetwork(order), eigenvectors, matrix)
    assert partition(shuffled) == partition(result)
    np.testing.assert_allclose(shuffled.distance, result.distance[order], atol=1e-8)


@given(seeds)
def test_assignment_follows_the_definition(seed):
    rng = np.random.default_rng(seed)
    network = Network.from_matrix(sparse.random_array((80, 80), density=0.03, rng=rng))
    coordinates = rng.standard_normal((80, 3)) * (rng.random((80, 1)) < 0.6)
    rising = RisingGraph(network, coordinates)
    leaders = rising.leaders[np.argsort(-rising.distance[rising.leaders])]
    found = [leaders[place] if place >= 0 else None for place in rising.assign(leaders)]
    assert found == plain_assignment(network, coordinates)


@given(seeds, matrices)
def test_every_path_rises_along_edges_to_the_leader(seed, matrix):
    network = generate("knnr", nodes=60, k=4, seed=seed)
    result = cdi(network, 3, matrix)
    for node in np.flatnonzero(result.community)[::7]:
        path = result.path_to_leader(network, node)
        assert path[0] == node and network.labels[path[-1]] in result.tied_leaders[result.community[node] - 1]
        assert all(network.following[i, j] for i, j in pairwise(path))
        assert (np.diff(result.distance[path]) > -1e-8).all()


def test_meaning_decides_who_leads():
    chain = Network.from_edges([0, 1], [1, 2], labels="abc")
    assert cdi(chain).leader_labels == ["c"]
    assert cdi(chain.with_details(meaning="drives")).leader_labels == ["a"]


def test_two_components_are_two_communities():
    assert cdi(nx.Graph(["ab", "cd"])).as_sets() == [{"a", "b"}, {"c", "d"}]


def test_two_triangles_split_at_their_bridge():
    graph = nx.Graph(["ab", "bc", "ca", "cd", "de", "ef", "fd"])
    result = cdi(graph, 2, "laplacian")
    assert partition(result) == {frozenset("abc"), frozenset("def")}
    assert nx.community.modularity(graph, result.as_sets()) == pytest.approx(5 / 14)


@pytest.mark.parametrize(
    ("graph", "settings", "words"),
    [
        (nx.cycle_graph(4), {"eigenvectors": 4}, "not unique"),
        (nx.cycle_graph(3, nx.DiGraph), {}, "only 2 axes of the 3"),
        (nx.path_graph(3, nx.DiGraph), {"matrix": "adjacency"}, "every eigenvalue"),
        (nx.DiGraph(["ab", "ac"]), {}, "2 closed groups"),
        (nx.complete_graph(5), {"eigenvectors": 1}, "one community"),
        (nx.Graph(["ab", "bc", "ca", "de"]), {"eigenvectors": 1, "matrix": "adjacency"}, "2 nodes have no"),
    ],
)
def test_notes(graph, settings, words):
    assert words in " ".join(cdi(graph, **settings).notes)


@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "adjacency"])
def test_one_node_and_no_edges(matrix):
    assert cdi(np.zeros((1, 1)), 20, matrix).community.tolist() == [1]
    assert sorted(cdi(np.zeros((3, 3)), 20, matrix).community) == [1, 2, 3]


@pytest.mark.parametrize("eigenvectors", [0, 21, 2.5])
def test_eigenvector_count_is_checked(eigenvectors):
    with pytest.raises(UserError, match="Eigenvectors must be"):
        cdi(nx.path_graph(3), eigenvectors)


def test_undirected_networks_default_to_normalized_and_large_ones_to_adjacency():
    assert cdi(nx.path_graph(5)).axes.matrix == "normalized"
    nodes = np.arange(50_000)
    assert CdiParameters().matrix_for(Network.from_edges(nodes, nodes + 1, directed=False)) == "adjacency"
    assert CdiParameters().matrix_for(Network.from_edges(nodes, nodes + 1)) == "laplacian"


def test_a_single_community_comes_with_the_smallest_count_that_splits_it():
    path = as_network(nx.path_graph(10))
    assert cdi(path, 1, "laplacian").count == 1
    ways = dict(ways_to_split(path, CommunityParameters("cdi", None, 1, "laplacian")))
    assert ways[CommunityParameters("cdi", None, 2, "laplacian")] == 2
    assert ways[CommunityParameters("aligned")] > 1
