"""Downloading the network with its communities."""

from typing import Any

from dash import Input, State

from analysis.errors import UserError
from analysis.workspace.exporting import export_network
from analysis.workspace.tasks import StoredNetwork, StoredResult, Task
from components.pages.explore import layout as page
from components.widgets.session import workspace


@page.EXPORTING.runs(
    Input(page.EXPORT, "n_clicks"), State(page.EXPORT_FORMAT, "value"), page.SURVEY.last_done, on_load=False
)
def export(_: int, ending: str, done: dict[str, Any] | None) -> Task:
    if not done or ending not in page.EXPORT_FORMATS:
        raise UserError("There are no communities to export yet.")
    parts = (StoredNetwork(done["network"]), StoredResult(done["key"]), *done["level"], ending)
    return Task(
        export_network, workspace(), *parts, quick=workspace().is_small(done["network"]), reusable=False
    )
