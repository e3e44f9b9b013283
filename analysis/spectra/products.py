"""Quicker matrix-vector products, for networks where they are most of the work."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from analysis.arrays import Numbers, Sparse
from analysis.network import Network
from analysis.spectra.krylov import Operator

ENTRIES_PER_THREAD = 1_000_000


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


def adjacency_product(network: Network) -> Operator:
    """``x → A @ x``. A voxel graph applies BᵀB − diag as two products, with a thirtieth of the entries."""
    if network.incidence is None:
        return product_with(network.adjacency)
    incidence = sparse.csr_array(network.incidence, dtype=float)
    gather, spread = product_with(incidence), product_with(incidence.T.tocsr())
    diagonal = np.bincount(incidence.indices, incidence.data**2, network.node_count)
    return lambda x: spread(gather(x)) - (diagonal * x.T).T
