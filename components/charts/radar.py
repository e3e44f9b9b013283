"""Radar charts on which each axis has its own labelled scale."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Floats
from analysis.spark.definitions import INDICES
from analysis.spark.nulls import NullComparison
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    GRID,
    NO_TOOLBAR,
    as_text,
    empty_figure,
    figure,
    translucent,
)
from components.scene.palette import INK, PALETTE

INNER = 0.2
RINGS = np.linspace(INNER, 1, 5)
CROWDED = 8
"""With more axes than this, the innermost ticks would run into each other."""


@dataclass(frozen=True)
class RadarLine:
    """`values` has a number or None for each index key. `band` gives each a low and a high end."""

    name: str
    values: Mapping[str, float | None]
    colour: str = PALETTE[0]
    band: Mapping[str, tuple[float, float]] | None = None
    dashed: bool = False
    pattern: str = "dot"


def null_line(name: str, comparison: NullComparison, colour: str = INK, pattern: str = "dot") -> RadarLine:
    """The nulls' mean, in a band that holds the middle 95% of them."""
    return replace(sample_line(name, comparison.nulls, colour, dashed=True), pattern=pattern)


def sample_line(name: str, rows: Floats, colour: str, share: float = 0.95, dashed: bool = False) -> RadarLine:
    """The mean of rows of indices, in a band that holds the middle `share` of them."""
    columns = {key: column[~np.isnan(column)] for key, column in zip(INDICES, rows.T, strict=True)}
    defined = {key: values for key, values in columns.items() if values.size}
    means = {key: float(values.mean()) for key, values in defined.items()}
    band = {
        key: tuple(np.quantile(values, [0.5 - share / 2, 0.5 + share / 2])) for key, values in defined.items()
    }
    return RadarLine(name, means, colour, band, dashed)


def radar_figure(lines: Sequence[RadarLine], keys: Sequence[str]) -> go.Figure:
    """Drawn on plain axes, because Plotly's polar plots have only one radial scale."""
    if len(keys) < 3:
        return empty_figure("A radar needs at least three indices.")
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(keys)) / len(keys)
    spokes = np.exp(1j * angles)
    low, high = np.array([_scale(lines, key) for key in keys]).T

    def outline(values: Floats) -> Any:
        places = (INNER + (1 - INNER) * (values - low) / (high - low)) * spokes
        return np.append(places, places[0])

    web = [np.append(ring * spokes, [ring * spokes[0], np.nan]) for ring in RINGS]
    web += [np.array([0, spoke, np.nan]) for spoke in spokes]
    traces = [_trace(np.concatenate(web), mode="lines", line={"color": GRID, "width": 1})]
    for line in lines:
        if line.band:
            ends = np.array([line.band.get(key, (np.nan, np.nan)) for key in keys])
            inner, outer = (places[~np.isnan(places)] for places in map(outline, ends.T))
            ring = np.concatenate([outer, outer[:1], inner[:1], inner[::-1]])
            fill = {"fill": "toself", "fillcolor": translucent(line.colour, 0.2), "legendgroup": line.name}
            traces.append(_trace(ring, mode="none", **fill))
    for line in lines:
        values = np.array([line.values.get(key) for key in keys], dtype=float)
        hover = [_describe(line, key) for key in (*keys, keys[0])]
        traces.append(
            _trace(outline(values), mode="lines+markers", name=as_text(line.name), legendgroup=line.name)
            | {
                "line": {
                    "color": line.colour,
                    "width": 1.5 if line.dashed else 2.5,
                    "dash": line.pattern if line.dashed else None,
                }
            }
            | {
                "marker": {"size": 4 if line.dashed else 8},
                "hovertext": hover,
                "hoverinfo": "text",
                "showlegend": True,
            }
        )
    labels = [
        label
        for axis in zip(keys, spokes, low, high, strict=True)
        for label in _labels(lines, *axis, crowded=len(keys) > CROWDED)
    ]
    return figure(
        traces,
        annotations=labels,
        dragmode=False,
        modebar=NO_TOOLBAR,
        # With no range of ours, Plotly leaves room for the labels at any size.
        xaxis=FIXED_HIDDEN_AXIS,
        yaxis=FIXED_HIDDEN_AXIS | {"autorangeoptions": {"include": [-1.25, 1.25]}, "scaleanchor": "x"},
    )


def _trace(places: Any, **style: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": places.real,
        "y": places.imag,
        "hoverinfo": "skip",
        "showlegend": False,
    } | style


def _scale(lines: Sequence[RadarLine], key: str) -> tuple[float, float]:
    """Round ends, four equal steps apart, that hold every value. Equal values get a scale from zero."""
    values = [value for line in lines for value in (line.values.get(key), *(line.band or {}).get(key, ()))]
    known = [value for value in values if value is not None] or [0.0]
    low, high = min(known), max(known)
    if high - low <= 1e-9 * abs(high):
        low, high = 0.0, high or 1.0
    unit = 10 ** np.floor(np.log10((high - low) / 4))
    steps = unit * np.array([1, 2, 2.5, 5, 10, 20])
    step = steps[np.argmax(np.floor(low / steps) * steps + 4 * steps >= high)]
    start = np.floor(low / step) * step
    return start, start + 4 * step


def _describe(line: RadarLine, key: str) -> str:
    value = line.values.get(key)
    shown = "undefined" if value is None else f"{value:.5g}"
    spread = " ({:.4g} to {:.4g})".format(*line.band[key]) if line.band and key in line.band else ""
    return f"<b>{as_text(line.name)}</b><br>{INDICES[key].title}: {shown}{spread}"


def _labels(
    lines: Sequence[RadarLine], key: str, spoke: complex, low: float, high: float, *, crowded: bool
) -> list[dict[str, Any]]:
    definition = INDICES[key]
    undefined = any(line.values.get(key) is None for line in lines)
    width = 11 if abs(spoke.real) > 0.9 else 16  # there is least room at the sides
    lines_of_title = textwrap.wrap(definition.title, width, break_long_words=False)
    title = "<br>".join(lines_of_title) + ("<br><i>undefined</i>" if undefined else "")
    name = {
        "text": title,
        "hovertext": f"{definition.meaning}<br>{definition.formula}",
        "x": 1.06 * spoke.real,
        "y": 1.06 * spoke.imag,
        "xshift": 8 * spoke.real,
        "xanchor": "left" if spoke.real > 0.2 else "right" if spoke.real < -0.2 else "center",
        "yanchor": "bottom" if spoke.imag > 0.5 else "top" if spoke.imag < -0.5 else "middle",
        "font": {"size": 10 if crowded else 12, "weight": 600},
    }
    beside = spoke * -1j * 0.045
    ticks = [
        {
            "text": f"{value:.5g}",
            "x": (ring * spoke + beside).real,
            "y": (ring * spoke + beside).imag,
            "font": {"size": 10},
        }
        for ring, value in zip(RINGS[::2] - 0.03, np.linspace(low, high, 3), strict=True)
    ]
    return [label | {"showarrow": False} for label in (name, *ticks[crowded:])]
