"""Bringing what version 0.1 stored up to date. Each step does nothing the second time."""

import pickle
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from analysis.cohorts.names import level_order
from analysis.cohorts.table import CONDITION, INCLUDED, NO, SUBJECT, cohort_table
from analysis.core.versions import digest
from analysis.workspace.answers import NODES, USE, answers_of, scans_of, store_answers
from analysis.workspace.cohorts import store_edits
from analysis.workspace.drops import COHORT, NETWORK
from analysis.workspace.selections import current_selection_key, select
from analysis.workspace.store import Workspace
from analysis.workspace.uploads import Upload

_FIRST_RELEASE_VIEWS = {
    "tracks": ("/flock", "file", "track_columns variable decimal"),
    "features": ("/studies", "table", "variable header decimal"),
    "scans": (
        "/compare",
        "cohort",
        "layout header direction meaning transpose negative variable slice weight_column decimal "
        "similar_names voxel_size",
    ),
}
"""For each kind of upload: the page whose view held the answers, the setting that named it, and which."""
_FIRST_RELEASE_NODE_FILE = re.compile(
    r"(?i)\.(node|nii)(\.gz)?$"
    r"|^(?!.*(sub|participant|patient)).*(centroid|coord|position|nodes|labels|regions)"
)


def migrate_settings(workspace: Workspace) -> None:
    _migrate_answers(workspace)
    _migrate_edits(workspace)


def migrate_selection(workspace: Workspace) -> None:
    """Version 0.1.0 kept the current selection as a bare pickle, with no checksum before it."""
    if (key := current_selection_key(workspace)) and key not in workspace.results:
        with suppress(Exception):  # it is gone or damaged, and unpickling can fail in any way
            select(workspace, pickle.loads((workspace.results.folder / f"{key}.result").read_bytes()))


def _migrate_answers(workspace: Workspace) -> None:
    """Version 0.1 kept the answers with the page that had asked, and knew a node file by its name."""
    settings = workspace.settings()
    for upload in workspace.uploads.all():
        if f"answers {upload.key}" not in settings:
            answers = {name: _first_release_answers(settings, upload, name) for name in upload.names}
            if any(answers.values()):
                store_answers(workspace, upload.key, answers)


def _first_release_answers(settings: Mapping[str, Any], upload: Upload, name: str) -> dict[str, Any]:
    if upload.kind == "eeg":
        return settings.get("eeg answers", {}).get(digest(upload.key, name)[:12], {})
    if upload.kind == "scans" and _FIRST_RELEASE_NODE_FILE.search(name):
        return {USE: NODES}
    page, chosen, options = _FIRST_RELEASE_VIEWS.get(upload.kind, ("", "", ""))
    view = settings.get(f"view {page}", {})
    view = {"variable": view.get("sheet"), **view} if view.get(chosen) == upload.key else {}
    return {option: view[option] for option in options.split() if view.get(option)}


def _migrate_edits(workspace: Workspace) -> None:
    """Version 0.1 kept a subject and a role for each edited file: "1", "2", "node file" or "not used"."""
    settings = workspace.settings()
    for upload in workspace.uploads.all(COHORT):
        key, edits = upload.key, dict[str, dict[str, str]]()
        old = {file: own for file, own in settings.get(f"cohort {key}", {}).items() if file in upload.names}
        if not old or f"table {key}" in settings:
            continue
        answers = answers_of(workspace, key)
        if scans := list(scans_of(workspace, key)):
            # The others' roles were their places among their subject's scans.
            guessed = cohort_table(scans)
            rows = list(zip(guessed.files, guessed[SUBJECT], guessed[CONDITION], strict=True))
            for file, subject, condition in rows:
                own = [one for _, whose, one in rows if whose == subject]
                place = sorted(own, key=level_order).index(condition)
                edits[file] = {CONDITION: str(place + 1)} | ({INCLUDED: NO} if place > 1 else {})
        for file, (subject, role) in old.items():
            answers[file] = answers.get(file, {}) | {USE: NODES if role == "node file" else NETWORK}
            edits[file] = {SUBJECT: subject} | ({CONDITION: role} if role.isdecimal() else {INCLUDED: NO})
        store_answers(workspace, key, answers)
        store_edits(workspace, key, edits)
