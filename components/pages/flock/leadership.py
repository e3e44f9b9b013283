"""Who leads: the animals that were seen to turn first, beside those that influence predicts."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, html

from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.generators.watching import Watching
from analysis.io.tracks.tracks import Tracks
from analysis.motion.leadership import DelayParameters, ObservedLeadership, observe, predict
from analysis.motion.studies import WindowParameters, Windows, best_rule, compare_rules, sliding_windows
from analysis.motion.tables import TABLES, write_table
from analysis.motion.tracks import TrackParameters
from analysis.motion.turns import LEAST_DEGREES, Turn, find_turns
from analysis.workspace.exports import Export
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, Task
from components.charts.leadership import lead_figure, rules_figure, turn_order_figure, windows_figure
from components.pages.flock.tabs import RECORDING, VIEWS, WATCHING
from components.scripting import changed, command_line, file_argument, task_python
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard, card
from components.widgets.deferred import Deferred
from components.widgets.downloads import Download, download
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.page import View, aria, hint, link, notes_list, row, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import go_to, workspace
from components.widgets.tables import TableCard

STRETCH = Form("flock-lead", DelayParameters)
WINDOW = Form("flock-lead", WindowParameters)
TURN = Input("flock-lead-turn", "value")
CHOSEN_TABLE, EXPLORE = "flock-lead-table", "flock-lead-explore"
_UNALIGNED = "The group is too little aligned for this."
OBSERVING = Job[ObservedLeadership]("flock-observing")
COMPARING = Job[pd.DataFrame]("flock-comparing", _UNALIGNED)
SLIDING = Job[Windows]("flock-sliding")
TURNING = Job[list[Turn]]("flock-turning")
FINDING, NOTES, BEST = Finding("flock-lead-finding"), Panel("flock-lead-notes"), Panel("flock-lead-best")
OPENING = Panel("flock-lead-opening", OBSERVING)
SAVING = Download("flock-lead-save")
REPEAT = Repeat("flock-repeat-leadership")

_LEAD = (
    "With $v$ the smoothed heading, $C_{ij}(\\tau) = \\langle v_i(t) \\cdot v_j(t + \\tau) \\rangle$. If it "
    "peaks above 0.5, $j$ follows $i$ by that $\\tau$. An animal's **lead** is its mean $\\tau$ "
    "(Nagy et al. 2010)."
)
LEAD = FigureCard(
    "flock-lead",
    "Seen to lead, against placed to lead",
    f"{_LEAD} Bars are standard errors, from leaving out each eighth of the time. Pink animals lead, or tie "
    "for it.\n\n**Influence** comes from positions alone. Its rival is simply being at the front. ρ is "
    "Spearman's, and has no p, as the animals of one clip aren't independent.",
)
ANIMALS = TableCard(
    "flock-lead-animals",
    "Animals",
    _LEAD,
    {
        "Lead": "The mean time by which the others follow it.",
        "Its error": "The lead's standard error.",
        "Influence": "Its mean share in the heading that the group would agree on.",
        "Front": "Its mean distance ahead of the centre, along the group's heading.",
        "Pairs": "How many others it has a delay with.",
    },
)
RULES = FigureCard(
    "flock-lead-rules",
    "Which rule explains them best?",
    "Influence under each rule of who watches whom, against the same leads. A blind angle moves influence to "
    "the front, so the right panel shows what a rule adds to front position: the partial ρ.\n\nWith no blind "
    "angle, the radius and Delaunay rules are mutual, and give all the same influence. Large recordings are "
    "compared on a spread of their frames.",
)
WINDOWS = FigureCard(
    "flock-lead-windows",
    "Lead over time",
    "Each column is a window of time, in which lead is found afresh: orange animals turn first. Below is "
    "its agreement with influence and with front position there. One too little aligned is blank.",
)
ORDER = FigureCard(
    "flock-lead-order",
    "Who began the turn",
    "An animal **began** when it last passed a fifth of the group's turn, on its way to half of it.",
)


def tools(view: View) -> html.Section:
    turn = select(TURN.component_id, "Turn", {}, view.get("turn"), placeholder="None found")
    return section("Time", html.Div(STRETCH.layout(view), className="two-up"), WINDOW.layout(view), turn)


def _content() -> html.Div:
    height, tables = "max(320px, 100vh - 230px)", {name: title for name, (title, _) in TABLES.items()}
    taking = [
        OPENING.frame(dmc.Button("Open who follows whom in Explore", id=EXPLORE, variant="default")),
        select(CHOSEN_TABLE, None, tables, next(iter(tables)), w=280, **aria(label="Table to download")),
        SAVING.layout("Download as CSV"),
    ]
    more = [NOTES.holding(), dmc.Group(taking, align="start", gap=8), REPEAT.layout()]
    parts = [
        OBSERVING.layout(),
        FINDING.layout(),
        LEAD.layout(height),
        COMPARING.layout(),
        RULES.layout("320px", below=BEST.holding(className="card-body")),
        SLIDING.layout(),
        TURNING.layout(),
        row(WINDOWS.layout("420px"), ORDER.layout("420px")),
        row(ANIMALS.layout(), card("Details and downloads", html.Div(more, className="section card-body"))),
    ]
    return html.Div(parts, className="content")


@VIEWS.runs("leadership", OBSERVING, RECORDING, STRETCH, WATCHING)
def find_leads(tracks: Task[Tracks], stretch: DelayParameters, rule: TrackParameters) -> Task[Any]:
    return Task(predict, Task(observe, tracks, stretch), Watching.of(rule))


@callback(FINDING, NOTES, LEAD, OBSERVING)
def draw_lead(result: Result[ObservedLeadership]) -> tuple[Any, ...]:
    found = result.value
    return (found.observed.verdict, found.comparison), notes_list(found.notes), lead_figure(found)


ANIMALS.shows(OBSERVING)(lambda result: result.value.table())
COMPARING.runs(OBSERVING)(
    lambda one: Task(compare_rules, one.task) if one.value.observed.is_aligned else None
)
SLIDING.runs(OBSERVING, WINDOW)(lambda result, size: Task(sliding_windows, result.task, size.window))
TURNING.runs(OBSERVING)(lambda result: Task(find_turns, result.task))
callback(RULES, BEST, COMPARING)(lambda result: (rules_figure(result.value), hint(best_rule(result.value))))
callback(WINDOWS, SLIDING)(lambda result: windows_figure(result.part("found").value, result.value))


@callback(
    Output(TURN.component_id, "data"),
    Output(TURN.component_id, "value"),
    TURNING,
    State(TURN.component_id, "value"),
)
def offer_turns(result: Result[list[Turn]], chosen: str | None) -> tuple[Any, str | None]:
    turns = {str(place): str(turn) for place, turn in enumerate(result.value, 1)}
    return options(turns), chosen if chosen in turns else next(iter(turns), None)


@callback(ORDER, TURNING, TURN)
def draw_turn(result: TaskResult[list[Turn]], chosen: str | None) -> go.Figure:
    turns = {str(place): turn for place, turn in enumerate(result.value, 1)}
    if not turns:
        raise UserError(f"The group begins no turn of {LEAST_DEGREES}° together in this stretch.")
    return turn_order_figure(
        turns.get(chosen or "", turns["1"]), result.part("found").value.observed.paths.unit
    )


@callback(OBSERVING.held, Input(EXPLORE, "n_clicks"), on_load=False)
def open_network(result: Result[ObservedLeadership], clicks: int | None) -> None:
    if clicks:
        go_to(link("/explore", network=workspace().add(result.value.network()).reference))


@SAVING.saves(OBSERVING.held, WINDOW.held, State(CHOSEN_TABLE, "value"))
def save(result: TaskResult[ObservedLeadership], size: WindowParameters, name: str) -> Action[Export]:
    return download(result.title(TABLES[name][0]), ".csv", write_table, result.task, name, size.window)


@callback(REPEAT, OBSERVING)
def repeat(result: TaskResult[ObservedLeadership]) -> Lines:
    observing = result.argument("observed")
    (paths, reading), stretch = observing.arguments[0].arguments, observing.arguments[1]
    settings = reading | changed(result.given(Watching)) | changed(stretch)
    command = command_line(["leadership", *(file_argument(path.name) for path in paths)], settings)
    return Lines(command if paths else "", task_python(result.task, workspace()))


CONTENT = Deferred("flock-leadership-tab", VIEWS.is_open("leadership"), _content)
