"""The model flock: who should lead it, at one k and at many."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, html

from analysis.consensus.comparison import Leadership, leadership
from analysis.consensus.methods import ConsensusParameters
from analysis.core.result import Result
from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.flocks import Sweep, measured_thickness, same_birds, sweep
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts import flocks
from components.pages.flock import layout as page
from components.pages.flock.tabs import VIEWS
from components.scene.flocks import flock_colouring, flock_scene
from components.widgets.callbacks import callback, combined
from components.widgets.page import hint, notes_list

FLOCK = combined(lambda shape: StoredNetwork(recipe("flock", **asdict(shape))), page.SHAPE)
METHOD = page.METHOD.plus(eigenvectors=Input(page.EIGENVECTORS, "value"))
ANY_K = page.SHAPE.plus(k=1)


@VIEWS.runs("flock", page.LEADING, FLOCK, METHOD)
def find_leaders(flock: StoredNetwork, parameters: ConsensusParameters) -> Task[Leadership]:
    return Task(leadership, flock, parameters.method, parameters.eigenvectors)


def birds_of(result: TaskResult[Any]) -> str:
    """Names the birds whatever their k, so that the camera stays as k changes."""
    return str({**result.network.origin.parameters, "k": None})


page.FLOCK.shows(page.LEADING.early)(
    lambda result: flock_scene(birds_of(result), result.network, result.value)
)


@callback(page.SUMMARY, page.LEADING)
def describe_flock(result: TaskResult[Leadership]) -> list[Any]:
    found, flock = result.value, result.network
    assert flock.positions is not None
    allocation, optimum = found.allocation, found.optimum
    verdict = f"No allocation is faster than {optimum.upper_bound:.6g}."
    if allocation.method != "optimal":
        verdict = f"That is {allocation.rate / optimum.rate:.2%} of the certified optimum."
    communities = counted(found.communities.count, "community", "communities")
    rate = html.Strong(f"Rate {allocation.rate:.6g}")
    return [
        html.P([rate, f", from {counted(allocation.holders.size, 'bird')}. {verdict}"]),
        hint(f"{communities}. Measured thickness {measured_thickness(flock.positions):.2f}."),
        notes_list(list(dict.fromkeys([*allocation.notes, *optimum.notes]))),
    ]


@page.SHARES.shows(page.LEADING)
def list_shares(result: TaskResult[Leadership]) -> pd.DataFrame:
    table = result.value.allocation.table().rename(columns={"Node": "Bird"})
    table.attrs["palette"] = flock_colouring(result.network, result.value.communities).palette
    return table.assign(Community=result.value.communities.community[table.index])


VIEWS.runs("five", page.VARYING, ANY_K, METHOD)(lambda *parameters: Task(same_birds, *parameters))
callback(page.FIVE, page.VARYING)(lambda result: flocks.same_birds_figure(result.value))
VIEWS.runs("sweep", page.SWEEPING, ANY_K, METHOD, page.EXTENT)(lambda *parameters: Task(sweep, *parameters))
page.SWEEP_TABLE.shows(page.SWEEPING)(lambda result: result.value.runs)


@callback(page.SWEEP_RATE, page.SWEEP_COMMUNITIES, page.SWEEP_EDGE, page.SWEEPING)
def draw_sweep(result: Result[Sweep]) -> list[go.Figure]:
    pictures = (flocks.sweep_rate_figure, flocks.sweep_communities_figure, flocks.sweep_edge_figure)
    return [picture(result.value) for picture in pictures]


@callback(Output(page.SHAPE.inputs["k"].component_id, "disabled"), VIEWS.open)
def rest_k(tab: str) -> bool:
    """These views set k themselves."""
    return tab in ("five", "sweep")
