"""Flights over k: how a flying flock's response and its splitting depend on how many it watches."""

from dash import html
from pandas import DataFrame

from analysis.motion.attacks import (
    ALARM_SECONDS,
    LED,
    SECONDS_AFTER,
    AttackParameters,
    attacks_over_k,
    trade_off,
)
from analysis.workspace.tasks import Task
from components.charts.flights import attacks_figure
from components.pages.flock import flight
from components.pages.flock.tabs import VIEWS
from components.widgets.callbacks import callback
from components.widgets.cards import FigureCard
from components.widgets.deferred import Deferred
from components.widgets.finding import Finding
from components.widgets.forms import Form
from components.widgets.job import Job
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard

EXTENT = Form("flock-attacks", AttackParameters)
ATTACKING = Job[DataFrame]("flock-attacking")
FINDING = Finding("flock-attacks-finding")
FIGURE = FigureCard(
    "flock-attacks",
    "Why seven?",
    "Each flock meets three falcons, in three copies. Two are seen from afar by leaders, who pull left for "
    f"{ALARM_SECONDS} s. The third is seen only by the birds that it comes near. Splitting is counted "
    f"{SECONDS_AFTER} s after the falcon appears.\n\nPoints are means, and bands run from the least to the "
    "most. The model's constants are the same at every k.",
)
TABLE = TableCard("flock-attacks-runs", "Every flight", "One row for each seed and k. Turns are in degrees.")
REPEAT = Repeat("flock-repeat-attacks", ATTACKING)

VIEWS.runs("attacks", ATTACKING, flight.SETTINGS.plus(nodes=100, k=1), EXTENT)(
    lambda *parameters: Task(attacks_over_k, *parameters)
)


def _finding(runs: DataFrame) -> tuple[str, str]:
    turns = runs[[LED["optimal"], LED["random"]]].mean()
    return "Optimal leaders turn a flock by {:.0f}° on average, and random ones by {:.0f}°.".format(
        *turns
    ), trade_off(runs)


callback(FINDING, FIGURE, ATTACKING)(lambda runs: (_finding(runs.value), attacks_figure(runs.value)))
TABLE.shows(ATTACKING)(lambda result: result.value)


def _content() -> html.Div:
    finding, figure = FINDING.layout(), FIGURE.layout("max(340px, 100vh - 226px)")
    return html.Div(
        [ATTACKING.layout(), finding, figure, TABLE.layout(), REPEAT.layout()], className="content"
    )


CONTENT = Deferred("flock-attacks-tab", VIEWS.is_open("attacks"), _content)
