"""The strongest links of a graph that can be kept without making its LU factors dense."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.core.arrays import Sparse
from analysis.spectra.structure import entry_rows, keep_entries

LARGEST_CLUSTER = 200


def tree_of_clusters(links: Sparse) -> Sparse:
    """Ones on the diagonal, the strongest spanning tree, and every link inside a small cluster.

    `links` is symmetric and connected, and at most about 1. A cluster is what stays connected above some
    weight.
    """
    lengths = sparse.triu(links, 1, format="csr")
    lengths.data = 1 / (lengths.data + 1e-300)
    tree, rows = csgraph.minimum_spanning_tree(lengths), entry_rows(lengths)
    inside = np.zeros(lengths.nnz, dtype=bool)
    for limit in 3.0 ** np.arange(1, 30):
        cluster = csgraph.connected_components(keep_entries(tree, tree.data <= limit), directed=False)[1]
        is_small = np.bincount(cluster)[cluster] <= LARGEST_CLUSTER
        if not is_small.any():
            break
        inside |= is_small[rows] & (cluster[rows] == cluster[lengths.indices])
    kept = tree + keep_entries(lengths, inside)
    return sparse.csr_array(kept + kept.T + sparse.eye_array(links.shape[0])).sign()
