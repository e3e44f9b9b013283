"""The chosen method beside the others, and how stable each node's community is."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
from dash import Input
from dash.exceptions import PreventUpdate

from analysis.communities.agreement import RIVALS, Agreement, StabilityParameters, compare_partitions
from analysis.communities.levels import Level
from analysis.communities.methods import CommunityParameters
from analysis.core.result import Result
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.flows import flow_figure
from components.charts.style import empty_figure
from components.pages.explore import layout as page
from components.scene.colouring import by_value
from components.scene.networks import community_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback, named
from components.widgets.page import hint, notes_list


@page.AGREEMENT.runs(Input(page.TRUST, "checked"), page.SETTLED, page.TRIALS)
def compare(is_on: bool, result: TaskResult[Level], trials: StabilityParameters) -> Task[Agreement] | None:
    parameters = CommunityParameters.of(
        result.value.communities, result.given(CommunityParameters).communities
    )
    return Task(compare_partitions, StoredNetwork(result.reference), parameters, trials) if is_on else None


@callback(page.FLOWS, page.AGREEMENT, named("beside", Input(page.RIVAL, "value")))
def draw_flows(result: Result[Agreement], rival: str) -> go.Figure:
    own, other, *_ = partitions = result.value.partitions
    rival = other if rival == own else rival
    if rival not in partitions:
        return empty_figure(f"{RIVALS[rival]} was not run.")
    return flow_figure(partitions[own], partitions[rival], (RIVALS[own], RIVALS[rival]))


@page.STABILITY.shows(page.AGREEMENT, page.SETTLED.held)
def draw_stability(result: TaskResult[Agreement], level: TaskResult[Level]) -> Scene:
    if level.reference != result.reference:
        raise PreventUpdate
    scene = community_scene(level.reference, level.network, level.value)
    return replace(
        scene, colouring=by_value("Stability", result.value.stability, (0, 1)), columns=(), other_space=None
    )


@callback(page.TRUST_NOTES, page.AGREEMENT)
def describe_stability(result: Result[Agreement]) -> list[Any]:
    steady = (result.value.stability >= 0.9).mean()
    words = f"{steady:.0%} of the nodes stay with their community in 9 trials of 10."
    return [hint(words), notes_list(result.value.notes)]


page.METHOD_TABLE.shows(page.AGREEMENT)(lambda result: result.value.table())
