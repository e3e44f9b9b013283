"""A computation on a page: its progress, Cancel, its refusals, and the key of its result."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, Output, State, callback, clientside_callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from analysis.errors import UserError
from analysis.workspace.tasks import Task
from components.widgets.page import aria
from components.widgets.session import jobs, workspace

Plan = Callable[..., "Task | tuple[Task, dict[str, Any]] | None"]


class Job:
    """Decorate a function that returns a `Task` with `runs`, and draw from the input `done`.

    `done` holds ``{"key": ...}``, and keeps the last result while the next is computed or refused. The
    function may return ``(task, facts)`` to have JSON facts travel with the key, so that a drawing never
    pairs an old result with new controls. It may return None if there is nothing to do, or raise `UserError`.
    """

    def __init__(self, id: str) -> None:
        self.id = id
        self.done = Input(f"{id}-done", "data")
        self.last_done = State(f"{id}-done", "data")
        self.requested = State(f"{id}-request", "data")
        self._register_watcher()

    def layout(self) -> html.Div:
        """Nothing shows while there is nothing to say."""
        progress = dmc.Progress(
            id=f"{self.id}-bar", value=0, size="sm", striped=True, animated=True, **aria(label="Progress")
        )
        buttons = [
            dmc.Button(text, id=f"{self.id}-{name}", className=name, variant="default", size="compact-xs")
            for name, text in (
                ("others", "Cancel my other work"),
                ("cancel", "Cancel"),
                ("retry", "Try again"),
            )
        ]
        state = [dcc.Store(f"{self.id}-{name}") for name in ("request", "started", "polled", "done")]
        timer = dcc.Interval(id=f"{self.id}-timer", interval=250, max_intervals=0, n_intervals=0)
        message = html.Span(id=f"{self.id}-message", className="message")
        return html.Div(
            [message, progress, *buttons, *state, timer], id=self.id, className="job idle", role="status"
        )

    def runs(self, *inputs: Any, on_load: bool = True) -> Callable[[Plan], Plan]:
        """Each of `inputs` is an Input, a State, or a dict of them such as a form's, and is one argument."""

        def register(plan: Plan) -> Plan:
            @callback(
                output=[Output(f"{self.id}-request", "data"), Output(f"{self.id}-started", "data")],
                inputs=[
                    list(inputs),
                    Input(f"{self.id}-retry", "n_clicks"),
                    self.requested,
                ],
                prevent_initial_call=not on_load,
            )
            def start(values: list[Any], _: int | None, before: dict[str, Any] | None) -> list[Any]:
                try:
                    planned = plan(*values)
                    task, facts = planned if isinstance(planned, tuple) else (planned, {})
                    if before and (task is None or task.key != before["key"]):
                        jobs().cancel(workspace(), before["key"])
                    if task is None:
                        return [None, None]
                    key = jobs().start(workspace(), task)
                except UserError as refusal:
                    if before:
                        jobs().cancel(workspace(), before["key"])
                    return [None, {"state": "refused", "message": str(refusal)}]
                return [{**facts, "key": key}, _status(key)]

            return plan

        return register

    def _register_watcher(self) -> None:
        @callback(
            Output(f"{self.id}-polled", "data"),
            Input(f"{self.id}-timer", "n_intervals"),
            Input(f"{self.id}-cancel", "n_clicks"),
            Input(f"{self.id}-others", "n_clicks"),
            self.requested,
            prevent_initial_call=True,
        )
        def poll(
            _ticks: int, _cancels: int | None, _others: int | None, watched: dict[str, Any] | None
        ) -> Any:
            if not watched:
                raise PreventUpdate
            if f"{self.id}-cancel" in ctx.triggered_prop_ids.values():
                jobs().cancel(workspace(), watched["key"])
            if f"{self.id}-others" in ctx.triggered_prop_ids.values():
                jobs().cancel_others(workspace(), watched["key"])
            return _status(watched["key"])

        clientside_callback(
            ClientsideFunction("jobs", "show"),
            Output(f"{self.id}-done", "data"),
            Output(self.id, "className"),
            Output(f"{self.id}-message", "children"),
            Output(f"{self.id}-bar", "value"),
            Output(f"{self.id}-timer", "max_intervals"),
            Input(f"{self.id}-started", "data"),
            Input(f"{self.id}-polled", "data"),
            self.requested,
            State(f"{self.id}-timer", "n_intervals"),
            prevent_initial_call=True,
        )


def _status(key: str) -> dict[str, Any]:
    return {**asdict(jobs().status(workspace(), key)), "key": key}


def result_of(done: dict[str, Any] | None) -> Any:
    """The result that a job's `done` names. Before there is one, the callback is skipped."""
    if not done:
        raise PreventUpdate
    return workspace().results[done["key"]]
