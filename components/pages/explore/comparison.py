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
from components.charts.colouring import by_value
from components.charts.communities import network_figure
from components.charts.flows import flow_figure
from components.charts.style import empty_figure
from components.pages.explore import layout as page
from components.pages.explore.callbacks import drawing_of
from components.widgets.callbacks import callback, named
from components.widgets.community_view import Shown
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


@callback(page.STABILITY, page.TRUST_NOTES, page.AGREEMENT, page.SETTLED.held)
def draw_stability(result: TaskResult[Agreement], level: TaskResult[Level]) -> tuple[go.Figure, Any]:
    stability = result.value.stability
    if level.reference != result.reference:
        raise PreventUpdate
    drawing = replace(
        drawing_of(Shown(level, None), None), colouring=by_value("Stability", stability, (0, 1))
    )
    steady = hint(
        f"{(stability >= 0.9).mean():.0%} of the nodes stay with their community in 9 trials of 10."
    )
    return network_figure(level.network, drawing, level.reference), [steady, notes_list(result.value.notes)]


page.METHOD_TABLE.shows(page.AGREEMENT)(lambda result: result.value.table())
