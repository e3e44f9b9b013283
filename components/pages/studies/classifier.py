"""Example 3: the Fiedler classifier on a built-in or uploaded table."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html
from dash.exceptions import PreventUpdate

from analysis.errors import UserError
from analysis.experiments.spark_tables import BUILT_IN_TABLES, classify_table, column_names
from analysis.formats.features import FeatureOptions
from analysis.spark.classifier import ClassifierParameters
from analysis.text import counted
from analysis.workspace.tasks import Task
from components.figures.spark_studies import confusion_figure, sorted_matrix_figure
from components.pages.studies.synthetic import TABS, Done
from components.scripting import command_line, python_call
from components.widgets.cards import FigureCard
from components.widgets.forms import Form, options, select
from components.widgets.job import Job, result_of
from components.widgets.page import View, chosen_list, folded, hint, notes_list, row, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard
from components.widgets.uploads import FilePicker

TABLE = FilePicker(
    "studies-table",
    "features",
    "Feature table",
    {name: table.title for name, table in BUILT_IN_TABLES.items()},
)
LABEL, IGNORE, USE = (Input(f"studies-{name}", "value") for name in ("label", "ignore", "use"))
READING = Form("studies-reading", FeatureOptions, without=["label_column"])
CUTTING = Form("studies-classifier", ClassifierParameters)
REMEMBERED = {
    "table": TABLE.value,
    "label_column": LABEL,
    "ignore": IGNORE,
    "use": USE,
    "positive": CUTTING.inputs["positive"],
    "classifier_alpha": CUTTING.inputs["alpha"],
    **READING.inputs,
}
COLUMN_TOOLS, SUMMARY = "studies-column-tools", "studies-summary"
COLUMNS = Job("studies-columns")
CLASSIFYING = Job("studies-example-3")
REPEAT = Repeat("studies-example-3-repeat")
MATRIX = FigureCard(
    "studies-sorted",
    "Similarity graph, sorted by the Fiedler vector",
    "The features are turned into z-scores, and two rows are joined where $W = e^{-d^2}$, with $d$ their "
    "distance, is at least its median. The lines mark where the Fiedler vector changes sign, which is the "
    "cut. The strips on top show the true classes, which the method never sees.",
)
CONFUSION = FigureCard(
    "studies-confusion",
    "Confusion matrix",
    "The rows of each class on each side of the cut, for the whole table. Sides are named after the classes "
    "in the way that agrees more, so accuracy is never below 50%.",
)
SCORES = TableCard(
    "scores",
    "Scores",
    "A balanced fold is the smaller class with one consecutive slice of the larger, of the same size. Each "
    "fold is cut afresh. Nothing is trained, so nothing is held out.",
    {
        "Accuracy": "The share of rows on their class's side.",
        "Precision": "Of the rows called positive, the share that are.",
        "Recall": "Of the positive rows, the share that are called so.",
        "F1": "The harmonic mean of precision and recall.",
    },
)
ROWS = TableCard("predictions", "Predictions", "Rows on the wrong side of the cut are tinted.")


def tools(view: View) -> list[Any]:
    label = view.get("label_column") or None

    def several(control: Input, title: str, name: str) -> dmc.MultiSelect:
        value = list(dict.fromkeys(chosen_list(view, name)))
        return dmc.MultiSelect(id=control.component_id, label=title, data=value, value=value, searchable=True)

    columns = [
        select(
            LABEL.component_id,
            "Class column",
            {label: label} if label else {},
            label,
            placeholder="Automatic",
            clearable=True,
        ),
        several(IGNORE, "Ignore columns", "ignore"),
        folded("Identifiers", several(USE, "Keep as features all the same", "use")),
        READING.layout(view),
        html.Div(COLUMNS.layout(), hidden=True),  # the classifier's own job gives the same refusals
    ]
    own = {"positive": view.get("positive", ""), "alpha": view.get("classifier_alpha", "")}
    return [
        TABLE.layout(
            [view.get("table")], "Drop a feature table", "One case a row: CSV, text, .xlsx or .arff"
        ),
        html.Div(html.Div(columns, className="section"), id=COLUMN_TOOLS, hidden=True),
        CUTTING.layout(own),
        section("Result", html.Div(id=SUMMARY)),
        REPEAT.layout(),
    ]


def content() -> list[Any]:
    beside = html.Div(
        [CONFUSION.layout("max(200px, 100vh - 342px)"), SCORES.layout("156px")], className="content"
    )
    return [
        CLASSIFYING.layout(),
        row(MATRIX.layout("max(400px, 100vh - 142px)"), beside, columns="4fr 5fr"),
        ROWS.layout(),
    ]


def _source(table: str) -> Path | str:
    if table in BUILT_IN_TABLES:
        return table
    paths = workspace().uploads[table].paths
    if len(paths) > 1:
        raise UserError(f"A feature table is one file, and {len(paths)} were dropped together.")
    return paths[0]


@COLUMNS.runs(TABLE.value, READING.inputs)
def find_columns(table: str, reading: Done) -> Task | None:
    return None if table in BUILT_IN_TABLES else Task(column_names, _source(table), READING.read(reading))


@callback(*(Output(control.component_id, "data") for control in (LABEL, IGNORE, USE)), COLUMNS.done)
def offer_columns(done: Done) -> tuple[list[Any], ...]:
    return (options({name: name for name in result_of(done)}),) * 3


@callback(Output(COLUMN_TOOLS, "hidden"), TABLE.value)
def hide_column_tools(table: str) -> bool:
    return table in BUILT_IN_TABLES


@callback(
    *(
        Output(REMEMBERED[name].component_id, "value")
        for name in ("label_column", "ignore", "use", "positive", "sheet", "header", "decimal")
    ),
    TABLE.value,
    prevent_initial_call=True,
)
def forget_choices(_: str) -> tuple[Any, ...]:
    """They were about the table before."""
    return None, [], [], "", "", None, None


@TABS.runs("example-3", CLASSIFYING, REMEMBERED)
def classify(values: Done) -> tuple[Task, Done]:
    source, reading = _source(values["table"]), READING.read(values)
    parameters = CUTTING.read(values, alpha=values["classifier_alpha"])
    facts = {name: values[name] for name in ("table", "ignore", "use")}
    facts |= {
        "reading": asdict(reading),
        "cutting": asdict(parameters),
        "file": isinstance(source, Path) and source.name,
    }
    return Task(classify_table, source, reading, values["ignore"], values["use"], parameters), facts


@callback(MATRIX.figure, CONFUSION.figure, Output(SUMMARY, "children"), CLASSIFYING.done)
def draw(done: Done) -> tuple[go.Figure, go.Figure, list[Any]]:
    result = result_of(done)
    scores = result.scores.as_dict()
    size = f" on {counted(scores['rows'], 'row')}, with {counted(len(result.table.features), 'feature')}."
    larger = max(result.actual.mean(), 1 - result.actual.mean())
    summary = [
        html.P([html.Strong(f"Accuracy {scores['accuracy']:.2%}"), size]),
        hint(f"Always guessing the larger class would give {larger:.1%}."),
        notes_list(result.notes),
    ]
    return sorted_matrix_figure(result), confusion_figure(result), summary


@SCORES.shows(CLASSIFYING.done)
def list_scores(done: Done) -> pd.DataFrame:
    return result_of(done).score_table()


@ROWS.shows(CLASSIFYING.done)
def list_rows(done: Done) -> pd.DataFrame:
    result = result_of(done)
    table = result.row_table()
    table.attrs["marked"] = table.index[result.actual != result.predicted].tolist()
    return table


@REPEAT.shows(CLASSIFYING.done)
def repeat(done: Done | None) -> Lines:
    if not done:
        raise PreventUpdate
    last = f"result = {python_call('analysis.classify', 'table', **done['cutting'])}"
    if not done["file"]:
        first = "from analysis.experiments.spark_tables import built_in_table"
        return Lines(python=f"import analysis\n{first}\ntable = built_in_table({done['table']!r})\n{last}")
    columns = [f"--{option}={name}" for option in ("ignore", "use") for name in done[option]]
    command = command_line(["classify", f"./{done['file']}"], done["reading"] | done["cutting"])
    reading = python_call("analysis.FeatureOptions", **done["reading"])
    table = python_call(
        "analysis.read_features", repr(done["file"]), reading, ignore=done["ignore"], use=done["use"]
    )
    return Lines(f"{command} {shlex.join(columns)}".strip(), f"import analysis\ntable = {table}\n{last}")
