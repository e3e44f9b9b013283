"""Colours that stay with their animals while the communities change."""

import numpy as np

from analysis.core.arrays import Ints

REMEMBERED = 12
FADING = 0.8
"""How much a colour counts, beside the one that was worn after it."""


def no_history(animals: int) -> Ints:
    """Each animal's last colours, the latest first."""
    return np.zeros((animals, REMEMBERED), dtype=np.int32)


def recoloured(history: Ints, community: Ints) -> Ints:
    """The history, once each community has taken the colour that its members have lately worn most.

    No two communities share a colour. 0 is no community, and no colour.
    """
    from scipy.optimize import linear_sum_assignment

    count = int(community.max(initial=0))
    colours = max(count, int(history.max(initial=0)))
    claims = np.zeros((count + 1, colours + 1))
    np.add.at(claims, (community[:, None], history), FADING ** np.arange(REMEMBERED))
    # Where history is silent, the leading communities take the first colours.
    precedence = 1e-6 * np.outer(np.linspace(1, 0.1, count), np.linspace(1, 0.1, colours))
    taken = np.append(0, linear_sum_assignment(claims[1:, 1:] + precedence, maximize=True)[1] + 1)
    return np.column_stack([taken[community], history[:, :-1]]).astype(np.int32)
