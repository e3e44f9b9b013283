"""Joining node files and partitions to a network, by label or else by order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network, numbered
from analysis.core.text import counted, listed
from analysis.io.cells import loosely
from analysis.io.draft import unique_labels
from analysis.io.headers import GROUP_NAMES, ID_NAMES, counts_up
from analysis.io.node_tables import key_column, label_column, node_columns, read_node_table
from analysis.io.tables import Table


def attach_nodes(network: Network, paths: Path | str | Sequence[Path | str]) -> Network:
    """The same nodes with the labels, positions and attributes of these files, and notes on the join."""
    files = [paths] if isinstance(paths, Path | str) else paths
    return join_nodes(network, [read_node_table(Path(path), network) for path in files])


def read_partition(path: Path | str, network: Network) -> tuple[NDArray[Any], tuple[str, ...]]:
    """One group a node ("" where the file has none) from the columns node and group; and notes."""
    table = read_node_table(Path(path), network)
    group = table.find(*GROUP_NAMES)
    key = key_column(table, network.labels, skip=group)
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
    key = key_column(table, known)
    if key is None and ids != known:
        known, key = ids, key_column(table, ids)
    if key is not None and not from_edge_list and _has_other_ids(table, key, known):
        key = None
    label = label_column(table, key)
    unnamed = all(map(str.isdecimal, network.labels))
    if key is None:
        if not unnamed and (label is not None or table.find(*ID_NAMES) is not None):
            raise _no_match(table, network)
        names = _names_by_order(table, replace(network, labels=known), from_edge_list, notes)
    else:
        names = table.text(key).tolist() if from_edge_list else _names_by_key(table, key, known, notes)
        _check_first_id(table, names, known)
    if from_edge_list and (key is None or table.has_header):
        present = {loosely(name) for name in known}
        if extra := tuple(dict.fromkeys(name for name in names if name and loosely(name) not in present)):
            network, known, ids = _with_isolated(network, extra), known + extra, ids + extra
            notes.append(f"Added {counted(len(extra), 'node')} that only {table.name} lists.")
    rows = _rows(table, names, known, notes)
    positions, attributes = node_columns(table, {key, label})
    joined = {**network.attributes, **{name: _at(values, rows) for name, values in attributes.items()}}
    if positions is not None:
        network = network.with_details(positions=_at(positions, rows))
    if label is not None:
        labels = unique_labels(_at(table.text(label), rows).tolist(), network.labels, notes)
        network = network.with_details(labels=labels)
    taken = [kind for kind, own in (("labels", label), ("positions", positions)) if own is not None] + list(
        attributes
    )
    summary = f"From {table.name}: {listed(taken, 8)}." if taken else f"{table.name} adds no details."
    return network.with_details(attributes=joined, notes=(*network.notes, *table.notes, summary, *notes)), ids


def _has_other_ids(table: Table, key: int, labels: Sequence[str]) -> bool:
    """One row for each node of a bare matrix, under an atlas's codes, a few of which are among 1 to n."""
    if len(table) != len(labels) or list(labels) != numbered(len(labels)):
        return False
    return 2 * len(set(table.text(key)) & {"0", *labels}) <= len(labels)


def _names_by_key(table: Table, key: int, labels: Sequence[str], notes: list[str]) -> list[str]:
    """A bare matrix has the labels 1 to n, which a file from Python calls 0 to n − 1."""
    names: list[str] = table.text(key).tolist()
    if (
        "0" in names
        and set(names) <= set(map(str, range(len(labels))))
        and list(labels) == numbered(len(labels))
    ):
        notes.append(f"The ids in {table.name} count from 0, so id 0 was taken as node 1, and so on.")
        return [str(int(name) + 1) for name in names]
    return names


def _check_first_id(table: Table, names: Sequence[str], labels: Sequence[str]) -> None:
    from_zero, from_one = set(map(str, range(len(labels)))), set(numbered(len(labels)))
    if (set(names), set(labels)) in ((from_zero, from_one), (from_one, from_zero)):
        raise UserError(
            f"The ids in {table.name} count from {min(names)}, and the network's from {min(labels)}. "
            "Number the nodes the same way in both."
        )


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
    spellings = Counter(loosely(name) for name in (*spare, *labels))
    loose = {loosely(name): places[name] for name in spare if spellings[loosely(name)] == 2}
    rows = np.array([places.get(label, loose.get(loosely(label), -1)) for label in labels])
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
