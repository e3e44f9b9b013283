"""The figures of the SPARK paper's studies."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.node_table import Column
from analysis.core.text import shortened
from analysis.generators.two_cluster import BLOCKS
from analysis.inference.stepdown import LEVEL
from analysis.papers.spark_examples import RANDOM, Contrasts, Portrait
from analysis.spark.classifier import Classification
from analysis.spark.definitions import INDICES, PRESETS
from components.charts.diagrams import diagram_traces
from components.charts.panels import (
    axis_names,
    matrix_axes,
    matrix_trace,
    on_panel,
    panel_grid,
)
from components.charts.radar import radar_figure, sample_line
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    NO_TOOLBAR,
    as_text,
    compact,
    empty_figure,
    figure,
    group_colour,
    translucent,
)
from components.scene.colouring import by_column
from components.scene.networks import network_scene
from components.scene.palette import HIGHLIGHT, INK


def portraits_figure(portraits: Sequence[Portrait]) -> go.Figure:
    """Fig. 1: each network above its adjacency matrix."""
    count = len(portraits)
    titles = [f"λ₂ = {one.algebraic_connectivity:.2f} (ρ = {one.model.within_ratio:g})" for one in portraits]
    layout = panel_grid([*titles, *[""] * count], count, FIXED_HIDDEN_AXIS, FIXED_HIDDEN_AXIS, (0.04, 0.04))
    traces = []
    for place, one in enumerate(portraits):
        network = one.network
        colouring = by_column(Column("cluster", "Cluster", "category", network.attributes["cluster"]))
        scene = network_scene(network, one.positions, colouring, sizes=np.full(network.node_count, 0.6))
        traces += [trace | on_panel(place) for trace in diagram_traces(scene)]
        cells = network.adjacency.toarray()
        traces.append(matrix_trace(cells, len(cells), hoverinfo="skip", **on_panel(count + place)))
        for name, axis in matrix_axes("", "", len(cells), count + place).items():
            layout[name] |= axis
        layout[axis_names(place)[1]]["scaleanchor"] = on_panel(place)["xaxis"]
    return figure(traces, showlegend=False, **layout)


def block_counts(portrait: Portrait) -> list[int]:
    """The edges that each of the four blocks really holds."""
    half, cells = portrait.model.nodes // 2, portrait.network.adjacency
    a, b = slice(half), slice(half, None)
    return [int(cells[rows, columns].nnz) for rows, columns in ((a, a), (b, b), (a, b), (b, a))]


def blocks_figure(portrait: Portrait) -> go.Figure:
    """Fig. 3: the adjacency matrix in its four blocks."""
    sources, targets, _ = portrait.network.edges()
    half, traces = portrait.model.nodes // 2, []
    for number, (name, row, column) in enumerate(
        zip(BLOCKS, (0, 1, 0, 1), (0, 1, 1, 0), strict=True), start=1
    ):
        own = (sources // half == row) & (targets // half == column)
        marker = {"symbol": "square", "size": 6, "color": group_colour(number)}
        label = f"{own.sum():,} {name}"
        traces.append(
            go.Scatter(x=targets[own] + 1, y=sources[own] + 1, mode="markers", name=label, marker=marker)
        )
    return figure(
        traces, shapes=_cross(half + 0.5, 2 * half, INK), **matrix_axes("Target", "Source", 2 * half)
    )


def _cross(at: float, size: int, colour: str) -> list[dict[str, Any]]:
    line = {"type": "line", "line": {"color": colour, "width": 1.2}}
    return [line | {f"{u}0": at, f"{u}1": at, f"{v}0": 0.5, f"{v}1": size + 0.5} for u, v in ("xy", "yx")]


def recovery_figure(table: pd.DataFrame) -> go.Figure:
    """Fig. 4: the mean cosine, in a band of one standard deviation."""
    traces = []
    for number, (density, part) in enumerate(table.groupby("density"), start=1):
        ratios, mean, spread = (part[name].to_numpy() for name in ("within_ratio", "mean", "sd"))
        colour, name = group_colour(number), f"Density {density:g}"
        outline = np.append(mean - spread, (mean + spread)[::-1]).clip(0, 1)
        fill = {
            "fill": "toself",
            "fillcolor": translucent(colour, 0.15),
            "hoverinfo": "skip",
            "showlegend": False,
        }
        traces.append(
            go.Scatter(x=np.append(ratios, ratios[::-1]), y=outline, mode="none", legendgroup=name, **fill)
        )
        hover = "ρ = %{x:g}: %{y:.3f} ± %{customdata:.3f}"
        look = {"mode": "lines+markers", "line": {"color": colour}, "hovertemplate": hover}
        traces.append(go.Scatter(x=ratios, y=mean, customdata=spread, name=name, legendgroup=name, **look))
    return figure(
        traces,
        showlegend=True,
        modebar={"remove": ["lasso"]},
        xaxis={"title": {"text": "Within ratio ρ"}},
        yaxis={"title": {"text": "Cosine similarity of planted and Fiedler sides"}, "range": [0, 1.03]},
    )


def populations_figure(
    networks: pd.DataFrame, density: float, keys: Sequence[str] = PRESETS["fig-6"]
) -> go.Figure:
    """Fig. 6: each population's mean, in a band that holds the middle half of its networks."""
    lines = []
    for number, (name, part) in enumerate(
        networks[networks["density"] == density].groupby("population"), start=1
    ):
        rows = part[list(INDICES)].to_numpy()
        if name == RANDOM:
            lines.append(sample_line("Random counterparts", rows, INK, 0.5, dashed=True))
        else:
            lines.append(sample_line(f"ρ = {name}", rows, group_colour(number), 0.5))
    return radar_figure(lines, keys)


def contrasts_figure(study: Contrasts, density: float, key: str) -> go.Figure:
    """Figs. 7 and 8: a panel for each pair of imbalances. A starred bracket is Tukey's p ≤ 0.05."""
    values, tukey = (
        table[(table["density"] == density) & (table["index"] == key)].groupby(
            ["within_imbalance", "between_imbalance"]
        )
        for table in (study.values, study.tukey)
    )
    if not values.ngroups:
        return empty_figure("This index is undefined at this density.")
    ratios, pairs = sorted(set(study.values["within_ratio"])), dict(list(tukey))
    top, bottom = values["contrast"].max().max(), values["contrast"].min().min()
    rise = 0.11 * (top - bottom or 1)
    traces: list[Any] = []
    titles = []
    for place, (case, part) in enumerate(values):
        titles.append("Within {:g}, between {:g}".format(*case))
        for ratio, own in part.groupby("within_ratio")["contrast"]:
            marker = {"color": group_colour(ratios.index(ratio) + 1), "size": 3}
            box = {
                "x0": ratios.index(ratio),
                "name": f"ρ = {ratio:g}",
                "line": {"width": 1.3},
                "yhoverformat": ".4f",
            }
            traces.append(go.Box(y=compact(own), marker=marker, width=0.5, **box, **on_panel(place)))
        differing = pairs[case].query(f"p <= {LEVEL}") if case in pairs else pd.DataFrame()
        for level, pair in enumerate(differing.itertuples(), start=1):
            left, right, height = ratios.index(pair.first), ratios.index(pair.second), top + level * rise
            bracket = {
                "x": [left, left, (left + right) / 2, right, right],
                "line": {"color": INK, "width": 1},
            }
            star = {
                "symbol": "asterisk-open",
                "size": [0, 0, 8, 0, 0],
                "color": INK,
                "opacity": 1,
                "line": {"width": 1.2},
            }
            hover = {"hovertext": f"Tukey's p = {pair.p:.2g}", "hoverinfo": "text"}
            y = height - rise * np.array([0.35, 0, 0, 0, 0.35])
            traces.append(
                go.Scatter(y=y, mode="lines+markers", marker=star, **bracket, **hover, **on_panel(place))
            )
    xaxis = {
        "tickvals": list(range(len(ratios))),
        "ticktext": [f"{ratio:g}" for ratio in ratios],
        "zeroline": False,
    }
    levels = len(ratios) * (len(ratios) - 1) / 2
    yaxis = {
        "title": {"text": "Contrast"},
        "range": [bottom - rise / 2, top + (levels + 0.6) * rise],
        "zerolinecolor": INK,
    }
    grid = panel_grid(
        titles, 2, xaxis | {"title": {"text": "Within ratio ρ"}, "showgrid": False}, yaxis, (0.07, 0.13)
    )
    return figure(traces, view=f"{density} {key}", showlegend=False, **grid)


def confusion_figure(result: Classification) -> go.Figure:
    counts = np.array(result.scores.confusion)
    shares = counts / counts.sum(axis=1, keepdims=True)
    numbers = [
        {
            "x": column + 1,
            "y": row + 1,
            "text": f"<b>{counts[row, column]:,}</b><br>{share:.1%}",
            "showarrow": False,
        }
        | {"font": {"size": 15} | ({"color": "white"} if share > 0.7 else {})}
        for (row, column), share in np.ndenumerate(shares)
    ]
    names = {
        "tickvals": [1, 2],
        "ticktext": [as_text(shortened(name)) for name in result.classes],
        "fixedrange": True,
    }
    axes: dict[str, Any] = {
        name: axis | names for name, axis in matrix_axes("Side of the cut", "True class", 2).items()
    }
    trace = matrix_trace(shares, 2, name="Confusion", xgap=3, ygap=3, hoverinfo="skip")
    return figure([trace], annotations=numbers, modebar=NO_TOOLBAR, **axes)


def sorted_matrix_figure(result: Classification) -> go.Figure:
    """The similarity graph in order of the Fiedler vector, under a strip of each row's true class."""
    size, cells = len(result.fiedler), len(result.sorted_matrix)
    actual = result.actual[np.argsort(-result.fiedler, kind="stable")]
    hover = "Rows near %{y:.0f} and %{x:.0f}: %{z:.0%} joined<extra></extra>"
    traces: list[Any] = [matrix_trace(result.sorted_matrix, size, hovertemplate=hover)]
    for number, (name, members) in enumerate(zip(result.classes, (actual, ~actual), strict=True)):
        marker = {"symbol": "line-ns", "size": 9, "line": {"width": 1, "color": group_colour(2 + number)}}
        ranks = np.flatnonzero(members) + 1
        place = {"x": compact(ranks), "y": compact(np.full(ranks.size, -size * (0.06 - 0.035 * number)))}
        traces.append(
            go.Scatter(
                mode="markers", name=as_text(shortened(name)), marker=marker, hoverinfo="skip", **place
            )
        )
    order = "Rows, in order of the Fiedler vector"
    axes = matrix_axes(
        f"Rows, about {size / cells:.0f} to a cell" if size >= 1.5 * cells else "Rows", order, size
    )
    axes["yaxis"]["range"] = [size + 0.5, -0.09 * size]
    return figure(
        traces,
        view=f"{result.table.name} {size}",
        shapes=_cross(result.predicted.sum() + 0.5, size, HIGHLIGHT),
        modebar={"remove": ["lasso"]},
        legend={"itemsizing": "constant"},
        **axes,
    )
