"""The roots of a linear recurrence, which say whether it dies away."""

import numpy as np

from analysis.core.arrays import Floats, Numbers


def recurrence_roots(coefficients: Floats) -> Numbers:
    """For x(t) = Σ A_r x(t − r), with A_r in ``coefficients[r - 1]``: the companion matrix's eigenvalues."""
    order, size, _ = coefficients.shape
    companion = np.eye(order * size, k=-size)
    companion[:size] = np.hstack(list(coefficients))
    return np.linalg.eigvals(companion).astype(complex)
