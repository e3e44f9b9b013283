"""A value together with what it was computed from, so that nothing can show it under another name."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from analysis.core.network import Network
from analysis.core.parameters import Parameters
from analysis.core.text import listed

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Argument:
    """One argument of a computation. `name` is as in code, and `label` as on a page."""

    name: str
    label: str
    value: str | float | bool | None
    is_default: bool = False


@dataclass(frozen=True, eq=False)
class Result(Generic[T]):
    """`sources` are the names of the networks or files that `value` is of."""

    value: T
    sources: Sequence[str] = ()
    settings: Sequence[Argument] = ()

    @classmethod
    def of(cls, function: Callable[..., T], *arguments: Any, **options: Any) -> "Result[T]":
        """Call a function on networks or files, and settings."""
        given = inspect.signature(function).bind(*arguments, **options).arguments
        names = [value.name for value in given.values() if isinstance(value, Network | Path)]
        return cls(function(*arguments, **options), names, list(settings_in(function, given)))

    def title(self, what: str, *shown: str) -> str:
        """Such as "Karate club - Nodes - method leiden". `shown` are further settings, of the view alone."""
        changed = (f"{one.name} {one.value}" for one in self.settings if not one.is_default)
        parts = [listed(self.sources, 2)[:80], what, *dict.fromkeys([*shown, *changed])]
        return " - ".join(filter(None, parts))


def settings_in(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Iterator[Argument]:
    """The plain values among a call's arguments, and in the dataclasses among them."""
    declared = inspect.signature(function).parameters
    labels = {}
    if isinstance(function, type) and issubclass(function, Parameters):
        labels = {setting.name: setting.rule.label for setting in function.settings()}
    for name, value in arguments.items():
        if isinstance(value, list | tuple) and value and all(isinstance(one, str | int) for one in value):
            value = listed([str(one) for one in value], 8)
        if isinstance(value, str | int | float | None) or (isinstance(value, Path) and value.is_file()):
            label = labels.get(name, name.replace("_", " ").capitalize())
            is_default = value in (None, "") or (name in declared and value == declared[name].default)
            yield Argument(name, label, value.name if isinstance(value, Path) else value, is_default)
        elif is_dataclass(value) and getattr(type(value), "is_setting", False):
            yield from settings_in(type(value), {one.name: getattr(value, one.name) for one in fields(value)})
