"""The left eigenvectors that place a network's nodes in eigenvector space.

With several strong components the matrix is block triangular, and an eigenvalue that blocks share can be
defective: a small residual then proves nothing. So eigenvalues are taken block by block, and each vector is
extended downstream by a solve.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from analysis.core.arrays import Bools, Floats, Ints, Numbers, Sparse
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.spectra.block import RESIDUAL_LIMIT, Block, ImplicitBlock
from analysis.spectra.dense import Eigenpairs, ascending, oriented, tie_tolerance
from analysis.spectra.krylov import Operator
from analysis.spectra.laplacians import laplacian, normalized_laplacian, out_strengths, transition_matrix
from analysis.spectra.linear import solve
from analysis.spectra.lowest import Solver, lowest_of_block
from analysis.spectra.products import negated_adjacency
from analysis.spectra.sensitivity import unconfirmed
from analysis.spectra.stationary import arrivals, stationary
from analysis.spectra.structure import Blocks, chained, entry_rows

Matrix: TypeAlias = Literal["laplacian", "normalized", "adjacency"]

VECTOR_ERROR = 1e-5
"""An axis counts as repeated if another eigenvalue is so near that it could be this far out."""
NEAR = 1e-8
"""Relative to the norm, how far past the last eigenvalue to look for such a neighbour."""
SLOW = 1e-6
"""A step or a mode this much slower than its nodes' own rates costs an eigensolver too many digits."""
LARGEST_CHEAP_ELIMINATION = 3_000
MOST_ENTRIES_TO_COPY = 20
"""For each node. A denser adjacency matrix is applied without a copy."""


@dataclass(frozen=True, eq=False)
class Axes:
    """The y left eigenvectors of a network's `matrix` that place its nodes in eigenvector space.

    `coordinates`, shape (n, y), has the real part of the unit eigenvector of each of the `eigenvalues`. With
    shape (y,), `repeated` marks the axes that are not unique, as far as floating point can tell, and
    `residuals` are relative to the matrix norm. `closed_groups` counts the strong components with no way out.
    `cut_short` says that the next axis could not be found accurately.
    """

    matrix: Matrix
    eigenvalues: Numbers
    coordinates: Floats
    repeated: Bools
    residuals: Floats
    closed_groups: int
    cut_short: bool

    @property
    def count(self) -> int:
        """The number of axes, y."""
        return len(self.eigenvalues)

    @property
    def influence(self) -> Floats:
        """Axis 1, scaled to sum to 1. For a Laplacian it is each node's share in the final consensus."""
        return self.coordinates[:, 0] / self.coordinates[:, 0].sum()

    def first(self, count: int) -> "Axes":
        """The first `count` axes."""
        return replace(
            self,
            eigenvalues=self.eigenvalues[:count],
            coordinates=self.coordinates[:, :count],
            repeated=self.repeated[:count],
            residuals=self.residuals[:count],
        )


@dataclass(frozen=True)
class _Mode:
    """The `index`-th eigenpair of one block."""

    value: complex
    block: int
    index: int
    repeated: bool


def eigenvector_axes(network: Network, matrix: Matrix, count: int, *, solver: Solver = "auto") -> Axes:
    """Up to `count` left eigenvectors of a `network`, as `Axes`.

    `matrix` is "laplacian" or "normalized", by ascending real part of the eigenvalue, or "adjacency", by
    descending. A conjugate pair gives one axis, and so do all the zeros of a Laplacian. `solver` forces the
    "dense" or the "sparse" path.

    >>> ring = Network.from_edges([0, 1, 2], [1, 2, 0])
    >>> eigenvector_axes(ring, "laplacian", 3).eigenvalues.round(3)
    array([0. +0.j   , 1.5+0.866j])
    """
    report(f"Finding {counted(count, 'eigenvector')}")
    # In label order, so that no sign, basis or rounding error depends on the order of the rows.
    problem = _Problem(network.in_label_order(), matrix, solver)
    modes = problem.lowest_modes(count)
    vectors: list[Numbers] = []
    residuals = []
    repeated = []
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        for mode in takewhile(problem.is_confirmed, modes):
            is_influence = not vectors and matrix != "adjacency"
            vector = problem.influence() if is_influence else problem.eigenvector(mode)
            if not (residual := problem.residual(vector, mode.value)) <= RESIDUAL_LIMIT:
                break
            vectors.append(vector)
            residuals.append(residual)
            repeated.append(
                not is_influence and (mode.repeated or problem.is_blurred(mode, vector, residual))
            )
    if not vectors:
        raise UserError(
            "The first eigenvector can't be found accurately in floating point. Try another matrix."
        )
    cut_short, modes = len(vectors) < len(modes), modes[: len(vectors)]
    values = np.array([mode.value for mode in modes], dtype=complex)
    coordinates = np.column_stack([oriented(problem.unscaled(vector)).real for vector in vectors])
    # A Perron vector is negative only by rounding, or where it mixes clusters that tie.
    coordinates[:, 0] = oriented(coordinates[:, 0].clip(min=0))
    return Axes(
        matrix,
        0 - values.conj() if matrix == "adjacency" else values,
        coordinates[network.label_ranks],
        np.array(repeated),
        np.array(residuals),
        int(problem.closed.sum()),
        cut_short,
    )


class _Problem:
    """Left eigenvectors of the chosen matrix, as right eigenvectors of a Z-matrix, lowest first."""

    def __init__(self, network: Network, matrix: Matrix, solver: Solver) -> None:
        self.network, self.matrix, self.solver = network, matrix, solver
        self.blocks = Blocks.of(_connections(network))
        # A connectome's matrix is too large to copy, so its eigenvectors come from products alone.
        self.is_implicit = matrix == "adjacency" and not network.directed
        self.diagonal = np.zeros(network.node_count) if self.is_implicit else self.operator.diagonal()
        self.row_sums = self.product(np.ones(network.node_count))
        self.norm = float((2 * self.diagonal - self.row_sums).max())
        self.closed = self.blocks.closed if network.directed else np.ones(self.blocks.count, dtype=bool)
        self.solved: dict[int, Eigenpairs] = {}
        self.unconfirmed: dict[int, Bools] = {}

    @cached_property
    def operator(self) -> Sparse:
        return _operator(self.network, self.matrix)

    @cached_property
    def product(self) -> Operator:
        return negated_adjacency(self.network) if self.is_implicit else self.operator.__matmul__

    @cached_property
    def rates(self) -> Sparse:
        """The weights whose Laplacian is a directed network's matrix."""
        following = self.network.following
        return transition_matrix(following) if self.matrix == "normalized" else following

    def _block(self, number: int) -> Block:
        blocks = self.blocks
        if not self.is_implicit:
            return Block(blocks.diagonal_block(self.operator, number), not self.network.directed)
        members = blocks.members(number)

        def build() -> Sparse:
            return -blocks.diagonal_block(self.network.adjacency, number)

        is_light = self.network.adjacency.nnz <= MOST_ENTRIES_TO_COPY * self.network.node_count
        if members.size < self.network.node_count / 4 or (is_light and self.network.incidence is None):
            return Block(build(), True)
        return ImplicitBlock(members.size, negated_adjacency(self.network, members), build)

    @cached_property
    def scale(self) -> Floats:
        """What undoes the symmetric form of an undirected network's normalised Laplacian."""
        if self.matrix != "normalized" or self.network.directed:
            return np.ones(self.network.node_count)
        strengths = out_strengths(self.network.adjacency)
        return np.sqrt(np.where(strengths > 0, strengths, 1.0))

    def unscaled(self, vector: Numbers) -> Numbers:
        return vector * self.scale

    def residual(self, vector: Numbers, value: complex) -> float:
        vector = vector / np.abs(vector).max()
        error = np.linalg.norm(self.product(vector) - value * vector) / np.linalg.norm(vector)
        return float(error / self.norm) if self.norm else 0.0

    def is_blurred(self, mode: _Mode, vector: Numbers, residual: float) -> bool:
        """Whether another eigenvalue is too near for the residual to pin the vector down."""
        values = self._spectrum()[0]
        gaps = np.abs(np.append(values, values[values.imag > 0].conj()) - mode.value)
        error = residual * self.norm + 1e-16 * self._rate(vector)
        return bool((VECTOR_ERROR * gaps[gaps > tie_tolerance(mode.value, self.norm)] < error).any())

    def is_confirmed(self, mode: _Mode) -> bool:
        """False if the eigenvalue may be an artefact of rounding."""
        if mode.block not in self.solved or not self.network.directed:
            return True
        if mode.block not in self.unconfirmed:
            pairs = self.solved[mode.block]
            self.unconfirmed[mode.block] = unconfirmed(self._block(mode.block), pairs, self.solver)
        return not self.unconfirmed[mode.block][mode.index]

    def _rate(self, vector: Numbers, nodes: Ints | slice = slice(None)) -> float:
        """The size of the diagonal where this vector lies. Rounding errors scale with it."""
        vector = vector / np.abs(vector).max()
        return float(np.linalg.norm(self.diagonal[nodes] * vector) / np.linalg.norm(vector))

    def lowest_modes(self, count: int) -> list[_Mode]:
        per_block = count
        while True:
            self._solve_blocks(per_block)
            modes = list(islice(self._modes(), count))
            # Copies of an eigenvalue that a block must pass over can leave it short of the ones above.
            known_up_to = min(
                (
                    pairs.values[per_block - 1].real
                    for pairs in self.solved.values()
                    if len(pairs) >= per_block
                ),
                default=np.inf,
            )
            needed = modes[-1].value.real if len(modes) == count else np.inf
            if needed <= known_up_to + tie_tolerance(known_up_to, self.norm):
                return modes
            per_block *= 2

    def _solve_blocks(self, count: int) -> None:
        blocks = self.blocks
        floors = np.minimum.reduceat(self.row_sums[blocks.order], blocks.starts[:-1])
        if self.matrix != "adjacency" and not self.network.directed and self.network.edge_count:
            # The zeros are known, and the next eigenvalue is at least 4 w / n² (Mohar 1991).
            lightest = self.network.adjacency.data.min() / self.scale.max() ** 2
            floors = 4 * lightest / blocks.sizes.astype(float) ** 2
        lowest = self._distinct(self.diagonal[blocks.sizes[blocks.of_node] == 1], count)
        for block in np.argsort(-blocks.sizes, kind="stable")[: np.count_nonzero(blocks.sizes > 1)]:
            # Each distinct eigenvalue gives an axis, so a block that lies above `count` of them gives none.
            if lowest.size == count and floors[block] > lowest[-1] + tie_tolerance(lowest[-1], self.norm):
                continue
            self.solved[block] = pairs = self._lowest_of(block, count)
            lowest = self._distinct(np.concatenate([lowest, pairs.values.real]), count)

    def _lowest_of(self, number: int, count: int) -> Eigenpairs:
        block, members = self._block(number), self.blocks.members(number)
        has_null = self.matrix != "adjacency" and self.closed[number]
        margin = NEAR * block.norm
        if has_null and self.network.directed and count == 1:
            margin = max(margin, SLOW * float(np.median(block.diagonal)))
        pairs = lowest_of_block(block, count, self.solver, margin)
        if has_null and self.network.directed:
            pairs = _with_null(
                pairs, self._null_vector(block, number, pairs), np.ones(block.size), block.norm
            )
        elif has_null:
            pairs = _with_null(pairs, self.scale[members], self.scale[members], block.norm)
        return pairs

    def _null_vector(self, block: Block, number: int, pairs: Eigenpairs) -> Floats:
        """Of a closed group: the eigensolver's, unless weak links make that unreliable."""
        null = np.abs(pairs.vectors[:, 0])
        gap = np.abs(pairs.values[1:]).min(initial=np.inf)
        is_slow = gap < max(
            SLOW * self._rate(null, self.blocks.members(number)), 1e7 * np.linalg.norm(block.product(null))
        )
        # Behind a weak link, entries can be far below an eigensolver's rounding noise.
        has_weak_link = (
            block.size <= LARGEST_CHEAP_ELIMINATION
            and (np.abs(block.matrix.data) < SLOW * block.diagonal[block.matrix.indices]).any()
        )
        if not (is_slow or has_weak_link):
            return null
        return stationary(self.blocks.diagonal_block(self.rates, number))

    def _distinct(self, values: Floats, count: int) -> Floats:
        values = np.unique(values)
        return values[np.diff(values, prepend=-np.inf) > tie_tolerance(values, self.norm)][:count]

    def _spectrum(self) -> tuple[Numbers, Ints, Ints]:
        """The eigenvalues that are known, with the block of each and its place in that block."""
        singles = np.flatnonzero(self.blocks.sizes == 1)
        counts = [len(pairs) for pairs in self.solved.values()]
        single_values = self.diagonal[self.blocks.order[self.blocks.starts[singles]]]
        values = np.concatenate([single_values, *(pairs.values for pairs in self.solved.values())])
        owners = np.concatenate([singles, np.repeat(list(self.solved), counts)]).astype(int)
        indices = np.concatenate([np.zeros_like(singles), *map(np.arange, counts)])
        return values, owners, indices

    def _modes(self) -> Iterator[_Mode]:
        """The eigenpairs that give axes, in order."""
        values, owners, indices = self._spectrum()
        left = ascending(values, self.norm)
        while left.size:
            value = values[left[0]]
            same = np.abs(values[left] - value) <= tie_tolerance(value, self.norm)
            sharing = left[same]
            is_null = self.matrix != "adjacency" and left.size == values.size
            if is_null:
                yield _Mode(0, -1, 0, False)  # the influence stands for all the null directions
                sharing = sharing[(indices[sharing] > 0) | ~self.closed[owners[sharing]]]
            elif self.network.directed and sharing.size > 1:
                sharing = sharing[~self.blocks.reach_another(owners[sharing])]
            left = left[~same]
            for entry in sorted(
                sharing, key=lambda entry: (*self._precedence(int(owners[entry])), indices[entry])
            ):
                found = values[entry] if values[entry].imag else values[entry].real
                yield _Mode(found, owners[entry], indices[entry], is_null or sharing.size > 1)

    def _precedence(self, block: int) -> tuple[int, int]:
        """Larger blocks first, and then by label, which is the nodes' order."""
        members = self.blocks.members(block)
        return -members.size, int(members[0])

    def eigenvector(self, mode: _Mode) -> Numbers:
        vector = np.zeros(self.network.node_count, dtype=type(mode.value))
        inside = self.solved[mode.block].vectors[:, mode.index] if mode.block in self.solved else np.ones(1)
        vector[self.blocks.members(mode.block)] = inside if mode.value.imag else oriented(inside).real
        if not self.closed[mode.block]:
            if self.matrix != "adjacency" and abs(mode.value) <= tie_tolerance(0, self.norm):
                raise np.linalg.LinAlgError("The closed groups downstream have the same eigenvalue.")
            downstream = self.blocks.downstream(mode.block)
            rows = self.operator[downstream]
            shifted = rows[:, downstream] - mode.value * sparse.eye_array(downstream.size)
            vector[downstream] = solve(shifted, -(rows @ vector))
        return vector

    def influence(self) -> Floats:
        """The closed groups' null vectors, each weighted by how many nodes end up following that group."""
        blocks = self.blocks
        followers = np.ones(self.network.node_count)
        null = self.scale**2
        if self.network.directed:
            for block, pairs in self.solved.items():
                null[blocks.members(block)] = np.abs(pairs.vectors[:, 0])
            passing = np.flatnonzero(~self.closed[blocks.of_node])
            if passing.size and self.closed.sum() > 1:
                followers += arrivals(self.rates, passing)
            followers[passing] = 0
        share = np.bincount(blocks.of_node, followers) / np.bincount(blocks.of_node, null)
        return share[blocks.of_node] * null / self.scale


def _with_null(pairs: Eigenpairs, null: Floats, left_null: Floats, norm: float) -> Eigenpairs:
    """A closed group's pairs with its exact null vector first, and none of it in the other vectors.

    An eigensolver mixes it with any mode that is nearly as slow.
    """
    null = null / np.linalg.norm(null)
    zeros = max(1, np.count_nonzero(np.abs(pairs.values - pairs.values[0]) <= tie_tolerance(0, norm)))
    others = np.delete(pairs.vectors, np.abs(null @ pairs.vectors[:, :zeros]).argmax(), axis=1)
    others -= np.outer(null, left_null @ others / (left_null @ null))
    vectors = np.column_stack([null, others / np.linalg.norm(others, axis=0)])
    values = np.where(pairs.values.real > 0, pairs.values, 0)  # negative only by rounding
    return Eigenpairs(np.append(0, values[1:]), vectors)


def _connections(network: Network) -> Sparse:
    """A graph with the network's strong components. A streamline joins its voxels as well by a chain."""
    if (incidence := network.incidence) is None:
        return network.following
    return chained(incidence.indices, entry_rows(incidence), network.node_count, both_ways=True)


def _operator(network: Network, matrix: Matrix) -> Sparse:
    following = network.following
    if matrix == "adjacency":
        chosen = sparse.csr_array((-following.data, following.indices, following.indptr), following.shape)
    elif matrix == "laplacian":
        chosen = laplacian(following)
    else:
        chosen = (
            laplacian(transition_matrix(following)) if network.directed else normalized_laplacian(following)
        )
    return chosen.T.tocsr() if network.directed else chosen
