"""The model flock: who should lead it, at one k and at many."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.consensus.comparison import leadership
from analysis.experiments.flocks import measured_thickness, same_birds, sweep
from analysis.generators.examples import recipe
from analysis.parameters import Parameters
from analysis.text import counted
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures import flocks
from components.pages.flock import layout as page
from components.scripting import python_call
from components.widgets.job import result_of
from components.widgets.page import hint, notes_list
from components.widgets.session import network, workspace

Values = dict[str, Any]
EIGENVECTORS = Input(page.EIGENVECTORS, "value")
QUICK_METHODS = ("optimal", "leaders", "influence", "uniform")


def flock_reference(shape: Values) -> str:
    return recipe("flock", **asdict(page.SHAPE.read(shape)))


@page.VIEWS.runs("flock", page.LEADING, page.SHAPE.inputs, page.METHOD.inputs, EIGENVECTORS)
def find_leaders(shape: Values, method: Values, eigenvectors: int) -> tuple[Task, Values]:
    reference, parameters = flock_reference(shape), page.METHOD.read(method, eigenvectors=eigenvectors)
    quick = parameters.method in QUICK_METHODS and workspace().is_small(reference)
    task = Task(leadership, StoredNetwork(reference), parameters.method, parameters.eigenvectors, quick=quick)
    return task, {"network": reference, "options": asdict(parameters)}


@callback(page.FLOCK.figure, Output(page.SUMMARY, "children"), page.LEADING.done)
def draw_flock(done: Values) -> tuple[go.Figure, list[Any]]:
    found, flock = result_of(done), network(done["network"])
    assert flock.positions is not None
    allocation, optimum = found.allocation, found.optimum
    verdict = f"No allocation is faster than {optimum.upper_bound:.6g}."
    if allocation.method != "optimal":
        verdict = f"That is {allocation.rate / optimum.rate:.2%} of the certified optimum."
    communities = counted(found.communities.count, "community", "communities")
    summary = [
        html.P(
            [
                html.Strong(f"Rate {allocation.rate:.6g}"),
                f", from {counted(allocation.holders.size, 'bird')}. {verdict}",
            ]
        ),
        hint(f"{communities}. Measured thickness {measured_thickness(flock.positions):.2f}."),
        notes_list(list(dict.fromkeys([*allocation.notes, *optimum.notes]))),
    ]
    return flocks.flock_figure(flock, found), summary


@page.SHARES.shows(page.LEADING.done)
def list_shares(done: Values) -> pd.DataFrame:
    found = result_of(done)
    table = found.allocation.table().rename(columns={"Node": "Bird"})
    return table.assign(Community=found.communities.community[table.index])


def _study(function: Callable[..., Any], *parameters: Parameters) -> tuple[Task, Values]:
    """The task, and the Python that repeats it."""
    used: list[Any] = [function, *map(type, parameters)]
    imports = [f"from {thing.__module__} import {thing.__name__}" for thing in used]
    call = python_call(function.__name__, *map(repr, parameters))
    return Task(function, *parameters), {"python": "\n".join([*imports, f"result = {call}"])}


@page.VIEWS.runs("five", page.VARYING, page.SHAPE.inputs, page.METHOD.inputs, EIGENVECTORS)
def vary_k(shape: Values, method: Values, eigenvectors: int) -> tuple[Task, Values]:
    return _study(
        same_birds, page.SHAPE.read(shape, k=1), page.METHOD.read(method, eigenvectors=eigenvectors)
    )


@callback(page.FIVE.figure, page.VARYING.done)
def draw_five(done: Values) -> go.Figure:
    return flocks.same_birds_figure(result_of(done))


@page.VIEWS.runs(
    "sweep", page.SWEEPING, page.SHAPE.inputs, page.METHOD.inputs, EIGENVECTORS, page.EXTENT.inputs
)
def run_sweep(shape: Values, method: Values, eigenvectors: int, extent: Values) -> tuple[Task, Values]:
    consensus = page.METHOD.read(method, eigenvectors=eigenvectors)
    return _study(sweep, page.SHAPE.read(shape, k=1), consensus, page.EXTENT.read(extent))


@callback(page.SWEEP_RATE.figure, page.SWEEP_COMMUNITIES.figure, page.SWEEP_EDGE.figure, page.SWEEPING.done)
def draw_sweep(done: Values) -> tuple[go.Figure, ...]:
    found = result_of(done)
    return (
        flocks.sweep_rate_figure(found),
        flocks.sweep_communities_figure(found),
        flocks.sweep_edge_figure(found),
    )


@page.SWEEP_TABLE.shows(page.SWEEPING.done)
def list_runs(done: Values) -> pd.DataFrame:
    return result_of(done).runs


@callback(Output(page.SHAPE.inputs["k"].component_id, "disabled"), page.VIEWS.open)
def rest_k(tab: str) -> bool:
    """These views set k themselves."""
    return tab in ("five", "sweep")
