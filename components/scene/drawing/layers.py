"""The picture itself, from back to front: guides, edges, solid surfaces, nodes, glass, and then the marks."""

import numpy as np

from analysis.core.arrays import Bools, Floats, Ints
from components.scene.drawing import raster
from components.scene.drawing.marks import draw_marks
from components.scene.drawing.projection import Projection
from components.scene.drawing.sheet import DISC, HOLLOW_DISC, Sheet, placed, polygon, segments, tinted
from components.scene.palette import INK, rgb
from components.scene.scene import Edges, Mesh

MOST_VECTOR_NODES = 20_000
MOST_VECTOR_EDGES = 1_000_000
MOST_RASTER_PIXELS = 12_000_000
FEWEST_EDGE_PATHS = 100
"""Lines of one path don't darken each other, so a bundle shows its density only if it is in several."""
MOST_EDGES_A_PATH = 2_000
EDGE_WIDTH = 0.7
MOST_INK = 0.5
"""Opacities are chosen for the screen's share of the edges. All of them, at those, can be a blot."""
OPACITY_STEPS = 64
ARROW_AT = 0.62
SMALLEST_SHADED = 2.6
GLASS, NO_REGION = rgb(["#9aa3b2", "#b4b8c0"]) / 255
DART = polygon([(1, 0), (-0.79, 0.57), (-0.45, 0), (-0.79, -0.57)])


def draw_picture(sheet: Sheet, view: Projection, *, on_screen: bool) -> None:
    scene = view.scene
    for guide in scene.space.unit_guides:
        lines, colour = segments(view.at(guide.segments)[..., :2]), tinted(guide.colour, guide.opacity)
        sheet.draw([lines], stroke=colour, width=0.75 * guide.width, dashed=guide.dashed)
    if scene.edges:
        _edges(sheet, view, scene.edges, on_screen)
    nodes, radii = view.from_the_back()
    if solids := [mesh for mesh in scene.meshes if mesh.nodes is not None]:
        in_front = _solids(sheet, view, solids, nodes)
        nodes, radii = nodes[in_front], radii[in_front]
    _nodes(sheet, view, nodes, radii)
    for mesh in scene.meshes:
        if mesh.nodes is None and scene.glass_opacity > 0:
            _glass(sheet, view, mesh)
    draw_marks(sheet, view)


def _edges(sheet: Sheet, view: Projection, edges: Edges, on_screen: bool) -> None:
    drawn = edges.drawn(on_screen)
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
    crowding = max(_ink(lines, opacity) / MOST_INK, 1)
    # An outlier's edges are not faded but darkened, to make up for their being thin and pale.
    opacity *= np.maximum(crowding**-0.6, min(crowding**0.6, 6) / _company(view, ends) ** 0.8)
    opacity = opacity.clip(max=1)
    is_focus = (ends == view.focus).any(axis=1)
    opacity[is_focus] = 1
    levels = np.ceil(OPACITY_STEPS * opacity * (1 - view.haze(depth[ends].mean(axis=1)))).astype(np.uint8)
    # Thinner, fainter and paler lines, as any one of these alone would go beyond what a printer can show.
    ink, paper = rgb([INK, sheet.theme.surface]) / 255
    pale, thin = ink + 0.5 * (1 - 1 / crowding) * (paper - ink), max(EDGE_WIDTH / crowding**0.4, 0.2)

    batches, most = [], min(max(len(ends) // FEWEST_EDGE_PATHS, 20), MOST_EDGES_A_PATH)
    for level in np.unique(levels[~is_focus]):
        alike = np.flatnonzero((levels == level) & ~is_focus)
        count = -(-alike.size // most)
        batches += [alike[first::count] for first in range(count)]
    sheet.draw(
        [segments(lines[batch]) for batch in batches],
        stroke=tinted(pale, [levels[batch[0]] / OPACITY_STEPS for batch in batches]),
        width=thin,
        name="edges",
        raster=len(ends) > MOST_VECTOR_EDGES,
    )
    if is_focus.any():
        sheet.draw([segments(lines[is_focus])], stroke=INK, width=EDGE_WIDTH, name="selected-edges")
    tails, heads = lines[has_arrow].swapaxes(0, 1)
    radii = 0.475 * np.clip(0.7 * view.diameter, 6, 10) * _directions(heads - tails)
    arrows = placed(DART, tails + ARROW_AT * (heads - tails), radii)
    sheet.draw(arrows, tinted(INK, opacity[has_arrow]), name="arrows")


def _ink(lines: Floats, opacity: Floats) -> float:
    """How many times over the lines would cover the part of the picture where they lie."""
    lengths = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)
    area = np.prod(3.5 * lines.std(axis=(0, 1)) + 10)
    return float(EDGE_WIDTH * lengths @ opacity / area)


def _company(view: Projection, ends: Ints) -> Ints:
    """How many edges end in the same small square as each edge does, at its lonelier end."""
    column, row = (np.nan_to_num(view.places[:, :2]).clip(0, [view.width, view.height]) // 12).astype(int).T
    squares = (row * (column.max() + 1) + column)[ends]
    return np.bincount(squares.ravel())[squares].min(axis=1)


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
    opacities = (opacity * (0.12 + opacity + 1.5 * rim**2) * (1 - 1.5 * view.haze(places[:, 2]))).clip(max=1)
    corners, shades, opacities = (part[mesh.triangles] for part in (places, 1 - 0.25 * rim, opacities))
    sheet.image(raster.glass(shape, corners, GLASS, shades, opacities), view.width, view.height)
