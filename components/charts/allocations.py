"""Pictures of who leads: allocations on the network, and the methods' rates and errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.consensus.comparison import Comparison
from analysis.consensus.methods import METHODS, Allocation
from analysis.core.arrays import Floats, Ints
from analysis.core.text import counted
from analysis.papers.allocations import Trials
from components.charts.colouring import marker_colours
from components.charts.panels import titled_panels
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    NO_TOOLBAR,
    as_text,
    caption,
    compact,
    figure,
    translucent,
)
from components.scene.camera import from_above
from components.scene.colouring import by_community
from components.scene.palette import HIGHLIGHT, INK, PALETTE

MOST_DOTS = 1_200
MOST_DISCS = 400
METHOD_COLOURS = dict(
    zip(METHODS.values(), (HIGHLIGHT, *PALETTE[:4], PALETTE[6], PALETTE[5], INK), strict=True)
)


@dataclass(frozen=True, eq=False)
class Map:
    """One panel: a title of one or two lines, the nodes coloured by `groups`, and the allocation as discs."""

    title: str
    allocation: Allocation
    groups: Ints | None


def share_discs(allocation: Allocation, points: Floats, whole: float) -> dict[str, Any]:
    """Markers whose areas are the shares. All the leadership on one node would be `whole` pixels across."""
    nodes = allocation.holders[:MOST_DISCS]
    shares = allocation.shares[nodes]
    hover = [
        f"<b>{as_text(allocation.labels[node])}</b><br>Share: {allocation.shares[node]:.2%}" for node in nodes
    ]
    outline = {"color": HIGHLIGHT, "width": np.where(shares > 0.004, 1.5, 0.6) if points.shape[1] == 2 else 1}
    return dict(zip("xyz", compact(points[nodes]).T, strict=False)) | {
        "name": "Allocation",
        "mode": "markers",
        "marker": {
            "size": compact(whole * np.sqrt(shares)),
            "color": translucent(HIGHLIGHT, 0.4),
            "line": outline,
        },
        "customdata": nodes.astype(np.int32),
        "hovertext": hover,
        "hoverinfo": "text",
        "showlegend": False,
    }


def maps_figure(maps: Sequence[Map], positions: Floats, columns: int, row_gap: float = 0.09) -> go.Figure:
    """The same nodes in every panel. A 3D network is seen along its thinnest direction."""
    flat = from_above(positions)
    nodes = np.flatnonzero(np.isfinite(flat).all(axis=1))
    if nodes.size > MOST_DOTS:
        nodes = np.random.default_rng(0).choice(nodes, MOST_DOTS, replace=False)
    suffixes, layout = titled_panels(
        [panel.title for panel in maps], min(columns, len(maps)), (0.01, row_gap)
    )
    dot = {"size": float(np.clip(110 / np.sqrt(nodes.size), 3.5, 8)) * (0.75 if len(maps) > 6 else 1)}
    traces = []
    for suffix, panel in zip(suffixes, maps, strict=True):
        colour: dict[str, Any] = {"color": translucent(INK, 0.45)}
        if panel.groups is not None:
            colour = marker_colours(by_community(panel.groups), nodes)
        place = {"type": "scatter", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        dots = {"x": compact(flat[nodes, 0]), "y": compact(flat[nodes, 1]), "marker": dot | colour}
        traces += [
            place | dots | {"name": "Nodes", "mode": "markers", "hoverinfo": "skip"},
            place | share_discs(panel.allocation, flat, 44) | {"cliponaxis": False},
        ]
        reach = np.nanmax(np.abs(flat), axis=0) + 0.04
        layout[f"xaxis{suffix}"] |= FIXED_HIDDEN_AXIS | {"range": [-reach[0], reach[0]]}
        layout[f"yaxis{suffix}"] |= FIXED_HIDDEN_AXIS | {
            "range": [-reach[1], reach[1]],
            "scaleanchor": f"x{suffix}",
        }
    omitted = [f"{nodes.size:,} of {len(flat):,} nodes"] if nodes.size < len(flat) else []
    if any(panel.allocation.holders.size > MOST_DISCS for panel in maps):
        omitted.append(f"the {MOST_DISCS} largest shares, the first by label among ties")
    if omitted:
        layout["annotations"].append(
            caption(f"Showing {' and '.join(omitted)}.") | {"y": 0, "yanchor": "top"}
        )
    margin = {"l": 4, "r": 4, "t": 34, "b": 22 if omitted else 8}
    return figure(traces, showlegend=False, dragmode=False, modebar=NO_TOOLBAR, margin=margin, **layout)


def method_maps(comparison: Comparison) -> go.Figure:
    best = comparison.optimum.rate
    maps = [
        Map(
            f"{METHODS[method]}\n{found.rate / best:.1%}, on {counted(found.holders.size, 'node')}",
            found,
            found.groups,
        )
        for method, found in comparison.allocations.items()
    ]
    return maps_figure(maps, comparison.positions, 4, 0.11)


def trial_maps(trials: Trials, columns: int, row_gap: float = 0.09) -> go.Figure:
    maps = []
    for trial in trials.trials:
        found = trial.allocation
        setting = f"y = {trial.setting}"
        if trials.setting != "Eigenvectors":
            setting = f"{METHODS[found.method]}, weights × {trial.setting:g}"
        kind = ("cluster", "clusters") if found.method == "kmeans" else ("community", "communities")
        speed = f"Rate {found.rate:.4g}, {trial.share:.2%} of optimum"
        title = f"{setting}: {counted(trial.group_count, *kind)}\n{speed}"
        maps.append(Map(title, found, found.groups))
    return maps_figure(maps, trials.positions, columns, row_gap)


def bars_figure(
    names: Sequence[str], values: Sequence[float], texts: Sequence[str], title: str, **axis: Any
) -> go.Figure:
    """One bar a method, in its colour."""
    colours = [METHOD_COLOURS[name] for name in names]
    bars = go.Bar(
        y=list(names),
        x=list(values),
        text=list(texts),
        orientation="h",
        marker={"color": colours},
        hoverinfo="skip",
    )
    bars.update(textposition="outside", cliponaxis=False, textfont={"size": 11}, constraintext="none")
    return figure(
        [bars],
        xaxis={"title": {"text": title}, "fixedrange": True, **axis},
        yaxis={"range": [len(colours) - 0.5, -0.5], "fixedrange": True, "dtick": 1, "ticksuffix": " "},
        view=str(texts),
        margin={"l": 78, "r": 56, "t": 0, "b": 44},
        modebar=NO_TOOLBAR,
    )


def rates_figure(comparison: Comparison) -> go.Figure:
    table = comparison.table()
    shares = table["Share of optimum"]
    texts = [f"{share:.2%}" for share in shares]
    return bars_figure(
        table["Method"], shares, texts, "Rate ÷ certified optimum", tickformat=".0%", range=[0, 1.01]
    )


def seconds_figure(comparison: Comparison) -> go.Figure:
    table = comparison.table()
    return bars_figure(
        table["Method"], table["Seconds"], [f"{s:.2f} s" for s in table["Seconds"]], "Seconds", nticks=3
    )


def errors_figure(comparison: Comparison) -> go.Figure:
    """The optimum goes last, and dashed, so that the methods that nearly match it show through."""
    traces = [
        go.Scatter(
            x=comparison.times,
            y=errors.clip(1e-12),
            name=METHODS[method],
            mode="lines",
            line={
                "color": METHOD_COLOURS[METHODS[method]],
                "width": 2,
                "dash": "dot" if method == "optimal" else None,
            },
            hovertemplate="t = %{x:.4g}: %{y:.3g}",
        )
        for method, errors in reversed(list(comparison.errors.items()))
    ]
    return figure(
        traces,
        view=str(comparison.times[-1]),
        xaxis={"title": {"text": "Time"}},
        yaxis={"title": {"text": "Largest error"}, "type": "log", "dtick": 1, "exponentformat": "power"},
        legend={
            "orientation": "v",
            "x": 1.01,
            "y": 1,
            "yanchor": "top",
            "traceorder": "reversed",
            "font": {"size": 10},
            "itemwidth": 30,
        },
        margin={"l": 64, "t": 0, "b": 44},
        modebar=NO_TOOLBAR,
    )


def spread_traces(values: Any, name: str, colour: str, **place: Any) -> list[dict[str, Any]]:
    """From a pandas groupby: a line through the means, over a band from the least to the most."""
    mean, low, high = (part.dropna() for part in (values.mean(), values.min(), values.max()))
    x = mean.index.to_numpy()
    common = {"type": "scatter", "legendgroup": name, **place}
    band = {"x": np.r_[x, x[::-1]], "y": np.r_[low, high[::-1]], "fill": "toself", "mode": "none"}
    line = {"x": x, "y": mean.to_numpy(), "mode": "lines+markers", "line": {"color": colour, "width": 2}}
    return [
        common | band | {"fillcolor": translucent(colour, 0.16), "hoverinfo": "skip", "showlegend": False},
        common | line | {"name": name, "hovertemplate": "%{x}: %{y:.4g}"},
    ]


def families_figure(runs: pd.DataFrame, yardstick: str) -> go.Figure:
    """Fig. 2, against "optimal" or "numerical". Each family has a scale of its own."""
    families = list(runs["Family"].unique())
    suffixes, layout = titled_panels(families, len(families), (0.07, 0))
    traces = []
    for suffix, family in zip(suffixes, families, strict=True):
        for method, rows in runs[runs["Family"] == family].groupby("Method", sort=False):
            ratios = rows.groupby("Nodes")[f"Against {yardstick}"]
            place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": not suffix}
            traces += spread_traces(ratios, str(method), METHOD_COLOURS[str(method)], **place)
        layout[f"xaxis{suffix}"] |= {"title": {"text": "Nodes"}, "tickangle": 0, "nticks": 4}
    layout["yaxis"] |= {"title": {"text": f"Rate ÷ {yardstick}"}}
    legend = {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
    return figure(traces, view=str(runs.shape), margin={"t": 24}, legend=legend, modebar=NO_TOOLBAR, **layout)
