"""A cohort from its files to its findings, in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.cohorts.design import Question, design_of
from analysis.cohorts.files import sort_files
from analysis.cohorts.findings import Findings, Level, cohort_findings
from analysis.cohorts.measures import MeasureParameters
from analysis.cohorts.methods_text import methods_text
from analysis.cohorts.names import plain_stem
from analysis.cohorts.run import AUTOMATIC, CohortRun, run_cohort
from analysis.cohorts.table import INCLUDED, NO, SUBJECT, CohortTable, cohort_table
from analysis.core.errors import UserError
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.io.archives import unpacked
from analysis.io.reading import Paths
from analysis.io.tables.reading import read_table
from analysis.io.tables.table import Table
from analysis.spark.profiles import Sides
from analysis.spark.side_names import sides_named


@dataclass(frozen=True, eq=False)
class CohortStudy:
    """A cohort's measures, and one test of them.

    `run` has every file's values. `findings` answer the `question` for the measures of whole networks.
    """

    run: CohortRun
    question: Question
    findings: Findings

    @property
    def tests(self) -> pd.DataFrame:
        """A row for each band and network measure, with the columns that `Findings` lists."""
        return self.findings.tests

    @property
    def notes(self) -> list[str]:
        """What did not match, what was left out or cut, and what was not tested."""
        return [*self.run.table.mismatches, *self.run.notes, *self.findings.notes]

    def at(self, level: Level) -> Findings:
        """The same question at a `level`: the "network", each "node", or the alignment of each "pair"."""
        return self.findings if level == "network" else cohort_findings(self.run, self.question, level)

    def ask(self, **question: Any) -> "CohortStudy":
        """The study for another `question`, given by the fields of `Question`. Nothing is measured again."""
        return answer(self.run, Question.from_keywords(_joined(question)))

    def methods(self) -> str:
        """A paragraph for a paper, and its references."""
        return methods_text(self.run, self.findings)


def answer(run: CohortRun, question: Question) -> CohortStudy:
    return CohortStudy(run, question, cohort_findings(run, question))


def study_cohort(
    files: Paths,
    table: Path | str | pd.DataFrame | None = None,
    *,
    partition: Sides | str | None = None,
    exclude: Sequence[str] | str = (),
    nodes_file: Path | str | None = None,
    cache: Path | str | None = None,
    **options: Any,
) -> CohortStudy:
    """Measure many subjects' recordings, matrices or region time series alike, and test a column.

    `files` are paths of files, folders, zips or a BIDS folder. `table` lists the participants, as a path or a
    DataFrame; by default it is found among the files. `partition` gives the sides of the SPARK indices:
    "hemispheres", "fiedler", "community", "attribute:NAME" or the path of a file of nodes and groups. By
    default it is the hemispheres where they can be told, and otherwise "fiedler". `exclude` names files or
    subjects to leave out. `nodes_file` has labels and positions for every network. With a `cache` folder, a
    run resumes after an interruption.

    `options` are the fields of `Question`, such as test="group" and covariates=["age"], and of
    `MeasureParameters`, `ConnectivityParameters` and `FileOptions`. Returns a `CohortStudy`.
    """
    options = _joined(options)
    question = Question.from_keywords(options, MeasureParameters, ConnectivityParameters, FileOptions)
    reading = FileOptions.from_mapping(options)
    measuring, eeg = MeasureParameters.from_mapping(options), ConnectivityParameters.from_mapping(options)
    sides = sides_named(partition) if isinstance(partition, str) else partition or AUTOMATIC
    named = [Path(one).resolve() for one in (table, nodes_file, sides.file) if isinstance(one, Path | str)]
    with unpacked(list(map(Path, [files] if isinstance(files, Path | str) else files))) as paths:
        paths = [path for path in paths if path.resolve() not in named]
        found = sort_files(paths, reading, Path(nodes_file) if nodes_file else None)
        if len(found.origins) < 2:
            raise UserError(f"A cohort needs the files of several subjects, and has {len(found.origins)}.")
        tables = found.tables if table is None else [_participants(table, reading)]
        joined = _without(cohort_table(list(found.origins), [(one, None) for one in tables]), exclude)
        design_of(joined.only(joined.included), question)  # a mistyped column is refused before the long part
        run = run_cohort(found.origins, joined, sides, measuring, eeg, cache)
    return answer(replace(run, notes=(*found.notes, *run.notes)), question)


def _joined(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: ",".join(map(str, own)) if isinstance(own, list | tuple) else own
        for name, own in options.items()
    }


def _participants(table: Path | str | pd.DataFrame, reading: FileOptions) -> Table:
    if not isinstance(table, pd.DataFrame):
        return read_table(table, header=True, decimal=reading.decimal)
    frame = table.reset_index() if table.index.name else table
    texts = {
        str(name): values.astype(str).fillna("").str.strip().to_numpy(str) for name, values in frame.items()
    }
    return Table.of_columns("the table", texts)


def _without(table: CohortTable, names: Sequence[str] | str) -> CohortTable:
    edits: dict[str, dict[str, str]] = {}
    for name in [names] if isinstance(names, str) else names:
        pairs, wanted = zip(table.files, table[SUBJECT], strict=True), Path(name).name.casefold()
        files = [file for file, own in pairs if wanted in (file.casefold(), plain_stem(file), own.casefold())]
        if not files:
            raise UserError(f"There is no file or subject “{name}” to exclude.")
        edits |= {file: {INCLUDED: NO} for file in files}
    return table.edited(edits)
