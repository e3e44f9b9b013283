"""A scene's colourings as Plotly's markers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.core.arrays import Ints
from components.charts.style import colour_bar
from components.scene.colouring import LEVELS, Colouring
from components.scene.palette import SEQUENTIAL


def _palette_scale(palette: Sequence[str]) -> dict[str, Any]:
    """For a marker whose "color" holds places in the palette."""
    last = max(len(palette) - 1, 1)
    return {
        "colorscale": [[place / last, palette[place % len(palette)]] for place in range(last + 1)],
        "cmin": 0,
        "cmax": last,
    }


def marker_colours(colouring: Colouring, nodes: Ints, *, with_bar: bool = False) -> dict[str, Any]:
    if not colouring.ticks:
        colours, places = np.unique(colouring.palette, return_inverse=True)  # Plotly takes few stops
        return _palette_scale(colours.tolist()) | {"color": places[colouring.codes[nodes]].astype(np.uint16)}
    shares, labels = zip(*colouring.ticks, strict=True)
    ticks = [1 + share * (LEVELS - 1) for share in shares]
    bar = colour_bar(colouring.title, len=0.7, tickvals=ticks, ticktext=labels)
    scale = {"colorscale": SEQUENTIAL, "cmin": 1, "cmax": LEVELS, "colorbar": bar, "showscale": with_bar}
    return scale | {"color": colouring.codes[nodes]}
