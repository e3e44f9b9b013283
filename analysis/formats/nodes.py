"""Node files: labels, positions and attributes, joined to a network by label or else by order."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.arrays import Floats, Ints
from analysis.errors import UserError
from analysis.formats.arrays import ARRAY_ENDINGS, read_arrays
from analysis.formats.cells import cell_text, is_missing, is_number, is_word
from analysis.formats.draft import numbered, unique_labels
from analysis.formats.files import check_cells, ending, read_text
from analysis.formats.headings import GROUP_NAMES, ID_NAMES, LABEL_NAMES, axis_columns, counts_up, plain
from analysis.formats.options import DecisionNeeded
from analysis.formats.tables import Table, read_table
from analysis.limits import check_size
from analysis.network import Network
from analysis.text import counted, listed

_BRAINNET_COLUMNS = ("x", "y", "z", "group", "size", "label")


def attach_nodes(network: Network, paths: Path | str | Sequence[Path | str]) -> Network:
    """The same nodes with the labels, positions and attributes of these files, and notes on the join."""
    files = [paths] if isinstance(paths, Path | str) else paths
    return join_nodes(network, [read_node_table(Path(path), network) for path in files])


def read_partition(path: Path | str, network: Network) -> tuple[NDArray[Any], tuple[str, ...]]:
    """One group a node ("" where the file has none) from the columns node and group; and notes."""
    table = read_node_table(Path(path), network)
    group = table.find(*GROUP_NAMES)
    key = _key_column(table, network.labels, skip=group)
    others = [place for place in range(len(table.columns)) if place != key]
    if group is None and len(others) == 1 and (key is not None or len(table.columns) == 1):
        group = others[0]
    if key is None and len(table.columns) > 1:
        raise _no_match(table, network)
    if group is None:
        raise UserError(f"{table.name} needs the columns node and group. It has: {listed(table.columns)}.")
    notes = list(table.notes)
    names = (
        _names_by_order(table, network, False, notes)
        if key is None
        else _names_by_key(table, key, network.labels, notes)
    )
    rows = _rows(table, names, network.labels, notes)
    groups = np.where(rows >= 0, table.text(group)[rows], "")
    return groups, tuple(notes)


def read_node_table(
    path: Path, network: Network, decimal: str | None = None, *, from_edge_list: bool = False
) -> Table:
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
    if len(set(table.text(0))) == len(table) and _key_column(table, network.labels) is not None:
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
    return table.numbers(axes) if axes else None, attributes


def _is_code(cell: str) -> bool:
    return cell.isalpha() or (cell.isdigit() and (len(cell) > 15 or (cell[0] == "0" and len(cell) > 1)))


def join_nodes(network: Network, tables: Sequence[Table], *, from_edge_list: bool = False) -> Network:
    """An edge list lacks its isolated nodes, so with `from_edge_list` a node table may add some."""
    ids = network.labels
    # A bare list of labels goes first, so that the other files can be joined by them.
    for table in sorted(tables, key=lambda table: len(table.columns) > 1):
        network, ids = _join(network, ids, table, from_edge_list)
    return network


def _join(
    network: Network, ids: tuple[str, ...], table: Table, from_edge_list: bool
) -> tuple[Network, tuple[str, ...]]:
    notes: list[str] = []
    known = network.labels
    key = _key_column(table, known)
    if key is None and ids != known:
        known, key = ids, _key_column(table, ids)
    label = _label_column(table, key)
    unnamed = all(map(str.isdecimal, network.labels))
    if key is None:
        if not unnamed and (label is not None or table.find(*ID_NAMES) is not None):
            raise _no_match(table, network)
        names = _names_by_order(table, replace(network, labels=known), from_edge_list, notes)
    else:
        names = table.text(key).tolist() if from_edge_list else _names_by_key(table, key, known, notes)
    if from_edge_list and (key is None or table.has_header):
        present = {name.casefold() for name in known}
        if extra := tuple(dict.fromkeys(name for name in names if name and name.casefold() not in present)):
            network, known, ids = _with_isolated(network, extra), known + extra, ids + extra
            notes.append(f"Added {counted(len(extra), 'node')} that only {table.name} lists.")
    rows = _rows(table, names, known, notes)
    positions, attributes = node_columns(table, {key, label})
    details: dict[str, Any] = {
        "attributes": {
            **network.attributes,
            **{name: _at(values, rows) for name, values in attributes.items()},
        }
    }
    if positions is not None:
        details["positions"] = _at(positions, rows)
    if label is not None:
        details["labels"] = unique_labels(_at(table.text(label), rows).tolist(), network.labels, notes)
    taken = [kind for kind in ("labels", "positions") if kind in details] + list(attributes)
    summary = f"From {table.name}: {listed(taken, 8)}." if taken else f"{table.name} adds no details."
    return network.with_details(**details, notes=(*network.notes, *table.notes, summary, *notes)), ids


def _key_column(table: Table, labels: Sequence[str], skip: int | None = None) -> int | None:
    """The column that names the network's nodes."""
    known = {label.casefold() for label in labels}
    axes = axis_columns(table.columns)
    named = [place for name in (*ID_NAMES, *LABEL_NAMES) if (place := table.find(name)) is not None]
    matches = {}
    for place in dict.fromkeys([*named, *range(min(len(table.columns), 20))]):
        if place == skip or place in axes or plain(table.columns[place]) in (*GROUP_NAMES, "size"):
            continue
        values = {value.casefold() for value in table.text(place)}
        found = len(values & known)
        if place in named or not table.is_numeric(place):
            matches[place] = found if place in named or place == 0 or 2 * found > len(values) else 0
        elif place == 0 and len(values) == len(table):
            # Coordinates and groups can equal a few numeric ids by chance.
            counted_from_zero = values == set(map(str, range(len(known))))
            matches[place] = found if found == min(len(values), len(known)) or counted_from_zero else 0
    best = max(matches, key=matches.__getitem__, default=None)
    return best if best is not None and matches[best] else None


def _label_column(table: Table, key: int | None) -> int | None:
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


def _names_by_key(table: Table, key: int, labels: Sequence[str], notes: list[str]) -> list[str]:
    """A bare matrix has the labels 1 to n, which a file from Python calls 0 to n − 1."""
    names: list[str] = table.text(key).tolist()
    if (
        "0" in names
        and set(names) == set(map(str, range(len(labels))))
        and list(labels) == numbered(len(labels))
    ):
        notes.append(f"The ids in {table.name} count from 0, so id 0 was taken as node 1, and so on.")
        return [str(int(name) + 1) for name in names]
    return names


def _names_by_order(table: Table, network: Network, from_edge_list: bool, notes: list[str]) -> list[str]:
    """The node that each row stands for, where the file doesn't say."""
    labels = network.labels
    if from_edge_list:
        start = 0 if "0" in labels else 1
        names = [str(start + row) for row in range(len(table))]
        if not set(labels) <= set(names):
            raise _no_match(table, network)
        notes.append(f"{table.name} names no nodes, so its first row was taken as node {start}, and so on.")
        return names
    if len(table) != len(labels):
        raise UserError(
            f"{table.name} has {counted(len(table), 'row')} for {counted(len(labels), 'node')}, and no "
            f"column with their labels ({listed(labels, 3)}). Give one row a node, or add such a column."
            f"with their labels ({listed(labels, 3)}). Give one row a node, or add such a column."
        )
    if not counts_up(labels):
        notes.append(f"{table.name} was joined in the order of its rows.")
    return list(labels)


def _no_match(table: Table, network: Network) -> UserError:
    return UserError(
        f"No column of {table.name} holds the network's labels. The network has {listed(network.labels, 3)}; "
        f"the file starts with {listed(table.text(0)[:3].tolist())}."
    )


def _rows(table: Table, names: list[str], labels: Sequence[str], notes: list[str]) -> Ints:
    """The row of each node, or -1. Case is ignored where that leaves no doubt."""
    places: dict[str, int] = {}
    for row, name in enumerate(names):
        if name and (table.cells[places.setdefault(name, row)] != table.cells[row]).any():
            raise UserError(f"{table.name} lists “{name}” twice, with different details.")
    spare = set(places) - set(labels)
    spellings = Counter(name.casefold() for name in (*spare, *labels))
    loose = {name.casefold(): places[name] for name in spare if spellings[name.casefold()] == 2}
    rows = np.array([places.get(label, loose.get(label.casefold(), -1)) for label in labels])
    if missing := [label for label, row in zip(labels, rows, strict=True) if row < 0]:
        notes.append(f"{table.name} has no row for {counted(len(missing), 'node')}: {listed(missing, 10)}.")
    used = set(rows.tolist())
    if unused := [name for name, row in places.items() if row not in used]:
        notes.append(
            f"Left out {counted(len(unused), 'row')} of {table.name} not in the network: {listed(unused)}."
        )
    return rows


def _at(values: NDArray[Any], rows: Ints) -> NDArray[Any]:
    """The values in these rows, with a gap for row -1."""
    picked = values[rows]
    picked[rows < 0] = "" if values.dtype == object else np.nan
    return picked


def _with_isolated(network: Network, labels: tuple[str, ...]) -> Network:
    size = network.node_count + len(labels)
    check_size(size)
    matrix = network.adjacency.copy()
    matrix.resize((size, size))
    rows = np.concatenate([np.arange(network.node_count), np.full(len(labels), -1)])
    return replace(
        network,
        adjacency=matrix,
        labels=network.labels + labels,
        positions=None if network.positions is None else _at(network.positions, rows),
        attributes={name: _at(values, rows) for name, values in network.attributes.items()},
    )
