"""What every figure shares. Backgrounds are clear and inks are mid-toned, so one figure suits both themes."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from components.scene.palette import HIGHLIGHT, INK, PALETTE, group_palette

GRID = "rgba(123, 132, 148, 0.22)"
ACCENT = "#4c6ef5"
CLEAR = "rgba(0, 0, 0, 0)"
FONT = "Inter, system-ui, sans-serif"

_AXIS = {
    "gridcolor": GRID,
    "zerolinecolor": GRID,
    "linecolor": GRID,
    "automargin": True,
    "title": {"standoff": 6},
}
_POLAR_AXIS = {"gridcolor": GRID, "linecolor": GRID}
NO_TOOLBAR = {"remove": ["select", "lasso", "zoom", "pan", "resetScale"]}
FIXED_HIDDEN_AXIS = {"visible": False, "fixedrange": True}
TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "colorway": PALETTE,
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": "#25272c",
            "bordercolor": "#25272c",
            "font": {"color": "white"},
            "align": "left",
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR},
        "modebar": {"bgcolor": CLEAR, "color": "rgba(123, 132, 148, 0.6)", "activecolor": ACCENT},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "polar": {"bgcolor": CLEAR, "angularaxis": _POLAR_AXIS, "radialaxis": _POLAR_AXIS},
    }
}


def figure(traces: Sequence[Any] = (), *, view: str = "view", **layout: Any) -> go.Figure:
    """A figure in our style. The camera and zoom stay as the user left them until `view` changes."""
    return go.Figure(list(traces), {"template": TEMPLATE, "uirevision": view, **layout})


def empty_figure(message: str = "") -> go.Figure:
    note = {"text": as_text(message), "showarrow": False, "font": {"size": 14}}
    return figure(xaxis={"visible": False}, yaxis={"visible": False}, annotations=[note] if message else [])


def as_text(text: object) -> str:
    """Plotly reads tags, links, $TeX$ and %{templates} in labels. This keeps a user's words as they are."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def as_texts(texts: Iterable[object]) -> list[str]:
    return [as_text(text) for text in texts]


def compact(values: ArrayLike) -> NDArray[np.float32]:
    """Half the bytes on the way to the browser, and still finer than any screen."""
    return np.asarray(values, dtype=np.float32)


def group_colour(number: int) -> str:
    """The colour of community `number`, where no `group_palette` knows its borders."""
    return group_palette(int(number))[-1]


def colour_bar(title: str = "", **look: Any) -> dict[str, Any]:
    return {"title": {"text": as_text(title), "side": "right"}, "thickness": 10, "outlinewidth": 0, **look}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {opacity})"


def caption(text: str) -> dict[str, Any]:
    """A small annotation in the top left corner, for what a drawing leaves out."""
    lines = as_text(text).replace("\n", "<br>")
    place = {"x": 0, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return {"text": lines, "align": "left", "showarrow": False, "font": {"size": 11}, "borderpad": 4, **place}


def cursor(moment: float) -> dict[str, Any]:
    """The first shape of a chart that goes with a film, which the player moves."""
    span = {"x0": moment, "x1": moment, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", **span, "line": {"color": HIGHLIGHT, "width": 1.5}}
