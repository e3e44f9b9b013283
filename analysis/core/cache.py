"""Results on disk, by key, up to a size cap. Everything here can be computed again.

A result's file holds a checksum of the rest, a line of JSON with its lineage, and a pickle.
"""

import json
import os
import pickle
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from analysis.core import memory
from analysis.core.errors import UserError
from analysis.core.files import FileVersion, replacing

KEY = "[0-9a-f]{24}"
CACHE_BYTES = 4 * 2**30
_CHECKSUM_BYTES = 8


def checked_key(key: object) -> str:
    """Keys come back from the browser, and name files."""
    if not isinstance(key, str) or not re.fullmatch(KEY, key):
        raise UserError("This link does not name anything in your workspace.")
    return key


def keys_in(value: object) -> set[str]:
    """The keys anywhere inside `value`. The path of a stored network or an uploaded file holds its key."""
    return set(re.findall(f"(?<![0-9a-f]){KEY}(?![0-9a-f])", pickle.dumps(value, 5).decode("latin-1")))


@dataclass
class Lineage:
    """The keys of the networks and uploads that a computation uses, and of the downloads that it writes."""

    sources: set[str] = field(default_factory=set)
    downloads: set[str] = field(default_factory=set)


_lineage: ContextVar[Lineage] = ContextVar("lineage")


def current_lineage() -> Lineage:
    """That of the computation under way, which may add to it."""
    return _lineage.get(Lineage())


@contextmanager
def tracing(lineage: Lineage) -> Iterator[None]:
    """Make `lineage` the current one inside the block."""
    token = _lineage.set(lineage)
    try:
        yield
    finally:
        _lineage.reset(token)


@dataclass(frozen=True)
class Cache:
    """Only our own results are pickled. No upload or project file can put anything in this folder.

    A result that is not in `folder` is read from `fallback`, to which nothing is written.
    """

    folder: Path
    most_bytes: int = CACHE_BYTES
    most_files: int = 1_500
    fallback: Path | None = None

    def __contains__(self, key: str) -> bool:
        """Whether the result and its downloads are there and undamaged. Asking counts as using."""
        try:
            downloads = _verified_downloads(_used(self._found(key)))
            return all(_file_checksum(_used(self.file(name))) == known for name, known in downloads.items())
        except (OSError, ValueError):
            return False

    def __getitem__(self, key: str) -> Any:
        return self.read(key)[0]

    def read(self, key: str, *, keep_in_memory: bool = True) -> tuple[Any, Any]:
        """The value under `key`, and the task that made it. Raises `UserError` if it is gone or damaged."""
        path = self._found(key)
        try:
            return memory.load_cached(path, _load) if keep_in_memory else _load(path)
        except (FileNotFoundError, ValueError):
            _remove(path)
            raise UserError("That result is no longer stored. Reload the page to compute it again.") from None

    def write(
        self,
        key: str,
        value: Any,
        sources: Iterable[str] = (),
        downloads: Iterable[str] = (),
        task: Any = None,
    ) -> None:
        """Store `value` under `key`. It goes with any of `sources`, and is of no use without `downloads`."""
        checksums = {name: _file_checksum(FileVersion.of(self.file(name))) for name in downloads}
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(self._path(key), durable=False) as file:
            file.write(bytes(_CHECKSUM_BYTES) + json.dumps([sorted(sources), checksums]).encode() + b"\n")
            pickle.dump((value, task), file, protocol=5)
            checksum = _checksum(file, _CHECKSUM_BYTES)
            file.seek(0)
            file.write(checksum.encode())
        with suppress(FileNotFoundError):  # the file system's own clock is too coarse to tell versions apart
            os.utime(self._path(key), ns=(time.time_ns(),) * 2)

    def file(self, key: str) -> Path:
        """Where a task writes a download. Once it ends, `key in cache` says whether the file is sound."""
        current_lineage().downloads.add(key)
        return self._path(key).with_suffix(".download")

    def remove_derived(self, source: str) -> None:
        """Remove what came from the network or upload with this key, and anything whose lineage is lost."""
        for path in self.folder.rglob("*.result"):
            with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
                if source not in _header(file)[0]:
                    continue
            _remove(path.with_suffix(".download"))
            _remove(path)
        memory.drop_deleted()

    def trim(self, *, subfolders: bool = False) -> None:
        """Apply the caps, least recently used first. The newest three stay: a result, and its download.

        `subfolders` hold the summaries of scans, which a running job may still need.
        """
        found = []
        for path in self.folder.glob("**/*" if subfolders else "*"):
            if re.fullmatch(rf"{KEY}\.(result|download)", path.name):
                with suppress(FileNotFoundError):
                    found.append((path.stat(), path))
        total = count = 0
        for place, (facts, path) in enumerate(sorted(found, key=lambda item: -item[0].st_atime_ns)):
            total, count = total + facts.st_size, count + (path.parent == self.folder)
            if place >= 3 and (total > self.most_bytes or count > self.most_files):
                _remove(path)
        memory.drop_deleted()

    def _path(self, key: str) -> Path:
        return self.folder / f"{checked_key(key)}.result"

    def _found(self, key: str) -> Path:
        own = self._path(key)
        return own if self.fallback is None or own.exists() else self.fallback / own.name


def _used(path: Path) -> FileVersion:
    """Use is recorded as the access time, so that a file that was verified stays the same version."""
    version = FileVersion.of(path)
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), version.modified))
    return version


def _checksum(file: IO[bytes], start: int) -> str:
    file.seek(start)
    crc = 0
    while block := file.read(2**20):
        crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def _header(file: IO[bytes]) -> tuple[list[str], dict[str, str]]:
    file.seek(_CHECKSUM_BYTES)
    sources, downloads = json.loads(file.readline(2**20))
    return sources, downloads


def _verify(file: IO[bytes]) -> dict[str, str]:
    """The downloads' checksums. The file is left at its pickle."""
    if file.read(_CHECKSUM_BYTES) != _checksum(file, _CHECKSUM_BYTES).encode():
        raise ValueError("the checksum differs")
    return _header(file)[1]


@lru_cache(4096)
def _verified_downloads(version: FileVersion) -> dict[str, str]:
    with version.path.open("rb") as file:
        return _verify(file)


@lru_cache(256)
def _file_checksum(version: FileVersion) -> str:
    with version.path.open("rb") as file:
        return _checksum(file, 0)


def _load(path: Path) -> tuple[Any, Any]:
    with path.open("rb") as file:
        _verify(file)
        try:
            return pickle.load(file)
        except (ImportError, AttributeError) as error:
            raise ValueError("another version wrote it") from error


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while a file is being read
        path.unlink()
