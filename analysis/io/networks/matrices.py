"""An adjacency matrix in a table, with or without labels."""

from collections import Counter

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.text import listed
from analysis.io.networks.draft import Draft
from analysis.io.options import Decisions
from analysis.io.tables.cells import is_word
from analysis.io.tables.names import TOTAL_NAMES, counts_up, end_columns, plain
from analysis.io.tables.table import Table


def is_labelled_matrix(table: Table) -> bool:
    """Whether its rows or its columns are named as a matrix's are."""
    if table.has_header and end_columns(table.columns):
        return set(table.head[:, 0]) == set(table.columns[1:]) and len(table) < table.width
    if _label_column(table) is not None or _has_row_names(table) or _has_numbered_columns(table):
        return True
    is_framed = table.has_header and not table.columns[0] and not table.is_numeric(0)
    return is_framed and table.width > 4 and len(table) < 2 * table.width and is_numeric_from(table, 1)


def is_numeric_from(table: Table, start: int) -> bool:
    """Whether the columns from `start` on hold numbers, judged on a corner and in spite of a typing error."""
    corner = table.head[:40, start : start + 40]
    words = np.vectorize(is_word, otypes=[bool])(corner)
    return bool(corner.size) and bool((2 * words.sum(axis=0) <= (corner != "").sum(axis=0)).all())


def _label_column(table: Table) -> int | None:
    """The column whose cells are, for the most part, the names in the header."""
    rows, width = len(table), table.width
    if table.has_header and width > 1 and rows <= 2 * width:
        for place in (0, 1, width - 1):
            others = {name for other, name in enumerate(table.columns) if other != place}
            shared = others & set(table.text(place))
            if 2 * len(shared) > min(rows, width - 1) and (place == 0 or not table.is_numeric(place)):
                return place
    return None


def _has_row_names(table: Table) -> bool:
    rows, width = len(table), table.width
    if width != rows + 1 or rows < 2 or not is_numeric_from(table, 1):
        return False
    if table.has_header and not table.columns[0]:
        return True
    return not table.is_numeric(0) or (rows > 3 and counts_up(table.text(0).tolist()))


def _has_numbered_columns(table: Table) -> bool:
    """A first row of numeric ids, such as pandas's 0, 1, 2, above a square of numbers."""
    rows, width = len(table), table.width
    if table.has_header or rows != width + 1 or width < 3:
        return False
    return counts_up(table.head[0].tolist()) and (width > 3 or len(set(table.head[1:].diagonal())) == 1)


def read_matrix(table: Table, decisions: Decisions) -> Draft:
    if decisions.options.header is None and _has_numbered_columns(table):
        table = table.headed()
        if "header" in decisions.decided:
            decisions.record("header", True)
    if table.grid.short_rows:
        raise UserError(f"The rows of {table.name} differ in length. A matrix needs a cell for every pair.")
    rows, width = len(table), table.width
    labels = _label_column(table) if rows != width or not is_numeric_from(table, 0) else None
    if labels is None and (_has_row_names(table) or not is_numeric_from(table, 0)):
        labels = 0
    row_names = None if labels is None else _distinct(table.text(labels).tolist(), "row")
    places = [place for place in range(width) if place != labels]
    if row_names and table.has_header and len(places) > rows:
        places = _without_remarks(table, places, set(row_names), decisions.notes)
    values = table.numbers(places)
    column_names = (
        _distinct([table.columns[place] for place in places], "column") if table.has_header else None
    )
    if row_names and column_names:
        return aligned(values, row_names, column_names, decisions.notes)
    draft = Draft.of_matrix(values, row_names or column_names)
    diagonal = values.diagonal()
    if not (row_names or column_names) and np.isfinite(diagonal).all() and len(set(diagonal)) > 1:
        upper = np.triu_indices(rows, 1)
        if np.isnan(values[upper]).all() or np.isnan(values.T[upper]).all():
            raise UserError(
                f"{table.name} holds one triangle, and it is unclear whether that includes the diagonal. "
                "Fill the diagonal with zeros, or label the rows and columns."
            )
    return draft


def _without_remarks(table: Table, places: list[int], nodes: set[str], notes: list[str]) -> list[int]:
    """Columns of text or totals beside a labelled matrix."""
    spare = [
        place
        for place in places
        if table.columns[place] not in nodes
        and (plain(table.columns[place]) in TOTAL_NAMES or not table.is_numeric(place))
    ]
    if spare:
        notes.append(f"Left out the columns that are not nodes: {listed([table.columns[p] for p in spare])}.")
    return [place for place in places if place not in spare]


def _distinct(names: list[str], kind: str) -> list[str]:
    if "" in names:
        raise UserError(f"The matrix has no label for {kind} {names.index('') + 1:,}.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise UserError(f"Each {kind} of a matrix needs a label of its own. Repeated: {listed(repeated)}.")
    return names


def aligned(values: Floats, rows: list[str], columns: list[str], notes: list[str]) -> Draft:
    """Columns are matched to rows by label. R and MATLAB respell column names, so spelling may differ."""
    if _has_margins(values, rows[-1], columns[-1]):
        notes.append(f"Left out the last row and column, “{rows[-1]}”, which hold totals.")
        values, rows, columns = values[:-1, :-1], rows[:-1], columns[:-1]
    if set(rows) != set(columns):
        spellings = {prefix + plain(name): name for prefix in ("x", "") for name in rows}
        exact = set(rows)
        spelled = [name if name in exact else spellings.get(plain(name), name) for name in columns]
        columns = spelled if len(set(spelled)) == len(columns) else columns
    shared = set(rows) & set(columns)
    made_up = counts_up(rows) + counts_up(columns)
    if len(shared) < len(rows) == len(columns) and made_up > bool(shared):
        notes.append("The rows and columns are labelled differently, so they were matched by order.")
        return Draft.of_matrix(values, columns if counts_up(rows) and not shared else rows)
    if 2 * len(shared) < min(len(rows), len(columns)):
        raise UserError(
            f"The rows ({listed(rows, 3)}) and the columns ({listed(columns, 3)}) have different labels. "
            "An adjacency matrix has the same nodes on both."
        )
    labels = list(dict.fromkeys(rows + columns))
    if unmatched := [label for label in labels if label not in shared]:
        notes.append(f"These have a row or a column, but not both: {listed(unmatched)}.")
    elif rows != columns:
        notes.append("The columns are in another order than the rows, so they were aligned by label.")
    places = {label: place for place, label in enumerate(labels)}
    sources, targets = np.nonzero(values)
    column_places = np.array([places[name] for name in columns])
    return Draft(sources, column_places[targets], values[sources, targets], labels)


def _has_margins(values: Floats, row: str, column: str) -> bool:
    """A pivot table's totals."""
    if not {plain(row), plain(column)} <= {*TOTAL_NAMES, "all"} or min(values.shape) < 2:
        return False
    return bool(np.allclose(np.nansum(values[:-1, :-1], axis=0), np.nan_to_num(values[-1, :-1]), rtol=0.01))
