"""The Random walk tab: where walkers settle, and how fast."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, callback, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from analysis.experiments.spark_walks import WalkStudy, release_walker, study_walk
from analysis.spark.mixing import FRAMES, MIXED, Spread
from analysis.text import counted
from analysis.workspace.tasks import StoredNetwork, StoredResult, Task
from components.figures.spark_walks import distance_figure, stationary_figure, walker_figure
from components.pages.spark import scripts
from components.pages.spark.controls import NETWORK, TABS, WALK, Done
from components.widgets.cards import FigureCard
from components.widgets.forms import slider
from components.widgets.job import Job, result_of
from components.widgets.page import View, hint, row, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

START = Input("spark-start", "value")
REMEMBERED = {"start": START}
FRAME, PLAY, TIMER, SUMMARY = "spark-frame", "spark-play", "spark-timer", "spark-walk-summary"
OPENING_FRAME = 3
STUDY = Job("spark-walk")
SPREAD = Job("spark-spread")
REPEAT = Repeat("spark-walk-repeat")
WALKER = FigureCard(
    "spark-walker",
    "A walker spreads out",
    "The chance of finding the walker at each node after $t$ steps, $p_t = p_0 P^t$. It starts at the "
    "ringed node. At each step it takes an edge with chance $\\alpha$, and otherwise jumps to any node.\n\n"
    "Click a node to start there. The colour scale is set afresh for each step.",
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
    player = [
        dmc.Button("Play", id=PLAY, size="compact-xs"),
        slider(
            FRAME,
            "Steps",
            0,
            FRAMES - 1,
            OPENING_FRAME,
            (),
            showLabelOnHover=False,
            styles={"label": {"display": "none"}},
        ),
        dcc.Interval(id=TIMER, interval=400, n_intervals=0, max_intervals=0, disabled=True),
    ]
    walker = WALKER.layout("max(300px, 100vh - 378px)", below=html.Div(player, className="player"))
    return [
        STUDY.layout(),
        SPREAD.layout(),
        row(walker, STATIONARY.layout("max(340px, 100vh - 338px)")),
        row(DISTANCE.layout("260px"), TABLE.layout("260px"), columns="2fr 1fr"),
    ]


@STUDY.runs(TABS.open, NETWORK, WALK.inputs)
def settle(tab: str, reference: str, walk: Done) -> tuple[Task, Done] | None:
    if tab != "walk":
        return None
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


@callback(
    Output(FRAME, "value"),
    Output(TIMER, "disabled"),
    Output(PLAY, "children"),
    SPREAD.done,
    Input(PLAY, "n_clicks"),
    Input(TIMER, "n_intervals"),
    State(FRAME, "value"),
    State(TIMER, "disabled"),
)
def play(done: Done, _: int | None, __: int, frame: int, paused: bool) -> tuple[Any, bool, str]:
    last = len(result_of(done).steps) - 1
    if ctx.triggered_id not in (PLAY, TIMER):
        return min(OPENING_FRAME, last), True, "Play"
    if ctx.triggered_id == PLAY and paused:
        return 0 if frame >= last or frame == OPENING_FRAME else frame + 1, False, "Pause"
    if ctx.triggered_id == PLAY or paused or frame >= last:
        return no_update, True, "Play"
    return frame + 1, False, "Pause"


@callback(
    WALKER.figure,
    Output(TIMER, "max_intervals"),
    SPREAD.done,
    Input(FRAME, "value"),
    State(TIMER, "n_intervals"),
)
def draw_walker(done: Done, frame: int, ticks: int) -> tuple[go.Figure, int]:
    """Each picture allows one more tick, so a large network plays slowly rather than skipping."""
    study, spread = _walked(done)
    return walker_figure(study, spread, min(frame, len(spread.steps) - 1)), ticks + 1


@callback(STATIONARY.figure, STUDY.done)
def draw_stationary(done: Done) -> go.Figure:
    return stationary_figure(result_of(done))


@callback(
    DISTANCE.figure, Output(FRAME, "max"), Output(FRAME, "marks"), Output(SUMMARY, "children"), SPREAD.done
)
def describe(done: Done) -> tuple[go.Figure, int, list[Any], list[Any]]:
    study, spread = _walked(done)
    last = len(spread.steps) - 1
    marks = [
        {"value": frame, "label": f"{spread.steps[frame]:,}"} for frame in range(0, last + 1, 1 + last // 7)
    ]
    mixed = (
        f"From node {study.network.labels[spread.start]}, the walker is within {MIXED:g} of stationary after"
    )
    summary = [
        html.P(html.Strong(f"Relaxation time: {study.relaxation_time:.3g} steps.")),
        hint(f"{mixed} {counted(spread.mixing_time, 'step')}."),
    ]
    return distance_figure(study, spread), last, marks, summary


@TABLE.shows(STUDY.done)
def list_stationary(done: Done) -> pd.DataFrame:
    study = result_of(done)
    table = pd.DataFrame({"Node": study.network.labels, "Share of time": study.stationary})
    return table.sort_values("Share of time", ascending=False, kind="stable")


@REPEAT.shows(SPREAD.done)
def repeat(done: Done) -> Lines:
    code = "study = study_walk(network, parameters)\nresult = release_walker(study, {start!r})"
    return scripts.lines(done, ["analysis.experiments.spark_walks import release_walker, study_walk"], code)
