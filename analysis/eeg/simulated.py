"""Simulated recordings on the SPARK paper's channels, whose true links are known."""

import numpy as np

from analysis.anatomy.montage import scalp_positions
from analysis.core.arrays import Floats
from analysis.eeg.channels import SPARK_CHANNELS
from analysis.eeg.mvar import simulate
from analysis.io.recordings.recording import Recording

RATE = 100
SECONDS = 120
LINKS = 96
EXAMPLES = {
    "simulated-weak": ("Simulated, weak coupling", 0.1),
    "simulated-strong": ("Simulated, strong coupling", 0.35),
}
"""Each example's title, and the share of its links that cross between the hemispheres."""


def coupled_hemispheres(crossing: float, rng: np.random.Generator) -> Floats:
    """Coefficients of order 2: each channel rings at 10 Hz, and near channels are more often linked."""
    places = scalp_positions(SPARK_CHANNELS)
    size = len(places)
    closeness = np.exp(-2 * np.linalg.norm(places[:, None] - places, axis=2)) * (1 - np.eye(size))
    crosses = np.outer(places[:, 0], places[:, 0]) < 0
    links = np.zeros(size * size)
    across = round(crossing * LINKS)
    for allowed, count in ((crosses, across), (~crosses, LINKS - across)):
        chances = (closeness * allowed).ravel()
        chosen = rng.choice(links.size, count, replace=False, p=chances / chances.sum())
        links[chosen] = rng.choice([-1, 1], count) * rng.uniform(0.06, 0.15, count)
    radius, angle = 0.65, 2 * np.pi * 10 / RATE
    own = np.eye(size)
    return np.array([2 * radius * np.cos(angle) * own + links.reshape(size, size), -(radius**2) * own])


def simulated_recording(example: str, seed: int = 0) -> tuple[Recording, Floats]:
    """One of `EXAMPLES`, with a few blinks to reject, and its true coefficients."""
    title, crossing = EXAMPLES[example]
    rng = np.random.default_rng([seed, list(EXAMPLES).index(example)])
    coefficients = coupled_hemispheres(crossing, rng)
    signals = 8 * simulate(coefficients, RATE * SECONDS, rng)
    blink = 250 * np.hanning(RATE // 3)
    for second in rng.choice(SECONDS, 5, replace=False):
        start = second * RATE + RATE // 3
        signals[:2, start : start + blink.size] += blink  # AF7 and AF8, above the eyes
    note = f"Simulated, with {crossing:.0%} of its {LINKS} true links between the sides."
    return Recording.from_array(signals, RATE, SPARK_CHANNELS, title, notes=[note]), coefficients


def volume_conducted(electrodes: Floats, seed: int = 0, seconds: int = 61) -> Floats:
    """200 uncoupled sources at 160 Hz, mixed at once by their distance from the electrodes (in mm)."""
    from scipy.signal import lfilter

    rng, sources = np.random.default_rng(seed), []
    places = 0.8 * electrodes[rng.integers(len(electrodes), size=200)] + rng.normal(0, 12, (200, 3))
    for number in range(200):
        peak, radius = rng.uniform(*((2, 25) if number % 2 else (8, 12))), rng.uniform(0.8, 0.97)
        poles = [1, -2 * radius * np.cos(2 * np.pi * peak / 160), radius**2]
        source = lfilter([1], poles, rng.normal(size=160 * seconds))
        sources.append(source / source.std())
    signals = 1 / (np.linalg.norm(electrodes[:, None] - places, axis=2) ** 2 + 400) @ np.array(sources)
    return 20 * signals / signals.std() + rng.normal(0, 2, signals.shape)
