"""SPARK on a user's networks: dividing them, and setting them against the minimum cut and each other."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from analysis.anatomy.hemispheres import find_hemispheres
from analysis.communities.layout import drawing_positions
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import parameter
from analysis.core.progress import report
from analysis.core.text import listed
from analysis.io import ReadOptions, read_partition
from analysis.io.networks.joins import NodeFile
from analysis.io.tables.cells import cell_text
from analysis.spark.groups import GroupParameters, GroupTest, check_estimated_alike, permutation_test
from analysis.spark.indices import REPEATED, IndexParameters, Indices, indices_of_walk, walk_on
from analysis.spark.nulls import NullParameters
from analysis.spark.partitions import (
    CutComparison,
    compare_with_minimum_cut,
    group_names,
    partition_by_groups,
)
from analysis.spark.thresholds import thresholded

MOST_NUMBERED_GROUPS = 20
MOST_CHOICES = 100
NO_COMMUNITY = "no community"


@dataclass(frozen=True)
class SparkParameters(IndexParameters):
    density: float | None = parameter(
        None,
        "Thin to density",
        "Keep only the strongest edges, up to this share of all possible ones.",
        low=0,
        high=1,
        step=0.05,
        advanced=True,
    )
    seed: int = parameter(
        0, "Seed", "For the nulls, permutations and ties.", low=0, high=2**32 - 1, advanced=True
    )

    def for_nulls(self, count: int) -> NullParameters:
        return NullParameters(self.alpha, self.binary, count, self.seed)


@dataclass(frozen=True)
class Sides:
    """A way to divide any network. `kind` says which of the other fields matters.

    It is "fiedler", "hemispheres", "attribute", "file", "community" or "selection". `side_a` names the
    group that is set against the rest. With a selection or an attribute, `communities` are the settings to
    try first in telling whether it is made of communities.
    """

    is_setting: ClassVar[bool] = True

    kind: str = "fiedler"
    side_a: str | None = None
    attribute: str = ""
    file: Path | None = None
    reading: ReadOptions | None = None
    communities: CommunityParameters | None = None
    selected: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Divided:
    """A network ready for its indices. `in_a` is None for the Fiedler split."""

    network: Network
    in_a: Bools | None = None
    notes: tuple[str, ...] = ()

    def at_density(self, density: float | None, seed: int) -> "Divided":
        if density is None:
            return self
        network, notes = thresholded(self.network, density, seed)
        return replace(self, network=network, notes=(*self.notes, *notes))

    def indices(self, parameters: IndexParameters) -> Indices:
        return indices_of_walk(walk_on(self.network, parameters), self.network.labels, self.in_a)


def divide(network: Network, sides: Sides, parameters: SparkParameters) -> Divided:
    """Nodes on neither side go first, so that a density is that of the network that is measured."""
    divided = Divided(network)
    if sides.kind != "fiedler":
        groups, notes = groups_of(network, sides)
        names = group_names(groups)
        # A file is meant to hold two groups. Communities and attributes usually hold more.
        side_a = sides.side_a or (names[0] if names and sides.kind != "file" else None)
        partition = partition_by_groups(network, groups, side_a)
        divided = Divided(partition.network, partition.in_a, (*notes, *partition.notes))
    return divided.at_density(parameters.density, parameters.seed)


def groups_of(network: Network, sides: Sides) -> tuple[NDArray[Any], tuple[str, ...]]:
    """Each node's group, or "" for neither side; and notes."""
    if sides.kind == "hemispheres":
        return find_hemispheres(network)
    if sides.kind == "attribute":
        return _attribute_groups(network, sides.attribute), ()
    if sides.kind == "file":
        assert sides.file is not None
        return read_partition(NodeFile(sides.file, sides.reading or ReadOptions()), network)
    if sides.kind == "community":
        found = find_communities(network, **vars(sides.communities or CommunityParameters()))
        if found.count < 2:
            raise UserError("There is one community here. Try another method, or ask for more communities.")
        groups = np.where(found.community > 0, found.community.astype(str), NO_COMMUNITY)
        return groups, (found.description,)
    selected = set(sides.selected)
    if missing := sorted(selected.difference(network.labels)):
        raise UserError(f"These selected nodes are not in the network: {listed(missing)}.")
    return np.array(["selected" if label in selected else "unselected" for label in network.labels]), ()


def side_choices(networks: Sequence[Network], sides: Sides) -> list[str]:
    """The groups that can be side A, in the first of these networks that the rule can divide."""
    for network in networks:
        with suppress(UserError):
            return group_names(groups_of(network, sides)[0])[:MOST_CHOICES]
    return []


def _attribute_groups(network: Network, name: str) -> NDArray[Any]:
    """Words, and numbers that take few values, name groups. Other numbers are split at their median."""
    if name not in network.attributes:
        own = listed(list(network.attributes)) or "none"
        raise UserError(f"The network has no attribute “{name}”. It has: {own}.")
    values = network.attributes[name]
    if values.dtype == object:
        return values
    if np.unique(values).size <= MOST_NUMBERED_GROUPS:
        return np.array([cell_text(value) for value in values.tolist()], dtype=object)
    median = np.nanmedian(values)
    return np.select([values > median, values <= median], [f"above {median:g}", f"up to {median:g}"], "")


@contextmanager
def naming(network: Network) -> Iterator[None]:
    """Among several networks, a refusal must say which one it is about."""
    try:
        yield
    except UserError as refusal:
        raise UserError(f"{network.name}: {refusal}") from None


@dataclass(frozen=True, eq=False)
class CutStudy:
    """`fiedler` is turned so that it is positive on the minimum cut's side A."""

    divided: Divided
    comparison: CutComparison
    fiedler: Floats
    positions: Floats
    notes: tuple[str, ...]


def study_cut(network: Network, sides: Sides, parameters: SparkParameters) -> CutStudy:
    divided = divide(network, sides, parameters)
    report("Finding the minimum cut")
    walk = walk_on(divided.network, parameters)
    fiedler = walk.fiedler
    comparison = compare_with_minimum_cut(walk, fiedler.in_a if divided.in_a is None else divided.in_a)
    vector = fiedler.vector if np.array_equal(comparison.minimum_in_a, fiedler.in_a) else -fiedler.vector
    notes = (*divided.notes, REPEATED) if fiedler.repeated else divided.notes
    return CutStudy(divided, comparison, vector, drawing_positions(divided.network), notes)


@dataclass(frozen=True, eq=False)
class GroupStudy:
    test: GroupTest
    names: tuple[list[str], list[str]]
    paired: bool
    notes: tuple[str, ...]


def compare_groups(
    first: Sequence[Network],
    second: Sequence[Network],
    sides: Sides,
    parameters: SparkParameters,
    testing: GroupParameters,
) -> GroupStudy:
    testing.check_sizes(len(first), len(second))
    networks = [*first, *second]
    check_estimated_alike(networks)
    rows = np.array(parallel_map(partial(_row, sides, parameters), networks, "Computing the indices"))
    test = permutation_test(rows[: len(first)], rows[len(first) :], testing, parameters.seed)
    notes = []
    if np.isnan(rows).any():
        notes.append(
            "An index that is undefined in some networks is tested on the rest, if they are at least half."
        )
    if len({network.node_count for network in networks}) > 1:
        notes.append("The networks differ in size, which alone changes most indices.")
    if sides.kind == "fiedler":
        notes.append(
            "Each network is cut along its own Fiedler vector, so side A need not be the same nodes."
        )
    names = [network.name for network in first], [network.name for network in second]
    return GroupStudy(test, names, testing.paired, tuple(notes))


def _row(sides: Sides, parameters: SparkParameters, network: Network) -> Floats:
    with naming(network):
        return divide(network, sides, parameters).indices(parameters).as_row()
