"""One user's networks, uploads, settings and cached results, in one folder."""

import shutil
import threading
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from analysis.errors import UserError
from analysis.files import UNFINISHED, folder_bytes, read_json, replacing, write_json
from analysis.formats import native
from analysis.generators.examples import build, is_recipe, recipe_parameters, recipe_title
from analysis.network import Network
from analysis.versions import code_version, digest
from analysis.workspace.cache import Cache, checked_key, remembered
from analysis.workspace.uploads import Uploads

CACHE_BYTES = 4 * 2**30
SMALL_NODES = 2_500
SMALL_EDGES = 100_000

_settings_lock = threading.Lock()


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
        return cls(
            reference, network.name, network.summary(), network.node_count, network.edge_count, time.time()
        )


@dataclass(frozen=True)
class Workspace:
    """`most_bytes`, if set, limits what the user keeps. The cache has its own cap."""

    folder: Path
    most_bytes: int | None = None
    cache_bytes: int = CACHE_BYTES

    @property
    def results(self) -> Cache:
        return Cache(self.folder / "cache", self.cache_bytes)

    @property
    def uploads(self) -> Uploads:
        return Uploads(self.folder / "uploads")

    def check_room(self, more_bytes: int) -> None:
        if self.most_bytes is None:
            return
        used = folder_bytes(self.folder / "networks") + folder_bytes(self.uploads.folder)
        if used + more_bytes > self.most_bytes:
            raise UserError(
                f"That needs {more_bytes / 2**20:,.1f} MB, and you use {used / 2**20:,.1f} MB of the "
                f"{self.most_bytes / 2**20:,.0f} MB that this server gives you. Delete something first."
            )

    def add(self, network: Network, recipe: str | None = None) -> Entry:
        """Keep a network. One that is kept already stays as it is."""
        reference = recipe or network.fingerprint
        if entry := self.entry(reference):
            return entry
        self.check_room(12 * network.adjacency.nnz + 40 * network.node_count)
        with replacing(self.network_path(reference)) as file:
            native.save(network, file)
        return self.list_entry(Entry.of(network, reference))

    def list_entry(self, entry: Entry) -> Entry:
        """Written last: a network whose file was interrupted is never listed."""
        write_json(self.network_path(entry.reference).with_suffix(".json"), asdict(entry))
        return entry

    def entries(self) -> list[Entry]:
        """Newest first."""
        found = map(read_json, (self.folder / "networks").glob("*.json"))
        return sorted((Entry(**facts) for facts in found if facts), key=lambda entry: -entry.added)

    def entry(self, reference: str) -> Entry | None:
        facts = read_json(self.network_path(reference).with_suffix(".json"))
        return Entry(**facts) if facts else None

    def rename(self, reference: str, name: str) -> None:
        if not name.strip():
            raise UserError("A network needs a name.")
        self.list_entry(replace(self._kept(reference), name=name.strip()[:200]))

    def delete(self, reference: str) -> None:
        for ending in (".json", ".npz"):
            self.network_path(reference).with_suffix(ending).unlink(missing_ok=True)

    def network(self, reference: str) -> Network:
        """A stored network, or the one that a recipe describes."""
        if is_recipe(reference) and not self.entry(reference):
            key = digest(reference, code_version())
            if key not in self.results:
                self.results[key] = build(reference)
            return self.results[key]
        name = self._kept(reference).name
        network = remembered(self.network_path(reference), native.load)
        return network if network.name == name else network.with_details(name=name)

    def title(self, reference: str) -> str:
        """The network's name, without loading or building it."""
        if is_recipe(reference) and not self.entry(reference):
            return recipe_title(reference)
        return self._kept(reference).name

    def is_at_hand(self, reference: str) -> bool:
        """Whether the network is stored or built already."""
        return self.entry(reference) is not None or digest(reference, code_version()) in self.results

    def is_small(self, reference: str) -> bool:
        """Whether one eigensolve on this network is quicker than handing it to a worker."""
        if is_recipe(reference) and not self.entry(reference):
            nodes = getattr(recipe_parameters(reference), "nodes", 0)
            return nodes <= SMALL_NODES and self.network(reference).edge_count <= SMALL_EDGES
        entry = self._kept(reference)
        return entry.nodes <= SMALL_NODES and entry.edges <= SMALL_EDGES

    def clear_unfinished(self, older_than: float = 3600) -> None:
        """Only old leftovers go, because another server may be using this folder."""
        patterns = (
            f"tmp*{UNFINISHED}",
            f"networks/tmp*{UNFINISHED}",
            f"cache/tmp*{UNFINISHED}",
            "uploads/" + "[0-9a-f]" * 24,
        )
        for path in (path for pattern in patterns for path in self.folder.glob(pattern)):
            if path.stat().st_mtime < time.time() - older_than and not (path / "upload.json").exists():
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def settings(self) -> dict[str, Any]:
        return read_json(self.folder / "settings.json") or {}

    def remember(self, /, **settings: Any) -> None:
        with _settings_lock:
            write_json(self.folder / "settings.json", self.settings() | settings, durable=False)

    def network_path(self, reference: str) -> Path:
        key = digest(reference) if is_recipe(reference) else checked_key(reference)
        return self.folder / "networks" / f"{key}.npz"

    def _kept(self, reference: str) -> Entry:
        if entry := self.entry(reference):
            return entry
        raise UserError("That network is not in your workspace. It was deleted, or uploaded somewhere else.")
