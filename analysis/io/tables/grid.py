"""A rectangle of trimmed text in one Arrow array, so that a cell costs its characters and 8 bytes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.core.arrays import Bools, Ints

TEXT = pa.large_string()
# Arrow's own allocator holds on to freed memory, and is slower where fresh pages are dear.
pa.set_memory_pool(pa.system_memory_pool())


@dataclass(eq=False)
class Grid:
    """`values` runs down each column in turn, and has a row for each line of the file.

    `overflow` holds, by row, the cells past the grid's width. `short_rows` says that some lines ended early.
    """

    values: pa.Array
    height: int
    width: int
    separator: str = ""
    titles: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    overflow: dict[int, list[str]] = field(default_factory=dict)
    short_rows: bool = False

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], **details: Any) -> "Grid":
        width = max(map(len, rows), default=0)
        cells = [row[place] if place < len(row) else "" for place in range(width) for row in rows]
        return cls(pa.array(cells, TEXT), len(rows), width, **details)

    @classmethod
    def of_columns(cls, columns: Sequence[Any]) -> "Grid":
        """From Arrow or NumPy columns of numbers or text. NaN and null are empty cells."""
        texts = [_as_text(column) for column in columns]
        return cls(pa.concat_arrays(texts), len(texts[0]), len(texts))

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Grid":
        return cls(_as_text(matrix.ravel(order="F")), *matrix.shape)

    def block(self, rows: Ints, places: Sequence[int] | Ints) -> pa.Array:
        """These ascending rows of each of these columns in turn."""
        if len(places) == 1 and len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            return self.values.slice(places[0] * self.height + rows[0], len(rows))
        return self.values.take((np.asarray(places, dtype=np.int64)[:, None] * self.height + rows).ravel())

    def filled(self) -> Bools:
        """Rows × columns."""
        is_filled = pc.not_equal(self.values, "").to_numpy(zero_copy_only=False)
        return is_filled.reshape(self.width, self.height).T


def trimmed(values: pa.Array) -> pa.Array:
    """Without white space round any cell. Looking at their ends first spares most tables a copy."""
    _, offsets, data = values.buffers()
    starts = np.frombuffer(offsets, np.int64)[values.offset :][: len(values) + 1]
    if starts[-1] == starts[0]:
        return values
    letters = np.frombuffer(data, np.int8)  # so that the bytes of any other script count as blanks
    ends = (letters.take(starts[:-1], mode="clip"), letters.take(starts[1:] - 1, mode="clip"))
    return pc.utf8_trim_whitespace(values) if min(end.min() for end in ends) <= ord(" ") else values


def _as_text(column: Any) -> pa.Array:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        # Arrow takes neither half precision nor the other byte order.
        column = column.astype(float if column.dtype.kind == "f" else np.int64)
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    values = column if isinstance(column, pa.Array) else pa.array(column, from_pandas=True)
    return trimmed(values.cast(TEXT).fill_null(""))
