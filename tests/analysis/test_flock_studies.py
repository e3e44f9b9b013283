import numpy as np
import pytest

from analysis import Tracks, UserError, allocate, follow_tracks, generate
from analysis.consensus.methods import ConsensusParameters
from analysis.generators.neighbours import FlockParameters
from analysis.motion.tracks import TrackParameters, simulated_tracks
from analysis.papers.allocations import FAMILIES, family_graph
from analysis.papers.flocks import PowerLaw, SweepParameters, edge_nearness, measured_thickness, sweep


@pytest.mark.parametrize("family", FAMILIES)
def test_cdi_is_near_the_optimum_on_each_family(family):
    graphs = [family_graph(family, 100, seed) for seed in range(10)]
    assert np.mean([allocate(graph, "cdi").rate / allocate(graph).rate for graph in graphs]) >= 0.97


def test_power_law_fit():
    ks = np.array([5.0, 10, 20, 40])
    law = PowerLaw.fit(ks, 0.01 * ks**-0.4)
    assert (law.scale, law.exponent, law.r_squared) == pytest.approx((0.01, -0.4, 1))
    assert str(law) == "0.01·k^−0.400" and PowerLaw.fit(ks, 0 * ks) is None


def test_flock_geometry():
    positions = generate("flock", nodes=5_000).positions
    assert measured_thickness(positions) == pytest.approx(0.2, rel=0.03)
    # The birds deeper than d fill a square of side 1 − 2d.
    expected = (2 * np.abs(positions[:, :2] - 0.5).max(axis=1)) ** 2
    np.testing.assert_allclose(edge_nearness(positions), expected, atol=0.03)


def test_a_sweep_keeps_the_birds_and_stops_where_they_run_out():
    found = sweep(FlockParameters(nodes=9, seed=3), ConsensusParameters(), SweepParameters(2, 6, 50))
    assert found.runs[["Seed", "k"]].to_numpy().tolist() == [[seed, k] for seed in (3, 4) for k in (6, 7, 8)]
    assert found.runs["Rate"][3] == allocate(generate("flock", nodes=9, k=6, seed=4)).rate
    assert found.means["Rate"][8] == pytest.approx(1 / 9)


def test_colours_stay_with_their_birds_when_communities_change_rank():
    rng = np.random.default_rng(0)
    cloud, far = rng.random((2, 30, 2)) + np.array([0, 50])[:, None, None]
    frames = np.tile(np.vstack([cloud, far]), (3, 1, 1))
    frames[0, 12:30] = frames[2, 42:] = np.nan
    first, middle, last = follow_tracks(Tracks.from_array(frames), TrackParameters(8, 1)).moments
    assert [moment.animals.size for moment in (first, middle, last)] == [42, 60, 42]
    assert first.influence[:12].sum() < 0.5 < last.influence[:30].sum()
    assert first.colour[12:].tolist() == middle.colour[30:].tolist()
    assert middle.colour[:30].tolist() == last.colour[:30].tolist()
    assert not set(last.colour[:30]) & set(last.colour[30:])


def test_long_and_thin_recordings_say_what_is_left_out():
    frames = np.random.default_rng(0).random((700, 4, 3))
    frames[3] = np.nan
    recording = follow_tracks(Tracks.from_array(frames))
    assert [moment.frame for moment in recording.moments] == list(range(1, 701, 3))
    assert recording.table()["Missing"].tolist()[:3] == [0, 4, 0] and (recording.foremost == -1).all()
    assert "234 of 700 frames" in recording.notes[0] and "smaller k" in recording.notes[-1]
    with pytest.raises(UserError, match="no frame 136"):
        follow_tracks(simulated_tracks(), TrackParameters(first=136))
