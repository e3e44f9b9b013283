"""What a brain is drawn inside: the template cortex in MNI space, and otherwise the data's own outline."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from analysis.anatomy.mni import brain_mask
from analysis.core.arrays import Floats, Ints

PLANES = {"Sagittal": (1, 2), "Coronal": (0, 2), "Axial": (0, 1)}
"""The two axes that each view keeps."""
OUTLINES = {"mni": "MNI cortex", "own": "The data's own"}
MARGIN_MM = 6
MOST_POINTS = 100_000


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A surface of `triangles` among `vertices`, and a closed outline for each of `PLANES`."""

    is_mni: bool
    vertices: Floats
    triangles: Ints
    outlines: tuple[Floats, ...]


def anatomy_for(positions: Floats, outline: str | None = None) -> Anatomy:
    """`outline` is one of `OUTLINES`, or None to go by `fits_mni`."""
    points = positions[np.isfinite(positions).all(axis=1)]
    points = points[:: 1 + len(points) // MOST_POINTS]
    if outline == "mni" or (outline is None and fits_mni(points)):
        return _template()
    corners, faces = _hull(points)
    flat = [points[:, plane] for plane in PLANES.values()]
    rings = [view[_hull(view)[0]] for view in flat]
    outlines = tuple(np.vstack([ring, ring[:1]]) for ring in rings)
    return Anatomy(False, points[corners], np.searchsorted(corners, faces), outlines)


def fits_mni(points: Floats) -> bool:
    """Files don't say what space they are in. MNI points are brain-sized, and nearly all in its mask."""
    if np.ptp(points, axis=0).max() < 50:
        return False
    return bool((brain_mask().depth_at(points) > -MARGIN_MM).mean() >= 0.95)


def _hull(points: Floats) -> tuple[Ints, Ints]:
    """Points that enclose nothing, such as three in 3D, have no hull."""
    try:
        hull = ConvexHull(points)
    except QhullError:
        return np.empty(0, dtype=int), np.empty((0, 3), dtype=int)
    return hull.vertices, hull.simplices


@cache
def _template() -> Anatomy:
    from nilearn.datasets import load_fsaverage

    left, right = (load_fsaverage("fsaverage5")["pial"].parts[side] for side in ("left", "right"))
    mask = brain_mask()
    surface = mask.points((mask.depth > 0) & (mask.depth < 4))
    return Anatomy(
        True,
        np.vstack([left.coordinates, right.coordinates]),
        np.vstack([left.faces, right.faces + len(left.coordinates)]),
        tuple(_silhouette(surface[:, plane]) for plane in PLANES.values()),
    )


def _silhouette(points: Floats, rays: int = 120) -> Floats:
    """The furthest point along each ray from the middle, smoothed over the voxels' corners."""
    middle = points.mean(axis=0)
    places = (points - middle) @ [1, 1j]
    reach = np.zeros(rays)
    np.maximum.at(reach, np.rint(np.angle(places) / (2 * np.pi) * rays).astype(int) % rays, np.abs(places))
    reach = (np.roll(reach, 1) + 2 * reach + np.roll(reach, -1)) / 4
    ring = np.append(reach, reach[0]) * np.exp(2j * np.pi * np.arange(rays + 1) / rays)
    return middle + np.column_stack([ring.real, ring.imag])
