"""A table with one edge a row, or with a node and its neighbours in each row."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.io.networks.declarations import declared_direction, declared_meaning, konect_kind, unknown_type
from analysis.io.networks.draft import Draft
from analysis.io.networks.node_names import are_numbers, nodes_named
from analysis.io.networks.weights import choose_weight, is_strength
from analysis.io.options import NO_WEIGHTS, DecisionNeeded, Decisions
from analysis.io.tables.cells import Texts, is_number, is_whole, is_word, number
from analysis.io.tables.names import counts_up, end_columns, paired_columns, plain
from analysis.io.tables.roles import Roles
from analysis.io.tables.table import Table

# Our own CSV describes each edge's two nodes in further columns, such as "Source.x" and "Target:community".
ENDS = ("Source", "Target")
ORDER, AXES, ATTRIBUTE, TEXT_ATTRIBUTE = ".order", (".x", ".y", ".z"), ":", "$"
_AMOUNT = re.compile(r"[$€£]\s?[\d.,]+|[\d.,]+\s?[%$€£]|[\d.,]+ [a-zµ]{1,3}")
_ARROWS = {"->", "-->", "→", "=>", "--", "-", "<->"}
_TIMES = ((1800, 2100), (19_000_101, 21_001_231), (3e8, 4e9), (3e11, 4e12))
"""Years, dates such as 20240531, and Unix time in seconds and in milliseconds."""
_WIDEST_BARE_LIST = 5


def named_ends(table: Table) -> tuple[int, int] | None:
    """The source and target columns, where the header names them."""
    if not table.has_header:
        return None
    pair = paired_columns(table.columns)  # Vis_1 and Vis_2 may as well be two regions' signals
    return end_columns(table.columns) or (pair if pair and not has_fractions(table, pair) else None)


def has_fractions(table: Table, places: tuple[int, int]) -> bool:
    """Ids never do."""
    return any(is_number(cell) and not is_whole(cell) for cell in table.head[:, list(places)].ravel())


def edge_ends(table: Table) -> tuple[int, int] | None:
    """As `named_ends`, or the first two of a list without names, or two that name the same nodes."""
    if (named := named_ends(table)) or table.width < 2:
        return named
    if _is_bare(table):
        if has_arrows(table):
            return 0, 2
        is_block = table.width > 3 and len(table) <= 2 * table.width and all(map(table.is_numeric, (1, 2, 3)))
        return None if (is_block or table.width > _WIDEST_BARE_LIST) and not konect_kind(table) else (0, 1)
    start = int(table.width > 2 and plain(table.columns[0]) in ("", "id", "edgeid"))
    first, second = (set(table.codes(place)[1]) - {""} for place in (start, start + 1))
    # Any two columns of small numbers overlap, so those have to be the only ones beside a weight.
    is_alone = all(map(is_strength, table.columns[start + 2 :]))
    is_list = bool(first & second) and (is_alone or not table.is_numeric(start))
    return (start, start + 1) if is_list else None


def has_arrows(table: Table) -> bool:
    """As in "a -> b"."""
    return table.width > 2 and set(table.head[:, 1]) <= _ARROWS


def read_edges(table: Table, decisions: Decisions) -> Draft:
    roles = Roles(table, decisions, "source", "target", "weight")
    source, target = _ends(roles, decisions)
    if table.has_header and {(end + ORDER).lower() for end in ENDS} <= set(map(str.lower, table.columns)):
        draft = _described_nodes(table, source, target)
    else:
        draft = _named_nodes(table, source, target, decisions)
    draft.weights = _weights(roles, (source, target), decisions)
    draft.meaning = declared_meaning(table, source)
    draft.directed, both_ways = declared_direction(table, source)
    if draft.directed is None and (kind := unknown_type(table)):
        draft.direction_doubt = f"Every edge has the type “{kind}”, and none is returned."
    complete = (draft.sources >= 0) & (draft.targets >= 0)
    both_ways = both_ways[complete[both_ways]]
    if both_ways.size:
        decisions.notes.append(f"Read {counted(both_ways.size, 'undirected edge')} as going both ways.")
    if both_ways.size or not complete.all():
        sources, targets = draft.sources, draft.targets
        draft.sources = np.concatenate([sources[complete], targets[both_ways]])
        draft.targets = np.concatenate([targets[complete], sources[both_ways]])
        draft.weights = np.concatenate([draft.weights[complete], draft.weights[both_ways]])
    return _with_two_modes(draft, decisions.notes) if konect_kind(table) == "bip" else draft


def read_adjacency_list(table: Table, decisions: Decisions) -> Draft:
    """NetworkX writes an undirected edge once, so the direction is assumed as for any list."""
    overflow = table.grid.overflow
    rows = [
        [*cells, *overflow.get(row, ())]
        for row, cells in zip(table.rows, table.cells(slice(None)), strict=True)
    ]
    pairs = [(node, other) for node, *others in rows for other in (list(filter(None, others)) or [""])]
    encoded = pa.array([name for pair in pairs for name in pair]).dictionary_encode()
    codes = encoded.indices.to_numpy().reshape(-1, 2).T
    nodes, labels = nodes_named(codes, encoded.dictionary, table.grid.separator, decisions)
    sources, targets = nodes[:, (nodes >= 0).all(axis=0)]
    return Draft(
        sources, targets, np.ones(sources.size), labels, ordered=are_numbers(labels), listed_nodes=False
    )


def _is_bare(table: Table) -> bool:
    return not table.has_header or counts_up(table.columns)


def _ends(roles: Roles, decisions: Decisions) -> tuple[int, int]:
    table = roles.table
    usual = edge_ends(table) or ((0, 1) if decisions.options.layout and table.width > 1 else (None, None))
    source, target = roles.take("source", usual[0], usual[1]), roles.take("target", usual[1], usual[0])
    if source is None or target is None:
        raise roles.question(
            f"An edge list needs two columns of nodes, unlike {table.name}.", "source", "target"
        )
    is_assumed = _is_bare(table) and not (roles.given or decisions.options.layout)
    if is_assumed and (source, target) == (0, 1) and (doubt := _doubt_about_first_two(table)):
        raise roles.question(doubt, "source", "target")
    if table.has_header and not end_columns(table.columns):
        first, second = table.title(source), table.title(target)
        decisions.notes.append(f"Took “{first}” as the source of each edge and “{second}” as its target.")
    return source, target


def _doubt_about_first_two(table: Table) -> str:
    """Lists of contacts may start with the time, and Cytoscape's have the kind of link in the middle."""
    if table.width < 3:
        return ""
    first, second, third = (set(cells) - {""} for cells in table.head.T[:3])
    is_shifted = not first & second and len(second & third) > max(1, len(third) / 4)
    if is_shifted or any(map(is_word, third & (first | second))):
        return f"The third column of {table.name} names nodes too."
    return ""


def _named_nodes(table: Table, source: int, target: int, decisions: Decisions) -> Draft:
    """A missing end is -1."""
    codes, names = table.encoded(source, target)
    ends, gap = codes.reshape(2, -1), pc.index(names, "").as_py()
    if gap >= 0:
        ends = _without_remarks(table, ends, gap, decisions.notes)
    nodes, labels = nodes_named(ends, names, table.grid.separator, decisions)
    edges = int((nodes >= 0).all(axis=0).sum()) if gap >= 0 else len(table)
    if not edges:
        raise UserError(f"No row of {table.name} has both a source and a target.")
    others = len(table) - edges + len(table.grid.titles)
    is_assumed = not (table.has_header or decisions.options.layout or decisions.options.first_line)
    if is_assumed and others > max(2, edges):
        raise DecisionNeeded(
            f"Only {edges:,} of the {edges + others:,} lines of {table.name} could be edges, so it may be "
            "prose. If it is a network, say what its layout is.",
            "layout",
        )
    ordered = are_numbers(labels)
    if not table.has_header and decisions.options.header is None:
        if ordered:
            _question_counts(table, len(labels))
        else:
            _question_first_row(table, nodes.T, labels, decisions.notes)
    return Draft(nodes[0], nodes[1], np.empty(0), labels, ordered=ordered, listed_nodes=False)


def _without_remarks(table: Table, ends: Ints, gap: int, notes: list[str]) -> Ints:
    """A lone name is a node without edges. Any other row that lacks an end, such as a total, is left out."""
    partial = np.flatnonzero((ends == gap).any(axis=0))
    remarks = [
        row
        for row, cells in zip(partial, table.cells(partial), strict=True)
        if sum(map(bool, cells)) > 1 or re.search(r"[\s:]", "".join(cells))
    ]
    if remarks:
        lines = listed([f"{line:,}" for line in table.lines[remarks]])
        notes.append(f"Skipped {counted(len(remarks), 'row')} without a source or a target, at line {lines}.")
        ends = ends.copy()
        ends[:, remarks] = gap
    return ends


def _with_two_modes(draft: Draft, notes: list[str]) -> Draft:
    """KONECT numbers each mode from 1, so the same number in the two columns is two nodes."""
    (first, sources), (second, targets) = (
        np.unique(ends, return_inverse=True) for ends in (draft.sources, draft.targets)
    )
    labels = [f"{mode}{draft.labels[node]}" for mode, own in (("u", first), ("v", second)) for node in own]
    notes.append(
        f"Read as two-mode: {first.size:,} nodes u from column 1, and {second.size:,} v from column 2."
    )
    modes = np.repeat(["u", "v"], [first.size, second.size])
    return Draft(sources, targets + first.size, draft.weights, labels, False, attributes={"mode": modes})


def _question_counts(table: Table, nodes: int) -> None:
    """Some programs start with the number of nodes and the number of edges."""
    first, second = table.head[0, :2]
    if len(table) > 10 and second == str(len(table) - 1) and first.isdecimal() and int(first) >= nodes - 2:
        message = f"The first row, {first} and {second}, may count the nodes and the edges."
        raise DecisionNeeded(f"{message} Say whether it is a header or an edge.", "header")


def _question_first_row(table: Table, nodes: Ints, labels: list[str], notes: list[str]) -> None:
    """Names alone don't show whether the first row is a header, but a header's names never come again."""
    if len(table) < 3 or nodes[0].min() < 0 or any(map(table.is_numeric, range(2, table.width))):
        return
    lone_pairs = (np.bincount(nodes.ravel() + 1)[nodes + 1] == 1).all(axis=1)
    if lone_pairs[0]:
        source, target = (labels[node] for node in nodes[0])
        doubt = f"The names in the first row, “{source}” and “{target}”, occur nowhere else"
        if len(table) > 4 and lone_pairs[1:].mean() < 0.1:
            raise DecisionNeeded(f"{doubt}. Say whether that row is a header or an edge.", "header")
        notes.append(f"{doubt}. It was read as an edge, but may be a header.")


def _described_nodes(table: Table, source: int, target: int) -> Draft:
    codes, spellings = table.codes(source, target)
    names = np.array(spellings, dtype=object)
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


def _weights(roles: Roles, ends: tuple[int, int], decisions: Decisions) -> Floats:
    table = roles.table
    place = roles.take("weight")
    if place is None:
        places = {table.title(place): place for place in roles.free() if _may_hold_weights(table, place)}
        known, doubt = _third_column(table, places) if _is_bare(table) else (None, "")
        if (chosen := choose_weight(list(places), decisions, known=known, doubt=doubt)) is None:
            return np.ones(len(table))
        place = places[chosen]
        roles.take("weight", place)
    else:
        decisions.notes.append(f"Took the weights from column “{table.title(place)}”.")
    weights = table.numbers(place)
    if np.isinf(weights).any():  # which a self-loop may be, as it is dropped
        between = pc.not_equal(*map(table.arrow, ends)).to_numpy(zero_copy_only=False)
        table.check_finite(np.where(between, weights, 0)[:, None], [place], "Weights must be finite.")
    return weights


def _may_hold_weights(table: Table, place: int) -> bool:
    """A column that is meant as weights counts even if it has words, so that they are pointed out."""
    name, sample = table.columns[place], table.sample(place)
    if not (name and sample) or re.match(rf"(?i)({'|'.join(ENDS)})[.:$]", name):
        return False
    if plain(name) == "weight" or _AMOUNT.fullmatch(sample[0]):
        return True
    is_truth = sample[0].lower() in ("true", "false")
    return table.is_numeric(place) and (not is_truth or is_strength(name))


def _third_column(table: Table, places: dict[str, int]) -> tuple[str | None, str]:
    """By convention it has the weights, unless it looks like a time. Else None, and the doubt."""
    names = list(places)
    if not names or konect_kind(table):
        return next(iter(names), NO_WEIGHTS), ""
    times = [name for name in names if _looks_like_time(table.sample(places[name]))]
    if names[0] in times:
        return None, f"Column {names[0]} looks like a time, such as {table.sample(places[names[0]])[0]}"
    is_third = places[names[0]] == 2 or has_arrows(table)
    if is_third and names[1:] == times:
        return names[0], ""
    return None, "Several columns could be the weights" if len(names) > 1 else "The columns have no names"


def _looks_like_time(cells: list[str]) -> bool:
    values = [value for cell in cells if (value := number(cell, "point")) is not None]
    fitting = [low for low, high in _TIMES if values and low <= min(values) and max(values) <= high]
    return bool(fitting) and (fitting[0] > 1e8 or all(map(is_whole, cells)))
