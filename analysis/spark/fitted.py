"""A side that was fitted to the network's communities, and so is fitted again in each null."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np

from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.result import METHODS, Method
from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.spark.definitions import INDICES
from analysis.spark.nulls import Draw, NullParameters, map_nulls, null_row
from analysis.spark.thresholds import thresholded

MOST_DRAWS = 10


@dataclass(frozen=True)
class FittedSide:
    """Side A is the communities with these `numbers`, 0 being the nodes with none; or is all `outside` them.

    `settings` name their method: left to choose, a null could get another than the network did.
    """

    settings: CommunityParameters
    numbers: tuple[int, ...]
    outside: bool = False

    @classmethod
    def of(cls, network: Network, settings: CommunityParameters, numbers: Sequence[int]) -> "FittedSide":
        return cls(replace(settings, method=settings.method_for(network)), tuple(numbers))

    def find(self, network: Network) -> Bools | None:
        """None where the rule gives no two sides."""
        with suppress(UserError, np.linalg.LinAlgError):
            found = find_communities(network, **vars(self.settings))
            inside = np.isin(found.community, self.numbers)
            if found.count >= 2 and np.isin(self.numbers, found.community).all() and not inside.all():
                return inside != self.outside
        return None

    @property
    def name(self) -> str:
        """Such as "community 2"."""
        numbers = listed([str(number or "none") for number in self.numbers])
        return f"{'community' if len(self.numbers) == 1 else 'communities'} {numbers}"

    @property
    def description(self) -> str:
        method = METHODS[cast(Method, self.settings.method)]
        return f"Each null network is divided by its own {self.name}, found in the same way ({method})."


def recognise_selection(network: Network, chosen: Bools, settings: CommunityParameters) -> FittedSide | None:
    """The rule that gives these nodes, if they are whole communities of some method."""
    for tried, community in _partitions(network, settings):
        numbers = np.unique(community[chosen])
        if community.max() >= 2 and np.array_equal(np.isin(community, numbers), chosen) and not chosen.all():
            return FittedSide.of(network, tried, numbers.tolist())
    return None


def recognise_column(
    network: Network, column: Floats, in_a: Bools, settings: CommunityParameters
) -> FittedSide | None:
    """The rule that gives side A, if some method gives this whole column of community numbers."""
    most = np.nan_to_num(column).max()
    for count in (None, int(most)) if 2 <= most <= network.node_count else ():
        for tried, community in _partitions(network, settings, count):
            if np.array_equal(community, column):
                return FittedSide.of(network, tried, np.unique(community[in_a]).tolist())
    return None


def _partitions(
    network: Network, settings: CommunityParameters, count: int | None = None
) -> Iterator[tuple[CommunityParameters, Ints]]:
    """With the given settings first, and then with each method's own."""
    given = replace(settings, method=settings.method_for(network))
    for tried in dict.fromkeys([given, *map(CommunityParameters, METHODS)]):
        tried = replace(tried, communities=count or tried.communities)
        with suppress(UserError):
            yield tried, find_communities(network, **vars(tried)).community


def refitted_nulls(
    whole: Network,
    side: FittedSide,
    parameters: NullParameters,
    model: str,
    densities: Sequence[float | None],
) -> tuple[Floats, tuple[str, ...]]:
    """Indices by density, null and index; and notes. Each null is divided and then thinned, as `whole` is.

    A network is tested only if the rule divides it. So a null that it doesn't divide is drawn again:
    counted as unremarkable, such nulls would make any network that happens to divide look significant.
    """
    ordered = whole.in_label_order()
    found = map_nulls(partial(_refitted, ordered, side, parameters, densities), ordered, parameters, model)
    notes = []
    if lost := sum(not is_divided for _, is_divided in found):
        lacking = "had one community" + ("" if side.numbers == (1,) else f", or lacked {side.name},")
        notes.append(
            f"{counted(lost, 'null network')} {lacking} in each of {MOST_DRAWS} draws. The Fiedler split "
            "divides every network."
        )
    return np.array([rows for rows, _ in found]).swapaxes(0, 1), tuple(notes)


def _refitted(
    ordered: Network,
    side: FittedSide,
    parameters: NullParameters,
    densities: Sequence[float | None],
    draw: Draw,
    rngs: list[np.random.Generator],
) -> list[tuple[Floats, bool]]:
    """For each null: a row for each density, and whether the rule divided any draw."""

    def rows(rng: np.random.Generator) -> tuple[Floats, bool]:
        for _ in range(MOST_DRAWS):
            null = ordered.with_matrix(next(draw([rng])))
            if (in_a := side.find(null)) is not None:
                thin = (
                    null if one is None else thresholded(null, one, parameters.seed)[0] for one in densities
                )
                return np.array([null_row(network.adjacency, parameters, in_a) for network in thin]), True
        return np.full((len(densities), len(INDICES)), np.nan), False

    return list(map(rows, rngs))
