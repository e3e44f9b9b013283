"""Quicker matrix-vector products, for networks where they are most of the work."""

import itertools
from functools import cached_property

import numpy as np
from scipy import sparse

from analysis.core.arrays import Ints, Numbers, Sparse
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.core.threads import cores, on_threads
from analysis.spectra.krylov import Operator

ENTRIES_PER_THREAD = 500_000
FEWEST_SORTED_ENTRIES = 20_000
LONGEST_SORTED_ROWS = 32
PRODUCTS_BEFORE_SORTING = 8
SMALLEST_REPORTED = 10_000
SORTED_TOGETHER = 2_048


def product_with(matrix: Sparse) -> Operator:
    """``x → matrix @ x``, by bands of rows on several cores. The result is the same to the last bit."""
    if matrix.size < FEWEST_SORTED_ENTRIES:  # a small NumPy array may come this far too
        return matrix.__matmul__
    count = min(cores(), matrix.nnz // ENTRIES_PER_THREAD)
    if count < 2:
        return _Rows(matrix)
    cuts = [0, *np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, count + 1)[1:-1]), matrix.shape[0]]
    bands = []
    for start, end in itertools.pairwise(cuts):
        # Filled in afterwards, because the constructor would copy these views.
        band = sparse.csr_array((end - start, matrix.shape[1]), dtype=matrix.dtype)
        entries = slice(matrix.indptr[start], matrix.indptr[end])
        band.data, band.indices = matrix.data[entries], matrix.indices[entries]
        band.indptr = matrix.indptr[start : end + 1] - matrix.indptr[start]
        bands.append(_Rows(band))
    return lambda x: np.concatenate(on_threads(lambda band: band(x), bands))


class _Rows:
    """Where short rows differ in length, most of a product is the processor guessing wrong where each ends.

    So a matrix that is used often is copied, with rows of equal length together.
    """

    def __init__(self, matrix: Sparse) -> None:
        self.matrix, self.products = matrix, 0
        self.has_short_rows = matrix.nnz <= LONGEST_SORTED_ROWS * matrix.shape[0]

    @cached_property
    def _sorted(self) -> tuple[Sparse, Ints] | None:
        lengths = np.diff(self.matrix.indptr).clip(max=255)
        if np.count_nonzero(np.diff(lengths)) < lengths.size / 8:
            return None
        places = np.arange(lengths.size)
        order = np.lexsort((lengths.astype(np.uint8), (places // SORTED_TOGETHER).astype(np.uint16)))
        places[order] = places.copy()
        return self.matrix[order], places

    def __call__(self, x: Numbers) -> Numbers:
        self.products += 1
        if not (self.has_short_rows and self.products > PRODUCTS_BEFORE_SORTING and self._sorted):
            return self.matrix @ x
        matrix, places = self._sorted
        return (matrix @ x).take(places, axis=0, mode="clip")  # "clip" only skips the bounds check


def with_progress(operator: Operator, size: int, sought: str) -> Operator:
    """Nobody knows how many steps a search will take, so on a large network their count is its progress."""
    if size < SMALLEST_REPORTED:
        return operator
    steps = itertools.count()

    def step(x: Numbers) -> Numbers:
        if not (taken := next(steps)) % 32:
            report(f"Finding {sought}, after {taken:,} steps")
        return operator(x)

    return step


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
