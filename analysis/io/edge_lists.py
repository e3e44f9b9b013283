"""A table with one edge a row."""

import re
from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import MEANINGS, Meaning
from analysis.core.text import counted, listed
from analysis.io.cells import Texts, as_seen, excerpt, is_word, loosely
from analysis.io.draft import Draft
from analysis.io.headers import GROUP_NAMES, ID_NAMES, LABEL_NAMES, WEIGHT_NAMES, end_columns, plain
from analysis.io.options import NO_WEIGHTS, DecisionNeeded, Decisions
from analysis.io.tables import Table

# Our own CSV describes each edge's two nodes in further columns, such as "Source.x" and "Target:community".
ENDS = ("Source", "Target")
ORDER, AXES, ATTRIBUTE, TEXT_ATTRIBUTE = ".order", (".x", ".y", ".z"), ":", "$"
_NOT_A_WEIGHT = re.compile(r"|(edge)?(id|key|index|label|type|name|layer)|.*(time|timestamp|date|year)")
_AMOUNT = re.compile(r"[$€£]\s?[\d.,]+|[\d.,]+\s?[%$€£]|[\d.,]+ [a-zµ]{1,3}")
_WHOLE_FLOAT = re.compile(r"\d+(\.0+)?|\d\.\d+e\+\d\d")


def read_edges(table: Table, decisions: Decisions) -> Draft:
    source, target = _ends(table, decisions)
    if table.has_header and {(end + ORDER).lower() for end in ENDS} <= set(map(str.lower, table.columns)):
        draft = _described_nodes(table, source, target)
    else:
        draft = _named_nodes(table, source, target, decisions)
    complete = (draft.sources >= 0) & (draft.targets >= 0)
    draft.weights = _weights(table, (source, target), decisions)
    draft.meaning = _declared_meaning(table)
    draft.directed, both_ways = declared_direction(table)
    both_ways = both_ways[complete[both_ways]]
    if both_ways.size:
        decisions.notes.append(f"Read {counted(both_ways.size, 'undirected edge')} as going both ways.")
    if both_ways.size or not complete.all():
        sources, targets = draft.sources, draft.targets
        draft.sources = np.concatenate([sources[complete], targets[both_ways]])
        draft.targets = np.concatenate([targets[complete], sources[both_ways]])
        draft.weights = np.concatenate([draft.weights[complete], draft.weights[both_ways]])
    return draft


def choose_weight(candidates: Sequence[str], default: str | None, decisions: Decisions) -> str | None:
    """Which of the numeric columns or edge attributes has the weights, if any."""
    choices = {name: name for name in candidates} | {NO_WEIGHTS: "None: every edge weighs 1"}
    given = decisions.options.weight_column
    if not candidates and given in (None, NO_WEIGHTS):
        return None
    if given is not None:
        matches = [name for name in choices if name.casefold() == given.casefold()]
        chosen = given if given in choices else next(iter(matches), None)
        problem = f"The edges have no column of numbers called “{given}”"
    else:
        named = [name for key in WEIGHT_NAMES for name in candidates if plain(name) == key]
        likely = named[:1] or [name for name in candidates if not _NOT_A_WEIGHT.fullmatch(plain(name))]
        chosen = default or (None if len(likely) > 1 else next(iter(likely), NO_WEIGHTS))
        problem = "Several columns could be the weights"
    if chosen is None:
        raise DecisionNeeded(
            f"{problem}. Choose one of: {listed(list(choices), 12)}.", "weight_column", choices
        )
    decisions.record("weight_column", chosen, choices)
    if chosen == NO_WEIGHTS:
        decisions.notes.append(f"Gave every edge weight 1, leaving out the numbers in: {listed(candidates)}.")
        return None
    if plain(chosen) != "weight":
        decisions.notes.append(f"Took the weights from column “{chosen}”.")
    return chosen


def _ends(table: Table, decisions: Decisions) -> tuple[int, int]:
    if table.has_header and (named := end_columns(table.columns)):
        return named
    places = [place for place in range(len(table.columns)) if any(table.cells[:, place])]
    if table.has_header and len(places) > 2:
        skipped = ("", "id", "edgeid", "index", *WEIGHT_NAMES)
        others = [place for place in places if plain(table.columns[place]) not in skipped]
        numbers_rows = not table.columns[places[0]] or plain(table.columns[places[0]]) in skipped
        places = others if len(others) > 1 and numbers_rows and _may_number_rows(table, places[0]) else places
    if len(places) < 2:
        raise UserError(
            f"{table.name} has one column, and an edge list needs two: source and target. "
            "Separate them with commas, semicolons, tabs or spaces."
        )
    if len(places) > 2 and _is_link_column(table, *places[:3]):
        decisions.notes.append(f"Took column {places[1] + 1} as the kind of link between its neighbours.")
        del places[1]
    if table.has_header:
        source, target = (table.columns[place] for place in places[:2])
        describes = plain(target) in (*LABEL_NAMES[:2], *GROUP_NAMES) or (
            plain(source) in ID_NAMES and plain(target) in LABEL_NAMES
        )
        if describes and decisions.options.layout is None:
            raise UserError(
                f"{table.name} describes nodes ({listed(table.columns)}) and has no edges. "
                "Open it together with its edge list or matrix."
            )
        decisions.notes.append(f"Took “{source}” as the source of each edge and “{target}” as its target.")
    return places[0], places[1]


def _is_link_column(table: Table, *places: int) -> bool:
    """As in "a -> b", or Cytoscape's "a activates b"."""
    before, middle, after = (set(table.cells[:1000, place]) for place in places)
    if middle <= {"->", "-->", "→", "=>", "--", "-", "<->"}:
        return True
    worded = all(map(is_word, middle)) and not table.is_numeric(places[2])
    return worded and bool(before & after - {""}) and not middle & (before | after) and len(middle) <= 20


def _may_number_rows(table: Table, place: int) -> bool:
    values = table.text(place)
    return table.is_numeric(place) and (
        plain(table.columns[place]) in WEIGHT_NAMES or len(set(values)) == len(values)
    )


def _named_nodes(table: Table, source: int, target: int, decisions: Decisions) -> Draft:
    """Numeric ids go in their own order, and names in order of appearance. A missing end is -1."""
    import pandas as pd

    ends = table.cells[:, [source, target]]
    _blank_remarks(table, ends, decisions.notes)
    codes, found = pd.factorize(ends.ravel())
    check_size(len(found) - 1, len(table))
    names = found.tolist()
    for name in names:
        if "\n" in name and table.separator and table.separator in name:
            raise UserError(f"The name “{excerpt(name)}” runs over several lines. Check its quotation marks.")
    present = [name for name in names if name]
    if all(map(_WHOLE_FLOAT.fullmatch, present)) and all(float(name).is_integer() for name in present):
        # numpy.savetxt writes the id 2 as 2.000000e+00, and pandas may write 2.0.
        names = [str(int(float(name))) if "." in name else name for name in names]
    elif not all(map(str.isdigit, present)):
        names = _one_spelling(names, decisions)
    if not (ends != "").all(axis=1).any():
        raise UserError(f"No row of {table.name} has both a source and a target.")
    labels = [name for name in dict.fromkeys(names) if name]
    ordered = all(label.isdecimal() and len(label) < 100 for label in labels)
    if ordered:
        labels.sort(key=int)
    places = {label: place for place, label in enumerate(labels)}
    nodes = np.array([places.get(name, -1) for name in names], dtype=np.int32)[codes].reshape(-1, 2)
    if not table.has_header and decisions.options.header is None:
        if ordered:
            _question_counts(table, len(labels))
        else:
            _question_first_row(table, nodes, labels, decisions.notes)
    return Draft(nodes[:, 0], nodes[:, 1], np.empty(0), labels, ordered=ordered, listed_nodes=False)


def _one_spelling(names: list[str], decisions: Decisions) -> list[str]:
    """Names that look the same are one node. Whether Bob and bob are, only the user knows."""
    if len(set(map(loosely, names))) == len(names):
        return names
    seen: dict[str, str] = {}
    names = [seen.setdefault(as_seen(name), name) for name in names]
    first: dict[str, str] = {}
    merged = [first.setdefault(loosely(name), name) for name in names]
    pairs = [f"“{kept}” and “{name}”" for kept, name in zip(merged, names, strict=True) if kept != name]
    if not pairs:
        return names
    question = f"Some names are spelled almost alike: {listed(pairs, 3)}. Say whether they are one node."
    merge = decisions.settle("similar_names", None, question=question) == "merge"
    decisions.notes.append(f"Took these as {'one node' if merge else 'different nodes'}: {listed(pairs)}.")
    return merged if merge else names


def _blank_remarks(table: Table, ends: Texts, notes: list[str]) -> None:
    """A lone name is a node without edges. Any other row that lacks an end, such as a total, is left out."""
    partial = np.flatnonzero((ends == "").any(axis=1))
    remarks = [
        row
        for row in partial
        if sum(map(bool, table.cells[row])) > 1 or re.search(r"[\s:]", "".join(ends[row]))
    ]
    if remarks:
        ends[remarks] = ""
        lines = listed([f"{line:,}" for line in table.lines[remarks]])
        notes.append(f"Skipped {counted(len(remarks), 'row')} without a source or a target, at line {lines}.")


def _question_counts(table: Table, nodes: int) -> None:
    """Some programs start with the number of nodes and the number of edges."""
    first, second = table.cells[0, :2]
    if len(table) > 10 and second == str(len(table) - 1) and first.isdecimal() and int(first) >= nodes - 2:
        message = f"The first row, {first} and {second}, may count the nodes and the edges."
        raise DecisionNeeded(f"{message} Say whether it is a header or an edge.", "header")


def _question_first_row(table: Table, nodes: Ints, labels: list[str], notes: list[str]) -> None:
    """Names alone don't show whether the first row is a header, but a header's names never come again."""
    if len(table) < 3 or nodes[0].min() < 0 or any(map(table.is_numeric, range(2, len(table.columns)))):
        return
    lone_pairs = (np.bincount(nodes.ravel() + 1)[nodes + 1] == 1).all(axis=1)
    if lone_pairs[0]:
        source, target = (labels[node] for node in nodes[0])
        doubt = f"The names in the first row, “{source}” and “{target}”, occur nowhere else"
        if len(table) > 4 and lone_pairs[1:].mean() < 0.1:
            raise DecisionNeeded(f"{doubt}. Say whether that row is a header or an edge.", "header")
        notes.append(f"{doubt}. It was read as an edge, but may be a header.")


def _described_nodes(table: Table, source: int, target: int) -> Draft:
    import pandas as pd

    codes, names = pd.factorize(np.concatenate([table.text(source), table.text(target)]))
    first = np.unique(codes, return_index=True)[1]

    def column(suffix: str, numeric: bool = True) -> Texts:
        read = table.numbers if numeric else table.text
        return np.concatenate([read(end + suffix) for end in ENDS])[first]

    order = np.argsort(column(ORDER), kind="stable")
    order = order[names[order] != ""]
    first = first[order]
    places = np.full(len(names), -1)
    places[order] = np.arange(len(order))
    sources, targets = places[codes].reshape(2, -1)
    suffixes = [name[len(ENDS[0]) :] for name in table.columns if name.lower().startswith(ENDS[0].lower())]
    axes = [column(axis) for axis in AXES if axis in map(str.lower, suffixes)]
    attributes = {
        suffix[1:]: column(suffix, suffix[0] == ATTRIBUTE)
        for suffix in suffixes
        if suffix.startswith((ATTRIBUTE, TEXT_ATTRIBUTE))
    }
    positions = np.column_stack(axes) if len(axes) > 1 else None
    labels = names[order].tolist()
    return Draft(sources, targets, np.empty(0), labels, positions=positions, attributes=attributes)


def _weights(table: Table, ends: tuple[int, int], decisions: Decisions) -> Floats:
    places = {}
    for place, name in enumerate(table.columns):
        if place in ends or not name or re.match(rf"(?i)({'|'.join(ENDS)})[.:$]", name):
            continue
        values = table.text(place)
        if (
            table.is_numeric(place)
            or _AMOUNT.fullmatch(values[0])
            or (plain(name) == "weight" and any(values))
        ):
            if name in places:
                raise UserError(f"{table.name} has two columns called “{name}”. Rename one of them.")
            places[name] = place
    # KONECT's files, which declare their direction, have the weight and then a time.
    konect = not table.has_header and declared_direction(table)[0] is not None
    chosen = choose_weight(list(places), next(iter(places), None) if konect else None, decisions)
    if chosen is None:
        return np.ones(len(table))
    try:
        weights = table.numbers(places[chosen])
    except UserError as error:
        if isinstance(error, DecisionNeeded) or plain(chosen) in WEIGHT_NAMES:
            raise
        message = f"{error} Correct it, or choose other weights."
        raise DecisionNeeded(message, "weight_column", decisions.choices["weight_column"]) from None
    for row in np.flatnonzero(np.isinf(weights) & (table.text(ends[0]) != table.text(ends[1])))[:1]:
        raise UserError(f"{table.where(row, places[chosen])} is infinite. Weights must be finite.")
    return weights


def _declared_meaning(table: Table) -> Meaning | None:
    place = table.find("meaning")
    said = set() if place is None else {value.lower() for value in set(table.text(place))} - {""}
    return next((meaning for meaning in MEANINGS if said == {meaning}), None)


def declared_direction(table: Table) -> tuple[bool | None, Ints]:
    """From Gephi's Type column or SNAP's and KONECT's first comment; and the rows that go both ways."""
    no_rows = np.empty(0, dtype=int)
    if (place := table.find("type")) is not None:
        kinds = table.text(place)
        spellings = set(kinds)
        said = {kind.lower() for kind in spellings} - {""}
        if said == {"undirected"}:
            return False, no_rows
        if said and said <= {"directed", "undirected", "mutual"}:
            mutual = [kind for kind in spellings if kind.lower() in ("undirected", "mutual")]
            return True, np.flatnonzero(np.isin(kinds, mutual))
    for comment in table.comments[:5]:
        if found := re.match(
            r"(un)?directed( graph| network|\s*$)|(a)?sym \w*(weighted|positive|signed)", comment.lower()
        ):
            return found[0].startswith(("directed", "asym")), no_rows
    return None, no_rows
