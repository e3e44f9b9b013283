"""The controls that say how to find communities."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, html

from analysis.communities.cdi import MAX_EIGENVECTORS
from analysis.communities.levels import Level
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import MATRICES
from analysis.workspace.results import TaskResult
from components.widgets.callbacks import Source, callback
from components.widgets.forms import Form
from components.widgets.network_picker import NetworkPicker
from components.widgets.page import View, chosen_number

SETTINGS = tuple(asdict(CommunityParameters()))
AUTOMATIC = 0
"""The slider's place for a number of eigenvectors that the method chooses."""


class CommunitySettings(Source[CommunityParameters]):
    """The controls show what `job` chose wherever they are left on automatic."""

    def __init__(self, id: str, picker: NetworkPicker, job: Source[Any]) -> None:
        self.slider = f"{id}-eigenvectors"
        self._method, self._level, self._matrix = (
            Form(form_id, CommunityParameters, only=[name])
            for form_id, name in ((id, "method"), (f"{id}-level", "communities"), (id, "matrix"))
        )
        self.inputs = self._method.inputs | self._level.inputs | self._matrix.inputs
        self.inputs["eigenvectors"] = Input(self.slider, "value")
        level, matrix = (self.inputs[name].component_id for name in ("communities", "matrix"))
        callback(Output(level, "value"), picker, on_load=False)(lambda _: "")
        callback(
            *(Output(level, name) for name in ("placeholder", "startValue", "min", "max", "description")),
            Output(f"{self.slider}-label", "children"),
            Output(matrix, "placeholder"),
            Output(f"{self.slider}-matrix", "hidden"),
            job,
        )(_chosen)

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

    def read(self, raw: Mapping[str, Any]) -> CommunityParameters:
        """The matrix is hidden for the methods that have no use for it, and is then left out."""
        matrix = raw["matrix"] if raw["method"] in ("auto", "cdi") else None
        return self._method.read({**raw, "eigenvectors": raw["eigenvectors"] or None, "matrix": matrix})


def _chosen(result: TaskResult[Level]) -> list[Any]:
    found, usual = result.value.communities, result.value.usual_count
    assert found.hierarchy is not None
    fewest, most = found.hierarchy.fewest, found.hierarchy.most
    is_automatic = result.given(CommunityParameters).eigenvectors is None
    return [
        f"Automatic: {usual:,}",
        usual,
        fewest,
        most,
        f"From {fewest:,} to {most:,}" if fewest < most else "There is no other level",
        f"Eigenvectors y = {found.axes.count}" + (", automatic" if is_automatic else ""),
        f"Automatic: {MATRICES[found.axes.matrix]}",
        found.method != "cdi",
    ]
