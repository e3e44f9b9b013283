"""Positions for drawing a network that has none of its own."""

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from analysis.communities.backbone import backbone
from analysis.core.arrays import Floats, Numbers, Sparse
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.core.threads import one_blas_thread

PIVOTS = 24
REPELLING_PAIRS = 250_000
LARGEST_REFINED = 20_000


def drawing_positions(network: Network) -> Floats:
    """The network's own positions, or a repeatable 2D layout of its strongest ties."""
    if network.positions is not None and np.isfinite(network.positions).all(axis=1).any():
        return network.positions
    report("Laying out the network")
    links = backbone(network).sign()
    rng = np.random.default_rng(0)
    points = _pivot_scaling(links, rng)
    return _spread(_relaxed(links, points, rng)) if network.node_count <= LARGEST_REFINED else points


def _pivot_scaling(links: Sparse, rng: np.random.Generator) -> Floats:
    """Classical scaling of the steps to a few pivots (Brandes and Pich 2006): the overall shape."""
    size = links.shape[0]
    steps = csgraph.dijkstra(links, indices=rng.choice(size, min(size, PIVOTS), replace=False)).T
    apart = np.isinf(steps)
    steps[apart] = steps[~apart].max() + 1
    squares = steps**2 - (steps**2).mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    directions = np.linalg.svd(squares.T @ squares)[0][:, :2]
    points = np.zeros((size, 2))
    points[:, : directions.shape[1]] = squares @ directions
    return points / (points.std() or 1.0) + rng.normal(0, 0.02, (size, 2))


@one_blas_thread()
def _relaxed(links: Sparse, points: Floats, rng: np.random.Generator, rounds: int = 120) -> Floats:
    """Edges pull, and nodes push in proportion to their degrees. Large networks push against a sample."""
    size = len(points)
    mass = links.sum(axis=1) + 1
    reach = np.sqrt(mass.sum())
    place = (points[:, 0] + 1j * points[:, 1]) * reach
    # A pull to the middle holds loose parts near. It would make a disc of a sparse network in one piece.
    is_connected = csgraph.connected_components(links, return_labels=False) == 1
    gravity = min(0.1, 0.008 * links.nnz / size) if is_connected else 0.1
    sample_size = min(size, max(20, REPELLING_PAIRS // size))
    for step in np.geomspace(0.5, 0.01, rounds) * reach:
        sample = rng.choice(size, sample_size, replace=False)
        push = _repulsion(place, place[sample], mass[sample] * size / sample_size)
        force = push + (links @ place - (mass - 1) * place) / mass - gravity * (place - place.mean())
        place += force * np.minimum(0.6, step / (np.abs(force) + 1e-9))
    return np.column_stack([place.real, place.imag]) / reach


def _repulsion(place: Numbers, others: Numbers, masses: Floats) -> Numbers:
    """Σ mass · (place − other) / (|place − other|² + 1), multiplied out so that BLAS does the pairs."""
    ours = np.array([place.real, place.imag, np.abs(place) ** 2 + 1, np.ones(place.size)])
    theirs = np.array([-2 * others.real, -2 * others.imag, np.ones(others.size), np.abs(others) ** 2])
    nearness = theirs.T @ ours
    total, x, y = masses * [theirs[2], others.real, others.imag] @ np.reciprocal(nearness, out=nearness)
    return total * place - (x + 1j * y)


def _spread(points: Floats, rounds: int = 20) -> Floats:
    """Nodes that would be drawn over each other step apart."""
    size = len(points)
    gap = np.ptp(points, axis=0).max() * min(0.045, 0.11 / size**0.31)
    for _ in range(rounds):
        distances, nearest = KDTree(points).query(points, range(2, 8), distance_upper_bound=gap)
        apart = points[:, None] - points[nearest % size]
        points = points + 0.3 * np.einsum(
            "ij,ijk->ik", (gap / distances.clip(min=1e-12) - 1).clip(min=0), apart
        )
    return points
