"""Repeated solves with one non-singular M-matrix and its transpose."""

import numpy as np

from analysis.arrays import Floats, Sparse
from analysis.spectra.linear import Extent, factorise, solve
from analysis.spectra.structure import Blocks

LARGEST_FILLED_LU = 1_500


def fills_in(block: Sparse) -> bool:
    """Whether the LU factors of this strongly connected matrix would be nearly dense."""
    extent = Extent.of(block)
    return not (extent.is_spread_out and extent.can_factorise)


class Inverse:
    """By one LU factorisation or, where its factors would be large and dense, by iteration."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix, iterate = matrix, False
        if matrix.shape[0] > LARGEST_FILLED_LU:
            blocks = Blocks.of(abs(matrix))
            large = np.flatnonzero(blocks.sizes > LARGEST_FILLED_LU).tolist()
            iterate = any(fills_in(blocks.diagonal_block(matrix, block)) for block in large)
        self.factors = None if iterate else factorise(matrix)

    def right(self, values: Floats) -> Floats:
        """M⁻¹·values, for a vector or for columns."""
        if self.factors:
            return self.factors.solve(values)
        return np.apply_along_axis(lambda column: solve(self.matrix, column), 0, values)

    def left(self, values: Floats) -> Floats:
        """values·M⁻¹, for a vector."""
        return self.factors.solve(values, "T") if self.factors else solve(self.matrix.T.tocsr(), values)
