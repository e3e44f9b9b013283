"""Saving and opening everything as one project file."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, callback, html

from analysis.text import counted
from analysis.workspace.exporting import export_project
from analysis.workspace.project import open_uploaded_project
from analysis.workspace.tasks import Task
from components.pages.networks import library
from components.widgets.cards import card
from components.widgets.downloads import Download
from components.widgets.job import Job, result_of
from components.widgets.page import row
from components.widgets.session import notify, workspace
from components.widgets.uploads import Dropzone

SAVE = "project-save"
SAVING = Download("project-saving")
OPENING = Job("project-opening")
DROPZONE = Dropzone("project-dropzone", "project")


def layout() -> html.Section:
    buttons = row(
        dmc.Button("Save project", id=SAVE, variant="default", h="100%", mih=36),
        DROPZONE.layout("Open project"),
    )
    about = (
        "A project file holds your networks, recordings and settings, to keep or to hand on. "
        "Opening one adds to what you have here."
    )
    body = html.Div([buttons, SAVING.layout(), OPENING.layout()], className="section card-body")
    return card("Project", body, about=about)


@SAVING.runs(Input(SAVE, "n_clicks"), on_load=False)
def save(_: int) -> Task:
    return Task(export_project, workspace(), reusable=False)


@OPENING.runs(DROPZONE.dropped, on_load=False)
def open_it(upload: str) -> Task:
    return Task(open_uploaded_project, workspace(), upload, reusable=False)


@callback(Output(library.LIST, "children", allow_duplicate=True), OPENING.done, prevent_initial_call=True)
def show_contents(done: dict[str, Any]) -> list[Any]:
    opened = result_of(done)
    networks, files = counted(opened.networks, "network"), counted(opened.files, "other file")
    notify(f"Opened the project: {networks} and {files}.")
    return library.entries()
