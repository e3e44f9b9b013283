"""Networks that are hard for eigensolvers. Each function gives a sparse adjacency matrix."""

# mypy: allow-untyped-defs, allow-untyped-calls

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.spatial import KDTree


def _from_pairs(sources, targets, size):
    sources, targets = np.asarray(sources), np.asarray(targets)
    apart = sources != targets
    return sparse.csr_array(
        (np.ones(apart.sum()), (sources[apart], targets[apart])), shape=(size, size)
    ).sign()


def _neighbours(points, k):
    near = KDTree(points).query(points, k + 1)[1][:, 1:]
    return _from_pairs(np.arange(len(points)).repeat(k), near.ravel(), len(points))


def _in_view(points, headings, half_angle, k=7):
    near = KDTree(points).query(points, 6 * k)[1][:, 1:]
    towards = points[near] - points[:, None]
    cosine = (towards * headings[:, None]).sum(2) / np.linalg.norm(towards, axis=2)
    seen = cosine / np.linalg.norm(headings, axis=1)[:, None] > np.cos(np.radians(half_angle))
    seen &= seen.cumsum(1) <= k
    return _from_pairs(seen.nonzero()[0], near[seen], len(points))


def _annulus(size, inner, depth, rng):
    angle, radius = rng.random(size) * 2 * np.pi, np.sqrt(rng.uniform(inner, 1, size))
    points = np.c_[radius * np.cos(angle), radius * np.sin(angle), rng.random(size) * depth]
    return points, np.c_[-np.sin(angle), np.cos(angle), 0 * angle]


def flock_with_ring(size=400, ring=60, seed=0):
    """The third eigenvalue, 0.0438 + 0.2071i, is further from the origin than the next, 0.0636."""
    members = np.arange(ring).repeat(3)
    loop = _from_pairs(members, (members + np.tile([1, 2, -1], ring)) % ring, ring)
    joined = sparse.block_diag([_neighbours(np.random.default_rng(seed).random((size, 3)), 7), loop]).tolil()
    joined[0, size] = joined[size, 0] = 1
    return sparse.csr_array(joined)


def mill_and_swarm(size=3200, seed=1):
    """The third eigenvalue is a slow rotating mode, 0.00901 + 0.05549i."""
    rng, rest = np.random.default_rng(seed), size - size // 2
    points, headings = _annulus(size // 2, 0.5, 0.2, rng)
    swarm = rng.random((rest, 3)) * [1.25, 1.25, 0.2] + [0.9, -0.6, 0]
    return _in_view(np.r_[points, swarm], np.r_[headings, rng.normal(size=(rest, 3))], 135)


def mill(size=20_000, seed=0):
    """Birds that circle, and see only ahead: every slow mode rotates."""
    return _in_view(*_annulus(size, 0.25, 0.3, np.random.default_rng(seed)), 120)


def barely_linked(size=100, weight=1e-10, seed=1):
    """Four clusters. The first has 0.767 of the influence, which only GTH elimination gets right."""
    rng, part = np.random.default_rng(seed), size // 4
    joined = sparse.block_diag([_neighbours(rng.random((part, 3)), 8) for _ in range(4)]).tolil()
    for cluster in range(4):
        start, following = cluster * part, (cluster + 1) % 4 * part
        joined[start, following + 1], joined[following + 2, start + 3] = weight * (1 + cluster), weight
    return sparse.csr_array(joined)


def faint_flock(size=1200, weight=1e-9, seed=0):
    """Weights far below the budget of 1. Equal shares still give a rate of 1/n."""
    return _neighbours(np.random.default_rng(seed).random((size, 3)) * [1, 1, 0.2], 7) * weight


def hubs(size=20_000, seed=0, weighted=False):
    """Degrees that span orders of magnitude, on which plain Lanczos stalls."""
    upper = sparse.triu(
        nx.to_scipy_sparse_array(nx.barabasi_albert_graph(size, 3, seed), dtype=float), format="csr"
    )
    if weighted:
        upper.data = np.ceil(np.random.default_rng(seed).pareto(0.8, upper.nnz))
    return sparse.csr_array(upper + upper.T)


def directed_hubs(size=20_000, seed=0, weighted=False):
    """Heavy-tailed in-degrees and out-degrees."""
    rng, chance = np.random.default_rng(seed), (np.arange(size) + 1.0) ** -0.7
    chance /= chance.sum()
    sources = rng.permutation(size)[rng.choice(size, 6 * size, p=chance)]
    links = _from_pairs(sources, rng.choice(size, 6 * size, p=chance), size)
    if weighted:
        links.data = np.ceil(rng.pareto(0.8, links.nnz))
    return links


def path(size=3200):
    """The lowest eigenvalues lie very close together."""
    return nx.to_scipy_sparse_array(nx.path_graph(size), dtype=float)


def fragments(size=3200, seed=0):
    """Many small components, like the random counterparts of a sparse network."""
    return nx.to_scipy_sparse_array(nx.gnm_random_graph(size, int(0.45 * size), seed), dtype=float)


def grid(side=30):
    """The Fiedler eigenvalue is repeated."""
    return nx.to_scipy_sparse_array(nx.grid_2d_graph(side, side), dtype=float)
