"""A cohort's files, and mapping over them so that an interrupted run picks up where it stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from analysis.brain.scans import Scan, file_digest
from analysis.cohorts.simulated import SimulatedScan
from analysis.core.cache import Cache, keys_in
from analysis.core.errors import UserError
from analysis.core.parallel import parallel_map
from analysis.core.progress import report
from analysis.core.versions import code_version, digest
from analysis.eeg.sources import Source
from analysis.io.recordings.parts import parts_of_recordings

MANY_RECORDINGS = 16
"""From this many, other processes start at once, and load MNE while this one does."""
Origin: TypeAlias = Scan | Source | SimulatedScan
"""What gives a file's networks. A `Source` is read as the EEG page would read it."""


@dataclass(frozen=True)
class Member:
    """`content` is a hash of all that is read, so a changed file is computed again and a moved one is not.

    `uploads` are the keys of what its results are deleted with.
    """

    name: str
    origin: Origin
    content: str
    uploads: frozenset[str]


def members_of(origins: dict[str, Origin]) -> list[Member]:
    report("Looking for finished files")
    places = [
        own.place for own in origins.values() if isinstance(own, Source) and isinstance(own.place, Path)
    ]
    parts = {
        folder: parts_of_recordings(list(folder.iterdir())) for folder in {path.parent for path in places}
    }
    members = []
    for name, origin in origins.items():
        paths: list[Path] = []
        if isinstance(origin, Source) and isinstance(origin.place, Path):
            paths = [origin.place, *sorted(parts_of_recordings([origin.place, *parts[origin.place.parent]]))]
            content = digest([file_digest(path) for path in paths], origin.options)
        elif isinstance(origin, Scan):
            paths, content = [origin.source] if isinstance(origin.source, Path) else [], origin.identity()
        else:
            content = digest(origin)
        members.append(Member(name, origin, content, frozenset(keys_in(paths))))
    return members


@dataclass(frozen=True)
class Step:
    """One call for one member: ``function(subject, *settings)``, where `subject` stands for the member."""

    member: Member
    function: Callable[..., Any]
    subject: Any
    settings: tuple[Any, ...]

    @property
    def key(self) -> str:
        settings = [one for one in self.settings if not isinstance(one, Cache)]
        # Among the uploads, so that deleting one cohort leaves the results of its copy.
        about = (self.member.name, self.member.content, sorted(self.member.uploads))
        return digest(self.function.__qualname__, about, settings, code_version())

    def result(self, cache: Cache) -> Any:
        if (key := self.key) in cache:
            return cache.read(key, keep_in_memory=False)[0]
        value = self.function(self.subject, *self.settings)
        cache.write(key, value, self.member.uploads)
        return value


def run_steps(steps: Sequence[Step], cache: Cache, message: str) -> list[Any]:
    """Each one's result, or the `UserError` that it raised. A result is kept as soon as it is made."""
    left = [place for place, step in enumerate(steps) if step.key not in cache]
    message += f" ({len(steps) - len(left):,} done before)" if 0 < len(left) < len(steps) else ""
    undone = [steps[place] for place in left]
    is_slow = len(undone) >= MANY_RECORDINGS and isinstance(undone[0].member.origin, Source)
    made = parallel_map(partial(_outcome, cache), undone, message, is_slow=is_slow) if left else []
    found = dict(zip(left, made, strict=True))
    return [found[place] if place in found else _outcome(cache, step) for place, step in enumerate(steps)]


def _outcome(cache: Cache, step: Step) -> Any:
    try:
        return step.result(cache)
    except UserError as problem:
        return problem.with_traceback(None)
