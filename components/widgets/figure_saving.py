"""Saving any network view as a file. One job in the page's frame serves them all."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, ctx, dcc, html
from pydantic import TypeAdapter

from analysis.core.errors import UserError
from analysis.workspace.exports import Export
from analysis.workspace.tasks import Action
from components.scene.files import ENDINGS, FigureSize, write_figure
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
SAVING = Job[Export]("figure-saving")
ADDRESS = delivering(SAVING)


def layout() -> html.Div:
    controls = [html.Div(SIZE.layout(), className="two-up"), dmc.Button("Save PNG", id=SAVE.component_id)]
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
    return FigureSize(width, round(width * min(max(asked["height"] / asked["width"] + 0.12, 0.3), 2)))


@callback(
    Output(DIALOG, "opened"),
    Output(SIZE.inputs["height"].component_id, "value"),
    ASKED,
    SAVE,
    SIZE.held,
    on_load=False,
)
def ask_size(asked: dict[str, Any], _: int | None, size: FigureSize) -> tuple[bool, int]:
    is_asking = ctx.triggered_id == ASKED.component_id and asked["format"] == "png"
    return is_asking, _size_like(asked, size.width).height if is_asking else size.height


@SAVING.runs(ASKED, SAVE, [State(one.component_id, "value") for one in SIZE.inputs.values()], on_load=False)
def save(asked: dict[str, Any], _: int | None, sides: list[Any]) -> Action[Export] | None:
    if (ending := f".{asked['format']}") not in ENDINGS:
        raise UserError(f"A figure is saved as {', '.join(ENDINGS)}.")
    if ending == ".png" and ctx.triggered_id == ASKED.component_id:
        return None
    size = (
        SIZE.read(dict(zip(SIZE.inputs, sides, strict=True)))
        if ending == ".png"
        else _size_like(asked, FigureSize.width)
    )
    drawn, viewing = (
        VIEWS[asked["view"]].drawn(asked["of"]),
        TypeAdapter(Viewing).validate_python(asked["viewing"]),
    )
    scene = viewing.applied(drawn.scene)
    title = drawn.title + (
        f" - colour {viewing.colour}"
        if scene.colouring is not drawn.scene.colouring and viewing.colour
        else ""
    )
    return download(title, ending, write_figure, scene, viewing.camera, size, drawn.title)
