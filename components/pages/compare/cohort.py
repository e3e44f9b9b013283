"""Identifying a cohort's subjects, and drawing the outcome."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.brain.cohort import Identification, identify
from analysis.brain.naming import NODES, pair_up
from analysis.workspace.tasks import Task
from components.figures.scans import cohort_figure
from components.pages.compare import layout as page
from components.pages.compare.files import Listing, assignments, scans_by_name, summaries_folder
from components.scripting import command_line, python_call
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import notes_list
from components.widgets.repeat import Lines

Values = dict[str, Any]
MEASURE = Input(page.MEASURE, "value")


@page.IDENTIFYING.runs(Input(page.ROWS, "data"), page.FORM.inputs, page.READING.inputs)
def identify_subjects(
    listing: Listing | None, settings: Values, reading: Values
) -> tuple[Task, Values] | None:
    if not listing:
        return None
    pairing, read_options = pair_up(assignments(listing)), page.READING.read(reading)
    scans = scans_by_name(listing, read_options)
    first, second = ([scans[name] for name in names] for names in (pairing.first, pairing.second))
    facts = asdict(pairing) | {
        "cohort": listing["cohort"],
        "reading": {name: value for name, value in asdict(read_options).items() if value is not None},
        "nodes_files": [entry.file for entry in assignments(listing) if entry.role == NODES],
    }
    return Task(
        identify, first, second, page.FORM.read(settings), pairing.subjects, summaries_folder()
    ), facts


@callback(
    page.HEAT_MAP.figure,
    page.IDENTIFYING.done,
    MEASURE,
    Input(page.FIRST, "value"),
    Input(page.SECOND, "value"),
)
def draw_heat_map(done: Values, measure: str | None, first: str | None, second: str | None) -> go.Figure:
    found: Identification = result_of(done)
    in_cohort = first in done["first"] and second in done["second"]
    opened = (done["first"].index(first), done["second"].index(second)) if in_cohort else None
    return cohort_figure(found, measure or found.lead, opened)


@page.RATES.shows(page.IDENTIFYING.done, MEASURE)
def list_rates(done: Values, measure: str | None) -> pd.DataFrame:
    found: Identification = result_of(done)
    table = found.table()
    table["Identified"] = [f"{count} of {len(found.subjects)}" for count in table["Identified"]]
    table = table.drop(columns="Subjects")
    table.attrs["marked"] = [measure or found.lead]
    return table


@callback(Output(page.MEASURE, "value"), page.RATES.clicked, prevent_initial_call=True)
def choose_measure(event: Values) -> str:
    return str(event["rowId"])


@callback(
    Output(page.SUMMARY, "children"),
    Output(page.MEASURE, "data"),
    Output(page.MEASURE, "placeholder"),
    page.IDENTIFYING.done,
)
def describe_result(done: Values) -> tuple[Any, ...]:
    found: Identification = result_of(done)
    hits = html.Strong(f"{found.identified(found.lead).sum()} of {len(found.subjects)} subjects")
    summary = [
        html.P([f"{found.title(found.lead)}, identifies ", hits, "."]),
        notes_list([*found.notes, *done["notes"]]),
    ]
    return summary, options(page.measure_choices(found.parameters)), found.title(found.lead)


@page.REPEAT.shows(page.IDENTIFYING.done)
def repeat(done: Values) -> Lines:
    found: Identification = result_of(done)
    settings = asdict(found.parameters)
    parameters = python_call("analysis.CompareParameters", **settings)
    if cohort := page.PHANTOMS.get(done["cohort"]):
        lines = [
            "import analysis",
            "from analysis.experiments.brains import PhantomCohort",
            f"cohort = {cohort!r}",
        ]
        call = f"result = analysis.identify(cohort.scans(1), cohort.scans(2), {parameters})"
        quick = " --quick" * (done["cohort"] == "synthetic")
        return Lines(f"eigenscope reproduce cdi-fig-5 --out figures{quick}", "\n".join([*lines, call]))
    first, second = (
        [f"./{name}" if name.startswith("-") else name for name in done[key]] for key in ("first", "second")
    )
    nodes_file = next(iter(done["nodes_files"]), None)
    command = command_line(
        ["identify", "--first", *first, "--second", *second],
        settings | done["reading"] | {"nodes_file": nodes_file},
    )
    scan = python_call("analysis.Scan.from_file", "name", repr(done["nodes_files"]), **done["reading"])
    lists = [f"{key} = [{scan} for name in {done[key]!r}]" for key in ("first", "second")]
    call = f"result = analysis.identify(first, second, {parameters})"
    return Lines(command, "\n".join(["import analysis", *lists, call]))
