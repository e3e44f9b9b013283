"""The Radar tab: networks' indices against null models."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input

from analysis.core.result import Result
from analysis.core.text import shortened
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from analysis.spark.null_studies import Profile, profile_networks
from analysis.spark.nulls import NULL_MODELS
from analysis.spark.profiles import Sides, SparkParameters
from analysis.spark.separation import separation
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.charts.radar import RadarLine, null_line, radar_figure
from components.charts.spark_statistics import NULL_COLOURS, z_figure
from components.charts.style import group_colour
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
from components.pages.spark.partition import RULE, indices_command
from components.widgets.callbacks import Panel, callback
from components.widgets.cards import FigureCard
from components.widgets.finding import Finding
from components.widgets.job import Job
from components.widgets.network_picker import networks_picker
from components.widgets.page import View, chosen_list, hint, notes_list, row
from components.widgets.repeat import Repeat
from components.widgets.tables import TableCard
from components.widgets.unfolding import Keys

OTHERS = Input("spark-others", "value")
REMEMBERED = {"others": OTHERS}
FINDING = Finding("spark-radar-finding")
SUMMARY = Panel("spark-notes")
PATTERNS = {"random": "dot", "rewired": "dash", "distance": "dot"}
PROFILES = Job[list[Profile]]("spark-comparison")
RADAR = FigureCard(
    "spark-radar",
    "SPARK radar",
    "Each axis is one index, on its own scale. A band holds 95% of the null networks, so a point outside it "
    "is structure that the null model does not give. Hover on a point for its value, and on an axis's name "
    "for its meaning and formula.\n\n"
    "The Fiedler split and a community are found again in each null network. Any other partition is the "
    "same for all.",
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
    return [networks_picker(OTHERS, "Compare with", chosen_list(view, "others"), "Other networks")]


def content() -> list[Any]:
    return [
        PROFILES.layout(),
        row(RADAR.layout(HEIGHT), SCORES.layout(HEIGHT), columns="3fr minmax(370px, 2fr)"),
        TABLE.layout("490px"),
    ]


@TABS.runs("radar", PROFILES, NETWORK, OTHERS, RULE, WALK, NULLS)
def measure(
    network: StoredNetwork, others: list[str], rule: Sides, walk: SparkParameters, nulls: NullChoices
) -> Task[list[Profile]]:
    networks = list(dict.fromkeys([network, *map(StoredNetwork, others)]))
    return Task(profile_networks, networks, rule, walk, nulls.models, nulls.nulls)


def _profiles(result: Result[list[Profile]]) -> dict[str, Profile]:
    """By name. Two networks can share one, and a legend must tell them apart."""
    pairs = enumerate(zip(result.sources, result.value, strict=True), start=1)
    return {
        f"{name} ({place})" if result.sources.count(name) > 1 else name: one for place, (name, one) in pairs
    }


def _null_count(profile: Profile) -> int:
    return max((len(comparison.nulls) for comparison in profile.nulls.values()), default=0)


@callback(RADAR, PROFILES.early, KEYS)
def draw_radar(result: TaskResult[list[Profile]], keys: list[str]) -> go.Figure:
    profiles, lines = _profiles(result), []
    for number, (name, profile) in enumerate(profiles.items(), start=1):
        lines.append(RadarLine(name, profile.observed.values, group_colour(number)))
        for model, comparison in profile.nulls.items():
            title, colour = NULL_MODELS[model], NULL_COLOURS[model]
            if len(profiles) > 1:
                title, colour = f"{name}: {title.lower()}", group_colour(number)
            lines.append(null_line(title, comparison, colour, PATTERNS[model]))
    return radar_figure(lines, keys)


def _keys(profiles: list[Profile], shown: Keys) -> list[str]:
    findings = [comparison.differs for profile in profiles for comparison in profile.nulls.values()]
    return shown(findings or [pd.Series(False, list(INDICES))])


callback(SCORES, PROFILES, RESTATED)(
    lambda result, shown: z_figure(result.value[0].nulls, _keys(result.value, shown))
)


@callback(FINDING, PROFILES.early)
def say_separation(result: TaskResult[list[Profile]]) -> tuple[str, str]:
    first = result.value[0]
    sides = f"The sides of {shortened(result.sources[0], 30)}" if len(result.value) > 1 else "The two sides"
    value = first.observed["normalized_association"]
    detail = "" if value is None else f"Normalised association {value:.2f}, where 2 is wholly apart."
    return f"{sides} {separation(first.nulls.values())}.", detail


@callback(SUMMARY, PROFILES.early)
def describe(result: TaskResult[list[Profile]]) -> list[Any]:
    profiles = _profiles(result)
    first, notes = next(iter(profiles.values())), []
    for name, profile in profiles.items():
        undefined = profile.observed.undefined.items()
        own = [*profile.notes, *(f"{INDICES[key].title} is undefined. {why}" for key, why in undefined)]
        notes += [f"{name}: {note}" for note in own] if len(profiles) > 1 else own
    in_a = first.observed.in_a
    sizes = hint(f"Sides A and B of {result.sources[0]} have {in_a.sum():,} and {(~in_a).sum():,} nodes.")
    computed = min((len(comparison.computed) for comparison in first.nulls.values()), default=0)
    return [sizes, null_hint(computed), notes_list(notes)]


@TABLE.shows(PROFILES.early, RESTATED)
def list_indices(result: TaskResult[list[Profile]], shown: Keys) -> pd.DataFrame:
    profiles, parts, keys = _profiles(result), [], _keys(result.value, shown)
    for name, profile in profiles.items():
        named = {"Network": name} if len(profiles) > 1 else {}
        heads = pd.DataFrame(
            named | {"Index": [index.title for index in INDICES.values()]}, index=list(INDICES)
        )
        parts += [
            heads.assign(**{"Null model": NULL_MODELS[model]})
            .join(comparison.statistics)
            .assign(Finding=comparison.findings)
            for model, comparison in profile.nulls.items()
        ] or [heads.assign(Value=profile.observed.as_row())]
    table = pd.concat([part.loc[keys] for part in parts], ignore_index=True)
    if "Corrected p" in table:
        table.attrs["marked"] = table.index[table["Corrected p"] <= LEVEL].tolist()
    return table


def _command(result: TaskResult[list[Profile]]) -> str:
    first = result.value[0]
    options: dict[str, Any] = {"nulls": _null_count(first), "null_model": next(iter(first.nulls), None)}
    if not (fitted := first.fitted) or result.given(Sides).kind != "selection":
        return indices_command(result, **options)
    if fitted.outside or len(fitted.numbers) > 1 or not fitted.numbers[0]:
        differs = "# The command takes sides.csv as fixed, so its nulls differ. The Python repeats them."
        return f"{differs}\n{indices_command(result, **options)}"
    options |= vars(fitted.settings) | {"partition": "community", "side_a": fitted.numbers[0]}
    return indices_command(result, **options)


REPEAT = Repeat("spark-repeat", PROFILES, _command)
