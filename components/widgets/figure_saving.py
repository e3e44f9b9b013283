"""Saving any network view as a file. One job in the page's frame serves them all."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, ctx, dcc, html, no_update
from pydantic import TypeAdapter

from analysis.core.errors import UserError
from analysis.workspace.exports import Export
from analysis.workspace.tasks import Action
from components.scene.files import ENDINGS, LEAST_SIDE, MOST_SIDE, FigureSize, write_figure
from components.scene.viewing import Viewing
from components.widgets.callbacks import callback
from components.widgets.downloads import delivering, download
from components.widgets.forms import Form
from components.widgets.job import Job
from components.widgets.network_view import VIEWS
from components.widgets.page import aria

ASKED = Input("figure-asked", "data")
DIALOG, SAVE = "figure-dialog", Input("figure-save", "n_clicks")
SIZE = Form("figure", FigureSize, live=False)
SIDES = {name: State(one.component_id, "value") for name, one in SIZE.inputs.items()}
PROBLEM = "figure-problem"
SAVING = Job[Export]("figure-saving")
ADDRESS = delivering(SAVING)


def layout() -> html.Div:
    controls = [
        html.Div(SIZE.layout(), className="two-up"),
        html.Div(id=PROBLEM, role="alert", style={"color": "var(--problem)"}),
        dmc.Button("Save PNG", id=SAVE.component_id),
    ]
    dialog = dmc.Modal(
        html.Div(controls, className="section"),
        id=DIALOG,
        title="Size of the picture",
        size="xs",
        keepMounted=True,
        closeButtonProps=aria(label="Close"),
    )
    return html.Div([SAVING.layout(), dialog, ADDRESS, dcc.Store("figure-asked")], className="saving")


def _size_like(asked: dict[str, Any], width: int) -> FigureSize:
    """The view's own shape, with room for a title and a legend."""
    height = round(width * min(max(asked["height"] / max(asked["width"], 1) + 0.12, 0.55), 2))
    return FigureSize(width, min(max(height, LEAST_SIDE), MOST_SIDE))


@callback(
    Output(DIALOG, "opened"),
    Output(PROBLEM, "children"),
    *(Output(one.component_id, "value") for one in SIDES.values()),
    ASKED,
    SAVE,
    SIDES,
    on_load=False,
)
def ask_size(asked: dict[str, Any], _: int | None, sides: dict[str, Any]) -> tuple[Any, ...]:
    """The dialog offers the last good width, and stays open to say why a size is refused."""
    is_saving = ctx.triggered_id == SAVE.component_id
    try:
        size = SIZE.read(sides)
    except UserError as refusal:
        if is_saving:
            return True, str(refusal), no_update, no_update
        size = FigureSize()
    if is_saving or asked["format"] != "png":
        return False, "", no_update, no_update
    return True, "", size.width, _size_like(asked, size.width).height


@SAVING.runs(ASKED, SAVE, SIDES, on_load=False)
def save(asked: dict[str, Any], _: int | None, sides: dict[str, Any]) -> Action[Export] | None:
    if (ending := f".{asked['format']}") not in ENDINGS:
        raise UserError(f"A figure is saved as {', '.join(ENDINGS)}.")
    if ending == ".png" and ctx.triggered_id == ASKED.component_id:
        return None
    try:
        size = SIZE.read(sides) if ending == ".png" else _size_like(asked, FigureSize.width)
    except UserError:  # the dialog says why
        return None
    drawn = VIEWS[asked["view"]].drawn(asked["of"])
    viewing = TypeAdapter(Viewing).validate_python(asked["viewing"])
    scene, name = viewing.applied(drawn.scene), drawn.title
    if scene.colouring.title != drawn.scene.colouring.title:
        name += f" - colour {scene.colouring.title}"
    return download(name, ending, write_figure, scene, viewing.camera, size, drawn.title)
