"""The frame that gives every figure a title, an explanation, a loading state and downloads."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html

from components.figures.style import empty_figure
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


class FigureCard:
    """Write to `figure`. A `pickable` card reports clicks and lassos through `picked`:

    ``{"point": customdata}`` for a click on a trace that has it, or ``{"polygon": [[x, y], ...]}``.
    Pass its `zoomed` to `node_figure`, and a sampled drawing fills in as the user zooms.
    """

    def __init__(self, id: str, title: str, about: str = "", *, pickable: bool = False) -> None:
        self.id, self.title, self.about, self.pickable = id, title, about, pickable
        self.figure = Output(id, "figure")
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
            tools=[*tools, *downloads],
            title_id=f"{self.id}-title",
        )
