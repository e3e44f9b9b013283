"""A computation, described so that it has a key, says what it is of, and can travel to a worker."""

import hashlib
import pickle
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any, Generic, TypeVar

from analysis.core.cache import Lineage, keys_in, tracing
from analysis.core.errors import UserError
from analysis.core.progress import taking_offers
from analysis.core.versions import code_version
from analysis.workspace.store import Workspace, network_key

T = TypeVar("T", covariant=True)
Part = TypeVar("Part")


@dataclass(frozen=True)
class StoredNetwork:
    """An argument that arrives as the `Network` with this reference."""

    reference: str


@dataclass(frozen=True)
class StoredFiles:
    """An argument that arrives as the paths of the upload with this key."""

    reference: str


@dataclass(frozen=True)
class StoredResult:
    """An argument that arrives as the cached result with this key. An action's is not computed again."""

    key: str


@dataclass(frozen=True)
class ResultsFolder:
    """An argument that arrives as the folder where a cohort keeps each finished file's results."""


class Task(Generic[T]):
    """A call of an importable function, whose result is cached.

    An argument that is itself a task arrives as its result. That, `StoredNetwork` and `StoredFiles` work
    inside lists and tuples too. `reads` has the uploads or networks that arguments name by their paths.
    """

    def __init__(self, function: Callable[..., T], *arguments: Any, reads: Sequence[str] = ()) -> None:
        self.function, self.arguments, self.reads = function, arguments, tuple(reads)

    @cached_property
    def key(self) -> str:
        """Worked out once, and sent along: a worker may have started after the source changed."""
        described = BytesIO()
        pickler = pickle.Pickler(described)
        pickler.fast = True  # no memo: equal values must give equal bytes, shared or not
        arguments = _mapped(self.arguments, lambda part: part.key if isinstance(part, Task) else part)
        pickler.dump((code_version(), self.function, arguments))
        return hashlib.sha256(described.getvalue()).hexdigest()[:24]

    def parts(self, kind: type[Part]) -> list[Part]:
        """The arguments of this kind, here and in the tasks that this one builds on, each once."""
        found: list[Part] = []
        for part in _leaves(self.arguments):
            inner = part.parts(kind) if isinstance(part, Task) else []
            found += [one for one in ([part] if isinstance(part, kind) else []) + inner if one not in found]
        return found

    @property
    def sources(self) -> list[str]:
        """The references of the networks and uploads that the result is derived from."""
        stored = [part.reference for part in self.parts(StoredNetwork)]
        stored += [part.reference for part in self.parts(StoredFiles)]
        return list(
            dict.fromkeys([*stored, *(one for task in (self, *self.parts(Task)) for one in task.reads)])
        )

    def is_stored(self, workspace: Workspace) -> bool:
        """Whether the cache can answer for this task."""
        return not isinstance(self, Action) and self.key in workspace.results

    def run(self, workspace: Workspace, announce: Callable[[str], None] | None = None) -> T:
        """Compute the result, and cache it with its lineage. `announce` gets each early result's key."""

        def take(early: Any) -> None:
            if announce:
                results.write(key := secrets.token_hex(12), early, lineage.sources, task=self)
                announce(key)

        def resolved(part: Any) -> Any:
            if isinstance(part, StoredNetwork):
                return workspace.network(part.reference)
            if isinstance(part, StoredFiles):
                return workspace.uploads[part.reference].paths
            if isinstance(part, StoredResult):
                return workspace.results[part.key]
            if isinstance(part, ResultsFolder):
                return workspace.results.folder / "scans"
            if isinstance(part, Task):
                return workspace.results[part.key] if part.is_stored(workspace) else part.run(workspace)
            return part

        results = workspace.results
        # An argument may also name a network or an upload by a path, as a scan does.
        lineage = Lineage(
            {*(network_key(one.reference) for one in self.parts(StoredNetwork)), *keys_in(self.arguments)}
        )
        held = set(filter(workspace.holds, lineage.sources))
        try:
            arguments = _mapped(self.arguments, resolved)
            with tracing(lineage), taking_offers(self.function, take):
                value = self.function(*arguments)
            downloads = [key for key in lineage.downloads if results.file(key).exists()]
            for key in downloads:
                results.write(key, None, lineage.sources, [key])
            results.write(self.key, value, lineage.sources, downloads, self)
        finally:  # after writing, so that a deletion at any moment leaves nothing
            deleted = {source for source in held if not workspace.holds(source)}
            for source in deleted:
                results.remove_derived(source)
        if deleted:
            if not isinstance(self, Action):
                raise UserError("What this was computed from has been deleted.")
            results.write(self.key, value, lineage.sources - deleted, task=self)  # an action may delete
        return value


class Action(Task[T]):
    """A task that changes or saves the workspace, and so runs each time that it is asked for."""

    @cached_property
    def key(self) -> str:
        return secrets.token_hex(12)


def task_of(workspace: Workspace, key: str) -> Task[Any]:
    """The task whose result has this key."""
    return workspace.results.read(key)[1]


def _mapped(argument: Any, change: Callable[[Any], Any]) -> Any:
    if type(argument) in (list, tuple):
        return type(argument)(_mapped(part, change) for part in argument)
    return change(argument)


def _leaves(argument: Any) -> Iterator[Any]:
    if type(argument) in (list, tuple):
        for part in argument:
            yield from _leaves(part)
    else:
        yield argument
