"""Nested dissection: an order of elimination that keeps the fill small on a spread-out graph."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csgraph

from analysis.core.arrays import Ints, Sparse
from analysis.spectra.structure import breadth_first_levels

LARGEST_LEAF = 128


def dissected(links: Sparse, nodes: Ints) -> Iterator[Ints]:
    """`nodes` in groups, each separator after the parts that it separates. `links` is symmetric."""
    if nodes.size <= LARGEST_LEAF:
        if nodes.size:
            yield nodes
        return
    graph = links[nodes][:, nodes]
    side = _sides(graph)
    for part in (np.flatnonzero(side < 0), np.flatnonzero(side > 0)):
        for group in dissected(graph, part):
            yield nodes[group]
    if not side.all():
        yield nodes[side == 0]


def _sides(graph: Sparse) -> Ints:
    """−1 and 1 for two sets of nodes with no edge between them, and 0 for the rest."""
    size = graph.shape[0]
    count, component = csgraph.connected_components(graph, directed=False)
    if count > 1:
        return np.where(component < count // 2, -1, 1)
    order, widths = breadth_first_levels(graph, breadth_first_levels(graph, 0)[0][-1])
    if widths.size < 3:
        return np.zeros(size, dtype=int)
    level = np.empty(size, dtype=int)
    level[order] = np.repeat(np.arange(widths.size), widths)
    cut = np.clip(level[order[size // 2]], 1, widths.size - 2)
    separates = (level == cut) & (graph @ (level > cut) > 0)
    return np.where(level > cut, 1, np.where(separates, 0, -1))
