"""Charts of flying flocks: the curves of one flight, and many flights over k."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analysis.motion.attacks import ALARM_SECONDS, LED, PARTED
from analysis.motion.flight import CURVES, Takeoff
from components.charts.allocations import spread_traces
from components.charts.panels import axis_names, on_panel, panel_grid
from components.charts.style import figure
from components.scene.palette import HIGHLIGHT, INK, PALETTE


def flight_figure(takeoff: Takeoff) -> go.Figure:
    """Each flock's `CURVES` at take-off. The player draws them on as it goes."""
    traces = [
        go.Scatter(
            x=[0],
            y=leg.curves[:1, place].tolist(),
            name=title or "Flock",
            mode="lines",
            line={"color": colour, "width": 2, "shape": "hv" if name == "Sub-flocks" else "linear"},
            legendgroup=title,
            showlegend=bool(title) and not place,
            hovertemplate="%{x:.1f} s: %{y:.3~f}",
            **on_panel(place),
        )
        for title, leg, colour in zip(takeoff.titles, takeoff.legs, PALETTE, strict=False)
        for place, name in enumerate(CURVES)
    ]
    time = {"ticksuffix": " s", "autorangeoptions": {"include": [0, 10]}, "fixedrange": True}
    layout = panel_grid(CURVES, len(CURVES), time, {"fixedrange": True, "nticks": 4}, (0.06, 0))
    for place, (held, look) in enumerate(
        [([0.89, 1.005], {}), ([-0.2, 3], {}), ([-5, 20], {"ticksuffix": "°"})]
    ):
        layout[axis_names(place)[1]] |= {"autorangeoptions": {"include": held}, **look}
    layout["yaxis"]["autorangeoptions"]["clipmax"] = 1.005
    layout |= {"legend": {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}, "margin": {"t": 18}}
    return figure(traces, view=str(takeoff.parameters), **layout)


def attacks_figure(runs: pd.DataFrame) -> go.Figure:
    by_k, ks = runs.groupby("k"), sorted(runs["k"].unique())
    lines: list[tuple[int, str, str, str]] = [
        (0, LED["optimal"], "Optimal leaders", HIGHLIGHT),
        (0, LED["random"], "Random leaders", INK),
        (1, PARTED["optimal"], "Optimal leaders", HIGHLIGHT),
        (1, PARTED["random"], "Random leaders", INK),
        (1, PARTED["near"], "No leaders: the birds near the falcon flee", PALETTE[0]),
    ]
    traces: list[Any] = [
        trace
        for place, column, name, colour in lines
        for trace in spread_traces(by_k[column], name, colour, showlegend=bool(place), **on_panel(place))
    ]
    titles = [f"Response: the turn after {ALARM_SECONDS} s", "Splitting: birds parted from the main flock"]
    across = {"title": {"text": "Neighbours k"}, "type": "log", "tickvals": ks}
    layout = panel_grid(titles, 2, across, {"rangemode": "tozero"})
    layout["yaxis"] |= {"ticksuffix": "°"}
    layout["yaxis2"] |= {"tickformat": ".0%"}
    return figure(traces, view=str(runs.sum().sum()), **layout)
