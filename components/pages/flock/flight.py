"""In flight: a flock that flies as it is watched, and what is done to it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import ClientsideFunction, Input, Output, State, clientside_callback, dcc, html
from pydantic import TypeAdapter

from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.motion.events import parse_events
from analysis.motion.flight import Leg, SideBySide, Takeoff, take_off
from analysis.motion.flocking import MOST_K, STEPS_A_SECOND, FlightParameters
from analysis.workspace.exports import Export
from analysis.workspace.flights import SECONDS, flown, keep_as_tracks, leg_tasks
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Action, StoredResult, Task
from analysis.workspace.uploads import Upload
from components.charts.flights import flight_figure
from components.pages.flock.tabs import VIEWS
from components.scene.camera import Camera
from components.scene.flights import flight_scene
from components.scene.scene import Film, Scene
from components.scene.video import write_video
from components.scripting import changed, python_call
from components.widgets.callbacks import callback, named
from components.widgets.cards import FigureCard
from components.widgets.deferred import Deferred
from components.widgets.downloads import delivering, download
from components.widgets.forms import Form
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import View, aria, hint, link, section
from components.widgets.repeat import Lines, Repeat
from components.widgets.session import go_to, jobs, notify, workspace

SETTINGS = Form("flock-flight", FlightParameters)
PAIR = Form("flock-flight", SideBySide)
EVENTS = Input("flock-events", "value")
FALCON, CHANGE, NEW_K, RESTART = "flock-falcon", "flock-change-k", "flock-new-k", "flock-restart"
FLYING = Job[Takeoff]("flock-flying")
FILMING, KEEPING = Job[Export]("flock-filming"), Job[list[Upload]]("flock-keeping")
VIDEO, KEEP = "flock-video", "flock-keep"
VIDEO_ADDRESS = delivering(FILMING)
REPEAT = Repeat("flock-repeat-flight")
CURVE_STRIDE = 3

FLIGHT = NetworkView(
    "flock-flight",
    "In flight",
    "Birds fly at 10 m/s. Each turns its heading $h$ towards those that it watches, and alarmed ones also "
    "towards a heading $u$ away from danger: $\\dot h = -Lh + C(u - h)$, with cohesion, separation and "
    "noise. The network is rebuilt 30 times a second.\n\nColours are communities, found twice a second. "
    "Each takes the colour that its birds have lately worn most.\n\n"
    "Click a bird, or lasso several, to startle them. Scrub back to try something else from there.",
    picks="report",
    chart="flock-curves",
)
CURVES = FigureCard(
    "flock-curves",
    "The flight so far",
    "**Alignment** is the length of the mean heading, $|\\sum_i h_i| / n$. **Sub-flocks** are groups of "
    "three or more birds that are over 3 m from the rest. **Turned** is how far left the flock has gone.",
)


def tools(view: View) -> list[Any]:
    quiet: Any = {"variant": "default"}
    new_k = dmc.NumberInput(
        id=NEW_K, value=3, min=1, max=MOST_K, allowDecimal=False, w=70, **aria(label="New k")
    )
    events = dmc.TextInput(
        id=EVENTS.component_id,
        label=html.Span("What happens, by the second", title="Type here too. A link repeats the flight."),
        value=view.get("events", ""),
        placeholder="2 falcon; 5 k 12; 8 startle 3,4",
        debounce=True,
    )
    return [
        dmc.Button("Send a falcon", id=FALCON),
        dmc.Group(
            [dmc.Button("Change k to", id=CHANGE, flex="1 0 auto", **quiet), new_k], gap=8, wrap="nowrap"
        ),
        hint("Click a bird, or lasso several, to startle them."),
        events,
        dmc.Button("Start again", id=RESTART, **quiet),
        section("The flock", *(form.layout(view, prefix="flight_") for form in (PAIR, SETTINGS))),
    ]


def _content() -> html.Div:
    buttons = [
        html.Button(text, id=id, className="download", title=about)
        for id, text, about in (
            (KEEP, "Keep as tracks", "Keep the flight up to here in your library, and see who led it"),
            (VIDEO, "MP4", "Save the flight up to here as a video"),
        )
    ]
    parts = [
        *(job.layout() for job in (FLYING, FILMING, KEEPING)),
        FLIGHT.layout("max(330px, 100vh - 316px)", tools=buttons),
        CURVES.layout("120px"),
        REPEAT.layout(),
        *(dcc.Store(f"{id}-asked") for id in (VIDEO, KEEP)),
        VIDEO_ADDRESS,
    ]
    return html.Div(parts, className="content")


@VIEWS.runs("flight", FLYING, SETTINGS, PAIR, EVENTS)
def launch(parameters: FlightParameters, pair: SideBySide, events: str) -> Task[Takeoff]:
    parse_events(events, parameters.nodes, SECONDS)
    return Task(take_off, parameters, pair)


def _legs(takeoff: Takeoff, events: str, frame: int) -> list[list[Task[Leg]]]:
    planned = parse_events(events, takeoff.parameters[0].nodes, SECONDS)
    return leg_tasks(takeoff, planned, min(frame // STEPS_A_SECOND, SECONDS - 1))


@FLIGHT.shows(FLYING, named("events", EVENTS))
def draw_flight(result: Result[Takeoff], events: str) -> Scene:
    takeoff = result.value
    _legs(takeoff, events, 0)  # to refuse bad events now, and not once it plays

    @cache
    def legs_of(second: int) -> list[Leg]:
        return flown(jobs(), workspace(), _legs(takeoff, events, second * STEPS_A_SECOND))

    def frame(number: int) -> Scene:
        second, place = divmod(number, STEPS_A_SECOND)
        return flight_scene(takeoff, [leg.frames[place] for leg in legs_of(second)])

    def curves(number: int) -> dict[str, list[Any]]:
        lines = [line for leg in legs_of(number // STEPS_A_SECOND) for line in leg.curves[::CURVE_STRIDE].T]
        return {"x": times[::CURVE_STRIDE][: lines[0].size], "y": np.round(lines, 3).tolist()}

    times = (np.arange(SECONDS * STEPS_A_SECOND) / STEPS_A_SECOND).round(2).tolist()
    captions, pace = [f"{time:.1f} s" for time in times], 1000 / STEPS_A_SECOND
    film = Film(frame, times, captions, pace=pace, plays=True, batch=STEPS_A_SECOND, curves=curves)
    return replace(flight_scene(takeoff, [leg.frames[0] for leg in takeoff.legs]), film=film)


callback(CURVES, FLYING)(lambda result: flight_figure(result.value))


@callback(REPEAT, FLYING, EVENTS)
def repeat(result: Result[Takeoff], events: str) -> Lines:
    planned = parse_events(events, result.value.parameters[0].nodes, SECONDS)
    seconds = max((event.step // STEPS_A_SECOND for event in planned), default=0) + 10
    call = python_call("analysis.fly", str(seconds), repr(events), **changed(result.value.parameters[0]))
    return Lines(python=f"import analysis\nflight = {call}")


clientside_callback(
    ClientsideFunction("flights", "act"),
    Output(EVENTS.component_id, "value"),
    *(Input(button, "n_clicks") for button in (FALCON, CHANGE, RESTART)),
    FLIGHT.picked,
    State(NEW_K, "value"),
    State(EVENTS.component_id, "value"),
    prevent_initial_call=True,
)
for _button in (VIDEO, KEEP):
    clientside_callback(
        ClientsideFunction("flights", "soFar"),
        Output(f"{_button}-asked", "data"),
        Input(_button, "n_clicks"),
        prevent_initial_call=True,
    )
_SO_FAR = (FLYING.held, State(EVENTS.component_id, "value"))


def _stored(takeoff: Takeoff, events: str, frame: int) -> list[list[StoredResult]]:
    if frame < STEPS_A_SECOND:
        raise UserError("This takes the flight up to the moment on show. Let it fly for a second or more.")
    return [[StoredResult(task.key) for task in tasks] for tasks in _legs(takeoff, events, frame)]


@FILMING.runs(Input(f"{VIDEO}-asked", "data"), *_SO_FAR, on_load=False)
def film(asked: dict[str, Any] | None, result: TaskResult[Takeoff], events: str) -> Action[Export] | None:
    if not asked:
        return None
    frame, camera = int(asked["frame"]), TypeAdapter(Camera).validate_python(asked["camera"])
    title, legs = result.title("Flight", events and f"events {events}"), _stored(result.value, events, frame)
    return download(title, ".mp4", write_flight, result.task, legs, frame + 1, camera)


def write_flight(path: Path, takeoff: Takeoff, flocks: list[list[Leg]], count: int, camera: Camera) -> None:
    def frame(number: int) -> Scene:
        second, place = divmod(number, STEPS_A_SECOND)
        scene = flight_scene(takeoff, [legs[second].frames[place] for legs in flocks])
        return replace(scene, caption=f"{number / STEPS_A_SECOND:.1f} s. {scene.caption}")

    write_video(path, frame, count, STEPS_A_SECOND, camera)


@KEEPING.runs(Input(f"{KEEP}-asked", "data"), *_SO_FAR, on_load=False)
def keep(asked: dict[str, Any] | None, result: Result[Takeoff], events: str) -> Action[list[Upload]] | None:
    if not asked:
        return None
    frame = int(asked["frame"])
    return Action(keep_as_tracks, workspace(), _stored(result.value, events, frame), frame + 1)


@callback(KEEPING, on_load=False)
def open_kept(result: Result[list[Upload]]) -> None:
    notify(*(f"Kept “{upload.title}” in your library." for upload in result.value))
    go_to(link("/flock", tab="leadership", file=result.value[0].key))


@callback(Output(PAIR.inputs["other_k"].component_id, "disabled"), PAIR.inputs["beside"])
def rest_other_k(beside: str) -> bool:
    return beside != "k"


CONTENT = Deferred("flock-flight-tab", VIEWS.is_open("flight"), _content)
