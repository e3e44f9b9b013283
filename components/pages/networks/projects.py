"""Saving and opening everything as one project file."""

from datetime import datetime
from typing import Any

from dash import Output, html

from analysis.core.result import Result
from analysis.core.text import counted
from analysis.workspace.exports import write_project
from analysis.workspace.project import Opened, open_uploaded_project
from analysis.workspace.tasks import Action
from components.pages.networks import library
from components.widgets.callbacks import callback
from components.widgets.cards import card
from components.widgets.downloads import Download, download
from components.widgets.job import Job
from components.widgets.page import row
from components.widgets.session import notify, workspace
from components.widgets.uploads import Dropzone

SAVING = Download("project-save")
OPENING = Job[Opened]("project-opening")
DROPZONE = Dropzone("project-dropzone", "project")


def layout() -> html.Section:
    buttons = row(
        SAVING.layout("Save project", h=42),
        DROPZONE.layout("Open project"),
    )
    about = (
        "A project file holds your networks, recordings and settings, to keep or to hand on. "
        "Opening one adds to what you have here."
    )
    body = html.Div([buttons, OPENING.layout()], className="section card-body")
    return card("Project", body, about=about)


SAVING.saves()(
    lambda: download(f"project-{datetime.now():%Y-%m-%d-%H%M%S}", ".eigenscope", write_project, workspace())
)
OPENING.runs(DROPZONE.dropped, on_load=False)(
    lambda upload: Action(open_uploaded_project, workspace(), upload)
)


@callback(Output(library.LIST, "children", allow_duplicate=True), OPENING, on_load=False)
def show_contents(result: Result[Opened]) -> list[Any]:
    opened = result.value
    networks, files = counted(opened.networks, "network"), counted(opened.files, "other file")
    notify(f"Opened the project: {networks} and {files}.")
    return library.entries()
