"""Quicker matrix-vector products, for networks where they are most of the work."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from analysis.core.arrays import Ints, Numbers, Sparse
from analysis.core.network import Network
from analysis.spectra.krylov import Operator

ENTRIES_PER_THREAD = 400_000


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count())


def product_with(matrix: Sparse) -> Operator:
    """``x → matrix @ x``, by bands of rows on several cores. The result is the same to the last bit."""
    count = min(os.cpu_count() or 1, matrix.nnz // ENTRIES_PER_THREAD)
    if count < 2:
        return matrix.__matmul__
    cuts = [0, *np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, count + 1)[1:-1]), matrix.shape[0]]
    bands = []
    for start, end in pairwise(cuts):
        # Filled in afterwards, because the constructor would copy these views.
        band = sparse.csr_array((end - start, matrix.shape[1]), dtype=matrix.dtype)
        entries = slice(matrix.indptr[start], matrix.indptr[end])
        band.data, band.indices = matrix.data[entries], matrix.indices[entries]
        band.indptr = matrix.indptr[start : end + 1] - matrix.indptr[start]
        bands.append(band)

    def product(x: Numbers) -> Numbers:
        x = np.ascontiguousarray(x)
        return np.concatenate(list(_threads().map(lambda band: band @ x, bands)))

    return product


def negated_adjacency(network: Network, nodes: Ints | None = None) -> Operator:
    """``x → −A @ x``, on the whole network or on the `nodes` of one component, without copying A.

    A voxel graph applies diag − BᵀB as two products, with a thirtieth of the entries.
    """
    if network.incidence is not None:
        incidence = sparse.csr_array(
            network.incidence if nodes is None else network.incidence[:, nodes], dtype=float
        )
        gather, spread = product_with(incidence), product_with(incidence.T.tocsr())
        diagonal = np.bincount(incidence.indices, incidence.data**2, incidence.shape[1])

        def factored(x: Numbers) -> Numbers:
            image: Numbers = (diagonal * x.T).T
            image -= spread(gather(x))
            return image

        return factored
    product = product_with(network.adjacency)
    chosen = slice(None) if nodes is None else nodes

    def padded(x: Numbers) -> Numbers:
        whole = np.zeros((network.node_count, *x.shape[1:]))
        whole[chosen] = x
        return -product(whole)[chosen]

    return padded
