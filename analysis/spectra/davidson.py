"""Block Davidson iteration: the lowest eigenpairs of an operator, given a rough inverse of it."""

import numpy as np
from scipy import linalg

from analysis.arrays import Floats, Numbers
from analysis.spectra.dense import Eigenpairs, dense_eigenpairs
from analysis.spectra.krylov import NoConvergence, Operator

TOLERANCE = 5e-14
MOST_ROUNDS = 150


def davidson(
    operator: Operator, precondition: Operator, size: int, count: int, *, symmetric: bool, norm: float
) -> Eigenpairs:
    """The `count` pairs of smallest real part, and the next if it is a repeat of the last.

    Both operators take columns. The block is wider than `count`, so it sees every copy of an eigenvalue.
    The operator's symmetric part should be about positive, or false eigenvalues appear below the true ones.
    """
    space = _Subspace(operator, size, capacity=8 * count + 16)
    corrections = np.random.default_rng(0).standard_normal((count + 3, size))
    previous: Floats = np.empty((0, 0))
    for _ in range(MOST_ROUNDS):
        space.extend(np.ascontiguousarray(precondition(corrections.T).T))
        ritz = dense_eigenpairs(space.projected, symmetric, norm)
        watched = ritz.lowest(count + 1)
        current, owners = _real_columns(watched.vectors, watched.values)
        residuals = space.residuals(
            current, _real_columns(watched.vectors * watched.values, watched.values)[0]
        )
        lengths = np.sqrt(np.einsum("ij,ij->i", residuals, residuals))
        # The pair after the last only has to be known well enough to tell that it is after the last.
        margin = 1e-3 * (watched.values[-1].real - watched.values[:count][-1].real)
        unfinished = lengths > np.where(owners < count, 0, margin).clip(min=TOLERANCE * norm)
        if len(watched) > count and not unfinished.any():
            done = watched if margin <= TOLERANCE * norm else watched.lowest(count)
            return Eigenpairs(done.values, space.combine(done.vectors))
        if not unfinished.any():
            break
        corrections = residuals[unfinished] / lengths[unfinished, None]
        if space.count + len(corrections) > space.capacity:
            # Keeping the last round's vectors too gives the restart the memory that conjugate gradients has.
            kept = ritz.lowest(count + 3)
            before = np.pad(previous, ((0, space.count - len(previous)), (0, 0)))
            rotation = linalg.orth(np.hstack([_real_columns(kept.vectors, kept.values)[0], before]))
            space.shrink(rotation)
            current = rotation.T @ current
        previous = current
    raise NoConvergence


def _real_columns(vectors: Numbers, values: Numbers) -> tuple[Floats, Numbers]:
    """The real parts, then the imaginary parts that there are; and the vector that each came from."""
    is_complex = values.imag != 0
    owners = np.concatenate([np.arange(values.size), np.flatnonzero(is_complex)])
    return np.hstack([vectors.real, vectors.imag[:, is_complex]]), owners


class _Subspace:
    """Orthonormal rows, their images under the operator, and the operator seen from inside them."""

    def __init__(self, operator: Operator, size: int, capacity: int) -> None:
        self.operator, self.capacity, self.count = operator, capacity, 0
        self._rows, self._images = np.empty((capacity, size)), np.empty((capacity, size))
        self._projected = np.zeros((capacity, capacity))

    @property
    def projected(self) -> Floats:
        return self._projected[: self.count, : self.count]

    def extend(self, rows: Floats) -> None:
        old = self.count
        for _ in range(2):
            rows -= (rows @ self._rows[:old].T) @ self._rows[:old]
            gram = rows @ rows.T
            if not (np.isfinite(gram).all() and gram.diagonal().all()):
                raise NoConvergence
            scale = 1 / np.sqrt(gram.diagonal())
            spreads, directions = np.linalg.eigh(gram * scale * scale[:, None])
            independent = spreads > 1e-12
            rows = (directions[:, independent] * scale[:, None] / np.sqrt(spreads[independent])).T @ rows
        self.count = new = old + len(rows)
        self._rows[old:new], self._images[old:new] = rows, self.operator(rows.T).T
        self._projected[:new, old:new] = self._rows[:new] @ self._images[old:new].T
        self._projected[old:new, :old] = rows @ self._images[:old].T

    def residuals(self, vectors: Floats, scaled_vectors: Floats) -> Floats:
        return vectors.T @ self._images[: self.count] - scaled_vectors.T @ self._rows[: self.count]

    def combine(self, vectors: Numbers) -> Numbers:
        rows = self._rows[: self.count].T
        return rows @ vectors.real + 1j * (rows @ vectors.imag) if vectors.imag.any() else rows @ vectors.real

    def shrink(self, rotation: Floats) -> None:
        kept = rotation.shape[1]
        self._projected[:kept, :kept] = rotation.T @ self.projected @ rotation
        for stack in (self._rows, self._images):
            stack[:kept] = rotation.T @ stack[: self.count]
        self.count = kept
