"""A page at its address, and how its view is kept from one visit to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from dash import ClientsideFunction, Input, Output, clientside_callback, dcc, html

from analysis.generators.examples import EXAMPLES
from components.widgets.callbacks import callback
from components.widgets.page import View, as_text, link
from components.widgets.session import workspace

OF_ONE_NETWORK = ("communities", "only", "hidden", "category", "side", "start", "atlas", "crosshair")
"""Settings that name a network's own parts, and so mean nothing for another."""


@dataclass(frozen=True)
class Page:
    """A module or folder in `components.pages` that defines `PAGE` is served, and listed under its `section`.

    Sections and their pages go by `order`.
    `shared` names the settings that follow the user among the pages that name them.
    """

    path: str
    section: str
    title: str
    description: str
    order: int
    layout: Callable[[View], Any]
    shared: tuple[str, ...] = ("network",)

    def link(self, **view: Any) -> str:
        return link(self.path, **view)

    def view_for(self, query: Mapping[str, Any]) -> View:
        """A link says all about itself. One that only names a network opens it as it was last seen here.

        With no network in the link, the last visit is restored, under the shared settings.
        """
        settings = workspace().settings()
        given = {name: value for name, value in query.items() if isinstance(value, str)}
        last = settings.get(f"view {self.path}", {})
        if "network" not in given:
            shared = {
                name: value for name, value in settings.get("shared", {}).items() if name in self.shared
            }
            if shared.get("network") != last.get("network"):
                last = {name: value for name, value in last.items() if name not in OF_ONE_NETWORK}
            given = {**(given or last), **shared, **given}
        elif len(given) == 1:
            own = last if last.get("network") == given["network"] else {}
            given = settings.get(f"view {self.path} {given['network']}", own) | given
        return {name: str(value) for name, value in given.items()}

    def render(self, query: Mapping[str, Any]) -> Any:
        heading = html.H1(self.title, className="visually-hidden")
        # A new key each time, or React would keep the stores of the view before.
        return html.Div(
            [heading, self.layout(self.view_for(query)), dcc.Store(self._address)], key=uuid4().hex
        )

    def remembers(self, **controls: Any) -> None:
        """Keep these Inputs or sources in the address bar and the workspace, under these names."""

        @callback(Output(self._address, "data"), *controls.values())
        def save_view(*values: Any) -> str:
            view = {name: as_text(value) for name, value in zip(controls, values, strict=True)}
            # The workspace has the selection already, and another page may change it.
            kept = {name: value for name, value in view.items() if name != "selected"}
            changes = {f"view {self.path}": kept}
            if reference := view.get("network"):
                before = workspace().settings().get("shared", {})
                before = before if before.get("network") == reference else {}
                changes["shared"] = before | {name: view[name] for name in self.shared}
                if reference in EXAMPLES or workspace().entry(reference):
                    changes[f"view {self.path} {reference}"] = kept
            workspace().remember(**changes)
            return self.link(**{name: value for name, value in view.items() if value or name != "selected"})

        clientside_callback(ClientsideFunction("address", "record"), Input(self._address, "data"))

    @property
    def _address(self) -> str:
        return f"address{self.path.replace('/', '-')}"
