"""What a user has done to a scene in the browser, so that a file or a report can show the same."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace

import numpy as np

from analysis.core.arrays import Bools
from components.scene.camera import Camera
from components.scene.colouring import SIZE_STEPS, Colouring, Scale, is_scaled
from components.scene.scene import Scene
from components.scene.space import Space


def packed(mask: Bools) -> str:
    """A bit for each node, as text."""
    return b64encode(np.packbits(mask, bitorder="little").tobytes()).decode()


def unpacked(bits: str, count: int) -> Bools:
    padded = b64decode(bits) + b"\0"  # NumPy fills up with zeros, but an empty array with whatever it finds
    return np.unpackbits(np.frombuffer(padded, np.uint8), count=count, bitorder="little") > 0


@dataclass(frozen=True)
class Viewing:
    """`colour` and `size` are keys of columns, and `selected` and `hidden` are `packed`.

    `morph` runs from 0 in the scene's own space to 1 in its other one. None keeps what the scene has.
    """

    camera: Camera | None = None
    colour: str | None = None
    colour_scale: Scale = "linear"
    size: str | None = None
    size_scale: Scale = "linear"
    glass_opacity: float | None = None
    morph: float = 0.0
    frame: int | None = None
    selected: str | None = None
    hidden: str | None = None
    path: tuple[int, ...] | None = None
    crosshair: tuple[float, float, float] | None = None

    def applied(self, scene: Scene) -> Scene:
        """The still scene that the user sees, with nothing left to choose."""
        if film := scene.film:
            frame = min(max(film.start if self.frame is None else self.frame, 0), len(film.moments) - 1)
            scene = film.frame(frame)
            scene = replace(scene, caption=f"{film.captions[frame]}. {scene.caption}".strip())
        if (column := scene.column(self.size)) and is_scaled(column):
            sizing = scene.colouring_by(self.size, self.size_scale)
            scene = replace(scene, sizes=SIZE_STEPS[sizing.codes], sized_by=size_words(sizing))
        if self.hidden:
            hidden = unpacked(self.hidden, scene.count) | (False if scene.hidden is None else scene.hidden)
            scene = replace(scene, hidden=hidden, caption=f"{scene.caption} {hidden.sum():,} hidden.".strip())
        if self.morph and scene.other_space:
            scene = _morphed(scene, scene.other_space, min(self.morph, 1))
        return replace(
            scene,
            colouring=scene.colouring_by(self.colour, self.colour_scale),
            glass_opacity=scene.glass_opacity if self.glass_opacity is None else self.glass_opacity,
            selected=unpacked(self.selected, scene.count) if self.selected else scene.selected,
            path=scene.path if self.path is None else self.path,
            crosshair=None if self.morph else self.crosshair or scene.crosshair,
            columns=(),
            other_space=None,
            film=None,
        )


def size_words(sizing: Colouring) -> str:
    return f"{sizing.title}, {sizing.ticks[0][1]} to {sizing.ticks[-1][1]}"


def _morphed(scene: Scene, other: Space, share: float) -> Scene:
    """Part of the way, neither space's axes apply. A surface belongs to the scene's own space."""
    if share < 1:
        points = (1 - share) * scene.space.unit_points + share * other.unit_points
        other = Space(
            points,
            holds=np.array([[-0.5] * 3, [0.5] * 3]),
            is_fixed=True,
            is_flat=scene.space.flat and other.flat,
        )
    width = scene.width and scene.width * scene.space.transform[1][0] / other.transform[1][0]
    return replace(scene, space=other, meshes=(), width=width)
