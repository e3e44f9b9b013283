"""A network's communities and their leaders, by any method."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from analysis.communities.hierarchy import Hierarchy
from analysis.communities.rising import TIE, RisingGraph, shortest_path
from analysis.core.arrays import Bools, Floats, Ints, Numbers
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.spectra.axes import Axes, Matrix

Method: TypeAlias = Literal["cdi", "aligned", "leiden"]
METHODS: dict[Method, str] = {"aligned": "Aligned", "cdi": "CDI, Algorithm 1", "leiden": "Leiden"}
MATRICES: dict[Matrix, str] = {
    "laplacian": "Laplacian",
    "normalized": "Normalised Laplacian",
    "adjacency": "Adjacency",
}


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    """A network's communities and their leaders.

    With shape (n,): `community` has each node's number, from 1 with the most influential community first, or
    0 for none. `influence` sums to 1. A community's leaders are its members of lowest `standing`, and there
    are several where they tie. `labels` names the nodes, and `label_ranks` has their places in label order.

    `method` is "cdi", "aligned" or "leiden", and `axes` are the `Axes` that it used. `hierarchy` holds the
    merges behind `with_count`, and `asked` is the number of communities that was asked for, if one was.
    `remarks` are those of the `notes` that hold at every level.
    """

    labels: tuple[str, ...]
    label_ranks: Ints
    method: Method
    axes: Axes
    influence: Floats
    standing: Ints
    community: Ints
    remarks: tuple[str, ...]
    hierarchy: Hierarchy | None = None
    asked: int | None = None

    @cached_property
    def count(self) -> int:
        """The number of communities."""
        return int(self.community.max())

    @property
    def is_merged(self) -> bool:
        """Whether this is a coarser level of the hierarchy than its finest."""
        return self.hierarchy is not None and self.count < self.hierarchy.most

    @property
    def eigenvalues(self) -> Numbers:
        """The complex eigenvalue of each axis, shape (y,)."""
        return self.axes.eigenvalues

    @property
    def coordinates(self) -> Floats:
        """Each node's place in eigenvector space, shape (n, y)."""
        return self.axes.coordinates

    @cached_property
    def distance(self) -> Floats:
        """Each node's distance from the origin of eigenvector space, shape (n,)."""
        return np.linalg.norm(self.coordinates, axis=1)

    @property
    def sizes(self) -> Ints:
        """The number of nodes in each community, shape (count,)."""
        return np.bincount(self.community, minlength=self.count + 1)[1:]

    @property
    def total_influence(self) -> Floats:
        """The influence of each community's members together, shape (count,)."""
        return np.bincount(self.community, self.influence, self.count + 1)[1:].astype(float)

    @cached_property
    def has_leaders(self) -> bool:
        """False where all have the same influence. `leaders` then only says where each community ends."""
        influence = self.influence[self.community > 0]
        return influence.size == 1 or bool(influence.size and np.ptp(influence) > TIE * influence.max())

    @cached_property
    def is_leader(self) -> Bools:
        """For each node, whether it leads its community, alone or in a tie."""
        return (self.standing == -self._largest(-self.standing)[self.community]) & (self.community > 0)

    @cached_property
    def is_most_influential(self) -> Bools:
        """For each node, whether it has the most influence in its community, alone or in a tie."""
        peak = self._largest(self.influence)[self.community]
        return (self.influence >= peak * (1 - TIE)) & (self.community > 0)

    @cached_property
    def influence_order(self) -> Ints:
        """A key that sorts the nodes by descending influence, and by label where they tie."""
        ranks = relative_ranks(self.influence, TIE)
        return ranks * ranks.size + self.label_ranks

    @cached_property
    def leaders(self) -> Ints:
        """The index of each community's leader, shape (count,). Of several that tie, the first by label."""
        return self._first_of(self.is_leader)

    @cached_property
    def most_influential(self) -> Ints:
        """The index of each community's most influential node, shape (count,). Ties go as for `leaders`."""
        return self._first_of(self.is_most_influential)

    @property
    def tips(self) -> Ints:
        """Each community's node that is furthest from the origin."""
        return self._first_of(
            (self.distance >= self._largest(self.distance)[self.community] * (1 - TIE)) & (self.community > 0)
        )

    @property
    def leader_labels(self) -> list[str]:
        """The labels of the `leaders`."""
        return [self.labels[node] for node in self.leaders]

    @property
    def tied_leaders(self) -> list[list[str]]:
        """For each community, the labels of its leader and of all that tie with it."""
        return self._labels_of(self.is_leader)

    @property
    def tied_most_influential(self) -> list[list[str]]:
        """For each community, the labels of its most influential node and of all that tie with it."""
        return self._labels_of(self.is_most_influential)

    @property
    def marked_leaders(self) -> Ints:
        """The nodes to draw as leaders, by community. Where all its members tie, a community has none."""
        tied = np.bincount(self.community[self.is_leader], minlength=self.count + 1)
        is_led = np.append(False, (tied[1:] < self.sizes) | (self.sizes == 1)) & self.has_leaders
        return self._in_order(self.is_leader & is_led[self.community])

    @property
    def description(self) -> str:
        """One line that says which method ran."""
        y = f"y = {self.axes.count}"
        if self.method == "aligned":
            return f"Method: aligned, {y}. It is Eigenscope's extension of CDI, and is in neither paper."
        if self.method == "leiden":
            return "Method: Leiden, which maximises modularity. The axes only draw it."
        merged = ", merged by Eigenscope's extension" if self.is_merged else ""
        return f"Method: Algorithm 1 of the CDI paper{merged}. {MATRICES[self.axes.matrix]}, {y}."

    @property
    def influence_meaning(self) -> str:
        """One sentence on what `influence` measures under this method."""
        if self.method != "cdi":
            return "Share of the visits of a walker who goes from follower to followed."
        return "Share of centrality." if self.axes.matrix == "adjacency" else "Share in the final consensus."

    @property
    def numbering(self) -> str:
        """One sentence on how the communities are numbered."""
        return "Numbered by " + (
            "their top member's influence." if self.method == "cdi" else "total influence."
        )

    @property
    def leadership(self) -> str:
        """One sentence on who leads the first community."""
        if not self.count:
            return "No node has an edge."
        if not self.has_leaders:
            return "Nobody leads: all have the same influence."
        names = [self.labels[node] for node in self._in_order(self.is_leader & (self.community == 1))]
        if len(names) == 1:
            return f"The first is led by {names[0]}."
        if len(names) == self.sizes[0]:
            return f"The first has no leader: its {len(names):,} members tie."
        return f"The first is led jointly by {listed(names, 3)}, which tie."

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything that qualifies the result, such as axes that are not unique."""
        notes, count = list(self.remarks), self.count
        if self.asked and self.asked < count:
            notes.append(f"There can't be fewer than {count:,} communities, as no edge joins those.")
        elif self.asked and self.asked > count:
            more = "" if self.method == "leiden" else " Another number of eigenvectors may give more."
            notes.append(f"The finest level has {counted(count, 'community', 'communities')}.{more}")
        if count == 1 and not self.asked:
            why = (
                "every rising path ends at the same place" if self.method == "cdi" else "no part stands apart"
            )
            notes.append(f"There is one community: {why}.")
        if count > 1 and self.method != "cdi":
            tied = np.count_nonzero(relative_ranks(self.total_influence, TIE) == 0)
            if tied > 1:
                notes.append(f"The first {tied:,} communities tie in influence, and are numbered by label.")
        return tuple(notes)

    def with_groups(self, groups: Ints) -> "Communities":
        """The same result with these groups, counted from 0 with −1 for none, as its communities."""
        unsorted = replace(self, community=groups + 1)
        leaders = unsorted.leaders
        if not leaders.size:
            return unsorted
        is_cdi = self.method == "cdi"
        ranks = self.standing[leaders] if is_cdi else relative_ranks(unsorted.total_influence, TIE)
        order = np.lexsort((self.label_ranks[leaders], ranks))
        return replace(self, community=np.append(np.argsort(order) + 1, 0)[groups])

    def with_count(self, count: int | None) -> "Communities":
        """The level of the hierarchy that has `count` communities, or the nearest one. Nothing is solved."""
        if count is None or count == self.count:
            return self
        if (hierarchy := self.hierarchy) is None:
            raise ValueError("This result has no hierarchy. `find_communities` gives one that has.")
        level = hierarchy.cut(min(max(count, hierarchy.fewest), hierarchy.most))
        return replace(self, asked=count).with_groups(level)

    def as_sets(self) -> list[set[str]]:
        """The labels in each community: the form of a partition that NetworkX takes."""
        return [set(labels) for labels in self._labels_of(self.community > 0)]

    def node_attributes(self) -> dict[str, Numbers]:
        """What an export adds to each node."""
        return {"community": self.community, "influence": self.influence, "distance": self.distance}

    def path_to_leader(self, network: Network, node: int) -> list[int]:
        """The nodes on a path from `node` to a leader of its community. Empty if it has no community.

        For Algorithm 1 the path rises. Otherwise it is a shortest one, inside the community if it can be.
        """
        if not self.community[node]:
            return []
        members = self.community == self.community[node]
        goals = members & self.is_leader
        if self.method == "cdi" and not self.is_merged:
            return RisingGraph(network, self.coordinates).path(node, goals, members)
        ties = network.adjacency + network.adjacency.T if network.directed else network.adjacency
        inside = shortest_path(ties, np.where(members, 0.0, np.nan), node, goals)
        return inside or shortest_path(ties, np.zeros(members.size), node, goals)

    def _largest(self, values: Numbers) -> Numbers:
        """By community number."""
        largest = np.full(self.count + 1, values.min())
        np.maximum.at(largest, self.community, values)
        return largest

    def _in_order(self, chosen: Bools) -> Ints:
        """The chosen nodes, by community and then by label."""
        nodes = np.flatnonzero(chosen)
        return nodes[np.lexsort((self.label_ranks[nodes], self.community[nodes]))]

    def _first_of(self, chosen: Bools) -> Ints:
        nodes = self._in_order(chosen)
        return nodes[np.diff(self.community[nodes], prepend=0) > 0]

    def _labels_of(self, chosen: Bools) -> list[list[str]]:
        groups: list[list[str]] = [[] for _ in range(self.count)]
        nodes = self._in_order(chosen)
        for node, number in zip(nodes.tolist(), self.community[nodes].tolist(), strict=True):
            groups[number - 1].append(self.labels[node])
        return groups

    def __repr__(self) -> str:
        found = counted(self.count, "community", "communities")
        if not self.has_leaders:
            return f"<{found} with no leader>"
        return f"<{found} led by {listed([tie_name(labels) for labels in self.tied_leaders])}>"


def tie_name(labels: list[str]) -> str:
    """One label as it is, or several as a tie."""
    if len(labels) == 1:
        return labels[0]
    return f"Tie: {', '.join(labels)}" if len(labels) <= 3 else f"Tie of {len(labels):,}: {labels[0]}, …"


def descending_ranks(values: Floats, tolerance: float) -> Ints:
    """0 for the largest value, with one rank for values that are within `tolerance` of the next."""
    order = np.argsort(-values)
    ranks = np.empty(values.size, dtype=np.int64)
    ranks[order] = np.cumsum(-np.diff(values[order], prepend=values.max()) > tolerance)
    return ranks


def relative_ranks(values: Floats, tolerance: float) -> Ints:
    """The same for values that are not negative, with a `tolerance` that is a share of each."""
    return descending_ranks(np.log(values.clip(min=1e-300)), tolerance)


def axis_notes(axes: Axes, asked: int) -> list[str]:
    """Why there are fewer axes than were asked for, and which are not unique."""
    notes = []
    if axes.count < asked and axes.cut_short:
        notes.append(
            f"Eigenvector {axes.count + 1} can't be found accurately in floating point, "
            f"so {counted(axes.count, 'axis is', 'axes are')} used of the {asked} asked for."
        )
    elif axes.count < asked:
        notes.append(
            f"This matrix has only {counted(axes.count, 'axis', 'axes')} of the {asked} asked for: a complex "
            "pair of eigenvalues gives one axis, and so do all the zeros of a Laplacian."
        )
    if axes.repeated.any():
        which = listed([str(axis + 1) for axis in np.flatnonzero(axes.repeated)], most=8)
        notes.append(
            f"The axes are not unique: the eigenvalue of axis {which} is repeated, "
            "or too near another to tell apart. Another valid choice could give other communities."
        )
    return notes
