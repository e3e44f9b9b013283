"""The Groups tab: two groups of networks, and a permutation test."""

import re
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, html
from dash.exceptions import PreventUpdate

from analysis.core.errors import UserError
from analysis.core.text import listed
from analysis.generators.examples import recipe
from analysis.spark.definitions import INDICES
from analysis.spark.groups import GroupParameters
from analysis.spark.profiles import GroupStudy, compare_groups
from analysis.spark.significance import LEVEL
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.radar import radar_figure, sample_line
from components.charts.spark_statistics import GROUP_COLOURS, group_figure
from components.pages.spark.controls import (
    HEIGHT,
    KEYS,
    MEMBERS,
    TABS,
    WALK,
)
from components.pages.spark.partition import RULE
from components.widgets.callbacks import Panel, callback, combined
from components.widgets.cards import FigureCard
from components.widgets.forms import Form
from components.widgets.job import Job
from components.widgets.network_picker import networks_picker
from components.widgets.page import View, aria, chosen_list, hint, notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

EXAMPLE = [
    [recipe("two-cluster", within_ratio=ratio, seed=first + number) for number in range(8)]
    for ratio, first in ((0.75, 1), (0.7, 9))
]
EXAMPLE_NOTE = "An example: eight generated networks with ρ = 0.75 against eight with ρ = 0.7."
TESTING = Form("spark", GroupParameters)
REMEMBERED = MEMBERS | TESTING.inputs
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


def tools(view: View) -> list[Any]:
    pickers = []
    for number, (name, control) in enumerate(MEMBERS.items(), start=1):
        label = aria(label=f"Fill group {number} with the networks whose names contain")
        pickers += [
            networks_picker(control, f"Group {number}", chosen_list(view, name), "Choose networks"),
            dmc.TextInput(
                id=f"spark-{name}-search", placeholder="or all whose names contain…", debounce=True, **label
            ),
        ]
    return [*pickers, TESTING.layout(view)]


def content() -> list[Any]:
    return [
        TEST.layout(),
        row(RADAR.layout(HEIGHT), POINTS.layout(HEIGHT)),
        TABLE.layout("600px"),
        VALUES.layout(),
    ]


def fill_by_name(text: str | None) -> list[str]:
    """In the order of their names, with 2 before 10, so that two sessions pair up by subject."""
    if not text or not text.strip():
        raise PreventUpdate
    found = [entry for entry in workspace().entries() if text.strip().casefold() in entry.name.casefold()]
    if not found:
        raise UserError(f"None of your networks has “{text}” in its name.")
    found.sort(key=lambda entry: re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.name.casefold()))
    return [entry.reference for entry in found]


for _name, _control in MEMBERS.items():
    _search = Input(f"spark-{_name}-search", "value")
    callback(Output(_control.component_id, "value"), _search, on_load=False)(fill_by_name)


def _groups(testing: GroupParameters, *own: list[str]) -> list[list[StoredNetwork]]:
    """The example, until a network is chosen."""
    first, second = own if any(own) else EXAMPLE
    if shared := [workspace().title(reference) for reference in first if reference in second]:
        raise UserError(f"A network can be in only one group, and these are in both: {listed(shared)}.")
    testing.check_sizes(len(first), len(second))
    return [[StoredNetwork(reference) for reference in group] for group in (first, second)]


GROUPS = combined(_groups, TESTING, *MEMBERS.values())


def example_note(result: TaskResult[Any]) -> html.P | None:
    return hint(EXAMPLE_NOTE) if result.references == EXAMPLE[0] + EXAMPLE[1] else None


def _names(result: TaskResult[GroupStudy]) -> list[list[str]]:
    size = len(result.value.test.first)
    return [list(result.sources[:size]), list(result.sources[size:])]


@TABS.runs("groups", TEST, GROUPS, RULE, WALK, TESTING)
def test(groups: list[list[StoredNetwork]], *settings: Any) -> Task[GroupStudy]:
    return Task(compare_groups, *groups, *settings)


@callback(RADAR, POINTS, SUMMARY, TEST, KEYS)
def draw(result: TaskResult[GroupStudy], keys: list[str]) -> tuple[go.Figure, go.Figure, list[Any]]:
    study = result.value
    found = study.test
    lines = [
        sample_line(f"Group {number} ({len(rows)} networks)", rows, colour, 0.5)
        for number, rows, colour in zip((1, 2), (found.first, found.second), GROUP_COLOURS, strict=True)
    ]
    corrected = found.statistics["Corrected p"].dropna()
    how = (
        f"all {found.relabellings:,} labellings"
        if found.exact
        else f"{found.relabellings - 1:,} permutations"
    )
    verdict = html.Strong(f"{(corrected <= LEVEL).sum()} of {corrected.size} indices differ")
    summary = [
        html.P([verdict, f" after correction, over {how}."]),
        example_note(result),
    ]
    points = group_figure(found, keys, _names(result), result.given(GroupParameters).paired)
    return radar_figure(lines, keys), points, [*summary, notes_list(study.notes)]


@TABLE.shows(TEST)
def list_tests(result: TaskResult[GroupStudy]) -> pd.DataFrame:
    statistics = result.value.test.statistics
    table = statistics.rename(index=lambda key: INDICES[key].title).reset_index(names="Index")
    table.attrs["marked"] = table.index[table["Corrected p"] <= LEVEL].tolist()
    return table


@VALUES.shows(TEST)
def list_values(result: TaskResult[GroupStudy]) -> pd.DataFrame:
    found = result.value.test
    members = [
        (group + 1, number + 1, name) for group in (0, 1) for number, name in enumerate(_names(result)[group])
    ]
    values = pd.DataFrame(
        np.vstack([found.first, found.second]), columns=[index.title for index in INDICES.values()]
    )
    return pd.DataFrame(members, columns=["Group", "Number", "Network"]).join(values)
