"""What the EEG page asks of several opened files at once."""

from collections.abc import Collection, Sequence

import pandas as pd

from analysis.communities.methods import CommunityParameters
from analysis.communities.splitting import describe_way, needs_splitting, ways_to_split
from analysis.core.errors import UserError
from analysis.eeg.hemispheres import SideComparisons, compare_recordings
from analysis.eeg.leaders import Division, divide
from analysis.eeg.networks import LONE_MATRIX, Connectivity
from analysis.eeg.sources import Outcome
from analysis.spark.nulls import NullParameters


def results_of(outcomes: Sequence[Outcome]) -> list[Connectivity]:
    return [outcome.result for outcome in outcomes if outcome.result]


def band_names(results: Sequence[Connectivity]) -> list[str]:
    names = dict.fromkeys(band for result in results for band in result.networks if band != LONE_MATRIX)
    return list(names) or [LONE_MATRIX]


def compare_outcomes(
    outcomes: Sequence[Outcome], band: str, right_affected: Collection[str], parameters: NullParameters
) -> SideComparisons:
    return compare_recordings(results_of(outcomes), band, right_affected, parameters)


def communities_of(
    outcomes: Sequence[Outcome], band: str, parameters: CommunityParameters
) -> tuple[dict[str, Division], list[str]]:
    """Each recording's communities in this band, and notes."""
    found, notes = {}, []
    for result in results_of(outcomes):
        try:
            found[result.name] = division = divide(result, band, parameters)
        except UserError as refusal:
            notes.append(f"{result.name}: {refusal}")
            continue
        communities = division.communities
        own = (*division.notes, communities.description, *communities.notes)
        notes += [f"{result.name}: {note}" for note in own]
        if needs_splitting(communities) and (ways := ways_to_split(result[band], parameters)):
            notes.append(f"To split {result.name}, try {'; or '.join(describe_way(*way) for way in ways)}.")
    return found, notes


def steps_table(results: Sequence[Connectivity], band: str) -> pd.DataFrame:
    """One row a recording: what each step left. A finished matrix has only channels and links."""
    rows = []
    for result in results:
        size, steps = len(result.labels), result.steps
        row = {"Recording": result.name, "Channels": str(size)}
        if steps:
            row |= {
                "Channels": f"{size} of {steps.recorded_channels}",
                "Rate (Hz)": " → ".join(
                    f"{rate:g}" for rate in dict.fromkeys([steps.recorded_rate, steps.rate])
                ),
                "Epochs kept": f"{steps.screening.kept:,} of {steps.screening.fates.size:,}",
            }
        if steps and steps.order:
            row |= {"Order": str(steps.order), "Stability": f"Stable, {steps.largest_root:.3f}"}
        if name := result.band_for(band):
            network = result[band]
            pairs = size * (size - 1) // (1 if network.directed else 2)
            row["Links kept"] = f"{network.edge_count:,} of {pairs:,}"
            if name in result.reliability:
                row["Split-half r"] = result.reliability[name].summary()
        rows.append(row)
    columns = [
        "Recording",
        "Channels",
        "Rate (Hz)",
        "Epochs kept",
        "Order",
        "Links kept",
        "Split-half r",
        "Stability",
    ]
    return pd.DataFrame(rows, columns=columns, dtype=object).fillna("–")
