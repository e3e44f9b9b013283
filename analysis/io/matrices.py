"""Networks in files of arrays (.npy, .npz, .mat) and in Matrix Market files."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from analysis.core.arrays import Numbers
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import MEANINGS, Network, is_symmetric, numbered
from analysis.core.notes import VARIABLE, Note
from analysis.core.text import listed
from analysis.io import native
from analysis.io.arrays import read_arrays
from analysis.io.cells import excerpt
from analysis.io.draft import Draft, unique_labels
from analysis.io.files import check_cells, ending, open_binary, open_zip, parsing, read_text
from analysis.io.headers import LABEL_NAMES, plain
from analysis.io.layouts import read_layout
from analysis.io.matlab import Arrays
from analysis.io.node_tables import array_table
from analysis.io.options import DecisionNeeded, Decisions, choose_variable
from analysis.io.track_files import frame_of_arrays

_POSITION_NAME = re.compile(r"coord|^pos$|position|xyz|^xy$|centroid|^locs?$|^mni", re.IGNORECASE)


def read_array_file(path: Path, decisions: Decisions) -> Draft | Network:
    if ending(path) == ".npz":
        with open_binary(path) as file, parsing(path, "a .npz file"):
            if f"{native.FACTS}.npy" in open_zip(file).namelist():
                network = native.load(file)
                decisions.notes += network.notes
                return network
    arrays, options = read_arrays(path), decisions.options
    if (options.k or options.frame) and (frame := frame_of_arrays(path, arrays, decisions)):
        return frame
    try:
        return _read_variable(path, arrays, decisions)
    except UserError as refusal:
        if isinstance(refusal, DecisionNeeded) or not (frame := frame_of_arrays(path, arrays, decisions)):
            raise
        return frame


def _read_variable(path: Path, arrays: Arrays, decisions: Decisions) -> Draft | Network:
    name = _variable(path, arrays, decisions)
    array = arrays[name]
    is_matrix = decisions.options.layout in (None, "matrix") and not decisions.options.k
    if array.ndim == 3:
        draft = _slice(name, array, decisions)
    elif sparse.issparse(array) or array.shape[1] > 4:
        draft = Draft.of_matrix(array)
    elif is_matrix and array.shape[0] == array.shape[1]:
        draft = Draft.of_matrix(array)
        if len(array) in (2, 3):
            decisions.record("layout", "matrix")
    else:
        return read_layout(array_table(f"“{name}”", array), decisions)
    _add_companions(draft, name, arrays, decisions.notes)
    return draft


def read_matrix_market(path: Path, decisions: Decisions) -> Draft:
    from scipy.io import mminfo, mmread

    content = read_text(path)[0].strip().encode() + b"\n"
    with parsing(path, "a Matrix Market file"):
        rows, columns, entries, storage, kind, symmetry = mminfo(io.BytesIO(content))
        check_size(max(rows, columns), entries if storage == "coordinate" else 0)
        if storage != "coordinate":
            check_cells(rows, columns)
        if entries > 2 * len(content):
            raise ValueError(f"its header claims {entries:,} entries, more than the file can hold")
        _check_entries(content, 2 * (storage == "coordinate"), kind)
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    return Draft.of_matrix(matrix, directed=False if symmetry == "symmetric" else None)


def _check_entries(content: bytes, indices: int, kind: str) -> None:
    """SciPy stops reading a line at the first odd character, so 1,5 would pass as 1."""
    if kind == "complex":
        raise UserError("Weights must be real numbers, and this matrix holds complex values.")
    real = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)"
    values = [] if kind == "pattern" else [r"[+-]?\d+" if "integer" in kind else real]
    entry = r"[ \t]+".join([r"\d+"] * indices + values)
    body = re.sub(rb"\A(?:[ \t]*(?:%.*)?\n)*+.*\n", b"", content)
    if odd := re.search(rf"(?im)^(?![ \t]*(?:{entry})?[ \t]*$).+".encode(), body):
        raise ValueError(f"the line “{excerpt(odd[0].decode())}” is not a plain {kind} entry")


def _variable(path: Path, arrays: Arrays, decisions: Decisions) -> str:
    if native.FACTS in arrays and "adjacency" in arrays:
        return "adjacency"
    numeric = {
        name: array for name, array in arrays.items() if array.dtype.kind in "biuf" and array.ndim in (2, 3)
    }
    square = [name for name, array in numeric.items() if _is_square(array.shape)]
    tables = [
        name
        for name, array in numeric.items()
        if array.ndim == 2 and 2 <= array.shape[1] <= 4 and array.shape[0]
    ]
    matrices = [name for name in square if not (name in tables and _POSITION_NAME.search(name))]
    wants_table = decisions.options.k or decisions.options.layout in ("edges", "positions")
    likely = (tables or matrices) if wants_table else (matrices or tables)
    choices = {name: f"{name} ({_shape(arrays[name])})" for name in likely}
    if not likely:
        held = [f"{name} ({_shape(array)}, {array.dtype.name})" for name, array in arrays.items()]
        raise UserError(
            f"{path.name} has no square matrix of real numbers, nor an edge list. "
            f"It holds: {listed(held, 8) or 'nothing'}."
        )
    given = None if ending(path) == ".npy" else decisions.options.variable
    name = choose_variable(path.name, "matrix", given, choices, square + tables)
    if len(arrays) > 1:
        decisions.record("variable", name, choices | {name: f"{name} ({_shape(arrays[name])})"})
        decisions.notes.append(Note(f"Read the variable “{name}”.", VARIABLE))
    return name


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
        names = [text.strip() for text in _strings(vectors.pop(key))]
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
        titles = _strings(others["attribute_names"]) if "attribute_names" in others else []
        titles = titles if len(titles) == len(fields) else fields
        draft.attributes = {title: vectors[key] for title, key in zip(titles, fields, strict=True)}
    else:
        draft.attributes = {key: array for key, array in vectors.items() if array.dtype.kind in "biufU"}


def _strings(array: Any) -> list[str]:
    return [text.decode(errors="replace") if isinstance(text, bytes) else str(text) for text in array.ravel()]
