"""A small, flat scene as a Plotly figure, for the lessons' diagrams and for small multiples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Ints
from analysis.core.text import shortened
from components.charts.colouring import marker_colours
from components.charts.style import as_text, as_texts, compact, figure
from components.scene.palette import HIGHLIGHT, INK
from components.scene.scene import Scene


def diagram_traces(scene: Scene, *, with_bar: bool = True) -> list[dict[str, Any]]:
    """Edges, nodes, the path and the leaders. A click finds a node by its `customdata`, its index."""
    points, colouring = compact(scene.space.points), scene.colouring
    usual = float(np.clip(150 / np.sqrt(scene.count), 3, 13))
    plain = {"type": "scatter", "showlegend": False}

    def nodes(name: str, chosen: Ints, marker: dict[str, Any], **style: Any) -> dict[str, Any]:
        names, values = as_texts(scene.labels[node] for node in chosen), as_texts(colouring.describe(chosen))
        hover = [
            f"<b>{one}</b><br>{as_text(colouring.title)}: {value}"
            for one, value in zip(names, values, strict=True)
        ]
        marker = (
            marker_colours(colouring, chosen, with_bar=with_bar and name == "Nodes") | {"opacity": 1} | marker
        )
        identity = {"customdata": chosen.astype(np.int32), "hovertext": hover, "hoverinfo": "text"}
        place = {
            "x": points[chosen, 0],
            "y": points[chosen, 1],
            "textposition": "top center",
            "cliponaxis": False,
        }
        return plain | place | identity | {"name": name, "marker": marker, **style}

    def named(chosen: Sequence[int] | Ints) -> list[str]:
        return as_texts(shortened(scene.labels[node]) for node in chosen)

    ends = drawn.ends if (drawn := scene.drawn_edges()) else np.empty((0, 2), dtype=int)
    x, y = np.pad(points[ends], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
    edges = {"x": x, "y": y, "name": "Edges", "mode": "lines", "line": {"color": INK, "width": 0.7}}
    sizes = usual if scene.sizes is None else compact(usual * scene.sizes)
    return [
        plain
        | edges
        | {"opacity": float(np.clip(12 / np.sqrt(len(ends) + 1), 0.16, 0.5)), "hoverinfo": "skip"},
        nodes("Nodes", np.arange(scene.count), {"size": sizes, "line": {"width": 0}}, mode="markers"),
        nodes(
            "Names",
            scene.named,
            {"size": usual, "opacity": 0},
            mode="markers+text",
            text=named(scene.named),
            textfont={"size": 9},
        ),
        nodes(
            "Path",
            np.array(scene.path, dtype=int),
            {"size": usual + 2, "line": {"color": HIGHLIGHT, "width": 1.5}},
            mode="lines+markers+text",
            line={"color": HIGHLIGHT, "width": 2.5},
            text=named([node for node in scene.path[:1] if node not in scene.leaders]),
        ),
        nodes(
            "Leaders",
            scene.leaders,
            {"symbol": "diamond", "size": usual + 5, "line": {"color": "#30343c", "width": 1.2}},
            mode="markers+text",
            text=named(scene.leaders),
        ),
    ]


def diagram(scene: Scene, extra_traces: Sequence[Any] = (), *, with_bar: bool = True) -> go.Figure:
    space = scene.space
    across, up = ({"title": {"text": title}, "visible": bool(space.axes)} for title in space.axes or ("", ""))
    return figure(
        [*diagram_traces(scene, with_bar=with_bar), *extra_traces],
        view=f"{scene.name} {space.axes}",
        xaxis=across,
        yaxis=up | ({"scaleanchor": "x"} if space.equal_scales else {}),
        margin={"t": 22},
        dragmode=False,
    )
