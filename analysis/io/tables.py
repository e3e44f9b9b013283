"""Tables as people save them, read in one place; and CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from analysis.core.arrays import Floats, Ints
from analysis.core.conversion import is_whole_column
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io import cells as cell
from analysis.io.cells import Texts
from analysis.io.delimited import SAMPLE_ROWS, Grid, split_text
from analysis.io.files import ending, parsing, read_text
from analysis.io.headers import TOTAL_NAMES, has_header, plain
from analysis.io.options import DecisionNeeded
from analysis.io.sheets import read_arff, read_sheet

if TYPE_CHECKING:
    import pandas as pd

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".ssv", ".tab", ".dat", ".data", ".edges", ".edgelist")
TABLE_ENDINGS = (*TEXT_ENDINGS, ".xlsx", ".arff")
Column = str | int
"""A column's name, in any case, or its place counted from 0."""


@dataclass(eq=False)
class Table:
    """Rows of trimmed text under column names, which are "1" to "n" where the file has no header.

    `lines` holds each row's line in the file. `decimal` is the decimal mark, once the user has given it or
    `numbers` has met a comma; `notes` grows accordingly.
    """

    name: str
    columns: tuple[str, ...]
    cells: Texts
    lines: Ints
    has_header: bool = False
    notes: list[str] = field(default_factory=list)
    comments: Sequence[str] = ()
    separator: str = ""
    short_rows: bool = False
    decimal: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cells)

    def find(self, *names: str) -> int | None:
        """The place of the first of these names that is a column, whatever its case and punctuation."""
        for name in names:
            for spell in (str, str.casefold, plain):
                spelled = [spell(column) for column in self.columns]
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
        is_number = name.isdecimal() and 1 <= int(name) <= len(self.columns) and self.find(name) is None
        return int(name) - 1 if is_number else self.index(name)

    def text(self, column: Column) -> Texts:
        return self.cells[:, self.index(column)]

    def is_numeric(self, column: Column) -> bool:
        """Whether the column is meant as numbers, judged on a sample. `numbers` names any stray word."""
        values = self.text(column)
        values = values[values != ""]
        return cell.mostly_numbers(values[:: 1 + len(values) // SAMPLE_ROWS])

    def numbers(self, columns: Column | Sequence[Column]) -> Floats:
        """One column as a vector, or several as a matrix. Gaps (empty, NA, ?, -) are NaN."""
        if isinstance(columns, str | int | np.integer):
            return self.numbers([columns])[:, 0]
        import pandas as pd

        places = [self.index(column) for column in columns]
        block = self.cells[:, places]
        if self._has_plain_numbers(block):
            with suppress(ValueError):
                return block.astype(float)
        codes, spellings = pd.factorize(block.ravel())
        # A sheet's own numbers arrive with a point, whatever the mark in cells that were typed as text.
        fixed = [not self.separator and "," not in spelling for spelling in spellings]
        mark = self._decimal_mark(spellings[~np.array(fixed, dtype=bool)])
        values = [
            cell.number(text, "point" if own else mark) for text, own in zip(spellings, fixed, strict=True)
        ]
        if None in values:
            row, place = divmod(int(np.argmax(codes == values.index(None))), len(places))
            raise UserError(
                f"{self.where(row, places[place])} holds “{cell.excerpt(block[row, place])}”, "
                "which is not a number."
            )
        return np.array(values, dtype=float)[codes].reshape(block.shape)

    def where(self, row: int, column: int) -> str:
        """A cell's address, to start a message with."""
        name = f"“{self.columns[column]}”" if self.has_header and self.columns[column] else column + 1
        return f"Line {self.lines[row]:,}, column {name} of {self.name}"

    def _has_plain_numbers(self, block: Texts) -> bool:
        """Whether whatever Python reads as a float is right. In much of Europe 1.234 is a thousand."""
        sample = block.ravel()[:2000]
        if self.decimal == "comma" or any("_" in spelling for spelling in sample):
            return False
        return self.separator != ";" or self.decimal == "point" or cell.decimal_evidence(sample)[0] == "point"

    def _decimal_mark(self, spellings: Texts) -> str:
        if self.decimal:
            return self.decimal
        mark, doubtful = cell.decimal_evidence(spellings)
        if doubtful and not mark and self.separator:
            mark = cell.decimal_evidence(self.cells[:SAMPLE_ROWS].ravel())[0]
        if doubtful and not mark and ("," in doubtful or self.separator == ";"):
            row, column = np.argwhere(self.cells == doubtful)[0]
            raise DecisionNeeded(
                f"{self.where(row, column)} holds “{doubtful}”, which is "
                f"{cell.number(doubtful, 'point'):g} with a decimal point and "
                f"{cell.number(doubtful, 'comma'):g} with a decimal comma. Say which mark the file uses.",
                "decimal",
            )
        if mark == "comma":
            self.decimal = mark
            self.notes.append("Read commas in numbers as decimal marks.")
        return mark or "point"


def read_table(
    path: Path | str,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    spaces: bool = True,
) -> Table:
    """Read delimited text, .xlsx or .arff, gzipped or not. None leaves a decision to the file.

    `decimal` is "point" or "comma". Without `spaces`, a space never separates cells.
    """
    path = Path(path)
    sheets: tuple[str, ...] = ()
    with parsing(path, "a table"):
        if ending(path) == ".xlsx":
            grid, sheet, sheets = read_sheet(path, sheet)
        elif ending(path) == ".arff":
            grid, sheet, header = read_arff(path), None, True
        else:
            text, notes = read_text(path)
            grid, sheet = split_text(text, spaces=spaces), None
            grid.notes += notes
    table = _table(path.name, grid, header)
    table.decimal, table.sheet, table.sheets = decimal, sheet, sheets
    return table


def _table(name: str, grid: Grid, header: bool | None) -> Table:
    notes = list(grid.notes)
    cells, lines = _trimmed(grid.cells)
    if not cells.size:
        raise UserError(f"{name} holds no data.")
    footers = _footer_rows(cells)
    skipped = {"title line": grid.titles, "comment line": grid.comments}
    if footers:
        skipped["closing line"] = list(cells[-footers:, 0])
        cells, lines = cells[:-footers], lines[:-footers]
    for kind, texts in skipped.items():
        if texts:
            notes.append(f"Skipped {counted(len(texts), kind)}: “{cell.excerpt(' / '.join(texts[:9]))}”.")
    if header is None:
        header = has_header(cells[: max(5, min(SAMPLE_ROWS, 20_000 // cells.shape[1]))].tolist())
    columns = tuple(cells[0] if header else map(str, range(1, cells.shape[1] + 1)))
    if header:
        cells, lines = cells[1:], lines[1:]
        alike = np.flatnonzero(cells[:, 0] == columns[0])
        repeats = alike[(cells[alike] == np.array(columns, dtype=object)).all(axis=1)]
        if repeats.size and len(columns) > 1 and any(map(cell.is_word, columns)):
            notes.append(f"Skipped {counted(repeats.size, 'repeat')} of the header.")
            cells, lines = np.delete(cells, repeats, axis=0), np.delete(lines, repeats)
    return Table(name, columns, cells, lines, header, notes, grid.comments, grid.separator, grid.short_rows)


def _trimmed(cells: Texts) -> tuple[Texts, Ints]:
    """Without blank rows and margins, unless the blanks are the zeros of a square matrix."""
    filled = cells != ""
    lines = np.arange(1, len(cells) + 1)
    if not filled.any():
        return cells[:0], lines[:0]
    sparse_square = cells.shape[0] == cells.shape[1] and not filled.diagonal().any()
    if sparse_square and not any(map(cell.is_word, cells[filled][:2000])):
        return cells, lines
    rows, used = filled.any(axis=1), np.flatnonzero(filled.any(axis=0))
    cells = cells[:, used[0] : used[-1] + 1]
    return (cells, lines) if rows.all() else (cells[rows], lines[rows])


def _footer_rows(cells: Texts) -> int:
    """How many rows at the end are a total, or a remark such as "Source: field notes"."""
    count = 0
    while cells.shape[1] > 1 and count < min(10, len(cells) - 2):
        first, *rest = cells[-1 - count]
        total = plain(first) in TOTAL_NAMES and not any(map(cell.is_word, rest))
        remark = len(rest) > 1 and not any(rest) and re.search(r": |\S \S+ \S", first)
        if not (total or remark) or first in cells[0] or first in cells[: -1 - count, :2]:
            break
        count += 1
    return count


def csv_text(frame: pd.DataFrame) -> str:
    """The frame as CSV, without its index, and with no ".0" in a column of whole numbers.

    No label is left as a formula; `read_table` undoes that guard.
    """
    import pandas as pd

    safe = frame.copy(deep=False)
    safe.columns = pd.Index([cell.escaped(str(name)) for name in frame.columns])
    texts = list(safe.columns)
    for place, kind in enumerate(frame.dtypes):
        if is_whole_column(frame.iloc[:, place].to_numpy()):
            safe.isetitem(place, frame.iloc[:, place].astype("Int64"))
        elif not pd.api.types.is_numeric_dtype(kind):
            codes, values = pd.factorize(frame.iloc[:, place].astype(str))
            guarded = [cell.escaped(value) for value in values]
            safe.isetitem(place, np.array([*guarded, ""], dtype=object)[codes])
            texts += guarded
    # Unquoted, these would pass for a comment, or split in a spreadsheet that expects semicolons.
    quote = any(re.search(r"^[#%]|[;\t|]", text) for text in texts)
    quoting = csv.QUOTE_NONNUMERIC if quote else csv.QUOTE_MINIMAL
    return str(safe.to_csv(index=False, lineterminator="\n", quoting=quoting))
