"""Which layout a table has, where its names or a convention say so, and the network in it."""

from collections.abc import Callable
from pathlib import PurePath

import numpy as np

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.io.bids import is_bids_series
from analysis.io.files import ending
from analysis.io.networks.draft import Draft
from analysis.io.networks.edge_lists import (
    edge_ends,
    has_arrows,
    has_fractions,
    named_ends,
    read_adjacency_list,
    read_edges,
)
from analysis.io.networks.matrices import is_labelled_matrix, is_numeric_from, read_matrix
from analysis.io.networks.positions import read_positions
from analysis.io.networks.time_series import read_series
from analysis.io.options import CHOICES, DecisionNeeded, Decisions, ReadOptions
from analysis.io.tables.cells import is_whole, is_word, number
from analysis.io.tables.names import (
    ID_NAMES,
    LABEL_NAMES,
    axis_columns,
    degree_columns,
    is_known_header,
    plain,
)
from analysis.io.tables.roles import Roles, parse_roles
from analysis.io.tables.table import Table

NODES = "nodes"
"""The layout of a table that describes nodes, and holds no network."""
_BY_ENDING = {".adjlist": "adjacency", ".1d": "series", ".edge": "matrix"}
_BY_ROLE = {"source": "edges", "target": "edges", "x": "positions", "latitude": "positions"}
_READERS: dict[str, Callable[[Table, Decisions], Draft | Network]] = {
    "matrix": read_matrix,
    "edges": read_edges,
    "adjacency": read_adjacency_list,
    "positions": read_positions,
    "series": read_series,
    "series-by-row": read_series,
}


def read_layout(table: Table, decisions: Decisions) -> Draft | Network:
    """The network in a table, with the table's own decisions and notes recorded."""
    if not len(table) or (len(table) == 1 < table.width - 2 and all(map(is_word, table.head[0]))):
        raise UserError(f"{table.name} has a header but no rows." if table.has_header else _one_row(table))
    decisions.offer("layout")
    # Offered now, so that a question can be answered by roles.
    Roles(table, decisions, "source", "target", "weight", "x", "y", "z")
    layout = layout_of(table, decisions)
    if layout == NODES:
        what = "has one column" if table.width == 1 else f"describes nodes ({listed(table.columns)})"
        raise UserError(
            f"{table.name} {what} and has no edges. Open it together with its edge list or matrix. "
            "If it should have edges, check its separator, or give two columns the roles source and target."
        )
    if layout in (None, "edges") and _may_be_prose(table, decisions.options):
        raise DecisionNeeded(
            f"{table.name} looks like prose, not a table. If it is a network, say what its layout is.",
            "layout",
        )
    if layout is None:
        doubt = ""
        if _may_be_adjacency_list(table):
            doubt = (
                "and could be an adjacency list, in which each row names a node and then all its neighbours"
            )
        else:
            table.even()  # a stray separator is the likelier cause
        raise layout_question(table.name, len(table), table.width, doubt)
    decisions.record("layout", layout)
    decisions.roles, decisions.offered_roles = {}, ()
    start = len(decisions.notes)
    found = _READERS[layout](table if layout == "adjacency" else table.even(), decisions)
    decisions.notes[start:start] = [*table.notes, _layout_note(table, layout)]
    if table.decimal:
        decisions.record("decimal", table.decimal)
    return found


def layout_question(name: str, rows: int, columns: int, doubt: str = "") -> DecisionNeeded:
    shape = f"{name} has {counted(rows, 'row')} and {counted(columns, 'column')}"
    doubt = doubt or "so it is not a square matrix, and no column is named as a source or a target"
    return DecisionNeeded(
        f"{shape}, {doubt}. Say what its layout is, or give its columns their roles.", "layout"
    )


def layout_of(table: Table, decisions: Decisions) -> str | None:
    """What the user said, or else what the table shows. None where that leaves a choice."""
    options = decisions.options
    by_role = [_BY_ROLE[role] for role in parse_roles(options.columns).values() if role in _BY_ROLE]
    if said := options.layout or next(iter(by_role), None) or _BY_ENDING.get(ending(PurePath(table.name))):
        return said
    if is_bids_series(table.name):
        return "series"
    if options.links_positions and not named_ends(table):
        return "positions"
    shown = _shown_layout(table)
    return "series" if options.correlation and shown in (None, "positions") else shown


def _shown_layout(table: Table) -> str | None:
    rows, width = len(table), table.width
    if width == 1:
        return None if table.grid.overflow else NODES
    if is_labelled_matrix(table):
        return "matrix"
    if named_ends(table):
        return "edges"
    if table.has_header and (axis_columns(table.columns) or degree_columns(table.columns)):
        return "positions"
    if table.has_header and is_known_header(table.columns):
        return NODES
    if _may_be_adjacency_list(table):
        return None
    if rows == width and is_numeric_from(table, 0):
        is_varied = len({str(number(cell, "point")) for cell in table.head.diagonal()}) > 1
        is_list = width <= 3 and is_varied and all(map(is_whole, table.head[:, :2].ravel()))
        return "edges" if is_list else "matrix"
    if has_fractions(table, (0, 1)):
        # Two or three columns of them, perhaps after a name, are points.
        axes = width - all(is_whole(cell) or is_word(cell) for cell in table.head[:, 0] if width > 2)
        return "positions" if axes <= 3 and is_numeric_from(table, 1) and not table.has_header else None
    if edge_ends(table):
        return "edges"
    return NODES if table.has_header and plain(table.columns[0]) in (*ID_NAMES, *LABEL_NAMES) else None


def _may_be_adjacency_list(table: Table) -> bool:
    """A node and then its neighbours: the cells past the second name nodes too, or the rows are ragged."""
    ends, rest = set(table.head[:, :2].ravel()) - {""}, set(table.head[:, 2:].ravel()) - {""}
    rest |= {cell for more in list(table.grid.overflow.values())[:200] for cell in more if cell}
    if table.has_header or not rest or has_arrows(table) or len(set(table.head[:, 0])) < len(table.head):
        return False
    if all(map(str.isdecimal, ends | rest)):
        return bool(table.grid.overflow or table.grid.short_rows) and "0" not in np.diagonal(table.head)[1:]
    return all(map(is_word, rest)) and bool(rest & ends)


def _may_be_prose(table: Table, options: ReadOptions) -> bool:
    """A short text with lines of several words. Its clauses don't come again, as a network's nodes do."""
    if options.layout or options.columns or options.header is not None or named_ends(table):
        return False
    separator, more = table.grid.separator, table.grid.overflow
    if separator not in (",", " ") or len(table) > len(table.head):
        return False
    rows = [[*cells, *more.get(row, ())] for row, cells in zip(table.rows, table.head, strict=True)]
    cells = [cell for row in rows for cell in row if cell]
    sentences = sum(len(" ".join(row).split()) > 3 for row in rows)
    is_varied = len(set(cells)) >= len(cells) * (1 if separator == "," else 0.75)
    return sentences > 1 and is_varied and not any(map(table.is_numeric, range(min(table.width, 5))))


def _one_row(table: Table) -> str:
    return (
        f"{table.name} has one row of names, such as a header with no rows, and no edges. If they name the "
        "nodes, open it together with its matrix."
    )


def _layout_note(table: Table, layout: str) -> str:
    kind = CHOICES["layout"][layout].lower()
    note = f"Read the table as {'an ' if kind[0] in 'ae' else ''}{kind}"
    if layout == "matrix" and table.has_header:
        return f"{note} with labels in its first row."
    could_be_either = len(table) == table.width <= 3 and not named_ends(table) and is_numeric_from(table, 0)
    if could_be_either and layout in ("matrix", "edges"):
        note += f", though it could also be an {'edge list' if layout == 'matrix' else 'adjacency matrix'}"
    return f"{note}."
