"""Random networks that keep some features of a given one."""

import numpy as np

from analysis.core.arrays import Bools, Ints
from analysis.core.network import Network

SWAPS_PER_EDGE = 5
MOST_ROUNDS = 400


def uniform_pairs(size: int, count: int, rng: np.random.Generator, *, loops: bool = False) -> Ints:
    """`count` distinct ordered pairs, uniformly, as a row of sources and a row of targets."""
    choices = size if loops else size - 1
    sources, targets = np.divmod(rng.choice(size * choices, count, replace=False), max(choices, 1))
    return np.array([sources, targets if loops else targets + (targets >= sources)])


def random_counterpart(network: Network, seed: int | np.random.Generator) -> Network:
    """The same nodes, edge count and weights, with the edges placed uniformly."""
    rng = np.random.default_rng(seed)
    size, weights = network.node_count, network.edges()[2]
    if network.directed:
        sources, targets = uniform_pairs(size, weights.size, rng)
    else:
        # Numbering the pairs by their offset round a ring covers each unordered pair once.
        offsets, sources = np.divmod(rng.choice(size * (size - 1) // 2, weights.size, replace=False), size)
        targets = (sources + offsets + 1) % size
    placed = Network.from_edges(sources, targets, weights, nodes=size, directed=network.directed)
    return network.with_matrix(placed.adjacency)


def degree_preserving(network: Network, seed: int | np.random.Generator) -> Network:
    """Every node keeps its in- and out-degree. The weights are the same, shuffled among the edges.

    Pairs of edges trade their targets (Maslov and Sneppen 2002), many pairs at a time. It stops early
    only where the degrees leave almost no freedom, as in a star or a complete graph.
    """
    rng = np.random.default_rng(seed)
    size, directed = network.node_count, network.directed
    sources, targets, weights = network.edges()
    ends = np.array([sources, targets], dtype=np.int64)
    # In a dense network, many trades at once would block one another.
    density = network.adjacency.nnz / max(size * (size - 1), 1)
    pairs = min(weights.size // 2, int(weights.size * 0.1 / max(density, 0.01)) + 1)
    moved = 0
    for _ in range(MOST_ROUNDS if pairs else 0):
        if not directed:
            ends = np.where(rng.random(weights.size) < 0.5, ends, ends[::-1])
        chosen = rng.permutation(weights.size)[: 2 * pairs]
        offered = np.array([ends[0, chosen], np.roll(ends[1, chosen], pairs)])
        both = np.hstack([ends, offered])
        rows, columns = both if directed else (both.min(axis=0), both.max(axis=0))
        alone = _occurs_once(rows * size + columns)
        # Asking the old edges to be unrivalled too makes each round its own inverse, so no graph is favoured.
        free = alone[chosen] & alone[weights.size :] & (offered[0] != offered[1])
        traded = free & np.roll(free, pairs)
        ends[:, chosen[traded]] = offered[:, traded]
        moved += int(traded.sum())
        if moved >= 2 * SWAPS_PER_EDGE * weights.size:
            break
    placed = Network.from_edges(ends[0], ends[1], rng.permutation(weights), nodes=size, directed=directed)
    return network.with_matrix(placed.adjacency)


def _occurs_once(keys: Ints) -> Bools:
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[places] == 1
