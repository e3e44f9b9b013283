"""Networks on the scalp, seen from above with the nose up, side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.anatomy.montage import mostly_placed
from analysis.core.arrays import Floats, Ints, Numbers
from analysis.core.network import Network
from analysis.core.text import counted, shortened
from analysis.eeg.leaders import Division
from analysis.eeg.reliability import Reliability
from components.charts.style import (
    FIXED_HIDDEN_AXIS,
    NO_TOOLBAR,
    as_text,
    as_texts,
    caption,
    compact,
    empty_figure,
    figure,
    group_colour,
    translucent,
)
from components.scene.palette import HIGHLIGHT, INK

MOST_PANELS = 6
USUAL_ARROWS = 40
LINK_COLOURS = {"Within a side": "#4c6ef5", "Between sides": HIGHLIGHT, "Midline or unplaced": INK}
_WIDTHS = (0.8, 1.5, 2.4, 3.4)


@dataclass(frozen=True, eq=False)
class Scalp:
    """`places` are in a head of radius 1, and NaN where unknown. Any `division` colours the channels."""

    title: str
    network: Network
    places: Floats
    affected: str | None = None
    division: Division | None = None
    reliability: Reliability | None = None

    @property
    def has_head(self) -> bool:
        """With fewer than half the channels placed, a ring shows more."""
        return mostly_placed(self.places)

    @property
    def points(self) -> Numbers:
        if self.has_head:
            return np.asarray(self.places @ [1, 1j])
        return 1j * np.exp(-2j * np.pi * np.arange(len(self.places)) / len(self.places))


def strongest_links(network: Network, places: Floats, most: int) -> tuple[Ints, Ints, Floats]:
    """Sources, targets and weights, strongest first, among the channels that have a place."""
    sources, targets, weights = network.edges()
    drawable = np.flatnonzero(np.isfinite(places[sources, 0] + places[targets, 0]))
    chosen = drawable[np.argsort(-weights[drawable], kind="stable")[:most]]
    return sources[chosen], targets[chosen], weights[chosen]


def link_kinds(places: Floats, sources: Ints, targets: Ints) -> Ints:
    """Places in `LINK_COLOURS`, from positions on the flat scalp."""
    sides = np.sign(places[:, 0].round(6))
    product = sides[sources] * sides[targets]
    return np.select([product > 0, product < 0], [0, 1], 2)


def scalp_figure(scalps: Sequence[Scalp], arrows: int = USUAL_ARROWS) -> go.Figure:
    """Line widths share one scale across the heads."""
    if not scalps:
        return empty_figure("There is no network to draw yet.")
    shown = scalps[:MOST_PANELS]
    columns = len(shown) if len(shown) <= 2 else math.ceil(len(shown) / 2)
    rows = math.ceil(len(shown) / columns)
    width, height = (2.25, 2.95) if rows == 1 else (3.05, 3.2)  # small heads need more room for their words
    heaviest = max(scalp.network.adjacency.data.max(initial=0) for scalp in shown)
    traces: list[dict[str, Any]] = []
    omitted = caption(f"Showing {len(shown)} of {len(scalps)} recordings") | {"x": 1, "xanchor": "right"}
    words = [omitted] if len(scalps) > len(shown) else []
    for place, scalp in enumerate(shown):
        centre = width * (place % columns) - 1j * height * (place // columns)
        links = strongest_links(scalp.network, scalp.points.real[:, None], arrows)
        size = float(np.clip(115 / np.sqrt(scalp.network.node_count), 8, 24)) / (1 if rows == 1 else 1.7)
        if scalp.has_head:
            traces += head_outline(centre, scalp.affected)
        traces += _arrows(scalp, centre, links, heaviest, size)
        traces += _channels(scalp, centre, size)
        words += _words(scalp, centre, len(links[0]), 24 if rows > 1 else 36)
    listed = set()
    for trace in traces:
        if (group := trace.get("legendgroup")) and group not in listed and trace["mode"] == "lines":
            listed.add(group)
            trace["showlegend"] = True
    return figure(
        traces,
        annotations=words,
        dragmode=False,
        modebar=NO_TOOLBAR,
        margin={"l": 2, "r": 2, "b": 2},
        xaxis=FIXED_HIDDEN_AXIS | {"range": [-width / 2, width * (columns - 0.5)]},
        yaxis=FIXED_HIDDEN_AXIS | {"range": [1.5 - height * rows, 1.5], "scaleanchor": "x"},
    )


def _trace(points: Numbers, mode: str, **style: Any) -> dict[str, Any]:
    place = {"x": compact(points.real), "y": compact(points.imag)}
    return {"type": "scatter", "mode": mode, "hoverinfo": "skip", "showlegend": False, **place, **style}


def head_outline(centre: complex, affected: str | None = None) -> list[dict[str, Any]]:
    circle = 1j * np.exp(1j * np.linspace(0, 2 * np.pi, 121))  # from the nose, round the left
    nose = np.array([-0.13 + 0.992j, 1.14j, 0.13 + 0.992j])
    turn = np.linspace(-1.7, 1.7, 15)
    ear = 0.995 + 0.075 * np.cos(turn) + 0.17j * np.sin(turn)
    gap = [complex(np.nan, np.nan)]
    outline = np.concatenate([circle, gap, nose, gap, ear, gap, -ear])
    traces = [_trace(centre + outline, "lines", name="Head", line={"color": INK, "width": 1.5})]
    if affected:
        half = circle[:61] if affected == "left" else circle[60:]
        traces.append(
            _trace(centre + half, "none", name="Affected", fill="toself", fillcolor=translucent(INK, 0.13))
        )
    return traces


def _arrows(
    scalp: Scalp, centre: complex, links: tuple[Ints, Ints, Floats], heaviest: float, size: float
) -> list[dict[str, Any]]:
    """Each link bends to its right, so that a pair that drive each other gives two visible arrows."""
    sources, targets, weights = links
    labels, directed = as_texts(scalp.network.labels), scalp.network.directed
    start, end = centre + scalp.points[sources, None], centre + scalp.points[targets, None]
    # Arrows stop short of the channel's disc, which is about this wide in the head's units.
    margin = np.minimum(0.0042 * size / np.maximum(np.abs(end - start), 1e-9), 0.4)
    along = margin + np.linspace(0, 1, 9) * (1 - 2 * margin)
    curves = start + (end - start) * (along - 0.4j * along * (1 - along))
    kinds = link_kinds(scalp.places, sources, targets)
    widths = np.minimum((len(_WIDTHS) * np.sqrt(weights / (heaviest or 1))).astype(int), len(_WIDTHS) - 1)
    traces = []
    for kind, (name, colour) in enumerate(LINK_COLOURS.items()):
        look: dict[str, Any] = {"name": name, "legendgroup": name, "opacity": 0.8}
        if scalp.division is not None:
            look, colour = {"name": name, "opacity": 0.45}, INK
        for width in np.unique(widths[kinds == kind])[::-1]:
            lines = curves[(kinds == kind) & (widths == width)]
            broken = np.column_stack([lines, np.full(len(lines), complex(np.nan, np.nan))]).ravel()
            traces.append(_trace(broken, "lines", line={"color": colour, "width": _WIDTHS[width]}, **look))
        if (chosen := np.flatnonzero(kinds == kind)).size:
            heading = 90 - np.angle(curves[chosen, -1] - curves[chosen, -2], deg=True)
            marker = {"symbol": "arrow", "angle": (heading + 180) % 360 - 180, "color": colour}
            marker |= {"size": 6.5 + 1.7 * widths[chosen], "opacity": float(directed), "line": {"width": 0}}
            joint = "→" if directed else "–"
            hover = [
                f"{labels[sources[link]]} {joint} {labels[targets[link]]}: {weights[link]:.3g}"
                for link in chosen
            ]
            look |= {"name": "Arrowheads", "hovertext": hover, "hoverinfo": "text"}
            tips = curves[chosen, -1] + 0.015 * np.exp(1j * np.radians(90 - heading))
            traces.append(_trace(tips, "markers", marker=marker, **look))
    return traces


def _channels(scalp: Scalp, centre: complex, size: float) -> list[dict[str, Any]]:
    network, division = scalp.network, scalp.division
    labels = as_texts(network.labels)
    sent, received = network.adjacency.sum(axis=1), network.adjacency.sum(axis=0)
    hover = [
        f"<b>{label}</b><br>"
        + (f"Drives: {out:.3g}<br>Is driven: {into:.3g}" if network.directed else f"Strength: {out:.3g}")
        for label, out, into in zip(labels, sent, received, strict=True)
    ]
    marker: dict[str, Any] = {
        "size": size,
        "color": translucent(INK, 0.22),
        "line": {"color": INK, "width": 1},
    }
    if division:
        result, leads = division.communities, np.isin(np.arange(len(labels)), division.leaders)
        marker |= {
            "color": [group_colour(number) for number in result.community],
            "symbol": np.where(leads, "diamond", "circle").tolist(),
            "line": {"color": "#30343c", "width": 1.5 * leads},
        }
        hover = [
            f"{text}<br>{'Leads community' if leader else 'Community'} {number}<br>Influence: {share:.1%}"
            for text, leader, number, share in zip(
                hover, leads, result.community, result.influence, strict=True
            )
        ]
    names = {"text": as_texts(shortened(label, 6) for label in network.labels), "textfont": {"size": 9}}
    mode = "markers+text" if size >= 14 else "markers"
    details = {"name": as_text(scalp.title), "marker": marker, "hovertext": hover, "hoverinfo": "text"}
    return [_trace(centre + scalp.points, mode, **names, **details)]


def _words(scalp: Scalp, centre: complex, drawn: int, room: int) -> list[dict[str, Any]]:
    total = scalp.network.edge_count
    below = counted(total, "link") if drawn == total else f"Strongest {drawn:,} of {total:,} links"
    if division := scalp.division:
        result, leaders = division.communities, division.first
        first = f", first led by {shortened(result.labels[leaders[0]], 10)}" if len(leaders) == 1 else ""
        first = f", first led by {len(leaders)} in a tie" if len(leaders) > 1 else first
        first = ", first leader unsteady" if division.notes and not leaders else first
        below = f"{counted(result.count, 'community', 'communities')}{first}\n{below}"
    if scalp.reliability:
        below += f"\nSplit-half r: {scalp.reliability.summary().lower()}"
    unplaced = np.count_nonzero(np.isnan(scalp.points))
    if unplaced or not scalp.has_head:
        below += f"\n{counted(unplaced, 'channel')} not placed" if unplaced else "\nOn a ring: places unknown"
    texts = [
        (1.32j, f"<b>{as_text(shortened(scalp.title, room))}</b>", 12, "middle"),
        (-1.12j, as_text(below).replace("\n", "<br>"), 11, "top"),
    ]
    for side, x in (("left", -0.86), ("right", 0.86)) if scalp.has_head else ():
        texts.append((x + 0.92j, f"<b>{side[0].upper()}</b>", 14, "middle"))
        if side == scalp.affected:
            texts.append((x + 1.09j, "affected", 10, "middle"))
    return [
        {"text": text, "x": (centre + at).real, "y": (centre + at).imag, "showarrow": False}
        | {"font": {"size": size}, "yanchor": anchor}
        for at, text, size, anchor in texts
    ]
