"""The Leiden algorithm (Traag, Waltman and van Eck 2019), from graspologic-native."""

import numpy as np

from analysis.communities.aligned import Alignment
from analysis.communities.backbone import tie_shares
from analysis.communities.result import Communities
from analysis.core.arrays import Ints, Sparse
from analysis.core.progress import report

ITERATIONS = 10


def leiden_groups(ties: Sparse) -> Ints:
    """Each node's group, from 0, for a symmetric matrix."""
    from graspologic_native import leiden_csr

    size = ties.shape[0]
    if not ties.nnz:
        return np.arange(size)
    # Its randomness is in units of weight.
    parts = (ties.indptr.astype(np.int64), ties.indices.astype(np.int32), ties.data / ties.data.mean())
    found = leiden_csr(*parts, size, iterations=ITERATIONS, seed=0)[1]
    return np.array([found[node] for node in range(size)])


def leiden(alignment: Alignment, eigenvectors: int) -> Communities:
    """On all the ties, without their direction. The axes and the leaders are as for aligned communities."""
    report("Running Leiden")
    ties = tie_shares(alignment.ordered)
    groups = leiden_groups(ties)
    return alignment.result("leiden", eigenvectors, ties, groups, groups)
