"""Running the methods and the studies, and drawing them."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.consensus.comparison import Comparison, compare_methods
from analysis.consensus.methods import METHODS
from analysis.experiments import allocations as studies
from analysis.network import Network
from analysis.text import counted, listed
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures import allocations as figures
from components.figures.style import empty_figure
from components.pages.consensus import layout as page
from components.scripting import network_python, python_call
from components.widgets.job import result_of
from components.widgets.page import hint, notes_list
from components.widgets.repeat import Lines, network_lines
from components.widgets.session import network

Done = dict[str, Any]
NETWORK = Input(page.NETWORK, "value")
EIGENVECTORS = Input(page.EIGENVECTORS, "value")


@page.VIEWS.runs("methods", page.COMPARING, NETWORK, EIGENVECTORS, Input(page.CHOSEN, "value"))
def compare(reference: str, eigenvectors: int, chosen: list[str]) -> tuple[Task, Done]:
    options = {"eigenvectors": eigenvectors, "methods": [method for method in METHODS if method in chosen]}
    return Task(compare_methods, StoredNetwork(reference), *options.values()), {
        "network": reference,
        "options": options,
    }


@callback(
    page.MAPS.figure,
    page.RATES.figure,
    page.SECONDS.figure,
    page.ERRORS.figure,
    Output(page.SUMMARY, "children"),
    page.COMPARING.done,
)
def draw_comparison(done: Done) -> tuple[Any, ...]:
    found = result_of(done)
    pictures = (figures.method_maps, figures.rates_figure, figures.seconds_figure, figures.errors_figure)
    return *(picture(found) for picture in pictures), _summary(network(done["network"]), found)


def _summary(source: Network, found: Comparison) -> list[Any]:
    best = found.optimum
    leaders = listed([source.labels[node] for node in best.holders], 4)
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
        html.P(
            [
                html.Strong(f"Optimal rate {best.rate:.6g}"),
                f", from {counted(best.holders.size, 'node')}: {leaders}.",
            ]
        ),
        hint(f"No allocation is faster than {best.upper_bound:.6g} (relative gap {best.gap:.0e})."),
        hint(source.summary()),
        notes_list(notes),
    ]


@page.METHOD_TABLE.shows(page.COMPARING.done)
def list_methods(done: Done) -> pd.DataFrame:
    return result_of(done).table()


@page.SHARE_TABLE.shows(page.COMPARING.done)
def list_shares(done: Done) -> pd.DataFrame:
    return result_of(done).share_table()


@page.VIEWS.runs("eigenvectors", page.VARYING, NETWORK)
def vary_eigenvectors(reference: str) -> tuple[Task, Done]:
    return Task(studies.by_eigenvectors, StoredNetwork(reference)), {"network": reference, "options": {}}


@callback(page.BY_EIGENVECTORS.figure, page.VARYING.done)
def draw_eigenvectors(done: Done) -> go.Figure:
    return figures.trial_maps(result_of(done), 3)


@page.VIEWS.runs("weights", page.WEIGHING, NETWORK, EIGENVECTORS)
def vary_weights(reference: str, eigenvectors: int) -> tuple[Task, Done]:
    facts = {"network": reference, "options": {"eigenvectors": eigenvectors}}
    return Task(studies.by_weight, StoredNetwork(reference), eigenvectors), facts


@callback(page.BY_WEIGHT.figure, page.WEIGHING.done)
def draw_weights(done: Done) -> go.Figure:
    return figures.trial_maps(result_of(done), 2)


@page.EIGENVECTOR_TABLE.shows(page.VARYING.done)
@page.WEIGHT_TABLE.shows(page.WEIGHING.done)
def list_trials(done: Done) -> pd.DataFrame:
    return result_of(done).table()


@page.VIEWS.runs("families", page.STUDYING, Input(page.RUN, "n_clicks"), page.STUDY.states)
def run_study(clicks: int | None, values: Done) -> tuple[Task, Done]:
    """A quick version until the button is pressed."""
    if clicks and ctx.triggered_id == page.VIEWS.id:
        raise PreventUpdate
    parameters = page.STUDY.read(values) if clicks else studies.QUICK_FAMILIES
    return Task(studies.by_family, parameters), {"options": asdict(parameters), "preview": not clicks}


@callback(
    page.AGAINST_OPTIMAL.figure,
    page.AGAINST_NUMERICAL.figure,
    Output(page.STUDY_SUMMARY, "children"),
    page.STUDYING.done,
)
def draw_study(done: Done) -> tuple[Any, ...]:
    runs = result_of(done)
    own = runs.loc[runs["Method"] == METHODS["cdi"], "Against optimal"]
    summary = [
        html.P(
            [
                html.Strong(f"CDI averages {own.mean():.2%} of the optimum"),
                f" on {counted(len(own), 'graph')}.",
            ]
        ),
        hint("This is a preview. The whole study takes some minutes.") if done["preview"] else None,
    ]
    numerical = empty_figure("The numerical optimiser was not run.")
    if runs["Against numerical"].notna().any():
        numerical = figures.families_figure(runs, "numerical")
    return figures.families_figure(runs, "optimal"), numerical, summary


@page.FAMILY_TABLE.shows(page.STUDYING.done)
def list_families(done: Done) -> pd.DataFrame:
    return studies.family_means(result_of(done))


@page.RUN_TABLE.shows(page.STUDYING.done)
def list_graphs(done: Done) -> pd.DataFrame:
    return result_of(done)


@page.REPEAT.shows(
    page.VIEWS.open, page.COMPARING.done, page.VARYING.done, page.WEIGHING.done, page.STUDYING.done
)
def repeat(tab: str, *results: Done | None) -> Lines:
    done = dict(zip(page.VIEWS.titles, results, strict=True))[tab]
    if not done:
        return Lines()
    options, module = done["options"], f"from {studies.__name__} import"
    if tab == "families":
        call = python_call("by_family", python_call("FamilyParameters", **options))
        command = "eigenscope reproduce cdi-fig-2 --out figures  # the paper's settings"
        return Lines(command, f"{module} FamilyParameters, by_family\nresult = {call}")
    if tab == "methods":
        command = network_lines(done["network"], "consensus", "allocate", {"method": "optimal"}).command
        return Lines(command, network_lines(done["network"], "consensus", "compare_methods", options).python)
    function = "by_eigenvectors" if tab == "eigenvectors" else "by_weight"
    call = python_call(function, "network", **options)
    return Lines(python=f"{module} {function}\n{network_python(network(done['network']))}\nresult = {call}")
