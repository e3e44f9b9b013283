"""The search for a block's lowest eigenpairs: find some, then show that none lies left of the last."""

from abc import ABC, abstractmethod

import numpy as np

from analysis.core.arrays import Floats, Numbers
from analysis.spectra.block import RESIDUAL_LIMIT, Block
from analysis.spectra.dense import Eigenpairs, tie_tolerance
from analysis.spectra.krylov import NoConvergence, extended_basis, outside

LARGEST_SPARE_BASIS = 300
MOST_ROUNDS = 40


def line_to_clear(values: Numbers, count: int, norm: float, margin: float) -> float:
    """The real part up to which every eigenvalue must be known, if the first `count` of `values` are wanted.

    It lies past the last, so that a copy or a near neighbour is noticed. Once one copy is, the line stops
    just short, because there can be thousands.
    """
    last = values[count - 1]
    tie = tie_tolerance(last, norm)
    if values.size == count:
        return float(last.real + max(tie, margin))
    if (np.abs(values[count:] - last) <= tie).any():
        return float(last.real - max(3 * tie, 1e-7 * (last.real - values[0].real)))
    return float(last.real + max(tie, min(margin, (values[count].real - last.real) / 2)))


class KrylovSearch(ABC):
    """Grows an invariant subspace until nothing lower is left outside it.

    One Krylov run sees a single copy of a repeated eigenvalue, can miss one in a crowd, and need not meet
    them in order of real part.
    """

    def __init__(self, block: Block) -> None:
        self.block = block

    @abstractmethod
    def find(self, count: int, known: Floats) -> Numbers:
        """More vectors, which span an invariant subspace together with `known`."""

    @abstractmethod
    def missed(self, known: Floats, values: Numbers, line: float) -> Numbers | None:
        """None if `known`, whose eigenvalues are `values`, has all those left of `line`.

        Otherwise any vectors that the test came across, as `find` would give them.
        """

    def lowest(self, count: int, margin: float = 0.0) -> Eigenpairs:
        block = self.block
        basis: Floats = np.empty((block.size, 0))
        vectors = self.find(count if block.symmetric or count == 1 else 2 * count, basis)
        for _ in range(MOST_ROUNDS + count):
            basis, pairs = self._grown(basis, vectors)
            vectors = vectors[:, :0]
            if len(pairs) >= count:
                line = line_to_clear(pairs.values, count, block.norm, margin)
                # The lowest eigenvalue is real and simple, and dominant in every search (Perron-Frobenius).
                is_first = (count == 1 and not margin) or line < pairs.values[0].real
                is_all = basis.shape[1] == block.size
                missed = None if is_first or is_all else self.missed(basis, pairs.values, line)
                if missed is None:
                    return pairs.through_ties(count, block.norm, margin)
                vectors = missed
            if basis.shape[1] > LARGEST_SPARE_BASIS + 2 * count:
                break
            if not vectors.size:
                few = 2 if block.symmetric else max(2, basis.shape[1] // 2)
                vectors = self.find(max(few, count - len(pairs)), basis)
        raise NoConvergence

    def _grown(self, basis: Floats, vectors: Numbers) -> tuple[Floats, Eigenpairs]:
        """The basis with what is accurate of `vectors`, and its eigenpairs."""
        block = self.block
        grown = extended_basis(basis, vectors)
        pairs = block.ritz_pairs(grown)
        if not self._is_invariant(grown):
            grown = extended_basis(basis[:, :0], pairs.vectors[:, block.solved(pairs)])
            if grown.shape[1] <= basis.shape[1] or not self._is_invariant(grown):
                raise NoConvergence
            pairs = block.ritz_pairs(grown)
        return grown, pairs

    def _is_invariant(self, basis: Floats) -> bool:
        leaving = np.linalg.norm(outside(basis, self.block.product(basis)), axis=0)
        return bool((leaving <= RESIDUAL_LIMIT * self.block.norm).all())
