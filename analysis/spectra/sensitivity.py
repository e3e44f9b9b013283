"""Eigenvalues that a small residual does not vouch for.

A steady drift makes a matrix so far from normal that rounding alone moves its eigenvalues. On a path of 110
nodes with weights 1 forward and 0.3 back, a dense solver gives 0.163 + 0.009i for a true 0.205.
"""

import numpy as np

from analysis.core.arrays import Bools
from analysis.core.errors import UserError
from analysis.spectra.block import Block
from analysis.spectra.dense import Eigenpairs, tie_tolerance
from analysis.spectra.lowest import Solver, lowest_of_block


def unconfirmed(block: Block, pairs: Eigenpairs, solver: Solver) -> Bools:
    """Where a block looks far from normal: the pairs whose eigenvalue its transpose does not give too."""
    if block.symmetric or not _looks_far_from_normal(pairs):
        return np.zeros(len(pairs), dtype=bool)
    try:
        again = lowest_of_block(Block(block.matrix.T.tocsr(), False), len(pairs), solver).values
    except UserError:
        return np.ones(len(pairs), dtype=bool)
    differences = np.abs(pairs.values[:, None] - again).min(axis=1)
    return differences > 100 * tie_tolerance(pairs.values, block.norm)


def _looks_far_from_normal(pairs: Eigenpairs) -> bool:
    """A drift piles the first eigenvector up at one end, and makes the others nearly parallel."""
    first = np.abs(pairs.vectors[:, 0])
    vectors = np.hstack([pairs.vectors, pairs.vectors[:, pairs.values.imag > 0].conj()])
    least_spread = np.linalg.eigvalsh(vectors.conj().T @ vectors)[0]
    return bool(np.median(first) < 1e-6 * first.max() or least_spread < 1e-3)
