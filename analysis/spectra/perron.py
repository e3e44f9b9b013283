"""The lowest eigenvalue of each strong component of a Laplacian with something added to its diagonal.

Such a block has one real eigenvalue below all the others, with positive left and right vectors. For any
positive x it lies between the smallest and the largest of (Mx)ᵢ/xᵢ (Collatz and Wielandt), so each answer
here is bracketed, which a small residual would not do for a matrix far from normal.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.arrays import Floats, Ints, Sparse
from analysis.errors import UserError
from analysis.spectra.inverse import fills_in
from analysis.spectra.krylov import NoConvergence, arpack
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.linear import Extent, factorise
from analysis.spectra.structure import Blocks, entry_rows, keep_entries

LARGEST_ALWAYS_FACTORISED = 300
MOST_SOLVES = 600
UNDERFLOW = 1e-250


@dataclass(frozen=True, eq=False)
class Perron:
    """One of `values` a block. `gradient[i]` is the slope of node i's block's value in diagonal entry i."""

    values: Floats
    gradient: Floats


class BlockLaplacian:
    """A Laplacian's diagonal blocks: the `links` inside strong components, and each node's `leak` out.

    `lowest` starts from the vectors that it found last, which suits an optimiser's nearby calls.
    """

    def __init__(self, following: Sparse) -> None:
        self.blocks = blocks = Blocks.of(following)
        inside = blocks.of_node[entry_rows(following)] == blocks.of_node[following.indices]
        self.links = keep_entries(following, inside)
        self.leak = out_strengths(keep_entries(following, ~inside))
        large = np.flatnonzero(blocks.sizes > LARGEST_ALWAYS_FACTORISED).tolist()
        dense = [block for block in large if fills_in(blocks.diagonal_block(self.links, block))]
        rest = blocks.order[~np.isin(blocks.of_node[blocks.order], dense)]
        self._groups = [_Group(self, blocks.members(block), by_products=True) for block in dense]
        self._groups += [_Group(self, rest, by_products=False)] if rest.size else []

    @property
    def size(self) -> int:
        return int(self.leak.size)

    def lowest(self, added: Floats, tolerance: float = 1e-10) -> Perron:
        """For L + diag(`added`). The values are far more accurate than `tolerance`, which is the vectors'."""
        values, gradient = np.empty(self.blocks.count), np.empty(self.size)
        for group in self._groups:
            row_sums = (self.leak + added)[group.nodes]
            values[group.numbers], gradient[group.nodes] = group.lowest(row_sums, tolerance)
        return Perron(values, gradient)


class _Group:
    """Blocks that are solved together, with their nodes block by block."""

    def __init__(self, whole: BlockLaplacian, nodes: Ints, *, by_products: bool) -> None:
        self.nodes, self.by_products = nodes, by_products
        self.numbers, self.starts, self.block = np.unique(
            whole.blocks.of_node[nodes], return_index=True, return_inverse=True
        )
        self.links = whole.links[nodes][:, nodes]
        self.strengths = out_strengths(self.links)
        self.matrix = sparse.csc_array(sparse.eye_array(nodes.size) - self.links)
        self.on_diagonal = np.flatnonzero(self.matrix.data > 0)
        self.vectors: Floats = np.ones((2, nodes.size))

    def lowest(self, row_sums: Floats, tolerance: float) -> tuple[Floats, Floats]:
        if self.by_products:
            with suppress(NoConvergence):
                return self._from_vectors(self._arnoldi(row_sums), row_sums)
            if not Extent.of(self.links).can_factorise:
                raise UserError(f"The rate of a group of {self.nodes.size:,} nodes did not converge.")
            self.by_products = False
        self.vectors = self._inverse_iteration(row_sums, tolerance)
        return self._from_vectors(self.vectors, row_sums)

    def _from_vectors(self, vectors: Floats, row_sums: Floats) -> tuple[Floats, Floats]:
        """The two-sided Rayleigh quotient. Lx is summed from differences, so heavy edges don't cancel."""
        right, left = vectors
        rows = entry_rows(self.links)
        pulls = np.bincount(rows, self.links.data * (right[rows] - right[self.links.indices]), right.size)
        overlap = np.add.reduceat(left * right, self.starts)
        values = np.add.reduceat(left * (pulls + row_sums * right), self.starts) / overlap
        floor, ceiling = (extreme.reduceat(row_sums, self.starts) for extreme in (np.minimum, np.maximum))
        return values.clip(floor, ceiling), left * right / overlap[self.block]

    def _arnoldi(self, row_sums: Floats) -> Floats:
        diagonal = self.strengths + row_sums
        top = diagonal.max()

        def vector_of(links: Sparse) -> Floats:
            def product(x: Floats) -> Floats:
                return (top - diagonal) * x + links @ x

            found = arpack(product, diagonal.size, 1, "real part", symmetric=False, most_products=3_000)
            return np.abs(found[1][:, 0]).clip(UNDERFLOW)

        right = vector_of(self.links)
        ratios = diagonal - self.links @ right / right
        if not np.ptp(ratios) <= 1e-7 * abs(ratios.max()) + 1e-11 * top:
            raise NoConvergence
        return np.array([right, vector_of(self.links.T)])

    def _inverse_iteration(self, row_sums: Floats, tolerance: float) -> Floats:
        """Noda's iteration: the shift follows the bracket's lower end, whenever progress is slow."""
        diagonal = self.strengths + row_sums
        norm = np.maximum.reduceat(diagonal, self.starts)
        norm[norm == 0] = 1
        low = np.minimum.reduceat(row_sums, self.starts)
        vectors, factors, width, age = self.vectors, None, np.full(norm.size, np.inf), 0
        for _ in range(MOST_SOLVES):
            if factors is None:
                shift = low - 3e-14 * norm
                self.matrix.data[self.on_diagonal] = diagonal - shift[self.block]
                factors, age = factorise(self.matrix), 0
            solved = np.abs([factors.solve(vectors[0]), factors.solve(vectors[1], "T")]).clip(1e-300)
            ratios = vectors / solved
            lows = np.minimum.reduceat(ratios, self.starts, axis=1)
            highs = np.maximum.reduceat(ratios * (vectors > UNDERFLOW), self.starts, axis=1)
            vectors = (solved / np.maximum.reduceat(solved, self.starts, axis=1)[:, self.block]).clip(
                UNDERFLOW
            )
            low = np.maximum(low, shift + lows.max(axis=0))
            before, width, age = width, (highs - lows).max(axis=0), age + 1
            # With the shift at the eigenvalue, a narrow bracket says little about the vectors.
            settled = width <= tolerance * highs.max(axis=0)
            unsettled = ~settled & ((width > 1e-14 * norm) | (age < 3))
            if not unsettled.any():
                return vectors
            if age >= 4 and (width > 0.5 * before)[unsettled].any():
                factors = None
        raise UserError(
            "The rate can't be found accurately in floating point: the weights differ too widely."
        )
