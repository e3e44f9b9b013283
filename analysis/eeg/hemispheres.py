"""The SPARK indices between the affected and the unaffected hemisphere, against random counterparts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.anatomy.hemispheres import hemisphere_groups
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parameters import parameter
from analysis.eeg.networks import Connectivity
from analysis.spark.definitions import INDICES, PRESETS
from analysis.spark.nulls import NullComparison, NullParameters, compare_with_nulls
from analysis.spark.partitions import Partition, partition_by_groups

SIDES = {"left": "Left", "right": "Right"}
RADAR_KEYS = PRESETS["fig-9"]


@dataclass(frozen=True)
class SideParameters(NullParameters):
    counterparts: int = parameter(
        99, "Random counterparts", "Networks with the same weights, placed at random.", low=2, high=10_000
    )


@dataclass(frozen=True, eq=False)
class SideComparisons:
    """By recording. One that can't be compared is missing, and `notes` says why."""

    comparisons: Mapping[str, NullComparison]
    affected: Mapping[str, str]
    notes: tuple[str, ...]

    def table(self) -> pd.DataFrame:
        """The radar's indices first."""
        keys = [*RADAR_KEYS, *(key for key in INDICES if key not in RADAR_KEYS)]
        columns = ["Value", "Null mean", "z", "Corrected p"]
        rows = [
            (INDICES[key].title, name, self.affected[name], *comparison.statistics.loc[key, columns])
            for key in keys
            for name, comparison in self.comparisons.items()
        ]
        return pd.DataFrame(rows, columns=["Index", "Recording", "Side A", *columns])


def compare_hemispheres(
    network: Network, affected: str = "left", parameters: NullParameters | None = None
) -> NullComparison:
    """Side A is the `affected` hemisphere, "left" or "right". Channels on neither side are taken out."""
    partition = _hemispheres(network, affected)
    return compare_with_nulls(partition.network, parameters or SideParameters(), partition.in_a)


def _hemispheres(network: Network, affected: str) -> Partition:
    return partition_by_groups(network, hemisphere_groups(network), affected)


def compare_recordings(
    results: Sequence[Connectivity], band: str, right_affected: Collection[str], parameters: NullParameters
) -> SideComparisons:
    """`right_affected` names the recordings whose side A is the right."""
    comparisons, notes = {}, []
    affected = {result.name: "right" if result.name in right_affected else "left" for result in results}
    for result in results:
        try:
            network = result[band]
        except UserError as refusal:
            notes.append(str(refusal))
            continue
        try:
            partition = _hemispheres(network, affected[result.name])
        except UserError:
            notes.append(
                f"{result.name} is not on the radar: that needs channels with standard names, such as C3 and "
                "C4, on both sides. Give its channel names."
            )
            continue
        try:
            comparison = compare_with_nulls(partition.network, parameters, partition.in_a)
        except UserError as refusal:
            notes.append(f"{result.name} is not on the radar. {refusal}")
            continue
        notes += [f"{result.name}: {note}" for note in comparison.notes]
        comparisons[result.name] = comparison
        if midline := network.node_count - len(comparison.observed.labels):
            notes.append(f"{result.name}: left out {midline} of the channels, which are on neither side.")
        if not network.edge_count:
            notes.append(f"{result.name} has no links in this band.")
    if len({frozenset(comparison.observed.labels) for comparison in comparisons.values()}) > 1:
        notes.append(
            "The recordings have different channels, so set each against its own counterparts rather than "
            "against the others. List the same channels to compare them directly."
        )
    return SideComparisons(comparisons, affected, tuple(notes))
