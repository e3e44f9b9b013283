"""Comparing scans: a cohort's heat map, and two scans overlaid."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.brain.cohort import Identification
from analysis.brain.measures import MEASURES, measure_title
from analysis.brain.pairs import ScanPair
from analysis.core.text import shortened
from components.charts.anatomy import brain_figure, extent, point_trace, sample, voxel_marker_size
from components.charts.style import NO_TOOLBAR, as_text, as_texts, caption, compact, empty_figure, figure
from components.scene.palette import HIGHLIGHT, INK, SEQUENTIAL

MOST_VOXELS_A_SCAN = 25_000
MOST_TICKS = 25


def cohort_figure(found: Identification, measure: str, opened: tuple[int, int] | None = None) -> go.Figure:
    """Rows are first scans and columns second ones. A cell's `customdata` is its place, row by row.

    `opened` is the cell to frame.
    """
    size, kind = len(found.subjects), MEASURES[measure]
    names = as_texts(shortened(name, 12) for name in found.subjects)
    bar = {"title": {"text": kind.unit, "side": "right"}, "thickness": 10, "outlinewidth": 0}
    heat = go.Heatmap(
        z=compact(found.scores[measure]),
        name="Scores",
        customdata=np.arange(size**2, dtype=np.int32).reshape(size, size),
        colorscale=SEQUENTIAL,
        reversescale=kind.is_distance,
        colorbar=bar,
        xgap=int(size <= 40),
        ygap=int(size <= 40),
    )
    best = found.best(measure)
    alone = np.flatnonzero(best.sum(axis=1) == 1)
    marks = [
        go.Scatter(
            x=best[rows].argmax(axis=1),
            y=rows,
            name=name,
            mode="markers",
            marker={"symbol": symbol, "size": float(np.clip(170 / size, 3, 11)), "color": colour}
            | {"line": {"color": "#25272c", "width": 1}},
            hoverinfo="skip",
        )
        for name, symbol, colour, rows in (
            ("Identified", "circle", "white", alone[best.diagonal()[alone]]),
            ("Mistaken for", "x", HIGHLIGHT, alone[~best.diagonal()[alone]]),
        )
    ]
    shapes = []
    if opened:
        row, column = opened
        box = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
        shapes.append({"type": "rect", "line": {"color": HIGHLIGHT, "width": 2.5}, **box})
    ticks = np.arange(0, size, -(-size // MOST_TICKS))
    axis = {
        "tickvals": ticks,
        "ticktext": [names[tick] for tick in ticks],
        "tickfont": {"size": 10},
        "showgrid": False,
        "zeroline": False,
        "constrain": "domain",
        "fixedrange": True,
    }
    heat.hovertext = (
        [[f"Scan 1 of {one}<br>Scan 2 of {other}" for other in names] for one in names]
        if size <= 150
        else None
    )
    heat.hovertemplate = ("%{hovertext}<br>" if size <= 150 else "") + "%{z:.4~g}<extra></extra>"
    words = f"{found.title(measure)}: {found.identified(measure).sum()} of {size} identified."
    return figure(
        [heat, *marks],
        view=f"{found.subjects}",
        xaxis=axis | {"title": {"text": "Scan 2 of subject"}, "range": [-0.5, size - 0.5]},
        yaxis=axis
        | {"title": {"text": "Scan 1 of subject"}, "range": [size - 0.5, -0.5], "scaleanchor": "x"},
        shapes=shapes,
        annotations=[caption("Synthetic. " * found.is_synthetic + words)],
        showlegend=False,
        margin={"t": 24},
        modebar=NO_TOOLBAR,
    )


def pair_figure(pair: ScanPair, measure: str, **look: Any) -> go.Figure:
    """Both scans' cores under a matching measure. Matched ones share a colour, and the others are grey."""
    if pair.anatomy is None:
        return empty_figure("These scans have no positions. Drop a node file with them.")
    match = pair.matches[measure]
    corners = extent(pair.anatomy, np.vstack(match.positions))
    if pair.voxel_side:
        size = voxel_marker_size(pair.voxel_side, corners)
        looks = [("square", 0.8 * size, 1.0), ("diamond", 1.1 * size, 0.35)]
    else:
        looks = [("circle", 8, 1.0), ("square-open", 12, 1.0)]
    traces: list[Any] = []
    drawn = 0
    for scan, (symbol, size, opacity) in enumerate(looks):
        nodes = sample(np.flatnonzero(np.isfinite(match.positions[scan]).all(axis=1)), MOST_VOXELS_A_SCAN)
        drawn += nodes.size
        cores, group = match.cores[scan], ("First", "Second")[scan]
        names = (
            [""] * nodes.size if pair.voxel_side else [f"{name}<br>" for name in as_texts(cores.keys[nodes])]
        )
        details = {
            "opacity": opacity,
            "legendgroup": group,
            "text": np.char.add(np.array(names, dtype=str), cores.community[nodes].astype(str)),
            "hovertemplate": f"%{{text}}, {group.lower()} scan<extra></extra>",
        }
        points, colours = match.positions[scan][nodes], match.colours(scan)[nodes]
        key = {"symbol": symbol, "color": INK, "size": 6}
        traces += [
            point_trace(group, points, colours, size, symbol, **details),
            go.Scatter3d(
                **dict.fromkeys("xyz", (None,)),
                name=f"{group}: {as_text(shortened(pair.names[scan], 44))}",
                mode="markers",
                marker=key,
                opacity=max(opacity, 0.6),
                legendgroup=group,
                showlegend=True,
            ),
        ]
    total = sum(cores.keys.size for cores in match.cores)
    words = f"{measure_title(measure, pair.parameters)}. Grey cores have no partner."
    words += f" Showing {drawn:,} of {total:,} core nodes." * (drawn < total)
    shown = brain_figure(pair.anatomy, corners, traces, "Synthetic. " * pair.is_synthetic + words, **look)
    return shown.update_layout(legend={"tracegroupgap": 0, "font": {"size": 11}})
