"""The network among the variables of a .npy, .npz or .mat file."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from analysis.core.arrays import Numbers
from analysis.core.errors import UserError
from analysis.core.network import MEANINGS, Network, is_symmetric, numbered
from analysis.core.notes import VARIABLE, Note
from analysis.core.text import listed
from analysis.io import native
from analysis.io.arrays import ArrayFile, strings_of
from analysis.io.files import ending
from analysis.io.matlab import Arrays
from analysis.io.networks.draft import Draft, unique_labels
from analysis.io.networks.layouts import layout_question, read_layout
from analysis.io.networks.time_series import correlated
from analysis.io.options import DecisionNeeded, Decisions, choose_variable
from analysis.io.tables.names import LABEL_NAMES, plain
from analysis.io.tables.table import Table

_POSITION_NAME = re.compile(r"coord|^pos$|position|xyz|^xy$|centroid|^locs?$|^mni", re.IGNORECASE)
_EDGES_NAME = re.compile(r"edge|link|arcs", re.IGNORECASE)
_WIDEST_LIST = 4


def read_array_network(file: ArrayFile, decisions: Decisions) -> Draft | Network:
    arrays, options = file.arrays, decisions.options
    if {"Z", "names", "names2"} <= arrays.keys() and options.variable in (None, "Z"):
        return _conn_results(arrays, decisions)
    name = _variable(file, decisions)
    array = arrays[name]
    is_square = array.shape[0] == array.shape[1]
    layout = options.layout or ("series" if options.correlation and not is_square else None)
    if array.ndim == 3:
        draft = _slice(name, array, decisions)
    elif (
        sparse.issparse(array)
        or layout == "matrix"
        or (is_square and not (layout or options.links_positions))
    ):
        decisions.record("layout", "matrix")
        draft = Draft.of_matrix(array)
    elif layout in ("series", "series-by-row"):
        decisions.record("layout", layout)
        series = np.asarray(array if layout == "series" else array.T, dtype=float)
        draft = correlated(series, numbered(series.shape[1]), f"“{name}”", decisions)
    elif array.shape[1] > _WIDEST_LIST and not layout:
        if is_square:  # k was given, and a matrix has no use for it
            return Draft.of_matrix(array)
        raise layout_question(f"“{name}”", *array.shape)
    else:
        return read_layout(Table.of_array(f"“{name}”", array), decisions)
    _add_companions(draft, name, arrays, decisions.notes)
    return draft


def matrix_names(file: ArrayFile) -> list[str]:
    """The square matrices and stacks of them. Three points in 3D are square too, but are named as points."""
    return [
        name
        for name, array in _numeric(file).items()
        if _is_square(array.shape) and not (array.shape[1] <= 3 and _POSITION_NAME.search(name))
    ]


def _numeric(file: ArrayFile) -> Arrays:
    return {name: own for name, own in file.arrays.items() if own.dtype.kind in "biuf" and own.ndim in (2, 3)}


def _variable(file: ArrayFile, decisions: Decisions) -> str:
    """A matrix is known by its shape. Any other array has to be named as edges or positions, or chosen."""
    arrays, options, path = file.arrays, decisions.options, file.path
    if native.FACTS in arrays and "adjacency" in arrays:
        return "adjacency"
    matrices = matrix_names(file)
    is_alone = len(arrays) == 1
    fewest_rows = 1 if is_alone else 2  # beside other variables, one row is a vector
    tables = [
        name
        for name, own in _numeric(file).items()
        if own.ndim == 2 and own.shape[1] > 1 and own.shape[0] >= fewest_rows
    ]
    if not matrices and not tables:
        held = [f"{name} ({_shape(array)}, {array.dtype.name})" for name, array in arrays.items()]
        raise UserError(
            f"{path.name} has no square matrix of real numbers, nor an edge list or time series. "
            f"It holds: {listed(held, 8) or 'nothing'}."
        )
    pattern = _POSITION_NAME if options.links_positions or options.layout == "positions" else _EDGES_NAME
    named = [name for name in tables if pattern.search(name) and arrays[name].shape[1] <= _WIDEST_LIST]
    wants_table = options.links_positions or options.layout not in (None, "matrix")
    likely = (named or tables or matrices) if wants_table else (matrices or named or tables)
    choices = {name: f"{name} ({_shape(arrays[name])})" for name in [*likely, *matrices, *tables]}
    given = None if ending(path) == ".npy" else options.variable
    if likely is tables and len(_numeric(file)) > 1 and not (given or wants_table):
        message = f"{path.name} has no square matrix. Choose the variable to read"
        raise DecisionNeeded(f"{message}: {listed(list(choices.values()))}.", "variable", choices)
    name = choose_variable(
        path.name, "matrix", given, {name: choices[name] for name in likely}, list(choices)
    )
    if not is_alone:
        decisions.record("variable", name, choices)
        decisions.notes.append(Note(f"Read the variable “{name}”.", VARIABLE))
    return name


def _conn_results(arrays: Arrays, decisions: Decisions) -> Draft:
    """CONN's Z has a row for each source in `names`, and a column for each of more targets in `names2`."""
    rows, columns = strings_of(arrays["names"]), strings_of(arrays["names2"])
    values = np.asarray(arrays["Z"], dtype=float)
    if values.shape[:2] != (len(rows), len(columns)) or values.ndim > 3 or not set(rows) <= set(columns):
        raise UserError(f"Z is {_shape(values)}, and does not have a column for each of its rows.")
    square = values[:, [columns.index(name) for name in rows]]
    note = "Read Z, CONN's Fisher-transformed correlations"
    others = [name for name in columns if name not in rows]
    decisions.notes.append(
        f"{note}, without the targets that are not sources: {listed(others)}." if others else f"{note}."
    )
    draft = _slice("Z", square, decisions) if square.ndim == 3 else Draft.of_matrix(square)
    draft.labels = unique_labels(rows, numbered(len(rows)), decisions.notes)
    points = [arrays.get(f"xyz.{number}", np.empty(0)).ravel() for number in range(1, len(rows) + 1)]
    draft.positions = np.array(points, dtype=float) if all(point.size == 3 for point in points) else None
    return draft


def _is_square(shape: tuple[int, ...]) -> bool:
    return 0 not in shape and (shape[0] == shape[1] > 1 or shape[-2] == shape[-1] > 1)


def _shape(array: Any) -> str:
    return " × ".join(map(str, array.shape)) or "1"


def slices_of(stack: Numbers) -> Numbers:
    """As slice × row × column. Slices lie along the last axis, unless only the last two are equally long."""
    return np.moveaxis(stack, 2, 0) if stack.shape[0] == stack.shape[1] else stack


def direction_question(name: str) -> str:
    return (
        f"{name} doesn't say which way its edges go. PDC and DTF tools write the target in the row and the "
        "source in the column. The wrong choice swaps drivers and followers. Say what the rows are."
    )


def _slice(name: str, stack: Numbers, decisions: Decisions) -> Draft:
    count = len(slices_of(stack))
    choices = {number: f"Slice {number}" for number in range(1, count + 1)}
    question = (
        f"“{name}” is a stack of {count:,} matrices ({_shape(stack)}). Choose a slice from 1 to {count:,}."
    )
    number = decisions.settle("slice", 1 if count == 1 else None, choices, question)
    if number > count:
        raise DecisionNeeded(f"There is no slice {number:,}. {question}", "slice", choices)
    axis = "last" if stack.shape[0] == stack.shape[1] else "first"
    decisions.notes.append(f"Read slice {number:,} of {count:,}, along the {axis} axis.")
    matrix = slices_of(stack)[number - 1].astype(float)
    draft = Draft.of_matrix(matrix)
    draft.ordered = False  # in a stack, one triangle is as likely to be a one-way influence
    between = np.nan_to_num(matrix, posinf=0, neginf=0) * (1 - np.eye(len(matrix)))
    if not is_symmetric(between) and decisions.options.direction != "undirected":
        decisions.settle("transpose", None, question=direction_question(f"“{name}”"))
    return draft


def _add_companions(draft: Draft, name: str, arrays: Arrays, notes: list[str]) -> None:
    """Labels, positions and declarations in the variables beside the matrix."""
    size = len(draft.labels)
    ours = native.FACTS in arrays
    others = {key: array for key, array in arrays.items() if key != name and not sparse.issparse(array)}
    if (flag := others.get("directed")) is not None and flag.size == 1 and flag.dtype.kind in "biuf":
        draft.directed = bool(flag.item())
    if (word := others.get("meaning")) is not None and word.size == 1 and word.item() in MEANINGS:
        draft.meaning = word.item()
    if (codes := others.get("name")) is not None and codes.dtype == np.uint8:
        # DSI Studio keeps the regions' names as bytes, one a line.
        others["name"] = np.array(codes.tobytes().decode(errors="replace").strip("\n\0").split("\n"))
    vectors = {
        key: array.ravel() for key, array in others.items() if array.size == size and size in array.shape
    }
    texts = [key for key, array in vectors.items() if array.dtype.kind in "US"]
    named = [
        key
        for key in texts
        if plain(key.rpartition(".")[2]).endswith(LABEL_NAMES) and key != "attribute_names"
    ]
    distinct = [key for key in texts if len(set(vectors[key])) == size]
    if key := "labels" if ours and "labels" in texts else next(iter(named or distinct), None):
        names = [text.strip() for text in strings_of(vectors.pop(key))]
        draft.labels = unique_labels(names, numbered(size), notes)
        notes.append(Note(f"Took the labels from “{key}”.", VARIABLE))
    shapes = {key: array for key, array in others.items() if array.ndim == 2 and array.dtype.kind in "iuf"}
    for key, array in shapes.items():
        points = array if len(array) == size else array.T
        if points.shape in ((size, 2), (size, 3)) and _POSITION_NAME.search(key.rpartition(".")[2]):
            draft.positions = points
            notes.append(Note(f"Took the positions from “{key}”.", VARIABLE))
            break
    if ours:
        fields = [key for key in vectors if key.startswith("attributes.")]
        titles = strings_of(others["attribute_names"]) if "attribute_names" in others else []
        titles = titles if len(titles) == len(fields) else fields
        draft.attributes = {title: vectors[key] for title, key in zip(titles, fields, strict=True)}
    else:
        draft.attributes = {key: array for key, array in vectors.items() if array.dtype.kind in "biufU"}
