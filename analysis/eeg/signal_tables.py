"""A table of signals, with one column a channel or one row a channel."""

import re

import numpy as np

from analysis.eeg.recording import Recording
from analysis.errors import UserError
from analysis.formats import DecisionNeeded, Table
from analysis.formats.headings import end_columns

_COUNTER = re.compile(r"\W*(time|sample|index|unnamed|sec|epoch|trial|t\b|ms\b|$)", re.I)


def holds_signals(table: Table) -> bool:
    """Whether it is neither a square matrix, with or without labels, nor a list of edges."""
    if table.has_header and end_columns(table.columns):
        return False
    if len(table.columns) in (2, 3) and not (table.is_numeric(0) or table.is_numeric(1)):
        return False
    return abs(len(table) - len(table.columns)) > 1


def read_signals(table: Table, name: str, rate: float | None) -> Recording:
    names, notes = list(table.columns), []
    if len(names) > len(table):
        labelled = not table.is_numeric(0)
        names = table.text(0).tolist() if labelled else [str(row + 1) for row in range(len(table))]
        signals = table.numbers(range(labelled, len(table.columns)))
        notes.append("Read each row as a channel, since there are more columns than rows.")
    else:
        numeric = [place for place in range(len(names)) if table.is_numeric(place)]
        if words := [name for place, name in enumerate(names) if place not in numeric]:
            notes.append(f"Left out the columns without numbers: {', '.join(words[:8])}.")
        if len(numeric) < 2:
            raise UserError(f"{table.name} needs a column of numbers for each of two or more channels.")
        names, signals = [names[place] for place in numeric], table.numbers(numeric).T
    if rate is None:
        raise DecisionNeeded(
            f"{table.name} is a table of {signals.shape[1]:,} samples, and doesn't say how many make a second. "
            "Give its sampling rate.",
            "sampling_rate",
            {},
        )
    steps = np.diff(signals)
    rising = (steps >= 0).all(axis=1) & (steps > 0).any(axis=1)
    counters = {
        row: "a time or a counter" for row, name in enumerate(names) if rising[row] or _COUNTER.match(name)
    }
    return Recording.from_array(signals, rate, names, name, unusable=counters, notes=[*table.notes, *notes])
