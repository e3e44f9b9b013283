"""A file that a job writes and the browser then fetches, so that its size doesn't matter."""

from typing import Any

from dash import ClientsideFunction, Input, Output, callback, clientside_callback, dcc, html

from components.widgets.job import Job, result_of
from components.widgets.page import link


class Download(Job):
    """A job whose task returns an `Export`."""

    def __init__(self, id: str) -> None:
        super().__init__(id)

        @callback(Output(f"{id}-address", "data"), self.done, prevent_initial_call=True)
        def offer(done: dict[str, Any]) -> str:
            export = result_of(done)
            return link(f"/downloads/{export.key}", name=export.name)

        clientside_callback(ClientsideFunction("downloads", "fetch"), Input(f"{id}-address", "data"))

    def layout(self) -> html.Div:
        job = super().layout()
        job.children = [*job.children, dcc.Store(f"{self.id}-address")]
        return job
