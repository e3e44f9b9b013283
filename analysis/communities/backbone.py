"""The strongest ties of a network, without their direction."""

import numpy as np

from analysis.core.arrays import Sparse
from analysis.core.network import Network
from analysis.spectra.structure import entry_rows, keep_entries


def tie_shares(network: Network) -> Sparse:
    """A + Aᵀ, scaled to sum to 1."""
    adjacency = network.adjacency
    weights = adjacency.copy()
    weights.data /= adjacency.data.max(initial=0) or 1
    return _summing_to_one(weights + weights.T if network.directed else weights)


def backbone(network: Network) -> Sparse:
    """The ties among the ⌈√n⌉ strongest of either end, equal ones included, scaled to sum to 1."""
    ties = tie_shares(network)
    if not ties.nnz or ties.data.min() == ties.data.max():
        return ties
    keep = int(np.ceil(np.sqrt(network.node_count)))
    least = np.zeros(network.node_count)
    for node in np.flatnonzero(np.diff(ties.indptr) > keep):
        least[node] = np.partition(ties.data[ties.indptr[node] : ties.indptr[node + 1]], -keep)[-keep]
    least *= 1 - 1e-12  # sums that are equal but for rounding
    return _summing_to_one(
        keep_entries(ties, ties.data >= np.minimum(least[entry_rows(ties)], least[ties.indices]))
    )


def _summing_to_one(ties: Sparse) -> Sparse:
    ties.data /= ties.data.sum() or 1
    ties.eliminate_zeros()  # weights that underflowed
    return ties
