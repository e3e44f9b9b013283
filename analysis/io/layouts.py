"""Whether a table is a matrix, an edge list or positions; and reading the first and the last."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network, numbered
from analysis.core.text import counted, listed
from analysis.io.cells import is_number, is_whole, is_word, number
from analysis.io.draft import Draft, unique_labels
from analysis.io.edge_lists import declared_direction, read_edges
from analysis.io.headers import (
    ID_NAMES,
    LABEL_NAMES,
    TOTAL_NAMES,
    axis_columns,
    counts_up,
    end_columns,
    is_known_header,
    plain,
)
from analysis.io.node_tables import node_columns
from analysis.io.options import CHOICES, Decisions
from analysis.io.tables import Table

_MOST_OFFERED_NEIGHBOURS = 30


def read_layout(table: Table, decisions: Decisions) -> Draft | Network:
    """The network in a table, with the table's own decisions and notes recorded."""
    if not len(table):
        raise UserError(f"{table.name} has a header but no rows.")
    named_ends = table.has_header and end_columns(table.columns)
    layout = decisions.options.layout or (
        "positions" if decisions.options.k and not named_ends else guess_layout(table)
    )
    if layout is None:
        raise UserError(
            f"{table.name} has {counted(len(table), 'row')} and {counted(len(table.columns), 'column')}, "
            "so it is not a square matrix, and it doesn't look like an edge list. If it is one, name its "
            "columns Source and Target."
        )
    decisions.record("layout", layout)
    start = len(decisions.notes)
    found: Draft | Network
    if layout == "positions":
        found = _read_positions(table, decisions)
    else:
        found = (_read_matrix if layout == "matrix" else read_edges)(table, decisions)
    kind = CHOICES["layout"][layout].lower()
    note = f"Read the table as {'' if layout == 'positions' else 'an '}{kind}"
    if layout == "matrix" and table.has_header:
        note += " with labels in its first row"
    elif (
        len(table) == len(table.columns) <= 3
        and layout != "positions"
        and not named_ends
        and _is_numeric(table, 0)
    ):
        note += f", though it could also be an {'edge list' if layout == 'matrix' else 'adjacency matrix'}"
    decisions.notes[start:start] = [*table.notes, f"{note}."]
    if table.decimal:
        decisions.record("decimal", table.decimal)
    return found


def guess_layout(table: Table) -> str | None:
    """None for a table that is no network at all, such as a matrix that has lost a row."""
    rows, width = table.cells.shape
    row_names = set(table.cells[: width + 1, 0])
    if table.has_header and end_columns(table.columns) and row_names != set(table.columns[1:]):
        return "edges"
    labelled = table.has_header and width > 1 and _is_numeric(table, 1)
    if _label_column(table) is not None:
        return "matrix"
    if table.has_header and axis_columns(table.columns):
        return "positions"
    numeric = _is_numeric(table, 0)
    whole_ends = all(is_whole(cell) for cell in table.cells[:200, :2].ravel() if cell)
    if numeric and rows == width and not (table.has_header and is_known_header(table.columns)):
        varied = len({str(number(cell, "point")) for cell in table.cells.diagonal()}) > 1
        filled = all(table.cells[:, :2].ravel())
        return "edges" if width in (2, 3) and varied and whole_ends and filled else "matrix"
    if _has_row_names(table) or _has_numbered_columns(table):
        return "matrix"
    if labelled and not table.columns[0] and not numeric and width > 2:
        return "matrix" if table.is_numeric(1) and (width > 4 or rows == width - 1) else "edges"
    if width > 1 and table.is_numeric(1) and (_has_fractions(table, 0) or _has_fractions(table, 1)):
        keyed = width > 2 and not (numeric and _has_fractions(table, 0))
        return (
            "positions"
            if _is_numeric(table, 1) and ((keyed and width <= 4) or (numeric and width <= 3))
            else None
        )
    if width > 3 and not table.has_header and _is_numeric(table, 1) and (width > 5 or rows <= 2 * width):
        return None if declared_direction(table)[0] is None else "edges"
    if width > 5 and _is_numeric(table, 1):
        return None
    return "edges"


def _label_column(table: Table) -> int | None:
    """The column whose cells are, for the most part, the names in the header."""
    rows, width = table.cells.shape
    if table.has_header and width > 1 and rows <= 2 * width:
        for place in (0, 1, width - 1):
            others = {name for other, name in enumerate(table.columns) if other != place}
            shared = others & set(table.text(place))
            if 2 * len(shared) > min(rows, width - 1) and (place == 0 or not table.is_numeric(place)):
                return place
    return None


def _is_numeric(table: Table, start: int) -> bool:
    """Whether the columns from `start` on hold numbers, judged on a corner and in spite of a typing error."""
    corner = table.cells[:40, start : start + 40]
    words = np.vectorize(is_word, otypes=[bool])(corner)
    return bool(corner.size) and bool((2 * words.sum(axis=0) <= (corner != "").sum(axis=0)).all())


def _has_fractions(table: Table, place: int) -> bool:
    return any(is_number(cell) and not is_whole(cell) for cell in table.cells[:200, place])


def _has_row_names(table: Table) -> bool:
    rows, width = table.cells.shape
    if width != rows + 1 or rows < 2 or not _is_numeric(table, 1):
        return False
    if table.has_header and not table.columns[0]:
        return True
    return not table.is_numeric(0) or (rows > 3 and counts_up(table.text(0).tolist()))


def _has_numbered_columns(table: Table) -> bool:
    """A first row of numeric ids, such as pandas's 0, 1, 2, above a square of numbers."""
    rows, width = table.cells.shape
    if table.has_header or rows != width + 1 or width < 3:
        return False
    return counts_up(table.cells[0].tolist()) and (width > 3 or len(set(table.cells[1:].diagonal())) == 1)


def _read_matrix(table: Table, decisions: Decisions) -> Draft:
    if decisions.options.header is None and _has_numbered_columns(table):
        names = tuple(table.cells[0])
        table = replace(table, columns=names, cells=table.cells[1:], lines=table.lines[1:], has_header=True)
        decisions.decided |= {"header": True} if "header" in decisions.decided else {}
    if table.short_rows:
        raise UserError(f"The rows of {table.name} differ in length. A matrix needs a cell for every pair.")
    rows, width = table.cells.shape
    labels = _label_column(table) if rows != width or not _is_numeric(table, 0) else None
    if labels is None and (_has_row_names(table) or not _is_numeric(table, 0)):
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
        return _aligned(values, row_names, column_names, decisions.notes)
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


def _aligned(values: Floats, rows: list[str], columns: list[str], notes: list[str]) -> Draft:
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


def _read_positions(table: Table, decisions: Decisions) -> Network:
    key = table.find(*LABEL_NAMES, *ID_NAMES)
    if key is None and (not table.is_numeric(0) or (len(table.columns) == 4 and not table.has_header)):
        key = 0
    positions, attributes = node_columns(table, {key}, any_axes=True)
    if positions is None:
        raise UserError(
            f"{table.name} has no positions: they need 2 or 3 columns of numbers, or columns x, y, z."
        )
    for row in np.flatnonzero(~np.isfinite(positions).all(axis=1))[:1]:
        raise UserError(f"Line {table.lines[row]:,} of {table.name} lacks a finite position.")
    labels: Sequence[str] = numbered(len(table))
    if key is not None:
        if 2 * len(set(table.text(key))) <= len(table):
            raise UserError(f"{table.name} gives each node several positions, as tracks do. Keep one frame.")
        labels = unique_labels(table.text(key).tolist(), labels, decisions.notes)
    return from_positions(positions, decisions, labels=labels, attributes=attributes)


def from_positions(positions: Floats, decisions: Decisions, **details: object) -> Network:
    """Each point follows its k nearest. The user is asked for k."""
    from analysis.generators.neighbours import nearest_neighbours

    size = len(positions)
    check_size(size, size * min(decisions.options.k or 0, size))
    if size < 2:
        raise UserError("A network from positions needs at least 2 of them.")
    offered = {*range(1, min(size, _MOST_OFFERED_NEIGHBOURS + 1)), decisions.options.k or 1}
    question = (
        f"The file holds {counted(size, 'position')} and no edges. To build a network, choose k: "
        "how many of its nearest neighbours each node follows."
    )
    k = decisions.settle("k", None, {k: str(k) for k in sorted(offered)}, question)
    decisions.notes.append(f"Each node follows its {counted(k, 'nearest neighbour')}.")
    return nearest_neighbours(positions, k, 1.0, **details)
