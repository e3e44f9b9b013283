"""Choosing two scans, and showing which of their communities match."""

from dataclasses import replace
from typing import Any

from dash import Input, Output, State, ctx, html

from analysis.brain.matching import THRESHOLDS
from analysis.brain.measures import MATCHINGS, CompareParameters, measure_title
from analysis.brain.pairs import ScanPair, compare_scans
from analysis.brain.scans import Scan
from analysis.core.result import Result
from analysis.workspace.cohorts import Cohort
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import ResultsFolder, Task
from components.pages.identify import layout as page
from components.pages.identify.cohort import COHORT, MEASURE, scan_names
from components.scene.brains import pair_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback, combined
from components.widgets.cards import Pick
from components.widgets.forms import grouped_options
from components.widgets.page import hint
from components.widgets.session import workspace

PICKERS = (page.FIRST, page.SECOND)


def matching_for(measure: str | None) -> str:
    """The measures that have no communities of their own show CDI's."""
    return measure if measure in MATCHINGS else "matching"


@callback(
    *(Output(id, end) for end in ("value", "data") for id in PICKERS),
    COHORT,
    page.HEAT_MAP.picked,
    page.IDENTIFYING.held.inputs,
    *(State(id, "value") for id in PICKERS),
)
def choose_pair(cohort: Cohort, cell: Pick | None, identified: str | None, *pair: str | None) -> list[Any]:
    own = {file: file for file in cohort.table.files}
    kept = {entry.reference: entry.name for entry in workspace().entries()}
    if ctx.triggered_id == page.HEAT_MAP.picked.component_id and cell and "point" in cell:
        firsts, seconds = scan_names(page.IDENTIFYING.read(identified))
        row, column = divmod(cell["point"], len(firsts))
        pair = (firsts[row], seconds[column])
    if not all(name in own | kept for name in pair):
        pair = (*own, None, None)[:2]
    choices = grouped_options({"This cohort": own, "Your networks": kept})
    return [*pair, choices, choices]


@page.PAIRING.runs([Input(id, "value") for id in PICKERS], COHORT, page.FORM)
def compare_pair(names: list[str], cohort: Cohort, parameters: CompareParameters) -> Task[ScanPair] | None:
    kept = {
        entry.reference: Scan(workspace().network_path(entry.reference), entry.name)
        for entry in workspace().entries()
    }
    scans, names = {**cohort.origins, **kept}, names if any(names) else list(cohort.table.files[:2])
    pair = [scans[name] for name in names if name in scans]
    reads = [name if name in kept else cohort.key for name in names]
    return Task(compare_scans, *pair, parameters, ResultsFolder(), reads=reads) if len(pair) == 2 else None


def _named_after_scans(result: TaskResult[ScanPair]) -> TaskResult[ScanPair]:
    return replace(result, sources=[scan.name for scan in result.task.parts(Scan)])


PAIR = combined(_named_after_scans, page.PAIRING)


@page.OVERLAY.shows(PAIR, MEASURE, Input(page.DRAWN, "value"))
def draw_pair(result: Result[ScanPair], measure: str | None, drawn: str) -> Scene:
    return pair_scene(result.value, matching_for(measure), {"first": 0, "second": 1}.get(drawn))


page.OVERLAPS.shows(PAIR, MEASURE)(
    lambda result, measure: result.value.matches[matching_for(measure)].table()
)


@callback(page.PAIR_SCORES, PAIR, MEASURE)
def list_scores(result: Result[ScanPair], measure: str | None) -> list[Any]:
    pair = result.value
    counts = ", ".join(map(str, pair.matches[matching_for(measure)].counts))
    scores = [
        html.Li(
            [
                f"{measure_title(name, pair.parameters)}: ",
                html.Strong(f"{score:,.0f}" if score > 999 else f"{score:.4g}"),
            ]
        )
        for name, score in pair.scores.items()
    ]
    levels = f"{100 * THRESHOLDS[0]:.0f} to {THRESHOLDS[-1]:.0%}"
    return [hint(f"Matches at overlaps of {levels}: {counts}."), html.Ul(scores, className="notes")]
