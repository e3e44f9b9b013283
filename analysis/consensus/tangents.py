"""Kelley's cutting planes on the rate: slow in many dimensions, but as accurate as the eigenvalues are.

Each block's eigenvalue is concave in the allocation, so it lies below its tangents, and the rate lies below
any convex mix of them. A linear programme finds the lowest such mix, and the allocation to try next.
"""

import numpy as np
from scipy import sparse

from analysis.core.arrays import Bools, Floats, Sparse
from analysis.core.progress import report
from analysis.spectra.perron import BlockLaplacian

MOST_ROUNDS = 200
PATIENCE = 20
STRIDES = (0.3, 1.0, 0.03)
"""How far to go from the best allocation towards the programme's, which swings from side to side."""


def improved(
    laplacian: BlockLaplacian, allowed: Bools, shares: Floats, bound: float, gap: float
) -> tuple[Floats, float]:
    """Shares no slower than these and a bound no higher than this, within `gap` if the rounds suffice."""
    tangents, trial, rate = _Tangents(laplacian, allowed), shares, 0.0
    gaps: list[float] = []
    for count in range(MOST_ROUNDS):
        found = tangents.add(trial, bound)
        if found > rate * (1 + gap / 10):
            shares, rate = trial, found
        if (peak := tangents.peak(rate or bound)) is None:
            break
        bound = min(bound, peak[1])
        gaps.append(1 - rate / bound)
        if gaps[-1] <= gap or (count >= PATIENCE and gaps[-1] > 0.8 * gaps[-PATIENCE]):
            break
        report(f"Closing the gap to the bound, now {gaps[-1]:.1e}")
        trial = shares + STRIDES[count % len(STRIDES)] * (peak[0] - shares)
    return shares, bound


class _Tangents:
    """The planes `heights` + `slopes`·c. The programme gives shares to the `candidates` only."""

    def __init__(self, laplacian: BlockLaplacian, allowed: Bools) -> None:
        self.laplacian, self.allowed = laplacian, allowed
        self.slopes: Sparse = sparse.csr_array((0, laplacian.size))
        self.heights: Floats = np.empty(0)
        self.candidates = np.zeros(laplacian.size, dtype=bool)

    def add(self, shares: Floats, bound: float) -> float:
        """The tangents of the blocks that could be the slowest. Returns the rate."""
        found, size = self.laplacian.lowest(shares), self.laplacian.size
        slopes = sparse.csr_array(
            (found.gradient * self.allowed, (self.laplacian.blocks.of_node, range(size)))
        )
        heights = found.values - slopes @ shares
        binding = np.flatnonzero(heights <= max(bound, heights.min()))
        self.slopes = sparse.vstack([self.slopes, slopes[binding]], format="csr")
        self.heights = np.append(self.heights, heights[binding])
        self.candidates |= shares > 1e-6 * shares.max()
        self.candidates[slopes[binding].argmax(axis=1)] = True
        return float(found.values.min())

    def peak(self, unit: float) -> tuple[Floats, float] | None:
        """The highest point under the planes and the bound, if HiGHS succeeds. `unit` is about the rate."""
        from scipy.optimize import linprog

        nodes = np.flatnonzero(self.candidates & self.allowed)
        last = np.eye(1, nodes.size + 1, nodes.size)
        solved = linprog(
            -last[0],
            sparse.hstack([-self.slopes[:, nodes] / unit, np.ones((self.heights.size, 1))]),
            self.heights / unit,
            1 - last,
            [1],
            options={"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9},
        )
        if not solved.success:
            return None
        mix = (-solved.ineqlin.marginals).clip(0)
        slopes = mix @ self.slopes
        self.candidates[slopes.argmax()] = True
        shares = np.bincount(nodes, solved.x[:-1].clip(0), self.laplacian.size)
        return shares / shares.sum(), float((mix @ self.heights + slopes.max()) / mix.sum())
