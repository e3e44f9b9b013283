"""Writes that either happen whole or not at all."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

UNFINISHED = ".unfinished"


class FileVersion(NamedTuple):
    """Equal for as long as a file is neither written to nor replaced."""

    path: Path
    inode: int
    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "FileVersion":
        facts = path.stat()
        return cls(path, facts.st_ino, facts.st_size, facts.st_mtime_ns)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"tmp{uuid.uuid4().hex}{UNFINISHED}")
    try:
        with partial.open("x+b") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as file:
        file.write(json.dumps(value).encode())


def read_json(path: Path) -> Any:
    """None where the file is absent or unreadable."""
    with suppress(OSError, ValueError, RecursionError):
        return json.loads(path.read_bytes())
    return None


def folder_bytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # another thread may finish or remove a file meanwhile
            total += path.stat().st_size
    return total
