"""The frames of an animation, packed into a figure's `meta` for assets/player.js to play in the browser."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from components.charts.style import HIGHLIGHT


def channel(trace: int, attribute: str, frames: ArrayLike, *, coarse: bool = False) -> dict[str, Any]:
    """One row of `frames` a frame, in 65,535 levels or, if `coarse`, 255. NaN hides a point."""
    values, kind = np.asarray(frames, dtype=float), np.dtype("u1" if coarse else "<u2")
    gap, low = np.iinfo(kind).max, float(np.nanmin(values))
    step = float(np.nanmax(values) - low) / (gap - 1) or 1.0
    codes = np.nan_to_num(np.rint((values - low) / step), nan=gap).astype(kind)
    return _packed(trace, attribute, codes) | {"low": low, "step": step}


def choice_channel(trace: int, attribute: str, frames: ArrayLike, choices: Sequence[Any]) -> dict[str, Any]:
    """`frames` holds places in `choices`."""
    codes = np.asarray(frames).astype(np.min_scalar_type(len(choices)).newbyteorder("<"))
    return _packed(trace, attribute, codes) | {"choices": list(choices)}


def _packed(trace: int, attribute: str, codes: np.ndarray) -> dict[str, Any]:
    data = base64.b64encode(codes.tobytes()).decode()
    return {"trace": trace, "attribute": attribute, "bytes": codes.itemsize, "data": data}


def film(
    name: str,
    moments: Sequence[float],
    captions: Sequence[str],
    channels: Sequence[dict[str, Any]],
    start: int,
    **extras: Any,
) -> dict[str, Any]:
    """`moments` place the cursor of a companion chart. A new `name` loads afresh, at frame `start`.

    `extras` are for the player, such as `pace`, the milliseconds that a frame stays.
    """
    parts = {"moments": list(moments), "captions": list(captions), "channels": list(channels)}
    return {"film": {"name": name, "start": start, **parts, **extras}}


def cursor(moment: float) -> dict[str, Any]:
    """A companion chart's first shape, which the player moves."""
    span = {"x0": moment, "x1": moment, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", **span, "line": {"color": HIGHLIGHT, "width": 1.5}}
