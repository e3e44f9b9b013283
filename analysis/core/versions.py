"""What results are keyed by: a hash of their inputs, and the version of the methods."""

import hashlib
from functools import cache
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def code_version() -> str:
    """A hash of the library's source, so that no change to a method can leave a stale result in use."""
    source = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        source.update(path.read_bytes())
    return source.hexdigest()[:12]
