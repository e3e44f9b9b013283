"""The switch that shows the indices which only restate another."""

from collections.abc import Callable, Iterable

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, html

from analysis.spark.restated import distinct_keys
from components.widgets.callbacks import Source
from components.widgets.page import View

Keys = Callable[[Iterable[pd.Series]], list[str]]
ABOUT = (
    "Each cross-flow is half of the edge measure. The relaxation time and the inverse second eigenvalue "
    "follow from the spectral gap. They are left out, unless their finding differs."
)


class Unfolding(Source[Keys]):
    """As a source, it gives the function from some findings by index to the keys of those to show."""

    def __init__(self, id: str) -> None:
        self.inputs = Input(id, "checked")

    def read(self, raw: bool) -> Keys:
        return (lambda findings: list(next(iter(findings)).index)) if raw else distinct_keys

    def layout(self, view: View) -> dmc.Switch:
        label = html.Span("Show restated indices", title=ABOUT, className="explained")
        return dmc.Switch(id=self.inputs.component_id, label=label, checked=view.get("restated") == "True")
