"""The controls that several tabs share."""

from dataclasses import dataclass
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, ctx, html

from analysis.core.parameters import Parameters, parameter
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES, PRESETS
from analysis.spark.null_choice import AUTOMATIC
from analysis.spark.nulls import NULL_MODELS
from analysis.spark.profiles import SparkParameters
from components.widgets.callbacks import callback
from components.widgets.forms import Form, options
from components.widgets.network_picker import NetworkPicker
from components.widgets.page import View, chosen_list, folded, hint
from components.widgets.tabbed import Tabbed
from components.widgets.unfolding import Unfolding

HEIGHT = "max(380px, 100vh - 176px)"

TABS = Tabbed(
    "spark-tabs",
    {
        "radar": "Radar",
        "cut": "Minimum cut",
        "thresholds": "Thresholds",
        "groups": "Groups",
        "walk": "Random walk",
        "laplacians": "Laplacians",
    },
)


@dataclass(frozen=True)
class NullChoices(Parameters):
    null_models: str = parameter(
        AUTOMATIC,
        "Null models",
        "Random counterparts keep the number of edges and their weights. The others also keep every degree, "
        "or how weights depend on distance. Automatic is distance on a scalp or in a brain, and the first "
        "two elsewhere.",
        choices={AUTOMATIC: "Automatic", **NULL_MODELS, "random-rewired": "Random and rewired"},
    )
    nulls: int | None = parameter(
        None,
        "Null networks of each kind",
        "By default 99 for a small network, fewer for larger ones, and none for the largest.",
        low=2,
        high=10_000,
        unset="Automatic",
    )

    @property
    def models(self) -> tuple[str, ...]:
        return ("random", "rewired") if self.null_models == "random-rewired" else (self.null_models,)


NETWORK = NetworkPicker("spark-network")
MEMBERS = {name: Input(f"spark-{name}", "value") for name in ("first", "second")}
KEYS = Input("spark-indices", "value")
WALK = Form("spark", SparkParameters)
NULLS = Form("spark", NullChoices)
RESTATED = Unfolding("spark-restated")
REMEMBERED = {
    "network": NETWORK.remembered,
    "tab": TABS.open,
    "indices": KEYS,
    "restated": RESTATED.inputs,
    **WALK.inputs,
    **NULLS.inputs,
}

_PRESETS = {"spark-fig-6": ("Fig. 6", PRESETS["fig-6"]), "spark-fig-9": ("Fig. 9", PRESETS["fig-9"])}


def index_tools(view: View) -> list[Any]:
    keys = [key for key in dict.fromkeys(chosen_list(view, "indices", PRESETS["fig-6"])) if key in INDICES]
    titles = {key: definition.title for key, definition in INDICES.items()}
    buttons = [
        dmc.Button(name, id=id, variant="default", size="compact-xs") for id, (name, _) in _PRESETS.items()
    ]
    picker = dmc.MultiSelect(id=KEYS.component_id, label="Indices to draw", data=options(titles), value=keys)
    return [
        html.Div([html.Span("Indices as in", className="hint"), *buttons], className="presets"),
        folded("Choose other indices", picker, RESTATED.layout(view)),
    ]


@callback(Output(KEYS.component_id, "value"), *(Input(id, "n_clicks") for id in _PRESETS), on_load=False)
def use_preset(*_: int | None) -> tuple[str, ...]:
    return _PRESETS[ctx.triggered_id][1]


def null_hint(count: int) -> html.P | None:
    """Where there are none, or too few, the result's notes say so."""
    if 1 / (count + 1) > LEVEL:
        return None
    return hint(f"With {count:,} null networks, the smallest possible p is {1 / (count + 1):.2g}.")
