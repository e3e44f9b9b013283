"""Sparse matrices made from an adjacency matrix, whose rows are the sources of edges."""

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Sparse


def out_strengths(adjacency: Sparse) -> Floats:
    return adjacency @ np.ones(adjacency.shape[0])


def reciprocal(values: Floats) -> Floats:
    """1 / values, with 0 for 0."""
    return np.divide(1.0, values, out=np.zeros_like(values), where=values != 0)


def rescaled(matrix: Sparse, rows: Floats, columns: Floats | None = None) -> Sparse:
    """diag(rows) · matrix · diag(columns)."""
    data = matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        data *= columns[matrix.indices]
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def laplacian(adjacency: Sparse) -> Sparse:
    """L = D − A, with D the out-strengths."""
    return sparse.diags_array(out_strengths(adjacency), format="csr") - adjacency


def transition_matrix(adjacency: Sparse) -> Sparse:
    """D⁺A: each row sums to 1, or to 0 for a node with no out-edge."""
    return rescaled(adjacency, reciprocal(out_strengths(adjacency)))


def normalized_laplacian(adjacency: Sparse) -> Sparse:
    """I − D^−½ A D^−½, with 0 on the diagonal for a node with no out-edge."""
    strengths = out_strengths(adjacency)
    scale = reciprocal(np.sqrt(strengths))
    return sparse.diags_array((strengths > 0) * 1.0, format="csr") - rescaled(adjacency, scale, scale)
