"""Computing the communities, and drawing them. Only the job runs a solver."""

import plotly.graph_objects as go
from dash import Output, State
from dash.exceptions import PreventUpdate

from analysis.communities.levels import Level, level_of
from analysis.communities.methods import CommunityParameters
from analysis.communities.node_measures import network_columns
from analysis.communities.survey import USUAL_DEPTH, covering, survey
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts import communities as figures
from components.charts.style import empty_figure
from components.pages.explore import layout as page
from components.pages.explore.layout import VIEW
from components.scene.networks import community_scene, eigenvector_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback
from components.widgets.cards import Pick
from components.widgets.community_view import (
    Shown,
    community_lines,
    community_rows,
    selection_words,
    summary_of,
)


@page.SURVEY.runs(page.NETWORK, VIEW.settings)
def find_communities(network: StoredNetwork, parameters: CommunityParameters) -> Task[Level]:
    solved = Task(survey, network, covering(parameters))
    return Task(level_of, network, solved, Task(network_columns, network), parameters)


def path_of(shown: Shown) -> list[int]:
    return [] if shown.focus is None else shown.communities.path_to_leader(shown.result.network, shown.focus)


@page.EIGENVECTOR_SPACE.shows(page.SURVEY, VIEW.axes)
def draw_eigenvector_space(result: TaskResult[Level], axes: list[str]) -> Scene:
    return eigenvector_scene(result.reference, result.value, axes)


@page.NETWORK_SPACE.shows(page.SURVEY, VIEW.axes)
def draw_network(result: TaskResult[Level], axes: list[str]) -> Scene:
    return community_scene(result.reference, result.network, result.value, axes)


@callback(page.STRIP, Output(page.STRIP_KEY, "data"), page.SETTLED, State(page.STRIP_KEY, "data"))
def draw_strip(result: TaskResult[Level], drawn: str | None) -> tuple[go.Figure, str]:
    if (key := result.argument("survey").key) == drawn:
        raise PreventUpdate
    if result.value.communities.method == "leiden":
        return empty_figure("Leiden's communities don't depend on the eigenvectors."), key
    steps = result.part("survey").value.steps
    return figures.splitting_figure(
        result.network, [steps[y] for y in range(1, USUAL_DEPTH + 1)], result.value.positions
    ), key


@callback(Output(VIEW.settings.slider, "value"), page.STRIP.picked, on_load=False)
def use_strip_panel(event: Pick) -> int:
    return event["point"]


@callback(page.SPECTRUM, page.SETTLED)
def draw_spectrum(result: TaskResult[Level]) -> go.Figure:
    return figures.spectrum_figure(result.value.spectrum, result.value.communities.axes.count)


@callback(page.ORDERED_MATRIX, VIEW.listed)
def draw_matrix(shown: Shown) -> go.Figure:
    return figures.ordered_matrix_figure(shown.result.network, shown.result.value, shown.nodes)


VIEW.community_table.shows(VIEW.listed)(community_rows)
VIEW.joins(page.EIGENVECTOR_SPACE, path_of)
callback(VIEW.summary, page.SURVEY)(lambda result: summary_of(result.value))
callback(VIEW.inspector, VIEW.listed)(lambda shown: selection_words(shown, path_of(shown)))
callback(page.REPEAT, page.SETTLED)(lambda result: community_lines(result, "communities"))
