"""Empirical p-values for many indices at once."""

import numpy as np

from analysis.core.arrays import Floats

LEVEL = 0.05
_TIE = 1e-9


def standardised(values: Floats) -> Floats:
    """Each column less its mean, over its spread. One that is constant but for rounding becomes 0."""
    known = ~np.isnan(values)
    counts = np.maximum(known.sum(axis=0), 1)
    mean = np.nansum(values, axis=0) / counts
    spread = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / counts)
    return (values - mean) / np.where(spread > _TIE * np.abs(mean), spread, np.inf)


def empirical_p(statistics: Floats) -> tuple[Floats, Floats]:
    """Two-sided p-values for row 0 among all the rows: plain, and corrected for the number of columns.

    The correction is Westfall and Young's step-down maximum. It holds the chance of any false finding at
    the stated level, and unlike Bonferroni's it does not charge twice for indices that say the same thing.
    A column that is NaN in row 0, or in all the others, gets NaN.
    """
    known = ~np.isnan(statistics)
    # An undefined draw counts as extreme in its own column, which can only make a p-value larger.
    sizes = np.abs(statistics)
    bar = sizes[0] * (1 - _TIE) - _TIE
    tested = np.flatnonzero(known[0] & known[1:].any(axis=0))
    plain, corrected = np.full((2, statistics.shape[1]), np.nan)
    plain[tested] = ((sizes >= bar) | ~known).mean(axis=0)[tested]
    rising = tested[np.argsort(sizes[0, tested], kind="stable")]
    largest = np.fmax.accumulate(sizes[:, rising], axis=1)
    steps = np.maximum((largest >= bar[rising]).mean(axis=0), plain[rising])
    corrected[rising] = np.maximum.accumulate(steps[::-1])[::-1]
    return plain, corrected
