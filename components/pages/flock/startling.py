"""Startling birds, and comparing the turn that they start with the optimum's."""

import re
from typing import Any

import numpy as np
from dash import Input, Output, State, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.consensus.comparison import Startle, startle
from analysis.errors import UserError
from analysis.experiments.flocks import edge_nearness
from analysis.network import Network
from analysis.text import counted
from analysis.workspace.selections import inside_polygon
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.flocks import startle_figure, startle_points, turn_figure
from components.pages.flock import layout as page
from components.pages.flock.model import Values, flock_reference
from components.widgets.job import result_of
from components.widgets.page import hint
from components.widgets.session import network, workspace

MOST_STARTLED = 600


def picked_birds(flock: Network, text: str | None) -> list[int]:
    """The birds that the text numbers, counted from 0. With none, the one nearest the rim."""
    words = re.findall(r"[^\s,;]+", text or "")
    for word in words:
        if not (re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= flock.node_count):
            raise UserError(
                f"There is no bird “{word[:30]}”. They are numbered from 1 to {flock.node_count:,}."
            )
    assert flock.positions is not None
    return sorted({int(word) - 1 for word in words}) or [int(edge_nearness(flock.positions).argmax())]


@callback(
    Output(page.BIRDS, "value"),
    Output(page.VIEWS.id, "value"),
    page.FLOCK.picked,
    page.SHARES.clicked,
    page.STARTLE.picked,
    page.STARTLING.last_done,
    State(page.SEVERAL, "checked"),
    prevent_initial_call=True,
)
def pick(_: Any, __: Any, ___: Any, done: Values | None, several: bool) -> tuple[str, str]:
    event = ctx.triggered[0]["value"]
    if not event:
        raise PreventUpdate
    before = set(done["birds"]) if several and done and done["chosen"] else set()
    if "polygon" in event and done:
        positions = network(done["network"]).positions
        assert positions is not None
        own, copied = (inside_polygon(points, event["polygon"]) for points in startle_points(positions))
        birds = before | set(np.flatnonzero(own | copied).tolist())
    else:
        birds = before ^ {int(event.get("point", event.get("rowId")))}
    if len(birds) > MOST_STARTLED:
        raise UserError(f"Startle up to {MOST_STARTLED} birds, not {len(birds):,}.")
    return ", ".join(str(bird + 1) for bird in sorted(birds)), "startle"


@page.VIEWS.runs("startle", page.STARTLING, page.SHAPE.inputs, Input(page.BIRDS, "value"))
def turn_flock(shape: Values, text: str | None) -> tuple[Task, Values]:
    reference = flock_reference(shape)
    birds = picked_birds(network(reference), text)
    task = Task(startle, StoredNetwork(reference), birds, quick=workspace().is_small(reference))
    return task, {"network": reference, "birds": birds, "chosen": bool((text or "").strip())}


@callback(page.STARTLE.figure, page.TURN.figure, Output(page.VERDICT, "children"), page.STARTLING.done)
def draw_turn(done: Values) -> tuple[Any, ...]:
    found = result_of(done)
    name = f"{done['key']} {done['chosen']}"
    return (
        startle_figure(network(done["network"]), found, name, play=done["chosen"]),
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
