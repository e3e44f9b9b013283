"""The rising graph: the edges that lead away from the origin of eigenvector space, and where they end."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.network import Network
from analysis.spectra.structure import (
    Blocks,
    chained,
    entry_rows,
    keep_entries,
    nearest_sources,
    pattern,
    search_from,
)

FAINT = 1e-8
TIE = 1e-8
GROUPS = 12
SMALL_GRAPH = 20_000


@dataclass(frozen=True, eq=False)
class RisingGraph:
    """`coordinates` has one row a node."""

    network: Network
    coordinates: Floats

    @cached_property
    def distance(self) -> Floats:
        return np.linalg.norm(self.coordinates, axis=1)

    @cached_property
    def faint(self) -> Bools:
        """Nodes so near the origin that their coordinates are rounding noise."""
        return self.distance < FAINT * self.distance.max()

    @cached_property
    def _height(self) -> Floats:
        """NaN for a faint node, to which and from which nothing rises."""
        return np.where(self.faint, np.nan, self.distance)

    @cached_property
    def edges(self) -> Sparse:
        """The edges along which the distance does not fall, or fewer that lead to the same places."""
        if self.network.incidence is not None:
            return self._chains(self.network.incidence)
        following = self.network.following
        least = np.repeat(self._height * (1 - TIE), np.diff(following.indptr))
        return keep_entries(following, self._height[following.indices] >= least)

    def _chains(self, incidence: Sparse) -> Sparse:
        """All the voxels of a streamline are linked, so each need only rise to the next further one."""
        by_distance = np.argsort(self.distance)
        by_distance = by_distance[~self.faint[by_distance]]
        ranked = incidence.tocsc()[:, by_distance].tocsr()  # each row comes out in column order
        voxels = by_distance[ranked.indices]
        heights = self.distance[voxels]
        return chained(
            voxels, entry_rows(ranked), self.distance.size, heights[:-1] >= heights[1:] * (1 - TIE)
        )

    @cached_property
    def blocks(self) -> Blocks:
        """Groups of tied nodes, which rise to each other."""
        return Blocks.of(self.edges)

    @cached_property
    def leaders(self) -> Ints:
        """The first node by label of each group that has no rising way out."""
        blocks, ranks = self.blocks, self.network.label_ranks
        lowest = np.minimum.reduceat(ranks[blocks.order], blocks.starts[:-1])
        firsts = np.flatnonzero((ranks == lowest[blocks.of_node]) & blocks.closed[blocks.of_node])
        return np.sort(firsts[~self.faint[firsts]])

    def assign(self, leaders: Ints) -> Ints:
        """Each node's leader, as a place in `leaders`, or −1. Ties go to the earlier place."""
        choice = np.full(self.distance.size, -1)
        to_beat = np.full(self.distance.size, -np.inf)
        directions = self.coordinates[leaders] / self.distance[leaders, None]
        basins = _basins(self.edges.T.tocsr(), np.arange(self.distance.size), leaders)
        for place, basin in enumerate(basins):
            projection = self.coordinates[basin] @ directions[place]
            better = projection > to_beat[basin]
            won = basin[better]
            to_beat[won], choice[won] = projection[better] + TIE * self.distance[won], place
        return self._with_faint_nodes(choice) if self.faint.any() else choice

    def _with_faint_nodes(self, choice: Ints) -> Ints:
        """A search against the edges from all other nodes. They set out by place, which settles ties."""
        network = self.network
        if network.incidence is not None:
            backwards = sparse.block_array(
                [[None, network.incidence.T.tocsr()], [network.incidence, None]], format="csr"
            )
        else:
            backwards = network.following.T.tocsr() if network.directed else network.following
        placed = np.flatnonzero(~self.faint)
        source = nearest_sources(backwards, placed[np.argsort(choice[placed], kind="stable")])
        return choice[source[: choice.size]]

    def path(self, node: int, leaders: Bools, members: Bools) -> list[int]:
        """A shortest rising path to a node's leader. A faint node first walks into its community."""
        following, approach = self.network.following, []
        if self.faint[node]:
            *approach, node = shortest_path(following, np.zeros(members.size), node, members & ~self.faint)
        return approach + shortest_path(following, self._height, node, leaders)


def _basins(backwards: Sparse, nodes: Ints, leaders: Ints) -> Iterator[Ints]:
    """For each leader in turn, the `nodes` that rise to it.

    A search costs time for every node of its graph, met or not. So many leaders are taken in groups, each on
    the part of the graph that the group reaches.
    """
    if leaders.size > GROUPS and nodes.size > SMALL_GRAPH:
        for group in np.array_split(leaders, GROUPS):
            part = search_from(backwards, group)[0]
            if part.size > nodes.size / 2:
                yield from _searches(backwards, nodes, group)
                continue
            place = np.empty(nodes.size, dtype=np.int32)
            place[part] = np.arange(part.size)
            rows = backwards[part]
            yield from _basins(pattern(place[rows.indices], rows.indptr), nodes[part], place[group])
    else:
        yield from _searches(backwards, nodes, leaders)


def _searches(backwards: Sparse, nodes: Ints, leaders: Ints) -> Iterator[Ints]:
    for leader in leaders:
        yield nodes[csgraph.breadth_first_order(backwards, leader, return_predecessors=False)]


def shortest_path(graph: Sparse, height: Floats, start: int, goals: Bools) -> list[int]:
    """Along edges that don't fall in `height`, or empty. It looks only at what `start` reaches."""
    parent = np.full(goals.size, -1)
    parent[start], frontier = start, np.array([start])
    while frontier.size and not goals[frontier].any():
        rows = graph[frontier]
        sources, targets = frontier[entry_rows(rows)], rows.indices
        new = (parent[targets] < 0) & (height[targets] >= height[sources] * (1 - TIE))
        parent[targets[new]] = sources[new]
        frontier = np.unique(targets[new])
    if not frontier.size:
        return []
    path = [int(frontier[goals[frontier]][0])]
    while path[-1] != start:
        path.append(int(parent[path[-1]]))
    return path[::-1]
