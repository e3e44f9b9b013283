"""The contents of recently used files, kept in this process's memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from analysis.core.files import FileVersion

T = TypeVar("T")
MOST_BYTES = 2**31
MOST_FILES = 256

_contents: OrderedDict[FileVersion, Any] = OrderedDict()
_lock = threading.RLock()


def load_cached(path: Path, load: Callable[[Path], T]) -> T:
    """`load(path)`, from memory unless the file has changed. The value is shared: do not edit it."""
    version = FileVersion.of(path)
    with _lock:
        if version in _contents:
            _contents.move_to_end(version)
            return _contents[version]
    value = load(path)
    with _lock:
        shrink(MOST_BYTES - version.size)
        _contents[version] = value
    return value


def shrink(most_bytes: int) -> None:
    """Drop the least recently used until the rest came from at most `most_bytes` of files."""
    with _lock:
        while _contents and (len(_contents) >= MOST_FILES or sum(v.size for v in _contents) > most_bytes):
            _contents.popitem(last=False)


def drop_deleted() -> None:
    """Drop what came from files that this or another process has deleted."""
    with _lock:
        for version in [version for version in _contents if not version.path.exists()]:
            del _contents[version]
