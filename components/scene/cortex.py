"""An atlas network painted on the cortex: each hemisphere from the side and from the midline."""

from functools import lru_cache

import numpy as np

from analysis.anatomy.surfaces import HEMISPHERE_VERTICES, fsaverage
from analysis.brain.cortex import Cortex
from analysis.communities.levels import Level
from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.text import counted
from components.scene.networks import level_scene
from components.scene.scene import Mesh, Scene, no_nodes
from components.scene.space import Space, Text

PANELS = {"Left lateral": (0, -1), "Left medial": (0, 1), "Right medial": (1, -1), "Right lateral": (1, 1)}
"""Each one's hemisphere, and the end of the x axis that it is seen from."""
INFLATION = 0.6
"""Enough to open the sulci, while the gyri can still be told."""
PANEL_MM = 208
BORDER = 0.2
"""The share of an edge between two regions that is left open, and so shows as a line."""


def cortex_scene(name: str, level: Level, cortex: Cortex, hidden: Bools | None = None) -> Scene:
    mesh, space = _laid_out(cortex)
    absent = np.count_nonzero(np.isnan(space.points[:, 0]))
    return level_scene(
        name,
        level,
        space,
        meshes=[mesh],
        width=0,
        hidden=hidden,
        named=no_nodes(),
        caption=f"{counted(absent, 'node is', 'nodes are')} not on the cortex." if absent else "",
    )


@lru_cache(maxsize=4)
def _laid_out(cortex: Cortex) -> tuple[Mesh, Space]:
    """The panels in a row, facing up the z axis."""
    pial = fsaverage("pial")
    surface = INFLATION * fsaverage("inflated").vertices + (1 - INFLATION) * pial.vertices
    vertices, triangles, nodes, titles = [], [], [], []
    for place, (title, (side, eye)) in enumerate(PANELS.items()):
        own = slice(side * HEMISPHERE_VERTICES, (side + 1) * HEMISPHERE_VERTICES)
        seen = surface[own][:, [1, 2, 0]] * [eye, 1, eye]
        seen += [place * PANEL_MM, 0, 0] - (seen.min(axis=0) + seen.max(axis=0)) / 2
        faces = np.split(pial.triangles, 2)[side] - own.start
        first, second, third = seen[faces.T]
        triangles.append(faces[np.cross(second - first, third - first)[:, 2] > 0] + place * len(seen))
        vertices.append(seen)
        nodes.append(cortex.nodes[own])
        titles.append(Text((place * PANEL_MM, 78, 0), title))
    mesh = _parted(np.vstack(vertices), np.vstack(triangles), np.concatenate(nodes))
    anchors = np.array([_anchor(mesh.vertices[mesh.nodes == node]) for node in range(len(cortex.centres))])
    return mesh, Space(anchors, name="Cortex", holds=mesh.vertices, texts=titles, is_flat=True)


def _parted(vertices: Floats, triangles: Ints, nodes: Ints) -> Mesh:
    """Cut along the regions' borders, across which their colours would otherwise blur.

    The corner ``a * count + b`` is on the way from vertex a to vertex b, and belongs to a's region.
    """
    count = len(vertices)
    pieces = [triangles[np.ptp(nodes[triangles], axis=1) == 0] * (count + 1)]
    for turn in range(3):
        a, b, c = np.roll(triangles, turn, axis=1).T
        aa, bb, ab, ac, bc = (start * count + end for start, end in ((a, a), (b, b), (a, b), (a, c), (b, c)))
        with_b, apart = nodes[a] == nodes[b], nodes[a] != nodes[c]
        pieces.append(np.column_stack([aa, ab, ac])[apart & ~with_b])
        pieces += [np.column_stack(half)[apart & with_b] for half in ([aa, bb, bc], [aa, bc, ac])]
    corners, faces = np.unique(np.vstack(pieces), return_inverse=True)
    start, end = np.divmod(corners, count)
    places = vertices[start] + (1 - BORDER) / 2 * (vertices[end] - vertices[start])
    return Mesh(places, faces.reshape(-1, 3), nodes[start])


def _anchor(points: Floats) -> Floats:
    """Where a region is marked and named: near its middle, in the panel that shows most of it."""
    if not len(points):
        return np.full(3, np.nan)
    panels = np.rint(points[:, 0] / PANEL_MM).astype(int)
    points = points[panels == np.bincount(panels).argmax()]
    return points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
