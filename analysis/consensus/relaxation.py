"""The least allocation of `balancing` by relaxation, which is quick where many nodes get a share.

At the optimum, (T + C)x = 0 and w(T + C) = 0, with wᵢxᵢ = 1 where cᵢ > 0 and at most 1 elsewhere. Given its
neighbours, each node can meet these conditions in closed form. Nodes with a share pin wx down, so the more
there are, the shorter the way that an error has to travel.
"""

import numpy as np

from analysis.consensus.balancing import Balance
from analysis.core.arrays import Bools, Floats, Sparse
from analysis.spectra.laplacians import out_strengths

ACCURACY = 1e-9
MOST_SWEEPS = 4_000
DAMPING = 0.7
MEMORY = 8


def relax(couplings: Sparse, row_sums: Floats, allowed: Bools, logs: Floats, prices: Floats) -> Balance:
    """For a strongly connected T, from x = exp(`logs`) and wx = `prices`. Only `allowed` nodes get shares."""
    backwards, diagonal = couplings.T.tocsr(), out_strengths(couplings) + row_sums
    state = np.concatenate([logs, np.log(prices.clip(1e-30)) - logs])
    mixer, found = _Anderson(state.size), Balance(logs, np.full(logs.size, np.inf), prices, False)
    with np.errstate(all="ignore"):
        for _ in range(MOST_SWEEPS):
            right, left = np.exp(state).reshape(2, -1)
            pull, push = couplings @ right, backwards @ left
            needs, prices = pull / right - diagonal, left * right
            unmet = np.where(allowed, needs.clip(0) - prices * needs, needs * np.maximum(prices, needs > 0))
            error = np.abs(left * pull - right * push).sum() + np.abs(unmet).sum()
            with_share = np.maximum(diagonal, allowed * np.sqrt(pull * push))
            step = DAMPING * (np.log(np.concatenate([pull / with_share, push / with_share])) - state)
            if not np.isfinite(error + step.sum()):
                break
            found = Balance(state[: logs.size], needs * allowed, prices, bool(error <= ACCURACY))
            if found.converged:
                break
            state = mixer.next(state, step)
    return found


class _Anderson:
    """Anderson's acceleration: the mix of the last few iterates whose steps cancel best."""

    def __init__(self, size: int) -> None:
        self.moves, self.turns = np.zeros((2, MEMORY, size))
        self.gram = np.zeros((MEMORY, MEMORY))
        self.last: tuple[Floats, Floats] | None = None
        self.count, self.shortest = 0, np.inf

    def next(self, state: Floats, step: Floats) -> Floats:
        plain, length = state + step, float(np.linalg.norm(step))
        if self.last is None or length > 3 * self.shortest:
            self.last, self.count, self.shortest = (plain, step), 0, length
            return plain
        slot = self.count % MEMORY
        self.moves[slot], self.turns[slot] = plain - self.last[0], step - self.last[1]
        self.gram[slot] = self.gram[:, slot] = self.turns @ self.turns[slot]
        self.last, self.count, self.shortest = (plain, step), self.count + 1, min(self.shortest, length)
        known = slice(self.count)
        mix = np.linalg.lstsq(self.gram[known, known], self.turns[known] @ step, rcond=1e-12)[0]
        correction = mix @ self.moves[known]
        return plain - correction / max(1, np.abs(correction).max())
