"""The Random walk tab: where walkers settle, and how fast."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.experiments.spark_walks import WalkStudy, release_walker, study_walk
from analysis.spark.mixing import MIXED, Spread
from analysis.text import counted
from analysis.workspace.tasks import StoredNetwork, StoredResult, Task
from components.figures.spark_walks import distance_figure, stationary_figure, walker_figure
from components.pages.spark import scripts
from components.pages.spark.controls import NETWORK, TABS, WALK, Done
from components.widgets.cards import FigureCard
from components.widgets.job import Job, result_of
from components.widgets.page import View, hint, row, section
from components.widgets.player import Player
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

START = Input("spark-start", "value")
REMEMBERED = {"start": START}
SUMMARY = "spark-walk-summary"
STUDY = Job("spark-walk")
SPREAD = Job("spark-spread")
REPEAT = Repeat("spark-walk-repeat")
WALKER = FigureCard(
    "spark-walker",
    "A walker spreads out",
    "The chance of finding the walker at each node after $t$ steps, $p_t = p_0 P^t$. It starts at the "
    "ringed node. At each step it takes an edge with chance $\\alpha$, and otherwise jumps to any node.\n\n"
    "Click a node to start there. Colours are shares of the largest chance at that step.",
    pickable=True,
)
STATIONARY = FigureCard(
    "spark-stationary",
    "Stationary distribution",
    "The share of its time that a walker spends at each node in the long run, $\\pi P = \\pi$, wherever it "
    "began. This is PageRank. Click a node to start the walker there.",
    pickable=True,
)
DISTANCE = FigureCard(
    "spark-distance",
    "Distance to stationarity",
    "The total variation distance, $\\frac12 \\sum_i |p_t(i) - \\pi_i|$. In the long run it falls no slower "
    "than $|\\lambda_2|^t$, by a factor of about $e$ in each relaxation time $1/(1 - |\\lambda_2|)$.",
)
PLAYER = Player(WALKER, DISTANCE, "Steps")
TABLE = TableCard("stationary", "Most visited nodes", "The stationary distribution, which sums to 1.")


def tools(view: View) -> list[Any]:
    start = view.get("start", "")
    return [
        dmc.TextInput(
            id=START.component_id,
            label="Start at node",
            value=start,
            placeholder="The most visited",
            debounce=True,
        )
    ]


def results() -> list[Any]:
    return [section("Result", html.Div(id=SUMMARY)), REPEAT.layout()]


def content() -> list[Any]:
    walker = WALKER.layout("max(300px, 100vh - 378px)", below=PLAYER.layout())
    return [
        STUDY.layout(),
        SPREAD.layout(),
        row(walker, STATIONARY.layout("max(340px, 100vh - 338px)")),
        row(DISTANCE.layout("260px"), TABLE.layout("260px"), columns="2fr 1fr"),
    ]


@TABS.runs("walk", STUDY, NETWORK, WALK.inputs)
def settle(reference: str, walk: Done) -> tuple[Task, Done]:
    parameters = WALK.read(walk)
    task = Task(study_walk, StoredNetwork(reference), parameters, quick=workspace().is_small(reference))
    return task, scripts.facts(reference, parameters)


@SPREAD.runs(STUDY.done, START)
def release(done: Done | None, start: str | None) -> tuple[Task, Done] | None:
    if not done:
        return None
    quick = workspace().is_small(done["network"])
    task = Task(release_walker, StoredResult(done["key"]), start or "", quick=quick)
    return task, done | {"study": done["key"], "start": start or ""}


def _walked(done: Done) -> tuple[WalkStudy, Spread]:
    spread = result_of(done)
    return workspace().results[done["study"]], spread


@callback(
    Output(START.component_id, "value"),
    STUDY.last_done,
    NETWORK,
    WALKER.picked,
    STATIONARY.picked,
    prevent_initial_call=True,
)
def choose_start(done: Done, *_: Any) -> str:
    if ctx.triggered_id == NETWORK.component_id:
        return ""
    labels, event = result_of(done).network.labels, ctx.triggered[0]["value"]
    if not 0 <= event.get("point", -1) < len(labels):
        raise PreventUpdate
    return labels[event["point"]]


@callback(WALKER.figure, SPREAD.done)
def draw_walker(done: Done) -> go.Figure:
    return walker_figure(*_walked(done), done["key"])


@callback(STATIONARY.figure, STUDY.done)
def draw_stationary(done: Done) -> go.Figure:
    return stationary_figure(result_of(done))


@callback(DISTANCE.figure, Output(SUMMARY, "children"), SPREAD.done)
def describe(done: Done) -> tuple[go.Figure, list[Any]]:
    study, spread = _walked(done)
    mixed = (
        f"From node {study.network.labels[spread.start]}, the walker is within {MIXED:g} of stationary after"
    )
    summary = [
        html.P(html.Strong(f"Relaxation time: {study.relaxation_time:.3g} steps.")),
        hint(f"{mixed} {counted(spread.mixing_time, 'step')}."),
    ]
    return distance_figure(study, spread), summary


@TABLE.shows(STUDY.done)
def list_stationary(done: Done) -> pd.DataFrame:
    study = result_of(done)
    table = pd.DataFrame({"Node": study.network.labels, "Share of time": study.stationary})
    return table.sort_values("Share of time", ascending=False, kind="stable")


@REPEAT.shows(SPREAD.done)
def repeat(done: Done) -> Lines:
    code = "study = study_walk(network, parameters)\nresult = release_walker(study, {start!r})"
    return scripts.lines(done, ["analysis.experiments.spark_walks import release_walker, study_walk"], code)
