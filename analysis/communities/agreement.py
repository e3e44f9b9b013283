"""How far other methods agree with CDI, and how well CDI's communities survive the loss of a few edges."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.arrays import Bools, Floats, Ints
from analysis.communities.bisection import spectral_bisection
from analysis.communities.cdi import CdiParameters, cdi
from analysis.communities.kmeans import spectral_kmeans
from analysis.generators.outdegree import seed_parameter
from analysis.network import Network, NetworkLike, as_network
from analysis.parallel import parallel_map
from analysis.parameters import Parameters, parameter
from analysis.progress import listening, report

RIVALS = {"louvain": "Louvain", "kmeans": "Spectral k-means", "bisection": "Spectral bisection"}
MOST_LOUVAIN_EDGES = 1_000_000
MOST_CLUSTERS = 150
MOST_ROUNDS = 6


@dataclass(frozen=True)
class StabilityParameters(Parameters):
    dropped: float = parameter(
        0.05, "Share of edges dropped", "In each trial, at random.", low=0.001, high=0.5, step=0.01
    )
    trials: int = parameter(20, "Trials", low=2, high=1_000, step=10)
    seed: int = seed_parameter()


@dataclass(frozen=True, eq=False)
class Agreement:
    """`partitions` has "cdi" and each of `RIVALS` that was run. `notes` say why any was not.

    `stability` is the share of trials in which each node stayed with its community.
    """

    partitions: Mapping[str, Ints]
    modularities: Mapping[str, float]
    stability: Floats
    notes: tuple[str, ...]

    def table(self) -> pd.DataFrame:
        """One row a method, with its adjusted Rand index against each."""
        from sklearn.metrics import adjusted_rand_score

        titles = {key: title for key, title in ({"cdi": "CDI"} | RIVALS).items() if key in self.partitions}
        groups = {key: _with_singletons(self.partitions[key]) for key in titles}
        columns = {
            "Method": list(titles.values()),
            "Groups": [int(self.partitions[key].max()) for key in titles],
            "Modularity": [self.modularities[key] for key in titles],
        }
        for other, title in titles.items():
            name = f"ARI {title.removeprefix('Spectral ')}"
            columns[name] = [adjusted_rand_score(groups[key], groups[other]) for key in titles]
        return pd.DataFrame(columns, index=list(titles))


def compare_partitions(
    network: NetworkLike,
    parameters: CdiParameters = CdiParameters(),  # noqa: B008 (frozen)
    trials: StabilityParameters = StabilityParameters(),
) -> Agreement:
    """k-means gets as many clusters as CDI finds, and bisection the nearest power of two."""
    network = as_network(network)
    result = cdi(network, parameters.eigenvectors, parameters.matrix)
    partitions, notes = {"cdi": result.community}, []
    report("Running the other methods")
    with listening(None):
        if network.edge_count <= MOST_LOUVAIN_EDGES:
            partitions["louvain"] = louvain(network, trials.seed)
        else:
            notes.append(f"Louvain is run up to {MOST_LOUVAIN_EDGES:,} edges.")
        if result.count <= MOST_CLUSTERS:
            partitions["kmeans"] = spectral_kmeans(network, result.count, trials.seed)
        else:
            notes.append(f"k-means is run up to {MOST_CLUSTERS} clusters, and CDI found {result.count:,}.")
        rounds = int(np.clip(round(np.log2(result.count)), 1, MOST_ROUNDS))
        partitions["bisection"] = spectral_bisection(network, rounds, "normalized", threshold=0).community
    trial = partial(
        _stayed,
        network,
        CdiParameters(parameters.eigenvectors, result.axes.matrix),
        result.community,
        trials.dropped,
    )
    stayed = parallel_map(trial, np.random.SeedSequence(trials.seed).spawn(trials.trials), "Dropping edges")
    modularities = {key: modularity(network, groups) for key, groups in partitions.items()}
    return Agreement(partitions, modularities, np.mean(stayed, axis=0), tuple(notes))


def louvain(network: Network, seed: int) -> Ints:
    """Numbered from 1 by descending size."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(
        network.adjacency, create_using=nx.DiGraph if network.directed else nx.Graph
    )
    community = np.zeros(network.node_count, dtype=np.int64)
    for number, members in enumerate(
        sorted(nx.community.louvain_communities(graph, seed=seed), key=len, reverse=True), 1
    ):
        community[list(members)] = number
    return community


def modularity(network: Network, community: Ints) -> float:
    """Newman's Q, in Leicht and Newman's form for a directed network. NaN without edges."""
    groups, entries = _with_singletons(community), network.adjacency.tocoo()
    if not entries.nnz:
        return np.nan
    sources, targets, weights = groups[entries.row], groups[entries.col], entries.data / entries.data.sum()
    sent, received = (np.bincount(ends, weights, groups.max() + 1) for ends in (sources, targets))
    return float(weights[sources == targets].sum() - sent @ received)


def kept_together(before: Ints, after: Ints) -> Bools:
    """The nodes in a community's successor: the one that has most of it, and that is mostly made of it."""
    shared = sparse.csr_array((np.ones(before.size), (before, after)))
    is_successor = (shared.argmax(axis=1)[before] == after) & (shared.argmax(axis=0)[after] == before)
    return is_successor & ((before == 0) == (after == 0))


def _stayed(
    network: Network, parameters: CdiParameters, before: Ints, dropped: float, seed: np.random.SeedSequence
) -> Bools:
    sources, targets, weights = network.edges()
    kept = np.random.default_rng(seed).permutation(weights.size)[max(1, round(dropped * weights.size)) :]
    rest = Network.from_edges(
        sources[kept], targets[kept], weights[kept], nodes=network.node_count, directed=network.directed
    )
    return kept_together(
        before, cdi(network.with_matrix(rest.adjacency), parameters.eigenvectors, parameters.matrix).community
    )


def _with_singletons(community: Ints) -> Ints:
    """Nodes with no community are each alone, not a group together."""
    return np.where(community > 0, community, community.max() + 1 + np.arange(community.size))
