"""Eigenvalues without vectors. They are taken one strong component at a time, where they are well defined."""

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Numbers, Sparse
from analysis.spectra.lowest import lowest_eigenpairs
from analysis.spectra.structure import Blocks


def all_eigenvalues(matrix: Floats) -> Numbers:
    """Of a dense matrix, by ascending real part."""
    rounding = 1e-13 * np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() <= rounding:
        return np.linalg.eigvalsh(matrix)
    if np.abs(matrix + matrix.T).max() <= rounding:
        return 1j * np.linalg.eigvalsh(1j * matrix) + 0.0
    blocks = (matrix[np.ix_(nodes, nodes)] for nodes in _components(sparse.csr_array(matrix)))
    return np.sort(np.concatenate([np.linalg.eigvals(block) for block in blocks]))


def lowest_eigenvalues(matrix: Sparse, count: int, *, symmetric: bool) -> Numbers:
    """Of a sparse Laplacian: the `count` of smallest real part, and the conjugate of the last."""
    diagonal = matrix.diagonal()
    found = [
        diagonal[nodes]
        if nodes.size == 1
        else lowest_eigenpairs(matrix[nodes][:, nodes], count, symmetric=symmetric).values
        for nodes in _components(matrix)
    ]
    upper = np.concatenate(found)
    values = np.sort(np.concatenate([upper, upper[upper.imag > 0].conj()]))
    return values[: count + int(values[:count][-1].imag < 0)]


def _components(matrix: Sparse) -> list[Ints]:
    blocks = Blocks.of(abs(matrix))
    return np.split(blocks.order, blocks.starts[1:-1])
