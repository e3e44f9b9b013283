from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, rankdata, spearmanr

from analysis import (
    Tracks,
    UserError,
    cdi,
    compare_rules,
    find_turns,
    observe_leadership,
    read_network,
    read_tracks,
    sliding_windows,
)
from analysis.motion import delays
from analysis.motion.leadership import observe
from analysis.motion.paths import Paths
from analysis.motion.ranks import RankAgreement
from tests.commands import command, command_json, refusal
from tests.motion.groups import LEADERLESS, followers, leaderless, walked


def stack(tracks):
    return tracks.positions.reshape(tracks.frame_count, -1, 2)


def test_delays_are_the_peaks_of_the_definition(monkeypatch):
    monkeypatch.setattr(delays, "CELLS", 5_000)  # two animals at a time
    headings = Paths.of(followers(1, [0, 3, 7.5, 12, 40], 200, own=0.02, gaps=0.2, noise=0.1)).headings
    found, lags = delays.find_delays(headings, 25), range(-25, 26)
    for i, j in zip(*np.nonzero(1 - np.eye(5)), strict=True):
        times = [np.arange(max(0, -lag), min(200, 200 - lag)) for lag in lags]
        curve = [
            np.nanmean((headings[t, i] * headings[t + lag, j]).sum(1))
            for t, lag in zip(times, lags, strict=True)
        ]
        best = lags[np.argmax(curve)]
        assert found.peaks[i, j] == pytest.approx(max(curve), abs=1e-5)
        is_peak = abs(best) < 25 and max(curve) > 0.5
        assert found.delays[i, j] == pytest.approx(best if is_peak else np.nan, abs=0.5, nan_ok=True)
    assert np.isnan(found.delays[0, 4]) and found.delays[0, 3] == pytest.approx(12, abs=1)


@pytest.mark.parametrize(("spread", "noise", "gaps"), [(20, 0.1, 0.1), (20, 0.5, 0.3), (70, 0.3, 0.2)])
def test_planted_delays_are_recovered_through_noise_and_gaps(spread, noise, gaps):
    for seed in range(5):
        planted = np.random.default_rng(seed).permutation(np.linspace(0, spread, 20))
        found = observe(followers(seed, planted, noise=noise, gaps=gaps))
        assert spearmanr(found.lead, -planted)[0] >= 0.95 and planted.argmin() in found.leaders


@pytest.mark.parametrize("kind", LEADERLESS)
def test_groups_without_a_leader_are_given_none(kind):
    groups = [leaderless(kind, seed, noise=seed % 2 / 10, gaps=seed % 2 / 10) for seed in range(20)]
    named = [observe(one).leaders.size > 0 for one in groups]
    assert sum(named) <= (kind == "all turn at once")  # there the test alone decides, at its level of 1%


def test_a_leader_is_named_with_its_lead_and_twins_tie():
    alone = observe(followers(0, [10, 0, 10, 20], own=0))
    np.testing.assert_allclose(alone.lead, [0, 40 / 3, 0, -40 / 3], atol=0.1)
    assert alone.verdict.startswith("Animal 2 leads: the others turn 13.3 frames after it")
    assert sorted(observe(followers(0, [0, 10, 0, 20], own=0)).leaders) == [0, 2]


def test_the_answer_ignores_order_units_place_and_staggered_clocks(tmp_path):
    tracks = followers(3, np.arange(8) * 2.0, 300)
    found, order = observe_leadership(tracks, 3), np.random.default_rng(0).permutation(8)
    moved = Tracks.from_array(stack(tracks)[:, order, ::-1] * 1_000 + 5e6)
    moved = replace(
        moved, labels=tuple(str(one + 1) for one in order), times=moved.times / 30, in_seconds=True
    )
    again = observe_leadership(moved, 3)
    np.testing.assert_allclose(again.lead * 30, found.lead, atol=0.01)
    np.testing.assert_allclose(again.influence, found.influence, atol=1e-9)
    np.testing.assert_allclose(again.front / 1_000, found.front, atol=1e-6)

    places, late = stack(tracks), np.arange(8) % 2 * 0.4
    seen = places[:-1] + late[:, None] * np.diff(places, axis=0)
    times = (np.arange(299)[:, None] + late).ravel() / 30
    rows = {
        "id": np.tile(np.arange(8), 299),
        "time": times,
        "x": seen[..., 0].ravel(),
        "y": seen[..., 1].ravel(),
    }
    pd.DataFrame(rows).to_csv(tmp_path / "loggers.csv", index=False)
    np.testing.assert_allclose(observe(read_tracks(tmp_path / "loggers.csv")).lead * 30, found.lead, atol=0.1)


def test_influence_and_front_are_means_over_the_frames():
    tracks = followers(2, np.arange(12.0), 40)
    found = observe_leadership(tracks, 3)
    np.testing.assert_allclose(
        found.influence, np.mean([cdi(tracks.network(f, 3)).influence for f in range(1, 41)], 0), atol=1e-12
    )
    abreast = np.array([[0, 0], [2, 5], [7, -3]]) + np.arange(20)[:, None, None] * [1, 0]
    np.testing.assert_allclose(observe_leadership(Tracks.from_array(abreast), 1).front, [-3, -1, 4])


def test_agreement_is_spearmans_with_ties_and_gaps():
    lead, influence, front = np.random.default_rng(0).random((3, 3)) @ np.random.default_rng(1).random(
        (3, 30)
    )
    influence[:9] = 0
    found = RankAgreement.of(
        *(np.append(own, end) for own, end in ((lead, np.nan), (influence, 1), (front, 1)))
    )
    ranks = rankdata([lead, influence, front], axis=1)
    rest = [own - np.polyval(np.polyfit(ranks[2], own, 1), ranks[2]) for own in ranks[:2]]
    expected = spearmanr(lead, influence)[0], spearmanr(lead, front)[0], pearsonr(*rest)[0]
    assert list(vars(found).values()) == pytest.approx(expected)
    assert np.isnan(RankAgreement.of(lead, 1 + 1e-14 * front, front).spearman)


def test_stretches_and_windows_see_the_lead_change_hands():
    first, second = (
        stack(followers(4, order, own=0.02, frames=300))
        for order in (np.arange(6) * 3, np.arange(6)[::-1] * 3)
    )
    tracks = Tracks.from_array(np.concatenate([first, second - second[0] + first[-1] + [1, 0]]))
    assert [observe_leadership(tracks, 2, **when).leaders for when in ({"end": 300}, {"start": 301})] == [
        ["1"],
        ["6"],
    ]
    windows = sliding_windows(observe_leadership(tracks, 2), 150)
    assert windows.lead.argmax(axis=1)[[0, -1]].tolist() == [0, 5] and len(windows.table()) == 13 * 6


def test_the_order_in_which_a_turn_began():
    starts = np.array([120, 100, 110, 135, 1e6])
    angles = -np.pi * 1.25 * ((np.arange(300)[:, None] - starts) / 50).clip(0, 1) + 2
    angles = np.column_stack([angles, *[angles[:, 2]] * 6])
    [turn] = find_turns(observe_leadership(walked(np.random.default_rng(0), angles), 2))
    np.testing.assert_allclose(turn.began[:4] - turn.began[1], starts[:4] - 100, atol=0.01)
    assert np.isnan(turn.began[4]) and turn.degrees == pytest.approx(225, abs=15)
    assert turn.table()["Place"].tolist() == [1, *[2] * 7, 9, 10]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"start": 95}, "this stretch has 6"),
        ({"start": 5, "end": 5}, "must start"),
        ({"longest_delay": 40}, "to 33 frames, which is a third"),
        ({"radius": 3}, "the rule is “nearest”"),
        ({"lag": 3}, "no setting “lag”"),
        ({"blind_angle": 400}, "at most 300"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(UserError, match=words):
        observe_leadership(followers(0, [0, 1, 2], 100), **settings)


def test_animals_that_never_move_or_never_meet_have_no_leader():
    still, apart = np.ones((30, 4, 2)) * np.arange(4)[:, None], stack(followers(0, [0, 1], 40)).copy()
    apart[:20, 0] = apart[20:, 1] = np.nan
    for places in (still, apart):
        found = observe_leadership(Tracks.from_array(places))
        assert not found.leaders and np.isnan(found.lead).all() and "No leader" in found.observed.verdict
        assert (
            not find_turns(found) and sliding_windows(found).table().empty and not found.network().edge_count
        )


def test_the_jackdaws_by_the_command(real_data, tmp_path):
    """The figures are those of a trial that shared no code with ours."""
    path = real_data / "flocks/jackdaws.mat"
    found = command_json("leadership", path, "--window", 2)
    agreement = [found[key] for key in ("spearman", "front_spearman", "partial_spearman")]
    assert agreement == pytest.approx([0.80, 0.81, 0.46], abs=0.01)
    assert found["spearman"] == pytest.approx(spearmanr(found["lead"], found["influence"])[0])
    assert found["leaders"][0] == found["labels"][np.argmax(found["lead"])] and len(found["windows"]) == 7
    assert spearmanr(found["turns"][0]["began"], found["lead"])[0] < -0.7


def test_swifts_and_mosquitoes_are_too_little_aligned(real_data):
    for name in ("chimney_swifts.mat", "mosquitoes.csv"):
        found = observe_leadership(read_tracks(real_data / "flocks" / name))
        assert not found.leaders and "too little aligned" in found.observed.verdict
    assert set(found.predicted.table()["Most"]) == {"", "tied"}


def test_the_command_writes_every_table_and_spares_its_input(tmp_path):
    tracks = followers(0, np.arange(7) * 3, 120)
    rows = dict(
        zip(("id", "frame"), tracks.sightings, strict=False),
        x=tracks.positions[:, 0],
        y=tracks.positions[:, 1],
    )
    pd.DataFrame(rows).replace({"id": {0: "=first"}}).to_csv(path := tmp_path / "animals.csv", index=False)
    assert "would overwrite" in refusal("leadership", path, "--out", tmp_path)
    printed = command("leadership", path, "--k", 3, "--rules", "--out", tmp_path / "out")
    assert printed.status == 0 and "agrees best" in printed.out, printed.err
    assert "'=first" in (tmp_path / "out/influence.csv").read_text()
    network = read_network(tmp_path / "out/who-follows-whom.graphml")
    assert network.labels[cdi(network).influence.argmax()] == "=first"
    found, rules = observe_leadership(read_tracks(path), 3), pd.read_csv(tmp_path / "out/rules.csv")
    own = rules.query("k == 3 and `Blind angle` == 0")["Influence ρ"].item()
    assert own == pytest.approx(found.agreement.spearman) and len(rules) == len(compare_rules(found))
