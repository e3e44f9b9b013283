"""The time course of ẋ = −Lx + C(u − x), by a sparse matrix exponential."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from scipy.sparse.linalg import expm_multiply

from analysis.consensus.rate import checked_shares
from analysis.core.arrays import Floats, Sparse
from analysis.core.errors import UserError
from analysis.core.network import NetworkLike, as_network
from analysis.spectra.anchored import AnchoredInverse
from analysis.spectra.inverse import Inverse
from analysis.spectra.krylov import NoConvergence, Operator, arnoldi
from analysis.spectra.laplacians import laplacian
from analysis.spectra.lowest import LARGEST_FILLED_LU

SHORT_SPAN = 200
LONGEST_SPAN = 2e6
"""Spans are time × norm, which is about the number of products that a Taylor series takes."""
LARGEST_BASIS = 120
TOLERANCE = 1e-9
STIFF, TOO_STIFF = 1e7, 1e10
"""Diagonals whose rounding is 1e-9 and 1e-6 of a row sum of 1."""


def simulate(
    network: NetworkLike, shares: ArrayLike, times: ArrayLike, start: ArrayLike = 0.0, target: float = 1.0
) -> Floats:
    """The time course of ẋ = −Lx + C(u − x), with C = diag(`shares`).

    `network` is a `Network`, a NetworkX graph or a square matrix. `shares` has shape (n,). `times` rise from
    0 or later, in units of 1 / weight. The nodes begin at `start`, one number or n of them, and the leaders
    pull towards `target`, which is u. Returns the states, shape (times, n).

    >>> simulate(np.zeros((1, 1)), [1], [0, np.log(2)]).round(6).tolist()
    [[0.0], [0.5]]
    """
    network = as_network(network)
    size, moments = network.node_count, np.asarray(times, dtype=float)
    if moments.ndim != 1 or not (np.isfinite(moments) & (np.diff(moments, prepend=0) >= 0)).all():
        raise UserError("Times must be a list of finite numbers that rise from 0 or later.")
    links, pulls = network.following, checked_shares(shares, size)
    matrix = laplacian(links) + sparse.diags_array(pulls, format="csr")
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
        found = None
        if ahead[-1] * norm > SHORT_SPAN and error.any():
            with suppress(NoConvergence):
                found = _rational(links, pulls, error, ahead)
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


def _resolvent(links: Sparse, row_sums: Floats) -> Operator:
    """The inverse of the matrix with these `links` and `row_sums`, which heavy edges must not round away."""
    inverse = Inverse(laplacian(links) + sparse.diags_array(row_sums, format="csr"))
    stiffness = inverse.matrix.diagonal().max()
    if stiffness > STIFF and (not inverse.solvers or row_sums.size <= LARGEST_FILLED_LU):
        return AnchoredInverse(links, row_sums, np.zeros(row_sums.size, dtype=bool)).right
    if stiffness > TOO_STIFF:
        raise NoConvergence
    return inverse.right


def _rational(links: Sparse, pulls: Floats, error: Floats, times: Floats) -> Floats:
    """Arnoldi on (I + γM)⁻¹ (van den Eshof and Hochbruck 2006), whose cost does not grow with the time.

    Raises NoConvergence if it does not settle, as on a long one-way chain.
    """
    gamma, before = np.sqrt(times[0] * times[-1]) / 10, np.zeros((times.size, LARGEST_BASIS))
    for basis, hessenberg, is_last in arnoldi(
        _resolvent(gamma * links, 1 + gamma * pulls), error, LARGEST_BASIS
    ):
        count = hessenberg.shape[1]
        is_invariant = hessenberg[-1, -1] < 1e-13 or (is_last and count < LARGEST_BASIS)
        if is_invariant or count % 10 == 0:
            small = (np.linalg.inv(hessenberg[:-1]) - np.eye(count)) / gamma
            with np.errstate(all="ignore"):  # an early projection can be unstable
                weights = linalg.expm(-times[:, None, None] * small)[:, :, 0]
                change = np.abs(weights - before[:, :count]).max()
            if is_invariant or change < TOLERANCE:
                return np.linalg.norm(error) * weights @ basis[:-1]
            before[:, :count] = weights
    raise NoConvergence
