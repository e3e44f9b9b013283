"""Flying flocks and observed leadership: their speed, and the figures that docs/flocks.md gives."""

import time
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from analysis import fly, observe_leadership, read_tracks, workers
from analysis.core.arrays import Floats
from analysis.motion.attacks import AttackParameters, attacks_over_k
from analysis.motion.delays import find_delays
from analysis.motion.flocking import FlightParameters
from analysis.motion.paths import Paths
from benchmarks.browser import dashboard, open_page
from benchmarks.measuring import real_data, run_parts, timed

SIZES = (1_200, 10_000)
PLAY = """const [seconds, done] = arguments, {view} = document.getElementById('flock-flight');
const drawn = new Set();
view.element.addEventListener('viewer-drawn', () => drawn.add(view.scene));
view.controls.player.seek(0).then(() => {
    drawn.clear();
    view.controls.player.play();
    setTimeout(() => done([drawn.size / seconds, view.controls.player.frame / 30 / seconds]), 1000 * seconds);
});"""


def simulation() -> None:
    fly(1, nodes=50)
    for birds in SIZES:
        for lookouts in ("near", "optimal"):
            seconds = timed(partial(fly, 5, "1 falcon", nodes=birds, lookouts=lookouts))[0]
            print(f"{birds:,} birds, lookouts {lookouts}: {5 * 30 / seconds:.0f} steps a second", flush=True)


def playing() -> None:
    """The first time, the server flies the flock on the cores that Chromium draws it with."""
    with dashboard() as (driver, server):
        for birds in SIZES:
            open_page(
                driver,
                f"{server.url}/flock?tab=flight&flight_nodes={birds}&events=2+falcon",
                ["flock-flight"],
            )
            seconds = 10
            for run in ("as it is flown", "again"):
                rate, pace = driver.execute_async_script(PLAY, seconds)
                print(f"{birds:,} birds, {run}: {rate:.1f} frames a second, at {pace:.0%} of real time")
                seconds = max(1, int(seconds * pace))  # as far as it has been flown


def _by_pairs(headings: Floats, longest: int) -> None:
    """The usual script: each pair's cross-correlation by FFT, and its peak."""
    frames = len(headings)
    spectra, lags = (
        np.fft.rfft(headings, 2 * frames, axis=0).swapaxes(0, 1).copy(),
        np.r_[-longest : longest + 1],
    )
    for one, other in combinations(spectra, 2):
        (np.fft.irfft((one.conj() * other).sum(axis=1))[lags] / (frames - np.abs(lags))).argmax()


def delays() -> None:
    for birds in (70, 400):
        headings = Paths.of(fly(10, "2 falcon", nodes=birds, lookouts="optimal").tracks()).headings
        plain, whole = (timed(partial(find_delays, headings, 30, blocks))[0] for blocks in (1, 8))
        usual = timed(partial(_by_pairs, headings, 30))[0]
        print(f"{birds} birds, 300 frames: {plain:.3f} s, {whole:.3f} s with errors; by pairs {usual:.3f} s")


def recordings() -> None:
    if not (folder := real_data()):
        return
    for path in sorted((folder / "flocks").iterdir()):
        started, found = time.perf_counter(), observe_leadership(read_tracks(path))
        print(
            f"{path.name}, {time.perf_counter() - started:.1f} s. {found.observed.verdict} {found.comparison}"
        )


def attacks() -> None:
    usual = FlightParameters()
    cases = {
        "200 birds, 30 flocks": (usual, AttackParameters(200, 30)),
        "1,200 birds, 6 flocks": (usual, AttackParameters(1_200, 6)),
        "200 birds, 30 flocks, the paper's pull": (replace(usual, urgency=0.1), AttackParameters(200, 30)),
    }
    with workers(), pd.option_context("display.width", 200, "display.max_columns", None):
        for title, case in cases.items():
            print(
                title,
                attacks_over_k(*case).drop(columns="Seed").groupby("k").mean().round(2),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (simulation, playing, delays, recordings, attacks)})
