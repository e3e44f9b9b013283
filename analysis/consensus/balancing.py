"""The least allocation that makes a Z-matrix T semi-stable: min Σc, with c ≥ 0 and (T + C)x ≥ 0 for an x > 0.

With x = exp(u), node i needs fᵢ(u) = Σⱼ Kᵢⱼ(exp(uⱼ − uᵢ) − 1) − (T1)ᵢ, where K is −T off the diagonal. Each
fᵢ is convex and smooth, however weakly the nodes are coupled, so Σ max(0, fᵢ) yields to a barrier method.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Sparse
from analysis.spectra.linear import factorise
from analysis.spectra.structure import entry_rows

USUAL_STEPS = 80
MOST_STEPS = 400
LONGEST_STEP = 8.0


@dataclass(frozen=True, eq=False)
class Balance:
    """`needs` is f at `logs` (u). `prices` are the multipliers: 1 where f > 0, and less elsewhere.

    Once `converged`, the flows pricesᵢ·Kᵢⱼ·xⱼ/xᵢ into and out of each node are equal.
    """

    logs: Floats
    needs: Floats
    prices: Floats
    converged: bool


def balance(couplings: Sparse, row_sums: Floats, logs: Floats, roughness: float, accuracy: float) -> Balance:
    """Start at `logs`, which is about `roughness` from the least sum, and end within `accuracy` of it."""
    problem = _Problem(couplings, row_sums)
    barrier, last = (error / (2 * logs.size) for error in (max(roughness, accuracy), accuracy))
    needs = problem.needs(logs)
    given, slack = _centred(needs, barrier)
    prices, spare = barrier / slack, barrier / given
    for count in range(MOST_STEPS):
        given, slack = _centred(needs, barrier)
        stiffness = 1 / (slack / prices + given / spare)
        step, change = problem.newton_step(logs, prices, stiffness, barrier / slack, count > USUAL_STEPS)
        gain = -float(barrier / slack @ change)
        estimate = barrier / slack + stiffness * change
        if barrier == last and abs(gain) <= 1e-3 * barrier and np.ptp(step) < LONGEST_STEP:
            return Balance(logs + step, problem.needs(logs + step), estimate.clip(0), True)
        prices = np.maximum(estimate, 0.05 * prices)
        spare = np.maximum(barrier / given - stiffness * change, 0.05 * spare)
        length, cost = min(1.0, LONGEST_STEP / (np.ptp(step) or 1)), _cost(needs, barrier)
        for _ in range(40):
            needs = problem.needs(logs + length * step)
            if (_cost(needs, barrier) - cost).sum() <= 1e-3 * barrier - 1e-4 * length * gain:
                break
            length /= 2
        logs = logs + length * step
        if gain <= barrier * max(1, logs.size / 20):
            barrier = max(barrier / 10, last)
    return Balance(logs, problem.needs(logs), prices, False)


def _centred(needs: Floats, barrier: float) -> tuple[Floats, Floats]:
    """The c that minimises c − τ·log c − τ·log(c − f), and its slack c − f, each without cancellation."""
    large = (np.hypot(needs, 2 * barrier) + np.abs(needs)) / 2
    small = barrier**2 / large
    return barrier + np.where(needs > 0, large, small), barrier + np.where(needs > 0, small, large)


def _cost(needs: Floats, barrier: float) -> Floats:
    given, slack = _centred(needs, barrier)
    return given - barrier * np.log(given * slack)


class _Problem:
    def __init__(self, couplings: Sparse, row_sums: Floats) -> None:
        self.couplings, self.row_sums, self.size = couplings, row_sums, row_sums.size
        self.rows, self.columns = entry_rows(couplings), couplings.indices
        self.is_dense = self.size <= 150 or couplings.nnz > self.size**2 / 30

    def needs(self, logs: Floats) -> Floats:
        pulls = self.couplings.data * np.expm1(logs[self.columns] - logs[self.rows])
        return np.bincount(self.rows, pulls, self.size) - self.row_sums

    def newton_step(
        self, logs: Floats, prices: Floats, stiffness: Floats, slopes: Floats, careful: bool
    ) -> tuple[Floats, Floats]:
        """The step in u, and the change in f that it predicts.

        The `careful` way solves a system twice the size, in which stiff nodes don't round the others away.
        """
        weights = self.couplings.data * np.exp(logs[self.columns] - logs[self.rows])
        if self.is_dense:
            tilted, diagonal = np.zeros((self.size, self.size)), np.diag
            tilted[self.rows, self.columns] = weights
        else:
            tilted = sparse.csr_array((weights, self.columns, self.couplings.indptr), self.couplings.shape)
            diagonal = sparse.diags_array
        jacobian = tilted - diagonal(tilted.sum(axis=1))
        flows = tilted * prices[:, None]
        flows = flows + flows.T
        curvature, downhill = diagonal(flows.sum(axis=1)) - flows, -(slopes @ jacobian)
        hessian = curvature if careful else curvature + jacobian.T @ (jacobian * stiffness[:, None])
        # Scaling a block's x changes nothing, so the Hessian alone is singular.
        hessian = hessian + diagonal(1e-14 * hessian.diagonal() + 1e-14)
        if careful:
            rows = [[hessian, jacobian.T], [jacobian, diagonal(-1 / stiffness)]]
            system = sparse.block_array([[sparse.csr_array(part) for part in row] for row in rows])
            solution = factorise(system, pivot=True).solve(np.append(downhill, np.zeros(self.size)))
            return solution[: self.size], solution[self.size :] / stiffness
        step = np.linalg.solve(hessian, downhill) if self.is_dense else factorise(hessian).solve(downhill)
        return step, jacobian @ step
