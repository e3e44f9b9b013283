"""The user's answers about the files of an upload. They are settings, so a project holds them too."""

from pathlib import Path
from typing import Any, TypeAlias

from analysis.brain.scans import Scan
from analysis.io import ReadOptions
from analysis.io.networks.joins import NodeFile
from analysis.workspace.store import Workspace

Answers: TypeAlias = dict[str, dict[str, Any]]
"""For each file's name, the values of its reading options and of `USE`."""
USE, NODES, TABLE = "use", "nodes", "features"


def answers_of(workspace: Workspace, key: str) -> Answers:
    return workspace.settings().get(f"answers {key}", {})


def store_answers(workspace: Workspace, key: str, answers: Answers) -> None:
    workspace.remember(**{f"answers {key}": answers})


def answered_files(workspace: Workspace, key: str) -> dict[Path, dict[str, Any]]:
    """Each file of an upload, with the answers about it."""
    answers = answers_of(workspace, key)
    return {path: answers.get(path.name, {}) for path in workspace.uploads[key].paths}


def data_files(workspace: Workspace, key: str) -> dict[Path, dict[str, Any]]:
    """As `answered_files`, without the participants tables that are kept with a cohort."""
    files = answered_files(workspace, key)
    return {path: own for path, own in files.items() if own.get(USE) != TABLE} or files


def scans_of(workspace: Workspace, key: str) -> dict[str, Scan]:
    """A cohort's scans by name, each with all its node files."""
    files = {path: ReadOptions.from_mapping(own) for path, own in data_files(workspace, key).items()}
    names = [name for name, own in answers_of(workspace, key).items() if own.get(USE) == NODES]
    described = tuple(NodeFile(path, options) for path, options in files.items() if path.name in names)
    return {
        path.name: Scan(path, path.name, options, described)
        for path, options in files.items()
        if path.name not in names
    }
