"""ARPACK, made repeatable, and able to carry on from the eigenvectors that are known already."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from scipy import linalg as dense_linalg
from scipy.sparse import linalg

from analysis.core.arrays import Floats, Numbers

Operator = Callable[[Floats], Floats]
TOLERANCE = 1e-13


class NoConvergence(Exception):
    """This strategy failed on this matrix. Another may work."""


def outside(basis: Floats, vector: Floats) -> Floats:
    """The part of a vector that is orthogonal to some orthonormal columns."""
    return vector - basis @ (basis.T @ vector) if basis.size else vector


def arpack(
    operator: Operator,
    size: int,
    count: int,
    which: Literal["modulus", "real part"],
    *,
    symmetric: bool,
    known: Floats | None = None,
    tolerance: float = TOLERANCE,
    basis_size: int = 20,
    most_products: int = 100_000,
) -> tuple[Numbers, Numbers]:
    """The `count` largest eigenpairs outside the invariant subspace whose orthonormal basis is `known`."""
    basis = np.empty((size, 0)) if known is None else known
    # A fresh start each time: the last one has no part in a second copy of an eigenvalue that it found.
    rng = np.random.default_rng(basis.shape[1])
    basis_size = min(size - basis.shape[1], max(basis_size, 2 * count + 4))
    if basis_size < count + 2:
        raise NoConvergence
    try:
        return (linalg.eigsh if symmetric else linalg.eigs)(
            linalg.LinearOperator((size, size), lambda vector: outside(basis, operator(vector)), dtype=float),
            k=count,
            which="LM" if which == "modulus" else "LA" if symmetric else "LR",
            v0=outside(basis, rng.standard_normal(size)),
            ncv=basis_size,
            tol=tolerance,
            maxiter=max(10, most_products // (basis_size - count)),
            rng=rng,
        )
    except linalg.ArpackError as error:
        raise NoConvergence from error


def chebyshev(doubled: Operator, degree: int) -> Operator:
    """The Chebyshev polynomial of half of `doubled`."""

    def polynomial(x: Floats) -> Floats:
        before, current = x, doubled(x) / 2
        for _ in range(degree - 1):
            before, current = current, doubled(current) - before
        return current

    return polynomial


def extended_basis(basis: Floats, vectors: Numbers) -> Floats:
    """An orthonormal real basis that starts with `basis` and spans `vectors` and their conjugates too."""
    parts = np.hstack([vectors.real, vectors.imag[:, vectors.imag.any(axis=0)]])
    parts -= basis @ (basis.T @ parts)
    directions, triangle, _ = dense_linalg.qr(parts, mode="economic", pivoting=True)
    new = directions[:, np.abs(np.diag(triangle)) > 1e-12]
    return np.asfortranarray(np.hstack([basis, new - basis @ (basis.T @ new)]))


def arnoldi(
    operator: Operator, start: Floats, steps: int, known: Floats | None = None
) -> Iterator[tuple[Floats, Floats, bool]]:
    """After each step outside `known`: the orthonormal rows, the Hessenberg matrix, and whether it ends."""
    known = np.empty((start.size, 0)) if known is None else known
    steps = min(steps, start.size - known.shape[1])
    rows, hessenberg = np.zeros((steps + 1, start.size)), np.zeros((steps + 1, steps))
    rows[0] = start / np.linalg.norm(start)
    for step in range(1, steps + 1):
        vector = operator(rows[step - 1])
        for _ in range(2):
            vector = outside(known, vector)
            overlaps = rows[:step] @ vector
            vector = vector - overlaps @ rows[:step]
            hessenberg[:step, step - 1] += overlaps
        hessenberg[step, step - 1] = length = np.linalg.norm(vector)
        if not np.isfinite(length):
            raise NoConvergence
        is_last = step == steps or bool(length <= 1e-14 * np.abs(hessenberg[:step, step - 1]).max())
        rows[step] = vector / (length or 1.0)
        yield rows[: step + 1], hessenberg[: step + 1, :step], is_last
        if is_last:
            return


def _projection(operator: Operator, size: int, steps: int, known: Floats | None = None) -> Floats:
    start = np.random.default_rng(0).standard_normal(size)
    *_, (_, hessenberg, _) = arnoldi(
        operator, start if known is None else outside(known, start), steps, known
    )
    return hessenberg[:-1]


def ritz_values(operator: Operator, size: int, steps: int, known: Floats | None = None) -> Numbers:
    """Rough eigenvalues from a few Arnoldi steps. They outline the spectrum."""
    return np.linalg.eigvals(_projection(operator, size, steps, known))


def spectral_density(operator: Operator, size: int, steps: int) -> tuple[Floats, Floats]:
    """Ascending Ritz values of a symmetric operator, and about how many eigenvalues each stands for."""
    values, vectors = np.linalg.eigh(_projection(operator, size, steps))
    return values, size * vectors[0] ** 2
