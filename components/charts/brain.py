"""One connectome's communities: inside the cortex, in three outlines, and in eigenvector space."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.anatomy.surfaces import PLANES
from analysis.anatomy.voxel_grids import voxel_indices
from analysis.brain.mapping import BrainMap
from analysis.communities.bisection import CORE_THRESHOLD
from analysis.core.arrays import Bools, Floats, Ints
from components.charts.anatomy import extent
from components.charts.colouring import GROUP_SCALE
from components.charts.style import (
    CLEAR,
    NO_TOOLBAR,
    as_texts,
    caption,
    colour_slots,
    compact,
    figure,
    translucent,
)
from components.scene.palette import GROUP_COLOURS, INK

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
    marker = GROUP_SCALE | {"color": colour_slots(showing.community[nodes])}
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
