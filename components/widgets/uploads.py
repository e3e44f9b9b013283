"""Drag-and-drop upload. Files stream to the server, and the page only ever holds their key."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, callback, ctx, dcc, html

from analysis.core.errors import UserError
from analysis.core.text import listed
from components.widgets.forms import options, select
from components.widgets.page import data
from components.widgets.session import workspace


class Dropzone:
    """`dropped` holds the key of the latest batch, for ``workspace().uploads[key]``. `kind` files it."""

    def __init__(self, id: str, kind: str) -> None:
        self.id, self.kind = id, kind
        self.dropped = Input(f"{id}-dropped", "data")

    def layout(self, invitation: str, formats: str = "") -> html.Div:
        words = [
            html.Strong(invitation),
            html.Span(formats, className="hint"),
            html.Span(className="sending"),
        ]
        return html.Div(
            [
                html.Button(words, id=self.id, className="dropzone", **data(kind=self.kind)),
                dcc.Store(f"{self.id}-dropped"),
            ]
        )


class FilePicker:
    """A dropzone with a list of the batches of its kind, for files that aren't networks themselves.

    `value` is an upload's key, or the name of one of the `built_in` choices. With `several`, it is a list.
    """

    def __init__(
        self, id: str, kind: str, label: str, built_in: Mapping[str, str], *, several: bool = False
    ) -> None:
        self.id, self.label, self.built_in, self.several = id, label, built_in, several
        self.dropzone = Dropzone(f"{id}-dropzone", kind)
        self.value = Input(id, "value")

        @callback(
            Output(id, "data"),
            Output(id, "value"),
            self.dropzone.dropped,
            Input(f"{id}-remove", "submit_n_clicks"),
            State(id, "value"),
            prevent_initial_call=True,
        )
        def refresh(dropped: str | None, _: int | None, value: Any) -> tuple[Any, Any]:
            own = self.uploads(*(value if several else [value]))
            if ctx.triggered_id == f"{id}-remove":
                for key in own:
                    workspace().uploads.remove(key)
                return options(self.choices()), self._valid([])
            return options(self.choices()), self._valid([*own, dropped] if several else [dropped])

        @callback(Output(f"{id}-removal", "hidden"), self.value)
        def offer_removal(value: Any) -> bool:
            return not self.uploads(*(value if several else [value]))

    def one_file(self, key: str | None, what: str) -> Path | None:
        """The chosen upload's file, or None for a built-in choice. `what` is for the refusal of several."""
        paths = workspace().uploads[key].paths if key and key not in self.built_in else ()
        if len(paths) > 1:
            raise UserError(f"{what} is one file, and {len(paths)} were dropped together.")
        return paths[0] if paths else None

    def uploads(self, *keys: str | None) -> list[str]:
        """Those of `keys` that are uploads: what a task `reads`."""
        return [key for key in keys if key and key not in self.built_in]

    def choices(self) -> dict[str, str]:
        uploads = workspace().uploads.all(self.dropzone.kind)
        return {upload.key: listed(upload.names, 2) for upload in uploads} | dict(self.built_in)

    def layout(self, wanted: Sequence[str | None], invitation: str, formats: str = "") -> html.Div:
        """Starts on those of `wanted` that exist, or else on the built-in choices."""
        value, choices = self._valid(wanted), self.choices()
        picker = (
            dmc.MultiSelect(id=self.id, label=self.label, data=options(choices), value=value)
            if self.several
            else select(self.id, self.label, choices, value)
        )
        remove = dcc.ConfirmDialogProvider(
            dmc.Button("Delete the chosen files", variant="subtle", color="red", size="compact-xs"),
            id=f"{self.id}-remove",
            message="Delete these files from your workspace? Your originals are not touched.",
        )
        removal = html.Div(remove, id=f"{self.id}-removal", hidden=True)
        return html.Div([picker, self.dropzone.layout(invitation, formats), removal], className="section")

    def _valid(self, wanted: Sequence[str | None]) -> Any:
        choices = self.choices()
        keys = [key for key in wanted if key in choices] or list(self.built_in)
        return keys if self.several else next(iter(keys), None)
