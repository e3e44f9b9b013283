"""How far the methods agree, and how well one method's communities survive the loss of a few edges."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.communities.bisection import spectral_bisection
from analysis.communities.kmeans import spectral_kmeans
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.modularity import modularity, with_singletons
from analysis.communities.result import Method
from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import listening, report
from analysis.generators.outdegree import seed_parameter

RIVALS = {
    "leiden": "Leiden",
    "aligned": "Aligned",
    "cdi": "CDI",
    "kmeans": "Spectral k-means",
    "bisection": "Spectral bisection",
}
MOST_CLUSTERS = 150
MOST_ROUNDS = 6


@dataclass(frozen=True)
class StabilityParameters(Parameters):
    """The trials that test how stable communities are.

    Each of the `trials` leaves out a random share `dropped` of the edges. `seed` fixes those draws, and
    k-means.
    """

    dropped: float = parameter(
        0.05, "Share of edges dropped", "In each trial, at random.", low=0.001, high=0.5, step=0.01
    )
    trials: int = parameter(20, "Trials", low=2, high=1_000, step=10)
    seed: int = seed_parameter()


@dataclass(frozen=True, eq=False)
class Agreement:
    """Several methods' partitions of one network, and how stable the chosen one is.

    `partitions` has each node's group, shape (n,), by method: "leiden", "aligned", "cdi", "kmeans" or
    "bisection", with the chosen one first. `modularities` has the same keys. `stability`, shape (n,), is the
    share of trials in which each node stayed with its community. `notes` say why a method was not run.
    """

    partitions: Mapping[str, Ints]
    modularities: Mapping[str, float]
    stability: Floats
    notes: tuple[str, ...]

    def table(self) -> pd.DataFrame:
        """One row a method, with its adjusted Rand index against each."""
        from sklearn.metrics import adjusted_rand_score

        titles = {key: RIVALS[key].removeprefix("Spectral ") for key in self.partitions}
        groups = {key: with_singletons(self.partitions[key]) for key in titles}
        columns = {
            "Method": list(titles.values()),
            "Groups": [int(self.partitions[key].max()) for key in titles],
            "Modularity": [self.modularities[key] for key in titles],
        }
        for other, title in titles.items():
            columns[f"ARI {title}"] = [adjusted_rand_score(groups[key], groups[other]) for key in titles]
        return pd.DataFrame(columns, index=list(titles))


def compare_partitions(
    network: NetworkLike,
    parameters: CommunityParameters = CommunityParameters(),  # noqa: B008 (frozen)
    trials: StabilityParameters = StabilityParameters(),
) -> Agreement:
    """The communities that `parameters` give, beside each other method's with its default settings.

    `network` is a `Network`, a NetworkX graph or a square matrix. k-means gets as many clusters as there are
    communities, and bisection the nearest power of two. `trials` is a `StabilityParameters`: the share of
    edges `dropped`, the number of `trials`, and the `seed`. Returns an `Agreement`.
    """
    given = as_network(network)
    network = given.in_label_order()
    result = find_communities(network, **vars(replace(parameters, method=parameters.method_for(given))))
    if not result.count:
        raise UserError("The network has no edges, so there are no communities to compare.")
    partitions: dict[str, Ints] = {result.method: result.community}
    notes = []
    for method in (method for method in RIVALS if method != result.method):
        report(f"Running {RIVALS[method]}")
        try:
            with listening(None):
                partitions[method] = _partition(network, method, result.count, trials.seed)
        except UserError as refusal:
            notes.append(f"{RIVALS[method]} was not run. {refusal}")
    settled = CommunityParameters.of(result, parameters.communities)
    trial = partial(_stayed, network, settled, result.community, trials.dropped)
    stayed = parallel_map(trial, np.random.SeedSequence(trials.seed).spawn(trials.trials), "Dropping edges")
    return Agreement(
        {method: groups[given.label_ranks] for method, groups in partitions.items()},
        {method: modularity(network, groups) for method, groups in partitions.items()},
        np.mean(stayed, axis=0)[given.label_ranks],
        tuple(notes),
    )


def _partition(network: Network, method: str, count: int, seed: int) -> Ints:
    if method == "kmeans":
        if count > MOST_CLUSTERS:
            raise UserError(f"It is run up to {MOST_CLUSTERS} clusters, and there are {count:,} communities.")
        return spectral_kmeans(network, count, seed)
    if method == "bisection":
        rounds = int(np.clip(round(np.log2(count)), 1, MOST_ROUNDS))
        return spectral_bisection(network, rounds, "normalized", threshold=0).community
    return find_communities(network, cast(Method, method)).community


def kept_together(before: Ints, after: Ints) -> Bools:
    """The nodes in a community's successor: the one that has most of it, and that is mostly made of it."""
    shared = sparse.csr_array((np.ones(before.size), (before, after)))
    is_successor = (shared.argmax(axis=1)[before] == after) & (shared.argmax(axis=0)[after] == before)
    return is_successor & ((before == 0) == (after == 0))


def _stayed(
    network: Network,
    parameters: CommunityParameters,
    before: Ints,
    dropped: float,
    seed: np.random.SeedSequence,
) -> Bools:
    sources, targets, weights = network.edges()
    kept = np.random.default_rng(seed).permutation(weights.size)[max(1, round(dropped * weights.size)) :]
    rest = Network.from_edges(
        sources[kept], targets[kept], weights[kept], nodes=network.node_count, directed=network.directed
    )
    after = find_communities(network.with_matrix(rest.adjacency), **vars(parameters))
    return kept_together(before, after.community)
