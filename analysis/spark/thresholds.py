"""Thinning a network to a density, by keeping its strongest edges."""

import numpy as np

from analysis.core.errors import UserError
from analysis.core.network import Network

TIES = "Edges of equal weight straddle the threshold, so a seeded draw decided which of them stay."


def possible_edges(network: Network) -> int:
    return network.node_count * (network.node_count - 1) // (1 if network.directed else 2)


def density_of(network: Network) -> float:
    return network.edge_count / max(possible_edges(network), 1)


def thresholded(network: Network, density: float, seed: int = 0) -> tuple[Network, tuple[str, ...]]:
    """The strongest edges, with their weights, and notes. With one seed, a lower density keeps a subset."""
    count = round(density * possible_edges(network))
    if count > network.edge_count:
        raise UserError(
            f"The network's density is {density_of(network):.4g}, so it can't be thinned to {density:g}."
        )
    if count < 1:
        raise UserError(f"A density of {density:g} leaves no edge among {network.node_count:,} nodes.")
    if count == network.edge_count:
        return network, ()
    sources, targets, weights = network.edges()
    # The draw starts from label order, so that it does not depend on the order of the rows.
    ends = network.label_ranks[[sources, targets]]
    by_label = np.lexsort((ends if network.directed else np.sort(ends, axis=0))[::-1])
    shuffled = np.random.default_rng(seed).permutation(by_label)
    order = shuffled[np.argsort(-weights[shuffled], kind="stable")]
    kept = order[:count]
    thinned = Network.from_edges(
        sources[kept], targets[kept], weights[kept], nodes=network.node_count, directed=network.directed
    )
    tied = weights[order[count - 1]] == weights[order[count]]
    return network.with_matrix(thinned.adjacency), (TIES,) if tied else ()
