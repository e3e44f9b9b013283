"""Computing a brain's communities, drawing them and exporting them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, callback, html

from analysis.brain.anatomy import OUTLINES
from analysis.brain.mapping import BrainMap, map_brain
from analysis.communities.methods import CommunityParameters
from analysis.communities.splitting import needs_splitting, ways_to_split
from analysis.communities.tables import community_table
from analysis.errors import UserError
from analysis.workspace.images import export_image
from analysis.workspace.selections import selection_of
from analysis.workspace.tasks import StoredNetwork, StoredResult, Task
from components.figures.brain import Showing, communities_figure, outlines_figure, scatter_figure
from components.pages.brain import layout as page
from components.scripting import network_command, network_python, python_call
from components.widgets.community_settings import headline, split_offers
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import folded, hint, notes_list
from components.widgets.repeat import Lines
from components.widgets.session import workspace

Values = dict[str, Any]
MOST_LISTED = 200
SHOWN = {
    "done": page.MAPPING.done,
    "selection": Input(page.SELECTION, "data"),
    "only": Input(page.ONLY, "value"),
    "hidden": Input(page.HIDDEN, "value"),
    **page.CORE.inputs,
}


def brain_of(done: Values) -> BrainMap:
    return result_of(done).with_count(done["communities"])


def showing(shown: Values) -> Showing:
    brain = brain_of(shown["done"])
    selection = selection_of(workspace(), shown["done"]["network"], shown["selection"])
    only, hidden = (
        [n for n in map(int, shown[name]) if n <= brain.communities.count] for name in ("only", "hidden")
    )
    return Showing(
        brain, page.CORE.read(shown).threshold, only, hidden, selection.nodes if selection else None
    )


def scatter_axes(brain: BrainMap, chosen: list[str]) -> list[int]:
    """The user's axes, or else 2 and 3. Each adjacency axis is one tract, so there it is all three."""
    axes = brain.communities.axes
    usual = [2, 3] if axes.count >= 3 and axes.matrix != "adjacency" else [1, 2, 3]
    return [axis for axis in map(int, chosen) if 1 <= axis <= axes.count] or usual


@page.MAPPING.runs(
    Input(page.NETWORK, "value"),
    page.METHOD.inputs,
    Input(page.OUTLINE, "value"),
)
def find_communities(reference: str, values: Values, outline: str | None) -> tuple[Task, Values]:
    parameters = page.METHOD.read(values)
    task = Task(map_brain, StoredNetwork(reference), replace(parameters, communities=None), outline)
    return task, {"network": reference, **vars(parameters)}


@callback(page.BRAIN.figure, inputs=[SHOWN, page.ATLAS_LOOK.inputs, page.VIEWPOINT.states])
def draw_brain(shown: Values, atlas: Values, viewpoint: Values) -> go.Figure:
    look = page.ATLAS_LOOK.read(atlas)
    return communities_figure(showing(shown), look.edges, look.names, **page.VIEWPOINT.look(viewpoint))


@callback(page.SCATTER.figure, inputs=[SHOWN, Input(page.AXES, "value")])
def draw_scatter(shown: Values, axes: list[str]) -> go.Figure:
    scene = showing(shown)
    return scatter_figure(scene, scatter_axes(scene.brain, axes), shown["done"]["network"])


@callback(page.OUTLINE_VIEWS.figure, inputs=[SHOWN])
def draw_outlines(shown: Values) -> go.Figure:
    return outlines_figure(showing(shown), shown["done"]["network"])


@page.TABLE.shows(*SHOWN.values())
def list_communities(*values: Any) -> pd.DataFrame:
    scene = showing(dict(zip(SHOWN, values, strict=True)))
    result = scene.brain.communities
    table = community_table(result).drop(columns="Most influential", errors="ignore")
    if scene.brain.nodes.grid:
        cores = np.bincount(result.community[scene.core], minlength=result.count + 1)[1:]
        table = table.drop(columns="Influence").assign(Core=cores)
    if scene.selected is not None:
        table.attrs["marked"] = set(np.unique(result.community[scene.selected]).tolist())
    return table


@callback(
    Output(page.SUMMARY, "children"),
    Output(page.WARNINGS, "children"),
    [Output(id, "data") for id in (page.ONLY, page.HIDDEN, page.AXES)],
    [Output(id, "hidden") for id in (page.FOR_VOXELS, page.FOR_ATLAS, page.FOR_ATLAS_EXPORT)],
    Output(page.OUTLINE, "placeholder"),
    *page.METHOD.outputs,
    page.MAPPING.done,
)
def describe_result(done: Values) -> tuple[Any, ...]:
    brain = brain_of(done)
    network, result = brain.nodes, brain.communities
    notes = list(result.notes)
    if not brain.anatomy.is_mni:
        notes.append("Drawn in the data's own outline, not in MNI space. L marks the side of lower x.")
    read = [note for note in network.notes if note not in brain.warnings]
    summary = [
        *headline(result),
        hint(("Synthetic: " if brain.is_synthetic else "") + brain.summary),
        notes_list(notes),
        folded("How it was made", notes_list(read)) if read else None,
    ]
    listed = {number: f"Community {number}" for number in range(1, min(result.count, MOST_LISTED) + 1)}
    communities = options(listed | ({} if result.community.all() else {0: "No community"}))
    is_voxels = network.grid is not None
    return (
        summary,
        [html.P(warning, className="question") for warning in brain.warnings],
        communities,
        communities,
        options({axis: f"v{axis}" for axis in range(1, result.axes.count + 1)}),
        *(not is_voxels, is_voxels, is_voxels),
        f"Automatic: {OUTLINES['mni' if brain.anatomy.is_mni else 'own']}",
        *page.METHOD.shown(result_of(done).communities, done["eigenvectors"] is None),
    )


@callback(
    Output(page.ONLY, "value"),
    Output(page.HIDDEN, "value"),
    Input(page.NETWORK, "value"),
    prevent_initial_call=True,
)
def show_all_of_another_network(_: str) -> tuple[list[str], list[str]]:
    return [], []


@page.SPLITS.runs(page.MAPPING.done)
def look_for_splits(done: Values | None) -> tuple[Task, Values] | None:
    if done is None or not needs_splitting(result := brain_of(done).communities):
        return None
    parameters = CommunityParameters.of(result)
    quick = workspace().is_small(done["network"])
    return Task(ways_to_split, StoredNetwork(done["network"]), parameters, quick=quick), {"of": done}


@callback(Output(page.SPLIT_OFFERS, "children"), page.SPLITS.done, page.MAPPING.done)
def offer_splits(splits: Values | None, done: Values) -> Any:
    if not splits or splits["of"] != done:
        return None
    return split_offers(page.PAGE, done["network"], result_of(splits))


@page.REPEAT.shows(page.MAPPING.done)
def repeat(done: Values) -> Lines:
    brain = brain_of(done)
    settings = vars(CommunityParameters.of(brain.communities, done["communities"]))
    python = [
        network_python(brain.nodes),
        f"result = {python_call('analysis.find_communities', 'network', **settings)}",
        "image = analysis.community_image(network, result.community)",
    ]
    command = network_command(brain.nodes, "label-image", settings | {"out": "communities.nii.gz"})
    return Lines(command, "\n".join(python))


@page.EXPORTING.runs(
    Input(page.EXPORT, "n_clicks"),
    page.MAPPING.last_done,
    State(page.CORES_ONLY, "checked"),
    page.CORE.states,
    State(page.ATLAS.id, "value"),
    on_load=False,
)
def export(_: int, done: Values | None, cores_only: bool, core: Values, atlas: str) -> Task:
    if not done:
        raise UserError("There are no communities to export yet.")
    threshold = page.CORE.read(core).threshold if cores_only else None
    image = None if atlas == page.BALLS else workspace().uploads[atlas].paths[0]
    parts = (StoredResult(done["key"]), done["communities"], threshold, image)
    return Task(export_image, workspace(), *parts, reusable=False)
