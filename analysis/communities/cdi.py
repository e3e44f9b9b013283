"""Communities of dynamical influence (Clark, Punzo and Macdonald 2019, Algorithm 1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Floats, Ints, Numbers
from analysis.communities.rising import TIE, RisingGraph
from analysis.network import Network, NetworkLike, as_network
from analysis.parameters import Parameters, parameter
from analysis.progress import report
from analysis.spectra.axes import Axes, Matrix, eigenvector_axes
from analysis.spectra.lowest import Solver
from analysis.text import counted, listed

MAX_EIGENVECTORS = 20
LARGEST_UNDIRECTED_LAPLACIAN = 50_000
MATRICES: dict[Matrix, str] = {
    "laplacian": "Laplacian",
    "normalized": "Normalised Laplacian",
    "adjacency": "Adjacency",
}


@dataclass(frozen=True)
class CdiParameters(Parameters):
    eigenvectors: int = parameter(
        3, "Eigenvectors", "How many axes the eigenvector space has.", low=1, high=MAX_EIGENVECTORS
    )
    matrix: Matrix | None = parameter(
        None,
        "Matrix",
        "The Laplacian by default; adjacency for voxel graphs and undirected networks above 50,000 nodes.",
        choices=MATRICES,
    )

    def matrix_for(self, network: Network) -> Matrix:
        large = network.grid is not None or network.node_count > LARGEST_UNDIRECTED_LAPLACIAN
        return self.matrix or ("adjacency" if large and not network.directed else "laplacian")


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    """`community` has a number for each node: from 1, most influential first, or 0 for none.

    `leaders` and `most_influential` have one node index for each community.
    """

    labels: tuple[str, ...]
    axes: Axes
    community: Ints
    leaders: Ints
    most_influential: Ints
    notes: tuple[str, ...]

    @property
    def count(self) -> int:
        return len(self.leaders)

    @property
    def eigenvalues(self) -> Numbers:
        return self.axes.eigenvalues

    @property
    def coordinates(self) -> Floats:
        return self.axes.coordinates

    @property
    def influence(self) -> Floats:
        return self.axes.influence

    @cached_property
    def distance(self) -> Floats:
        """Each node's distance from the origin of eigenvector space."""
        return np.linalg.norm(self.coordinates, axis=1)

    @property
    def leader_labels(self) -> list[str]:
        return [self.labels[node] for node in self.leaders]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.community, minlength=self.count + 1)[1:]

    def as_sets(self) -> list[set[str]]:
        """The labels in each community: the form of a partition that NetworkX takes."""
        groups: list[set[str]] = [set() for _ in range(self.count + 1)]
        for label, number in zip(self.labels, self.community, strict=True):
            groups[number].add(label)
        return groups[1:]

    def node_attributes(self) -> dict[str, Numbers]:
        """What an export adds to each node."""
        return {"community": self.community, "influence": self.influence, "distance": self.distance}

    def path_to_leader(self, network: Network, node: int) -> list[int]:
        """The nodes on a rising path from `node` to its leader. Empty if it has no community."""
        number = self.community[node]
        if not number:
            return []
        rising = RisingGraph(network, self.coordinates)
        return rising.path(node, self.leaders[number - 1], self.community == number)

    def __repr__(self) -> str:
        return f"<{counted(self.count, 'community', 'communities')} led by {listed(self.leader_labels)}>"


def cdi(
    network: NetworkLike,
    eigenvectors: int = CdiParameters.eigenvectors,
    matrix: Matrix | None = None,
    *,
    solver: Solver = "auto",
) -> Communities:
    """The communities of a `Network`, a NetworkX graph or a matrix in which ``[i, j]`` says i follows j.

    >>> cdi(Network.from_edges([0, 1], [1, 2], labels="abc"))
    <1 community led by c>
    """
    network = as_network(network)
    parameters = CdiParameters(eigenvectors, matrix)
    axes = eigenvector_axes(network, parameters.matrix_for(network), parameters.eigenvectors, solver=solver)
    return communities_on(network, axes, parameters.eigenvectors)


def communities_on(network: Network, axes: Axes, eigenvectors: int) -> Communities:
    """The communities for the first few of `axes`. No eigensolver runs."""
    report("Following the rising edges")
    axes = axes.first(eigenvectors)
    rising = RisingGraph(network, axes.coordinates)
    leaders = _by_precedence(rising, network.labels)
    place = rising.assign(leaders)

    assigned = np.flatnonzero(place >= 0)
    first_axis = axes.coordinates[assigned, 0]
    peaks = np.full(leaders.size, -np.inf)
    np.maximum.at(peaks, place[assigned], first_axis)
    at_peak = assigned[first_axis >= peaks[place[assigned]] * (1 - TIE)]
    most_influential = at_peak[np.unique(place[at_peak], return_index=True)[1]]

    order = np.argsort(_descending_ranks(peaks, 1e-9), kind="stable")
    community = np.append(np.argsort(order) + 1, 0)[place]
    notes = _notes(axes, eigenvectors, leaders.size, network.node_count - assigned.size, network.directed)
    return Communities(network.labels, axes, community, leaders[order], most_influential[order], notes)


def _descending_ranks(values: Floats, tolerance: float) -> Ints:
    """0 for the largest value, with one rank for values that are within `tolerance` of the next."""
    order = np.argsort(-values)
    ranks = np.empty(values.size, dtype=np.int64)
    ranks[order] = np.cumsum(-np.diff(values[order], prepend=values.max()) > tolerance)
    return ranks


def _by_precedence(rising: RisingGraph, labels: tuple[str, ...]) -> Ints:
    """The leaders, furthest first. Equally far ones go by label, so that the nodes' order has no say."""
    blocks = rising.blocks
    ranks = _descending_ranks(np.log(rising.distance[rising.leaders]), TIE)
    tied = np.bincount(ranks)[ranks] > 1
    names = [
        min(labels[node] for node in blocks.members(blocks.of_node[leader])) if is_tied else ""
        for leader, is_tied in zip(rising.leaders, tied, strict=True)
    ]
    return rising.leaders[np.lexsort((np.array(names), ranks))]


def _notes(axes: Axes, asked: int, communities: int, unassigned: int, directed: bool) -> tuple[str, ...]:
    notes = []
    if axes.closed_groups > 1 and not directed:
        notes.append(f"The network is in {axes.closed_groups:,} separate components.")
    elif axes.closed_groups > 1 and axes.matrix != "adjacency":
        notes.append(
            f"{axes.closed_groups:,} closed groups follow nobody outside themselves, so the network can't "
            "agree by itself. Influence weights each group by the share of nodes that end up following it."
        )
    if axes.matrix == "adjacency" and not axes.eigenvalues.any():
        notes.append(
            "The network has no cycle, so every eigenvalue of its adjacency matrix is 0 and the axes only "
            "mark nodes that follow nobody. The Laplacian says more."
        )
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
            f"The axes are not unique: the eigenvalue of axis {which} is repeated. "
            "Another valid choice could give other communities."
        )
    if communities == 1:
        notes.append("There is one community: on these axes, every rising path ends at the same leader.")
    if unassigned:
        notes.append(
            f"{counted(unassigned, 'node has', 'nodes have')} no community: "
            "at the origin on these axes, with no path to a node that is not."
        )
    return tuple(notes)
