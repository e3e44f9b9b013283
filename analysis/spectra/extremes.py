"""Extreme eigenvalues of operators whose norm is about 1. The operators take a vector or columns."""

from contextlib import suppress

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Numbers, Sparse
from analysis.spectra.block import RESIDUAL_LIMIT, Block
from analysis.spectra.davidson import davidson
from analysis.spectra.dense import oriented, tie_tolerance
from analysis.spectra.krylov import NoConvergence, Operator, arpack, ritz_values
from analysis.spectra.linear import SMALLEST_MULTIGRID, Extent
from analysis.spectra.lowest import (
    LARGEST_DENSE,
    LARGEST_DENSE_SYMMETRIC,
    Solver,
    lowest_of_block,
    refuse_if_too_large_for_dense,
    wants_sparse,
)
from analysis.spectra.multigrid import Multigrid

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


def lowest_on_mesh(operator: Operator, links: Sparse, guess: Floats) -> tuple[float, Floats, bool]:
    """The lowest eigenpair of a symmetric operator that is I − `links`, but for a part of low rank.

    On a large, spread-out network it lies in a tight cluster, which takes Lanczos thousands of steps.
    Raises NoConvergence on any other network. `guess` is positive.
    """
    size = links.shape[0]
    if (
        size < SMALLEST_MULTIGRID
        or not (extent := Extent.of(links)).is_spread_out
        or extent.order.size < size / 2
    ):
        raise NoConvergence
    order = np.concatenate([extent.order, np.setdiff1d(np.arange(size), extent.order, assume_unique=True)])
    links, smooth, back = links[order][:, order], guess[order], np.argsort(order)
    for _ in range(40):
        smooth = 0.3 * smooth + 0.7 * (links @ smooth)
    # The Laplacian of `links` that sends `smooth` to zero is positive, and like the operator on slow modes.
    levels = (links @ smooth) / smooth
    shift = 1 / extent.depth**2 + np.subtract(*np.quantile(levels, [0.75, 0.25]))
    rough = Multigrid(sparse.diags_array(levels + shift, format="csr") - links, smooth)
    found = davidson(lambda x: operator(x[back])[order], rough, size, 1, symmetric=True, norm=2.0)
    values, vectors = _checked(operator, found.values[:1], found.vectors[back, :1])
    return float(values[0]), oriented(vectors[:, 0]), len(found) > 1


def slowest_mode_on_mesh(walk: Sparse, closed: bool) -> float:
    """The largest modulus among the eigenvalues other than 1, found at the low end of I − walk.

    Raises NoConvergence unless the network is large and spread out, and has no slow mode that oscillates.
    """
    size = walk.shape[0]
    if size < SMALLEST_MULTIGRID:
        raise NoConvergence
    block = Block((sparse.eye_array(size) - walk).T.tocsr(), symmetric=False)
    if not block.extent.is_spread_out or block.circulates:
        raise NoConvergence
    radius = float(np.abs(1 - lowest_of_block(block, 2 + closed, "auto").values[int(closed) :]).max())

    def oscillation(x: Floats) -> Floats:
        """(1 − λ)λ¹⁵ stays under 0.024 from −0.7 to 1, and passes 0.04 for a slower mode away from 1."""
        for _ in range(15):
            x = x - block.product(x)
        return block.product(x)

    if radius < 0.99 or np.abs(ritz_values(oscillation, size, 12)).max() > 0.04:
        raise NoConvergence
    return radius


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

    found = arpack(
        raised, size, CROWD, "modulus", symmetric=False, tolerance=1e-12, most_products=max(600, size // 200)
    )
    return float(estimate * np.abs(_checked(raised, *found)[0]).max() ** (1 / power))


def _checked(operator: Operator, values: Numbers, vectors: Numbers) -> tuple[Numbers, Numbers]:
    top = np.abs(values).argmax()
    vector = vectors[:, top]
    image = operator(vector.real) + (1j * operator(vector.imag) if vector.imag.any() else 0)
    if not np.linalg.norm(image - values[top] * vector) <= RESIDUAL_LIMIT * max(1, abs(values[top])):
        raise NoConvergence
    return values, vectors
