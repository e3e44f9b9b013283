"""The eigenpairs of smallest real part of one strongly connected block, by the strategy that suits it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np

from analysis.arrays import Sparse
from analysis.errors import UserError
from analysis.spectra.block import Block
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs, tie_tolerance
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.strategies import Powers, Preconditioned, Products, ShiftInvert

Solver: TypeAlias = Literal["auto", "dense", "sparse"]

LARGEST_DENSE = 120
LARGEST_DENSE_SYMMETRIC = 250
LARGEST_DENSE_FALLBACK = 3_000


def lowest_eigenpairs(matrix: Sparse, count: int, *, symmetric: bool, solver: Solver = "auto") -> Eigenpairs:
    """The `count` lowest eigenpairs of an irreducible Z-matrix, or all, then any further copies of the last.

    `solver` forces the dense or the sparse path, for checking one against the other.
    """
    return lowest_of_block(Block(matrix, symmetric), count, solver)


def lowest_of_block(block: Block, count: int, solver: Solver) -> Eigenpairs:
    if wants_sparse(solver, block.size, LARGEST_DENSE_SYMMETRIC if block.symmetric else LARGEST_DENSE):
        for strategy in _strategies(block):
            with suppress(NoConvergence):
                return _with_fixed_bases(strategy(block).lowest(count), block.norm)
        refuse_if_too_large_for_dense(block.size, solver)
    pairs = dense_eigenpairs(block.matrix.toarray(), block.symmetric, block.norm)
    return _with_fixed_bases(pairs.through_ties(count, block.norm), block.norm)


def wants_sparse(solver: Solver, size: int, largest_dense: int) -> bool:
    return solver == "sparse" or (solver == "auto" and size > largest_dense)


def refuse_if_too_large_for_dense(size: int, solver: Solver) -> None:
    """After the sparse strategies have failed, dense algebra is the faster way only up to a point."""
    if size > LARGEST_DENSE_FALLBACK and solver != "dense":
        raise UserError(f"The eigenvalues of a group of {size:,} nodes lie too close together to separate.")


def _strategies(block: Block) -> Iterator[type[Powers | Preconditioned | Products | ShiftInvert]]:
    inverting_pays = block.floor_is_tight and block.extent.is_spread_out
    if inverting_pays and block.extent.suits_multigrid and not block.circulates:
        yield Preconditioned
    if inverting_pays and block.extent.can_factorise:
        yield ShiftInvert
    if not block.symmetric:
        yield Powers
    yield Products
    if not inverting_pays and block.extent.can_factorise:
        yield ShiftInvert


def _with_fixed_bases(pairs: Eigenpairs, norm: float) -> Eigenpairs:
    """Give each repeated eigenvalue a basis that depends on its eigenspace, not on the solver."""
    values, vectors = pairs.values, pairs.vectors.copy()
    repeats = np.abs(np.diff(values[1:])) <= tie_tolerance(values[2:], norm)
    for copies in np.split(np.arange(1, len(pairs)), np.flatnonzero(~repeats) + 1):
        if copies.size > 1:
            space = np.linalg.qr(vectors[:, copies])[0]
            guides = np.random.default_rng(0).standard_normal((copies.size, len(space))).T
            vectors[:, copies] = space @ np.linalg.qr(space.conj().T @ guides)[0]
    return Eigenpairs(values, vectors)
