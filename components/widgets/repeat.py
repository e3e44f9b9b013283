"""The command and the Python lines that repeat what a page shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import dcc, html

from analysis.workspace.results import TaskResult
from components.scripting import task_python
from components.widgets.callbacks import Panel, Source, callback
from components.widgets.page import folded


@dataclass(frozen=True)
class Lines:
    command: str = ""
    python: str = ""


class Repeat(Panel):
    """A callback fills it with `Lines`. Given a `job`, it shows the task, and `command` of the result."""

    def __init__(
        self,
        id: str,
        job: Source[Any] | None = None,
        command: Callable[[TaskResult[Any]], str] = lambda _: "",
    ) -> None:
        super().__init__(id)
        if job:
            callback(self, job)(
                lambda result: Lines(command(result), task_python(result.task, result.workspace))
            )

    def layout(self) -> html.Details:
        return folded("Repeat this in a script", self.holding(className="section repeat"))

    def fill(self, value: Lines, title: Callable[[str], str]) -> list[Any]:
        return [[_code(text) for text in (value.command, value.python) if text]]


def _code(text: str) -> html.Div:
    return html.Div(
        [html.Pre(text), dcc.Clipboard(content=text, title="Copy", className="copy")], className="code"
    )
