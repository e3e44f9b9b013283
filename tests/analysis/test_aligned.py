from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

from analysis import Network, cdi, find_communities, generate, modularity
from analysis.communities.backbone import backbone
from analysis.communities.hierarchy import hierarchy_of, merged
from analysis.communities.modularity import matrix_modularity, with_nodes_moved
from analysis.communities.spokes import spokes
from analysis.core.network import as_network
from analysis.generators.examples import build
from analysis.spectra.component_axes import component_axes
from tests import hard_networks
from tests.oracles import dense_walk

seeds = st.integers(0, 10**6)


def random_network(seed, size=40, density=0.15, directed=False):
    matrix = sparse.random_array((size, size), density=density, rng=np.random.default_rng(seed))
    return Network.from_matrix(matrix if directed else matrix + matrix.T)


def partition(groups):
    return {frozenset(np.flatnonzero(groups == number).tolist()) for number in set(groups)}


@given(seeds, st.booleans())
def test_the_backbone_keeps_each_nodes_strongest_ties_and_their_equals(seed, directed):
    adjacency = np.ceil(4 * random_network(seed, 30, 0.6, directed).adjacency.toarray())
    ties = adjacency + adjacency.T
    kept = ties >= np.sort(ties, axis=1)[:, [-6]]
    expected = ties * (kept | kept.T)
    np.testing.assert_allclose(backbone(Network.from_matrix(adjacency)).toarray(), expected / expected.sum())


@given(seeds)
def test_each_component_has_its_own_left_eigenvectors(seed):
    parts = [random_network(seed + size, size, 0.5).adjacency for size in (90, 70, 12, 12, 9)]
    ties = sparse.block_diag(parts, format="csr")
    axes, start = component_axes(sparse.csr_array(ties), 4), 0
    np.testing.assert_allclose(
        axes.coordinates[:, 0] / axes.coordinates[:, 0].sum(), ties.sum(1) / ties.sum()
    )
    for part in parts:
        walk = part.toarray() / part.sum(axis=1)[:, None]
        vectors = axes.coordinates[start : (start := start + len(walk))].T
        values = np.sort(np.linalg.eigvals(walk).real)[::-1][:4]
        np.testing.assert_allclose(vectors @ walk, values[:, None] * vectors, atol=1e-10)
        np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), np.linalg.norm(vectors[0]))


@given(seeds)
def test_spokes_follow_the_definition(seed):
    ties, places = random_network(seed).adjacency, np.random.default_rng(seed).normal(size=(40, 3))
    distance, products, tip = np.linalg.norm(places, axis=1), places @ places.T, np.arange(40)
    for node in np.argsort(-distance):
        offered = tip[(ties.toarray()[node] > 0) & (products[node] > distance[node] ** 2 * (1 + 1e-8))]
        tip[node] = max(offered, key=lambda other: products[node, other] / distance[other], default=node)
    assert partition(spokes(ties, places, products[ties.nonzero()])) == partition(tip)


@given(seeds)
def test_merging_stops_where_no_merge_raises_the_modularity(seed):
    shares = backbone(random_network(seed))
    groups = merged(shares, np.arange(40))
    best = matrix_modularity(shares, groups)
    assert best > matrix_modularity(shares, np.arange(40))
    for p, q in combinations(range(groups.max() + 1), 2):
        assert matrix_modularity(shares, np.where(groups == p, q, groups)) <= best + 1e-12


def test_the_hierarchy_of_nested_cliques_is_their_nesting():
    level = np.array([[(a ^ b).bit_length() for a in range(16)] for b in range(16)])
    hierarchy = hierarchy_of(sparse.csr_array((level > 0) * 0.1**level), np.arange(16))
    for count in (1, 2, 4, 8, 16):
        assert partition(hierarchy.cut(count)) == partition(np.arange(16) * count // 16)


def test_a_hub_with_thousands_of_groups_is_merged_whole():
    star = as_network(nx.star_graph(5_000)).adjacency
    hierarchy = hierarchy_of(star, np.arange(5_001))
    assert hierarchy.fewest == 1 and np.bincount(hierarchy.cut(100)).max() == 4_902


@given(seeds)
def test_moving_nodes_never_lowers_the_modularity(seed):
    shares, start = backbone(random_network(seed)), np.random.default_rng(seed).integers(0, 5, 40)
    assert matrix_modularity(shares, with_nodes_moved(shares, start)) > matrix_modularity(shares, start)


def test_misplaced_nodes_go_back_to_their_cliques():
    planted = np.arange(60) // 10
    start = np.where(np.arange(60) % 10 == 3, (planted + 1) % 6, planted)
    assert np.array_equal(with_nodes_moved(backbone(as_network(nx.ring_of_cliques(6, 10))), start), planted)


@pytest.mark.parametrize("method", ["aligned", "leiden"])
@pytest.mark.parametrize(("groups", "size"), [(2, 60), (6, 50), (25, 30)])
def test_planted_groups_are_found(method, groups, size):
    graph = nx.planted_partition_graph(groups, size, 12 / size, 2 / (groups * size), seed=groups)
    result = find_communities(nx.to_scipy_sparse_array(graph, range(groups * size)), method)
    assert adjusted_mutual_info_score(np.arange(groups * size) // size, result.community) > 0.95


def test_a_dense_correlation_matrix_splits_where_algorithm_1_finds_one_community():
    rng, planted = np.random.default_rng(0), np.arange(80) // 20
    signals = rng.normal(size=(4, 500))[planted] + rng.normal(size=(80, 500)) + rng.normal(size=500)
    assert cdi(np.corrcoef(signals)).count == 1
    assert partition(find_communities(np.corrcoef(signals)).community) == partition(planted)


@given(seeds, st.sampled_from(["follows", "drives"]), st.sampled_from(["aligned", "leiden"]))
def test_leaders_are_the_members_that_the_walk_visits_most(seed, meaning, method):
    network = random_network(seed, density=0.06, directed=True).with_details(meaning=meaning)
    result = find_communities(network, method)
    expected = np.linalg.matrix_power(dense_walk(network.following, 0.95), 2_000)[0]
    np.testing.assert_allclose(result.influence, expected, rtol=1e-9)
    for number, leader in enumerate(result.leaders, 1):
        assert result.community[leader] == number
        assert expected[leader] == pytest.approx(expected[result.community == number].max())
    assert (np.diff(result.total_influence) < 1e-9).all()
    is_isolated = (network.adjacency + network.adjacency.T).sum(axis=1) == 0
    assert np.array_equal(result.community == 0, is_isolated)


@given(seeds, st.sampled_from(["aligned", "cdi", "leiden"]))
def test_levels_nest_from_the_tips_to_the_components(seed, method):
    network = random_network(seed, 60, 0.02)
    result = find_communities(network, method)
    hierarchy, graph = result.hierarchy, nx.from_scipy_sparse_array(network.adjacency)
    levels = [result.with_count(count) for count in range(hierarchy.most, hierarchy.fewest - 1, -1)]
    assert [level.count for level in levels] == list(range(hierarchy.most, hierarchy.fewest - 1, -1))
    for finer, coarser in pairwise(levels):
        assert len(set(zip(finer.community, coarser.community, strict=True))) == len(set(finer.community))
    assert np.array_equal(levels[0].with_count(result.count).community, result.community)
    placed = graph.subgraph(np.flatnonzero(result.community).tolist())
    assert {frozenset(part) for part in nx.connected_components(placed)} == {
        frozenset(int(label) - 1 for label in group) for group in levels[-1].as_sets()
    }


def test_a_level_out_of_reach_gives_the_nearest_and_says_so():
    result = find_communities(nx.disjoint_union(nx.barbell_graph(5, 0), nx.complete_graph(4)))
    assert result.with_count(1).count == 2 and "fewer than 2" in " ".join(result.with_count(1).notes)
    assert "The finest level has" in " ".join(result.with_count(500).notes)


def test_a_flock_at_twelve_communities_keeps_leaders_of_algorithm_1():
    flock = generate("flock", nodes=3_000)
    fine, coarse = cdi(flock), find_communities(flock, communities=12)
    assert fine.count > 50 and coarse.count == 12 and coarse.leaders[0] == fine.leaders[0]
    assert set(coarse.leaders) < set(fine.leaders) and coarse.sizes.min() > 30
    assert modularity(flock, coarse.community) > 0.7
    for node in range(0, 3_000, 300):
        path = coarse.path_to_leader(flock, node)
        assert path[0] == node and coarse.is_leader[path[-1]]
        assert set(coarse.community[path]) == {coarse.community[node]}


def test_components_are_divided_as_they_would_be_alone():
    graph = nx.disjoint_union_all([nx.ring_of_cliques(4, 20), nx.barbell_graph(15, 0), nx.path_graph(2)])
    graph.add_node("alone")
    result = find_communities(graph)
    assert result.sizes.tolist() == [20] * 4 + [15] * 2 + [2] and result.community[-1] == 0
    assert "3 separate components" in " ".join(result.notes)


@pytest.mark.parametrize("method", ["aligned", "leiden"])
@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e9, 1e300])
def test_the_unit_of_weight_has_no_say(method, scale):
    network = build("classic:les-miserables")
    scaled = network.with_matrix(network.adjacency * scale)
    expected, found = find_communities(network, method), find_communities(scaled, method)
    assert np.array_equal(found.leaders, expected.leaders)
    assert np.array_equal(found.community, expected.community)


@pytest.mark.parametrize("method", ["aligned", "leiden"])
def test_the_smallest_networks(method):
    assert find_communities(np.zeros((1, 1)), method).community.tolist() == [0]
    assert find_communities(np.zeros((3, 3)), method, communities=2).leadership == "No node has an edge."
    assert find_communities(np.ones((2, 2)), method, eigenvectors=20).community.tolist() == [1, 1]
    assert find_communities(nx.star_graph(400), method).leader_labels == ["0"]
    assert find_communities(nx.complete_graph(300), method).count == 1


@pytest.mark.parametrize(
    "family", ["barely_linked", "flock_with_ring", "hubs", "directed_hubs", "path", "fragments", "mill"]
)
def test_hard_networks_come_near_leidens_modularity(family):
    network = Network.from_matrix(getattr(hard_networks, family)(1_500))
    ours, leidens = (
        modularity(network, find_communities(network, m).community) for m in ("aligned", "leiden")
    )
    assert ours > 0.85 * leidens


def test_leiden_does_as_well_as_networkxs_louvain():
    graph = nx.les_miserables_graph()
    louvain = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert nx.community.modularity(graph, find_communities(graph, "leiden").as_sets()) >= louvain - 1e-3


@pytest.mark.parametrize(
    ("network", "method"),
    [
        (generate("flock", nodes=100), "cdi"),
        (generate("knnr", k_min=1), "cdi"),
        (generate("brain", nodes=2_000), "cdi"),
        (Network.from_matrix(generate("flock", nodes=100).adjacency), "cdi"),
        (Network.from_matrix(generate("knnr", k_min=1).adjacency), "aligned"),
        (random_network(0, directed=True), "aligned"),
        (build("classic:karate"), "aligned"),
    ],
)
def test_auto_is_algorithm_1_for_neighbour_networks_and_voxel_graphs(network, method):
    result = find_communities(network)
    assert result.method == method and ("extension" in result.description) == (method == "aligned")
    assert find_communities(network, matrix="adjacency").method == "cdi"


def test_the_classic_networks_have_their_known_leaders():
    assert find_communities(build("classic:karate")).leader_labels[:2] in (["1", "34"], ["34", "1"])
    assert find_communities(build("classic:les-miserables")).leader_labels[0] == "Valjean"


def test_the_two_cluster_example_has_its_two_clusters_by_default():
    network = generate("two-cluster")
    found = find_communities(network)
    assert found.method == "aligned"
    assert adjusted_mutual_info_score(network.attributes["cluster"], found.community) == pytest.approx(1)
