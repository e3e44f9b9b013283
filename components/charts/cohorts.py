"""A cohort's findings: every subject, every effect, and each group's radar."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.cohorts.findings import Findings
from analysis.cohorts.measures import MEASURES
from analysis.core.arrays import Floats
from analysis.core.text import shortened
from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from components.charts.panels import axis_names, on_panel, titled_panels
from components.charts.radar import radar_figure, sample_line
from components.charts.spark_statistics import GROUP_COLOURS
from components.charts.style import ACCENT, NO_TOOLBAR, as_text, as_texts, caption, figure, translucent
from components.scene.palette import HIGHLIGHT, INK

_DOT = "<b>%{text}</b><br>%{y:.5g}<extra></extra>"


def effect_unit(findings: Findings) -> str:
    return "Partial correlation" if findings.design.kind == "score" else "Effect (Cohen's d)"


def effect_words(test: pd.Series, joint: str = ", ") -> str:
    if np.isnan(test["p"]):
        return "Not tested"
    interval = f"95%: {test['low']:.3g} to {test['high']:.3g}"
    return f"{test['effect']:+.3g} ({interval}){joint}corrected p = {test['corrected_p']:.2g}"


def subjects_figure(findings: Findings, row: int) -> go.Figure:
    """One test: a dot for each subject and, beside them, the effect with its interval."""
    design, test = findings.design, findings.tests.loc[row]
    samples = [(names, values[:, 0]) for names, values in design.samples(findings.values[:, [row]])]
    title = MEASURES[test["measure"]].title
    changes = design.kind != "paired" and design.subjects.are_changes
    layout: dict[str, Any] = {
        "yaxis": {"title": {"text": f"Change in {title.lower()}" if changes else title}, "zeroline": False},
        "annotations": [
            caption("\n".join([shortened(findings.name_of(row), 36), effect_words(test, ",\n")]))
        ],
    }
    if design.kind == "score":
        traces = _scatter(design.model.tested, *samples[0], test)
        layout["xaxis"] = {"title": {"text": as_text(design.column)}, "zeroline": False}
    else:
        traces = [*_dots(samples, is_paired=design.kind == "paired"), _effect(test)]
        names = [
            as_text(textwrap.fill(shortened(design.level_name(side), 40), 16)).replace("\n", "<br>")
            for side in (0, 1)
        ]
        layout["xaxis"] = {"domain": [0, 0.7], "tickvals": [0, 1], "ticktext": names, "range": [-0.55, 1.55]}
        layout["xaxis"] |= {"showgrid": False, "zeroline": False, "fixedrange": True}
        layout["xaxis2"] = layout["xaxis"] | {
            "domain": [0.78, 1],
            "tickvals": [0],
            "ticktext": ["Effect"],
            "range": [-1, 1],
        }
        reach = 1.3 * np.nan_to_num(np.abs(test[["low", "high"]].to_numpy(float)).max()) or 1
        layout["yaxis2"] = {
            "anchor": "x2",
            "side": "right",
            "range": [-reach, reach],
            "zerolinecolor": INK,
            "showgrid": False,
        }
    return figure(
        traces,
        view=findings.name_of(row) + design.description,
        showlegend=False,
        modebar=NO_TOOLBAR,
        margin={"t": 56},
        **layout,
    )


def _dots(samples: Sequence[tuple[list[str], Floats]], *, is_paired: bool) -> list[go.Scatter]:
    spots = [side + np.linspace(-0.2, 0.2, len(names)) for side, (names, _) in enumerate(samples)]
    traces = []
    if is_paired:
        x, y = (
            np.column_stack([*ends, np.full(len(ends[0]), np.nan)]).ravel()
            for ends in (spots, [own for _, own in samples])
        )
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                name="Pairs",
                mode="lines",
                line={"color": translucent(INK, 0.45), "width": 1},
                hoverinfo="skip",
            )
        )
    for side, ((names, values), colour) in enumerate(zip(samples, GROUP_COLOURS, strict=True)):
        mean = [pd.Series(values).mean()] * 2
        traces.append(
            go.Scatter(
                x=[side - 0.32, side + 0.32],
                y=mean,
                mode="lines",
                line={"color": colour, "width": 3},
                hovertemplate="Mean: %{y:.5g}<extra></extra>",
            )
        )
        marker = {"color": translucent(colour, 0.85), "size": 8}
        traces.append(
            go.Scatter(
                x=spots[side],
                y=values,
                name=f"Subjects {side + 1}",
                mode="markers",
                marker=marker,
                text=as_texts(names),
                hovertemplate=_DOT,
            )
        )
    return traces


def _effect(test: pd.Series) -> go.Scatter:
    colour = HIGHLIGHT if test["corrected_p"] <= LEVEL else INK
    return go.Scatter(
        x=[0],
        y=[test["effect"]],
        name="Effect",
        mode="markers",
        marker={"color": colour, "size": 11, "symbol": "diamond"},
        error_y={"array": [test["high"] - test["effect"]], "color": colour, "thickness": 2, "width": 6},
        hovertext=[effect_words(test)],
        hoverinfo="text",
        **on_panel(1),
    )


def _scatter(scores: Floats, names: list[str], values: Floats, test: pd.Series) -> list[go.Scatter]:
    """The line has the adjusted slope. The wedge holds the slopes of its interval."""
    known = np.isfinite(values)
    traces = []
    if np.isfinite(test["effect"]):
        x = np.array([scores[known].min(), scores[known].max()])
        fitted, low, high = (
            values[known].mean() + test[slope] * (x - scores[known].mean())
            for slope in ("effect", "low", "high")
        )
        wedge = {"fill": "toself", "fillcolor": translucent(ACCENT, 0.14), "mode": "none"}
        traces.append(go.Scatter(x=[*x, *x[::-1]], y=[*low, *high[::-1]], hoverinfo="skip", **wedge))
        traces.append(
            go.Scatter(x=x, y=fitted, name="Effect", mode="lines", line={"color": ACCENT}, hoverinfo="skip")
        )
    marker = {"color": GROUP_COLOURS[0], "size": 8}
    return [
        *traces,
        go.Scatter(
            x=scores,
            y=values,
            name="Subjects 1",
            mode="markers",
            marker=marker,
            text=as_texts(names),
            hovertemplate=_DOT,
        ),
    ]


def effects_figure(
    findings: Findings, rows: pd.DataFrame, names: Sequence[str], shown: int | None = None
) -> go.Figure:
    """The standardised effects of these `rows` of the tests, a panel a band and a line a name."""
    lines = {name: place for place, name in enumerate(dict.fromkeys(names))}
    rows = rows.assign(line=[lines[name] for name in names])
    bands = [band for band in findings.tests["band"].unique() if band in set(rows["band"])]
    layout = titled_panels([shortened(band, 14) for band in bands], len(bands), (0.03, 0))[1]
    # One wild interval must not squeeze the rest.
    ends = rows[["standardised_low", "standardised_high"]].abs().max(axis=1)
    reach = 1.08 * np.nanmax([ends.quantile(0.95), rows["standardised"].abs().max(), 0.5])
    traces = []
    for place, band in enumerate(bands):
        own = rows[rows["band"] == band]
        for is_found, part in own.groupby(own["corrected_p"] <= LEVEL):
            traces.append(_intervals(findings, part, shown, is_found=bool(is_found)) | on_panel(place))
        x_name, y_name = axis_names(place)
        layout[x_name] |= {
            "range": [-reach, reach],
            "zerolinecolor": INK,
            "showgrid": False,
            "fixedrange": True,
            "nticks": 5 if len(bands) < 6 else 3,
            "tickangle": 0,
        }
        layout[y_name] |= {
            "tickvals": list(lines.values()),
            "ticktext": as_texts(shortened(name, 28) for name in lines),
        }
        layout[y_name] |= {
            "range": [len(lines) - 0.4, -0.6],
            "showticklabels": not place,
            "zeroline": False,
            "fixedrange": True,
            "tickfont": {"size": 11},
        }
    unit = {
        "text": effect_unit(findings),
        "x": 0.5,
        "y": 0,
        "xref": "paper",
        "yref": "paper",
        "yanchor": "top",
    }
    layout["annotations"].append(unit | {"yshift": -20, "showarrow": False})
    return figure(
        traces, showlegend=False, modebar=NO_TOOLBAR, margin={"t": 22 if any(bands) else 8, "b": 44}, **layout
    )


def _intervals(
    findings: Findings, rows: pd.DataFrame, shown: int | None, *, is_found: bool
) -> dict[str, Any]:
    colour, effects = HIGHLIGHT if is_found else INK, rows["standardised"]
    bars = {
        "array": (rows["standardised_high"] - effects).to_numpy(),
        "arrayminus": (effects - rows["standardised_low"]).to_numpy(),
    }
    marker = {
        "color": colour,
        "symbol": "circle" if is_found else "circle-open",
        "size": [13 if row == shown else 7 for row in rows.index],
    }
    return {
        "type": "scatter",
        "name": "Significant" if is_found else "Not significant",
        "x": effects.to_numpy(),
        "y": rows["line"].to_numpy(),
        "mode": "markers",
        "marker": marker,
        "error_x": bars | {"color": translucent(colour, 0.7), "thickness": 1.3, "width": 0},
        "customdata": rows.index.tolist(),
        "hovertext": hover_texts(findings, rows),
        "hoverinfo": "text",
    }


def hover_texts(findings: Findings, rows: pd.DataFrame) -> list[str]:
    return [f"<b>{as_text(findings.name_of(row))}</b><br>{effect_words(rows.loc[row])}" for row in rows.index]


def measures_figure(findings: Findings, shown: int | None = None, unfolded: bool = False) -> go.Figure:
    tests = findings.tests if unfolded else findings.distinct
    return effects_figure(findings, tests, [MEASURES[key].title for key in tests["measure"]], shown)


def groups_radar(findings: Findings, band: str, keys: Sequence[str]) -> go.Figure:
    """Each group's mean, in the middle half of its subjects. A score's groups are its two halves."""
    design, tests = findings.design, findings.tests
    columns = tests.index[(tests["band"] == band) & tests["measure"].isin(INDICES)]
    samples = [values for _, values in design.samples(findings.values[:, columns])]
    if design.kind == "score":
        scores = design.model.tested
        middle = min(np.median(scores), scores[scores < scores.max()].max())
        samples = [samples[0][scores <= middle], samples[0][scores > middle]]
        names = [f"{words} {middle:.4g}" for words in ("Score up to", "Above")]
    else:
        names = [shortened(design.level_name(side), 30) for side in (0, 1)]
    lines = [
        sample_line(f"{name} (n = {len(rows)})", rows, colour, 0.5)
        for name, rows, colour in zip(names, samples, GROUP_COLOURS, strict=True)
    ]
    drawn = radar_figure(lines, keys)
    changes = "Changes" if design.kind != "paired" and design.subjects.are_changes else ""
    if words := " in ".join(filter(None, [changes, band])):
        drawn.add_annotation(caption(words) | {"y": 0})
    return drawn
