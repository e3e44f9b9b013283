"""Turning a click, a lasso, a table row or a name into the selection that every view follows."""

from typing import Any

import numpy as np
from dash import Input, Output, State, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.arrays import Floats
from analysis.errors import UserError
from analysis.text import counted
from analysis.workspace.selections import Selection, inside_polygon, select
from components.figures.communities import eigenvector_points
from components.pages.explore import layout as page
from components.pages.explore.scene import Scene
from components.widgets.page import UNREPORTED, hint
from components.widgets.session import workspace


@callback(
    Output(page.SELECTION, "data"),
    page.SURVEY.last_done,
    State(page.AXES, "value"),
    page.EIGENVECTOR_SPACE.picked,
    page.NETWORK_SPACE.picked,
    page.COMMUNITY_TABLE.clicked,
    page.NODE_TABLE.clicked,
    Input(page.FIND, "value"),
    Input(page.CLEAR, "n_clicks"),
    prevent_initial_call=True,
)
def choose(done: dict[str, Any], axes: list[str], *_: Any) -> str | None:
    scene = Scene.of(done)
    source, event = ctx.triggered_id, ctx.triggered[0]["value"]
    if source == page.CLEAR or not event:
        return select(workspace(), None)
    if source == page.FIND:
        selection = _named(scene, event.strip())
    elif source == page.COMMUNITY_TABLE.id:
        selection = Selection(scene.reference, np.flatnonzero(scene.result.community == int(event["rowId"])))
    elif source == page.NODE_TABLE.id:
        selection = _one(scene, int(event["rowId"]))
    elif source == page.NETWORK_SPACE.picked.component_id:
        selection = _picked(scene, event, scene.survey.positions)
    else:
        selection = _picked(scene, event, eigenvector_points(scene.result, scene.axes(axes))[0])
    return select(workspace(), selection)


def _one(scene: Scene, node: int) -> Selection:
    if not 0 <= node < scene.network.node_count:
        raise PreventUpdate  # a click on the picture of the network before this one
    return Selection(scene.reference, np.array([node]), node)


def _picked(scene: Scene, event: dict[str, Any], points: Floats) -> Selection:
    if "point" in event:
        return _one(scene, int(event["point"]))
    return Selection(scene.reference, np.flatnonzero(inside_polygon(points[:, :2], event["polygon"])))


def _named(scene: Scene, text: str) -> Selection:
    labels = scene.network.labels
    if text in labels:
        return _one(scene, labels.index(text))
    wanted = text.casefold()
    matches = [node for node, label in enumerate(labels) if wanted in label.casefold()]
    if not matches:
        raise UserError(f"No node's name contains “{text}”.")
    exact = [node for node in matches if labels[node].casefold() == wanted] or matches
    return _one(scene, exact[0]) if len(exact) == 1 else Selection(scene.reference, np.array(matches))


@callback(
    Output(page.INSPECTOR, "children"),
    Output(page.CLEAR, "display"),
    page.SURVEY.done,
    Input(page.SELECTION, "data"),
)
def inspect(done: dict[str, Any], key: str | None) -> tuple[Any, str]:
    scene = Scene.of(done, key)
    selection, result, labels = scene.selection, scene.result, scene.network.labels
    if selection is None:
        return html.Div(
            hint("Click a node to see its path to its leader, or lasso several."), **UNREPORTED
        ), "none"
    if selection.focus is None:
        share = result.influence[selection.nodes].sum()
        among = counted(
            np.count_nonzero(np.unique(result.community[selection.nodes])), "community", "communities"
        )
        chosen = html.Strong(f"{counted(selection.nodes.size, 'node')} selected")
        return html.P([chosen, f", in {among}, with {share:.1%} of the influence."]), "block"
    name, number = html.Strong(labels[selection.focus]), result.community[selection.focus]
    if not number:
        return html.P([name, " has no community."]), "block"
    tied = np.count_nonzero(result.is_leader & (result.community == number)) - 1
    if len(scene.path) < 2:
        role = "leads" if result.has_leaders else "is furthest out in"
        words = f" {role} community {number}" + (
            f", in a tie with {counted(tied, 'other')}." if tied else "."
        )
        if tied == result.sizes[number - 1] - 1 > 0:
            words = f" is in community {number}, whose members all tie."
        return html.P([name, words]), "block"
    steps = [labels[node] for node in scene.path]
    shown = " → ".join(steps if len(steps) <= 12 else [*steps[:6], "…", *steps[-5:]])
    goal = "its tip" if not result.has_leaders else "one of its leaders" if tied else "its leader"
    words = f" is in community {number}, {counted(len(steps) - 1, 'step')} from {goal}:"
    return [html.P([name, words]), hint(shown)], "block"


@callback(Output(page.METHOD.slider, "value"), page.STRIP.picked, prevent_initial_call=True)
def use_strip_panel(event: dict[str, Any]) -> int:
    if "point" not in event:
        raise PreventUpdate
    return int(event["point"])
