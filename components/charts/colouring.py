"""How nodes get their colours: by group, or along a scale."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.core.arrays import Bools, Ints
from analysis.core.node_table import Column
from components.charts.style import (
    GROUP_COLOURS,
    MUTED,
    PALETTE,
    SEQUENTIAL,
    as_text,
    colour_slots,
    compact,
    group_colour,
)

GROUP_SCALE = {
    "colorscale": [[slot / (len(GROUP_COLOURS) - 1), colour] for slot, colour in enumerate(GROUP_COLOURS)],
    "cmin": 0,
    "cmax": len(GROUP_COLOURS) - 1,
}


@dataclass(frozen=True, eq=False)
class Colouring:
    """`codes` are positions on `scale`, `values` are shown on hover, and `legend` maps names to colours."""

    title: str
    values: NDArray[Any]
    codes: NDArray[Any]
    scale: Mapping[str, Any]
    legend: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_leading(self) -> Bools:
        """The nodes that have a distinct colour. Along a scale, all do."""
        if self.scale is GROUP_SCALE:
            return (self.codes > 0) & (self.codes <= len(PALETTE))
        return np.ones(self.codes.size, dtype=bool)

    def without_bar(self) -> "Colouring":
        return replace(self, scale={name: value for name, value in self.scale.items() if name != "colorbar"})

    def marker(self, nodes: Ints, *, with_bar: bool = False) -> dict[str, Any]:
        return {**self.scale, "color": self.codes[nodes], "showscale": with_bar and "colorbar" in self.scale}

    def describe(self, nodes: Ints) -> list[str]:
        title = as_text(self.title)
        form = _number if self.values.dtype.kind == "f" else as_text
        return [f"{title}: {form(value)}" for value in self.values[nodes].tolist()]


def _number(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.4g}"


def by_community(community: Ints) -> Colouring:
    return Colouring("Community", community, colour_slots(community), GROUP_SCALE)


def by_value(title: str, values: ArrayLike, limits: tuple[float, float] | None = None) -> Colouring:
    numbers = np.asarray(values, dtype=float)
    known = numbers[np.isfinite(numbers)]
    low, high = limits or ((known.min(), known.max()) if known.size else (0.0, 1.0))
    if high - low <= 1e-9 * abs(high):  # equal but for rounding, which a scale would blow up into a pattern
        low, high = min(0.0, 2 * high), max(0.0, 2 * high) or 1.0
    bar = {"title": {"text": as_text(title), "side": "right"}, "thickness": 10, "len": 0.7, "outlinewidth": 0}
    if 1_000 <= high < 10_000 and (known == known.round()).all():
        bar["tickformat"] = "d"  # years
    scale = {"colorscale": SEQUENTIAL, "cmin": float(low), "cmax": float(high), "colorbar": bar}
    return Colouring(title, numbers, compact(numbers), scale)


def by_column(column: Column) -> Colouring:
    """Numbers go along a scale. Words get a colour each, the commonest first."""
    title, values = column.label, column.values
    if values.dtype != object:
        return by_community(values) if column.kind == "category" else by_value(title, values)
    names = [name for name, _ in Counter(sorted(values[values != ""])).most_common()]
    number = {name: place for place, name in enumerate(names, start=1)}
    legend = {name: group_colour(number[name]) for name in names[: len(PALETTE)]}
    if len(names) > len(PALETTE):
        legend[f"{len(names) - len(PALETTE):,} others"] = MUTED[0]
    codes = colour_slots([number.get(value, 0) for value in values])
    return Colouring(title, values, codes, GROUP_SCALE, legend)
