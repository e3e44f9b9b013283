"""Random networks that keep some features of a given one."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.network import Network

SWAPS_PER_EDGE = 5
MOST_ROUNDS = 400
LARGEST_ARRAY = 80
Matrix: TypeAlias = Floats | Sparse
"""A null's adjacency matrix. A small one is a NumPy array."""


def uniform_pairs(size: int, count: int, rng: np.random.Generator, *, loops: bool = False) -> Ints:
    """`count` distinct ordered pairs, uniformly, as a row of sources and a row of targets."""
    choices = size if loops else size - 1
    sources, targets = np.divmod(rng.choice(size * choices, count, replace=False), max(choices, 1))
    return np.array([sources, targets if loops else targets + (targets >= sources)])


def random_counterpart(network: Network, seed: int | np.random.Generator) -> Network:
    """The same nodes, edge count and weights, with the edges placed uniformly."""
    return network.with_matrix(next(random_matrices(network, [np.random.default_rng(seed)])))


def random_matrices(network: Network, rngs: Sequence[np.random.Generator]) -> Iterator[Matrix]:
    size, weights = network.node_count, network.edges()[2]
    for rng in rngs:
        if network.directed:
            sources, targets = uniform_pairs(size, weights.size, rng)
        else:
            # Numbering the pairs by their offset round a ring covers each unordered pair once.
            pairs = rng.choice(size * (size - 1) // 2, weights.size, replace=False)
            offsets, sources = np.divmod(pairs, size)
            targets = (sources + offsets + 1) % size
        yield _matrix(network, sources, targets, weights)


def rewired_matrices(network: Network, rngs: Sequence[np.random.Generator]) -> Iterator[Matrix]:
    """Every node keeps its in- and out-degree. The weights are the same, shuffled among the edges.

    Pairs of edges trade their targets (Maslov and Sneppen 2002), many pairs at a time. It stops early
    only where the degrees leave almost no freedom, as in a star or a complete graph. The nulls are
    rewired side by side, and each depends on its own generator alone.
    """
    size, (sources, targets, weights) = network.node_count, network.edges()
    count, moved = weights.size, np.zeros(len(rngs), dtype=int)
    ends = np.array([sources, targets], dtype=np.int64)[:, None].repeat(len(rngs), axis=1)
    # In a dense network, many trades at once would block one another.
    density = network.adjacency.nnz / max(size * (size - 1), 1)
    pairs = min(count // 2, int(count * 0.1 / max(density, 0.01)) + 1)
    for _ in range(MOST_ROUNDS if pairs else 0):
        going = np.flatnonzero(moved < 2 * SWAPS_PER_EDGE * count)
        if not going.size:
            break
        own, now = [rngs[null] for null in going.tolist()], ends.take(going, axis=1)
        if not network.directed:
            now = np.where(np.array([rng.random(count) for rng in own]) < 0.5, now, now[::-1])
        chosen = np.array([rng.permutation(count)[: 2 * pairs] for rng in own])
        moved[going] += _trade(now, chosen, size, network.directed)
        ends[:, going] = now
    for null, rng in enumerate(rngs):
        yield _matrix(network, ends[0, null], ends[1, null], rng.permutation(weights))


def _trade(ends: Ints, chosen: Ints, size: int, directed: bool) -> Ints:
    """In each null, the first half of the `chosen` edges trade with the second. Gives how many moved.

    `ends` is contiguous, with the shape (2, nulls, edges), and is changed in place.
    """
    nulls, pairs = np.arange(len(chosen))[:, None], chosen.shape[1] // 2
    places = chosen + nulls * ends.shape[2]
    sources, targets = ends.reshape(2, -1)
    starts, offered = sources[places], np.roll(targets[places], pairs, axis=1)

    def keys(rows: Ints, columns: Ints) -> Ints:
        rows, columns = (
            (rows, columns) if directed else (np.minimum(rows, columns), np.maximum(rows, columns))
        )
        return ((nulls * size + rows) * size + columns).ravel()

    alone = _occurs_once(np.concatenate([keys(*ends), keys(starts, offered)]))
    # Asking the old edges to be unrivalled too makes each round its own inverse, so no graph is favoured.
    free = alone[places] & alone[sources.size :].reshape(places.shape) & (starts != offered)
    traded = free & np.roll(free, pairs, axis=1)
    targets[places[traded]] = offered[traded]
    return traded.sum(axis=1)


def _occurs_once(keys: Ints) -> Bools:
    places = keys if keys.max() < 30 * keys.size else np.unique(keys, return_inverse=True)[1]
    return np.bincount(places)[places] == 1


def _matrix(network: Network, sources: Ints, targets: Ints, weights: Floats) -> Matrix:
    size, directed = network.node_count, network.directed
    if size > LARGEST_ARRAY:
        return Network.from_edges(sources, targets, weights, nodes=size, directed=directed).adjacency
    matrix = np.zeros((size, size))
    matrix[sources, targets] = weights
    return matrix if directed else matrix + matrix.T
