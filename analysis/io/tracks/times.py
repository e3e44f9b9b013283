"""The times of a table's rows: frame numbers, numbers with or without a unit, or dates."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.io.tables.cells import excerpt, is_missing
from analysis.io.tables.grid import TEXT
from analysis.io.tables.table import Table

FRAMES, UNITLESS, SECONDS, DATES = "frame numbers", "numbers without a unit", "seconds", "dates"
UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "microseconds"), 1e-6),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hours"), 3600.0),
    **dict.fromkeys(("d", "days"), 86400.0),
}
TIME_OF_DAY = r"^\d\d?:\d\d"
_DAY_AND_MONTH = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})"
_IN_WORDS = r"(?i)^\d{4}-.* [ap]m$|^\d\d?[ -][a-z]{3,9}[ -]\d{4}|^[a-z]{3,9} \d\d?,? \d{4}"


def times_of(table: Table, place: int, day: int | None, title: str) -> tuple[Floats, str]:
    """The times, and what they are. `day` is a column of dates, and `title` may end in a unit."""
    if not table.is_numeric(place):
        return _dates(table, place, day)
    times = table.numbers(place)
    known = times[np.isfinite(times)]
    last = ["", *re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).casefold())][-1]
    if last in UNITS:
        return times * UNITS[last], SECONDS
    for scale in (1, 1000):  # Unix time, from 2001 to 2096
        if known.size and 1e9 * scale < known.min() <= known.max() < 4e9 * scale:
            return times / scale, DATES
    # Whole numbers may count steps, and a spreadsheet's dates count days.
    is_plain_time = table.has_header and not re.search(r"(?i)\(|date|stamp", title)
    return times, SECONDS if is_plain_time and (known % 1).any() else UNITLESS


def by_frame(frames: Floats, times: Floats) -> Floats | None:
    """For each row the first time of its frame, unless those don't rise with the frame."""
    _, first, inverse = np.unique(frames, return_index=True, return_inverse=True)
    starts = np.where(np.isnan(frames), np.nan, times)[first]
    counted = starts[np.isfinite(frames[first])]
    return starts[inverse] if np.isfinite(counted).all() and (np.diff(counted) > 0).all() else None


def _dates(table: Table, place: int, day: int | None) -> tuple[Floats, str]:
    """Seconds since 1970. A time without a zone is taken for UTC."""
    cells, clock = table.arrow(place), DATES
    if day is not None:
        joined = pc.binary_join_element_wise(table.arrow(day), cells, pa.scalar(" ", TEXT))
        cells = pc.if_else(pc.match_substring_regex(cells, TIME_OF_DAY), joined, cells)
    encoded = cells.dictionary_encode()
    codes, written = encoded.indices.to_numpy(), encoded.dictionary

    def refuse(code: int, problem: str) -> UserError:
        where = table.where(int(np.argmax(codes == code)), place)
        return UserError(f"{where} holds “{excerpt(written[code].as_py())}”{problem} 2024-05-31 18:30:00.5.")

    texts = pc.replace_substring_regex(written, r" ?(UTC|GMT)$", "")
    texts = pc.replace_substring_regex(texts, r"^(\d\d?[/.]\d\d?[/.])(\d\d( |$))", r"\120\2")
    if pc.match_substring_regex(texts, TIME_OF_DAY).true_count:
        texts = pc.replace_substring_regex(texts, rf"({TIME_OF_DAY}:)", r"2000-01-01 \1")
        clock = "times of day"
    readings = [texts]
    if pc.match_substring_regex(texts, _DAY_AND_MONTH).true_count:
        # Nobody puts the month first with full stops.
        has_stops = pc.match_substring_regex(texts, r"^\d\d?\.").true_count
        orders = [r"\3-\2-\1"] if has_stops else [r"\3-\2-\1", r"\3-\1-\2"]
        readings = [pc.replace_substring_regex(texts, _DAY_AND_MONTH, order) for order in orders]
    times, *others = sorted(map(_seconds, readings), key=lambda own: np.isnan(own).sum())
    for code in np.flatnonzero(np.isnan(times)).tolist():
        if not is_missing(written[code].as_py()):
            raise refuse(code, ". A time must be a number, or be written like")
    for other in others:
        shifts = (times - other)[np.isfinite(times)].round()
        if np.isfinite(shifts).all() and shifts.any():
            code = int(np.argmax(np.abs(times - other) > 0))
            if np.ptp(shifts):
                raise refuse(code, ", and no date shows whether the day or the month is first. Write it like")
            clock = f"times on {written[code].as_py().split()[0]}"  # within a day the order changes nothing
    return times[codes], clock


def _seconds(texts: pa.Array) -> Floats:
    """NaN for what is no date. Only forms that can't be mistaken go to the lenient parser."""
    import pandas as pd

    seconds = np.full(len(texts), np.nan)
    for form, pattern in (("ISO8601", r"^\d{4}\D?\d"), ("mixed", _IN_WORDS)):
        fits = np.isnan(seconds) & pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
        moments = pd.to_datetime(texts.filter(fits).to_pylist(), format=form, errors="coerce", utc=True)
        seconds[fits] = (moments - pd.Timestamp(0, tz="UTC").as_unit("s")).total_seconds()
    return seconds
