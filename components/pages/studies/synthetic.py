"""The three studies of generated two-cluster networks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, State, html
from dash.exceptions import PreventUpdate

from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.inference.stepdown import LEVEL
from analysis.papers import spark_examples as examples
from analysis.papers.spark_examples import StudyParameters
from analysis.spark.definitions import INDICES, PRESETS
from analysis.workspace.tasks import Task
from components.charts.headings import with_headings
from components.charts.spark_studies import contrasts_figure, populations_figure, recovery_figure
from components.scripting import paper_command
from components.widgets.callbacks import callback, named
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.page import View, chosen, hint, row
from components.widgets.repeat import Repeat
from components.widgets.tabbed import Tabbed
from components.widgets.tables import TableCard

HEIGHT = "max(380px, 100vh - 176px)"
TABS = Tabbed(
    "studies-tabs",
    {
        "fig-4": "Fig. 4: finding clusters",
        "example-1": "Example 1: against chance",
        "example-2": "Example 2: two partitions",
        "example-3": "Example 3: classifier",
    },
)
INTRODUCTIONS = {
    "fig-4": "How clear must two clusters be before the minimum cut finds them?",
    "example-1": "Do the indices tell clustered networks from random ones with as many edges?",
    "example-2": "How do the indices change when the minimum cut replaces the planted partition?",
}
STUDIES: dict[str, tuple[Callable[..., Any], str]] = {
    "fig-4": (examples.recovery, "spark-fig-4"),
    "example-1": (examples.example_1, "spark-fig-6"),
    "example-2": (examples.example_2, "spark-fig-7"),
}
FOUND = 0.9
CONTRASTED = {key: INDICES[key].title for key in examples.CONTRASTED}


COMMON = Form("studies", StudyParameters, only=["networks", "densities", "nodes", "alpha", "seed"])
RATIOS = Form("studies", StudyParameters, only=["ratios"])
IMBALANCE = Form("studies", StudyParameters, only=["imbalance"])
DENSITY = Input("studies-density", "value")
INDEX = Input("studies-index", "value")
FULL = "studies-full"
SETTINGS = COMMON.inputs | RATIOS.inputs | IMBALANCE.inputs
REMEMBERED = SETTINGS | {"shown": DENSITY, "index": INDEX}
JOBS = {tab: Job[Any](f"studies-{tab}") for tab in STUDIES}
FINDINGS = {tab: Finding(f"studies-{tab}-finding") for tab in STUDIES}
REPEATS = {
    tab: Repeat(
        f"studies-{tab}-repeat", JOBS[tab], partial(lambda name, _: paper_command(name), reproduction)
    )
    for tab, (_, reproduction) in STUDIES.items()
}
SHOWN, CHOSEN = named("density", DENSITY), named("index", INDEX)

RECOVERY = FigureCard(
    "studies-recovery",
    "Planted sides against the minimum cut",
    "Each network has two clusters, with a share $\\rho$ of its edges inside them. With $s$ and $f$ the ±1 "
    "labels of the planted and the Fiedler sides, the similarity is $|s \\cdot f| / n$: 1 if they are equal. "
    "Unrelated sides give about $0.8/\\sqrt{n}$. Bands are one standard deviation.",
)
RECOVERY_TABLE = TableCard("recovery", "Cosine similarity")
POPULATIONS = FigureCard(
    "studies-populations",
    "Fig. 6: mean indices of each population",
    "The indices of the planted partition, each on its own scale. Bands hold the middle half of the "
    "networks.\n\nThe paper's “relaxation time” is $1/|\\lambda_2|$, here the inverse second eigenvalue. "
    "The table also has the textbook one, $1/(1 - |\\lambda_2|)$, which moves the other way.",
)
POPULATION_TABLE = TableCard("populations", "Populations", "Every network has one random counterpart.")
BOXES = FigureCard(
    "studies-contrasts",
    "Figs. 7 and 8: contrast between the two partitions",
    "The contrast is $(\\text{Fiedler} - \\text{planted}) / (\\text{Fiedler} + \\text{planted})$. Each panel "
    "has its own imbalance of the edges within and between the clusters, where 0.5 is even. A starred "
    "bracket joins ratios that differ by Tukey's test, at 0.05.",
)
_IMBALANCES = {
    "Within": "The imbalance of the edges inside.",
    "Between": "The imbalance of the crossing edges.",
}
ANOVA = TableCard(
    "anova",
    "Tables 3 and 4: one-way ANOVA over ρ",
    "$F$ is the variance between the ratios over that within them. Significant rows are tinted.",
    _IMBALANCES,
)
TUKEY = TableCard(
    "tukey", "Tukey's HSD", "Each pair of ratios, corrected for the number of pairs.", _IMBALANCES
)


def tools(view: View) -> list[Any]:
    shown = view.get("shown") or "0.2"
    full = dmc.Button("Use the paper's 100", id=FULL, variant="light", size="compact-xs")
    return [
        *(TABS.only(view, [tab], html.P(text), name="introduction") for tab, text in INTRODUCTIONS.items()),
        TABS.only(
            view,
            ["example-1", "example-2"],
            select(DENSITY.component_id, "Density shown", {shown: shown}, shown),
        ),
        TABS.only(
            view,
            ["example-2"],
            select(INDEX.component_id, "Index", CONTRASTED, chosen(view, "index", CONTRASTED)),
        ),
        TABS.only(view, list(STUDIES), COMMON.layout(view, networks=examples.QUICK_NETWORKS)),
        TABS.only(view, ["example-1", "example-2"], RATIOS.layout(view), name="ratios"),
        TABS.only(view, ["example-2"], IMBALANCE.layout(view), name="imbalance"),
        TABS.only(view, list(STUDIES), full, hint("The page opens on fewer, to be quick."), name="full"),
        *(TABS.only(view, [tab], repeat.layout(), name="repeat") for tab, repeat in REPEATS.items()),
    ]


def contents() -> dict[str, list[Any]]:
    cards: dict[str, list[Any]] = {
        "fig-4": [row(RECOVERY.layout(HEIGHT), RECOVERY_TABLE.layout(HEIGHT), columns="2fr 1fr")],
        "example-1": [
            row(POPULATIONS.layout(HEIGHT), POPULATION_TABLE.layout(HEIGHT), columns="6fr 5fr", wide=True)
        ],
        "example-2": [BOXES.layout(HEIGHT), ANOVA.layout("150px"), TUKEY.layout("375px")],
    }
    return {tab: [JOBS[tab].layout(), FINDINGS[tab].layout(), *own] for tab, own in cards.items()}


def _register(tab: str, study: Callable[..., Any]) -> None:
    # A setting that a study doesn't show must not change it, nor its key.
    others = {"fig-4": {"ratios": examples.FIGURE_4_RATIOS}, "example-1": RATIOS.inputs}
    parameters = COMMON.plus(**others.get(tab, RATIOS.inputs | IMBALANCE.inputs))
    TABS.runs(tab, JOBS[tab], parameters)(lambda given: Task(study, given))


for _name, (_study, _) in STUDIES.items():
    _register(_name, _study)


@callback(Output("studies-networks", "value"), Input(FULL, "n_clicks"), on_load=False)
def use_full_size(_: int) -> int:
    return StudyParameters.networks


@callback(
    Output(DENSITY.component_id, "data"),
    Output(DENSITY.component_id, "value"),
    COMMON.inputs["densities"],
    State(DENSITY.component_id, "value"),
)
def offer_densities(text: str, shown: str) -> tuple[list[Any], str]:
    try:
        choices = {str(density): f"{density:g}" for density, _ in StudyParameters(densities=text).grid()}
    except UserError:
        raise PreventUpdate from None  # the job says what is wrong
    return options(choices), shown if shown in choices else next(iter(choices))


def _at(table: pd.DataFrame, shown: str) -> float:
    """The density to draw. While a new one is being computed, the old picture stays."""
    found = [density for density in table["density"].unique().tolist() if str(density) == shown]
    if not found:
        raise PreventUpdate
    return found[0]


@callback(FINDINGS["fig-4"], JOBS["fig-4"])
def say_recovery(result: Result[pd.DataFrame]) -> tuple[str, str]:
    worst = result.value.groupby("within_ratio")["mean"].min()
    clear = worst.index[worst[::-1].cummin()[::-1] >= FOUND]
    meaning = f"That is, a mean cosine of {FOUND} at every density."
    if not clear.size:
        return "At some density, the minimum cut never finds the clusters.", meaning
    return f"The minimum cut finds the clusters once {clear[0]:.0%} of the edges lie inside them.", meaning


@callback(FINDINGS["example-1"], JOBS["example-1"], SHOWN)
def say_association(result: Result[pd.DataFrame], shown: str) -> str:
    networks = result.value[result.value["density"] == _at(result.value, shown)]
    means = networks.groupby("population")["normalized_association"].mean()
    clustered = means.drop(examples.RANDOM)
    return (
        f"At ρ = {clustered.index[-1]}, the normalised association is {clustered.iloc[-1]:.2f}, against "
        f"{means[examples.RANDOM]:.2f} at random."
    )


@callback(FINDINGS["example-2"], JOBS["example-2"], SHOWN, CHOSEN)
def say_effect(result: Result[examples.Contrasts], shown: str, key: str) -> str:
    p = _tests(result.value.anova, shown, key)["p"]
    return f"The contrast depends on ρ in {(p <= LEVEL).sum()} of the {p.size} cases of imbalance."


callback(RECOVERY, JOBS["fig-4"])(lambda result: recovery_figure(result.value))
RECOVERY_TABLE.shows(JOBS["fig-4"])(lambda result: with_headings(result.value))


@callback(POPULATIONS, JOBS["example-1"], SHOWN)
def draw_populations(result: Result[Any], shown: str) -> go.Figure:
    networks = result.value
    return populations_figure(networks, _at(networks, shown))


@POPULATION_TABLE.shows(JOBS["example-1"], SHOWN)
def list_populations(result: Result[Any], shown: str) -> pd.DataFrame:
    table = examples.population_summary(result.value, (*PRESETS["fig-6"], "relaxation_time"))
    table = table[table["density"] == _at(table, shown)].sort_values("index", kind="stable")
    return with_headings(table[["index", "population", "mean", "sd"]])


@callback(BOXES, JOBS["example-2"], SHOWN, CHOSEN)
def draw_contrasts(result: Result[Any], shown: str, key: str) -> go.Figure:
    study = result.value
    return contrasts_figure(study, _at(study.values, shown), key)


def _tests(table: pd.DataFrame, shown: str, key: str) -> pd.DataFrame:
    return with_headings(table[(table["density"] == _at(table, shown)) & (table["index"] == key)])


ANOVA.shows(JOBS["example-2"], SHOWN, CHOSEN)(lambda result, *choices: _tests(result.value.anova, *choices))
TUKEY.shows(JOBS["example-2"], SHOWN, CHOSEN)(lambda result, *choices: _tests(result.value.tukey, *choices))
