"""Bringing networks into a workspace. These run as tasks."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from analysis.io import DecisionNeeded, Reading, ReadOptions, read
from analysis.workspace.store import Entry, Workspace


@dataclass(frozen=True)
class Question:
    """What must be answered before the files can be read."""

    message: str
    option: str
    choices: dict[str, str]


@dataclass(frozen=True)
class KeptAgain(Entry):
    """The entry of a network that was in the workspace already."""

    former_name: str


def preview(paths: Sequence[Path], options: ReadOptions) -> Reading | Question:
    try:
        return read(paths, options)
    except DecisionNeeded as question:
        return Question(str(question), question.option, question.choices)


def keep_reading(workspace: Workspace, upload: str, reading: Reading, name: str) -> Entry:
    """Store what the preview showed, and remove the files. A `name` also renames one that is kept already."""
    network = reading.network.with_details(name=name.strip()[:200] or reading.network.name)
    before = workspace.entry(network.fingerprint)
    entry = workspace.add(network)
    if name.strip():
        entry = workspace.rename(entry.reference, name)
    workspace.uploads.remove(upload)
    return KeptAgain(**asdict(entry), former_name=before.name) if before else entry


def keep_generated(workspace: Workspace, recipe: str) -> Entry:
    return workspace.add(workspace.network(recipe), recipe)
