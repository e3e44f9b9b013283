"""Callbacks that take typed values and fill panels. This is the one place that deals with staleness.

A panel shows what some jobs computed. While any of them is not done, it is marked and switched off.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import dash
from dash import ClientsideFunction, Input, Output, State, html, no_update
from dash.exceptions import PreventUpdate

from analysis.core.errors import UserError
from analysis.core.result import Result
from components.widgets.page import data, hint

T = TypeVar("T", covariant=True)
Function = TypeVar("Function", bound=Callable[..., Any])

UPSTREAM: dict[str, set[str]] = defaultdict(set)
"""For each job's or panel's id, the jobs whose results it is made from."""
_PANELS: dict[str, "Panel"] = {}


class Idle(Exception):
    """A job has nothing to compute, so what shows it is emptied. The message says why."""


class Source(Generic[T]):
    """What a callback reads: `inputs` in the browser, which `read` turns into a value.

    `inputs` is an Input, or a list or dict of them. `jobs` are those whose results go into the value.
    """

    inputs: Any
    jobs: frozenset[str] = frozenset()

    def read(self, raw: Any) -> T:
        return raw

    def caption(self, raw: Any) -> list[str]:
        """Words for the names of downloads, if this is a setting that no result knows of."""
        return []

    @property
    def held(self) -> "Source[T]":
        """The same value, without its changes starting the callback."""
        return self.read_from(_as_states(self.inputs))

    def read_from(self, inputs: Any) -> "Source[T]":
        """The same kind of value, from other inputs."""
        return Custom(inputs, self.read, self.jobs)


@dataclass(frozen=True)
class Custom(Source[Any]):
    inputs: Any
    reader: Callable[[Any], Any]
    jobs: frozenset[str] = frozenset()
    name: str = ""

    def read(self, raw: Any) -> Any:
        return self.reader(raw)

    def caption(self, raw: Any) -> list[str]:
        return [f"{self.name} {raw}"] if self.name and raw else []


def combined(function: Callable[..., T], *parts: Any) -> Source[T]:
    """`function` of the values of some sources, Inputs or States."""
    sources = [as_source(part) for part in parts]

    def read(raw: list[Any]) -> T:
        return function(*(source.read(one) for source, one in zip(sources, raw, strict=True)))

    return Custom([source.inputs for source in sources], read, jobs_of(sources))


def named(name: str, control: Input) -> Source[Any]:
    """A control that changes only the view. Downloads carry its value under this name."""
    return Custom(control, lambda raw: raw, name=name)


def as_source(part: Any) -> Source[Any]:
    return part if isinstance(part, Source) else Custom(part, lambda raw: raw)


def jobs_of(sources: Iterable[Source[Any]]) -> frozenset[str]:
    return frozenset(job for source in sources for job in source.jobs)


def _as_states(inputs: Any) -> Any:
    if isinstance(inputs, dict):
        return {name: _as_states(part) for name, part in inputs.items()}
    if isinstance(inputs, list):
        return [_as_states(part) for part in inputs]
    return State(inputs.component_id, inputs.component_property)


class Panel:
    """A place for text or buttons that belong to a result. Cards and tables are panels too."""

    def __init__(self, id: str, *shows: Source[Any]) -> None:
        self.id, self.frame_id = id, f"{id}-frame"
        self.outputs = [Output(id, "children")]
        UPSTREAM[id] |= jobs_of(shows)
        _PANELS[id] = self

    def fill(self, value: Any, title: Callable[[str], str]) -> list[Any]:
        """The values of `outputs`. ``title(what)`` names a download after the result."""
        return [value]

    def blank(self, message: str) -> list[Any]:
        return [hint(message) if message else None]

    def frame(self, *children: Any) -> html.Fieldset:
        """Disabling a fieldset switches off every button in it."""
        jobs = _all_upstream(self.id)
        look = "panel empty" if jobs else "panel current"
        details = data(jobs=" ".join(sorted(jobs)))
        return html.Fieldset(list(children), id=self.frame_id, className=look, disabled=bool(jobs), **details)

    def holding(self, *children: Any, **details: Any) -> html.Fieldset:
        return self.frame(html.Div(list(children), id=self.id, **details))


def callback(*ends: Any, on_load: bool = True) -> Callable[[Function], Function]:
    """As Dash's own. Panels and Outputs take what the function returns, and the rest are its arguments.

    If a source or the function refuses, the panels say why, in place of what they showed.
    """
    targets = [end for end in ends if isinstance(end, Panel | Output)]
    sources = [as_source(end) for end in ends if not isinstance(end, Panel | Output)]
    panels = [target for target in targets if isinstance(target, Panel)]
    for panel in panels:
        UPSTREAM[panel.id] |= jobs_of(sources)

    def register(function: Function) -> Function:
        def answer(raw: list[Any]) -> Any:
            try:
                values, title = read_all(sources, raw)
                returned = function(*values)
            except (Idle, UserError) as reason:
                if isinstance(reason, Idle) and not panels:
                    raise PreventUpdate from None
                if not panels:
                    raise
                return [one.blank(str(reason)) if isinstance(one, Panel) else no_update for one in targets]
            if not targets:
                return None
            pairs = zip(targets, [returned] if len(targets) == 1 else returned, strict=True)
            return [one.fill(value, title) if isinstance(one, Panel) else value for one, value in pairs]

        outputs = [target.outputs if isinstance(target, Panel) else target for target in targets]
        inputs = [[source.inputs for source in sources]]
        dash.callback(output=outputs, inputs=inputs, prevent_initial_call=not on_load)(answer)
        return function

    return register


def read_all(sources: Sequence[Source[Any]], raw: Sequence[Any]) -> tuple[list[Any], Callable[[str], str]]:
    """The sources' values, and what names a download after the first result among them."""
    pairs = list(zip(sources, raw, strict=True))
    values = [source.read(one) for source, one in pairs]
    results = (getattr(value, "result", value) for value in values)
    result = next((one for one in results if isinstance(one, Result)), Result(None))
    shown = [words for source, one in pairs for words in source.caption(one)]
    return values, lambda what: result.title(what, *shown)


def watch_panels() -> None:
    """Have each panel follow the states of its jobs. Call this once, when all pages are defined."""
    by_jobs: dict[frozenset[str], list[Panel]] = defaultdict(list)
    for panel in _PANELS.values():
        by_jobs[_all_upstream(panel.id)].append(panel)
    for jobs, panels in by_jobs.items():
        if jobs:
            outputs = [Output(panel.frame_id, name) for panel in panels for name in ("className", "disabled")]
            states = [Input(job, "className") for job in sorted(jobs)]
            dash.clientside_callback(ClientsideFunction("jobs", "markPanels"), outputs, states)


def _all_upstream(id: str) -> frozenset[str]:
    return frozenset(UPSTREAM[id]).union(*map(_all_upstream, UPSTREAM[id]))
