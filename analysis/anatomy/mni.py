"""The MNI152 brain mask and T1 template that nilearn ships."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from analysis.anatomy.voxel_grids import voxel_indices
from analysis.core.arrays import Bools, Floats

BRAIN_CORNERS = np.array([[-73.0, -107, -72], [73, 74, 83]])


@dataclass(frozen=True, eq=False)
class BrainMask:
    """`depth` is each voxel's distance in millimetres below the brain's surface, negative outside it."""

    depth: Floats
    affine: Floats

    def depth_at(self, points: Floats) -> Floats:
        index = voxel_indices(self.affine, points.reshape(-1, 3))
        within = index.clip(0, np.array(self.depth.shape) - 1)
        beyond = np.abs(index - within).max(axis=1) * abs(self.affine[0, 0])
        return (self.depth[tuple(within.T)] - beyond).reshape(points.shape[:-1])

    def points(self, voxels: Bools) -> Floats:
        return np.argwhere(voxels) @ self.affine[:3, :3].T + self.affine[:3, 3]


@dataclass(frozen=True, eq=False)
class Template:
    """Grey levels in upright voxels of 1 mm, the first centred on `origin`."""

    values: NDArray[np.uint8]
    origin: Floats

    def plane(self, axis: int, millimetres: float) -> NDArray[np.uint8]:
        """Beyond the template, its empty outermost plane."""
        return self.values.take(round(millimetres - self.origin[axis]), axis, mode="clip")


@cache
def template() -> Template:
    from nilearn.datasets import load_mni152_template

    image = load_mni152_template()
    values = np.asarray(image.dataobj)
    return Template((values * (255 / values.max())).astype(np.uint8), image.affine[:3, 3])


@cache
def brain_mask() -> BrainMask:
    """At 2 mm."""
    from nilearn.datasets import load_mni152_brain_mask
    from scipy.ndimage import binary_fill_holes, distance_transform_edt

    image = load_mni152_brain_mask()
    inside = binary_fill_holes(np.asarray(image.dataobj)[::2, ::2, ::2] > 0)
    depth = 2 * (distance_transform_edt(inside) - distance_transform_edt(~inside))
    return BrainMask(depth, image.affine @ np.diag([2, 2, 2, 1]))
