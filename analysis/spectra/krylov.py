"""ARPACK, made repeatable, and able to carry on from the eigenvectors that are known already."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import linalg as dense_linalg
from scipy.sparse import linalg

from analysis.arrays import Floats, Numbers

Operator = Callable[[Floats], Floats]
TOLERANCE = 1e-13


class NoConvergence(Exception):
    """This strategy failed on this matrix. Another may work."""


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

    def outside(vector: Floats) -> Floats:
        return vector - basis @ (basis.T @ vector) if basis.size else vector

    # A fresh start each time: the last one has no part in a second copy of an eigenvalue that it found.
    rng = np.random.default_rng(basis.shape[1])
    basis_size = min(size - basis.shape[1], max(basis_size, 2 * count + 4))
    if basis_size < count + 2:
        raise NoConvergence
    try:
        return (linalg.eigsh if symmetric else linalg.eigs)(
            linalg.LinearOperator((size, size), lambda vector: outside(operator(vector)), dtype=float),
            k=count,
            which="LM" if which == "modulus" else "LA" if symmetric else "LR",
            v0=outside(rng.standard_normal(size)),
            ncv=basis_size,
            tol=tolerance,
            maxiter=max(10, most_products // (basis_size - count)),
            rng=rng,
        )
    except linalg.ArpackError as error:
        raise NoConvergence from error


def extended_basis(basis: Floats, vectors: Numbers) -> Floats:
    """An orthonormal real basis that starts with `basis` and spans `vectors` and their conjugates too."""
    parts = np.hstack([vectors.real, vectors.imag[:, vectors.imag.any(axis=0)]])
    parts -= basis @ (basis.T @ parts)
    directions, triangle, _ = dense_linalg.qr(parts, mode="economic", pivoting=True)
    new = directions[:, np.abs(np.diag(triangle)) > 1e-12]
    return np.asfortranarray(np.hstack([basis, new - basis @ (basis.T @ new)]))


def ritz_values(operator: Operator, size: int, steps: int) -> Numbers:
    """Rough eigenvalues from a few Arnoldi steps. They outline the spectrum."""
    basis = np.zeros((steps + 1, size))
    hessenberg = np.zeros((steps + 1, steps))
    start = np.random.default_rng(0).standard_normal(size)
    basis[0] = start / np.linalg.norm(start)
    for step in range(steps):
        vector = operator(basis[step])
        hessenberg[: step + 1, step] = basis[: step + 1] @ vector
        vector -= hessenberg[: step + 1, step] @ basis[: step + 1]
        hessenberg[step + 1, step] = length = np.linalg.norm(vector)
        if length < 1e-8:
            break
        basis[step + 1] = vector / length
    return np.linalg.eigvals(hessenberg[: step + 1, : step + 1])
