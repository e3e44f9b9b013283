"""A cohort's table: one row a file, with its subject, its condition and the participants' columns."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import pandas as pd

from analysis.anatomy.hemispheres import word_side
from analysis.cohorts import names
from analysis.cohorts.joining import CONDITION_COLUMN, Join, join
from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io.tables import cells as cell
from analysis.io.tables.names import FILE_COLUMN, SUBJECT_COLUMN, plain
from analysis.io.tables.table import Table

FILE, INCLUDED, SUBJECT, CONDITION, GROUP, SIDE = OWN_COLUMNS = (
    "file",
    "included",
    "subject",
    "condition",
    "group",
    "affected side",
)
YES, NO = "yes", "no"
MOST_COLUMNS = 500
Edits: TypeAlias = Mapping[str, Mapping[str, str]]
"""The user's own cells, by file and then by column."""
_SIDE_COLUMN = re.compile(r"(affected|lesion(ed)?|stroke)(side|hemisphere)|sideof(lesion|stroke)")
_CATEGORY_COLUMN = re.compile(r".*(site|centre|center|scanner|batch|group|diagnosis|sex|gender)(id|code)?")
_NO_SIDE = ("", "none", "no", "neither", "both", "bilateral")
_NOT_INCLUDED = (NO, "n", "0", "false")


@dataclass(frozen=True)
class CohortTable:
    """`columns` has a text for each file under each name, and starts with the `OWN_COLUMNS`. A gap is "".

    `aliases` gives the table's own name for a participants' column that went into one of ours.
    `mismatches` name the files and rows that the join left over.
    """

    columns: dict[str, tuple[str, ...]]
    aliases: dict[str, str]
    mismatches: tuple[str, ...] = ()

    @property
    def files(self) -> tuple[str, ...]:
        return self.columns[FILE]

    def __getitem__(self, name: str) -> tuple[str, ...]:
        return self.columns[self.find(name)]

    def __contains__(self, name: str) -> bool:
        return plain(name) in map(plain, [*self.columns, *self.aliases])

    def find(self, name: str) -> str:
        """The column of this name, whatever its case and punctuation."""
        known = {**self.aliases, **{own: own for own in self.columns}}
        for spell in (str, str.casefold, plain):
            if matches := [column for own, column in known.items() if spell(own) == spell(name.strip())]:
                return matches[0]
        filled = [name for name, values in self.columns.items() if any(values) and name != INCLUDED]
        raise UserError(f"The cohort's table has no column “{name}”. It has: {listed(filled, 20)}.")

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns)

    def edited(self, edits: Edits) -> "CohortTable":
        columns = {
            name: tuple(
                edits.get(file, {}).get(name, old) for file, old in zip(self.files, values, strict=True)
            )
            for name, values in self.columns.items()
        }
        return replace(self, columns=columns | {FILE: self.files})

    def only(self, files: Collection[str]) -> "CohortTable":
        wanted = set(files)
        return self._with_rows([row for row, file in enumerate(self.files) if file in wanted])

    def in_order(self) -> "CohortTable":
        """By subject and condition, so that no result depends on the order in which the files came."""
        subjects = map(names.natural_order, self[SUBJECT])
        conditions = map(names.level_order, self[CONDITION])
        keys = list(zip(subjects, conditions, self.files, strict=True))
        return self._with_rows(sorted(range(len(keys)), key=keys.__getitem__))

    def _with_rows(self, rows: Sequence[int]) -> "CohortTable":
        columns = {name: tuple(values[row] for row in rows) for name, values in self.columns.items()}
        return replace(self, columns=columns)

    @property
    def included(self) -> list[str]:
        pairs = zip(self.files, self[INCLUDED], strict=True)
        return [file for file, answer in pairs if answer.casefold() not in _NOT_INCLUDED]

    def sides(self) -> dict[str, str]:
        """For each file, "left", "right" or "". One that is given for a subject holds for all their files."""
        of_subject: dict[str, set[str]] = {subject: set() for subject in self[SUBJECT]}
        for file, subject, text in zip(self.files, self[SUBJECT], self[SIDE], strict=True):
            if cell.loosely(text) not in _NO_SIDE and not _side(text):
                raise UserError(f"The affected side of {file} is “{text}”. Write left, right or nothing.")
            of_subject[subject] |= {_side(text)} - {""}
        if both := [subject for subject, sides in of_subject.items() if len(sides) > 1]:
            raise UserError(f"These subjects have both affected sides in the table: {listed(both)}.")
        return {file: "".join(of_subject[own]) for file, own in zip(self.files, self[SUBJECT], strict=True)}

    def categories(self, name: str) -> list[str]:
        """The column's cells, with one spelling for those that differ only in case, or as 1 and 1.0 do."""
        return list(_categories(self[name], may_be_numbers=self.find(name) != SUBJECT))

    def levels(self, name: str) -> list[str]:
        return sorted(set(self.categories(name)) - {""}, key=names.level_order)

    def is_score(self, name: str) -> bool:
        """Whether it holds over two different numbers, which are not codes for sites or groups."""
        name = self.find(name)
        is_coded = name in OWN_COLUMNS or _CATEGORY_COLUMN.fullmatch(plain(name))
        return not is_coded and cell.mostly_numbers(self[name]) and len(self.levels(name)) > 2

    def numbers(self, name: str) -> Floats:
        """With NaN for a gap."""
        mark = cell.decimal_evidence(self[name])[0] or "point"
        numbers = [cell.number(text, mark) for text in self[name]]
        for file, text, number in zip(self.files, self[name], numbers, strict=True):
            if number is None or np.isinf(number):
                raise UserError(f"The {self.find(name)} of {file} is “{text}”, which is not a number.")
        return np.array(numbers, dtype=float)

    def testable(self) -> list[str]:
        """The columns that could be tested: those that vary, and are not just names."""
        varying = {name: self.levels(name) for name in self.columns if name not in (FILE, INCLUDED, SUBJECT)}
        most = max(2, len(set(self[SUBJECT])) // 2)
        return [name for name, own in varying.items() if 2 <= len(own) <= most or self.is_score(name)]


@lru_cache(2 * MOST_COLUMNS)
def _categories(values: tuple[str, ...], *, may_be_numbers: bool) -> tuple[str, ...]:
    texts, usual = list(filter(None, dict.fromkeys(values))), dict[object, str]()
    are_whole = may_be_numbers and all(map(cell.is_whole, texts))
    spelled = {
        text: usual.setdefault(cell.number(text, "point") if are_whole else cell.loosely(text), text)
        for text in texts
    }
    return tuple(spelled.get(text, "") for text in values)


def cohort_table(files: Sequence[str], tables: Sequence[tuple[Table, int | None]] = ()) -> CohortTable:
    """From the files' names, and participants tables, each with its key column if the user chose one."""
    subjects, conditions = zip(*names.subjects_and_conditions(files), strict=True)
    columns = dict.fromkeys(OWN_COLUMNS, ("",) * len(files))
    columns |= {FILE: tuple(files), INCLUDED: (YES,) * len(files), SUBJECT: subjects, CONDITION: conditions}
    aliases: dict[str, str] = {}
    mismatches: list[str] = []
    for place, (table, key) in enumerate(tables):
        if table.width > MOST_COLUMNS:
            raise UserError(f"{table.name} has {table.width:,} columns, past the limit of {MOST_COLUMNS}.")
        joined = join(table, files, key)
        mismatches += mismatch_notes(table.name, joined, files)
        if not place:
            columns |= _named_by(table, joined, files, columns)
        own = _own_columns(table, joined, taken=aliases.values())
        aliases |= {table.columns[column]: name for column, name in own.items()}
        for column in range(table.width):
            title, values = table.columns[column] or f"column {column + 1}", _cells(table, column)
            cells = tuple(values[joined.rows[file]] if file in joined.rows else "" for file in files)
            if name := own.get(column):
                columns[name] = tuple(new or old for new, old in zip(cells, columns[name], strict=True))
            elif column != joined.column:
                is_taken = title in columns or title in aliases
                columns[f"{title} ({table.name})" if is_taken else title] = cells
    return CohortTable(columns, aliases, tuple(mismatches)).in_order()


def mismatch_notes(table: str, joined: Join, files: Sequence[str]) -> list[str]:
    notes = []
    if lone := [file for file in files if file not in joined.rows]:
        notes.append(f"{counted(len(lone), 'file has', 'files have')} no row in {table}: {listed(lone, 40)}.")
    if unused := joined.unused:
        notes.append(f"{counted(len(unused), 'row')} of {table} had no file: {listed(unused, 40)}.")
    return notes


def _named_by(
    table: Table, joined: Join, files: Sequence[str], guessed: Mapping[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    """Subjects and conditions, once a table has shown which part of a name is the subject."""
    are_stated = all(map(names.stated_subject, files))
    if are_stated and not joined.rests:
        return {}
    ids = table.text(joined.column)
    found = dict(zip(joined.rests, names.conditions_in(list(joined.rests.values())), strict=True))
    subjects, conditions = [], []
    for file, subject, condition in zip(files, guessed[SUBJECT], guessed[CONDITION], strict=True):
        # Where there is no better word, files are never taken for one person's: that would pair strangers.
        subjects.append(ids[joined.rows[file]] if file in found else subject if are_stated else file)
        conditions.append(condition if are_stated else found.get(file, ""))
    return {SUBJECT: tuple(subjects), CONDITION: tuple(conditions)}


def _cells(table: Table, column: int) -> list[str]:
    """As typed, but with decimal points for commas, so that a cell means the same without its table."""
    cells = table.text(column).tolist()
    if any("," in text for text in cells) and not any(map(cell.is_word, cells)):
        cells = [np.format_float_positional(number, trim="-") for number in table.numbers(column)]
    return ["" if cell.is_missing(text) and not _is_level(text, cells) else text for text in cells]


def _side(text: str) -> str:
    return word_side(cell.loosely(text)) or ""


def _is_level(text: str, cells: Sequence[str]) -> bool:
    """Among words, "none" is a treatment rather than a gap."""
    return text.lower() == "none" and not cell.mostly_numbers(cells)


def _own_columns(table: Table, joined: Join, taken: Collection[str]) -> dict[int, str]:
    """The table's columns that fill ours, by place. One of the very name comes before one of a like name."""
    names = dict(enumerate(map(plain, table.columns)))

    def named(pattern: re.Pattern[str] | str) -> list[int]:
        return [column for column, name in names.items() if re.fullmatch(pattern, name)]

    is_file = FILE_COLUMN.fullmatch(names[joined.column])
    likely = {
        SUBJECT: [
            *named(SUBJECT_COLUMN),
            *([joined.column] if joined.rests else named("id|person") if is_file else []),
        ],
        CONDITION: named(CONDITION_COLUMN),
        SIDE: [
            *named(_SIDE_COLUMN),
            *(column for column in named("side") if any(map(_side, table.text(column)))),
        ],
    }
    found = {
        name: [*named(plain(name)), *likely.get(name, ())] for name in OWN_COLUMNS[1:] if name not in taken
    }
    return {columns[0]: name for name, columns in found.items() if columns}
