"""Communities of dynamical influence (Clark, Punzo and Macdonald 2019, Algorithm 1)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from analysis.anatomy.voxel_grids import grid_of
from analysis.communities.hierarchy import hierarchy_of
from analysis.communities.modularity import membership, weights_between
from analysis.communities.result import MATRICES, Communities, axis_notes, descending_ranks, relative_ranks
from analysis.communities.rising import TIE, RisingGraph
from analysis.core.arrays import Ints
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.spectra.axes import Axes, Matrix, eigenvector_axes
from analysis.spectra.lowest import Solver

MAX_EIGENVECTORS = 20
LARGEST_UNDIRECTED_LAPLACIAN = 50_000


@dataclass(frozen=True)
class CdiParameters(Parameters):
    eigenvectors: int = parameter(
        3, "Eigenvectors", "How many axes the eigenvector space has.", low=1, high=MAX_EIGENVECTORS
    )
    matrix: Matrix | None = parameter(None, "Matrix", choices=MATRICES)

    def matrix_for(self, network: Network) -> Matrix:
        if self.matrix or network.directed:
            return self.matrix or "laplacian"
        is_large = network.node_count > LARGEST_UNDIRECTED_LAPLACIAN or grid_of(network) is not None
        return "adjacency" if is_large else "normalized"


def cdi(
    network: NetworkLike,
    eigenvectors: int = CdiParameters.eigenvectors,
    matrix: Matrix | None = None,
    *,
    solver: Solver = "auto",
) -> Communities:
    """The communities of dynamical influence, by Algorithm 1 of the CDI paper.

    `network` is a `Network`, a NetworkX graph or a matrix whose ``[i, j]`` says that i follows j.
    `eigenvectors` is the number of axes y, from 1 to 20. `matrix` defaults to "laplacian" on a directed
    network and "normalized" on an undirected one, but to "adjacency" on a voxel graph and on an undirected
    network above 50,000 nodes. `solver` forces the "dense" or the "sparse" path.

    Returns `Communities` with no hierarchy. For one that `with_count` can merge, use `find_communities`.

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
    axes, size = axes.first(eigenvectors), network.node_count
    rising = RisingGraph(network, axes.coordinates)
    # Furthest first. Equally far ones go by label, so that the nodes' order has no say.
    far_ranks = relative_ranks(rising.distance[rising.leaders], TIE)
    order = np.lexsort((network.label_ranks[rising.leaders], far_ranks))
    leaders, far_ranks = rising.leaders[order], far_ranks[order]
    place = rising.assign(leaders)

    peaks = np.zeros(leaders.size + 1)
    np.maximum.at(peaks, place, axes.coordinates[:, 0])
    by_block = np.full(rising.blocks.count, size * size)
    by_block[rising.blocks.of_node[leaders]] = descending_ranks(peaks[:-1], 1e-9) * size + far_ranks
    standing = by_block[rising.blocks.of_node]
    found = Communities(network.labels, network.label_ranks, "cdi", axes, axes.influence, standing, place, ())
    found = found.with_groups(place)
    return replace(found, remarks=_notes(found, eigenvectors, network.directed))


def with_hierarchy(ordered: Network, found: Communities) -> Communities:
    """Algorithm 1's communities as the finest level of a hierarchy. `ordered` is in label order."""
    report("Merging the communities")
    numbers: Ints = np.empty_like(found.community)
    numbers[found.label_ranks] = found.community
    if ordered.incidence is None:
        between = weights_between(ordered.adjacency, numbers)
    else:
        visits = ordered.incidence @ membership(numbers)
        loops = np.bincount(numbers[ordered.incidence.indices], ordered.incidence.data**2, found.count + 1)
        between = visits.T.tocsr() @ visits - sparse.diags_array(loops)
    return replace(found, hierarchy=hierarchy_of((between + between.T)[1:, 1:], found.community - 1))


def _notes(found: Communities, asked: int, directed: bool) -> tuple[str, ...]:
    axes, notes = found.axes, []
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
    if not found.has_leaders:
        notes.append(
            "Every node has the same influence with this matrix, so nobody leads. "
            "Each community gathers round its node that is furthest out."
        )
    notes += axis_notes(axes, asked)
    if unassigned := np.count_nonzero(found.community == 0):
        notes.append(
            f"{counted(unassigned, 'node has', 'nodes have')} no community: "
            "at the origin on these axes, with no path to a node that is not."
        )
    return tuple(notes)
