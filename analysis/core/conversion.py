"""Between NetworkX's records, one for each node, and a network's columns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Floats, Ints

Record = dict[str, Any]
"""The attributes of one NetworkX node or edge."""


def edge_ends(graph: Any) -> Ints:
    """A row of sources and a row of targets, as places among the graph's nodes."""
    places = {node: place for place, node in enumerate(graph)}
    return np.array([(places[u], places[v]) for u, v in graph.edges()], dtype=int).reshape(-1, 2).T


def pop_positions(records: Sequence[Record]) -> Floats | None:
    """Take out the attribute "pos", or else x, y and perhaps z in any letter case, if they are numbers."""
    if records and all(np.shape(record.get("pos", ())) in ((2,), (3,)) for record in records):
        return np.array([record.pop("pos") for record in records], dtype=float)
    keys = {key for record in records for key in record}
    axes = [axis if axis in keys else axis.upper() for axis in "xyz"]
    for used in (axes, axes[:2]):
        if keys >= set(used):
            with suppress(TypeError, ValueError):
                points = np.array([[record.get(axis) for axis in used] for record in records], dtype=float)
                for record in records:
                    for axis in used:
                        record.pop(axis, None)
                return points
    return None


def column_of(records: Sequence[Record], key: str, *, as_text: bool = False) -> NDArray[Any]:
    """Floats with NaN for a gap if every value is a number, and otherwise strings with ""."""
    values = [record.get(key) for record in records]
    present = [value for value in values if value is not None]
    if as_text or any(isinstance(v, bool) or not isinstance(v, int | float | np.number) for v in present):
        return np.array(["" if value is None else str(value) for value in values], dtype=object)
    return np.array(values, dtype=float)


def records_of(size: int, columns: Mapping[str, NDArray[Any]], positions: Floats | None) -> list[Record]:
    """Gaps are left out. Positions are x, y and z, or "pos" where a column has one of those names."""
    records: list[Record] = [{} for _ in range(size)]
    for name, values in columns.items():
        kind = int if is_whole_column(values) else str if values.dtype == object else float
        for node in np.flatnonzero(values != "" if kind is str else ~np.isnan(values)):
            records[node][name] = kind(values[node])
    if positions is not None:
        for record, point in zip(records, positions.tolist(), strict=True):
            axes = {axis: value for axis, value in zip("xyz", point, strict=False) if not np.isnan(value)}
            record |= {"pos": tuple(point)} if columns.keys() & set("xyz") else axes
    return records


def is_whole_column(values: NDArray[Any]) -> bool:
    """Whether these are floats that, gaps apart, are all exact integers."""
    if values.dtype.kind != "f":
        return False
    return bool((np.isnan(values) | ((values == np.rint(values)) & (np.abs(values) <= 2**53))).all())
