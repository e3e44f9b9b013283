import numpy as np
import pytest
from scipy.signal import resample

from analysis import Recording, UserError, cdi, compare_hemispheres, eeg_connectivity
from analysis.anatomy.electrodes import electrode_named
from analysis.anatomy.montage import electrodes, head_positions, scalp_positions
from analysis.eeg.bands import Band, parse_bands
from analysis.eeg.channels import SPARK_CHANNELS, choose_channels
from analysis.eeg.hemispheres import SideParameters, compare_recordings
from analysis.eeg.simulated import EXAMPLES, simulated_recording
from analysis.spark.indices import index_column
from components.reproductions import all_reproductions
from tests.eeg.signals import ABSENT, NAMES, TRUE, five_channels

SIGNALS = five_channels(6000)
FEW = SideParameters(counterparts=19, null_model="random")


def analyse(signals=SIGNALS, rate=100, names=NAMES, **options):
    return eeg_connectivity(Recording.from_array(signals, rate, names), **options)


def weights(result, band="alpha"):
    return result[band].adjacency.toarray()


def noted(result):
    return " ".join(result.notes)


@pytest.mark.parametrize("rate", [100, 256, 1000])
def test_the_five_links_survive_filtering_mains_and_drift(rate):
    signals = resample(SIGNALS, 60 * rate, axis=1)
    seconds = np.arange(60 * rate) / rate
    signals += np.outer([1, -2, 3, 1, 2], 300 + seconds + (rate > 100) * np.sin(2 * np.pi * 60 * seconds))
    result = analyse(signals, rate)
    found = weights(result)
    assert found[TRUE].min() > 10 * found[ABSENT].max()
    assert result.steps.rate == (100 if rate == 100 else 96) and result.steps.largest_root < 1
    assert result["alpha"].meaning == "drives" and cdi(result["alpha"]).leader_labels[0] == "C3"


def test_units_and_channel_order_change_nothing():
    order = [3, 0, 4, 2, 1]
    shuffled = analyse((SIGNALS * np.logspace(-6, 2, 5)[:, None])[order], names=[NAMES[row] for row in order])
    np.testing.assert_allclose(weights(shuffled), weights(analyse())[np.ix_(order, order)], atol=1e-9)


def test_spikes_gaps_and_flat_stretches_cost_their_epochs_only():
    signals = SIGNALS.copy()
    signals[1, 1050] += 80
    signals[2, 2030] = np.nan
    signals[:, 3020:3080] = 0
    fates = analyse(signals).steps.screening.fates
    assert {epoch: fates[epoch] for epoch in np.flatnonzero(fates)} == {10: 1, 20: 2, 30: 2}
    assert analyse(signals, microvolts=100).steps.screening.kept == 58
    assert analyse(start=10, stop=40).steps.screening.starts[[0, -1]].tolist() == [10, 39]


def test_blinks_in_most_epochs_are_still_dropped():
    signals, blinking = SIGNALS.copy(), np.arange(60) % 5 < 3
    signals[1].reshape(60, 100)[blinking, 35:65] += 60 * np.hanning(30)
    result = analyse(signals)
    assert (result.steps.screening.fates == 1).tolist() == blinking.tolist()
    assert "Most epochs were dropped" in noted(result)


@pytest.mark.parametrize("level", [0, 7.5, np.nan])
def test_a_flat_channel_is_left_out_by_name(level):
    result = analyse(np.vstack([SIGNALS, np.full(6000, level)]), names=[*NAMES, "Oz"])
    assert "flat or missing for most of the recording: Oz" in noted(result)
    np.testing.assert_allclose(weights(result), weights(analyse()))


@pytest.mark.parametrize("step", [1e-9, 0.1])
def test_an_average_reference_is_named_even_after_rounding(step):
    result = analyse(np.round((SIGNALS - SIGNALS.mean(axis=0)) / step) * step)
    assert "average reference, which loses one rank. Left out Cz" in noted(result)
    assert result.labels == tuple(NAMES[:4]) and result.steps.largest_root < 1


def test_an_interpolated_channel_is_left_out():
    result = analyse(np.vstack([SIGNALS, SIGNALS[:2].mean(axis=0)]), names=[*NAMES, "FCz"])
    assert len(result.labels) == 5 and "which the other channels determine" in noted(result)


def test_unknown_names_give_a_network_and_say_why_there_is_no_radar():
    result = analyse(names=["x1", "x2", "x3", "x4", "x5"])
    assert "match no standard electrode" in noted(result) and result["alpha"].positions is None
    np.testing.assert_allclose(weights(result), weights(analyse()))
    sides = compare_recordings([result], "alpha", (), FEW)
    assert not sides.comparisons and "standard names" in sides.notes[0]


@pytest.mark.parametrize(
    ("signals", "options", "cause"),
    [
        (SIGNALS[:, :60], {}, "too short"),
        (SIGNALS[:, :200], {"order": 10}, "too short.*at least 3 epochs"),
        (np.zeros((5, 6000)), {}, "these are flat: C3"),
        (np.tile(SIGNALS[0], (5, 1)), {}, "two independent channels"),
        (np.sin(np.outer(np.arange(1, 6), np.arange(6000)) / 3), {"low": 0}, "predicted exactly"),
        (SIGNALS, {"microvolts": 1}, "No epoch is left.*above 1 µV"),
        (SIGNALS, {"channels": "C3, Q9"}, "no channel “Q9”"),
        (SIGNALS, {"channels": "spark"}, "none of the SPARK paper's"),
        (SIGNALS, {"channels": "C3"}, "2 to 128"),
        (SIGNALS, {"bands": "high 60-80"}, "No band can be computed"),
        (SIGNALS, {"bands": "alpha 12-8"}, "lower edge first"),
        (SIGNALS, {"band": "alpha"}, "no setting “band”"),
        (SIGNALS, {"start": 90}, "ends at 60.0 s"),
    ],
)
def test_refusals_name_the_cause(signals, options, cause):
    with pytest.raises(UserError, match=cause):
        analyse(signals, **options)


def test_bands_stop_at_half_the_sampling_rate():
    result = analyse(rate=50)
    assert list(result.networks) == ["theta", "alpha", "beta"] and "cut to 13–25 Hz" in noted(result)


def test_an_unstable_model_gives_no_network():
    growing = SIGNALS[:, :1000].copy()
    growing[0] += 1e3 * 1.01 ** (np.arange(1000) % 100) * np.repeat([1, -1] * 5, 100)
    with pytest.raises(UserError, match="unstable"):
        analyse(growing, low=0, order=1)


def test_a_recording_past_the_limit_is_refused_before_it_is_loaded():
    recording = Recording("Week", NAMES, 1000, 10**9, load=lambda *_: pytest.fail("It was loaded"))
    with pytest.raises(UserError, match=r"past the limit.*20,000 s apart"):
        eeg_connectivity(recording)


def test_channel_names_as_recorders_write_them():
    channels = choose_channels(["EEG Fp1-CPz", "fp2-le", "C3..", "T3", "EOG"], None, {})
    assert channels.labels == ("Fp1", "Fp2", "C3", "T7")
    assert any("unmatched" in note and "EOG" in note for note in channels.notes)
    clash = choose_channels(["T3", "T7", "C4"], None, {})
    assert clash.rows == (1, 2) and "“T3” and “T7” name the same electrode" in clash.notes[0]
    assert choose_channels(["C4", "Fc5.", "T7"], "t3 FC5", {}).labels == ("T7", "FC5")
    assert [electrode_named(name) for name in ("FCC3H", "Cz (uV)", "C3x", "ECG")] == [
        "FCC3h",
        "Cz",
        None,
        None,
    ]


def test_biosemi_sockets_are_not_taken_for_electrodes():
    labels = choose_channels([f"{bank}{n}" for bank in "ABCD" for n in range(1, 33)], None, {}).labels
    assert len(labels) == 128 and np.isnan(scalp_positions(labels)).all()


def test_odd_electrodes_are_on_the_left_in_both_spaces():
    names = [name for name in electrodes() if not name.endswith("z")]
    odd = [int(name.removesuffix("h")[-1]) % 2 == 1 for name in names]
    assert (head_positions(names)[:, 0] < 0).tolist() == (scalp_positions(names)[:, 0] < 0).tolist() == odd
    assert scalp_positions(["Fpz"])[0, 1] > 0 and head_positions(["Fpz"])[0, 1] > 0


def test_bands_as_people_type_them():
    expected = [Band("low alpha", 7.5, 10), Band("beta1", 13, 20), Band("30-40 Hz", 30, 40)]
    assert parse_bands("low alpha: 7,5 – 10 Hz; beta1 13 to 20, 30-40") == expected
    assert [(band.low, band.high) for band in parse_bands("4-7,8-12")] == [(4, 7), (8, 12)]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_true_links_are_recovered(example):
    true = (simulated_recording(example)[1][0].T != 0) & ~np.eye(24, dtype=bool)
    result = eeg_connectivity(example)
    found = weights(result) > 0
    assert found[true].all() and found[~true].mean() < 0.05
    assert result.steps.screening.kept == 115 and "Simulated" in result.name


def test_the_affected_side_is_side_a():
    network = analyse()["alpha"]
    left, right = (compare_hemispheres(network, side, FEW).observed for side in ("left", "right"))
    assert left.labels == tuple(NAMES[:4])
    assert left["cut_ab"] == right["cut_ba"] == pytest.approx(weights(analyse())[[0, 2]][:, [1, 3]].sum())


def test_fig_9_is_labelled_as_a_stand_in():
    entry = all_reproductions()["spark-fig-9"]
    findings = entry.present(entry.compute(True))
    assert (entry.data, findings.agreement) == ("stand-in", "can't be checked")
    assert all("Simulated" in title for title in findings.figures)


@pytest.mark.parametrize("name", ["S003R01", "S003R02", "S004R01", "S004R02"])
def test_resting_recordings_keep_to_their_hemispheres(real_data, name):
    result = eeg_connectivity(real_data / f"eeg/{name}.edf")
    screening, comparison = result.steps.screening, compare_hemispheres(result["alpha"], "left", FEW)
    assert result.labels == SPARK_CHANNELS and result.steps.largest_root < 1
    assert screening.kept > 30 and screening.fates[-1] == 2  # these files end in zeros
    key = "normalized_association"
    assert comparison.observed[key] > 1.25 > comparison.nulls[:, index_column(key)].max()
