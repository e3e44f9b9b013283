"""The least budget with which some strong components reach a given rate.

Few nodes get a share, so only a working set of them is optimised. The others are eliminated exactly, by a
Schur complement from one sparse LU, and join the set when their price says that a share would pay. On light
edges the set grows large, and the whole component is solved by relaxation.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.consensus.balancing import balance
from analysis.consensus.relaxation import relax
from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.spectra.inverse import LARGEST_FILLED_LU, Inverse, fills_in
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.perron import BlockLaplacian
from analysis.spectra.structure import entry_rows, keep_entries

FIRST_WORKING_SET = 16
FEW_SHARES = 100
LARGEST_WORKING_SET = 800
COLUMNS_AT_ONCE = 32
MOST_ITERATED_ENTRIES = 1_500_000
HEAVY = 1e8
"""A total weight whose rounding is felt beside the budget of 1."""


class OutOfReach(Exception):
    """The nodes outside the working set can't settle at this rate, whatever those inside it get."""


@dataclass(frozen=True, eq=False)
class Quote:
    """For each node, what it `needs` (negative if it has some to spare) and its price wᵢxᵢ."""

    needs: Floats
    prices: Floats
    converged: bool


class Part:
    """One large strong component, or many small ones that are `pooled`. Only `allowed` nodes get a share."""

    def __init__(self, whole: BlockLaplacian, nodes: Ints, allowed: Bools, *, pooled: bool) -> None:
        self.nodes, self.allowed = nodes, allowed[nodes]
        self.links, self.leak = whole.links[nodes][:, nodes], whole.leak[nodes]
        self.laplacian = sparse.diags_array(out_strengths(self.links) + self.leak, format="csr") - self.links
        self.fills_in = not pooled and nodes.size > LARGEST_FILLED_LU and fills_in(self.links)
        self.logs: Floats = np.zeros(nodes.size)
        self.prices: Floats = np.ones(nodes.size)
        self.working = self.allowed.copy() if pooled else np.zeros(nodes.size, dtype=bool)
        self.lifetime = self.traffic = np.zeros(nodes.size)
        self.relaxes_above: float = np.inf
        if pooled:
            return
        diagonal = self.laplacian.diagonal()
        damped = self.laplacian + sparse.diags_array(1 / whole.size + 1e-10 * diagonal, format="csr")
        self._admit(Inverse(damped).left(np.ones(nodes.size)), self.allowed)
        is_quick = self.fills_in and diagonal.sum() <= HEAVY
        self.relaxes_above = 0 if is_quick else max(FEW_SHARES, nodes.size / 100)

    def quote(self, rate: float, roughness: float, accuracy: float) -> Quote:
        # A node whose edges pull it more slowly than the rate needs a share, whatever the others get.
        self.working |= self.allowed & (self.laplacian.diagonal() <= rate)
        self.lifetime, self.traffic = np.zeros((2, self.nodes.size))
        if self.working.sum() > self.relaxes_above:
            found = relax(self.links, self.leak - rate, self.allowed, self.logs, self.prices)
            # No other way is affordable for so many nodes of a network whose LU fills in.
            if found.converged or (self.fills_in and self.working.sum() > LARGEST_WORKING_SET):
                self.logs, self.prices = found.logs, found.prices
                return Quote(found.needs, found.prices, found.converged)
            self.relaxes_above = LARGEST_WORKING_SET if self.fills_in else np.inf
        if self.working.sum() > LARGEST_WORKING_SET and self.allowed.all():
            self.working[:] = True  # the whole sparse problem is cheaper than its dense reduction
        return self._by_working_set(rate, roughness, accuracy)

    def _by_working_set(self, rate: float, roughness: float, accuracy: float) -> Quote:
        inside, outside = self.working, ~self.working
        couplings, row_sums = self.links[inside][:, inside], self.leak[inside] - rate
        if outside.any():
            inverse = self._settling_inverse(outside, rate)
            leaving, returning = self.links[inside][:, outside], self.links[outside][:, inside].tocsc()
            row_sums += leaving @ inverse.right(self.leak[outside] - rate)
            couplings = _with_detours(couplings, leaving, inverse, returning)
        needs, prices = np.zeros((2, self.nodes.size))
        if not inside.any():
            return Quote(needs, prices, True)
        found = balance(couplings, row_sums, self.logs[inside], roughness, accuracy)
        needs[inside], prices[inside], self.logs[inside] = found.needs, found.prices, found.logs
        if outside.any():
            right = np.exp(found.logs)
            extended = inverse.right(returning @ right).clip(1e-100)
            prices[outside] = extended * inverse.left(found.prices / right @ leaving).clip(0)
            self.logs[outside] = np.log(extended)
        self.prices = prices
        return Quote(needs, prices, found.converged)

    def widen(self, prices: Floats, rise: float) -> None:
        """Admit the nodes where a share would pay, and those in pockets too slow for a rate `rise` higher."""
        if self.fills_in and self.working.sum() * self.nodes.size > MOST_ITERATED_ENTRIES:
            return  # each working node costs an iterative solve a round, so the gap is left open
        self._admit(prices, prices > 1)
        self._admit(self.traffic, self.lifetime * rise > 1)

    def _admit(self, merit: Floats, wanted: Bools) -> None:
        """At most double the set. Local peaks go first, since their neighbours would do the same job."""
        candidates = np.flatnonzero(wanted & self.allowed & ~self.working)
        if not candidates.size:
            return
        is_peak = merit >= np.maximum.reduceat(merit[self.links.indices], self.links.indptr[:-1])
        most = max(FIRST_WORKING_SET, int(self.working.sum())) // 2
        best = candidates[np.argsort(-merit[candidates], kind="stable")]
        self.working[best[:most]] = self.working[best[is_peak[best]][:most]] = True

    def _settling_inverse(self, outside: Bools, rate: float) -> Inverse:
        ones = np.ones(np.count_nonzero(outside))
        inverse = Inverse(self.laplacian[outside][:, outside] - sparse.diags_array(rate * ones))
        if (lifetime := inverse.lifetimes()) is None:
            self._admit_traps(outside, rate)
            raise OutOfReach
        self.lifetime[outside], self.traffic[outside] = lifetime, lifetime * inverse.left(ones)
        return inverse

    def _admit_traps(self, outside: Bools, rate: float) -> None:
        """Where walkers that stop at this `rate` often do so before they meet a working node."""
        matrix, ones = self.laplacian[outside][:, outside], np.ones(np.count_nonzero(outside))
        damped = Inverse(matrix + sparse.diags_array(rate + 1e-10 * matrix.diagonal()))
        stopping, traffic = np.zeros((2, self.nodes.size))
        stopping[outside], traffic[outside] = rate * damped.right(ones), damped.left(ones)
        self._admit(traffic * stopping, stopping > 0.4)


def _with_detours(direct: Sparse, leaving: Sparse, inverse: Inverse, returning: sparse.csc_array) -> Sparse:
    """The couplings between working nodes, with the paths through the other nodes added."""
    if not direct.shape[0]:
        return direct
    detours = [
        sparse.csr_array(leaving @ inverse.right(returning[:, start : start + COLUMNS_AT_ONCE].toarray()))
        for start in range(0, direct.shape[0], COLUMNS_AT_ONCE)
    ]
    total = direct + sparse.hstack(detours, format="csr")
    return keep_entries(total, (entry_rows(total) != total.indices) & (total.data > 0))
