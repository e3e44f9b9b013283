"""The lowest eigenvalue of each strong component of a Laplacian with something added to its diagonal.

Such a block has one real eigenvalue below all the others, with positive left and right vectors. For any
positive x it lies between the smallest and the largest of (Mx)ᵢ/xᵢ (Collatz and Wielandt), so each answer
here is bracketed, which a small residual would not do for a matrix far from normal.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.special import softmax

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.threads import one_blas_thread
from analysis.spectra.anchored import anchored_lowest
from analysis.spectra.bracket import Bracket
from analysis.spectra.inverse import fills_in
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.linear import Extent, factorise
from analysis.spectra.structure import Blocks, entry_rows, keep_entries

LARGEST_ALWAYS_FACTORISED = 300
MOST_SOLVES = 600
UNDERFLOW = 1e-250
TOLERANCE = 1e-10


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
        self._groups: list[_Factorised | _Iterated] = [_Iterated(self, blocks.members(one)) for one in dense]
        self._groups += [_Factorised(self, rest)] if rest.size else []
        self._last: tuple[Floats, float, float] | None = None

    @property
    def size(self) -> int:
        return int(self.leak.size)

    @one_blas_thread()
    def lowest(self, added: Floats, tolerance: float = TOLERANCE) -> Perron:
        """For L + diag(`added`). `tolerance` is the vectors'."""
        values, gradient = np.empty(self.blocks.count), np.empty(self.size)
        for group in self._groups:
            row_sums = (self.leak + added)[group.nodes]
            values[group.numbers], gradient[group.nodes] = group.lowest(row_sums, tolerance)
        return Perron(values, gradient)

    @one_blas_thread()
    def least(self, added: Floats, tolerance: float = TOLERANCE) -> float:
        """The least of the values. Each lies between its block's row sums, so some need no solve."""
        blocks, row_sums = self.blocks, self.leak + added
        if self._last and self._last[1] == tolerance and np.array_equal(self._last[0], row_sums):
            return self._last[2]
        least = np.maximum.reduceat(row_sums[blocks.order], blocks.starts[:-1]).min()
        for group in reversed(self._groups):
            if row_sums[group.nodes].min() < least:
                least = min(least, group.least(row_sums[group.nodes], tolerance))
        self._last = row_sums, tolerance, float(least)
        return float(least)


class _Iterated:
    """One large block whose LU factors would be nearly dense."""

    def __init__(self, whole: BlockLaplacian, nodes: Ints) -> None:
        self.nodes, self.numbers = nodes, whole.blocks.of_node[nodes[:1]]
        self.links = whole.links[nodes][:, nodes]
        self.logs = np.zeros((2, nodes.size))
        self._factorised = partial(_Factorised, whole, nodes)
        self.fallback: _Factorised | None = None

    @cached_property
    def brackets(self) -> list[Bracket]:
        """For the right vector and the left."""
        return [Bracket(links) for links in (self.links, self.links.T.tocsr())]

    def least(self, row_sums: Floats, tolerance: float) -> float:
        if not self.fallback:
            with suppress(NoConvergence):
                value, self.logs[0] = self.brackets[0].lowest(row_sums, self.logs[0], _accuracy(tolerance))
                return value
        return self._fall_back().least(row_sums, tolerance)

    def lowest(self, row_sums: Floats, tolerance: float) -> tuple[Floats, Floats]:
        value = self.least(row_sums, tolerance)
        if not self.fallback:
            column_sums = row_sums + (self.links.sum(axis=1) - self.links.sum(axis=0))
            with suppress(NoConvergence):
                self.logs[1] = self.brackets[1].lowest(column_sums, self.logs[1], tolerance)[1]
                # Heavy edges round the column sums, so the left vector must also agree with the row sums.
                if abs(softmax(self.logs[1]) @ row_sums - value) <= 1e3 * tolerance * abs(value):
                    return np.array([value]), softmax(self.logs.sum(axis=0))
        return self._fall_back().lowest(row_sums, tolerance)

    def _fall_back(self) -> "_Factorised":
        if not Extent.of(self.links).can_factorise:
            raise UserError(f"The rate of a group of {self.nodes.size:,} nodes did not converge.")
        self.fallback = self.fallback or self._factorised()
        return self.fallback


class _Factorised:
    """Blocks that are solved together by sparse LU, with their nodes block by block."""

    def __init__(self, whole: BlockLaplacian, nodes: Ints) -> None:
        self.nodes = nodes
        self.numbers, self.starts, self.block = np.unique(
            whole.blocks.of_node[nodes], return_index=True, return_inverse=True
        )
        self.links = whole.links[nodes][:, nodes]
        self.strengths = out_strengths(self.links)
        self.matrix = sparse.csc_array(sparse.eye_array(nodes.size) - self.links)
        self.on_diagonal = np.flatnonzero(self.matrix.data > 0)
        self.vectors: Floats = np.ones((2, nodes.size))

    def least(self, row_sums: Floats, tolerance: float) -> float:
        return float(self.lowest(row_sums, tolerance)[0].min())

    def lowest(self, row_sums: Floats, tolerance: float) -> tuple[Floats, Floats]:
        self.vectors, unsettled = self._inverse_iteration(row_sums, tolerance)
        values, gradient = self._from_vectors(self.vectors, row_sums)
        floor, ceiling = (extreme.reduceat(row_sums, self.starts) for extreme in (np.minimum, np.maximum))
        values = values.clip(floor, ceiling)
        # The LU sees a rounded diagonal, which matters to a value that is far below it.
        rounding = 1e-15 * self._felt(self.strengths + row_sums, self.vectors)
        is_doubtful = unsettled | ~(rounding <= 100 * tolerance * np.abs(values))
        for block in np.flatnonzero(is_doubtful & (floor < ceiling)):
            own = slice(*np.searchsorted(self.block, [block, block + 1]))
            try:
                values[block], gradient[own] = anchored_lowest(self.links[own, own], row_sums[own])
            except NoConvergence:
                raise UserError(
                    "The rate can't be found accurately in floating point: the weights differ too widely."
                ) from None
        return values, gradient

    def _from_vectors(self, vectors: Floats, row_sums: Floats) -> tuple[Floats, Floats]:
        """The two-sided Rayleigh quotient. Lx is summed from differences, so heavy edges don't cancel."""
        right, left = vectors
        rows = entry_rows(self.links)
        pulls = np.bincount(rows, self.links.data * (right[rows] - right[self.links.indices]), right.size)
        overlap = np.add.reduceat(left * right, self.starts)
        values = np.add.reduceat(left * (pulls + row_sums * right), self.starts) / overlap
        return values, left * right / overlap[self.block]

    def _felt(self, diagonal: Floats, vectors: Floats) -> Floats:
        """Each block's mean diagonal, weighted by how much its eigenvalue feels each entry."""
        weights = (vectors[0] * vectors[1]).clip(UNDERFLOW)
        return np.add.reduceat(weights * diagonal, self.starts) / np.add.reduceat(weights, self.starts)

    def _inverse_iteration(self, row_sums: Floats, tolerance: float) -> tuple[Floats, Bools]:
        """The vectors, and the blocks where they did not settle.

        This is Noda's iteration: the shift follows the bracket's lower end, whenever progress is slow.
        """
        diagonal = self.strengths + row_sums
        low = np.minimum.reduceat(row_sums, self.starts)
        vectors, factors, width, age = self.vectors, None, np.full(low.size, np.inf), 0
        for _ in range(MOST_SOLVES):
            norm = self._felt(diagonal, vectors)
            norm[norm == 0] = 1
            if factors is None:
                shift = low - 3e-14 * norm
                self.matrix.data[self.on_diagonal] = diagonal * (1 + 1e-15) - shift[self.block]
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
                break
            if age >= 4 and (width > 0.5 * before)[unsettled].any():
                factors = None
        return vectors, unsettled


def _accuracy(tolerance: float) -> float:
    """What a bracket must reach for its value to be as good as a Rayleigh quotient of such vectors."""
    return max(1e-9, tolerance / 1e3)
