"""What a file holds, and which of several files describe the nodes of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.core.errors import UserError
from analysis.io.arrays import ArrayFile
from analysis.io.atlases import is_vertex_list
from analysis.io.networks.array_networks import matrix_names
from analysis.io.networks.edge_lists import has_fractions, named_ends
from analysis.io.networks.layouts import NODES, layout_of
from analysis.io.networks.matrices import is_numeric_from
from analysis.io.options import Decisions
from analysis.io.recordings.signals import holds_signals
from analysis.io.registry import Content, Kind, OpenFile, format_of
from analysis.io.tables.cells import is_word
from analysis.io.tables.table import Table
from analysis.io.tracks.reading import holds_tracks


@dataclass(frozen=True)
class Holding:
    """`kind` is None where nothing in the file says. `rows` are those of its table or matrix.

    A list whose columns have no names could give edges or describe nodes: it `is_bare`. It `has_repeats` if
    its first column does, which a node file's can't unless it holds coordinates. A table that `is_measured`
    has nothing but numbers, and no ids among them, as time series have.
    """

    kind: Kind | None
    layout: str | None = None
    rows: int = 0
    is_bare: bool = False
    has_repeats: bool = False
    is_measured: bool = False


def holding_of(file: OpenFile) -> Holding:
    """A file that can't be parsed holds nothing known. Reading it in earnest says what is wrong."""
    try:
        kind = format_of(file.path).kind
        return Holding(kind) if kind else _holding(file.content, file.decisions)
    except UserError:
        return Holding(None)


def _holding(content: Content, decisions: Decisions) -> Holding:
    assert isinstance(content, Table | ArrayFile)
    if holds_signals(content):
        return Holding("recording")
    if holds_tracks(content, Decisions(decisions.options)):
        return Holding("tracks")
    if isinstance(content, ArrayFile):
        arrays = content.arrays
        if names := matrix_names(content):
            shape = arrays[names[0]].shape
            is_tiny = len(arrays) == 1 and max(shape) <= 3
            return Holding("network", "matrix" if len(shape) == 2 else "stack", shape[1], is_tiny, is_tiny)
        if len(arrays) != 1 or any(array.ndim > 2 or array.shape[1:] > (4,) for array in arrays.values()):
            return Holding("network" if "Z" in arrays else None)
        content = Table.of_array(content.path.name, *arrays.values())
    rows = len(content)
    if is_vertex_list(content):
        return Holding("atlas", rows=rows)
    is_one_row = rows + content.has_header == 1 and content.width > 3
    layout = NODES if is_one_row and (not rows or all(map(is_word, content.head[0]))) else None
    layout = layout or (layout_of(content, decisions) if rows else None)
    if layout in (NODES, "positions"):
        return Holding("nodes", layout, rows)
    is_bare = (layout == "edges" and not named_ends(content)) or (layout == "matrix" and rows <= 3)
    is_bare = is_bare and not (decisions.options.layout or decisions.options.columns)
    has_repeats = is_bare and (layout == "matrix" or len(content.codes(0)[1]) < rows)
    is_measured = not layout and rows > 0 and has_fractions(content, (0, 0)) and is_numeric_from(content, 0)
    return Holding("network" if layout else None, layout, rows, is_bare, has_repeats, is_measured)


def describes_nodes(holdings: Sequence[Holding]) -> list[bool]:
    """For each of some files that came together, whether it describes the nodes of another."""
    sizes = {one.rows for one in holdings if one.layout in ("matrix", "stack") and not one.is_bare}
    is_network = [
        (one.kind == "network" and not one.is_bare)
        or ((one.has_repeats or one.is_measured) and one.rows not in sizes)
        for one in holdings
    ]
    # Failing those: lists, then files of doubtful layout, then positions, which can be linked by distance.
    for is_next in (
        lambda one: one.kind == "network",
        lambda one: one.kind is None,
        lambda one: one.layout == "positions",
    ):
        if not any(is_network):
            is_network = list(map(is_next, holdings))
    is_table = (one.kind in ("network", "nodes", "atlas", None) for one in holdings)
    return [any(is_network) and table and not own for table, own in zip(is_table, is_network, strict=True)]
