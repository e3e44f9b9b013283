"""Extreme eigenvalues of operators whose norm is about 1. The operators take a vector or columns."""

from contextlib import suppress

import numpy as np

from analysis.arrays import Floats, Numbers
from analysis.spectra.dense import oriented, tie_tolerance
from analysis.spectra.krylov import NoConvergence, Operator, arpack
from analysis.spectra.lowest import (
    LARGEST_DENSE,
    LARGEST_DENSE_SYMMETRIC,
    RESIDUAL_LIMIT,
    Solver,
    refuse_if_too_large_for_dense,
    wants_sparse,
)

CROWD = 4
"""Eigenvalues asked for when one is wanted. Near a circle, ARPACK can converge on a runner-up first."""


def largest_symmetric(operator: Operator, size: int, solver: Solver) -> tuple[float, Floats, bool]:
    """The largest eigenvalue, its oriented vector, and whether it is repeated."""
    values = None
    if wants_sparse(solver, size, LARGEST_DENSE_SYMMETRIC):
        with suppress(NoConvergence):
            values, vectors = _checked(operator, *arpack(operator, size, 2, "real part", symmetric=True))
    if values is None:
        refuse_if_too_large_for_dense(size, solver)
        values, vectors = np.linalg.eigh(operator(np.eye(size)))
    return float(values[-1]), oriented(vectors[:, -1]), bool(values[-1] - values[-2] <= tie_tolerance(0, 100))


def spectral_radius(operator: Operator, size: int, solver: Solver) -> float:
    """The largest modulus among the eigenvalues."""
    if wants_sparse(solver, size, LARGEST_DENSE):
        # A power of the operator spreads the moduli apart, for products that are cheaper than Arnoldi steps.
        for power in (15, 151, 1501):
            with suppress(NoConvergence):
                return _radius_from_power(operator, size, power)
        refuse_if_too_large_for_dense(size, solver)
    return float(np.abs(np.linalg.eigvals(operator(np.eye(size)))).max())


def _radius_from_power(operator: Operator, size: int, power: int) -> float:
    vector: Floats = np.random.default_rng(0).standard_normal(size)
    growth = []
    for _ in range(2 * power):
        vector = operator(vector / np.linalg.norm(vector))
        growth.append(np.linalg.norm(vector))
        if growth[-1] < 1e-14:
            return 0.0
    estimate = np.exp(np.log(growth[power:]).mean())

    def raised(x: Floats) -> Floats:
        for _ in range(power):
            x = operator(x) / estimate
        return x

    found = arpack(raised, size, CROWD, "modulus", symmetric=False, tolerance=1e-12, most_products=600)
    return float(estimate * np.abs(_checked(raised, *found)[0]).max() ** (1 / power))


def _checked(operator: Operator, values: Numbers, vectors: Numbers) -> tuple[Numbers, Numbers]:
    top = np.abs(values).argmax()
    vector = vectors[:, top]
    image = operator(vector.real) + (1j * operator(vector.imag) if vector.imag.any() else 0)
    if not np.linalg.norm(image - values[top] * vector) <= RESIDUAL_LIMIT * max(1, abs(values[top])):
        raise NoConvergence
    return values, vectors
