"""Results on disk, by key, up to a size cap. Everything here can be computed again."""

import os
import pickle
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis.errors import UserError
from analysis.files import replacing

MEMORY_BYTES = 2**31
MEMORY_ITEMS = 256
MOST_RESULTS = 1_500

_in_memory: OrderedDict[Path, tuple[int, Any]] = OrderedDict()
_lock = threading.Lock()


def remembered(path: Path, load: Callable[[Path], Any]) -> Any:
    """The contents of a file that never changes, kept in memory while it is among the recently used."""
    with _lock:
        if path in _in_memory:
            _in_memory.move_to_end(path)
            return _in_memory[path][1]
    size, value = path.stat().st_size, load(path)
    with _lock:
        _in_memory[path] = (size, value)
        while len(_in_memory) > 1 and (
            len(_in_memory) > MEMORY_ITEMS or sum(size for size, _ in _in_memory.values()) > MEMORY_BYTES
        ):
            _in_memory.popitem(last=False)
    return value


def forget_all() -> None:
    with _lock:
        _in_memory.clear()


def checked_key(key: object) -> str:
    """Keys come back from the browser, and name files."""
    if not isinstance(key, str) or not re.fullmatch(r"[0-9a-f]{24}", key):
        raise UserError("This link does not name anything in your workspace.")
    return key


@dataclass(frozen=True)
class Cache:
    """Only our own results are pickled. No upload or project file can put anything in this folder."""

    folder: Path
    most_bytes: int

    def __contains__(self, key: str) -> bool:
        try:
            os.utime(self._path(key))  # asking counts as using
        except FileNotFoundError:
            return False
        return True

    def __getitem__(self, key: str) -> Any:
        try:
            return remembered(self._path(key), lambda path: pickle.loads(path.read_bytes()))
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            self._path(key).unlink(missing_ok=True)
            raise UserError("That result is no longer stored. Reload the page to compute it again.") from None

    def __setitem__(self, key: str, value: Any) -> None:
        with replacing(self._path(key), durable=False) as file:
            pickle.dump(value, file, protocol=5)
        self._evict()

    def file(self, key: str) -> Path:
        """The place for a download. It counts towards the cap like any result."""
        return self._path(key).with_suffix(".download")

    def _path(self, key: str) -> Path:
        return self.folder / f"{checked_key(key)}.result"

    def trim(self) -> None:
        """Apply the cap to the working files that jobs keep in folders here too. Call it between jobs."""
        self._evict(str(path) for path in self.folder.glob("*/*.npz"))

    def _evict(self, others: Iterable[str] = ()) -> None:
        """Oldest first. The newest two stay whatever their size: a result, and the file that it may name."""
        results = (
            entry.path for entry in os.scandir(self.folder) if entry.name.endswith((".result", ".download"))
        )
        found = []
        for path in (*results, *others):
            with suppress(FileNotFoundError):
                found.append((os.stat(path), path))  # noqa: PTH116 (twice as quick, on every write)
        total = 0
        for place, (facts, path) in enumerate(sorted(found, key=lambda item: -item[0].st_mtime_ns)):
            total += facts.st_size
            if place >= MOST_RESULTS or (total > self.most_bytes and place >= 2):
                Path(path).unlink(missing_ok=True)
