"""Rates and allocations on hard networks, at any scale of weights, and with ties."""

from decimal import Decimal, localcontext

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, sparse

from analysis import Network, Tracks, allocate, consensus_rate, follow_tracks, read_tracks, simulate
from analysis.consensus import budget
from analysis.consensus.methods import METHODS, Allocator
from analysis.core.network import as_network
from analysis.motion.tracks import TrackParameters
from analysis.spectra import perron
from tests import hard_networks as hard
from tests.commands import command
from tests.oracles import dense_influence, dense_matrix


def is_above(network, shares, rate):
    """Whether the true rate is above `rate`: all pivots of L + C − rate are positive, to 80 digits."""
    with localcontext(prec=80):
        exact = np.vectorize(Decimal, otypes=[object])
        matrix = -exact(network.following.toarray())
        np.fill_diagonal(matrix, exact(shares) - matrix.sum(axis=1) - Decimal(rate))
        while matrix.size and matrix[0, 0] > 0:
            matrix = matrix[1:, 1:] - np.outer(matrix[1:, 0] / matrix[0, 0], matrix[0, 1:])
        return not matrix.size


def assert_true_rate(network, shares, rate):
    assert is_above(network, shares, rate * (1 - 1e-7) - 1e-60)
    assert not is_above(network, shares, rate * (1 + 1e-7) + 1e-60)


def reweighted(matrix, decades, seed=0):
    matrix = matrix.copy()
    matrix.data = matrix.data * 10 ** (decades * (np.random.default_rng(seed).random(matrix.nnz) - 0.5))
    return matrix


def core(matrix):
    nodes = sorted(max(nx.strongly_connected_components(nx.DiGraph(matrix)), key=len))
    return matrix[nodes][:, nodes]


SMALL = {
    "flock": hard.faint_flock(48, 1, seed=1),
    "barely linked": hard.barely_linked(48, 1e-12),
    "barely linked, uneven": reweighted(hard.barely_linked(48, 1e-9, seed=497), 6),
    "mill, uneven": reweighted(hard.mill(48), 12),
    "hubs": hard.hubs(48, weighted=True),
    "directed hubs": hard.directed_hubs(48, weighted=True),
    "path": hard.path(48),
    "fragments": hard.fragments(48),
}
SCALES = [1e-12, 1e-6, 1e-2, 1, 1e6, 1e11]


@pytest.mark.parametrize("iterated", [False, True])
@pytest.mark.parametrize("name", SMALL)
def test_rates_are_right_at_any_scale(name, iterated, monkeypatch):
    if iterated:
        monkeypatch.setattr(perron, "LARGEST_ALWAYS_FACTORISED", 5)
        monkeypatch.setattr(perron, "fills_in", lambda _: True)
    for scale in (1e-12, 1, 1e12):
        network = as_network(SMALL[name] * scale)
        for shares in (np.random.default_rng(0).dirichlet(np.ones(48)), np.eye(48)[20]):
            assert_true_rate(network, shares, consensus_rate(network, shares))


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", SMALL)
def test_the_optimum_is_certified_at_any_scale(name, scale):
    network = as_network(SMALL[name] * scale)
    best = allocate(network)
    assert best.rate >= 1 / 48 and 0 <= best.gap <= 1e-5
    assert_true_rate(network, best.shares, best.rate)
    for node in {*best.order[:6], *best.order[::8]}:
        rival = 0.999 * best.shares + 0.001 * np.eye(48)[node]
        assert consensus_rate(network, rival) <= best.upper_bound * (1 + 1e-14)


@pytest.mark.parametrize("weight", [1e-12, 1e-9, 1e-5, 1e12])
def test_a_faint_flock_is_no_slower_than_with_equal_shares(weight):
    best = allocate(hard.faint_flock(weight=weight))
    assert best.rate >= 1 / 1200 and 0 <= best.gap <= 1e-5


def test_a_path_full_of_traps_is_certified():
    """With uneven weights each way, many stretches of the path hold on to their own opinion."""
    best = allocate(reweighted(hard.path(600), 3))
    assert best.rate > 2 / 600 and 0 <= best.gap <= 1e-5


def test_on_heavy_edges_the_most_influential_node_takes_all():
    matrix = core(hard.faint_flock(300, 1))
    influence, best = dense_influence(as_network(matrix)), allocate(matrix * 1e12)
    assert best.rate == pytest.approx(influence.max(), rel=1e-7)


def test_on_light_edges_the_gain_over_equal_shares_has_a_closed_form():
    """Round a one-way ring, (∏(dᵢ + cᵢ − λ)) = ∏dᵢ, so λ = 1/n + mean(d) − geometric mean(d)."""
    weights = np.random.default_rng(0).uniform(1e-4, 1e-3, 150)
    best = allocate(Network.from_edges(range(150), np.roll(range(150), -1), weights))
    expected = 1 / 150 + weights.mean() - np.exp(np.log(weights).mean())
    assert expected * (1 - 1e-6) <= best.rate <= expected * (1 + 1e-12) <= best.upper_bound


@pytest.mark.parametrize("method", ["optimal", "leaders"])
def test_relaxation_agrees_with_the_barrier(method, monkeypatch):
    network = as_network(core(hard.faint_flock(150, 0.01)))
    monkeypatch.setattr(budget, "FEW_SHARES", 1_000)
    expected = allocate(network, method)
    monkeypatch.setattr(budget, "FEW_SHARES", 0)
    monkeypatch.delattr(budget, "balance")
    assert allocate(network, method).rate == pytest.approx(expected.rate, rel=2e-6)


@pytest.mark.parametrize("build", [hard.hubs, hard.directed_hubs])
def test_rate_on_hubs_too_large_to_factorise(build):
    """By the secular equation: with one share c at k, λ solves c·[(L − λ)⁻¹]ₖₖ = −1."""
    network = as_network(core(build(1_800, weighted=True)))
    size = network.node_count
    share = np.eye(1, size, 100)[0]
    rate, laplacian = consensus_rate(network, share), dense_matrix(network, "laplacian")
    solved = linalg.solve(laplacian - rate * np.eye(size), share)
    assert solved[100] == pytest.approx(-1, rel=1e-5) and (solved < 0).all()


@pytest.mark.parametrize("build", [hard.hubs, hard.directed_hubs])
def test_equal_shares_on_large_hubs(build):
    network = as_network(build(weighted=True))
    assert consensus_rate(network, np.full(20_000, 1 / 20_000)) == 1 / 20_000


@pytest.mark.parametrize("name", ["barely linked", "hubs", "directed hubs", "path", "fragments"])
def test_every_method_reports_its_true_rate(name):
    allocator = Allocator(as_network(SMALL[name]))
    for method in METHODS:
        found = allocator.allocate(method)
        assert_true_rate(allocator.network, found.shares, found.rate)


def test_heavy_edges_do_not_round_the_time_course():
    times = np.array([10, 100, 400])
    course = simulate(hard.barely_linked(100) * 1e12, np.full(100, 0.01), times, start=1, target=0)
    np.testing.assert_allclose(course.max(axis=1), np.exp(-times / 100), rtol=1e-6)


def twins():
    """Two copies of a flock, joined so that swapping them changes nothing."""
    half = core(hard.faint_flock(20, 1))
    matrix = sparse.block_diag([half, half]).tolil()
    matrix[0, half.shape[0]] = matrix[half.shape[0], 0] = 1
    return matrix


@pytest.mark.parametrize("matrix", [twins(), hard.grid(5), hard.fragments(30)], ids=["twins", "grid", "bits"])
def test_row_order_changes_no_allocation(matrix):
    network = as_network(matrix)
    order = np.random.default_rng(0).permutation(network.node_count)
    plain, shuffled = Allocator(network), Allocator(network.subnetwork(order))
    for method in METHODS:
        expected, found = plain.allocate(method), shuffled.allocate(method)
        assert np.array_equal(found.shares, expected.shares[order])
        assert (found.rate, found.leadership, found.notes) == (
            expected.rate,
            expected.leadership,
            expected.notes,
        )


@pytest.mark.parametrize("scale", [1, 1e12])
def test_twins_tie_for_the_largest_share(scale):
    best = allocate(twins() * scale)
    half = best.shares.size // 2
    np.testing.assert_allclose(best.shares[:half], best.shares[half:], atol=1e-7)
    assert "tie" in best.leadership or "equally" in best.leadership


def test_nobody_is_named_where_shares_are_equal(tmp_path):
    assert "tie for the most influence" in allocate(hard.grid(5), "leaders").notes[0]
    path = tmp_path / "ring.csv"
    path.write_text("source,target\nAnn,Bob\nBob,Cy\nCy,Ann\n")
    printed = command("consensus", path).out
    assert "nobody leads" in printed and "Ann" not in printed


def test_a_tie_in_a_recording_is_named_as_one():
    """Three animals watch one another, and a fourth, far off, watches two of them."""
    places = np.array([[0, 0], [1, 0], [0, 1.1], [9, 8]])
    for order in ([0, 1, 2, 3], [3, 2, 0, 1]):
        labels = tuple("abcd"[animal] for animal in order)
        tracks = Tracks("Four", labels, np.ones(1), np.array([0, 4]), np.arange(4), places[order])
        recording = follow_tracks(tracks, TrackParameters(k=2, eigenvectors=1))
        assert recording.table()["Most influential"].tolist() == ["Tie: a, b, c"]
        assert recording.leadership == "In 1 frame, several animals tie for the most influence."
        assert recording.moments[0].is_leader.tolist() == [True, True, True, False]


def test_no_mosquito_is_named_alone_in_a_tie(real_data):
    recording = follow_tracks(read_tracks(real_data / "flocks/mosquitoes.csv"))
    for moment, animal in zip(recording.moments, recording.foremost, strict=True):
        ranked = np.sort(moment.influence)
        assert (animal >= 0) == (ranked.size > 1 and ranked[-2] < ranked[-1] * (1 - 1e-6))
