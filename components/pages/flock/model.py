"""The model flock: who should lead it, at one k and at many."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output

from analysis.consensus.comparison import Leadership, leadership
from analysis.consensus.methods import ConsensusParameters
from analysis.core.result import Result
from analysis.core.text import counted
from analysis.generators.examples import recipe
from analysis.papers.flocks import LedFlock, Sweep, measured_thickness, same_birds, sweep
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


@callback(page.FINDINGS["flock"], page.SUMMARY, page.LEADING)
def describe_flock(result: TaskResult[Leadership]) -> tuple[str, list[Any]]:
    found, flock = result.value, result.network
    assert flock.positions is not None
    allocation, optimum = found.allocation, found.optimum
    speed = "as fast as it can"
    if allocation.method != "optimal":
        speed = f"at {allocation.rate / optimum.rate:.2%} of the fastest rate"
    communities = counted(found.communities.count, "community", "communities")
    details = [
        hint(f"Rate {allocation.rate:.6g}. No allocation is faster than {optimum.upper_bound:.6g}."),
        hint(f"{communities}. Measured thickness {measured_thickness(flock.positions):.2f}."),
        notes_list(list(dict.fromkeys([*allocation.notes, *optimum.notes]))),
    ]
    leaders = f"{allocation.holders.size:,} of its {flock.node_count:,} birds"
    return f"Led by {leaders}, this flock turns {speed}.", details


@page.SHARES.shows(page.LEADING)
def list_shares(result: TaskResult[Leadership]) -> pd.DataFrame:
    table = result.value.allocation.table().rename(columns={"Node": "Bird"})
    table.attrs["palette"] = flock_colouring(result.network, result.value.communities).palette
    return table.assign(Community=result.value.communities.community[table.index])


VIEWS.runs("five", page.VARYING, ANY_K, METHOD)(lambda *parameters: Task(same_birds, *parameters))
callback(page.FIVE, page.VARYING)(lambda result: flocks.same_birds_figure(result.value))
VIEWS.runs("sweep", page.SWEEPING, ANY_K, METHOD, page.EXTENT)(lambda *parameters: Task(sweep, *parameters))
page.SWEEP_TABLE.shows(page.SWEEPING)(lambda result: result.value.runs)


@callback(page.FINDINGS["five"], page.VARYING)
def say_ends(result: Result[list[LedFlock]]) -> str:
    first, last = result.value[0], result.value[-1]
    return (
        f"From k = {first.parameters.k} to {last.parameters.k}, the rate goes from "
        f"{first.allocation.rate:.2g} to {last.allocation.rate:.2g}, and the communities from "
        f"{first.leaders.size:,} to {last.leaders.size:,}."
    )


@callback(page.FINDINGS["sweep"], page.SWEEPING)
def say_law(result: Result[Sweep]) -> tuple[str, str]:
    if not (law := result.value.law):
        return "Too few of these flocks turn for a law to be fitted.", ""
    trend = "slower" if law.exponent < 0 else "faster"
    fit = f"The rate fits {law}, with R² = {law.r_squared:.2f}."
    return f"On the whole, a flock that watches more neighbours turns {trend}.", fit


@callback(page.SWEEP_RATE, page.SWEEP_COMMUNITIES, page.SWEEP_EDGE, page.SWEEPING)
def draw_sweep(result: Result[Sweep]) -> list[go.Figure]:
    pictures = (flocks.sweep_rate_figure, flocks.sweep_communities_figure, flocks.sweep_edge_figure)
    return [picture(result.value) for picture in pictures]


@callback(Output(page.SHAPE.inputs["k"].component_id, "disabled"), VIEWS.open)
def rest_k(tab: str) -> bool:
    """These views set k themselves."""
    return tab in ("five", "sweep")
