"""Repeated solves with one non-singular M-matrix and its transpose."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.sparse import linalg

from analysis.core.arrays import Floats, Sparse
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.linear import Extent, IterativeSolver, factorise, solve
from analysis.spectra.structure import Blocks

LARGEST_FILLED_LU = 1_500


def fills_in(block: Sparse) -> bool:
    """Whether the LU factors of this strongly connected matrix would be nearly dense."""
    extent = Extent.of(block)
    return not (extent.is_spread_out and extent.can_factorise)


class Inverse:
    """By one LU factorisation or, where its factors would be large and dense, by iteration."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix, self.size, self.solvers = matrix, matrix.shape[0], []
        if self.size > LARGEST_FILLED_LU:
            blocks = Blocks.of(abs(matrix))
            large = np.flatnonzero(blocks.sizes > LARGEST_FILLED_LU).tolist()
            filled = next(filter(fills_in, (blocks.diagonal_block(matrix, one) for one in large)), None)
            if filled is not None:
                extent = replace(Extent.of(filled), size=self.size)
                self.solvers = [IterativeSolver(one, extent) for one in (matrix, matrix.T.tocsr())]

    @cached_property
    def factors(self) -> linalg.SuperLU | None:
        return None if self.solvers else factorise(self.matrix)

    def right(self, values: Floats) -> Floats:
        """M⁻¹·values, for a vector or for columns."""
        if self.factors:
            return self.factors.solve(values)
        return np.apply_along_axis(partial(_solved, self.solvers[0]), 0, values)

    def left(self, values: Floats) -> Floats:
        """values·M⁻¹, for a vector."""
        return self.factors.solve(values, "T") if self.factors else _solved(self.solvers[1], values)

    def lifetimes(self) -> Floats | None:
        """M⁻¹·1 if it is found and positive, which shows that a Z-matrix is an M-matrix."""
        try:
            found = (self.factors.solve if self.factors else self.solvers[0])(np.ones(self.size))
        except (NoConvergence, np.linalg.LinAlgError):
            return None
        return found if (found > 0).all() else None


def _solved(solver: IterativeSolver, right_side: Floats) -> Floats:
    try:
        return solver(right_side)
    except NoConvergence:
        return solve(solver.matrix, right_side)
