"""Saving and opening everything as one project file."""

from datetime import datetime

from dash import html

from analysis.workspace.exports import write_project
from components.widgets.cards import card
from components.widgets.downloads import Download, download
from components.widgets.page import row
from components.widgets.session import workspace
from components.widgets.uploads import dropzone

SAVING = Download("project-save")


def layout() -> html.Section:
    buttons = row(
        SAVING.layout("Save project", h=42, px=4),
        dropzone("project-dropzone", "Open project"),
    )
    about = (
        "A project file holds your networks, recordings and settings, to keep or to hand on. "
        "Opening one adds to what you have here."
    )
    body = html.Div(buttons, className="section card-body")
    return card("Project", body, about=about)


SAVING.saves()(
    lambda: download(f"project-{datetime.now():%Y-%m-%d-%H%M%S}", ".eigenscope", write_project, workspace())
)
