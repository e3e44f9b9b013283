"""Repeated solves with one non-singular M-matrix and its transpose."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from analysis.arrays import Floats, Sparse
from analysis.spectra.krylov import NoConvergence, Operator
from analysis.spectra.linear import Extent, factorise, solve
from analysis.spectra.structure import Blocks

LARGEST_FILLED_LU = 1_500


def fills_in(block: Sparse) -> bool:
    """Whether the LU factors of this strongly connected matrix would be nearly dense."""
    extent = Extent.of(block)
    return not (extent.is_spread_out and extent.can_factorise)


def needs_iteration(matrix: Sparse) -> bool:
    """Whether the LU factors of some large strong component would be nearly dense."""
    if matrix.shape[0] <= LARGEST_FILLED_LU:
        return False
    blocks = Blocks.of(abs(matrix))
    large = np.flatnonzero(blocks.sizes > LARGEST_FILLED_LU).tolist()
    return any(fills_in(blocks.diagonal_block(matrix, block)) for block in large)


def heaviest_tree(matrix: Sparse) -> Sparse:
    """Marks the diagonal, and both directions of the edges of a maximum spanning forest.

    Those entries factorise with no fill. As a preconditioner they take up hubs and heavy-tailed weights.
    """
    tree = csgraph.minimum_spanning_tree(-abs(matrix))
    return sparse.csr_array((tree + tree.T - sparse.eye_array(matrix.shape[0])) != 0)


def rough_solution(product: Operator, rough: Operator, right_side: Floats, tolerance: float) -> Floats:
    """Preconditioned GMRES, until the residual has shrunk by `tolerance` or its steps run out."""
    shape, length = (right_side.size,) * 2, np.linalg.norm(right_side) or 1.0
    operator, inverse = (linalg.LinearOperator(shape, part, dtype=float) for part in (product, rough))
    with np.errstate(all="ignore"):
        found = linalg.gcrotmk(operator, right_side / length, M=inverse, rtol=tolerance, maxiter=10)[0]
    if not np.isfinite(found).all():
        raise NoConvergence
    return length * found


class Inverse:
    """By one LU factorisation or, where its factors would be large and dense, by iteration."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix, self.iterates = matrix, needs_iteration(matrix)
        self.factors = factorise(matrix.multiply(heaviest_tree(matrix)) if self.iterates else matrix)

    def right(self, values: Floats) -> Floats:
        """M⁻¹·values, for a vector or for columns."""
        if not self.iterates:
            return self.factors.solve(values)
        return np.apply_along_axis(lambda column: _solved(self.matrix, self.factors.solve, column), 0, values)

    def left(self, values: Floats) -> Floats:
        """values·M⁻¹, for a vector."""
        if not self.iterates:
            return self.factors.solve(values, "T")
        return _solved(self.matrix.T.tocsr(), lambda x: self.factors.solve(x, "T"), values)

    def lifetimes(self) -> Floats | None:
        """M⁻¹·1 if it is positive, which shows that a Z-matrix is an M-matrix. Otherwise None."""
        ones = np.ones(self.matrix.shape[0])
        try:
            found = _iterated(self.matrix, self.factors.solve, ones) if self.iterates else self.right(ones)
        except NoConvergence:
            return None
        return found if (found > 0).all() else None


def _solved(matrix: Sparse, rough: Operator, right_side: Floats) -> Floats:
    try:
        return _iterated(matrix, rough, right_side)
    except NoConvergence:
        return solve(matrix, right_side)


def _iterated(matrix: Sparse, rough: Operator, right_side: Floats) -> Floats:
    """Rounds on what is left of the right side, until only rounding is."""
    solution, diagonal, before = np.zeros_like(right_side), np.abs(matrix.diagonal()), np.inf
    while True:
        remainder = right_side - matrix @ solution
        length = float(np.linalg.norm(remainder))
        if length <= 1e-14 * np.linalg.norm(diagonal * solution):
            return solution
        if not length < before / 10:
            raise NoConvergence
        solution, before = solution + rough_solution(matrix.__matmul__, rough, remainder, 1e-7), length
