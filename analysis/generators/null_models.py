"""Random networks that keep some features of a given one."""

import numpy as np

from analysis.arrays import Ints
from analysis.network import Network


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
