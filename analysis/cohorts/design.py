"""What is asked of a cohort, and the subjects, contrast and covariates that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.cohorts.subjects import Subjects, averaged_subjects, means, paired_subjects
from analysis.cohorts.table import CONDITION, GROUP, SUBJECT, CohortTable
from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted, listed
from analysis.inference.linear_model import Kind, LinearModel
from analysis.io.tables.cells import loosely
from analysis.spark.groups import permutations_parameter

CHANGE = "change"


@dataclass(frozen=True)
class Question(Parameters):
    """What is asked of a cohort: the column to test, and what to adjust for."""

    test: str | None = parameter(
        None,
        "Test",
        "A column of two groups, two conditions or a score. By default the condition, or else the group.",
    )
    levels: str | None = parameter(
        None,
        "Levels",
        "Two of its values, such as control,patient. The effect is the second less the first.",
    )
    condition: str | None = parameter(
        None,
        "Condition",
        f"For subjects with several files: the one condition to use, or “{CHANGE}” from the first to the "
        "second. By default, the mean over their conditions.",
    )
    covariates: str | None = parameter(None, "Covariates", "Columns to adjust for, between commas.")
    paired_by: str | None = parameter(
        None, "Paired by", "The column that says which files belong together. By default, the subject."
    )
    permutations: int = permutations_parameter()


@dataclass(frozen=True, eq=False)
class Design:
    """`levels` are the two values of `column` that are compared, and a score has none.

    `measured` says which of a subject's files count, where there is a choice.
    """

    column: str
    levels: tuple[str, ...]
    subjects: Subjects
    model: LinearModel
    covariates: tuple[str, ...]
    measured: str
    notes: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        return self.model.kind

    def samples(self, values: Floats) -> list[tuple[list[str], Floats]]:
        """From file × measure: the subjects and their values for each of `levels`, or once for a score."""
        subjects = self.subjects
        if self.kind == "paired":
            return [
                (list(subjects.names), means(values, files)) for files in (subjects.earlier, subjects.later)
            ]
        rows, names = subjects.rows(values), np.array(subjects.names, dtype=object)
        groups = [self.model.tested == side for side in (0, 1)] if self.levels else [np.ones(len(rows), bool)]
        return [(names[group].tolist(), rows[group]) for group in groups]

    def level_name(self, place: int) -> str:
        """A code such as 2 means nothing without its column."""
        level = self.levels[place]
        return level if len(level) > 2 and not level[0].isdecimal() else f"{self.column} {level}"

    def _quoted(self, place: int) -> str:
        name = self.level_name(place)
        return f"“{name}”" if name == self.levels[place] else name

    @property
    def description(self) -> str:
        """Such as "site 2 (n = 15) against site 1 (n = 14), adjusted for age"."""
        count = len(self.subjects)
        first, second = (self._quoted(place) for place in (0, 1)) if self.levels else ("", "")
        if self.kind == "score":
            words = f"{self.column} across {counted(count, 'subject')}"
        elif self.kind == "paired":
            words = f"{second} against {first} within {counted(count, 'pair')}"
        else:
            size = int(self.model.tested.sum())
            words = f"{second} (n = {size}) against {first} (n = {count - size})"
        adjusted = f"adjusted for {', '.join(self.covariates)}" if self.covariates else ""
        return ", ".join(filter(None, [words, self.measured, adjusted]))


def usual_test(table: CohortTable) -> str:
    """The conditions, or else the groups, or else the first column that can be tested."""
    if not (columns := table.testable()):
        raise UserError(
            "There is nothing to test yet. Add a participants table, or give the files their groups or "
            "conditions in the table of files."
        )
    is_repeated = len(set(table[SUBJECT])) < len(table.files)
    return min(
        columns,
        key=lambda name: (
            not (name == CONDITION and is_repeated),
            name != GROUP,
            len(table.levels(name)) != 2,
        ),
    )


def design_of(table: CohortTable, question: Question) -> Design:
    """A subject counts once, however many files they have. A column that varies within subjects is paired."""
    column = table.find(question.test) if question.test else usual_test(table)
    covariates = _columns(table, question.covariates)
    if column in covariates:
        raise UserError(f"“{column}” is what is tested, so it can't also be a covariate.")
    levels = _levels(table, column, question.levels)
    places = {level: float(place) for place, level in enumerate(levels)}
    tested = (
        np.array([places.get(own, np.nan) for own in table.categories(column)])
        if levels
        else table.numbers(column)
    )
    needed = {name: _covariate(table, name) for name in covariates}
    files, notes = _usable(table, question, {column: tested, **needed})
    condition, measured = (question.condition or "").strip(), ""
    if condition not in ("", CHANGE) and column != CONDITION:
        wanted = _level(table, CONDITION, condition)
        files, measured = files[files[CONDITION] == wanted], f"in condition {wanted}"

    kind: Kind = "groups" if levels else "score"
    at_first, at_second = (set(files[SUBJECT][tested[files.index] == place]) for place in (0, 1))
    if levels and at_first & at_second:
        kind, subjects = "paired", paired_subjects(files, tested == 0, tested == 1, " and ".join(levels))
    elif condition == CHANGE:
        first, second = _two_conditions(table)
        conditions = np.array(table.categories(CONDITION))
        subjects = paired_subjects(files, conditions == first, conditions == second, "conditions")
        measured = f"for the change from condition {first} to {second}"
        measured += f", in {column} too" if subjects.rows(tested).any() else ""
    else:
        subjects = averaged_subjects(files)
        if len(subjects.conditions) > 1:
            measured = f"for the mean over the conditions {listed(subjects.conditions)}"
    notes += subjects.notes
    if len(subjects) < 2:
        raise UserError(
            " ".join([f"Too few to test: {counted(len(subjects), 'subject')} can be used.", *notes])
        )

    per_subject = subjects.rows if kind == "paired" else subjects.change_or_mean
    adjusting = {name: own for name, values in needed.items() if (own := per_subject(values)).any()}
    if kind == "paired" and (constant := [name for name in needed if name not in adjusting]):
        notes.append(f"Pairing already adjusts for what is the same within each pair: {listed(constant)}.")
    model = LinearModel(
        kind, per_subject(tested), np.hstack([np.empty((len(subjects), 0)), *adjusting.values()])
    )
    _check(model, column, levels, covariates)
    return Design(column, levels, subjects, model, tuple(adjusting), measured, tuple(notes))


def _columns(table: CohortTable, text: str | None) -> list[str]:
    """A name may itself hold a comma."""
    found, start, parts = [], 0, (text or "").split(",")
    while start < len(parts):
        ends = (
            end
            for end in range(len(parts), start + 1, -1)
            if ",".join(parts[start:end]).strip() in table.columns
        )
        end = next(ends, start + 1)
        if name := ",".join(parts[start:end]).strip():
            found.append(table.find(name))
        start = end
    return list(dict.fromkeys(found))


def _level(table: CohortTable, column: str, typed: str) -> str:
    levels = table.levels(column)
    if found := [
        level for level in levels if loosely(level).removesuffix(".0") == loosely(typed).removesuffix(".0")
    ]:
        return found[0]
    raise UserError(
        f"No file's {column} is “{typed.strip()}”. Its values are: {listed(levels, 12) or 'none'}."
    )


def _levels(table: CohortTable, column: str, typed: str | None) -> tuple[str, ...]:
    levels = table.levels(column)
    if typed:
        pairs = ((one, other) for one in levels[:200] for other in levels[:200] if f"{one},{other}" == typed)
        chosen = next(pairs, None) or tuple(_level(table, column, part) for part in typed.split(","))
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise UserError(f"Name two different levels of “{column}”, such as {','.join(levels[:2])}.")
        return chosen
    if table.is_score(column):
        return ()
    if len(levels) < 2:
        found = f"is “{levels[0]}” for every file" if levels else "is empty"
        raise UserError(f"The column “{column}” {found}, so there is nothing to compare.")
    if len(levels) > 2:
        raise UserError(
            f"The column “{column}” has {len(levels)} values: {listed(levels, 8)}. Choose the two levels to "
            f"compare, such as {','.join(levels[:2])}."
        )
    return tuple(levels)


def _covariate(table: CohortTable, name: str) -> Floats:
    """File × column: its numbers, or an indicator for each value but the first. A gap is NaN."""
    if table.is_score(name):
        return table.numbers(name)[:, None]
    values, levels = np.array(table.categories(name)), table.levels(name)
    return np.where(values[:, None] == "", np.nan, values[:, None] == np.array(levels[1:] or levels or [""]))


def _usable(
    table: CohortTable, question: Question, needed: dict[str, Floats]
) -> tuple[pd.DataFrame, list[str]]:
    """The subject and condition of each file that has all that the test needs, by its row; and notes."""
    unit = table.find(question.paired_by or SUBJECT)
    files = pd.DataFrame({SUBJECT: table.categories(unit), CONDITION: table.categories(CONDITION)})
    notes, is_kept = [], np.ones(len(files), dtype=bool)
    for name in (unit, *needed):
        if lacking := [table.files[row] for row in np.flatnonzero(is_kept) if not table[name][row]]:
            notes.append(f"Left out {counted(len(lacking), 'file')} with no {name}: {listed(lacking)}.")
        is_kept &= np.array(table[name]) != ""
    for values in needed.values():
        is_kept &= np.isfinite(values.reshape(len(files), -1)).all(axis=1)
    return files[is_kept], notes


def _two_conditions(table: CohortTable) -> list[str]:
    if len(levels := table.levels(CONDITION)) != 2:
        raise UserError(f"A change needs two conditions, and the files have: {listed(levels) or 'none'}.")
    return levels


def _check(model: LinearModel, column: str, levels: Sequence[str], covariates: Sequence[str]) -> None:
    sizes = [int(np.sum(model.tested == side)) for side in (0, 1)]
    if model.kind == "groups" and min(sizes) < 2:
        raise UserError(
            f"Too few to test: each group needs two subjects, and {levels[0]} has {sizes[0]} and "
            f"{levels[1]} {sizes[1]}."
        )
    if model.freedom < 1:
        raise UserError(
            f"Too few to test: {counted(model.tested.size, 'subject')} can't carry this model. "
            "Use fewer covariates."
        )
    if not model.is_estimable:
        if not covariates:
            raise UserError(
                f"“{column}” hardly varies among the subjects that can be used, so it can't be tested."
            )
        raise UserError(
            f"The effect of “{column}” can't be told from that of {listed(covariates)}, which all but "
            "determine it. Leave out a covariate."
        )
