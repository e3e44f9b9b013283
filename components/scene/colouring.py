"""How nodes get their colours: by group, or along a linear, log or rank scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.node_table import Column
from components.scene.palette import NO_GROUP, gradient, group_palette, rgb

Scale: TypeAlias = Literal["linear", "log", "rank"]
SCALES: dict[Scale, str] = {"linear": "Linear", "log": "Log", "rank": "Rank"}
LEVELS = 255
GRADIENT = (NO_GROUP, *gradient(LEVELS))
SIZE_STEPS = np.append(0.4, np.sqrt(np.linspace(0.45**2, 2.3**2, LEVELS)))
"""A node's size at each code along a scale: its area grows evenly."""
MOST_IN_LEGEND = 12
LOG_DECADES = 9


@dataclass(frozen=True, eq=False)
class Colouring:
    """Node i has the colour ``palette[codes[i]]``, and shows ``values[i]`` on hover.

    Code 0 is no group, or a missing value. Groups have a `legend` of codes and their names, and `more` that
    it leaves out. A scale has `ticks`: places from 0 to 1 along its bar, and their labels.
    """

    title: str
    values: NDArray[Any]
    codes: NDArray[np.unsignedinteger]
    palette: Sequence[str]
    legend: Mapping[int, str] = field(default_factory=dict)
    more: int = 0
    ticks: Sequence[tuple[float, str]] = ()

    @property
    def colours(self) -> NDArray[np.uint8]:
        """Node × (red, green, blue)."""
        return rgb(self.palette)[self.codes]

    def describe(self, nodes: Ints | slice) -> list[str]:
        form = number_text if self.values.dtype.kind == "f" else str
        return [form(value) for value in self.values[nodes].tolist()]


def number_text(value: float, digits: int = 4) -> str:
    if value != value:
        return "–"
    whole = abs(value) < 1e7 and (value.is_integer() or abs(value) >= 10**digits)
    text = f"{value:z.0f}" if whole else f"{value:z.{digits}g}".replace("e-0", "e-").replace("e+0", "e")
    return text.replace("-", "−")


def by_groups(
    title: str, groups: Ints, names: Sequence[str] | None = None, borders: Sparse | None = None
) -> Colouring:
    """`groups` count from 1, with 0 for none. `borders` are as for `group_palette`."""
    count = int(groups.max(initial=0)) if names is None else len(names)
    present = np.flatnonzero(np.bincount(groups, minlength=count + 1)[1:]) + 1
    legend = {int(code): names[code - 1] if names else str(code) for code in present[:MOST_IN_LEGEND]}
    values = groups if names is None else np.array(["–", *names], dtype=object)[groups]
    codes, more = groups.astype(np.min_scalar_type(count)), present.size - len(legend)
    legend |= {} if groups.all() else {0: "None"}
    return Colouring(title, values, codes, group_palette(count, borders), legend, more)


def by_community(community: Ints, borders: Sparse | None = None) -> Colouring:
    return by_groups("Community", community, borders=borders)


def by_value(
    title: str, values: ArrayLike, limits: tuple[float, float] | None = None, scale: Scale = "linear"
) -> Colouring:
    """`limits` fix the ends of a linear scale. A log scale puts zero and below at its lowest colour."""
    numbers = np.asarray(values, dtype=float)
    is_known = np.isfinite(numbers)
    known = numbers[is_known] if is_known.any() else np.zeros(1)
    if scale == "log" and known.max() <= 0:
        scale = "linear"
    places, ticks = {"linear": _linear, "log": _log, "rank": _rank}[scale](known, limits)
    codes = np.zeros(numbers.size, dtype=np.uint8)
    codes[is_known] = 1 + np.rint(places.clip(0, 1) * (LEVELS - 1))
    title += "" if scale == "linear" else f" ({scale})"
    return Colouring(title, numbers, codes, GRADIENT, {} if is_known.all() else {0: "None"}, ticks=ticks)


def by_column(column: Column, scale: Scale = "linear") -> Colouring:
    """Numbers go along the scale. Words get a colour each, the commonest first."""
    title, values = column.label, column.values
    if is_scaled(column):
        return by_value(title, values, scale=scale)
    if values.dtype != object:
        return by_groups(title, values.astype(np.int64))
    codes, names = pd.factorize(pd.Series(values).mask(values == ""), sort=True)
    order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    return by_groups(title, np.append(np.argsort(order) + 1, 0)[codes], names[order].tolist())


def is_scaled(column: Column) -> bool:
    return column.kind in ("number", "whole number")


Places: TypeAlias = tuple[Floats, list[tuple[float, str]]]


def _linear(known: Floats, limits: tuple[float, float] | None) -> Places:
    low, high = limits or (known.min(), known.max())
    if high - low <= 1e-9 * abs(high):  # equal but for rounding, which a scale would blow up into a pattern
        low, high = min(0.0, 2 * high), max(0.0, 2 * high) or float(high == 0)
    return (known - low) / (high - low), _ticks([low, (low + high) / 2, high], known)


def _log(known: Floats, _: object) -> Places:
    high = known.max()
    low = min(max(known[known > 0].min(), high / 10**LOG_DECADES), high / 1.001)
    ticks = _ticks([low, np.sqrt(low) * np.sqrt(high), high], known)
    ticks[0] = (0.0, ("≤ " if known.min() < low else "") + ticks[0][1])
    return np.log(known.clip(min=low) / low) / np.log(high / low), ticks


def _rank(known: Floats, _: object) -> Places:
    """Values that agree to nine digits share their middle rank."""
    order = np.argsort(known)
    ranked = known[order]
    starts = np.flatnonzero(np.diff(ranked, prepend=-np.inf) > 1e-9 * np.abs(ranked))
    counts = np.diff(starts, append=known.size)
    places = np.empty(known.size)
    places[order] = np.repeat(starts + (counts - 1) / 2, counts) / max(known.size - 1, 1)
    return places, _ticks(ranked[[0, known.size // 2, -1]].tolist(), known)


def _ticks(values: Sequence[float], known: Floats) -> list[tuple[float, str]]:
    """Three digits, or as many as tell the ends apart. Whole numbers, such as years, stay whole."""
    low, high = values[0], values[-1]
    digits = (
        int(np.clip(2 - np.floor(np.log10((high - low) / max(abs(low), abs(high)))), 3, 8))
        if high > low
        else 3
    )
    is_whole = high - low >= 20 and bool((known == known.round()).all())
    labels = [number_text(float(round(value) if is_whole else value), digits) for value in values]
    return list(zip((0.0, 0.5, 1.0), labels, strict=True))
