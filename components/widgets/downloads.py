"""A file that a job writes and the browser then fetches, so that its size doesn't matter."""

from collections.abc import Callable
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Input, Output, clientside_callback, dcc, html

from analysis.core.result import Result
from analysis.workspace.exports import Export, export
from analysis.workspace.tasks import Action
from components.widgets.callbacks import Panel, Source, callback
from components.widgets.job import Job
from components.widgets.page import link
from components.widgets.session import workspace

MOST_NAME = 150


class Download:
    """A button. Decorate a function with `saves` that returns what `download` does."""

    def __init__(self, id: str) -> None:
        self.id, self.job = id, Job[Export](f"{id}-job")
        self.address = delivering(self.job)

    def saves(self, *parts: Any) -> Callable[[Callable[..., Action[Export]]], Any]:
        """The function gets the values of `parts`, which are held sources or States."""
        self.panel = Panel(f"{self.id}-button", *(part for part in parts if isinstance(part, Source)))
        run = self.job.runs(Input(self.id, "n_clicks"), *parts, on_load=False)
        return lambda plan: run(lambda _, *values: plan(*values))

    def layout(self, label: str, **look: Any) -> html.Div:
        button = dmc.Button(label, id=self.id, variant="default", fullWidth=True, **look)
        return html.Div([self.panel.frame(button), self.job.layout(), self.address])


def delivering(job: Job[Export]) -> dcc.Store:
    """Have the browser fetch each file that the job writes. Put the store on the page."""
    address = f"{job.id}-address"

    @callback(Output(address, "data"), job, on_load=False)
    def offer(result: Result[Export]) -> str:
        return link(f"/downloads/{result.value.key}", name=result.value.name)

    clientside_callback(ClientsideFunction("downloads", "fetch"), Input(address, "data"))
    return dcc.Store(address)


def download(title: str, ending: str, write: Callable[..., object], *arguments: Any) -> Action[Export]:
    """The action that calls ``write(path, *arguments)``. The arguments are a task's."""
    return Action(export, workspace(), title[:MOST_NAME] + ending, write, *arguments)
