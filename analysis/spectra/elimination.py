"""The stationary vector of a Markov chain by sparse GTH elimination (Grassmann, Taksar and Heyman).

Each pivot is the sum of the rates that leave its node, so nothing is ever subtracted. Every entry of the
result is then accurate relative to its own size, however weak the links.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import linalg

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.threads import one_blas_thread
from analysis.spectra.dissection import dissected
from analysis.spectra.krylov import NoConvergence

PANEL = 96
LARGEST_FRONT = 6_000
MOST_STORED = 250_000_000


@one_blas_thread()
def stationary_by_elimination(rates: Sparse) -> Floats:
    """Of an irreducible chain, with a largest entry near 1. The last node may be linked to all the others.

    Raises NoConvergence if the fill would be too large, or the entries leave the range of floating point.
    """
    size = rates.shape[0]
    links = (rates + rates.T).tocsr()
    groups = list(dissected(links, np.arange(size - 1)))
    order = np.concatenate([*groups, [size - 1]])
    starts = np.cumsum([0, *map(len, groups)])
    fronts = _fronts(links[order][:, order], starts)
    vector = np.zeros(size)
    vector[-1] = 1
    with np.errstate(all="ignore"):
        for nodes, weights in reversed(list(_eliminated(rates[order][:, order], starts, fronts))):
            own, later = np.split(nodes, [weights.shape[1]])
            vector[own] = vector[later] @ weights
            if (largest := vector[own].max()) > 2:
                vector /= largest
    if not np.isfinite(vector).all():
        raise NoConvergence
    return vector[np.argsort(order)]


def _fronts(links: Sparse, starts: Ints) -> list[Ints]:
    """For each group: its own nodes, then the later ones that it is linked to when its turn comes."""
    fronts, stored = [], 0
    inherited: dict[int, list[Ints]] = defaultdict(list)
    for group, (start, end) in enumerate(pairwise(starts)):
        neighbours = links.indices[links.indptr[start] : links.indptr[end]]
        linked = np.unique(np.concatenate([neighbours, *inherited.pop(group, [])]))
        later = linked[linked >= end]
        inherited[_group_of(later[0], starts)].append(later)
        fronts.append(np.concatenate([np.arange(start, end), later]))
        stored += fronts[-1].size * (end - start)
        if fronts[-1].size > LARGEST_FRONT or stored > MOST_STORED:
            raise NoConvergence
    return fronts


def _group_of(node: int, starts: Ints) -> int:
    return int(np.searchsorted(starts, node, side="right")) - 1


def _eliminated(rates: Sparse, starts: Ints, fronts: list[Ints]) -> Iterator[tuple[Ints, Floats]]:
    """For each panel: its nodes followed by later ones, and the weights that give the former from those."""
    columns = rates.T.tocsr()
    inherited: dict[int, list[tuple[Ints, Floats]]] = defaultdict(list)
    for group, ((start, end), nodes) in enumerate(zip(pairwise(starts), fronts, strict=True)):
        count = end - start
        front = np.zeros((nodes.size, nodes.size))
        front[:count] = rates[start:end][:, nodes].toarray()
        front[count:, :count] = columns[start:end][:, nodes[count:]].toarray().T
        for others, detours in inherited.pop(group, []):
            places = np.searchsorted(nodes, others)
            front[np.ix_(places, places)] += detours
        for first in range(0, count, PANEL):
            yield nodes[first:], _eliminate_panel(front[first:, first:], min(PANEL, count - first))
        inherited[_group_of(nodes[count], starts)].append((nodes[count:], front[count:, count:].copy()))


def _eliminate_panel(front: Floats, count: int) -> Floats:
    """Add the detours through the first `count` nodes to the rates among the rest. Diagonals are not read.

    Returns the time spent at each of those nodes, for a unit of time at each of the rest.
    """
    panel = np.column_stack([front[:count, :count], front[:count, count:].sum(axis=1)])
    pivots = np.empty(count)
    for node in range(count):
        leaving = panel[node, node + 1 :]
        pivots[node] = leaving.sum()
        leaving /= pivots[node]
        panel[node + 1 :, node + 1 :] += panel[node + 1 :, node, None] * leaving
    if not (pivots > 0).all():
        raise NoConvergence
    # Both triangular factors are negative off the diagonal, so their inverses are sums of positive terms.
    factors = np.asfortranarray(-panel[:, :count])
    np.fill_diagonal(factors, pivots)
    visits = linalg.solve_triangular(factors, np.eye(count), lower=True, check_finite=False)
    times = linalg.solve_triangular(factors, visits, unit_diagonal=True, check_finite=False)
    front[count:, count:] += front[count:, :count] @ (times @ front[:count, count:])
    return front[count:, :count] @ times
