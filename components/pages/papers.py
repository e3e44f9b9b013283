"""Papers: each result figure and table of the two papers, computed live, beside what the paper claims."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, html
from dash.exceptions import PreventUpdate

from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.headings import with_headings
from components.reproductions import Findings, Reproduction, all_reproductions
from components.scene.scene import Scene
from components.scripting import command_line
from components.widgets.callbacks import Panel, callback, combined, named
from components.widgets.cards import FigureCard, card
from components.widgets.forms import options
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, aria, chosen, hint, section, workbench
from components.widgets.repeat import Lines, Repeat
from components.widgets.routing import Page
from components.widgets.tables import TableCard

REPRODUCTIONS = all_reproductions()
ITEM = "papers-item"
FULL = "papers-full"
VERDICT = Panel("papers-verdict")
FIGURES = Panel("papers-figures")
SCENE = NetworkView("papers-scene", "Overlay", picks="group")
HEIGHT = "max(380px, 100vh - 290px)"
WHICH_TABLE = "papers-which-table"
COMPUTING = Job[Any]("papers-computing")
TABLE = TableCard("papers-table", "The numbers")
REPEAT = Repeat("papers-repeat")
PAPERS = {"CDI": "CDI (Clark et al. 2019)", "SPARK": "SPARK (Ranieri et al. 2025)"}


def layout(view: View) -> html.Div:
    lists = [
        section(
            title,
            *(
                dmc.Radio(value=name, label=f"{entry.item}: {entry.title}", size="xs")
                for name, entry in REPRODUCTIONS.items()
                if entry.paper == paper
            ),
        )
        for paper, title in PAPERS.items()
    ]
    tools = [
        dmc.Switch(
            id=FULL,
            label="At the paper's size",
            description="Some take minutes.",
            checked=view.get("full") == "True",
        ),
        dmc.RadioGroup(
            html.Div(lists, className="section"),
            id=ITEM,
            value=chosen(view, "item", REPRODUCTIONS),
            label="Result",
        ),
        REPEAT.layout(),
    ]
    which = dmc.Select(id=WHICH_TABLE, allowDeselect=False, w=280, **aria(label="Table"))
    return workbench(
        tools,
        COMPUTING.layout(),
        VERDICT.holding(),
        FIGURES.holding(className="gallery"),
        SCENE.layout(HEIGHT, hidden=True),
        TABLE.layout(tools=[which]),
    )


PAGE = Page(
    "/papers",
    "Learn",
    "Papers",
    "The papers' figures and tables, computed live beside their claims.",
    61,
    layout,
)
PAGE.remembers(item=Input(ITEM, "value"), full=Input(FULL, "checked"))


ENTRY = combined(REPRODUCTIONS.__getitem__, Input(ITEM, "value"))
COMPUTING.runs(ENTRY, Input(FULL, "checked"))(lambda entry, full: Task(entry.compute, not full))


def _findings(result: TaskResult[Any], entry: Reproduction) -> Findings:
    if result.task.function != entry.compute:
        raise PreventUpdate  # the result is of the item before
    return entry.present(result.value)


@callback(
    VERDICT,
    FIGURES,
    SCENE.heading,
    Output(WHICH_TABLE, "data"),
    Output(WHICH_TABLE, "value"),
    COMPUTING,
    ENTRY,
)
def present(result: TaskResult[Any], entry: Reproduction) -> tuple[Any, ...]:
    findings, is_quick = _findings(result, entry), result.task.arguments[0]
    size = " This is a quick run, which may use fewer or smaller networks than the paper." if is_quick else ""
    parts = [
        section("The paper says", html.P(entry.claim)),
        section("We measure", html.P(findings.measurement), *map(hint, findings.parts)),
        section(f"Data: {entry.data}", hint(entry.data_note + size)),
    ]
    badge = html.P(findings.agreement.capitalize(), className=f"verdict {findings.agreement.split()[0]}")
    verdict = card(
        f"{entry.paper} {entry.item}: {entry.title}",
        html.Div(parts, className="card-body claims"),
        tools=[badge],
    )
    figures = []
    for place, (title, figure) in enumerate(findings.figures.items(), start=1):
        own = FigureCard(f"{entry.name}-{place}", title)
        [filled] = own.fill(figure, lambda what: f"{entry.name} - {what}" + (" - quick" if is_quick else ""))
        figures.append(own.layout(HEIGHT, filled=filled))
    tables = list(findings.tables)
    heading = findings.scene[0] if findings.scene else SCENE.title
    return verdict, figures, heading, options({title: title for title in tables}), next(iter(tables), None)


@SCENE.shows(COMPUTING, ENTRY)
def draw_scene(result: TaskResult[Any], entry: Reproduction) -> Scene | None:
    titled = _findings(result, entry).scene
    return titled[1] if titled else None


@TABLE.shows(COMPUTING, ENTRY, named("of", Input(ITEM, "value")), named("table", Input(WHICH_TABLE, "value")))
def list_numbers(result: TaskResult[Any], entry: Reproduction, _: str, title: str | None) -> pd.DataFrame:
    return with_headings(
        _findings(result, entry).tables.get(title or "", pd.DataFrame()).reset_index(drop=True)
    )


@callback(REPEAT, Input(ITEM, "value"), Input(FULL, "checked"))
def repeat(name: str, full: bool) -> Lines:
    return Lines(command_line(["reproduce", name], {"out": "results", "quick": None if full else True}))
