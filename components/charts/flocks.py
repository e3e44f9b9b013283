"""Pictures of a model flock: in 3D, at several k, over a sweep of k, and turning after a startle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.consensus.comparison import Leadership, Startle
from analysis.core.arrays import Floats, Ints
from analysis.core.network import Network
from analysis.core.text import counted
from analysis.papers.flocks import PAPER_LAW, LedFlock, PowerLaw, Sweep
from components.charts.allocations import MOST_DISCS, Map, maps_figure, share_discs, spread_traces
from components.charts.colouring import by_community, by_value
from components.charts.film import channel, cursor, film
from components.charts.nodes import NodeDrawing, node_figure
from components.charts.panels import from_above
from components.charts.style import HIGHLIGHT, INK, NO_TOOLBAR, PALETTE, as_texts, caption, compact, figure

MOST_TURNING = 4_000
TURN_TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)
SECOND_FLOCK = np.array([1.2, 0.0])
"""Where the optimum's copy of the flock is drawn, beside the user's."""
TURNS = {"Your pick": PALETTE[0], "Optimum": HIGHLIGHT}


def flock_figure(network: Network, found: Leadership, view: str = "view") -> go.Figure:
    assert network.positions is not None
    communities = found.communities
    drawing = NodeDrawing(
        network.positions,
        network.labels,
        by_community(communities.community),
        leaders=communities.marked_leaders,
    )
    discs: dict[str, Any] = share_discs(found.allocation, network.positions, 84) | {
        "type": "scatter3d",
        "opacity": 0.5,
    }
    discs["marker"] |= {"color": HIGHLIGHT, "opacity": 1}
    drawn = node_figure(drawing, view=view, extra_traces=[discs])
    return drawn.update_scenes(camera={"eye": {"x": 0.5, "y": -1.7, "z": 1.2}, "center": {"z": -0.2}})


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


def startle_points(positions: Floats) -> tuple[Floats, Floats]:
    """Where each bird is drawn in the user's flock, and in the optimum's."""
    flat = from_above(positions)
    return flat, flat + SECOND_FLOCK


def startle_figure(network: Network, startle: Startle, name: str, *, play: bool = False) -> go.Figure:
    """Both flocks from above. A bird's colour and its tail show how far it has turned."""
    assert network.positions is not None
    count, copies = network.node_count, startle_points(network.positions)
    shown: Ints = np.sort(np.random.default_rng(0).permutation(count)[:MOST_TURNING])
    turns = (startle.own, startle.best)
    # Colour goes by the square root, or the first few percent of a turn could not be seen spreading.
    progress = np.sqrt(np.hstack([turn.progress[:, shown] for turn in turns]).clip(0, 1))
    start = 0 if play else int(np.argmax(startle.best.progress.mean(axis=1) > 0.6))
    x, y = compact(np.vstack([points[shown] for points in copies])).T
    marker = by_value("Share of the turn made", progress[start], (0, 1)).marker(
        np.arange(x.size), with_bar=True
    )
    marker["colorbar"] = marker["colorbar"] | {
        "tickvals": np.sqrt(TURN_TICKS),
        "ticktext": [f"{tick:.0%}" for tick in TURN_TICKS],
        "len": 0.9,
    }
    birds = go.Scattergl(
        x=x,
        y=y,
        name="Birds",
        mode="markers",
        marker=marker | {"size": float(np.clip(190 / np.sqrt(shown.size), 3.5, 11))},
        customdata=np.tile(shown, 2).astype(np.int32),
        hovertext=as_texts(f"Bird {network.labels[bird]}" for bird in shown) * 2,
        hoverinfo="text",
    )
    tails = go.Scattergl(
        x=[], y=[], name="Tails", mode="lines", line={"color": INK, "width": 1}, hoverinfo="skip"
    )
    rings, titles = [], []
    for title, turn, points, middle in zip(TURNS, turns, copies, (0, SECOND_FLOCK[0]), strict=True):
        led = np.argsort(-turn.shares)[: min(MOST_DISCS, np.count_nonzero(turn.shares > 1e-4))]
        ring = {"symbol": "circle-open", "size": 13 + 18 * np.sqrt(turn.shares[led]), "color": HIGHLIGHT}
        place = {"x": points[led, 0], "y": points[led, 1], "marker": ring | {"line": {"width": 2.5}}}
        rings.append(go.Scattergl(**place, name=title, mode="markers", hoverinfo="skip"))
        over = {"x": middle, "xref": "x", "xanchor": "center", "font": {"size": 12}}
        titles.append(caption(f"{title}: rate {turn.rate:.3g}") | over)
    if shown.size < count:
        titles.append(caption(f"Showing {shown.size:,} of {count:,} birds.") | {"y": 0})
    means = [turn.progress.mean(axis=1) for turn in turns]
    captions = [
        f"t = {time:,.{2 if time < 10 else 0}f}: yours {own:.0%}, optimum {best:.0%}"
        for time, own, best in zip(startle.times, *means, strict=True)
    ]
    headings = {"trace": 0, "of": 1, "length": min(0.08, 0.9 / np.sqrt(shown.size))}
    channels = [channel(1, "marker.color", progress, coarse=True)]
    reach = np.abs(copies[0]).max(axis=0) + 0.05
    return figure(
        [tails, birds, *rings],
        view=network.fingerprint,
        meta=film(name, startle.times.tolist(), captions, channels, start, headings=headings, play=play),
        xaxis={"visible": False, "range": [-reach[0], SECOND_FLOCK[0] + reach[0]]},
        yaxis={"visible": False, "range": [-reach[1], reach[1]], "scaleanchor": "x"},
        annotations=titles,
        showlegend=False,
        dragmode="lasso",
        margin={"t": 22, "b": 0},
    )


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
