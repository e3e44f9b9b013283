"""Data: examples, generators, upload, and the list of what the user keeps."""

from dash import html

from components.pages.data import gallery, library, projects, upload
from components.pages.data import generators as generating
from components.widgets.page import View, row
from components.widgets.routing import Page


def layout(view: View) -> html.Div:
    return html.Div(
        [
            row(
                html.Div([upload.layout(), projects.layout()], className="stack"),
                library.layout(),
                generating.layout(view),
                columns="4fr 7fr 6fr",
            ),
            gallery.layout(),
        ],
        className="content wide",
    )


PAGE = Page(
    "/networks", "Data", "Data", "Upload files, generate a network, or start from an example.", 10, layout
)
