"""The worked examples run on their real files, and give the numbers that their pages quote."""

import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from PIL import Image

from tests.commands import command
from tests.interface.test_docs import ROOT, blocks


@pytest.fixture
def follow(real_data, tmp_path, monkeypatch):
    """Does what a page says, on copies of the files. Gives the page's words and what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    plt.switch_backend("agg")

    def follow(name, files, folder="."):
        page, printed = ROOT / f"docs/example-{name}.md", ""
        Path(folder).mkdir(exist_ok=True)
        for path in real_data.glob(files):
            shutil.copy(path, folder)
        for line in "".join(blocks(page, "console")).splitlines():
            outcome = command(*shlex.split(line)[1:])
            assert outcome.status == 0, outcome.err
            printed += outcome.err + outcome.out
        for code in blocks(page, "python"):
            exec(code, {})
        [quoted] = blocks(page, "text")
        assert [line for line in quoted.splitlines() if line not in printed.splitlines()] == []
        with Image.open(f"{name}.png") as made, Image.open(page.parent / f"images/{page.stem}.png") as shown:
            assert made.size == shown.size
        return " ".join(page.read_text(encoding="utf-8").split()), printed

    yield follow
    plt.close("all")


def test_the_connectome(follow):
    page, printed = follow("connectome", "fmri/*schaefer_400*.csv")
    leader = next(line.split()[1] for line in printed.splitlines() if line.split()[:1] == ["2"])
    assert f"community 2 is led by `{leader}`" in page and "Method: aligned" in printed


def test_the_eeg(follow):
    page, _ = follow("eeg", "eeg/arithmetic/*.edf", "arithmetic")
    values = pd.read_csv("results/measures.csv").query("measure == 'density' and band == 'alpha'")
    rest, task = values.pivot(index="condition", columns="subject", values="value").to_numpy()
    assert f"from {rest.mean():.2f} to {task.mean():.2f}" in page
    assert f"rises in {(task > rest).sum()} people" in page and (task == rest).sum() == 1
    [found] = pd.read_csv("results/tests.csv").query("corrected_p <= 0.05").itertuples()
    assert f"is {found.low:.2f} to {found.high:.2f}" in page
    assert "No evidence of a difference" in command("cohort", "arithmetic", "--measure", "wpli").out


def test_the_tracks(follow):
    page, _ = follow("tracks", "flocks/jackdaws.mat")
    birds = pd.read_csv("results/animals.csv", index_col="Animal")
    assert f"ρ is {birds['Lead'].corr(birds['Influence'], 'spearman'):.2f}" in page
    assert birds["Lead"].idxmax() == 820 and birds["Influence"][820] < birds["Influence"].mean() / 2
