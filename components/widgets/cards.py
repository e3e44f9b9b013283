"""The frame that gives every figure a title, an explanation, a loading state and downloads."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import dash_mantine_components as dmc
import plotly.graph_objects as go
from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html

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
        "resetCameraLastSave3d",
    ],
}


class Pick(TypedDict, total=False):
    """A click on a trace that has `customdata`, or the corners of a lasso."""

    point: int
    polygon: list[list[float]]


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


class FigureCard(Panel):
    """A callback fills it with a figure. A `pickable` card reports each `Pick` through `picked`.

    Pass its `zoomed` to `node_figure`, and a sampled drawing fills in as the user zooms.
    """

    def __init__(self, id: str, title: str, about: str = "", *, pickable: bool = False) -> None:
        super().__init__(id)
        self.title, self.about, self.pickable = title, about, pickable
        self.outputs = [Output(id, "figure")]
        self.heading = Output(f"{id}-title", "children")
        self.picked = Input(f"{id}-picked", "data")
        self.zoomed = Input(f"{id}-zoomed", "data")
        if pickable:
            clientside_callback(
                ClientsideFunction("figures", "visiblePart"),
                Output(f"{id}-zoomed", "data"),
                Input(id, "relayoutData"),
                State(id, "id"),
                State(f"{id}-zoomed", "data"),
                prevent_initial_call=True,
            )
            clientside_callback(
                ClientsideFunction("figures", "pick"),
                Output(f"{id}-picked", "data"),
                Input(id, "clickData"),
                Input(id, "selectedData"),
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
        downloads = [
            html.Button(
                kind.upper(),
                className="download",
                **aria(label=f"Download {self.title} as {kind.upper()}"),
                **data(figure=self.id, format=kind),
            )
            for kind in ("png", "svg")
        ]
        graph = dcc.Graph(
            self.id,
            figure=figure or empty_figure(),
            config=GRAPH_CONFIG,
            style={"height": height},
            className="dash-graph pickable" if self.pickable else "dash-graph",
        )
        events = [dcc.Store(f"{self.id}-{event}") for event in ("picked", "zoomed")]
        return card(
            self.title,
            graph,
            below,
            *events,
            about=self.about,
            tools=[*tools, self.frame(*downloads)],
            title_id=f"{self.id}-title",
        )
