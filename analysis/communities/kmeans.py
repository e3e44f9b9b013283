"""Spectral clustering by k-means (Ng, Jordan and Weiss 2002): the CDI paper's point of comparison."""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.network import NetworkLike, as_network
from analysis.core.progress import report
from analysis.spectra.laplacians import normalized_laplacian, out_strengths, reciprocal
from analysis.spectra.lowest import Solver, lowest_eigenpairs
from analysis.spectra.structure import Blocks

MAX_CLUSTERS = 500
LARGEST_DENSE = 3_000
RESTARTS = 10


def spectral_kmeans(network: NetworkLike, clusters: int, seed: int = 0) -> Ints:
    """Each node's cluster by Ng, Jordan and Weiss's spectral k-means, on the symmetrised network.

    `network` is a `Network`, a NetworkX graph or a square matrix. `clusters` is how many to find, up to 500,
    and `seed` fixes the starts of k-means. Returns numbers from 1, by descending size of cluster, with shape
    (n,).

    >>> spectral_kmeans(np.kron(np.eye(2), np.ones((2, 2))), 2).tolist()
    [1, 1, 2, 2]
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    network = as_network(network)
    most = min(network.node_count, MAX_CLUSTERS)
    if not 1 <= clusters <= most:
        raise UserError(f"k-means can find from 1 to {most:,} clusters here, not {clusters:,}.")
    report("Clustering by k-means")
    adjacency = network.in_label_order().adjacency
    points = _embedding(adjacency + adjacency.T, clusters)
    # Threads only wait on each other at these sizes. The warning is of fewer distinct points than clusters.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = KMeans(clusters, n_init=RESTARTS, random_state=seed).fit_predict(points)
    _, first, cluster, sizes = np.unique(found, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[cluster][network.label_ranks] + 1


def _embedding(links: Sparse, count: int) -> Floats:
    """The lowest eigenvectors of the normalised Laplacian, with each node's row scaled to unit length."""
    blocks, matrix, strengths = Blocks.of(links), normalized_laplacian(links), out_strengths(links)
    # Each component has a null vector. Where there are too many, the largest components get theirs.
    components = np.argsort(-blocks.sizes, kind="stable")[:count]
    spare = count - components.size
    modes = []
    for block in components:
        members = blocks.members(block)
        null = np.sqrt(strengths[members]) if members.size > 1 else np.ones(1)
        modes.append((-1.0, members, null / np.linalg.norm(null)))
        if spare and members.size > 1:
            wanted = min(spare + 1, members.size)
            # For so large a part of the spectrum, a Krylov basis would be nearly dense itself.
            solver: Solver = "dense" if members.size <= min(20 * wanted, LARGEST_DENSE) else "auto"
            pairs = lowest_eigenpairs(
                blocks.diagonal_block(matrix, block), wanted, symmetric=True, solver=solver
            )
            modes += [(pairs.values[i].real, members, pairs.vectors[:, i].real) for i in range(1, wanted)]
    points = np.zeros((links.shape[0], count))
    for column, (_, members, vector) in enumerate(sorted(modes, key=lambda mode: mode[0])[:count]):
        points[members, column] = vector
    return points * reciprocal(np.linalg.norm(points, axis=1))[:, None]
