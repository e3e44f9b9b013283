"""One EEG network as a heat map, and several on the paper's radar."""

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.core.text import shortened
from analysis.eeg.hemispheres import RADAR_KEYS, SideComparisons
from analysis.spark.nulls import NULL_MODELS, TOO_FEW
from components.charts.radar import RadarLine, null_line, radar_figure
from components.charts.style import as_texts, caption, colour_bar, compact, empty_figure, figure
from components.scene.palette import INK, PALETTE, SEQUENTIAL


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
        colorbar=colour_bar(quantity, len=0.7),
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
        xaxis=axis
        | {"title": {"text": "Target" if network.directed else "Channel"}, "tickangle": -90, "range": ends},
        yaxis=axis
        | {
            "title": {"text": "Source" if network.directed else "Channel"},
            "range": ends[::-1],
            "scaleanchor": "x",
        },
    )


def sides_radar(sides: SideComparisons) -> go.Figure:
    """Each recording, and in the same colour its null networks."""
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
    side, *others = set(sides.affected.values())
    key = caption(f"{_null_key(sides)}\nSide A is the {'affected' if others else side} hemisphere") | {"y": 0}
    return radar.add_annotation(key)


def _null_key(sides: SideComparisons) -> str:
    tested = [comparison for comparison in sides.comparisons.values() if len(comparison.nulls)]
    if not tested:
        return "Not tested: the nulls need the nodes' positions"
    name = NULL_MODELS[tested[0].model].lower() + ("" if tested[0].model == "random" else " nulls")
    if all(comparison.too_few for comparison in tested):
        return f"Dotted: {name}. {TOO_FEW}"
    return f"Dotted, in a 95% band: {name}"
