"""How well the two halves of a recording agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.core.arrays import Floats

FEWEST_LINKS = 3


@dataclass(frozen=True, eq=False)
class Reliability:
    """How well the two halves of a recording agree in one band.

    `halves` are the channel × channel matrices from the first and the last half of the epochs, or empty.
    `correlation` is Pearson's, between their weights over all pairs. It is NaN if a half is too short, has an
    unstable model or has under three links, where one shared link would give 1.
    """

    correlation: float = math.nan
    halves: tuple[Floats, ...] = ()

    @classmethod
    def of(cls, halves: Sequence[Floats], directed: bool) -> "Reliability":
        if not halves:
            return cls()
        size = len(halves[0])
        pairs = ~np.eye(size, dtype=bool) if directed else ~np.tri(size, dtype=bool)
        weights = np.array([half[pairs] for half in halves])
        is_defined = np.count_nonzero(weights, axis=1).min() >= FEWEST_LINKS and np.ptp(weights, axis=1).all()
        return cls(float(np.corrcoef(weights)[0, 1]) if is_defined else math.nan, tuple(halves))

    def summary(self) -> str:
        """The correlation to two places, or "Undefined"."""
        return "Undefined" if math.isnan(self.correlation) else f"{self.correlation:.2f}"
