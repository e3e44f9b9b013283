"""The picture itself, from back to front: guides, edges, solid surfaces, nodes, glass, and then the marks."""

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints
from components.scene.drawing import raster
from components.scene.drawing.marks import draw_marks
from components.scene.drawing.projection import Projection
from components.scene.drawing.sheet import DISC, HOLLOW_DISC, Sheet, placed, polygon, segments, tinted
from components.scene.palette import INK, rgb
from components.scene.scene import DrawnEdges, Mesh

MOST_VECTOR_NODES = 20_000
MOST_VECTOR_EDGES = 1_000_000
MOST_RASTER_PIXELS = 12_000_000
FEWEST_EDGE_PATHS = 100
"""Lines of one path don't darken each other, so a bundle shows its density only if it is in several."""
MOST_EDGES_A_PATH = 2_000
EDGE_WIDTH = 0.55
OPACITY_STEPS = 32
ARROW_AT = 0.62
SMALLEST_SHADED = 2.6
GLASS, NO_REGION = rgb(["#9aa3b2", "#b4b8c0"]) / 255
DART = polygon([(1, 0), (-0.79, 0.57), (-0.45, 0), (-0.79, -0.57)])


def draw_picture(sheet: Sheet, view: Projection, *, on_screen: bool) -> None:
    scene = view.scene
    for guide in scene.space.unit_guides:
        lines, colour = segments(view.at(guide.segments)[..., :2]), tinted(guide.colour, guide.opacity)
        sheet.draw([lines], stroke=colour, width=0.75 * guide.width, dashed=guide.dashed)
    if edges := scene.drawn_edges(on_screen):
        _edges(sheet, view, edges)
    nodes, radii = view.from_the_back()
    if solids := [mesh for mesh in scene.meshes if mesh.nodes is not None]:
        in_front = _solids(sheet, view, solids, nodes)
        nodes, radii = nodes[in_front], radii[in_front]
    _nodes(sheet, view, nodes, radii)
    for mesh in scene.meshes:
        if mesh.nodes is None and scene.glass_opacity > 0:
            _glass(sheet, view, mesh)
    draw_marks(sheet, view)


def _edges(sheet: Sheet, view: Projection, drawn: DrawnEdges) -> None:
    x, y, depth = view.places.T
    # An edge misses the picture if both its ends are beyond the same side.
    beyond = np.packbits([x < 0, x > view.width, y < 0, y > view.height], axis=0)[0]
    source, target = drawn.ends.T
    kept = view.is_shown[source] & view.is_shown[target] & (beyond[source] & beyond[target] == 0)
    if not kept.any():
        return
    ends, opacity, has_arrow = drawn.ends[kept], drawn.opacity[kept], drawn.has_arrow[kept]
    opacity *= np.where(view.is_faint[ends].any(axis=1), 0.3, 1)
    lines = view.places[ends, :2]
    is_focus = (ends == view.focus).any(axis=1)
    opacity[is_focus] = 1
    levels = np.rint(OPACITY_STEPS * np.sqrt(opacity * (1 - view.haze(depth[ends].mean(axis=1))))).astype(int)
    own = view.scene.colouring.colours @ np.array([2**16, 2**8, 1])
    shared = np.where(own[ends[:, 0]] == own[ends[:, 1]], own[ends[:, 0]], -1)
    colours = np.where(shared[:, None] < 0, rgb([INK]) / 255, view.colours[ends[:, 0]])

    # A path has one colour and opacity. The faintest go first, and the grey before the coloured.
    kinds = levels * 2**25 + shared
    order = np.argsort(kinds, kind="stable")
    batches, most = [], min(max(len(ends) // FEWEST_EDGE_PATHS, 20), MOST_EDGES_A_PATH)
    for alike in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
        count = -(-alike.size // most)
        batches += [alike[first::count] for first in range(count)]
    firsts = [batch[0] for batch in batches]
    sheet.draw(
        [segments(lines[batch]) for batch in batches],
        stroke=np.column_stack([colours[firsts], (levels[firsts] / OPACITY_STEPS) ** 2]),
        width=EDGE_WIDTH,
        name="edges",
        raster=len(ends) > MOST_VECTOR_EDGES,
    )
    tails, heads = lines[has_arrow].swapaxes(0, 1)
    radii = 0.475 * np.clip(0.7 * view.diameter, 6, 10) * _directions(heads - tails)
    arrows = placed(DART, tails + ARROW_AT * (heads - tails), radii)
    sheet.draw(arrows, np.column_stack([colours, opacity])[has_arrow], name="arrows")


def _directions(steps: Floats) -> Floats:
    """As complex numbers of length 1."""
    return np.exp(1j * np.arctan2(steps[:, 1], steps[:, 0]))


def _nodes(sheet: Sheet, view: Projection, nodes: Ints, radii: Floats) -> None:
    scene, centres, colours = view.scene, view.places[nodes, :2], view.tints(nodes, sheet.theme)
    hollow = np.zeros(nodes.size, dtype=bool) if scene.hollow is None else scene.hollow[nodes]
    is_crowd = nodes.size > MOST_VECTOR_NODES
    is_shaded = view.diameter >= SMALLEST_SHADED or scene.sizes is not None
    relief = is_shaded * (1 - 0.8 * view.is_faint[nodes]) * (1 if view.fog else 0.55)
    if scene.headings is not None:
        steps = scene.headings[nodes] @ view.camera.basis[:2, : scene.headings.shape[1]].T * [1, -1]
        darts = placed(DART, centres, 1.9 * radii * _directions(steps))
        sheet.draw(darts, colours, name="nodes", raster=is_crowd)
    elif is_crowd:
        shape, ratio = _pixels(view, sheet.ratio)
        image = raster.balls(shape, centres * ratio, radii * ratio[0], colours, relief, hollow)
        sheet.image(image, view.width, view.height)
    else:  # a darker rim parts a disc from its neighbours, as shading does a ball
        rims = np.minimum(0.2 * radii, 0.7)
        discs = placed(DISC, centres, radii - rims / 2)
        for place in np.flatnonzero(hollow):
            [discs[place]] = placed(HOLLOW_DISC, centres[[place]], radii[place] - rims[place] / 2)
        sheet.draw(discs, colours, colours * (1 - 0.3 * relief[:, None]), rims.round(2), name="nodes")


def _pixels(view: Projection, ratio: float) -> tuple[raster.Shape, Floats]:
    """The rows and columns of an image over the picture, and its pixels to one of ours, across and down."""
    sides = np.array([view.width, view.height])
    columns, rows = np.rint(sides * min(ratio, np.sqrt(MOST_RASTER_PIXELS / sides.prod()))).clip(min=1)
    return (int(rows), int(columns)), np.array([columns, rows]) / sides


def _solids(sheet: Sheet, view: Projection, meshes: list[Mesh], nodes: Ints) -> Bools:
    """Gives which of the `nodes` the surfaces leave in sight."""
    (shape, ratio), light = _pixels(view, sheet.ratio), np.array([-0.25, 0.35, 1]) @ view.camera.basis
    share = np.where(view.is_faint, 0.22, 1)[:, None] * view.is_shown[:, None]
    regions = np.vstack([NO_REGION + share * (view.colours - NO_REGION), NO_REGION])
    corners, colours = [], []
    for mesh in meshes:
        lit = 0.5 + 0.56 * (mesh.normals @ light / np.linalg.norm(light)).clip(min=0)
        corners.append((view.at(view.scene.space.unit(mesh.vertices)) * [*ratio, 1])[mesh.triangles])
        colours.append((regions[mesh.nodes] * lit[:, None])[mesh.triangles])
    image, depths = raster.solid(shape, np.vstack(corners), np.vstack(colours))
    sheet.image(image, view.width, view.height)
    column, row = (view.places[nodes, :2] * ratio).clip(0, [shape[1] - 1, shape[0] - 1]).astype(int).T
    return np.where(view.is_faint[nodes], -1e9, view.places[nodes, 2]) >= depths[row, column]


def _glass(sheet: Sheet, view: Projection, mesh: Mesh) -> None:
    (shape, ratio), opacity = _pixels(view, sheet.ratio), view.scene.glass_opacity
    places = view.at(view.scene.space.unit(mesh.vertices)) * [*ratio, 1]
    rim = 1 - np.abs(mesh.normals @ view.camera.basis[2])
    opacities = (opacity * (0.1 + opacity + 3.6 * rim**3) * (1 - 1.5 * view.haze(places[:, 2]))).clip(max=1)
    corners, shades, opacities = (part[mesh.triangles] for part in (places, 1 - 0.3 * rim, opacities))
    sheet.image(raster.glass(shape, corners, GLASS, shades, opacities), view.width, view.height)
