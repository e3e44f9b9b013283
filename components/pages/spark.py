"""SPARK: the current network's indices against random counterparts."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.spark.definitions import INDICES
from analysis.spark.nulls import NullParameters, compare_with_nulls
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.radar import RadarLine, null_line, radar_figure
from components.widgets.cards import FigureCard
from components.widgets.forms import Form
from components.widgets.job import Job, result_of
from components.widgets.network_picker import network_picker
from components.widgets.page import Page, View, hint, notes_list, row, workbench
from components.widgets.session import workspace
from components.widgets.tables import TableCard

NETWORK = "spark-network"
NOTES = "spark-notes"
FORM = Form("spark", NullParameters)
COMPARISON = Job("spark-comparison")
RADAR = FigureCard(
    "spark-radar",
    "SPARK radar",
    "Each axis is one index, on its own scale. The band holds 95% of the random counterparts, so a point "
    "outside it is structure that chance does not give. Hover on an axis's name for its meaning.",
)
TABLE = TableCard("indices", "Indices")
SHOWN = (
    "normalized_cut",
    "normalized_association",
    "algebraic_connectivity",
    "relaxation_time",
    "edge_measure",
)


def layout(view: View) -> html.Div:
    tools = [network_picker(NETWORK, view), FORM.layout(view), html.Div(id=NOTES)]
    height = "max(380px, 100vh - 120px)"
    return workbench(
        tools, COMPARISON.layout(), row(RADAR.layout(height), TABLE.layout(height), columns="3fr 2fr")
    )


PAGE = Page("/spark", "SPARK", "Compare a network's cuts and random walk with chance.", 50, layout)
PAGE.remembers(network=Input(NETWORK, "value"), **FORM.inputs)


@COMPARISON.runs(Input(NETWORK, "value"), FORM.inputs)
def compare(reference: str, values: dict[str, Any]) -> tuple[Task, dict[str, Any]]:
    task = Task(compare_with_nulls, StoredNetwork(reference), FORM.read(values))
    return task, {"name": workspace().title(reference)}


@callback(RADAR.figure, Output(NOTES, "children"), COMPARISON.done)
def draw(done: dict[str, Any]) -> tuple[go.Figure, Any]:
    comparison = result_of(done)
    observed = comparison.observed
    lines = [RadarLine(done["name"], observed.values), null_line("Random counterparts", comparison)]
    sides = (
        f"The Fiedler partition has sides of {observed.in_a.sum():,} and {(~observed.in_a).sum():,} nodes."
    )
    reasons = [f"{INDICES[key].title} is undefined. {why}" for key, why in observed.undefined.items()]
    return radar_figure(lines, SHOWN), [hint(sides), notes_list([*observed.notes, *reasons])]


@TABLE.shows(COMPARISON.done)
def list_indices(done: dict[str, Any]) -> pd.DataFrame:
    comparison = result_of(done)
    means = null_line("", comparison).values
    rows = [(index.title, comparison.observed[key], means.get(key)) for key, index in INDICES.items()]
    return pd.DataFrame(rows, columns=["Index", "Value", "Random mean"])
