"""Recorded tracks: their communities in motion, and who leads when."""

from typing import Any

import plotly.graph_objects as go
from dash import Input, Output

from analysis.core.result import Result
from analysis.io.tracks.tracks import Tracks
from analysis.motion.tracks import FollowedTracks, TrackParameters, follow_tracks
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import Task
from components.charts.tracks import leaders_figure
from components.pages.flock import layout as page
from components.pages.flock.tabs import FILE, RECORDING, VIEWS, WATCHING
from components.scene.flocks import recording_scene
from components.scene.scene import Scene
from components.widgets.callbacks import callback
from components.widgets.page import folded, hint, notes_list


@VIEWS.runs("tracks", page.FOLLOWING, RECORDING, page.PLAYING.plus(**WATCHING.inputs))
def follow(tracks: Task[Tracks], playing: TrackParameters) -> Task[FollowedTracks]:
    return Task(follow_tracks, tracks, playing)


@callback(Output(page.TRACKS.moment.component_id, "data"), FILE.value, on_load=False)
def rewind(_: str) -> int:
    return 1


@page.TRACKS.shows(page.FOLLOWING, Input(page.CENTRED, "checked"), page.TRACKS.last_moment)
def draw_tracks(result: TaskResult[FollowedTracks], centred: bool, frame: int) -> Scene:
    return recording_scene(result.value.tracks.name, result.value, frame, centred=centred)


@callback(page.LEADERS, page.FINDINGS["tracks"], page.TRACKS_SUMMARY, page.FOLLOWING)
def draw_leaders(result: Result[FollowedTracks]) -> tuple[go.Figure, str, list[Any]]:
    recording = result.value
    read = recording.tracks.notes
    summary = [
        hint(f"{recording.tracks.summary()}."),
        notes_list(recording.notes),
        folded("How it was read", notes_list(read)) if read else None,
    ]
    return leaders_figure(recording), recording.leadership, summary


page.FRAMES.shows(page.FOLLOWING)(lambda result: result.value.table())
