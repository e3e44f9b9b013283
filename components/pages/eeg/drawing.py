"""Comparing and dividing the opened networks, and drawing the tab that is open."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, callback, html, no_update
from dash.exceptions import PreventUpdate

from analysis.eeg.montage import head_surface
from analysis.eeg.overview import band_names, communities_of, compare_outcomes, steps_table
from analysis.workspace.tasks import StoredResult, Task
from components.figures.eeg_steps import epochs_figure, links_figure, order_figure, stability_figure
from components.figures.electrodes import head_figure, heat_map_figure, sides_radar
from components.figures.scalp import Scalp, scalp_figure
from components.figures.style import empty_figure
from components.pages.eeg import layout as page
from components.pages.eeg.scene import Done, Scene
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import hint, notes_list

OPENED = page.OPENING.done
BAND = Input(page.BAND, "value")
SIDE = (Input(page.AFFECTED, "value"), Input(page.OPPOSITE, "value"))
ARROWS = Input(page.ARROWS, "value")
RECORDING = Input(page.RECORDING, "value")
TAB = page.VIEWS.open
NOTHING = "There is no network to draw yet."


def _only_on(wanted: str, tab: str) -> None:
    if tab != wanted:
        raise PreventUpdate


@callback(
    Output(page.BAND, "data"),
    Output(page.BAND, "value"),
    Output(page.RECORDING, "data"),
    Output(page.RECORDING, "value"),
    Output(page.OPPOSITE, "data"),
    Output(page.OPPOSITE, "value"),
    OPENED,
    State(page.BAND, "value"),
    State(page.RECORDING, "value"),
    State(page.OPPOSITE, "value"),
)
def offer_choices(done: Done, band: str, recording: str | None, opposite: list[str]) -> tuple[Any, ...]:
    scene = Scene.of(done, band)
    if not scene.results:
        return no_update, no_update, [], None, no_update, no_update
    names = {id: result.name for id, result in scene.results.items()}
    titles = {id: names.get(id, outcome.source.title) for id, outcome in scene.outcomes.items()}
    still = [id for id in opposite if id in titles]
    return (
        band_names(list(scene.results.values())),
        no_update if scene.band == band else scene.band,
        options(names),
        scene.inspected(recording),
        options(titles),
        no_update if still == opposite else still,
    )


@callback(page.SCALPS.figure, OPENED, BAND, *SIDE, ARROWS, RECORDING, TAB)
def draw_scalps(
    done: Done, band: str, side: str, opposite: list[str], arrows: int, recording: str | None, tab: str
) -> go.Figure:
    _only_on("compare", tab)
    scene = Scene.of(done, band)
    right = scene.right_affected(side, opposite)
    scalps = [
        Scalp(result.name, result[scene.band], result.scalp, "right" if result.name in right else "left")
        for result in scene.on_scalps(recording)
    ]
    return scalp_figure(scalps, arrows)


@page.COMPARING.runs(OPENED, BAND, *SIDE, page.NULLS.inputs)
def compare(
    done: Done | None, band: str, side: str, opposite: list[str], values: dict[str, Any]
) -> tuple[Task, Done] | None:
    if done is None:
        return None
    scene = Scene.of(done, band)
    arguments = (scene.band, scene.right_affected(side, opposite), page.NULLS.read(values))
    return Task(compare_outcomes, StoredResult(done["key"]), *arguments, quick=not scene.results), {
        "of": done["key"]
    }


@callback(page.RADAR.figure, page.COMPARING.done, TAB)
def draw_radar(compared: Done, tab: str) -> go.Figure:
    _only_on("compare", tab)
    return sides_radar(result_of(compared))


@page.INDICES.shows(page.COMPARING.done)
def list_indices(compared: Done) -> pd.DataFrame:
    return result_of(compared).table()


@page.SUMMARY.shows(OPENED, BAND)
def list_steps(done: Done, band: str) -> pd.DataFrame:
    scene = Scene.of(done, band)
    return steps_table(list(scene.results.values()), scene.band)


@callback(Output(page.NOTES, "children"), OPENED, page.COMPARING.done)
def show_notes(done: Done, compared: Done | None) -> Any:
    scene = Scene.of(done)
    notes: list[Any] = [
        [html.Strong(f"{result.name}: "), " ".join(result.notes)]
        for result in scene.results.values()
        if result.notes
    ]
    if compared and compared["of"] == done["key"]:
        notes += result_of(compared).notes
    return notes_list(notes) or hint("Nothing to remark." if scene.results else "Choose or drop a recording.")


@callback(page.HEAD.figure, page.HEAT_MAP.figure, OPENED, BAND, RECORDING, ARROWS, TAB)
def draw_network(done: Done, band: str, recording: str | None, arrows: int, tab: str) -> list[go.Figure]:
    _only_on("network", tab)
    scene = Scene.of(done, band)
    result = scene.results.get(scene.inspected(recording) or "")
    if result is None or not result.band_for(scene.band):
        return [empty_figure(f"{result.name} has no {scene.band} band." if result else NOTHING)] * 2
    network = result[scene.band]
    return [
        head_figure(network, result.scalp, head_surface(), arrows),
        heat_map_figure(network, result.scalp, result.quantity),
    ]


@page.DIVIDING.runs(OPENED, BAND, page.METHOD.inputs, TAB)
def divide(done: Done | None, band: str, values: dict[str, Any], tab: str) -> tuple[Task, Done] | None:
    if done is None or tab != "communities":
        return None
    band = Scene.of(done, band).band
    task = Task(communities_of, StoredResult(done["key"]), band, page.METHOD.read(values), quick=True)
    return task, {"of": done, "band": band}


@callback(
    page.COMMUNITIES.figure, Output(page.COMMUNITY_NOTES, "children"), page.DIVIDING.done, ARROWS, RECORDING
)
def draw_communities(divided: Done, arrows: int, recording: str | None) -> tuple[go.Figure, Any]:
    found, notes = result_of(divided)
    scene = Scene.of(divided["of"], divided["band"])
    scalps = [
        Scalp(result.name, result[scene.band], result.scalp, communities=found[result.name])
        for result in scene.on_scalps(recording)
        if result.name in found
    ]
    return scalp_figure(scalps, arrows), notes_list(notes)


@callback(
    page.EPOCHS.figure, page.ORDER.figure, page.STABILITY.figure, page.LINKS.figure, OPENED, RECORDING, TAB
)
def draw_steps(done: Done, recording: str | None, tab: str) -> list[go.Figure]:
    _only_on("steps", tab)
    scene = Scene.of(done)
    result = scene.results.get(scene.inspected(recording) or "")
    if result is None:
        return [empty_figure(NOTHING)] * 4
    if result.steps is None:
        return [empty_figure("A finished matrix skips this step.")] * 3 + [links_figure(result)]
    return [
        *(draw(result.steps) for draw in (epochs_figure, order_figure, stability_figure)),
        links_figure(result),
    ]
