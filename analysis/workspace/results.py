"""A finished task's result, as a page sees it."""

import inspect
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.result import Result, settings_in
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import StoredNetwork, Task, task_of

T = TypeVar("T", covariant=True)
Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class TaskResult(Result[T]):
    task: Task[T] = field(kw_only=True)
    workspace: Workspace = field(kw_only=True)

    @property
    def references(self) -> list[str]:
        """Of the networks that it was computed from."""
        return [part.reference for part in self.task.parts(StoredNetwork)]

    @property
    def reference(self) -> str:
        return self.references[0]

    @property
    def network(self) -> Network:
        return self.workspace.network(self.reference)

    def given(self, kind: type[Part]) -> Part:
        """The argument of this kind, such as the parameters. The task's own come before its parts'."""
        own = [argument for argument in self.task.arguments if isinstance(argument, kind)]
        return (own or self.task.parts(kind))[0]

    def argument(self, name: str) -> Any:
        return _arguments(self.task)[name]

    def part(self, name: str) -> "TaskResult[Any]":
        """The result of the task that is this argument."""
        return load_result(self.workspace, self.argument(name).key)


def load_result(workspace: Workspace, key: str) -> TaskResult[Any]:
    """Names are looked up now, since a network may have been renamed."""
    task = task_of(workspace, key)
    # An outer task's setting hides one of the same name in a task that it builds on.
    tasks = [task, *task.parts(Task)]
    found = [setting for one in tasks for setting in settings_in(one.function, _arguments(one))]
    settings = list({setting.name: setting for setting in reversed(found)}.values())[::-1]
    names = [name for reference in task.sources for name in _names(workspace, reference)]
    return TaskResult(workspace.results[key], names, settings, task=task, workspace=workspace)


def _arguments(task: Task[Any]) -> dict[str, Any]:
    return inspect.signature(task.function).bind(*task.arguments).arguments


def _names(workspace: Workspace, reference: str) -> list[str]:
    """Of an upload's files, or of a network. A built-in example goes by its own name."""
    with suppress(UserError):
        return workspace.uploads[reference].names
    with suppress(UserError):
        return [workspace.title(reference)]
    return [reference]
