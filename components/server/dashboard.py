"""Builds the Dash app. Dash keeps pages and callbacks globally, so a process builds it once."""

from collections.abc import Collection
from itertools import groupby
from pathlib import Path
from typing import Any

import dash
import dash_mantine_components as dmc
import flask
from dash import ClientsideFunction, Input, dcc, html

from analysis.core.discovery import defined_in
from analysis.workspace.jobs import Jobs
from analysis.workspace.visitors import Workspaces
from analysis.workspace.worker import explained
from components.charts.style import FONT
from components.scene.bundle import library_addresses
from components.server import guards, routes, scenes
from components.widgets import figure_saving
from components.widgets.callbacks import watch_panels
from components.widgets.importing import dialog
from components.widgets.page import aria, data
from components.widgets.routing import Page
from components.widgets.session import MESSAGES, NAVIGATION, notify

ASSETS = Path(__file__).resolve().parents[2] / "assets"
VISIT = "visit"
REPORT = "report"
_SMALL = (
    "Select",
    "MultiSelect",
    "NumberInput",
    "TextInput",
    "Button",
    "Switch",
    "SegmentedControl",
    "Checkbox",
)
THEME: Any = {
    "fontFamily": FONT,
    "primaryColor": "indigo",
    "primaryShade": 7,
    "defaultRadius": "md",
    "components": {name: {"defaultProps": {"size": "xs"}} for name in _SMALL},
}


def all_pages() -> list[Page]:
    return sorted(defined_in("components.pages", "PAGE"), key=lambda page: page.order)


def build_dashboard(workspaces: Workspaces, jobs: Jobs, hosts: Collection[str] = ()) -> dash.Dash:
    """`hosts` are the names, beyond this machine's own, by which browsers may reach the server."""
    server = flask.Flask("eigenscope", static_folder=None)
    guards.install(server, workspaces, jobs, hosts)
    server.register_blueprint(routes.blueprint)
    server.register_blueprint(scenes.blueprint)
    server.after_request(_keep_assets)
    app = dash.Dash(
        "eigenscope",
        server=server,  # type: ignore[arg-type]
        use_pages=True,
        pages_folder="",
        assets_folder=str(ASSETS),
        title="Eigenscope",
        update_title=None,
        include_pages_meta=False,
        suppress_callback_exceptions=True,
        routing_callback_inputs={VISIT: Input(VISIT, "data")},
        on_error=lambda error: notify(explained(error), problem=True),
        enable_mcp=False,
    )
    icon = '<link rel="icon" type="image/svg+xml" href="/assets/icons/logo.svg">'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace("{%favicon%}", icon)
    pages = all_pages()
    watch_panels()
    for page in pages:
        _register(page)
    dash.register_page("not_found_404", path="/not-found", title="Eigenscope", layout=_not_found())
    app.layout = _frame(pages)
    app.clientside_callback(ClientsideFunction("address", "go"), Input(NAVIGATION, "data"))
    app.clientside_callback(
        ClientsideFunction("downloads", "report"), Input(REPORT, "n_clicks"), prevent_initial_call=True
    )
    return app


def _keep_assets(response: flask.Response) -> flask.Response:
    """Dash puts a script's or a style's time of change in its address, so browsers need not ask again."""
    if (
        flask.request.path.startswith("/assets/")
        and "m" in flask.request.args
        and response.status_code == 200
    ):
        response.headers["Cache-Control"] = f"private, max-age={scenes.A_YEAR}"
    return response


def _register(page: Page) -> None:
    def layout(**query: Any) -> Any:
        return page.render(query)

    dash.register_page(page.title, path=page.path, title=f"{page.title} · Eigenscope", layout=layout)


def _frame(pages: list[Page]) -> dmc.MantineProvider:
    brand = dcc.Link([html.Img(src="/assets/icons/logo.svg", alt=""), "Eigenscope"], "/", className="brand")
    about = "Download this page as one HTML file, with its figures, parameters and citations"
    report = html.Button("Report", id=REPORT, className="download", title=about)
    theme = dmc.ColorSchemeToggle(
        id="theme",
        lightIcon=html.Span(className="glyph sun"),
        darkIcon=html.Span(className="glyph moon"),
        color="gray",
        **aria(label="Switch between light and dark"),
    )
    return dmc.MantineProvider(
        [
            html.Header([brand, *_navigation(pages), report, theme], className="top"),
            html.Main(dash.page_container, **data(**library_addresses())),
            figure_saving.layout(),
            *dialog.layout(),
            dmc.NotificationContainer(id=MESSAGES, position="bottom-right"),
            dcc.Store(NAVIGATION),
            dcc.Store(VISIT),
        ],
        theme=THEME,
        defaultColorScheme="auto",
    )


def _navigation(pages: list[Page]) -> list[html.Nav]:
    """The sections, and the pages of each that has several. assets/address.js shows the current one's."""
    sections = {name: list(own) for name, own in groupby(pages, lambda page: page.section) if name}
    entries = [
        dcc.Link(name, own[0].path, title=" ".join(page.description for page in own))
        for name, own in sections.items()
    ]
    inside = [
        html.Nav(
            [dcc.Link(page.title, page.path, title=page.description) for page in own],
            className="pages",
            **aria(label=name),
        )
        for name, own in sections.items()
        if len(own) > 1
    ]
    return [html.Nav(entries, className="sections", **aria(label="Sections")), *inside]


def _not_found() -> html.Div:
    return html.Div(
        [html.H1("There is no such page"), dcc.Link("Go to the start", "/")], className="content wide"
    )
