"""One dropped file, read as what it is used as: its summary, or its question, or its refusal."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from scipy import sparse

from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.eeg.options import FileOptions
from analysis.eeg.sources import open_eeg
from analysis.generators.voxels import Streamlines
from analysis.io.files import ending
from analysis.io.kinds import Holding
from analysis.io.networks.joins import Joined
from analysis.io.options import DecisionNeeded, Decisions
from analysis.io.reading import isolated_note, open_network, sample_edge
from analysis.io.registry import OpenFile
from analysis.io.tables.reading import table_in
from analysis.io.tables.roles import Roles
from analysis.io.tracks.reading import tracks_of
from analysis.workspace.answers import NODES, TABLE, USE
from analysis.workspace.drops import ATLAS, EEG, NETWORK, PROJECT, TRACKS, UNUSED
from analysis.workspace.project import project_summary


@dataclass(eq=False)
class Item:
    """`is_kept` says that the file is in the workspace already.

    A network is `joined` until it is finished, and has its `edges` there only if it is the drop's one
    network. A node file lists those that it has `described`, or `is_waiting` for one that has a question.
    `animals` counts those of tracks.
    """

    path: Path
    use: str
    holding: Holding
    decisions: Decisions[FileOptions]
    is_kept: bool = False
    summary: str = ""
    sample: str = ""
    notes: list[str] = field(default_factory=list)
    problem: UserError | None = None
    joined: Joined | None = None
    edges: int = 0
    described: list[str] = field(default_factory=list)
    animals: int = 0
    is_waiting: bool = False

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def questions(self) -> dict[str, str]:
        """By option. A page also asks what a command would assume."""
        if isinstance(self.problem, DecisionNeeded):
            return {self.problem.option: str(self.problem)}
        return {} if self.problem else self.decisions.assumed

    @property
    def is_ready(self) -> bool:
        return self.use != UNUSED and not self.problem and not self.questions

    @property
    def family(self) -> Hashable:
        """Equal for files of one shape, which share all their answers."""
        excerpt, layout = self.decisions.excerpt, self.holding.layout
        is_named = excerpt and excerpt.has_header and layout not in ("matrix", "series")
        shape = excerpt and (tuple(excerpt.columns) if is_named else min(excerpt.width, 5))
        return self.name if self.use == NODES else (self.use, ending(self.path), layout, shape)

    @property
    def answers(self) -> dict[str, Any]:
        """What repeats this reading."""
        given = {name: value for name, value in vars(self.decisions.options).items() if value is not None}
        return given | {USE: self.use}


def read_item(item: Item, file: OpenFile, shared: Mapping[str, Any], *, is_alone: bool) -> Item:
    """A question that the user has answered for another file is not put again."""
    while True:
        try:
            _READERS[item.use](item, file, is_alone)
        except UserError as problem:
            item.problem = problem.with_traceback(None)
        option = next((name for name in item.questions if _settles(item, name, shared.get(name))), None)
        if option is None:
            return item
        decisions = Decisions(replace(item.decisions.options, **{option: shared[option]}))
        item = Item(item.path, item.use, item.holding, decisions, item.is_kept)
        file = OpenFile(item.path, decisions)


def _settles(item: Item, option: str, answer: Any) -> bool:
    choices = item.problem.choices if isinstance(item.problem, DecisionNeeded) else None
    is_open = getattr(item.decisions.options, option) is None
    return is_open and answer is not None and (not choices or answer in choices)


def _read_network(item: Item, file: OpenFile, is_alone: bool) -> None:
    if not is_alone and isinstance(content := file.content, Streamlines):
        item.summary = counted(content.counts.size, "streamline")  # tracing a cohort takes minutes
        item.notes = item.decisions.notes
        return
    joined = open_network([file])
    network = joined.network
    item.edges, item.sample = network.edge_count, sample_edge(network)
    bare = replace(network, adjacency=sparse.csr_array(network.adjacency.shape), incidence=None)
    item.joined = joined if is_alone else replace(joined, network=bare)
    if not is_alone:
        item.notes = isolated_note(network)


def _read_eeg(item: Item, file: OpenFile, _: bool) -> None:
    found = open_eeg(file)
    item.summary, item.notes = found.summary(), list(found.notes)
    item.sample = listed(found.channels, 12)


def _read_tracks(item: Item, file: OpenFile, _: bool) -> None:
    tracks = tracks_of(file)
    item.summary, item.notes, item.animals = tracks.summary(), list(tracks.notes), len(tracks.labels)
    item.sample = listed(tracks.labels, 12)


def _read_table(item: Item, file: OpenFile, _: bool) -> None:
    table = table_in(file.content, item.name)
    Roles(table, item.decisions, "key", "group")
    item.summary = f"{counted(len(table), 'row')}, {counted(table.width, 'column')}"
    item.notes = [*item.decisions.notes, *table.notes]


def _read_atlas(item: Item, _file: OpenFile, _: bool) -> None:
    if item.holding.kind != "atlas":
        raise UserError(f"{item.name} is not a label image, an .annot file or a list of vertex labels.")


def _read_project(item: Item, _file: OpenFile, _: bool) -> None:
    item.summary = project_summary(item.path)
    item.notes = ["Opening it adds to what you have here."]


def _wait(_item: Item, _file: OpenFile, _: bool) -> None:
    """A node file is read against its networks, once those are."""


_READERS = {
    NETWORK: _read_network,
    EEG: _read_eeg,
    TRACKS: _read_tracks,
    TABLE: _read_table,
    ATLAS: _read_atlas,
    PROJECT: _read_project,
    NODES: _wait,
    UNUSED: _wait,
}
