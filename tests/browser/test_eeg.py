import numpy as np
import pytest

from analysis import eeg_connectivity
from analysis.eeg.channels import SPARK_CHANNELS
from tests.browser.driving import until

DROPZONE = "#eeg-files-dropzone"


def words(visitor, figure):
    return visitor.plot(figure, "(plot?.layout.annotations ?? []).map(note => note.text).join('|')")


def radar_value(visitor, name, index):
    hover = visitor.trace("eeg-radar", name, "hovertext")
    return next((float(text.rpartition(": ")[2]) for text in hover if f">{index}:" in text), None)


def test_two_recordings_to_scalps_radar_and_explore(visitor, real_data):
    files = [real_data / f"eeg/S003R0{run}.edf" for run in (1, 2)]
    visitor.open("/eeg")
    until(lambda: visitor.trace("eeg-radar", "Simulated, weak coupling", "x"))
    visitor.screenshot("eeg-example")

    visitor.upload(DROPZONE, *files)
    visitor.sees("#import-preview", "64 channels")
    visitor.keep()
    until(lambda: visitor.trace("eeg-radar", "S003R02", "x"))
    visitor.settle()
    cuts, order = {}, min(eeg_connectivity(path, epochs=36).steps.order for path in files)
    for path in files:
        network = (result := eeg_connectivity(path, epochs=36, order=order))["alpha"]
        left = np.array([int(label[-1]) % 2 == 1 for label in network.labels])
        cuts[path.stem] = network.adjacency[left][:, ~left].sum()
        assert radar_value(visitor, path.stem, "Cut A→B") == pytest.approx(cuts[path.stem], rel=1e-4)
        assert visitor.trace("eeg-radar", f"Random for {path.stem}", "x")
        assert visitor.trace("eeg-scalps", path.stem, "text") == list(SPARK_CHANNELS)
        assert f"Strongest 40 of {network.edge_count} links" in words(visitor, "eeg-scalps")
        visitor.sees("#eeg-steps", result.reliability["alpha"].summary())
    x, y = (np.array(visitor.trace("eeg-scalps", "S003R01", axis)) for axis in "xy")
    assert ((x < 0) == left).all() and y[0] > 0 > y[-1]
    visitor.sees("#eeg-notes", f"36 clean epochs and model order {order}")
    visitor.screenshot("eeg-recordings")

    visitor.choose("#eeg-affected", "Right")
    until(lambda: radar_value(visitor, "S003R01", "Cut B→A") == pytest.approx(cuts["S003R01"], rel=1e-4))
    visitor.set_theme("dark")
    visitor.screenshot("eeg-recordings-dark")
    visitor.click("[role=tab]", "Head and heat map")
    until(lambda: visitor.drawn("eeg-head") == list(range(24)))
    visitor.screenshot("eeg-head-dark")
    visitor.set_theme("light")
    visitor.screenshot("eeg-head")
    visitor.click("[role=tab]", "Communities")
    until(lambda: "first leader unsteady" in words(visitor, "eeg-communities"))
    visitor.screenshot("eeg-communities")
    visitor.click("[role=tab]", "Steps")
    until(lambda: len(visitor.trace("eeg-links", "Links", "y")) == 4)
    visitor.screenshot("eeg-steps")

    visitor.click("label", "Match the recordings")
    visitor.click("[role=tab]", "Scalps and radar")
    visitor.sees("#eeg-steps", "60 of 61")

    visitor.click("#eeg-to-explore")
    visitor.sees("#explore-summary", "24 nodes")
    visitor.sees("#explore-summary", "(drives)")
    until(lambda: visitor.view("explore-positions", "!view.space.flat"))


def test_files_that_need_answers(visitor, tmp_path):
    stack = np.zeros((4, 4, 2))
    stack[1, 0], stack[3, 2, 1] = 1, 0.5
    np.save(tmp_path / "stack.npy", stack)
    np.savetxt(tmp_path / "short.csv", np.random.default_rng(0).normal(size=(50, 3)), delimiter=",")
    visitor.open("/eeg?files=simulated-weak&counterparts=5")
    visitor.upload(DROPZONE, tmp_path / "stack.npy", tmp_path / "short.csv")
    visitor.sees("#import-preview", "sampling rate")
    visitor.screenshot("eeg-questions")
    visitor.type(".option-sampling_rate input", 100)
    visitor.sees("#import-preview", "which way its edges go")
    visitor.answer("rows", "Targets")
    visitor.sees("#import-preview", "stack of 2 matrices")
    visitor.answer("slices", "One network each")
    visitor.keep()
    visitor.sees("#eeg-questions", "too short")
    until(lambda: visitor.trace("eeg-scalps", "Arrowheads", "hovertext") == ["1 → 2: 1"])
    visitor.sees("#eeg-notes", "Give its channel names")
    visitor.screenshot("eeg-nameless")

    visitor.click("#eeg-files-change")
    visitor.click(".import-files button", "stack.npy")
    visitor.sees("#import-preview", "2 matrices")
    visitor.type(".option-names input", "EEG Fp1-CPz, fp2-le, C3.., T3")
    visitor.sees("#import-preview em", "Fp1")
    visitor.keep()
    until(lambda: visitor.trace("eeg-scalps", "stack", "text") == ["Fp1", "Fp2", "C3", "T7"])
    visitor.choose("#eeg-band", "slice 2")
    visitor.settle()
    visitor.driver.refresh()
    visitor.sees("#eeg-steps", "2 of 12")
    visitor.click("#eeg-to-spark")
    visitor.sees("#spark-notes", "Sides A and B of stack, slice 2")
