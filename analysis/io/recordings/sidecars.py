"""What BIDS keeps beside a recording: its channels' types and status, and its events."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.io.recordings.recording import Recording
from analysis.io.tables.cells import is_missing
from analysis.io.tables.reading import read_table
from analysis.io.tables.table import Table


def with_sidecars(recording: Recording, path: Path) -> Recording:
    """BIDS lets these tables overrule the file, so a channel may be marked bad only there."""
    if channels := _sidecar(path, "channels"):
        recording = _with_channels(recording, channels)
    if events := _sidecar(path, "events"):
        recording = _with_events(recording, events)
    return recording


def _sidecar(path: Path, suffix: str) -> Table | None:
    name, count = re.subn(r"_i?eeg\.\w+$", f"_{suffix}.tsv", path.name)
    beside = path.with_name(name)
    return read_table(beside, header=True, separator="tab") if count and beside.is_file() else None


def _cells(table: Table, *names: str) -> list[str]:
    if (place := table.find(*names)) is None:
        return [""] * len(table)
    return ["" if is_missing(text) else text for text in table.text(place)]


def _with_channels(recording: Recording, table: Table) -> Recording:
    rows = {name.strip(): row for row, name in enumerate(recording.channels)}
    unusable, eyes = dict(recording.unusable), set(recording.eye_rows)
    for name, kind, status in zip(
        table.text("name"), _cells(table, "type"), _cells(table, "status"), strict=True
    ):
        if (row := rows.get(name)) is None:
            continue
        if status.casefold() == "bad":
            unusable[row] = f"marked bad in {table.name}"
            eyes.discard(row)
        elif kind.upper() not in ("", "EEG", "ECOG", "SEEG", "DBS"):
            unusable[row] = f"not EEG by {table.name}"
            eyes |= {row} if kind.upper().endswith("EOG") else set()
    return replace(recording, unusable=unusable, eye_rows=sorted(eyes))


def _with_events(recording: Recording, table: Table) -> Recording:
    if not len(table):
        return recording
    bad_spans, annotations = list(recording.bad_spans), list(recording.annotations)
    onsets, lengths = recording.rate * table.numbers(["onset", "duration"]).T
    for onset, length, text in zip(
        onsets, np.nan_to_num(lengths, posinf=0), _cells(table, "trial_type", "value"), strict=True
    ):
        if text and np.isfinite(onset):
            first, last = round(onset), round(onset) + round(length)
            if text.casefold().startswith("bad"):
                bad_spans.append((first, max(last, first + 1)))
            else:
                annotations.append((first, last, text))
    return replace(recording, bad_spans=bad_spans, annotations=sorted(set(annotations)))
