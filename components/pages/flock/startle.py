"""Startling birds, and comparing the turn that they start with the optimum's."""

import re
from typing import Any

import numpy as np
from dash import ClientsideFunction, Input, Output, State, clientside_callback, html, set_props

from analysis.consensus.comparison import Startle, startle
from analysis.core.errors import UserError
from analysis.core.text import counted
from analysis.generators.neighbours import FlockParameters
from analysis.papers.flocks import startle_at_rim
from analysis.workspace.results import TaskResult
from analysis.workspace.selections import inside_polygon
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.flocks import startle_figure, startle_points, turn_figure
from components.pages.flock import layout as page
from components.pages.flock.model import FLOCK
from components.widgets.callbacks import callback, combined
from components.widgets.cards import Pick
from components.widgets.page import hint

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


BIRDS, SEVERAL = State(page.BIRDS, "value"), State(page.SEVERAL, "checked")
clientside_callback(
    ClientsideFunction("picks", "bird"),
    Output(page.BIRDS, "value"),
    Output(page.VIEWS.id, "value"),
    page.FLOCK.picked,
    page.SHARES.clicked,
    page.STARTLE.picked,
    BIRDS,
    SEVERAL,
    prevent_initial_call=True,
)


@callback(page.STARTLE.picked, page.STARTLING.held, page.SHAPE.held, BIRDS, SEVERAL, on_load=False)
def lasso(event: Pick, result: TaskResult[Startle], shape: FlockParameters, text: str, several: bool) -> None:
    if "polygon" in event and (positions := result.network.positions) is not None:
        own, copied = (inside_polygon(points, event["polygon"]) for points in startle_points(positions))
        birds = {*(picked_birds(shape, text) if several else ()), *np.flatnonzero(own | copied).tolist()}
        set_props(page.BIRDS, {"value": ", ".join(str(bird + 1) for bird in sorted(birds))})


@page.VIEWS.runs(
    "startle", page.STARTLING, FLOCK, combined(picked_birds, page.SHAPE, Input(page.BIRDS, "value"))
)
def turn_flock(flock: StoredNetwork, birds: list[int]) -> Task[Startle]:
    return Task(startle, flock, birds) if birds else Task(startle_at_rim, flock)


@callback(page.STARTLE, page.TURN, page.VERDICT, page.STARTLING)
def draw_turn(result: TaskResult[Startle]) -> tuple[Any, ...]:
    found, is_picked = result.value, result.task.function is startle
    return (
        startle_figure(result.network, found, result.task.key, play=is_picked),
        turn_figure(found),
        _verdict(found),
    )


def _verdict(found: Startle) -> list[html.P]:
    who = f"Bird {found.picked[0] + 1}" if found.picked.size == 1 else f"Your {found.picked.size} birds"
    share = found.own.rate / found.best.rate
    reach = " reaches " if found.picked.size == 1 else " reach "
    lines = [html.P([who, reach, html.Strong(f"{100 * share:.3g}% of the optimal rate"), "."])]
    if found.own.unled:
        groups = counted(found.own.unled, "closed group watches", "closed groups watch")
        lines.append(
            hint(f"{groups} nobody outside, and none of your birds is inside. Those birds never turn.")
        )
    own, best = (found.time_to(turn, 0.9) for turn in (found.own, found.best))
    if best:
        yours = f"at t = {own:,.0f}" if own else f"not by t = {found.times[-1]:,.0f}"
        lines.append(
            hint(
                f"The flock makes 90% of the turn {yours} with your pick, and at t = "
                f"{best:,.0f} with the optimum."
            )
        )
    return lines
