"""The immutable network that every method takes."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.conversion import column_of, edge_ends, pop_positions, records_of
from analysis.core.errors import UserError
from analysis.core.limits import check_size
from analysis.core.text import counted, listed

if TYPE_CHECKING:
    import networkx as nx

Meaning: TypeAlias = Literal["follows", "drives"]
MEANINGS: tuple[Meaning, ...] = ("follows", "drives")
SYMMETRY_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Origin:
    """Where a network came from: a generator's name or "file" as `kind`, and `parameters` that repeat it."""

    kind: str = "matrix"
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class VoxelGrid:
    """The image grid of a voxel graph. `affine` is the 4 × 4 map from voxel indices to millimetres."""

    shape: tuple[int, ...]
    affine: tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes and weighted edges, which never change once built.

    `adjacency` is a SciPy CSR array of shape (n, n), in which ``[i, j] > 0`` is an edge from i to j. `labels`
    are the nodes' unique names. If the network is `directed`, `meaning` says who leads: with "follows", i
    watches j; with "drives", i acts on j. `positions` has shape (n, 2) or (n, 3), and NaN where a node has
    none. Each of `attributes` holds one float (NaN if missing) or one string ("" if missing) a node. `name`
    is for titles, `origin` says where it came from, and `notes` what was done to it on the way.

    A voxel graph has a `grid`, and may keep its `incidence` B, one row a streamline: `adjacency` is BᵀB
    without its diagonal, and two products with B are quicker than one with that.

    Build networks with the ``from_`` methods, which check their input.

    >>> chain = Network.from_edges([0, 1], [1, 2], labels="abc")
    >>> chain.directed, chain.edge_count
    (True, 2)
    """

    adjacency: Sparse
    labels: tuple[str, ...]
    directed: bool
    meaning: Meaning = "follows"
    positions: Floats | None = None
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    grid: VoxelGrid | None = None
    incidence: Sparse | None = None
    name: str = "Network"
    origin: Origin = field(default_factory=Origin)
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        size = self.node_count
        if self.meaning not in MEANINGS:
            raise UserError(f"Edges mean “follows” or “drives”, not “{self.meaning}”.")
        if len(self.labels) != size:
            raise UserError(f"There are {counted(len(self.labels), 'label')} for {counted(size, 'node')}.")
        if self.positions is not None:
            object.__setattr__(self, "positions", _checked_positions(self.positions, size))
        attributes = {
            name: _checked_attribute(name, values, size) for name, values in self.attributes.items()
        }
        object.__setattr__(self, "attributes", attributes)
        for array in (self.adjacency.data, self.adjacency.indices, self.adjacency.indptr):
            array.flags.writeable = False

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        labels: Iterable[object] | None = None,
        directed: bool | None = None,
        notes: Iterable[str] = (),
        **details: Any,
    ) -> Network:
        """A network from an n × n `matrix`, sparse or dense and row = source, which is copied.

        `labels` default to 1 to n. `directed` defaults to whether the matrix is not symmetric. Self-loops are
        dropped, and that is added to the `notes`. `details` are the other fields, such as `positions` or
        `meaning`.
        """
        adjacency = _square_matrix(matrix)
        size = adjacency.shape[0]
        names = tuple(numbered(size)) if labels is None else _checked_labels(labels, size)
        adjacency, loops = _without_loops(adjacency)
        _check_weights(adjacency, names)
        if loops:
            notes = (*notes, f"Dropped {counted(loops, 'self-loop')}.")
        if not directed:
            symmetric = _exactly_symmetric(adjacency)
            if symmetric is None and directed is False:
                raise UserError("An undirected network needs a symmetric matrix, and this one is not.")
            directed = symmetric is None
            adjacency = adjacency if symmetric is None else symmetric
        return cls(adjacency, names, directed, notes=tuple(notes), **details)

    @classmethod
    def from_edges(
        cls,
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike = 1.0,
        *,
        nodes: int | None = None,
        labels: Iterable[object] | None = None,
        directed: bool = True,
        **details: Any,
    ) -> Network:
        """A network from each edge's ends, `sources` and `targets`, counted from 0.

        `weights` has one number an edge, or one for all. Repeated edges add up, so unless the network is
        `directed`, give each edge once. The number of `nodes` defaults to that of the `labels`, or else to
        one more than the highest end. `details` are the other fields.
        """
        rows, columns = np.asarray(sources, dtype=np.int64), np.asarray(targets, dtype=np.int64)
        names = None if labels is None else list(labels)
        if nodes is None:
            nodes = len(names) if names else 1 + int(max(rows.max(initial=-1), columns.max(initial=-1)))
        check_size(nodes, rows.size)
        values = np.broadcast_to(np.asarray(weights, dtype=float), rows.shape)
        matrix = sparse.csr_array((values, (rows, columns)), shape=(nodes, nodes))
        matrix = matrix if directed else matrix + matrix.T
        return cls.from_matrix(matrix, labels=names, directed=directed, **details)

    @classmethod
    def from_networkx(cls, graph: nx.Graph, *, weight: str = "weight", **details: Any) -> Network:
        """A network from any NetworkX `graph`, with its nodes as labels.

        `weight` names the edge attribute, which is 1 where it is absent. Positions come from the node
        attribute "pos", or "x", "y" and "z". Other node attributes become `attributes`. `details` are the
        other fields.
        """
        try:
            weights = np.array([value for *_, value in graph.edges(data=weight, default=1.0)], dtype=float)
        except (TypeError, ValueError) as error:
            raise UserError(f"The edge attribute “{weight}” must be a number: {error}.") from None
        records = [{str(key): value for key, value in own.items()} for _, own in graph.nodes(data=True)]
        found = {
            "positions": pop_positions(records),
            "attributes": {key: column_of(records, key) for key in dict.fromkeys(chain(*records))},
            "labels": list(graph),
            "directed": graph.is_directed(),
            "meaning": graph.graph.get("meaning", "follows"),
            "name": str(graph.name or "Network"),
        }
        sources, targets = edge_ends(graph)
        return cls.from_edges(sources, targets, weights, nodes=len(graph), **found | details)

    def to_networkx(self) -> nx.Graph:
        """A Graph or DiGraph keyed by label, with "weight" on edges, and attributes and x, y, z on nodes."""
        import networkx as nx

        graph = (nx.DiGraph if self.directed else nx.Graph)(name=self.name, meaning=self.meaning)
        records = records_of(self.node_count, self.attributes, self.positions)
        graph.add_nodes_from(zip(self.labels, records, strict=True))
        sources, targets, weights = (part.tolist() for part in self.edges())
        ends = ([self.labels[node] for node in nodes] for nodes in (sources, targets))
        graph.add_weighted_edges_from(zip(*ends, weights, strict=True))
        return graph

    @property
    def node_count(self) -> int:
        """The number of nodes, n."""
        return int(self.adjacency.shape[0])

    @property
    def edge_count(self) -> int:
        """The number of edges. An undirected edge counts once."""
        return int(self.adjacency.nnz) // (1 if self.directed else 2)

    @property
    def total_weight(self) -> float:
        """The sum of the edges' weights. An undirected edge counts once."""
        return float(self.adjacency.data.sum()) / (1 if self.directed else 2)

    @cached_property
    def following(self) -> Sparse:
        """The matrix whose entry [i, j] says that i follows j: the one that CDI and consensus use."""
        return self.adjacency.T.tocsr() if self.directed and self.meaning == "drives" else self.adjacency

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a result can depend on. The name, origin and notes are left out."""
        digest = hashlib.sha256()
        texts = {name: values.tolist() for name, values in self.attributes.items() if values.dtype == object}
        grid = self.grid and asdict(self.grid)
        facts = [self.labels, self.directed, self.meaning, list(self.attributes), texts, grid]
        digest.update(json.dumps(facts).encode())
        matrix = self.adjacency
        structure = [part.astype(np.int32, copy=False) for part in (matrix.indptr, matrix.indices)]
        for array in (*structure, matrix.data, self.positions, *self.attributes.values()):
            if array is not None and array.dtype != object:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:24]

    @cached_property
    def label_ranks(self) -> Ints:
        """Each node's place when the labels are sorted. This settles ties, so that row order has no say.

        Whole numbers sort by value, and a voxel graph's nodes by position.
        """
        order: Ints
        if self.grid is not None and self.positions is not None:
            order = np.lexsort(self.positions.T[::-1])
        else:
            order = label_order(self.labels)
        ranks = np.empty(self.node_count, dtype=np.int64)
        ranks[order] = np.arange(self.node_count)
        return ranks

    def in_label_order(self) -> Network:
        """The same network with its nodes sorted. Index a result on it with `label_ranks` to undo that."""
        ranks = self.label_ranks
        return self if (ranks[1:] > ranks[:-1]).all() else self.subnetwork(np.argsort(ranks))

    def edges(self) -> tuple[Ints, Ints, Floats]:
        """Three arrays: each edge's source, target and weight. An undirected edge appears once."""
        entries = (self.adjacency if self.directed else sparse.triu(self.adjacency)).tocoo()
        return entries.row, entries.col, entries.data

    def with_details(self, **details: Any) -> Network:
        """A copy with other `details`, such as positions, attributes or name. The matrix is shared."""
        if "labels" in details:
            details["labels"] = _checked_labels(details["labels"], self.node_count)
        return replace(self, **details)

    def with_matrix(self, matrix: Any, *, directed: bool | None = None) -> Network:
        """The same nodes with the edges of `matrix`. It stays as `directed` as it was, unless you say."""
        directed = self.directed if directed is None else directed
        checked = Network.from_matrix(matrix, labels=self.labels, directed=directed)
        return replace(self, adjacency=checked.adjacency, directed=directed, incidence=None, origin=Origin())

    def subnetwork(self, nodes: ArrayLike) -> Network:
        """The chosen `nodes` (indices or a mask), in the given order, with the edges among them."""
        chosen = np.arange(self.node_count)[np.asarray(nodes)]
        return replace(
            self,
            adjacency=_square_matrix(self.adjacency[chosen][:, chosen]),
            labels=tuple(self.labels[node] for node in chosen),
            positions=None if self.positions is None else self.positions[chosen],
            attributes={name: values[chosen] for name, values in self.attributes.items()},
            incidence=None if self.incidence is None else self.incidence[:, chosen],
            origin=Origin(),
        )

    def summary(self, edges: int | None = None) -> str:
        """Such as "448 nodes, 6,579 edges, directed (drives)". `edges` stands in for their count."""
        kind = f"directed ({self.meaning})" if self.directed else "undirected"
        return f"{counted(self.node_count, 'node')}, {counted(edges or self.edge_count, 'edge')}, {kind}"

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {self.summary()}>"


NetworkLike: TypeAlias = "Network | nx.Graph | sparse.sparray | sparse.spmatrix | NDArray[Any]"


def label_order(labels: Sequence[str]) -> Ints:
    """The places of the labels, once they are sorted. Whole numbers sort by value."""
    order = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int64)
    if "".join(labels).isdecimal():
        lengths = np.fromiter(map(len, labels), dtype=np.int32, count=len(labels))
        order = order[np.argsort(lengths[order], kind="stable")]
    return order


def as_network(source: NetworkLike) -> Network:
    """A `Network`, a NetworkX graph or a square matrix, as a `Network`."""
    if isinstance(source, Network):
        return source
    return Network.from_networkx(source) if hasattr(source, "is_directed") else Network.from_matrix(source)


def numbered(count: int) -> list[str]:
    """The labels 1 to `count`."""
    return [str(number) for number in range(1, count + 1)]


def is_symmetric(matrix: Any) -> bool:
    """To within rounding. The matrix may be dense or sparse."""
    if not matrix.size:
        return True
    largest = max(abs(matrix.max()), abs(matrix.min()))
    # Most directed networks show it in their sums, which takes no copy of the matrix.
    if (
        np.abs(matrix.sum(axis=0) - matrix.sum(axis=1).T).max()
        > 2 * SYMMETRY_TOLERANCE * largest * matrix.shape[0]
    ):
        return False
    difference = abs(matrix - matrix.T)
    if (most := difference.max()) > SYMMETRY_TOLERANCE * largest or not most:
        return not most
    # A faint edge that goes one way only can decide who leads, and is no rounding error.
    return bool((difference * ((matrix != 0) != (matrix.T != 0))).max() <= 1e-15 * largest)


def check_square(matrix: Any) -> None:
    """Refuse, before anything is copied, an array that can't be an adjacency matrix."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        shape = " × ".join(map(str, matrix.shape)) or "a single value"
        raise UserError(f"An adjacency matrix must be square, and this one is {shape}.")
    if matrix.shape[0] == 0:
        raise UserError("The network has no nodes.")
    if matrix.dtype.kind not in "biuf":
        raise UserError(f"Weights must be real numbers, and this matrix holds {matrix.dtype.name} values.")
    check_size(matrix.shape[0], matrix.nnz if sparse.issparse(matrix) else 0)


def _square_matrix(matrix: Any) -> Sparse:
    matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    check_square(matrix)
    adjacency = sparse.csr_array(matrix.astype(np.float64))
    adjacency.sum_duplicates()
    adjacency.eliminate_zeros()
    adjacency.indices, adjacency.indptr = sparse.safely_cast_index_arrays(adjacency, np.int32)
    return adjacency


def _without_loops(adjacency: Sparse) -> tuple[Sparse, int]:
    loops = int(np.count_nonzero(adjacency.diagonal()))
    if loops:
        rows = np.repeat(np.arange(adjacency.shape[0], dtype=np.int32), np.diff(adjacency.indptr))
        adjacency.data[rows == adjacency.indices] = 0
        adjacency.eliminate_zeros()
    return adjacency, loops


def _check_weights(adjacency: Sparse, labels: tuple[str, ...]) -> None:
    bad = np.flatnonzero(~np.isfinite(adjacency.data) | (adjacency.data < 0))
    if bad.size:
        source = labels[np.searchsorted(adjacency.indptr, bad[0], side="right") - 1]
        raise UserError(
            f"The edge from {source} to {labels[adjacency.indices[bad[0]]]} has weight "
            f"{adjacency.data[bad[0]]:g}. Weights must be finite and not negative."
        )


def _exactly_symmetric(adjacency: Sparse) -> Sparse | None:
    """The matrix with its rounding differences averaged away, or None if it is not symmetric."""
    mirrored = adjacency.T.tocsr()
    if not (adjacency != mirrored).nnz:
        return adjacency
    return (adjacency + mirrored) / 2 if is_symmetric(adjacency) else None


def _checked_labels(labels: Iterable[object], size: int) -> tuple[str, ...]:
    names = tuple(map(str, labels))
    if len(names) != size:
        raise UserError(f"There are {counted(len(names), 'label')} for {counted(size, 'node')}.")
    if len(set(names)) < size:
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise UserError(f"Each node needs a label of its own, but these are repeated: {listed(repeated)}.")
    return names


def _checked_positions(values: ArrayLike, size: int) -> Floats:
    positions = np.array(values, dtype=float)
    if positions.shape not in ((size, 2), (size, 3)):
        raise UserError(f"Positions need {size:,} rows and 2 or 3 columns, not the shape {positions.shape}.")
    if np.isinf(positions).any():
        raise UserError("Positions must be finite.")
    positions.flags.writeable = False
    return positions


def _checked_attribute(name: str, values: ArrayLike, size: int) -> NDArray[Any]:
    column = np.asarray(values)
    if column.shape != (size,):
        raise UserError(f"The attribute “{name}” needs one value for each of {counted(size, 'node')}.")
    numeric = column.dtype.kind in "iuf"
    column = column.astype(float) if numeric else np.array([str(value) for value in column], dtype=object)
    column.flags.writeable = False
    return column
