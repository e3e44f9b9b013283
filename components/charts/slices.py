"""A voxel graph in three planes, over the template brain."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.utils import image_array_to_data_uri

from analysis.anatomy.mni import template
from analysis.brain.mapping import BrainMap
from analysis.brain.slices import PLANES
from components.charts.style import FIXED_HIDDEN_AXIS, NO_TOOLBAR, caption, figure
from components.scene.colouring import number_text
from components.scene.palette import HIGHLIGHT
from components.scene.scene import Scene

OPACITIES = np.array([[20, 70, 80, 255], [20, 70, 170, 255]], dtype=np.uint8)
"""Outside the selection, in a core outside it, and the same inside. The second row lets a scale be read."""
_ENDS = (("<b>L</b>", "<b>R</b>"), ("Back", "Front"))


def slices_figure(brain: BrainMap, scene: Scene, see_through: bool = False) -> go.Figure:
    """The voxels of the brain's `scene` in the planes through its crosshair. Trace n looks along axis n % 3.

    With `see_through`, each line of sight has its voxel that is furthest out in eigenvector space.
    """
    lattice, crosshair = brain.lattice, scene.crosshair
    assert crosshair is not None and scene.faint is not None
    nodes = np.arange(scene.count) if scene.hidden is None else np.flatnonzero(~scene.hidden)
    emphasis = ~scene.faint + 2 * (True if scene.selected is None else scene.selected)
    if see_through:
        distance = brain.communities.distance[nodes]
        nodes = nodes[np.argsort(2 * distance.max(initial=0) * emphasis[nodes] + distance)]
    opacities = OPACITIES[int(bool(scene.colouring.ticks))][emphasis]
    colours = np.vstack([np.column_stack([scene.colouring.colours, opacities]), np.zeros(4, np.uint8)])
    low = lattice.origin - lattice.sides / 2
    high = low + lattice.sides * lattice.shape
    edges = np.cumsum([0, *((high - low)[across] for across, _ in PLANES.values())])
    behind, voxels, notes, lines = [], [], [], []
    layout: dict[str, Any] = {"margin": {"l": 0, "r": 0, "t": 18, "b": 2}, "modebar": NO_TOOLBAR}
    for axis, (title, (across, up)) in enumerate(PLANES.items()):
        suffix = str(axis + 1) if axis else ""
        x, y = f"x{suffix}", f"y{suffix}"
        if brain.anatomy.is_mni:
            grey, corner = template().plane(axis, crosshair[axis]), template().origin
            pixels = np.dstack([grey, grey, grey, (4 * grey.clip(max=63))])
            behind.append(_image(pixels, corner[[across, up]], (1, 1), xaxis=x, yaxis=y, hoverinfo="skip"))
        seen = lattice.image(axis, nodes, None if see_through else crosshair)
        hover = f"{'xyz'[across]} = %{{x:.4~g}}, {'xyz'[up]} = %{{y:.4~g}}<extra></extra>"
        place = lattice.origin[[across, up]], lattice.sides[[across, up]]
        voxels.append(_image(colours[seen], *place, xaxis=x, yaxis=y, name=title, hovertemplate=hover))

        domain = (edges[axis : axis + 2] / edges[-1] + [0.012, -0.012]).tolist()
        frame = FIXED_HIDDEN_AXIS | {"constrain": "domain"}
        layout[f"xaxis{suffix}"] = frame | {
            "range": [low[across], high[across]],
            "domain": domain,
            "anchor": y,
        }
        layout[f"yaxis{suffix}"] = frame | {"range": [low[up], high[up]], "anchor": x, "scaleanchor": x}
        line = {"type": "line", "xref": x, "yref": y, "line": {"color": HIGHLIGHT, "width": 1}}
        lines += [
            line | {"x0": crosshair[across], "x1": crosshair[across], "y0": low[up], "y1": high[up]},
            line | {"x0": low[across], "x1": high[across], "y0": crosshair[up], "y1": crosshair[up]},
        ]
        words = title if see_through else f"{title}, {'xyz'[axis]} = {number_text(float(crosshair[axis]))}"
        notes.append(caption(words) | {"x": sum(domain) / 2, "xanchor": "center", "borderpad": 1})
        for end, name, anchor in zip((low, high), _ENDS[across], ("left", "right"), strict=True):
            mark = {"text": name, "xanchor": anchor, "yanchor": "bottom", "showarrow": False}
            notes.append(mark | {"x": end[across], "xref": x, "y": 0, "yref": "paper"})
    return figure([*behind, *voxels], annotations=notes, shapes=lines, dragmode=False, **layout)


def _image(pixels: NDArray[np.uint8], origin: Any, sides: Any, **details: Any) -> go.Image:
    """`pixels` is across × up × RGBA. As a PNG it is a tenth of the size."""
    source = image_array_to_data_uri(np.ascontiguousarray(pixels.swapaxes(0, 1)))
    return go.Image(source=source, x0=origin[0], y0=origin[1], dx=sides[0], dy=sides[1], **details)
