"""A picture of a network as plain arrays. The browser, a PDF and a report all draw this and nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.node_table import Column
from analysis.spectra.structure import entry_rows
from components.scene.colouring import Colouring, Scale, by_column
from components.scene.palette import HIGHLIGHT
from components.scene.space import Space

CROWD = 20_000
MOST_EDGES, MOST_EDGES_IN_A_CROWD = 80_000, 20_000
FEW_EDGES = 200
MOST_ARROWS = 2_500
WEIGHTED_EDGES_PER_NODE = 8
MOST_LEADERS = 60
USUAL_SCALE = 400
"""Pixels to a unit in a card of the usual size. Sizes in pixels are for this scale."""


def no_nodes() -> Ints:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class DrawnEdges:
    """`ends` is edge × (source, target), weakest first. An edge with an arrow has none coming back."""

    ends: Ints
    opacity: Floats
    has_arrow: Bools


@dataclass(frozen=True, eq=False)
class Edges:
    """`most` is the user's own limit. `total` is the network's count, where `adjacency` has only some."""

    adjacency: Sparse
    directed: bool
    most: int | None = None
    total: int | None = None

    @property
    def held(self) -> int:
        return int(self.adjacency.nnz) // (1 if self.directed else 2)

    @cached_property
    def is_weighted(self) -> bool:
        return bool(self.held and np.ptp(self.adjacency.data))

    def drawn_count(self, on_screen: bool = True) -> int:
        """A screen has limits that a file has not. The weak edges of a dense network would only be a fog."""
        limits = [self.held, self.held if self.most is None else self.most]
        if on_screen:
            nodes = self.adjacency.shape[0]
            limits.append(MOST_EDGES if nodes <= CROWD else MOST_EDGES_IN_A_CROWD)
            if self.is_weighted and self.most is None:
                limits.append(WEIGHTED_EDGES_PER_NODE * nodes)
        return min(limits)

    def drawn(self, points: NDArray[Any], on_screen: bool = True) -> DrawnEdges:
        """The strongest, and an even spread of those that tie with the last. `points` are unit points."""
        matrix, count = self.adjacency, self.drawn_count(on_screen)
        sources = entry_rows(matrix)
        kept = np.arange(matrix.nnz) if self.directed else np.flatnonzero(sources < matrix.indices)
        if count < kept.size:
            weights = matrix.data[kept]
            least = np.partition(weights, -max(count, 1))[-max(count, 1)] if self.is_weighted else weights[0]
            above, tied = kept[weights > least], kept[weights == least]
            spread = np.random.default_rng(0).choice(tied.size, count - above.size, replace=False)
            kept = np.concatenate([above, tied[np.sort(spread)]])
        kept = kept[np.argsort(matrix.data[kept], kind="stable")] if self.is_weighted else kept
        ends = np.column_stack([sources[kept], matrix.indices[kept]])
        # The more line there is, the fainter it must be, or the edges would fill the picture.
        inked = ends[-self.drawn_count() :] if self.is_weighted else ends
        length = np.nansum(np.linalg.norm(points[inked[:, 0]] - points[inked[:, 1]], axis=1))
        usual = np.clip(17 / (length + 1) ** 0.68, 0.035, 0.8)
        opacity = np.full(count, usual)
        if self.is_weighted:  # by rank, so that what a file adds to the screen's edges stays faint
            stronger = count - np.searchsorted(matrix.data[kept], matrix.data[kept], side="right")
            opacity = 1.3 * usual / (1 + 1.5 * stronger / max(self.drawn_count(), 1)) ** 1.5
            if count <= FEW_EDGES:  # each of these can be followed by eye, so none may fade away
                opacity = 0.5 + opacity / 2
        has_arrow = np.zeros(count, dtype=bool)
        if self.directed and 0 < self.drawn_count() <= MOST_ARROWS:
            has_arrow[-MOST_ARROWS:] = matrix[ends[-MOST_ARROWS:, 1], ends[-MOST_ARROWS:, 0]] == 0
        return DrawnEdges(ends, opacity.clip(0.02, 1), has_arrow)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface, in the units of the scene's space, with its triangles anticlockwise from outside.

    With `nodes`, it is solid: each vertex has the colour of that node, or is grey for −1, and picking it
    picks the node. Otherwise it is glass, which is most opaque where it is seen edge-on.
    """

    vertices: Floats
    triangles: Ints
    nodes: Ints | None = None

    @cached_property
    def normals(self) -> Floats:
        first, second, third = self.vertices[self.triangles.T]
        faces = np.repeat(np.cross(second - first, third - first), 3, axis=0)
        sums = np.column_stack(
            [np.bincount(self.triangles.ravel(), part, len(self.vertices)) for part in faces.T]
        )
        return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-300)


@dataclass(frozen=True, eq=False)
class Rings:
    """Circles over some nodes, with `diameters` in pixels. `fill` is the opacity of the inside."""

    nodes: Ints
    diameters: Floats
    colour: str = HIGHLIGHT
    fill: float = 0.0


@dataclass(frozen=True, eq=False)
class Film:
    """``frame(i)`` is the scene at ``moments[i]``. `pace` is the milliseconds that a frame stays.

    The browser fetches a `batch` of frames at a time. A film with `curves` is live: its frames may raise
    `NotReady`, and a new one of the same scene plays on from the frame on show. ``curves(i)`` has the "x",
    and a "y" for each trace of its chart, up to the end of that frame's batch.
    """

    frame: Callable[[int], "Scene"]
    moments: Sequence[float]
    captions: Sequence[str]
    start: int = 0
    pace: float = 80
    plays: bool = False
    loops: bool = False
    batch: int = 1
    curves: Callable[[int], dict[str, list[Any]]] | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    """Arrays have one entry a node, but for the lists of nodes: `leaders`, `named` and `path`."""

    name: str
    """Says whose nodes these are. A selection holds, and a change animates, among scenes of one name."""
    space: Space
    labels: Sequence[str]
    colouring: Colouring
    columns: Sequence[Column] = ()
    """What else the user may colour or size by."""
    other_space: Space | None = None
    """Where the nodes can be morphed to."""
    edges: Edges | None = None
    meshes: Sequence[Mesh] = ()
    glass_opacity: float = 0.12

    sizes: Floats | None = None
    """Multiples of the `diameter`, up to 8. `sized_by` explains them."""
    sized_by: str = ""
    width: float | None = None
    """For nodes that have a real width, as voxels do, in the space's units. With 0 no point is drawn."""
    faint: Bools | None = None
    """Pale, small and behind the rest, as the nodes outside a selection are."""
    hidden: Bools | None = None
    hollow: Bools | None = None
    headings: Floats | None = None
    """Node × coordinate. The nodes are then darts that point these ways."""

    leaders: Ints = field(default_factory=no_nodes)
    """These are diamonds."""
    named: Ints = field(default_factory=no_nodes)
    """These get their labels, in this order, where there is room and up to `most_names`."""
    most_names: int = 24
    rings: Sequence[Rings] = ()
    selected: Bools | None = None
    path: Sequence[int] = ()
    """Traced with arrows from its first node, which is ringed and named."""
    crosshair: Sequence[float] | None = None
    caption: str = ""
    film: Film | None = None

    @property
    def count(self) -> int:
        return len(self.space.points)

    @property
    def diameter(self) -> float:
        """Of a usual node, in pixels at the `USUAL_SCALE`."""
        if self.width is not None:
            return float(1.45 * self.width * self.space.transform[1][0] * USUAL_SCALE)
        count = max(self.count, 1)
        if self.space.flat:
            return float(np.clip(58 / count**0.31, 1.2, 16))
        # A crowd's nearest nodes must hide those behind, or communities at all depths mix into confetti.
        return float(np.clip(58 / count**0.28, min(4.2, 200 / count**0.33), 16))

    @property
    def growth(self) -> float:
        """Diameters go by this power of the scale. Below 1, a crowd comes apart as the user zooms in."""
        return 0.5 if self.width is None else 1.0

    def drawn_edges(self, on_screen: bool = True) -> DrawnEdges | None:
        """An edge whose ends have the same colour takes it, and the others are grey."""
        return self.edges.drawn(self.space.unit_points, on_screen) if self.edges else None

    def column(self, key: str | None) -> Column | None:
        return next((column for column in self.columns if column.key == key), None)

    def colouring_by(self, key: str | None, scale: Scale = "linear") -> Colouring:
        """The scene's own colouring stands for a column that it lacks, and for the one of its title."""
        column = self.column(key)
        is_own = column is None or (column.label == self.colouring.title and not column.is_users)
        return self.colouring if column is None or is_own else by_column(column, scale)

    def words(self, on_screen: bool = True) -> str:
        """The caption, and how much is left out."""
        sentences = [self.caption]
        if self.edges:
            drawn, total = self.edges.drawn_count(on_screen), self.edges.total or self.edges.held
            if drawn < total and (self.edges.is_weighted or self.edges.total):
                sentences.append(f"The strongest {drawn:,} of {total:,} edges.")
            elif drawn < total:
                sentences.append(f"{drawn:,} of {total:,} edges, which are all equally strong.")
        if self.leaders.size > MOST_LEADERS:
            sentences.append(f"The first {MOST_LEADERS} of {self.leaders.size:,} leaders are marked.")
        if self.width != 0 and (unplaced := np.count_nonzero(np.isnan(self.space.points.sum(axis=1)))):
            sentences.append(f"{unplaced:,} {'has' if unplaced == 1 else 'have'} no position.")
        return " ".join(filter(None, sentences))
