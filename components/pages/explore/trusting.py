"""Which method should I trust? The chosen one beside the others, and how stable each node's community is."""

from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback

from analysis.communities.agreement import RIVALS, compare_partitions
from analysis.communities.methods import CommunityParameters
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.colouring import by_value
from components.figures.communities import network_figure
from components.figures.flows import flow_figure
from components.figures.style import empty_figure
from components.pages.explore import layout as page
from components.pages.explore.scene import Scene
from components.widgets.job import result_of
from components.widgets.page import hint, notes_list

Done = dict[str, Any]
IS_ON = Input(page.TRUST, "checked")
WAITING = "Switch on “Compare methods” to see this."


@page.AGREEMENT.runs(IS_ON, Input(page.SETTLED, "data"), page.TRIALS.inputs)
def compare(is_on: bool, done: Done | None, values: dict[str, Any]) -> tuple[Task, Done] | None:
    if not is_on or not done:
        return None
    parameters = CommunityParameters.of(Scene.of(done).result, done["level"][1])
    task = Task(compare_partitions, StoredNetwork(done["network"]), parameters, page.TRIALS.read(values))
    return task, {"of": done}


@callback(
    page.FLOWS.figure,
    page.STABILITY.figure,
    Output(page.TRUST_NOTES, "children"),
    page.AGREEMENT.done,
    IS_ON,
    Input(page.RIVAL, "value"),
)
def draw(done: Done | None, is_on: bool, rival: str) -> tuple[go.Figure, go.Figure, Any]:
    if not is_on or not done:
        message = "" if is_on else WAITING
        return empty_figure(message), empty_figure(message), None
    agreement, scene = result_of(done), Scene.of(done["of"])
    own, other, *_ = agreement.partitions
    rival = other if rival == own else rival
    flows = empty_figure(f"{RIVALS[rival]} was not run.")
    if rival in agreement.partitions:
        flows = flow_figure(
            agreement.partitions[own], agreement.partitions[rival], (RIVALS[own], RIVALS[rival])
        )
    drawing = replace(scene.drawing(None), colouring=by_value("Stability", agreement.stability, (0, 1)))
    steady = hint(
        f"{(agreement.stability >= 0.9).mean():.0%} of the nodes stay with their community in 9 trials of 10."
    )
    return (
        flows,
        network_figure(scene.network, drawing, scene.reference),
        [steady, notes_list(agreement.notes)],
    )


@page.METHOD_TABLE.shows(page.AGREEMENT.done, IS_ON)
def list_methods(done: Done | None, is_on: bool) -> pd.DataFrame:
    if not is_on or not done:
        return pd.DataFrame({"Method": list(RIVALS.values()), "Groups": None, "Modularity": None})
    return result_of(done).table()
