"""A table: rows of text under column names, and its columns as text or as numbers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.text import counted, listed
from analysis.io.files import check_cells
from analysis.io.options import DecisionNeeded, Decisions, Excerpt
from analysis.io.tables import cells as cell
from analysis.io.tables.cells import Texts
from analysis.io.tables.grid import TEXT, Grid
from analysis.io.tables.headers import SAMPLE_ROWS, has_header
from analysis.io.tables.names import TOTAL_NAMES, plain

Column = str | int
"""A column's name, in any case, or its place counted from 0."""
_EXCERPT_ROWS, _EXCERPT_COLUMNS = 5, 40
_FEWEST_TO_COUNT = 10_000
_GAPS = [spell(gap) for gap in cell.MISSING for spell in (str, str.upper, str.title)]


@dataclass(eq=False)
class Table:
    """The `rows` and `places` of a grid that hold data. `columns` are "1" to "n" where there is no header.

    `decimal` is the decimal mark, once the user has given it or `numbers` has met a comma; `notes` grows
    accordingly.
    """

    name: str
    columns: tuple[str, ...]
    grid: Grid
    rows: Ints
    places: Ints
    has_header: bool = False
    notes: list[str] = field(default_factory=list)
    decimal: str | None = None

    @classmethod
    def of_grid(cls, name: str, grid: Grid, header: bool | None = None) -> "Table":
        """Without blank rows and margins, closing lines and repeats of the header."""
        rows, places = _used(grid)
        if not rows.size:
            raise UserError(f"{name} holds no data.")
        table = cls(name, tuple(numbered(places.size)), grid, rows, places)
        footers = _footers(table)
        skipped = {"title line": grid.titles, "comment line": grid.comments, "closing line": footers}
        for kind, texts in skipped.items():
            if texts:
                quoted = cell.excerpt(" / ".join(texts[:9]))
                table.notes.append(f"Skipped {counted(len(texts), kind)}: “{quoted}”.")
        table = replace(table, rows=rows[: rows.size - len(footers)])
        return table.headed() if (has_header(table.head.tolist()) if header is None else header) else table

    @classmethod
    def of_columns(cls, name: str, columns: Mapping[str, Any]) -> "Table":
        """From named Arrow or NumPy columns of one length."""
        return cls._whole(name, Grid.of_columns(list(columns.values())), tuple(columns))

    @classmethod
    def of_array(cls, name: str, array: Any) -> "Table":
        is_flat = not sparse.issparse(array) and array.ndim in (1, 2) and array.size
        if not is_flat or array.dtype.kind not in "biufU":
            raise UserError(f"{name} is not a table of real numbers or text.")
        check_cells(len(array), array.size // len(array))
        return cls._whole(name, Grid.of_matrix(array.reshape(len(array), -1)))

    @classmethod
    def _whole(cls, name: str, grid: Grid, columns: tuple[str, ...] = ()) -> "Table":
        names = columns or tuple(numbered(grid.width))
        return cls(name, names, grid, np.arange(grid.height), np.arange(grid.width), bool(columns))

    def headed(self) -> "Table":
        """With the first row as the names of the columns."""
        columns = tuple(self.head[0])
        table = replace(self, columns=columns, rows=self.rows[1:], has_header=True)
        if len(columns) > 1 and any(map(cell.is_word, columns)):
            alike = np.flatnonzero(pc.equal(table.arrow(0), columns[0]).to_numpy(zero_copy_only=False))
            repeats = alike[(table.cells(alike) == np.array(columns, dtype=object)).all(axis=1)]
            if repeats.size:
                table.notes.append(f"Skipped {counted(repeats.size, 'repeat')} of the header.")
                return replace(table, rows=np.delete(table.rows, repeats))
        return table

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def lines(self) -> Ints:
        """Each row's line in the file."""
        return self.rows + 1

    @cached_property
    def head(self) -> Texts:
        """The first rows: up to 200, and fewer of a wide table."""
        return self.cells(slice(max(5, min(SAMPLE_ROWS, 20_000 // self.width))))

    def cells(self, rows: slice | Ints | list[int]) -> Texts:
        """Some ascending rows as Python strings, which take ten times the memory."""
        block = self.grid.block(self.rows[rows], self.places)
        return block.to_numpy(zero_copy_only=False).reshape(self.width, -1).T

    def excerpt(self) -> Excerpt:
        more = self.grid.overflow
        shown = [
            [*cells, *more.get(row, ())]
            for row, cells in zip(self.rows[:_EXCERPT_ROWS], self.head, strict=False)
        ]
        rows = [[cell.excerpt(text) for text in row[:_EXCERPT_COLUMNS]] for row in shown]
        return Excerpt(self.columns[:_EXCERPT_COLUMNS], rows, len(self), self.width, self.has_header)

    def even(self) -> "Table":
        """The table itself, unless a row has more cells than the rest. Few layouts allow that."""
        if self.grid.overflow:
            row, more = next(iter(self.grid.overflow.items()))
            cells = self.grid.block(np.array([row]), range(self.grid.width)).to_pylist()
            raise UserError(
                f"Line {row + 1:,} (“{cell.excerpt(self.grid.separator.join(cells + more[:30]))}”) has more "
                f"cells than the {self.grid.width:,} of the other rows. Put quotation marks round any name "
                "or number that holds the separator."
            )
        return self

    def find(self, *names: str) -> int | None:
        """The place of the first of these names that is a column, whatever its case and punctuation."""
        spellings = [(spell, list(map(spell, self.columns))) for spell in (str, str.casefold, plain)]
        for name in names:
            for spell, spelled in spellings:
                if spell(name) and spell(name) in spelled:
                    return spelled.index(spell(name))
        return None

    def index(self, column: Column) -> int:
        """As `find`, but a column that isn't there is refused."""
        place = self.find(column) if isinstance(column, str) else column
        if place is None:
            raise UserError(f"{self.name} has no column “{column}”. It has: {listed(self.columns, 12)}.")
        return place

    def typed_column(self, typed: str) -> int:
        """The place of a column that the user gave by its name, or by its number from 1."""
        name = typed.strip()
        is_number = name.isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width
        return int(name) - 1 if is_number and self.find(name) is None else self.index(name)

    def title(self, place: int) -> str:
        """What `typed_column` takes for this column: its name if that is its own, or else its number."""
        name = self.columns[place]
        return name if name and self.columns.count(name) == 1 else str(place + 1)

    def arrow(self, column: Column) -> pa.Array:
        return self.grid.block(self.rows, [self.places[self.index(column)]])

    def text(self, column: Column) -> Texts:
        codes, spellings = self.codes(column)
        return np.array(spellings, dtype=object)[codes]

    def codes(self, *columns: Column) -> tuple[Ints, list[str]]:
        """The place of each cell, column after column, among the distinct cells; and those."""
        codes, spellings = self.encoded(*columns)
        return codes, spellings.to_numpy(zero_copy_only=False).tolist()

    def encoded(self, *columns: Column) -> tuple[Ints, pa.Array]:
        """As `codes`, with the cells left in Arrow. Small whole numbers come in order, and much sooner."""
        cells = pa.chunked_array(map(self.arrow, columns), TEXT)
        if (numbers := _small_numbers(cells)) is None:
            encoded = cells.dictionary_encode().combine_chunks()
            return encoded.indices.to_numpy(), encoded.dictionary
        is_used = np.zeros(numbers.max() + 1, dtype=bool)
        is_used[numbers] = True
        return (np.cumsum(is_used, dtype=np.int32) - 1)[numbers], pa.array(np.flatnonzero(is_used)).cast(TEXT)

    def sample(self, column: Column) -> list[str]:
        """Up to about 200 of the column's filled cells, from all along it."""
        values = self.arrow(column)
        if len(values) <= SAMPLE_ROWS:
            return list(filter(None, values.to_pylist()))
        spread = values.take(np.arange(0, len(values), 1 + len(values) // SAMPLE_ROWS)).to_pylist()
        if all(spread):
            return spread
        filled = np.flatnonzero(pc.binary_length(values).to_numpy())
        return values.take(filled[:: 1 + filled.size // SAMPLE_ROWS]).to_pylist()

    def is_numeric(self, column: Column) -> bool:
        """Whether the column is meant as numbers, judged on a sample. `numbers` names any stray word."""
        return cell.mostly_numbers(self.sample(column))

    def is_signal(self, column: Column) -> bool:
        """As `is_numeric`, or all gaps: a dead channel or region keeps its place among the others."""
        return self.is_numeric(column) or all(map(cell.is_missing, self.sample(column)))

    def numbers(self, columns: Column | Sequence[Column]) -> Floats:
        """One column as a vector, or several as a matrix. Gaps (empty, NA, ?, -) are NaN."""
        if isinstance(columns, str | int | np.integer):
            return self.numbers([columns])[:, 0]
        places = [self.index(column) for column in columns]
        block = self.grid.block(self.rows, self.places[places])
        values = self._plain_numbers(block)
        values = self._spelled_numbers(block, places) if values is None else values
        return values.reshape(len(places), len(self)).T

    def check_finite(self, values: Floats, places: Sequence[int], advice: str = "") -> None:
        """Refuse the first infinite one of `values`, which are the numbers in these columns."""
        if (infinite := np.argwhere(np.isinf(values))).size:
            row, column = infinite[0]
            raise UserError(f"{self.where(row, places[column])} is infinite. {advice}".strip())

    def where(self, row: int, column: int) -> str:
        """A cell's address, to start a message with."""
        name = f"“{self.columns[column]}”" if self.has_header and self.columns[column] else column + 1
        return f"Line {self.rows[row] + 1:,}, column {name} of {self.name}"

    def _plain_numbers(self, block: pa.Array) -> Floats | None:
        """None unless Arrow reads them all, and rightly. In much of Europe 1.234 is a thousand."""
        if self.decimal == "comma":
            return None
        is_european = self.grid.separator == ";" and not self.decimal
        if is_european and cell.decimal_evidence(block[:2000].to_pylist())[0] != "point":
            return None
        for has_gaps in (False, True):
            with suppress(pa.ArrowInvalid):
                cells = pc.if_else(pc.is_in(block, pa.array(_GAPS, TEXT)), None, block) if has_gaps else block
                return cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
        return None

    def _spelled_numbers(self, block: pa.Array, places: list[int]) -> Floats:
        encoded = block.dictionary_encode()
        codes, spellings = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
        # A sheet's own numbers arrive with a point, whatever the mark in cells that were typed as text.
        typed = [text for text in spellings if self.grid.separator or "," in text]

        def address(text: str) -> str:
            place, row = divmod(int(np.argmax(codes == spellings.index(text))), len(self))
            return f"{self.where(row, places[place])} holds “{cell.excerpt(text)}”"

        mark, doubtful = self._decimal_mark(typed)
        if doubtful:
            point, comma = (cell.number(doubtful, own) for own in ("point", "comma"))
            raise DecisionNeeded(
                f"{address(doubtful)}, which is {point:g} with a decimal point and {comma:g} with a decimal "
                "comma. Say which mark the file uses.",
                "decimal",
            )
        values = [
            cell.number(text, mark if self.grid.separator or "," in text else "point") for text in spellings
        ]
        if None in values:
            raise UserError(f"{address(spellings[values.index(None)])}, which is not a number.")
        return np.array(values, dtype=float)[codes]

    def _decimal_mark(self, spellings: list[str]) -> tuple[str, str | None]:
        """The mark, and a cell that leaves it in doubt if there is one."""
        if self.decimal:
            return self.decimal, None
        mark, doubtful = cell.decimal_evidence(spellings)
        if doubtful and not mark and self.grid.separator:
            mark = cell.decimal_evidence(self.head.ravel())[0]
        if mark == "comma":
            self.decimal = mark
            self.notes.append("Read commas in numbers as decimal marks.")
        is_open = doubtful and not mark and ("," in doubtful or self.grid.separator == ";")
        return mark or "point", doubtful if is_open else None


def _small_numbers(cells: pa.ChunkedArray) -> Ints | None:
    """The cells as numbers, if they are many, plainly written, and not far above their count."""
    if len(cells) < _FEWEST_TO_COUNT or not cells[0].as_py().isdecimal():
        return None
    try:
        numbers = cells.cast(pa.uint32()).to_numpy()
    except pa.ArrowInvalid:
        return None
    zeros = cells.filter(pc.starts_with(cells, "0"))  # 007 is a name, and so is 0x1F
    is_plain = not pc.any(pc.not_equal(zeros, "0")).as_py()
    return numbers if is_plain and numbers.max() < 8 * numbers.size else None


def table_of(name: str, grid: Grid, decisions: Decisions, usual_header: bool | None = None) -> Table:
    """With the user's answers about the header and the decimal mark."""
    header = decisions.options.header
    table = Table.of_grid(name, grid, usual_header if header is None else header)
    table.decimal = decisions.options.decimal
    decisions.record("header", table.has_header)
    decisions.excerpt = table.excerpt()
    return table


def _used(grid: Grid) -> tuple[Ints, Ints]:
    """The rows and columns without the blank ones, unless the blanks are the zeros of a square matrix."""
    filled = grid.filled()
    rows, places = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    if not rows.size:
        return rows, places
    if grid.height == grid.width and not filled.diagonal().any():
        some = grid.values.filter(filled.T.ravel())[:2000].to_pylist()
        if not any(map(cell.is_word, some)):
            return np.arange(grid.height), np.arange(grid.width)
    return rows, np.arange(places[0], places[-1] + 1)


def _footers(table: Table) -> list[str]:
    """The first cells of the rows at the end that are a total, or a remark such as "Source: field notes"."""
    found: list[str] = []
    while table.width > 1 and len(found) < min(10, len(table) - 2):
        row = len(table) - 1 - len(found)
        first, *rest = table.cells([row])[0]
        total = plain(first) in TOTAL_NAMES and not any(map(cell.is_word, rest))
        remark = len(rest) > 1 and not any(rest) and re.search(r": |\S \S+ \S", first)
        if not (total or remark) or first in table.head[0]:
            break
        if any(pc.index(table.arrow(place)[:row], first).as_py() >= 0 for place in (0, 1)):
            break
        found.insert(0, first)
    return found
