"""Tables that describe nodes, and which of their columns hold ids, labels, positions and attributes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import Network, numbered
from analysis.io.arrays import ARRAY_ENDINGS, read_arrays
from analysis.io.cells import cell_text, is_missing, is_number, is_word, loosely
from analysis.io.files import check_cells, ending, read_text
from analysis.io.headers import GROUP_NAMES, ID_NAMES, LABEL_NAMES, axis_columns, plain
from analysis.io.nifti import NIFTI_ENDING, centroid_table
from analysis.io.options import DecisionNeeded
from analysis.io.tables import Table, read_table

_BRAINNET_COLUMNS = ("x", "y", "z", "group", "size", "label")


def read_node_table(
    path: Path, network: Network, decimal: str | None = None, *, from_edge_list: bool = False
) -> Table:
    """A node file as a table. A label image gives the centroids of its regions."""
    if ending(path) == NIFTI_ENDING:
        return centroid_table(path, network)
    if ending(path) == ".node":
        return read_brainnet_nodes(path)
    if ending(path) in ARRAY_ENDINGS:
        arrays = list(read_arrays(path).values())
        if len(arrays) != 1:
            raise UserError(f"As a node file, {path.name} must hold one array, of positions or labels.")
        return array_table(path.name, arrays[0])
    table = _text_table(path, network, decimal)
    if not len(table):
        raise UserError(f"{path.name} has a header but no rows.")
    if len(table) == 1 and not table.has_header and len(table.columns) == network.node_count > 2:
        lines = np.repeat(table.lines, network.node_count)  # labels or groups in one row
        return replace(table, columns=("1",), cells=table.cells.T, lines=lines)
    first_is_node = table.has_header and table.columns[0] in set(network.labels) - set(table.text(0))
    if first_is_node and not axis_columns(table.columns):
        return _text_table(path, network, decimal, header=False)
    if not table.has_header and all(map(is_word, table.cells[0])):
        # An edge list lacks its isolated nodes, so there a spare row proves nothing.
        one_too_many = len(table) == network.node_count + 1 and not from_edge_list
        known = set(network.labels)
        if not known & set(table.cells[0]) and (one_too_many or known >= set(table.cells[1:, 0]) != set()):
            return _text_table(path, network, decimal, header=True)
    return table


def _text_table(path: Path, network: Network, decimal: str | None, header: bool | None = None) -> Table:
    """In a list of labels, one a line, spaces are part of the names."""
    try:
        table = read_table(path, header=header, decimal=decimal)
    except DecisionNeeded as question:
        sheets = [name for name in question.choices if plain(name) in ("nodes", "node", "vertices")]
        if not sheets:
            raise UserError(f"{path.name} has several sheets. Call the one with the nodes “Nodes”.") from None
        return read_table(path, sheet=sheets[0], header=header, decimal=decimal)
    except UserError:
        lines = read_table(path, header=header, spaces=False)
        words = [line.split() for line in lines.text(0)[:20]]
        if len(lines.columns) > 1 or any(
            sum(map(is_number, row)) > 1 or re.search("[,;]", row[0]) for row in words
        ):
            raise
        return lines
    if table.separator != " " or sum(map(table.is_numeric, range(len(table.columns)))) > 1:
        return table
    if len(set(table.text(0))) == len(table) and key_column(table, network.labels) is not None:
        return table
    return read_table(path, header=header, spaces=False)


def read_brainnet_nodes(path: Path) -> Table:
    """BrainNet Viewer's .node: x, y, z, colour, size and label, where "-" is no label."""
    text, notes = read_text(path)
    rows, lines = [], []
    for line, content in enumerate(text.split("\n"), 1):
        if content.strip() and not content.lstrip().startswith("#"):
            row = content.strip().split(maxsplit=5)
            if len(row) < 5:
                raise UserError(f"Line {line:,} of {path.name} needs x, y, z, colour, size and label.")
            rows.append([*row[:5], "" if row[5:] == ["-"] else "".join(row[5:])])
            lines.append(line)
    if not rows:
        raise UserError(f"{path.name} holds no nodes.")
    cells = np.array(rows, dtype=object)
    return Table(path.name, _BRAINNET_COLUMNS, cells, np.array(lines), True, notes, separator=" ")


def array_table(name: str, array: Any) -> Table:
    if (
        sparse.issparse(array)
        or array.ndim not in (1, 2)
        or array.dtype.kind not in "biufU"
        or not array.size
    ):
        raise UserError(f"{name} is not a table of real numbers or text.")
    check_cells(len(array), array.size // len(array))
    cells = np.frompyfunc(cell_text, 1, 1)(array.reshape(len(array), -1))
    return Table(name, tuple(numbered(cells.shape[1])), cells, np.arange(1, len(cells) + 1))


def node_columns(
    table: Table, taken: Collection[int | None], *, any_axes: bool = False
) -> tuple[Floats | None, dict[str, NDArray[Any]]]:
    """Positions and attributes from the columns that aren't `taken`.

    Without a header, or with `any_axes`, 2 or 3 columns of numbers are positions whatever their names.
    """
    free = [place for place in range(len(table.columns)) if place not in taken and any(table.text(place))]
    axes = axis_columns(table.columns)
    if not axes and (any_axes or not table.has_header):
        numeric = [place for place in free if table.is_numeric(place) and table.columns[place]]
        axes = numeric if len(numeric) in (2, 3) else []
    rest = [place for place in free if place not in axes and table.columns[place]]
    attributes = {}
    for place in rest:
        name = (
            table.columns[place] if table.has_header else "group" if len(rest) == 1 else f"column {place + 1}"
        )
        texts = table.text(place)
        spellings = [cell for cell in set(texts) if not is_missing(cell)]
        # Codes such as 007 and the words true and false stay text.
        numbers = all(is_number(cell) and not _is_code(cell) for cell in spellings)
        name = f"{name} ({place + 1})" if name in attributes else name
        attributes[name] = table.numbers(place) if spellings and numbers else texts
    if not axes:
        return None, attributes
    positions = table.numbers(axes)
    for row, axis in np.argwhere(np.isinf(positions))[:1]:
        raise UserError(f"{table.where(row, axes[axis])} is infinite. Positions must be finite.")
    return positions, attributes


def _is_code(cell: str) -> bool:
    return cell.isalpha() or (cell.isdigit() and (len(cell) > 15 or (cell[0] == "0" and len(cell) > 1)))


def key_column(table: Table, labels: Sequence[str], skip: int | None = None) -> int | None:
    """The column that names the network's nodes."""
    known = {loosely(label) for label in labels}
    axes = axis_columns(table.columns)
    named = [place for name in (*ID_NAMES, *LABEL_NAMES) if (place := table.find(name)) is not None]
    matches = {}
    for place in dict.fromkeys([*named, *range(min(len(table.columns), 20))]):
        if place == skip or place in axes or plain(table.columns[place]) in (*GROUP_NAMES, "size"):
            continue
        values = {loosely(value) for value in table.text(place)}
        found = len(values & known)
        if place in named or not table.is_numeric(place):
            matches[place] = found if place in named or place == 0 or 2 * found > len(values) else 0
        elif place == 0 and len(values) == len(table):
            # Coordinates and groups can equal a few numeric ids by chance.
            counted_from_zero = values == set(map(str, range(len(known))))
            matches[place] = found if found == min(len(values), len(known)) or counted_from_zero else 0
    best = max(matches, key=matches.__getitem__, default=None)
    return best if best is not None and matches[best] else None


def label_column(table: Table, key: int | None) -> int | None:
    """The column of names to show, if it isn't the key itself."""
    if key is not None and plain(table.columns[key]) in LABEL_NAMES[:2]:
        return None
    names = LABEL_NAMES if key is None or table.is_numeric(key) else LABEL_NAMES[:2]
    place = table.find(*names, *(ID_NAMES if key is None else ()))
    if place is not None and place != key:
        distinct = set(table.text(place))
        explicit = plain(table.columns[place]) in LABEL_NAMES[:5]
        return place if any(distinct) and (explicit or len(distinct) == len(table)) else None
    if key is None or (table.is_numeric(key) and not table.has_header):
        for place in range(len(table.columns)):
            if not table.is_numeric(place) and len(set(table.text(place))) > 0.75 * len(table):
                return place
    return None
