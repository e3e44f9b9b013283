"""Computing a brain's communities, drawing them and exporting them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, html

from analysis.anatomy.surfaces import OUTLINES
from analysis.brain.mapping import BrainLevel, brain_level, map_brain, write_community_image
from analysis.brain.measures import CoreParameters
from analysis.communities.methods import CommunityParameters
from analysis.communities.node_measures import network_columns
from analysis.core.arrays import Bools
from analysis.workspace.exports import Export
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, StoredNetwork, Task
from components.charts.brain import Showing, outlines_figure
from components.pages.brain import layout as page
from components.pages.brain.layout import VIEW, AtlasLook
from components.scene.brains import brain_eigenvector_scene, brain_scene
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

MOST_LISTED = 200
LISTED = (Input(page.ONLY, "value"), Input(page.HIDDEN, "value"))
DRAWN = (page.MAPPING, page.CORE, VIEW.axes, *LISTED)


@page.MAPPING.runs(page.NETWORK, VIEW.settings, Input(page.OUTLINE, "value"))
def find_communities(
    network: StoredNetwork, parameters: CommunityParameters, outline: str | None
) -> Task[BrainLevel]:
    solved = Task(map_brain, network, replace(parameters, communities=None), outline)
    return Task(brain_level, network, solved, Task(network_columns, network), parameters)


def showing(shown: Shown, core: CoreParameters, *listed: list[str]) -> Showing:
    level = shown.result.value
    assert isinstance(level, BrainLevel)
    only, hidden = ([n for n in map(int, numbers) if n <= level.communities.count] for numbers in listed)
    return Showing(level.brain, core.threshold, only, hidden, shown.nodes)


def hidden_nodes(result: TaskResult[BrainLevel], core: CoreParameters, listed: Any) -> Bools | None:
    return ~showing(Shown(result, None), core, *listed).listed if any(listed) else None


@page.BRAIN.shows(page.ATLAS_LOOK, *DRAWN)
def draw_brain(
    look: AtlasLook, result: TaskResult[BrainLevel], core: CoreParameters, axes: list[str], *listed: Any
) -> Scene:
    hidden = hidden_nodes(result, core, listed)
    return brain_scene(result.reference, result.value, core.threshold, hidden, look.edges, look.names, axes)


@page.SCATTER.shows(*DRAWN)
def draw_scatter(
    result: TaskResult[BrainLevel], core: CoreParameters, axes: list[str], *listed: Any
) -> Scene:
    return brain_eigenvector_scene(
        result.reference, result.value, core.threshold, hidden_nodes(result, core, listed), axes
    )


@callback(page.OUTLINE_VIEWS, VIEW.shown, page.CORE, *LISTED)
def draw_outlines(shown: Shown, *drawn: Any) -> go.Figure:
    return outlines_figure(showing(shown, *drawn), shown.result.reference)


@VIEW.community_table.shows(VIEW.shown, page.CORE)
def list_communities(shown: Shown, core: CoreParameters) -> pd.DataFrame:
    table, found, seen = community_rows(shown), shown.communities, showing(shown, core, [], [])
    if seen.brain.nodes.grid:
        table = table.iloc[:, :3].assign(
            Core=np.bincount(found.community[seen.core], minlength=found.count + 1)[1:]
        )
        table.attrs["help"]["Core"] = "Nodes with an entry above the threshold on some axis."
    return table.iloc[:, :4]


@callback(
    VIEW.summary,
    page.WARNINGS,
    *(Output(id, "data") for id in (page.ONLY, page.HIDDEN)),
    *(Output(id, "hidden") for id in (page.FOR_VOXELS, page.FOR_ATLAS, page.FOR_ATLAS_EXPORT)),
    Output(page.OUTLINE, "placeholder"),
    page.MAPPING,
)
def describe_result(result: TaskResult[BrainLevel]) -> tuple[Any, ...]:
    brain, found = result.value.brain, result.value.communities
    notes = ["The brain is synthetic."] if brain.is_synthetic else []
    if not brain.anatomy.is_mni:
        notes.append("Drawn in the data's own outline, not in MNI space. L marks the side of lower x.")
    listed = {number: f"Community {number}" for number in range(1, min(found.count, MOST_LISTED) + 1)}
    communities = options(listed | ({} if found.community.all() else {0: "No community"}))
    is_voxels = brain.nodes.grid is not None
    return (
        summary_of(result.value, *notes),
        [html.P(warning, className="question") for warning in brain.warnings],
        *(communities, communities),
        *(not is_voxels, is_voxels, is_voxels),
        f"Automatic: {OUTLINES['mni' if brain.anatomy.is_mni else 'own']}",
    )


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
    parts = (result.task, core.threshold if cores_only else None, page.ATLAS.one_file(atlas, "An atlas"))
    return download(
        result.title("cores" if cores_only else "communities"), ".nii.gz", write_community_image, *parts
    )
