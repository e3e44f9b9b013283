"""Computes what each page opens on, in the background, so that nobody waits for an example."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import flask
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from analysis.core.errors import UserError
from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Task
from components.scene.payload import live_payload
from components.widgets.callbacks import Idle
from components.widgets.job import JOBS
from components.widgets.network_view import VIEWS
from components.widgets.routing import Page

_NOT_YET = (PreventUpdate, Idle, UserError)


def warm_up(server: flask.Flask, pages: Sequence[Page], examples: Workspace, jobs: Jobs) -> None:
    """`examples` holds nobody's data, and every workspace can read its results."""
    with server.app_context():
        flask.g.workspace, flask.g.jobs = examples, jobs
        for page in pages:
            try:
                _open(page.layout({}), examples, jobs)
            except Exception:
                logging.getLogger("eigenscope").exception("Could not prepare %s", page.path)


def _open(layout: Component, examples: Workspace, jobs: Jobs) -> None:
    """Run the page's jobs as its controls start out, and then those that were waiting for their results."""
    parts = {part.id: part for part in layout._traverse() if isinstance(getattr(part, "id", None), str)}

    def values(inputs: Any) -> Any:
        if isinstance(inputs, dict):
            return {name: values(one) for name, one in inputs.items()}
        if isinstance(inputs, list):
            return [values(one) for one in inputs]
        if isinstance(inputs.component_id, dict):  # a pattern, whose components come later
            raise PreventUpdate
        return getattr(parts.get(inputs.component_id), inputs.component_property, None)

    waiting = [job for id, job in JOBS.items() if id in parts and job.planned]
    while True:
        count = len(waiting)
        for job in list(waiting):
            with suppress(*_NOT_YET):
                assert job.planned
                task = job.planned.read(values(job.planned.inputs))
                waiting.remove(job)
                if type(task) is Task and _finish(task, examples, jobs):
                    for store in parts.keys() & {f"{job.id}-done", f"{job.id}-early-done"}:
                        parts[store].data = task.key
        if len(waiting) == count:
            break
    # A first scene loads libraries and surfaces into this process.
    for view in (view for id, view in VIEWS.items() if id in parts):
        with suppress(*_NOT_YET):
            live_payload(view.drawn(values(view.reads)).scene, "")


def _finish(task: Task[Any], examples: Workspace, jobs: Jobs) -> bool:
    """It does not start while anybody is waiting for a job."""
    while jobs.is_busy and not task.is_stored(examples):
        time.sleep(0.5)
    jobs.start(examples, task)
    while (state := jobs.status(examples, task.key, patience=1).state) in ("waiting", "running"):
        pass
    return state == "done"
