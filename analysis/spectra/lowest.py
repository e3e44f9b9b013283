"""The eigenpairs of smallest real part of one strongly connected block.

The block is a Z-matrix: nothing off its diagonal is positive. Laplacians and negated adjacency matrices are.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Numbers, Sparse
from analysis.errors import UserError
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs, tie_tolerance
from analysis.spectra.krylov import TOLERANCE, NoConvergence, arpack, extended_basis, ritz_values
from analysis.spectra.linear import Extent, factorise

Solver: TypeAlias = Literal["auto", "dense", "sparse"]

RESIDUAL_LIMIT = 1e-10
LARGEST_DENSE = 120
LARGEST_DENSE_SYMMETRIC = 250
LARGEST_DENSE_FALLBACK = 3_000
LARGEST_BASIS = 300


@dataclass(frozen=True, eq=False)
class Block:
    matrix: Sparse
    symmetric: bool

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0])

    @cached_property
    def diagonal(self) -> Floats:
        return self.matrix.diagonal()

    @cached_property
    def sums(self) -> list[Floats]:
        """Row sums and column sums. Either gives Gershgorin discs."""
        ones = np.ones(self.size)
        return [self.matrix @ ones] if self.symmetric else [self.matrix @ ones, ones @ self.matrix]

    @cached_property
    def floor(self) -> float:
        """No eigenvalue has a smaller real part."""
        return max(float(sums.min()) for sums in self.sums)

    @cached_property
    def norm(self) -> float:
        """No eigenvalue has a larger modulus."""
        return min(float((2 * self.diagonal - sums).max()) for sums in self.sums)

    @cached_property
    def extent(self) -> Extent:
        return Extent.of(self.matrix)

    @cached_property
    def circulates(self) -> bool:
        """Whether flow goes round long one-way loops, whose slow modes lie far from the real axis."""
        matrix, reach = self.matrix.T, self.diagonal - self.sums[1]
        outline = ritz_values(lambda x: (self.diagonal * x - matrix @ x) / reach, self.size, 24)
        # A step of the walk on a ring has its eigenvalues on the unit circle; a flock's hug the real axis.
        return bool((outline.imag**2 > 0.4 * (1 - outline.real) + 0.01).any())

    def ritz_pairs(self, basis: Floats) -> Eigenpairs:
        small = dense_eigenpairs(basis.T @ (self.matrix @ basis), self.symmetric, self.norm)
        return Eigenpairs(small.values, basis @ small.vectors)

    def is_solved_by(self, pairs: Eigenpairs) -> bool:
        residuals = np.linalg.norm(self.matrix @ pairs.vectors - pairs.vectors * pairs.values, axis=0)
        return bool((residuals <= RESIDUAL_LIMIT * self.norm).all())


class Products:
    """Arnoldi or Lanczos on products with the matrix: best where the network is a few steps across."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        block = self.block
        values, vectors = arpack(
            lambda x: block.norm * x - block.matrix @ x,
            block.size,
            count,
            "real part",
            symmetric=block.symmetric,
            known=known,
            tolerance=max(TOLERANCE, 1e-3 * roughly / block.norm) if roughly else TOLERANCE,
            basis_size=20 if block.symmetric else 40,
            most_products=max(20_000, block.size // 5),
        )
        return block.norm - values, vectors

    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        """Whether a search that got as far as `values` has passed everything below the wanted ones."""
        return bool(values.real.max() >= wanted[-1].real + slack)


class ShiftInvert:
    """Arnoldi or Lanczos on the inverse. It finds eigenvalues by distance from a shift below them all."""

    def __init__(self, block: Block) -> None:
        self.block = block
        # About a hundredth of the first gap. Nearer, and the first eigenvalue drowns the others in rounding.
        typical = np.median(block.diagonal - block.sums[0].clip(max=0))
        self.shift = block.floor - max(0.1 * typical / block.extent.depth**2, 1e-13 * block.norm)
        self.factors = factorise(block.matrix - self.shift * sparse.eye_array(block.size))

    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        values, vectors = arpack(
            self.factors.solve,
            self.block.size,
            count,
            "modulus",
            symmetric=self.block.symmetric,
            known=known,
            tolerance=1e-3 if roughly else TOLERANCE,
            basis_size=10 if roughly else 20,
            most_products=3_000,
        )
        if not roughly:
            # One more solve damps the rounding noise that the large first eigenvalue leaves in the others.
            solved = self.factors.solve(np.hstack([vectors.real, vectors.imag]))
            vectors = (solved[:, : values.size] + 1j * solved[:, values.size :]) / values
        return self.shift + 1 / values, vectors

    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        """Nearest to the shift is not smallest in real part, so the search must cover a wider disc."""
        block = self.block
        real = wanted[-1].real - self.shift
        imaginary = 0.0
        if not block.symmetric and wanted.size > 1:
            imaginary = np.sqrt(2 * (block.diagonal.max() - block.floor) * real)  # Gershgorin's bound
            if not block.circulates:
                slope = (np.abs(wanted.imag) / (wanted.real - self.shift)).max()
                imaginary = min(imaginary, real * max(0.75, 2 * slope))
        return bool(np.abs(values - self.shift).max() >= np.hypot(real, imaginary) + slack)


def lowest_eigenpairs(matrix: Sparse, count: int, *, symmetric: bool, solver: Solver = "auto") -> Eigenpairs:
    """The `count` lowest eigenpairs, or all if there are fewer, then any further copies of the last.

    `solver` forces the dense or the sparse path, for checking one against the other.
    """
    block = Block(matrix, symmetric)
    if wants_sparse(solver, block.size, LARGEST_DENSE_SYMMETRIC if symmetric else LARGEST_DENSE):
        for strategy in _strategies(block):
            with suppress(NoConvergence):
                return _with_fixed_bases(_search(block, strategy, count), block.norm)
        refuse_if_too_large_for_dense(block.size, solver)
    pairs = dense_eigenpairs(matrix.toarray(), symmetric, block.norm)
    return _with_fixed_bases(_through_ties(pairs, count, block.norm), block.norm)


def wants_sparse(solver: Solver, size: int, largest_dense: int) -> bool:
    return solver == "sparse" or (solver == "auto" and size > largest_dense)


def refuse_if_too_large_for_dense(size: int, solver: Solver) -> None:
    """After the sparse strategies have failed, dense algebra is the faster way only up to a point."""
    if size > LARGEST_DENSE_FALLBACK and solver != "dense":
        raise UserError(f"The eigenvalues of a group of {size:,} nodes lie too close together to separate.")


def _strategies(block: Block) -> Iterator[Products | ShiftInvert]:
    # Shift-invert gains only from a shift just below the spectrum, which uneven adjacency sums don't give.
    floor_is_tight = block.diagonal.any() or any(np.ptp(sums) < 1e-9 * block.norm for sums in block.sums)
    invert_first = floor_is_tight and block.extent.is_spread_out and block.extent.can_factorise
    if invert_first:
        yield ShiftInvert(block)
    yield Products(block)
    if not invert_first and block.extent.can_factorise:
        yield ShiftInvert(block)


def _search(block: Block, strategy: Products | ShiftInvert, count: int) -> Eigenpairs:
    """Grow an invariant subspace until a fresh start finds nothing lower outside it.

    One Krylov run sees a single copy of a repeated eigenvalue, and can miss one in a crowd.
    """
    basis: Floats = np.empty((block.size, 0))
    batch = count if block.symmetric or count == 1 else 2 * count
    previous = np.inf
    while basis.shape[1] + batch <= LARGEST_BASIS:
        values, vectors = strategy.find(batch, basis)
        basis = extended_basis(basis, vectors)
        pairs = _through_ties(block.ritz_pairs(basis), count, block.norm)
        if not block.is_solved_by(pairs):
            break
        if count == 1:
            return pairs  # the lowest eigenvalue is real and simple (Perron-Frobenius)
        if len(pairs) >= count:
            wanted = pairs.values[:count]
            last, tie = wanted[-1].real, tie_tolerance(wanted[-1], block.norm)
            if last >= previous - tie and strategy.is_past(values, wanted, -tie):
                return pairs
            spread = max(last - wanted[0].real, tie)
            if strategy.is_past(strategy.find(1, basis, roughly=spread)[0], wanted, 2e-3 * spread):
                return pairs
            previous = last
        batch = max(2, basis.shape[1] // 2)
    raise NoConvergence


def _through_ties(pairs: Eigenpairs, count: int, norm: float) -> Eigenpairs:
    last = pairs.values[:count][-1].real
    return pairs.lowest(int(np.count_nonzero(pairs.values.real <= last + tie_tolerance(last, norm))))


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
