"""The strongest ties of a network, without their direction."""

import numpy as np

from analysis.core.arrays import Bools, Sparse
from analysis.core.network import Network
from analysis.spectra.structure import entry_rows, keep_entries

ROUNDING = 1e-12
"""Weights that differ by less than this share are equal but for rounding."""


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
    return _summing_to_one(keep_entries(ties, among_strongest(ties, keep, either_end=True)))


def among_strongest(matrix: Sparse, count: int, *, either_end: bool) -> Bools:
    """Which stored entries are among the `count` largest of their row, equal ones included.

    `either_end` is for a symmetric matrix, and also marks the mirror images of those.
    """
    least = np.zeros(matrix.shape[0])
    for node in np.flatnonzero(np.diff(matrix.indptr) > count):
        least[node] = np.partition(matrix.data[matrix.indptr[node] : matrix.indptr[node + 1]], -count)[-count]
    least *= 1 - ROUNDING
    own = least[entry_rows(matrix)]
    return matrix.data >= (np.minimum(own, least[matrix.indices]) if either_end else own)


def _summing_to_one(ties: Sparse) -> Sparse:
    ties.data /= ties.data.sum() or 1
    ties.eliminate_zeros()  # weights that underflowed
    return ties
