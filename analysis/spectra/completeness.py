"""Tests that no eigenvalue was missed, by what becomes of a random vector.

Take a standard normal vector x outside the invariant subspace that is known, and let y be the unit left
eigenvector of a missed eigenvalue μ. For every polynomial p, |y·x| |p(μ)| ≤ ‖p(T)x‖. So a polynomial that is
large on a whole region and still shrinks x to ε shows that the region is empty, unless |y·x| ≤ ε. That has a
probability of about ε, however far from normal the operator T is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from analysis.core.arrays import Bools, Floats, Numbers
from analysis.spectra.krylov import TOLERANCE, NoConvergence, Operator, arnoldi, outside

MISS_PROBABILITY = 1e-6


class Region(Protocol):
    """Part of the plane of an operator's eigenvalues, symmetric about the real axis."""

    def holds(self, values: Numbers) -> Bools: ...

    def edge(self, roots: Numbers) -> Numbers:
        """Points along the upper boundary, with those nearest to `roots`, where a polynomial dips."""


@dataclass(frozen=True)
class OutsideCircle:
    radius: float

    def holds(self, values: Numbers) -> Bools:
        return np.abs(values) >= self.radius

    def edge(self, roots: Numbers) -> Numbers:
        nearest = roots[np.argsort(-np.abs(roots))[:100]]
        return self.radius * np.exp(1j * np.append(np.linspace(0, np.pi, 100), np.angle(nearest)))


@dataclass(frozen=True)
class Rectangle:
    """The image of left ≤ Re λ ≤ right, |Im λ| ≤ height, under a one-to-one map `forth`."""

    left: float
    right: float
    height: float
    forth: Callable[[Numbers], Numbers]
    back: Callable[[Numbers], Numbers]

    def _nearest(self, points: Numbers) -> Numbers:
        return points.real.clip(self.left, self.right) + 1j * points.imag.clip(-self.height, self.height)

    def holds(self, values: Numbers) -> Bools:
        points = self.back(values)
        return self._nearest(points) == points

    def edge(self, roots: Numbers) -> Numbers:
        up = 1j * self.height * np.append(0, np.geomspace(1e-4, 1, 50))
        across = np.linspace(self.left, self.right, 10) + up[-1]
        points = self.back(roots)
        nearest = self._nearest(points)
        nearest = nearest[np.argsort(np.abs(nearest - points))[:100]]
        return self.forth(np.concatenate([self.left + up, across, self.right + up, nearest]))


def missed_in(region: Region, operator: Operator, known: Floats, steps: int, runs: int = 1) -> Numbers | None:
    """None if the operator has no eigenvalue in the region, other than those of the subspace `known`.

    Otherwise, or if that can't be shown in `runs` Arnoldi runs, the vectors that converged meanwhile, if any.
    The polynomial is Arnoldi's own. While none of its roots is in the region, it is least on the boundary.
    """
    start = _probe(known)
    roots: Numbers = np.empty(0)
    log_length = np.log(np.linalg.norm(start))
    for _ in range(runs):
        restart, next_check = None, 4
        for rows, hessenberg, is_last in arnoldi(operator, start, steps, known):
            step = hessenberg.shape[1]
            if step < next_check and not is_last:
                continue
            next_check = step + max(6, step // 5)
            values, vectors = np.linalg.eig(hessenberg[:-1])
            converged = hessenberg[-1, -1] * np.abs(vectors[-1]) <= TOLERANCE * np.abs(values)
            with np.errstate(divide="ignore", invalid="ignore"):
                inside = region.holds(values)
                if not inside.any():
                    all_roots = np.concatenate([roots, values])
                    length = log_length + np.log(hessenberg.diagonal(-1)).sum()
                    least = np.log(np.abs(region.edge(all_roots)[:, None] - all_roots)).sum(axis=1).min()
                    if length - least <= np.log(MISS_PROBABILITY):
                        return None
                    restart = rows[-1], all_roots, length
            if inside.any() and converged[inside].all():
                restart = None
                break
        if restart is None:
            break
        start, roots, log_length = restart
    return rows[:-1].T @ vectors[:, converged & (values.imag >= 0)]


def direction_below(
    line: float, operator: Operator, known: Floats, precondition: Operator | None, most_steps: int
) -> Floats | None:
    """A vector outside `known` whose Rayleigh quotient is at most `line`, or None if there is none.

    The operator is symmetric, and the preconditioner positive definite. Conjugate gradients solves
    (operator − line) u = x. Until it meets such a vector, its polynomial has only positive roots, so it can't
    shrink the part of x that lies along a negative eigenvalue.
    """
    residual = _probe(known)
    direction, previous = np.zeros_like(residual), 1.0
    for _ in range(most_steps):
        if np.linalg.norm(residual) <= MISS_PROBABILITY:
            return None
        improved = outside(known, precondition(residual)) if precondition else residual
        if not (energy := float(residual @ improved)) > 0:
            break
        direction = improved + energy / previous * direction
        image = operator(direction) - line * direction
        if (curvature := direction @ image) <= 0:
            return direction
        residual, previous = outside(known, residual - energy / curvature * image), energy
    raise NoConvergence


def _probe(known: Floats) -> Floats:
    """From a seed that no search uses: the bound needs it to be independent of what is known."""
    return outside(known, np.random.default_rng([1, known.shape[1]]).standard_normal(len(known)))
