"""Excel workbooks and ARFF files as grids of cells."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from defusedxml.ElementTree import iterparse

from analysis.core.errors import UserError
from analysis.io.cells import Texts, cell_text, excerpt, unescaped
from analysis.io.delimited import SAMPLE_ROWS, Grid, split_text
from analysis.io.files import check_cells, check_text_packing, open_binary, open_zip, read_text
from analysis.io.headers import title_rows
from analysis.io.options import choose_variable

_EXCEL_ROWS = 2**20


def read_sheet(path: Path, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, the name of its sheet, and the names of all the sheets that are not empty."""
    import openpyxl

    with open_binary(path) as file:
        archive = open_zip(file)
        check_text_packing(sum(member.file_size for member in archive.infolist()), path)
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                next(iterparse(archive.open(name), ["start"]))  # entities are declared before the root
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        ranks = {}
        for page in book.worksheets:
            page.reset_dimensions()  # some programs write wrong ones
            ranks[page.title] = _rank([row for row in _rows(page, SAMPLE_ROWS) if row])
        filled = [name for name in ranks if ranks[name]]
        if not filled:
            raise UserError(f"{path.name} is empty.")
        tables = {name: name for name in filled if ranks[name] == max(ranks.values())}
        sheet = choose_variable(path.name, "sheet", sheet, tables, filled)
        rows = _rows(book[sheet], _EXCEL_ROWS)
    return _sheet_grid(rows), sheet, tuple(filled)


def _rank(rows: list[list[str]]) -> int:
    """A table ranks above a sheet of remarks, which has one column or one row."""
    return bool(rows) + (len(rows) > 1 and (max(map(len, rows)) > 1 or _is_pasted_text(rows)))


def _is_pasted_text(rows: list[list[str]]) -> bool:
    """A CSV that Excel left in one column."""
    return max(map(len, rows), default=0) == 1 and all(
        re.search("[,;\t]", row[0]) for row in rows[-3:] if row
    )


def _rows(page: Any, most: int) -> list[list[str]]:
    rows, widest = [], 0
    for values in islice(page.iter_rows(values_only=True), most):
        row = [unescaped(cell_text(value)) for value in values]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        widest = max(widest, len(values))
        check_cells(len(rows), widest)
    return rows


def _sheet_grid(rows: list[list[str]]) -> Grid:
    if _is_pasted_text(rows):
        return split_text("\n".join("".join(row) for row in rows))
    comments = [row[0].lstrip("#% ") for row in rows if _is_comment(row)]
    cells = _padded([[] if _is_comment(row) else row for row in rows])
    sample = cells[:SAMPLE_ROWS, np.argmax((cells != "").any(axis=0)) :].tolist() if cells.size else []
    start = title_rows(sample)
    titles = [" ".join(filter(None, row)) for row in sample[:start] if any(row)]
    cells[:start] = ""
    return Grid(cells, titles=titles, comments=comments)


def _is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].startswith(("# ", "% "))


def _padded(rows: Sequence[Sequence[str]]) -> Texts:
    cells = np.full((len(rows), max(map(len, rows), default=0)), "", dtype=object)
    for index, row in enumerate(rows):
        cells[index, : len(row)] = row
    return cells


def read_arff(path: Path) -> Grid:
    """scipy.io.arff is not used, as it refuses string attributes and names outside ASCII."""
    text, notes = read_text(path)
    parts = re.split(r"(?im)^\s*@data\s*$", text, maxsplit=1)
    declared = re.findall(r"""(?im)^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", parts[0])
    if len(parts) < 2 or not declared:
        raise UserError(f"{path.name} is not an ARFF file: it needs @ATTRIBUTE lines and then @DATA.")
    rows = [["".join(spellings) for spellings in declared]]
    for row in _arff_rows(parts[1].split("\n")):
        if row[0].startswith("{"):
            raise UserError(f"{path.name} is sparse ARFF. Save it as ordinary ARFF or as CSV.")
        if len(row) != len(declared):
            content = excerpt(",".join(row))
            raise UserError(f"The row “{content}” has {len(row)} values for {len(declared)} attributes.")
        rows.append(["" if cell == "?" else cell for cell in row])
    return Grid(_padded(rows), ",", notes=notes)


def _arff_rows(lines: Iterable[str]) -> Iterable[list[str]]:
    for line in map(str.strip, lines):
        if line and not line.startswith("%"):
            quote = '"' if re.search(r'(^|,)\s*"', line) else "'"
            delimiter = "," if "," in line else "\t"
            reader = csv.reader(
                [line], delimiter=delimiter, quotechar=quote, escapechar="\\", skipinitialspace=True
            )
            yield [cell.strip() for cell in next(reader)]
