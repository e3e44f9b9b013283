"""Aligned communities: our extension of CDI to measured networks. It is in neither paper.

Algorithm 1 makes a leader of every node that has no neighbour further from the origin. That is one node where
all are linked, and every local bump where links are sparse. Here a neighbour must be further out in the
node's own direction, and the spokes that this gives are merged while they share more ties than chance.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csgraph

from analysis.communities.backbone import backbone
from analysis.communities.hierarchy import hierarchy_of, merged
from analysis.communities.modularity import (
    matrix_modularity,
    membership,
    sampling_error,
    weights_between,
    with_nodes_moved,
)
from analysis.communities.result import Communities, Method, axis_notes, relative_ranks
from analysis.communities.rising import TIE
from analysis.communities.spokes import spokes
from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.core.threads import on_threads, one_blas_thread
from analysis.spectra.component_axes import component_axes
from analysis.spectra.structure import entry_rows, keep_entries, nearest_sources
from analysis.spectra.walk import Walk

CANDIDATES = (2, 3, 4, 5, 6, 8, 10, 12, 16)
DAMPING = 0.95
AT_ONCE = 2
FEWEST_TIES_FOR_THREADS = 100_000


def candidates_for(nodes: int) -> list[int]:
    """The numbers of eigenvectors to choose among."""
    return [count for count in CANDIDATES if count <= max(2, nodes // 3)]


class Alignment:
    """One network's backbone, influence and first `depth` axes, which every number of eigenvectors shares.

    The work is done with the nodes in label order, so that their order in a file has no say.
    """

    def __init__(self, network: Network, depth: int) -> None:
        self.network, self.ordered = network, network.in_label_order()
        self.shares = backbone(self.ordered)
        self.axes = component_axes(self.shares, depth)
        self._merged: dict[int, tuple[Ints, Ints]] = {}
        self._products, self._summed = np.zeros(self.shares.nnz), 0

    @cached_property
    def influence(self) -> Floats:
        """Where a walker that goes from follower to followed spends its time."""
        return Walk(self.ordered.following, DAMPING).stationary[self.network.label_ranks]

    @cached_property
    def standing(self) -> Ints:
        return relative_ranks(self.influence, TIE)

    @one_blas_thread()
    def best_count(self) -> int:
        """The number of eigenvectors whose merged spokes have the highest modularity, or the least such."""
        counts, scores = candidates_for(self.network.node_count), []
        together = AT_ONCE if self.shares.nnz >= FEWEST_TIES_FOR_THREADS else 1

        def score(trial: tuple[int, Floats]) -> float:
            return float(np.nan_to_num(matrix_modularity(self.shares, self._merged_spokes(*trial)[1])))

        for done in range(0, len(counts), together):
            report("Choosing the number of eigenvectors", done / len(counts))
            scores += on_threads(
                score, [(count, self._dots(count)) for count in counts[done : done + together]]
            )
        return min(counts[int(np.argmax(np.round(scores, 9)))], self.axes.count)

    def communities(self, eigenvectors: int) -> Communities:
        report("Merging the spokes")
        shares = self.shares
        finest, groups = self._merged_spokes(eigenvectors)
        groups = _settled(shares, groups)
        # With many more communities than axes the spokes are ragged, and are better tidied before they are
        # merged. In a small network that only fits noise, so it must win by a standard error.
        tidy = with_nodes_moved(shares, finest)
        rival = _settled(shares, merged(shares, tidy))
        lead = matrix_modularity(shares, rival) - matrix_modularity(shares, groups)
        if lead > sampling_error(shares, groups):
            finest, groups = tidy, rival
        inside = keep_entries(shares, groups[entry_rows(shares)] == groups[shares.indices])
        groups = csgraph.connected_components(inside, directed=False)[1]
        return self.result("aligned", eigenvectors, shares, _spokes_within(inside, groups, finest), groups)

    def result(
        self, method: Method, eigenvectors: int, ties: Sparse, finest: Ints, groups: Ints
    ) -> Communities:
        """`groups` as communities, on a hierarchy from `finest`. Both are in label order."""
        network, ranks = self.network, self.network.label_ranks
        is_linked = np.diff(ties.indptr) > 0
        finest, groups = (_renumbered(numbers, is_linked) for numbers in (finest, groups))
        through = np.zeros(finest.max() + 1, dtype=np.int64)
        through[finest[is_linked]] = groups[is_linked]
        between = weights_between(ties, finest + 1)[1:, 1:]
        hierarchy = hierarchy_of(between, finest[ranks], through if through.size else None)

        axes = self.axes.first(eigenvectors)
        axes = replace(axes, coordinates=axes.coordinates[ranks])
        notes = (
            axis_notes(axes, min(eigenvectors, axes.count + axes.cut_short)) if method == "aligned" else []
        )
        if hierarchy.fewest > 1:
            notes.append(
                f"The network is in {hierarchy.fewest:,} separate components. Each has axes of its own, "
                "and the eigenvalues are the largest one's."
            )
        if alone := np.count_nonzero(~is_linked):
            notes.append(f"{counted(alone, 'node has', 'nodes have')} no edge, and so no community.")
        found = Communities(
            network.labels,
            ranks,
            method,
            axes,
            self.influence,
            self.standing,
            groups,
            tuple(notes),
            hierarchy,
        )
        return found.with_groups(groups[ranks])

    def _dots(self, count: int) -> Floats:
        """eᵢ·eⱼ on the first `count` axes, for each tie. It builds on the last answer where it can."""
        shares = self.shares
        if count < self._summed:
            self._products[:], self._summed = 0, 0
        for axis in np.ascontiguousarray(self.axes.coordinates.T[self._summed : count]):
            self._products += np.repeat(axis, np.diff(shares.indptr)) * axis[shares.indices]
        self._summed = count
        return self._products.copy()

    def _merged_spokes(self, count: int, dots: Floats | None = None) -> tuple[Ints, Ints]:
        """Each node's spoke, and its group after merging."""
        count = min(count, self.axes.count)
        if count not in self._merged:
            coordinates = np.ascontiguousarray(self.axes.coordinates[:, :count])
            finest = spokes(self.shares, coordinates, self._dots(count) if dots is None else dots)
            self._merged[count] = finest, merged(self.shares, finest)
        return self._merged[count]


def aligned(network: Network, eigenvectors: int | None = None) -> Communities:
    """With no `eigenvectors`, their number is chosen by modularity."""
    alignment = Alignment(network, eigenvectors or candidates_for(network.node_count)[-1])
    return alignment.communities(eigenvectors or alignment.best_count())


def _settled(shares: Sparse, groups: Ints) -> Ints:
    """Single nodes move and groups merge, in turn, until no merge raises the modularity."""
    while True:
        moved = with_nodes_moved(shares, groups)
        groups = merged(shares, moved)
        if np.count_nonzero(np.bincount(groups)) == np.count_nonzero(np.bincount(moved)):
            return groups


def _spokes_within(inside: Sparse, groups: Ints, finest: Ints) -> Ints:
    """Spokes that nest in `groups`. A node that was moved away from its spoke joins the nearest one."""
    homes = (membership(finest).T @ membership(groups)).argmax(axis=1)
    nearest = nearest_sources(inside, np.flatnonzero(groups == homes[finest]))
    return groups.astype(np.int64) * groups.size + finest[nearest]


def _renumbered(groups: Ints, kept: Bools) -> Ints:
    """From 0 with no gaps, and −1 for the nodes that aren't kept."""
    numbers = np.full(groups.size, -1)
    numbers[kept] = np.unique(groups[kept], return_inverse=True)[1]
    return numbers
