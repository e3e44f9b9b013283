"""The allocation with the highest rate, and the proof that no other is faster.

The rate is concave in the allocation (Cohen 1981) but has kinks, where strong components tie and, nearly,
wherever two parts of one are weakly coupled. So the question is turned round: B(r), the least budget that
reaches the rate r, is convex and adds up over components. Newton's method solves B(r) = 1.

Each step yields vectors x and w with (L + C)x = rx and w(L + C) = rw, block by block. With g = wx/Σwx, a
convex mix of the blocks' gradients, no allocation beats r + max g − g·c.

Very heavy edges round those vectors too coarsely. Then the answer is only a start for `tangents`.
"""

import numpy as np

from analysis.communities.result import relative_ranks
from analysis.communities.rising import TIE
from analysis.consensus.budget import HEAVY, OutOfReach, Part, Quote
from analysis.consensus.rate import rate_of
from analysis.consensus.tangents import improved
from analysis.core.arrays import Bools, Floats
from analysis.core.progress import report
from analysis.core.threads import one_blas_thread
from analysis.spectra.perron import BlockLaplacian

TARGET_GAP = 1e-6
LARGEST_POOLED = 40
MOST_ROUNDS = 80
MOST_FAILURES = 3
ROUNDING = 1e-8
"""Added to the bound, for the errors of the vectors that it comes from."""


@one_blas_thread()
def best_allocation(laplacian: BlockLaplacian, allowed: Bools | None = None) -> tuple[Floats, float]:
    """The best shares for the `allowed` nodes, which touch every closed group, and a bound on the rate."""
    allowed = np.ones(laplacian.size, dtype=bool) if allowed is None else allowed
    ceiling, market = _ceiling(laplacian, allowed), _Market(laplacian, allowed)
    shares, bound = _by_budget(market, allowed, ceiling)
    shares = _without_specks(laplacian, shares, bound)
    rate = rate_of(laplacian, shares)
    if allowed.all() and rate <= 1 / laplacian.size:
        shares, rate = np.full(laplacian.size, 1 / laplacian.size), 1 / laplacian.size
    if market.is_heavy or rate > bound * (1 + ROUNDING):
        bound = min(1.0, ceiling)  # the prices can't be trusted
    if rate < bound * (1 - 2 * TARGET_GAP):
        shares, bound = improved(laplacian, allowed, shares, bound, TARGET_GAP)
    if market.is_heavy:
        shares = _evened_among_ties(laplacian, allowed, shares)
    return shares, min(1.0, bound * (1 + ROUNDING))


def _by_budget(market: "_Market", allowed: Bools, ceiling: float) -> tuple[Floats, float]:
    reached, rate, gap, failures = 0.0, min(1 / allowed.size, ceiling / 2), 1.0, 0
    assured, shares, bound = 0.0, allowed / allowed.sum(), min(1.0, ceiling)
    for _ in range(MOST_ROUNDS):
        try:
            quote = market.quote(rate, min(0.1, gap), max(TARGET_GAP / 20, min(1e-3, gap**2 / 100)))
        except OutOfReach:
            rate = (reached + rate) / 2
            continue
        except np.linalg.LinAlgError:
            break
        failures += not quote.converged
        if failures > MOST_FAILURES or not (np.isfinite(quote.needs).all() and quote.prices.sum() > 0):
            break
        given, prices = quote.needs.clip(0), quote.prices
        spent = float(prices @ quote.needs)
        if quote.converged:
            bound = min(bound, rate + (prices[allowed].max() - spent) / prices.sum())
        # By concavity, scaling an allocation down costs at most that share of its rate.
        if given.any() and (scaled := rate / max(1.0, given.sum())) > assured:
            assured, shares = scaled, given / given.sum()
        gap = 1 - assured / bound
        if gap <= TARGET_GAP / 2:
            break
        report(f"Closing the gap to the bound, now {gap:.1e}")
        target = min(rate + (1 - spent) / prices.sum(), bound, rate + 0.9 * (ceiling - rate))
        target = max(target, assured, rate / 10)
        before = market.working
        for part in market.parts:
            part.widen(prices[part.nodes], target - rate)
        # A wide gap stays open once neither the rate nor the working sets move.
        if market.working == before and abs(target - rate) <= 1e-3 * gap * rate and gap > 10 * TARGET_GAP:
            break
        reached, rate = min(rate, target), target
    return shares, float(bound)


def _without_specks(laplacian: BlockLaplacian, shares: Floats, bound: float) -> Floats:
    """The barrier leaves tiny shares. They go, unless the rate needs them."""
    kept = shares * (shares > 1e-6 * shares.max())
    kept /= kept.sum()
    is_clean = np.count_nonzero(kept) == np.count_nonzero(shares)
    return kept if is_clean or rate_of(laplacian, kept) >= bound * (1 - TARGET_GAP) else shares


def _evened_among_ties(laplacian: BlockLaplacian, allowed: Bools, shares: Floats) -> Floats:
    """On heavy edges, only rounding chooses among a block's nodes of equal influence, so they share alike."""
    influence = laplacian.lowest(np.zeros(laplacian.size)).gradient
    kinds = np.column_stack([laplacian.blocks.of_node, allowed, relative_ranks(influence, TIE)])
    tie = np.unique(kinds, axis=0, return_inverse=True)[1]
    evened = (np.bincount(tie, shares) / np.bincount(tie))[tie]
    return evened if rate_of(laplacian, evened) >= rate_of(laplacian, shares) * (1 - ROUNDING) else shares


def _ceiling(laplacian: BlockLaplacian, allowed: Bools) -> float:
    """The rate of the other nodes if the allowed ones were held at the target."""
    if allowed.all():
        return np.inf
    rows = laplacian.links[~allowed]
    held = laplacian.leak[~allowed] + rows @ allowed
    return BlockLaplacian(rows[:, ~allowed]).least(held)


class _Market:
    """All the strong components. Even ones have a closed form, and the others are split into parts."""

    def __init__(self, laplacian: BlockLaplacian, allowed: Bools) -> None:
        blocks, self.leak = laplacian.blocks, laplacian.leak
        self.even = (even_blocks(laplacian) & (np.bincount(blocks.of_node, ~allowed) == 0))[blocks.of_node]
        small = blocks.sizes[blocks.of_node] <= LARGEST_POOLED
        self.parts = [
            Part(laplacian, blocks.members(block), allowed, pooled=False)
            for block in np.unique(blocks.of_node[~self.even & ~small])
        ]
        if (pooled := np.flatnonzero(~self.even & small)).size:
            self.parts.append(Part(laplacian, pooled, allowed, pooled=True))
        self.is_heavy = sum(part.links.sum() for part in self.parts) > HEAVY

    @property
    def working(self) -> int:
        return sum(int(part.working.sum()) for part in self.parts)

    def quote(self, rate: float, roughness: float, accuracy: float) -> Quote:
        prices = 1.0 * (self.even & (self.leak < rate))
        needs, converged = prices * (rate - self.leak), True
        for part in self.parts:
            quote = part.quote(rate, roughness, accuracy / len(self.parts))
            needs[part.nodes], prices[part.nodes] = quote.needs, quote.prices
            converged &= quote.converged
        return Quote(needs, prices, converged)


def even_blocks(laplacian: BlockLaplacian) -> Bools:
    """Where equal shares are best: each node is followed as much as it follows, and all leak alike."""
    block, leak = laplacian.blocks.of_node, laplacian.leak
    following, followed = laplacian.links.sum(axis=1), laplacian.links.sum(axis=0)
    first = laplacian.blocks.order[laplacian.blocks.starts[:-1]]
    uneven = (np.abs(following - followed) > 1e-12 * following) | (leak != leak[first][block])
    return np.bincount(block, uneven) == 0
