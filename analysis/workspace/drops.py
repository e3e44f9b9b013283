"""Files that the user has dropped, what they have said about them so far, and what each file is used as."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.cohorts.files import participants_in
from analysis.io.atlases import ANNOT_ENDING
from analysis.io.features import CLASS_NAMES
from analysis.io.files import ending
from analysis.io.kinds import Holding, describes_nodes
from analysis.io.registry import OpenFile
from analysis.io.tables.names import plain
from analysis.workspace.answers import NODES, TABLE, USE, Answers

NETWORK, EEG, TRACKS, ATLAS, PROJECT, UNUSED = "network", "eeg", "tracks", "atlas", "project", "unused"
USES = {
    NETWORK: "A network",
    NODES: "Names, positions or attributes of nodes",
    EEG: "An EEG recording, or its matrices",
    TRACKS: "Tracks of animals",
    TABLE: "A table of participants, features or groups",
    ATLAS: "A brain atlas",
    PROJECT: "A project",
    UNUSED: "Nothing: leave it out",
}
COHORT, SEPARATE = "scans", "separate"
"""How several networks are kept. The first is also the kind of the upload that holds them."""
DESCRIBES, EVERY_NETWORK = "describes", "*"
NOTHING = "nothing"
"""The target of files that are kept by themselves."""
OWN_OPTIONS = (USE, DESCRIBES, "layout", "separator", "first_line", "header", "columns", "key_column")
"""Answers that hold only for files of one shape. The rest also settle the same question about any other."""
_DEPENDENT = {
    "variable": ("slice", "slices", "first_frequency", "last_frequency", "columns"),
    "separator": ("columns",),
    USE: ("columns", "layout"),
}


@dataclass(frozen=True)
class Drop:
    """`upload` is the key of files that wait, or of kept ones whose reading is being changed.

    `wanted` is the kind of upload that the page takes, and `network` and `cohort` are those that it shows.
    `target` is the reference or key of what the files are added to. It and `keep_as` are None until the user
    chooses. `shared` are the answers that go to any file that would ask the same question. `added` is the key
    of the latest files to have joined those that wait, which tells the drop from what it was before.
    """

    upload: str
    wanted: str = ""
    network: str = ""
    target: str | None = None
    keep_as: str | None = None
    answers: Answers = field(default_factory=dict)
    shared: dict[str, Any] = field(default_factory=dict)
    added: str = ""
    cohort: str = ""

    def answered(self, names: Sequence[str], option: str, value: Any, *, share: bool) -> "Drop":
        """With an answer for these files. Those that depended on the one before are forgotten."""

        def changed(own: dict[str, Any]) -> dict[str, Any]:
            kept = {name: old for name, old in own.items() if name not in _DEPENDENT.get(option, ())}
            return kept | {option: value}

        answers = self.answers | {name: changed(self.answers.get(name, {})) for name in names}
        is_shared = share and option not in OWN_OPTIONS
        return replace(self, answers=answers, shared=changed(self.shared) if is_shared else self.shared)


def usual_uses(files: Sequence[OpenFile], holdings: Sequence[Holding], wanted: str) -> list[str]:
    """What each file is taken for until the user says. The page decides only what the file leaves open."""
    has_recordings = any(holding.kind == "recording" for holding in holdings)
    uses, names = [], [file.path.name for file in files]
    for file, holding, is_nodes in zip(files, holdings, describes_nodes(holdings), strict=True):
        kind, excerpt = holding.kind, file.decisions.excerpt
        is_open = kind is None or holding.is_bare or holding.layout == "positions"
        has_classes = excerpt is not None and bool(set(map(plain, excerpt.columns)).intersection(CLASS_NAMES))
        if kind in ("project", "recording", "tracks"):
            use = {"project": PROJECT, "recording": EEG, "tracks": TRACKS}[kind]
        elif participants_in(file, holding, [name for name in names if name != file.path.name]) or (
            has_recordings and excerpt and kind != "network" and not is_nodes and not holding.is_measured
        ):
            use = TABLE
        elif wanted == NODES and (kind != "network" or holding.is_bare):
            use = NODES
        elif wanted == EEG and (is_open or (kind == "network" and holding.layout)):
            use = EEG
        elif wanted == TRACKS and is_open:
            use = TRACKS
        elif wanted in (TABLE, "partition") and excerpt and (is_open or kind == "nodes"):
            use = TABLE
        elif is_nodes and ending(file.path) != ANNOT_ENDING:
            use = NODES
        elif kind == "atlas":
            use = ATLAS
        else:
            use = TABLE if (kind is None and has_classes) or (kind == "nodes" and not is_open) else NETWORK
        uses.append(use)
    return uses
