"""The parts that pages are arranged from, and reading a view: the settings that the address bar holds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import urlencode

from dash import html

View: TypeAlias = Mapping[str, str]
"""Text from the address bar, or else from the last visit. Treat it as untrusted."""

UNREPORTED: Any = {"data-unreported": ""}
"""Attributes that keep an element out of the page's report."""


def link(path: str, **view: Any) -> str:
    query = urlencode({name: as_text(value) for name, value in view.items()}, safe=":,=|")
    return f"{path}?{query}" if query else path


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "|".join(map(str, value))
    return "" if value is None else str(value)


def chosen(view: View, name: str, choices: Sequence[str] | Mapping[Any, Any]) -> str:
    """The view's value if it is one of `choices`, and otherwise the first of them."""
    return view[name] if view.get(name) in choices else next(iter(choices))


def chosen_list(view: View, name: str, default: Sequence[str] = ()) -> list[str]:
    return [part for part in view[name].split("|") if part] if name in view else list(default)


def chosen_numbers(view: View, name: str) -> list[str]:
    return [part for part in dict.fromkeys(chosen_list(view, name)) if part.isdecimal() and len(part) < 8]


def chosen_number(view: View, name: str, default: int, low: int, high: int) -> int:
    with suppress(KeyError, ValueError):
        return min(max(int(view[name]), low), high)
    return default


def workbench(tools: Sequence[Any], *content: Any) -> html.Div:
    """Tools on the left, pictures on the right."""
    side = html.Aside(list(tools), className="tools", **aria(label="Tools"))
    return html.Div([side, html.Div(list(content), className="content")], className="workbench")


def row(*cards: Any, columns: str | None = None, wide: bool = False) -> html.Div:
    """Cards side by side, equally wide or by a CSS track list such as "2fr 1fr".

    They stack on a tablet, and `wide` ones on a small projector too.
    """
    tracks = columns or f"repeat({len(cards)}, minmax(0, 1fr))"
    return html.Div(list(cards), className="row wide" if wide else "row", style={"--columns": tracks})


def section(title: str, *children: Any) -> html.Section:
    """A titled group of tools."""
    return html.Section([html.H2(title), *children], className="section")


def folded(title: str, *children: Any, is_open: bool = False) -> html.Details:
    return html.Details(
        [html.Summary(title), html.Div(list(children), className="section")], className="folded", open=is_open
    )


def hint(*text: Any) -> html.P:
    return html.P(list(text), className="hint")


def notes_list(notes: Sequence[str]) -> html.Ul | None:
    return html.Ul([html.Li(note) for note in notes], className="notes") if notes else None


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": value for name, value in attributes.items()}
