"""The Thresholds tab: whether a finding survives thinning the network."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from dash import Input, html

from analysis.cohorts.groups import sweep_cohort
from analysis.spark.nulls import NULL_MODELS
from analysis.spark.sweeps import ThresholdParameters, ThresholdSweep, sweep_against_nulls, sweep_groups
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.spark_statistics import GROUP_COLOURS, NULL_COLOURS, sweep_figure
from components.pages.spark import members
from components.pages.spark.controls import (
    HEIGHT,
    KEYS,
    NETWORK,
    NULLS,
    RESTATED,
    TABS,
    WALK,
    NullChoices,
    null_hint,
)
from components.pages.spark.partition import RULE
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, select
from components.widgets.job import Job
from components.widgets.page import View, chosen, folded, notes_list
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard
from components.widgets.unfolding import Keys

SUBJECTS = {"network": "This network with chance", "groups": "Group 1 with group 2"}
SUBJECT = Input("spark-sweep-subject", "value")
RANGE = Form("spark-sweep", ThresholdParameters)
REMEMBERED = {"sweep": SUBJECT, **RANGE.inputs}
FINDING = Finding("spark-sweep-finding")
SUMMARY = Panel("spark-sweep-summary")
SWEEP = Job[ThresholdSweep]("spark-sweep")
REPEAT = Repeat("spark-sweep-repeat", SWEEP)
CURVES = FigureCard(
    "spark-sweep-curves",
    "Indices across density thresholds",
    "At each density, only the strongest edges are kept: the share of all $n(n-1)$ possible ones. A band "
    "holds 95% of the null networks, or of a group. A filled marker has a corrected p of 0.05 or less at "
    "that density. Where the radar has two kinds of null, the sweep uses the random counterparts.\n\n"
    "A finding that holds at one threshold alone is a weak one.",
)
VERDICTS = TableCard(
    "threshold-findings",
    "Does it depend on the threshold?",
    "At how many thresholds each index is significantly higher or lower than the reference: the null "
    "networks, or group 2. Each threshold is corrected for the number of indices, not of thresholds.",
)
VALUES = TableCard(
    "threshold-values",
    "Every threshold",
    "Value is the network's, or group 1's mean. Reference is the nulls' mean, or group 2's.",
)


def tools(view: View) -> list[Any]:
    return [
        select(SUBJECT.component_id, "Compare", SUBJECTS, chosen(view, "sweep", SUBJECTS)),
        folded("Range of densities", RANGE.layout(view)),
    ]


def content() -> list[Any]:
    return [SWEEP.layout(), CURVES.layout(HEIGHT), VERDICTS.layout("490px"), VALUES.layout()]


@TABS.runs(
    "thresholds", SWEEP, SUBJECT, NETWORK, NULLS, members.GROUPS.inputs, RULE, WALK.plus(density=None), RANGE
)
def sweep(
    subject: str, network: StoredNetwork, nulls: NullChoices, raw: list[Any], *settings: Any
) -> Task[ThresholdSweep]:
    """The groups are read only if they are used, as they may be refused."""
    if subject == "groups":
        groups, testing = members.GROUPS.read(raw), members.TESTING.read(raw[0])
        return Task(sweep_cohort if len(groups) == 1 else sweep_groups, *groups, *settings, testing)
    return Task(sweep_against_nulls, network, *settings, nulls.models[0], nulls.nulls)


@callback(CURVES, FINDING, SUMMARY, SWEEP, KEYS)
def draw(result: TaskResult[ThresholdSweep], keys: list[str]) -> tuple[go.Figure, tuple[str, str], list[Any]]:
    found = result.value
    findings = found.verdicts().loc[keys].groupby("Finding")["Index"].agg(", ".join)
    summary = [html.P([html.Strong(finding), f": {names}."]) for finding, names in findings.items()]
    lines, colours, note = ["Group 1", "Group 2"], list(GROUP_COLOURS), None
    if model := found.model:
        note = null_hint(found.samples[1].shape[1])
        lines, colours[1] = [result.sources[0], NULL_MODELS[model]], NULL_COLOURS[model]
    steady = np.count_nonzero(
        found.verdicts().loc[keys, ["Higher at", "Lower at"]].max(axis=1) == len(found.densities)
    )
    differ = f"{'differs' if steady == 1 else 'differ'} {'from chance' if model else 'between the groups'}"
    finding = f"Of the {len(keys)} indices drawn, {steady} {differ} at every threshold."
    return (
        sweep_figure(found, keys, lines, colours),
        (finding, members.example_note(result)),
        [*summary, note, notes_list(found.notes)],
    )


@VERDICTS.shows(SWEEP, RESTATED)
def list_verdicts(result: TaskResult[ThresholdSweep], shown: Keys) -> pd.DataFrame:
    verdicts = result.value.verdicts()
    return verdicts.loc[shown([verdicts["Higher at"] + verdicts["Lower at"]])]


VALUES.shows(SWEEP)(lambda result: result.value.table())
