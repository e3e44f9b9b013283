"""The translucent surface, the side marks and the cameras that every 3D brain shares."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.anatomy.surfaces import Anatomy
from analysis.core.arrays import Floats, Ints
from components.charts.colouring import GROUP_SCALE
from components.charts.style import caption, colour_slots, compact, figure

USUAL_OPACITY = 0.12
EYES = {
    "Angled": (-1.08, 0.73, 0.47),
    "Left": (-1.45, 0, 0),
    "Right": (1.45, 0, 0),
    "Front": (0, 1.55, 0),
    "Back": (0, -1.4, 0),
    "Top": (0, 0, 1.65),
    "Bottom": (0, 0, -1.7),
}
"""Where each view is seen from. x runs to the right, y to the front and z to the top."""


def camera(view: str) -> dict[str, Any]:
    eye = EYES[view]
    up = (0, 0, 1) if any(eye[:2]) else (0, 1, 0)
    ends = {"eye": eye, "up": up, "center": (0, 0, -0.04 * up[2])}
    return {name: dict(zip("xyz", point, strict=True)) for name, point in ends.items()}


def sides_marked(view: str) -> tuple[bool, bool]:
    """Whether L and R show. From the side, the far one would seem to label the near hemisphere."""
    return view != "Right", view != "Left"


def extent(anatomy: Anatomy, points: Floats) -> Floats:
    """The lowest and the highest corner of what is drawn."""
    held = np.vstack([anatomy.vertices, points[np.isfinite(points).all(axis=1)]])
    return np.array([held.min(axis=0), held.max(axis=0)]) if len(held) else np.zeros((2, 3))


def brain_figure(
    anatomy: Anatomy,
    corners: Floats,
    traces: Sequence[Any],
    words: str,
    *,
    opacity: float = USUAL_OPACITY,
    seen_from: str = "Angled",
    view: str = "view",
    tags: Sequence[dict[str, Any]] = (),
) -> go.Figure:
    """`traces` inside the surface, which is trace 0. `words` say what is drawn and what is left out."""
    marks = _side_marks(corners)
    for mark, visible in zip(marks, sides_marked(seen_from), strict=False):
        mark["visible"] = visible
    places = np.array([[mark[axis] for axis in "xyz"] for mark in marks])
    space = scene(np.vstack([corners, places]), {f"{axis}axis": {"visible": False} for axis in "xyz"})
    words = textwrap.fill(words, 84)
    return figure(
        [_surface(anatomy, opacity), *traces],
        view=view,
        scene=space | {"camera": camera(seen_from), "dragmode": "orbit", "annotations": [*marks, *tags]},
        annotations=[caption(words)],
        margin={"l": 0, "r": 0, "b": 0, "t": 22 + 14 * words.count("\n")},
        legend={"y": 0, "yanchor": "bottom", "x": 0.01, "orientation": "v", "itemsizing": "constant"},
    )


def _surface(anatomy: Anatomy, opacity: float) -> go.Mesh3d:
    return go.Mesh3d(
        **dict(zip("xyz", compact(anatomy.vertices).T, strict=True)),
        **dict(zip("ijk", anatomy.triangles.T, strict=True)),
        name="Cortex" if anatomy.is_mni else "Outline",
        color="#9aa3b2",
        opacity=opacity,
        flatshading=not anatomy.is_mni,
        lighting={"ambient": 0.55, "diffuse": 0.7, "specular": 0.05, "fresnel": 0.1},
        lightposition={"x": 0, "y": 1000, "z": 2000},
        hoverinfo="skip",
    )


def _side_marks(corners: Floats) -> list[dict[str, Any]]:
    middle, half = corners.mean(axis=0), 0.56 * (corners[1] - corners[0])
    shifts = {"L": (-1, 0, 0.55), "R": (1, 0, 0.55), "Front": (0, 1, 0)}
    return [
        {"text": f"<b>{name}</b>" if len(name) == 1 else name, "showarrow": False}
        | {"font": {"size": 17 if len(name) == 1 else 11}}
        | dict(zip("xyz", (middle + half * shift).tolist(), strict=True))
        for name, shift in shifts.items()
    ]


def point_trace(
    name: str, points: Floats, community: Ints, size: float, symbol: str = "square", **details: Any
) -> go.Scatter3d:
    """Squares by default: they draw six times faster than circles. The browser writes the hover text."""
    marker = GROUP_SCALE | {"color": colour_slots(community), "size": size, "symbol": symbol}
    usual = {"showlegend": False, "hovertemplate": "(%{x:.4g}, %{y:.4g}, %{z:.4g})<extra></extra>"}
    return go.Scatter3d(
        **dict(zip("xyz", compact(points).T, strict=True)),
        name=name,
        mode="markers",
        marker=marker | {"line": {"width": 0}},
        **usual | details,
    )


def voxel_marker_size(side: float, corners: Floats) -> float:
    """A little under the voxel's own size on screen."""
    return float(np.clip(200 * side / max(np.ptp(corners, axis=0).max(), side), 1.4, 5))


def sample(nodes: Ints, most: int) -> Ints:
    """All the nodes, or the same few each time."""
    return (
        nodes if nodes.size <= most else np.sort(np.random.default_rng(0).choice(nodes, most, replace=False))
    )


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
