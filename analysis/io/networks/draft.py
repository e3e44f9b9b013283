"""From the edges as a file gives them to a Network: gaps, loops, signs, repeats and direction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.network import Meaning, Network, VoxelGrid, check_square, is_symmetric, numbered
from analysis.core.notes import DIRECTION, Note
from analysis.core.text import counted, listed
from analysis.io.options import Decisions

_EDGES_AT_ONCE = 2**15


@dataclass
class Draft:
    """What a reader found. `directed` and `meaning` are the file's own declarations, if it makes any.

    `ordered` says that the nodes have an order of their own, as in a matrix, so that edges can fill one
    triangle. `listed_nodes` is false for an edge list, which knows only the nodes that have edges.
    `negative` is what is usually done with negative weights in such a file. With a `direction_doubt`, edges
    that are never returned are not taken for directed without asking.
    """

    sources: Ints
    targets: Ints
    weights: Floats
    labels: Sequence[str]
    directed: bool | None = None
    meaning: Meaning | None = None
    ordered: bool = True
    listed_nodes: bool = True
    positions: Floats | None = None
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    grid: VoxelGrid | None = None
    name: str = "the matrix"
    negative: str | None = None
    direction_doubt: str = ""

    @classmethod
    def of_matrix(cls, matrix: Any, labels: Sequence[str] | None = None, **details: Any) -> "Draft":
        check_square(matrix)
        rows = matrix.shape[0]
        if sparse.issparse(matrix):
            entries = matrix.tocoo()
            sources, targets, weights = entries.row, entries.col, entries.data
        else:
            check_size(rows, int(np.count_nonzero(matrix)))
            sources, targets = np.nonzero(matrix)
            weights = matrix[sources, targets]
        return cls(sources, targets, weights.astype(float), labels or numbered(rows), **details)

    @classmethod
    def of_network(cls, network: Network) -> "Draft":
        kept = ("directed", "meaning", "positions", "attributes", "grid")
        details = {name: getattr(network, name) for name in kept}
        return cls.of_matrix(network.adjacency, network.labels, **details)


def unique_labels(names: Sequence[str], ids: Sequence[str], notes: list[str]) -> list[str]:
    """A node without a name goes by its id, and nodes that share a name have their ids added."""
    labels = [name or node for name, node in zip(names, ids, strict=True)]
    shared = {label: None for label, count in Counter(labels).items() if count > 1}
    if shared:
        notes.append(f"Added the node's id to labels that several nodes share: {listed(list(shared))}.")
    return [
        f"{label} ({node})" if label in shared else label for label, node in zip(labels, ids, strict=True)
    ]


def build(draft: Draft, decisions: Decisions) -> Network:
    size = len(draft.labels)
    check_size(size, len(draft.weights))
    rows, columns, weights = _usable_entries(draft, decisions.notes)
    one_triangle = draft.ordered and bool((rows < columns).all() or (rows > columns).all())
    if (weights < 0).any():
        weights = _without_negatives(draft, rows, columns, weights, decisions)
        rows, columns, weights = rows[weights > 0], columns[weights > 0], weights[weights > 0]
    matrix = sparse.csr_array((weights, (rows, columns)), shape=(size, size))
    if repeats := weights.size - matrix.nnz:
        decisions.notes.append(f"Summed the weights of repeated edges ({counted(repeats, 'repeat')}).")
    del rows, columns, weights
    symmetric, is_returned = is_symmetric(matrix), draft.directed is None and _has_returned_edge(matrix)
    directed = _direction(draft, symmetric, is_returned, one_triangle, decisions)
    if not directed and not symmetric:
        matrix = _mirrored(matrix, decisions.notes)
    if directed and decisions.settle("transpose", False):
        matrix = matrix.T
        decisions.notes.append("Reversed every edge: the file's rows, or first column, are the targets.")
    return Network.from_matrix(
        matrix,
        labels=draft.labels,
        directed=directed,
        positions=draft.positions,
        attributes=draft.attributes,
        grid=draft.grid,
    )


def _usable_entries(draft: Draft, notes: list[str]) -> tuple[Ints, Ints, Floats]:
    rows, columns, weights = draft.sources, draft.targets, draft.weights
    between, missing = rows != columns, np.isnan(weights)
    if loops := np.count_nonzero(~between & ~missing & (weights != 0)):
        notes.append(f"Dropped {counted(int(loops), 'self-loop')}.")
    if gaps := np.count_nonzero(between & missing):
        notes.append(f"Read {counted(int(gaps), 'empty or NaN weight')} as no edge.")
    if zeros := np.count_nonzero(between & (weights == 0)):
        notes.append(f"Read {counted(int(zeros), 'weight')} of 0 as no edge.")
    if (infinite := between & np.isinf(weights)).any():
        entry = infinite.argmax()
        raise UserError(
            f"The weight from {draft.labels[rows[entry]]} to {draft.labels[columns[entry]]} "
            f"(row {rows[entry] + 1:,}, column {columns[entry] + 1:,} of {draft.name}) is infinite. "
            "Give it a finite weight, or leave it empty for no edge."
        )
    kept = between & ~missing & (weights != 0)
    return (rows, columns, weights) if kept.all() else (rows[kept], columns[kept], weights[kept])


def _without_negatives(
    draft: Draft, rows: Ints, columns: Ints, weights: Floats, decisions: Decisions
) -> Floats:
    negative = weights < 0
    count, first = int(negative.sum()), int(negative.argmax())
    signed = sparse.csr_array((weights, (rows, columns)), shape=(len(draft.labels),) * 2)
    if not draft.directed and decisions.options.direction != "directed" and is_symmetric(signed):
        count = (count + 1) // 2
    edges = counted(count, "negative edge")
    question = (
        f"The network has {edges}, such as {weights[first]:g} from {draft.labels[rows[first]]} to "
        f"{draft.labels[columns[first]]}. The methods need weights of 0 or more: drop the negative weights, "
        "or take their absolute values."
    )
    if decisions.settle("negative", draft.negative, question=question) == "drop":
        decisions.notes.append(f"Dropped {edges}.")
        return np.maximum(weights, 0)
    decisions.notes.append(f"Took the absolute value of {edges}.")
    return np.abs(weights)


def _direction(
    draft: Draft, symmetric: bool, is_returned: bool, one_triangle: bool, decisions: Decisions
) -> bool:
    options, question = decisions.options, ""
    if draft.directed is not None:
        found, reason = "directed" if draft.directed else "undirected", "as the file declares"
    elif options.meaning:
        found, reason = "directed", "as its edges were given a meaning"
    elif symmetric:
        found, reason = "undirected", "as every edge is returned with the same weight"
    elif one_triangle and not options.transpose:
        found, reason = "undirected", "as the edges fill one triangle of the matrix, which was mirrored"
        if not draft.listed_nodes and not options.direction:
            decisions.assumed["direction"] = (
                "Every edge is listed once, with its two ids in the same order, as undirected networks are "
                "saved. Citations and trees are listed that way too. Say whether the edges have a direction."
            )
    elif is_returned:
        found, reason = "directed", "as the edges are not symmetric"
    elif draft.direction_doubt:
        found, reason, question = "", "", f"{draft.direction_doubt} Say whether the edges have a direction."
    else:
        found, reason = "directed", "but no edge is returned, so the network may be undirected"
    direction = decisions.settle("direction", found or None, question=question)
    decisions.notes.append(
        Note(f"Read as {direction}, {reason if direction == found else 'as chosen'}.", DIRECTION)
    )
    return bool(direction == "directed")


def _has_returned_edge(matrix: Sparse) -> bool:
    """Looked for a block at a time, since most directed networks soon show one."""
    step = max(1, matrix.shape[0] * _EDGES_AT_ONCE // max(matrix.nnz, 1))
    for start in range(0, matrix.shape[0], step):
        block = matrix[start : start + step].tocoo()
        if block.nnz and matrix[block.col, block.row + start].any():
            return True
    return False


def _mirrored(matrix: Sparse, notes: list[str]) -> Sparse:
    """An edge given one way keeps its weight. A pair given both ways has the mean of the two."""
    total = (matrix + matrix.T).tocsr()
    present = matrix.sign()
    ways = (present + present.T).tocsr()
    if both := np.count_nonzero(ways.data == 2) // 2:
        notes.append(f"Gave {counted(int(both), 'pair')} listed both ways the mean of the two weights.")
    total.data /= ways.data
    return total
