"""The SPARK indices between the affected and the unaffected hemisphere, against null networks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analysis.anatomy.hemispheres import hemisphere_groups
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parameters import parameter
from analysis.eeg.networks import Connectivity
from analysis.spark.definitions import INDICES, PRESETS
from analysis.spark.indices import spark_indices
from analysis.spark.null_choice import choose_nulls
from analysis.spark.nulls import NULL_MODELS, NullComparison, NullParameters, compare_with_nulls, no_nulls
from analysis.spark.partitions import Partition, partition_by_groups

SIDES = {"left": "Left", "right": "Right"}
RADAR_KEYS = PRESETS["fig-9"]


@dataclass(frozen=True)
class SideParameters(NullParameters):
    """The null networks of `compare_hemispheres`, and the settings of its indices."""

    counterparts: int = parameter(
        99, "Null networks", "How many to compare with. It takes 19 for p to reach 0.05.", low=2, high=10_000
    )
    null_model: str = parameter(
        "distance",
        "Null model",
        "Near electrodes are linked in any head, and only the distance-preserving null allows for that. "
        "Random counterparts are the SPARK paper's.",
        choices=NULL_MODELS,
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
        findings = {name: comparison.findings for name, comparison in self.comparisons.items()}
        rows = [
            (
                INDICES[key].title,
                name,
                self.affected[name],
                *comparison.statistics.loc[key, columns],
                findings[name][key],
            )
            for key in keys
            for name, comparison in self.comparisons.items()
        ]
        return pd.DataFrame(rows, columns=["Index", "Recording", "Side A", *columns, "Finding"])


def compare_hemispheres(
    network: Network, affected: str = "left", parameters: NullParameters | None = None
) -> NullComparison:
    """Set the SPARK indices between the hemispheres against those of null networks.

    `network` needs sides that `hemisphere_groups` can tell. Side A is the `affected` one, "left" or "right",
    and nodes on neither side are taken out. `parameters` are `SideParameters`. By default there are 99 nulls,
    which keep how weights depend on distance. If the nodes have no positions, nothing is tested unless you
    name another `null_model`, and a note says so.

    Returns a `NullComparison`, whose `statistics` has a row for each index.
    """
    return _compared(_hemispheres(network, affected), parameters or SideParameters())


def _compared(partition: Partition, parameters: NullParameters) -> NullComparison:
    network, in_a = partition.network, partition.in_a
    named = parameters.null_model if isinstance(parameters, SideParameters) else "distance"
    # On a head the automatic choice is the distance null, or else it says what that needs.
    models, notes = choose_nulls(network, in_a, ["auto" if named == "distance" else named])
    if not models:
        observed = spark_indices(network, in_a, alpha=parameters.alpha, binary=parameters.binary)
        return NullComparison(observed, no_nulls(), named, notes)
    return replace(compare_with_nulls(network, parameters, in_a, models[0]), remarks=notes)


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
            comparison = _compared(partition, parameters)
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
            "The recordings have different channels, so set each against its own nulls rather than "
            "against the others. List the same channels to compare them directly."
        )
    return SideComparisons(comparisons, affected, tuple(notes))
