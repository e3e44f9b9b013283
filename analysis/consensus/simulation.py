"""The time course of ẋ = −Lx + C(u − x), by a sparse matrix exponential."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from scipy.sparse.linalg import expm_multiply

from analysis.arrays import Floats, Sparse
from analysis.consensus.rate import checked_shares
from analysis.errors import UserError
from analysis.network import NetworkLike, as_network
from analysis.spectra.inverse import Inverse
from analysis.spectra.laplacians import laplacian

SHORT_SPAN = 200
LONGEST_SPAN = 2e6
"""Spans are time × norm, which is about the number of products that a Taylor series takes."""
LARGEST_BASIS = 120
TOLERANCE = 1e-9


def simulate(
    network: NetworkLike, shares: ArrayLike, times: ArrayLike, start: ArrayLike = 0.0, target: float = 1.0
) -> Floats:
    """Each node's state at each of `times`: one row a time.

    >>> simulate(np.zeros((1, 1)), [1], [0, np.log(2)]).round(6).tolist()
    [[0.0], [0.5]]
    """
    network = as_network(network)
    size, moments = network.node_count, np.asarray(times, dtype=float)
    if moments.ndim != 1 or not (np.isfinite(moments) & (np.diff(moments, prepend=0) >= 0)).all():
        raise UserError("Times must be a list of finite numbers that rise from 0 or later.")
    matrix = laplacian(network.following) + sparse.diags_array(checked_shares(shares, size), format="csr")
    error = np.asarray(start, dtype=float) - target
    if error.shape not in ((), (size,)) or not np.isfinite(error).all():
        raise UserError(f"The start must be one finite number, or one for each of the {size:,} nodes.")
    error, norm = error + np.zeros(size), 2 * matrix.diagonal().max()
    course = np.empty((moments.size, size))
    done, now = 0, 0.0
    while done < moments.size:
        # One rational Krylov space serves times within a factor of 100.
        ahead = moments[done:] - now
        ahead = ahead[ahead <= 100 * ahead[0]]
        found = _rational(matrix, error, ahead) if ahead[-1] * norm > SHORT_SPAN and error.any() else None
        course[done : done + ahead.size] = _taylor(matrix, error, ahead, norm) if found is None else found
        done += ahead.size
        error, now = course[done - 1], moments[done - 1]
    return course + target


def _taylor(matrix: Sparse, error: Floats, times: Floats, norm: float) -> Floats:
    if times[-1] * norm > LONGEST_SPAN and error.any():
        raise UserError(f"The time course can't be followed accurately as far as t = {times[-1]:.3g}.")
    course = np.zeros((times.size, error.size))
    for row, step in enumerate(np.diff(times, prepend=0)):
        course[row] = error = expm_multiply(-step * matrix, error) if step and error.any() else error
    return course


def _rational(matrix: Sparse, error: Floats, times: Floats) -> Floats | None:
    """Arnoldi on (I + γM)⁻¹ (van den Eshof and Hochbruck 2006), whose cost does not grow with the time.

    None if it does not settle, as on a long one-way chain.
    """
    size, length, gamma = error.size, np.linalg.norm(error), np.sqrt(times[0] * times[-1]) / 10
    inverse = Inverse(sparse.eye_array(size, format="csr") + gamma * matrix)
    basis, hessenberg = np.zeros((LARGEST_BASIS + 1, size)), np.zeros((LARGEST_BASIS + 1, LARGEST_BASIS))
    basis[0], before = error / length, np.zeros((times.size, LARGEST_BASIS))
    for count in range(1, LARGEST_BASIS + 1):
        vector = inverse.right(basis[count - 1])
        for _ in range(2):
            overlaps = basis[:count] @ vector
            hessenberg[:count, count - 1] += overlaps
            vector -= overlaps @ basis[:count]
        hessenberg[count, count - 1] = remainder = np.linalg.norm(vector)
        is_invariant = remainder < 1e-13
        if is_invariant or count % 10 == 0:
            small = (np.linalg.inv(hessenberg[:count, :count]) - np.eye(count)) / gamma
            with np.errstate(all="ignore"):  # an early projection can be unstable
                weights = linalg.expm(-times[:, None, None] * small)[:, :, 0]
                change = np.abs(weights - before[:, :count]).max()
            if is_invariant or change < TOLERANCE:
                return length * weights @ basis[:count]
            before[:, :count] = weights
        basis[count] = vector / remainder
    return None
