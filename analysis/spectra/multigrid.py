"""Smoothed-aggregation multigrid: a rough inverse of a shifted Laplacian, where LU would cost too much.

PyAMG groups the nodes. The cycle is ours, so that it takes many vectors at once, in single precision.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Floats, Sparse
from analysis.spectra.krylov import NoConvergence, Operator
from analysis.spectra.laplacians import rescaled
from analysis.spectra.products import product_with
from analysis.spectra.structure import entry_rows, keep_entries

COARSEST = 2_500
DAMPING = 0.8
WEAK = 0.02


@dataclass(frozen=True)
class _Level:
    apply: Operator
    relax: Floats
    restrict: Operator
    prolong: Operator


class Multigrid:
    """`smooth` is a positive vector that both the matrix and its transpose nearly send to zero."""

    def __init__(self, matrix: Sparse, smooth: Floats) -> None:
        self.smooth = smooth
        self.unit = float(np.abs(matrix.diagonal()).max())
        matrix = matrix / self.unit
        self.levels: list[_Level] = []
        while matrix.shape[0] > COARSEST:
            # A coarse matrix need not be diagonally dominant, and relaxing by its diagonal could diverge.
            least = abs(matrix).sum(axis=1) / 3 if self.levels else 0
            relax = DAMPING / np.maximum(np.abs(matrix.diagonal()), least)
            groups = rescaled(_groups(matrix), smooth)
            lengths = np.sqrt(np.bincount(groups.indices, groups.data**2))
            groups.data /= lengths[groups.indices]
            prolong = groups - rescaled(matrix @ groups, relax)
            restrict = (groups - rescaled(matrix.T.tocsr() @ groups, relax)).T.tocsr()
            single = [product_with(part.astype(np.float32)) for part in (matrix, restrict, prolong)]
            self.levels.append(_Level(single[0], relax.astype(np.float32)[:, None], single[1], single[2]))
            matrix, smooth = restrict @ (matrix @ prolong), lengths
        self.coarsest = linalg.splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A")

    def __call__(self, right_sides: Floats) -> Floats:
        """One V-cycle on a vector or on columns."""
        size = np.abs(right_sides).max() or 1.0
        columns = (right_sides / size).reshape(len(right_sides), -1).astype(np.float32, order="C")
        return self._cycle(columns, 0).reshape(right_sides.shape).astype(float) * (size / self.unit)

    def _cycle(self, right_sides: Floats, depth: int) -> Floats:
        if depth == len(self.levels):
            return self.coarsest.solve(right_sides.astype(float)).astype(np.float32, order="C")
        level = self.levels[depth]
        x = level.relax * right_sides
        x += level.relax * (right_sides - level.apply(x))
        x += level.prolong(self._cycle(level.restrict(right_sides - level.apply(x)), depth + 1))
        for _ in range(2):
            x += level.relax * (right_sides - level.apply(x))
        return x


def balanced(matrix: Sparse, symmetric: bool) -> tuple[Sparse, Floats, Multigrid]:
    """For a non-singular M-matrix: S⁻¹·matrix·S, the diagonal of S, and a rough inverse of the former.

    x = matrix⁻¹1 is positive and close to the first eigenvector. S = √x evens out the flow into and out of
    each node, which makes the symmetric part positive.
    """
    apply, least = product_with(matrix), 1 / matrix.diagonal()

    def scaled_by(smooth: Floats) -> tuple[Sparse, Floats, Multigrid]:
        scale = np.ones_like(smooth) if symmetric else np.sqrt(smooth)
        similar = rescaled(matrix, 1 / scale, scale)
        return similar, scale, Multigrid(similar, smooth / scale)

    # Relaxation finds x's local ups and downs, which is enough for a first multigrid to find the rest.
    smooth = least.copy()
    for _ in range(30):
        smooth += DAMPING * least * (1 - apply(smooth))
    similar, scale, cycle = scaled_by(smooth)
    rough = linalg.LinearOperator(matrix.shape, cycle, dtype=float)
    solved = linalg.gcrotmk(similar, 1 / scale, M=rough, rtol=1e-2, m=15, k=5, maxiter=4)[0]
    if not np.isfinite(solved).all():
        raise NoConvergence
    return scaled_by(np.maximum(scale * solved, smooth))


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
