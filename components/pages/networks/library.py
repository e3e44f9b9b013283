"""The user's networks: open, rename, export and delete."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, Output, callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.workspace.store import Entry
from components.widgets.cards import card
from components.widgets.page import aria, hint, link
from components.widgets.session import go_to, notify, workspace

LIST = "library"
RENAME = "library-rename"
DELETE = "library-delete"


def layout() -> html.Section:
    return card("Your networks", html.Div(entries(), id=LIST, className="card-body library"))


def entries() -> list[Any]:
    return [_entry(entry) for entry in workspace().entries()] or [
        hint("Networks that you upload or generate are kept here, also after a restart.")
    ]


def open_entry(entry: Entry) -> None:
    """Go to the page that suits a network that was just added."""
    is_voxel_graph = workspace().network(entry.reference).grid is not None
    go_to(link("/brain" if is_voxel_graph else "/explore", network=entry.reference))


def _entry(entry: Entry) -> html.Div:
    name = dmc.TextInput(
        id={"type": RENAME, "network": entry.reference},
        value=entry.name,
        variant="unstyled",
        debounce=True,
        className="name",
        **aria(label=f"Rename {entry.name}"),
    )
    delete = dcc.ConfirmDialogProvider(
        dmc.Button(
            "Delete", variant="subtle", color="red", size="compact-xs", **aria(label=f"Delete {entry.name}")
        ),
        id={"type": DELETE, "network": entry.reference},
        message=f"Delete “{entry.name}”? This can't be undone.",
    )
    actions = [dcc.Link("Explore", link("/explore", network=entry.reference)), delete]
    return html.Div(
        [name, html.Div(actions, className="actions"), hint(entry.summary)],
        className="entry",
        key=entry.reference,
    )


@callback(Input({"type": RENAME, "network": ALL}, "value"), prevent_initial_call=True)
def rename(_: list[str]) -> None:
    for control in ctx.inputs_list[0]:
        entry = workspace().entry(control["id"]["network"])
        if control["id"] == ctx.triggered_id and entry and entry.name != control["value"]:
            workspace().rename(entry.reference, control["value"])
            notify(f"Renamed to “{control['value']}”.")


@callback(
    Output(LIST, "children"),
    Input({"type": DELETE, "network": ALL}, "submit_n_clicks"),
    prevent_initial_call=True,
)
def delete(_: list[int | None]) -> list[Any]:
    if not ctx.triggered_id or not ctx.triggered[0]["value"]:
        raise PreventUpdate
    reference = ctx.triggered_id["network"]
    workspace().delete(reference)
    if workspace().settings().get("shared", {}).get("network") == reference:
        workspace().remember(shared={"network": ""})
    return entries()
