"""A computation on a page: its progress, Cancel, its refusals, and its result."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import Any, TypeVar
from uuid import uuid4

import dash
import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, Output, State, clientside_callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.core.errors import UserError
from analysis.workspace.results import TaskResult, load_result
from analysis.workspace.tasks import Task
from components.widgets.callbacks import (
    UPSTREAM,
    Custom,
    Idle,
    Source,
    as_source,
    combined,
    jobs_of,
    read_all,
)
from components.widgets.page import aria
from components.widgets.session import jobs, workspace

T = TypeVar("T")
NOTHING_TO_DO = ""
"""What the browser holds in place of a result's key while the job is idle. Before any answer it has None."""
JOBS: dict[str, "Job[Any]"] = {}
POLL_SECONDS = 0.6


class Job(Source[TaskResult[T]]):
    """Decorate a function that returns a `Task` with `runs`. As a callback's source, this gives its result.

    The function may raise `UserError`, or return None if there is nothing to do. `idle` is then what the
    job's panels say. `planned` gives the task, if it is one that starts as the page opens.
    """

    def __init__(self, id: str, idle: str = "") -> None:
        self.id, self.idle, self.jobs = id, idle, frozenset([id])
        self.inputs = Input(f"{id}-done", "data")
        self._request, self._watcher = State(f"{id}-request", "data"), State(f"{id}-watcher", "data")
        self.planned: Source[Task[T] | None] | None = None
        JOBS[id] = self
        self._register_polling()

    def read(self, raw: str | None) -> TaskResult[T]:
        if raw is None:
            raise PreventUpdate
        if raw == NOTHING_TO_DO:
            raise Idle(self.idle)
        return load_result(workspace(), raw)

    def layout(self) -> html.Div:
        """Nothing shows while there is nothing to say."""
        progress = dmc.Progress(
            id=f"{self.id}-bar", value=0, size="sm", striped=True, **aria(label="Progress")
        )
        buttons = [
            dmc.Button(text, id=f"{self.id}-{name}", className=name, variant="default", size="compact-xs")
            for name, text in (
                ("others", "Cancel my other work"),
                ("cancel", "Cancel"),
                ("retry", "Try again"),
            )
        ]
        state: list[Any] = [
            dcc.Store(f"{self.id}-{name}") for name in ("request", "started", "polled", "done", "settled")
        ]
        state.append(dcc.Store(f"{self.id}-watcher", data=uuid4().hex))
        timer = dcc.Interval(id=f"{self.id}-timer", interval=100, max_intervals=0, n_intervals=0)
        if "early" in vars(self):
            state.append(
                html.Div(dcc.Store(f"{self.id}-early-done"), id=f"{self.id}-early", className="idle")
            )
        message = html.Span(id=f"{self.id}-message", className="message")
        return html.Div(
            [message, progress, *buttons, *state, timer], id=self.id, className="job idle", role="status"
        )

    def runs(
        self, *parts: Any, on_load: bool = True
    ) -> Callable[[Callable[..., Task[T] | None]], Callable[..., Task[T] | None]]:
        """Each of `parts` is a source, an Input or a State, and gives one argument."""
        sources = [as_source(part) for part in parts]
        UPSTREAM[self.id] |= jobs_of(sources)

        def register(plan: Callable[..., Task[T] | None]) -> Callable[..., Task[T] | None]:
            self.planned = combined(plan, *sources) if on_load else None

            @dash.callback(
                output=[Output(f"{self.id}-request", "data"), Output(f"{self.id}-started", "data")],
                inputs=[
                    [source.inputs for source in sources],
                    Input(f"{self.id}-retry", "n_clicks"),
                    self._request,
                    self._watcher,
                ],
                prevent_initial_call=not on_load,
            )
            def start(raw: list[Any], _: int | None, before: str | None, watcher: str) -> list[Any]:
                try:
                    if (task := plan(*read_all(sources, raw)[0])) is None:
                        raise Idle
                    if before and before != task.key:
                        jobs().cancel(workspace(), before, watcher)
                    return [task.key, _status(jobs().start(workspace(), task, watcher), watcher)]
                except (Idle, UserError) as reason:
                    if before:
                        jobs().cancel(workspace(), before, watcher)
                    refusal = {"state": "refused", "message": str(reason)}
                    return [None, {"state": "idle"} if isinstance(reason, Idle) else refusal]

            return plan

        return register

    @cached_property
    def early(self) -> Source[Any]:
        """The task's latest early result, and at last the whole. A panel counts each of them as current."""
        id = f"{self.id}-early"
        UPSTREAM[id] = UPSTREAM[self.id]
        source = Custom(Input(f"{id}-done", "data"), self.read, frozenset([id]))
        clientside_callback(
            ClientsideFunction("jobs", "showEarly"),
            Output(f"{id}-done", "data"),
            Output(id, "className"),
            Output(id, "data-key"),
            Input(f"{self.id}-started", "data"),
            Input(f"{self.id}-polled", "data"),
            self._request,
            source.held.inputs,
            State(id, "className"),
            prevent_initial_call=True,
        )
        return source

    def after(self, *pictures: Input) -> Source[TaskResult[T]]:
        """The result once these pictures are sent and the hand has paused, for the views that can wait."""
        settled = self.read_from(Input(f"{self.id}-settled", "data"))
        clientside_callback(
            ClientsideFunction("jobs", "afterPause"),
            Output(f"{self.id}-settled", "data"),
            self.inputs,
            *pictures,
            settled.held.inputs,
        )
        return settled

    def _register_polling(self) -> None:
        @dash.callback(
            Output(f"{self.id}-polled", "data"),
            Input(f"{self.id}-timer", "n_intervals"),
            Input(f"{self.id}-cancel", "n_clicks"),
            Input(f"{self.id}-others", "n_clicks"),
            self._request,
            self._watcher,
            prevent_initial_call=True,
        )
        def poll(
            _ticks: int, _cancels: int | None, _others: int | None, key: str | None, watcher: str
        ) -> Any:
            if not key:
                raise PreventUpdate
            if f"{self.id}-cancel" in ctx.triggered_prop_ids.values():
                jobs().cancel(workspace(), key, watcher)
            if f"{self.id}-others" in ctx.triggered_prop_ids.values():
                jobs().cancel_others(workspace(), key)
            return _status(key, watcher, POLL_SECONDS)

        clientside_callback(
            ClientsideFunction("jobs", "show"),
            Output(f"{self.id}-done", "data"),
            Output(self.id, "className"),
            Output(self.id, "data-key"),
            Output(f"{self.id}-message", "children"),
            Output(f"{self.id}-bar", "value"),
            Output(f"{self.id}-timer", "max_intervals"),
            Input(f"{self.id}-started", "data"),
            Input(f"{self.id}-polled", "data"),
            self._request,
            self.held.inputs,
            State(self.id, "className"),
            State(f"{self.id}-timer", "n_intervals"),
            prevent_initial_call=True,
        )


def _status(key: str, watcher: str, patience: float = 0) -> dict[str, Any]:
    return {**asdict(jobs().status(workspace(), key, watcher, patience)), "key": key}
