"""The frame that gives every figure a title, an explanation, a loading state and downloads."""

import json
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict

import dash_mantine_components as dmc
import plotly.graph_objects as go
from dash import Input, Output, dcc, html

from components.widgets.callbacks import Panel
from components.widgets.page import aria, data


class Pick(TypedDict):
    """A click at `x` and `y` on the trace with this number. `point` is its `customdata` there."""

    point: int
    trace: int
    x: float
    y: float


def explanation(title: str, text: str) -> dmc.Popover:
    """A question mark that opens our own Markdown, in which $...$ is typeset. Never pass it a user's text."""
    button = html.Button("?", className="explain", **aria(label=f"About: {title}"))
    words = dcc.Markdown(text, mathjax="$" in text, className="explanation")
    return dmc.Popover(
        [dmc.PopoverTarget(button), dmc.PopoverDropdown(words)],
        width=380,
        shadow="md",
        withArrow=True,
        withRoles=False,
    )


def card(
    title: str,
    *body: Any,
    about: str = "",
    tools: Sequence[Any] = (),
    title_id: str | None = None,
    **details: Any,
) -> html.Section:
    heading = [
        html.H2(title, id=title_id) if title_id else html.H2(title),
        explanation(title, about) if about else None,
        html.Div(list(tools), className="card-tools"),
    ]
    return html.Section([html.Div(heading, className="card-heading"), *body], className="card", **details)


def save_buttons(title: str, formats: Sequence[str], **target: str) -> list[html.Button]:
    return [
        html.Button(
            kind.upper(),
            className="download",
            **aria(label=f"Download {title} as {kind.upper()}"),
            **data(**target, format=kind),
        )
        for kind in formats
    ]


class FigureCard(Panel):
    """A callback fills it with a figure, which assets/figures.js draws once it is on screen.

    `picked` reports a click on a "point" that has `customdata`, or on any "place" of a trace.
    """

    def __init__(
        self, id: str, title: str, about: str = "", *, picks: Literal["", "point", "place"] = ""
    ) -> None:
        super().__init__(id)
        self.title, self.about, self.picks = title, about, picks
        self.outputs = [Output(id, "data-figure")]
        self.heading = Output(f"{id}-title", "children")
        self.picked = Input(f"{id}-picked", "data")

    def fill(self, value: go.Figure, title: Callable[[str], str]) -> list[Any]:
        value.layout.meta = {**(value.layout.meta or {}), "title": title(self.title)}
        return [value.to_json(validate=False)]

    def blank(self, message: str) -> list[Any]:
        return [json.dumps({"message": message})]

    def layout(
        self, height: str = "360px", *, tools: Sequence[Any] = (), below: Any = None, filled: str = ""
    ) -> html.Section:
        """`filled` is what `fill` gave, for a card that no callback fills."""
        downloads = save_buttons(self.title, ("png", "svg"), chart=self.id)
        details = data(picks=self.picks) | (data(figure=filled) if filled else {})
        return card(
            self.title,
            html.Div(id=self.id, style={"height": height}, className="chart", **details),
            below,
            dcc.Store(f"{self.id}-picked") if self.picks else None,
            about=self.about,
            tools=[*tools, self.frame(*downloads)],
            title_id=f"{self.id}-title",
        )
