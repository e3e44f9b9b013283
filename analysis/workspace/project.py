"""A whole workspace as one file: a zip archive with a JSON manifest, and no pickle.

Results are left out. They are computed again from the networks and settings.
"""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Any

from analysis.core.cache import checked_key, current_lineage
from analysis.core.errors import UserError
from analysis.core.files import UNFINISHED, replacing
from analysis.core.limits import MAX_UNPACKED_BYTES
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.io import native
from analysis.io.formats.projects import KIND, MANIFEST
from analysis.workspace.migrations import migrate_settings
from analysis.workspace.selections import current_selection_key, restore_selection, selection_record
from analysis.workspace.settings import sound_settings
from analysis.workspace.store import Entry, Workspace, network_key

FORMAT = 1
MOST_MANIFEST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Opened:
    networks: int
    files: int

    def __str__(self) -> str:
        return f"{counted(self.networks, 'network')} and {counted(self.files, 'other file')}"


def save_project(workspace: Workspace, file: IO[bytes]) -> None:
    """Write all that is undamaged in the workspace to `file`."""
    entries = [entry for entry in workspace.entries() if workspace.verify(entry.reference)]
    uploads = [upload for upload in workspace.uploads.all() if upload.kind != "project"]
    current_lineage().sources.update([network_key(e.reference) for e in entries], [u.key for u in uploads])
    manifest = {
        "kind": KIND,
        "format": FORMAT,
        "networks": [asdict(entry) for entry in entries],
        "uploads": [
            {"key": upload.key, "kind": upload.kind, "names": upload.names, "name": upload.name}
            for upload in uploads
        ],
        "settings": {name: view for name, view in workspace.settings().items() if isinstance(view, dict)},
        "selection": selection_record(workspace, current_selection_key(workspace)),
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for place, entry in enumerate(entries):
            report("Saving the networks", place / len(entries))
            archive.write(workspace.network_path(entry.reference), f"networks/{place}.npz")
        for place, upload in enumerate(uploads):
            for number, path in enumerate(upload.paths):
                archive.write(path, f"uploads/{place}/{number}")
        # Better to hear it now than on the day that the file is needed.
        _check_unpacked_size(archive)


def open_project(workspace: Workspace, path: Path) -> Opened:
    """Add a project to the workspace. All of it is unpacked and checked before anything is added."""
    workspace.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(UNFINISHED, dir=workspace.folder) as folder, ExitStack() as stack:
        staging = Workspace(Path(folder))
        with _opened(path) as (archive, manifest):
            stack.enter_context(workspace.room_for(_check_unpacked_size(archive)))
            _unpack(archive, manifest, staging)
        opened = _merge(staging, workspace)
        restore_selection(workspace, manifest["selection"])
        return opened


def project_summary(path: Path) -> str:
    with _opened(path) as (_, manifest):
        files = sum(len(upload["names"]) for upload in manifest["uploads"])
        return f"A project of {Opened(len(manifest['networks']), files)}"


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive, _manifest(archive, path.name)
    except UserError as refusal:
        raise UserError(f"{refusal} Your current work is untouched.") from None
    except _DAMAGE as error:
        raise UserError(
            f"{path.name} is damaged, or is not an Eigenscope project. Your current work is untouched."
        ) from error


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
)


def _check_unpacked_size(archive: zipfile.ZipFile) -> int:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**30
        raise UserError(f"The project holds {size / 2**30:,.1f} GB, past the limit of {limit} GB.")
    return size


def _manifest(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(MOST_MANIFEST_BYTES))
    if manifest["kind"] != KIND or manifest["format"] < 1:
        raise ValueError("not a project")
    if manifest["format"] > FORMAT:
        raise UserError(
            f"{name} has project format {manifest['format']}, and this Eigenscope reads up to {FORMAT}. "
            "Upgrade Eigenscope to open it."
        )
    return manifest


def _unpack(archive: zipfile.ZipFile, manifest: dict[str, Any], staging: Workspace) -> None:
    """Members are fetched by names that we make, so no name in the archive becomes a path."""
    for place, listed in enumerate(manifest["networks"]):
        report("Checking the networks", place / len(manifest["networks"]))
        path = staging.network_path(listed["reference"])
        with archive.open(f"networks/{place}.npz") as source, replacing(path) as target:
            shutil.copyfileobj(source, target)
        network = native.load(path)
        native.check_incidence(network, str(listed["name"]))
        entry = Entry.of(network, listed["reference"])
        staging.list_entry(replace(entry, name=str(listed["name"]), added=float(listed["added"])))
    for place, listed in enumerate(manifest["uploads"]):
        for number, name in enumerate(listed["names"]):
            with archive.open(f"uploads/{place}/{number}") as source:
                staging.uploads.receive(checked_key(listed["key"]), name, source)
        staging.uploads.finish(listed["key"], str(listed["kind"]), str(listed.get("name", "")))
    if sound_settings(manifest["settings"]) != manifest["settings"]:
        raise ValueError("the settings have the wrong shape")
    staging.remember(**manifest["settings"])
    migrate_settings(staging)
    restore_selection(staging, manifest["selection"])


def _merge(staging: Workspace, workspace: Workspace) -> Opened:
    """Networks and files that the workspace has already stay, unless damaged. The project's settings win."""
    entries, uploads = staging.entries(), staging.uploads.all()
    for entry in entries:
        if not (workspace.verify(entry.reference) and workspace.entry(entry.reference)):
            target = workspace.network_path(entry.reference)
            target.parent.mkdir(exist_ok=True)
            staging.network_path(entry.reference).replace(target)
            workspace.verify(entry.reference)
            workspace.list_entry(entry)
    damaged = workspace.uploads.damaged()
    for upload in uploads:
        if upload.key in damaged:
            workspace.uploads.remove(upload.key)
        workspace.uploads.abandon(upload.key)
        target = workspace.uploads.folder / upload.key
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            (staging.uploads.folder / upload.key).rename(target)
    current = workspace.settings()
    groups = {name: group for name, group in staging.settings().items() if isinstance(group, dict)}
    workspace.remember(**{name: current.get(name, {}) | group for name, group in groups.items()})
    return Opened(len(entries), sum(len(upload.paths) for upload in uploads))
