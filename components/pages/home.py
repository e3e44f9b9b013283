"""The start page: a flying flock, and three ways in."""

from typing import Any

from dash import Input, dcc, html

from analysis.generators.examples import DEFAULT_EXAMPLE
from analysis.motion.flocking import FlightParameters
from analysis.papers.falcon import Attack, falcon_attack
from analysis.workspace.tasks import Task
from components.scene.flights import attack_scene
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, data, hint, link
from components.widgets.routing import Page

BIRDS = 600
SECONDS = 6
"""As many as the browser keeps, so that playing it again asks nothing of the server."""
FLYING = Job[Attack]("home-flying")
FLOCK = NetworkView(
    "home-flock",
    "A few leaders turn a flock from a falcon",
    "Each bird follows its seven nearest. Colours are the communities of that network, found twice a second. "
    "Only the ringed birds see the falcon.\n\nOn **Flocks**, you can fly it yourself.",
    picks="group",
)


def _way(icon: str, title: str, about: str, *actions: Any) -> html.Section:
    picture = html.Img(src=f"/assets/icons/{icon}.svg", alt="")
    return html.Section([picture, html.H3(title), hint(about), html.Div(list(actions))], className="card way")


def layout(_: View) -> html.Div:
    heading = [
        html.H2("See who leads a network, and how it divides"),
        html.P("Flocks, neighbour graphs, EEG and connectomes, through their eigenvectors."),
    ]
    ways = [
        _way(
            "network",
            "My network",
            "An edge list, a matrix, a graph file or a tractogram. See its communities and their leaders.",
            html.Button("Open a network", id="home-network", **data(drop="files")),
            dcc.Link("Explore an example", link("/explore", network=DEFAULT_EXAMPLE)),
        ),
        _way(
            "recording",
            "My recordings",
            "EEG, region time series or animal tracks. Turn them into networks, and test what differs.",
            html.Button("Open files", id="home-recordings", **data(drop="files")),
            dcc.Link("EEG", "/eeg"),
            dcc.Link("Tracks", link("/flock", tab="tracks")),
            dcc.Link("Cohort", "/cohorts"),
        ),
        _way(
            "lesson",
            "Teach a class",
            "Short lessons with live figures, from the Laplacian to false findings, ready to project.",
            dcc.Link("Start the lessons", link("/learn", lesson=1)),
            dcc.Link("Fly the flock", link("/flock", tab="flight")),
        ),
    ]
    words = html.Div([html.Header(heading), *ways], className="section")
    home = html.Div([words, FLOCK.layout("clamp(320px, 100vh - 130px, 760px)")], className="home")
    return html.Div([FLYING.layout(), home, dcc.Store("home-opened")], className="content wide")


FLYING.runs(Input("home-opened", "data"))(
    lambda _: Task(falcon_attack, FlightParameters(nodes=BIRDS, lookouts="optimal"), SECONDS)
)
FLOCK.shows(FLYING)(lambda result: attack_scene(result.value))

PAGE = Page("/", "", "Home", "What Eigenscope does.", 0, layout)
