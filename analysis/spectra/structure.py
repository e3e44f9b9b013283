"""The shape of a sparse matrix's graph: who reaches whom, and its strong components."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.core.arrays import Bools, Ints, Sparse


def entry_rows(matrix: Sparse) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr))


def dense_rows(matrix: Sparse) -> Bools:
    """The nodes that are linked to a large part of a sparse graph, like the centre of a wheel."""
    return np.diff(matrix.tocsr().indptr) > 20 * max(np.sqrt(matrix.shape[0]), matrix.nnz / matrix.shape[0])


def keep_entries(matrix: Sparse, keep: Bools) -> Sparse:
    """The matrix with only the stored entries that `keep` marks."""
    kept = np.flatnonzero(keep)
    indptr = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], indptr), shape=matrix.shape)


def pattern(indices: Ints, indptr: Ints) -> Sparse:
    """A square graph for csgraph's searches, which never read the weights: these take no memory."""
    size = indptr.size - 1
    ends = (indices.astype(np.int32, copy=False), indptr.astype(np.int32, copy=False))
    return sparse.csr_array((np.broadcast_to(1.0, indices.size), *ends), shape=(size, size))


def search_from(graph: Sparse, sources: Ints) -> tuple[Ints, Ints]:
    """One breadth-first search from all `sources`, in their order: the nodes met, and each node's parent.

    A source is its own parent, and so is a node that is not met.
    """
    size = graph.shape[0]
    indices = np.concatenate([graph.indices, sources], dtype=np.int32)
    order, parents = csgraph.breadth_first_order(
        pattern(indices, np.concatenate([graph.indptr, [indices.size]])), size
    )
    parents = parents[:size]
    return order[1:], np.where((parents < 0) | (parents == size), np.arange(size, dtype=np.int32), parents)


def nearest_sources(graph: Sparse, sources: Ints) -> Ints:
    """For each node, the source that reaches it in the fewest steps, the earlier among equals; or itself."""
    source = search_from(graph, sources)[1]
    while not np.array_equal(further := source[source], source):
        source = further
    return source


def reachable(graph: Sparse, sources: Ints) -> Bools:
    """The nodes that some source reaches along edges, the sources included."""
    reached = np.zeros(graph.shape[0], dtype=bool)
    reached[search_from(graph, sources)[0]] = True
    return reached


def chained(members: Ints, groups: Ints, size: int, both_ways: Bools | bool) -> Sparse:
    """A graph with an edge from each member to the next one of its group, and back where `both_ways`."""
    linked = groups[1:] == groups[:-1]
    forth, back = np.flatnonzero(linked), np.flatnonzero(linked & both_ways)
    ends = (members[np.concatenate([forth, back + 1])], members[np.concatenate([forth + 1, back])])
    return sparse.csr_array((np.ones(ends[0].size), ends), shape=(size, size))


def breadth_first_levels(graph: Sparse, start: int) -> tuple[Ints, Ints]:
    """The nodes that `start` reaches, nearest first, and how many lie at each number of steps."""
    order, parent = csgraph.breadth_first_order(pattern(graph.indices, graph.indptr), start)
    position = np.empty(graph.shape[0], dtype=np.int64)
    position[order] = np.arange(order.size)
    parent_position = position[parent[order[1:]]]
    ends = [1]
    while ends[-1] < order.size:
        ends.append(1 + int(parent_position.searchsorted(ends[-1])))
    return order, np.diff(ends, prepend=0)


def period(graph: Sparse) -> int:
    """The greatest common divisor of the cycle lengths of a strongly connected graph."""
    order, widths = breadth_first_levels(graph, 0)
    steps = np.empty(graph.shape[0], dtype=np.int64)
    steps[order] = np.repeat(np.arange(widths.size), widths)
    return int(np.gcd.reduce(steps[entry_rows(graph)] + 1 - steps[graph.indices]))


@dataclass(frozen=True, eq=False)
class Blocks:
    """The strong components of a graph. Edges between blocks run from higher numbers to lower ones."""

    graph: Sparse
    count: int
    of_node: Ints

    @classmethod
    def of(cls, graph: Sparse) -> "Blocks":
        # SciPy uses Pearce's algorithm, which finishes the components in reverse topological order.
        count, of_node = csgraph.connected_components(graph, connection="strong")
        return cls(graph, count, of_node)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_node)

    @cached_property
    def order(self) -> Ints:
        """The nodes, block by block."""
        return np.argsort(self.of_node, kind="stable")

    @cached_property
    def starts(self) -> Ints:
        """Where each block begins in `order`, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def links(self) -> Sparse:
        """The acyclic graph of the edges between blocks."""
        sources, targets = (
            np.repeat(self.of_node, np.diff(self.graph.indptr)),
            self.of_node[self.graph.indices],
        )
        between = sources != targets
        ends = (sources[between], targets[between])
        return sparse.csr_array((np.ones(ends[0].size), ends), shape=(self.count, self.count))

    @cached_property
    def closed(self) -> Bools:
        """The blocks with no way out."""
        return np.diff(self.links.indptr) == 0

    @cached_property
    def _place_in_block(self) -> Ints:
        place = np.empty(self.of_node.size, dtype=np.int32)
        place[self.order] = np.arange(self.of_node.size) - np.repeat(self.starts[:-1], self.sizes)
        return place

    def members(self, block: int) -> Ints:
        return self.order[self.starts[block] : self.starts[block + 1]]

    def diagonal_block(self, matrix: Sparse, block: int) -> Sparse:
        """The rows and columns of `matrix` that belong to one block."""
        if self.count == 1:
            return matrix
        rows = matrix[self.members(block)]
        inside = self.of_node[rows.indices] == block
        if not inside.all():
            rows = keep_entries(rows, inside)
        size = rows.shape[0]
        return sparse.csr_array(
            (rows.data, self._place_in_block[rows.indices], rows.indptr), shape=(size, size)
        )

    def downstream(self, block: int) -> Ints:
        """The nodes outside a block that it reaches."""
        reached = reachable(self.links, np.array([block]))
        reached[block] = False
        return np.flatnonzero(reached[self.of_node])

    def reach_another(self, blocks: Ints) -> Bools:
        """For each of `blocks`, whether it reaches a different one of them."""
        backwards = self.links.T.tocsr()
        return reachable(backwards, np.unique(backwards[np.unique(blocks)].indices))[blocks]
