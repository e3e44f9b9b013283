"""Modularity: the share of weight inside groups, less what chance would put there."""

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.network import NetworkLike, as_network
from analysis.spectra.laplacians import out_strengths
from analysis.spectra.structure import entry_rows, keep_entries

LEAST_GAIN = 1e-5
"""Moving nodes stops when a whole round adds less than this to the modularity."""


def modularity(network: NetworkLike, community: Ints) -> float:
    """Newman's Q, in Leicht and Newman's form for a directed network.

    `network` is a `Network`, a NetworkX graph or a square matrix. `community` has a number for each node,
    shape (n,), and a node with 0 counts as alone. Returns a number of at most 1, or NaN if there are no
    edges.
    """
    return matrix_modularity(as_network(network).adjacency, with_singletons(np.asarray(community)))


def matrix_modularity(weights: Sparse, groups: Ints) -> float:
    """`groups` count from 0."""
    if not weights.nnz:
        return np.nan
    between = weights_between(weights, groups)
    between /= between.sum()
    return float(between.trace() - between.sum(axis=1) @ between.sum(axis=0))


def with_singletons(community: Ints) -> Ints:
    """Nodes with no community are each alone, not a group together."""
    return np.where(community > 0, community, community.max() + np.cumsum(community == 0))


def membership(groups: Ints) -> Sparse:
    """A node × group matrix of ones."""
    starts = np.arange(groups.size + 1, dtype=np.int32)
    shape = (groups.size, int(groups.max()) + 1)
    return sparse.csr_array((np.ones(groups.size), groups.astype(np.int32), starts), shape=shape)


def weights_between(weights: Sparse, groups: Ints) -> Sparse:
    """The total weight from each group to each group."""
    members = membership(groups)
    return members.T.tocsr() @ (weights @ members)


def sampling_error(shares: Sparse, groups: Ints) -> float:
    """The standard error of the modularity, were the ties a sample. `shares` is symmetric, and sums to 1."""
    inside = min(1.0, weights_between(shares, groups).trace())
    return float(np.sqrt(inside * (1 - inside) * 2 * (shares.data @ shares.data)))


def with_nodes_moved(shares: Sparse, groups: Ints) -> Ints:
    """The groups after moving single nodes to a neighbour's group for as long as the modularity rises.

    `shares` is symmetric, and sums to 1. Many nodes move in each round, and none by chance.
    """
    groups, strengths = groups.copy(), out_strengths(shares)
    totals = np.bincount(groups, strengths).astype(float)
    watched = np.flatnonzero(strengths)
    while watched.size:
        keen, targets, gains = _best_moves(shares, groups, strengths, totals, watched)
        going = np.flatnonzero(gains > _interference(shares, groups, keen, targets))
        gain, moved = 0.0, groups
        # Each gain assumes that the others stay. Where too many crowd into one group, fewer go.
        while going.size:
            moved = groups.copy()
            moved[keen[going]] = targets[going]
            after = np.bincount(moved, strengths, totals.size).astype(float)
            gain = _gain_inside(shares, groups, moved, keen[going])
            gain -= float((after - totals) @ (after + totals))
            if gain > 0:
                break
            going = going[: going.size // 2]
        if gain <= 0:
            break
        groups, totals = moved, after
        if gain < LEAST_GAIN:
            break
        is_watched = np.zeros(groups.size, dtype=bool)
        is_watched[keen] = is_watched[shares[keen[going]].indices] = True
        watched = np.flatnonzero(is_watched)
    return groups


def _best_moves(
    shares: Sparse, groups: Ints, strengths: Floats, totals: Floats, nodes: Ints
) -> tuple[Ints, Ints, Floats]:
    """Those of `nodes` that would gain by moving, most first; where to; and half the gain."""
    links = shares[nodes] @ membership(groups)
    rows, own = entry_rows(links), strengths[nodes]
    is_home = links.indices == groups[nodes][rows]
    excess = links.data - own[rows] * (totals[links.indices] - is_home * own[rows])
    staying = -own * (totals[groups[nodes]] - own)
    staying[rows[is_home]] = excess[is_home]
    best = row_argmax(links, excess)
    gains = excess[best] - staying
    keen = np.flatnonzero(gains > 1e-9 * own)
    keen = keen[np.argsort(-gains[keen], kind="stable")]
    return nodes[keen], links.indices[best[keen]], gains[keen]


def _interference(shares: Sparse, groups: Ints, nodes: Ints, targets: Ints) -> Floats:
    """What each node loses if its earlier neighbours leave its target, or join the group that it leaves."""
    among = shares[nodes][:, nodes]
    among = keep_entries(among, among.indices < entry_rows(among))
    later, earlier, homes = entry_rows(among), among.indices, groups[nodes]
    clashes = 1.0 * (homes[earlier] == targets[later]) + (targets[earlier] == homes[later])
    return np.bincount(later, among.data * clashes, nodes.size).astype(float)


def _gain_inside(shares: Sparse, before: Ints, after: Ints, movers: Ints) -> float:
    """The change in the share of weight that lies inside groups."""
    rows = shares[movers]
    sources, targets = movers[entry_rows(rows)], rows.indices
    change = 1.0 * (after[sources] == after[targets]) - (before[sources] == before[targets])
    # A tie to a node that stays is met here from one end only.
    return float((rows.data * change) @ np.where(before[targets] == after[targets], 2, 1))


def row_argmax(matrix: Sparse, values: Floats) -> Ints:
    """For one value an entry: the place of each row's largest, the first among equals. No row is empty."""
    starts = matrix.indptr[:-1]
    largest = np.repeat(np.maximum.reduceat(values, starts), np.diff(matrix.indptr))
    places = np.flatnonzero(values == largest)
    return places[np.searchsorted(places, starts)]
