"""Spokes: the nodes that lead outwards, along their own direction, to one tip of eigenvector space."""

import numpy as np

from analysis.communities.modularity import row_argmax
from analysis.communities.rising import TIE
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.spectra.structure import entry_rows, keep_entries


def spokes(ties: Sparse, coordinates: Floats, products: Floats) -> Ints:
    """Each node's spoke, from 0. `products` has eᵢ·eⱼ for each entry of `ties`.

    A tie rises if eᵢ·eⱼ > sᵢ², and a node with no rising tie is a tip. Any other joins, of the tips that its
    rising neighbours joined, the one that it points towards most.
    """
    squares = np.einsum("ij,ij->i", coordinates, coordinates)
    rising = keep_entries(ties, products > np.repeat(squares * (1 + TIE), np.diff(ties.indptr)))
    falling, waiting = rising.T.tocsr(), np.diff(rising.indptr)
    tips = np.flatnonzero(waiting == 0)
    directions = coordinates[tips] / np.sqrt(squares[tips, None]).clip(min=1e-300)
    spoke = np.zeros(squares.size, dtype=np.int64)
    spoke[tips], settled = np.arange(tips.size), tips
    # A rising tie leads further from the origin, so there is no cycle, and the nodes settle in waves.
    while True:
        below, counts = np.unique(falling[settled].indices, return_counts=True)
        waiting[below] -= counts
        if not (settled := below[waiting[below] == 0]).size:
            return spoke
        ways = rising[settled]
        offered = spoke[ways.indices]
        projections = np.einsum("ij,ij->i", coordinates[settled][entry_rows(ways)], directions[offered])
        spoke[settled] = offered[row_argmax(ways, projections)]
