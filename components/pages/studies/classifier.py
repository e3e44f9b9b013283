"""Example 3: the Fiedler classifier on a built-in or uploaded table."""

from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, html

from analysis.core.result import Result
from analysis.core.text import counted
from analysis.io.features import FeatureOptions
from analysis.io.tables.roles import parse_roles
from analysis.spark.classifier import Classification, ClassifierParameters
from analysis.spark.feature_tables import BUILT_IN_TABLES, classify_table, column_names
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.spark_studies import confusion_figure, sorted_matrix_figure
from components.pages.studies.synthetic import TABS
from components.scripting import changed, command_line, file_argument
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.page import View, chosen_list, folded, hint, notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard
from components.widgets.uploads import FilePicker

TABLE = FilePicker(
    "studies-table",
    ["features", "partition"],
    "Feature table",
    {name: table.title for name, table in BUILT_IN_TABLES.items()},
)
LABEL, IGNORE, USE = (Input(f"studies-{name}", "value") for name in ("label", "ignore", "use"))
CUTTING = Form("studies-classifier", ClassifierParameters)
REMEMBERED = {
    "table": TABLE.value,
    "label_column": LABEL,
    "ignore": IGNORE,
    "use": USE,
    "positive": CUTTING.inputs["positive"],
    "classifier_alpha": CUTTING.inputs["alpha"],
}
COLUMN_TOOLS, SUMMARY = "studies-column-tools", Panel("studies-summary")
FINDING = Finding("studies-example-3-finding")
COLUMNS = Job[list[str]]("studies-columns")
CLASSIFYING = Job[Classification]("studies-example-3")
MATRIX = FigureCard(
    "studies-sorted",
    "Sorted similarity graph",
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
        html.Div(COLUMNS.layout(), hidden=True),  # the classifier's own job gives the same refusals
    ]
    own = {"positive": view.get("positive", ""), "alpha": view.get("classifier_alpha", "")}
    return [
        TABLE.layout(
            [view.get("table")], "Drop a feature table", "One case a row: CSV, text, .xlsx or .arff"
        ),
        html.Div(html.Div(columns, className="section"), id=COLUMN_TOOLS, hidden=True),
        CUTTING.layout(own),
        SUMMARY.holding(className="section"),
        REPEAT.layout(),
    ]


def content() -> list[Any]:
    beside = html.Div(
        [CONFUSION.layout("max(200px, 100vh - 376px)"), SCORES.layout("156px")], className="content"
    )
    return [
        CLASSIFYING.layout(),
        FINDING.layout(),
        row(MATRIX.layout("max(400px, 100vh - 176px)"), beside, columns="4fr 5fr"),
        ROWS.layout(),
    ]


def _reading(answers: dict[str, Any], label: str | None = None) -> FeatureOptions:
    return FeatureOptions.from_mapping(answers | {"sheet": answers.get("variable"), "label_column": label})


@COLUMNS.runs(TABLE.value)
def find_columns(table: str) -> Task[list[str]] | None:
    path, answers = TABLE.one_file(table, "A feature table")
    return Task(column_names, path, _reading(answers), reads=[table]) if path else None


@callback(*(Output(control.component_id, "data") for control in (LABEL, IGNORE, USE)), COLUMNS)
def offer_columns(result: Result[list[str]]) -> tuple[list[Any], ...]:
    return (options({name: name for name in result.value}),) * 3


@callback(Output(COLUMN_TOOLS, "hidden"), TABLE.value)
def hide_column_tools(table: str) -> bool:
    return table in BUILT_IN_TABLES


@callback(
    *(
        Output(REMEMBERED[name].component_id, "value")
        for name in ("label_column", "ignore", "use", "positive")
    ),
    TABLE.value,
    on_load=False,
)
def forget_choices(_: str) -> tuple[Any, ...]:
    """They were about the table before."""
    return None, [], [], ""


@TABS.runs("example-3", CLASSIFYING, TABLE.value, LABEL, IGNORE, USE, CUTTING)
def classify(table: str, label: str | None, ignore: list[str], *settings: Any) -> Task[Classification]:
    """A column that was given the role of group holds the classes, and any other role rules a column out."""
    path, answers = TABLE.one_file(table, "A feature table")
    roles = parse_roles(answers.get("columns"))
    label = label or next((column for column, role in roles.items() if role == "group"), None)
    ignore = [*ignore, *(column for column in roles if column != label)]
    return Task(classify_table, path or table, _reading(answers, label), ignore, *settings, reads=[table])


@callback(MATRIX, CONFUSION, FINDING, SUMMARY, CLASSIFYING)
def draw(classified: Result[Classification]) -> tuple[go.Figure, go.Figure, tuple[str, str], list[Any]]:
    result = classified.value
    accuracy, larger = (
        result.scores.as_dict()["accuracy"],
        max(result.actual.mean(), 1 - result.actual.mean()),
    )
    finding = (
        f"The cut puts {accuracy:.2%} of {counted(result.actual.size, 'row')} with their own class.",
        f"Always guessing the larger class would give {larger:.1%}.",
    )
    summary = [hint(f"{counted(len(result.table.features), 'feature')}."), notes_list(result.notes)]
    return sorted_matrix_figure(result), confusion_figure(result), finding, summary


SCORES.shows(CLASSIFYING)(lambda result: result.value.score_table())


@ROWS.shows(CLASSIFYING)
def list_rows(result: Result[Classification]) -> pd.DataFrame:
    table = result.value.row_table()
    table.attrs["marked"] = table.index[result.value.actual != result.value.predicted].tolist()
    return table


def _command(result: TaskResult[Classification]) -> str:
    source, reading, ignore, use, cutting = result.task.arguments
    if not isinstance(source, Path):
        return ""
    columns = [*(f"--ignore={name}" for name in ignore), *(f"--use={name}" for name in use)]
    return command_line(
        ["classify", file_argument(source.name), *columns], changed(reading) | changed(cutting)
    )


REPEAT = Repeat("studies-example-3-repeat", CLASSIFYING, _command)
