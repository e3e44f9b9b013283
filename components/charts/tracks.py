"""Pictures of recorded tracks: the animals in motion, and who leads when."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Floats, Numbers
from analysis.core.text import counted
from analysis.motion.tracks import FollowedTracks, Moment
from components.charts.colouring import GROUP_SCALE
from components.charts.film import channel, choice_channel, cursor, film
from components.charts.nodes import scene, shortened
from components.charts.style import (
    ACCENT,
    GROUP_COLOURS,
    NO_TOOLBAR,
    PALETTE,
    as_texts,
    colour_slots,
    compact,
    figure,
    translucent,
)

MOST_CHARTED = 20
SYMBOLS = ("circle", "diamond")


def recording_figure(
    recording: FollowedTracks, name: str, frame: int = 1, *, centred: bool = False
) -> go.Figure:
    """Colour is community, size is influence, and diamonds lead. `centred` keeps the group's middle still."""
    moments = recording.moments
    slots, dimensions = max(1, *(moment.animals.size for moment in moments)), moments[0].positions.shape[1]
    start = recording.place_of(frame)

    def padded(rows: Sequence[Numbers], filler: float) -> Numbers:
        return np.array([np.append(row, np.full(slots - len(row), filler)) for row in rows])

    places = [_place(moment, centred) for moment in moments]
    axes = {
        axis: padded([p[:, place] for p in places], np.nan) for place, axis in enumerate("xyz"[:dimensions])
    }
    usual = float(np.clip(110 / np.sqrt(slots), 3, 11)) * (0.7 if dimensions == 2 else 1)
    sizes = padded(
        [usual * (1 + 0.4 * np.sqrt(m.influence * m.animals.size)).clip(max=3) for m in moments], usual
    )
    colours = padded([colour_slots(moment.colour) for moment in moments], 0)
    symbols = padded([moment.is_leader for moment in moments], 0)
    seen, who = np.unique(padded([moment.animals for moment in moments], 0), return_inverse=True)
    names = as_texts(shortened(recording.tracks.labels[animal], 40) for animal in seen)
    channels = [
        *(channel(0, axis, values) for axis, values in axes.items()),
        channel(0, "marker.size", sizes, coarse=True),
        choice_channel(0, "marker.color", colours, range(len(GROUP_COLOURS))),
        choice_channel(0, "marker.symbol", symbols, SYMBOLS),
        choice_channel(0, "hovertext", who, names),
    ]
    marker = {"color": colours[start], "size": compact(sizes[start]), "opacity": 1, "line": {"width": 0}}
    animals = {
        "type": "scatter3d" if dimensions == 3 else "scatter" if slots <= 500 else "scattergl",
        **{axis: compact(values[start]) for axis, values in axes.items()},
        "name": "Animals",
        "mode": "markers",
        "marker": GROUP_SCALE | marker | {"symbol": [SYMBOLS[leads] for leads in symbols[start]]},
        "hovertext": [names[place] for place in who[start]],
        "hoverinfo": "text",
    }
    everywhere = np.vstack(places)
    titled = {
        f"{axis}axis": {"title": {"text": f"{axis} from the centre" if centred else axis}} for axis in axes
    }
    if dimensions == 3:
        space = scene(everywhere, titled)
        space["camera"] = space["camera"] | {"eye": {"x": 0.6, "y": -1.85, "z": 1.35}}
        layout: dict[str, Any] = {"scene": space, "margin": dict.fromkeys("lrtb", 0)}
    else:
        low, high = everywhere.min(axis=0), everywhere.max(axis=0)
        ranges = np.column_stack([low, high]) + 0.03 * (high - low).max() * np.array([-1, 1])
        layout = {
            key: axis | {"range": span} for (key, axis), span in zip(titled.items(), ranges, strict=True)
        }
        layout["yaxis"] |= {"scaleanchor": "x"}
    captions = [
        f"Frame {m.frame:,}: {counted(m.animals.size, 'animal')}, "
        f"{counted(m.communities, 'community', 'communities')}"
        for m in moments
    ]
    meta = film(f"{name} {centred}", [moment.frame for moment in moments], captions, channels, start)
    return figure([animals], view=f"{recording.tracks.name} {centred}", meta=meta, showlegend=False, **layout)


def _place(moment: Moment, centred: bool) -> Floats:
    return (
        moment.positions - moment.positions.mean(axis=0)
        if centred and moment.animals.size
        else moment.positions
    )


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
        colorbar={
            "title": {"text": "Influence", "side": "right"},
            "thickness": 8,
            "outlinewidth": 0,
            "tickformat": ".1~%",
        },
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
