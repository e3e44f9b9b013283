"""Computing the communities, and drawing them. Only the two jobs run a solver."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import ClientsideFunction, Input, Output, State, callback, clientside_callback, no_update

from analysis.communities.methods import CommunityParameters
from analysis.communities.modularity import modularity
from analysis.communities.splitting import needs_splitting, ways_to_split
from analysis.communities.survey import USUAL_DEPTH, covering, survey
from analysis.communities.tables import community_table, node_table
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.communities import (
    eigenvector_figure,
    eigenvector_points,
    network_figure,
    ordered_matrix_figure,
    spectrum_figure,
    splitting_figure,
)
from components.figures.style import empty_figure
from components.pages.explore import layout as page
from components.pages.explore.scene import Scene
from components.widgets.community_settings import headline, split_offers
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import folded, hint, notes_list
from components.widgets.repeat import Lines, network_lines
from components.widgets.session import workspace

Done = dict[str, Any]
SELECTION = Input(page.SELECTION, "data")
COLOUR = Input(page.COLOUR, "value")
AXES = Input(page.AXES, "value")
SETTLED = Input(page.SETTLED, "data")


@page.SURVEY.runs(Input(page.NETWORK, "value"), page.METHOD.inputs)
def find_communities(reference: str, values: dict[str, Any]) -> tuple[Task, Done]:
    parameters = page.METHOD.read(values)
    task = Task(survey, StoredNetwork(reference), covering(parameters), quick=workspace().is_small(reference))
    return task, {"network": reference, "level": [parameters.eigenvectors, parameters.communities]}


@callback(
    page.EIGENVECTOR_SPACE.figure, page.SURVEY.done, SELECTION, COLOUR, AXES, page.EIGENVECTOR_SPACE.zoomed
)
def draw_eigenvector_space(
    done: Done, selection: str | None, colour: str, axes: list[str], zoomed: Any
) -> go.Figure:
    scene = Scene.of(done, selection)
    return eigenvector_figure(scene.result, scene.drawing(colour), scene.axes(axes), scene.reference, zoomed)


@callback(page.NETWORK_SPACE.figure, page.SURVEY.done, SELECTION, COLOUR, page.NETWORK_SPACE.zoomed)
def draw_network(done: Done, selection: str | None, colour: str, zoomed: Any) -> go.Figure:
    scene = Scene.of(done, selection)
    return network_figure(scene.network, scene.drawing(colour), scene.reference, zoomed)


clientside_callback(
    ClientsideFunction("jobs", "afterPause"),
    Output(page.SETTLED, "data"),
    page.SURVEY.done,
    Input(page.EIGENVECTOR_SPACE.id, "figure"),
    Input(page.NETWORK_SPACE.id, "figure"),
    State(page.SETTLED, "data"),
)


@callback(page.STRIP.figure, Output(page.STRIP_KEY, "data"), SETTLED, State(page.STRIP_KEY, "data"))
def draw_strip(done: Done, drawn: str | None) -> tuple[Any, Any]:
    found = result_of(done)
    if done["key"] == drawn:
        return no_update, no_update
    if found.steps[1].method == "leiden":
        return empty_figure("Leiden's communities don't depend on the eigenvectors."), done["key"]
    steps = [found.steps[count] for count in range(1, USUAL_DEPTH + 1)]
    return splitting_figure(steps, found.positions), done["key"]


@callback(page.SPECTRUM.figure, SETTLED)
def draw_spectrum(done: Done) -> go.Figure:
    scene = Scene.of(done)
    return spectrum_figure(scene.survey.deepest_axes, scene.result.axes.count)


@callback(page.ORDERED_MATRIX.figure, SETTLED, SELECTION)
def draw_matrix(done: Done, selection: str | None) -> go.Figure:
    scene = Scene.of(done, selection)
    return ordered_matrix_figure(scene.network, scene.result, scene.selected)


@page.COMMUNITY_TABLE.shows(SETTLED, SELECTION)
def list_communities(done: Done, selection: str | None) -> pd.DataFrame:
    scene = Scene.of(done, selection)
    table = community_table(scene.result)
    if scene.selected is not None:
        table.attrs["marked"] = set(scene.result.community[scene.selected].tolist())
    return table


@page.NODE_TABLE.shows(SETTLED, SELECTION)
def list_nodes(done: Done, selection: str | None) -> pd.DataFrame:
    scene = Scene.of(done, selection)
    table = node_table(scene.network, scene.result)
    if scene.selected is not None:
        table = table.iloc[scene.selected]
    if scene.path:
        table.attrs["marked"] = scene.path[:1]
        return table
    return table.iloc[np.argsort(scene.result.influence_order[table.index], kind="stable")]


@callback(
    Output(page.SUMMARY, "children"),
    Output(page.COLOUR, "data"),
    Output(page.AXES, "data"),
    Output(page.AXES, "placeholder"),
    *page.METHOD.outputs,
    page.SURVEY.done,
    AXES,
    State(page.COLOUR, "value"),
)
def describe_result(done: Done, axes: list[str], colour: str) -> tuple[Any, ...]:
    scene = Scene.of(done)
    network, result = scene.network, scene.result
    eigenvectors = done["level"][0]
    quality = modularity(network, result.community)
    summary = [
        *headline(result),
        hint(f"{network.summary()}. Modularity {quality:z.3f}." if network.edge_count else network.summary()),
        notes_list(result.notes),
        folded("How it was read", notes_list(network.notes)) if network.notes else None,
    ]
    colours = scene.colour_choices()
    drawn = " and ".join(title.split()[0] for title in eigenvector_points(result, scene.axes(axes))[1])
    return (
        summary,
        options(colours if colour in colours else {colour: "Community"} | colours),
        options(page.axis_choices(result.axes.count)),
        "" if axes else drawn,
        *page.METHOD.shown(scene.survey.at(eigenvectors), eigenvectors is None),
    )


@page.REPEAT.shows(SETTLED)
def repeat(done: Done) -> Lines:
    settings = CommunityParameters.of(Scene.of(done).result, done["level"][1])
    return network_lines(done["network"], "communities", "find_communities", vars(settings))


@page.SPLITS.runs(SETTLED)
def look_for_splits(done: Done | None) -> tuple[Task, Done] | None:
    if done is None or not needs_splitting(result := Scene.of(done).result):
        return None
    parts = (StoredNetwork(done["network"]), CommunityParameters.of(result))
    return Task(ways_to_split, *parts, quick=workspace().is_small(done["network"])), {"of": done}


@callback(Output(page.SPLIT_OFFERS, "children"), page.SPLITS.done, SETTLED)
def offer_splits(splits: Done | None, done: Done) -> Any:
    if not splits or splits["of"] != done:
        return None
    return split_offers(page.PAGE, done["network"], result_of(splits))
