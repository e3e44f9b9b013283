"""Running the methods and the studies, and drawing them."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, ctx, html
from dash.exceptions import PreventUpdate

from analysis.consensus.comparison import Comparison, compare_methods
from analysis.consensus.methods import METHODS
from analysis.core.result import Result
from analysis.core.text import counted
from analysis.papers import allocations as studies
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts import allocations as figures
from components.charts.style import empty_figure
from components.pages.consensus import layout as page
from components.widgets.callbacks import callback
from components.widgets.page import hint, notes_list

EIGENVECTORS = Input(page.EIGENVECTORS, "value")


@page.VIEWS.runs("methods", page.COMPARING, page.NETWORK, EIGENVECTORS, Input(page.CHOSEN, "value"))
def compare(network: StoredNetwork, eigenvectors: int, chosen: list[str]) -> Task[Comparison]:
    return Task(compare_methods, network, eigenvectors, [method for method in METHODS if method in chosen])


@callback(page.MAPS, page.RATES, page.SECONDS, page.ERRORS, page.COMPARING)
def draw_comparison(result: Result[Comparison]) -> list[go.Figure]:
    pictures = (figures.method_maps, figures.rates_figure, figures.seconds_figure, figures.errors_figure)
    return [picture(result.value) for picture in pictures]


@callback(page.SUMMARY, page.COMPARING)
def summarise(result: TaskResult[Comparison]) -> list[Any]:
    source, found = result.network, result.value
    best = found.optimum
    gap = f" (relative gap {best.gap:.0e})" if best.gap else ""
    notes = [
        *best.notes,
        *(
            f"{METHODS[m]}: {note}"
            for m, other in found.allocations.items()
            if other is not best
            for note in other.notes
        ),
        *(f"{METHODS[method]} was not run. {reason}" for method, reason in found.skipped.items()),
    ]
    return [
        html.P([html.Strong(f"Optimal rate {best.rate:.6g}"), f". {best.leadership}"]),
        hint(f"No allocation is faster than {best.upper_bound:.6g}{gap}."),
        hint(source.summary()),
        notes_list(notes),
    ]


page.METHOD_TABLE.shows(page.COMPARING)(lambda result: result.value.table())
page.SHARE_TABLE.shows(page.COMPARING)(lambda result: result.value.share_table())


@page.VIEWS.runs("eigenvectors", page.VARYING, page.NETWORK)
def vary_eigenvectors(network: StoredNetwork) -> Task[studies.Trials]:
    return Task(studies.by_eigenvectors, network)


@page.VIEWS.runs("weights", page.WEIGHING, page.NETWORK, EIGENVECTORS)
def vary_weights(network: StoredNetwork, eigenvectors: int) -> Task[studies.Trials]:
    return Task(studies.by_weight, network, eigenvectors)


callback(page.BY_EIGENVECTORS, page.VARYING)(lambda result: figures.trial_maps(result.value, 3))
callback(page.BY_WEIGHT, page.WEIGHING)(lambda result: figures.trial_maps(result.value, 2))
page.EIGENVECTOR_TABLE.shows(page.VARYING)(lambda result: result.value.table())
page.WEIGHT_TABLE.shows(page.WEIGHING)(lambda result: result.value.table())


@page.VIEWS.runs("families", page.STUDYING, Input(page.RUN, "n_clicks"), page.STUDY.held)
def run_study(clicks: int | None, parameters: studies.FamilyParameters) -> Task[pd.DataFrame]:
    """A quick version until the button is pressed."""
    if clicks and ctx.triggered_id == page.VIEWS.id:
        raise PreventUpdate
    return Task(studies.by_family, parameters if clicks else studies.QUICK_FAMILIES)


@callback(page.AGAINST_OPTIMAL, page.AGAINST_NUMERICAL, page.STUDY_SUMMARY, page.STUDYING)
def draw_study(result: TaskResult[pd.DataFrame]) -> tuple[Any, ...]:
    runs, is_preview = result.value, result.given(studies.FamilyParameters) == studies.QUICK_FAMILIES
    own = runs.loc[runs["Method"] == METHODS["cdi"], "Against optimal"]
    mean = html.Strong(f"CDI averages {own.mean():.2%} of the optimum")
    summary = [
        html.P([mean, f" on {counted(len(own), 'graph')}."]),
        hint("This is a preview. The whole study takes some minutes.") if is_preview else None,
    ]
    numerical = empty_figure("The numerical optimiser was not run.")
    if runs["Against numerical"].notna().any():
        numerical = figures.families_figure(runs, "numerical")
    return figures.families_figure(runs, "optimal"), numerical, summary


page.FAMILY_TABLE.shows(page.STUDYING)(lambda result: studies.family_means(result.value))
page.RUN_TABLE.shows(page.STUDYING)(lambda result: result.value)
