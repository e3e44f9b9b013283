"""Scenes of a connectome: inside the cortex, in eigenvector space, and over another scan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.anatomy.surfaces import Anatomy
from analysis.anatomy.voxel_grids import voxel_sides
from analysis.brain.mapping import BrainLevel
from analysis.brain.measures import measure_title
from analysis.brain.pairs import ScanPair
from analysis.core.arrays import Bools, Floats
from analysis.core.errors import UserError
from analysis.core.text import shortened
from components.scene.colouring import by_groups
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
DUST_MM = 0.6
"""The width of a voxel outside the cores. At their own width they would hide the cortex."""
LEAST_CORE_MM = 1.8


def brain_space(anatomy: Anatomy, points: Floats) -> Space:
    held = Space(points, holds=anatomy.vertices).bounds
    middle, half = held.mean(axis=0), 0.58 * np.ptp(held, axis=0)
    # Far enough out to clear the brain in the opening view.
    sides = [Text(middle + half * [1.6 * sign, 0, 0], name, "side") for name, sign in (("L", -1), ("R", 1))]
    texts = [*sides, Text(middle + half * [0, 1.12, 0], "Front")]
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
        sizes = 0.4 + 0.65 * np.sqrt(found.distance / (found.distance.max() or 1))
        sized_by = "Distance from the origin of eigenvector space"
        return replace(scene, edges=strongest, most_names=names, sizes=sizes, sized_by=sized_by)
    is_core = brain.entry > threshold
    words = f"All {is_core.size:,} voxels. The {is_core.sum():,} in cores are solid."
    if not is_core.any():
        words = f"No core: the largest entry is {brain.entry.max():.2g}, so lower the threshold."
    width = float(voxel_sides(brain.nodes.grid).min())
    sizes = np.where(is_core, np.clip(LEAST_CORE_MM / width, 1, 2), min(DUST_MM / width, 0.4))
    words = f"{scene.caption} {words}".strip()
    return replace(scene, faint=~is_core, width=width, sizes=sizes, named=scene.named[:0], caption=words)


def brain_eigenvector_scene(
    name: str, level: BrainLevel, threshold: float, hidden: Bools | None, axes: Sequence[int | str]
) -> Scene:
    scene = replace(eigenvector_scene(name, level, axes), hidden=hidden)
    return (
        replace(scene, faint=level.brain.entry <= threshold, named=scene.named[:0])
        if level.brain.nodes.grid
        else scene
    )


def pair_scene(pair: ScanPair, measure: str, only: int | None = None) -> Scene:
    """Both scans' cores under a matching measure, or `only` those of scan 0 or 1. The second's are rings."""
    if pair.anatomy is None:
        raise UserError("These scans have no positions. Drop a node file with them.")
    match = pair.matches[measure]
    is_second = np.repeat([False, True], [cores.keys.size for cores in match.cores])
    labels = [
        f"{'Voxel' if pair.voxel_side else key} in community {number}, {scan} scan"
        for scan, cores in zip(("first", "second"), match.cores, strict=True)
        for key, number in zip(cores.keys.tolist(), cores.community.tolist(), strict=True)
    ]
    colouring = by_groups("Matched pair", np.append(match.colours(0), match.colours(1)))
    first, second = (shortened(name, 60) for name in pair.names)
    words = f"{measure_title(measure, pair.parameters)}. Balls: {first}. Rings: {second}."
    return Scene(
        f"{pair.names} {measure} {pair.parameters} {is_second.size}",
        brain_space(pair.anatomy, np.vstack(match.positions)),
        labels,
        colouring,
        meshes=[Mesh(pair.anatomy.vertices, pair.anatomy.triangles)],
        # An atlas's two scans have the same places, so a ring must stand clear of its ball.
        sizes=np.where(is_second, *((0.85, 0.5) if pair.voxel_side else (1.15, 0.42))),
        faint=colouring.codes == 0 if pair.voxel_side and colouring.codes.any() else None,
        width=pair.voxel_side or None,
        hidden=None if only is None else is_second != only,
        hollow=is_second,
        caption=f"Synthetic. {words}" if pair.is_synthetic else words,
    )
