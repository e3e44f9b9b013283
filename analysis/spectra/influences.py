"""The influence in each of many small networks, such as a recording's frames, from one factorisation."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy import sparse

from analysis.core.arrays import Bools, Floats, Sparse
from analysis.core.network import Network
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.laplacians import laplacian, transition_matrix
from analysis.spectra.linear import factorise
from analysis.spectra.structure import Blocks

ACCURACY = 1e-10
SWEEPS = 10


def influences(networks: Sequence[Sparse]) -> list[Floats]:
    """For each matrix of who follows whom, the limit of 1ᵀexp(−Lt)/n: the first of `eigenvector_axes`.

    That solver takes any network whose weak links spoil the quick way.
    """
    sizes = [links.shape[0] for links in networks]
    found, is_sound = _anchored(sparse.block_diag(networks, format="csr"))
    parts = (np.split(values, np.cumsum(sizes)[:-1]) for values in (found, is_sound))
    return [
        own / max(own.size, 1)
        if sound.all()
        else eigenvector_axes(Network.from_matrix(links, directed=True), "laplacian", 1).influence
        for links, own, sound in zip(networks, *parts, strict=True)
    ]


def _anchored(links: Sparse) -> tuple[Floats, Bools]:
    """How many nodes' worth of say each has, and where that is accurate.

    With one anchor taken out of each closed group, L can be inverted. Walkers from every node then give
    each group's followers, and walkers from the anchors the shares within the groups.
    """
    blocks, size = Blocks.of(links), links.shape[0]
    group, crowd, forward = blocks.of_node, np.ones(size), transition_matrix(links).T
    for _ in range(SWEEPS):  # the busier an anchor, the fewer digits are lost in reaching it
        crowd = crowd + forward @ crowd
    order = np.lexsort((-crowd, group))
    is_anchor = np.zeros(size, dtype=bool)
    is_anchor[order[np.searchsorted(group[order], np.flatnonzero(blocks.closed))]] = True
    free, shares, followers, is_sound = ~is_anchor, is_anchor * 1.0, is_anchor * 1.0, is_anchor.copy()
    if free.any():
        with suppress(np.linalg.LinAlgError):
            factors, exits = factorise(laplacian(links)[free][:, free]), links[free][:, is_anchor]
            is_sound[free] = np.abs(factors.solve(exits.sum(axis=1)) - 1) <= ACCURACY
            followers[is_anchor] += factors.solve(np.ones(exits.shape[0]), "T") @ exits
            shares[free] = factors.solve((shares @ links)[free], "T")
    shares[~blocks.closed[group]] = 0
    totals = np.bincount(group, shares)
    return shares * (np.bincount(group, followers) / np.where(totals > 0, totals, 1))[group], is_sound
