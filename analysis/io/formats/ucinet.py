"""UCINET's DL: a header of commands, then one or more matrices, in full, by half, or as lists."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.limits import check_size
from analysis.core.network import numbered
from analysis.io.files import parsing, read_text
from analysis.io.networks.draft import Draft, unique_labels
from analysis.io.networks.records import ALL_RELATIONS, choose_relation, draft_of_links, two_modes
from analysis.io.options import Decisions
from analysis.io.registry import Format
from analysis.io.tables.cells import excerpt, is_missing

_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'(?![^\s,])|([^\s,]+)""")
_COMMAND = re.compile(
    r"\b(?:(?:(?P<of>row|col|column|matrix|level)\s++)?labels?\s*+(?P<how>:|=?\s*+embedded\b\s*+:?)"
    r"|(?P<size>n[rcm]?)(?:\s*+=\s*+|[ ,]++)(?P<count>\d+)"
    r"|(?:format\s*+=?|(?=\w+(?:matrix|half|list[12])\b))\s*+(?P<format>\w+)"
    r"|diag(?:onal)?\s*+=?\s*+(?P<diagonal>present|absent))",
    re.IGNORECASE,
)
_MATRICES = ("fullmatrix", "upperhalf", "lowerhalf")
_LISTS = ("edgelist1", "edgelist2", "nodelist1", "nodelist2")
_SHORT = dict(zip(("fm", "uh", "lh", "el1", "el2", "nl1", "nl2"), _MATRICES + _LISTS, strict=True))
_SHORT |= {"edgelist": "edgelist1", "nodelist": "nodelist1"}


@dataclass
class _Side:
    """The rows or the columns. Labels in the data are `embedded`, and UCINET ignores their letter case."""

    size: int
    labels: list[str]
    embedded: bool
    places: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.places = {label.casefold(): place for place, label in enumerate(self.labels)}

    def place(self, word: str) -> int:
        if not self.embedded:
            if not word.isdecimal() or not 0 < (node := int(word)) <= self.size:
                raise ValueError(
                    f"“{excerpt(word)}” is not a node from 1 to {self.size:,}, and labels are not embedded"
                )
            return node - 1
        if (place := self.places.setdefault(word.casefold(), len(self.labels))) == len(self.labels):
            self.labels.append(word)
        if place >= self.size:
            raise ValueError(f"“{excerpt(word)}” is one node more than the {self.size:,} of its header")
        return place

    def names(self, mode: str = "") -> list[str]:
        return self.labels + [f"{mode}{place + 1}" for place in range(len(self.labels), self.size)]


def read_dl(path: Path, decisions: Decisions) -> Draft:
    text = read_text(path, decisions.notes)
    with parsing(path, "UCINET's DL"):
        if not (start := re.match(r"(?i)\s*dl\b", text)) or not (data := re.search(r"(?i)\bdata\s*:", text)):
            raise ValueError("it must start with “DL”, and have “DATA:” before its numbers")
        said = _header(text[start.end() : data.start()])
        layout, count = _SHORT.get(said["format"], said["format"]), int(said["nm"])
        if layout not in _MATRICES + _LISTS:
            raise ValueError(f"the format {layout} is not read. Export it as fullmatrix or edgelist1")
        rows, columns = _side(said, "row", "nr"), _side(said, "col", "nc")
        if layout.endswith("1"):
            rows = columns = _Side(
                rows.size, rows.labels or columns.labels, rows.embedded or columns.embedded
            )
        if layout in _LISTS:
            tables = _lists(text, data.end(), layout, rows, columns)
        else:
            tables = _matrices(_words(text[data.end() :]), layout, said, rows, columns)
        if len(tables) != count:
            raise ValueError(f"its header says NM={count}, but it has {len(tables):,} lists with “!” between")
        titles = _labels(said.get("mat") or said.get("lev", ""), count) or [""] * count
    parts = list(zip(numbered(count), titles, strict=True))
    if count > 1:
        parts.append((ALL_RELATIONS, ""))
    place = choose_relation(path.name, parts, decisions)
    links = np.vstack(tables) if place == count else tables[place]
    is_same = rows.size == columns.size == len(rows.places) and rows.places.keys() == columns.places.keys()
    if is_same and len(columns.labels) == columns.size:
        order = np.array([rows.places[label.casefold()] for label in columns.labels])
        links[:, 1] = order[links[:, 1].astype(int)]
    elif layout.endswith("2") or (layout == "fullmatrix" and ("n" not in said or rows.size != columns.size)):
        links[:, 1] += rows.size
        links[:, 3] = 0
        names = rows.names("u") + columns.names("v")
        draft = draft_of_links(links, unique_labels(names, numbered(len(names)), decisions.notes), decisions)
        draft.attributes = two_modes(rows.size, columns.size, decisions.notes)
        return draft
    labels = unique_labels((rows if rows.labels else columns).names(), numbered(rows.size), decisions.notes)
    draft = draft_of_links(links, labels, decisions)
    draft.ordered = layout in _MATRICES or not rows.embedded
    # Numbered ends that fill one triangle are put to the user, as in an edge list.
    draft.listed_nodes = layout in _MATRICES or rows.embedded
    return draft


def _header(text: str) -> dict[str, str]:
    """Each command's value. Labels are under "all", "row", "col", "mat" or "lev", up to the next command."""
    said, key, end = {"format": "fullmatrix", "nm": "1", "diagonal": "present"}, "", 0
    for command in [*_COMMAND.finditer(text), None]:
        if key and command and not (command["how"] or command["diagonal"] or "=" in command[0]):
            continue
        between = text[end : command.start() if command else None]
        if key:
            said[key] = between
        elif stray := re.search(r"[^\s,:=].*", between):
            raise ValueError(f"“{excerpt(stray[0])}” in its header is not understood")
        if command:
            key, end, owner = "", command.end(), (command["of"] or "all").lower()[:3]
            if command["how"] == ":":
                key = owner
            elif command["how"]:
                said[f"{owner} embedded"] = "yes"
            elif command["size"]:
                said[command["size"].lower()] = command["count"]
            else:
                said |= {name: command[name].lower() for name in ("format", "diagonal") if command[name]}
    return said


def _side(said: dict[str, str], name: str, count: str) -> _Side:
    if not (size := int(said.get(count) or said.get("n", "0"))):
        raise ValueError("its header must give N, or NR and NC")
    check_size(size)
    labels = _labels(said.get(name) or said.get("all", ""), size)
    return _Side(size, labels, f"{name} embedded" in said or "all embedded" in said)


def _labels(text: str, count: int) -> list[str]:
    """Labels with spaces should be quoted, but other programs part them by lines or commas alone."""
    for labels in (_words(text), text.split("\n"), re.split("[,\n]", text)):
        if len(found := [label.strip() for label in labels if label.strip()]) in (0, count):
            return found
    raise ValueError(f"it has {len(_words(text)):,} labels where {count:,} are needed")


def _words(text: str) -> list[str]:
    if '"' in text or "'" in text:
        return ["".join(spellings).strip() for spellings in _WORD.findall(text)]
    return text.replace(",", " ").split()


def _value(word: str) -> float:
    return np.nan if is_missing(word) else float(word)


def _lists(text: str, start: int, layout: str, rows: _Side, columns: _Side) -> list[Floats]:
    tables: list[list[float]] = [[]]
    for number, line in enumerate(text[start:].split("\n"), text.count("\n", 0, start) + 1):
        words = _words(line)
        try:
            if words in (["!"], ["|"]):
                tables.append([])
            elif words:
                source, targets, weight = rows.place(words[0]), words[1:], 1.0
                if layout.startswith("edge") and len(words) > 3:
                    raise ValueError("an edge is two nodes and at most one number")
                if layout.startswith("edge") and len(words) == 3:
                    weight = _value(targets.pop())
                for word in targets:
                    tables[-1] += source, columns.place(word), weight, np.nan
        except ValueError as error:
            raise ValueError(f"in line {number:,}, {error}") from None
    return [np.reshape(links, (-1, 4)) for links in (tables if tables[-1] else tables[:-1] or tables)]


def _matrices(
    words: list[str], layout: str, said: dict[str, str], rows: _Side, columns: _Side
) -> list[Floats]:
    """The cells run on whatever the lines. Embedded labels head each matrix and start each row."""
    height, width, count, absent = rows.size, columns.size, int(said["nm"]), said["diagonal"] == "absent"
    is_full = layout == "fullmatrix"
    if height != width and (absent or not is_full):
        raise ValueError("a matrix that lacks a half or its diagonal must be square")
    cells = (height * width if is_full else height * (height + 1) // 2) - absent * height
    each = cells + rows.embedded * height + columns.embedded * width
    if not each or len(words) != count * each:
        raise ValueError(f"its header calls for {count * each:,} values, and it has {len(words):,}")
    tables = []
    for at in range(0, len(words), each):
        places = np.array(
            [columns.place(word) for word in words[at : at + width]] if columns.embedded else range(width)
        )
        at += columns.embedded * width
        links = []
        for row in range(height):
            source = rows.place(words[at]) if rows.embedded else row
            left = places[: row if layout != "upperhalf" else 0]
            right = places[row + absent : None if layout != "lowerhalf" else row + 1]
            targets, at = np.concatenate([left, right]), at + rows.embedded
            values = np.array(
                [0.0 if word == "0" else _value(word) for word in words[at : at + targets.size]]
            )
            at += targets.size
            filled = np.flatnonzero(values)
            way = np.nan if is_full else 0
            links.append(np.column_stack(np.broadcast_arrays(source, targets[filled], values[filled], way)))
        tables.append(np.vstack(links))
    return tables


FORMATS = [Format("UCINET's DL", (".dl",), read_dl, "network", most_bytes=2**27)]
