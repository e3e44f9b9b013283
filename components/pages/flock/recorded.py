"""Recorded tracks: their communities in motion, and who leads when."""

from dataclasses import asdict
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import Input, Output, callback, html

from analysis.consensus.recording import Recording, follow_file
from analysis.errors import UserError
from analysis.text import counted
from analysis.workspace.tasks import Task
from components.figures.recordings import leaders_figure, recording_figure
from components.pages.flock import layout as page
from components.pages.flock.model import Values
from components.widgets.job import result_of
from components.widgets.page import folded, notes_list
from components.widgets.session import workspace


@page.VIEWS.runs("tracks", page.FOLLOWING, page.FILE.value, page.READING.inputs, page.PLAYING.inputs)
def follow(source: str, reading: Values, playing: Values) -> tuple[Task, Values]:
    paths = () if source == page.SIMULATED else workspace().uploads[source].paths
    if len(paths) > 1:
        raise UserError(f"Those are {len(paths)} files. Drop one file of tracks at a time.")
    given = asdict(page.READING.read(reading))
    options = {name: given[name] for name in page.READING.inputs if paths and given[name]}
    task = Task(follow_file, paths[0] if paths else None, options, page.PLAYING.read(playing))
    return task, {"file": paths[0].name if paths else None, "options": options}


@callback(
    page.TRACKS.figure, page.FOLLOWING.done, Input(page.CENTRED, "checked"), page.TRACKS_PLAYER.last_moment
)
def draw_tracks(done: Values, centred: bool, frame: int) -> go.Figure:
    return recording_figure(result_of(done), done["key"], frame, centred=centred)


@callback(page.LEADERS.figure, Output(page.TRACKS_SUMMARY, "children"), page.FOLLOWING.done)
def draw_leaders(done: Values) -> tuple[go.Figure, list[Any]]:
    recording: Recording = result_of(done)
    foremost = recording.table()["Most influential"]
    often = foremost[foremost != ""].value_counts()
    lead = (
        f" Animal {often.index[0]} leads most often, in {counted(often.iloc[0], 'frame')}."
        if len(often)
        else ""
    )
    read = recording.tracks.notes
    summary = [
        html.P([html.Strong(recording.tracks.summary()), f".{lead}"]),
        notes_list(recording.notes),
        folded("How it was read", notes_list(read)) if read else None,
    ]
    return leaders_figure(recording), summary


@page.FRAMES.shows(page.FOLLOWING.done)
def list_frames(done: Values) -> pd.DataFrame:
    return result_of(done).table()
