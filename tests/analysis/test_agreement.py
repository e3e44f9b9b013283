import networkx as nx
import numpy as np
import pytest

from analysis import CommunityParameters, cdi, generate, modularity
from analysis.communities.agreement import StabilityParameters, compare_partitions, kept_together
from analysis.core.network import as_network
from analysis.papers.lessons import attempt, bottleneck, closed_groups, contest, small_spectrum
from tests.oracles import dense_matrix, dense_walk


@pytest.mark.parametrize("network", [generate("knnr"), as_network(nx.les_miserables_graph())])
def test_modularity_matches_networkx(network):
    result = cdi(network)
    expected = nx.community.modularity(network.to_networkx(), result.as_sets())
    assert modularity(network, result.community) == pytest.approx(expected)


def test_every_method_finds_two_plain_clusters_and_they_are_stable():
    agreement = compare_partitions(
        nx.barbell_graph(12, 0),
        CommunityParameters("cdi", None, 2, "laplacian"),
        StabilityParameters(0.001, 4),
    )
    table = agreement.table()
    assert table["Groups"].tolist() == [2] * 5
    assert (table.filter(like="ARI") == 1).all(axis=None)
    assert table["Modularity"].tolist() == pytest.approx([132 / 133 - 0.5] * 5)
    assert agreement.stability.mean() > 0.5


def test_nodes_on_borders_are_less_stable():
    network = generate("knnr", nodes=200)
    agreement = compare_partitions(network)
    sources, targets, _ = network.edges()
    community = agreement.partitions["cdi"]
    crossing = np.bincount(sources, community[sources] != community[targets]) / 10
    assert agreement.stability[crossing == 0].mean() > agreement.stability[crossing >= 0.5].mean() + 0.1


def test_a_node_stays_only_with_its_communitys_successor():
    before, after = np.array([1, 1, 1, 2, 2, 2, 3, 0]), np.array([2, 2, 3, 1, 1, 1, 1, 0])
    assert kept_together(before, after).tolist() == [True, True, False, True, True, True, False, True]


def test_sketched_path_has_the_closed_form_spectrum():
    found = small_spectrum(["AB", "BC", "CD", "DE", "EF", "FG", "GH"])
    np.testing.assert_allclose(found.eigenvalues, 2 - 2 * np.cos(np.pi * np.arange(8) / 8), atol=1e-9)
    assert (found.fiedler > 0).tolist() == [True] * 4 + [False] * 4
    assert small_spectrum([]).components == 8


def test_the_contest_that_a_lesson_shows_is_the_one_that_cdi_decides():
    found = contest(generate("knnr", nodes=60, k=7), 3)
    assert (found.reaches.sum(axis=1) > 1).any()
    winners = np.where(found.reaches, found.projections, -np.inf).argmax(axis=1) + 1
    assert np.array_equal(winners, found.result.community)


def test_closed_groups_are_the_attracting_components():
    flock = generate("flock", nodes=300, k=3)
    groups = closed_groups(flock)
    expected = {frozenset(group) for group in nx.attracting_components(nx.DiGraph(flock.adjacency))}
    assert {frozenset(np.flatnonzero(groups == number)) for number in range(1, groups.max() + 1)} == expected


def test_an_attempt_is_scored_by_its_true_rate():
    flock = generate("flock", nodes=80)
    found = attempt(flock, ["1", "30"])
    pinned = dense_matrix(flock, "laplacian") + np.diag(np.isin(np.arange(80), [0, 29]) / 2)
    assert found.allocations["own"].rate == pytest.approx(np.linalg.eigvals(pinned).real.min())
    assert 0 < found.share_of_optimum("own") < 1


def test_the_lesson_walker_follows_the_dense_walk():
    network = generate("two-cluster")
    expected = np.linalg.matrix_power(dense_walk(network.adjacency, 0.95), 5)[0]
    np.testing.assert_allclose(bottleneck(network).spread[5], expected)
