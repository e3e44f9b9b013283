"""Empirical p-values for many indices at once."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.stepdown import stepdown_p

_TIE = 1e-9


def standardised(values: Floats) -> Floats:
    """Each column less its mean, over its spread. One that is constant but for rounding becomes 0."""
    known = ~np.isnan(values)
    counts = np.maximum(known.sum(axis=0), 1)
    mean = np.nansum(values, axis=0) / counts
    spread = np.sqrt(np.nansum((values - mean) ** 2, axis=0) / counts)
    return (values - mean) / np.where(spread > _TIE * np.abs(mean), spread, np.inf)


def empirical_p(statistics: Floats) -> tuple[Floats, Floats]:
    """As `stepdown_p`, for row 0 among all the rows. A column that is NaN there or in all others is NaN."""
    known = ~np.isnan(statistics)
    tested = known[0] & known[1:].any(axis=0)
    plain, corrected = np.full((2, statistics.shape[1]), np.nan)
    plain[tested], corrected[tested] = stepdown_p(statistics[0, tested], [statistics[:, tested]])
    return plain, corrected
