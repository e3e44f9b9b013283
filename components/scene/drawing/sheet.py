"""A page to draw on, in a screen's pixels (96 to the inch) from the top left. All of matplotlib is here."""

import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import IO, Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import ArrayLike, NDArray

from analysis.core.arrays import Floats
from components.scene.palette import Theme

INCH = 96
POINT = 72 / INCH
VECTOR_RATIO = 4
"""Pixels of an image in a vector file to one of the sheet's: 384 to the inch."""
FONTS = {
    "name": (9.5, "normal"),
    "leader": (10, "bold"),
    "tick": (9, "normal"),
    "title": (10, "bold"),
    "side": (15, "bold"),
    "heading": (12, "bold"),
    "caption": (9.5, "normal"),
}
FALLBACK_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS")
SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "eigenscope",
    "pdf.fonttype": 42,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "path.simplify": False,
    "path.snap": False,
    "image.composite_image": False,
}
UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
DISC = Path.unit_circle()
HOLLOW_DISC = Path.make_compound_path(DISC, DISC.transformed(Affine2D().scale(0.62, -0.62)))
_LOCK = threading.Lock()


@contextmanager
def new_sheet(width: float, height: float, ratio: float, theme: Theme) -> Iterator["Sheet"]:
    """matplotlib takes its settings only from a global, so sheets take turns, and put it back as it was."""
    with _LOCK, matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Sheet(width, height, ratio, theme)


def polygon(corners: ArrayLike) -> Path:
    return Path(np.pad(np.asarray(corners, dtype=float), ((0, 1), (0, 0)), "wrap"), closed=True)


def polyline(corners: Floats) -> Path:
    return Path(corners)


def segments(ends: Floats) -> Path:
    """One path for all of `ends`, which is line × end × (x, y). Few digits keep a file small."""
    codes = np.tile(np.array([Path.MOVETO, Path.LINETO]), len(ends))
    return Path(np.round(ends.reshape(-1, 2) * POINT, 2) / POINT, codes)


def placed(shape: Path, centres: Floats, radii: ArrayLike) -> list[Path]:
    """A copy at each centre. A complex radius also turns it."""
    copies = np.multiply.outer(np.broadcast_to(radii, len(centres)), shape.vertices @ np.array([1, 1j]))
    corners = np.stack([copies.real, copies.imag], axis=-1) + centres[:, None, :2]
    return [Path(one, shape.codes) for one in np.round(corners * POINT, 3) / POINT]


def tinted(colours: Any, opacity: ArrayLike) -> Floats:
    """Rows of red, green, blue and opacity from 0 to 1. Either argument may be one for all."""
    solid, opacities = np.broadcast_arrays(to_rgba_array(colours)[:, :3], np.reshape(opacity, (-1, 1)))
    return np.column_stack([solid, opacities[:, 0]])


class Sheet:
    """What is drawn later lies on top. `ratio` is the pixels of a PNG, or of an image, to one of ours."""

    def __init__(self, width: float, height: float, ratio: float, theme: Theme) -> None:
        self.width, self.height, self.ratio, self.theme = width, height, ratio, theme
        # The excess keeps a rounding error from costing a PNG a row of pixels.
        self._figure = Figure(((width + 1e-9) / INCH, (height + 1e-9) / INCH), facecolor=theme.surface)
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()
        self._order = count()
        self.enter(0, 0, width, height)

    def enter(self, left: float, top: float, width: float, height: float) -> None:
        """From now on, places count from this box's corner, and what is outside it is cut off."""
        shift = Affine2D().translate(left, top - self.height)
        self._transform = shift.scale(1 / INCH, -1 / INCH) + self._figure.dpi_scale_trans
        self._box = TransformedBbox(Bbox.from_bounds(0, 0, width, height), self._transform)

    def _add(self, artist: Artist, name: str | None = None) -> None:
        artist.set(transform=self._transform, zorder=next(self._order), gid=name)
        self._axes.add_artist(artist)
        artist.set_clip_path(None)
        artist.set_clip_box(self._box)

    def draw(
        self,
        paths: Sequence[Path],
        fill: Any = "none",
        stroke: Any = "none",
        width: ArrayLike = 1.0,
        *,
        name: str | None = None,
        dashed: bool = False,
        raster: bool = False,
    ) -> None:
        """Colours and widths are one for all, or one a path. `name` is the id of the group in an SVG."""
        if paths:
            widths = np.multiply(width, POINT)
            look = {"linestyles": [(0, (2, 3))] if dashed else "solid", "joinstyle": "round"}
            shapes = PathCollection(paths, facecolors=fill, edgecolors=stroke, linewidths=widths, **look)
            shapes.set_rasterized(raster)
            self._add(shapes, name)

    def image(self, pixels: NDArray[np.uint8], width: float, height: float) -> None:
        """Row × column × (red, green, blue, opacity), stretched from the corner to this size."""
        image = AxesImage(self._axes, interpolation="none", extent=(0, width, height, 0))
        image.set_data(pixels)
        self._add(image)

    def measure(self, text: str, kind: str) -> float:
        return text_to_path.get_text_width_height_descent(_printable(text), _font(kind), False)[0] / POINT

    def write(
        self, text: str, kind: str, x: float, y: float, *, centred: bool = False, halo: bool = False
    ) -> None:
        """`y` is the line's middle. The halo is drawn apart, as a path effect turns text to shapes."""
        text, size = _printable(text), FONTS[kind][0]
        baseline = y + 0.36 * size
        if halo and text.strip():
            corners, codes = text_to_path.get_text_path(_font(kind), text)
            start = (x - centred * self.measure(text, kind) / 2, baseline)
            letters = np.reshape(corners, (-1, 2)) * [size, -size] / text_to_path.FONT_SCALE + start
            self.draw([Path(letters.round(2), codes)], self.theme.surface, self.theme.surface, 2.6)
        colour = self.theme.quiet if kind in ("tick", "caption") else self.theme.text
        side = "center" if centred else "left"
        self._add(Text(x, baseline, text, color=colour, fontproperties=_font(kind), ha=side))

    def save(self, file: IO[bytes], form: str) -> None:
        self._figure.savefig(file, format=form, dpi=INCH * self.ratio, metadata=UNDATED.get(form))


@cache
def _font(kind: str) -> FontProperties:
    """matplotlib's own font, then any that this computer has for the scripts that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    families = ["sans-serif", *(name for name in FALLBACK_FONTS if name in installed)]
    return FontProperties(family=families, size=FONTS[kind][0] * POINT, weight=FONTS[kind][1])


def _printable(text: str) -> str:
    """On one line, and without the characters that XML forbids."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]", " ", text)
