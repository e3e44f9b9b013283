"""Signals with no coupling at all, in µV, one row a channel. Every link that is found in them is false."""

# mypy: allow-untyped-defs, allow-untyped-calls

import mne
import numpy as np
from scipy.signal import lfilter

from analysis.eeg.channels import SPARK_CHANNELS

CHANNELS = list(SPARK_CHANNELS)


def independent(seed=0, rate=250, seconds=120):
    """Pink noise with an alpha peak. The pipeline rightly finds next to nothing."""
    frequencies = np.fft.rfftfreq(rate * seconds, 1 / rate)
    shape = np.maximum(frequencies, 0.5) ** -0.5 + 1.2 * np.exp(-((frequencies - 10) ** 2) / 2)
    noise = np.random.default_rng(seed).standard_normal((len(CHANNELS), rate * seconds))
    signals = np.fft.irfft(np.fft.rfft(noise) * shape)
    return 15 * signals / signals.std()


def with_bursts(seed=0, rate=250, seconds=120):
    """15% of the seconds are 2.5 times as loud. That gave 40 to 78 alpha links."""
    loud = np.random.default_rng(seed).random(seconds) < 0.15
    return independent(seed, rate, seconds) * (1 + 1.5 * loud.repeat(rate))


def low_passed(seed=0, rate=250, edge=30):
    """Filtered before it was saved. That gave 149 to 215 gamma links. A table has no header to say so."""
    return mne.filter.filter_data(independent(seed, rate), rate, 1, edge, verbose="error")


def volume_conducted(electrodes, seed=0, seconds=61):
    """200 uncoupled sources at 160 Hz, mixed at once by their distance from the electrodes (in mm).

    Against random counterparts, the hemispheres' normalised association had z of about 5.
    """
    rng, sources = np.random.default_rng(seed), []
    places = 0.8 * electrodes[rng.integers(len(electrodes), size=200)] + rng.normal(0, 12, (200, 3))
    for number in range(200):
        peak, radius = rng.uniform(*((2, 25) if number % 2 else (8, 12))), rng.uniform(0.8, 0.97)
        poles = [1, -2 * radius * np.cos(2 * np.pi * peak / 160), radius**2]
        source = lfilter([1], poles, rng.normal(size=160 * seconds))
        sources.append(source / source.std())
    signals = 1 / (np.linalg.norm(electrodes[:, None] - places, axis=2) ** 2 + 400) @ np.array(sources)
    return 20 * signals / signals.std() + rng.normal(0, 2, signals.shape)
