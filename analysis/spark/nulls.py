"""A network's indices beside those of random counterparts."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis.arrays import Bools, Floats
from analysis.generators.null_models import random_counterpart
from analysis.generators.outdegree import seed_parameter
from analysis.network import Network
from analysis.parallel import parallel_map
from analysis.parameters import parameter
from analysis.progress import report
from analysis.spark.definitions import INDICES
from analysis.spark.indices import IndexParameters, Indices, indices_of_walk, walk_on


@dataclass(frozen=True)
class NullParameters(IndexParameters):
    counterparts: int = parameter(
        20,
        "Random counterparts",
        "Networks with the same nodes and weights, rewired at random.",
        low=2,
        high=10_000,
    )
    seed: int = seed_parameter()


@dataclass(frozen=True, eq=False)
class NullComparison:
    """`nulls` has one row a counterpart and one column for each of `INDICES`, with NaN where undefined."""

    observed: Indices
    nulls: Floats

    def null_values(self, key: str) -> Floats:
        column = self.nulls[:, list(INDICES).index(key)]
        return column[~np.isnan(column)]


def compare_with_nulls(
    network: Network, parameters: NullParameters, in_a: Bools | None = None
) -> NullComparison:
    """With no `in_a`, each network is cut along its own Fiedler vector, so that like meets like."""
    report("Computing the indices")
    observed = indices_of_walk(walk_on(network, parameters), network.labels, in_a)
    seeds = np.random.SeedSequence(parameters.seed).spawn(parameters.counterparts)
    rows = parallel_map(partial(_null_row, network, parameters, in_a), seeds, "Random counterparts")
    return NullComparison(observed, np.array(rows, dtype=float))


def _null_row(
    network: Network, parameters: IndexParameters, in_a: Bools | None, seed: np.random.SeedSequence
) -> list[float | None]:
    counterpart = random_counterpart(network, np.random.default_rng(seed))
    return list(indices_of_walk(walk_on(counterpart, parameters), network.labels, in_a).values.values())
