"""Channels that the others determine. With one of them in it, a model has no single best fit."""

from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.text import listed

# Rounding to 16 bits leaves a few per cent of a sum that was zero. Other references leave 100% or more.
AVERAGE_RESIDUE = 0.05
SMALLEST_VARIANCE = 1e-5
_ROUNDING_MARGIN = 2.5
_GAP, _LARGEST_BELOW_A_GAP = 30, 2e-3
_SPREAD = 1.5  # the squared weights of a copy add up to 1, and those of an interpolation to less
_SAMPLES_FOR_A_STEP = 20_000


def rounding_variance(signal: Floats) -> float:
    """What rounding added, from the smallest step between the values. Next to nothing if there is no grid."""
    values = np.unique(signal[:_SAMPLES_FOR_A_STEP])
    steps = np.diff(values[np.isfinite(values)])
    # A signal with a handful of levels, such as a square wave, says nothing about its resolution.
    return float(steps.min() ** 2 / 12) if steps.size >= 8 else 0.0


def independent_channels(
    signals: Floats, labels: Sequence[str], rounding: Floats
) -> tuple[list[int], list[str]]:
    """The columns of sample × channel `signals` to keep, and notes. See `rounding_variance`."""
    covariance = np.cov(signals, rowvar=False)
    kept, notes, dependent = list(range(len(labels))), [], []
    if covariance.sum() < AVERAGE_RESIDUE**2 * covariance.trace():
        # A midline channel belongs to neither hemisphere, so the comparison of sides loses nothing.
        spare = max(kept, key=lambda row: (labels[row].endswith("z"), row))
        kept.remove(spare)
        notes.append(
            "The channels sum to zero, as with an average reference, which loses one rank. "
            f"Left out {labels[spare]}, which the others determine."
        )
    deviations = np.sqrt(covariance.diagonal())
    correlation = covariance / np.outer(deviations, deviations)
    floors = np.maximum(
        _ROUNDING_MARGIN * rounding / covariance.diagonal(), _floor(correlation[np.ix_(kept, kept)])
    )
    in_floors = correlation / np.sqrt(np.outer(floors, floors))
    while len(kept) > 1:
        _, variances, directions = np.linalg.svd(in_floors[np.ix_(kept, kept)])
        if variances[-1] > 1:
            break
        shares = np.abs(directions[-1]) / np.sqrt(floors[kept])
        dependent.append(labels[kept.pop(np.flatnonzero(shares > 0.999 * shares.max())[-1])])
    if dependent:
        notes.append(
            f"Left out {listed(dependent, 12)}, which the other channels determine. A copied, bridged or "
            "interpolated channel, an average reference and each component removed by ICA lose one rank."
        )
    if len(kept) < 2:
        raise UserError(f"A network needs two independent channels. {' '.join(notes)}")
    return kept, notes


def resharing(signals: Floats, kept: list[int]) -> Floats | None:
    """For each target, the matrix that takes its coefficients on the `kept` channels to their fair shares.

    After an average reference or ICA, a channel that was left out is a sum of all the others. Its links
    would be put down to each of them. Of the fits that predict equally well with that channel back in, this
    picks the one with the smallest links. A copied or interpolated channel has no links of its own to return.
    """
    if len(kept) == signals.shape[1]:
        return None
    covariance = np.cov(signals, rowvar=False)
    others = [row for row in range(signals.shape[1]) if row not in kept]
    sums = np.linalg.solve(covariance[np.ix_(kept, kept)], covariance[np.ix_(kept, others)]).T
    deviations = np.sqrt(covariance.diagonal())
    sums = (sums * deviations[kept] / deviations[others, None])[(sums**2).sum(axis=1) > _SPREAD]
    if not sums.size:
        return None
    identity = np.eye(len(kept))
    masked = sums * (1 - identity)[:, None]  # a channel's own past is no link
    return identity - sums.T @ np.linalg.solve(masked @ sums.T + np.eye(len(sums)), masked)


def _floor(correlation: Floats) -> float:
    """The least variance that a combination of standardised channels must have.

    Filtering after rounding hides the step. Lost ranks then show as a few variances far below all others.
    """
    variances = np.linalg.svd(correlation, compute_uv=False)
    lower = variances[(len(variances) - 1) // 2 :]
    gaps = np.flatnonzero((lower[:-1] > _GAP * lower[1:]) & (lower[1:] < _LARGEST_BELOW_A_GAP))
    return max(SMALLEST_VARIANCE, 3 * float(lower[gaps[0] + 1]) if gaps.size else 0)
