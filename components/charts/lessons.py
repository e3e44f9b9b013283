"""Plain charts for the lessons, and enlarging any figure for a lecture hall."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats
from analysis.generators.sketch import NODES, PAIRS, PLACES
from analysis.papers.lessons import SmallSpectrum
from analysis.spark.indices import index_column
from analysis.spark.nulls import NullComparison
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    GRID,
    NO_TOOLBAR,
    colour_bar,
    cursor,
    figure,
    translucent,
)
from components.scene.palette import INK, PALETTE, SEQUENTIAL

ENLARGEMENT = 1.4
NEAR = 2.4


def _chart(traces: Sequence[Any], x_title: str, y_title: str, **layout: Any) -> go.Figure:
    axes = {
        "xaxis": {"title": {"text": x_title}, "fixedrange": True} | layout.pop("xaxis", {}),
        "yaxis": {"title": {"text": y_title}, "fixedrange": True, "rangemode": "tozero"}
        | layout.pop("yaxis", {}),
    }
    return figure(traces, view=y_title, modebar=NO_TOOLBAR, **axes, **layout)


def curves_figure(
    x: ArrayLike,
    curves: Mapping[str, tuple[ArrayLike, str]],
    titles: tuple[str, str],
    now: float | None = None,
    **layout: Any,
) -> go.Figure:
    """`curves` maps names to values and a colour. A line marks `now` on the x axis."""
    traces = [
        go.Scatter(x=x, y=values, name=name, mode="lines", line={"color": colour, "width": 2.5})
        for name, (values, colour) in curves.items()
    ]
    return _chart(
        traces, *titles, showlegend=len(curves) > 1, shapes=[] if now is None else [cursor(now)], **layout
    )


def columns_figure(
    names: Sequence[str],
    values: ArrayLike,
    colours: Sequence[str],
    titles: tuple[str, str],
    form: str = ".2f",
) -> go.Figure:
    """One labelled column a name. `form` is a d3 number format."""
    bars = go.Bar(
        x=list(names), y=values, marker={"color": list(colours)}, hoverinfo="skip", cliponaxis=False
    )
    bars.update(texttemplate=f"%{{y:{form}}}", textposition="outside")
    return _chart(
        [bars], *titles, xaxis={"type": "category"}, yaxis={"tickformat": form, "nticks": 5}, margin={"t": 20}
    )


def sketch_figure(found: SmallSpectrum, with_split: bool) -> go.Figure:
    """Each edge, and each gap between near nodes, has a handle whose `customdata` is its place in `PAIRS`."""
    ends = np.array([[NODES.index(letter) for letter in pair] for pair in PAIRS])
    present = found.laplacian[ends[:, 0], ends[:, 1]] < 0
    offered = ~present & (np.linalg.norm(PLACES[ends[:, 0]] - PLACES[ends[:, 1]], axis=1) < NEAR)
    traces = []
    for chosen, name, sign, dash in ((offered, "Add", "+", "dot"), (present, "Remove", "−", "solid")):
        segments = np.concatenate(
            [PLACES[ends[chosen]], np.full((chosen.sum(), 1, 2), np.nan)], axis=1
        ).reshape(-1, 2)
        line = {"color": INK if dash == "solid" else GRID, "width": 2.5, "dash": dash}
        traces.append(
            go.Scatter(x=segments[:, 0], y=segments[:, 1], mode="lines", line=line, hoverinfo="skip")
        )
        x, y = (0.62 * PLACES[ends[chosen, 0]] + 0.38 * PLACES[ends[chosen, 1]]).T
        handles = go.Scatter(
            x=x, y=y, name=name, mode="markers+text", text=sign, customdata=np.flatnonzero(chosen)
        )
        hover = [f"{name} {PAIRS[pair]}" for pair in np.flatnonzero(chosen)]
        traces.append(
            handles.update(
                marker={"size": 18, "color": translucent(INK, 0.3)}, hovertext=hover, hoverinfo="text"
            )
        )
    sides = np.select([found.fiedler > 0, found.fiedler < 0], PALETTE[:2], INK) if with_split else INK
    names = [
        f"<b>{name}</b> {entry:+.2f}" if with_split else f"<b>{name}</b>"
        for name, entry in zip(NODES, found.fiedler, strict=True)
    ]
    nodes = go.Scatter(
        x=PLACES[:, 0], y=PLACES[:, 1], name="Nodes", mode="markers+text", text=names, hoverinfo="skip"
    )
    nodes.update(
        marker={"size": 26, "color": sides, "opacity": 1},
        textposition=np.where(PLACES[:, 1] > 1, "top center", "bottom center"),
    )
    axes: dict[str, Any] = {
        "xaxis": FIXED_HIDDEN_AXIS | {"range": [-0.6, 5.7]},
        "yaxis": FIXED_HIDDEN_AXIS | {"scaleanchor": "x"},
    }
    return figure([*traces, nodes], showlegend=False, dragmode=False, modebar=NO_TOOLBAR, **axes)


def small_matrix_figure(matrix: Floats) -> go.Figure:
    """The entries as numbers. A cell's `customdata` is its place in `PAIRS`, or −1 on the diagonal."""
    pairs = [[PAIRS.index("".join(sorted(a + b))) if a != b else -1 for b in NODES] for a in NODES]
    shades = [
        [0, translucent(PALETTE[0], 0.5)],
        [0.5, translucent(INK, 0.06)],
        [1, translucent(PALETTE[1], 0.5)],
    ]
    cells = go.Heatmap(
        z=np.sign(matrix), x=list(NODES), y=list(NODES), text=matrix.astype(int).tolist(), customdata=pairs
    )
    cells.update(
        zmin=-1,
        zmax=1,
        colorscale=shades,
        showscale=False,
        texttemplate="%{text}",
        xgap=1,
        ygap=1,
        hoverinfo="none",
    )
    still = {"fixedrange": True, "showgrid": False, "dtick": 1}
    cells.textfont = {"size": 12}
    return figure(
        [cells],
        modebar=NO_TOOLBAR,
        xaxis=still | {"side": "top"},
        yaxis=still | {"range": [len(NODES) - 0.5, -0.5]},
    )


def nulls_figure(comparison: NullComparison, key: str, title: str, span: tuple[float, float]) -> go.Figure:
    """One index in each null network, and a line at the network's own. `span` is the x axis."""
    counts, edges = np.histogram(comparison.nulls[:, index_column(key)], 30, span)
    bars = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, marker={"color": INK}, hoverinfo="skip")
    own = comparison.observed[key] or 0
    return _chart([bars], title, "Null networks", bargap=0.05, shapes=[cursor(own)], xaxis={"range": span})


def points_figure(x: ArrayLike, y: ArrayLike, titles: tuple[str, str]) -> go.Figure:
    marker = {"color": PALETTE[0], "size": 5, "opacity": 0.6}
    return _chart([go.Scatter(x=x, y=y, mode="markers", marker=marker, hoverinfo="skip")], *titles)


def weights_figure(weights: Floats, groups: ArrayLike) -> go.Figure:
    """A matrix with each group's rows together."""
    order = np.argsort(groups, kind="stable")
    ordered = weights[np.ix_(order, order)]
    cells = go.Heatmap(
        z=np.where(ordered > 0, ordered, np.nan),
        zmin=0,
        colorscale=SEQUENTIAL,
        colorbar=colour_bar(),
        hoverinfo="skip",
    )
    down = FIXED_HIDDEN_AXIS | {"scaleanchor": "x", "autorange": "reversed"}
    return figure([cells], modebar=NO_TOOLBAR, xaxis=FIXED_HIDDEN_AXIS, yaxis=down)


def enlarged(picture: go.Figure) -> go.Figure:
    """Larger type, marks and lines, to be read from the back of a room."""

    def grow(part: Any, size: str) -> None:
        if part is not None and size in part and part[size] is not None:
            part[size] = (np.asarray(part[size], dtype=float) * ENLARGEMENT).tolist()

    picture.layout.font.size = 12 * ENLARGEMENT
    for note in picture.layout.annotations:
        grow(note.font, "size")
    for trace in picture.data:
        for name, size in (("marker", "size"), ("line", "width"), ("textfont", "size")):
            grow(getattr(trace, name, None), size)
    return picture
