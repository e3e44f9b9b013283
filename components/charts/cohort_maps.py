"""Where a cohort's effects are: on the scalp, and among pairs of nodes."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.anatomy.montage import mostly_placed, scalp_positions
from analysis.cohorts.findings import Findings
from analysis.core.network import Network
from analysis.core.text import shortened
from analysis.inference.stepdown import LEVEL
from components.charts.cohorts import effect_unit, effects_figure, hover_texts
from components.charts.scalp import head_outline
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    NO_TOOLBAR,
    as_text,
    as_texts,
    caption,
    colour_bar,
    compact,
    figure,
)
from components.scene.cohorts import effect_reach
from components.scene.palette import DIVERGING, HIGHLIGHT

MOST_LISTED = 24
MOST_NAMED = 40
_SCALE = [[place / (len(DIVERGING) - 1), colour] for place, colour in enumerate(DIVERGING)]


def is_on_scalp(layout: Network) -> bool:
    return mostly_placed(scalp_positions(layout.labels))


def nodes_figure(findings: Findings, layout: Network, shown: int) -> go.Figure:
    """The measure of the test in row `shown`: on the scalp if that is where the nodes are, or else ranked."""
    tests = findings.tests[findings.tests["measure"] == findings.tests.loc[shown, "measure"]]
    if is_on_scalp(layout):
        return _scalps(findings, layout, tests.index.to_numpy().reshape(-1, layout.node_count), shown)
    ranked = findings.strongest_first()
    nodes = ranked.loc[ranked.index.isin(tests.index), "node"].unique()[:MOST_LISTED]
    rows = tests.reset_index().set_index("node").loc[nodes].reset_index().set_index("index")
    drawn = effects_figure(findings, rows, rows["node"].tolist(), shown)
    if len(nodes) < layout.node_count:
        drawn.add_annotation(
            caption(f"The {len(nodes)} clearest of {layout.node_count:,} nodes") | {"yshift": 14}
        )
        drawn.update_layout(margin={"t": 38})
    return drawn


def _colour_axis(findings: Findings, reach: float) -> dict[str, Any]:
    bar = colour_bar(effect_unit(findings), len=0.7)
    return {"colorscale": _SCALE, "cmin": -reach, "cmax": reach, "colorbar": bar}


def _scalps(findings: Findings, layout: Network, by_band: Any, shown: int) -> go.Figure:
    places = scalp_positions(layout.labels) @ [1, 1j]
    columns = int(np.ceil(np.sqrt(len(by_band))))
    lines, (width, height) = -(-len(by_band) // columns), (2.5, 2.65)
    size = float(np.clip(190 / np.sqrt(layout.node_count), 12, 40)) / columns**0.75
    traces, words = list[dict[str, Any]](), []
    for place, rows in enumerate(by_band):
        centre, tests = width * (place % columns) - 1j * height * (place // columns), findings.tests.loc[rows]
        is_found, points = (tests["corrected_p"] <= LEVEL).to_numpy(), centre + places
        ring = {
            "color": np.where(is_found, HIGHLIGHT, "#1d2129").tolist(),
            "width": np.where(is_found, 3.5, 1.5 * (rows == shown)),
        }
        traces += head_outline(centre)
        traces.append(
            {
                "type": "scatter",
                "name": "Nodes",
                "x": compact(points.real),
                "y": compact(points.imag),
                "mode": "markers+text" if size >= 17 else "markers",
                "text": as_texts(layout.labels),
                "textfont": {"size": min(11, 0.42 * size), "color": "#111"},
                "marker": {
                    "size": size,
                    "color": tests["standardised"].fillna(0).to_numpy(),
                    "coloraxis": "coloraxis",
                    "line": ring,
                    "opacity": 1,
                },
                "customdata": rows.tolist(),
                "hovertext": hover_texts(findings, tests),
                "hoverinfo": "text",
            }
        )
        marks = {as_text(tests["band"].iloc[0]): 1.3j, "L": -1 + 0.8j, "R": 1 + 0.8j}
        words += [
            {"text": text, "x": (centre + at).real, "y": (centre + at).imag, "showarrow": False}
            for text, at in marks.items()
            if text
        ]
    if unplaced := np.count_nonzero(np.isnan(places)):
        words.append(caption(f"{unplaced} of the channels have no place") | {"yanchor": "top"})
    return figure(
        traces,
        annotations=words,
        showlegend=False,
        dragmode=False,
        modebar=NO_TOOLBAR,
        coloraxis=_colour_axis(findings, effect_reach(findings.tests.loc[by_band.ravel()])),
        xaxis=FIXED_HIDDEN_AXIS | {"range": [-width / 2, width * (columns - 0.5)]},
        yaxis=FIXED_HIDDEN_AXIS | {"range": [1.45 - height * lines, 1.45], "scaleanchor": "x"},
    )


def alignment_figure(findings: Findings, layout: Network, shown: int) -> go.Figure:
    """The effect on each pair's angle, in the band of the test in row `shown`."""
    band, size = findings.tests.loc[shown, "band"], layout.node_count
    tests = findings.tests[findings.tests["band"] == band]
    first, second = np.triu_indices(size, 1)
    effects, rows = np.full((size, size), np.nan), np.full((size, size), shown, dtype=np.int32)
    for matrix, values in ((effects, tests["standardised"]), (rows, tests.index)):
        matrix[first, second] = matrix[second, first] = values
    labels = as_texts(layout.labels)
    hover = "<b>%{y} and %{x}</b><br>%{z:.2f}<extra></extra>"
    cells = {"type": "heatmap", "z": compact(effects), "customdata": rows.tolist(), "x": labels, "y": labels}
    traces = [
        cells | {"name": "Pairs", "coloraxis": "coloraxis", "hovertemplate": hover, "hoverongaps": False}
    ]
    marks = (
        (tests["corrected_p"] <= LEVEL, "circle", "#111"),
        (tests.index == shown, "square-open", HIGHLIGHT),
    )
    for is_marked, symbol, colour in marks:
        one, other = (np.array(labels)[ends[np.asarray(is_marked)]].tolist() for ends in (first, second))
        marker = {
            "symbol": symbol,
            "color": colour,
            "size": np.clip(130 / size, 3, 7) if symbol == "circle" else 14,
            "line": {"width": 2 * (symbol != "circle")},
        }
        traces.append(
            {
                "type": "scatter",
                "x": one + other,
                "y": other + one,
                "mode": "markers",
                "marker": marker,
                "hoverinfo": "skip",
            }
        )
    named = slice(None, None, -(-size // MOST_NAMED))
    axis = {
        "type": "category",
        "showgrid": False,
        "constrain": "domain",
        "range": [-0.5, size - 0.5],
        "tickfont": {"size": 10},
    }
    axis |= {
        "tickvals": labels[named],
        "ticktext": as_texts(shortened(label, 14) for label in layout.labels[named]),
    }
    return figure(
        traces,
        showlegend=False,
        annotations=[caption(band)],
        margin={"t": 22},
        coloraxis=_colour_axis(findings, effect_reach(tests)),
        xaxis=axis | {"tickangle": -90},
        yaxis=axis | {"range": [size - 0.5, -0.5], "scaleanchor": "x"},
    )
