"""How often the EEG tests find links that aren't there. Run `python -m benchmarks.eeg` from a checkout."""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.signal import resample

from analysis import Recording, UserError, eeg_connectivity
from analysis.anatomy.montage import head_positions
from analysis.core.arrays import Bools, Floats
from analysis.eeg.channels import SPARK_CHANNELS
from analysis.eeg.mvar import simulate
from analysis.eeg.simulated import RATE, coupled_hemispheres, volume_conducted
from tests.eeg import hard_recordings as hard
from tests.eeg import troubles
from tests.eeg.signals import ABSENT, TRUE, five_channels

Signals = Callable[[int], Floats]


def troubled(trouble: Any, seed: int) -> Floats:
    return np.asarray(trouble(hard.independent(seed), 250, np.random.default_rng([1, seed])))


def link_free() -> dict[str, tuple[Signals, float]]:
    cases: dict[str, tuple[Signals, float]] = {
        "Independent": (hard.independent, 250),
        "Loud seconds": (hard.with_bursts, 250),
        "FIR band-pass, 1 to 30 Hz": (hard.low_passed, 250),
        "20 seconds": (partial(hard.with_bursts, seconds=20), 250),
        "10 minutes": (partial(hard.independent, seconds=600), 250),
        "Volume conduction": (partial(volume_conducted, head_positions(SPARK_CHANNELS)), 160),
    }
    return cases | {name: (partial(troubled, trouble), 250) for name, trouble in troubles.TROUBLES.items()}


def without_links(name: str, signals: Signals, rate: float, seeds: int, measures: list[str]) -> None:
    counts: dict[str, list[int]] = {measure: [] for measure in measures}
    refused, bands = 0, set()
    for seed in range(seeds):
        recording = Recording.from_array(signals(seed), rate, SPARK_CHANNELS)
        for measure in measures:
            try:
                found = eeg_connectivity(recording, measure=measure)
            except UserError:
                refused += 1
                continue
            counts[measure] += [network.edge_count for network in found.networks.values()]
            bands.add(f"{''.join(band[0] for band in found.networks)} on {len(found.labels)}")
    shares = [
        f"{key} {np.mean(np.array(own) > 0):.1%} (most {max(own)})" for key, own in counts.items() if own
    ]
    print(name, *shares, f"refused {refused}", ", ".join(sorted(bands)), sep=" | ", flush=True)


def _coupled(seconds: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """24 channels at `RATE`, and their 96 true links."""
    coefficients = coupled_hemispheres(0.35, rng)
    signals = 8 * simulate(coefficients, RATE * seconds, rng)
    return signals, (coefficients[0].T != 0) & ~np.eye(24, dtype=bool)


def with_links(name: str, seconds: int, trouble: Any, rate: int, seeds: int) -> None:
    """Means over seeds and bands, among the channels that are left and that no trouble replaces."""
    counts = []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        signals, planted = _coupled(seconds, rng)
        signals = signals if rate == RATE else resample(signals, rate * seconds, axis=1)
        signals = trouble(signals, rate, rng) if trouble else signals
        found = eeg_connectivity(Recording.from_array(signals, rate, SPARK_CHANNELS))
        rows = [SPARK_CHANNELS.index(label) for label in found.labels]
        true = planted[np.ix_(rows, rows)]
        for network in found.networks.values():
            links = network.adjacency.toarray() > 0
            counts.append([true.sum(), (links & true).sum(), (links & ~true).sum()])
    there, found_true, false = np.mean(counts, axis=0)
    print(f"{name} | {found_true:.1f} of {there:.1f} true | {false:.1f} false", flush=True)


LINKED = {
    "2 minutes": (120, None, RATE),
    "5 minutes": (300, None, RATE),
    "20 minutes": (1200, None, RATE),
    "5 minutes at 250 Hz": (300, None, 250),
    "5 minutes, high-passed at 1 Hz": (300, troubles.fir(1, None), RATE),
    "5 minutes, low-passed at 30 Hz": (300, troubles.fir(1, 30), RATE),
    "5 minutes, random walks": (300, troubles.wandering, RATE),
    "5 minutes, ramps and a slow wave": (300, troubles.sweating, RATE),
    "2 minutes, bursts": (120, troubles.bursts_off_the_grid, RATE),
    "2 minutes, average reference": (120, troubles.average_reference, RATE),
    "2 minutes, interpolated": (120, troubles.interpolated, RATE),
    "2 minutes, components removed": (120, troubles.components_removed, RATE),
}


def five_links(seeds: int) -> None:
    """Baccalá and Sameshima's model, for 20 s at 100 Hz."""
    found = np.array(
        [
            [own.adjacency.toarray() > 0 for own in eeg_connectivity(recording).networks.values()]
            for seed in range(seeds)
            for recording in [Recording.from_array(five_channels(seed=seed), 100)]
        ]
    )
    false = np.mean(found[..., ABSENT].sum(axis=2) / np.maximum(found.sum(axis=(2, 3)), 1), axis=0)
    print(f"Five links | all found: {found[..., TRUE].all(axis=2).mean(axis=0)} | false: {false.round(3)}")


def _linked(model: str, seconds: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Signals at 250 Hz, and their true links."""
    if model == "Uncoupled":
        return hard.independent(int(rng.integers(1000)), 250, seconds), np.zeros((24, 24), bool)
    if model == "Five links":
        signals, true = 10 * five_channels(RATE * seconds, int(rng.integers(1000))), np.zeros((5, 5), bool)
        true[TRUE] = True
    else:
        signals, true = _coupled(seconds, rng)
    return resample(signals, 250 * seconds, axis=1), true


def in_trials(model: str, name: str, trouble: Any, seeds: int) -> None:
    """120 s in trials of 1, 2 and 4 s. Means over seeds and bands."""
    cells = []
    for seconds in (1, 2, 4):
        counts = []
        for rng in map(np.random.default_rng, range(seeds)):
            signals, true = _linked(model, 120 // seconds * (seconds + 1), rng)
            recording = hard.in_trials(trouble(signals, 250, rng) if trouble else signals, seconds)
            for network in eeg_connectivity(recording).networks.values():
                links = network.adjacency.toarray() > 0
                counts.append([(links & true).sum(), (links & ~true).sum()])
        cells.append("{:.1f} true, {:.1f} false".format(*np.mean(counts, axis=0)))
    print(f"Trials: {model}, {name}", *cells, sep=" | ", flush=True)


IN_TRIALS = {"as they are": None, "slow wave": troubles.sweating, "high-passed": troubles.fir(1, None)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40, help="For signals without links.")
    parser.add_argument("--linked-seeds", type=int, default=5, help="For signals with 96 true links.")
    parser.add_argument("--measures", nargs="+", default=["pdc", "wpli"])
    parser.add_argument("--only", default="", help="A part of the cases' names.")
    given = parser.parse_args()
    for name, (signals, rate) in link_free().items():
        if given.seeds and given.only in name:
            without_links(name, signals, rate, given.seeds, given.measures)
    for name, case in LINKED.items():
        if given.linked_seeds and given.only in name:
            with_links(name, *case, given.linked_seeds)
    if given.only in "Five links":
        five_links(5 * given.seeds)
    if given.only in "Trials":
        for model, (name, trouble) in product(("Uncoupled", "96 links", "Five links"), IN_TRIALS.items()):
            in_trials(model, name, trouble, given.linked_seeds)


if __name__ == "__main__":
    main()
