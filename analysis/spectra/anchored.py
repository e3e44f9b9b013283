"""The lowest eigenvalue of one strong component, by an elimination that stays accurate at any weights.

Where a cluster is tied far more strongly within than to the rest, the pivot of its last node is lost to
cancellation. Such nodes are *anchors*: a sparse LU eliminates the others, and the anchors are then
eliminated with row sums in place of diagonals, which needs no subtraction (Grassmann, Taksar and Heyman).
"""

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Bools, Floats, Sparse
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.laplacians import out_strengths, rescaled
from analysis.spectra.linear import factorise

ACCURACY = 1e-9
NEGLIGIBLE = 1e-150
MOST_ANCHORS = 1_000
MOST_FACTORISATIONS = 60
SOLVES_EACH = 6


def anchored_lowest(links: Sparse, row_sums: Floats) -> tuple[float, Floats]:
    """The eigenvalue of the matrix with these `links` and `row_sums`, and its slope in each diagonal entry.

    Noda's iteration, which rescales the matrix so that its vector is constant (Alfa, Xue and Ye 2002).
    """
    low = float(row_sums.min())
    anchors: Bools = np.zeros(row_sums.size, dtype=bool)
    excess = row_sums - low
    left: Floats = np.ones(row_sums.size)
    for _ in range(MOST_FACTORISATIONS):
        margin = 1e-3 * ACCURACY * abs(low) + NEGLIGIBLE  # so that the inverse can't overflow
        inverse, right = AnchoredInverse(links, excess + margin, anchors), np.ones(row_sums.size)
        for _ in range(SOLVES_EACH):
            solved, left = inverse.right(right), inverse.left(left)
            ratios, right, left = right / solved, (solved / solved.max()).clip(1e-100), left / left.max()
        low, excess = low - margin + ratios.min(), ratios - ratios.min()
        if excess.max() <= ACCURACY * abs(low) / 10 + NEGLIGIBLE:
            return max(low, float(row_sums.min())), left * right / (left @ right)
        links, left, anchors = rescaled(links, 1 / right, right), left * right, inverse.anchors
    raise NoConvergence


def _with_anchors(links: Sparse, row_sums: Floats, anchors: Bools) -> tuple[Bools, linalg.SuperLU]:
    """`anchors` and as many more as it takes, and the accurate LU of the other nodes.

    The test of accuracy is that solving for the row sums gives ones.
    """
    anchors, diagonal = anchors.copy(), out_strengths(links) + row_sums
    # The margin keeps a pivot that cancels entirely from being 0.
    matrix = sparse.diags_array(diagonal * (1 + 4e-16), format="csr") - links
    while anchors.sum() <= MOST_ANCHORS and not anchors.all():
        free = ~anchors
        try:
            factors = factorise(matrix[free][:, free])
        except np.linalg.LinAlgError:
            break
        if np.abs(factors.solve((row_sums + links @ anchors)[free]) - 1).max() <= ACCURACY:
            return anchors, factors
        kept = factors.U.diagonal()[factors.perm_c] / diagonal[free]
        anchors[free] = ~(kept > max(1e-6, min(1e-2, 10 * kept.min()), kept.min()))
    raise NoConvergence


class AnchoredInverse:
    """Of the M-matrix with these `links` and `row_sums`, neither negative. It adds to `anchors` as needed."""

    def __init__(self, links: Sparse, row_sums: Floats, anchors: Bools) -> None:
        self.anchors, self.factors = _with_anchors(links, row_sums, anchors)
        free = ~self.anchors
        self.leaving = links[self.anchors][:, free]
        self.exits = self.factors.solve(links[free][:, self.anchors].toarray())
        self.among = _inverse(
            links[self.anchors][:, self.anchors] + self.leaving @ self.exits,
            row_sums[self.anchors] + self.leaving @ self.factors.solve(row_sums[free]),
        )

    def right(self, values: Floats) -> Floats:
        solved, direct = np.empty_like(values), self.factors.solve(values[~self.anchors])
        solved[self.anchors] = self.among @ (values[self.anchors] + self.leaving @ direct)
        solved[~self.anchors] = direct + self.exits @ solved[self.anchors]
        return solved

    def left(self, values: Floats) -> Floats:
        solved, free = np.empty_like(values), ~self.anchors
        solved[self.anchors] = (values[self.anchors] + values[free] @ self.exits) @ self.among
        solved[free] = self.factors.solve(values[free] + solved[self.anchors] @ self.leaving, "T")
        return solved


def _inverse(links: Floats, row_sums: Floats) -> Floats:
    """Of a dense M-matrix, by halves. The diagonal of `links` is ignored."""
    if row_sums.size <= 1:
        return np.diag(1 / row_sums)
    half = row_sums.size // 2
    leaving, returning = links[:half, half:], links[half:, :half]
    first = _inverse(links[:half, :half], row_sums[:half] + leaving.sum(axis=1))
    exits, entries = first @ leaving, returning @ first
    second = _inverse(links[half:, half:] + returning @ exits, row_sums[half:] + entries @ row_sums[:half])
    across = exits @ second
    return np.block([[first + across @ entries, across], [second @ entries, second]])
