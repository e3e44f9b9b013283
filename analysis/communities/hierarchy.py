"""Merging groups of nodes, pair by pair, until each component is one group."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.communities.modularity import weights_between
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.structure import entry_rows, keep_entries

CROWD = 200
"""A group that this many others want to join takes half at once. A hub would need a round for each."""


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """`groups` has each node's finest group, from 0, or −1 for none. `merges` has pairs of them, in order."""

    groups: Ints
    merges: Ints

    @property
    def most(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def fewest(self) -> int:
        return self.most - len(self.merges)

    def cut(self, count: int) -> Ints:
        """Each node's group where there are `count` of them, or −1."""
        return np.concatenate([_joined(self.merges[: self.most - count], self.most), [-1]])[self.groups]


def merged(shares: Sparse, groups: Ints) -> Ints:
    """The groups after every merge that raises the modularity. `shares` is symmetric, and sums to 1."""
    between = weights_between(shares, groups)
    return _joined(_merges(between, out_strengths(between), until=0.0), between.shape[0])[groups]


def hierarchy_of(between: Sparse, groups: Ints, through: Ints | None = None) -> Hierarchy:
    """`between` has the weights between `groups`. `through` numbers unions of them that must be a level."""
    between = between / (between.sum() or 1)
    totals = out_strengths(between)
    if through is None:
        return Hierarchy(groups, _merges(between, totals))
    inside = keep_entries(between, through[entry_rows(between)] == through[between.indices])
    coarse = weights_between(between, through)
    first_group = np.unique(through, return_index=True)[1]
    merges = [_merges(inside, totals), first_group[_merges(coarse, out_strengths(coarse))]]
    return Hierarchy(groups, np.concatenate(merges))


def _joined(pairs: Ints, size: int) -> Ints:
    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
    return csgraph.connected_components(graph, directed=False)[1]


def _merges(between: Sparse, totals: Floats, until: float = -np.inf) -> Ints:
    """Pairs of groups, by descending (W − ab)/√(ab) while that is above `until`.

    Every pair of groups that are each other's best is merged in one round, so the rounds are few.
    """
    names, ceilings = np.arange(totals.size), np.full(totals.size, np.inf)
    pairs, heights = [np.empty((0, 2), dtype=np.int64)], [np.empty(0)]
    while True:
        between = keep_entries(between, between.indices != entry_rows(between))
        givers, takers, scores = _best_pairs(between, totals, until)
        if not givers.size:
            break
        pairs.append(np.column_stack([names[givers], names[takers]]))
        # A merge is never listed before the ones that made its parts.
        heights.append(np.minimum(scores, np.minimum(ceilings[givers], ceilings[takers])))
        np.minimum.at(ceilings, takers, heights[-1])
        stays = np.ones(names.size, dtype=bool)
        stays[givers] = False
        place = np.cumsum(stays) - 1
        place[givers] = place[takers]
        between, totals = weights_between(between, place), np.bincount(place, totals).astype(float)
        names, ceilings = names[stays], ceilings[stays]
    return np.concatenate(pairs)[np.argsort(-np.concatenate(heights), kind="stable")]


def _best_pairs(links: Sparse, totals: Floats, until: float) -> tuple[Ints, Ints, Floats]:
    """One round: the groups that are merged away, the groups that take them, and the scores."""
    rows, columns, roots = entry_rows(links), links.indices, np.sqrt(totals)
    upper = rows < columns
    rows, columns = rows[upper], columns[upper]
    chance = (roots[rows] * roots[columns]).clip(min=1e-300)
    excess = links.data[upper] / chance - chance
    # In single precision, equal scores are equal whatever the rounding. A fixed shuffle orders them, since
    # by number a ring of equal groups would have only one best pair a round.
    scores = np.where(np.abs(excess) > 1e-9 * chance, excess, 0).astype(np.float32)
    allowed = scores > until
    rows, columns, scores = rows[allowed], columns[allowed], scores[allowed]
    shuffle = np.random.default_rng(0).random(totals.size)
    keys = scores + np.spacing(np.abs(scores)) * (shuffle[rows] + shuffle[columns]) / 4
    top, best = np.full(totals.size, -np.inf), np.full(totals.size, -1)
    for ends in (rows, columns):
        np.maximum.at(top, ends, keys)
    for ends in (rows, columns):
        at_top = np.flatnonzero(keys == top[ends])
        np.maximum.at(best, ends[at_top], at_top)
    mutual = np.flatnonzero(np.bincount(best[best >= 0], minlength=keys.size) == 2)

    suitors = np.flatnonzero(best >= 0)
    wanted = rows[best[suitors]] + columns[best[suitors]] - suitors
    rivals = np.bincount(wanted, minlength=totals.size)
    takers = np.where(rivals[columns[mutual]] > rivals[rows[mutual]], columns[mutual], rows[mutual])
    givers = rows[mutual] + columns[mutual] - takers
    for hub in takers[rivals[takers] >= CROWD]:
        crowd = suitors[(wanted == hub) & (best[suitors] != best[hub])]
        crowd = crowd[np.argsort(-top[crowd], kind="stable")[: crowd.size // 2]]
        if until == 0:  # only those that still raise the modularity once the hub has taken them all
            grown = totals[hub] + totals[crowd].sum() + totals[givers[takers == hub]].sum()
            crowd = crowd[links.data[upper][allowed][best[crowd]] > grown * totals[crowd]]
        givers, takers = np.append(givers, crowd), np.append(takers, np.full(crowd.size, hub))
    return givers, takers, scores[best[givers]]
