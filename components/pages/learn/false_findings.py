"""Lesson 8."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.network import Network
from analysis.papers.false_findings import BAND, RECORDINGS, Uncoupled, false_findings, uncoupled
from analysis.spark.indices import index_column
from analysis.workspace.tasks import Task
from components.charts.lessons import columns_figure, nulls_figure, points_figure
from components.charts.scalp import Scalp, scalp_figure
from components.pages.learn.lesson import Board, Dial, Lesson, State, Step, together
from components.scene.palette import HIGHLIGHT, INK, PALETTE
from components.widgets.page import link

MIXING, RANDOM, DISTANCE, MANY_TESTS = range(1, 5)
KEY = "normalized_association"
MODELS = {"random": "Random", "distance": "Distance"}
STEPS = (
    Step(
        "Links from nothing",
        "These recordings are **simulated**, from 200 sources that have nothing to do with each other. "
        "But each electrode hears every source near it:\n\n$$x(t) = M\\,s(t)$$\n\n"
        "That is **volume conduction**, and it makes near channels alike.",
        "Go through some recordings. Are the strongest links ever long ones?",
    ),
    Step(
        "The hemispheres beat chance",
        "Now estimate a directed network, as the EEG page does. It still has links, mostly short. "
        "Those stay on one side, so the hemispheres look like two modules.\n\nThe usual test shuffles the "
        "links **at random**. The pink line is the hemispheres' separation (their normalised "
        "association), far above the grey.",
        "Try other recordings. Does this false finding ever go away?",
    ),
    Step(
        "Ask a fairer question",
        "The random networks were too easy to beat, as no head makes them. The **distance null** shuffles "
        "weights only among pairs that are equally far apart.\n\nIt asks: are the hemispheres more separate "
        "than distance explains? On a scalp, it is Eigenscope's default.",
        "Try other recordings. How often does the pink line leave the lower histogram?",
    ),
    Step(
        "Twenty tries at one in twenty",
        "SPARK has twenty indices. Even against the right null, one of them often reaches $p \\le 0.05$ by "
        "luck. The **corrected p** asks how often the most extreme of all twenty is as extreme by chance.\n\n"
        "You need both the right null and the correction.",
        "Find a recording with a plain p of 0.05 or less. What is its corrected p?",
    ),
)


def compute(state: State) -> Task[Any]:
    one = Task(uncoupled, state.dials["recording"])
    return Task(together, one, Task(false_findings)) if state.step == MANY_TESTS else one


def _scalp(found: Uncoupled, network: Network) -> go.Figure:
    return scalp_figure([Scalp(found.connectivity.name, network, found.connectivity.scalp)])


def _mixing(found: Uncoupled) -> Board:
    near, far = (found.correlations[pairs].mean() for pairs in (found.distances < 50, found.distances > 120))
    figures = {
        "Strongest correlations": _scalp(found, found.correlation_network()),
        "Each pair of channels": points_figure(
            found.distances, found.correlations, ("Distance, mm", "Correlation")
        ),
        "Mean correlation": columns_figure(
            ["Under 50 mm", "Over 120 mm"], [near, far], [PALETTE[0], INK], ("", "Correlation")
        ),
    }
    return Board(figures, f"No two sources are coupled, yet near channels correlate at {near:.2f}.")


def _against_nulls(found: Uncoupled, model: str) -> Board:
    """The distance null's histogram replaces the picture that explains the need for it."""
    values = [test.nulls[:, index_column(KEY)] for test in found.tests.values()]
    span = (np.nanmin(values) - 0.05, 2.05)
    histograms = {
        f"Against {name} nulls": nulls_figure(test, KEY, "Separation", span)
        for name, test in found.tests.items()
    }
    figures = {f"Directed network, {BAND} band": _scalp(found, found.connectivity[BAND]), **histograms}
    if model == "random":
        del figures["Against distance nulls"]
        figures["Links by length"] = columns_figure(
            ["Under 50 mm", "50 to 120", "Over 120"],
            found.linked_shares([50, 120]),
            [PALETTE[0]] * 3,
            ("", "Pairs linked"),
            ".0%",
        )
    row = found.tests[model].statistics.loc[KEY]
    return Board(
        figures, f"Against {model} nulls, the hemispheres have z = {row['z']:z.1f} and p = {row['p']:.2g}."
    )


def _many_tests(found: Uncoupled, table: pd.DataFrame) -> Board:
    tests = found.tests["distance"].statistics.dropna(subset="z").sort_values("p")
    names = [f"{MODELS[model]},<br>{'plain p' if p == 'p' else 'corrected'}" for model, p in table.columns]
    colours = [HIGHLIGHT] * 3 + [PALETTE[0]]
    figures = {
        f"False findings in {RECORDINGS} recordings": columns_figure(
            names, table.sum(), colours, ("Null model and p", "Recordings with a finding"), "d"
        ),
        "Plain p of each index": _p_figure(tests["p"]),
        "Corrected p": _p_figure(tests["Corrected p"]),
    }
    plain, corrected = tests["p"].min(), tests["Corrected p"].min()
    return Board(figures, f"This recording's least plain p is {plain:.2g}. Corrected, it is {corrected:.2g}.")


def _p_figure(values: pd.Series) -> go.Figure:
    picture = points_figure(np.arange(values.size) + 1, values, ("Indices", "p"))
    picture.update_traces(
        marker={"size": 8, "opacity": 1, "color": np.where(values <= 0.05, HIGHLIGHT, PALETTE[0])}
    )
    picture.update_yaxes(type="log", range=[-2.4, 0.1], tickvals=[0.01, 0.05, 0.2, 1])
    return picture.add_hline(0.05, line={"color": HIGHLIGHT, "dash": "dot"})


def draw(found: Any, state: State) -> Board:
    if state.step == MIXING:
        return _mixing(found)
    if state.step == MANY_TESTS:
        return _many_tests(*found)
    return _against_nulls(found, "random" if state.step == RANDOM else "distance")


LESSON = Lesson(
    "False findings",
    STEPS,
    compute,
    draw,
    "EEG",
    lambda state: link("/eeg", null_model="random" if state.step == RANDOM else "distance"),
    {"recording": Dial("Recording", 1, RECORDINGS, 1, (1, 5, 10, 15, 20))},
)
