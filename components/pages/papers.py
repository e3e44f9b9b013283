"""Papers: each result figure and table of the two papers, computed live, beside what the paper claims."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, callback, html

from analysis.workspace.tasks import Task
from components.reproductions import Findings, all_reproductions
from components.scripting import command_line
from components.widgets.cards import FigureCard, card
from components.widgets.forms import options
from components.widgets.job import Job, result_of
from components.widgets.page import Page, View, aria, chosen, hint, section, workbench
from components.widgets.repeat import Lines, Repeat
from components.widgets.tables import TableCard

REPRODUCTIONS = all_reproductions()
ITEM = "papers-item"
FULL = "papers-full"
VERDICT = "papers-verdict"
FIGURES = "papers-figures"
WHICH_TABLE = "papers-which-table"
COMPUTING = Job("papers-computing")
TABLE = TableCard("papers-table", "The numbers")
REPEAT = Repeat("papers-repeat")
PAPERS = {"CDI": "CDI (Clark et al. 2019)", "SPARK": "SPARK (Ranieri et al. 2025)"}

Done = dict[str, Any]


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
        html.Div(id=VERDICT),
        html.Div(id=FIGURES, className="gallery"),
        TABLE.layout(tools=[which]),
    )


PAGE = Page(
    "/papers", "Papers", "The papers' figures and tables, computed live beside their claims.", 100, layout
)
PAGE.remembers(item=Input(ITEM, "value"), full=Input(FULL, "checked"))


@COMPUTING.runs(Input(ITEM, "value"), Input(FULL, "checked"))
def compute(name: str, full: bool) -> tuple[Task, Done]:
    return Task(REPRODUCTIONS[name].compute, not full), {"item": name, "full": full}


def _findings(done: Done) -> Findings:
    result = result_of(done)
    return REPRODUCTIONS[done["item"]].present(result)


@callback(
    Output(VERDICT, "children"),
    Output(FIGURES, "children"),
    Output(WHICH_TABLE, "data"),
    Output(WHICH_TABLE, "value"),
    COMPUTING.done,
)
def present(done: Done) -> tuple[Any, ...]:
    findings = _findings(done)
    entry = REPRODUCTIONS[done["item"]]
    size = (
        ""
        if done["full"]
        else " This is a quick run, which may use fewer or smaller networks than the paper."
    )
    parts = [
        section("The paper says", html.P(entry.claim)),
        section("We measure", html.P(findings.measurement)),
        section(f"Data: {entry.data}", hint(entry.data_note + size)),
    ]
    badge = html.P(findings.agreement.capitalize(), className=f"verdict {findings.agreement.split()[0]}")
    verdict = card(
        f"{entry.paper} {entry.item}: {entry.title}",
        html.Div(parts, className="card-body claims"),
        tools=[badge],
    )
    figures = [
        FigureCard(f"{done['item']}-{place}", title).layout("max(380px, 100vh - 290px)", figure=figure)
        for place, (title, figure) in enumerate(findings.figures.items(), start=1)
    ]
    tables = list(findings.tables)
    return verdict, figures, options({title: title for title in tables}), next(iter(tables), None)


@TABLE.shows(Input(WHICH_TABLE, "value"), COMPUTING.done)
def list_numbers(title: str | None, done: Done) -> pd.DataFrame:
    return _findings(done).tables.get(title or "", pd.DataFrame()).reset_index(drop=True)


@REPEAT.shows(Input(ITEM, "value"), Input(FULL, "checked"))
def repeat(name: str, full: bool) -> Lines:
    return Lines(command_line(["reproduce", name], {"out": "results", "quick": None if full else True}))
