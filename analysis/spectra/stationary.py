"""Where a Markov chain spends its time and where it ends up, accurately however weak its links are."""

from contextlib import suppress

import numpy as np
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.spectra.elimination import stationary_by_elimination
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.laplacians import laplacian, out_strengths, transition_matrix
from analysis.spectra.linear import solve
from analysis.spectra.structure import Blocks, keep_entries, nearest_sources

WEAK_STEP = 1e-3
SWEEPS = 20
MOST_ROUNDS = 200


def stationary(rates: Sparse) -> Floats:
    """The left null vector of an irreducible chain's Laplacian, with a largest entry of 1."""
    steps, strengths = transition_matrix(rates), out_strengths(rates)
    for method in (stationary_by_elimination, _stationary_by_aggregation):
        with suppress(NoConvergence):
            vector = method(steps) * (strengths.min() / strengths)
            return vector / vector.max()
    raise UserError(
        f"The links within a group of {rates.shape[0]:,} nodes are too weak to find its influence accurately."
    )


def arrivals(rates: Sparse, passing: Ints) -> Floats:
    """Start one walker at each of the `passing` nodes: how many first step out of those to each node."""
    steps = transition_matrix(rates)[passing]
    exits = keep_entries(steps, ~np.isin(steps.indices, passing))
    inside, leaks, starts = steps[:, passing], exits.sum(axis=1), np.ones(passing.size)
    with suppress(np.linalg.LinAlgError, UserError), np.errstate(all="ignore"):
        balance = (laplacian(inside) + sparse.diags_array(leaks)).T.tocsr()
        visits = solve(balance, starts)
        # Each walker that the residual or rounding leaves unaccounted for could have ended anywhere.
        if np.abs(balance @ visits - starts).sum() + 1e-16 * np.abs(visits).sum() <= 1e-10 * passing.size:
            return visits @ exits
    # One more node takes the walkers that leave, and starts them again.
    closed = sparse.block_array([[inside, leaks[:, None]], [starts[None], None]], format="csr")
    flows = stationary(closed)[:-1] @ exits
    return flows / flows.sum() * passing.size


def _stationary_by_aggregation(steps: Sparse) -> Floats:
    """For clusters too well mixed to eliminate. Steps settle each one, and elimination weighs them.

    A cluster that hides a bottleneck keeps a memory of the start, so two starts must give the same answer.
    """
    cluster = _clusters(steps)
    starts = np.random.default_rng(0).random((2, cluster.size))
    first, second = (_settled(steps, cluster, start) for start in starts)
    if not np.allclose(first, second, rtol=1e-10, atol=1e-300):
        raise NoConvergence
    return first


def _clusters(steps: Sparse) -> Ints:
    """Each node's nearest among the groups that only weak steps leave."""
    likeliest = np.repeat(np.maximum.reduceat(steps.data, steps.indptr[:-1]), np.diff(steps.indptr))
    strong = keep_entries(steps, steps.data >= WEAK_STEP * likeliest)
    blocks = Blocks.of(strong)
    nearest = nearest_sources(strong.T.tocsr(), np.flatnonzero(blocks.closed[blocks.of_node]))
    return np.unique(blocks.of_node[nearest], return_inverse=True)[1]


def _settled(steps: Sparse, cluster: Ints, vector: Floats) -> Floats:
    forward, entries = steps.T.tocsr(), steps.tocoo()
    between = cluster[entries.row] != cluster[entries.col]
    sources, chances = entries.row[between], entries.data[between]
    ends = cluster[sources], cluster[entries.col[between]]
    for _ in range(MOST_ROUNDS):
        before = vector
        for _ in range(SWEEPS):
            vector = 0.2 * vector + 0.8 * (forward @ vector)  # some stay, or a periodic chain would oscillate
        vector = vector / np.bincount(cluster, vector)[cluster]
        if sources.size:
            weights = stationary_by_elimination(sparse.csr_array((vector[sources] * chances, ends)))
            vector *= weights[cluster] / weights.max()
        if np.allclose(vector, before, rtol=1e-13, atol=1e-300):
            return vector
    raise NoConvergence
