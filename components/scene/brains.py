"""Scenes of a connectome: inside the cortex, and in eigenvector space."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.anatomy.surfaces import Anatomy
from analysis.anatomy.voxel_grids import voxel_sides
from analysis.brain.mapping import BrainLevel
from analysis.core.arrays import Bools, Floats
from components.scene.networks import eigenvector_scene, eigenvector_space, level_scene
from components.scene.scene import Edges, Mesh, Scene
from components.scene.space import Space, Text

VIEWS = {
    "Angled": (-55.0, 24.0),
    "Left": (-90.0, 0.0),
    "Right": (90.0, 0.0),
    "Front": (180.0, 0.0),
    "Back": (0.0, 0.0),
    "Top": (0.0, 90.0),
    "Bottom": (180.0, -90.0),
}
"""x runs to the right, y to the front and z to the top. The opening view has the left on the left."""


def brain_space(anatomy: Anatomy, points: Floats) -> Space:
    held = Space(points, holds=anatomy.vertices).bounds
    middle, half = held.mean(axis=0), 0.58 * np.ptp(held, axis=0)
    sides = [Text(middle + half * [sign, 0, 0.3], name, "side") for name, sign in (("L", -1), ("R", 1))]
    texts = [*sides, Text(middle + half * [0, 1, 0], "Front")]
    return Space(points, name="Brain", holds=anatomy.vertices, texts=texts, views=VIEWS)


def brain_scene(
    name: str,
    level: BrainLevel,
    threshold: float,
    hidden: Bools | None = None,
    edges: int = 150,
    names: int = 12,
    axes: Sequence[int | str] = (),
) -> Scene:
    """Voxels whose entries are below the `threshold` are pale. `edges` and `names` are for an atlas graph."""
    brain, found = level.brain, level.communities
    scene = level_scene(
        name,
        level,
        brain_space(brain.anatomy, brain.positions),
        other_space=eigenvector_space(found, axes),
        meshes=[Mesh(brain.anatomy.vertices, brain.anatomy.triangles)],
        hidden=hidden,
        caption="Synthetic." if brain.is_synthetic else "",
    )
    if not brain.nodes.grid:
        strongest = Edges(brain.nodes.adjacency, brain.nodes.directed, edges, brain.edge_count)
        return replace(scene, edges=strongest, most_names=names)
    is_core = brain.entry > threshold
    words = f"All {is_core.size:,} voxels. The {is_core.sum():,} in cores are solid."
    if not is_core.any():
        words = f"No core: the largest entry is {brain.entry.max():.2g}, so lower the threshold."
    width = float(voxel_sides(brain.nodes.grid).min())
    return replace(
        scene, faint=~is_core, width=width, named=scene.named[:0], caption=f"{scene.caption} {words}".strip()
    )


def brain_eigenvector_scene(
    name: str, level: BrainLevel, threshold: float, hidden: Bools | None, axes: Sequence[int | str]
) -> Scene:
    scene = replace(eigenvector_scene(name, level, axes), hidden=hidden)
    return (
        replace(scene, faint=level.brain.entry <= threshold, named=scene.named[:0])
        if level.brain.nodes.grid
        else scene
    )
