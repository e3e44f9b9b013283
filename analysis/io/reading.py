"""Reading a network from one file, or from several that belong together."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.anatomy.hemispheres import side_warnings
from analysis.anatomy.voxel_grids import grid_of
from analysis.core.errors import UserError
from analysis.core.network import Network, Origin
from analysis.core.notes import MEANING_ASSUMED, Note
from analysis.core.progress import report
from analysis.core.text import counted, listed
from analysis.io.arrays import ARRAY_ENDINGS, read_arrays
from analysis.io.draft import Draft, build
from analysis.io.files import ending, stem
from analysis.io.graphs import read_gexf, read_gml, read_graphml
from analysis.io.headers import end_columns, is_known_header, plain
from analysis.io.joins import join_nodes
from analysis.io.layouts import guess_layout, read_layout
from analysis.io.matrices import read_array_file, read_matrix_market
from analysis.io.native import check_incidence
from analysis.io.nifti import NIFTI_ENDING
from analysis.io.node_tables import read_brainnet_nodes, read_node_table
from analysis.io.options import DecisionNeeded, Decisions, ReadOptions
from analysis.io.pajek import read_pajek
from analysis.io.tables import TABLE_ENDINGS, read_table
from analysis.io.track_files import frame_of_table
from analysis.io.tractograms import TRACTOGRAM_ENDINGS, read_tractogram

Paths = Path | str | Sequence[Path | str]
Reader = Callable[[Path, Decisions], Draft | Network]
"""It gives a `Draft` to be checked and cleaned, or a finished `Network`."""
_DEFAULTS = ReadOptions()
_PAIRED_SHEETS = {"edges", "nodes"}
_FEWEST_VOXELS = 1_000


@dataclass(frozen=True)
class Reading:
    """A network, and how it was read.

    `decided` holds the options in effect, and `choices` the values of each option that bears on this file.
    `meaning_assumed` is true for a directed file that doesn't say what its edges mean, until the user does.
    """

    network: Network
    decided: ReadOptions
    choices: Mapping[str, Mapping[Any, str]]
    meaning_assumed: bool
    sample: str


def _read_table_file(path: Path, decisions: Decisions) -> Draft | Network:
    options = decisions.options
    try:
        table = read_table(path, sheet=options.variable, header=options.header, decimal=options.decimal)
    except DecisionNeeded as question:
        sheets = {plain(name): name for name in question.choices}
        if options.variable or not sheets.keys() >= _PAIRED_SHEETS:
            raise
        table = read_table(path, sheet=sheets["edges"], header=options.header, decimal=options.decimal)
    if len(table.sheets) > 1:
        decisions.record("variable", table.sheet, {name: name for name in table.sheets})
        decisions.notes.append(f"Read the sheet “{table.sheet}”.")
    decisions.record("header", table.has_header)
    return frame_of_table(table, decisions) or read_layout(table, decisions)


def _refuse_image(path: Path, _: Decisions) -> Network:
    raise UserError(
        f"{path.name} holds no edges. Give a label image together with the matrix of its regions."
    )


READERS: Mapping[str, Reader] = {
    **dict.fromkeys(TABLE_ENDINGS, _read_table_file),
    **dict.fromkeys(ARRAY_ENDINGS, read_array_file),
    ".mtx": read_matrix_market,
    ".graphml": read_graphml,
    ".gexf": read_gexf,
    ".gml": read_gml,
    ".net": read_pajek,
    ".edge": _read_table_file,
    ".node": lambda path, decisions: read_layout(read_brainnet_nodes(path), decisions),
    **dict.fromkeys(TRACTOGRAM_ENDINGS, read_tractogram),
    NIFTI_ENDING: _refuse_image,
}
READ_ENDINGS = (*READERS, ".gz")


def read(paths: Paths, options: ReadOptions = _DEFAULTS, *, nodes_file: Path | str | None = None) -> Reading:
    """Read a network. Of several paths, one holds the edges and the others describe its nodes.

    Raises `DecisionNeeded` where no default is safe: set the option that it names, and read again.
    """
    files = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, Path | str) else paths)))
    described = [] if nodes_file is None else [Path(nodes_file)]
    main = _network_file([file for file in files if file not in described] or files)
    companions = [file for file in dict.fromkeys(files + described) if file != main]
    report(f"Reading {main.name}")
    decisions = Decisions(options)
    found = _reader(main)(main, decisions)
    declared = found.meaning
    from_edge_list = isinstance(found, Draft) and not found.listed_nodes
    report("Checking the edges")
    network = _finished(found, decisions)
    if options.k and "k" not in decisions.decided and options.layout is None:
        decisions.notes.append("The file has edges of its own, so k was not used.")
    if options.frame and "frame" not in decisions.decided:
        raise UserError(f"{main.name} does not hold tracks (id, time, x, y), so it has no frames.")
    sheets = {plain(name) for name in decisions.choices.get("variable", ())}
    has_node_sheet = ending(main) == ".xlsx" and sheets >= _PAIRED_SHEETS
    if has_node_sheet and plain(decisions.decided["variable"]) == "edges":
        companions.append(main)
    tables = [
        read_node_table(file, network, options.decimal, from_edge_list=from_edge_list) for file in companions
    ]
    network = join_nodes(
        network.with_details(notes=tuple(decisions.notes)), tables, from_edge_list=from_edge_list
    )
    # Stacks of matrices come from PDC and DTF tools, whose edges are influences.
    usual = declared or ("drives" if decisions.decided.get("slice") else "follows")
    meaning = decisions.settle("meaning", usual) if network.directed else usual
    assumed = network.directed and declared is None and options.meaning is None
    if ending(main) in ARRAY_ENDINGS:
        check_incidence(network, main.name)
        network = _with_grid(network)
    notes = [*network.notes, *_isolated(network), *side_warnings(network)]
    if assumed:
        words = f"The file doesn't say what its edges mean. Assumed that A → B means A {meaning} B."
        notes.append(Note(words, MEANING_ASSUMED))
    decided = ReadOptions(**decisions.decided)
    in_effect = {name: value for name, value in asdict(decided).items() if value is not None}
    names = [file.name for file in dict.fromkeys([main, *companions])]
    network = network.with_details(
        name=stem(main),
        meaning=meaning,
        origin=Origin("file", {"files": names, "options": in_effect}),
        notes=tuple(dict.fromkeys(notes)),
    )
    return Reading(network, decided, decisions.choices, assumed, _sample(network))


def read_network(paths: Paths, *, nodes_file: Path | str | None = None, **options: Any) -> Network:
    """The `Network` in a file, or in several of which one holds the edges and the rest describe the nodes.

    `nodes_file` names a node file outright. `options` are the fields of `ReadOptions`, such as
    meaning="drives". Raises `DecisionNeeded`, which names an option, where the file leaves it in doubt.
    """
    return read(paths, ReadOptions(**options), nodes_file=nodes_file).network


def _reader(path: Path) -> Reader:
    if ending(path) in READERS:
        return READERS[ending(path)]
    if path.is_dir() or not re.fullmatch(r"\.[a-z]\w{0,7}", ending(path)):
        return _read_table_file  # SNAP and KONECT files often have no ending
    advice = (
        "Save it as .xlsx or .csv" if ending(path) in (".xls", ".ods") else f"Use {', '.join(READ_ENDINGS)}"
    )
    raise UserError(f"{path.name} ends in {ending(path)}, which is not a network format. {advice}.")


def _finished(found: Draft | Network, decisions: Decisions) -> Network:
    if isinstance(found, Draft):
        return build(found, decisions)
    direction = "directed" if found.directed else "undirected"
    if decisions.settle("direction", direction) != direction or (
        found.directed and decisions.settle("transpose", False)
    ):
        return build(Draft.of_network(found), decisions)
    return found


def _network_file(files: list[Path]) -> Path:
    if not files:
        raise UserError("No file was given.")
    if len(files) == 1:
        return files[0]
    scores = {file: _likeness(file) for file in files}
    best, second = sorted(files, key=scores.__getitem__, reverse=True)[:2]
    if scores[second] >= 4 or scores[second] == scores[best] > 1:
        raise UserError(
            f"Both {best.name} and {second.name} look like networks. Open one network at a time. "
            "If one describes the nodes, give it a header such as id, label, x, y."
        )
    return best


def _likeness(path: Path) -> int:
    """How surely the file holds edges: from 4 it is certain, and up to 1 it describes nodes."""
    if ending(path) in (".node", NIFTI_ENDING):
        return 1
    if ending(path) == ".npy":
        shape = next(iter(read_arrays(path).values())).shape
        if len(shape) < 2 or (len(shape) == 2 and shape[1] <= 3):
            return 2 + _hint(path) if len(shape) == 2 else 0
    if _reader(path) is not _read_table_file or ending(path) == ".edge":
        return 4
    if _hint(path) < 0:
        return 1 if re.search("pos|coord", path.name, re.IGNORECASE) else 0
    try:
        table = read_table(path)
    except UserError:
        return 2 + _hint(path)  # reading it in earnest will say what is wrong
    if table.has_header and end_columns(table.columns):
        return 4
    if len(table.columns) == 1 or not len(table):
        return 0
    layout = guess_layout(table)
    if layout == "matrix":
        return 4 if len(table) > 3 else 3
    if layout != "edges" or (table.has_header and is_known_header(table.columns)):
        return int(layout == "positions")
    return 3 if _hint(path) or len(set(table.text(0))) < len(table) else 2


def _hint(path: Path) -> int:
    """1 where the file's name speaks of edges, and -1 where it speaks of nodes."""
    name = stem(path).lower()
    edges = re.search("edge|link|matri|adj", name)
    nodes = re.search("node|label|position|coord|centroid|vertices|groups", name)
    return bool(edges) - bool(nodes)


def _with_grid(network: Network) -> Network:
    """A matrix saved with its voxels' positions, but without their grid."""
    may_be_voxels = not (network.grid or network.directed) and network.node_count >= _FEWEST_VOXELS
    if not may_be_voxels or not (grid := grid_of(network)):
        return network
    note = "Read as a voxel graph, as the nodes are neighbouring cells of a regular grid."
    return network.with_details(grid=grid, notes=(*network.notes, note))


def _isolated(network: Network) -> list[str]:
    linked = np.diff(network.adjacency.indptr) > 0
    linked[network.adjacency.indices] = True
    alone = [network.labels[node] for node in np.flatnonzero(~linked)]
    return [f"Kept {counted(len(alone), 'isolated node')}: {listed(alone)}."] if alone else []


def _sample(network: Network) -> str:
    matrix = network.adjacency
    if not matrix.nnz:
        return "There are no edges"
    source = network.labels[np.searchsorted(matrix.indptr, 0, side="right") - 1]
    verb = network.meaning if network.directed else "is linked with"
    return f"{source} {verb} {network.labels[matrix.indices[0]]}, weight {matrix.data[0]:g}"
