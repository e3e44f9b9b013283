"""Channels that the others determine. With one of them in it, a model has no single best fit."""

from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.text import listed

# Rounding to 16 bits leaves a few per cent of a sum that was zero. Other references leave 100% or more.
AVERAGE_RESIDUE = 0.05
SMALLEST_VARIANCE = 1e-5


def independent_channels(signals: Floats, labels: Sequence[str]) -> tuple[list[int], list[str]]:
    """The columns of sample × channel `signals` to keep, and notes on the rest."""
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
    while True:
        _, variances, directions = np.linalg.svd(correlation[np.ix_(kept, kept)])
        if variances[-1] > SMALLEST_VARIANCE:
            break
        shares = np.abs(directions[-1])
        dependent.append(labels[kept.pop(np.flatnonzero(shares > 0.999 * shares.max())[-1])])
    if dependent:
        notes.append(
            f"Left out {listed(dependent, 12)}, which the other channels determine. A copied, bridged or "
            "interpolated channel, an average reference and each component removed by ICA lose one rank."
        )
    if len(kept) < 2:
        raise UserError(f"A network needs two independent channels. {' '.join(notes)}")
    return kept, notes
