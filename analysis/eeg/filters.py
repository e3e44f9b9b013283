"""Taking out drifts and resampling, for each unbroken piece of a recording."""

import math

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats

LONGEST_TRIAL = 30
"""In periods of the lower edge. Pieces that are longer on average have too few ends for those to matter."""
_DRIFT_PERIODS = 1.5
"""So that the filter, and not the spline, sets the edge."""
_KNOTS_A_PERIOD = 8
_TAPERED_PERIODS = 0.25
_VALUES_AT_ONCE = 5_000_000


def are_trials(lengths: list[int], rate: float, low: float) -> bool:
    """Whether pieces of these many samples are several and short."""
    return len(lengths) > 1 and bool(np.mean(lengths) * low / rate <= LONGEST_TRIAL)


def filtered(signals: Floats, rate: float, new_rate: float, low: float, *, is_trial: bool) -> Floats:
    """Resampling is the low-pass filter. A stop band below Nyquist would take many more lags to fit."""
    from mne.filter import resample
    from scipy.signal import butter, sosfiltfilt

    parts = []
    for part in np.array_split(signals, min(len(signals), 1 + signals.size // _VALUES_AT_ONCE)):
        part = part - part.mean(axis=1, keepdims=True)
        if low and is_trial:
            part -= _drift(part, _DRIFT_PERIODS * rate / low)
        if low:
            sections = butter(2, low, "highpass", fs=rate, output="sos")
            padding = min(part.shape[1] - 1, round(3 * rate / low))
            part = sosfiltfilt(sections, part, padtype="even", padlen=padding)
        if new_rate != rate:
            part = resample(part, new_rate, rate, npad="auto", verbose="error")
        parts.append(part)
    return np.vstack(parts)


def _drift(signals: Floats, period: float) -> Floats:
    """A spline with a penalty on its third differences, which follows half of a wave of `period` samples.

    The filter mirrors a trial at its ends. That puts a kink in a slow wave, in all the channels that share
    it, and kinks pass the filter and make false links. A spline needs nothing beyond the ends. The samples
    there count for less in it, so that no rhythm bends it.
    """
    from scipy.interpolate import BSpline
    from scipy.signal.windows import tukey
    from scipy.sparse.linalg import splu

    length = signals.shape[1]
    period = min(period, 2 * length)  # it is then all but a parabola, and a stiffer one is hard to solve
    spacing = period / _KNOTS_A_PERIOD
    count = math.ceil(length / spacing) + 3
    basis = BSpline.design_matrix(np.arange(length) / spacing, np.arange(-3.0, count + 1), 3)
    weights = tukey(length + 2, 2 * _TAPERED_PERIODS * period / length)[1:-1] / spacing
    weighted = basis.T * weights
    differences = sparse.diags_array([-1.0, 3, -3, 1], offsets=range(4), shape=(count - 3, count))
    penalty = (_KNOTS_A_PERIOD / (2 * np.pi)) ** 6 * differences.T @ differences
    coefficients = splu((weighted @ basis + penalty).tocsc()).solve(weighted @ signals.T)
    return np.asarray(basis @ coefficients).T
