"""Tables with one case a row: numeric features, and one column that gives its class."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted, listed
from analysis.io.options import CHOICES, DecisionNeeded
from analysis.io.tables import cells as cell
from analysis.io.tables.cells import Texts
from analysis.io.tables.names import plain
from analysis.io.tables.reading import read_table
from analysis.io.tables.table import Table

CLASS_NAMES = ("class", "label", "target", "diagnosis", "outcome", "species", "variety", "group", "category")
_IDENTIFIER = re.compile(
    r"(sample|patient|subject|participant|case|record|row)?(id|no|nr|number|code|codenumber|index)"
    r"|subject|patient|participant|sample|row|unnamed0|"
)


@dataclass(frozen=True)
class FeatureOptions(Parameters):
    """How `read_features` reads a table. None leaves a choice to the file.

    `label_column` holds the classes, and goes by its name or its number from 1. `sheet` is one of a
    workbook's. `header` says whether the first row names the columns, and `first_line` where the table
    starts, counted from 1. `separator` is "comma", "semicolon", "tab", "bar" or "space", and `decimal` is
    "point" or "comma".
    """

    label_column: str | None = parameter(
        None, "Class column", "By default one named class or label, or the one with two values."
    )
    sheet: str | None = parameter(None, "Sheet", "The sheet of a workbook.", advanced=True)
    header: bool | None = parameter(
        None, "First row", "Whether it names the columns.", choices=CHOICES["header"], advanced=True
    )
    separator: str | None = parameter(None, "Separator", choices=CHOICES["separator"], advanced=True)
    first_line: int | None = parameter(None, "Starts at line", low=1, advanced=True)
    decimal: str | None = parameter(
        None, "Decimal mark", "Settles numbers such as 1,234.", choices=CHOICES["decimal"], advanced=True
    )


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Cases with their features and classes, as `classify` takes them.

    `values` is cases × features, with no gaps, and `features` names its columns. `classes` has each case's
    class as text, from the column `label_column`, and `rows` says where each case was in the file called
    `name`. `notes` say what was left out.
    """

    name: str
    features: tuple[str, ...]
    values: Floats
    label_column: str
    classes: Texts
    rows: tuple[str, ...]
    notes: tuple[str, ...] = ()


def read_features(
    path: Path | str,
    options: FeatureOptions | None = None,
    ignore: Sequence[str] = (),
    use: Sequence[str] = (),
) -> FeatureTable:
    """The `FeatureTable` in a text table, workbook or ARFF file with one case a row.

    `path` is the file, and `options` are its `FeatureOptions`. The columns in `ignore` are left out, and so
    are those that look like identifiers, unless they are in `use`. Both take names, or numbers from 1 as
    text. Columns of words and rows with gaps are dropped, and at least 4 rows must be left.
    """
    options = options or FeatureOptions()
    table = read_table(path, **vars(options))
    if len(table) < 4:
        raise UserError(f"{table.name} has {counted(len(table), 'row')}, and a classifier needs at least 4.")
    ignored, wanted = ({table.typed_column(name) for name in names} for names in (ignore, use))
    label = (
        table.typed_column(options.label_column) if options.label_column else _class_column(table, ignored)
    )
    others = [place for place in range(len(table.columns)) if place != label and place not in ignored]
    identifiers = [place for place in others if place not in wanted and _is_named_identifier(table, place)]
    others = [place for place in others if place not in identifiers]
    numeric = [place for place in others if table.is_numeric(place)]
    values = table.numbers(numeric)
    identifiers += [
        place
        for column, place in enumerate(numeric)
        if place not in wanted and _numbers_the_rows(values, column, place == 0 and not table.has_header)
    ]
    features = [place for place in numeric if place not in identifiers]
    values = values[:, np.isin(numeric, features)]
    if not features:
        raise UserError(f"{table.name} has no column of numbers to classify by.")
    table.check_finite(values, features)

    notes = [*table.notes, f"The classes are in column {_names(table, [label])}."]
    if identifiers:
        notes.append(f"Left out what looks like an identifier: column {_names(table, identifiers)}.")
    if words := [place for place in others if place not in numeric]:
        notes.append(f"Left out {counted(len(words), 'column')} without numbers: {_names(table, words)}.")
    classes = _classes(table.text(label))
    gaps = np.column_stack([np.isnan(values), classes == ""])
    whole = ~gaps.any(axis=1)
    if not whole.all():
        worst = _names(table, [[*features, label][gaps.sum(axis=0).argmax()]])
        if whole.sum() < 4:
            raise UserError(
                f"Fewer than 4 rows of {table.name} are complete. Column {worst} has the most gaps."
            )
        notes.append(f"Dropped {counted((~whole).sum(), 'row')} with gaps, most in column {worst}.")
    return FeatureTable(
        table.name,
        tuple(table.columns[place] for place in features),
        values[whole],
        table.columns[label],
        classes[whole],
        tuple(f"line {line}" for line in table.lines[whole]),
        tuple(notes),
    )


def _names(table: Table, places: Sequence[int]) -> str:
    return listed([f"“{table.columns[place] or place + 1}”" for place in places])


def _classes(cells: Texts) -> Texts:
    """Spellings of one class, such as Yes and yes or 2 and 2.0, all become the commonest. A gap is ""."""
    usual: dict[str, str] = {}
    spelled = {}
    for text, _ in Counter(cells).most_common():
        key = re.sub(r"(?<=\d)[.,]0*$", "", cell.loosely(text))
        # "None" and "-" are classes as often as gaps, as in a column of treatments or test results.
        gap = cell.is_missing(text) and key not in ("none", "-")
        spelled[text] = "" if gap else usual.setdefault(key, text)
    if len(usual) > 2:
        spelled = {text: "" if cell.is_missing(text) else name for text, name in spelled.items()}
    return np.array([spelled[text] for text in cells], dtype=object)


def _class_column(table: Table, ignored: set[int]) -> int:
    named = table.find(*CLASS_NAMES) if table.has_header else None
    if named is not None and named not in ignored:
        return named
    places = [place for place in range(len(table.columns)) if place not in ignored]
    twofold = [
        place
        for place in places
        if len(set(table.text(place)[:500])) <= 20 and len(set(_classes(table.text(place))) - {""}) == 2
    ]
    if len(twofold) == 1:
        return twofold[0]
    if places and not twofold and not table.is_numeric(places[-1]):
        return places[-1]
    found = "several have two values" if twofold else "none has exactly two values"
    choices = {name: name for place in twofold or places for name in [table.columns[place] or str(place + 1)]}
    raise DecisionNeeded(
        f"Which column of {table.name} gives the classes? None is named class or label, and {found}.",
        "label_column",
        choices,
    )


def _is_named_identifier(table: Table, place: int) -> bool:
    """A column called NO or Index that holds fractions is a measurement."""
    name = table.columns[place]
    named = table.has_header and (_IDENTIFIER.fullmatch(plain(name)) or re.search(r"(?i)[\s_.-]id$", name))
    return bool(named) and all(
        cell.is_whole(text) for text in table.text(place)[:200] if cell.is_number(text)
    )


def _numbers_the_rows(values: Floats, column: int, is_first_unnamed: bool) -> bool:
    """By counting them, or by being first, long, mostly distinct and unrelated to the other columns."""
    rows = np.flatnonzero(np.isfinite(values[:, column]))
    own = values[rows, column]
    if own.size >= 10 and np.ptp(own - rows) == 0:
        return True
    if not (is_first_unnamed and ((own >= 10_000) & (own == own.round())).all()):
        return False
    import pandas as pd

    ranks = pd.DataFrame(values).rank()
    varied = ranks.loc[:, ranks.nunique() > 1].drop(columns=column, errors="ignore")
    return np.unique(own).size >= 0.9 * own.size and not (varied.corrwith(ranks[column]).abs() > 0.5).any()
