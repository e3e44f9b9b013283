"""Voxel graphs: two voxels are linked by the number of streamlines that pass through both."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from analysis.anatomy.voxel_grids import MOST_GRID_VOXELS, grid_around
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.errors import UserError
from analysis.core.limits import MAX_EDGES, check_size
from analysis.core.network import Network, VoxelGrid
from analysis.core.progress import report
from analysis.core.text import counted

MOST_SAMPLES = 10**9
SAMPLES_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Streamlines:
    """`points` in millimetres (RAS+), one streamline after another. `counts` says how many each has."""

    points: Floats
    counts: Ints


@dataclass(frozen=True, eq=False)
class Visits:
    """`incidence[s, v]` is 1 where streamline s passes through the voxel whose index is `voxels[v]`."""

    incidence: Sparse
    voxels: Ints
    grid: VoxelGrid

    def of_streamlines(self, rows: Any) -> "Visits":
        incidence = self.incidence[rows]
        visited = np.flatnonzero(np.bincount(incidence.indices, minlength=len(self.voxels)))
        return Visits(incidence[:, visited], self.voxels[visited], self.grid)


def visits(streamlines: Streamlines, side: float) -> Visits:
    """Voxel centres lie at whole multiples of `side`, so scans in one space share their voxels."""
    counts = streamlines.counts[streamlines.counts > 0]
    points = streamlines.points
    if not counts.size:
        raise UserError("There are no streamlines.")
    if not np.isfinite(points).all():
        raise UserError("Some points of the streamlines are not finite numbers.")
    grid = grid_around(points, np.full(3, side))
    corner = np.array(grid.affine)[:3, 3]
    starts = np.concatenate([[0], np.cumsum(counts)])
    steps = np.diff(points, axis=0, append=points[-1:])
    steps[starts[1:] - 1] = 0
    samples = np.ceil(np.sqrt(np.einsum("ij,ij->i", steps, steps)) / (side / 2)).clip(min=1).astype(np.int64)
    before = np.concatenate([[0], np.cumsum(np.add.reduceat(samples, starts[:-1]))])
    if before[-1] > MOST_SAMPLES:
        raise UserError(
            f"Tracing these streamlines through {side:g} mm voxels takes {before[-1]:,} steps, past the "
            f"limit of {MOST_SAMPLES:,}. Choose larger voxels, or fewer streamlines."
        )
    cuts = np.unique([*np.searchsorted(before, np.arange(0, before[-1], SAMPLES_AT_ONCE)), counts.size])
    cells, lengths = [], []
    for first, last in pairwise(cuts):
        report("Tracing the streamlines through the voxels", first / counts.size)
        part = slice(starts[first], starts[last])
        cell = _cells((points[part] - corner) / side, steps[part] / side, samples[part], grid.shape)
        rows = before[first : last + 1] - before[first]
        passed = sparse.csr_array((np.ones(cell.size, bool), cell, rows), (last - first, MOST_GRID_VOXELS))
        passed.sum_duplicates()
        cells.append(passed.indices.astype(np.int32))
        lengths.append(np.diff(passed.indptr))
    visited = np.concatenate(cells)
    distinct = np.unique(visited)
    check_size(distinct.size)
    columns = np.searchsorted(distinct, visited).astype(np.int32)
    rows = np.concatenate([[0], *lengths]).cumsum().astype(np.int32)
    incidence = sparse.csr_array((np.ones(columns.size), columns, rows), (counts.size, distinct.size))
    return Visits(incidence, np.column_stack(np.unravel_index(distinct, grid.shape)), grid)


def _cells(points: Floats, steps: Floats, samples: Ints, shape: tuple[int, ...]) -> Ints:
    """The flat index of the voxel at each of `samples` even places along each step."""
    share = (np.arange(samples.sum()) - np.repeat(samples.cumsum() - samples, samples)) / samples.repeat(
        samples
    )
    cell = np.zeros(share.size, dtype=np.int64)
    for axis, size in enumerate(shape):
        place = points[:, axis].repeat(samples) + share * steps[:, axis].repeat(samples)
        cell = cell * size + (place + 0.5).astype(np.int64)
    return cell


def voxel_graph(found: Visits, notes: Iterable[str] = (), **details: Any) -> Network:
    """A = BᵀB without its diagonal. Each voxel is named by its centre, in millimetres."""
    linking = np.diff(found.incidence.indptr) > 1
    if not linking.any():
        raise UserError("No streamline leaves its first voxel, so there are no edges. Choose smaller voxels.")
    if not linking.all():
        notes = (*notes, f"Left out {counted((~linking).sum(), 'streamline')} that stay within one voxel.")
        found = found.of_streamlines(np.flatnonzero(linking))
    report("Linking the voxels")
    incidence = found.incidence
    by_voxel = incidence.T.tocsr()
    sample = by_voxel[:: 1 + by_voxel.shape[0] // 1000]
    expected = (sample @ incidence).nnz * by_voxel.shape[0] // (2 * sample.shape[0])
    if expected > MAX_EDGES:
        raise UserError(
            f"These streamlines make about {expected:,} edges, past the limit of {MAX_EDGES:,}. "
            "Choose larger voxels, or fewer streamlines."
        )
    # Valid by construction, and changed in place: `Network.from_matrix` would hold three copies to check it.
    adjacency = by_voxel @ incidence
    adjacency.sort_indices()
    adjacency.setdiag(0)
    adjacency.eliminate_zeros()
    centres = [
        found.grid.affine[axis][3] + found.grid.affine[axis][axis] * np.arange(size)
        for axis, size in enumerate(found.grid.shape)
    ]
    positions = np.column_stack([along[index] for along, index in zip(centres, found.voxels.T, strict=True)])
    x, y, z = (
        np.array([f"{round(centre, 6) + 0:g}" for centre in along], dtype=object)[index]
        for along, index in zip(centres, found.voxels.T, strict=True)
    )
    labels = tuple(map("({}, {}, {})".format, x, y, z))
    fields = {"positions": positions, "grid": found.grid, "incidence": incidence, "notes": tuple(notes)}
    return Network(adjacency, labels, False, **fields | details)
