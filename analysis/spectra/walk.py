"""The teleporting random walk of the SPARK toolbox. Its matrix is dense, so it is applied as an operator."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import linalg

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.threads import one_blas_thread
from analysis.spectra.fiedler import Fiedler, SymmetricDiplacian
from analysis.spectra.krylov import Operator
from analysis.spectra.laplacians import rescaled, transition_matrix
from analysis.spectra.lowest import Solver
from analysis.spectra.modulus import second_modulus, spectral_radius, without_constant
from analysis.spectra.perron import BlockLaplacian
from analysis.spectra.products import product_with
from analysis.spectra.structure import Blocks, period, reachable


@dataclass(frozen=True, eq=False)
class Walk:
    """P = α(D⁺A + a1ᵀ/n) + (1 − α)11ᵀ/n, where a marks the nodes with no out-edge.

    With `ranks`, everything is solved with the nodes in that order, so that no sign, tie or rounding error
    depends on the order of the rows.
    """

    adjacency: Sparse
    alpha: float
    solver: Solver = "auto"
    ranks: Ints | None = None

    @cached_property
    def _sorted(self) -> "Walk | None":
        """The same walk in the order of `ranks`, unless it is in that order already."""
        if self.ranks is None or (np.diff(self.ranks) > 0).all():
            return None
        order = np.argsort(self.ranks)
        return Walk(self.adjacency[order][:, order].sorted_indices(), self.alpha, self.solver)

    @property
    def size(self) -> int:
        return int(self.adjacency.shape[0])

    @cached_property
    def along_edges(self) -> Sparse:
        """D⁺A."""
        return transition_matrix(self.adjacency)

    @cached_property
    def _against_edges(self) -> Sparse:
        return self.along_edges.T.tocsr()

    @cached_property
    def dangling(self) -> Bools:
        return np.diff(self.adjacency.indptr) == 0

    @cached_property
    def jump(self) -> Floats:
        """The chance of jumping from each node to any one given node."""
        return (self.alpha * self.dangling + 1 - self.alpha) / self.size

    def expect(self, values: Floats) -> Floats:
        """P·values: what a walker at each node can expect after one step. Takes a vector or columns."""
        return self.alpha * (self.along_edges @ values) + np.multiply.outer(self.jump, values.sum(axis=0))

    def step(self, distribution: Floats) -> Floats:
        """distribution·P: where the walkers are after one step. Takes a vector or columns."""
        return self.alpha * (self._against_edges @ distribution) + self.jump @ distribution

    @cached_property
    @one_blas_thread()
    def stationary(self) -> Floats:
        """π, with π·P = π. Jumps land uniformly, so π is proportional to (I − αD⁺A)⁻ᵀ1."""
        if self._sorted:
            return self._sorted.stationary[self.ranks]
        ones = np.ones(self.size)
        system = linalg.LinearOperator(
            (self.size, self.size), lambda x: x - self.alpha * (self._against_edges @ x), dtype=float
        )
        with np.errstate(all="ignore"):  # BiCGSTAB can break down
            solved = linalg.bicgstab(system, ones, rtol=1e-14, maxiter=300)[0]
        guess = np.nan_to_num(solved).clip(1, self.size / (1 - self.alpha))
        distribution = guess / guess.sum()
        # Each step shrinks the error by α at least, whatever became of the guess.
        for _ in range(int(np.log(1e-15) / np.log(self.alpha)) + 1):
            previous, distribution = distribution, self.step(distribution)
            if np.abs(distribution - previous).sum() < 1e-14:
                break
        return distribution / distribution.sum()

    def flow(self, sources: Bools, targets: Bools) -> float:
        """Q(X, Y): the chance that a stationary walker steps from X to Y."""
        return float(self.stationary[sources] @ self.expect(targets * 1.0)[sources])

    @cached_property
    def fiedler(self) -> Fiedler:
        """Needs two nodes or more."""
        if self._sorted:
            return replace(self._sorted.fiedler, vector=self._sorted.fiedler.vector[self.ranks])
        root = np.sqrt(self.stationary)
        scaled = rescaled(self.along_edges, self.alpha / 2 * root, 1 / root)
        return SymmetricDiplacian((scaled + scaled.T).tocsr(), root, self.jump).fiedler(self.solver)

    @cached_property
    def second_modulus(self) -> float:
        """|λ₂(P)|: α times that of the walk without teleporting, taken one strong component at a time."""
        if self._sorted:
            return self._sorted.second_modulus
        # A dangling node jumps anywhere, so all the nodes that reach one form a single component.
        jumpers = reachable(self._against_edges, np.flatnonzero(self.dangling))
        if jumpers.all():
            return self.alpha * spectral_radius(
                without_constant(self._among(jumpers)), self.size, self.solver
            )
        blocks = Blocks.of(self.adjacency)
        closed = blocks.closed[blocks.of_node] & ~jumpers
        numbers = np.unique(blocks.of_node[closed])
        links = blocks.diagonal_block(self.adjacency, int(numbers[0]))
        if numbers.size > 1 or period(links) > 1:
            return self.alpha
        radii = [second_modulus(links, self.solver)]
        if jumpers.any():
            radii.append(spectral_radius(self._among(jumpers), int(jumpers.sum()), self.solver))
        # In a component that walkers leave, the largest modulus is that of the real Perron root.
        if (passing := ~closed & ~jumpers & (blocks.sizes[blocks.of_node] > 1)).any():
            rows = self.along_edges[passing]
            radii.append(1 - BlockLaplacian(rows[:, passing]).least(rows @ ~passing))
        return self.alpha * max(radii)

    def _among(self, jumpers: Bools) -> Operator:
        """The product with the walk without teleporting, among the nodes that reach a dangling one."""
        product = product_with(self.along_edges if jumpers.all() else self.along_edges[jumpers][:, jumpers])
        dangling = np.flatnonzero(self.dangling[jumpers])

        def with_jumps(x: Floats) -> Floats:
            moved = product(x)
            moved[dangling] = x.sum(axis=0) / self.size
            return moved

        return with_jumps
