"""One strongly connected block of a Z-matrix, and the facts about it that choose a solver.

Nothing off a Z-matrix's diagonal is positive. Laplacians and negated adjacency matrices are Z-matrices.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from analysis.core.arrays import Bools, Floats, Numbers, Sparse
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs
from analysis.spectra.krylov import Operator, ritz_values, spectral_density
from analysis.spectra.linear import SMALL_BLOCK, Extent, tree_inverse
from analysis.spectra.products import product_with
from analysis.spectra.structure import Blocks, dense_rows

RESIDUAL_LIMIT = 1e-10
FEW_CYCLES = 1_000
FEW_HUBS = 100


class Block:
    def __init__(self, matrix: Sparse, symmetric: bool) -> None:
        self._matrix, self.symmetric = matrix, symmetric
        self.size = int(matrix.shape[0])
        self.diagonal: Floats = matrix.diagonal()
        self.product: Operator = product_with(matrix)

    @property
    def matrix(self) -> Sparse:
        return self._matrix

    @cached_property
    def sums(self) -> list[Floats]:
        """Row sums and column sums. Either gives Gershgorin discs."""
        ones = np.ones(self.size)
        return [self.product(ones)] if self.symmetric else [self.product(ones), ones @ self.matrix]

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

    @property
    def is_narrower_than_it_looks(self) -> bool:
        """Whether LU factors stay sparse whatever the extent: in a near-tree, or a mesh round a few hubs."""
        matrix, dense = self.matrix, dense_rows(self.matrix)
        if 0 < dense.sum() <= FEW_HUBS:
            rest = abs(matrix[~dense][:, ~dense])
            parts = Blocks.of(rest)
            extent = Extent.of(parts.diagonal_block(rest, int(parts.sizes.argmax())))
            return extent.size <= SMALL_BLOCK or (extent.is_spread_out and extent.can_factorise)
        if matrix.nnz > 5 * self.size:
            return False
        return bool(sparse.triu(abs(matrix) + abs(matrix.T), 1).nnz - self.size < FEW_CYCLES)

    @property
    def has_uneven_weights(self) -> bool:
        """Whether the links span orders of magnitude, on which multigrid stalls."""
        sample = self.matrix.data[:: 1 + self.matrix.nnz // 20_000]
        light, heavy = np.quantile(-sample[sample < 0], [0.1, 0.9])
        return bool(heavy > 100 * light)

    @property
    def floor_is_tight(self) -> bool:
        """True of a Laplacian, and of an adjacency matrix with even sums. Only then does inverting pay."""
        return bool(self.diagonal.any()) or any(np.ptp(sums) < 1e-9 * self.norm for sums in self.sums)

    @property
    def likely_floor(self) -> float:
        """A symmetric block with a positive diagonal is taken for a Laplacian. Only speed depends on that.

        The sums of a normalised Laplacian hide its floor of 0.
        """
        return max(self.floor, 0.0) if self.symmetric and self.diagonal.min() > 0 else self.floor

    @cached_property
    def shift(self) -> float:
        """Below the floor by about a hundredth of the first gap. Nearer, rounding drowns the later pairs."""
        typical = np.median(self.diagonal - self.sums[0].clip(max=0))
        return self.likely_floor - max(0.1 * typical / self.extent.depth**2, self.least_shift)

    @property
    def least_shift(self) -> float:
        """Any nearer to an eigenvalue, and the shifted matrix is singular in floating point."""
        return 1e-13 * self.norm

    def shifted(self, shift: float) -> Sparse:
        return self.matrix - shift * sparse.eye_array(self.size)

    @property
    def tree_shift(self) -> float:
        """Heavy weights make modes far slower than the depth suggests, so this hugs the floor."""
        return self.likely_floor - 100 * self.least_shift

    @cached_property
    def tree_inverse(self) -> Operator:
        return tree_inverse(self.shifted(self.tree_shift))

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        return spectral_density(self.product, self.size, 40)

    def value_above(self, count: int) -> float:
        """A value with about `count` eigenvalues of a symmetric block below it, or more."""
        values, counts = self.density
        return float(values[min(int(np.searchsorted(np.cumsum(counts), count)) + 1, values.size - 1)])

    def height(self, lowest: float, line: float) -> float:
        """No eigenvalue left of `line` has a larger imaginary part. `lowest` is the first eigenvalue.

        Scaled by the first eigenvector, every Gershgorin disc touches `lowest`. Where hubs make some discs
        huge, the bound halves for as long as another scaling shows that none reaches that high.
        """
        apart = (self.diagonal - line).clip(min=0)
        height = float(np.sqrt(((self.diagonal - lowest) ** 2 - apart**2).max()))
        while self.has_hubs and height > line - lowest and self._is_dominated_by(np.hypot(apart, height / 2)):
            height /= 2
        return height

    def _is_dominated_by(self, diagonal: Floats) -> bool:
        """Whether some scaling makes each row's off-diagonal sum smaller than its entry of `diagonal`."""
        links, scale = sparse.diags_array(self.diagonal) - self.matrix, np.ones(self.size)
        for _ in range(30):
            needed = links @ scale / diagonal
            if (needed < scale).all():
                return True
            scale = 1 + needed
        return False

    @cached_property
    def has_hubs(self) -> bool:
        """Whether a few rows stretch the spectrum so far that products can't resolve its low end."""
        return bool(self.diagonal.max() > 20 * np.median(self.diagonal))

    @cached_property
    def circulates(self) -> bool:
        """Whether flow seems to go round long one-way loops, where multigrid converges too slowly to try."""
        if self.symmetric:
            return False
        matrix, reach = self.matrix.T, self.diagonal - self.sums[1]
        outline = ritz_values(lambda x: (self.diagonal * x - matrix @ x) / reach, self.size, 24)
        # A step of the walk on a ring has its eigenvalues on the unit circle; a flock's hug the real axis.
        # Short loops reach the circle too, but far from 1, where their modes are not slow.
        slow = outline[outline.real > 0.65]
        return bool((slow.imag**2 > 0.4 * (1 - slow.real) + 0.01).any())

    def ritz_pairs(self, basis: Floats) -> Eigenpairs:
        small = dense_eigenpairs(basis.T @ self.product(basis), self.symmetric, self.norm)
        return Eigenpairs(small.values, basis @ small.vectors)

    def image(self, vectors: Numbers) -> Numbers:
        """The product, without making a complex copy of the matrix."""
        real = self.product(vectors.real)
        return real + 1j * self.product(vectors.imag) if vectors.imag.any() else real

    def solved(self, pairs: Eigenpairs) -> Bools:
        """The pairs that pass the residual check."""
        residuals = np.linalg.norm(self.image(pairs.vectors) - pairs.vectors * pairs.values, axis=0)
        return residuals <= RESIDUAL_LIMIT * self.norm


class ImplicitBlock(Block):
    """A symmetric block with a zero diagonal, known by its product. Its matrix is built only if needed."""

    def __init__(self, size: int, product: Operator, build: Callable[[], Sparse]) -> None:
        self.size, self.product, self._build = size, product, build
        self.symmetric, self.diagonal = True, np.zeros(size)

    @cached_property
    def matrix(self) -> Sparse:
        return self._build()
