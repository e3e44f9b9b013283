"""Comparing and dividing the opened networks, and drawing the tab that is open."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, html, no_update

from analysis.communities.methods import CommunityParameters
from analysis.core.text import listed, shortened
from analysis.eeg.hemispheres import SideComparisons
from analysis.eeg.networks import LONE_MATRIX
from analysis.eeg.overview import band_names, communities_of, compare_outcomes, results_of, steps_table
from analysis.eeg.sources import Outcome
from analysis.spark.definitions import INDICES
from analysis.spark.nulls import NullParameters
from analysis.spark.separation import KEY, separation
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.eeg_steps import epochs_figure, links_figure, order_figure, stability_figure
from components.charts.electrodes import heat_map_figure, sides_radar
from components.charts.scalp import Scalp, scalp_figure
from components.charts.style import empty_figure
from components.pages.eeg import layout as page
from components.pages.eeg.recordings import ALL_CHOSEN, IN_BAND, ONE_CHOSEN, Recordings
from components.scene.heads import head_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback, named
from components.widgets.forms import options
from components.widgets.page import hint, notes_list
from components.widgets.unfolding import Keys

SIDE = (named("affected", Input(page.AFFECTED, "value")), Input(page.OPPOSITE, "value"))
ARROWS = Input(page.ARROWS, "value")
on = page.VIEWS.while_open


@callback(
    *(Output(id, name) for id in (page.BAND, page.RECORDING, page.OPPOSITE) for name in ("data", "value")),
    page.OPENING,
    *(State(id, "value") for id in (page.BAND, page.RECORDING, page.OPPOSITE)),
)
def offer_choices(
    result: TaskResult[list[Outcome]], band: str, recording: str | None, opposite: list[str]
) -> tuple[Any, ...]:
    opened = Recordings.of(result, band, recording)
    if not opened.results:
        return no_update, no_update, [], None, no_update, no_update
    names = {id: found.name for id, found in opened.results.items()}
    titles = {id: names.get(id, outcome.source.title) for id, outcome in opened.outcomes.items()}
    still = [id for id in opposite if id in titles]
    return (
        band_names(list(opened.results.values())),
        no_update if opened.band == band else opened.band,
        options(names),
        opened.inspected,
        options(titles),
        no_update if still == opposite else still,
    )


@callback(page.SCALPS, on("compare"), ALL_CHOSEN, *SIDE, ARROWS)
def draw_scalps(_: None, opened: Recordings, side: str, opposite: list[str], arrows: int) -> go.Figure:
    right = opened.right_affected(side, opposite)
    scalps = [
        Scalp(
            found.name,
            found[opened.band],
            found.scalp,
            None if side == "neither" else "right" if found.name in right else "left",
            reliability=found.reliability_in(opened.band),
        )
        for found in opened.on_scalps()
    ]
    return scalp_figure(scalps, arrows)


@page.COMPARING.runs(IN_BAND, *SIDE, page.NULLS)
def compare(
    opened: Recordings, side: str, opposite: list[str], nulls: NullParameters
) -> Task[SideComparisons]:
    return Task(
        compare_outcomes, opened.result.task, opened.band, opened.right_affected(side, opposite), nulls
    )


callback(page.RADAR, on("compare"), page.COMPARING)(lambda _, result: sides_radar(result.value))


callback(Output(page.OPPOSITE_TOOLS, "hidden"), Input(page.AFFECTED, "value"))(lambda side: side == "neither")


@callback(page.FINDING, page.COMPARING)
def say_separation(result: TaskResult[SideComparisons]) -> tuple[str, str]:
    """The recordings with a finding go first."""
    names: dict[str, list[str]] = {}
    comparisons = result.value.comparisons
    for name in sorted(comparisons, key=lambda name: comparisons[name].findings[KEY] != "Higher"):
        names.setdefault(separation([comparisons[name]]), []).append(shortened(name, 30))
    if not names:
        return "There are no hemispheres to compare.", "The notes say why."
    (words, first), *others = names.items()
    which = f"In {len(first)} of {len(comparisons)} recordings, the" if others else "The"
    band = "" if result.argument("band") == LONE_MATRIX else f"{result.argument('band').capitalize()} band. "
    return f"{which} hemispheres {words}.", band + (f"{listed(first, 2)}." if others else "")


@page.INDICES.shows(on("compare"), page.COMPARING, page.RESTATED)
def list_indices(_: None, result: TaskResult[SideComparisons], shown: Keys) -> pd.DataFrame:
    table, findings = result.value.table(), [one.differs for one in result.value.comparisons.values()]
    table = table[table["Index"].isin([INDICES[key].title for key in (shown(findings) if findings else ())])]
    table.insert(2, "Band", result.argument("band"))
    return table


@page.SUMMARY.shows(on("compare"), IN_BAND)
def list_steps(_: None, opened: Recordings) -> pd.DataFrame:
    return steps_table(list(opened.results.values()), opened.band)


@callback(page.NOTES, on("compare"), page.COMPARING)
def show_notes(_: None, result: TaskResult[SideComparisons]) -> Any:
    outcomes = result.part("outcomes").value
    opened = results_of(outcomes)
    matching = dict.fromkeys(outcome.matching for outcome in outcomes if outcome.matching)
    notes: list[Any] = [
        [html.Strong(f"{found.name}: "), " ".join(found.notes)] for found in opened if found.notes
    ]
    nothing = hint("Nothing to remark." if opened else "Choose or drop a recording.")
    return notes_list([*matching, *notes, *result.value.notes]) or nothing


@page.HEAD.shows(on("network"), ONE_CHOSEN, ARROWS)
def draw_head(_: None, opened: Recordings, arrows: int) -> Scene:
    return head_scene(opened.one[opened.band], opened.one.scalp, arrows)


@callback(page.HEAT_MAP, on("network"), ONE_CHOSEN)
def draw_heat_map(_: None, opened: Recordings) -> go.Figure:
    return heat_map_figure(opened.one[opened.band], opened.one.scalp, opened.one.quantity)


@page.VIEWS.runs("communities", page.DIVIDING, IN_BAND, page.METHOD)
def divide(opened: Recordings, parameters: CommunityParameters) -> Task[Any]:
    return Task(communities_of, opened.result.task, opened.band, parameters)


@callback(page.COMMUNITIES, page.COMMUNITY_NOTES, page.DIVIDING, ARROWS, Input(page.RECORDING, "value"))
def draw_communities(result: TaskResult[Any], arrows: int, recording: str | None) -> tuple[go.Figure, Any]:
    (communities, notes), opened = (
        result.value,
        Recordings.of(result.part("outcomes"), result.argument("band"), recording),
    )
    scalps = [
        Scalp(found.name, found[opened.band], found.scalp, division=communities[found.name])
        for found in opened.on_scalps()
        if found.name in communities
    ]
    return scalp_figure(scalps, arrows), notes_list(notes)


@callback(page.EPOCHS, page.ORDER, page.STABILITY, page.LINKS, on("steps"), ONE_CHOSEN)
def draw_steps(_: None, opened: Recordings) -> list[go.Figure]:
    steps = opened.one.steps
    pictures = (epochs_figure, order_figure, stability_figure)
    drawn = [
        picture(steps) if steps else empty_figure("A finished matrix skips this step.")
        for picture in pictures
    ]
    return [*drawn, links_figure(opened.one)]
