"""Which columns of a table of tracks say who, when and where."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from analysis.core.errors import UserError
from analysis.io.options import DecisionNeeded, Decisions
from analysis.io.tables.cells import is_whole
from analysis.io.tables.names import axis_columns, degree_columns, plain, without_unit, words
from analysis.io.tables.roles import AXES, DEGREES, Roles
from analysis.io.tables.table import Table
from analysis.io.tracks.times import TIME_OF_DAY, UNITS

OPTION = "track_columns"
WIDEST_UNNAMED = 24
MOVEBANK_IDS = ("individuallocalidentifier", "taglocalidentifier")
_ANIMALS = "animal bird fish individual ind object particle agent track trajectory tag collar device"
_IDS = (
    *(name + end for name in _ANIMALS.split() for end in ("id", "", "name")),
    "id",
    "identity",
    "name",
    "label",
)
_FRAMES = tuple(f"frame{end}" for end in ("", "s", "id", "idx", "index", "number", "num", "no", "nr"))
_STEPS = ("timestep", "step")
_CLOCKS = ("datetime", "time", "t", "seconds", "timestamp", "positiont", "acquisitiontime", "fixtime")
_BESIDE_CLOCKS = {"utc", "gmt", "local", "gps", "unix", *UNITS}
_X = re.compile(r"^x|x$|(?<![a-z])x(?![a-z])", re.I)
_NOT_A_PLACE = re.compile(
    r"v|vel(ocity)?|speed|acc(el.*)?|gyro?(scope)?|mag(net.*)?|heading|dir(ection)?|err(or)?|size"
)
_BODY = "head|tail|nose|snout|beak|neck|ear|eye|body|thorax|abdomen|spine|wing|paw|cent(?:er|re|roid)|part"
_PART = re.compile(
    rf"(.*?)(?:^|[\W_]+|(?<=\d))((?:left|right|mid)?[\W_]?(?:{_BODY})(?:base|tip|end)?(?![a-z]).*)", re.I
)
_NUMBERED_PART = re.compile(r"(.*\d)[\W_]+(\D+)")


@dataclass(frozen=True)
class Point:
    """The columns of one tracked point. `animal` is empty unless the table has columns for each."""

    axes: Sequence[int]
    animal: str = ""
    part: str = ""
    score: int | None = None


@dataclass
class Columns:
    """`day` holds the dates, where `time` has only the time of day."""

    roles: Roles
    animal: int | None = None
    frame: int | None = None
    time: int | None = None
    day: int | None = None
    points: list[Point] = field(default_factory=list)
    in_degrees: bool = False


def find_columns(table: Table, decisions: Decisions) -> Columns:
    """By the user's roles, then by the user's list, then by name. What none of them gives is left empty."""
    roles = Roles(table, decisions, "animal", "time", *AXES, *DEGREES)
    decisions.offer(OPTION)
    listed = _listed(table, decisions.options.track_columns)
    if not listed and not table.has_header:
        listed = _only_reading(roles)
    names = [
        name if table.has_header and place not in roles.given else ""
        for place, name in enumerate(table.columns)
    ]
    (who, when), axes = listed[:2] or (None, None), listed[2:]
    found = Columns(roles)
    _take_times(found, names, when)
    found.animal = roles.take("animal", who, *_animal_columns(found, names))
    said = {role for role in roles.given.values() if role in ("x", "y", *DEGREES)}
    degrees = degree_columns(names)
    found.in_degrees = said <= set(DEGREES) if said else bool(degrees) and set(axes[:2]) <= set(degrees)
    usual = [*degrees, *axes[2:]] if found.in_degrees else axes or _plain_axes(names)
    if usual or said:
        wanted = (*DEGREES, "z") if found.in_degrees else AXES
        places = [roles.take(role, *usual[rank : rank + 1]) for rank, role in enumerate(wanted)]
        if None not in places[:2]:
            score = None if found.in_degrees else table.find("likelihood", "confidence")
            found.points = [Point([place for place in places if place is not None], score=score)]
    else:
        found.points = _points(names, found.animal is not None, decisions.options.body_part)
        roles.taken |= {
            place: axis for one in found.points for place, axis in zip(one.axes, AXES, strict=False)
        }
    return found


def _listed(table: Table, text: str | None) -> list[int]:
    if not text:
        return []
    places = [
        table.typed_column(name)
        for name in re.split("[,;]" if re.search("[,;]", text) else r"\s+", text.strip())
    ]
    if len(places) not in (4, 5) or len(set(places)) < len(places):
        raise UserError(f"Tracks need 4 or 5 different columns (id, time, x, y, perhaps z), not “{text}”.")
    return places


def _named(keys: list[str], wanted: Sequence[str]) -> list[int]:
    return [keys.index(key) for key in wanted if key in keys]


def _take_times(found: Columns, names: list[str], listed: int | None) -> None:
    roles, table = found.roles, found.roles.table
    spelled = [words(name.partition("#")[0]) for name in names]
    keys = ["".join(word for word in own if word not in _BESIDE_CLOCKS) or "".join(own) for own in spelled]
    days = _named(keys, ["date"])
    clocks = _named(keys, _CLOCKS)
    clocks = [place for place in clocks if table.sample(place)]
    # A time of day says less than a column that has the date too.
    clocks.sort(key=lambda place: bool(re.match(TIME_OF_DAY, table.sample(place)[0])))
    when = roles.take("time", listed, *_named(keys, _FRAMES), *clocks, *_named(keys, _STEPS), *days)
    if when is not None and plain(table.columns[when]) in (*_FRAMES, *_STEPS):
        found.frame, when = when, next(iter(roles.free(clocks)), None)
    found.time, found.day = when, next(iter(roles.free(days)), None)


def _animal_columns(found: Columns, names: list[str]) -> list[int]:
    table, keys = found.roles.table, list(map(plain, names))
    places = [place for place in _named(keys, MOVEBANK_IDS) if table.sample(place)] + _named(keys, _IDS)
    when = found.frame if found.time is None else found.time
    if not places or when is None or keys[places[0]] != "id" or not table.is_numeric(places[0]):
        return places
    # A logger numbers its rows: each has a new id, and a new frame or date.
    is_logged = found.frame is not None or not table.is_numeric(when)
    return places[1:] if is_logged and not (repeats(table, places[0]) or repeats(table, when)) else places


def repeats(table: Table, place: int) -> bool:
    return len(table.arrow(place).unique()) < len(table)


def _plain_axes(names: list[str]) -> list[int]:
    """In TRex's files plain X is only one of the points."""
    keys, axes = list(map(plain, names)), axis_columns(names)
    if any(name.startswith("X#") for name in names):
        return []
    return axes if axes and "x" in keys[axes[0]] else _named(keys, ("easting", "northing"))


def _points(names: list[str], has_animal_column: bool, body_part: str | None) -> list[Point]:
    """Each set of names that differ in the axis alone, such as x1 and y1, or head.x and head.y.

    The sets are animals, unless a column names the animal, or a set's name is that of a body part.
    """
    names = list(map(without_unit, names))
    places = {name.casefold(): place for place, name in enumerate(names)}
    is_trex = any(name.startswith("X#") for name in names)
    sets: dict[str, tuple[list[int], int | None]] = {}
    for name in names:
        for x in _X.finditer(name):
            start, end = name[: x.start()], name[x.end() :]
            spelled = [
                f"{start}{word}{end}".casefold() for word in (*AXES, "likelihood", "score", "confidence")
            ]
            title = "_".join(filter(None, (start.strip(" _.-:#"), end.strip(" _.-:#"))))
            is_rate = re.search("(?<![a-z])[ad]$", start.casefold()) and "bx" not in places
            is_other = is_rate or any(map(_NOT_A_PLACE.fullmatch, words(title))) or (is_trex and start)
            if spelled[1] in places and not is_other:
                axes, scores = (
                    [places[key] for key in keys if key in places] for keys in (spelled[:3], spelled[3:])
                )
                sets[title or "head"] = axes, next(iter(scores), None)
    splits = {title: _PART.fullmatch(title) or _NUMBERED_PART.fullmatch(title) for title in sets}
    are_parts = (
        has_animal_column or is_trex or len(sets) == 1 or any(own and not own[1] for own in splits.values())
    )
    are_parts = are_parts or body_part in sets
    dimensions = min((len(axes) for axes, _ in sets.values()), default=0)
    points = []
    for title, (axes, score) in sets.items():
        split = splits[title]
        animal, part = ("", title) if are_parts else split.groups() if split else (title, "")
        points.append(Point(axes[:dimensions], animal, part, score))
    return points


def unnamed_readings(table: Table) -> list[list[int]]:
    """Id and time repeat, identify each row together, and fill a quarter or more of animals × times.

    The position is the first run of adjacent columns among the rest.
    """
    if not 4 <= table.width <= WIDEST_UNNAMED:
        return []
    counts = [len(table.arrow(place).unique()) for place in range(table.width)]
    readings = []
    for who, when in permutations([place for place, count in enumerate(counts) if 1 < count < len(table)], 2):
        if not len(table) <= counts[who] * counts[when] <= 4 * len(table) or not table.is_numeric(when):
            continue
        animals, ids = table.codes(who)
        is_id = not table.is_numeric(who) or all(map(is_whole, ids))
        if is_id and np.unique(animals * np.int64(counts[when]) + table.codes(when)[0]).size == len(table):
            others = [place for place in range(table.width) if place not in (who, when)]
            run = [place for rank, place in enumerate(others) if place == others[0] + rank]
            # Of four or more, the third could be a height or a velocity.
            sizes = [2, 3] if len(run) > 3 else [len(run)] if len(run) > 1 else []
            readings += [[who, when, *run[:size]] for size in sizes]
    return readings


def _only_reading(roles: Roles) -> list[int]:
    table = roles.table
    readings = {",".join(map(table.title, places)): places for places in unnamed_readings(table)}
    choices = {text: text for text in readings}
    if len(readings) > 1 and not roles.given:
        raise DecisionNeeded(
            f"{table.name} has no column names, and can be read as {' or '.join(list(choices)[:6])}. "
            "Give the columns of id, time, x, y and perhaps z, in that order.",
            OPTION,
            choices,
        )
    if len(readings) != 1:
        return []
    [(text, places)] = readings.items()
    roles.decisions.record(OPTION, text, choices)
    return places
