"""The Radar tab: networks' indices against null models."""

from collections import Counter
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.experiments.spark_networks import Profile, profile_networks
from analysis.spark.definitions import INDICES
from analysis.spark.nulls import NULL_MODELS
from analysis.spark.significance import LEVEL
from analysis.workspace.tasks import StoredNetwork, Task
from components.figures.radar import RadarLine, null_line, radar_figure
from components.figures.spark_statistics import NULL_COLOURS, z_figure
from components.figures.style import group_colour
from components.pages.spark import scripts, sides
from components.pages.spark.controls import (
    HEIGHT,
    KEYS,
    NETWORK,
    NULLS,
    TABS,
    WALK,
    Done,
    networks_picker,
    null_hint,
)
from components.widgets.cards import FigureCard
from components.widgets.job import Job, result_of
from components.widgets.page import View, chosen_list, hint, notes_list, row, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

OTHERS = Input("spark-others", "value")
REMEMBERED = {"others": OTHERS}
NOTES = "spark-notes"
PATTERNS = {"random": "dot", "rewired": "dash"}
PROFILES = Job("spark-comparison")
REPEAT = Repeat("spark-repeat")
RADAR = FigureCard(
    "spark-radar",
    "SPARK radar",
    "Each axis is one index, on its own scale. A band holds 95% of the null networks, so a point outside it "
    "is structure that the null model does not give. Hover on a point for its value, and on an axis's name "
    "for its meaning and formula.\n\n"
    "With the Fiedler split, each null network is cut along its own Fiedler vector. Any other partition is "
    "the same for all.",
)
SCORES = FigureCard(
    "spark-scores",
    "Distance from chance",
    "For the first network, each index's $z = (\\text{value} - \\text{null mean}) / \\text{null SD}$. "
    "A filled marker has a corrected p of 0.05 or less. The grey strip is $|z| < 2$, and the scale is "
    "logarithmic outside it. An index that the null model holds fixed has no z.",
)
TABLE = TableCard(
    "indices",
    "Indices",
    "p is the share of networks, among the nulls and this one, that lie at least as far from their mean. "
    "The correction for testing twenty indices is Westfall and Young's step-down maximum, which allows for "
    "indices that say the same thing. Rows with a corrected p of 0.05 or less are tinted.",
    {
        "z": "(value − null mean) / null SD",
        "p": "Two-sided and empirical. With N nulls it is at least 1 / (N + 1).",
        "Corrected p": "Corrected for the number of indices.",
    },
)


def tools(view: View) -> list[Any]:
    return [
        networks_picker(OTHERS, "Compare with", chosen_list(view, "others"), placeholder="Other networks")
    ]


def results() -> list[Any]:
    return [section("Result", html.Div(id=NOTES)), REPEAT.layout()]


def content() -> list[Any]:
    return [
        PROFILES.layout(),
        row(RADAR.layout(HEIGHT), SCORES.layout(HEIGHT), columns="3fr 2fr"),
        TABLE.layout("600px"),
    ]


@TABS.runs("radar", PROFILES, NETWORK, OTHERS, sides.INPUTS, WALK.inputs, NULLS.inputs)
def measure(reference: str, others: list[str], division: Done, walk: Done, nulls: Done) -> tuple[Task, Done]:
    references = list(dict.fromkeys([reference, *others]))
    rule, parameters, choices = sides.read(reference, division), WALK.read(walk), NULLS.read(nulls)
    networks = [StoredNetwork(one) for one in references]
    task = Task(profile_networks, networks, rule, parameters, choices.models, choices.nulls)
    return task, scripts.facts(reference, parameters, rule) | {
        "names": _names(references),
        "models": choices.models,
    }


def _names(references: list[str]) -> list[str]:
    """Two networks can share a name, and a legend must tell them apart."""
    titles = [workspace().title(reference) for reference in references]
    counts = Counter(titles)
    return [
        f"{title} ({place})" if counts[title] > 1 else title for place, title in enumerate(titles, start=1)
    ]


def _profiles(done: Done) -> dict[str, Profile]:
    profiles = result_of(done)
    return dict(zip(done["names"], profiles, strict=True))


def _null_count(profile: Profile) -> int:
    return max((len(comparison.nulls) for comparison in profile.nulls.values()), default=0)


@callback(RADAR.figure, PROFILES.done, KEYS)
def draw_radar(done: Done, keys: list[str]) -> go.Figure:
    profiles, lines = _profiles(done), []
    for number, (name, profile) in enumerate(profiles.items(), start=1):
        lines.append(RadarLine(name, profile.observed.values, group_colour(number)))
        for model, comparison in profile.nulls.items():
            title, colour = NULL_MODELS[model].title, NULL_COLOURS[model]
            if len(profiles) > 1:
                title, colour = f"{name}: {title.lower()}", group_colour(number)
            lines.append(null_line(title, comparison, colour, PATTERNS[model]))
    return radar_figure(lines, keys)


@callback(SCORES.figure, Output(NOTES, "children"), PROFILES.done)
def describe(done: Done) -> tuple[go.Figure, list[Any]]:
    profiles = _profiles(done)
    first, notes = next(iter(profiles.values())), []
    for name, profile in profiles.items():
        undefined = profile.observed.undefined.items()
        own = [*profile.notes, *(f"{INDICES[key].title} is undefined. {why}" for key, why in undefined)]
        notes += [f"{name}: {note}" for note in own] if len(profiles) > 1 else own
    in_a = first.observed.in_a
    sizes = hint(f"Sides A and B of {done['names'][0]} have {in_a.sum():,} and {(~in_a).sum():,} nodes.")
    return z_figure(first.nulls), [sizes, null_hint(_null_count(first)), notes_list(notes)]


@TABLE.shows(PROFILES.done)
def list_indices(done: Done) -> pd.DataFrame:
    profiles, parts = _profiles(done), []
    for name, profile in profiles.items():
        named = {"Network": name} if len(profiles) > 1 else {}
        heads = pd.DataFrame(
            named | {"Index": [index.title for index in INDICES.values()]}, index=list(INDICES)
        )
        parts += [
            heads.assign(**{"Null model": NULL_MODELS[model].title}).join(comparison.statistics)
            for model, comparison in profile.nulls.items()
        ] or [heads.assign(Value=profile.observed.as_row())]
    table = pd.concat(parts, ignore_index=True)
    if "Corrected p" in table:
        table.attrs["marked"] = table.index[table["Corrected p"] <= LEVEL].tolist()
    return table


@REPEAT.shows(PROFILES.done)
def repeat(done: Done) -> Lines:
    count = _null_count(result_of(done)[0])
    return scripts.lines(
        done,
        ["analysis.experiments.spark_networks import profile_networks"],
        f"[result] = profile_networks([network], sides, parameters, {{models}}, {count})",
        {"nulls": count, "null_model": done["models"][0]},
    )
