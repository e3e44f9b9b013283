"""Choosing two scans, and showing which of their communities match."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, callback, ctx, html
from dash.exceptions import PreventUpdate

from analysis.brain.matching import THRESHOLDS
from analysis.brain.measures import MATCHINGS, measure_title
from analysis.brain.naming import NODES
from analysis.brain.pairs import ScanPair, compare_scans
from analysis.brain.scans import Scan
from analysis.workspace.tasks import Task
from components.figures.scans import pair_figure
from components.pages.compare import layout as page
from components.pages.compare.files import Listing, assignments, scans_by_name, summaries_folder
from components.widgets.forms import options
from components.widgets.job import result_of
from components.widgets.page import hint
from components.widgets.session import workspace

Values = dict[str, Any]
MEASURE = Input(page.MEASURE, "value")
PICKERS = (page.FIRST, page.SECOND)


def matching_for(measure: str | None) -> str:
    """The measures that have no communities of their own show CDI's."""
    return measure if measure in MATCHINGS else "matching"


@callback(
    [Output(id, end) for end in ("value", "data") for id in PICKERS],
    Input(page.ROWS, "data"),
    page.HEAT_MAP.picked,
    page.IDENTIFYING.last_done,
    [State(id, "value") for id in PICKERS],
)
def choose_pair(
    listing: Listing | None, cell: Values | None, done: Values | None, *pair: str | None
) -> list[Any]:
    if not listing:
        raise PreventUpdate
    own = {entry.file: entry.file for entry in assignments(listing) if entry.role != NODES}
    kept = {entry.reference: entry.name for entry in workspace().entries()}
    if page.ROWS not in ctx.triggered_prop_ids.values() and done and cell and "point" in cell:
        row, column = divmod(int(cell["point"]), len(done["subjects"]))
        pair = (done["first"][row], done["second"][column])
    if not all(name in own | kept for name in pair):
        pair = (*own, None, None)[:2]
    groups = {"This cohort": own, "Your networks": kept}
    choices = [{"group": title, "items": options(items)} for title, items in groups.items() if items]
    return [*pair, choices, choices]


@page.PAIRING.runs(
    [Input(id, "value") for id in PICKERS], Input(page.ROWS, "data"), page.FORM.inputs, page.READING.inputs
)
def compare_pair(
    names: list[str | None], listing: Listing | None, settings: Values, reading: Values
) -> Task | None:
    if not listing:
        return None
    scans = scans_by_name(listing, page.READING.read(reading))
    for entry in workspace().entries():
        scans[entry.reference] = Scan(workspace().network_path(entry.reference), entry.name)
    pair = [scans[name] for name in names if name in scans]
    return (
        Task(compare_scans, *pair, page.FORM.read(settings), summaries_folder()) if len(pair) == 2 else None
    )


@callback(page.OVERLAY.figure, inputs=[page.PAIRING.done, MEASURE, page.VIEWPOINT.states])
def draw_pair(done: Values, measure: str | None, viewpoint: Values) -> go.Figure:
    return pair_figure(result_of(done), matching_for(measure), **page.VIEWPOINT.look(viewpoint))


@page.OVERLAPS.shows(page.PAIRING.done, MEASURE)
def list_overlaps(done: Values, measure: str | None) -> pd.DataFrame:
    pair: ScanPair = result_of(done)
    return pair.matches[matching_for(measure)].table()


@callback(Output(page.PAIR_SCORES, "children"), page.PAIRING.done, MEASURE)
def list_scores(done: Values, measure: str | None) -> list[Any]:
    pair: ScanPair = result_of(done)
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
