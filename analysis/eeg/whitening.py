"""Undoing what filters and loud moments do to a model's errors.

A filter that all channels share leaves PDC as it is, but only in a model of endless order. A short model
spreads the misfit over links that don't exist. So one more shared filter makes the errors white again.
"""

import numpy as np

from analysis.core.arrays import Floats
from analysis.eeg import mvar
from analysis.eeg.epochs import Epochs

PILOT_ORDER = 4
"""A longer model would fit part of the filters itself, and hide them."""
REACH_SECONDS = 1 / 3
_ROUNDS = 3
_MOST_GAIN = 30.0
_UNRESTORED_EDGES = 1.5
"""Below this many times the lower edge, a detrended trial holds mostly the errors of that fit.

To raise them to the level of the rest would link channels in the theta and alpha bands.
"""


def whitened(epochs: Epochs) -> Floats:
    """Epoch × sample × channel: standardised, filtered, and each epoch divided by the size of its errors."""
    from scipy.signal.windows import tukey

    signals = epochs.cut()
    centre, scale = signals.mean(axis=(0, 1)), signals.std(axis=(0, 1))
    signals = (signals - centre) / scale
    order = min(PILOT_ORDER, mvar.highest_order(*signals.shape))
    reach = max(2, round(REACH_SECONDS * epochs.rate))
    points, taper = 8 * reach, tukey(2 * reach + 1)
    gain = np.ones(points // 2 + 1)
    lowest = round(_UNRESTORED_EDGES * epochs.edges[0] * points / epochs.rate) if epochs.is_detrended else 0
    for _ in range(_ROUNDS):
        errors, loudness = _errors(signals, order)
        power = _power(errors / loudness, 3 * reach, points)
        gain = np.minimum(gain * np.sqrt(np.median(power) / power), _MOST_GAIN * np.median(gain))
        gain[:lowest] = gain[min(lowest, gain.size - 1)]
        taps = np.roll(np.fft.irfft(gain), reach)[: taper.size] * taper
        gain = np.abs(np.fft.rfft(taps, points))
        signals = (epochs.cut(taps) - centre * taps.sum()) / scale
    return signals / _errors(signals, order)[1]


def _errors(signals: Floats, order: int) -> tuple[Floats, Floats]:
    """Standardised errors, and their root mean square in each epoch."""
    errors = mvar.errors(signals, mvar.fit(signals, order).coefficients)
    errors /= errors.std(axis=(0, 1))
    return errors, np.sqrt((errors**2).mean(axis=(1, 2), keepdims=True))


def _power(errors: Floats, longest: int, points: int) -> Floats:
    """The spectrum over all epochs and channels."""
    _, length, channels = errors.shape
    size = min(length, longest)
    segments = errors[:, : length // size * size].reshape(-1, size, channels).transpose(0, 2, 1)
    rows = segments.reshape(-1, size) * np.hanning(size + 2)[1:-1]
    products = rows.T @ rows
    waves = np.exp(-2j * np.pi * np.outer(np.arange(points // 2 + 1), np.arange(size)) / points)
    power = ((waves @ products) * waves.conj()).sum(axis=1).real
    return np.asarray(np.maximum(power, 1e-12 * power.max()))
