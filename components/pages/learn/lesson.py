"""What a lesson is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

from analysis.workspace.tasks import Task
from components.scene.scene import Scene


@dataclass(frozen=True)
class Step:
    """`text` is Markdown in which $...$ is typeset. `to_try` is the one thing for the student to do."""

    title: str
    text: str
    to_try: str


@dataclass(frozen=True)
class Dial:
    """A slider of whole numbers."""

    label: str
    low: int
    high: int
    start: int
    marks: tuple[int, ...]


@dataclass(frozen=True)
class Picks:
    """A list to edit by clicks or by keyboard. A click's `customdata` is a place in `choices`."""

    label: str
    choices: tuple[str, ...]
    start: tuple[str, ...] = ()
    single: bool = False


@dataclass(frozen=True)
class State:
    dials: Mapping[str, int]
    picks: tuple[str, ...]


@dataclass(frozen=True)
class Board:
    """Three titled figures, the main one first, and a sentence on what they show now.

    In a lesson with a `scene`, that is the main one, and there are two here.
    """

    figures: Mapping[str, go.Figure]
    reading: str


def no_study() -> None:
    """For a lesson that needs none."""


@dataclass(frozen=True)
class Lesson:
    """`compute` runs when the state changes, and `study` once. `draw` gets their results, state and step.

    `link` opens the same state in the full tool, which `tool` names. `scene` draws what `compute` gave.
    """

    title: str
    steps: tuple[Step, ...]
    compute: Callable[[State], Task[Any]]
    draw: Callable[[Any, Any, State, int], Board]
    tool: str
    link: Callable[[State], str]
    dials: Mapping[str, Dial] = field(default_factory=dict)
    picks: Picks | None = None
    study: Task[Any] = field(default_factory=lambda: Task(no_study))
    scene: Callable[[Any], Scene] | None = None
