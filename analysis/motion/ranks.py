"""How well predicted influence, and its rival, put the animals in the order of their observed lead."""

from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from analysis.communities.result import relative_ranks
from analysis.communities.rising import TIE
from analysis.core.arrays import Floats

LEAST_ANIMALS = 4
COLUMNS = ("Influence ρ", "Front ρ", "Influence ρ, front held fixed")


@dataclass(frozen=True)
class RankAgreement:
    """Spearman's ρ of the animals' lead with what might predict it.

    `spearman` is with influence, `front_spearman` with front position, and `partial_spearman` with influence
    at a fixed front position. Each is NaN where a side has nothing to rank. Animals in one clip aren't
    independent, so there is no p.
    """

    spearman: float = np.nan
    front_spearman: float = np.nan
    partial_spearman: float = np.nan

    @classmethod
    def of(cls, lead: Floats, influence: Floats, front: Floats) -> "RankAgreement":
        known = np.isfinite(lead + influence + front)
        if known.sum() < LEAST_ANIMALS:
            return cls()
        # Influences that differ only by rounding tie.
        values = [lead[known], -relative_ranks(influence[known], TIE), front[known]]
        table = pd.DataFrame(np.transpose(values)).corr("spearman").to_numpy()
        ours, rival, between = table[0, 1], table[0, 2], table[1, 2]
        room = (1 - rival**2) * (1 - between**2)
        partial = (ours - rival * between) / np.sqrt(room) if room > 1e-12 else np.nan
        return cls(float(ours), float(rival), float(partial))

    def columns(self) -> dict[str, float]:
        return dict(zip(COLUMNS, astuple(self), strict=True))
