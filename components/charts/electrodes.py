"""One EEG network on a 3D head and as a heat map, and several on the paper's radar."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Floats, Ints
from analysis.core.network import Network
from analysis.core.text import shortened
from analysis.eeg.hemispheres import RADAR_KEYS, SideComparisons
from components.charts.colouring import marker_colours
from components.charts.radar import RadarLine, null_line, radar_figure
from components.charts.scalp import LINK_COLOURS, link_kinds, strongest_links
from components.charts.style import as_text, as_texts, caption, compact, empty_figure, figure
from components.scene.colouring import by_value
from components.scene.palette import INK, PALETTE, SEQUENTIAL

_MIDDLE = np.array([0, -18, 0])
_CHIN = -105
_MOST_NAMES = 36


def head_figure(network: Network, places: Floats, surface: tuple[Floats, Ints], arrows: int) -> go.Figure:
    """`places` are on the flat scalp, and tell the sides apart."""
    if network.positions is None:
        return empty_figure("No channel has a standard name, so none has a place on the head.")
    points = _MIDDLE + 1.04 * (network.positions - _MIDDLE)
    placed = np.flatnonzero(np.isfinite(points[:, 0]))
    vertices, triangles = surface
    triangles = triangles[(vertices[triangles, 2] > _CHIN).all(axis=1)]
    head = {"type": "mesh3d", "name": "Head", "color": "#e4e7ed", "hoverinfo": "skip", **_xyz(vertices)}
    head |= dict(zip("ijk", triangles.T.astype(np.int32), strict=True))
    head["lighting"] = {"ambient": 0.72, "diffuse": 0.35, "specular": 0.02, "fresnel": 0}
    head["lightposition"] = {"x": 0, "y": 1e4, "z": -1e5}
    colouring = by_value("Drives (sum of weights)", network.adjacency.sum(axis=1))
    labels = as_texts(network.labels[node] for node in placed)
    electrodes = {
        "type": "scatter3d",
        "name": "Electrodes",
        "mode": "markers",
        "showlegend": False,
        "marker": marker_colours(colouring, placed, with_bar=True) | {"size": 7 if placed.size <= 64 else 4},
        "hovertext": [
            f"<b>{a}</b><br>{colouring.title}: {b}"
            for a, b in zip(labels, colouring.describe(placed), strict=True)
        ],
        "hoverinfo": "text",
        **_xyz(points[placed]),
    }
    sources, targets, _ = strongest_links(network, points, arrows)
    arcs, kinds = _arcs(points[sources], points[targets]), link_kinds(places, sources, targets)
    links = [
        trace
        for kind, (name, colour) in enumerate(LINK_COLOURS.items())
        if (kinds == kind).any()
        for trace in _link_traces(arcs[kinds == kind], name, colour, network.directed)
    ]
    # Text in a trace hides behind the head, where an annotation would put R on the left cheek.
    words = [_words("Sides", np.array([[-105, -10, -25], [105, -10, -25]]), ["L", "R"], 22)]
    if placed.size <= _MOST_NAMES:
        words.append(_words("Names", _MIDDLE + 1.14 * (points[placed] - _MIDDLE), labels, 12))
    ranges = {"x": [-125, 125], "y": [-160, 130], "z": [_CHIN, 140]}
    scene: dict[str, Any] = {
        f"{axis}axis": {"visible": False, "range": ends} for axis, ends in ranges.items()
    }
    scene |= {"aspectmode": "manual", "aspectratio": {axis: (b - a) / 190 for axis, (a, b) in ranges.items()}}
    scene |= {"camera": {"eye": {"x": -1.85, "y": 0.75, "z": 0.85}}}
    drawn = f"{shortened(network.name, 36)}\nStrongest {sources.size:,} of {network.edge_count:,} links"
    if placed.size < network.node_count:
        drawn += f"; {placed.size} of {network.node_count} channels"
    layout = {"margin": {"l": 0, "r": 0, "b": 0, "t": 36}, "legend": {"y": 0, "yref": "container"}}
    return figure(
        [head, *links, electrodes, *words], view="head", scene=scene, annotations=[caption(drawn)], **layout
    )


def _words(name: str, points: Floats, texts: list[str], size: int) -> dict[str, Any]:
    style = {"mode": "text", "textposition": "middle center", "textfont": {"size": size, "color": INK}}
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter3d", "name": name, "text": texts, **style, **quiet, **_xyz(points)}


def _xyz(points: Floats) -> dict[str, Any]:
    return dict(zip("xyz", compact(points).T, strict=True))


def _arcs(starts: Floats, ends: Floats) -> Floats:
    """Link × step × xyz: over the scalp, and over the top where the ends are opposite."""
    along = np.linspace(0, 1, 15)[None, :, None]
    start, end = (starts - _MIDDLE)[:, None], (ends - _MIDDLE)[:, None]
    length, rise = np.linalg.norm(end - start, axis=2, keepdims=True), 4 * along * (1 - along)
    line = (
        start
        + along * (end - start)
        + rise * (length**2 / 500 * [0, 0, 1] + np.cross(end - start, start) / 1500)
    )
    radii = np.linalg.norm([start, end], axis=3, keepdims=True)
    height = radii[0] + along * (radii[1] - radii[0]) + rise * (2 + length / 14)
    return np.asarray(_MIDDLE + line * height / np.linalg.norm(line, axis=2, keepdims=True))


def _link_traces(arcs: Floats, name: str, colour: str, directed: bool) -> list[dict[str, Any]]:
    """Arrowheads are two short barbs, since Plotly sizes its cones by their distance from each other."""
    gap = np.full((len(arcs), 1, 3), np.nan)
    parts = [arcs, gap]
    if directed:
        tip, back = arcs[:, -3], arcs[:, -4] - arcs[:, -3]
        across = np.cross(back, tip - _MIDDLE)
        back, across = (part / np.linalg.norm(part, axis=1, keepdims=True) for part in (back, across))
        parts += [np.stack([tip + 7 * back + 3 * across, tip, tip + 7 * back - 3 * across], axis=1), gap]
    style = {"name": name, "mode": "lines", "line": {"color": colour, "width": 3.5}, "hoverinfo": "skip"}
    return [{"type": "scatter3d", **style, **_xyz(np.concatenate(parts, axis=1).reshape(-1, 3))}]


def heat_map_figure(network: Network, places: Floats, quantity: str) -> go.Figure:
    """Left, midline, right and then unplaced channels, so that each hemisphere is a block."""
    sides = np.nan_to_num(np.sign(places[:, 0].round(6)), nan=2)
    order = np.lexsort((np.nan_to_num(-places[:, 1].round(3)), sides))
    weights = network.adjacency[order][:, order].toarray()
    labels = as_texts(network.labels[node] for node in order)
    cells = go.Heatmap(
        z=compact(np.where(weights > 0, weights, np.nan)),
        x=labels,
        y=labels,
        name="Weights",
        zmin=0,
        colorscale=SEQUENTIAL,
        colorbar={
            "title": {"text": as_text(quantity), "side": "right"},
            "thickness": 10,
            "len": 0.7,
            "outlinewidth": 0,
        },
        hoverongaps=False,
        hovertemplate=f"%{{y}} {'→' if network.directed else '–'} %{{x}}: %{{z:.3g}}<extra></extra>",
    )
    ends, line = (-0.5, len(order) - 0.5), {"type": "line", "line": {"color": INK, "width": 1}}
    shapes = [
        line | dict(zip(keys, (edge, edge, *ends), strict=True))
        for edge in (*ends, *(np.flatnonzero(np.diff(sides[order])) + 0.5))
        for keys in (("x0", "x1", "y0", "y1"), ("y0", "y1", "x0", "x1"))
    ]
    axis = {"type": "category", "showgrid": False, "constrain": "domain", "tickfont": {"size": 10}}
    axis |= {"dtick": 1} if len(order) <= 36 else {}
    return figure(
        [cells],
        view=" ".join(labels),
        shapes=shapes,
        annotations=[caption(shortened(network.name, 50))],
        margin={"t": 22},
        xaxis=axis | {"title": {"text": "Target"}, "tickangle": -90, "range": ends},
        yaxis=axis | {"title": {"text": "Source"}, "range": ends[::-1], "scaleanchor": "x"},
    )


def sides_radar(sides: SideComparisons) -> go.Figure:
    """Each recording, and in the same colour its random counterparts."""
    if not sides.comparisons:
        return empty_figure("The radar needs named channels on both sides." if sides.affected else "")
    lines = []
    for place, (name, comparison) in enumerate(sides.comparisons.items()):
        colour = PALETTE[place % len(PALETTE)]
        lines += [
            RadarLine(name, comparison.observed.values, colour),
            null_line(f"Random for {name}", comparison, colour),
        ]
    radar = radar_figure(lines, RADAR_KEYS)
    # One line of text explains all the dotted lines, which would otherwise double the legend.
    radar.update_traces(
        {"showlegend": False}, lambda trace: trace.name in as_texts(line.name for line in lines[1::2])
    )
    key = caption("Dotted, in a 95% band: random counterparts\nSide A is the affected hemisphere") | {"y": 0}
    return radar.add_annotation(key)
