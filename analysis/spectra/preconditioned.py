"""The lowest eigenpairs of a large block, by Davidson iteration with a rough inverse in place of LU."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.threads import on_threads
from analysis.spectra.block import Block
from analysis.spectra.completeness import direction_below
from analysis.spectra.davidson import MOST_ROUNDS, Davidson
from analysis.spectra.dense import Eigenpairs
from analysis.spectra.krylov import NoConvergence, Operator, extended_basis
from analysis.spectra.multigrid import Multigrid, balanced
from analysis.spectra.products import product_with
from analysis.spectra.search import line_to_clear

SPARE_PAIRS = (0, 1, 3, 8, 20)
USUAL_SLACK = 1.1
"""A flock's eigenvalues are about this many times those of its balanced symmetric part."""


class Preconditioned:
    """With multigrid on a spread-out block, and with a spanning tree on any other symmetric one.

    Outside an invariant subspace, no real part is below the least Rayleigh quotient of the symmetric part
    (Bendixson). Balancing makes that bound close, and spare pairs are added until it clears the wanted ones.
    """

    def __init__(self, block: Block) -> None:
        self.block = block
        inverses: list[Operator]
        if block.extent.is_spread_out:
            self.order, self.shift = block.extent.order, block.shift  # neighbours end up close in memory
            matrix, self.scale, smooth, groups = balanced(
                block.shifted(self.shift)[self.order][:, self.order], block.symmetric
            )
            matrices = [matrix] if block.symmetric else [matrix, (matrix + matrix.T) / 2]
            inverses = on_threads(
                lambda one: Multigrid(one, smooth, groups, symmetric=one is matrices[-1]), matrices
            )
            self.most_rounds = MOST_ROUNDS
        else:
            self.order, self.shift, self.scale = np.arange(block.size), block.tree_shift, np.ones(block.size)
            matrices, inverses = [block.shifted(self.shift)], [block.tree_inverse]
            # Where multigrid is slow, LU takes over. Nothing as good follows the tree.
            self.most_rounds = 10 * MOST_ROUNDS
        products = [product_with(one) for one in matrices]
        self.product, self.symmetric_product = products[0], products[-1]
        self.inverse, self.symmetric_inverse = inverses[0], inverses[-1]

    def lowest(self, count: int, margin: float = 0.0) -> Eigenpairs:
        block = self.block
        search = Davidson(self.product, self.inverse, block.size, symmetric=block.symmetric, norm=block.norm)
        for spare in SPARE_PAIRS:
            found = search.converge(count, spare, self.most_rounds)
            known = found.lowest(max(count + spare, len(found.through_ties(count, block.norm))))
            if count == 1 and not margin:
                return self._restored(known)
            line = line_to_clear(known.values, count, block.norm, margin)
            would_fail = found.values[0].real < line and found.values[-1].real < USUAL_SLACK * line
            if would_fail and not block.symmetric:
                continue
            if (lower := self._below(line, known)) is None:
                return self._restored(known.through_ties(count, block.norm, margin))
            search.include(lower)
        raise NoConvergence

    def _below(self, line: float, known: Eigenpairs) -> Floats | None:
        if line < known.values[0].real:
            return None
        basis = extended_basis(np.empty((self.block.size, 0)), known.vectors)
        return direction_below(line, self.symmetric_product, basis, self.symmetric_inverse, 2_000)

    def _restored(self, found: Eigenpairs) -> Eigenpairs:
        """As eigenpairs of the block itself."""
        vectors = np.empty_like(found.vectors)
        vectors[self.order] = found.vectors * self.scale[:, None]
        pairs = Eigenpairs(found.values + self.shift, vectors / np.linalg.norm(vectors, axis=0))
        if not self.block.solved(pairs).all():
            raise NoConvergence
        return pairs
