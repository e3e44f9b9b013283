"""The link tests on signals whose links are known. `benchmarks/eeg.py` has the longer sweeps."""

from functools import lru_cache

import numpy as np
import pytest
from scipy.signal import resample

from analysis import Recording, UserError, eeg_connectivity
from analysis.anatomy.montage import head_positions
from analysis.eeg import pipeline
from analysis.eeg.filters import filtered
from analysis.eeg.mvar import simulate
from analysis.eeg.simulated import coupled_hemispheres, volume_conducted
from tests.eeg import hard_recordings as hard
from tests.eeg import troubles
from tests.eeg.signals import NAMES, TRUE, five_channels


@pytest.fixture(autouse=True)
def without_halves(monkeypatch):
    """They have no bearing on the links, and take a fifth of the time."""
    monkeypatch.setattr(pipeline, "_halves", lambda *_: [])


def analyse(signals, rate=250, **options):
    return eeg_connectivity(Recording.from_array(signals, rate, hard.CHANNELS[: len(signals)]), **options)


def link_counts(result):
    return [network.edge_count for network in result.networks.values()]


@pytest.mark.parametrize("generator", [hard.independent, hard.with_bursts, hard.low_passed])
def test_few_networks_of_uncoupled_channels_have_any_link(generator):
    counts = [count for seed in range(40) for count in link_counts(analyse(generator(seed)))]
    assert len(counts) == (120 if generator is hard.low_passed else 160)
    assert np.mean(np.array(counts) > 0) <= 0.1


def test_phase_lags_ignore_volume_conduction_and_bursts():
    places = head_positions(hard.CHANNELS)
    mixed = [analyse(volume_conducted(places, seed, 30), 160, measure="wpli") for seed in range(12)]
    loud = [analyse(hard.with_bursts(seed, 100, 60), 100, measure="wpli") for seed in range(12)]
    for results in (mixed, loud):
        assert np.mean([np.array(link_counts(result)) > 0 for result in results]) <= 0.1


@pytest.mark.parametrize("name", [name for name in troubles.TROUBLES if "8 to 30" not in name])
def test_no_trouble_brings_a_flood_of_links(name):
    signals = troubles.TROUBLES[name](hard.independent(0, 125, 60)[:12], 125, np.random.default_rng(1))
    assert max(link_counts(analyse(signals, 125))) <= 2


@pytest.mark.parametrize(
    ("trouble", "bands"),
    [
        (troubles.fir(None, 15), "theta alpha"),
        (troubles.iir(30), "theta alpha beta"),
        (troubles.brick_wall, "theta alpha beta"),
        (troubles.fir(None, 40), "theta alpha beta gamma"),
        (troubles.iir((18, 22), "bandstop"), "theta alpha beta gamma"),
        (troubles.own_rhythms, "theta alpha beta gamma"),
        (troubles.fir(8, 30), "alpha beta"),
    ],
)
def test_only_the_bands_that_the_data_holds_are_analysed(trouble, bands):
    signals = trouble(hard.independent(seconds=30)[:4], 250, np.random.default_rng(1))
    signals += 0.5 * np.sin(2 * np.pi * 50 * np.arange(7500) / 250)  # hum that came after the filter
    result = analyse(troubles.rounded(signals), measure="wpli")
    assert list(result.networks) == bands.split()
    assert ("There is no gamma network" in " ".join(result.notes)) == ("gamma" not in bands)


def test_a_band_that_was_filtered_out_is_refused():
    with pytest.raises(UserError, match=r"No band can be computed: the data holds 1 to 3\d Hz"):
        analyse(hard.low_passed()[:3], bands="gamma 31-45")
    assert "gamma" in analyse(hard.low_passed()[:3], measure="wpli", read_spectrum=False).networks


@pytest.mark.parametrize(
    "trouble", [troubles.fir(1, 30), troubles.bursts_off_the_grid, troubles.wandering, troubles.sweating]
)
def test_the_five_links_are_found_through_it_all(trouble):
    signals = trouble(10 * resample(five_channels(6000), 15_000, axis=1), 250, np.random.default_rng(1))
    assert (
        eeg_connectivity(Recording.from_array(signals, 250, NAMES))["alpha"].adjacency.toarray()[TRUE].all()
    )


@pytest.mark.parametrize(("seconds", "low"), [(1, 1), (4, 1), (1, 0.1)])
def test_a_slow_wave_that_trials_share_makes_no_links(seconds, low):
    signals = troubles.sweating(hard.independent(0, 250, 300)[:12], 250, np.random.default_rng(1))
    assert max(link_counts(eeg_connectivity(hard.in_trials(signals, seconds), low=low))) <= 1


@pytest.mark.parametrize("seconds", [1, 2])
def test_trials_of_coupled_channels_have_few_false_links(seconds):
    false = []
    for seed in range(3):
        signals = 10 * resample(five_channels(18_000, seed), 45_000, axis=1)
        signals = troubles.sweating(signals, 250, np.random.default_rng(seed))
        for network in eeg_connectivity(hard.in_trials(signals, seconds)).networks.values():
            links = network.adjacency.toarray() > 0
            assert links[TRUE].all()
            false.append(links.sum() - 5)
    assert np.mean(false) <= 1.5


@pytest.mark.parametrize("frequency", [0.2, 2, 10])
def test_a_trial_keeps_what_the_butterworth_filter_keeps(frequency):
    wave = np.sin(2 * np.pi * frequency * np.arange(5000) / 250)[None]
    kept = filtered(wave, 250, 250, 1, is_trial=True)[:, 1500:3500]
    np.testing.assert_allclose(kept, wave[:, 1500:3500] / (1 + frequency**-4), atol=0.01)


@lru_cache
def coupled():
    rng = np.random.default_rng(0)
    coefficients = coupled_hemispheres(0.35, rng)
    return 8 * simulate(coefficients, 30_000, rng), (coefficients[0].T != 0) & ~np.eye(24, dtype=bool)


@pytest.mark.parametrize("trouble", [troubles.fir(1, None), troubles.wandering])
def test_five_minutes_bring_few_false_links_beside_the_true_ones(trouble):
    signals, true = coupled()
    for network in analyse(trouble(signals, 100, np.random.default_rng(1)), 100).networks.values():
        found = network.adjacency.toarray() > 0
        assert found[true].all() and found[~true].sum() <= 0.1 * found.sum()


@pytest.mark.parametrize(
    ("trouble", "lost"),
    [
        (troubles.average_reference, 1),
        (troubles.interpolated, 2),
        (troubles.interpolated_then_filtered, 2),
        (troubles.components_removed, 3),
    ],
)
def test_true_links_survive_lost_rank_that_rounding_hides(trouble, lost):
    signals, true = coupled()
    result = analyse(trouble(signals[:, :12_000], 100, np.random.default_rng(1)), 100)
    rows = [hard.CHANNELS.index(label) for label in result.labels]
    found, true = result["alpha"].adjacency.toarray() > 0, true[np.ix_(rows, rows)]
    assert len(rows) == 24 - lost and found[true].mean() > 0.9
    # Mixing makes weak links that are real. Only leaving a channel out would link a fifth of the pairs.
    assert found[~true].mean() < 0.15
