"""Finding communities by any method, and choosing the method that suits a network."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.anatomy.voxel_grids import grid_of
from analysis.communities.aligned import Alignment, aligned
from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters, cdi, with_hierarchy
from analysis.communities.leiden import leiden
from analysis.communities.result import MATRICES, METHODS, Communities, Method
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.parameters import Parameters, parameter
from analysis.spectra.axes import Matrix

MOST_UNEVEN_DEGREES = 4


@dataclass(frozen=True)
class CommunityParameters(Parameters):
    """The settings of `find_communities`, as one value.

    `method`, `communities`, `eigenvectors` and `matrix` are that function's. None leaves the choice to the
    method.
    """

    method: Method | Literal["auto"] = parameter(
        "auto",
        "Method",
        "Automatic is the paper's Algorithm 1 for neighbour networks and voxel graphs, and aligned, "
        "our extension, for the rest.",
        choices={"auto": "Automatic"} | METHODS,
    )
    communities: int | None = parameter(
        None,
        "Number of communities",
        "A level of the merge hierarchy. By default, the method's own.",
        low=1,
        unset="Automatic",
    )
    eigenvectors: int | None = parameter(
        None,
        "Eigenvectors",
        "How many axes. By default aligned chooses by modularity, and the others take 3.",
        low=1,
        high=MAX_EIGENVECTORS,
        unset="Automatic",
    )
    matrix: Matrix | None = parameter(
        None,
        "Matrix",
        "For Algorithm 1, which choosing one selects. By default the Laplacian if directed and the "
        "normalised one if not; adjacency for voxel graphs and undirected networks above 50,000 nodes.",
        choices=MATRICES,
    )

    def method_for(self, network: Network) -> Method:
        """The method that runs on `network`, with "auto" settled."""
        if self.method != "auto":
            return self.method
        suits_cdi = self.matrix or is_neighbour_network(network) or grid_of(network) is not None
        return "cdi" if suits_cdi else "aligned"

    @property
    def for_cdi(self) -> CdiParameters:
        """The settings of Algorithm 1, with its default number of eigenvectors filled in."""
        return CdiParameters(self.eigenvectors or CdiParameters.eigenvectors, self.matrix)

    @classmethod
    def of(cls, found: Communities, communities: int | None = None) -> "CommunityParameters":
        """The settings that give `found` again, at this number of `communities`, with none left open."""
        matrix = found.axes.matrix if found.method == "cdi" else None
        return cls(found.method, communities, found.axes.count, matrix)


def is_neighbour_network(network: Network) -> bool:
    """Whether every node follows about as many others, equally, as the birds of a flock do."""
    if network.origin.kind in ("flock", "knnr", "two-cluster"):
        return network.origin.kind != "two-cluster"  # whose degrees can be even by chance
    weights, degrees = network.adjacency.data, np.diff(network.following.indptr)
    is_even = degrees.min() > 0 and degrees.max() <= MOST_UNEVEN_DEGREES * degrees.min()
    return bool(network.directed and is_even and weights.min() == weights.max())


def find_communities(
    network: NetworkLike,
    method: Method | Literal["auto"] = "auto",
    communities: int | None = None,
    eigenvectors: int | None = None,
    matrix: Matrix | None = None,
) -> Communities:
    """The communities and leaders of a network.

    `network` is a `Network`, a NetworkX graph or a square matrix. `method` is "aligned", "cdi" (the paper's
    Algorithm 1), "leiden" or "auto", which takes "cdi" for neighbour networks and voxel graphs, and "aligned"
    for the rest. `communities` asks for a level of the merge hierarchy, as `with_count` does on the result.
    `eigenvectors` is the number of axes, 1 to 20: by default aligned chooses it by modularity, and the others
    take 3. `matrix` is as for `cdi`, and with "auto" selects that method. Returns `Communities`.

    >>> import networkx as nx
    >>> find_communities(nx.barbell_graph(5, 0))
    <2 communities led by 4, 5>
    """
    network, given = as_network(network), CommunityParameters(method, communities, eigenvectors, matrix)
    chosen, usual = given.method_for(network), given.for_cdi
    if chosen == "cdi":
        found = with_hierarchy(network.in_label_order(), cdi(network, usual.eigenvectors, usual.matrix))
    elif chosen == "aligned":
        found = aligned(network, given.eigenvectors)
    else:
        found = leiden(Alignment(network, usual.eigenvectors), usual.eigenvectors)
    return with_unused_matrix(found, given).with_count(given.communities)


def with_unused_matrix(found: Communities, given: CommunityParameters) -> Communities:
    if found.method == "cdi" or given.matrix is None:
        return found
    return replace(
        found, remarks=(*found.remarks, "The matrix is a setting of Algorithm 1, and was not used.")
    )
