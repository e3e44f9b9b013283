"""Derived networks against NetworkX and closed forms."""

import json
import re

import networkx as nx
import numpy as np
import pytest

import analysis
from analysis import CommunityParameters, Network, UserError, compare_with_original, remove_nodes
from analysis.communities.aligned import DAMPING
from analysis.derivation.history import history_of
from analysis.generators.examples import build
from analysis.io.native import check_incidence

CLUB = build("classic:karate")


def weighted(directed, meaning="follows"):
    """Sparse enough to be in pieces, and with few weights, so that many tie."""
    graph, rng = nx.gnm_random_graph(60, 110, seed=1, directed=directed), np.random.default_rng(0)
    nx.set_edge_attributes(graph, {edge: int(rng.integers(1, 6)) for edge in graph.edges}, "weight")
    columns = {"age": np.where(np.arange(60) % 7, np.arange(60), np.nan), "strength": list("abc") * 20}
    return Network.from_networkx(graph, meaning=meaning, attributes=columns, positions=rng.random((60, 2)))


def shuffled(network):
    return network.subnetwork(np.random.default_rng(3).permutation(network.node_count))


def assert_same(network, graph):
    own = network.to_networkx()
    assert own.is_directed() == graph.is_directed() and own.graph["meaning"] == graph.graph["meaning"]
    assert dict(own.nodes(data=True)) == dict(graph.nodes(data=True))
    assert nx.to_dict_of_dicts(own) == nx.to_dict_of_dicts(graph.copy())


def with_edges(graph, edges):
    rest = nx.create_empty_copy(graph)
    rest.add_weighted_edges_from(edges)
    return rest


@pytest.fixture(params=[(False, "follows"), (True, "follows"), (True, "drives")], ids=str)
def pair(request):
    """The network has its rows in another order than the graph."""
    network = weighted(*request.param)
    return shuffled(network), network.to_networkx()


def test_strongest_edges_keep_their_ties(pair):
    network, graph = pair
    least = sorted((weight for *_, weight in graph.edges(data="weight")), reverse=True)[32]
    expected = with_edges(graph, [edge for edge in graph.edges(data="weight") if edge[2] >= least])
    assert_same(analysis.strongest_edges(network, 33), expected)
    assert_same(made := analysis.strongest_edges(network, share=0.3), expected)
    assert f"{expected.number_of_edges() - 33} more of the same weight" in made.notes[-1]


def test_each_node_keeps_those_that_it_follows_most(pair):
    network, graph = pair
    edges_of, kept = graph.in_edges if network.meaning == "drives" else graph.edges, []
    for node in graph:
        own = sorted(edges_of(node, data="weight"), key=lambda edge: -edge[2])
        kept += [edge for edge in own if edge[2] >= own[:2][-1][2]]
    assert_same(analysis.strongest_per_node(network, 2), with_edges(graph, kept))


def test_largest_components(pair):
    network, graph = pair
    weak = max(nx.connected_components(graph.to_undirected()), key=len)
    strong = max(nx.strongly_connected_components(graph.to_directed()), key=len)
    assert_same(analysis.largest_component(network), graph.subgraph(weak))
    assert_same(analysis.largest_component(network, strong=True), graph.subgraph(strong))


def test_equal_components_go_by_label():
    twins = Network.from_edges([0, 2], [1, 3], labels="yzab", directed=False)
    assert analysis.largest_component(twins).labels == ("a", "b")


def test_filters_and_removal(pair):
    network, graph = pair
    for options, passes in [
        ({"column": "age", "low": 10, "high": 50}, lambda node: 10 <= graph.nodes[node].get("age", 0) <= 50),
        ({"column": "age", "values": range(30)}, lambda node: graph.nodes[node].get("age", 99) < 30),
        ({"column": "strength", "values": ["a", "c"]}, lambda node: graph.nodes[node]["strength"] != "b"),
        (
            {"column": "strength", "low": 9, "found": CommunityParameters()},
            lambda node: graph.degree(node, "weight") >= 9,
        ),
    ]:
        assert_same(analysis.filter_nodes(network, **options), graph.subgraph(filter(passes, graph)))
    assert_same(remove_nodes(network, [5, "17", 5]), graph.subgraph(set(graph) - {"5", "17"}))


def test_a_community_by_itself():
    cliques = [set(analysis.open_community(nx.barbell_graph(5, 0), number).labels) for number in (1, 2)]
    assert cliques == [set("01234"), set("56789")]


def test_a_voxel_graph_keeps_streamlines_only_while_they_give_its_edges():
    brain = analysis.generate("brain", nodes=1_000, streamlines=1_000)
    fewer, thinner = remove_nodes(brain, brain.labels[:50]), analysis.strongest_per_node(brain, 3)
    assert fewer.incidence.shape[1] == brain.node_count - 50 and thinner.incidence is None
    assert fewer.grid == thinner.grid == brain.grid
    check_incidence(fewer, "It")


@pytest.mark.parametrize(
    ("derive", "words"),
    [
        (lambda: analysis.strongest_edges(nx.path_graph(5), 2), "unweighted"),
        (lambda: analysis.strongest_per_node(nx.path_graph(5), 1), "unweighted"),
        (lambda: analysis.strongest_edges(CLUB), "either a number"),
        (lambda: analysis.strongest_edges(CLUB, 78), "from 1 to 77"),
        (lambda: analysis.strongest_edges(CLUB, share=0.001), "asks for 0 edges"),
        (lambda: analysis.strongest_edges(CLUB, 75), "weakest 6 edges tie.*at most the 72"),
        (lambda: analysis.strongest_per_node(CLUB, 17), "nothing would change"),
        (lambda: analysis.strongest_per_node(CLUB, 0), "at least 1"),
        (lambda: analysis.largest_component(CLUB), "one piece"),
        (lambda: analysis.largest_component(nx.path_graph(4, nx.DiGraph), True), "1 node and no edge"),
        (lambda: analysis.filter_nodes(CLUB, "age", 3), "no column “age”.*club"),
        (lambda: analysis.filter_nodes(CLUB, "club", 3), "holds words"),
        (lambda: analysis.filter_nodes(CLUB, "club"), "which values"),
        (lambda: analysis.filter_nodes(CLUB, "strength", 9, 3), "no node"),
        (lambda: analysis.open_community(CLUB, 30), "no community 30"),
        (lambda: analysis.open_community(CLUB, 1, analysis.cdi(nx.path_graph(34))), "another network"),
        (lambda: remove_nodes(CLUB, ["1", "35"]), "No node is called “35”"),
        (lambda: remove_nodes(CLUB, []), "nothing would change"),
        (lambda: remove_nodes(CLUB, CLUB.labels), "no node"),
        (lambda: remove_nodes(nx.star_graph(4), [0]), "4 nodes and no edge"),
        (lambda: compare_with_original(CLUB, remove_nodes(CLUB, ["7"])), "these nodes: 7"),
    ],
)
def test_refusals(derive, words):
    with pytest.raises(UserError, match=words):
        derive()


def test_a_chain_is_recorded_in_json():
    first = remove_nodes(CLUB, ["34", "1"])
    second = analysis.strongest_edges(first, np.int64(20))
    assert second.name == "Karate club, without 1, 34, strongest 20 edges"
    assert json.loads(json.dumps(second.origin.parameters)) == second.origin.parameters
    history = history_of(second)
    assert history.start == CLUB.origin
    assert [(step.operation, step.arguments, step.reference) for step in history.steps] == [
        ("remove_nodes", {"nodes": ["1", "34"]}, CLUB.fingerprint),
        ("strongest_edges", {"count": 20}, first.fingerprint),
    ]


def test_the_club_without_its_two_leaders():
    rest = remove_nodes(CLUB, ["1", "34"])
    changes, graph = compare_with_original(shuffled(rest), CLUB), rest.to_networkx()
    assert changes.pieces[1].tolist() == sorted(map(len, nx.connected_components(graph)), reverse=True)
    assert tuple(CLUB.labels[node] for node in changes.in_original) == shuffled(rest).labels
    table = changes.table().set_index("Node")
    assert table.loc["34", ["What happened", "Rank"]].tolist() == ["Leader, removed", "1 → gone"]
    for heading, walked in (("Before", CLUB.to_networkx()), ("Now", graph)):
        shown = table[heading].dropna().to_dict()
        visits = nx.pagerank(walked, DAMPING, max_iter=10_000, tol=1e-12)
        assert shown == pytest.approx({node: visits[node] for node in shown}, rel=1e-6)
    assert changes.leadership.startswith(
        "Node 34 led the network, with 10.1% of the influence, and is gone; node 33 leads now"
    )
    in_order = compare_with_original(rest, shuffled(CLUB))
    assert (in_order.leadership, in_order.facts) == (changes.leadership, changes.facts)
    assert in_order.table()["Node"].tolist() == table.index.tolist()


def test_communities_are_matched_by_members_and_not_by_number():
    graph = nx.disjoint_union(nx.complete_graph(7), nx.complete_graph(6))
    graph.add_edges_from([(6, 7), (13, 0), (13, 1), (13, 8), (14, 2)])
    changes = compare_with_original(remove_nodes(graph, [0, 1, 2]), graph, CommunityParameters("leiden"))
    before, after = changes.before.communities, changes.after.communities
    assert before.community[5] == 1 and after.community[after.labels.index("5")] == 2
    assert [after.labels[node] for node in np.flatnonzero(changes.moved)] == ["13"]
    assert "1 of the 12 nodes changed community, and 1 is no longer in one" in changes.facts[0]


@pytest.mark.parametrize(
    ("graph", "node", "sentence"),
    [
        (
            nx.wheel_graph(6),
            0,
            "Node 0 led the network, with # of the influence, and is gone; nobody leads now",
        ),
        (nx.cycle_graph(5), 0, "Nobody led the network; nodes 2, 3 tie for the lead now, with # each."),
        (nx.star_graph(4), 1, "Node 0 still leads the network, with # of the influence (it was #)."),
        (nx.complete_graph(4), 1, "Nobody led and nobody leads now"),
    ],
)
def test_ties_are_called_ties(graph, node, sentence):
    said = compare_with_original(remove_nodes(graph, [node]), graph).leadership
    assert re.sub(r"[\d.]+%", "#", said).startswith(sentence)


def test_both_sides_use_one_method_where_automatic_would_not():
    flock = analysis.generate("knnr", nodes=60, k=5)
    watched = [flock.labels[node] for node in flock.adjacency[[0]].indices]
    changes = compare_with_original(remove_nodes(flock, watched), flock)
    before, after = changes.before.communities, changes.after.communities
    assert (before.method, before.axes.count) == (after.method, after.axes.count)
    assert after.method == "aligned" and changes.settings.endswith("Automatic chooses CDI, Algorithm 1.")
