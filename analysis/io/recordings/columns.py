"""A recording from columns of samples, each with a role."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from analysis.anatomy.electrodes import channel_electrodes
from analysis.core.arrays import Floats, Numbers
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io.options import DecisionNeeded, Decisions
from analysis.io.recordings.clocks import jumps_and_tick, lost_samples
from analysis.io.recordings.openbci import board_channels, board_names, is_brainflow
from analysis.io.recordings.recording import MOST_RECORDED_CHANNELS, Recording
from analysis.io.recordings.signals import COUNTER, TIME, TRIAL, named_channels
from analysis.io.tables.names import plain
from analysis.io.tables.roles import IGNORED, Roles
from analysis.io.tables.table import Table

_STATED_RATE = re.compile(
    r"(?:sampl(?:e|ing)[ _]?(?:rate|frequency) ?[=:] ?|^time:)(\d+\.?\d*) ?(?:hz|$)", re.I
)
_MARKERS = re.compile(r"elements|marker\d*")
_JUDGED_ROWS = 600


def read_array_columns(
    values: Numbers, names: list[str], title: str, decisions: Decisions, rate: float | None = None
) -> Recording:
    """From samples × columns. Only the first rows become a table, by which the roles are settled."""
    if values.shape[1] > MOST_RECORDED_CHANNELS:
        raise UserError(f"{title} would have {values.shape[1]:,} channels. Read it the other way round.")
    table = Table.of_array(title, values[:_JUDGED_ROWS])
    table = replace(table, columns=tuple(names), has_header=True) if names else table
    return read_columns(table, decisions, rate, values)


def read_columns(
    table: Table, decisions: Decisions, rate: float | None = None, values: Numbers | None = None
) -> Recording:
    """`values` stand in for the table's own numbers."""

    def numbers(places: list[int]) -> Numbers:
        return table.numbers(places) if values is None else values[:, places]

    roles, board = Roles(table, decisions, "signal", "time"), board_channels(table)
    counter, time = (0, table.width - 2 if is_brainflow(table) else None) if board else _clocks(table)
    counter = next(iter(roles.free([counter])), None)
    time = roles.take("time", time)
    usual = range(1, board + 1) if board else named_channels(table.columns)
    places = roles.take_all("signal", filter(table.is_signal, usual))
    left_out = [table.title(place) for place in range(table.width) if place not in places]
    roles.take_all(IGNORED, range(table.width))
    if len(places) < 2:
        raise roles.question(f"{table.name} needs numbers for each of two or more channels.", "signal")
    if not board:
        table.even()
    signals = numbers(places).T
    _ask_about_rising(roles, places, signals)
    kept = _sample_rows(table, signals, is_whole=values is None)
    signals = signals[:, kept]
    notes = [f"Left out the columns that are not channels: {listed(left_out, 8)}."] if left_out else []
    if gaps := np.count_nonzero(~np.isfinite(signals)):
        notes.append(f"The table has {counted(gaps, 'gap')}. No epoch with a gap is used.")

    breaks, implied = set[int](), None
    if counter is not None and table.is_numeric(counter):
        breaks.update(lost_samples(numbers([counter])[kept, 0].astype(float)).tolist())
    if time is not None:
        is_date = not table.is_numeric(time)
        times = _seconds(table, time) if is_date else numbers([time])[:, 0].astype(float)
        breaks_in_time, implied = _timing(times[kept], table.title(time), is_date)
        breaks.update(breaks_in_time)
    elif (trial := _named(table, TRIAL)) is not None and values is None:
        breaks.update((np.flatnonzero(np.diff(table.codes(trial)[0][kept])) + 1).tolist())
    if breaks:
        notes.append(f"The samples jump at {counted(len(breaks), 'place')}. No epoch spans a jump.")

    question = f"{table.name} has {signals.shape[1]:,} samples. Give its sampling rate."
    hint = f" {implied[1]}" if implied else ""
    stated = rate or _stated_rate(table)
    rate = float(decisions.settle("sampling_rate", stated, {}, question + hint))
    if stated and rate != stated:
        notes.append(f"Used the sampling rate {rate:g} Hz, though the file says {stated:g} Hz.")
    elif implied and abs(implied[0] / rate - 1) > 0.02:
        notes.append(f"Check the sampling rate, {rate:g} Hz.{hint}")
    names = board_names(len(places)) if board else [table.columns[place] for place in places]
    return Recording.from_array(signals, rate, names, breaks=sorted(breaks), notes=[*table.notes, *notes])


def _named(table: Table, pattern: re.Pattern[str]) -> int | None:
    return next((place for place, name in enumerate(table.columns) if pattern.fullmatch(plain(name))), None)


def _clocks(table: Table) -> tuple[int | None, int | None]:
    """A first column without a name is a data frame's index, which may hold times."""
    counter, time = _named(table, COUNTER), _named(table, TIME)
    if counter is None or all(re.fullmatch(r"\d+(\.0*)?", cell) for cell in table.sample(counter)):
        return counter, time
    return None, counter if time is None else time


def _ask_about_rising(roles: Roles, places: list[int], signals: Numbers) -> None:
    """Beside named electrodes there is no need: other names are left out unless they are asked for."""
    table = roles.table
    if sum(map(bool, channel_electrodes([table.columns[place] for place in places]))) > 1:
        return
    first = signals[:, :10_000]
    rises, falls = (first[:, 1:] > first[:, :-1]).sum(axis=1), (first[:, 1:] < first[:, :-1]).sum(axis=1)
    for row in np.flatnonzero(rises > 20 * falls + 2):
        if places[row] not in roles.given:
            del roles.taken[places[row]]
            title = table.title(places[row])
            raise DecisionNeeded(
                f"Column {title} of {table.name} keeps rising, as a time or a counter does. Say whether "
                "it is the time, a signal, or to be ignored.",
                "columns",
                {},
                f"{title}=time|signal|ignore",
            )


def _sample_rows(table: Table, signals: Numbers, is_whole: bool) -> Numbers | slice:
    """Without empty rows at either end, and without those that only carry a marker, as Mind Monitor's do."""
    is_filled = np.isfinite(signals).any(axis=0)
    if (filled := np.flatnonzero(is_filled)).size < 2:
        raise UserError(f"The recording is too short: {table.name} has next to no samples.")
    if not is_whole or (marker := _named(table, _MARKERS)) is None:
        return slice(filled[0], filled[-1] + 1)
    rows = np.arange(filled[0], filled[-1] + 1)
    return np.asarray(rows[(is_filled | (table.text(marker) == ""))[rows]])


def _seconds(table: Table, place: int) -> Floats:
    """NaN unless the column holds dates as ISO 8601 writes them."""
    with suppress(pa.ArrowInvalid):
        return np.asarray(table.arrow(place).cast(pa.timestamp("us")).cast(pa.int64())) / 1e6
    return np.full(len(table), np.nan)


def _timing(times: Floats, title: str, is_date: bool) -> tuple[list[int], tuple[float, str] | None]:
    """Where the signal jumps, and the rate that the times imply, with a sentence that says so."""
    jumps, tick = jumps_and_tick(times)
    if tick is None:
        return [], None
    if is_date and tick > 0.2:
        raise UserError(
            f"By “{title}”, the rows are {tick:.2g} s apart, so they are not raw EEG. "
            "In Mind Monitor, set the recording interval to Constant."
        )
    if not is_date and np.mean(np.diff(times) == 1) > 0.9:  # it may only count rows
        return lost_samples(times).tolist(), None
    unit, rate = ("seconds", 1 / tick) if is_date or tick < 0.05 else ("milliseconds", 1000 / tick)
    return jumps.tolist(), (rate, f"If “{title}” is in {unit}, the rate is {rate:.5g} Hz.")


def _stated_rate(table: Table) -> float | None:
    lines = [*table.grid.titles[:30], *table.grid.comments[:30], table.columns[0]]
    return next((float(found[1]) or None for line in lines if (found := _STATED_RATE.search(line))), None)
