"""Block Davidson iteration: the lowest eigenpairs of an operator, given a rough inverse of it."""

from itertools import pairwise

import numpy as np
from scipy import linalg

from analysis.core.arrays import Floats, Numbers
from analysis.core.threads import on_threads
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs
from analysis.spectra.krylov import NoConvergence, Operator

TOLERANCE = 5e-14
SPARE_TOLERANCE = 1e-11
NEXT_PAIR_TOLERANCE = 1e-3
MOST_ROUNDS = 150
MOST_STORED = 30_000_000
PART = 8_000
"""Fewer entries of a vector than this are not worth a thread."""


def davidson(
    operator: Operator, precondition: Operator, size: int, count: int, *, symmetric: bool, norm: float
) -> Eigenpairs:
    """The `count` lowest pairs that the iteration meets, and the next if it is a repeat of the last."""
    pairs = Davidson(operator, precondition, size, symmetric=symmetric, norm=norm).converge(count)
    gap = pairs.values[count].real - pairs.values[count - 1].real
    return pairs if NEXT_PAIR_TOLERANCE * gap <= TOLERANCE * norm else pairs.lowest(count)


class Davidson:
    """An iteration that can be resumed for more pairs.

    The operator's symmetric part should be about positive, or false eigenvalues appear below the true ones.
    """

    def __init__(
        self, operator: Operator, precondition: Operator, size: int, *, symmetric: bool, norm: float
    ) -> None:
        self.precondition, self.size, self.symmetric, self.norm = precondition, size, symmetric, norm
        self.space = _Subspace(operator, size, symmetric)
        self.largest = min(300, size // 4, MOST_STORED // size)
        self.rng, self.width, self.extra = np.random.default_rng(0), 0, 0

    def include(self, vector: Floats) -> None:
        self.space.reserve(self.space.count + 1)
        self.space.extend(vector[None].copy())

    def converge(self, count: int, spare: int = 0, most_rounds: int = MOST_ROUNDS) -> Eigenpairs:
        """`count` pairs, `spare` more to a looser tolerance, and a rough next one.

        The block is wider than that, so it sees every copy of an eigenvalue among them.
        """
        space, total = self.space, count + spare
        corrections = self.rng.standard_normal((max(total + 3 - self.width, 1), self.size))
        self.width = total + 3
        space.reserve(max(4 * total + 16, space.count + len(corrections)))
        previous: Floats = np.empty((0, 0))
        for finished in range(most_rounds):
            if finished >= MOST_ROUNDS and finished % 20 == 0 and space.capacity < self.largest:
                # Slow progress means a crowd of eigenvalues. Kept whole, it no longer gets in the way.
                self.extra += 20
                space.reserve(space.capacity + 40)
            space.extend(_of_each(self.precondition, corrections))
            ritz = dense_eigenpairs(space.projected, self.symmetric, self.norm)
            watched = ritz.lowest(total + 1)
            current, owners = _real_columns(watched.vectors, watched.values)
            residuals = space.residuals(
                current, _real_columns(watched.vectors * watched.values, watched.values)[0]
            )
            lengths = np.sqrt(np.einsum("ij,ij->i", residuals, residuals))
            limits = self.norm * np.where(owners < count, TOLERANCE, SPARE_TOLERANCE)
            # The pair after the last only has to be known well enough to tell that it is after the last.
            gap = watched.values[-1].real - watched.values[:count][-1].real
            limits[owners == total] = max(NEXT_PAIR_TOLERANCE * gap, TOLERANCE * self.norm)
            unfinished = lengths > limits
            if len(watched) > total and not unfinished.any():
                return Eigenpairs(watched.values, space.combine(watched.vectors))
            if not unfinished.any():
                break
            corrections = residuals[unfinished] / lengths[unfinished, None]
            if space.count + len(corrections) > space.capacity:
                # Keeping the last round's vectors too gives the restart the memory of conjugate gradients.
                kept = ritz.lowest(self.width + self.extra)
                before = np.pad(previous, ((0, space.count - len(previous)), (0, 0)))
                rotation = linalg.orth(np.hstack([_real_columns(kept.vectors, kept.values)[0], before]))
                space.shrink(rotation)
                current = rotation.T @ current
            previous = current
        raise NoConvergence


def _of_each(operator: Operator, rows: Floats) -> Floats:
    return np.array(on_threads(operator, rows) if rows.shape[1] >= PART else list(map(operator, rows)))


def _real_columns(vectors: Numbers, values: Numbers) -> tuple[Floats, Numbers]:
    """The real parts, then the imaginary parts that there are; and the vector that each came from."""
    is_complex = values.imag != 0
    owners = np.concatenate([np.arange(values.size), np.flatnonzero(is_complex)])
    return np.hstack([vectors.real, vectors.imag[:, is_complex]]), owners


class _Subspace:
    """Orthonormal rows, their images under the operator, and the operator seen from inside them."""

    def __init__(self, operator: Operator, size: int, symmetric: bool) -> None:
        self.operator, self.symmetric, self.capacity, self.count = operator, symmetric, 0, 0
        # By size and not by cores, so that sums round alike on every machine.
        cuts = np.linspace(0, size, 1 + max(1, min(2, size // PART), 2 * (size // 80_000)), dtype=int)
        self._parts = [slice(*ends) for ends in pairwise(cuts)]
        self._rows, self._images, self._projected = np.empty((0, size)), np.empty((0, size)), np.empty((0, 0))

    def reserve(self, capacity: int) -> None:
        if (more := capacity - self.capacity) > 0:
            stacks = np.empty((2, capacity, self._rows.shape[1]))
            stacks[:, : self.count] = self._rows[: self.count], self._images[: self.count]
            self._rows, self._images = stacks
            self._projected, self.capacity = np.pad(self._projected, (0, more)), capacity

    @property
    def projected(self) -> Floats:
        return self._projected[: self.count, : self.count]

    def extend(self, rows: Floats) -> None:
        old = self.count
        for _ in range(2):
            gram = self._orthogonalise(rows)
            if not (np.isfinite(gram).all() and gram.diagonal().all()):
                raise NoConvergence
            scale = 1 / np.sqrt(gram.diagonal())
            spreads, directions = np.linalg.eigh(gram * scale * scale[:, None])
            independent = spreads > 1e-12
            rows = (directions[:, independent] * scale[:, None] / np.sqrt(spreads[independent])).T @ rows
        self.count = new = old + len(rows)
        self._rows[old:new], self._images[old:new] = rows, _of_each(self.operator, rows)
        self._projected[:new, old:new] = self._overlaps(self._rows[:new], self._images[old:new])
        self._projected[old:new, :old] = (
            self._projected[:old, old:new].T if self.symmetric else self._overlaps(rows, self._images[:old])
        )

    def _overlaps(self, rows: Floats, others: Floats) -> Floats:
        return np.sum(on_threads(lambda part: rows[:, part] @ others[:, part].T, self._parts), axis=0)

    def _orthogonalise(self, rows: Floats) -> Floats:
        """Take the subspace out of `rows`, in place, and give their Gram matrix."""
        known = self._rows[: self.count]
        overlaps = self._overlaps(rows, known)

        def subtract(part: slice) -> Floats:
            rows[:, part] -= overlaps @ known[:, part]
            return rows[:, part] @ rows[:, part].T

        return np.sum(on_threads(subtract, self._parts), axis=0)

    def residuals(self, vectors: Floats, scaled_vectors: Floats) -> Floats:
        images, rows = self._images[: self.count], self._rows[: self.count]
        return np.hstack(
            on_threads(
                lambda part: vectors.T @ images[:, part] - scaled_vectors.T @ rows[:, part], self._parts
            )
        )

    def combine(self, vectors: Numbers) -> Numbers:
        rows = self._rows[: self.count].T
        return rows @ vectors.real + 1j * (rows @ vectors.imag) if vectors.imag.any() else rows @ vectors.real

    def shrink(self, rotation: Floats) -> None:
        kept = rotation.shape[1]
        self._projected[:kept, :kept] = rotation.T @ self.projected @ rotation

        def rotate(part: slice) -> None:
            for stack in (self._rows, self._images):
                stack[:kept, part] = rotation.T @ stack[: self.count, part]

        on_threads(rotate, self._parts)
        self.count = kept
