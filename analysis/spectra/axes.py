"""The left eigenvectors that place a network's nodes in eigenvector space.

With several strong components the matrix is block triangular, and an eigenvalue that blocks share can be
defective: a small residual then proves nothing. So eigenvalues are taken block by block, and each vector is
extended downstream by a solve.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from analysis.arrays import Bools, Floats, Ints, Numbers, Sparse
from analysis.errors import UserError
from analysis.network import Network
from analysis.progress import report
from analysis.spectra.block import RESIDUAL_LIMIT, Block, ImplicitBlock
from analysis.spectra.dense import Eigenpairs, ascending, oriented, tie_tolerance
from analysis.spectra.krylov import Operator
from analysis.spectra.laplacians import laplacian, normalized_laplacian, out_strengths, transition_matrix
from analysis.spectra.linear import solve
from analysis.spectra.lowest import Solver, lowest_of_block
from analysis.spectra.products import negated_adjacency
from analysis.spectra.structure import Blocks, chained, entry_rows
from analysis.text import counted

Matrix: TypeAlias = Literal["laplacian", "normalized", "adjacency"]


@dataclass(frozen=True, eq=False)
class Axes:
    """One column of `coordinates` for each eigenvalue: the real part of its unit left eigenvector.

    `repeated` marks the axes that are not unique. `residuals` are relative to the matrix norm.
    `closed_groups` counts the strong components with no way out. `cut_short` says that the next axis
    failed the residual check.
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
        return len(self.eigenvalues)

    @property
    def influence(self) -> Floats:
        """Axis 1, scaled to sum to 1. For a Laplacian it is each node's share in the final consensus."""
        return self.coordinates[:, 0] / self.coordinates[:, 0].sum()

    def first(self, count: int) -> "Axes":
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
    """Up to `count` axes: by ascending real part for the Laplacians, descending for the adjacency matrix.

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
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        for mode in modes:
            vector = problem.eigenvector(mode) if vectors or matrix == "adjacency" else problem.influence()
            if not (residual := problem.residual(vector, mode.value)) <= RESIDUAL_LIMIT:
                break
            vectors.append(vector)
            residuals.append(residual)
    if not vectors:
        raise UserError(
            "The first eigenvector can't be found accurately in floating point. Try another matrix."
        )
    cut_short, modes = len(vectors) < len(modes), modes[: len(vectors)]
    values = np.array([mode.value for mode in modes], dtype=complex)
    coordinates = np.column_stack([oriented(problem.unscaled(vector)).real for vector in vectors])
    coordinates[:, 0] = coordinates[:, 0].clip(min=0)  # a Perron vector is negative only by rounding
    return Axes(
        matrix,
        0 - values.conj() if matrix == "adjacency" else values,
        coordinates[network.label_ranks],
        np.array([mode.repeated for mode in modes]),
        np.array(residuals),
        int(problem.blocks.closed.sum()) if network.directed else problem.blocks.count,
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
        self.solved: dict[int, Eigenpairs] = {}

    @cached_property
    def operator(self) -> Sparse:
        return _operator(self.network, self.matrix)

    @cached_property
    def product(self) -> Operator:
        return negated_adjacency(self.network) if self.is_implicit else self.operator.__matmul__

    def _block(self, number: int) -> Block:
        blocks = self.blocks
        if not self.is_implicit:
            return Block(blocks.diagonal_block(self.operator, number), not self.network.directed)
        members = blocks.members(number)

        def build() -> Sparse:
            return -blocks.diagonal_block(self.network.adjacency, number)

        if members.size < self.network.node_count / 4:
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

    def lowest_modes(self, count: int) -> list[_Mode]:
        per_block = count
        while True:
            self._solve_blocks(per_block)
            modes = list(islice(self._modes(), count))
            # Copies of an eigenvalue that a block must pass over can leave it short of the ones above.
            known_up_to = min(
                (pairs.values[-1].real for pairs in self.solved.values() if len(pairs) >= per_block),
                default=np.inf,
            )
            needed = modes[-1].value.real if len(modes) == count else np.inf
            if needed <= known_up_to + tie_tolerance(known_up_to, self.norm):
                return modes
            per_block *= 2

    def _solve_blocks(self, count: int) -> None:
        blocks = self.blocks
        floors = np.minimum.reduceat(self.row_sums[blocks.order], blocks.starts[:-1])
        lowest = self._distinct(self.diagonal[blocks.sizes[blocks.of_node] == 1], count)
        for block in np.argsort(-blocks.sizes, kind="stable")[: np.count_nonzero(blocks.sizes > 1)]:
            # Each distinct eigenvalue gives an axis, so a block that lies above `count` of them gives none.
            if lowest.size == count and floors[block] > lowest[-1] + tie_tolerance(lowest[-1], self.norm):
                continue
            pairs = lowest_of_block(self._block(block), count, self.solver)
            if self.matrix != "adjacency" and (not self.network.directed or blocks.closed[block]):
                pairs.values[0] = 0
            self.solved[block] = pairs
            lowest = self._distinct(np.concatenate([lowest, pairs.values.real]), count)

    def _distinct(self, values: Floats, count: int) -> Floats:
        values = np.unique(values)
        return values[np.diff(values, prepend=-np.inf) > tie_tolerance(values, self.norm)][:count]

    def _modes(self) -> Iterator[_Mode]:
        """The eigenpairs that give axes, in order."""
        singles = np.flatnonzero(self.blocks.sizes == 1)
        counts = [len(pairs) for pairs in self.solved.values()]
        single_values = self.diagonal[self.blocks.order[self.blocks.starts[singles]]]
        values = np.concatenate([single_values, *(pairs.values for pairs in self.solved.values())])
        owners = np.concatenate([singles, np.repeat(list(self.solved), counts)]).astype(int)
        indices = np.concatenate([np.zeros_like(singles), *map(np.arange, counts)])
        left = ascending(values, self.norm)
        while left.size:
            value = values[left[0]]
            same = np.abs(values[left] - value) <= tie_tolerance(value, self.norm)
            sharing = left[same]
            if self.matrix != "adjacency" and left.size == values.size:
                yield _Mode(0, -1, 0, False)  # the influence stands for all the null directions
                sharing = sharing[indices[sharing] > 0]
            elif self.network.directed and sharing.size > 1:
                sharing = sharing[~self.blocks.reach_another(owners[sharing])]
            left = left[~same]
            for entry in sorted(
                sharing, key=lambda entry: (*self._precedence(owners[entry]), indices[entry])
            ):
                found = values[entry] if values[entry].imag else values[entry].real
                yield _Mode(found, owners[entry], indices[entry], sharing.size > 1)

    def _precedence(self, block: int) -> tuple[int, int]:
        """Larger blocks first, and then by label, which is the nodes' order."""
        members = self.blocks.members(block)
        return -members.size, int(members[0])

    def eigenvector(self, mode: _Mode) -> Numbers:
        vector = np.zeros(self.network.node_count, dtype=type(mode.value))
        inside = self.solved[mode.block].vectors[:, mode.index] if mode.block in self.solved else np.ones(1)
        vector[self.blocks.members(mode.block)] = inside if mode.value.imag else oriented(inside).real
        if self.network.directed and not self.blocks.closed[mode.block]:
            downstream = self.blocks.downstream(mode.block)
            vector[downstream] = self._solve_on(downstream, mode.value, -(self.operator @ vector)[downstream])
        return vector

    def influence(self) -> Floats:
        """The closed groups' null vectors, each weighted by how many nodes end up following that group."""
        blocks = self.blocks
        followers = np.ones(self.network.node_count)
        null = self.scale**2
        if self.network.directed:
            for block, pairs in self.solved.items():
                null[blocks.members(block)] = np.abs(pairs.vectors[:, 0])
            passing = np.flatnonzero(~blocks.closed[blocks.of_node])
            if passing.size and blocks.closed.sum() > 1:
                time_spent = np.zeros_like(followers)
                time_spent[passing] = self._solve_on(passing, 0.0, followers[passing])
                followers -= self.operator @ time_spent
            followers[passing] = 0
        share = np.bincount(blocks.of_node, followers) / np.bincount(blocks.of_node, null)
        return share[blocks.of_node] * null / self.scale

    def _solve_on(self, nodes: Ints, shift: complex, right_side: Numbers) -> Numbers:
        return solve(self.operator[nodes][:, nodes] - shift * sparse.eye_array(nodes.size), right_side)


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
