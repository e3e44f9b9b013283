"""Smoothed-aggregation multigrid: a rough inverse of a shifted Laplacian, where LU would cost too much.

PyAMG groups the nodes. The cycle is ours, so that it runs in single precision.
"""

from dataclasses import dataclass
from operator import call

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Floats, Sparse
from analysis.core.threads import on_threads
from analysis.spectra.krylov import NoConvergence, Operator
from analysis.spectra.laplacians import rescaled
from analysis.spectra.products import product_with
from analysis.spectra.structure import entry_rows, keep_entries

COARSEST = 2_500
DAMPING = 0.9
SWEEPS = 3
WEAK = 0.02


@dataclass(frozen=True)
class _Level:
    """Relaxing x gives ``sweep(x) + relax * right_side``, and `restrict` takes the change in x."""

    sweep: Operator
    relax: Floats
    restrict: Operator
    prolong: Operator


class Multigrid:
    """`smooth` is a positive vector that both the matrix and its transpose nearly send to zero.

    `groups` are the finest level's. Another multigrid on the same links can take them over.
    """

    def __init__(
        self, matrix: Sparse, smooth: Floats, groups: Sparse | None = None, *, symmetric: bool = False
    ) -> None:
        self.groups = groups
        self.unit = float(np.abs(matrix.diagonal()).max())
        matrix = matrix / self.unit
        self.levels: list[_Level] = []
        while matrix.shape[0] > COARSEST:
            # A coarse matrix need not be diagonally dominant, and relaxing by its diagonal could diverge.
            least = abs(matrix).sum(axis=1) / 3 if self.levels else 0
            relax = DAMPING / np.maximum(np.abs(matrix.diagonal()), least)
            if self.groups is None:
                self.groups = _groups(matrix)
            basis = rescaled(_groups(matrix) if self.levels else self.groups, smooth)
            smooth = np.sqrt(np.bincount(basis.indices, basis.data**2))
            basis.data /= smooth[basis.indices]
            matrix = self._add_level(matrix, relax, basis, symmetric)
        self.coarsest = linalg.splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A")

    def _add_level(self, matrix: Sparse, relax: Floats, basis: Sparse, symmetric: bool) -> Sparse:
        """Gives the coarser matrix."""
        sweep = sparse.eye_array(relax.size, format="csr") - rescaled(matrix, relax)
        prolong = sweep @ basis

        def restriction() -> Sparse:
            if symmetric:
                return prolong.T.tocsr()
            return (basis - rescaled(matrix.T.tocsr() @ basis, relax)).T.tocsr()

        restrict, applied = on_threads(call, [restriction, lambda: matrix @ prolong])
        parts = sweep, rescaled(restrict, np.ones(restrict.shape[0]), 1 / relax), prolong
        single = [product_with(_in_single_precision(part)) for part in parts]
        self.levels.append(_Level(single[0], relax.astype(np.float32), single[1], single[2]))
        return restrict @ applied

    def __call__(self, right_side: Floats) -> Floats:
        """One V-cycle."""
        size = max(right_side.max(), -right_side.min()) or 1.0
        solved = self._cycle((right_side / size).astype(np.float32), 0)
        return np.multiply(solved, size / self.unit, dtype=float)

    def _cycle(self, right_side: Floats, depth: int) -> Floats:
        if depth == len(self.levels):
            return self.coarsest.solve(right_side.astype(float)).astype(np.float32)
        level = self.levels[depth]
        first = level.relax * right_side

        def relaxed(x: Floats, sweeps: int) -> Floats:
            for _ in range(sweeps):
                x = level.sweep(x)
                x += first
            return x

        x = relaxed(first, SWEEPS - 1)
        x += level.prolong(self._cycle(level.restrict(relaxed(x, 1) - x), depth + 1))
        return relaxed(x, SWEEPS)


def _in_single_precision(matrix: Sparse) -> Sparse:
    """`astype` would sort every row first."""
    return sparse.csr_array((matrix.data.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def balanced(matrix: Sparse, symmetric: bool) -> tuple[Sparse, Floats, Floats, Sparse | None]:
    """For a non-singular M-matrix: S⁻¹·matrix·S, the diagonal of S, and `smooth` and `groups` for the former.

    x = matrix⁻¹1 is positive and close to the first eigenvector. S = √x evens out the flow into and out of
    each node, which makes the symmetric part positive.
    """
    apply, least = product_with(matrix), 1 / matrix.diagonal()

    def scaled_by(smooth: Floats) -> tuple[Sparse, Floats, Floats]:
        scale = np.ones_like(smooth) if symmetric else np.sqrt(smooth)
        return rescaled(matrix, 1 / scale, scale), scale, smooth / scale

    # Relaxation finds x's local ups and downs, which is enough for a first multigrid to find the rest.
    smooth = least.copy()
    for _ in range(30):
        smooth += DAMPING * least * (1 - apply(smooth))
    similar, scale, local = scaled_by(smooth)
    cycle = Multigrid(similar, local, symmetric=symmetric)
    rough, exact = (
        linalg.LinearOperator(matrix.shape, one, dtype=float) for one in (cycle, product_with(similar))
    )
    solved = linalg.gcrotmk(exact, 1 / scale, M=rough, rtol=1e-2, m=15, k=5, maxiter=4)[0]
    if not np.isfinite(solved).all():
        raise NoConvergence
    return *scaled_by(np.maximum(scale * solved, smooth)), cycle.groups


def _groups(matrix: Sparse) -> Sparse:
    """A node × group matrix of ones. Only strong links join nodes."""
    from pyamg.aggregation.aggregate import standard_aggregation

    links = abs(matrix) + abs(matrix.T)
    rows = entry_rows(links)
    links.data[rows == links.indices] = 0
    strongest = np.maximum.reduceat(links.data, links.indptr[:-1])
    groups = standard_aggregation(keep_entries(links, links.data > WEAK * strongest[rows]))[0]
    if groups.shape[1] > 0.6 * groups.shape[0]:
        raise NoConvergence
    return sparse.csr_array(groups, dtype=float)
