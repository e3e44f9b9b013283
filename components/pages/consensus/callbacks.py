"""Running the methods and the studies, and drawing them."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, ctx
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
        hint(f"The optimal rate is {best.rate:.6g}."),
        hint(f"No allocation is faster than {best.upper_bound:.6g}{gap}."),
        hint(source.summary()),
        notes_list(notes),
    ]


@callback(page.FINDINGS["methods"], page.COMPARING)
def say_who_leads(result: Result[Comparison]) -> tuple[str, str]:
    best, even = result.value.optimum, result.value.allocations.get("uniform")
    if not best.has_leaders:
        return "No choice of leaders brings consensus faster than equal shares.", best.leadership
    if not even:
        return f"The best leaders bring consensus at a rate of {best.rate:.3g}.", best.leadership
    gain = best.rate / even.rate
    return f"The best leaders bring consensus {gain:.3g} times as fast as equal shares.", best.leadership


@callback(page.FINDINGS["eigenvectors"], page.VARYING)
def say_range(result: Result[studies.Trials]) -> str:
    shares = [trial.share for trial in result.value.trials]
    ends = dict.fromkeys(f"{share:.1%}" for share in (min(shares), max(shares)))
    return f"With 1 to 6 eigenvectors, CDI reaches {' to '.join(ends)} of the optimal rate."


@callback(page.FINDINGS["weights"], page.WEIGHING)
def say_who_copes(result: Result[studies.Trials]) -> str:
    *_, own, rival = result.value.trials
    return (
        f"With light edges, CDI reaches {own.share:.1%} of the optimal rate, and k-means {rival.share:.1%}."
    )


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


@callback(page.AGAINST_OPTIMAL, page.AGAINST_NUMERICAL, page.FINDINGS["families"], page.STUDYING)
def draw_study(result: TaskResult[pd.DataFrame]) -> tuple[Any, ...]:
    runs, is_preview = result.value, result.given(studies.FamilyParameters) == studies.QUICK_FAMILIES
    own = runs.loc[runs["Method"] == METHODS["cdi"], "Against optimal"]
    summary = (
        f"CDI averages {own.mean():.2%} of the optimal rate on {counted(len(own), 'graph')}.",
        "This is a preview. The whole study takes some minutes." if is_preview else "",
    )
    numerical = empty_figure("The numerical optimiser was not run.")
    if runs["Against numerical"].notna().any():
        numerical = figures.families_figure(runs, "numerical")
    return figures.families_figure(runs, "optimal"), numerical, summary


page.FAMILY_TABLE.shows(page.STUDYING)(lambda result: studies.family_means(result.value))
page.RUN_TABLE.shows(page.STUDYING)(lambda result: result.value)
