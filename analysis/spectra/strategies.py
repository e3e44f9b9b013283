"""Ways to find the lowest eigenpairs of a block. Each gives them, or raises NoConvergence."""

from abc import ABC, abstractmethod

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Numbers
from analysis.spectra.block import Block
from analysis.spectra.davidson import davidson
from analysis.spectra.dense import Eigenpairs, tie_tolerance
from analysis.spectra.krylov import TOLERANCE, NoConvergence, arpack, extended_basis, ritz_values
from analysis.spectra.linear import factorise
from analysis.spectra.multigrid import balanced
from analysis.spectra.products import product_with

LARGEST_BASIS = 300
WIDE_SEARCH = 60


class KrylovSearch(ABC):
    """Grows an invariant subspace until a fresh start finds nothing lower outside it.

    One Krylov run sees a single copy of a repeated eigenvalue, and can miss one in a crowd.
    """

    def __init__(self, block: Block) -> None:
        self.block = block

    @abstractmethod
    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        """More eigenpairs. With `roughly`, only to a thousandth of that distance."""

    @abstractmethod
    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        """Whether a search that got as far as `values` has passed everything below the wanted ones."""

    def lowest(self, count: int) -> Eigenpairs:
        block = self.block
        basis: Floats = np.empty((block.size, 0))
        batch = count if block.symmetric or count == 1 else 2 * count
        previous = np.inf
        while basis.shape[1] + batch <= LARGEST_BASIS:
            values, vectors = self.find(batch, basis)
            basis = extended_basis(basis, vectors)
            pairs = block.ritz_pairs(basis).through_ties(count, block.norm)
            if not block.is_solved_by(pairs):
                break
            if count == 1:
                return pairs  # the lowest eigenvalue is real and simple (Perron-Frobenius)
            if len(pairs) >= count:
                wanted = pairs.values[:count]
                last, tie = wanted[-1].real, tie_tolerance(wanted[-1], block.norm)
                if last >= previous - tie and self.is_past(values, wanted, -tie):
                    return pairs
                spread = max(last - wanted[0].real, tie)
                if self.is_past(self.find(1, basis, roughly=spread)[0], wanted, 2e-3 * spread):
                    return pairs
                previous = last
            batch = max(2, basis.shape[1] // 2)
        raise NoConvergence


class Products(KrylovSearch):
    """Arnoldi or Lanczos on products with the matrix: best where the network is a few steps across."""

    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        block = self.block
        values, vectors = arpack(
            lambda x: block.norm * x - block.product(x),
            block.size,
            count,
            "real part",
            symmetric=block.symmetric,
            known=known,
            tolerance=max(TOLERANCE, 1e-3 * roughly / block.norm) if roughly else TOLERANCE,
            basis_size=(8 if roughly else 20) if block.symmetric else 40,
            most_products=max(20_000, block.size // 5),
        )
        return block.norm - values, vectors

    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        return bool(values.real.max() >= wanted[-1].real + slack)


class Powers(KrylovSearch):
    """Arnoldi on a power of (c − M), with c at the right edge of the spectrum.

    A random digraph's eigenvalues crowd the rim of a disc and take thousands of products to tell apart.
    Products are cheap beside Arnoldi's orthogonalising, so each step takes several.
    """

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        outline = ritz_values(block.product, block.size, min(24, block.size - 1))
        self.centre = outline.real.max() + 0.05 * np.ptp(outline.real)
        distances = np.sort(np.abs(self.centre - outline))
        if distances.size < 3:
            raise NoConvergence
        # The first eigenvalue stands far out, and its power must not drown the others.
        self.power = int(np.clip(np.log(1e4) / np.log(1e-9 + distances[-1] / distances[-2]), 1, 16))
        self.radius = distances[-2]
        self.step = product_with(
            ((self.centre * sparse.eye_array(block.size) - block.matrix) / self.radius).tocsr()
        )

    def _raised(self, x: Floats) -> Floats:
        for _ in range(self.power):
            x = self.step(x)
        return x

    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        vectors = arpack(
            self._raised,
            self.block.size,
            count,
            "modulus",
            symmetric=False,
            known=known,
            tolerance=max(TOLERANCE, 1e-3 * roughly / self.radius) if roughly else TOLERANCE,
            basis_size=40,
            most_products=max(3_000, self.block.size // 20),
        )[1]
        return np.einsum("ij,ij->j", vectors.conj(), self.block.image(vectors)), vectors

    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        """An eigenvalue to the left of the last wanted one is further from c than that one's real part."""
        return bool(np.abs(self.centre - values).min() <= self.centre - wanted[-1].real - slack)


class ShiftInvert(KrylovSearch):
    """Arnoldi or Lanczos on the inverse. It finds eigenvalues by distance from a shift below them all."""

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        self.factors = factorise(block.matrix - block.shift * sparse.eye_array(block.size))
        self.has_searched_widely = False

    def find(self, count: int, known: Floats, roughly: float | None = None) -> tuple[Numbers, Numbers]:
        # In a large network, Gershgorin's disc can hold thousands of eigenvalues.
        self.has_searched_widely = known.shape[1] > WIDE_SEARCH and self.block.size > 50 * WIDE_SEARCH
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
        return self.block.shift + 1 / values, vectors

    def is_past(self, values: Numbers, wanted: Numbers, slack: float) -> bool:
        """Nearest to the shift is not smallest in real part, so the search must cover a wider disc."""
        block = self.block
        real = wanted[-1].real - block.shift
        imaginary = 0.0
        if not block.symmetric and wanted.size > 1:
            imaginary = np.sqrt(2 * (block.diagonal.max() - block.floor) * real)  # Gershgorin's bound
            if not block.circulates or self.has_searched_widely:
                slope = (np.abs(wanted.imag) / (wanted.real - block.shift)).max()
                imaginary = min(imaginary, real * max(0.75, 2 * slope))
        return bool(np.abs(values - block.shift).max() >= np.hypot(real, imaginary) + slack)


class Preconditioned:
    """Davidson with multigrid, whose work grows in step with the network: for large flocks and meshes."""

    def __init__(self, block: Block) -> None:
        self.block = block

    def lowest(self, count: int) -> Eigenpairs:
        block = self.block
        order = block.extent.order  # neighbours end up near each other in memory
        shifted = (block.matrix - block.shift * sparse.eye_array(block.size))[order][:, order]
        matrix, scale, inverse = balanced(shifted, block.symmetric)
        found = davidson(
            product_with(matrix), inverse, block.size, count, symmetric=block.symmetric, norm=block.norm
        )
        vectors = np.empty_like(found.vectors)
        vectors[order] = found.vectors * scale[:, None]
        pairs = Eigenpairs(found.values + block.shift, vectors / np.linalg.norm(vectors, axis=0))
        if not block.is_solved_by(pairs):
            raise NoConvergence
        return pairs.through_ties(count, block.norm)
