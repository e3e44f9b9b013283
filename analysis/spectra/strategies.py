"""Krylov searches for the lowest eigenpairs of a block, each on its own transform of the matrix."""

from contextlib import suppress

import numpy as np

from analysis.core.arrays import Floats, Numbers
from analysis.spectra.block import Block
from analysis.spectra.completeness import OutsideCircle, Rectangle, direction_below, missed_in
from analysis.spectra.krylov import NoConvergence, Operator, arpack, chebyshev, outside, ritz_values
from analysis.spectra.linear import SMALLEST_MULTIGRID, IterativeSolver, factorise
from analysis.spectra.products import product_with
from analysis.spectra.search import KrylovSearch

LARGEST_GAIN = 1e4
"""How far a polynomial may lift the first eigenvalue above the others, before its rounding drowns them."""
HIGHEST_DEGREE = 16


class Products(KrylovSearch):
    """Arnoldi or Lanczos on products with the matrix, which meets the eigenvalues by real part."""

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        self.most_products = max(20_000, block.size // 5)

    def _flipped(self, x: Floats) -> Floats:
        return self.block.norm * x - self.block.product(x)

    def find(self, count: int, known: Floats) -> Numbers:
        return arpack(
            self._flipped,
            self.block.size,
            count,
            "real part",
            symmetric=self.block.symmetric,
            known=known,
            basis_size=20 if self.block.symmetric else 40,
            most_products=self.most_products,
        )[1]

    def missed(self, known: Floats, values: Numbers, line: float) -> Numbers | None:
        block = self.block
        if block.symmetric:
            lower = direction_below(line, block.product, known, None, self.most_products)
            return None if lower is None else known[:, :0]

        def flip(points: Numbers) -> Numbers:
            return block.norm - points

        region = Rectangle(*_bounds(block, values, line), flip, flip)
        return missed_in(region, self._flipped, known, steps=60, runs=50)


class Chebyshev(Products):
    """Lanczos on a Chebyshev polynomial that is small on all but the low end of a symmetric spectrum.

    Products are cheap beside the orthogonalising, so each step takes several.
    """

    def find(self, count: int, known: Floats) -> Numbers:
        block, outline = self.block, self.block.density[0]
        low, high = block.value_above(2 * (count + known.shape[1]) + 10), outline[-1] + 0.01 * np.ptp(outline)
        if high - low <= 0.1 * np.ptp(outline) or low <= outline[0]:
            raise NoConvergence
        centre, radius = (high + low) / 2, (high - low) / 2
        degree = min(np.arccosh(LARGEST_GAIN) / np.arccosh((centre - outline[0]) / radius), HIGHEST_DEGREE)
        degree = int(degree - 1) | 1  # odd, so that anything above `high` goes to the far end
        polynomial = chebyshev(product_with(block.shifted(centre) * (-2 / radius)), degree)
        return arpack(
            polynomial,
            block.size,
            count,
            "real part",
            symmetric=True,
            known=known,
            basis_size=30,
            most_products=self.most_products // degree,
        )[1]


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
        lead = np.log(1e-9 + distances[-1] / distances[-2])
        self.power = int(np.clip(np.log(LARGEST_GAIN) / lead, 1, HIGHEST_DEGREE))
        self.radius = distances[-2]
        self.step = product_with(block.shifted(self.centre) / -self.radius)
        self.most_products = max(3_000, block.size // 20)

    def _raised(self, x: Floats) -> Floats:
        for _ in range(self.power):
            x = self.step(x)
        return x

    def find(self, count: int, known: Floats) -> Numbers:
        return arpack(
            self._raised,
            self.block.size,
            count,
            "modulus",
            symmetric=False,
            known=known,
            basis_size=40,
            most_products=self.most_products,
        )[1]

    def missed(self, known: Floats, values: Numbers, line: float) -> Numbers | None:
        """An eigenvalue left of the line is further from c than the line is."""
        if line >= self.centre:
            raise NoConvergence
        region = OutsideCircle(((self.centre - line) / self.radius) ** self.power)
        return missed_in(region, self._raised, known, steps=60, runs=self.most_products // 120)


class ShiftInvert(KrylovSearch):
    """Arnoldi or Lanczos on the inverse, which meets the eigenvalues by distance from a shift below them all.

    A slow rotating mode is far from the shift. It is the test for missed eigenvalues that finds those.
    """

    patience = 80
    """About how many solves another shift costs."""
    basis_size = 20

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        if not self._move_to(block.shift) and not self._move_to(block.floor - 1e-6 * block.norm):
            raise NoConvergence
        self.distant: tuple[float, Operator] | None = None

    def _inverse(self, shift: float) -> Operator:
        return factorise(self.block.shifted(shift)).solve

    def _move_to(self, shift: float, passed: int = 0) -> bool:
        """Take this shift if exactly `passed` eigenvalues are below it. Only a symmetric block can pass any.

        The inverse is positive if there are none, and each gives a negative pivot (Sylvester).
        """
        with suppress(np.linalg.LinAlgError):
            if passed:
                factors = factorise(self.block.shifted(shift))
                inverse, fits = factors.solve, np.count_nonzero(factors.U.diagonal() < 0) == passed
            else:
                inverse = self._inverse(shift)
                fits = (inverse(np.ones(self.block.size)) > 0).all()
            if fits:
                self.shift, self.inverse = shift, inverse
                return True
        return False

    def _move_closer(self, known: Floats) -> bool:
        """From too far away, the lowest eigenvalues outside `known` all look alike."""
        block = self.block
        outline = ritz_values(lambda x: outside(known, self.inverse(outside(known, x))), block.size, 20)
        nearest = np.sort(np.abs(outline))[::-1]
        if nearest[:3][-1] < nearest[0] / 2:
            return False
        distance = 1 / nearest[0]
        gaps = [gap for gap in distance * np.array([0.002, 0.03, 0.3]) if gap > block.least_shift]
        return any(self._move_to(self.shift + distance - gap, known.shape[1]) for gap in gaps)

    def find(self, count: int, known: Floats) -> Numbers:
        while self.block.symmetric or not known.size:
            with suppress(NoConvergence):
                return self._nearest(count, known, most_solves=2 * self.patience + 10 * count)
            if not self._move_closer(known):
                # With a lone eigenvalue known, the shift can move past it to the crowd beyond.
                count = 1 if self.block.symmetric else count
                break
        return self._nearest(count, known, most_solves=3_000)

    def _nearest(self, count: int, known: Floats, most_solves: int) -> Numbers:
        values, vectors = arpack(
            self.inverse,
            self.block.size,
            count,
            "modulus",
            symmetric=self.block.symmetric,
            known=known,
            basis_size=self.basis_size,
            most_products=most_solves,
        )
        # One more solve damps the rounding noise that the large first eigenvalue leaves in the others.
        solved = [
            self.inverse(x.real) + 1j * self.inverse(x.imag) if x.imag.any() else self.inverse(x.real)
            for x in vectors.T
        ]
        return np.column_stack(solved) / values

    def missed(self, known: Floats, values: Numbers, line: float) -> Numbers | None:
        block = self.block
        if block.symmetric:
            lower = direction_below(line, block.product, known, self.inverse, 1_000)
            return None if lower is None else known[:, :0]
        left, right, height = _bounds(block, values, line)

        def seen_from(shift: float, inverse: Operator, steps: int) -> Numbers | None:
            region = Rectangle(left, right, height, lambda z: 1 / (z - shift), lambda mu: shift + 1 / mu)
            return missed_in(region, inverse, known, steps)

        if self.distant is None:
            # In a large block, modes that rotate faster than they decay mean more of them higher up.
            rotates = block.size > SMALLEST_MULTIGRID and (values.imag > values.real - self.shift).any()
            if not rotates and seen_from(self.shift, self.inverse, self.patience) is None:
                return None
            # The top of a tall region is resolved much sooner from a shift on the scale of its height.
            shift = self.shift - np.sqrt(height * (values.real.max() - self.shift))
            self.distant = shift, self._inverse(shift)
        return seen_from(*self.distant, 300)


class IteratedShiftInvert(ShiftInvert):
    """The same with iterative solves, where LU factors would be too large."""

    patience = 250
    basis_size = 50  # beside such dear solves, a long basis costs nothing

    def _inverse(self, shift: float) -> Operator:
        return IterativeSolver(self.block.shifted(shift), self.block.extent)


def _bounds(block: Block, values: Numbers, line: float) -> tuple[float, float, float]:
    """The left, right and height of a rectangle that holds every eigenvalue left of `line`."""
    lowest = values[0].real - 1e-3 * (line - values[0].real)
    return lowest, line, block.height(lowest, line)
