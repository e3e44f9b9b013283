import numpy as np
import pandas as pd
import pytest

from analysis import read_network, write_network
from tests.commands import command, command_json, refusal
from tests.references import COMMUNITIES, reference_network


@pytest.fixture
def closed_groups(tmp_path):
    write_network(reference_network("closed_groups"), tmp_path / "network.npz")
    return tmp_path / "network.npz"


def test_consensus_is_optimal_and_certified_by_default(closed_groups, tmp_path):
    found = command_json("consensus", closed_groups, "--out", tmp_path / "led.graphml")
    assert found["rate"] == pytest.approx(COMMUNITIES["closed_groups"]["optimal_rate"], rel=1e-4)
    assert found["rate"] <= found["upper_bound"] <= found["rate"] * (1 + 1e-5)
    assert len(found["labels"]) == 100 and sum(found["allocation"]) == pytest.approx(1)
    np.testing.assert_allclose(
        read_network(tmp_path / "led.graphml").attributes["allocation"], found["allocation"]
    )
    outcome = command("consensus", closed_groups)
    assert "No allocation is faster than 0.05029" in outcome.out and "closed groups" in outcome.err


def test_other_methods_have_no_bound(closed_groups):
    found = command_json("consensus", closed_groups, "--method", "uniform")
    assert found["rate"] == pytest.approx(0.01) and "upper_bound" not in found
    assert "one of optimal, cdi" in refusal("consensus", closed_groups, "--method", "best")


def test_consensus_on_a_frame_of_tracks(tmp_path):
    frames = np.random.default_rng(0).random((3, 20, 2))
    frames[1, 0] = np.nan
    np.save(tmp_path / "tracks.npy", frames)
    assert command_json("consensus", tmp_path / "tracks.npy", "--k", 4, "--frame", 2)["labels"][0] == "2"
    assert "--k" in refusal("consensus", tmp_path / "tracks.npy")


@pytest.mark.parametrize("number, rows", [(1, 2 * 6), (2, 2 * 4 * 3), (3, 2 * 4), (4, 2 * 12)])
def test_figures_are_reproduced(tmp_path, number, rows):
    name = f"cdi-fig-{number}"
    found = command_json("reproduce", name, "--quick", "--out", tmp_path)["results"][name]
    table = pd.read_csv(next(tmp_path.glob(f"{name}-every-*.csv")))
    assert len(table) == rows and (table["Rate"] > 0).all()
    assert found["measurement"] and "nan" not in found["measurement"]
