"""The Thresholds tab: whether a finding survives thinning the network."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.experiments.spark_sweeps import SweepParameters, sweep_against_nulls, sweep_groups
from analysis.spark.nulls import NULL_MODELS
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.spark_statistics import GROUP_COLOURS, NULL_COLOURS, sweep_figure
from components.pages.spark import groups, scripts, sides
from components.pages.spark.controls import HEIGHT, KEYS, NETWORK, NULLS, TABS, WALK, Done, null_hint
from components.widgets.cards import FigureCard
from components.widgets.forms import Form, select
from components.widgets.job import Job, result_of
from components.widgets.page import View, chosen, folded, hint, notes_list, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

SUBJECTS = {"network": "This network with chance", "groups": "Group 1 with group 2"}
SUBJECT = Input("spark-sweep-subject", "value")
RANGE = Form("spark-sweep", SweepParameters)
REMEMBERED = {"sweep": SUBJECT, **RANGE.inputs}
SUMMARY = "spark-sweep-summary"
SWEEP = Job("spark-sweep")
REPEAT = Repeat("spark-sweep-repeat")
CURVES = FigureCard(
    "spark-sweep-curves",
    "Indices across density thresholds",
    "At each density, only the strongest edges are kept: the share of all $n(n-1)$ possible ones. A band "
    "holds 95% of the null networks, or of a group. A filled marker has a corrected p of 0.05 or less at "
    "that density. With both kinds of null chosen, the sweep uses the random counterparts.\n\n"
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


def results() -> list[Any]:
    return [section("Result", html.Div(id=SUMMARY)), REPEAT.layout()]


def content() -> list[Any]:
    return [SWEEP.layout(), CURVES.layout(HEIGHT), VERDICTS.layout("600px"), VALUES.layout()]


@TABS.runs(
    "thresholds", SWEEP, NETWORK, REMEMBERED, groups.REMEMBERED, sides.INPUTS, WALK.inputs, NULLS.inputs
)
def sweep(
    reference: str, own: Done, members: Done, division: Done, walk: Done, nulls: Done
) -> tuple[Task, Done]:
    settings = sides.read(reference, division), WALK.read(walk, density=None), RANGE.read(own)
    if own["sweep"] == "groups":
        both, testing, facts = groups.read(members)
        task, reference = Task(sweep_groups, *both, *settings, testing), both[0][0].reference
        facts |= {"lines": ["Group 1", "Group 2"], "colours": GROUP_COLOURS}
    else:
        choices = NULLS.read(nulls)
        model = choices.models[0]
        task = Task(sweep_against_nulls, StoredNetwork(reference), *settings, model, choices.nulls)
        names = [workspace().title(reference), NULL_MODELS[model].title]
        facts = {"lines": names, "colours": [GROUP_COLOURS[0], NULL_COLOURS[model]], "model": model}
    return task, scripts.facts(reference, settings[1], settings[0]) | facts | {"range": repr(settings[2])}


@callback(CURVES.figure, Output(SUMMARY, "children"), SWEEP.done, KEYS)
def draw(done: Done, keys: list[str]) -> tuple[go.Figure, list[Any]]:
    found = result_of(done)
    findings = found.verdicts().loc[keys].groupby("Finding")["Index"].agg(", ".join)
    summary = [html.P([html.Strong(finding), f": {names}."]) for finding, names in findings.items()]
    if "model" in done or done["example"]:
        summary.append(null_hint(found.samples[1].shape[1]) if "model" in done else hint(groups.EXAMPLE_NOTE))
    return sweep_figure(found, keys, done["lines"], done["colours"]), [*summary, notes_list(found.notes)]


@VERDICTS.shows(SWEEP.done)
def list_verdicts(done: Done) -> pd.DataFrame:
    return result_of(done).verdicts()


@VALUES.shows(SWEEP.done)
def list_values(done: Done) -> pd.DataFrame:
    return result_of(done).table()


@REPEAT.shows(SWEEP.done)
def repeat(done: Done) -> Lines:
    count = result_of(done).samples[1].shape[1]
    module, settings = (
        "analysis.experiments.spark_sweeps import SweepParameters",
        "sides, parameters, {range}",
    )
    if "model" in done:
        code = f"result = sweep_against_nulls(network, {settings}, {{model!r}}, {count})"
        return scripts.lines(done, [f"{module}, sweep_against_nulls"], code)
    code = f"{groups.GROUP_CODE}result = sweep_groups(first, second, {settings}, testing)"
    return scripts.lines(done, [f"{module}, sweep_groups", groups.GROUP_IMPORT], code)
