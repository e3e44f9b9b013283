"""A cohort as two lists of networks, for the SPARK page's comparisons."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.anatomy.hemispheres import RIGHT, mirror_nodes
from analysis.brain.identification import cache_in
from analysis.cohorts.design import Design, Question, design_of
from analysis.cohorts.matching import networks_of
from analysis.cohorts.members import Origin
from analysis.cohorts.run import matched_cohort
from analysis.cohorts.table import CohortTable
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.core.text import listed
from analysis.eeg.bands import usual_band
from analysis.eeg.options import ConnectivityParameters
from analysis.spark.groups import GroupParameters
from analysis.spark.profiles import GroupStudy, Sides, SparkParameters, compare_groups
from analysis.spark.sweeps import ThresholdParameters, ThresholdSweep, sweep_groups


@dataclass(frozen=True, eq=False)
class CohortGroups:
    """One network a subject in each. If they are `paired`, the subjects are in the same order."""

    first: list[Network]
    second: list[Network]
    paired: bool
    notes: tuple[str, ...]


def cohort_groups(
    origins: Mapping[str, Origin],
    table: CohortTable,
    question: Question,
    band: str | None,
    eeg: ConnectivityParameters,
    folder: Path | str | None = None,
) -> CohortGroups:
    """The networks are matched as for a run. An affected right side is mirrored to the left."""
    affected, groups = table.sides(), (list[Network](), list[Network]())
    with cache_in(folder) as cache:
        members, matching, sound = matched_cohort(origins, table, eeg, cache)
        used = table.only([member.name for member in sound])
        design = design_of(used, question)
        for group, rows in zip(groups, _rows(design), strict=True):
            for row in rows:
                report("Getting the networks", sum(map(len, groups)) / len(sound))
                bands = networks_of(sound[row], matching.common, cache)[0]
                band = _band(list(bands), band)
                network = bands[band].with_details(name=sound[row].name)
                group.append(_mirrored(network) if affected[network.name] == RIGHT else network)
    first, second = map(design.level_name, (0, 1))
    notes = [f"Group 1 is {first}, and group 2 is {second}" + (f", in {band}." if band else ".")]
    if failed := [member.name for member in members if member not in sound]:
        notes.append(f"Left out, as the Cohorts page explains: {listed(failed)}.")
    if RIGHT in affected.values():
        notes.append("Networks whose right side is affected were mirrored, so the left is the affected side.")
    return CohortGroups(*groups, design.kind == "paired", (*notes, *matching.notes, *design.notes))


def compare_cohort(
    groups: CohortGroups, sides: Sides, parameters: SparkParameters, testing: GroupParameters
) -> GroupStudy:
    study = compare_groups(
        groups.first, groups.second, sides, parameters, replace(testing, paired=groups.paired)
    )
    return replace(study, notes=(*groups.notes, *study.notes))


def sweep_cohort(
    groups: CohortGroups,
    sides: Sides,
    parameters: SparkParameters,
    sweep: ThresholdParameters,
    testing: GroupParameters,
) -> ThresholdSweep:
    found = sweep_groups(
        groups.first, groups.second, sides, parameters, sweep, replace(testing, paired=groups.paired)
    )
    return replace(found, notes=(*groups.notes, *found.notes))


def _rows(design: Design) -> list[list[int]]:
    """Of each level's files."""
    subjects = design.subjects
    if design.kind == "paired":
        groups = [list(subjects.earlier), list(subjects.later)]
    else:
        pairs = list(zip(subjects.later, design.model.tested, strict=True))
        groups = [[own for own, tested in pairs if tested == side] for side in (0, 1)]
    if design.kind == "score" or any(len(own) > 1 for group in groups for own in group):
        raise UserError(
            "This takes two groups, with one file a subject in each. Choose a condition, or use the Cohorts "
            "page, which also tests scores and means over conditions."
        )
    return [[own[0] for own in group] for group in groups]


def _band(bands: list[str], wanted: str | None) -> str:
    if not wanted or not any(bands):
        return usual_band(bands)
    if found := [band for band in bands if band.casefold() == wanted.strip().casefold()]:
        return found[0]
    raise UserError(f"These files have no band “{wanted}”. They have: {listed(bands)}.")


def _mirrored(network: Network) -> Network:
    if (twins := mirror_nodes(network.labels)) is None:
        raise UserError(
            "Not every node has a twin on the other side, so use the Cohorts page for affected sides."
        )
    return network.with_matrix(network.adjacency[twins][:, twins])
