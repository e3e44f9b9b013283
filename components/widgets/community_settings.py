"""The controls that say how to find communities, and the words for what was found."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, callback, dcc, html

from analysis.communities.cdi import MAX_EIGENVECTORS
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import MATRICES, Communities
from analysis.communities.splitting import describe_way
from analysis.text import counted
from components.widgets.forms import Form
from components.widgets.page import Page, View, chosen_number, hint

SETTINGS = tuple(asdict(CommunityParameters()))
AUTOMATIC = 0
"""The slider's place for a number of eigenvectors that the method chooses."""


class CommunitySettings:
    """Give `inputs` to a callback, and their value to `read`. Write `shown` to `outputs`."""

    def __init__(self, id: str, network: Input) -> None:
        self.slider = f"{id}-eigenvectors"
        self._method, self._level, self._matrix = (
            Form(form_id, CommunityParameters, without=set(SETTINGS) - {name})
            for form_id, name in ((id, "method"), (f"{id}-level", "communities"), (id, "matrix"))
        )
        self.inputs = self._method.inputs | self._level.inputs | self._matrix.inputs
        self.inputs["eigenvectors"] = Input(self.slider, "value")
        level, matrix = (self.inputs[name].component_id for name in ("communities", "matrix"))
        self.outputs = [
            *(Output(level, name) for name in ("placeholder", "startValue", "min", "max", "description")),
            Output(f"{self.slider}-label", "children"),
            Output(matrix, "placeholder"),
            Output(f"{self.slider}-matrix", "hidden"),
        ]

        @callback(Output(level, "value"), network, prevent_initial_call=True)
        def start_at_the_usual_level(_: str) -> str:
            return ""

    def layout(self, view: View, **slider: Any) -> list[Any]:
        marks: Any = [{"value": mark, "label": str(mark or "Auto")} for mark in (AUTOMATIC, 3, 6, 10, 15, 20)]
        label: Any = {"function": "orAutomatic"}
        track = dmc.Slider(
            id=self.slider,
            min=AUTOMATIC,
            max=MAX_EIGENVECTORS,
            value=chosen_number(view, "eigenvectors", AUTOMATIC, AUTOMATIC, MAX_EIGENVECTORS),
            marks=marks,
            label=label,
            thumbLabel="Eigenvectors y",
            **slider,
        )
        heading = html.Span("Eigenvectors y", id=f"{self.slider}-label", className="label")
        return [
            self._method.layout(view),
            self._level.layout(view),
            html.Div([heading, track], className="slider"),
            html.Div(self._matrix.layout(view), id=f"{self.slider}-matrix"),
        ]

    def read(self, values: Mapping[str, Any]) -> CommunityParameters:
        """The matrix is hidden for the methods that have no use for it, and is then left out."""
        matrix = values["matrix"] if values["method"] in ("auto", "cdi") else None
        return self._method.read(values, eigenvectors=values["eigenvectors"] or None, matrix=matrix)

    def shown(self, usual: Communities, is_automatic: bool) -> list[Any]:
        """`usual` is the result at the method's own number of communities."""
        assert usual.hierarchy is not None
        fewest, most = usual.hierarchy.fewest, usual.hierarchy.most
        return [
            f"Automatic: {usual.count:,}",
            usual.count,
            fewest,
            most,
            f"From {fewest:,} to {most:,}" if fewest < most else "There is no other level",
            f"Eigenvectors y = {usual.axes.count}" + (", automatic" if is_automatic else ""),
            f"Automatic: {MATRICES[usual.axes.matrix]}",
            usual.method != "cdi",
        ]


def headline(found: Communities) -> list[Any]:
    """How many communities there are, who leads, and which method ran."""
    count = html.Strong(counted(found.count, "community", "communities"))
    return [html.P([count, f". {found.leadership}"]), hint(found.description)]


def split_offers(page: Page, reference: str, ways: list[tuple[CommunityParameters, int]]) -> list[Any]:
    """Links to the settings that split a network which came out as one community."""
    if not ways:
        return [hint("No other setting splits it.")]
    links = [
        html.Li(dcc.Link(describe_way(way, count), page.link(network=reference, **asdict(way))))
        for way, count in ways
    ]
    return [hint("It is one community. These split it:"), html.Ul(links, className="notes")]
