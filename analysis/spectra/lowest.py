"""The eigenpairs of smallest real part of one strongly connected block, by the strategy that suits it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np

from analysis.core.arrays import Sparse
from analysis.core.errors import UserError
from analysis.core.threads import one_blas_thread
from analysis.spectra.block import Block, ImplicitBlock
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs, tie_tolerance
from analysis.spectra.krylov import NoConvergence, ritz_values
from analysis.spectra.preconditioned import Preconditioned
from analysis.spectra.search import KrylovSearch
from analysis.spectra.strategies import Chebyshev, IteratedShiftInvert, Powers, Products, ShiftInvert

Solver: TypeAlias = Literal["auto", "dense", "sparse"]
Strategy: TypeAlias = Callable[[Block], KrylovSearch | Preconditioned]

LARGEST_DENSE = 120
LARGEST_DENSE_SYMMETRIC = 250
LARGEST_DENSE_FALLBACK = 3_000
LARGEST_FILLED_LU = 4_000
LARGEST_PREFERRED_LU = 150_000


def lowest_eigenpairs(matrix: Sparse, count: int, *, symmetric: bool, solver: Solver = "auto") -> Eigenpairs:
    """The `count` lowest eigenpairs of an irreducible Z-matrix, or all, then any further copies of the last.

    `solver` forces the dense or the sparse path, for checking one against the other.
    """
    return lowest_of_block(Block(matrix, symmetric), count, solver)


def lowest_of_block(block: Block, count: int, solver: Solver, margin: float = 0.0) -> Eigenpairs:
    """If more eigenvalues lie within `margin` of the last, at least the nearest comes too."""
    if wants_sparse(solver, block.size, LARGEST_DENSE_SYMMETRIC if block.symmetric else LARGEST_DENSE):
        with one_blas_thread():
            for strategy in _strategies(block, count):
                with suppress(NoConvergence, np.linalg.LinAlgError):
                    return _with_fixed_bases(strategy(block).lowest(count, margin), block.norm)
        refuse_if_too_large_for_dense(block.size, solver)
    pairs = dense_eigenpairs(block.matrix.toarray(), block.symmetric, block.norm)
    return _with_fixed_bases(pairs.through_ties(count, block.norm, margin), block.norm)


def wants_sparse(solver: Solver, size: int, largest_dense: int) -> bool:
    return solver == "sparse" or (solver == "auto" and size > largest_dense)


def refuse_if_too_large_for_dense(size: int, solver: Solver) -> None:
    """After the sparse strategies have failed, dense algebra is the faster way only up to a point."""
    if size > LARGEST_DENSE_FALLBACK and solver != "dense":
        raise UserError(f"The eigenvalues of a group of {size:,} nodes lie too close together to separate.")


def _strategies(block: Block, count: int) -> Iterator[Strategy]:
    """The likely quickest first. Every one of them is either right or raises NoConvergence."""
    products: list[Strategy] = [Chebyshev, Products] if block.symmetric else [Powers, Products]
    if isinstance(block, ImplicitBlock):
        yield Products
        products = []
    extent = block.extent
    factored: list[Strategy] = [ShiftInvert] if extent.can_factorise else []
    iterated: Strategy = Preconditioned if block.symmetric else IteratedShiftInvert
    if block.is_narrower_than_it_looks:
        yield from [ShiftInvert, *products]
    elif not block.floor_is_tight:
        is_thin = extent.width**2 <= 4 * block.size if block.symmetric else not extent.suits_multigrid
        yield from [*factored, *products] if extent.is_spread_out and is_thin else [*products, *factored]
    elif extent.is_spread_out:
        prefers_lu = block.size <= LARGEST_PREFERRED_LU and block.has_uneven_weights
        if extent.suits_multigrid and not (factored and (prefers_lu or block.circulates)):
            yield Preconditioned
        yield from [*(factored or [IteratedShiftInvert]), *products]
    else:
        inverting = factored if block.size <= LARGEST_FILLED_LU else [iterated]
        yield from [*inverting, *products] if _is_stiff(block, count) else [*products, *inverting]
        if block.size > LARGEST_FILLED_LU:
            yield from factored


def _is_stiff(block: Block, count: int) -> bool:
    """Whether hubs, or many very slow chains and small clusters, put the low end beyond products alone."""
    if block.has_hubs or not block.symmetric:
        return block.has_hubs
    width = block.density[0][-1]
    if block.value_above(count) > 0.02 * width:
        return False
    gains = np.sort(ritz_values(block.tree_inverse, block.size, count + 10).real)
    return bool(gains[-1 - count // 2 :][0] * width > 2_000)


def _with_fixed_bases(pairs: Eigenpairs, norm: float) -> Eigenpairs:
    """Give each repeated eigenvalue a basis that depends on its eigenspace, not on the solver."""
    values, vectors = pairs.values, pairs.vectors.copy()
    repeats = np.abs(np.diff(values[1:])) <= tie_tolerance(values[2:], norm)
    for copies in np.split(np.arange(1, len(pairs)), np.flatnonzero(~repeats) + 1):
        # Mixing the vectors of eigenvalues that are only nearly equal would spoil their residuals.
        if copies.size > 1 and np.abs(values[copies] - values[copies[0]]).max() <= 1e-11 * norm:
            space = np.linalg.qr(vectors[:, copies])[0]
            guides = np.random.default_rng(0).standard_normal((copies.size, len(space))).T
            vectors[:, copies] = space @ np.linalg.qr(space.conj().T @ guides)[0]
    return Eigenpairs(values, vectors)
