"""A page, its arrangement, and its view: the settings that the address bar holds."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias
from urllib.parse import urlencode
from uuid import uuid4

from dash import ClientsideFunction, Input, Output, callback, clientside_callback, dcc, html

from components.widgets.session import workspace

View: TypeAlias = Mapping[str, str]
"""Text from the address bar, or else from the last visit. Treat it as untrusted."""

UNREPORTED: Any = {"data-unreported": ""}
"""Attributes that keep an element out of the page's report."""


@dataclass(frozen=True)
class Page:
    """A module or folder in `components.pages` that defines `PAGE` is served and listed, by `order`.

    `shared` names the settings that follow the user among the pages that name them.
    """

    path: str
    title: str
    description: str
    order: int
    layout: Callable[[View], Any]
    shared: tuple[str, ...] = ("network",)

    def link(self, **view: Any) -> str:
        return link(self.path, **view)

    def view_for(self, query: Mapping[str, Any]) -> View:
        """A link says all about itself but the shared settings. With no link, the last visit is restored."""
        settings = workspace().settings()
        given = {name: value for name, value in query.items() if isinstance(value, str)}
        if "network" in given:
            return given
        shared = {name: value for name, value in settings.get("shared", {}).items() if name in self.shared}
        last = {**(given or settings.get(f"view {self.path}", {})), **shared, **given}
        return {name: str(value) for name, value in last.items()}

    def render(self, query: Mapping[str, Any]) -> Any:
        heading = html.H1(self.title, className="visually-hidden")
        # A new key each time, or React would keep the stores of the view before.
        return html.Div(
            [heading, self.layout(self.view_for(query)), dcc.Store(self._address)], key=uuid4().hex
        )

    def remembers(self, **controls: Input) -> None:
        """Keep these controls in the address bar and the workspace, under these names."""

        @callback(Output(self._address, "data"), inputs={"values": controls})
        def save_view(values: Mapping[str, Any]) -> str:
            view = {name: _as_text(value) for name, value in values.items()}
            shared = {name: view[name] for name in self.shared if name in view}
            remembered = workspace().settings().get("shared", {}) | shared
            workspace().remember(shared=remembered, **{f"view {self.path}": view})
            return self.link(**view)

        clientside_callback(ClientsideFunction("address", "record"), Input(self._address, "data"))

    @property
    def _address(self) -> str:
        return f"address{self.path.replace('/', '-')}"


def link(path: str, **view: Any) -> str:
    query = urlencode({name: _as_text(value) for name, value in view.items()}, safe=":,=|")
    return f"{path}?{query}" if query else path


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "|".join(map(str, value))
    return "" if value is None else str(value)


def chosen(view: View, name: str, choices: Sequence[str] | Mapping[str, Any]) -> str:
    """The view's value if it is one of `choices`, and otherwise the first of them."""
    return view[name] if view.get(name) in choices else next(iter(choices))


def chosen_list(view: View, name: str, default: Sequence[str] = ()) -> list[str]:
    return [part for part in view[name].split("|") if part] if name in view else list(default)


def chosen_number(view: View, name: str, default: int, low: int, high: int) -> int:
    with suppress(KeyError, ValueError):
        return min(max(int(view[name]), low), high)
    return default


def workbench(tools: Sequence[Any], *content: Any) -> html.Div:
    """Tools on the left, pictures on the right."""
    side = html.Aside(list(tools), className="tools", **aria(label="Tools"))
    return html.Div([side, html.Div(list(content), className="content")], className="workbench")


def row(*cards: Any, columns: str | None = None) -> html.Div:
    """Cards side by side, equally wide or by a CSS track list such as "2fr 1fr". They stack on a tablet."""
    tracks = columns or f"repeat({len(cards)}, minmax(0, 1fr))"
    return html.Div(list(cards), className="row", style={"--columns": tracks})


def section(title: str, *children: Any) -> html.Section:
    """A titled group of tools."""
    return html.Section([html.H2(title), *children], className="section")


def folded(title: str, *children: Any) -> html.Details:
    return html.Details(
        [html.Summary(title), html.Div(list(children), className="section")], className="folded"
    )


def hint(*text: Any) -> html.P:
    return html.P(list(text), className="hint")


def notes_list(notes: Sequence[str]) -> html.Ul | None:
    return html.Ul([html.Li(note) for note in notes], className="notes") if notes else None


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": value for name, value in attributes.items()}
