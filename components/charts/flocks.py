"""Charts of a model flock: at several k, over a sweep of k, and its turn after a startle."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from analysis.consensus.comparison import Startle
from analysis.core.text import counted
from analysis.papers.flocks import PAPER_LAW, LedFlock, PowerLaw, Sweep
from components.charts.allocations import Map, maps_figure, spread_traces
from components.charts.style import NO_TOOLBAR, cursor, figure
from components.scene.flocks import TURNS
from components.scene.palette import HIGHLIGHT, INK, PALETTE


def same_birds_figure(flocks: Sequence[LedFlock], row_gap: float = 0.09) -> go.Figure:
    maps = [
        Map(
            f"k = {led.parameters.k}: {counted(led.leaders.size, 'community', 'communities')}\n"
            f"Rate {led.allocation.rate:.3g}, on {counted(led.allocation.holders.size, 'bird')}",
            led.allocation,
            led.community,
        )
        for led in flocks
    ]
    return maps_figure(maps, flocks[0].positions, 3, row_gap)


def _over_k(sweep: Sweep, traces: Sequence[Any], title: str, **axis: Any) -> go.Figure:
    ks = sweep.means.index
    ticks = [k for k in (1, 2, 3, 5, 7, 10, 15, 25, 50, 100) if ks[0] <= k <= ks[-1]]
    return figure(
        traces,
        view=str(sweep.runs["Rate"].sum()),
        xaxis={"title": {"text": "Neighbours k"}, "type": "log", "tickvals": ticks if len(ticks) > 1 else ks},
        yaxis={"title": {"text": title}, **axis},
        modebar=NO_TOOLBAR,
    )


def sweep_rate_figure(sweep: Sweep) -> go.Figure:
    ks = sweep.means.index.to_numpy(float)
    traces: list[Any] = spread_traces(
        sweep.runs.groupby("k")["Rate"], f"Measured ({sweep.method})", PALETTE[0]
    )
    traces[1]["mode"] = "markers"
    traces[1]["marker"] = {"size": 8, "color": PALETTE[0]}
    for name, law, colour in (("Fit", sweep.law, PALETTE[0]), ("Paper", PAPER_LAW, PALETTE[1])):
        if law:
            line = {"color": colour, "dash": "dash" if law is PAPER_LAW else None, "width": 2}
            traces.append(
                go.Scatter(x=ks, y=law(ks), name=f"{name}: {_formula(law)}", mode="lines", line=line)
            )
    return _over_k(sweep, traces, "Rate λ₁", type="log", tickformat=".2~r", dtick="D1")


def _formula(law: PowerLaw) -> str:
    return str(law).replace("^", "<sup>") + f"</sup>, R² {law.r_squared:.2f}"


def sweep_communities_figure(sweep: Sweep) -> go.Figure:
    traces = spread_traces(
        sweep.runs.groupby("k")["Communities"], "Communities", PALETTE[2], showlegend=False
    )
    return _over_k(sweep, traces, "Communities", rangemode="tozero")


def sweep_edge_figure(sweep: Sweep) -> go.Figure:
    by_k = sweep.runs.groupby("k")
    traces = [
        *spread_traces(by_k["Allocation's edge nearness"], "Allocation", HIGHLIGHT),
        *spread_traces(by_k["Leaders' edge nearness"], "Community leaders", PALETTE[0]),
    ]
    ticks = {"tickvals": [0, 0.5, 1], "ticktext": ["Centre 0", "Average 0.5", "Rim 1"]}
    return _over_k(sweep, traces, "Edge nearness", range=[0, 1], **ticks)


def turn_figure(startle: Startle) -> go.Figure:
    traces = [
        go.Scatter(
            x=startle.times,
            y=turn.progress.mean(axis=1),
            name=name,
            mode="lines",
            line={"color": colour, "width": 2.5},
            hovertemplate="t = %{x:.3g}: %{y:.0%}",
        )
        for (name, colour), turn in zip(TURNS.items(), (startle.own, startle.best), strict=True)
    ]
    return figure(
        traces,
        view=str(startle.times[-1]),
        xaxis={"title": {"text": "Time"}, "type": "log", "dtick": 1, "tickformat": ",~r"},
        yaxis={"title": {"text": "Turned"}, "tickformat": ".0%", "range": [-0.03, 1.03], "dtick": 0.5},
        legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"},
        shapes=[cursor(float(startle.times[0])) | {"line": {"color": INK, "width": 1.5}}],
        modebar=NO_TOOLBAR,
    )
