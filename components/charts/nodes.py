"""Nodes as points in 2D or 3D, with their edges. Every picture of a network is drawn here."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from components.charts.colouring import Colouring
from components.charts.style import (
    HIGHLIGHT,
    INK,
    PALETTE,
    as_text,
    as_texts,
    caption,
    compact,
    figure,
)

MOST_NODES = {2: 20_000, 3: 10_000}
MOST_EDGES = {2: 10_000, 3: 3_000}
WEIGHTED_EDGES_PER_NODE = 8
MOST_VECTOR_NODES = 2_000
MOST_LEADERS = 60


@dataclass(frozen=True, eq=False)
class NodeDrawing:
    """What to draw. Rows of `points` with NaN are left out, and counted in the caption.

    `edges[i, j]` is drawn as a line. `leaders` get diamonds, the first few with names. Nodes outside
    `selected` fade, and `path` is traced from its named start. `sizes` are multiples of the usual marker. A
    sample favours the nodes that are `on_screen`.
    """

    points: Floats
    labels: Sequence[str]
    colouring: Colouring
    edges: Sparse | None = None
    directed: bool = True
    leaders: Ints = field(default_factory=lambda: np.empty(0, dtype=int))
    selected: Ints | None = None
    path: Sequence[int] = ()
    sizes: Floats | None = None
    on_screen: Bools | None = None

    @property
    def dimensions(self) -> int:
        return int(self.points.shape[1])

    @cached_property
    def placed(self) -> Bools:
        return np.asarray(np.isfinite(self.points).all(axis=1))

    @cached_property
    def is_selected(self) -> Bools:
        mask = np.full(len(self.points), self.selected is None)
        if self.selected is not None:
            mask[self.selected] = True
        return mask

    @property
    def is_sampled(self) -> bool:
        return bool(self.placed.sum() > MOST_NODES[self.dimensions])

    @cached_property
    def _stands_out(self) -> Bools:
        """The selection. In a crowd with none, the leading communities, which the rest would bury."""
        if self.selected is None and self.is_sampled:
            return self.colouring.is_leading
        return self.is_selected

    @cached_property
    def shown(self) -> Ints:
        """All the nodes, or a fixed sample that favours what is on screen, and in that what stands out."""
        nodes, most = np.flatnonzero(self.placed), MOST_NODES[self.dimensions]
        if not self.is_sampled:
            return nodes
        shuffled = np.random.default_rng(0).permutation(nodes)
        near = shuffled if self.on_screen is None else shuffled[self.on_screen[shuffled]]
        picks = np.concatenate(
            [near[self._stands_out[near]][: most // 2], near[: most * 4 // 5], shuffled[:most]]
        )
        return np.sort(picks[np.sort(np.unique(picks, return_index=True)[1])[:most]])

    @cached_property
    def edge_ends(self) -> tuple[Ints, int]:
        """The edges to draw, as rows of two nodes, and how many there are in all. The strongest go first."""
        if self.edges is None:
            return np.empty((0, 2), dtype=int), 0
        among = self.edges if self.shown.size == len(self.points) else self.edges[self.shown][:, self.shown]
        entries, most = among.tocoo(), MOST_EDGES[self.dimensions]
        if entries.nnz and np.ptp(entries.data):  # the weak edges of a dense network would only be a fog
            most = min(most, WEIGHTED_EDGES_PER_NODE * self.shown.size)
        chosen = np.arange(entries.nnz) if self.directed else np.flatnonzero(entries.row < entries.col)
        if chosen.size > most:
            chosen = np.random.default_rng(0).permutation(chosen)
            chosen = chosen[np.argsort(-entries.data[chosen], kind="stable")[:most]]
        ends = self.shown[np.column_stack([entries.row[chosen], entries.col[chosen]])]
        return ends, self.edges.nnz // (1 if self.directed else 2)

    def omissions(self) -> str:
        ends, edges = self.edge_ends
        counts = [
            (self.shown.size, len(self.points), "nodes"),
            (len(ends), edges, "edges"),
            (min(self.leaders.size, MOST_LEADERS), self.leaders.size, "leaders"),
        ]
        parts = [f"{drawn:,} of {total:,} {what}" for drawn, total, what in counts if drawn < total]
        unplaced = np.count_nonzero(~self.placed)
        sentences = [f"Showing {', '.join(parts)}."] * bool(parts) + [
            f"{unplaced:,} have no position."
        ] * bool(unplaced)
        return textwrap.fill(" ".join(sentences), 62)

    def trace(self, points: Floats, **style: Any) -> dict[str, Any]:
        """A trace in this drawing's space. Small 2D drawings are SVG, so they export as vectors."""
        flat = "scatter" if len(self.points) <= MOST_VECTOR_NODES else "scattergl"
        place = dict(zip("xyz", compact(points).T, strict=False))
        return {"type": "scatter3d" if self.dimensions == 3 else flat, "showlegend": False, **place, **style}

    def traces(self) -> list[dict[str, Any]]:
        """Each node's index travels as `customdata`, which is how a click finds it."""
        faded, bright = (self.shown[self._stands_out[self.shown] == state] for state in (False, True))
        return [
            self._edge_trace(),
            self._node_trace(faded, "Other nodes", 0.2 if self.selected is not None else 0.4),
            self._node_trace(bright, "Nodes", 1),
            self._path_trace(),
            self._leader_trace(),
            *self._legend_traces(),
        ]

    @property
    def marker_size(self) -> float:
        size = float(np.clip(150 / np.sqrt(max(self.shown.size, 1)), 3, 13))
        return size * (0.68 if self.dimensions == 3 else 1)

    def _edge_trace(self) -> dict[str, Any]:
        ends = self.edge_ends[0]
        segments = np.full((len(ends), 3, self.dimensions), np.nan)
        segments[:, :2] = self.points[ends]
        opacity = float(np.clip(12 / np.sqrt(len(ends) + 1), 0.16, 0.5)) * (
            1 if self.selected is None else 0.6
        )
        line = {"color": INK, "width": 0.7 if self.dimensions == 2 else 1}
        points = segments.reshape(-1, self.dimensions)
        return self.trace(points, name="Edges", mode="lines", line=line, opacity=opacity, hoverinfo="skip")

    def _identity(self, nodes: Ints) -> dict[str, Any]:
        words = zip(nodes.tolist(), self.colouring.describe(nodes), strict=True)
        hover = [f"<b>{as_text(self.labels[node])}</b><br>{detail}" for node, detail in words]
        return {
            "customdata": nodes.astype(np.int32),
            "hovertext": np.array(hover, dtype=object),
            "hoverinfo": "text",
        }

    def _node_trace(self, nodes: Ints, name: str, opacity: float) -> dict[str, Any]:
        usual = self.marker_size * (1.6 if self.is_sampled and nodes.size < 0.1 * self.shown.size else 1)
        size = usual if self.sizes is None else compact(usual * self.sizes[nodes])
        marker = self.colouring.marker(nodes, with_bar=name == "Nodes")
        marker |= {"size": size, "opacity": 1, "line": {"width": 0}}
        if self.dimensions == 3 and self.shown.size > 5_000:
            marker["symbol"] = "square"  # six times faster than circles, and alike at this size
        return self.trace(
            self.points[nodes],
            name=name,
            mode="markers",
            marker=marker,
            opacity=opacity,
            **self._identity(nodes),
        )

    def _path_trace(self) -> dict[str, Any]:
        nodes = np.array(self.path, dtype=int)
        marker = self.colouring.marker(nodes) | {"size": self.marker_size + 2}
        return self.trace(
            self.points[nodes],
            name="Path",
            mode="lines+markers+text" if self.dimensions == 2 else "lines+markers",
            text=[as_text(shortened(self.labels[node])) for node in nodes[:1] if node not in self.leaders],
            textposition="top center",
            line={"color": HIGHLIGHT, "width": 2.5 if self.dimensions == 2 else 6},
            marker=marker | {"line": {"color": HIGHLIGHT, "width": 1.5}},
            **self._identity(nodes),
        )

    @cached_property
    def _marked_leaders(self) -> Ints:
        return self.leaders[self.is_selected[self.leaders] & self.placed[self.leaders]][:MOST_LEADERS]

    def name_tags(self) -> list[dict[str, Any]]:
        """Leaders' names as annotations of a 3D scene, where text in a trace would be lost among points."""
        look = {"font": {"size": 11}, "arrowcolor": INK, "arrowwidth": 1, "arrowhead": 0, "ax": 0, "ay": -20}
        names = dict(zip(self._marked_leaders, self._names_that_fit(self._marked_leaders), strict=True))
        names |= {node: as_text(shortened(self.labels[node])) for node in self.path[:1] if self.placed[node]}
        places = {node: dict(zip("xyz", self.points[node].tolist(), strict=True)) for node in names}
        return [{"text": name, **places[node], **look} for node, name in names.items() if name]

    def _leader_trace(self) -> dict[str, Any]:
        nodes = self._marked_leaders
        size = self.marker_size + 5 if self.dimensions == 2 else self.marker_size + 1.5
        outline = {"color": "#30343c", "width": 1.2}
        trace = self.trace(
            self.points[nodes],
            name="Leaders",
            mode="markers+text" if self.dimensions == 2 else "markers",
            marker=self.colouring.marker(nodes) | {"symbol": "diamond", "size": size, "line": outline},
            text=self._names_that_fit(nodes),
            textposition="top center",
            **self._identity(nodes),
        )
        return trace | {"cliponaxis": False} if trace["type"] == "scatter" else trace

    def _names_that_fit(self, nodes: Ints) -> list[str]:
        """Names for the leading nodes, but for any that would sit on an earlier one."""
        names = [""] * nodes.size
        if not nodes.size:
            return names
        span = np.ptp(self.points[self.shown], axis=0)
        width = 0.06 + 0.017 * max(len(shortened(self.labels[node])) for node in nodes[: len(PALETTE)])
        places = (
            self.points[nodes]
            / (np.where(span > 0, span, 1) if self.dimensions == 2 else span.max() or 1)
            / ((width, 0.07) if self.dimensions == 2 else max(width, 0.16))
        )
        named: list[int] = []
        for rank, node in enumerate(nodes[: len(PALETTE)]):
            if (np.abs(places[named] - places[rank]).max(axis=1) > 1).all():
                named.append(rank)
                names[rank] = as_text(shortened(self.labels[node]))
        return names

    def _legend_traces(self) -> list[dict[str, Any]]:
        nowhere = np.full((1, self.dimensions), np.nan)
        return [
            self.trace(
                nowhere, name=as_text(shortened(name)), mode="markers", marker={"color": colour, "size": 9}
            )
            | {"showlegend": True}
            for name, colour in self.colouring.legend.items()
        ]


def shortened(label: str, most: int = 20) -> str:
    return label if len(label) <= most else label[: most - 1] + "…"


def node_figure(
    drawing: NodeDrawing,
    axis_titles: Sequence[str] | None = "xyz",
    *,
    view: str = "view",
    extra_traces: Sequence[Any] = (),
    equal_scales: bool = True,
    with_origin: bool = False,
    zoomed: Mapping[str, Any] | None = None,
) -> go.Figure:
    """The drawing with named axes, or with none for a layout whose coordinates mean nothing."""
    if zoomed and zoomed["view"] == view and len(zoomed["matrix"]) == drawing.dimensions + 1:
        matrix = np.array(zoomed["matrix"], dtype=float)
        x, y, _, w = (drawing.points @ matrix[:-1] + matrix[-1]).T
        drawing = replace(drawing, on_screen=np.maximum(abs(x), abs(y)) <= w)
    axes: dict[str, dict[str, Any]] = {
        f"{axis}axis": {"title": {"text": title}, "visible": axis_titles is not None}
        for axis, title in zip("xyz"[: drawing.dimensions], as_texts(axis_titles or "xyz"), strict=False)
    }
    omissions = drawing.omissions()
    layout: dict[str, Any] = {
        "annotations": [caption(omissions)] if omissions else [],
        "meta": {"sampled": drawing.is_sampled},
        "margin": {"t": 22 + 14 * omissions.count("\n")},
        "legend": {
            "y": 0,
            "yanchor": "bottom",
            "yref": "container",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
    if drawing.dimensions == 3:
        held = drawing.points[drawing.placed]
        layout["scene"] = scene(np.vstack([held, np.zeros(3)]) if with_origin else held, axes)
        layout["scene"]["annotations"] = drawing.name_tags()
        layout["margin"] |= {"l": 0, "r": 0, "b": 0}
    else:
        axes["yaxis"] |= {"scaleanchor": "x"} if equal_scales else {}
        layout |= axes | {"dragmode": "lasso"}
    return figure([*drawing.traces(), *extra_traces], view=view, **layout)


def scene(points: Floats, axes: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A 3D scene with equal scales that holds `points`, and stays the same as traces come and go."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(3), np.ones(3))
    longest = (high - low).max() or 1.0
    sides = np.maximum(high - low + 0.06 * longest, 0.2 * longest)
    ranged = {
        name: axis | {"range": [float(middle - side / 2), float(middle + side / 2)], "tickfont": {"size": 10}}
        for (name, axis), middle, side in zip(axes.items(), (low + high) / 2, sides, strict=True)
    }
    ratio = dict(zip("xyz", (1.85 * sides / np.linalg.norm(sides)).tolist(), strict=True))
    camera = {"eye": {"x": 0.75, "y": -1.6, "z": 1.4}, "center": {"x": 0, "y": 0, "z": -0.2}}
    return ranged | {"aspectmode": "manual", "aspectratio": ratio, "camera": camera}
