"""Repeated spectral bisection, the baseline in the CDI paper's Methods."""

from dataclasses import dataclass

import numpy as np

from analysis.communities.cdi import MAX_EIGENVECTORS
from analysis.communities.rising import FAINT
from analysis.core.arrays import Floats, Ints
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.progress import listening, report
from analysis.spectra.axes import Matrix, eigenvector_axes

CORE_THRESHOLD = 0.01


@dataclass(frozen=True, eq=False)
class Bisection:
    """The groups of a repeated spectral bisection.

    `community` has each node's group, from 1, and `entry` its absolute entry in the vector that last split
    it. Both have shape (n,).
    """

    community: Ints
    entry: Floats

    @property
    def count(self) -> int:
        """The number of groups."""
        return int(self.community.max())


def spectral_bisection(
    network: NetworkLike, rounds: int = 3, matrix: Matrix = "adjacency", threshold: float = CORE_THRESHOLD
) -> Bisection:
    """Up to 2^`rounds` groups: each round splits every group by the signs of its own second eigenvector.

    `network` is a `Network`, a NetworkX graph or a square matrix. Its direction is ignored. `matrix` is
    "adjacency", "laplacian" or "normalized". The next eigenvector is taken where the second leaves a side
    empty or, in the last round, without an entry of at least `threshold` in size. Zeros go with the negative
    side. Returns a `Bisection`.

    >>> path = Network.from_edges([0, 1, 2], [1, 2, 3], directed=False)
    >>> spectral_bisection(path, rounds=1).community
    array([1, 1, 2, 2])
    """
    given = as_network(network)
    network = given.in_label_order()
    if network.directed:
        network = network.with_matrix(network.adjacency + network.adjacency.T, directed=False)
    groups: list[Ints] = [np.arange(network.node_count)]
    entry = np.zeros(network.node_count)
    for done in range(rounds):
        report("Bisecting", done / rounds)
        halves = []
        for nodes in groups:
            group = network if nodes.size == network.node_count else network.subnetwork(nodes)
            with listening(None):
                vector = _dividing_vector(group, matrix, threshold if done == rounds - 1 else 0.0)
            if vector is None:
                halves.append(nodes)
            else:
                entry[nodes] = np.abs(vector)
                halves += [nodes[vector > 0], nodes[vector <= 0]]
        groups = halves
    community = np.zeros(network.node_count, dtype=np.int64)
    for number, nodes in enumerate(groups, start=1):
        community[nodes] = number
    return Bisection(community[given.label_ranks], entry[given.label_ranks])


def _dividing_vector(group: Network, matrix: Matrix, threshold: float) -> Floats | None:
    if not group.edge_count:
        return None
    for count in (2, 6, MAX_EIGENVECTORS):
        axes = eigenvector_axes(group, matrix, count)
        for vector in axes.coordinates.T[1:]:
            vector = np.where(np.abs(vector) < FAINT * np.abs(vector).max(), 0, vector)  # signs of noise
            sides = (vector[vector > 0], -vector[vector <= 0])
            if all(side.size and side.max() >= threshold for side in sides):
                return vector
        if axes.count < count:
            break
    return None
