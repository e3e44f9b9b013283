"""Sparse linear solves, by factorisation where it stays sparse and by iteration where it would not."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.arrays import Numbers, Sparse
from analysis.errors import UserError
from analysis.spectra.structure import Blocks, breadth_first_levels

SMALL_BLOCK = 500
WIDEST_AFFORDABLE_LEVEL = 8_000


@dataclass(frozen=True)
class Extent:
    """A connected graph seen from its edge: the steps across it, and the most nodes at one distance.

    The widest level is about the size of the dense front that an LU factorisation meets.
    """

    size: int
    depth: int
    width: int

    @classmethod
    def of(cls, matrix: Sparse) -> "Extent":
        far_node = breadth_first_levels(matrix, 0)[0][-1]
        widths = breadth_first_levels(matrix, far_node)[1]
        return cls(matrix.shape[0], widths.size, int(widths.max()))

    @property
    def is_spread_out(self) -> bool:
        """True of flocks and meshes, where iteration is slow. False of random graphs, where LU fills in."""
        return self.width <= self.size / 5

    @property
    def can_factorise(self) -> bool:
        return self.width <= WIDEST_AFFORDABLE_LEVEL


def factorise(matrix: Sparse, *, pivot: bool = False) -> linalg.SuperLU:
    """Sparse LU. A non-singular M-matrix, such as a shifted Laplacian, needs no pivoting."""
    return _lu(
        matrix,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0.01 if pivot else 0.0,
        options={"SymmetricMode": True},
    )


def _lu(matrix: Sparse, **settings: Any) -> linalg.SuperLU:
    try:
        return linalg.splu(sparse.csc_array(matrix), **settings)
    except RuntimeError as error:  # SuperLU's word for a singular matrix
        raise np.linalg.LinAlgError(str(error)) from error


def solve(matrix: Sparse, right_side: Numbers) -> Numbers:
    """The x of ``matrix @ x = right_side``, one strong component after another."""
    blocks = Blocks.of(abs(matrix))
    ordered = matrix[blocks.order][:, blocks.order]
    large = np.flatnonzero(blocks.sizes > SMALL_BLOCK)
    cuts = np.unique([0, *blocks.starts[large], *blocks.starts[large + 1], matrix.shape[0]])
    solution = np.zeros(matrix.shape[0], dtype=np.result_type(matrix.dtype, right_side.dtype))
    for start, end in pairwise(cuts):
        rows = ordered[start:end].astype(solution.dtype)
        remainder = right_side[blocks.order[start:end]] - rows @ solution
        if start in blocks.starts[large]:
            solution[start:end] = _solve_connected(rows[:, start:end], remainder)
        else:
            # A run of small blocks is nearly triangular already. Its transpose factorises with no fill.
            factors = _lu(rows[:, start:end].T, permc_spec="NATURAL")
            solution[start:end] = factors.solve(remainder, "T")
    return solution[np.argsort(blocks.order)]


def _solve_connected(matrix: Sparse, right_side: Numbers) -> Numbers:
    extent = Extent.of(matrix)
    if not (extent.is_spread_out and extent.can_factorise):
        solution = linalg.lgmres(matrix, right_side, rtol=1e-13, maxiter=150)[0]
        scale = linalg.norm(matrix, 1) * np.linalg.norm(solution)
        if np.linalg.norm(matrix @ solution - right_side) <= 1e-13 * scale:
            return solution
        if not extent.can_factorise:
            raise UserError(f"A linear solve on a group of {extent.size:,} nodes did not converge.")
    return factorise(matrix, pivot=True).solve(right_side)
