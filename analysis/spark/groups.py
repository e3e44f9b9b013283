"""Whether two groups of networks differ in their indices: a permutation test."""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.spark.definitions import INDICES
from analysis.spark.significance import empirical_p, standardised


@dataclass(frozen=True)
class GroupParameters(Parameters):
    paired: bool = parameter(
        False, "Paired", "The same subjects twice: the two lists pair up in their order."
    )
    permutations: int = parameter(
        9_999,
        "Permutations",
        "Random relabellings. If the groups allow no more than this, all are used and the test is exact.",
        low=19,
        high=200_000,
        advanced=True,
    )

    def check_sizes(self, first: int, second: int) -> None:
        if min(first, second) < 2:
            raise UserError(f"Each group needs at least two networks, and these have {first} and {second}.")
        if self.paired and first != second:
            raise UserError(f"Paired groups must be equally long, and these have {first} and {second}.")


@dataclass(frozen=True, eq=False)
class GroupTest:
    """`first` and `second` have one row of indices a network. `statistics` is by index key."""

    first: Floats
    second: Floats
    statistics: pd.DataFrame
    relabellings: int
    exact: bool
    smallest_p: float


def permutation_test(first: Floats, second: Floats, parameters: GroupParameters, seed: int = 0) -> GroupTest:
    """On Welch's t, or the paired t. An index that is undefined in any network is not tested."""
    parameters.check_sizes(len(first), len(second))
    scores = standardised(np.vstack([first, second]))
    labels, exact = _relabellings(len(first), len(second), parameters, np.random.default_rng(seed))
    if parameters.paired:
        differences = scores[: len(first)] - scores[len(first) :]
        shift = np.where(labels, 1.0, -1.0) @ differences / len(first)
        variance = ((differences**2).mean(axis=0) - shift**2) / (len(first) - 1)
    else:
        (mean_1, variance_1), (mean_2, variance_2) = (_mean(side, scores) for side in (labels, ~labels))
        shift, variance = mean_1 - mean_2, variance_1 + variance_2
    t = shift / np.sqrt(np.maximum(variance, 1e-10))  # finite where a group has no spread
    plain, corrected = empirical_p(t)
    means = first.mean(axis=0), second.mean(axis=0)
    columns = {"Group 1 mean": means[0], "Group 2 mean": means[1], "Difference": means[0] - means[1]}
    columns |= {"t": np.where(variance[0] > 1e-10, t[0], np.nan), "p": plain, "Corrected p": corrected}
    mirrored = exact and len(first) == len(second)
    statistics = pd.DataFrame(columns, index=list(INDICES))
    return GroupTest(first, second, statistics, len(labels), exact, (1 + mirrored) / len(labels))


def _mean(members: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The mean of each row's members, and that mean's variance."""
    count = int(members[0].sum())
    mean = members @ scores / count
    return mean, (members @ scores**2 / count - mean**2) / (count - 1)


def _relabellings(
    first: int, second: int, parameters: GroupParameters, rng: np.random.Generator
) -> tuple[Bools, bool]:
    """Rows that mark the pairs left unswapped, or the members of group 1. Row 0 is the true labelling."""
    most = parameters.permutations
    if parameters.paired:
        if 2**first <= most + 1:
            return np.array(list(product([True, False], repeat=first))), True
        return np.vstack([np.ones(first, dtype=bool), rng.random((most, first)) < 0.5]), False
    true = np.arange(first + second) < first
    if math.comb(true.size, first) > most + 1:
        return np.vstack([true, rng.permuted(np.tile(true, (most, 1)), axis=1)]), False
    members = np.array(list(combinations(range(true.size), first)))
    labels = np.zeros((len(members), true.size), dtype=bool)
    np.put_along_axis(labels, members, True, axis=1)
    return labels, True
