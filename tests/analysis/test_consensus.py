import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg

from analysis import (
    Network,
    UserError,
    allocate,
    compare_methods,
    consensus_rate,
    generate,
    read_network,
    simulate,
    startle,
)
from analysis.consensus import budget
from analysis.consensus.methods import METHODS, Allocator
from analysis.consensus.mixing import Mixture
from analysis.spectra.perron import BlockLaplacian
from tests.oracles import dense_influence, dense_matrix
from tests.references import COMMUNITIES, reference_network


def dense_rate(network, shares):
    """Block by block: an eigenvalue that blocks share can be defective, and LAPACK then loses it."""
    matrix = dense_matrix(network, "laplacian") + np.diag(shares)
    blocks = map(list, nx.strongly_connected_components(nx.DiGraph(network.following)))
    return min(linalg.eigvals(matrix[np.ix_(block, block)]).real.min() for block in blocks)


@st.composite
def networks(draw):
    """From edgeless to dense, with weights that span up to four orders of magnitude."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    size, degree = draw(st.integers(1, 70)), draw(st.sampled_from([0, 1, 1.5, 2, 3, 6]))
    weights = 10 ** (
        draw(st.integers(-2, 1)) + draw(st.sampled_from([0, 1, 4])) * (rng.random((size, size)) - 0.5)
    )
    return Network.from_matrix(weights * (rng.random((size, size)) < degree / size))


@pytest.mark.parametrize("name", COMMUNITIES)
def test_optimum_matches_the_cone_solver(name):
    found = allocate(reference_network(name))
    assert found.rate == pytest.approx(COMMUNITIES[name]["optimal_rate"], rel=1e-4)
    assert 0 <= found.gap <= 1e-5


@pytest.mark.parametrize("k", [3, 4, 5, 7, 50])
def test_flocks_are_certified(k):
    assert 0 <= allocate(generate("flock", k=k, seed=k)).gap <= 1e-5


@given(networks())
def test_no_allocation_beats_the_bound(network):
    best = allocate(network)
    assert 0 <= best.gap <= 1e-5
    rng = np.random.default_rng(0)
    for step in (1, 1e-2, 1e-4):
        rival = (1 - step) * best.shares + step * rng.dirichlet(np.full(network.node_count, 0.2))
        assert dense_rate(network, rival) <= best.upper_bound * (1 + 1e-8)


@settings(max_examples=15)
@given(networks())
def test_every_method_gives_a_true_allocation_and_its_true_rate(network):
    allocator = Allocator(network)
    bound = allocator.allocate("optimal").upper_bound
    for method in METHODS:
        found = allocator.allocate(method)
        assert found.shares.min() >= 0 and found.shares.sum() == pytest.approx(1, abs=1e-12)
        assert found.rate == pytest.approx(dense_rate(network, found.shares), rel=1e-7, abs=1e-11)
        assert found.rate <= bound * (1 + 1e-8)


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(5, 9))
def test_simulated_decay_approaches_the_rate(seed, k):
    network = generate("random", nodes=40, k=k, seed=seed)
    found = allocate(network)
    early, late = simulate(network, found.shares, np.array([6, 8]) / found.rate, start=1, target=0).max(
        axis=1
    )
    assert np.log(early / late) / 2 == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(
    "network",
    [
        generate("flock", nodes=150, k=4),
        Network.from_edges(np.roll(range(150), 70)[:-1], np.roll(range(150), 70)[1:]),
        generate("knnr", weight=1e3),
    ],
    ids=["closed groups", "chain", "stiff"],
)
def test_time_course_matches_a_dense_exponential(network):
    rng = np.random.default_rng(1)
    shares, start = rng.dirichlet(np.full(network.node_count, 0.05)), rng.normal(size=network.node_count)
    times = [0, 0.01, 1, 1, 30, 140, 900]
    matrix = dense_matrix(network, "laplacian") + np.diag(shares)
    expected = [2 + linalg.expm(-time * matrix) @ (start - 2) for time in times]
    np.testing.assert_allclose(simulate(network, shares, times, start, 2), expected, atol=1e-7)


@pytest.mark.parametrize("kind", ["knnr", "random"])
def test_sparse_rate_and_gradient_match_dense_ones(kind):
    network = generate(kind, nodes=350)
    shares = np.random.default_rng(0).dirichlet(np.full(350, 0.02))
    values, left, right = linalg.eig(dense_matrix(network, "laplacian") + np.diag(shares), left=True)
    lowest = values.real.argmin()
    products = (left[:, lowest] * right[:, lowest]).real
    laplacian = BlockLaplacian(network.following)
    found = laplacian.lowest(shares)
    assert found.values.min() == pytest.approx(values[lowest].real, rel=1e-9)
    inside = laplacian.blocks.of_node == found.values.argmin()
    np.testing.assert_allclose(found.gradient * inside, products / products.sum(), atol=1e-9)


def test_rate_of_a_long_one_way_ring():
    """(1 − λ)ⁿ⁻¹(1 + c − λ) = 1."""
    size = 2_000
    ring = Network.from_edges(range(size), np.roll(range(size), -1))
    rate = consensus_rate(ring, np.eye(1, size)[0])
    assert (1 - rate) ** (size - 1) * (2 - rate) == pytest.approx(1, rel=1e-9)


def test_a_slow_follower_needs_a_share_too():
    """min(0.2 + c₁, c₂) is largest at c = (0.4, 0.6)."""
    found = allocate(Network.from_edges([0], [1], 0.2))
    np.testing.assert_allclose([*found.shares, found.rate], [0.4, 0.6, 0.6], rtol=1e-6)


def test_meaning_decides_who_leads():
    chain = Network.from_edges([0, 1], [1, 2], 5)
    assert allocate(chain).shares.tolist() == [0, 0, 1]
    assert allocate(chain.with_details(meaning="drives")).shares.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "graph, word", [(nx.karate_club_graph(), "undirected"), (nx.cycle_graph(9, nx.DiGraph), "balanced")]
)
def test_equal_shares_are_optimal_where_nobody_leads(graph, word):
    found = allocate(graph)
    assert found.rate == found.upper_bound == 1 / len(graph) and word in found.notes[0]


def test_a_closed_group_with_no_share_stops_consensus():
    network = reference_network("closed_groups")
    assert consensus_rate(network, np.eye(1, 100)[0]) == 0
    assert "closed groups" in allocate(network).notes[0]
    turn = startle(network, [0])
    assert turn.own.unled and turn.own.progress[-1].min() < 1e-6 < 0.95 < turn.best.progress[-1].mean()
    assert turn.time_to(turn.own, 0.99) is None


def test_light_edges_spread_the_optimum_over_the_whole_sparse_problem(monkeypatch):
    network = generate("knnr", nodes=250, k=5, weight=0.002)
    reduced = allocate(network)
    monkeypatch.setattr(budget, "LARGEST_WORKING_SET", 20)
    whole = allocate(network)
    assert whole.holders.size > 150 and whole.gap <= 1e-5
    assert whole.rate == pytest.approx(reduced.rate, rel=2e-6)


def test_a_large_random_network_is_solved_without_factorising():
    assert 0 <= allocate(generate("random", nodes=1_700)).gap <= 1e-5


def test_thousands_of_closed_groups(real_data):
    network = read_network(real_data / "networks/p2p-Gnutella08.txt")
    sinks = np.count_nonzero(np.diff(network.adjacency.indptr) == 0)
    assert allocate(network).rate == pytest.approx(1 / sinks, rel=1e-6)


def test_leaders_get_the_best_shares_that_they_can():
    network = reference_network("knnr")
    allocator = Allocator(network)
    found, heads = allocator.allocate("leaders"), allocator.communities.most_influential
    assert set(found.holders) <= set(heads)
    for head in heads:
        assert dense_rate(network, 0.99 * found.shares + 0.01 * np.eye(100)[head]) <= found.rate * (1 + 1e-6)


def test_influence_allocation_is_the_dense_limit():
    network = reference_network("closed_groups")
    np.testing.assert_allclose(allocate(network, "influence").shares, dense_influence(network), atol=1e-9)


def test_mixture_follows_equations_4_and_5():
    inputs, powers, weights = (
        np.array([[3, 1, 0, 0], [0, 2, 1, 4.0]]),
        np.array([2, 0.5]),
        np.array([1, 0.25]),
    )
    shares, by_power, by_weight = Mixture(inputs, np.log(powers), weights).shares_and_slopes()
    powered = inputs ** powers[:, None]
    np.testing.assert_allclose(shares, weights @ (powered / powered.sum(axis=1, keepdims=True)) / 1.25)
    for nudge, power_slope, weight_slope in zip(1e-7 * np.eye(2), by_power, by_weight, strict=True):
        sharper = Mixture(inputs, np.log(powers) + nudge, weights).shares
        heavier = Mixture(inputs, np.log(powers), weights + nudge).shares
        np.testing.assert_allclose(
            1e7 * (np.array([sharper, heavier]) - shares), [power_slope, weight_slope], atol=1e-6
        )
    assert Mixture(1e-9 * inputs, np.log([1e5, 1e5]), weights).shares.tolist() == [0.8, 0, 0, 0.2]


def test_spreading_within_communities_pays_on_light_edges():
    shares = (
        compare_methods(reference_network("knnr_light_edges")).table().set_index("Method")["Share of optimum"]
    )
    assert shares["Uniform"] < shares["Influence"] < shares["Leaders"] < 0.95 < 0.99 < shares["CDI"]
    assert shares["Numerical"] == pytest.approx(1, abs=1e-4)


def test_a_method_that_cannot_run_is_skipped_with_its_reason():
    found = compare_methods(generate("knnr", nodes=501), methods=["numerical", "uniform"])
    assert list(found.allocations) == ["optimal", "uniform"] and "500 nodes" in found.skipped["numerical"]
    np.testing.assert_allclose(found.errors["uniform"], np.exp(-found.times / 501), atol=1e-8)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda network: allocate(network, "best"), "one of optimal"),
        (lambda network: consensus_rate(network, [1]), "each of the 100 nodes"),
        (lambda network: consensus_rate(network, np.full(100, -0.01)), "not negative"),
        (lambda network: simulate(network, np.full(100, 0.01), [2, 1]), "rise"),
        (lambda network: startle(network, [100]), "at least one"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(UserError, match=words):
        call(generate("knnr"))
