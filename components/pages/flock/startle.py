"""Startling birds, and comparing the turn that they start with the optimum's."""

import re

from dash import ClientsideFunction, Input, Output, State, clientside_callback

from analysis.consensus.comparison import Startle, startle
from analysis.core.errors import UserError
from analysis.core.text import counted
from analysis.generators.neighbours import FlockParameters
from analysis.papers.flocks import startle_at_rim
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.flocks import turn_figure
from components.pages.flock import layout as page
from components.pages.flock.model import FLOCK, birds_of
from components.pages.flock.tabs import VIEWS
from components.scene.flocks import startle_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback, combined

MOST_STARTLED = 600


def picked_birds(shape: FlockParameters, text: str | None) -> list[int]:
    """The birds that the text numbers, counted from 0."""
    words = re.findall(r"[^\s,;]+", text or "")
    for word in words:
        if not (re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= shape.nodes):
            raise UserError(f"There is no bird “{word[:30]}”. They are numbered from 1 to {shape.nodes:,}.")
    if len(words) > MOST_STARTLED:
        raise UserError(f"Startle up to {MOST_STARTLED} birds, not {len(words):,}.")
    return sorted({int(word) - 1 for word in words})


clientside_callback(
    ClientsideFunction("picks", "birds"),
    Output(page.BIRDS, "value"),
    Output(VIEWS.id, "value"),
    page.FLOCK.picked,
    page.SHARES.clicked,
    page.STARTLE.picked,
    State(page.BIRDS, "value"),
    State(page.SEVERAL, "checked"),
    State(page.SHAPE.inputs["nodes"].component_id, "value"),
    prevent_initial_call=True,
)


@VIEWS.runs("startle", page.STARTLING, FLOCK, combined(picked_birds, page.SHAPE, Input(page.BIRDS, "value")))
def turn_flock(flock: StoredNetwork, birds: list[int]) -> Task[Startle]:
    return Task(startle, flock, birds) if birds else Task(startle_at_rim, flock)


@page.STARTLE.shows(page.STARTLING)
def draw_startle(result: TaskResult[Startle]) -> Scene:
    return startle_scene(
        birds_of(result), result.network, result.value, plays=result.task.function is startle
    )


callback(page.TURN, page.FINDINGS["startle"], page.STARTLING)(
    lambda result: (turn_figure(result.value), _verdict(result.value))
)


def _verdict(found: Startle) -> tuple[str, str]:
    who = (
        f"Bird {found.picked[0] + 1} turns"
        if found.picked.size == 1
        else f"Your {found.picked.size} birds turn"
    )
    sentence = f"{who} the flock at {100 * found.own.rate / found.best.rate:.3g}% of the optimal rate."
    if found.own.unled:
        groups = counted(found.own.unled, "closed group has", "closed groups have")
        return sentence, f"{groups} none of your birds, and will never turn."
    own, best = (found.time_to(turn, 0.9) for turn in (found.own, found.best))
    yours = f"at t = {own:,.0f}" if own else f"after t = {found.times[-1]:,.0f}"
    return sentence, f"90% of the turn comes {yours}, against {best:,.0f}." if best else ""
