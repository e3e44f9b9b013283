"""Joining node files and partitions to a network."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Network, numbered
from analysis.core.text import counted, listed
from analysis.io.networks.draft import unique_labels
from analysis.io.networks.keys import Key, choose_key
from analysis.io.networks.node_tables import (
    NODE_ROLES,
    label_column,
    node_attributes,
    node_positions,
    read_node_table,
)
from analysis.io.options import ROW_ORDER, Decisions, ReadOptions
from analysis.io.tables.cells import loosely
from analysis.io.tables.names import GROUP_NAMES
from analysis.io.tables.roles import Roles
from analysis.io.tables.table import Table

FORMER_IDS = "id in file"
"""The attribute that keeps the ids which a node file's labels replace, so that later files can use them."""


@dataclass(frozen=True)
class NodeFile:
    """A file that describes nodes, and the answers about it."""

    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Joined:
    """A network on its way through its node files. `ids` are the labels that its own file gave.

    The nodes of an edge list are not `is_complete`, so a node file may add some that have no edges.
    """

    network: Network
    ids: tuple[str, ...]
    is_complete: bool = True

    @classmethod
    def of(cls, network: Network) -> "Joined":
        """For a network that was read earlier."""
        former = network.attributes.get(FORMER_IDS)
        return cls(network, network.labels if former is None else tuple(map(str, former)))

    def table(self, path: Path, decisions: Decisions) -> Table:
        return read_node_table(path, self.network, decisions, is_complete=self.is_complete)

    def with_table(self, table: Table, decisions: Decisions) -> "Joined":
        """With the table's labels, positions and attributes. The notes go to the network and `decisions`."""
        network, ids, roles = self.network, self.ids, Roles(table, decisions, *NODE_ROLES)
        key = choose_key(roles, list(dict.fromkeys([network.labels, ids])), is_complete=self.is_complete)
        _check_first_id(table, key)
        known, notes = tuple(key.known), [key.note] if key.note else []
        if not self.is_complete and (key.place is None or table.has_header):
            present = set(map(loosely, known))
            absent = (name for name in key.names if name and loosely(name) not in present)
            if extra := tuple(dict.fromkeys(absent)):
                network, known, ids = _with_isolated(network, extra), known + extra, ids + extra
                notes.append(f"Added {counted(len(extra), 'node')} that only {table.name} lists.")
        rows = _rows(table, key.names, known, notes)
        label, positions = label_column(roles, key.place), node_positions(roles)
        attributes = {name: _at(values, rows) for name, values in node_attributes(roles).items()}
        taken = [kind for kind, own in (("labels", label), ("positions", positions)) if own is not None]
        by = "" if key.place is None else f", joined by “{table.title(key.place)}”"
        summary = f"From {table.name}{by}: {listed([*taken, *attributes], 8) or 'no details'}."
        if positions is not None:
            network = network.with_details(positions=_at(positions, rows))
        if label is not None:
            labels = unique_labels(_at(table.text(label), rows).tolist(), network.labels, notes)
            if list(ids) not in (labels, numbered(len(ids))):
                attributes[FORMER_IDS] = np.array(ids, dtype=object)
            network = network.with_details(labels=labels)
        decisions.notes[:] = [*table.notes, summary, *notes]
        network = network.with_details(
            attributes={**network.attributes, **attributes}, notes=(*network.notes, *decisions.notes)
        )
        return replace(self, network=network, ids=ids)

    def with_files(self, files: Sequence[NodeFile]) -> "Joined":
        joined, asked = self, [Decisions(file.options) for file in files]
        tables = [self.table(file.path, decisions) for file, decisions in zip(files, asked, strict=True)]
        for key in {file.options.key_column for file in files} - {None, ROW_ORDER}:
            if key and not any(table.find(key) is not None or key.isdecimal() for table in tables):
                raise UserError(
                    f"No node file has a column “{key}”. There are: {listed(tables[0].columns, 12)}."
                )
        for table, decisions in sorted(zip(tables, asked, strict=True), key=lambda pair: join_rank(pair[0])):
            joined = joined.with_table(table, decisions)
        return joined


def join_rank(table: Table) -> bool:
    """A bare list of labels goes first, so that the other files can be joined by them."""
    return table.width > 1


def read_partition(file: Path | str | NodeFile, network: Network) -> tuple[NDArray[Any], tuple[str, ...]]:
    """One group a node ("" where the file has none) from the columns node and group; and notes."""
    file = file if isinstance(file, NodeFile) else NodeFile(Path(file))
    decisions, joined = Decisions(file.options), Joined.of(network)
    table = joined.table(file.path, decisions)
    roles = Roles(table, decisions, "key", "group")
    group = roles.take("group", table.find(*GROUP_NAMES), table.width - 1 if table.width <= 2 else None)
    if group is None:
        raise UserError(f"{table.name} needs the columns node and group. It has: {listed(table.columns)}.")
    key = choose_key(roles, list(dict.fromkeys([network.labels, joined.ids])), is_complete=True)
    if key.place is None and table.width > 1 and not file.options.key_column:
        raise UserError(
            f"No column of {table.name} holds the network's labels ({listed(network.labels, 3)})."
        )
    notes = [*table.notes, *filter(None, [key.note])]
    rows = _rows(table, key.names, key.known, notes)
    return np.where(rows >= 0, table.text(group)[rows], ""), tuple(notes)


def _check_first_id(table: Table, key: Key) -> None:
    from_zero, from_one = set(map(str, range(len(key.known)))), set(numbered(len(key.known)))
    if (set(key.names), set(key.known)) in ((from_zero, from_one), (from_one, from_zero)):
        raise UserError(
            f"The ids in {table.name} count from {min(key.names)}, and the network's from {min(key.known)}. "
            "Number the nodes the same way in both."
        )


def _rows(table: Table, names: list[str], labels: Sequence[str], notes: list[str]) -> Ints:
    """The row of each node, or -1. Case is ignored where that leaves no doubt."""
    places: dict[str, int] = {}
    for row, name in enumerate(names):
        first = places.setdefault(name, row) if name else row
        if first != row and np.not_equal(*table.cells([first, row])).any():
            raise UserError(f"{table.name} lists “{name}” twice, with different details.")
    spare = set(places) - set(labels)
    spellings = Counter(map(loosely, (*spare, *labels)) if spare else ())
    loose = {loosely(name): places[name] for name in spare if spellings[loosely(name)] == 2}
    rows = np.array([places[label] if label in places else loose.get(loosely(label), -1) for label in labels])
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
