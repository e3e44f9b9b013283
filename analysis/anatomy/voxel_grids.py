"""Voxel grids: making one, recognising one in a network's positions, and finding a point's voxel."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, VoxelGrid

MOST_GRID_VOXELS = 2**30
LARGEST_GUESSED_SIDE_MM = 8


def grid_around(points: Floats, sides: Floats, through: Floats | float = 0.0) -> VoxelGrid:
    """An upright grid that holds the points with a voxel to spare, and has a voxel centred on `through`."""
    low, high = (np.floor((end - through) / sides + 0.5) for end in (points.min(axis=0), points.max(axis=0)))
    shape = high - low + 3
    if shape.prod() > MOST_GRID_VOXELS:
        raise UserError(
            f"The points span {np.ptp(points, axis=0).max():,.0f} mm, too far for voxels of {sides.min():g} "
            "mm. Check that the coordinates are in millimetres, or choose larger voxels."
        )
    affine = np.diag([*sides, 1.0])
    affine[:3, 3] = through + (low - 1) * sides
    return VoxelGrid(tuple(map(int, shape)), tuple(map(tuple, affine.tolist())))


def grid_of(network: Network) -> VoxelGrid | None:
    """The network's grid or, if its nodes are mostly touching cells of an upright lattice, that lattice."""
    points = network.positions
    if points is None or points.shape[1] != 3 or not np.isfinite(points).all():
        return None
    if network.grid:
        return network.grid
    gaps = [np.diff(np.unique(along.round(3))) for along in points.T]
    sides = np.array([_typical_gap(gap) for gap in gaps])
    if sides.min() > LARGEST_GUESSED_SIDE_MM:  # regions at round coordinates, or a single point
        return None
    for steps in (np.full(3, sides.min()), np.where(np.isinf(sides), sides.min(), sides)):
        cells = (points - points[0]) / steps
        if (
            np.abs(cells - cells.round()).max() < 0.05
            and np.prod(np.ptp(cells, axis=0) + 4) < MOST_GRID_VOXELS
        ):
            nearest = KDTree(cells.round()).query(cells.round(), k=2)[0][:, 1]
            if nearest.min() > 0 and np.median(nearest) < 2:
                return grid_around(points, steps, points[0])
    return None


def _typical_gap(gaps: Floats) -> float:
    """The smallest gap, averaged over its copies so that rounding in a file does not add up."""
    return float(gaps[gaps < 1.1 * gaps.min()].mean().round(5)) if gaps.size else np.inf


def voxel_sides(grid: VoxelGrid) -> Floats:
    return np.linalg.norm(np.array(grid.affine)[:3, :3], axis=0)


def voxel_indices(affine: Any, positions: Floats) -> Ints:
    """The index of the voxel at each position."""
    inverse = np.linalg.inv(np.array(affine))
    return np.floor(positions @ inverse[:3, :3].T + inverse[:3, 3] + 0.5).astype(np.int64)
