"""One user's networks, uploads, settings and cached results, in one folder."""

import json
import re
import secrets
import shutil
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from analysis.core import memory
from analysis.core.cache import CACHE_BYTES, KEY, Cache, checked_key, current_lineage
from analysis.core.errors import UserError
from analysis.core.files import UNFINISHED, FileVersion, folder_bytes, read_json, replacing, write_json
from analysis.core.network import Network
from analysis.core.text import listed
from analysis.core.versions import code_version, digest
from analysis.derivation.history import LONGEST_NAME, history_of
from analysis.generators.examples import build, is_recipe, recipe_title
from analysis.io import native
from analysis.workspace.settings import sound_settings
from analysis.workspace.uploads import Uploads

CHECKED_AT_A_GLANCE_BYTES = 4 * 2**20
_DAMAGED = "That network is damaged. Upload its file again to repair it, or remove it on the Data page."


@dataclass(frozen=True)
class Entry:
    """A stored network. `reference` is its recipe if it was generated, and its fingerprint otherwise."""

    reference: str
    name: str
    summary: str
    nodes: int
    edges: int
    added: float

    @classmethod
    def of(cls, network: Network, reference: str) -> "Entry":
        summary = ". ".join([network.summary(), *(step.sentence for step in history_of(network).steps[-1:])])
        return cls(reference, network.name, summary, network.node_count, network.edge_count, time.time())


_ENTRY = TypeAdapter(Entry)


@dataclass(frozen=True)
class Damage:
    """Something stored that can't be read. It stays, out of use, until the user removes or replaces it."""

    kind: Literal["network", "upload", "settings"]
    key: str
    name: str


def network_key(reference: str) -> str:
    """What the network with this reference is called on disk, and in the lineage of results."""
    return digest(reference) if is_recipe(reference) else checked_key(reference)


@dataclass(frozen=True)
class Workspace:
    """`most_bytes`, if set, limits what the user keeps. The cache has its own cap.

    `examples` is a folder of results that were computed ahead, and that this workspace may read.
    """

    folder: Path
    most_bytes: int | None = None
    cache_bytes: int = CACHE_BYTES
    examples: Path | None = field(default=None, compare=False)

    @property
    def results(self) -> Cache:
        return Cache(self.folder / "cache", self.cache_bytes, fallback=self.examples)

    @property
    def uploads(self) -> Uploads:
        return Uploads(self.folder / "uploads", self._remove_derived)

    def check_room(self, more_bytes: int) -> None:
        """Refuse if `more_bytes` would not fit the quota."""
        if self.most_bytes is None:
            return
        used = folder_bytes(self.folder / "networks") + folder_bytes(self.uploads.folder)
        if used + more_bytes > self.most_bytes:
            raise UserError(
                f"That needs {more_bytes / 2**20:,.1f} MB, and you use {used / 2**20:,.1f} MB of the "
                f"{self.most_bytes / 2**20:,.0f} MB that this server gives you. Delete something first."
            )

    @contextmanager
    def room_for(self, more_bytes: int) -> Iterator[None]:
        """Write `more_bytes` inside the block. Writers under a quota take turns, so that it holds."""
        if self.most_bytes is None:
            yield
            return
        with self._lock("quota"):
            self.check_room(more_bytes)
            yield

    def add(self, network: Network, recipe: str | None = None) -> Entry:
        """Keep a network, and give its entry. One that is kept already keeps its name, and is repaired."""
        reference = recipe or network.fingerprint
        path = self.network_path(reference)
        current_lineage().sources.add(path.stem)
        if not self.verify(reference):
            path.unlink(missing_ok=True)
            with self.room_for(12 * network.adjacency.nnz), replacing(path) as file:
                native.save(network, file)
                file.flush()
                self.check_room(0)  # labels and attributes count too
            path.with_suffix(".damaged").unlink(missing_ok=True)
        return self.list_entry(self._listed(reference) or Entry.of(network, reference))

    def list_entry(self, entry: Entry) -> Entry:
        """Written last: a network whose file was interrupted is never listed."""
        write_json(self.network_path(entry.reference).with_suffix(".json"), asdict(entry))
        return entry

    def entries(self) -> list[Entry]:
        """The networks that are not known to be damaged, newest first."""
        return sorted(filter(None, map(self.entry, self._network_keys())), key=lambda entry: -entry.added)

    def entry(self, reference: str) -> Entry | None:
        """None if the network is not kept, or is known to be damaged."""
        path = self.network_path(reference)
        is_usable = zipfile.is_zipfile(path) and not path.with_suffix(".damaged").exists()
        return self._listed(reference) if is_usable else None

    def verify(self, reference: str) -> bool:
        """Whether the network's whole file can be read. If not, it is known to be damaged from now on."""
        path = self.network_path(reference)
        if not path.is_file():
            return False
        is_sound, mark = _is_readable(FileVersion.of(path)), path.with_suffix(".damaged")
        with suppress(OSError):
            if is_sound:
                mark.unlink(missing_ok=True)
            else:
                mark.touch()
        return is_sound

    def holds(self, key: str) -> bool:
        """Whether a network or an upload is stored under this key."""
        return self.network_path(key).exists() or (self.uploads.folder / key / "upload.json").exists()

    def rename(self, reference: str, name: str) -> Entry:
        if not name.strip():
            raise UserError("A network needs a name.")
        return self.list_entry(replace(self._kept(reference), name=name.strip()[:LONGEST_NAME]))

    def delete(self, reference: str) -> None:
        """Delete a network and the results computed from it. This needs no room on the disk."""
        path = self.network_path(reference)
        for ending in (".npz", ".json", ".damaged"):
            path.with_suffix(ending).unlink(missing_ok=True)
        self._remove_derived(path.stem)

    def network(self, reference: str) -> Network:
        """A stored network, or the one that a recipe describes."""
        if is_recipe(reference) and not self.entry(reference):
            key = digest(reference, code_version())
            if key not in self.results:
                self.results.write(key, build(reference), [network_key(reference)])
                self.results.trim()
            return self.results[key]
        name = self._kept(reference).name
        try:
            network = memory.load_cached(self.network_path(reference), native.load)
        except UserError:
            if self.verify(reference):
                raise
            raise UserError(_DAMAGED) from None
        return network if network.name == name else network.with_details(name=name)

    def title(self, reference: str) -> str:
        """The network's name, without loading or building it."""
        if is_recipe(reference) and not self.entry(reference):
            return recipe_title(reference)
        return self._kept(reference).name

    def is_at_hand(self, reference: str) -> bool:
        """Whether the network is stored or built already."""
        return self.entry(reference) is not None or digest(reference, code_version()) in self.results

    def damaged(self) -> list[Damage]:
        """What can't be read. Damage deep inside a large network shows only once it has been opened."""
        found = []
        for key in self._network_keys():
            with suppress(OSError):
                if self.network_path(key).stat().st_size <= CHECKED_AT_A_GLANCE_BYTES:
                    self.verify(key)
            if not self.entry(key):
                entry = self._listed(key)
                found.append(Damage("network", key, entry.name if entry else f"networks/{key}"))
        found += [
            Damage("upload", key, listed(names, 3) or key) for key, names in self.uploads.damaged().items()
        ]
        files = [*self.folder.glob("settings-damaged-*.json"), *filter(_has_damage, [self._settings_path])]
        return found + [Damage("settings", path.name, path.name) for path in files]

    def remove_damaged(self, kind: str, key: str) -> None:
        """Remove what `damaged` lists under this kind and key. Settings that can be read stay in force."""
        if not any((damage.kind, damage.key) == (kind, key) for damage in self.damaged()):
            return
        if kind == "network":
            self.delete(key)
        elif kind == "upload":
            self.uploads.remove(key)
        elif key == self._settings_path.name:
            with self._lock("settings"):
                write_json(self._settings_path, self.settings())
        else:
            (self.folder / key).unlink(missing_ok=True)

    def clear_unfinished(self, older_than: float = 3600) -> None:
        """Only old leftovers go, because another server may be using this folder."""
        patterns = [f"{folder}tmp*{UNFINISHED}" for folder in ("", "networks/", "cache/**/")]
        patterns += ["uploads/" + "[0-9a-f]" * 24, "cache/scans/*.npz"]
        for path in [path for pattern in patterns for path in self.folder.glob(pattern)]:
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - older_than and not (path / "upload.json").exists():
                    remove = shutil.rmtree if path.is_dir() else Path.unlink
                    remove(path)

    def settings(self) -> dict[str, Any]:
        """The groups of settings by name, without any that are damaged."""
        return sound_settings(read_json(self._settings_path))

    def remember(self, /, **settings: Any) -> None:
        """Replace these groups of settings."""
        with self._lock("settings"):
            self._write_settings(self.settings() | settings)

    def network_path(self, reference: str) -> Path:
        return self.folder / "networks" / f"{network_key(reference)}.npz"

    @property
    def _settings_path(self) -> Path:
        return self.folder / "settings.json"

    def _write_settings(self, settings: dict[str, Any]) -> None:
        path, text = self._settings_path, json.dumps(settings)
        if sound_settings(json.loads(text)) != json.loads(text):
            raise ValueError("these settings would be read back as damaged")
        with replacing(path, durable=False) as file:
            file.write(text.encode())
            file.flush()
            if _has_damage(path):
                path.rename(path.with_name(f"settings-damaged-{secrets.token_hex(4)}.json"))

    def _remove_derived(self, key: str) -> None:
        def is_gone(reference: str) -> bool:
            return key in (reference, digest(reference))

        self.results.remove_derived(key)
        with suppress(OSError), self._lock("settings"):  # the disk may still be full
            before = self.settings()
            after = {name: group for name, group in before.items() if not is_gone(name.split(" ", 2)[-1])}
            if is_gone(before.get("shared", {}).get("network", "")):
                after["shared"] = before["shared"] | {"network": ""}
            if after != before:
                self._write_settings(after)

    @contextmanager
    def _lock(self, name: str) -> Iterator[None]:
        """Held against other threads, and against the workers."""
        try:
            with FileLock(self.folder / f"{name}.lock").acquire(timeout=30, poll_interval=0.005):
                yield
        except Timeout:
            raise UserError("Your workspace is busy saving something else. Try again shortly.") from None

    def _network_keys(self) -> list[str]:
        stems = {path.stem for path in (self.folder / "networks").glob("*")}
        return sorted(stem for stem in stems if re.fullmatch(KEY, stem))

    def _listed(self, reference: str) -> Entry | None:
        path = self.network_path(reference).with_suffix(".json")
        with suppress(OSError, ValueError, UserError):
            entry = _ENTRY.validate_json(path.read_bytes(), strict=True)
            return entry if network_key(entry.reference) == path.stem else None
        return None

    def _kept(self, reference: str) -> Entry:
        if entry := self.entry(reference):
            return entry
        if network_key(reference) in self._network_keys():
            raise UserError(_DAMAGED)
        raise UserError("That network is not in your workspace. It was deleted, or uploaded somewhere else.")


@lru_cache(1024)
def _is_readable(version: FileVersion) -> bool:
    try:
        native.load(version.path)
    except UserError as refusal:
        if isinstance(refusal.__cause__, MemoryError):  # which says nothing about the file
            raise refusal.__cause__ from None
        return False
    return True


def _has_damage(settings: Path) -> bool:
    found = read_json(settings)
    return settings.exists() and sound_settings(found) != found
