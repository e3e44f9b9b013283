"""Who leads when, in recorded tracks."""

import numpy as np
import plotly.graph_objects as go

from analysis.core.text import shortened
from analysis.motion.tracks import FollowedTracks
from components.charts.style import (
    ACCENT,
    NO_TOOLBAR,
    as_texts,
    colour_bar,
    compact,
    cursor,
    figure,
    translucent,
)
from components.scene.palette import PALETTE

MOST_CHARTED = 20


def leaders_figure(recording: FollowedTracks) -> go.Figure:
    """The animals that most often have the most influence, alone or tied, in the order that they get it."""
    frames = np.array([moment.frame for moment in recording.moments])
    tops = [moment.most_influential for moment in recording.moments]
    sizes = np.array([top.size for top in tops])
    animals, first, which = np.unique(np.concatenate(tops), return_index=True, return_inverse=True)
    # A tie shares its frame out. Among equals the earlier goes first, and within a frame, label order.
    times = np.bincount(which, 1 / sizes.repeat(sizes), animals.size).round(9)
    chosen = np.lexsort((first, -times))[:MOST_CHARTED]
    charted = animals[chosen[np.argsort(first[chosen])]]
    influence, rows = recording.influence_of(charted), np.arange(charted.size)
    labels = as_texts(shortened(recording.tracks.labels[animal], 14) for animal in charted)
    heat = go.Heatmap(
        x=frames,
        y=rows,
        z=compact(influence),
        zmin=0,
        colorscale=[[0, translucent(ACCENT, 0.04)], [1, ACCENT]],
        colorbar=colour_bar("Influence", tickformat=".1~%"),
        ygap=2,
        hoverongaps=False,
        hovertemplate="Frame %{x}: influence %{z:.1%}<extra></extra>",
    )
    column, row = np.nonzero([np.isin(charted, top) for top in tops])
    marks = [
        go.Scatter(
            x=frames[column[own]],
            y=row[own],
            mode="markers",
            marker={"color": PALETTE[1], "size": 5, "symbol": symbol},
            name=name,
            hoverinfo="skip",
        )
        for name, symbol, own in (
            ("Most influential", "circle", sizes[column] == 1),
            ("Tied for most", "circle-open", sizes[column] > 1),
        )
        if own.any()
    ]
    title = (
        f"The {charted.size} most often foremost, of {animals.size:,}"
        if charted.size < animals.size
        else "Animal"
    )
    return figure(
        [heat, *marks],
        view=str(frames),
        showlegend=True,
        xaxis={"title": {"text": "Frame"}, "showgrid": False, "range": [frames[0] - 0.5, frames[-1] + 0.5]},
        yaxis={"title": {"text": title}, "tickvals": rows, "ticktext": labels, "autorange": "reversed"}
        | {"showgrid": False, "zeroline": False},
        shapes=[cursor(int(frames[0]))],
        modebar=NO_TOOLBAR,
    )
