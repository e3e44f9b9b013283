"""The Random walk tab: where walkers settle, and how fast."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, ctx
from dash.exceptions import PreventUpdate

from analysis.core.text import counted
from analysis.spark.mixing import MIXED, Spread
from analysis.spark.profiles import SparkParameters
from analysis.spark.walks import WalkStudy, release_walker, study_walk
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.spark_walks import distance_figure
from components.pages.spark.controls import NETWORK, TABS, WALK
from components.scene.walks import stationary_scene, walker_scene
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, hint, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard

START = Input("spark-start", "value")
REMEMBERED = {"start": START}
FINDING = Finding("spark-walk-finding")
SUMMARY = Panel("spark-walk-summary")
STUDY = Job[WalkStudy]("spark-walk")
SPREAD = Job[Spread]("spark-spread")
REPEAT = Repeat("spark-walk-repeat", SPREAD)
WALKER = NetworkView(
    "spark-walker",
    "A walker spreads out",
    "The chance of finding the walker at each node after $t$ steps, $p_t = p_0 P^t$. It starts at the "
    "ringed node. At each step it takes an edge with chance $\\alpha$, and otherwise jumps to any node.\n\n"
    "Click a node to start there. Colours are shares of the largest chance at that step.",
    picks="report",
    chart="spark-distance",
)
STATIONARY = NetworkView(
    "spark-stationary",
    "Stationary distribution",
    "The share of its time that a walker spends at each node in the long run, $\\pi P = \\pi$, wherever it "
    "began. This is PageRank. Click a node to start the walker there.",
    follows=WALKER,
    picks="report",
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


def content() -> list[Any]:
    walker = WALKER.layout("max(340px, 100vh - 372px)")
    return [
        STUDY.layout(),
        SPREAD.layout(),
        row(walker, STATIONARY.layout("max(340px, 100vh - 372px)")),
        row(DISTANCE.layout("260px"), TABLE.layout("260px"), columns="2fr 1fr"),
    ]


TABS.runs("walk", STUDY, NETWORK, WALK)(lambda *arguments: Task(study_walk, *arguments))
SPREAD.runs(STUDY, START)(lambda study, start: Task(release_walker, study.task, start or ""))


def _walked(result: TaskResult[Spread]) -> tuple[WalkStudy, Spread]:
    return result.part("study").value, result.value


@callback(
    Output(START.component_id, "value"),
    STUDY.held.inputs,
    NETWORK,
    WALKER.picked,
    on_load=False,
)
def choose_start(study: str | None, *_: Any) -> str:
    if ctx.triggered_id == NETWORK.id:
        return ""
    labels, event = STUDY.read(study).value.network.labels, ctx.triggered[0]["value"]
    if event["point"] is None or event["point"] >= len(labels):
        raise PreventUpdate
    return labels[event["point"]]


WALKER.shows(SPREAD)(lambda result: walker_scene(*_walked(result)))
STATIONARY.shows(STUDY)(lambda result: stationary_scene(result.value))


@callback(DISTANCE, FINDING, SUMMARY, SPREAD)
def describe(result: TaskResult[Spread]) -> tuple[go.Figure, tuple[str, str], list[Any]]:
    study, spread = _walked(result)
    mixed = (
        f"From node {study.network.labels[spread.start]}, the walker is within {MIXED:g} of stationary after"
    )
    summary = [
        hint(f"{mixed} {counted(spread.mixing_time, 'step')}."),
    ]
    if (tied := study.most_visited.size) > 1:
        everyone = tied == study.network.node_count
        summary.append(
            hint("All nodes are visited equally." if everyone else f"{tied:,} nodes tie as the most visited.")
        )
    finding = f"A walker takes about {study.relaxation_time:.3g} steps to forget where it started."
    is_trapped = np.isclose(study.second_modulus, result.given(SparkParameters).alpha, rtol=0, atol=1e-9)
    detail = "That is the most that damping allows: only its jumps make it forget." if is_trapped else ""
    return distance_figure(study, spread), (finding, detail), summary


@TABLE.shows(STUDY)
def list_stationary(result: TaskResult[WalkStudy]) -> pd.DataFrame:
    study = result.value
    table = pd.DataFrame({"Node": study.network.labels, "Share of time": study.stationary})
    return table.iloc[study.order]
