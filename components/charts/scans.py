"""A cohort's heat map of every first scan against every second."""

import numpy as np
import plotly.graph_objects as go

from analysis.brain.identification import Identification
from analysis.brain.measures import MEASURES
from analysis.core.text import shortened
from components.charts.style import NO_TOOLBAR, as_texts, caption, colour_bar, compact, figure
from components.scene.palette import HIGHLIGHT, SEQUENTIAL

MOST_TICKS = 25


def cohort_figure(found: Identification, measure: str, opened: tuple[int, int] | None = None) -> go.Figure:
    """Rows are first scans and columns second ones. A cell's `customdata` is its place, row by row.

    `opened` is the cell to frame.
    """
    size, kind = len(found.subjects), MEASURES[measure]
    names = as_texts(shortened(name, 12) for name in found.subjects)
    heat = go.Heatmap(
        z=compact(found.scores[measure]),
        name="Scores",
        customdata=np.arange(size**2, dtype=np.int32).reshape(size, size),
        colorscale=SEQUENTIAL,
        reversescale=kind.is_distance,
        colorbar=colour_bar(kind.unit),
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
        annotations=[caption(f"Synthetic. {words}" if found.is_synthetic else words)],
        showlegend=False,
        margin={"t": 24},
        modebar=NO_TOOLBAR,
    )
