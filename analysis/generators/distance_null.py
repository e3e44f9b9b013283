"""Null networks that keep how the weights depend on distance, and how alike neighbouring links are.

The weights, zeros included, are permuted among the pairs in each bin of distance. In a directed network each
source has its own bins, and so keeps its weights: a walker sees only those, however weak they are.

A free permutation would treat the links as independent, and on a scalp they are not: a channel that reaches
one electrode tends to reach the next one too. A cut then varies more between heads than between the nulls,
and uncoupled sources test as significant. So each bin's weights are dealt out in the order of a random field
over the pairs, which is made as smooth as the network is. Where links are independent the field is white,
and the permutation is free.

A network in one piece gets nulls in one piece, as in `null_models`. One that breaks is drawn again. Where
they all do, as with a spanning tree, the network's own links move about within their bins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.generators.null_models import LARGEST_ARRAY, Generators, Matrix, piece_counts

MOST_NODES = 2_000
FEWEST_TARGETS = 3
BIN_GROWTH = 0.3
NEIGHBOURS = 4
FITTING_ROUNDS = 12
MOST_DRAWS = 30
SWEEPS = 6
_SMOOTHEST = np.array([0.9, 0.9, 1.0])


def distance_bins(lengths: Floats, smallest: int) -> Ints:
    """The bin of each length, from 0. Lengths that tie share one.

    Weights fall fastest at short range, so bins start with `smallest` pairs and widen with those below them.
    """
    ordered, limits, filled = np.sort(lengths), [], 0
    while (end := filled + max(smallest, int(BIN_GROWTH * filled))) + smallest <= ordered.size:
        limits.append(ordered[end - 1] + 1e-6 * ordered[-1])
        filled = int(np.searchsorted(ordered, limits[-1], side="right"))
    return np.searchsorted(limits, lengths)


@dataclass(frozen=True, eq=False)
class _Pairs:
    """The pairs of placed nodes, sorted by bin, and each bin's weights in rising order.

    `scores` are the weights as z-scores among links of their range, so that long ones count like short ones.
    """

    sources: Ints
    targets: Ints
    bins: Ints
    weights: Floats
    scores: Floats
    directed: bool

    @classmethod
    def of(cls, matrix: Floats, distances: Floats, directed: bool) -> "_Pairs":
        size = len(matrix)
        if directed:
            sources, targets = np.nonzero(~np.eye(size, dtype=bool))
            # Even with few nodes, a source's near targets must be told from its far ones.
            smallest = min(FEWEST_TARGETS, max((size - 1) // 2, 1))
            rows = distances[sources, targets].reshape(size, -1)
            ranges = np.concatenate([distance_bins(row, smallest) for row in rows])
            bins = sources * (ranges.max() + 1) + ranges
        else:
            sources, targets = np.triu_indices(size, 1)
            bins = ranges = distance_bins(distances[sources, targets], max(size // 2, 2))
        weights = matrix[sources, targets]
        by_bin, rising = np.argsort(bins, kind="stable"), np.lexsort((weights, bins))
        scores = _scores_within(ranges, weights)[rising]
        return cls(sources[by_bin], targets[by_bin], bins[by_bin], weights[rising], scores, directed)

    def dealt(self, values: Floats, field: Floats) -> Floats:
        """A matrix in which each bin's `values` rise with the field, whose entries are well within ±50."""
        order = np.argsort(100 * self.bins + field[self.sources, self.targets])
        matrix = np.zeros(field.shape)
        matrix[self.sources[order], self.targets[order]] = values
        return matrix if self.directed else matrix + matrix.T


def _scores_within(groups: Ints, weights: Floats) -> Floats:
    counts, scaled = np.bincount(groups), weights / (weights.max() or 1)
    centred = scaled - (np.bincount(groups, scaled) / counts)[groups]
    spread = np.sqrt(np.bincount(groups, centred**2) / counts)[groups]
    return centred / np.where(spread > 1e-12, spread, np.inf)


@dataclass(frozen=True, eq=False)
class _Field:
    """Turns white noise into a Gaussian field over the pairs, with the same variance at each."""

    over_targets: Floats
    over_sources: Floats
    mutual: float
    spread: Floats

    @classmethod
    def of(cls, steps: Floats, smoothness: Floats) -> "_Field":
        """`smoothness` is the share taken from the next target, the next source and the reverse link."""
        targets, sources = (share**steps for share in smoothness[:2])
        targets, sources = (one / np.linalg.norm(one, axis=1, keepdims=True) for one in (targets, sources))
        mutual, overlap = smoothness[2], sources @ targets.T
        return cls(targets, sources, mutual, np.sqrt(1 + mutual**2 + 2 * mutual * overlap**2))

    def __call__(self, noise: Floats) -> Floats:
        return self.over_sources @ (noise + self.mutual * noise.T) @ self.over_targets.T / self.spread


@dataclass(frozen=True, eq=False)
class DistanceNull:
    """`matrices` gives one null network for each generator. A node with no place keeps its links."""

    network: Network
    placed: Ints
    pairs: _Pairs
    field: _Field

    @classmethod
    def of(cls, network: Network, places: Floats, seed: int = 0) -> "DistanceNull":
        """`places` has a row of coordinates for each node, with NaN where it has none."""
        if why := too_large(network):
            raise UserError(why)
        placed = np.flatnonzero(np.isfinite(places).all(axis=1))
        lengths = pdist(places[placed])
        if not lengths.any():
            raise UserError("The distance null needs nodes in at least two different places.")
        matrix, distances = network.adjacency[placed][:, placed].toarray(), squareform(lengths)
        pairs = _Pairs.of(matrix, distances, network.directed)
        return cls(network, placed, pairs, _fitted_field(matrix, pairs, distances, seed))

    def matrices(self, rngs: Generators) -> Iterator[Matrix]:
        size = self.network.node_count
        pieces, isolated = _piece_counts(self.network.adjacency)
        # Among more links, an isolated node changes little, and is not worth losing the field for.
        most_isolated = isolated if self.network.edge_count < 2 * size else size
        for rng in rngs:
            for _ in range(np.clip(500_000 // size**2, 3, MOST_DRAWS)):
                matrix, noise = self.network.adjacency.toarray(), rng.standard_normal(self.field.spread.shape)
                dealt = self.pairs.dealt(self.pairs.weights, self.field(noise))
                matrix[np.ix_(self.placed, self.placed)] = dealt
                if pieces != 1 or _is_one_piece(matrix, most_isolated):
                    break
            else:
                matrix = self._connected(rng)
            yield matrix if size <= LARGEST_ARRAY else sparse.csr_array(matrix)

    def _connected(self, rng: np.random.Generator) -> Floats:
        """Each link in turn goes to any free pair of its bin that keeps the network in one piece."""
        matrix, bins = self.network.adjacency.toarray(), self.pairs.bins
        sources, targets = self.placed[self.pairs.sources], self.placed[self.pairs.targets]
        neighbours = [np.flatnonzero(row).tolist() for row in matrix + matrix.T]
        if self.pairs.directed:  # a pair that is linked both ways is listed twice
            for source, target in np.argwhere((matrix > 0) & (matrix.T > 0)).tolist():
                neighbours[source].append(target)
        is_linked = np.array(list(map(bool, neighbours)))
        links = np.flatnonzero(matrix[sources, targets])
        is_free = is_linked[sources] & is_linked[targets]
        is_free[links] = False
        starts, stops = (np.searchsorted(bins, bins[links], side) for side in ("left", "right"))
        for link in rng.permutation(np.tile(np.arange(links.size), SWEEPS)):
            old, mates = links[link], slice(starts[link], stops[link])
            one, other = int(sources[old]), int(targets[old])
            neighbours[one].remove(other)
            neighbours[other].remove(one)
            is_free[old] = True
            allowed = is_free[mates]
            if cut_off := _cut_off(neighbours, one, other):
                side = np.bincount(cut_off, minlength=len(matrix))
                allowed = allowed & (side[sources[mates]] != side[targets[mates]])
            choices = np.flatnonzero(allowed)
            links[link] = new = mates.start + choices[rng.integers(choices.size)]
            one, other = int(sources[new]), int(targets[new])
            neighbours[one].append(other)
            neighbours[other].append(one)
            is_free[new] = False
        # Dealt in any order that puts the links last, a bin's weights land on them.
        field = np.zeros(self.field.spread.shape)
        field[self.pairs.sources[links], self.pairs.targets[links]] = 1 + rng.random(links.size)
        matrix[np.ix_(self.placed, self.placed)] = self.pairs.dealt(self.pairs.weights, field)
        return matrix


def _cut_off(neighbours: list[list[int]], one: int, other: int) -> list[int]:
    """The smaller of these nodes' pieces, or nothing if they share one. The two searches take turns."""
    found, side_of = ([one], [other]), {one: 0, other: 1}
    for place in range(len(neighbours)):
        for side, nodes in enumerate(found):
            if place == len(nodes):
                return nodes
            for node in neighbours[nodes[place]]:
                if node not in side_of:
                    side_of[node] = side
                    nodes.append(node)
                elif side_of[node] != side:
                    return []
    return []


def _piece_counts(matrix: Matrix) -> tuple[int, int]:
    """Its pieces with edges, and its isolated nodes."""
    [pieces], [isolated] = piece_counts(np.array(matrix.nonzero())[:, None], matrix.shape[0])
    return pieces, isolated


def _is_one_piece(matrix: Floats, most_isolated: int) -> bool:
    linked = (matrix + matrix.T) > 0
    if linked[linked[0]].any(axis=0).all():  # all are two steps from the first node, which is quick to see
        return True
    pieces, isolated = _piece_counts(matrix)
    return pieces == 1 and isolated <= most_isolated


def too_large(network: Network) -> str | None:
    """Why there can be no distance null of a network this size, if so."""
    if network.node_count <= MOST_NODES:
        return None
    return (
        f"The distance null orders every pair of nodes, so it takes up to {MOST_NODES:,} nodes, and this "
        f"network has {network.node_count:,}. Use regions or larger voxels. The random and the "
        "degree-preserving null take any size, but ignore distance."
    )


def _fitted_field(matrix: Floats, pairs: _Pairs, distances: Floats, seed: int) -> _Field:
    """The field whose networks have neighbouring links as alike as this one's, found by simulation."""
    size, scores = len(matrix), pairs.scores
    apart = np.sort(np.where(distances > 0, distances, distances.max()), axis=1)
    steps = distances / np.median(apart[:, 0])
    near = np.exp(-((distances / np.median(apart[:, min(NEIGHBOURS, size) - 1])) ** 2))

    def likeness(scored: Floats) -> Floats:
        """Of each link with those to nearby targets, from nearby sources, and going back."""
        across, down, own = scored @ near, near @ scored, np.vdot(scored, scored)
        return np.array([np.vdot(scored, across) - own, np.vdot(scored, down) - own, np.vdot(down, across.T)])

    # Dealt in the order of the network's own weights, the scores land where those are.
    wanted = likeness(pairs.dealt(scores, matrix / (matrix.max() or 1)))
    # The same noise in every round, so that only the smoothness moves the result.
    noises = np.random.default_rng(seed).standard_normal((np.clip(40_000 // size**2, 1, 8), size, size))
    smoothness = np.array([0.15, 0.15, 0.15 if pairs.directed else 1.0])
    stride, last = np.full(3, 0.15), np.zeros(3)
    for done in range(FITTING_ROUNDS):
        report("Fitting the distance null", done / FITTING_ROUNDS)
        field = _Field.of(steps, smoothness)
        found = np.mean([likeness(pairs.dealt(scores, field(noise))) for noise in noises], axis=0)
        way = np.sign(wanted - found)
        if not pairs.directed:
            way = np.array([way[0], way[0], 0])
        stride, last = np.where(way * last < 0, stride / 2, stride), way
        smoothness = (smoothness + way * stride).clip(0, _SMOOTHEST)
    return _Field.of(steps, smoothness)
