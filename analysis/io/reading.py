"""Reading a network from one file, or from several that belong together."""

from collections.abc import Sequence
from dataclasses import replace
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
from analysis.generators.voxels import Streamlines, visits, voxel_graph
from analysis.io.archives import unpacked
from analysis.io.arrays import ARRAY_ENDINGS, ArrayFile
from analysis.io.files import Paths, distinct_paths, ending, stem
from analysis.io.kinds import describes_nodes, holding_of
from analysis.io.networks.array_networks import read_array_network
from analysis.io.networks.draft import Draft, build
from analysis.io.networks.joins import Joined, NodeFile
from analysis.io.networks.layouts import read_layout
from analysis.io.options import Decisions, ReadOptions
from analysis.io.recordings.recording import Recording
from analysis.io.recordings.signals import holds_signals
from analysis.io.registry import Content, OpenFile, formats
from analysis.io.tables.table import Table
from analysis.io.tracks.reading import frame_network, holds_tracks, tracks_in_files
from analysis.io.tracks.tracks import Tracks

USUAL_VOXEL_MM = 2.0
_DEFAULTS = ReadOptions()
_FEWEST_VOXELS = 1_000


def read(
    paths: Paths,
    options: ReadOptions = _DEFAULTS,
    *,
    nodes_file: Path | str | Sequence[NodeFile] | None = None,
) -> Network:
    """Read a network. Of several files, one holds the edges and the others describe its nodes.

    A folder or a zip stands for the files in it. Raises `DecisionNeeded` where no default is safe: set the
    option that it names, and read again.
    """
    of_nodes = options.of_node_files()
    named = [NodeFile(Path(nodes_file), of_nodes)] if isinstance(nodes_file, Path | str) else nodes_file or []
    given = distinct_paths(paths)
    given = [path for path in given if path not in (file.path for file in named)] or given
    with unpacked(given) as found:
        mains, others = _mains_and_others(found, options)
        decisions = mains[0].decisions
        described = [
            *(NodeFile(path, of_nodes) for path in others),
            *(one for one in named if one.path not in found),
        ]
        joined = open_network(mains).with_files(described)
    sources = [main.path for main in mains] + others if found == given else given
    files = [*(NodeFile(path, of_nodes) for path in sources), *named]
    return finished(joined.network, decisions, files)


def read_network(paths: Paths, *, nodes_file: Path | str | None = None, **options: Any) -> Network:
    """The `Network` in a file, or in several of which one holds the edges and the rest describe the nodes.

    `paths` is a file, a list of files, a folder or a zip. The ending sets the format. `nodes_file` names a
    file of labels, positions or attributes outright. `options` are the fields of `ReadOptions`, such as
    meaning="drives", direction="undirected", negative="drop" or k=7. The network's `notes` say what was
    decided or changed. Where the file leaves a choice open, this raises `DecisionNeeded`, a `UserError`
    whose `option` is the one to set, to one of its `choices`.
    """
    return read(paths, ReadOptions(**options), nodes_file=nodes_file)


def open_network(files: Sequence[OpenFile]) -> Joined:
    """The network in one file, or in several of one animal's track each, ready for its node files."""
    main, decisions = files[0], files[0].decisions
    report(f"Reading {main.path.name}")
    found = _network_in(files)
    declared, is_complete = found.meaning, not isinstance(found, Draft) or found.listed_nodes
    report("Checking the edges")
    network = _built(found, decisions)
    options = decisions.options
    if options.links_positions and "rule" not in decisions.decided and options.layout is None:
        decisions.notes.append("The file has edges of its own, so k was not used.")
    if options.frame and "frame" not in decisions.decided:
        raise UserError(f"{main.path.name} does not hold tracks (id, time, x, y), so it has no frames.")
    # Stacks of matrices come from PDC and DTF tools, whose edges are influences.
    usual = declared or ("drives" if decisions.decided.get("slice") else "follows")
    meaning = decisions.settle("meaning", usual) if network.directed else usual
    if network.directed and declared is None and options.meaning is None:
        decisions.assumed["meaning"] = "The file doesn't say what an edge from A to B means."
    network = network.with_details(name=_name(main.path), meaning=meaning, notes=tuple(decisions.notes))
    joined = Joined(network, network.labels, is_complete)
    if decisions.node_sheet:
        sheet = ReadOptions(
            variable=decisions.node_sheet, decimal=options.decimal, key_column=options.key_column
        )
        return joined.with_files([NodeFile(main.path, sheet)])
    return joined


def finished(network: Network, decisions: Decisions, files: Sequence[NodeFile]) -> Network:
    """With the closing notes, and the origin that repeats the reading. The first of `files` has the edges."""
    if ending(files[0].path) in ARRAY_ENDINGS:
        network = _with_grid(network)
    notes = [*network.notes, *isolated_note(network), *side_warnings(network)]
    if "meaning" in decisions.assumed:
        words = f"The file doesn't say what its edges mean. Assumed that A → B means A {network.meaning} B."
        notes.append(Note(words, MEANING_ASSUMED))
    in_effect = {**decisions.decided, "columns": decisions.options.columns}
    origin = Origin("file", {"files": [], "options": in_effect})
    return network.with_details(origin=with_files(origin, files), notes=tuple(dict.fromkeys(notes)))


def with_files(origin: Origin, files: Sequence[NodeFile]) -> Origin:
    """The origin of a network that these files were read into as well."""
    if origin.kind != "file":
        return Origin()  # a recipe or a derivation no longer gives this network
    options = dict(origin.parameters["options"])
    for file in files:
        options["key_column"] = file.options.key_column or options.get("key_column")
        options["node_columns"] = file.options.columns or options.get("node_columns")
    names = list(dict.fromkeys([*origin.parameters["files"], *(file.path.name for file in files)]))
    in_effect = {name: value for name, value in options.items() if value is not None}
    return Origin("file", {"files": names, "options": in_effect})


def _name(path: Path) -> str:
    """KONECT calls a network's file out.NAME."""
    is_konect = stem(path) == "out" and not any(ending(path) in one.endings for one in formats())
    return (ending(path)[1:] if is_konect else "") or stem(path)


def _mains_and_others(paths: list[Path], options: ReadOptions) -> tuple[list[OpenFile], list[Path]]:
    """The files with the edges or the tracks, and those that describe the nodes."""
    if len(paths) == 1:
        return [OpenFile(paths[0], Decisions(options))], []
    # The answers about a table's shape are for the one with the edges, so they can't help to find it.
    for_all = ReadOptions(decimal=options.decimal)
    files = [OpenFile(path, Decisions(for_all)) for path in paths]
    holdings = list(map(holding_of, files))
    kinds = {
        file: one.kind
        for file, one, flag in zip(files, holdings, describes_nodes(holdings), strict=True)
        if not flag
    }
    mains = list(kinds)
    if len(mains) > 1 and set(kinds.values()) != {"tracks"}:
        raise UserError(
            f"Both {mains[0].path.name} and {mains[1].path.name} could hold a network. Open one network at "
            "a time. If one describes the nodes, name it as the node file, or give it a header such as "
            "id, label."
        )
    others = [file.path for file in files if file not in mains]
    if not _parse_alike(options, for_all):
        return [OpenFile(file.path, Decisions(options)) for file in mains], others
    for file in mains:
        file.decisions.options = options
    return mains, others


def _parse_alike(options: ReadOptions, other: ReadOptions) -> bool:
    """Whether they differ only in what is settled once a file is parsed."""
    return replace(options, direction=None, meaning=None, transpose=None, negative=None, k=None) == other


def _network_in(files: Sequence[OpenFile]) -> Draft | Network:
    decisions, name = files[0].decisions, files[0].path.name
    content: Content = files[0].content
    is_recording, is_tracks = isinstance(content, Recording), isinstance(content, Tracks)
    if isinstance(content, Table | ArrayFile):
        is_recording = not decisions.options.layout and holds_signals(content)
        is_tracks = not is_recording and holds_tracks(content, decisions)
    if is_recording:
        raise UserError(f"{name} is a recording of signals, whose connectivity has to be estimated first.")
    if is_tracks:
        return frame_network(tracks_in_files(files), decisions)
    assert not isinstance(content, Recording | Tracks)
    files[0].release()
    if isinstance(content, Streamlines):
        return _traced(content, decisions)
    if isinstance(content, ArrayFile):
        return read_array_network(content, decisions)
    return read_layout(content, decisions) if isinstance(content, Table) else content


def _traced(streamlines: Streamlines, decisions: Decisions) -> Network:
    side = decisions.settle("voxel_size", USUAL_VOXEL_MM, {})
    decisions.notes.append(
        f"Traced {counted(streamlines.counts.size, 'streamline')} through voxels of {side:g} mm. "
        "An edge's weight is the number of streamlines that pass through both of its voxels."
    )
    network = voxel_graph(visits(streamlines, side))
    decisions.notes += network.notes
    return network


def _built(found: Draft | Network, decisions: Decisions) -> Network:
    if isinstance(found, Draft):
        return build(found, decisions)
    direction = "directed" if found.directed else "undirected"
    is_changed = decisions.settle("direction", direction) != direction
    if is_changed or (found.directed and decisions.settle("transpose", False)):
        return build(Draft.of_network(found), decisions)
    return found


def _with_grid(network: Network) -> Network:
    """A matrix saved with its voxels' positions, but without their grid."""
    may_be_voxels = not (network.grid or network.directed) and network.node_count >= _FEWEST_VOXELS
    if not may_be_voxels or not (grid := grid_of(network)):
        return network
    note = "Read as a voxel graph, as the nodes are neighbouring cells of a regular grid."
    return network.with_details(grid=grid, notes=(*network.notes, note))


def isolated_note(network: Network) -> list[str]:
    linked = np.diff(network.adjacency.indptr) > 0
    linked[network.adjacency.indices] = True
    alone = [network.labels[node] for node in np.flatnonzero(~linked)]
    return [f"Kept {counted(len(alone), 'isolated node')}: {listed(alone)}."] if alone else []


def sample_edge(network: Network) -> str:
    """One edge in words, so that a user can check its direction."""
    matrix = network.adjacency
    if not matrix.nnz:
        return "There are no edges"
    source = network.labels[np.searchsorted(matrix.indptr, 0, side="right") - 1]
    verb = network.meaning if network.directed else "is linked with"
    return f"{source} {verb} {network.labels[matrix.indices[0]]}, weight {matrix.data[0]:g}"
