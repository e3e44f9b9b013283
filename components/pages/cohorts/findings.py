"""Drawing what was found, at the level of networks, of nodes and of pairs."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Output, ctx, no_update
from dash.exceptions import PreventUpdate

from analysis.cohorts.findings import Findings
from analysis.cohorts.measures import MEASURES
from analysis.cohorts.run import AUTOMATIC, CohortRun
from analysis.cohorts.simulated import NOTE
from analysis.core.network import Network
from analysis.core.result import Argument
from analysis.spark.profiles import Sides
from analysis.spark.restated import RESTATES
from analysis.spark.side_names import name_of_sides
from analysis.workspace.results import TaskResult
from components.charts.cohort_maps import alignment_figure, is_on_scalp, nodes_figure
from components.charts.cohorts import groups_radar, measures_figure, subjects_figure
from components.pages.cohorts import layout as page
from components.scene.cohorts import effects_scene, has_brain, node_rows
from components.scene.scene import Scene
from components.widgets.callbacks import as_source, callback, combined
from components.widgets.forms import options
from components.widgets.page import hint, notes_list
from components.widgets.session import workspace

_HEADINGS = {
    "measure": "Measure",
    "band": "Band",
    "node": "Node",
    "other_node": "Paired with",
    "corrected_p": "Corrected p",
    "effect": "Effect",
    "low": "95% from",
    "high": "95% to",
    "p": "p",
    "n": "n",
}


def named_after_cohort(result: TaskResult[Findings]) -> TaskResult[Findings]:
    """Downloads carry the cohort's name and the tested column, rather than every file."""
    key = result.task.sources[0]
    upload = workspace().uploads.get(key)
    tested = Argument("test", "Test", result.value.design.column)
    sides = result.given(Sides)
    partition = Argument("partition", "Partition", name_of_sides(sides), sides == AUTOMATIC)
    others = (one for one in result.settings if one.name not in ("test", "level", *vars(sides)))
    settings = [tested, partition, *others]
    return replace(result, sources=[upload.title if upload else page.COHORT.built_in[key]], settings=settings)


@dataclass(frozen=True, eq=False)
class ChosenTest:
    """`row` is the clearest of the tests that fit what the user has chosen."""

    result: TaskResult[Findings]
    row: int

    @classmethod
    def of(cls, result: TaskResult[Findings], chosen: dict[str, str | None]) -> "ChosenTest":
        findings = result.value
        tests = findings.strongest_first(restated=chosen.get("network_measure") in RESTATES)
        wanted = [(["band"], chosen["band"]), (["measure"], chosen.get(f"{findings.level}_measure"))]
        ends = [name for name in ("node", "other_node") if name in tests]
        for columns, value in (*wanted, *((ends, chosen[name]) for name in ends)):
            fitting = tests[(tests[columns] == value).any(axis=1)]
            tests = fitting if len(fitting) else tests
        return cls(named_after_cohort(result), int(tests.index[0]))

    @property
    def findings(self) -> Findings:
        return self.result.value

    @property
    def run(self) -> CohortRun:
        return self.result.part("run").value

    @property
    def layout(self) -> Network:
        assert self.run.layout
        return self.run.layout

    @property
    def is_in_brain(self) -> bool:
        return has_brain(self.layout) and not is_on_scalp(self.layout)


SHOWN = {level: combined(ChosenTest.of, job, page.SHOWN) for level, job in page.TESTING.items()}


def _verdict(result: TaskResult[Findings]) -> tuple[str, str]:
    findings = result.value
    example = ["Simulated data."] if result.task.sources[0] == page.EXAMPLE else []
    details = [
        findings.explanation,
        f"Tested {findings.design.description}.",
        *example,
        *findings.design.notes,
    ]
    return f"{findings.verdict}.", " ".join(details)


def _tests(result: TaskResult[Findings], unfolded: bool) -> pd.DataFrame:
    tests = result.value.strongest_first(unfolded)
    tests = tests.assign(measure=tests["measure"].map({key: own.title for key, own in MEASURES.items()}))
    columns = [name for name in _HEADINGS if name in tests and (name != "band" or tests["band"].any())]
    table = tests[columns].rename(columns=_HEADINGS)
    table.attrs["marked"] = result.value.significant.index.tolist()
    return table


for _level, _job in page.TESTING.items():
    callback(page.VERDICTS[_level], _job)(_verdict)
    callback(page.SUBJECTS[_level], SHOWN[_level])(lambda shown: subjects_figure(shown.findings, shown.row))
    page.TESTS[_level].shows(combined(named_after_cohort, _job), page.RESTATED.inputs)(_tests)


@callback(page.EFFECTS, page.RADAR, SHOWN["network"], page.RADAR_KEYS, page.RESTATED.inputs)
def draw_networks(shown: ChosenTest, keys: list[str], unfolded: bool) -> tuple[go.Figure, go.Figure]:
    band = shown.findings.tests.loc[shown.row, "band"]
    return measures_figure(shown.findings, shown.row, unfolded), groups_radar(shown.findings, band, keys)


@callback(page.NOTES, page.TESTING["network"])
def list_notes(result: TaskResult[Findings]) -> Any:
    run = result.part("run").value
    example = [NOTE] if result.task.sources[0] == page.EXAMPLE else []
    return notes_list([*example, *run.table.mismatches, *run.notes, *result.value.notes]) or hint(
        "Nothing to remark."
    )


@callback(page.NODES, Output(page.NODE_FRAME, "hidden"), SHOWN["node"])
def draw_nodes(shown: ChosenTest) -> tuple[go.Figure, bool]:
    return nodes_figure(shown.findings, shown.layout, shown.row), shown.is_in_brain


@page.BRAIN.shows(SHOWN["node"])
def draw_brain(shown: ChosenTest) -> Scene | None:
    return effects_scene(shown.findings, shown.layout, shown.row) if shown.is_in_brain else None


@callback(page.PAIRS, SHOWN["pair"])
def draw_pairs(shown: ChosenTest) -> go.Figure:
    return alignment_figure(shown.findings, shown.layout, shown.row)


_LISTED = ("band", "node", "other_node")


@callback(
    *(Output(page.SHOWN[name].component_id, "data") for name in _LISTED),
    Output(page.BAND_TOOLS, "hidden"),
    page.RUNNING,
)
def offer_bands_and_nodes(result: TaskResult[CohortRun]) -> list[Any]:
    run = result.value
    nodes = options({label: label for label in run.layout.labels} if run.layout else {})
    return [options({band: band for band in run.bands if band}), nodes, nodes, len(run.bands) < 2]


_PICKS = {
    "network": [page.EFFECTS.picked, page.TESTS["network"].clicked],
    "node": [page.NODES.picked, page.BRAIN.picked, page.TESTS["node"].clicked],
    "pair": [page.PAIRS.picked, page.TESTS["pair"].clicked],
}


@callback(
    *(Output(control.component_id, "value") for control in page.SHOWN.values()),
    _PICKS,
    {level: job.held.inputs for level, job in page.TESTING.items()},
    as_source(page.SHOWN).held,
    on_load=False,
)
def choose_test(_: Any, done: dict[str, str | None], chosen: dict[str, str | None]) -> list[Any]:
    """A click on a picture or a table sets the controls."""
    event = ctx.triggered[0]["value"] or {}
    level = next(
        level for level, own in _PICKS.items() if ctx.triggered_id in [one.component_id for one in own]
    )
    if (place := event.get("rowId", event.get("point"))) is None:
        raise PreventUpdate
    shown = ChosenTest.of(page.TESTING[level].read(done[level]), chosen)
    is_in_brain = ctx.triggered_id == page.BRAIN.picked.component_id
    tests = node_rows(shown.findings, shown.row) if is_in_brain else shown.findings.tests
    test = tests.iloc[int(place)].rename({"measure": f"{level}_measure"})
    return [(test[name] or None) if name in test else no_update for name in page.SHOWN]
