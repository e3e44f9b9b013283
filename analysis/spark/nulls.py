"""A network's indices beside those of null networks."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import parameter
from analysis.core.progress import report
from analysis.generators.null_models import degree_preserving, random_counterpart
from analysis.generators.outdegree import seed_parameter
from analysis.spark.definitions import INDICES
from analysis.spark.indices import IndexParameters, Indices, indices_of_walk, walk_on
from analysis.spark.significance import empirical_p, standardised


@dataclass(frozen=True)
class NullModel:
    title: str
    draw: Callable[[Network, np.random.Generator], Network]


NULL_MODELS: Mapping[str, NullModel] = {
    "random": NullModel("Random counterparts", random_counterpart),
    "rewired": NullModel("Degree-preserving", degree_preserving),
}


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
    """`nulls` has one row a null network and one column for each of `INDICES`, with NaN where undefined.

    The row of a null network whose indices could not be computed is all NaN, and plays no part.
    """

    observed: Indices
    nulls: Floats

    @cached_property
    def computed(self) -> Floats:
        return self.nulls[~np.isnan(self.nulls).all(axis=1)]

    @property
    def failed(self) -> int:
        return len(self.nulls) - len(self.computed)

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.failed:
            return ()
        rest = (
            f"The statistics use the other {len(self.computed):,}."
            if len(self.computed)
            else "Nothing is tested."
        )
        return (f"{self.failed:,} of {len(self.nulls):,} null networks could not be computed. {rest}",)

    @cached_property
    def statistics(self) -> pd.DataFrame:
        """By index key: Value, Null mean, Null SD, z, p and Corrected p. z is NaN if the nulls don't vary."""
        value, nulls = self.observed.as_row(), pd.DataFrame(self.computed)
        mean, spread = nulls.mean().to_numpy(), nulls.std().to_numpy()
        spread = np.where(spread <= 1e-9 * np.abs(mean), 0, spread)
        # The network is standardised together with its nulls, so that under chance no row is special.
        plain, corrected = empirical_p(standardised(np.vstack([value, self.computed])))
        z = (value - mean) / np.where(spread > 0, spread, np.nan)
        columns = {"Value": value, "Null mean": mean, "Null SD": spread, "z": z}
        return pd.DataFrame(columns | {"p": plain, "Corrected p": corrected}, index=list(INDICES))


def affordable_nulls(nodes: int, edges: int) -> int:
    """How many null networks take a few seconds. With 19, 39 or 99, p can reach 0.05, 0.025 or 0.01."""
    work = nodes + edges / 10
    return 99 if work <= 200 else 39 if work <= 1_200 else 19 if work <= 12_000 else 0


def compare_with_nulls(
    network: Network, parameters: NullParameters, in_a: Bools | None = None, model: str = "random"
) -> NullComparison:
    """With no `in_a`, each network is cut along its own Fiedler vector, so that like meets like."""
    report("Computing the indices")
    observed = indices_of_walk(walk_on(network, parameters), network.labels, in_a)
    return NullComparison(observed, null_indices(network, parameters, in_a, model))


def null_indices(network: Network, parameters: NullParameters, in_a: Bools | None, model: str) -> Floats:
    """One row of indices for each null network, all NaN for one that the solvers fail on."""
    # In label order, so that a seed gives the same null networks whatever the order of the rows.
    in_a = None if in_a is None else in_a[np.argsort(network.label_ranks)]
    network = network.in_label_order()
    seeds = np.random.SeedSequence(parameters.seed).spawn(parameters.counterparts)
    one = partial(_null_row, network, parameters, in_a, model)
    batch = max(1, min(len(seeds) // 8, 20_000 // (network.node_count + network.edge_count)))
    return np.array(parallel_map(one, seeds, NULL_MODELS[model].title, batch=batch))


def _null_row(
    network: Network,
    parameters: IndexParameters,
    in_a: Bools | None,
    model: str,
    seed: np.random.SeedSequence,
) -> Floats:
    null = NULL_MODELS[model].draw(network, np.random.default_rng(seed))
    with suppress(UserError, np.linalg.LinAlgError):
        found = indices_of_walk(walk_on(null, parameters), network.labels, in_a)
        if found["spectral_gap"] is not None:  # missing only where the solver refused it
            return found.as_row()
    return np.full(len(INDICES), np.nan)
