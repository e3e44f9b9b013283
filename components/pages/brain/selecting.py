"""Turning a click, a lasso or a table row into the selection that every view follows."""

from typing import Any

import numpy as np
from dash import Input, Output, State, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.text import counted, listed
from analysis.workspace.selections import Selection, inside_polygon, select, selection_of
from components.figures.communities import eigenvector_points
from components.pages.brain import layout as page
from components.pages.brain.drawing import brain_of, scatter_axes
from components.widgets.session import workspace


@callback(
    Output(page.SELECTION, "data"),
    page.MAPPING.last_done,
    State(page.AXES, "value"),
    page.BRAIN.picked,
    page.SCATTER.picked,
    page.OUTLINE_VIEWS.picked,
    page.TABLE.clicked,
    Input(page.CLEAR, "n_clicks"),
    prevent_initial_call=True,
)
def choose(done: dict[str, Any], axes: list[str], *_: Any) -> str | None:
    brain = brain_of(done)
    community = brain.communities.community
    source, event = ctx.triggered_id, ctx.triggered[0]["value"]
    if source == page.CLEAR or not event:
        return select(workspace(), None)
    if source == page.TABLE.id:
        chosen = community == int(event["rowId"])
    elif 0 <= event.get("point", -1) < community.size:
        chosen = community == community[event["point"]]
    elif "polygon" in event and source == page.SCATTER.picked.component_id:
        points = eigenvector_points(brain.communities, scatter_axes(brain, axes))[0]
        chosen = inside_polygon(points[:, :2], event["polygon"])
    else:
        raise PreventUpdate
    return select(workspace(), Selection(done["network"], np.flatnonzero(chosen)))


@callback(
    Output(page.INSPECTOR, "children"),
    Output(page.CLEAR, "display"),
    page.MAPPING.done,
    Input(page.SELECTION, "data"),
)
def inspect(done: dict[str, Any], key: str | None) -> tuple[Any, str]:
    brain = brain_of(done)
    selection = selection_of(workspace(), done["network"], key)
    if selection is None:
        return None, "none"
    numbers = [str(number) for number in np.unique(brain.communities.community[selection.nodes]) if number]
    among = (
        f"{'community' if len(numbers) == 1 else 'communities'} {listed(numbers)}"
        if numbers
        else "no community"
    )
    return html.P(
        [html.Strong(f"{counted(selection.nodes.size, 'node')} selected"), f", in {among}."]
    ), "block"
