"""Tables that describe nodes, and their labels, positions and attributes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.io.arrays import ArrayFile
from analysis.io.atlases import centre_table, is_vertex_list
from analysis.io.files import ending
from analysis.io.nifti import NIFTI_ENDING, centroid_table
from analysis.io.options import DecisionNeeded, Decisions
from analysis.io.registry import open_file
from analysis.io.tables.cells import is_missing, is_number, is_word
from analysis.io.tables.names import ID_NAMES, LABEL_NAMES, axis_columns, degree_columns, plain, words
from analysis.io.tables.roles import AXES, DEGREES, Roles
from analysis.io.tables.table import Table

NODE_ROLES = ("key", "label", *AXES, *DEGREES, "attribute")


def read_node_table(path: Path, network: Network, decisions: Decisions, *, is_complete: bool = True) -> Table:
    """A node file as a table. An atlas gives the centres of its regions.

    The nodes of an edge list are not `is_complete`: it lacks those that have no edges.
    """
    if ending(path) == NIFTI_ENDING:
        return centroid_table(path, network)
    table = _opened(path, decisions)
    # In a list of labels, one a line, spaces are part of the names.
    if table.grid.separator == " " and not decisions.options.separator and _is_list_of_names(table, network):
        table = _opened(path, decisions, separator="tab")
    if is_vertex_list(table) and network.node_count != len(table) * table.width:
        return centre_table(path, network)
    if len(table) + table.has_header == 1 and table.width == network.node_count > 2:
        cells = table.columns if table.has_header else table.head[0]
        return Table.of_array(path.name, np.array(cells, dtype=str))
    if not len(table):
        raise UserError(f"{path.name} has a header but no rows.")
    header = _header(table, network, is_complete) if decisions.options.header is None else table.has_header
    if header != table.has_header:
        table = _opened(path, decisions, header=header, separator="tab" if table.width == 1 else None)
    return table.even()


def _opened(path: Path, decisions: Decisions, **answers: Any) -> Table:
    """Opened afresh, so that only this reading's notes count."""
    given = {name: value for name, value in answers.items() if value is not None}
    again = Decisions(replace(decisions.options, **given), decisions.decided, decisions.choices)
    try:
        content = open_file(path, again)
    except DecisionNeeded as question:
        sheets = [name for name in question.choices if plain(str(name)) in ("nodes", "node", "vertices")]
        if not sheets or "variable" in answers:
            raise
        return _opened(path, decisions, **answers, variable=sheets[0])
    finally:
        decisions.excerpt = again.excerpt
    if isinstance(content, ArrayFile):
        if len(content.arrays) != 1:
            raise UserError(f"As a node file, {path.name} must hold one array, of positions or labels.")
        return Table.of_array(path.name, *content.arrays.values())
    if not isinstance(content, Table):
        raise UserError(
            f"{path.name} is not a table, so it can't describe nodes. Open one network at a time."
        )
    content.notes += again.notes
    return content


def _is_list_of_names(table: Table, network: Network) -> bool:
    if len(table) + table.has_header == 1 and table.width == network.node_count and not table.grid.titles:
        return False  # they are in one row
    first = table.text(0).tolist()
    has_key = len(set(first)) == len(first) and bool(set(first) & {"0", *network.labels})
    return not has_key and sum(map(table.is_numeric, range(min(table.width, 10)))) < 2


def _header(table: Table, network: Network, is_complete: bool) -> bool:
    """The network's labels and size settle what the table alone can't."""
    known, first = set(network.labels), set(table.text(0)[not table.has_header :])
    if table.has_header:
        return table.columns[0] not in known - first or bool(axis_columns(table.columns))
    has_one_too_many = is_complete and len(table) == network.node_count + 1
    is_words = all(map(is_word, table.head[0])) and not known.intersection(table.head[0])
    return is_words and (has_one_too_many or known >= first != set())


def label_column(roles: Roles, key: int | None) -> int | None:
    """The column of names to show, if it isn't the key itself."""
    table = roles.table
    if roles.said("label") or (key is not None and plain(table.columns[key]) in LABEL_NAMES[:2]):
        return roles.take("label")
    is_named_already = key is not None and not table.is_numeric(key)
    # Of "ROI Label" and "ROI Name", the one in words.
    usual = LABEL_NAMES[:2] if is_named_already else (*LABEL_NAMES, *ID_NAMES)
    places = [place for name in usual if (place := table.find(name)) is not None]
    if not is_named_already:
        places += [
            place for place in roles.free() if words(table.columns[place])[-1:] in (["name"], ["label"])
        ]
        places += roles.free()[:10] if not table.has_header or table.width == 1 else []
    for place in sorted(roles.free(places), key=table.is_numeric):
        names, is_explicit = table.codes(place)[1], plain(table.columns[place]) in LABEL_NAMES[:5]
        is_distinct = len(names) == len(table) and (
            (key is None and table.has_header) or not table.is_numeric(place)
        )
        if any(names) and (is_explicit or is_distinct):
            return roles.take("label", place)
    return None


def node_positions(roles: Roles, *, any_axes: bool = False) -> Floats | None:
    """Without a header, or with `any_axes`, 2 or 3 columns of numbers are positions whatever their names."""
    table = roles.table
    degrees, axes = roles.free(degree_columns(table.columns)), axis_columns(table.columns)
    in_degrees = bool(roles.said("latitude")) or (len(degrees) == 2 and not axes and not roles.said("x"))
    is_named = axes or in_degrees or roles.said("x")
    if not is_named and (any_axes or not table.has_header) and table.width < 20:
        numeric = [place for place in roles.free() if table.is_numeric(place) and table.columns[place]]
        axes = numeric if len(numeric) in (2, 3) else []
    names, usual = (DEGREES, degrees) if in_degrees else (AXES, axes)
    places = [roles.take(name, *usual[rank : rank + 1]) for rank, name in enumerate(names)]
    if None in places[:2]:
        if any(place is not None for place in places):
            raise roles.question(f"Positions in {table.name} need two columns at least.", *names[:2])
        return None
    used = [place for place in places if place is not None]
    positions = table.numbers(used)
    table.check_finite(positions, used, "Positions must be finite.")
    return positions


def node_attributes(roles: Roles) -> dict[str, NDArray[Any]]:
    """From the columns that have no other role."""
    table, attributes = roles.table, dict[str, NDArray[Any]]()
    places = roles.take_all("attribute", (p for p in roles.free() if table.columns[p] and table.sample(p)))
    for place in places:
        name = table.columns[place] or table.title(place)
        name = name if table.has_header else "group" if len(places) == 1 else f"column {place + 1}"
        spellings = [cell for cell in table.codes(place)[1] if not is_missing(cell)]
        # Codes such as 007 and the words true and false stay text.
        is_numbers = bool(spellings) and all(is_number(cell) and not _is_code(cell) for cell in spellings)
        name = f"{name} ({place + 1})" if name in attributes else name
        attributes[name] = table.numbers(place) if is_numbers else table.text(place)
    return attributes


def _is_code(cell: str) -> bool:
    return cell.isalpha() or (cell.isdigit() and (len(cell) > 15 or (cell[0] == "0" and len(cell) > 1)))
