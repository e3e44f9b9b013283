"""All that the user keeps, with the pages that can use it. Anything stored that is damaged is listed too."""

from typing import Any

import dash_mantine_components as dmc
from dash import ALL, MATCH, Input, Output, callback, clientside_callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.core.text import counted, listed
from analysis.derivation.history import LONGEST_NAME
from analysis.workspace.answers import scans_of
from analysis.workspace.drops import COHORT
from analysis.workspace.imports import keep_scan
from analysis.workspace.store import Damage, Entry
from analysis.workspace.tasks import Action
from analysis.workspace.uploads import WAITING, Upload
from components.widgets import callbacks
from components.widgets.cards import card
from components.widgets.importing.destinations import LIBRARY_CHANGED, links_to, open_entry
from components.widgets.job import Job
from components.widgets.page import aria, data, hint, link
from components.widgets.session import notify, workspace

LIST = "library"
RENAME = "library-rename"
DELETE = "library-delete"
REMOVE = "library-remove"
SCAN = "library-scan"
OPENING = Job[Entry]("library-opening")
QUESTION = "Delete “{}”? This can't be undone."
KINDS = {
    WAITING: "Not kept yet",
    COHORT: "Cohort",
    "eeg": "EEG",
    "tracks": "Tracks",
    "features": "Table",
    "partition": "Table",
    "atlas": "Atlas",
}
ADVICE = {
    "network": "Damaged, and left out of projects. Upload its file again to repair it.",
    "upload": "A damaged upload, left out of projects. Drop the files again.",
    "settings": "Damaged settings. Those that could be read are still in use.",
}


def layout() -> html.Section:
    listing = html.Div(entries(), id=LIST, className="card-body library")
    return card("Your library", html.Div([OPENING.layout(), listing, dcc.Store(LIBRARY_CHANGED)]))


def entries() -> list[Any]:
    damaged = [_damaged(damage) for damage in workspace().damaged()]
    kept: list[Entry | Upload] = [*workspace().entries(), *workspace().uploads.all()]
    kept.sort(key=lambda one: -one.added)
    return damaged + [_network(one) if isinstance(one, Entry) else _files(one) for one in kept] or [
        hint("What you upload or generate is kept here, also after a restart.")
    ]


def _network(entry: Entry) -> html.Div:
    pages = {"Explore": "/explore", "Consensus": "/consensus", "SPARK": "/spark"}
    links = [dcc.Link(name, link(path, network=entry.reference)) for name, path in pages.items()]
    return _row(entry.reference, entry.name, entry.summary, links, [_add_button(entry.reference, entry.name)])


def _files(upload: Upload) -> html.Div:
    links: list[Any] = [dcc.Link(name, address) for name, address in links_to(upload).items()]
    words = "Check and keep" if upload.kind == WAITING else "How it is read"
    changes = [html.Button(words, className="action", **data(upload=upload.key))]
    if upload.kind in (COHORT, "eeg", "tracks"):
        changes.append(_add_button(upload.key, upload.title))
    about = f"{KINDS.get(upload.kind, 'Files')}: {counted(len(upload.paths), 'file')}"
    if upload.kind == COHORT:
        scans = list(scans_of(workspace(), upload.key))
        described = [name for name in upload.names if name not in scans]
        about = f"Cohort: {counted(len(scans), 'network')}" + (
            f", with {listed(described, 2)}" if described else ""
        )
        links.append(
            dmc.Select(
                id={"type": SCAN, "cohort": upload.key},
                data=scans,
                placeholder="Explore one",
                searchable=True,
                limit=200,
                w=120,
                comboboxProps={"width": 320},
                **aria(label=f"Explore one network of {upload.title}"),
            )
        )
    return _row(upload.key, upload.title, about, links, changes)


def _add_button(target: str, name: str) -> html.Button:
    return html.Button(
        "Add files",
        className="action",
        **data(drop="files", target=target),
        **aria(label=f"Add files to {name}"),
    )


def _row(reference: str, name: str, about: str, links: list[Any], changes: list[Any]) -> html.Div:
    title = dmc.TextInput(
        id={"type": RENAME, "network": reference},
        value=name,
        variant="unstyled",
        debounce=True,
        className="name",
        **aria(label=f"Rename {name}"),
    )
    changes = [*changes, _delete_button({"type": DELETE, "network": reference}, name)]
    parts = [title, html.Div(links, className="actions"), hint(about), html.Div(changes, className="actions")]
    return html.Div(parts, className="entry", key=reference)


def _damaged(damage: Damage) -> html.Div:
    delete = _delete_button({"type": REMOVE, "kind": damage.kind, "key": damage.key}, damage.name)
    parts = [html.Strong(damage.name), html.Div(delete, className="actions"), hint(ADVICE[damage.kind])]
    return html.Div(parts, className="entry damaged", key=f"damaged {damage.key}")


def _delete_button(id: dict[str, str], name: str) -> dcc.ConfirmDialogProvider:
    own = id | {"type": f"{id['type']}-button"}
    button = html.Button("Delete", id=own, className="action dangerous", **aria(label=f"Delete {name}"))
    return dcc.ConfirmDialogProvider(button, id=id, message=QUESTION.format(name))


@callback(Input({"type": RENAME, "network": ALL}, "value"), prevent_initial_call=True)
def rename(_: list[str]) -> None:
    for control in ctx.inputs_list[0]:
        if control["id"] != ctx.triggered_id:
            continue
        reference, name = control["id"]["network"], control["value"]
        if (entry := workspace().entry(reference)) and entry.name != name:
            notify(f"Renamed to “{workspace().rename(reference, name).name}”.")
        elif (upload := workspace().uploads.get(reference)) and upload.title != name:
            renamed = workspace().uploads.gather([], upload.kind, upload, name.strip()[:LONGEST_NAME])
            notify(f"Renamed to “{renamed.title}”.")


@OPENING.runs(Input({"type": SCAN, "cohort": ALL}, "value"), on_load=False)
def open_scan(_: list[str | None]) -> Action[Entry] | None:
    name = ctx.triggered[0]["value"] if len(ctx.triggered_prop_ids) == 1 else None
    return Action(keep_scan, workspace(), ctx.triggered_id["cohort"], name) if isinstance(name, str) else None


callbacks.callback(OPENING, on_load=False)(lambda result: open_entry(result.value))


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
    Input(LIBRARY_CHANGED, "data"),
    prevent_initial_call=True,
)
def delete(*_: Any) -> list[Any]:
    if not (clicked := ctx.triggered_id) or not ctx.triggered[0]["value"]:
        raise PreventUpdate
    if clicked == LIBRARY_CHANGED:
        return entries()
    if clicked["type"] == DELETE and workspace().uploads.get(clicked["network"]):
        workspace().uploads.remove(clicked["network"])
    elif clicked["type"] == DELETE:
        workspace().delete(clicked["network"])
    else:
        workspace().remove_damaged(clicked["kind"], clicked["key"])
    return entries()
