"""One connectome's communities: inside the cortex, in three outlines, and in eigenvector space."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from analysis.anatomy.surfaces import PLANES
from analysis.anatomy.voxel_grids import voxel_indices, voxel_sides
from analysis.brain.mapping import BrainMap
from analysis.communities.bisection import CORE_THRESHOLD
from analysis.core.arrays import Bools, Floats, Ints
from components.charts.anatomy import brain_figure, extent, point_trace, sample, voxel_marker_size
from components.charts.colouring import Colouring, by_community
from components.charts.communities import eigenvector_figure
from components.charts.nodes import NodeDrawing, shortened
from components.charts.style import (
    CLEAR,
    GROUP_COLOURS,
    INK,
    NO_TOOLBAR,
    as_text,
    as_texts,
    caption,
    colour_slots,
    compact,
    figure,
    translucent,
)

MOST_CORE_VOXELS = 60_000
OTHER_VOXELS = 5_000
SCATTER_CORE_NODES, SCATTER_OTHER_NODES = 6_000, 2_000
MOST_PIXELS_ACROSS = 260
_EDGE_NAMES = (("L", "R"), ("Back", "Front"))


@dataclass(frozen=True, eq=False)
class Showing:
    """What is shown of a brain: the communities in `only`, or all, less those in `hidden`."""

    brain: BrainMap
    threshold: float = CORE_THRESHOLD
    only: Collection[int] = ()
    hidden: Collection[int] = ()
    selected: Ints | None = None
    colours: Colouring | None = None

    @cached_property
    def colouring(self) -> Colouring:
        return self.colours or by_community(self.community)

    @property
    def community(self) -> Ints:
        return self.brain.communities.community

    @cached_property
    def listed(self) -> Bools:
        wanted = np.isin(self.community, list(self.only)) if self.only else True
        return wanted & ~np.isin(self.community, list(self.hidden))

    @cached_property
    def visible(self) -> Bools:
        return self.listed & np.isfinite(self.brain.positions).all(axis=1)

    @cached_property
    def core(self) -> Bools:
        return self.brain.entry > self.threshold

    @cached_property
    def is_selected(self) -> Bools:
        return np.isin(np.arange(self.core.size), self.selected) if self.selected is not None else self.listed

    def drawing(self, nodes: Ints, **details: Any) -> NodeDrawing:
        leaders = self.brain.communities.marked_leaders
        return _ChosenNodes(
            self.brain.positions,
            self.brain.nodes.labels,
            self.colouring,
            directed=self.brain.nodes.directed,
            leaders=leaders[self.listed[leaders]],
            selected=self.selected,
            chosen=nodes,
            **details,
        )


@dataclass(frozen=True, eq=False)
class _ChosenNodes(NodeDrawing):
    """A random sample of a voxel graph would nearly all sit at the origin, so the caller chooses."""

    chosen: Ints = field(default_factory=lambda: np.empty(0, dtype=int))

    @cached_property
    def shown(self) -> Ints:
        return self.chosen

    @property
    def is_sampled(self) -> bool:
        return False


def communities_figure(showing: Showing, edges: int = 150, names: int = 12, **look: Any) -> go.Figure:
    """`edges` and `names` say how many an atlas graph draws. `look` is for `brain_figure`."""
    brain = showing.brain
    corners = extent(brain.anatomy, brain.positions)
    if brain.nodes.grid:
        traces, words = _voxel_traces(
            showing, voxel_marker_size(voxel_sides(brain.nodes.grid).min(), corners)
        )
    else:
        traces, words = _atlas_traces(showing, edges)
        look["tags"] = _name_tags(showing, names)
    if hidden := np.count_nonzero(~showing.listed):
        words += f" {hidden:,} hidden."
    if unplaced := np.count_nonzero(showing.listed & ~showing.visible):
        words += f" {unplaced:,} have no position."
    return brain_figure(brain.anatomy, corners, traces, "Synthetic. " * brain.is_synthetic + words, **look)


def _voxel_traces(showing: Showing, size: float) -> tuple[list[Any], str]:
    strong = showing.visible & showing.core & showing.is_selected
    cores, rest = np.flatnonzero(strong), np.flatnonzero(showing.visible & ~strong)
    drawn = sample(cores, MOST_CORE_VOXELS)
    inside, outside = (
        sample(rest[showing.is_selected[rest] == state], OTHER_VOXELS) for state in (True, False)
    )
    layers = [
        ("Cores", drawn, size, 1),
        ("Other voxels", inside, 1.2, 0.25 if showing.selected is None else 0.5),
        ("Unselected voxels", outside, 1.2, 0.12),
    ]
    traces = [
        point_trace(
            name,
            showing.brain.positions[nodes],
            showing.community[nodes],
            size,
            opacity=opacity,
            customdata=nodes.astype(np.int32),
            text=showing.colouring.describe(nodes),
            hovertemplate="(%{x:.4g}, %{y:.4g}, %{z:.4g})<br>%{text}<extra></extra>",
        ).update(marker=showing.colouring.marker(nodes, with_bar=name == "Cores"))
        for name, nodes, size, opacity in layers
    ]
    kind = "core voxels" if showing.selected is None else "selected core voxels"
    words = f"Solid: {_share(drawn.size, cores.size)} {kind}."
    if not showing.core.any():
        words = f"No core: the largest entry is {showing.brain.entry.max():.2g}, so lower the threshold."
    return traces, f"{words} Pale: {_share(inside.size + outside.size, rest.size)} others."


def _share(drawn: int, total: int) -> str:
    return f"all {total:,}" if drawn == total else f"a sample of {drawn:,} of {total:,}"


def _atlas_traces(showing: Showing, edges: int) -> tuple[list[Any], str]:
    brain, nodes = showing.brain, np.flatnonzero(showing.visible)
    drawn = sample(nodes, OTHER_VOXELS)
    sources, targets, weights = brain.nodes.edges()
    among = np.flatnonzero(np.isin(sources, drawn) & np.isin(targets, drawn))
    kept = among[np.argsort(-weights[among], kind="stable")[:edges]]
    ends = (sources[kept], targets[kept])
    distance = brain.communities.distance
    drawing = showing.drawing(
        drawn,
        edges=sparse.csr_array((weights[kept], ends), brain.nodes.adjacency.shape),
        sizes=1.5 + 0.9 * np.sqrt(distance / distance.max()),
    )
    words = f"{_share(drawn.size, nodes.size).capitalize()} nodes, sized by distance from the origin"
    bolder = {"Edges": {"opacity": 0.8, "line": {"color": INK, "width": 2.5}}}  # seen through the cortex
    traces = [trace | bolder.get(trace["name"], {}) for trace in drawing.traces()]
    return traces, f"{words}. The {kept.size:,} strongest of {brain.edge_count:,} edges."


def _name_tags(showing: Showing, count: int) -> list[dict[str, Any]]:
    """The leaders, and then each time the node that is furthest from any named one."""
    nodes = np.flatnonzero(showing.visible & showing.is_selected)
    points = showing.brain.positions[nodes]
    leaders = [
        np.searchsorted(nodes, node)
        for node in showing.brain.communities.marked_leaders[:count]
        if node in nodes
    ]
    room = np.full(nodes.size, np.inf)
    tags = []
    for turn in range(min(count, nodes.size)):
        place = leaders[turn] if turn < len(leaders) else room.argmax()
        room = np.minimum(room, np.linalg.norm(points - points[place], axis=1))
        room[place] = -1
        name = as_text(shortened(showing.brain.nodes.labels[nodes[place]], 26))
        tag = {"text": f"<b>{name}</b>" if turn < len(leaders) else name, "showarrow": False, "yshift": 13}
        tags.append(tag | {"font": {"size": 10}} | dict(zip("xyz", points[place].tolist(), strict=True)))
    return tags


def scatter_figure(showing: Showing, axes: Sequence[int | str], view: str = "view") -> go.Figure:
    """Eigenvector space, with most of the places given to the cores."""
    cores, others = (np.flatnonzero(showing.listed & (showing.core == state)) for state in (True, False))
    nodes = np.union1d(sample(cores, SCATTER_CORE_NODES), sample(others, SCATTER_OTHER_NODES))
    return eigenvector_figure(showing.brain.communities, showing.drawing(nodes), axes, view)


def outlines_figure(showing: Showing, view: str = "view") -> go.Figure:
    """Everything along each line of sight, with the node furthest out in eigenvector space on top."""
    brain = showing.brain
    strong = showing.is_selected & (showing.core if brain.nodes.grid else True)
    nodes = np.flatnonzero(showing.visible)
    nodes = nodes[np.lexsort((brain.communities.distance[nodes], showing.is_selected[nodes], strong[nodes]))]
    corners = extent(brain.anatomy, np.vstack([brain.positions, *_outline_corners(brain)]))
    reach = 0.56 * (corners[1] - corners[0]).clip(min=1e-9)
    middle = corners.mean(axis=0)
    edges = np.cumsum([0, *(reach[across] for across, _ in PLANES.values())])
    traces: list[Any] = []
    notes, layout = [], {}
    for place, ((title, plane), outline) in enumerate(
        zip(PLANES.items(), brain.anatomy.outlines, strict=True)
    ):
        suffix = str(place + 1) if place else ""
        on = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        line = {"mode": "lines", "line": {"color": INK, "width": 1.3}, "hoverinfo": "skip"}
        project = _voxel_projection if brain.nodes.grid else _node_projection
        traces += [
            go.Scatter(x=compact(outline[:, 0]), y=compact(outline[:, 1]), name="Outline", **line, **on),
            project(showing, nodes, strong, plane) | {"name": title} | on,
        ]
        across, up = ([middle[axis] - reach[axis], middle[axis] + reach[axis]] for axis in plane)
        domain = (edges[place : place + 2] / edges[-1] + [0.015, -0.015]).tolist()
        layout[f"xaxis{suffix}"] = {"visible": False, "domain": domain, "range": across}
        layout[f"yaxis{suffix}"] = {
            "visible": False,
            "range": up,
            "anchor": on["xaxis"],
            "scaleanchor": on["xaxis"],
        }
        notes.append(caption(title) | {"x": sum(domain) / 2, "xanchor": "center"})
        for x, name, anchor in zip(across, _EDGE_NAMES[plane[0]], ("left", "right"), strict=True):
            mark = {
                "text": f"<b>{name}</b>" if len(name) == 1 else name,
                "showarrow": False,
                "xanchor": anchor,
            }
            notes.append(mark | {"x": x, "xref": on["xaxis"], "y": 0.04, "yref": "paper"})
    margin = {"l": 0, "r": 0, "t": 22, "b": 2}
    return figure(
        traces, view=view, annotations=notes, showlegend=False, margin=margin, modebar=NO_TOOLBAR, **layout
    )


def _outline_corners(brain: BrainMap) -> list[Floats]:
    """The template's outlines take in the cerebellum, which its cortex does not."""
    sagittal = brain.anatomy.outlines[0]
    return [np.insert(sagittal, 0, 0, axis=1)] if brain.anatomy.is_mni else []


def _node_projection(showing: Showing, nodes: Ints, strong: Bools, plane: tuple[int, int]) -> dict[str, Any]:
    nodes = nodes[-OTHER_VOXELS:]
    x, y = compact(showing.brain.positions[nodes][:, plane]).T
    marker = showing.colouring.marker(nodes)
    size = float(np.clip(90 / np.sqrt(nodes.size + 1), 3, 8))
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": marker | {"size": size, "opacity": compact(np.where(strong[nodes], 1, 0.15))},
        "customdata": nodes.astype(np.int32),
        "hovertext": as_texts(showing.brain.nodes.labels[node] for node in nodes),
        "hoverinfo": "text",
    }


def _voxel_projection(showing: Showing, nodes: Ints, strong: Bools, plane: tuple[int, int]) -> dict[str, Any]:
    """An image of every voxel at a byte a pixel. Its colours are clear, then pale, then solid."""
    grid = showing.brain.nodes.grid
    assert grid is not None
    affine = np.array(grid.affine)
    per_pixel = -(-max(grid.shape) // MOST_PIXELS_ACROSS)
    cells = voxel_indices(affine, showing.brain.positions[nodes])[:, plane] // per_pixel
    on_top = np.full([-(-grid.shape[axis] // per_pixel) for axis in plane], -1)
    np.maximum.at(on_top, tuple(cells.T), np.arange(nodes.size))
    codes = 1 + colour_slots(showing.community[nodes]) + len(GROUP_COLOURS) * strong[nodes]
    colours = [CLEAR, *(translucent(colour, 0.17) for colour in GROUP_COLOURS), *GROUP_COLOURS]
    image = {
        "type": "heatmap",
        "z": np.append(codes, 0).astype(np.uint8)[on_top].T,
        "colorscale": [[code / (len(colours) - 1), colour] for code, colour in enumerate(colours)],
        "zmin": 0,
        "zmax": len(colours) - 1,
        "showscale": False,
        "hoverinfo": "skip",
    }
    for name, axis in zip("xy", plane, strict=True):
        side = affine[axis, axis]
        image |= {f"{name}0": affine[axis, 3] + side * (per_pixel - 1) / 2, f"d{name}": side * per_pixel}
    return image
