"""Two-sided partitions from groups of nodes, and how one compares with the minimum cut."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Bools, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.spark.indices import partition_indices
from analysis.spectra.walk import Walk


@dataclass(frozen=True, eq=False)
class Partition:
    """A network without the nodes that are on neither side, and the mask of side A in what is left."""

    network: Network
    in_a: Bools
    notes: tuple[str, ...]


def group_names(groups: ArrayLike) -> list[str]:
    """The groups, in the order that decides which is side A."""
    return sorted(set(np.asarray(groups, dtype=object)) - {""}, key=_sort_key)


def partition_by_groups(network: Network, groups: ArrayLike, side_a: str | None = None) -> Partition:
    """Side A is the group `side_a`, against all the others, or else the first of two in sorted order.

    Nodes whose group is "" are taken out.
    """
    groups = np.asarray(groups, dtype=object)
    placed, names = groups != "", group_names(groups)
    if not names or (side_a is None and len(names) > 2):
        found = f"{len(names):,}: {listed(names)}. Name one as side A, to set it against the rest"
        raise UserError(f"A partition needs two groups, and this one has {found if names else 'none'}.")
    side_a = names[0] if side_a is None else side_a
    if side_a not in names:
        raise UserError(f"There is no group “{side_a}” to be side A. The groups are {listed(names, 12)}.")
    others = [name for name in names if name != side_a]
    side_b = f"“{others[0]}”" if len(others) == 1 else "all the other groups" if others else "empty"
    notes = [f"Side A is “{side_a}”. Side B is {side_b}."]
    if not placed.all():
        left_out = [network.labels[node] for node in np.flatnonzero(~placed)]
        notes.append(f"Left out {counted(len(left_out), 'node')} on neither side: {listed(left_out)}.")
        network = network.subnetwork(placed)
    return Partition(network, groups[placed] == side_a, tuple(notes))


def _sort_key(name: str) -> tuple[int, str, str]:
    """Whole numbers by value, before words in any letter case."""
    return (len(name.lstrip("0")) if name.isdecimal() else 10**9, name.casefold(), name)


@dataclass(frozen=True, eq=False)
class CutComparison:
    """A given partition beside the minimum cut, whose side A is the one more like the given side A."""

    in_a: Bools
    minimum_in_a: Bools
    given: Mapping[str, float | None]
    minimum: Mapping[str, float | None]

    @property
    def cosine(self) -> float:
        return cosine_similarity(self.in_a, self.minimum_in_a)

    @property
    def differing(self) -> Ints:
        return np.flatnonzero(self.in_a != self.minimum_in_a)

    def contrast(self, key: str) -> float | None:
        """(minimum cut − given) / (minimum cut + given): 0 where they agree, and between −1 and 1."""
        minimum, given = self.minimum[key], self.given[key]
        if minimum is None or given is None:
            return None
        return (minimum - given) / (minimum + given) if minimum + given else 0.0


def cosine_similarity(first: Bools, second: Bools) -> float:
    """The absolute cosine of two partitions' ±1 labels: 1 if they are the same, near 0 if unrelated."""
    return float(abs(2 * np.mean(first == second) - 1))


def compare_with_minimum_cut(walk: Walk, in_a: Bools) -> CutComparison:
    minimum = walk.fiedler.in_a
    minimum = minimum if np.mean(minimum == in_a) >= 0.5 else ~minimum
    return CutComparison(in_a, minimum, partition_indices(walk, in_a), partition_indices(walk, minimum))
