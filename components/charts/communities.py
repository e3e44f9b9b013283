"""Pictures of communities: eigenvector space, the spectrum, the ordered matrix and the splitting strip."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from analysis.communities.result import Communities
from analysis.core.arrays import Floats, Ints, Numbers
from analysis.core.network import Network
from analysis.core.text import counted
from components.charts.colouring import GROUP_SCALE, Colouring, by_community
from components.charts.nodes import NodeDrawing, node_figure
from components.charts.panels import from_above, titled_panels
from components.charts.style import (
    ACCENT,
    HIGHLIGHT,
    INK,
    NO_TOOLBAR,
    PALETTE,
    as_texts,
    caption,
    colour_slots,
    compact,
    figure,
    group_colour,
    translucent,
)

MATRIX_CELLS = 240
STRIP_NODES = 1_200


def community_drawing(
    network: Network, result: Communities, positions: Floats, colouring: Colouring | None = None, **marks: Any
) -> NodeDrawing:
    """The network at `positions`, with its edges and leaders. `marks` are further fields of the drawing."""
    colouring = colouring or by_community(result.community)
    return NodeDrawing(
        positions,
        network.labels,
        colouring,
        network.adjacency,
        network.directed,
        result.marked_leaders,
        **marks,
    )


def network_figure(
    network: Network, drawing: NodeDrawing, view: str = "view", zoomed: Any = None
) -> go.Figure:
    own_space = network.positions is not None and bool(np.isfinite(network.positions).all(axis=1).any())
    return node_figure(drawing, "xyz" if own_space else None, view=view, zoomed=zoomed)


def eigenvector_points(result: Communities, axes: Sequence[int | str]) -> tuple[Floats, list[str]]:
    """Coordinates and titles on the chosen axes, counted from 1. A lone axis is set against its rank.

    With none chosen they are the paper's 2 and 3. Each adjacency axis is one tract, so there it is all three.
    """
    usual = [2, 3] if result.axes.count >= 3 and result.axes.matrix != "adjacency" else [1, 2, 3]
    chosen = [axis for axis in map(int, axes) if 1 <= axis <= result.axes.count][:3] or usual[
        : result.axes.count
    ]
    spare = [axis for axis in range(1, result.axes.count + 1) if axis not in chosen]
    chosen += spare[: max(0, 2 - len(chosen))]
    points = result.coordinates[:, [axis - 1 for axis in chosen]]
    first = "v1 (centrality)" if result.axes.matrix == "adjacency" else "v1 (influence)"
    first = first if result.method == "cdi" else "v1 (strength)"
    titles = [first if axis == 1 else f"v{axis}" for axis in chosen]
    if len(chosen) == 1:
        ranks = np.argsort(np.argsort(points[:, 0], kind="stable")) + 1
        return np.column_stack([ranks, points]), ["Rank", *titles]
    return points, titles


def eigenvector_figure(
    result: Communities,
    drawing: NodeDrawing,
    axes: Sequence[int | str],
    view: str = "view",
    zoomed: Any = None,
) -> go.Figure:
    """The same nodes in eigenvector space, where each community trails from its tip to the origin."""
    points, titles = eigenvector_points(result, axes)
    drawing = replace(drawing, points=points, edges=None)
    if titles[0] == "Rank":
        return node_figure(drawing, titles, view=f"{view} rank", equal_scales=False, zoomed=zoomed)
    origin = drawing.trace(
        np.zeros((1, drawing.dimensions)),
        name="Origin",
        mode="markers",
        marker={"symbol": "cross", "size": 9, "color": INK},
        hovertext="Origin",
        hoverinfo="text",
    )
    trails = [_trail(drawing, tip, number) for number, tip in enumerate(result.tips[: len(PALETTE)], 1)]
    return node_figure(
        drawing,
        titles,
        view=f"{view} {titles}",
        extra_traces=[origin, *trails],
        with_origin=True,
        zoomed=zoomed,
    )


def _trail(drawing: NodeDrawing, tip: int, number: int) -> dict[str, Any]:
    ends = np.outer([0, 1], drawing.points[tip])
    line = {"color": group_colour(number), "width": 1 if drawing.dimensions == 2 else 2.5, "dash": "dot"}
    return drawing.trace(ends, name="Trail", mode="lines", line=line, hoverinfo="skip", opacity=0.7)


def spectrum_figure(values: Numbers, used: int) -> go.Figure:
    """The eigenvalues in the complex plane or, where all are real, against their axis."""
    numbers = np.arange(1, values.size + 1)
    is_complex = bool(values.imag.any())
    x, y = (values.real, values.imag) if is_complex else (numbers, values.real)
    hover = np.array([f"v{n}: λ = {describe_eigenvalue(v)}" for n, v in zip(numbers, values, strict=True)])

    def points(name: str, chosen: Any, **marker: Any) -> go.Scatter:
        return go.Scatter(
            x=x[chosen],
            y=y[chosen],
            name=name,
            mode="markers+text",
            marker={"size": 11, **marker},
            text=[f"v{number}" for number in numbers[chosen]],
            textposition="top center",
            cliponaxis=False,
            hovertext=hover[chosen],
            hoverinfo="text",
        )

    traces = [
        points("In use", numbers <= used, color=ACCENT),
        points("Next", numbers > used, color=INK, symbol="circle-open"),
    ]
    if is_complex:
        mirror = {"size": 6, "color": translucent(INK, 0.5)}
        traces.append(go.Scatter(x=x[y > 0], y=-y[y > 0], name="Conjugate", mode="markers", marker=mirror))
    titles = ("Real part", "Imaginary part") if is_complex else ("Axis", "Eigenvalue")
    across = {"title": {"text": titles[0]}} | ({} if is_complex else {"dtick": 1})
    return figure(
        traces, view=str(values), xaxis=across, yaxis={"title": {"text": titles[1]}}, legend={"y": 1.04}
    )


def describe_eigenvalue(value: complex) -> str:
    return f"{value.real:.4g}" + (f" ± {value.imag:.3g}i" if value.imag else "")


def ordered_matrix_figure(network: Network, result: Communities, selected: Ints | None = None) -> go.Figure:
    """The adjacency matrix with each community together, leader first. Large ones are summed into cells."""
    size = network.node_count
    order = np.lexsort(
        (
            -result.distance,
            ~result.is_leader,
            np.where(result.community > 0, result.community, result.count + 1),
        )
    )
    per_cell = -(-size // MATRIX_CELLS)
    cell = np.argsort(order) // per_cell
    gather = sparse.csr_array((np.ones(size), (np.arange(size), cell)))
    weights = (gather.T @ (network.adjacency @ gather)).toarray()
    edges = weights[weights > 0]
    heat = go.Heatmap(
        z=compact(np.where(weights > 0, weights, np.nan)),
        x0=per_cell / 2,
        dx=per_cell,
        y0=per_cell / 2,
        dy=per_cell,
        zmin=0,
        zmax=float(np.quantile(edges, 0.95)) if edges.size else 1,
        colorscale=[[0, translucent(INK, 0.25)], [1, INK]],
        showscale=False,
        hoverongaps=False,
        hovertemplate="Weight %{z:.4g}<extra></extra>",
    )
    ends = np.cumsum(result.sizes)
    boxes = [
        {
            "type": "rect",
            "x0": start,
            "x1": end,
            "y0": start,
            "y1": end,
            "line": {"color": group_colour(number)},
        }
        | {"fillcolor": translucent(group_colour(number), 0.1)}
        for number, (start, end) in enumerate(zip((ends - result.sizes)[:40], ends, strict=False), start=1)
    ]
    rows = (np.unique(cell[selected]) + 0.5) * per_cell if selected is not None else np.empty(0)
    ticks = {"symbol": "line-ew", "size": 8, "line": {"color": HIGHLIGHT, "width": 2}}
    marks = go.Scatter(
        x=np.full(rows.size, -0.02 * size), y=rows, mode="markers", marker=ticks, hoverinfo="skip"
    )
    axis: dict[str, Any] = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    if size <= 24:
        axis |= {
            "tickvals": np.arange(size) + 0.5,
            "ticktext": as_texts(network.labels[node] for node in order),
        }
    return figure(
        [heat, marks],
        view=network.fingerprint,
        shapes=boxes,
        showlegend=False,
        margin={"t": 22},
        annotations=[caption(f"Each cell sums {per_cell:,} × {per_cell:,} nodes")] if per_cell > 1 else [],
        xaxis=axis | {"title": {"text": "Target"}, "range": [-0.04 * size, size]},
        yaxis=axis | {"title": {"text": "Source"}, "range": [size, 0], "scaleanchor": "x"},
    )


def splitting_figure(steps: Sequence[Communities], positions: Floats) -> go.Figure:
    """One small map for each number of eigenvectors. `customdata` is that number. 3D is seen from above."""
    nodes = np.flatnonzero(np.isfinite(positions).all(axis=1))
    if nodes.size > STRIP_NODES:
        nodes = np.random.default_rng(0).choice(nodes, STRIP_NODES, replace=False)
    flat = from_above(positions)[nodes]
    size = float(np.clip(85 / np.sqrt(nodes.size), 2.5, 8))
    titles = [
        f"y = {y}: {counted(step.count, 'community', 'communities')}" for y, step in enumerate(steps, 1)
    ]
    suffixes, layout = titled_panels(titles, len(steps), (0, 0))
    traces = []
    for place, (suffix, result) in enumerate(zip(suffixes, steps, strict=True)):
        traces.append(
            {
                "type": "scatter" if nodes.size <= 400 else "scattergl",
                "x": compact(flat[:, 0]),
                "y": compact(flat[:, 1]),
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "mode": "markers",
                "marker": GROUP_SCALE | {"color": colour_slots(result.community[nodes]), "size": size},
                "customdata": np.full(nodes.size, place + 1, dtype=np.uint8),
                "hoverinfo": "none",
            }
        )
        still = {"visible": False, "fixedrange": True, "range": [-0.54, 0.54]}
        layout[f"xaxis{suffix}"] |= still
        layout[f"yaxis{suffix}"] |= still | {"scaleanchor": f"x{suffix}"}
    margin = {"l": 0, "r": 0, "t": 22, "b": 2}
    return figure(
        traces,
        showlegend=False,
        margin=margin,
        dragmode=False,
        modebar=NO_TOOLBAR,
        **layout,
    )
