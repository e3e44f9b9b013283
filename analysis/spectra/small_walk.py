"""The same walk on a small array, for null networks: a sparse matrix costs more to set up than to solve."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from scipy import sparse

from analysis.core.arrays import Bools, Floats
from analysis.spectra.fiedler import Fiedler, SymmetricDiplacian
from analysis.spectra.laplacians import reciprocal
from analysis.spectra.modulus import AGREEMENT
from analysis.spectra.walk import Walk


class SmallWalk(Walk):
    """`adjacency` is a NumPy array, in label order."""

    @cached_property
    def along_edges(self) -> Floats:
        return self.adjacency * reciprocal(self.adjacency.sum(axis=1))[:, None]

    @cached_property
    def dangling(self) -> Bools:
        return ~self.adjacency.any(axis=1)

    @cached_property
    def stationary(self) -> Floats:
        visits = np.linalg.solve(np.eye(self.size) - self.alpha * self.along_edges.T, np.ones(self.size))
        return visits / visits.sum()

    @cached_property
    def fiedler(self) -> Fiedler:
        root = np.sqrt(self.stationary)
        scaled = self.along_edges * np.outer(self.alpha / 2 * root, 1 / root)
        return SymmetricDiplacian(scaled + scaled.T, root, self.jump).fiedler("dense")

    @cached_property
    def second_modulus(self) -> float:
        """Steps between strong components change no eigenvalue, but can make one defective. So they go."""
        steps = self.along_edges + self.dangling[:, None] / self.size
        reach = np.sign(steps + np.eye(self.size))
        for _ in range(self.size.bit_length()):
            reach = np.sign(reach @ reach)
        steps *= reach * reach.T
        with suppress(np.linalg.LinAlgError):
            first, second = np.sort(np.abs(np.linalg.eigvals([steps, steps.T])))[:, -2]
            if abs(first - second) <= 1e-5 * AGREEMENT and 1e-3 < first < 1 - AGREEMENT:
                return float(self.alpha * first)
        return Walk(sparse.csr_array(self.adjacency), self.alpha).second_modulus
