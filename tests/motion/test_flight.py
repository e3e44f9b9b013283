import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from analysis import (
    UserError,
    allocate,
    cdi,
    consensus_rate,
    fly,
    nearest_neighbours,
    observe_leadership,
    read_tracks,
)
from analysis.core.errors import NotReady
from analysis.motion.attacks import LED, PARTED, AttackParameters, attacks_over_k
from analysis.motion.events import Event, parse_events
from analysis.motion.flight import SideBySide, sub_flocks, take_off
from analysis.motion.flocking import Birds, FlightParameters
from analysis.workspace.flights import flown, keep_as_tracks, leg_tasks
from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Task
from tests.browser.driving import until


@pytest.mark.parametrize(
    ("k", "attention", "method"), [(7, 20, "optimal"), (12, 5, "optimal"), (7, 20, "bird")]
)
def test_with_the_network_frozen_the_error_decays_at_the_rate_of_consensus(k, attention, method):
    """The whole pull is 20 a second, so a second is 20 of the consensus law's units of time."""
    quiet = {"cohesion": 0, "separation": 0, "noise": 0, "frozen": True, "turn": 3, "alarm": 1e6}
    birds = Birds.taking_off(FlightParameters(80, k, attention=attention, urgency=0.25, **quiet))
    network = nearest_neighbours(birds.positions, k, attention / 20)
    shares = allocate(network).shares if method == "optimal" else np.eye(80)[cdi(network).influence.argmax()]
    birds, errors = birds.led(shares), []
    for _ in range(15 * 30):
        birds = birds.flown()
        errors.append(np.linalg.norm(birds.headings - birds.alarm.target))
    assert np.log(errors[-151] / errors[-1]) / 5 == pytest.approx(
        20 * consensus_rate(network, shares), rel=0.02
    )


def test_birds_that_were_told_to_turn_have_the_highest_lead():
    """One of them must be first. Its close followers can still be ahead of one that few birds watch."""
    events = "; ".join(f"{time} startle 1,2,3,4,5" for time in (1, 3, 5, 7, 9))
    leads = [observe_leadership(fly(12, events, nodes=100, seed=seed).tracks()).lead for seed in range(4)]
    places = rankdata(np.negative(leads), axis=1)[:, :5]
    assert (places.min(axis=1) == 1).all() and np.median(places) <= 5


def test_a_flight_is_seeded_keeps_its_speed_and_changes_only_from_an_event_on():
    calm, again, attacked = (fly(2, events, nodes=120) for events in ("", "", "1 falcon; 1.5 k 3"))
    assert (calm.positions == again.positions).all() and (
        calm.positions[:31] == attacked.positions[:31]
    ).all()
    assert (calm.positions[-1] != attacked.positions[-1]).any() and (
        fly(1, nodes=120, seed=1).positions != calm.positions[:30]
    ).any()
    np.testing.assert_allclose(
        np.linalg.norm(np.diff(attacked.positions, axis=0), axis=2), 10 / 30, atol=1e-4
    )
    assert calm.curves["Alignment"].min() > 0.99 and set(calm.curves["Sub-flocks"]) == {1}

    frame = attacked.frames[45]
    community = cdi(nearest_neighbours(frame.positions, 3)).community
    assert len(set(zip(community, frame.colour, strict=True))) == community.max() == len(set(frame.colour))


def test_most_birds_keep_their_colour():
    frames = fly(3, nodes=300).frames
    assert np.mean([frames[step].colour == frames[step - 1].colour for step in range(15, 90, 15)]) > 0.6


def test_sub_flocks_are_groups_of_three_or_more():
    line = np.array([0, 2.9, 5.8, 8.7, 20, 21, 22, 40, 41, 60])
    assert sub_flocks(np.outer(line, [0.6, 0.8, 0])).tolist() == [4, 3]


def test_optimal_leaders_turn_a_flock_further_and_a_small_k_splits_it(monkeypatch):
    monkeypatch.setattr("analysis.motion.attacks.KS", (2, 12))
    runs = attacks_over_k(FlightParameters(), AttackParameters(100, 2))
    assert (runs[LED["optimal"]] > runs[LED["random"]]).all()
    parted = runs.groupby("k")[PARTED["optimal"]].mean()
    assert parted[2] > 0.1 and parted[12] == 0


def test_events_as_people_type_them():
    expected = [Event(15, "startle", (3, 4)), Event(60, "falcon"), Event(150, "k", (12,))]
    assert parse_events(" 2 s Falcon;5: k=12 ; 0,5 startle 4, 3 3;", 20, 60) == expected
    for text, words in {
        "soon falcon": "no event",
        "2 falcon 3 falcon": "no event",
        "2 falcon 3": "between events",
        "2 k 20": "from 1 to 19",
        "2 k 3,4": "more than one",
        "2 startle": "birds from 1 to 20",
        "2 startle 0": "birds from 1 to 20",
        "61 falcon": "after the flight's end",
    }.items():
        with pytest.raises(UserError, match=words):
            parse_events(text, 20, 60)


def test_a_watched_flight_is_flown_a_second_at_a_time_and_kept(tmp_path):
    workspace, jobs = Workspace(tmp_path), Jobs()
    takeoff = take_off(FlightParameters(nodes=40), SideBySide("k", 3))
    flocks = leg_tasks(takeoff, parse_events("0.5 falcon; 1.5 k 9", 40, 60), 2)
    calm = leg_tasks(takeoff, parse_events("0.5 falcon", 40, 60), 2)
    shared = [
        [one.key == other.key for one, other in zip(*pair, strict=True)]
        for pair in zip(flocks, calm, strict=True)
    ]
    assert shared == [[True, False, False], [True] * 3]

    def asked(tasks):
        try:
            return flown(jobs, workspace, tasks)
        except NotReady:
            return None

    try:
        assert asked(flocks) is None and not flocks[0][1].is_stored(workspace)
        until(lambda: asked(flocks))
        with pytest.raises(UserError, match="no setting"):
            until(lambda: asked([[Task(FlightParameters.from_keywords, {"wind": 3})]]))
    finally:
        jobs.close()
    legs = [[workspace.results[task.key] for task in tasks] for tasks in flocks]
    first, second = (read_tracks(upload.paths) for upload in keep_as_tracks(workspace, legs, 70))
    assert first.in_seconds and first.times[-1] == pytest.approx(69 / 30)
    assert (first.positions == fly(3, "0.5 falcon; 1.5 k 9", nodes=40).tracks().positions[: 70 * 40]).all()
    assert (second.positions == fly(3, "0.5 falcon", nodes=40, k=3).tracks().positions[: 70 * 40]).all()


@given(
    st.fixed_dictionaries(
        {
            "k": st.sampled_from([1, 7, 11]),
            "rule": st.sampled_from(["nearest", "radius", "delaunay"]),
            "radius": st.sampled_from([None, 1e-3, 100]),
            "blind_angle": st.sampled_from([0, 300]),
            "lookouts": st.sampled_from(["near", "optimal", "random"]),
            "attention": st.sampled_from([0.01, 50]),
            "urgency": st.sampled_from([1e-6, 10]),
            "noise": st.sampled_from([0, 3]),
            "frozen": st.booleans(),
        }
    )
)
def test_any_settings_fly(settings):
    flight = fly(1, "0.1 falcon; 0.3 k 2; 0.6 startle 1", nodes=12, **settings)
    np.testing.assert_allclose(np.linalg.norm(flight.frames[-1].headings, axis=1), 1, atol=1e-6)
    assert flight.curves.notna().all(axis=None)
