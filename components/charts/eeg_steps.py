"""What each step did to a recording: epochs, order, stability and links."""

import numpy as np
import plotly.graph_objects as go

from analysis.eeg.epochs import FATES
from analysis.eeg.networks import Connectivity, Steps
from components.charts.style import ACCENT, NO_TOOLBAR, as_texts, caption, compact, empty_figure, figure
from components.scene.palette import HIGHLIGHT, INK, PALETTE

_MOST_VECTOR_POINTS = 3_000
_NO_MODEL = "The phase-lag index needs no model."
_FATE_LOOKS = (
    (PALETTE[0], "circle"),
    (PALETTE[3], "x"),
    (INK, "square"),
    (PALETTE[6], "diamond"),
    (INK, "circle-open"),
)


def epochs_figure(steps: Steps) -> go.Figure:
    screening = steps.screening
    every = 1 + screening.fates.size // _MOST_VECTOR_POINTS
    traces = [
        go.Scatter(
            x=compact(screening.starts[chosen[::every]]),
            y=compact(screening.peaks[chosen[::every]]),
            name=f"{fate.capitalize()}: {chosen.size:,}",
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 7},
            showlegend=True,
            hovertemplate="%{x:.1f} s: %{y:.3g}",
        )
        for number, (fate, (colour, symbol)) in enumerate(zip(FATES, _FATE_LOOKS, strict=True))
        if (chosen := np.flatnonzero(screening.fates == number)).size
    ]
    limit = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": screening.limit, "y1": screening.limit}
    sampled = caption(f"Showing 1 epoch in {every}") | {"x": 1, "xanchor": "right"}
    return figure(
        traces,
        view=str(screening.starts[-1]),
        shapes=[limit | {"line": {"color": INK, "dash": "dot", "width": 1}}],
        annotations=[sampled] if every > 1 else [],
        xaxis={"title": {"text": "Start of the epoch (s)"}},
        yaxis={"title": {"text": f"Peak ({screening.unit})"}, "rangemode": "tozero"},
    )


def order_figure(steps: Steps) -> go.Figure:
    if not steps.order:
        return empty_figure(_NO_MODEL)
    orders, criteria = np.arange(1, len(steps.criteria) + 1), steps.criteria
    curve = go.Scatter(
        x=orders, y=criteria, name="AIC", mode="lines+markers", line={"color": ACCENT}, showlegend=False
    )
    used = go.Scatter(
        x=[steps.order],
        y=[criteria[steps.order - 1]],
        name=f"Order used: {steps.order}",
        mode="markers",
        marker={"color": HIGHLIGHT, "size": 12},
        showlegend=True,
    )
    return figure(
        [curve, used],
        dragmode=False,
        modebar=NO_TOOLBAR,
        xaxis={"title": {"text": "Order (lags)"}, "dtick": 1 + len(orders) // 12},
        yaxis={"title": {"text": "AIC"}},
    )


def stability_figure(steps: Steps) -> go.Figure:
    """The roots by frequency, which shows the rhythms too. Of a conjugate pair, one is drawn."""
    if (largest := steps.largest_root) is None:
        return empty_figure(_NO_MODEL)
    roots = steps.roots[steps.roots.imag >= 0]
    points = go.Scatter(
        x=compact(np.abs(np.angle(roots)) * steps.rate / (2 * np.pi)),
        y=compact(np.abs(roots)),
        name=f"Stable: largest root {largest:.3f}",
        mode="markers",
        marker={"color": ACCENT, "size": 6, "opacity": 0.8},
        showlegend=True,
        hovertemplate="%{x:.1f} Hz: %{y:.4f}<extra></extra>",
    )
    edge = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 1, "y1": 1}
    return figure(
        [points],
        dragmode=False,
        modebar=NO_TOOLBAR,
        shapes=[edge | {"line": {"color": INK, "dash": "dot", "width": 1}}],
        xaxis={"title": {"text": "Frequency of the root (Hz)"}, "range": [-1, steps.rate / 2 + 1]},
        yaxis={"title": {"text": "Modulus"}, "range": [0, 1.05]},
    )


def links_figure(result: Connectivity) -> go.Figure:
    counts = [network.edge_count for network in result.networks.values()]
    size, directed = len(result.labels), next(iter(result.networks.values())).directed
    pairs = size * (size - 1) // (1 if directed else 2)
    texts = [
        f"{count:,}<br>r: {result.reliability[band].summary().lower()}"
        if result.reliability
        else f"{count:,}"
        for band, count in zip(result.networks, counts, strict=True)
    ]
    bars = go.Bar(
        x=as_texts(result.networks),
        y=counts,
        name="Links",
        marker={"color": ACCENT},
        text=texts,
        textposition="outside",
        cliponaxis=False,
    )
    return figure(
        [bars],
        dragmode=False,
        modebar=NO_TOOLBAR,
        bargap=0.45,
        xaxis={"title": {"text": "Band"}, "type": "category"},
        yaxis={"title": {"text": f"Links, of {pairs:,} possible"}, "range": [0, pairs]},
    )
