"""Reading recorded tracks, from one file or from one an animal: all of them, or one frame as a network."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed
from analysis.io.archives import flat_names, unpacked
from analysis.io.arrays import ArrayFile
from analysis.io.files import Paths, distinct_paths, stem
from analysis.io.networks.positions import from_positions
from analysis.io.options import DecisionNeeded, Decisions, ReadOptions
from analysis.io.registry import Content, OpenFile, format_of
from analysis.io.tables.names import end_columns, plain
from analysis.io.tables.roles import parse_roles
from analysis.io.tables.table import Table
from analysis.io.tracks.arrays import array_fixes, has_square, track_arrays, vector_table
from analysis.io.tracks.columns import find_columns, repeats, unnamed_readings
from analysis.io.tracks.fixes import Fixes, gathered
from analysis.io.tracks.tables import rows_are_frames, table_fixes
from analysis.io.tracks.times import FRAMES, SECONDS
from analysis.io.tracks.tracks import Tracks

MOST_OFFERED_FRAMES = 1_000


def read_tracks(
    path: Paths,
    track_columns: str | None = None,
    variable: str | None = None,
    decimal: str | None = None,
    **options: Any,
) -> Tracks:
    """The `Tracks` in a tracker's export, a table or an array.

    `path` is a file, or a list, folder or zip of files with one animal each. `track_columns`, such as
    "bird,t,east,north", names or numbers id, time, x, y and perhaps z where they aren't found. `variable`
    picks an array or a sheet. `decimal` is "point" or "comma". `options` are other fields of `ReadOptions`:
    body_part, confidence (0 to 1), time_window (seconds), sampling_rate (frames a second), relation (an
    arena), columns, separator, header and first_line. Where the file leaves a choice open, this raises
    `DecisionNeeded`, a `UserError` whose `option` is the one to set.
    """
    given = distinct_paths(path)
    answers = ReadOptions(track_columns=track_columns, variable=variable, decimal=decimal, **options)
    with unpacked(given) as paths:
        files = [OpenFile(one, Decisions(answers)) for one in paths]
        used = [file for file in files if file.path in given or _is_of_tracks(file)] or files
        tracks = tracks_in_files(used)
    if tracks.present.max() < 2:
        raise UserError(
            f"No frame of {tracks.name} has two animals. Those seen together must share one time, or lie "
            "within the time window."
        )
    notes, gaps = tracks.notes, len(tracks.labels) - tracks.present
    if others := [file.path.name for file in files if file not in used]:
        notes += (f"Left out what could not be read as tracks: {listed(others)}.",)
    if gaps.any():
        lacking = counted(np.count_nonzero(gaps), "frame lacks", "frames lack")
        notes += (f"{lacking} some animals, at most {gaps.max():,}.",)
    return replace(tracks, name=stem(given[0]), notes=notes)


def holds_tracks(content: Content, decisions: Decisions) -> bool:
    """Whether a table or a file of arrays shows that it holds tracks, or the user's options say so."""
    options = decisions.options
    if options.layout not in (None, "positions"):
        return False
    with suppress(UserError):  # whichever reader comes next reports it
        said = set(parse_roles(options.columns).values())
        if options.frame or options.track_columns or said & {"animal", "time"}:
            return True
        if said & {"source", "target"}:
            return False
        if isinstance(content, Table) and content.has_header:
            return _names_show_tracks(content, options)
        if isinstance(content, Table):
            ways = [len(unnamed_readings(content))] if options.links_positions or options.layout else []
        elif isinstance(content, ArrayFile) and (options.links_positions or not has_square(content)):
            if (vectors := vector_table(content, decisions)) and _names_show_tracks(vectors, options):
                return True
            ways = list(track_arrays(content, decisions).values())
        else:
            return False
        # The points of a grid repeat as ids and times do, and can be read either way round.
        return 1 in ways or (any(ways) and options.links_positions and not options.layout)
    return False


def _names_show_tracks(table: Table, options: ReadOptions) -> bool:
    if end_columns(table.columns) or not (found := find_columns(table, Decisions(options))).points:
        return False
    if found.frame is None and found.time is None:
        return rows_are_frames(table, found)
    if found.animal is not None:
        return repeats(table, found.animal)
    # A list of places may well have dates.
    return found.time is None or found.frame is not None or plain(table.columns[found.time]) != "date"


def _is_of_tracks(file: OpenFile) -> bool:
    with suppress(UserError):
        kind = format_of(file.path).kind
        return kind == "tracks" if kind else holds_tracks(file.content, file.decisions)
    return False


def tracks_of(file: OpenFile) -> Tracks:
    """One file's tracks, which may be of one animal."""
    content = file.content
    tracks = content if isinstance(content, Tracks) else gathered(_fixes_of(file), file.decisions)
    return replace(tracks, notes=tuple(dict.fromkeys([*file.decisions.notes, *tracks.notes])))


def tracks_in_files(files: Sequence[OpenFile]) -> Tracks:
    """The tracks in one file, or in several of one animal each. The first has the time window."""
    first = files[0]
    try:
        tracks = tracks_of(first) if len(files) == 1 else gathered(_merged(files), first.decisions)
    except DecisionNeeded as question:
        if question.option != "body_part" or len(files) > 1:
            raise
        # A lone animal would be refused whatever the answer.
        any_part = replace(first.decisions.options, body_part=[*question.choices][-1], confidence=0)
        try:
            tracks = tracks_of(OpenFile(first.path, Decisions(any_part)))
        except UserError:
            raise question from None
        if len(tracks.labels) > 1:
            raise
    if len(tracks.labels) == 1:
        raise UserError(
            f"{tracks.name} holds one animal over {counted(tracks.frame_count, 'frame')}. Open it together "
            "with the other animals' files, or, if a column tells animals apart, give it the role animal."
        )
    return tracks


def frame_network(tracks: Tracks, decisions: Decisions) -> Network:
    """The frame that the user chose, or else the first with the most animals."""
    frame = decisions.options.frame or int(tracks.present.argmax()) + 1
    tracks.check_frame(frame, decisions.options.k or 1)
    offered = {frame, *range(1, tracks.frame_count + 1, -(-tracks.frame_count // MOST_OFFERED_FRAMES))}
    decisions.record("frame", frame, {number: f"Frame {number:,}" for number in sorted(offered)})
    decisions.notes += [note for note in tracks.notes if note not in decisions.notes]
    decisions.notes.append(f"The file holds tracks of {tracks.summary()}. {tracks.describe_frame(frame)}")
    rows = tracks.rows(frame)
    headings = tracks.headings[rows] if decisions.options.blind_angle else None
    decisions.offer("blind_angle")
    return from_positions(tracks.positions[rows], decisions, headings, labels=tracks.frame_labels(frame))


def _fixes_of(file: OpenFile) -> Fixes:
    content = file.content
    if isinstance(content, Table):
        return table_fixes(content, file.decisions)
    if isinstance(content, ArrayFile):
        return array_fixes(content, file.decisions)
    if not isinstance(content, Tracks):
        raise UserError(f"{file.path.name} holds no tracks.")
    # A tracker gives the first animal of every video the same name.
    labels, clock = [""] * len(content.labels), SECONDS if content.in_seconds else FRAMES
    return Fixes(content.name, labels, *content.sightings, clock, list(content.notes))


def _merged(files: Sequence[OpenFile]) -> Fixes:
    """An animal without an id is named after its file. Files with the same id are of the same animal."""
    parts = list(map(_fixes_of, files))
    first = parts[0]

    def form(one: Fixes) -> str:
        return f"times as {one.clock} and {'degrees' if one.in_degrees else one.positions.shape[1]}"

    for one in parts:
        if len(one.labels) != 1:
            raise UserError(
                f"{one.name} holds {counted(len(one.labels), 'animal')}. Only files of one animal each are "
                "merged, so open it by itself."
            )
        if form(one) != form(first):
            raise UserError(
                f"{first.name} has {form(first)} as coordinates, but {one.name} has {form(one)}. "
                "Files must agree in both to be merged."
            )
    stems = [stem(Path(name)) for name in flat_names([file.path.as_posix() for file in files])]
    names = [one.labels[0] or own for one, own in zip(parts, stems, strict=True)]
    labels = sorted(set(names), key=lambda name: (len(name), name))
    animals = [
        np.where(one.animals < 0, -1, labels.index(name)) for one, name in zip(parts, names, strict=True)
    ]
    notes = [
        note for file, one in zip(files, parts, strict=True) for note in (*file.decisions.notes, *one.notes)
    ]
    return Fixes(
        f"{first.name} with {counted(len(files) - 1, 'other file')}",
        labels,
        np.concatenate(animals),
        np.concatenate([one.times for one in parts]),
        np.concatenate([one.positions for one in parts]),
        first.clock,
        [f"Merged {len(files):,} files of one animal each on their times.", *dict.fromkeys(notes)],
        first.in_degrees,
        all(one.may_repeat for one in parts),
    )
