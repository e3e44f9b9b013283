"""The rising graph: the edges that lead away from the origin of eigenvector space, and where they end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.arrays import Bools, Floats, Ints, Sparse
from analysis.spectra.structure import Blocks, keep_entries

FAINT = 1e-8
TIE = 1e-8


@dataclass(frozen=True, eq=False)
class RisingGraph:
    """`following[i, j] > 0` where i follows j; `coordinates` has one row a node."""

    following: Sparse
    coordinates: Floats

    @cached_property
    def distance(self) -> Floats:
        return np.linalg.norm(self.coordinates, axis=1)

    @cached_property
    def faint(self) -> Bools:
        """Nodes so near the origin that their coordinates are rounding noise."""
        return self.distance < FAINT * self.distance.max()

    @cached_property
    def edges(self) -> Sparse:
        """The edges between nodes that aren't faint, along which the distance does not fall."""
        height = np.where(self.faint, np.nan, self.distance)
        least = np.repeat(height * (1 - TIE), np.diff(self.following.indptr))
        return keep_entries(self.following, height[self.following.indices] >= least)

    @cached_property
    def blocks(self) -> Blocks:
        """Groups of tied nodes, which rise to each other."""
        return Blocks.of(self.edges)

    @cached_property
    def leaders(self) -> Ints:
        """The first node of each group that has no rising way out."""
        firsts = self.blocks.order[self.blocks.starts[:-1]][self.blocks.closed]
        return np.sort(firsts[~self.faint[firsts]])

    def assign(self, leaders: Ints) -> Ints:
        """Each node's leader, as a place in `leaders`, or −1. Ties go to the earlier place."""
        return self._with_faint_nodes(self._best_aligned(leaders), leaders.size)

    def _best_aligned(self, leaders: Ints) -> Ints:
        backwards = self.edges.T.tocsr()
        best = np.full(self.distance.size, -np.inf)
        choice = np.full(self.distance.size, -1)
        for place, leader in enumerate(leaders):
            basin = csgraph.breadth_first_order(backwards, leader, return_predecessors=False)
            projection = self.coordinates[basin] @ (self.coordinates[leader] / self.distance[leader])
            better = projection > best[basin] + TIE * self.distance[basin]
            best[basin[better]], choice[basin[better]] = projection[better], place
        return choice

    def _with_faint_nodes(self, choice: Ints, places: int) -> Ints:
        faint = np.flatnonzero(self.faint)
        if not faint.size:
            return choice
        # One shortest-path search from a root outside. A step costs `places` and the root's edge adds the
        # place itself, so the nearest community wins, then the earliest, and the remainder names it.
        rows = self.following[faint]
        offers = np.where(self.faint, np.inf, choice + places)[rows.indices]
        entry = np.full(faint.size, np.inf)
        has_edges = np.diff(rows.indptr) > 0
        entry[has_edges] = np.minimum.reduceat(offers, rows.indptr[:-1][has_edges])
        steps = (rows[:, faint].T > 0) * float(places)
        root = sparse.csr_array(np.where(np.isinf(entry), 0, entry)[None, :])
        graph = sparse.vstack([steps, root], format="csr")
        graph.resize((faint.size + 1, faint.size + 1))
        cost = csgraph.dijkstra(graph, indices=faint.size)[:-1]
        reached = np.isfinite(cost)
        choice[faint[reached]] = cost[reached] % places
        return choice

    def path(self, node: int, leader: int, members: Bools) -> list[int]:
        """A shortest rising path to a node's leader. A faint node first walks into its community."""
        approach = []
        if self.faint[node]:
            *approach, node = _shortest_path(self.following, node, members & ~self.faint)
        return approach + _shortest_path(self.edges, node, np.arange(members.size) == leader)


def _shortest_path(graph: Sparse, start: int, goals: Bools) -> list[int]:
    order, parent = csgraph.breadth_first_order(graph, start)
    path = [int(order[np.argmax(goals[order])])]
    while path[-1] != start:
        path.append(int(parent[path[-1]]))
    return path[::-1]
