"""Delimited text as a grid of cells: find the separator, the comments and the title, then read the rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from analysis.core.errors import UserError
from analysis.core.progress import report
from analysis.io.cells import Texts, excerpt, is_number, is_word, unescaped
from analysis.io.files import check_cells
from analysis.io.headers import is_known_header, lacks_corner, title_rows, usual_width

SAMPLE_ROWS = 200
_BLOCK_CELLS = 2**15
_WIDEST_LIST = 8
_SAMPLE_LINES = 2**17
_SAMPLE_CHARACTERS = 2**20
# A line that starts with # or %, unless that is a spreadsheet's error value; or a Markdown fence.
_MARKED = r"^[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|%|```).*"
_MARKED_LINE = re.compile(_MARKED, re.MULTILINE)
_QUOTED_OR_MARKED = re.compile(rf'(?<![^\n,;\t| ])"[^"]*+(?:""[^"]*+)*+"|{_MARKED}', re.MULTILINE)
_LONG_LINE = re.compile(r"^.{1000,}", re.MULTILINE)
_TRAILING_COMMENT = re.compile(r"[ \t]# .*")
_R_TABLE = re.compile(r'"[^"\n]+"(?:\W"[^"\n]+")+\n"')
_NETWORKX_DATA = re.compile(r" \{(?:'.*)?\}$", re.MULTILINE)


@dataclass
class Grid:
    """Trimmed cells, one row a line of the file. `short_rows` says that some lines ended early."""

    cells: Texts
    separator: str = ""
    titles: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    short_rows: bool = False
    notes: list[str] = field(default_factory=list)


def split_text(text: str, *, spaces: bool = True) -> Grid:
    """`spaces` allows runs of white space as the separator."""
    if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<\?xml|<!DOCTYPE)', text):
        raise UserError("The file holds JSON, XML or a printed array, not a table. Save it as CSV.")
    head = _head(text)
    longest = max(_LONG_LINE.findall(head), key=len, default="")
    check_cells(1, 1 + max(map(longest.count, "\t;|, ")))
    if _NETWORKX_DATA.search(head):
        text = _NETWORKX_DATA.sub(_networkx_weight, text)
        head = _head(text)
    unmarked = _MARKED_LINE.sub("", head)
    separator = _separator(unmarked if unmarked.strip().count("\n") else head, spaces)
    comments: list[str] = []
    if any(mark in text for mark in "#%`"):
        text, comments = _without_comments(text, separator)
        if separator == " " and '"' not in text:
            text = _TRAILING_COMMENT.sub("", text)
    rows = _sample(_head(text), separator)
    from_r = bool(_R_TABLE.match(text)) and len(rows[0]) == usual_width(rows) - 1
    start = 0 if from_r else title_rows(rows)
    titles = [" ".join(filter(None, row)) for row in rows[:start] if any(row)]
    rows = [row for row in rows[start:] if any(row)]
    if not rows:
        raise UserError("The file holds no data: it starts with only comments or blank lines.")
    if start:
        text = "\n" * start + text.split("\n", start)[-1]
    width = usual_width(rows)
    cornerless = from_r or (len(rows) > 1 and lacks_corner(rows, width))
    if not cornerless and is_known_header(rows[0]):
        width = len(rows[0])
    cells = _parse(text, separator, max(width, len(rows[0])))
    if cornerless:
        cells[start] = np.roll(cells[start], 1)
    last = _sample(text[-_SAMPLE_CHARACTERS:].rstrip("\n ").rpartition("\n")[2], separator)
    short = any(len(row) < width and is_number(row[-1]) for row in rows[cornerless:] + last if row)
    return Grid(cells, separator, titles, comments, short)


def _head(text: str) -> str:
    """Whole lines from the start, past any comments."""
    start = re.match(r"(?:[ \t]*(?:[#%].*)?\n)*+", text)
    end = text.find("\n", (start.end() if start else 0) + _SAMPLE_CHARACTERS)
    return text if end < 0 else text[:end]


def _networkx_weight(data: re.Match[str]) -> str:
    weight = re.search(r"'weight': (?:np\.\w+\()?([^,})]+)", data[0])
    return f" {weight[1] if weight else 1}"


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    """A row for every line, blank ones included. Its cells are not trimmed."""
    lines = map(bytes.decode, io.BytesIO(text.encode()))  # StringIO would take four bytes a character
    source = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(source, delimiter=separator, skipinitialspace=True)


def _sample(text: str, separator: str) -> list[list[str]]:
    """The first rows, blank ones included."""
    rows: list[list[str]] = []
    filled = 0
    for row in islice(_reader(text, separator), _SAMPLE_LINES):
        rows.append([cell.strip() for cell in row])
        filled += any(rows[-1])
        if filled == SAMPLE_ROWS:
            break
    return rows


def _separator(head: str, spaces: bool) -> str:
    """The one that splits the most rows alike. Ties go to the one least likely to be part of a cell."""
    scores = {}
    for separator in "\t;|, " if spaces else "\t;|,":
        try:
            rows = [row for row in _sample(head, separator) if any(row)] if separator in head else []
        except csv.Error:
            continue
        width = usual_width(rows)
        if width > 1:
            if separator != " " and len(rows[0]) == width and is_known_header(rows[0]):
                return separator
            # Spaces are common inside names, so only they are marked down for short rows.
            fits = [len(row) == width or (separator != " " and len(row) > 1) for row in rows]
            titled = title_rows(rows) if separator != " " else 0
            scores[separator] = sum(fits[titled:]) / len(fits[titled:])
            if separator == " " and "," in scores and _commas_are_decimal(rows, width):
                del scores[","]
    return max(scores, key=scores.__getitem__, default="," if "," in head and spaces else "\t")


def _commas_are_decimal(rows: list[list[str]], width: int) -> bool:
    rows = [row for row in rows[title_rows(rows) :] if len(row) == width]
    if not all(is_number(cell) for row in rows for cell in row if "," in cell):
        return False
    return width > 2 or not any(is_word(row[0]) for row in rows[1:] or rows)


def _without_comments(text: str, separator: str) -> tuple[str, list[str]]:
    """Blank the comment lines, but keep a header behind a # and rows that start with a name like #tag."""
    head = _head(text)
    rows = [row for row in _sample(_MARKED_LINE.sub("", head), separator) if any(row)]
    marked = [_cells(line[0], separator) for line in islice(_MARKED_LINE.finditer(head), SAMPLE_ROWS)]
    tagged = [row for row in marked if _is_tag(row[0])]
    width = usual_width(rows if len(rows) > 1 else rows + tagged)
    tagged = [row for row in tagged if len(row) == width]
    tags_are_names = any(_is_tag(cell) for row in rows + tagged for cell in row[1:2]) or (
        len(tagged) > max(1, len(rows)) and separator != " "
    )
    first_data = re.search(r"^[ \t]*[^#%\s]", head, re.MULTILINE)
    awaits_header = bool(rows) and not any(map(is_known_header, rows[:3]))
    header_end = len(head[: first_data.start()].rstrip()) if first_data and awaits_header else -1
    comments = []

    def replacement(match: re.Match[str]) -> str:
        line = match[0]
        if line.startswith('"'):
            return line
        bare = line.lstrip(" \t#%")
        if match.start() < header_end <= match.end():
            names = _cells(bare, separator)
            if len(names) == width > 1 and is_known_header(names):
                return bare
        may_be_data = tags_are_names or (separator != " " and separator in line)
        cells = _cells(line, separator) if may_be_data else [""]
        is_corner = cells[0] == "#" and separator != " " and all(cells)
        if len(cells) == width and ((tags_are_names and _is_tag(cells[0])) or (is_corner and width > 1)):
            return line
        comments.append(bare)
        return ""

    return (_QUOTED_OR_MARKED if '"' in text else _MARKED_LINE).sub(replacement, text), comments


def _cells(line: str, separator: str) -> list[str]:
    return next(iter(_sample(line, separator)), None) or [""]


def _is_tag(cell: str) -> bool:
    return re.match(r"[#%]\w", cell) is not None and cell.upper() != "#N/A"


def _parse(text: str, separator: str, width: int) -> Texts:
    lines = text.count("\n") + 1
    check_cells(lines, width)
    if lines * width > max(2**24, 8 * len(text)):
        raise UserError(f"The table has {lines:,} lines, and nearly all lack most of its {width:,} columns.")
    cells = np.empty((lines, width), dtype=object)
    rows, done, has_guards = _rows(text, separator, width), 0, "'" in text
    while block := list(map(str.strip, chain.from_iterable(islice(rows, 1 + _BLOCK_CELLS // width)))):
        if has_guards:
            block = list(map(unescaped, block))
        if width > _WIDEST_LIST:  # a matrix repeats its zeros, which can share their memory
            block = list(map(dict[str, str]().setdefault, block, block))
        cells.reshape(-1)[done * width : done * width + len(block)] = block
        done += len(block) // width
        report("Reading rows", done / lines)
    return cells[:done]


def _rows(text: str, separator: str, width: int) -> Iterator[list[str]]:
    """Each with `width` cells. A last line of NUL, which no text holds, shows that every quotation closed."""
    line, end = 0, ["\0"]
    try:
        for line, row in enumerate(_reader(text.removesuffix("\n") + "\n\0", separator), 1):
            if row == end:
                return
            if len(row) > width and any(map(str.strip, row[width:])):
                raise UserError(
                    f"Line {line:,} (“{excerpt(separator.join(row))}”) has more cells than the "
                    f"{width:,} of the other rows. Put quotation marks round any name or number that holds "
                    "the separator."
                )
            yield row if len(row) == width else (row + [""] * width)[:width]
    except csv.Error:  # a cell has run on for a hundred thousand characters
        line += 1
    raise UserError(f"Line {line:,} opens a quotation mark that never closes, or has an endless cell.")
