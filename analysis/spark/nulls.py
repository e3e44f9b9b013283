"""A network's indices beside those of null networks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

from analysis.anatomy.montage import mostly_placed
from analysis.anatomy.places import places_in_head
from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import parameter
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.generators.distance_null import MOST_NODES, DistanceNull
from analysis.generators.null_models import Matrix, random_matrices, rewired_matrices
from analysis.generators.outdegree import seed_parameter
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from analysis.spark.indices import IndexParameters, Indices, index_column, indices_of_walk, walk_on
from analysis.spark.significance import empirical_p, standardised
from analysis.spectra.small_walk import SmallWalk
from analysis.spectra.walk import Walk

Row = TypeVar("Row")
Draw: TypeAlias = Callable[[Sequence[np.random.Generator]], Iterator[Matrix]]

TOO_FEW = "Too few to test"
NULL_MODELS: Mapping[str, str] = {
    "random": "Random counterparts",
    "rewired": "Degree-preserving",
    "distance": "Distance-preserving",
}


def null_drawer(network: Network, model: str, seed: int) -> Draw:
    """A function from random generators to one null network for each."""
    if model != "distance":
        return partial({"random": random_matrices, "rewired": rewired_matrices}[model], network)
    places = places_in_head(network)
    places = network.positions if places is None else places
    if places is None or not mostly_placed(places):
        raise UserError(
            "The distance null needs to know where at least half of the nodes are. Give them electrode "
            "names, or add a node file with the columns x, y and z."
        )
    return DistanceNull.of(network, places, seed).matrices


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
    """A network's `observed` `Indices` beside those of null networks.

    `nulls` has one row a null network and one column an index, with NaN where undefined. The row of a null
    whose indices could not be computed is all NaN, and plays no part. `model` is "random", "rewired" or
    "distance", and `remarks` say how the nulls were chosen and made.
    """

    observed: Indices
    nulls: Floats
    model: str = "random"
    remarks: tuple[str, ...] = ()

    @cached_property
    def computed(self) -> Floats:
        """The rows of `nulls` that could be computed."""
        return self.nulls[~np.isnan(self.nulls).all(axis=1)]

    @property
    def failed(self) -> int:
        """How many null networks could not be computed."""
        return len(self.nulls) - len(self.computed)

    @cached_property
    def smallest_p(self) -> float:
        """The least p that these nulls allow. The network counts among them, as does each that repeats it."""
        same = np.isclose(self.computed, self.observed.as_row(), rtol=1e-9, atol=0, equal_nan=True)
        return (1 + int(same.all(axis=1).sum())) / (1 + len(self.computed))

    @property
    def too_few(self) -> bool:
        """Whether nulls were asked for, and no difference from them could be significant."""
        return bool(len(self.nulls)) and self.smallest_p > LEVEL

    @property
    def notes(self) -> tuple[str, ...]:
        """The `remarks`, and sentences on anything that limits the test."""
        notes, count = list(self.remarks), len(self.computed)
        if self.failed:
            rest = f"The statistics use the other {count:,}." if count else "Nothing is tested."
            notes.append(
                f"{self.failed:,} of {len(self.nulls):,} null networks could not be computed. {rest}"
            )
        uncut = np.count_nonzero(self.computed[:, index_column("cut")] == 0)
        if self.observed["cut"] == 0 and uncut > count / 2:
            notes.append(
                f"No edge joins the sides, in the network or in {uncut:,} of its {count:,} nulls, as they "
                "are in pieces. To test how a piece divides, take the largest component."
            )
        if self.too_few and count:
            why = (
                f"with {counted(count, 'null network')},"
                if 1 / (count + 1) > LEVEL
                else "the nulls have so little to move that"
            )
            notes.append(f"{TOO_FEW}: {why} p can't fall below {self.smallest_p:.2g}.")
        return tuple(notes)

    @property
    def differs(self) -> pd.Series:
        """By index key, whether the corrected p is 0.05 or less."""
        return self.statistics["Corrected p"] <= LEVEL

    @property
    def findings(self) -> pd.Series:
        """By index key, what the corrected p allows one to say, such as "Higher" or "No difference found"."""
        table = self.statistics
        differs, is_higher = self.differs, table["Value"] > table["Null mean"]
        found = {
            TOO_FEW: table["Value"].notna() & self.too_few,
            "Not tested": table["p"].isna(),
            "Higher": differs & is_higher,
            "Lower": differs,
            "Fixed in the nulls": (table["Null SD"] == 0) & (table["p"] == 1),
        }
        return pd.Series(np.select(list(found.values()), list(found), "No difference found"), table.index)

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


def affordable_nulls(nodes: int, edges: int, model: str = "random", *, refitted: bool = False) -> int:
    """How many null networks take a few seconds. With 39 or 99, p can reach 0.025 or 0.01.

    With 19 it could just reach 0.05, and one odd null would hide any effect.
    `refitted` says that each one's communities must be found too.
    """
    work = nodes + edges / 10
    if refitted:
        work = 200 + 3 * work
    if model == "distance":
        work = max(work, 12_000 * (nodes / MOST_NODES) ** 2)
    return 99 if work <= 200 else 39 if work <= 12_000 else 0


def compare_with_nulls(
    network: Network, parameters: NullParameters, in_a: Bools | None = None, model: str = "random"
) -> NullComparison:
    """With no `in_a`, each network is cut along its own Fiedler vector, so that like meets like."""
    report("Computing the indices")
    observed = indices_of_walk(walk_on(network, parameters), network.labels, in_a)
    return NullComparison(observed, null_indices(network, parameters, in_a, model), model)


def null_indices(network: Network, parameters: NullParameters, in_a: Bools | None, model: str) -> Floats:
    """One row of indices for each null network, all NaN for one that the solvers fail on."""
    in_a = None if in_a is None else in_a[np.argsort(network.label_ranks)]
    return np.array(map_nulls(partial(_rows, parameters, in_a), network.in_label_order(), parameters, model))


def map_nulls(
    measure: Callable[[Draw, list[np.random.Generator]], list[Row]],
    ordered: Network,
    parameters: NullParameters,
    model: str,
) -> list[Row]:
    """`measure` gives a row for each generator. `ordered` is in label order, so a file's order has no say."""
    draw = null_drawer(ordered, model, parameters.seed)
    rngs = np.random.default_rng(parameters.seed).spawn(parameters.counterparts)
    size = max(1, min(len(rngs) // 8, 20_000 // (ordered.node_count + ordered.edge_count)))
    batches = [rngs[start : start + size] for start in range(0, len(rngs), size)]
    return [row for rows in parallel_map(partial(measure, draw), batches, NULL_MODELS[model]) for row in rows]


def _rows(
    parameters: IndexParameters, in_a: Bools | None, draw: Draw, rngs: list[np.random.Generator]
) -> list[Floats]:
    return [null_row(matrix, parameters, in_a) for matrix in draw(rngs)]


def null_row(null: Matrix, parameters: IndexParameters, in_a: Bools | None) -> Floats:
    kind = SmallWalk if isinstance(null, np.ndarray) else Walk
    with suppress(UserError, np.linalg.LinAlgError):
        walk = kind((null != 0) * 1.0 if parameters.binary else null, parameters.alpha)
        found = indices_of_walk(walk, (), in_a)
        if found["spectral_gap"] is not None:  # missing only where the solver refused it
            return found.as_row()
    return np.full(len(INDICES), np.nan)


def no_nulls() -> Floats:
    return np.empty((0, len(INDICES)))
