"""The largest modulus among a walk's eigenvalues, with the evidence that no larger one was missed.

The evidence is a polynomial that shrinks a random vector, as `completeness` explains.
"""

from contextlib import suppress

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Numbers, Sparse
from analysis.core.errors import UserError
from analysis.core.threads import one_blas_thread
from analysis.spectra.block import RESIDUAL_LIMIT, Block
from analysis.spectra.completeness import MISS_PROBABILITY
from analysis.spectra.krylov import NoConvergence, Operator, arnoldi
from analysis.spectra.laplacians import normalized_laplacian, rescaled, transition_matrix
from analysis.spectra.lowest import (
    LARGEST_DENSE,
    LARGEST_DENSE_FALLBACK,
    LARGEST_DENSE_SYMMETRIC,
    Solver,
    lowest_of_block,
    refuse_if_too_large_for_dense,
    wants_sparse,
)
from analysis.spectra.products import product_with, with_progress
from analysis.spectra.sensitivity import unconfirmed
from analysis.spectra.stationary import stationary

ACCURACY = 1e-10
AGREEMENT = 1e-7
"""Between two solves. Rounding splits a defective double eigenvalue by 1e-8."""
POWERS = (16, 64, 256, 1024, 4096, 16384)
ARNOLDI_STEPS = 70
SMALLEST_MESH = 2_000
SLOW_MODES = (4, 16, 64)


class FarFromNormal(UserError):
    """A steady drift lets rounding alone move the eigenvalues, so that a small residual proves nothing."""


def second_modulus(links: Sparse, solver: Solver) -> float:
    """Of the walk on a strongly connected, aperiodic graph: the largest modulus other than that of its 1."""
    size = links.shape[0]
    if not (links != links.T).nnz:
        if not wants_sparse(solver, size, LARGEST_DENSE_SYMMETRIC):
            return float(np.abs(1 - np.linalg.eigvalsh(normalized_laplacian(links).toarray())[1:]).max())
        with suppress(UserError):
            return _reversible(links, solver)
    walk = transition_matrix(links)
    if wants_sparse(solver, size, SMALLEST_MESH):
        with suppress(NoConvergence, UserError):
            return _on_mesh(Block((sparse.eye_array(size) - walk).T.tocsr(), symmetric=False), solver)
    try:
        return spectral_radius(without_constant(product_with(walk)), size, solver)
    except FarFromNormal:
        # Scaling by the root of the stationary distribution takes the drift out.
        root = np.sqrt(stationary(walk))
        if not root.min() > 1e-150:
            raise
    root /= np.linalg.norm(root)
    balanced = product_with(rescaled(walk, root, 1 / root))
    return spectral_radius(lambda x: balanced(x) - np.multiply.outer(root, root @ x), size, solver)


def without_constant(walk: Operator) -> Operator:
    """A stochastic matrix's product, with its eigenvalue 1 turned to 0 and the others kept."""

    def product(x: Floats) -> Floats:
        moved = walk(x)
        return moved - moved.sum(axis=0) / len(moved)

    return product


def _reversible(links: Sparse, solver: Solver) -> float:
    """The spectrum is real, so the answer lies at one of its two ends."""
    block = Block(normalized_laplacian(links), symmetric=True)
    if block.extent.is_spread_out:
        radius = float(1 - lowest_of_block(block, 2, solver).values[1].real)
        with suppress(NoConvergence):
            if radius > 0.5 and _none_beyond(block, radius, 1 + radius):
                return radius
    # The bipartite double cover has each eigenvalue with both signs.
    cover = normalized_laplacian(sparse.block_array([[None, links], [links, None]], format="csr"))
    return float(1 - lowest_of_block(Block(cover, symmetric=True), 2, solver).values[1].real)


def _on_mesh(block: Block, solver: Solver) -> float:
    """From the low end of `block`, which is I − walk. On a mesh, powers would need very many products.

    The search by real part finds every λ to the right of some 1 − a. Any other with a modulus above r has
    |1 − λ|² > 2a − (1 − r²): it is far from 1, where a polynomial of low degree can rule it out.
    """
    if not block.extent.is_spread_out:
        raise NoConvergence
    for count in SLOW_MODES:
        pairs = lowest_of_block(block, count, solver)
        slow = pairs.values[1:]
        slowest = slow[np.abs(1 - slow).argmax()]
        radius = float(abs(1 - slowest))
        if radius < 0.5 or unconfirmed(block, pairs, solver).any():
            break
        distance = np.sqrt(max(0.0, 2 * slow.real.max() - (1 - radius**2)))
        if distance > max(1.5 * abs(slowest), 1e-3) and _none_beyond(block, radius, distance):
            return radius
    raise NoConvergence


@one_blas_thread()
def _none_beyond(block: Block, radius: float, distance: float) -> bool:
    """Whether I − `block` is shown to have no eigenvalue with |λ| ≥ `radius` and |1 − λ| ≥ `distance`.

    The polynomial is made of the factors λ/radius and (1 − λ)/distance. Raises NoConvergence if the modes
    that outlast it are far from 1, since more of the slow ones would not help then.
    """
    vector: Floats = np.random.default_rng(0).standard_normal(block.size)
    length, stride = np.linalg.norm(vector), 1
    while length > MISS_PROBABILITY:
        vector = block.product(vector) / distance
        for _ in range(stride):
            vector -= block.product(vector)
        vector /= radius**stride
        before, length = length, np.linalg.norm(vector)
        if not length < before / 2:
            stride *= 2
        if stride > 32 / distance or not length < 1e100:
            if not np.linalg.norm(block.product(vector)) < 0.5 * length:
                raise NoConvergence
            return False
    return True


def spectral_radius(operator: Operator, size: int, solver: Solver) -> float:
    """Of an operator that takes a vector or columns, and whose norm is about 1.

    An eigenvalue that rounding has moved has a small residual too, but a second solve moves it elsewhere.
    """
    radii = None
    if wants_sparse(solver, size, LARGEST_DENSE):
        operator = with_progress(operator, size, "the spectral gap")
        with suppress(NoConvergence):
            radius, is_piled_up = _radius_from_powers(operator, size, seed=0)
            radii = radius, _radius_from_powers(operator, size, seed=1)[0] if is_piled_up else radius
    if radii is None:
        refuse_if_too_large_for_dense(size, solver)
        matrix = operator(np.eye(size))
        radii = _dense_radius(matrix), _dense_radius(matrix.T)
    if abs(radii[0] - radii[1]) <= AGREEMENT:
        return radii[0]
    with suppress(NoConvergence):
        if size <= LARGEST_DENSE_FALLBACK and not _radius_from_powers(operator, size, seed=0)[0]:
            return 0.0  # rounding scatters a defective 0 widely, while products reach it exactly
    raise FarFromNormal(
        f"The walk drifts so steadily through {size:,} nodes that rounding hides its second eigenvalue."
    )


def _dense_radius(matrix: Floats) -> float:
    return float(np.abs(np.linalg.eigvals(matrix)).max())


@one_blas_thread()
def _radius_from_powers(operator: Operator, size: int, seed: int) -> tuple[float, bool]:
    """The radius, and whether its mode is piled up on few nodes, as it is where the walk drifts.

    A power spreads the moduli apart, for products that are cheaper than Arnoldi steps.
    """
    highest = max(POWERS[1], size**2 / 500) if size <= LARGEST_DENSE_FALLBACK else max(POWERS[-2], size)
    vector: Floats = np.random.default_rng(seed).standard_normal(size)
    growth: list[float] = []
    for power in (power for power in POWERS if power <= highest):
        # Plain steps give the scale, and let the transients of a matrix far from normal die away.
        for _ in range(2 * power):
            vector = operator(vector)
            if (length := np.linalg.norm(vector)) < 1e-14:
                return 0.0, False
            vector /= length
            growth.append(np.log(length))
        with suppress(NoConvergence):
            return _radius_from_power(operator, power, vector, np.array(growth))
    raise NoConvergence


def _radius_from_power(operator: Operator, power: int, start: Floats, growth: Floats) -> tuple[float, bool]:
    """Arnoldi on a power, from the unit vector that steps with this log `growth` have made of a normal one.

    Its last vector is χ(power)·start / ∏h, where χ has the Ritz values as its roots and h is the
    Hessenberg matrix's subdiagonal. It stops when that polynomial rules out every larger modulus.
    """
    scale = np.exp(growth[-power:].mean())

    def raised(x: Floats) -> Floats:
        for _ in range(power // 8):
            for _ in range(8):
                x = operator(x)
            x /= scale**8
        return x

    for basis, hessenberg, is_last in arnoldi(raised, start, ARNOLDI_STEPS):
        if len(basis) % 3 and not is_last:
            continue
        log_length = growth.sum() + np.log(hessenberg.diagonal(-1).clip(1e-300)).sum()
        values, vectors = np.linalg.eig(hessenberg[:-1])
        top = np.abs(values).argmax()
        if not values[top]:
            break
        radius = float(scale * abs(values[top]) ** (1 / power))
        least = _least_on_circle(values, abs(values[top]) * (1 + power * ACCURACY))
        if least + growth.size * np.log(radius) + np.log(MISS_PROBABILITY) >= log_length:
            mode = vectors[:, top] @ basis[:-1]
            image = raised(mode.real) + (1j * raised(mode.imag) if mode.imag.any() else 0)
            if np.linalg.norm(image - values[top] * mode) <= power * RESIDUAL_LIMIT * abs(values[top]):
                heights = np.abs(mode - np.median(mode.real) - 1j * np.median(mode.imag))
                return radius, bool(np.median(heights) < 1e-4 * heights.max())
            break
    raise NoConvergence


def _least_on_circle(roots: Numbers, radius: float) -> float:
    """The least of log ∏|z − root| on a circle round all the roots. Outside it, the product is larger."""
    angles = np.concatenate([np.angle(roots), np.linspace(0, np.pi, 8 * roots.size)])
    return float(np.log(np.abs(radius * np.exp(1j * angles)[:, None] - roots)).sum(axis=1).min())
