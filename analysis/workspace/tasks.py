"""A computation, described so that it has a key and can travel to a worker."""

import hashlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any

from analysis.versions import code_version
from analysis.workspace.store import Workspace


@dataclass(frozen=True)
class StoredNetwork:
    """An argument that arrives as the `Network` with this reference."""

    reference: str


@dataclass(frozen=True)
class StoredResult:
    """An argument that arrives as the result with this key."""

    key: str


class Task:
    """A call of an importable function. `StoredNetwork` and `StoredResult` work inside lists and tuples too.

    A `quick` task runs in the caller's thread, and others in a worker process. One that is not `reusable`
    changes the workspace, and so runs again each time that it is started.
    """

    def __init__(
        self, function: Callable[..., Any], *arguments: Any, quick: bool = False, reusable: bool = True
    ) -> None:
        self.function, self.arguments, self.quick, self.reusable = function, arguments, quick, reusable

    @cached_property
    def key(self) -> str:
        """Worked out once, and sent along: a worker may have started after the source changed."""
        described = BytesIO()
        pickler = pickle.Pickler(described)
        pickler.fast = True  # no memo: equal values must give equal bytes, shared or not
        pickler.dump((code_version(), self.function, self.arguments))
        return hashlib.sha256(described.getvalue()).hexdigest()[:24]

    def run(self, workspace: Workspace) -> None:
        workspace.results[self.key] = self.function(*_resolved(self.arguments, workspace))


def _resolved(argument: Any, workspace: Workspace) -> Any:
    if isinstance(argument, StoredNetwork):
        return workspace.network(argument.reference)
    if isinstance(argument, StoredResult):
        return workspace.results[argument.key]
    if type(argument) in (list, tuple):
        return type(argument)(_resolved(part, workspace) for part in argument)
    return argument
