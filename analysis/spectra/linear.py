"""Sparse linear solves, by factorisation where it stays sparse and by iteration where it would not."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Ints, Numbers, Sparse
from analysis.core.errors import UserError
from analysis.core.threads import one_blas_thread
from analysis.spectra.krylov import NoConvergence, Operator
from analysis.spectra.laplacians import rescaled
from analysis.spectra.multigrid import Multigrid, balanced
from analysis.spectra.products import product_with
from analysis.spectra.spanning_tree import tree_of_clusters
from analysis.spectra.structure import Blocks, breadth_first_levels, dense_rows

SMALL_BLOCK = 500
WIDEST_AFFORDABLE_LEVEL = 8_000
LU_WORK_PER_NODE = 15_000
SMALLEST_MULTIGRID = 10_000


@dataclass(frozen=True, eq=False)
class Extent:
    """A connected graph seen from its edge: the steps across it, and the most nodes at one distance.

    The widest level is about the size of the dense front that an LU factorisation meets. `order` has the
    nodes level by level.
    """

    size: int
    depth: int
    width: int
    order: Ints

    @classmethod
    def of(cls, matrix: Sparse) -> "Extent":
        far_node = breadth_first_levels(matrix, 0)[0][-1]
        order, widths = breadth_first_levels(matrix, far_node)
        return cls(matrix.shape[0], widths.size, int(widths.max()), order)

    @property
    def is_spread_out(self) -> bool:
        """True of flocks and meshes, where iteration is slow. False of random graphs, where LU fills in."""
        return self.width <= self.size / 5

    @property
    def suits_multigrid(self) -> bool:
        """LU costs about the cube of the width, and multigrid a constant for each node."""
        return (
            self.is_spread_out
            and self.width**3 > LU_WORK_PER_NODE * self.size
            and self.size > SMALLEST_MULTIGRID
        )

    @property
    def can_factorise(self) -> bool:
        return self.width <= WIDEST_AFFORDABLE_LEVEL


def factorise(matrix: Sparse, *, pivot: bool = False) -> linalg.SuperLU:
    """Sparse LU. A non-singular M-matrix, such as a shifted Laplacian, needs no pivoting."""
    return _lu(
        matrix,
        # Minimum degree takes quadratic time on a dense row, which COLAMD sets aside.
        permc_spec="COLAMD" if dense_rows(matrix).any() else "MMD_AT_PLUS_A",
        diag_pivot_thresh=0.01 if pivot else 0.0,
        options={"SymmetricMode": True},
        panel_size=8,
    )


def _lu(matrix: Sparse, **settings: Any) -> linalg.SuperLU:
    try:
        return linalg.splu(sparse.csc_array(matrix), **settings)
    except RuntimeError as error:  # SuperLU's word for a singular matrix
        raise np.linalg.LinAlgError(str(error)) from error


@one_blas_thread()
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
    if extent.suits_multigrid or not (extent.is_spread_out and extent.can_factorise):
        with suppress(NoConvergence):
            return IterativeSolver(matrix, extent)(right_side)
        if not extent.can_factorise:
            raise UserError(f"A linear solve on a group of {extent.size:,} nodes did not converge.")
    return factorise(matrix, pivot=True).solve(right_side)


class IterativeSolver:
    """Rounds of iteration on what is left of the right side, until only rounding is."""

    def __init__(self, matrix: Sparse, extent: Extent) -> None:
        self.matrix, self.extent = matrix, extent
        self.sizes, self.diagonal = abs(matrix), matrix.diagonal()
        self.operator = linalg.LinearOperator(matrix.shape, product_with(matrix), dtype=matrix.dtype)
        self.is_easy = not extent.is_spread_out and bool(self.diagonal.all())

    def __call__(self, right_side: Numbers) -> Numbers:
        solution = np.zeros_like(right_side)
        for _ in range(5):
            remainder = right_side - self.operator @ solution
            left, rounding = np.linalg.norm(remainder), 1e-14 * np.linalg.norm(self.sizes @ np.abs(solution))
            if left <= rounding:
                return solution
            solution += left * self._step(remainder / left, max(1e-13, 0.5 * rounding / left))
        raise NoConvergence

    def _step(self, remainder: Numbers, tolerance: float) -> Numbers:
        """BiCGSTAB takes a third of the time on a well-mixed network. Once it fails, GMRES takes over."""
        matrix = self.operator
        if self.is_easy:
            jacobi = linalg.LinearOperator(matrix.shape, lambda x: x / self.diagonal, dtype=matrix.dtype)
            step, failed = linalg.bicgstab(matrix, remainder, M=jacobi, rtol=tolerance, maxiter=150)
            if not failed:
                return step
            self.is_easy = False
        most_rounds = 20 if self.extent.suits_multigrid else 100
        step, failed = linalg.gcrotmk(
            matrix, remainder, M=self._rough, rtol=max(1e-7, tolerance), maxiter=most_rounds
        )
        if failed:
            raise NoConvergence
        return step

    @cached_property
    def _rough(self) -> linalg.LinearOperator:
        return _rough_inverse(self.matrix, self.extent)


def _rough_inverse(matrix: Sparse, extent: Extent) -> linalg.LinearOperator:
    """Of the nearest safely non-singular M-matrix. GMRES makes up for the few modes that differ."""
    real = matrix.real
    margin = 0.1 * np.median(np.abs(real.diagonal())) / extent.depth**2
    lift = margin - min(0.0, max(real.sum(axis=0).min(), real.sum(axis=1).min()))
    lifted = real + lift * sparse.eye_array(extent.size)
    cycle: Operator
    if extent.suits_multigrid:
        similar, scale, smooth, groups = balanced(lifted, symmetric=False)
        cycle = Multigrid(similar, smooth, groups)
    else:
        scale, cycle = np.ones(extent.size), tree_inverse(lifted)

    def apply(x: Numbers) -> Numbers:
        return apply(x.real) + 1j * apply(x.imag) if np.iscomplexobj(x) else scale * cycle(x / scale)

    return linalg.LinearOperator(matrix.shape, apply, dtype=matrix.dtype)


def tree_inverse(matrix: Sparse) -> Operator:
    """A rough inverse of a connected M-matrix: that of its diagonal and its backbone.

    The diagonal evens out hubs. The backbone holds the chains and heavy clusters that make slow modes, and
    is nearly a tree, so it factorises with little fill.
    """
    scale = 1 / np.sqrt(matrix.diagonal())
    kept = tree_of_clusters(rescaled(abs(matrix) + abs(matrix.T), scale, scale))
    return factorise(matrix * kept).solve
