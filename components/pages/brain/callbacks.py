"""Computing a brain's communities, drawing them and exporting them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, html

from analysis.anatomy.surfaces import OUTLINES
from analysis.anatomy.voxel_grids import grid_of
from analysis.brain.mapping import (
    BrainLevel,
    brain_level,
    has_3d_positions,
    map_brain,
    try_atlas,
    write_community_image,
)
from analysis.brain.measures import CoreParameters
from analysis.communities.methods import CommunityParameters
from analysis.communities.node_measures import network_columns
from analysis.core.arrays import Bools
from analysis.io.files import ending
from analysis.io.nifti import NIFTI_ENDING
from analysis.workspace.exports import Export
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, StoredFiles, StoredNetwork, Task
from components.charts.slices import slices_figure
from components.charts.style import empty_figure
from components.pages.brain import layout as page
from components.pages.brain.layout import VIEW, AtlasLook
from components.scene.brains import brain_eigenvector_scene, brain_scene
from components.scene.colouring import Scale
from components.scene.cortex import cortex_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback
from components.widgets.community_view import (
    Shown,
    community_lines,
    community_rows,
    selection_words,
    summary_of,
)
from components.widgets.downloads import download
from components.widgets.forms import options
from components.widgets.repeat import Lines
from components.widgets.session import workspace

MOST_LISTED = 200
MOST_REGIONS = 5_000
LISTED = (Input(page.ONLY, "value"), Input(page.HIDDEN, "value"))
DRAWN = (page.MAPPING, page.CORE, VIEW.axes, *LISTED)


@page.MAPPING.runs(page.NETWORK, VIEW.settings, Input(page.OUTLINE, "value"), page.ATLAS.value)
def find_communities(
    network: StoredNetwork, parameters: CommunityParameters, outline: str | None, atlas: str | None
) -> Task[BrainLevel]:
    painted = [Task(try_atlas, network, StoredFiles(key)) for key in page.ATLAS.uploads(atlas)]
    solved = Task(map_brain, network, replace(parameters, communities=None), outline, *painted)
    return Task(brain_level, network, solved, Task(network_columns, network), parameters)


def hidden_nodes(level: BrainLevel, listed: Sequence[list[str]]) -> Bools | None:
    found = level.communities
    only, hidden = ([n for n in map(int, numbers) if n <= found.count] for numbers in listed)
    if only:
        return ~np.isin(found.community, list({*only} - {*hidden}))
    return np.isin(found.community, hidden) if hidden else None


@page.BRAIN.shows(page.ATLAS_LOOK, *DRAWN)
def draw_brain(
    look: AtlasLook, result: TaskResult[BrainLevel], core: CoreParameters, axes: list[str], *listed: Any
) -> Scene:
    hidden = hidden_nodes(result.value, listed)
    return brain_scene(result.reference, result.value, core.threshold, hidden, look.edges, look.names, axes)


@page.SCATTER.shows(*DRAWN)
def draw_scatter(
    result: TaskResult[BrainLevel], core: CoreParameters, axes: list[str], *listed: Any
) -> Scene:
    return brain_eigenvector_scene(
        result.reference, result.value, core.threshold, hidden_nodes(result.value, listed), axes
    )


@page.CORTEX.shows(page.MAPPING, *LISTED)
def draw_cortex(result: TaskResult[BrainLevel], *listed: Any) -> Scene | None:
    level, cortex = result.value, result.value.brain.cortex
    return cortex_scene(result.reference, level, cortex, hidden_nodes(level, listed)) if cortex else None


@callback(
    page.SLICES,
    VIEW.shown,
    page.CORE,
    page.SLICES.crosshair,
    page.SLICES.see_through,
    VIEW.look["colour"],
    VIEW.look["colour_scale"],
    *LISTED,
)
def draw_slices(
    shown: Shown,
    core: CoreParameters,
    crosshair: list[float] | None,
    see_through: bool,
    colour: str | None,
    scale: Scale,
    *listed: Any,
) -> go.Figure:
    level = shown.result.value
    assert isinstance(level, BrainLevel)
    if not level.brain.nodes.grid or not crosshair:
        return empty_figure()
    scene = brain_scene(shown.result.reference, level, core.threshold, hidden_nodes(level, listed))
    scene = replace(scene, colouring=scene.colouring_by(colour, scale), selected=shown.mask)
    return slices_figure(level.brain, replace(scene, crosshair=crosshair), see_through)


@VIEW.community_table.shows(VIEW.shown, page.CORE)
def list_communities(shown: Shown, core: CoreParameters) -> pd.DataFrame:
    table, found, level = community_rows(shown), shown.communities, shown.result.value
    if isinstance(level, BrainLevel) and level.brain.nodes.grid:
        in_cores = found.community[level.brain.entry > core.threshold]
        table = table.iloc[:, :3].assign(Core=np.bincount(in_cores, minlength=found.count + 1)[1:])
        table.attrs["help"]["Core"] = "Nodes with an entry above the threshold on some axis."
    return table.iloc[:, :4]


@callback(
    VIEW.summary,
    page.WARNINGS,
    *(Output(id, "data") for id in (page.ONLY, page.HIDDEN)),
    *(Output(id, "hidden") for id in (*page.FOR_VOXELS, page.FOR_ATLAS)),
    Output(page.OUTLINE, "placeholder"),
    page.MAPPING,
)
def describe_result(result: TaskResult[BrainLevel]) -> tuple[Any, ...]:
    brain, found = result.value.brain, result.value.communities
    notes = ["The brain is synthetic."] if brain.is_synthetic else []
    if not brain.anatomy.is_mni:
        notes.append("Drawn in the data's own outline, not in MNI space. L marks the side of lower x.")
    notes += brain.cortex.notes if brain.cortex else ()
    listed = {number: f"Community {number}" for number in range(1, min(found.count, MOST_LISTED) + 1)}
    communities = options(listed | ({} if found.community.all() else {0: "No community"}))
    is_voxels = brain.nodes.grid is not None
    return (
        summary_of(result.value, *notes),
        [html.P(warning, className="question") for warning in brain.warnings],
        *(communities, communities),
        *(not is_voxels, not is_voxels, is_voxels),
        f"Automatic: {OUTLINES['mni' if brain.anatomy.is_mni else 'own']}",
    )


@callback(Output(page.ATLAS_BOX, "hidden"), page.NETWORK)
def offer_atlas(network: StoredNetwork) -> bool:
    """Not by the result, since a network with no positions has none until it gets its atlas."""
    entry = workspace().entry(network.reference)
    if not entry or entry.nodes > MOST_REGIONS:
        return True
    return entry.edges <= page.MOST_CHECKED_EDGES and bool(grid_of(workspace().network(network.reference)))


@callback(
    Output(page.ONLY, "value"),
    Output(page.HIDDEN, "value"),
    page.NETWORK,
    VIEW.settings.inputs,
    on_load=False,
)
def show_all_of_other_communities(*_: Any) -> tuple[list[str], list[str]]:
    return [], []


VIEW.joins(page.BRAIN)
callback(VIEW.inspector, VIEW.shown)(selection_words)


@callback(page.REPEAT, page.MAPPING)
def repeat(result: TaskResult[BrainLevel]) -> Lines:
    if result.value.brain.cortex and not has_3d_positions(result.network):
        return community_lines(result, "communities")
    lines = community_lines(result, "label-image", out="communities.nii.gz")
    return replace(
        lines, python=f"{lines.python}\nimage = analysis.community_image(network, result.community)"
    )


@page.IMAGE.saves(
    page.MAPPING.held, State(page.CORES_ONLY, "checked"), page.CORE.held, State(page.ATLAS.id, "value")
)
def export(
    result: TaskResult[BrainLevel], cores_only: bool, core: CoreParameters, atlas: str
) -> Action[Export]:
    paths = [path for key in page.ATLAS.uploads(atlas) for path in workspace().uploads[key].paths]
    image = next((path for path in paths if ending(path) == NIFTI_ENDING), None)
    parts = (result.task, core.threshold if cores_only else None, image)
    return download(
        result.title("cores" if cores_only else "communities"), ".nii.gz", write_community_image, *parts
    )
