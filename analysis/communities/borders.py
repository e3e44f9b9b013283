"""Which communities touch, so that a picture can give them different colours."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from analysis.communities.modularity import weights_between
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.network import Network

MOST_PLACED = 20_000
NEAREST = 4


def community_borders(network: Network, community: Ints, positions: Floats) -> Sparse:
    """Symmetric, with a row for each community number from 0. Two touch by an edge, or by lying side by side.

    An entry is the pair's share of the edges' weight, plus its share of the pairs of nearest nodes.
    """
    tied = weights_between(network.adjacency, community)
    placed = np.flatnonzero(np.isfinite(positions).all(axis=1))
    placed = placed[:: 1 + placed.size // MOST_PLACED]
    count = min(NEAREST, placed.size)
    nearest = KDTree(positions[placed]).query(positions[placed], range(1, count + 1))[1]
    pairs = (community[placed].repeat(count), community[placed][nearest.ravel()])
    borders = tied / (tied.sum() or 1) + sparse.csr_array(
        (np.full(nearest.size, 1 / nearest.size), pairs), tied.shape
    )
    return sparse.csr_array(borders + borders.T)
