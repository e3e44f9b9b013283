"""The second eigenpair of the symmetric part of a walk's Diplacian, and whether it is repeated."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from analysis.core.arrays import Bools, Floats, Sparse
from analysis.core.threads import one_blas_thread
from analysis.spectra.block import RESIDUAL_LIMIT
from analysis.spectra.completeness import direction_below
from analysis.spectra.davidson import davidson
from analysis.spectra.dense import oriented
from analysis.spectra.krylov import TOLERANCE, NoConvergence, Operator, arpack, chebyshev, ritz_values
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.linear import SMALLEST_MULTIGRID, Extent, factorise
from analysis.spectra.lowest import (
    LARGEST_DENSE_SYMMETRIC,
    Solver,
    refuse_if_too_large_for_dense,
    wants_sparse,
)
from analysis.spectra.multigrid import Multigrid
from analysis.spectra.perron import BlockLaplacian
from analysis.spectra.products import product_with, with_progress
from analysis.spectra.structure import Blocks

TIE = 1e-10
"""Eigenvalues this close count as one repeated eigenvalue."""
ROUGH_TOLERANCE = 1e-7
SHIFT_MARGIN = 1e-7
FEW_PRODUCTS = 600
MANY_PRODUCTS = 40_000
DEEPEST_PROJECTED = 200


@dataclass(frozen=True)
class Fiedler:
    """The second smallest eigenvalue of the symmetric part of the Diplacian, and its unit vector."""

    value: float
    vector: Floats
    repeated: bool

    @property
    def in_a(self) -> Bools:
        """Side A of the minimum cut. An entry that is zero but for rounding goes to side B."""
        return self.vector > (1e-8 if self.repeated else 1e-11) * self.vector.max()


class SymmetricDiplacian:
    """S = I − `links` − (uvᵀ + vuᵀ)/2, with u = `root`·`jump` and v = 1/`root`. Its null vector is `root`."""

    def __init__(self, links: Sparse, root: Floats, jump: Floats) -> None:
        self.links, self.root, self.size = links, root, root.size
        # The third term is the one that moves the null vector.
        self.left = np.array([root * jump / 2, 0.5 / root, -2 * root]).T
        self.right = np.array([1 / root, root * jump, root])
        self._along_links = with_progress(product_with(links), self.size, "the Fiedler vector")

    def fiedler(self, solver: Solver) -> Fiedler:
        if wants_sparse(solver, self.size, LARGEST_DENSE_SYMMETRIC):
            for strategy in self._strategies():
                with suppress(NoConvergence), one_blas_thread():
                    return self._from_vectors(strategy())
            refuse_if_too_large_for_dense(self.size, solver)
        values, vectors = np.linalg.eigh(self._deflated(np.eye(self.size)))
        space = vectors[:, values <= values[0] + TIE]
        return Fiedler(float(values[0]), oriented(space @ (self._guide @ space)), space.shape[1] > 1)

    @cached_property
    def _guide(self) -> Floats:
        """A fixed vector. Its projection on an eigenspace is the same whatever basis a solver finds."""
        return np.random.default_rng(0).standard_normal(self.size)

    def _from_vectors(self, vectors: Floats) -> Fiedler:
        """`vectors` has one column, or two if the eigenvalue is repeated."""
        first = self._checked(vectors[:, 0], repeated=vectors.shape[1] > 1)
        if not first.repeated:
            return first
        # Conjugate gradients finds the guide's part outside the eigenspace, however many copies there are.
        # Across a long network that is too slow, and two are usually all, as in a ring or a square grid.
        if self._extent.depth <= DEEPEST_PROJECTED:
            shifted = linalg.LinearOperator(
                self.links.shape, lambda x: self._deflated(x) - first.value * x, dtype=float
            )
            rounding = 1e-14 * np.linalg.norm(self._guide)
            rest, _ = linalg.cg(
                shifted, shifted @ self._guide, rtol=0, atol=rounding, maxiter=5 * FEW_PRODUCTS
            )
            with suppress(NoConvergence):
                return self._checked(self._guide - rest, repeated=True)
        return self._checked(vectors @ (self._guide @ vectors), repeated=True)

    def _deflated(self, x: Floats) -> Floats:
        """The product with S, once its null vector is moved to 2, the far end of the spectrum."""
        return x - self._along_links(x) - self.left @ (self.right @ x)

    def _checked(self, vector: Floats, *, repeated: bool) -> Fiedler:
        vector = oriented(vector)
        image = self._deflated(vector)
        value = float(vector @ image)
        if not np.linalg.norm(image - value * vector) <= RESIDUAL_LIMIT:
            raise NoConvergence
        return Fiedler(value, vector, repeated)

    def _strategies(self) -> Iterator[Callable[[], Floats]]:
        """Lanczos suits a network that is a few steps across. On others the eigenvalue lies in a crowd."""
        if self.size >= SMALLEST_MULTIGRID and self._extent.is_spread_out:
            yield self._by_multigrid
        if not self._extent.is_spread_out:
            yield partial(
                self._by_polynomial, 5 * FEW_PRODUCTS if self._extent.can_factorise else MANY_PRODUCTS
            )
        yield partial(self._by_products, FEW_PRODUCTS)
        by_inverse = [self._by_inverse] if self._extent.can_factorise else []
        by_products = [partial(self._by_products, MANY_PRODUCTS)]
        is_sparse_lu = self._extent.width <= self.size / 5
        yield from by_inverse + by_products if is_sparse_lu else by_products + by_inverse

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks.of(self.links)

    @cached_property
    def _extent(self) -> Extent:
        """Of the largest component."""
        return Extent.of(self._blocks.diagonal_block(self.links, int(self._blocks.sizes.argmax())))

    def _by_multigrid(self) -> Floats:
        if self._extent.size < self.size / 2:
            raise NoConvergence
        largest = self._blocks.members(int(self._blocks.sizes.argmax()))[self._extent.order]
        order = np.concatenate([largest, np.setdiff1d(np.arange(self.size), largest, assume_unique=True)])
        links, smooth, back = self.links[order][:, order], self.root[order], np.argsort(order)
        for _ in range(40):
            smooth = 0.3 * smooth + 0.7 * (links @ smooth)
        # The Laplacian of `links` that sends `smooth` to zero is positive, and like S on slow modes.
        levels = (links @ smooth) / smooth
        shift = 1 / self._extent.depth**2 + np.subtract(*np.quantile(levels, [0.75, 0.25]))
        rough = Multigrid(sparse.diags_array(levels + shift, format="csr") - links, smooth, symmetric=True)
        found = davidson(
            lambda x: self._deflated(x[back])[order], rough, self.size, 1, symmetric=True, norm=2.0
        )
        return found.vectors[back]

    def _by_products(self, most_products: int) -> Floats:
        return self._lanczos(lambda x: 2 * x - self._deflated(x), lambda value: 2 - value, most_products)

    def _by_polynomial(self, most_products: int) -> Floats:
        """For a simple eigenvalue. Lanczos's own work costs several products, so each step takes several."""
        known = self.root[:, None]
        outline = np.sort(ritz_values(self._deflated, self.size, 20, known).real)
        if outline.size < 20:
            raise NoConvergence
        low, high = outline[1], outline[-1] + 0.02 * np.ptp(outline)
        centre, radius = (high + low) / 2, (high - low) / 2
        left = self.left * [1, 1, centre / 2]  # the null vector goes to the centre, where it can't grow

        def doubled(x: Floats) -> Floats:
            image = self._along_links(x) + left @ (self.right @ x)
            image += (centre - 1) * x
            return np.multiply(image, 2 / radius, out=image)

        degree = 7 if self.size < 50_000 else 15  # odd, so that anything above `high` goes to the far end
        search = partial(arpack, symmetric=True, known=known, most_products=most_products // degree)
        vector = search(chebyshev(doubled, degree), self.size, 1, "real part")[1][:, 0]
        line, known = float(vector @ self._deflated(vector)) + TIE, np.column_stack([known, vector])
        if direction_below(line, self._deflated, known, None, most_products) is not None:
            raise NoConvergence
        return vector[:, None]

    def _by_inverse(self) -> Floats:
        """Shift and invert. By interlacing, S has only its 0 below the lowest eigenvalue of I − `links`."""
        floor = BlockLaplacian(self.links).least(1 - out_strengths(self.links), 1e-5)
        shift = floor - SHIFT_MARGIN
        factors = factorise((1 - shift) * sparse.eye_array(self.size, format="csr") - self.links)
        solved, right = factors.solve(self.left[:, :2]), self.right[:2]
        correction = solved @ np.linalg.inv(np.eye(2) - right @ solved)  # Woodbury's identity

        def inverse(x: Floats) -> Floats:
            x = factors.solve(x)
            return x + correction @ (right @ x)

        return self._lanczos(inverse, lambda value: 1 / (value - shift), FEW_PRODUCTS)

    def _lanczos(
        self, operator: Operator, transformed: Callable[[float], float], most_products: int
    ) -> Floats:
        """`operator` has S's eigenvectors, with eigenvalues that are `transformed` so that the order turns.

        One run sees one copy of an eigenvalue, so a second starts afresh, outside the vector that was found.
        """
        search = partial(
            arpack, operator, self.size, 1, "real part", symmetric=True, most_products=most_products
        )
        vector = search(known=self.root[:, None], basis_size=30)[1][:, 0]
        value = float(vector @ self._deflated(vector))
        known = np.column_stack([self.root, vector])
        for tolerance in (ROUGH_TOLERANCE, TOLERANCE):
            tops, others = search(known=known, tolerance=tolerance, basis_size=30)
            if tops[0] < transformed(value) * (1 - 1e4 * tolerance):
                break  # too far for a copy to hide in the rough vector's error
        gap = others[:, 0] @ self._deflated(others[:, 0]) - value
        if gap < -TIE:
            raise NoConvergence
        return np.column_stack([vector, others]) if gap <= TIE else vector[:, None]
