"""What a lesson is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

from analysis.workspace.tasks import Task
from components.scene.scene import Scene


@dataclass(frozen=True)
class Step:
    """`text` is Markdown in which $...$ is typeset. `to_try` is the one thing for the student to do.

    A step starts from its own `dials` and `picks`, where it has any, so that no task spoils the next.
    """

    title: str
    text: str
    to_try: str
    dials: Mapping[str, int] = field(default_factory=dict)
    picks: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Dial:
    """A slider of whole numbers."""

    label: str
    low: int
    high: int
    start: int
    marks: tuple[int, ...]
    step: int = 1


@dataclass(frozen=True)
class Picks:
    """A list to edit by clicks or by keyboard. A click's `customdata` is a place in `choices`."""

    label: str
    choices: tuple[str, ...]
    start: tuple[str, ...] = ()
    single: bool = False


@dataclass(frozen=True)
class State:
    """`step` counts from 1."""

    step: int
    dials: Mapping[str, int]
    picks: tuple[str, ...]


@dataclass(frozen=True)
class Board:
    """Three titled figures, the main one first, and a sentence on what they show now.

    The main one is None in a step that has a scene.
    """

    figures: Mapping[str, go.Figure | None]
    reading: str


def together(*results: Any) -> tuple[Any, ...]:
    """For a lesson that needs several tasks. Each is cached by itself."""
    return results


@dataclass(frozen=True)
class Lesson:
    """`draw` and `scene` get the state and the result of the task that `compute` gives for it.

    `link` opens the same state in the full tool, which `tool` names.
    """

    title: str
    steps: tuple[Step, ...]
    compute: Callable[[State], Task[Any]]
    draw: Callable[[Any, State], Board]
    tool: str
    link: Callable[[State], str]
    dials: Mapping[str, Dial] = field(default_factory=dict)
    picks: Picks | None = None
    scene: Callable[[Any, State], Scene | None] = lambda *_: None
