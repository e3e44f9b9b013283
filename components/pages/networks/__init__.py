"""Networks: examples, generators, upload, and the list of what the user keeps."""

from dash import html

from components.pages.networks import gallery, library, projects
from components.pages.networks import generators as generating
from components.pages.networks import upload as importing
from components.widgets.page import View, row
from components.widgets.routing import Page


def layout(view: View) -> html.Div:
    return html.Div(
        [
            row(
                importing.layout(),
                generating.layout(view),
                html.Div([library.layout(), projects.layout()], className="stack"),
            ),
            gallery.layout(),
            *importing.preview_layout(),
        ],
        className="content wide",
    )


PAGE = Page("/networks", "Networks", "Upload a network, generate one, or start from an example.", 10, layout)
