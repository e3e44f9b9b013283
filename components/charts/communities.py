"""Charts of communities: the spectrum, the ordered matrix and the splitting strip."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from analysis.communities.borders import community_borders
from analysis.communities.levels import Level
from analysis.communities.result import Communities
from analysis.core.arrays import Floats, Ints, Numbers
from analysis.core.network import Network
from components.charts.colouring import marker_colours
from components.charts.panels import titled_panels
from components.charts.style import (
    ACCENT,
    NO_TOOLBAR,
    as_texts,
    caption,
    compact,
    figure,
    translucent,
)
from components.scene.camera import from_above
from components.scene.colouring import by_community
from components.scene.networks import community_colouring
from components.scene.palette import HIGHLIGHT, INK

MATRIX_CELLS = 240
STRIP_NODES = 1_200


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


def ordered_matrix_figure(network: Network, level: Level, selected: Ints | None = None) -> go.Figure:
    """The adjacency matrix with each community together, leader first. Large ones are summed into cells."""
    size, result, palette = network.node_count, level.communities, community_colouring(level).palette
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
            "line": {"color": palette[number]},
        }
        | {"fillcolor": translucent(palette[number], 0.1)}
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


def splitting_figure(network: Network, steps: Sequence[Communities], positions: Floats) -> go.Figure:
    """One small map for each number of eigenvectors. `customdata` is that number. 3D is seen from above."""
    nodes = np.flatnonzero(np.isfinite(positions).all(axis=1))
    if nodes.size > STRIP_NODES:
        nodes = np.random.default_rng(0).choice(nodes, STRIP_NODES, replace=False)
    flat = from_above(positions)[nodes]
    size = float(np.clip(85 / np.sqrt(nodes.size), 2.5, 8))
    titles = [f"y = {y} gives {step.count:,}" for y, step in enumerate(steps, 1)]
    suffixes, layout = titled_panels(titles, len(steps), (0, 0))
    traces = []
    for place, (suffix, result) in enumerate(zip(suffixes, steps, strict=True)):
        borders = community_borders(network, result.community, positions)
        traces.append(
            {
                "type": "scatter" if nodes.size <= 400 else "scattergl",
                "x": compact(flat[:, 0]),
                "y": compact(flat[:, 1]),
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "mode": "markers",
                "marker": marker_colours(by_community(result.community, borders), nodes) | {"size": size},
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
