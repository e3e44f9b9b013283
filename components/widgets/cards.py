"""The frame that gives every figure a title, an explanation, a loading state and downloads."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import dash_mantine_components as dmc
import plotly.graph_objects as go
from dash import ClientsideFunction, Input, Output, clientside_callback, dcc, html

from components.charts.style import empty_figure
from components.widgets.callbacks import Panel
from components.widgets.page import aria, data

GRAPH_CONFIG: Any = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtonsToRemove": [
        "toImage",
        "autoScale2d",
        "zoomIn2d",
        "zoomOut2d",
        "select2d",
        "lasso2d",
    ],
}


class Pick(TypedDict):
    """A click on a trace that has `customdata`."""

    point: int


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
    """A callback fills it with a figure. A `pickable` card reports each `Pick` through `picked`."""

    def __init__(self, id: str, title: str, about: str = "", *, pickable: bool = False) -> None:
        super().__init__(id)
        self.title, self.about, self.pickable = title, about, pickable
        self.outputs = [Output(id, "figure")]
        self.heading = Output(f"{id}-title", "children")
        self.picked = Input(f"{id}-picked", "data")
        if pickable:
            clientside_callback(
                ClientsideFunction("figures", "pick"),
                Output(f"{id}-picked", "data"),
                Input(id, "clickData"),
                prevent_initial_call=True,
            )

    def fill(self, value: go.Figure, title: Callable[[str], str]) -> list[Any]:
        value.layout.meta = {**(value.layout.meta or {}), "title": title(self.title)}
        return [value]

    def blank(self, message: str) -> list[Any]:
        return [empty_figure(message)]

    def layout(
        self, height: str = "360px", *, tools: Sequence[Any] = (), below: Any = None, figure: Any = None
    ) -> html.Section:
        downloads = save_buttons(self.title, ("png", "svg"), figure=self.id)
        graph = dcc.Graph(
            self.id,
            figure=figure or empty_figure(),
            config=GRAPH_CONFIG,
            style={"height": height},
            className="dash-graph",
        )
        return card(
            self.title,
            graph,
            below,
            dcc.Store(f"{self.id}-picked") if self.pickable else None,
            about=self.about,
            tools=[*tools, self.frame(*downloads)],
            title_id=f"{self.id}-title",
        )
