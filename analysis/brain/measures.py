"""The measures of how alike two scans are, and their settings."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.brain.matching import Keys, common_nodes
from analysis.communities.bisection import CORE_THRESHOLD
from analysis.communities.cdi import MAX_EIGENVECTORS
from analysis.communities.result import MATRICES
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.parameters import Parameters, parameter
from analysis.spectra.axes import Matrix


@dataclass(frozen=True)
class CoreParameters(Parameters):
    threshold: float = parameter(
        CORE_THRESHOLD,
        "Core threshold",
        "A node is in its community's core if its entry on some axis is larger than this.",
        low=0,
        high=1,
        step=0.002,
    )


@dataclass(frozen=True)
class CompareParameters(CoreParameters):
    """The settings of `compare_scans` and `identify`.

    A node is in its community's core if its entry on some axis is above `threshold` in absolute value. The
    axes are the first `eigenvectors` of `matrix`: "adjacency", "laplacian" or "normalized".
    """

    eigenvectors: int = parameter(
        10, "Eigenvectors", "For CDI matching and subspace similarity.", low=1, high=MAX_EIGENVECTORS
    )
    matrix: Matrix = parameter(
        "adjacency", "Matrix", "The paper compares scans by adjacency.", choices=MATRICES, advanced=True
    )


@dataclass(frozen=True)
class Measure:
    """In `title`, {y} stands for the number of eigenvectors."""

    title: str
    unit: str
    is_distance: bool = False


MEASURES: Mapping[str, Measure] = {
    "matching": Measure("CDI matching, y = {y}", "Matching communities"),
    "matching-3": Measure("CDI matching, y = 3", "Matching communities"),
    "subspace": Measure("Subspace similarity, y = {y}", "Similarity"),
    "bisection": Measure("Spectral bisection", "Matching groups"),
    "edit": Measure("Edge edit distance", "Edges in one scan only", is_distance=True),
    "frobenius": Measure("Frobenius distance", "Distance", is_distance=True),
}
MATCHINGS = ("matching", "matching-3", "bisection")


def measure_title(measure: str, parameters: CompareParameters) -> str:
    return MEASURES[measure].title.format(y=parameters.eigenvectors)


def subspace_similarity(first: tuple[Keys, Floats], second: tuple[Keys, Floats]) -> float:
    """‖E₁ᵀE₂‖² / y, from sorted keys and orthonormal axes. A node that a scan lacks is 0 there."""
    ours, theirs = common_nodes(first[0], second[0])
    cosines = first[1][ours].T @ second[1][theirs]
    return float((cosines**2).sum() / max(cosines.shape))


def edge_distances(first: tuple[Keys, Sparse], second: tuple[Keys, Sparse]) -> tuple[int, float]:
    """The entries in one matrix only, and the norm of the difference, from sorted keys and their matrices."""
    keys = np.union1d(first[0], second[0])
    one, other = (_spread(matrix, np.searchsorted(keys, own), keys.size) for own, matrix in (first, second))
    either = (one + other).nnz
    difference = (one - other).data
    return 2 * either - one.nnz - other.nnz, float(np.sqrt(np.square(difference, dtype=float).sum()))


def _spread(matrix: Sparse, places: Ints, size: int) -> Sparse:
    """The matrix with its rows and columns moved to these ascending places among `size`."""
    starts = np.zeros(size + 1, dtype=matrix.indptr.dtype)
    starts[places + 1] = np.diff(matrix.indptr)
    columns = places.astype(matrix.indices.dtype)[matrix.indices]
    return sparse.csr_array((matrix.data, columns, starts.cumsum(dtype=starts.dtype)), (size, size))
