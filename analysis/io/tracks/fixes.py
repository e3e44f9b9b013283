"""Fixes, each of one animal at one time, and gathering them into frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.text import counted, listed
from analysis.io.geography import projected
from analysis.io.options import Decisions
from analysis.io.tracks.times import DATES, FRAMES, SECONDS, UNITLESS
from analysis.io.tracks.tracks import Tracks

_SPANS = (0.25, 0.5, 0.75, 0.99)
"""How long a frame may last, in an animal's usual steps."""


@dataclass(eq=False)
class Fixes:
    """A row a fix, in any order. A gap is NaN, or -1 in `animals`. A file's one unnamed animal is "".

    `clock` says what the times are. It `may_repeat` in formats that give an animal two fixes at one time.
    """

    name: str
    labels: Sequence[str]
    animals: Ints
    times: Floats
    positions: Floats
    clock: str
    notes: list[str] = field(default_factory=list)
    in_degrees: bool = False
    may_repeat: bool = False
    lines: Ints | None = None

    @classmethod
    def of_stack(cls, name: str, stack: Floats, labels: Sequence[str], notes: list[str]) -> "Fixes":
        """From frames × animals × axes. Animals that lack distinct labels are numbered."""
        frames, count, axes = stack.shape
        labels = labels if len(labels) == len(set(labels)) == count else numbered(count)
        animals, times = np.tile(np.arange(count), frames), np.repeat(np.arange(1.0, frames + 1), count)
        return cls(name, labels, animals, times, stack.reshape(-1, axes), FRAMES, notes)

    def at_rate(self, rate: float | None) -> "Fixes":
        """With frame numbers as seconds from the first frame."""
        if self.clock != FRAMES or not rate or not 1e-9 < rate < 1e9:
            return self
        times = (self.times - np.fmin.reduce(self.times, initial=np.inf)) / rate
        notes = [*self.notes, f"Took the times from a rate of {rate:g} frames a second."]
        return replace(self, times=times, clock=SECONDS, notes=notes)


def gathered(fixes: Fixes, decisions: Decisions) -> Tracks:
    is_filmed = fixes.clock == FRAMES
    decisions.offer("sampling_rate" if is_filmed else "time_window")
    fixes = fixes.at_rate(decisions.options.sampling_rate)
    notes, positions, clock = list(fixes.notes), fixes.positions, fixes.clock
    if positions.shape[1] > 2 and not np.nan_to_num(positions[:, 2]).any():
        positions = positions[:, :2]
        notes.append("The tracks are 2D, as z is empty or 0 throughout.")
    timed = np.abs(fixes.times) < 1e100  # which also keeps their differences finite
    rows: Ints = np.flatnonzero(timed & (fixes.animals >= 0) & np.isfinite(positions).all(axis=1))
    if not rows.size:
        raise UserError(" ".join([f"Nothing in {fixes.name} has an id, a time and a position.", *notes]))
    if unusable := len(positions) - rows.size:
        notes.append(f"Left out {counted(unusable, 'point')} with no id, time or position.")
    # A video's empty frames keep their place. A logger's failed fixes are no frames.
    moments = np.unique(fixes.times[rows if clock == DATES else timed])
    rows = _without_repeats(fixes, rows, positions, notes)
    animals = fixes.animals[rows]
    frames: Ints = np.searchsorted(moments, fixes.times[rows])
    window, unit, offsets = decisions.options.time_window, "" if clock == UNITLESS else " s", None
    if not is_filmed and window:
        moments, frames = _rounded(moments, frames, window, unit, notes)
    elif not is_filmed and window is None:
        moments, frames = _synchronised(moments, frames, animals, unit, notes)
        offsets = fixes.times[rows] - moments[frames]
    _, kept = np.unique(frames * len(fixes.labels) + animals, return_index=True)
    if later := rows.size - kept.size:
        notes.append(f"Dropped {counted(later, 'later fix', 'later fixes')} of an animal in its frame.")
    positions = positions[rows[kept]]
    if fixes.in_degrees:
        positions = projected(positions, fixes.name, notes)
    if clock not in (FRAMES, UNITLESS, SECONDS):
        moments = (moments - moments[0]).round(6)
    is_seen = np.bincount(animals, minlength=len(fixes.labels)) > 0
    labels = tuple(label or "1" for label in compress(fixes.labels, is_seen))
    animals = (is_seen.cumsum() - 1)[animals[kept]]
    if unseen := list(compress(fixes.labels, ~is_seen)):
        notes.append(f"Left out {counted(len(unseen), 'animal')} with no position at all: {listed(unseen)}.")
    starts = np.searchsorted(frames[kept], np.arange(moments.size + 1))
    in_seconds = clock not in (FRAMES, UNITLESS)
    offsets = offsets[kept] if offsets is not None and offsets.any() else None
    return Tracks(fixes.name, labels, moments, starts, animals, positions, tuple(notes), in_seconds, offsets)


def _without_repeats(fixes: Fixes, rows: Ints, positions: Floats, notes: list[str]) -> Ints:
    """The rows by animal and then by time, with the first in the file of any that share both."""
    rows = rows[np.lexsort((fixes.times[rows], fixes.animals[rows]))]
    again = 1 + np.flatnonzero((np.diff(fixes.times[rows]) == 0) & (np.diff(fixes.animals[rows]) == 0))
    moved = again[(positions[rows[again]] != positions[rows[again - 1]]).any(axis=1)]
    if moved.size and not fixes.may_repeat:
        first, second = rows[moved[0] - 1], rows[moved[0]]
        lines = "Rows" if fixes.lines is None else f"Lines {fixes.lines[first]:,} and {fixes.lines[second]:,}"
        raise UserError(
            f"{lines} of {fixes.name} put {fixes.labels[fixes.animals[first]] or 'an animal'} in two places "
            "at one time. Keep one trial or arena a file, or choose other columns."
        )
    if again.size:
        repeats = counted(again.size, "repeated fix", "repeated fixes")
        notes.append(f"Dropped {repeats}: of an animal's fixes at one time, the first in the file is kept.")
    return np.delete(rows, again)


def _rounded(
    moments: Floats, frames: Ints, window: float, unit: str, notes: list[str]
) -> tuple[Floats, Ints]:
    """Each time becomes the nearest multiple of the window, as in spatsoc."""
    rounded, joined = np.unique(np.round(moments / max(window, 1e-9)), return_inverse=True)
    notes.append(f"Rounded the times to the nearest {window:g}{unit}: {counted(rounded.size, 'frame')}.")
    return rounded * max(window, 1e-9), joined[frames]


def _synchronised(
    moments: Floats, frames: Ints, animals: Ints, unit: str, notes: list[str]
) -> tuple[Floats, Ints]:
    """Frames for animals whose clocks jitter or are staggered. Exact frames stay as they are.

    A frame lasts a quarter of the median step between an animal's fixes. It lasts longer where that gives
    clearly fewer frames and costs no further fix, as it does for steady clocks that tick out of phase.
    """
    is_step = np.diff(animals) == 0
    if not is_step.any():
        return moments, frames
    step = np.median(np.diff(moments[frames])[is_step])
    if np.diff(moments).min() > _SPANS[-1] * step:
        return moments, frames
    firsts: Ints = np.arange(moments.size)
    span, joined, cost = 0.0, frames, 0
    for share in _SPANS:
        starts = _frame_starts(moments, share * step)
        places = np.searchsorted(starts, frames, side="right") - 1
        lost, saved = int(np.sum(is_step & (np.diff(places) == 0))), firsts.size - starts.size
        is_free = lost <= cost and saved > 1 + firsts.size / 100
        if is_free or (share == _SPANS[0] and saved > lost):
            span, firsts, joined, cost = share * step, starts, places, lost
    if span:
        notes.append(
            f"The animals' clocks differ. Gathered {moments.size:,} times into "
            f"{counted(firsts.size, 'frame')} of fixes at most {span:.4g}{unit} apart."
        )
    return moments[firsts], joined


def _frame_starts(moments: Floats, span: float) -> Ints:
    """The places of the moments that start a frame: each is the earliest that the frames before leave."""
    ends, starts = np.searchsorted(moments, moments + span, side="right").tolist(), [0]
    while ends[starts[-1]] < len(ends):
        starts.append(ends[starts[-1]])
    return np.array(starts)
