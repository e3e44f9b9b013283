"""Identifying a cohort's subjects, and drawing the outcome."""

from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output

from analysis.brain.identification import Identification, identify
from analysis.brain.measures import CompareParameters
from analysis.brain.scans import Scan
from analysis.cohorts.pairing import pair_up
from analysis.core.result import Result
from analysis.workspace.cohorts import Cohort
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import ResultsFolder, Task
from components.charts.scans import cohort_figure
from components.pages.identify import layout as page
from components.scripting import changed, command_line, file_argument, paper_command, task_python
from components.widgets.callbacks import callback, named
from components.widgets.forms import options
from components.widgets.page import notes_list
from components.widgets.repeat import Lines

COHORT = page.FILES.cohort
MEASURE = named("measure", Input(page.MEASURE, "value"))


@page.IDENTIFYING.runs(COHORT, page.FORM)
def identify_subjects(cohort: Cohort, parameters: CompareParameters) -> Task[Identification]:
    pairing, scans = pair_up(cohort.table), cohort.origins
    first, second = ([scans[name] for name in names] for names in (pairing.first, pairing.second))
    return Task(identify, first, second, parameters, pairing.subjects, ResultsFolder(), reads=[cohort.key])


def scan_names(result: TaskResult[Identification]) -> list[list[str]]:
    """Of the first scans, and of the second."""
    return [[scan.name for scan in result.argument(which)] for which in ("first", "second")]


@callback(page.HEAT_MAP, page.IDENTIFYING, MEASURE, Input(page.FIRST, "value"), Input(page.SECOND, "value"))
def draw_heat_map(
    result: TaskResult[Identification], measure: str | None, first: str, second: str
) -> go.Figure:
    firsts, seconds = scan_names(result)
    opened = (firsts.index(first), seconds.index(second)) if first in firsts and second in seconds else None
    return cohort_figure(result.value, measure or result.value.lead, opened)


@page.RATES.shows(page.IDENTIFYING, MEASURE.inputs)
def list_rates(result: Result[Identification], measure: str | None) -> pd.DataFrame:
    found = result.value
    table = found.table().drop(columns="Subjects")
    table["Identified"] = [f"{count} of {len(found.subjects)}" for count in table["Identified"]]
    table.attrs["marked"] = [measure or found.lead]
    return table


callback(Output(page.MEASURE, "value"), page.RATES.clicked, on_load=False)(lambda event: event["rowId"])


@callback(
    page.FINDING,
    page.SUMMARY,
    Output(page.MEASURE, "data"),
    Output(page.MEASURE, "placeholder"),
    page.IDENTIFYING,
    COHORT.held,
)
def describe_result(result: Result[Identification], cohort: Cohort) -> tuple[Any, ...]:
    found = result.value
    hits = f"{found.identified(found.lead).sum()} of {len(found.subjects)} subjects"
    finding = f"{hits} are identified by their own rescan.", f"By {found.title(found.lead)}."
    return (
        finding,
        notes_list([*found.notes, *pair_up(cohort.table).notes]),
        options(page.measure_choices(found.parameters)),
        found.title(found.lead),
    )


@callback(page.REPEAT, page.IDENTIFYING)
def repeat(result: TaskResult[Identification]) -> Lines:
    scan, settings = result.argument("first")[0], changed(result.value.parameters)
    python = task_python(Task(identify, *result.task.arguments[:3]), result.workspace)
    if not isinstance(scan.source, Path):
        return Lines(paper_command("cdi-fig-5"), python)
    first, second = (map(file_argument, names) for names in scan_names(result))
    settings |= changed(scan.options) | _node_file_settings(scan)
    return Lines(command_line(["identify", "--first", *first, "--second", *second], settings), python)


def _node_file_settings(scan: Scan) -> dict[str, Any]:
    """The command takes one node file."""
    for file in scan.nodes_files:
        return {
            "nodes_file": file.path.name,
            "key_column": file.options.key_column,
            "node_columns": file.options.columns,
        }
    return {}
