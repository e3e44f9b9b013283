"""What lies over the nodes: rings, a path, the leaders' diamonds, a crosshair, and words that keep apart."""

from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.text import shortened
from components.scene.drawing.projection import Projection
from components.scene.drawing.sheet import DISC, FONTS, Sheet, placed, polygon, polyline, segments, tinted
from components.scene.palette import HIGHLIGHT
from components.scene.scene import MOST_LEADERS

MOST_LETTERS = 24
AROUND = ((0, -1), (1, 0), (-1, 0), (0, 1), (0.8, -0.9), (-0.8, -0.9), (0.8, 0.9), (-0.8, 0.9))
ASIDE = ((-2.2, 0), (2.2, 0), (0, 2.2))
"""Where a title goes if a leader is in its place."""
DIAMOND = polygon([(0, -1), (1, 0), (0, 1), (-1, 0)])
ARROW = polygon([(5, 0), (-4, 4.5), (-4, -4.5)])


def draw_marks(sheet: Sheet, view: Projection) -> None:
    scene, places, radii = view.scene, view.places[:, :2], view.radii.clip(min=2)
    for rings in scene.rings:
        shown = view.is_shown[rings.nodes]
        circles = placed(DISC, places[rings.nodes[shown]], (rings.diameters[shown] / 2).clip(min=1))
        fill = tinted(rings.colour, rings.fill) if rings.fill else "none"
        sheet.draw(circles, fill, rings.colour, 0.8 if rings.fill else 1.8)
    _path(sheet, places[[node for node in scene.path if view.is_shown[node]]])

    leaders = [node for node in scene.leaders[:MOST_LEADERS].tolist()[::-1] if view.stands_out[node]]
    reaches = (1.25 * radii + 2).clip(min=5)
    diamonds = placed(DIAMOND, places[leaders], reaches[leaders])
    sheet.draw(diamonds, stroke=sheet.theme.surface, width=3)
    sheet.draw(diamonds, view.colours[leaders], sheet.theme.text, name="leaders")
    ringed = [node for node in view.ringed if view.is_shown[node]]
    sheet.draw(placed(DISC, places[ringed], radii[ringed] + 4.5), "none", HIGHLIGHT, 1.6, name="selected")
    if scene.crosshair is not None:
        ends = np.tile(scene.space.unit(scene.crosshair), (3, 2, 1))
        ends[range(3), :, range(3)] = -0.5, 0.5
        sheet.draw([segments(view.at(ends)[..., :2])], stroke=HIGHLIGHT, width=0.8, name="crosshair")

    writer = _Writer(sheet, view, np.column_stack([places[leaders], *[reaches[leaders] - 1] * 2]))
    writer.texts("title", "side")
    room = scene.most_names
    for node in dict.fromkeys([*ringed, *scene.named.tolist()]):
        if room > 0 and view.stands_out[node]:
            gap = radii[node] + 5 if node in ringed else reaches[node] + 1 if node in leaders else radii[node]
            kind, directions = ("leader", AROUND) if node in leaders else ("name", AROUND[:4])
            room -= writer.write(
                shortened(scene.labels[node], MOST_LETTERS), kind, places[node], gap, directions
            )
    writer.texts("tick")


def _path(sheet: Sheet, corners: Floats) -> None:
    if len(corners) > 1:
        steps = np.diff(corners, axis=0) @ np.array([1, 1j])
        long = np.abs(steps) > 14
        middles = (corners[1:] + corners[:-1]) / 2
        sheet.draw([polyline(corners)], stroke=HIGHLIGHT, width=1.8, name="path")
        sheet.draw(placed(ARROW, middles[long], 0.9 * steps[long] / np.abs(steps[long])), HIGHLIGHT)


class _Writer:
    """`taken` has a row for each box that words keep out of: its middle, and half its width and height."""

    def __init__(self, sheet: Sheet, view: Projection, taken: Floats) -> None:
        self.sheet, self.view, self.taken = sheet, view, taken

    def write(
        self, text: str, kind: str, place: Floats, gap: float, directions: Sequence[Sequence[float]]
    ) -> bool:
        """In the first of the directions where it is free and inside the picture, or not at all."""
        half = np.array([self.sheet.measure(text, kind) / 2 + 2, FONTS[kind][0] / 2 + 1])
        furthest = np.array([self.view.width, self.view.height]) - half
        for middle in place + np.array(directions) * (half + gap):
            if kind == "title":
                middle[0] = min(max(middle[0], half[0]), furthest[0])
            overlaps = (np.abs(self.taken[:, :2] - middle) < self.taken[:, 2:] + half).all(axis=1)
            if (middle >= half).all() and (middle <= furthest).all() and not overlaps.any():
                self.sheet.write(text, kind, *middle, centred=True, halo=True)
                self.taken = np.vstack([self.taken, [*middle, *half]])
                return True
        return False

    def texts(self, *kinds: str) -> None:
        """The space's own words of these kinds."""
        for one in self.view.scene.space.unit_texts:
            place = self.view.at(one.place)
            is_behind = one.kind == "side" and place[2] < -0.85 * np.linalg.norm(np.asarray(one.place))
            is_end_on = one.axis is not None and abs(self.view.camera.basis[2, one.axis]) > 0.98
            if one.text and one.kind in kinds and not is_behind and not is_end_on:
                away = (place - (place if one.away_from is None else self.view.at(one.away_from)))[:2]
                usual = (away / max(*np.abs(away), 1e-6)).tolist()
                others = ASIDE if one.kind == "title" else ()
                self.write(one.text, one.kind, place[:2], 2, [usual, *others])
