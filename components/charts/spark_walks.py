"""Cuts and random walks on a network, and its Laplacians."""

import numpy as np
import plotly.graph_objects as go

from analysis.spark.matrices import Spectrum
from analysis.spark.mixing import MIXED, SETTLED, Spread
from analysis.spark.profiles import CutStudy
from analysis.spark.walks import WalkStudy
from components.charts.panels import matrix_axes, matrix_trace
from components.charts.style import (
    as_texts,
    caption,
    colour_bar,
    compact,
    cursor,
    empty_figure,
    figure,
    translucent,
)
from components.scene.palette import HIGHLIGHT, INK, PALETTE

MOST_POINTS = 2_000
MATRIX_CELLS = 250
_SIGNS = [[0, PALETTE[3]], [0.5, translucent(INK, 0.04)], [1, PALETTE[0]]]
_SIDES = {"Side A": PALETTE[0], "Side B": PALETTE[1]}


def fiedler_figure(study: CutStudy) -> go.Figure:
    """The Fiedler vector in order. A colour on the wrong side of zero is a node that differs."""
    order, labels = np.argsort(-study.fiedler, kind="stable"), study.divided.network.labels
    ranks = np.unique(np.linspace(0, order.size - 1, MOST_POINTS).round().astype(int))
    traces = []
    for (name, colour), side in zip(_SIDES.items(), (True, False), strict=True):
        own = ranks[study.comparison.in_a[order[ranks]] == side]
        traces.append(
            go.Scatter(
                x=own + 1,
                y=compact(study.fiedler[order[own]]),
                mode="markers",
                name=name,
                marker={"color": colour, "size": 8 if order.size <= 100 else 5},
                text=as_texts(labels[node] for node in order[own]),
                hovertemplate="<b>%{text}</b><br>%{y:.4g}<extra></extra>",
            )
        )
    sampled = caption(f"Showing {ranks.size:,} of {order.size:,} nodes") | {"y": 0}
    return figure(
        traces,
        view=study.divided.network.fingerprint,
        annotations=[sampled] if ranks.size < order.size else [],
        xaxis={"title": {"text": "Nodes, in order"}, "zeroline": False},
        yaxis={"title": {"text": "Entry of the Fiedler vector"}, "zerolinecolor": INK},
    )


def distance_figure(study: WalkStudy, spread: Spread) -> go.Figure:
    """Distance to stationarity, beside the decay that the second eigenvalue predicts."""
    steps = np.arange(spread.distance.size)
    hover = "Step %{x}: %{y:.3g}<extra></extra>"
    decay = {"name": "|λ₂|ᵗ", "line": {"color": INK, "dash": "dot"}}
    walked = {"name": "Distance to π", "line": {"color": PALETTE[0], "width": 2.5}}
    traces = [
        go.Scatter(x=steps, y=spread.distance, mode="lines", hovertemplate=hover, **walked),
        go.Scatter(x=steps, y=study.second_modulus**steps, mode="lines", hovertemplate=hover, **decay),
    ]
    marks = {
        f"Relaxation time, {study.relaxation_time:.3g}": (study.relaxation_time, HIGHLIGHT),
        f"Within {MIXED:g}, at step {spread.mixing_time}": (spread.mixing_time, PALETTE[2]),
    }
    for name, (step, colour) in marks.items():
        line = {"color": colour, "width": 1.5, "dash": "dash"}
        traces.append(
            go.Scatter(
                x=[step, step], y=[SETTLED / 2, 1.2], mode="lines", name=name, line=line, hoverinfo="skip"
            )
        )
    scale = {"type": "log", "range": [np.log10(SETTLED / 2), 0.08], "dtick": 1}
    return figure(
        traces,
        view=f"{study.network.fingerprint} {spread.start}",
        shapes=[cursor(0)],
        xaxis={"title": {"text": "Steps t"}},
        yaxis={"title": {"text": "Distance"}, **scale},
    )


def laplacian_figure(spectrum: Spectrum) -> go.Figure:
    """The matrix in the nodes' own order. The scale suits the entries off the diagonal, which are smaller."""
    size = spectrum.matrix.size
    count = size if size <= 2 * MATRIX_CELLS else MATRIX_CELLS
    cells = spectrum.matrix.cell_means(np.arange(size) * count // size)
    reach = max(float(np.abs(cells[~np.eye(count, dtype=bool)]).max()), 1e-12)
    scale = {"colorscale": _SIGNS, "zmin": -reach, "zmax": reach, "showscale": True}
    bar = colour_bar(len=0.7, exponentformat="e")
    hover = "Row %{y}, column %{x}: %{z:.4g}<extra></extra>"
    axes = matrix_axes("Column", "Row", size)
    if size <= 34:
        for axis in axes.values():
            axis |= {
                "tickvals": np.arange(1, size + 1),
                "ticktext": as_texts(spectrum.labels),
                "tickfont": {"size": 10},
            }
    averaged = caption(f"Each cell is the mean over about {size / count:,.0f} × {size / count:,.0f} entries")
    return figure(
        [matrix_trace(cells, size, colorbar=bar, hovertemplate=hover, **scale)],
        view=str(size),
        margin={"t": 22},
        annotations=[averaged] if count < size else [],
        **axes,
    )


def eigenvalue_figure(spectrum: Spectrum) -> go.Figure:
    """Real eigenvalues in order, and complex ones in their plane."""
    values = spectrum.eigenvalues
    if not values.size:
        return empty_figure("Too large for this matrix's spectrum.")
    is_complex = np.abs(values.imag).max() > 1e-9 * np.abs(values).max()
    x, y = (values.real, values.imag) if is_complex else (np.arange(1, values.size + 1), values.real)
    titles = ("Real part", "Imaginary part") if is_complex else ("Number", "Eigenvalue")
    marker = {"color": PALETTE[0], "size": 8 if values.size <= 100 else 5, "opacity": 0.8}
    hover = f"{titles[0]} %{{x:.6g}}<br>{titles[1]} %{{y:.6g}}<extra></extra>"
    return figure(
        [go.Scatter(x=x, y=y, mode="markers", name="Eigenvalues", marker=marker, hovertemplate=hover)],
        view=f"{spectrum.kind} {values.size}",
        xaxis={"title": {"text": titles[0]}},
        yaxis={"title": {"text": titles[1]}} | ({"scaleanchor": "x"} if is_complex else {}),
    )
