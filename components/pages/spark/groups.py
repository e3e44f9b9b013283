"""The Groups tab: two groups of networks, and a permutation test."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.cohorts.groups import compare_cohort
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from analysis.spark.profiles import GroupStudy, compare_groups
from analysis.spark.restated import distinct_keys
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.radar import radar_figure, sample_line
from components.charts.spark_statistics import GROUP_COLOURS, group_figure
from components.pages.spark import members
from components.pages.spark.controls import (
    HEIGHT,
    KEYS,
    RESTATED,
    TABS,
    WALK,
)
from components.pages.spark.partition import RULE
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.job import Job
from components.widgets.page import notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard
from components.widgets.unfolding import Keys

REMEMBERED = members.REMEMBERED
FINDING = Finding("spark-group-finding")
SUMMARY = Panel("spark-group-summary")
TEST = Job[GroupStudy]("spark-group-test")
REPEAT = Repeat("spark-group-repeat", TEST)
RADAR = FigureCard(
    "spark-group-radar",
    "Group means",
    "Each group's mean, in a band that holds the middle half of its networks.",
)
POINTS = FigureCard(
    "spark-group-points",
    "Each network",
    "One point a network, over the group's quartiles. Lines join pairs. A star marks a corrected p of 0.05 "
    "or less.",
)
TABLE = TableCard(
    "group-test",
    "Permutation test",
    "The group labels are shuffled, or swapped within pairs. p is the share of labellings whose $|t|$ is at "
    "least the true one's: Welch's $t$, or the paired $t$. The correction for testing twenty indices is "
    "Westfall and Young's step-down maximum.",
)
VALUES = TableCard("group-values", "Indices of each network", "In paired groups, equal numbers are a pair.")


tools = members.tools


def content() -> list[Any]:
    return [
        TEST.layout(),
        row(RADAR.layout(HEIGHT), POINTS.layout(HEIGHT), wide=True),
        TABLE.layout("490px"),
        VALUES.layout(),
        *members.table(),
    ]


@TABS.runs("groups", TEST, members.GROUPS, RULE, WALK, members.TESTING)
def test(groups: list[Any], *settings: Any) -> Task[GroupStudy]:
    return Task(compare_cohort if len(groups) == 1 else compare_groups, *groups, *settings)


@callback(RADAR, POINTS, FINDING, SUMMARY, TEST, KEYS)
def draw(result: TaskResult[GroupStudy], keys: list[str]) -> tuple[go.Figure, go.Figure, Any, Any]:
    study = result.value
    found = study.test
    lines = [
        sample_line(f"Group {number} ({len(rows)} networks)", rows, colour, 0.5)
        for number, rows, colour in zip((1, 2), (found.first, found.second), GROUP_COLOURS, strict=True)
    ]
    corrected = found.statistics["Corrected p"]
    corrected = corrected[distinct_keys([corrected <= LEVEL])].dropna()
    how = (
        f"all {found.relabellings:,} labellings"
        if found.exact
        else f"{found.relabellings - 1:,} permutations"
    )
    count = (corrected <= LEVEL).sum()
    finding = f"The groups differ on {count} of {corrected.size} indices.", f"After correction, over {how}."
    if not count:
        finding = f"No evidence that the groups differ on any of {corrected.size} indices.", finding[1]
    if found.smallest_p > LEVEL:
        finding = "Too few to test.", f"With so few networks, p can't fall below {found.smallest_p:.2g}."
    points = group_figure(found, keys, study.names, study.paired)
    return (
        radar_figure(lines, keys),
        points,
        (finding[0], f"{finding[1]} {members.example_note(result)}"),
        notes_list(study.notes),
    )


@TABLE.shows(TEST, RESTATED)
def list_tests(result: TaskResult[GroupStudy], shown: Keys) -> pd.DataFrame:
    statistics = result.value.test.statistics
    statistics = statistics.loc[shown([statistics["Corrected p"] <= LEVEL])]
    table = statistics.rename(index=lambda key: INDICES[key].title).reset_index(names="Index")
    table.attrs["marked"] = table.index[table["Corrected p"] <= LEVEL].tolist()
    return table


@VALUES.shows(TEST)
def list_values(result: TaskResult[GroupStudy]) -> pd.DataFrame:
    found = result.value.test
    networks = [
        (group + 1, number + 1, name)
        for group in (0, 1)
        for number, name in enumerate(result.value.names[group])
    ]
    values = pd.DataFrame(
        np.vstack([found.first, found.second]), columns=[index.title for index in INDICES.values()]
    )
    return pd.DataFrame(networks, columns=["Group", "Number", "Network"]).join(values)
