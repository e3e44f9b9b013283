"""The user's networks: open, rename and delete. Anything stored that is damaged is listed too."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, MATCH, Input, Output, callback, clientside_callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.workspace.imports import KeptAgain
from analysis.workspace.store import Damage, Entry
from components.widgets.cards import card
from components.widgets.page import aria, hint, link
from components.widgets.session import go_to, notify, workspace

LIST = "library"
RENAME = "library-rename"
DELETE = "library-delete"
REMOVE = "library-remove"
QUESTION = "Delete “{}”? This can't be undone."
ADVICE = {
    "network": "Damaged, and left out of projects. Upload its file again to repair it.",
    "upload": "A damaged upload, left out of projects. Drop the files again.",
    "settings": "Damaged settings. Those that could be read are still in use.",
}


def layout() -> html.Section:
    return card("Your networks", html.Div(entries(), id=LIST, className="card-body library"))


def entries() -> list[Any]:
    damaged = [_damaged(damage) for damage in workspace().damaged()]
    return damaged + [_entry(entry) for entry in workspace().entries()] or [
        hint("Networks that you upload or generate are kept here, also after a restart.")
    ]


def open_entry(entry: Entry) -> None:
    """Go to the page that suits a network that was just added."""
    if isinstance(entry, KeptAgain):
        renamed = f" It is now “{entry.name}”." if entry.name != entry.former_name else ""
        notify(f"You have this network already, as “{entry.former_name}”.{renamed}")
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
    delete = _delete_button({"type": DELETE, "network": entry.reference}, entry.name)
    actions = [dcc.Link("Explore", link("/explore", network=entry.reference)), delete]
    return html.Div(
        [name, html.Div(actions, className="actions"), hint(entry.summary)],
        className="entry",
        key=entry.reference,
    )


def _damaged(damage: Damage) -> html.Div:
    delete = _delete_button({"type": REMOVE, "kind": damage.kind, "key": damage.key}, damage.name)
    parts = [html.Strong(damage.name), html.Div(delete, className="actions"), hint(ADVICE[damage.kind])]
    return html.Div(parts, className="entry damaged", key=f"damaged {damage.key}")


def _delete_button(id: dict[str, str], name: str) -> dcc.ConfirmDialogProvider:
    button = dmc.Button(
        "Delete",
        id=id | {"type": f"{id['type']}-button"},
        variant="subtle",
        color="red",
        size="compact-xs",
        **aria(label=f"Delete {name}"),
    )
    return dcc.ConfirmDialogProvider(button, id=id, message=QUESTION.format(name))


@callback(Input({"type": RENAME, "network": ALL}, "value"), prevent_initial_call=True)
def rename(_: list[str]) -> None:
    for control in ctx.inputs_list[0]:
        entry = workspace().entry(control["id"]["network"])
        if control["id"] == ctx.triggered_id and entry and entry.name != control["value"]:
            notify(f"Renamed to “{workspace().rename(entry.reference, control['value']).name}”.")


# In the browser, so that a click straight from the name to Delete already asks about the new name.
clientside_callback(
    f"(name) => [`Delete ${{name}}`, `Rename ${{name}}`, `{QUESTION.format('${name}')}`]",
    Output({"type": f"{DELETE}-button", "network": MATCH}, "aria-label"),
    Output({"type": RENAME, "network": MATCH}, "aria-label"),
    Output({"type": DELETE, "network": MATCH}, "message"),
    Input({"type": RENAME, "network": MATCH}, "value"),
    prevent_initial_call=True,
)


@callback(
    Output(LIST, "children"),
    Input({"type": DELETE, "network": ALL}, "submit_n_clicks"),
    Input({"type": REMOVE, "kind": ALL, "key": ALL}, "submit_n_clicks"),
    prevent_initial_call=True,
)
def delete(*_: list[int | None]) -> list[Any]:
    if not (clicked := ctx.triggered_id) or not ctx.triggered[0]["value"]:
        raise PreventUpdate
    if clicked["type"] == DELETE:
        workspace().delete(clicked["network"])
    else:
        workspace().remove_damaged(clicked["kind"], clicked["key"])
    return entries()
