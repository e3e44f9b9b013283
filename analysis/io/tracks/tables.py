"""The fixes in a table that has a row for each fix, or for each frame."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io.options import Decisions, choose_variable
from analysis.io.tables.cells import is_number, loosely, whole_ids
from analysis.io.tables.roles import AXES, DEGREES
from analysis.io.tables.table import Table
from analysis.io.tracks.body_parts import DEEPLABCUT_CUTOFF, Part, one_point
from analysis.io.tracks.columns import MOVEBANK_IDS, Columns, Point, find_columns
from analysis.io.tracks.fixes import Fixes
from analysis.io.tracks.times import FRAMES, UNITLESS, by_frame, times_of

_ALL_ARENAS = "all"
_OUTLIERS = tuple(f"{marker}-marked-outlier" for marker in ("manually", "algorithm", "import"))


def table_fixes(table: Table, decisions: Decisions) -> Fixes:
    table, titles = replace(table, notes=list(table.notes)), table.columns
    is_trackmate = None not in (table.find("TRACK_ID"), table.find("POSITION_T"))
    is_movebank = table.find(*MOVEBANK_IDS, "event-id") is not None
    if is_trackmate:
        table, titles = _below_trackmate_header(table)
    if is_movebank:
        table = _without_outliers(table)
    found = find_columns(table, decisions)
    _check(table.even(), found)
    notes = _keep_one_arena(found, decisions)
    notes.insert(0, _described(table, found))
    times, clock = _times(table, found, titles, notes)
    labels, points = tracked_points(table, found.points, decisions, notes)
    if (count := len(labels)) > 1:
        decisions.offer("body_part")  # the sets of columns may be parts of one animal after all
    animals: Ints = np.tile(np.arange(count), len(table))
    positions = points.reshape(-1, points.shape[2])
    if found.animal is not None:
        labels, animals = _animals(table, found.animal, times, "None" if is_trackmate else "")
    elif labels == [""] and not is_movebank and 2 * np.unique(times, equal_nan=False).size <= len(table):
        raise found.roles.question(f"{table.name} has several positions for each time.", "animal")
    if found.in_degrees:
        positions[~positions[:, :2].any(axis=1)] = np.nan  # what loggers write when they get no fix
    if count == 1 and "missing" in table.columns:  # TRex can fill its gaps with guesses
        positions[table.numbers("missing") == 1] = np.nan
    if table.decimal:
        decisions.record("decimal", table.decimal)
    times, lines, notes = np.repeat(times, count), np.repeat(table.lines, count), [*table.notes, *notes]
    may_repeat = is_movebank or is_trackmate  # a dividing cell keeps its track
    return Fixes(
        table.name, labels, animals, times, positions, clock, notes, found.in_degrees, may_repeat, lines
    )


def tracked_points(
    table: Table, points: Sequence[Point], decisions: Decisions, notes: list[str]
) -> tuple[list[str], Floats]:
    """The animals that have columns of their own, and their positions as rows × animals × axes."""
    by_name = {(point.animal, point.part): point for point in points}
    animals = list(dict.fromkeys(point.animal for point in points))
    parts = list(dict.fromkeys(point.part for point in points if point.part)) or [""]

    def load(part: str) -> Part:
        found = (by_name.get((animal, part)) or by_name.get((animal, "")) for animal in animals)
        own = {rank: point for rank, point in enumerate(found) if point}
        places = np.full((len(table), len(animals), len(points[0].axes)), np.nan)
        values = table.numbers([place for point in own.values() for place in point.axes])
        places[:, list(own)] = values.reshape(len(table), len(own), -1)
        if not (scored := {rank: point.score for rank, point in own.items() if point.score is not None}):
            return places, None
        scores = np.full(places.shape[:2], np.nan)
        scores[:, list(scored)] = table.numbers(list(scored.values()))
        return places, scores

    score = points[0].score
    cutoff = DEEPLABCUT_CUTOFF if score is not None and "likelihood" in table.columns[score].lower() else 0.0
    return animals, one_point(table.name, parts, load, decisions, notes, cutoff)


def rows_are_frames(table: Table, found: Columns) -> bool:
    """With no time, a table that has nothing but the positions of several animals, as idtracker.ai's."""
    is_wide = len({point.animal for point in found.points}) > 1
    return is_wide and not any(table.columns[place] for place in found.roles.free())


def _check(table: Table, found: Columns) -> None:
    if not len(table):
        raise UserError(f"{table.name} has a header but no rows to use.")
    has_time = found.frame is not None or found.time is not None or rows_are_frames(table, found)
    axes = DEGREES if found.in_degrees else AXES[:2]
    lacking = [] if found.points else [axis for axis in axes if axis not in found.roles.taken.values()]
    if lacking := ([] if has_time else ["time"]) + lacking:
        who = ["animal"] if found.animal is None and not found.points and not found.roles.given else []
        problem = f"The columns of {table.name} don't say which animal was where and when."
        raise found.roles.question(problem, *who, *lacking)


def _keep_one_arena(found: Columns, decisions: Decisions) -> list[str]:
    """AnimalTA's wide table may hold several, whose animals can't see each other. Returns the notes."""
    arenas = defaultdict(list)
    for point in found.points:
        named = re.match(r"Arena\d+", point.animal)
        arenas[named[0] if named else ""].append(point)
    if len(arenas) == 1 or "" in arenas:
        return []
    choices = {name: name for name in arenas} | {_ALL_ARENAS: "All, as one group"}
    given = decisions.options.relation
    chosen = choose_variable(found.roles.table.name, "arena", given, choices, option="relation")
    decisions.record("relation", chosen, choices)
    if chosen == _ALL_ARENAS:
        return ["Took the animals of all the arenas as one group."]
    found.points = arenas[chosen]
    return [f"Read only {chosen}."]


def _described(table: Table, found: Columns) -> str:
    places = [("id", found.animal), ("frame", found.frame), ("time", found.time)]
    if len(found.points) == 1:
        places += zip((*DEGREES, "z") if found.in_degrees else AXES, found.points[0].axes, strict=False)
    taken = [f"{role} from “{table.columns[place]}”" for role, place in places if place is not None]
    if animals := list(dict.fromkeys(point.animal for point in found.points if point.animal)):
        taken.append(f"an animal from each set of columns ({listed(animals)})")
    return f"Took {', '.join(taken)}."


def _times(table: Table, found: Columns, titles: Sequence[str], notes: list[str]) -> tuple[Floats, str]:
    frames = np.arange(float(len(table))) if found.frame is None else table.numbers(found.frame)
    if found.time is None:
        return frames, FRAMES
    try:
        times, clock = times_of(table, found.time, found.day, titles[found.time])
    except UserError:
        if found.frame is None:
            raise
        times, clock = frames, UNITLESS
    if found.frame is not None:
        if clock == UNITLESS or (by_frames := by_frame(frames, times)) is None:
            notes.append(
                f"Times are frame numbers, as “{titles[found.time]}” doesn't give each frame's in seconds."
            )
            return frames, FRAMES
        times = by_frames
    notes.append(f"Read the times as {clock}.")
    return times, clock


def _animals(table: Table, place: int, times: Floats, nobody: str) -> tuple[list[str], Ints]:
    """Names such as Ann and ANN are one animal, unless the two are ever seen together."""
    codes, names = table.codes(place)
    names = whole_ids(["" if name == nobody else name for name in names])
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for code, name in enumerate(names):
        alike[loosely(name)].append(code)
    for group in (group for key, group in alike.items() if key and len(group) > 1):
        is_own = np.isin(codes, group)
        if np.unique(times[is_own]).size == is_own.sum():
            table.notes.append(f"Read {listed([names[code] for code in group])} as one animal.")
            commonest = names[np.bincount(codes[is_own]).argmax()]
            for code in group:
                names[code] = commonest
    labels = sorted(set(names) - {""}, key=lambda name: (len(name), name))
    ranks = {label: rank for rank, label in enumerate(labels)}
    return labels, np.array([ranks.get(name, -1) for name in names])[codes]


def _below_trackmate_header(table: Table) -> tuple[Table, tuple[str, ...]]:
    """Since version 7, two rows of names and one of units follow the keys. The titles get the units."""
    extra = [row for row in table.head[:3] if not any(map(is_number, row))]
    titles = tuple(map(" ".join, zip(table.columns, *extra[-1:], strict=True)))
    return replace(table, rows=table.rows[len(extra) :]), titles


def _without_outliers(table: Table) -> Table:
    def says(name: str, *values: str) -> Bools:
        if table.find(name) is None:
            return np.zeros(len(table), bool)
        codes, spellings = table.codes(name)
        return np.array([spelling.casefold() in values for spelling in spellings], dtype=bool)[codes]

    is_marked = np.any([says(name, "true", "1") for name in _OUTLIERS], axis=0)
    is_hidden = says("visible", "false", "0") | (is_marked & ~says("manually-marked-valid", "true", "1"))
    if is_hidden.any():
        hidden = counted(is_hidden.sum(), "fix", "fixes")
        table.notes.append(f"Left out {hidden} that Movebank marks as an outlier or as not visible.")
    return replace(table, rows=table.rows[~is_hidden])
