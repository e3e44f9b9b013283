"""Signals with no coupling at all, in µV, one row a channel. Every link that is found in them is false."""

# mypy: allow-untyped-defs, allow-untyped-calls

import mne
import numpy as np

from analysis import Recording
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


def in_trials(signals, seconds):
    """At 250 Hz, with a second left out after each trial."""
    signals = signals.reshape(len(signals), -1, 250 * (seconds + 1))[:, :, :-250].reshape(len(signals), -1)
    breaks = list(range(250 * seconds, signals.shape[1], 250 * seconds))
    return Recording.from_array(signals, 250, CHANNELS[: len(signals)], breaks=breaks)
