"""Random networks that keep some features of a given one.

A sparse random network falls into pieces, and then any connected one looks hard to cut beside it. So where
the network is in one piece, a null that is not is replaced by one drawn among those that are.

The nulls of a batch are made side by side, as `ends` with the shape (2, nulls, edges): sources, then targets.
Each depends on its own generator alone.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.network import Network

SWAPS_PER_EDGE = 5
MOST_ROUNDS = 400
FEWEST_CONNECTED_ROUNDS = 30
LARGEST_ARRAY = 80
Matrix: TypeAlias = Floats | Sparse
"""A null's adjacency matrix. A small one is a NumPy array."""
Generators: TypeAlias = Sequence[np.random.Generator]


def uniform_pairs(size: int, count: int, rng: np.random.Generator, *, loops: bool = False) -> Ints:
    """`count` distinct ordered pairs, uniformly, as a row of sources and a row of targets."""
    choices = size if loops else size - 1
    sources, targets = np.divmod(rng.choice(size * choices, count, replace=False), max(choices, 1))
    return np.array([sources, targets if loops else targets + (targets >= sources)])


def random_counterpart(network: Network, seed: int | np.random.Generator) -> Network:
    """One of `random_matrices`, as a network."""
    return network.with_matrix(next(random_matrices(network, [np.random.default_rng(seed)])))


def random_matrices(network: Network, rngs: Generators) -> Iterator[Matrix]:
    """The same nodes, edge count and weights, with the edges placed uniformly."""
    size, (sources, targets, weights) = network.node_count, network.edges()
    own = np.array([sources, targets], dtype=np.int64)
    place = uniform_pairs if network.directed else _uniform_undirected_pairs
    ends = np.stack([place(size, weights.size, rng) for rng in rngs], axis=1)
    replaced = _keep_connected(ends, own, network, rngs, keep_degrees=False)
    for null, rng in enumerate(rngs):
        yield _matrix(network, ends[:, null], rng.permutation(weights) if replaced[null] else weights)


def _uniform_undirected_pairs(size: int, count: int, rng: np.random.Generator) -> Ints:
    # Numbering the pairs by their offset round a ring covers each unordered pair once.
    offsets, sources = np.divmod(rng.choice(size * (size - 1) // 2, count, replace=False), size)
    return np.array([sources, (sources + offsets + 1) % size])


def rewired_matrices(network: Network, rngs: Generators) -> Iterator[Matrix]:
    """Every node keeps its in- and out-degree. The weights are the same, shuffled among the edges.

    Pairs of edges trade their targets (Maslov and Sneppen 2002), many pairs at a time. It stops early
    only where the degrees leave almost no freedom, as in a star or a complete graph.
    """
    size, (sources, targets, weights) = network.node_count, network.edges()
    count, moved = weights.size, np.zeros(len(rngs), dtype=int)
    own = np.array([sources, targets], dtype=np.int64)
    ends = own[:, None].repeat(len(rngs), axis=1)
    pairs = min(count // 2, int(count * _share_that_moves(network) / 2) + 1)
    for _ in range(MOST_ROUNDS if pairs else 0):
        going = np.flatnonzero(moved < 2 * SWAPS_PER_EDGE * count)
        if not going.size:
            break
        active, now = [rngs[null] for null in going.tolist()], ends.take(going, axis=1)
        if not network.directed:
            now = np.where(np.array([rng.random(count) for rng in active]) < 0.5, now, now[::-1])
        chosen = np.array([rng.permutation(count)[: 2 * pairs] for rng in active])
        chosen += count * np.arange(going.size)[:, None]
        traded = _trade(now, chosen[:, :pairs].ravel(), chosen[:, pairs:].ravel(), size, network.directed)
        moved[going] += 2 * traded.reshape(-1, pairs).sum(axis=1)
        ends[:, going] = now
    _keep_connected(ends, own, network, rngs, keep_degrees=True)
    for null, rng in enumerate(rngs):
        yield _matrix(network, ends[:, null], rng.permutation(weights))


def _share_that_moves(network: Network) -> float:
    """In a dense network, many moves at once would block one another."""
    size = network.node_count
    return 0.2 / max(network.adjacency.nnz / max(size * (size - 1), 1), 0.01)


def _trade(ends: Ints, first: Ints, second: Ints, size: int, directed: bool) -> Bools:
    """The `first` edges trade targets with the `second`, in place, where they can. Says which pairs did.

    `ends` is contiguous, and its edges are numbered through all the nulls.
    """
    targets = ends[1].ravel()
    edges, offered = np.concatenate([first, second]), targets[np.concatenate([second, first])]
    is_free = _can_move(ends, edges, ends[0].ravel()[edges], offered, size, directed)
    traded = is_free[: first.size] & is_free[first.size :]
    both = np.tile(traded, 2)
    targets[edges[both]] = offered[both]
    return traded


def _can_move(ends: Ints, edges: Ints, sources: Ints, targets: Ints, size: int, directed: bool) -> Bools:
    """Which of `edges` can take these ends without making a loop or a repeated edge."""

    def keys(nulls: Ints, rows: Ints, columns: Ints) -> Ints:
        if not directed:
            rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
        return ((nulls * size + rows) * size + columns).ravel()

    present = keys(np.arange(ends.shape[1])[:, None], ends[0], ends[1])
    alone = _occurs_once(np.concatenate([present, keys(edges // ends.shape[2], sources, targets)]))
    # Asking the old edges to be unrivalled too makes each round its own inverse, so no graph is favoured.
    return alone[edges] & alone[present.size :] & (sources != targets)


def _occurs_once(keys: Ints) -> Bools:
    places = keys if keys.max(initial=0) < 30 * keys.size else np.unique(keys, return_inverse=True)[1]
    return np.bincount(places)[places] == 1


def piece_counts(ends: Ints, size: int) -> tuple[Ints, Ints]:
    """For each null: its pieces with edges, whichever way those point, and its isolated nodes."""
    graph = _side_by_side(ends, size, np.ones(ends[0].size))
    piece = csgraph.connected_components(graph, directed=False)[1]
    sizes, nulls = np.bincount(piece), np.unique(piece, return_index=True)[1] // size
    pieces, isolated = (np.bincount(nulls[kind], minlength=ends.shape[1]) for kind in (sizes > 1, sizes == 1))
    return pieces, isolated


def _side_by_side(ends: Ints, size: int, lengths: Floats) -> Sparse:
    """All the nulls as one graph."""
    nodes = ends + size * np.arange(ends.shape[1])[:, None]
    return sparse.csr_array((lengths, tuple(nodes.reshape(2, -1))), shape=(size * ends.shape[1],) * 2)


def _keep_connected(
    ends: Ints, own: Ints, network: Network, rngs: Generators, *, keep_degrees: bool
) -> Bools:
    """Replace each null that is in more pieces than a network in one, whose edges are `own`. Says which."""
    pieces, isolated = piece_counts(np.concatenate([own[:, None], ends], axis=1), network.node_count)
    broken = (pieces[0] == 1) & ((pieces[1:] > 1) | (isolated[1:] > isolated[0]))
    if broken.any():
        chosen = [rngs[null] for null in np.flatnonzero(broken).tolist()]
        ends[:, broken] = _connected_ends(own, network, chosen, keep_degrees)
    return broken


def _connected_ends(own: Ints, network: Network, rngs: Generators, keep_degrees: bool) -> Ints:
    """Nulls that are uniform among those in one piece, by a Markov chain that starts at the network."""
    size, ends = network.node_count, own[:, None].repeat(len(rngs), axis=1)
    has_moved, rounds = np.zeros(ends.shape[1:], dtype=bool), np.full(len(rngs), FEWEST_CONNECTED_ROUNDS)
    for done in range(MOST_ROUNDS):
        # Edges among hubs are often blocked, so it runs three times as long as nearly all take to move once.
        # To stop on a move would favour the graphs that have many.
        rounds[(~has_moved).mean(axis=1) > 0.02] = max(FEWEST_CONNECTED_ROUNDS, 3 * (done + 1))
        if not (going := np.flatnonzero(rounds > done)).size:
            break
        active, now = [rngs[null] for null in going.tolist()], ends.take(going, axis=1)
        has_moved[going] |= _move_within_levels(now, network, active, keep_degrees)
        ends[:, going] = now
    # Nodes that the model can't tell apart trade places. In a directed ring, nothing else can move.
    kinds = np.zeros(size, dtype=int)
    if keep_degrees:
        out, into = (np.bincount(nodes, minlength=size) for nodes in own)
        kinds = out * size + into if network.directed else out + into
    places = np.argsort(np.argsort(kinds, kind="stable"))
    for null, rng in enumerate(rngs):
        ends[:, null] = np.lexsort((rng.random(size), kinds))[places][ends[:, null]]
    return ends


def _move_within_levels(ends: Ints, network: Network, rngs: Generators, keep_degrees: bool) -> Bools:
    """One round of moves that can't break a network, made in place. Says which edges moved.

    Some edges are drawn to move. They get the length 1 and the others 0, and a node's level is its distance
    from a random root. The lower end of a moving edge goes to another node of that level. No level changes,
    so every node still reaches the root, and the move back is just as likely. The usual way, to undo each
    swap that breaks the network, takes a search a swap, and in a tree half of them break it.
    """
    size, count, directed = network.node_count, ends.shape[2], network.directed
    flat, offsets = ends.reshape(2, -1), size * np.arange(len(rngs))
    chance, coin, lot = np.hstack([rng.random((3, count)) for rng in rngs])
    is_moving = chance < min(0.6, _share_that_moves(network))
    linked = np.flatnonzero(np.bincount(ends[:, 0].ravel()))  # the same in every null
    roots = offsets + linked[[rng.integers(linked.size) for rng in rngs]]
    graph = _side_by_side(ends, size, 1.0 * is_moving)
    steps = csgraph.dijkstra(graph, directed=False, indices=roots, min_only=True)
    levels = np.minimum(steps, size - 1).astype(int) + offsets.repeat(size)  # isolated nodes share the last

    edges = np.flatnonzero(is_moving)
    at_source, at_target = levels[flat[:, edges] + offsets[edges // count]]
    lower = np.where(at_source == at_target, coin[edges] < 0.5, at_target < at_source).astype(int)
    level, moved = np.minimum(at_source, at_target), np.zeros(is_moving.size, dtype=bool)
    if keep_degrees:
        if not directed:
            flat[:, edges] = flat[1 - lower, edges], flat[lower, edges]
        # Two directed edges that trade their targets also trade their sources.
        first, second = _pairs_within(2 * level + lower if directed else level, lot[edges])
        moved[edges[first]] = moved[edges[second]] = _trade(ends, edges[first], edges[second], size, directed)
    else:
        offered = flat[:, edges]
        offered[lower, np.arange(edges.size)] = _member_of(levels, level, lot[edges]) % size
        moved[edges] = free = _can_move(ends, edges, offered[0], offered[1], size, directed)
        flat[:, edges[free]] = offered[:, free]
    return moved.reshape(-1, count)


def _pairs_within(groups: Ints, lots: Floats) -> tuple[Ints, Ints]:
    """The places of pairs from the same group, matched in the order of their `lots`."""
    order = np.lexsort((lots, groups))
    groups = groups[order]
    is_even = (np.arange(groups.size) - np.searchsorted(groups, groups)) % 2 == 0
    first = np.flatnonzero(is_even[:-1] & (groups[1:] == groups[:-1]))
    return order[first], order[first + 1]


def _member_of(groups: Ints, wanted: Ints, lots: Floats) -> Ints:
    """The place of a member of each `wanted` group, picked by its lot from 0 to 1."""
    sizes = np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    return np.argsort(groups, kind="stable")[starts[wanted] + (lots * sizes[wanted]).astype(int)]


def _matrix(network: Network, ends: Ints, weights: Floats) -> Matrix:
    size, directed = network.node_count, network.directed
    if size > LARGEST_ARRAY:
        return Network.from_edges(ends[0], ends[1], weights, nodes=size, directed=directed).adjacency
    matrix = np.zeros((size, size))
    matrix[ends[0], ends[1]] = weights
    return matrix if directed else matrix + matrix.T
