"""The cohorts in a workspace: their files, their participants tables, and the user's edits to those."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.brain.scans import Scan
from analysis.cohorts.design import Question
from analysis.cohorts.files import read_participants
from analysis.cohorts.groups import CohortGroups, cohort_groups
from analysis.cohorts.members import Origin
from analysis.cohorts.simulated import simulated_cohort
from analysis.cohorts.table import CONDITION, SUBJECT, CohortTable, Edits, cohort_table
from analysis.core.errors import UserError
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.eeg.sources import Source, main_files
from analysis.generators.phantom import phantom_name
from analysis.io import ReadOptions
from analysis.papers.brains import FULL_COHORT, QUICK_COHORT
from analysis.workspace.answers import (
    TABLE,
    USE,
    answered_files,
    data_files,
    scans_of,
)
from analysis.workspace.drops import COHORT, EEG
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Task

KINDS = (COHORT, EEG)
"""Of the uploads that can be a cohort."""
PHANTOMS = {"synthetic": QUICK_COHORT, "synthetic-full": FULL_COHORT}
LONGEST_CELL = 200


@dataclass(frozen=True)
class Cohort:
    """`key` is an upload's, or the name of a built-in cohort. `tables` are its participants files."""

    key: str
    origins: Mapping[str, Origin]
    table: CohortTable
    tables: Sequence[tuple[Path, ReadOptions]] = ()

    def as_edited(self, workspace: Workspace) -> "Cohort":
        return replace(self, table=self.table.edited(edits_of(workspace, self.key)))


def joining(workspace: Workspace, key: str) -> Task[Cohort]:
    """What joins an upload's files with its participants tables."""
    origins: Mapping[str, Origin]
    if workspace.uploads[key].kind == EEG:
        files = data_files(workspace, key)
        origins = {
            path.name: Source(path, FileOptions.from_mapping(files[path])) for path in main_files(list(files))
        }
    else:
        origins = scans_of(workspace, key)
    answered = answered_files(workspace, key).items()
    tables = [(path, ReadOptions.from_mapping(own)) for path, own in answered if own.get(USE) == TABLE]
    return Task(joined, key, origins, tables, reads=[key])


def joined(key: str, origins: Mapping[str, Origin], tables: Sequence[tuple[Path, ReadOptions]]) -> Cohort:
    if len(origins) < 2:
        raise UserError("A cohort needs several files. Drop the others here, and add them to this one.")
    return Cohort(
        key, origins, cohort_table(list(origins), [read_participants(*one) for one in tables]), tables
    )


def phantom_cohort(key: str) -> Cohort:
    """One of `PHANTOMS`."""
    scans = {
        phantom_name(scan): (scan, str(number)) for number in (1, 2) for scan in PHANTOMS[key].scans(number)
    }
    edits = {name: {SUBJECT: str(scan.subject), CONDITION: number} for name, (scan, number) in scans.items()}
    return Cohort(
        key,
        {name: Scan.of(scan) for name, (scan, _) in scans.items()},
        cohort_table(list(scans)).edited(edits).in_order(),
    )


def example_cohort(key: str) -> Cohort:
    return Cohort(key, *simulated_cohort())


def groups_in(
    cohort: Cohort,
    edits: Edits,
    question: Question,
    band: str | None,
    eeg: ConnectivityParameters,
    folder: Path,
) -> CohortGroups:
    return cohort_groups(cohort.origins, cohort.table.edited(edits), question, band, eeg, folder)


def edits_of(workspace: Workspace, key: str) -> Edits:
    return workspace.settings().get(f"table {key}", {})


def store_edits(workspace: Workspace, key: str, edits: Edits) -> None:
    """These join the earlier ones."""
    table = dict(edits_of(workspace, key))
    for file, own in edits.items():
        cells = {name: text.strip()[:LONGEST_CELL] for name, text in own.items()}
        table[file] = {**table.get(file, {}), **cells}
    workspace.remember(**{f"table {key}": table})


def forget_edits(workspace: Workspace, key: str) -> None:
    workspace.remember(**{f"table {key}": {}})
