"""A picture with its title above it, and its legend and caption below."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis.core.text import shortened
from components.scene.camera import Camera
from components.scene.colouring import Colouring
from components.scene.drawing.layers import draw_picture
from components.scene.drawing.marks import DIAMOND, MOST_LETTERS
from components.scene.drawing.projection import Projection, usual_diameter
from components.scene.drawing.sheet import DISC, Sheet, placed, polygon
from components.scene.palette import INK
from components.scene.scene import Scene

MARGIN = 10
LINE = 15
GAP = 9
BAR = 170
MOST_LINES = 3
LEAST_PICTURE = 40
MOST_TITLE_LETTERS = 50


@dataclass(frozen=True)
class _Item:
    """A part of the legend. ``draw(x, y)`` takes the middle of its left side."""

    width: float
    draw: Callable[[float, float], None]
    height: float = LINE


def draw_figure(sheet: Sheet, scene: Scene, camera: Camera, title: str) -> None:
    width = sheet.width - 2 * MARGIN
    heading = _wrapped(sheet, title, "heading", width)
    caption = _wrapped(sheet, scene.words(on_screen=False), "caption", width)
    top = MARGIN + LINE * len(heading)
    height = sheet.height - top - LINE * len(caption) - MARGIN - 4

    def legend(room: float) -> list[list[_Item]]:
        diameter = usual_diameter(scene, camera, width, room)
        return _rows([*_colour_key(sheet, scene.colouring), *_shape_key(sheet, scene, diameter)], width)

    # The legend's discs are as large as the picture's, which are smaller once it has taken its room.
    height = max(height - sum(max(item.height for item in row) for row in legend(height)), LEAST_PICTURE)
    sheet.enter(MARGIN, top, width, height)
    draw_picture(sheet, Projection(scene, camera, width, height), on_screen=False)

    sheet.enter(0, 0, sheet.width, sheet.height)
    for number, line in enumerate(heading):
        sheet.write(line, "heading", MARGIN, MARGIN + LINE * (number + 0.3))
    y = top + height + 4
    for row in legend(height):
        x, tallest = float(MARGIN), max(item.height for item in row)
        for item in row:
            item.draw(x, y + tallest / 2)
            x += item.width + GAP
        y += tallest
    for number, line in enumerate(caption):
        sheet.write(line, "caption", MARGIN, y + LINE * (number + 0.5))


def _wrapped(sheet: Sheet, text: str, kind: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and sheet.measure(f"{lines[-1]} {word}", kind) <= width:
            lines[-1] += f" {word}"
        elif len(lines) == MOST_LINES:
            return [*lines[:-1], f"{lines[-1][:-2]}…"]
        else:
            lines.append(shortened(word, MOST_TITLE_LETTERS))
    return lines


def _rows(items: list[_Item], width: float) -> list[list[_Item]]:
    rows: list[list[_Item]] = []
    for item in items:
        if not rows or sum(one.width + GAP for one in rows[-1]) + item.width > width:
            rows.append([])
        rows[-1].append(item)
    return rows


def _words(sheet: Sheet, text: str, kind: str = "name") -> _Item:
    return _Item(sheet.measure(text, kind), partial(sheet.write, text, kind))


def _entry(sheet: Sheet, text: str, radii: list[float], fill: str, *, diamond: bool = False) -> _Item:
    """Words after a sample of each radius."""
    words, ends = _words(sheet, text), np.cumsum(2 * np.array(radii) + 3)

    def draw(x: float, y: float) -> None:
        centres = np.column_stack([x + ends - 3 - radii, np.full(len(radii), y)])
        shape, stroke = (DIAMOND, sheet.theme.text) if diamond else (DISC, "none")
        sheet.draw(placed(shape, centres, radii), fill, stroke)
        words.draw(x + ends[-1], y)

    return _Item(ends[-1] + words.width, draw, max(LINE, 2 * max(radii) + 2))


def _colour_key(sheet: Sheet, colouring: Colouring) -> Iterator[_Item]:
    if colouring.ticks or colouring.legend:
        yield _words(sheet, shortened(colouring.title, MOST_TITLE_LETTERS), "title")
    if colouring.ticks:
        yield _bar(sheet, colouring)
    for code, name in colouring.legend.items():
        yield _entry(sheet, shortened(name, MOST_LETTERS), [4], colouring.palette[code])
    if colouring.more:
        yield _words(sheet, f"and {colouring.more:,} more", "caption")


def _bar(sheet: Sheet, colouring: Colouring) -> _Item:
    """Of strips, not an image. Each runs on under the next, so that no seam shows."""
    before, after = (sheet.measure(colouring.ticks[end][1], "tick") / 2 for end in (0, -1))
    length, colours = max(BAR, 7 * max(before, after)), colouring.palette[1::2]

    def draw(x: float, y: float) -> None:
        sides = x + before + np.linspace(0, length, len(colours) + 1)
        spans = zip(sides[:-1], np.minimum(sides[1:] + 2, sides[-1]), strict=True)
        sheet.draw([polygon([(a, y - 4), (b, y - 4), (b, y + 4), (a, y + 4)]) for a, b in spans], colours)
        for place, label in colouring.ticks:
            sheet.write(label, "tick", sides[0] + place * length, y + 11, centred=True)

    return _Item(before + length + after, draw, 32)


def _shape_key(sheet: Sheet, scene: Scene, diameter: float) -> Iterator[_Item]:
    if scene.leaders.size:
        yield _entry(sheet, "Leader", [4.5], "none", diamond=True)
    if scene.sized_by and scene.sizes is not None:
        radii = np.linspace(scene.sizes.min() ** 2, scene.sizes.max() ** 2, 3) ** 0.5 * diameter / 2
        yield _entry(sheet, f"Size: {shortened(scene.sized_by, 80)}", radii.tolist(), INK)
