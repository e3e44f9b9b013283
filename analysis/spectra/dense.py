"""Eigenpairs of small dense matrices, and the conventions that every solver's output follows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg
from scipy.sparse import csgraph

from analysis.core.arrays import Numbers


@dataclass(frozen=True)
class Eigenpairs:
    """Eigenvalues by ascending real part, with unit right eigenvectors as columns.

    A conjugate pair appears once, with its positive imaginary part. A repeated eigenvalue appears once
    for each independent eigenvector.
    """

    values: Numbers
    vectors: Numbers

    def __len__(self) -> int:
        return len(self.values)

    def lowest(self, count: int) -> "Eigenpairs":
        return Eigenpairs(self.values[:count], self.vectors[:, :count])

    def through_ties(self, count: int, norm: float, margin: float = 0.0) -> "Eigenpairs":
        """The lowest `count`, and any more with the same real part as the last, or within `margin` of it."""
        last = self.values[:count][-1].real
        limit = last + max(margin, tie_tolerance(last, norm))
        return self.lowest(int(np.count_nonzero(self.values.real <= limit)))


def tie_tolerance(value: Any, norm: float) -> Any:
    """How near an eigenvalue must be to `value` to count as the same, in a matrix of this norm."""
    return 1e-9 * np.abs(value) + 1e-12 * norm


def oriented(vector: Numbers) -> Numbers:
    """Unit length, turned so that the largest entry (the first among ties) is real and positive."""
    sizes = np.abs(vector)
    anchor = np.argmax(sizes >= sizes.max() * (1 - 1e-8))
    turned = vector / vector[anchor]
    return turned / np.linalg.norm(turned)


def dense_eigenpairs(matrix: Numbers, symmetric: bool, norm: float) -> Eigenpairs:
    """All eigenpairs of a small matrix."""
    if symmetric:
        return Eigenpairs(*np.linalg.eigh(matrix))
    values, vectors = np.linalg.eig(matrix)
    # LAPACK scales the rows first, which spoils the vectors if one is nearly zero. The QZ algorithm does not.
    if np.linalg.norm(matrix @ vectors - vectors * values, axis=0).max(initial=0) > 1e-13 * norm:
        values, vectors = linalg.eig(matrix, np.eye(len(matrix)))
    values, vectors = _with_repeats_resolved(matrix, values, vectors, norm)
    # Rounding can turn two equal real eigenvalues into a conjugate pair, which would count only once.
    for index in np.flatnonzero((values.imag != 0) & (np.abs(values.imag) <= tie_tolerance(0, norm))):
        part = vectors[:, index].real if values[index].imag > 0 else vectors[:, index].imag
        values[index], vectors[:, index] = values[index].real, part / np.linalg.norm(part)
    upper = np.flatnonzero(values.imag >= 0)
    order = upper[ascending(values[upper], norm)]
    return Eigenpairs(values[order], vectors[:, order])


def ascending(values: Numbers, norm: float) -> Numbers:
    """The order by real part, and by imaginary part where real parts differ only by rounding."""
    order = np.argsort(values.real, kind="stable")
    real = values.real[order]
    level = np.cumsum(np.diff(real, prepend=real[:1]) > tie_tolerance(real, norm))
    return order[np.lexsort((values.imag[order], level))]


def _with_repeats_resolved(
    matrix: Numbers, values: Numbers, vectors: Numbers, norm: float
) -> tuple[Numbers, Numbers]:
    """Rounding splits a repeated eigenvalue, by 1e-8 or more if it is defective. The mean is accurate."""
    gaps = np.abs(values[:, None] - values)
    parallel = np.abs(vectors.conj().T @ vectors) > 1 - 1e-4
    near = (gaps <= 1e-6 * norm) | (parallel & (gaps <= 1e-3 * norm))
    if np.count_nonzero(near) == values.size:
        return values, vectors
    cluster_of = csgraph.connected_components(near, directed=False)[1]
    keep = np.ones(values.size, dtype=bool)
    for cluster in np.flatnonzero(np.bincount(cluster_of) > 1):
        members = np.flatnonzero(cluster_of == cluster)
        mean = values[members].mean()
        mean = mean.real if abs(mean.imag) <= tie_tolerance(mean, norm) else mean
        _, singular_values, directions = linalg.svd(matrix - mean * np.eye(values.size))
        eigenspace = directions[singular_values <= 1e-11 * norm].conj().T[:, -members.size :]
        if (np.linalg.norm(eigenspace.conj().T @ vectors[:, members], axis=0) > 0.99).all():
            independent = members[: eigenspace.shape[1]]
            values[independent], vectors[:, independent] = mean, eigenspace
            keep[members[independent.size :]] = False
    return values[keep], vectors[:, keep]
