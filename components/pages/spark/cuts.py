"""The Minimum cut tab: a given partition beside the Fiedler split."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.text import counted, listed
from analysis.spark.definitions import INDICES
from analysis.spark.profiles import CutStudy, study_cut
from analysis.spark.restated import RESTATES
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.spark_walks import fiedler_figure
from components.pages.spark.controls import HEIGHT, NETWORK, TABS, WALK
from components.pages.spark.partition import RULE, indices_command
from components.scene.walks import partition_scene
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard

FINDING = Finding("spark-cut-finding")
SUMMARY = Panel("spark-cut-summary")
CUT = Job[CutStudy]("spark-cut")
REPEAT = Repeat("spark-cut-repeat", CUT, indices_command)
PICTURE = NetworkView(
    "spark-sides",
    "The partition",
    "Nodes are coloured by their side in the chosen partition. The larger ones are those that the minimum "
    "cut puts on the other side.",
)
VECTOR = FigureCard(
    "spark-fiedler",
    "Fiedler vector",
    "The eigenvector of the second smallest eigenvalue of $(\\Gamma + \\Gamma^T)/2$. Its signs give the "
    "minimum cut, as the paper calls it: an approximation to the smallest normalised cut.\n\n"
    "Colours are the chosen partition. If the two agree, each colour keeps to its own side of zero.",
)
CONTRASTS = TableCard(
    "contrasts",
    "Index by index",
    "The indices that depend on the partition, for the chosen one and for the minimum cut. The contrast is "
    "$(\\text{minimum} - \\text{given}) / (\\text{minimum} + \\text{given})$, and 0 where they agree.",
)
NODES = TableCard(
    "sides",
    "Sides",
    "Nodes on which the two partitions differ come first, tinted. The CSV can be used as a partition file, "
    "but a file counts as fixed in advance: to test a community or the minimum cut, choose it as such.",
    {"Group": "The side in the chosen partition."},
)


def content() -> list[Any]:
    return [
        CUT.layout(),
        row(PICTURE.layout(HEIGHT), VECTOR.layout(HEIGHT)),
        row(CONTRASTS.layout("435px"), NODES.layout("435px")),
    ]


TABS.runs("cut", CUT, NETWORK, RULE, WALK)(lambda *arguments: Task(study_cut, *arguments))


PICTURE.shows(CUT)(lambda result: partition_scene(result.value))


@callback(VECTOR, FINDING, SUMMARY, CUT)
def draw(result: TaskResult[CutStudy]) -> tuple[go.Figure, tuple[str, str], Any]:
    study = result.value
    found, labels = study.comparison, study.divided.network.labels
    finding = (
        f"The minimum cut parts {counted(found.minimum_in_a.sum(), 'node')} from the other "
        f"{(~found.minimum_in_a).sum():,}.",
        "Choose another partition to compare the two.",
    )
    if study.divided.in_a is not None:
        names = [labels[node] for node in found.differing]
        relation = (
            f"differs from the minimum cut on {counted(len(names), 'node')}"
            if names
            else "is the minimum cut"
        )
        which = f"{listed(names, 3)}. " if names else ""
        finding = f"This partition {relation}.", f"{which}Cosine similarity {found.cosine:.3f}."
    return fiedler_figure(study), finding, notes_list(study.notes)


@CONTRASTS.shows(CUT)
def list_contrasts(result: TaskResult[CutStudy]) -> pd.DataFrame:
    found = result.value.comparison
    keys = [key for key in INDICES if key in found.given and key not in RESTATES]
    values = [(found.given[key], found.minimum[key], found.contrast(key)) for key in keys]
    table = pd.DataFrame(
        values, [INDICES[key].title for key in keys], ["Given", "Minimum cut", "Contrast"], float
    )
    return table.reset_index(names="Index")


@NODES.shows(CUT)
def list_sides(result: TaskResult[CutStudy]) -> pd.DataFrame:
    study = result.value
    found = study.comparison
    columns = {"Group": np.where(found.in_a, "A", "B"), "Minimum cut": np.where(found.minimum_in_a, "A", "B")}
    table = pd.DataFrame({"Node": study.divided.network.labels, **columns, "Fiedler": study.fiedler})
    table = table.iloc[np.argsort(found.in_a == found.minimum_in_a, kind="stable")]
    table.attrs["marked"] = found.differing.tolist()
    return table
