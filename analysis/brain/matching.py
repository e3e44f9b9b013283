"""Matching the community cores of two scans, as in the CDI paper's Methods."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.errors import UserError

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_REACH = 2**20
_STRIDES = np.array([(2 * _REACH) ** 2, 2 * _REACH, 1])
_TOUCHING = np.array(list(product((-1, 0, 1), repeat=3))) @ _STRIDES
"""On a grid, the voxels within √3 sides are the 26 that share a face, an edge or a corner."""

Keys = NDArray[Any]
"""What makes a node the same node in another scan: its label, or a whole number for its voxel."""


def voxel_keys(cells: Ints) -> Ints:
    """One number for each row of three voxel indices."""
    if np.abs(cells).max(initial=0) >= _REACH - 1:
        raise UserError("Some voxels lie over a million voxel sides from the origin. Check the positions.")
    return (cells + _REACH) @ _STRIDES


@dataclass(frozen=True, eq=False)
class Cores:
    """The nodes in the cores of a scan's communities, and each one's community."""

    keys: Keys
    community: Ints

    @cached_property
    def numbers(self) -> Ints:
        """The communities that have a core."""
        return np.unique(self.community)

    @cached_property
    def sizes(self) -> Ints:
        return np.unique(self.community, return_counts=True)[1]

    @cached_property
    def _places(self) -> Ints:
        return np.searchsorted(self.numbers, self.community)

    @cached_property
    def _surroundings(self) -> tuple[Keys, Sparse]:
        """Every node in or beside a core, and which cores those are. Regions have no neighbours."""
        near = self.keys[:, None] + _TOUCHING if self.keys.dtype.kind == "i" else self.keys[:, None]
        keys, rows = np.unique(near.ravel(), return_inverse=True)
        ends = (rows, self._places.repeat(near.shape[1]))
        return keys, sparse.csr_array((np.ones(rows.size, bool), ends), (keys.size, self.numbers.size))

    def share_near(self, other: "Cores") -> Floats:
        """For each of these cores and each of the other's, the share of its nodes in or beside that one."""
        counts = np.zeros((self.numbers.size, other.numbers.size))
        if counts.size:
            keys, cores = other._surroundings
            own, theirs = common_nodes(self.keys, keys)
            hits = cores[theirs].tocoo()
            np.add.at(counts, (self._places[own][hits.row], hits.col), 1)
        return counts / self.sizes[:, None]


def common_nodes(keys: Keys, sorted_keys: Keys) -> tuple[Ints, Ints]:
    """The places, in each, of the nodes that are in both."""
    places = np.searchsorted(sorted_keys, keys).clip(max=sorted_keys.size - 1)
    found = np.flatnonzero(sorted_keys[places] == keys)
    return found, places[found]


def overlaps(first: Cores, second: Cores) -> Floats:
    """One row a core of `first`, one column a core of `second`, taken in the direction that gives more."""
    return np.maximum(first.share_near(second), second.share_near(first).T)


def matches_by_threshold(overlap: Floats) -> list[int]:
    """For each of `THRESHOLDS`, the most one-to-one pairs whose overlap exceeds it."""
    return [_most_pairs(overlap > threshold) for threshold in THRESHOLDS]


def _most_pairs(allowed: Bools) -> int:
    if allowed.sum() == allowed.any(axis=0).sum() == allowed.any(axis=1).sum():
        return int(allowed.sum())  # no two compete, which is the usual case
    return int((csgraph.maximum_bipartite_matching(sparse.csr_array(allowed)) >= 0).sum())


def mean_matches(first: Cores, second: Cores) -> float:
    """The paper's mean number of matching communities."""
    return float(np.mean(matches_by_threshold(overlaps(first, second))))


def best_pairs(overlap: Floats) -> list[tuple[int, int]]:
    """A largest matching at the lowest threshold, as (row, column). Of those, the one that overlaps most."""
    from scipy.optimize import linear_sum_assignment

    allowed = overlap > THRESHOLDS[0]
    rows, columns = linear_sum_assignment(np.where(allowed, overlap + min(overlap.shape), 0), maximize=True)
    return [
        (int(row), int(column)) for row, column in zip(rows, columns, strict=True) if allowed[row, column]
    ]
