"""Bringing networks into a workspace. These run as tasks."""

from dataclasses import dataclass

from analysis.formats import DecisionNeeded, Reading, ReadOptions, read
from analysis.workspace.store import Entry, Workspace


@dataclass(frozen=True)
class Question:
    """What must be answered before the files can be read."""

    message: str
    option: str
    choices: dict[str, str]


def preview(workspace: Workspace, upload: str, options: ReadOptions) -> Reading | Question:
    try:
        return read(workspace.uploads[upload].paths, options)
    except DecisionNeeded as question:
        return Question(str(question), question.option, question.choices)


def keep_reading(workspace: Workspace, upload: str, reading: Reading, name: str) -> Entry:
    """Store what the preview showed. The files themselves are then no longer needed."""
    entry = workspace.add(reading.network.with_details(name=name.strip()[:200] or reading.network.name))
    workspace.uploads.remove(upload)
    return entry


def keep_generated(workspace: Workspace, recipe: str) -> Entry:
    return workspace.add(workspace.network(recipe), recipe)
