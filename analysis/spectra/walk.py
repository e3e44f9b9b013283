"""The teleporting random walk of the SPARK toolbox. Its matrix is dense, so it is applied as an operator."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import linalg

from analysis.arrays import Bools, Floats, Sparse
from analysis.spectra.extremes import largest_symmetric, lowest_on_mesh, slowest_mode_on_mesh, spectral_radius
from analysis.spectra.krylov import NoConvergence
from analysis.spectra.laplacians import rescaled, transition_matrix
from analysis.spectra.lowest import Solver
from analysis.spectra.products import product_with
from analysis.spectra.structure import Blocks, period, reachable


@dataclass(frozen=True)
class Fiedler:
    """The second smallest eigenvalue of the symmetric part of the Diplacian, and its unit vector."""

    value: float
    vector: Floats
    repeated: bool

    @property
    def in_a(self) -> Bools:
        """Side A of the minimum cut. An entry that is zero but for rounding goes to side B."""
        return self.vector > 1e-11 * self.vector.max()


@dataclass(frozen=True, eq=False)
class Walk:
    """P = α(D⁺A + a1ᵀ/n) + (1 − α)11ᵀ/n, where a marks the nodes with no out-edge."""

    adjacency: Sparse
    alpha: float
    solver: Solver = "auto"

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
    def stationary(self) -> Floats:
        """π, with π·P = π. Jumps land uniformly, so π is proportional to (I − αD⁺A)⁻ᵀ1."""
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
        root = np.sqrt(self.stationary)
        scaled = rescaled(self.along_edges, self.alpha / 2 * root, 1 / root)
        links = (scaled + scaled.T).tocsr()
        along_links = product_with(links)
        # The jumps add a term of rank two. One more sends √π, the first eigenvector, to the far end.
        left = np.column_stack([root * self.jump / 2, 1 / root / 2, -2 * root])
        right = np.vstack([1 / root, root * self.jump, root])

        def lowered(x: Floats) -> Floats:
            return along_links(x) + left @ (right @ x)

        if self.solver != "dense":
            with suppress(NoConvergence):
                return Fiedler(*lowest_on_mesh(lambda x: x - lowered(x), links, root))
        value, vector, repeated = largest_symmetric(lambda x: x + lowered(x), self.size, self.solver)
        return Fiedler(2 - value, vector, repeated)

    @cached_property
    def second_modulus(self) -> float:
        """|λ₂(P)|: α times that of the walk without teleporting, taken one strong component at a time."""
        # A dangling node jumps anywhere, so all the nodes that reach one form a single component.
        jumpers = reachable(self._against_edges, np.flatnonzero(self.dangling))
        if jumpers.all():
            return self.alpha * self._radius(self.along_edges, self.dangling, closed=True)
        rest = self.along_edges[~jumpers][:, ~jumpers] if jumpers.any() else self.along_edges
        blocks = Blocks.of(rest)
        closed = np.flatnonzero(blocks.closed)
        if closed.size > 1 or period(blocks.diagonal_block(rest, int(closed[0]))) > 1:
            return self.alpha
        radii = [
            self._radius(blocks.diagonal_block(rest, block), None, closed=blocks.closed[block])
            for block in np.flatnonzero(blocks.sizes > 1).tolist()
        ]
        if jumpers.any():
            radii.append(self._radius(self.along_edges[jumpers][:, jumpers], self.dangling[jumpers], False))
        return self.alpha * max(radii)

    def _radius(self, block: Sparse, dangling: Bools | None, closed: bool) -> float:
        """The largest modulus among a component's eigenvalues, without the 1 that a closed one has."""
        jumps = dangling is not None and dangling.any()
        if not jumps and self.solver != "dense":
            with suppress(NoConvergence):
                return slowest_mode_on_mesh(block, closed)
        product = product_with(block)

        def apply(x: Floats) -> Floats:
            moved = product(x)
            if jumps:
                moved[dangling] = x.sum(axis=0) / self.size
            if closed:
                moved -= moved.sum(axis=0) / len(moved)
            return moved

        return spectral_radius(apply, block.shape[0], self.solver)
