"""Indices against chance, across thresholds and between groups."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.inference.stepdown import LEVEL
from analysis.spark.definitions import INDICES
from analysis.spark.groups import GroupTest
from analysis.spark.indices import index_column
from analysis.spark.nulls import NULL_MODELS, NullComparison
from analysis.spark.sweeps import ThresholdSweep
from components.charts.panels import on_panel, panel_grid
from components.charts.style import GRID, NO_TOOLBAR, as_text, as_texts, empty_figure, figure, translucent
from components.scene.palette import INK, PALETTE

NULL_COLOURS = {"random": INK, "rewired": PALETTE[1], "distance": INK}
GROUP_COLOURS = (PALETTE[0], PALETTE[3])
NO_INDEX = "Choose at least one index."


def z_figure(comparisons: Mapping[str, NullComparison], keys: Sequence[str]) -> go.Figure:
    """Each index's z-score, by null model. The scale is linear near 0 and logarithmic far from it."""
    if not comparisons:
        return empty_figure("Not tested: no null networks were made.")
    titles = [INDICES[key].title for key in keys]
    traces, furthest = [], 5.0
    for place, (model, comparison) in enumerate(comparisons.items()):
        table = comparison.statistics.loc[list(keys)]
        furthest = max(furthest, np.nan_to_num(table["z"].abs().max()))
        symbol = ("circle", "diamond")[place]
        hover = [
            f"<b>{title}</b><br>z = {z:.3g}, corrected p = {p:.3g}"
            for title, z, p in zip(titles, table["z"], table["Corrected p"], strict=True)
        ]
        symbols = np.where(table["Corrected p"] <= LEVEL, symbol, f"{symbol}-open")
        traces.append(
            go.Scatter(
                x=np.arcsinh(table["z"].to_numpy() / 2),
                y=np.arange(len(titles)),
                mode="markers",
                name=NULL_MODELS[model] + (": too few" if comparison.too_few else ""),
                marker={"color": NULL_COLOURS[model], "size": 9, "symbol": symbols.tolist()},
                hovertext=hover,
                hoverinfo="text",
            )
        )
    marks = [2, *([10**power for power in range(1, int(np.log10(furthest)) + 1)] or [5])]
    ticks = np.array([*(-mark for mark in reversed(marks)), 0, *marks])
    reach, usual = 1.12 * np.arcsinh(furthest / 2), np.arcsinh(1)
    band = {"type": "rect", "x0": -usual, "x1": usual, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        traces,
        showlegend=True,
        modebar=NO_TOOLBAR,
        legend={"y": 0, "yref": "container", "yanchor": "bottom"},
        shapes=[band | {"fillcolor": GRID, "line": {"width": 0}, "layer": "below", "opacity": 0.6}],
        xaxis={
            "title": {"text": "z-score"},
            "tickvals": np.arcsinh(ticks / 2),
            "ticktext": [f"{tick:,}" for tick in ticks],
        }
        | {"range": [-reach, reach], "fixedrange": True},
        yaxis={"tickvals": np.arange(len(titles)), "ticktext": titles, "range": [len(titles) - 0.4, -0.6]}
        | {"zeroline": False, "fixedrange": True, "tickfont": {"size": 11}},
    )


def _columns(panels: int) -> int:
    return min(panels, 2 if panels == 4 else 3 if panels <= 9 else 5)


def sweep_figure(
    sweep: ThresholdSweep, keys: Sequence[str], names: Sequence[str], colours: Sequence[str]
) -> go.Figure:
    """A panel an index. The subject's marker is filled where it differs significantly from the reference."""
    if not keys:
        return empty_figure(NO_INDEX)
    traces: list[dict[str, Any]] = []
    densities = sweep.densities
    for side in (1, 0):
        count = sweep.samples[side].shape[1]
        summary, name, colour = sweep.summary(side), as_text(names[side]), colours[side]
        for place, key in enumerate(keys if count else ()):
            mean, low, high = (part[:, index_column(key)] for part in summary)
            common = {"type": "scatter", "legendgroup": str(side), "name": name, **on_panel(place)}
            if count > 1:
                outline = {"x": np.append(densities, densities[::-1]), "y": np.append(low, high[::-1])}
                fill = {"fill": "toself", "fillcolor": translucent(colour, 0.2), "mode": "none"}
                traces.append(common | outline | fill | {"showlegend": False, "hoverinfo": "skip"})
            p = sweep.corrected_p[:, index_column(key)]
            marker = {"size": 9, "symbol": np.where(p <= LEVEL, "circle", "circle-open").tolist()}
            hover = "Density %{x:.4g}: %{y:.5g}<br>Corrected p = %{customdata:.3g}<extra></extra>"
            traces.append(
                common
                | {
                    "x": densities,
                    "y": mean,
                    "mode": "lines+markers",
                    "showlegend": not place,
                    "legendrank": side,
                }
                | {"line": {"color": colour, "dash": "dot" if side else None}, "customdata": p}
                | {"marker": {"size": 4} if side else marker, "hovertemplate": f"<b>{name}</b><br>{hover}"}
            )
    titles = [INDICES[key].title for key in keys]
    grid = panel_grid(titles, _columns(len(keys)), {"title": {"text": "Density"}, "nticks": 5}, {"nticks": 5})
    return figure(traces, view=str((keys, densities)), showlegend=True, **grid)


def group_figure(
    test: GroupTest, keys: Sequence[str], names: Sequence[Sequence[str]], paired: bool
) -> go.Figure:
    """A panel an index and a point a network. Lines join the pairs."""
    if not keys:
        return empty_figure(NO_INDEX)
    traces: list[Any] = []
    for place, key in enumerate(keys):
        samples = [rows[:, index_column(key)] for rows in (test.first, test.second)]
        spots = [side + np.linspace(-0.13, 0.13, len(values)) for side, values in enumerate(samples)]
        if paired:
            x, y = (
                np.column_stack([*parts, np.full(len(parts[0]), np.nan)]).ravel()
                for parts in (spots, samples)
            )
            line = {"color": translucent(INK, 0.45), "width": 1}
            traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", **on_panel(place)))
        for side, (values, colour) in enumerate(zip(samples, GROUP_COLOURS, strict=True)):
            box = {"x0": side, "width": 0.5, "boxpoints": False, "line": {"color": colour, "width": 1}}
            look = {"fillcolor": translucent(colour, 0.12), "hoverinfo": "skip"}
            traces.append(go.Box(y=values, **box, **look, **on_panel(place)))
            traces.append(
                go.Scatter(
                    x=spots[side],
                    y=values,
                    mode="markers",
                    name=f"Group {side + 1}",
                    marker={"color": colour, "size": 6},
                    text=as_texts(names[side]),
                    hovertemplate="<b>%{text}</b><br>%{y:.5g}<extra></extra>",
                    **on_panel(place),
                )
            )
    corrected = test.statistics["Corrected p"]
    titles = [
        textwrap.fill(INDICES[key].title, 16) + (" *" if corrected[key] <= LEVEL else "") for key in keys
    ]
    xaxis = {"tickvals": [0, 1], "ticktext": ["Group 1", "Group 2"], "range": [-0.5, 1.5], "zeroline": False}
    grid = panel_grid(titles, _columns(len(keys)), xaxis | {"showgrid": False}, {"nticks": 5}, (0.09, 0.15))
    return figure(traces, view=str((keys, names)), showlegend=False, **grid)
