"""Where a scene's nodes fall in a picture, and how each looks there. The numbers are the viewer's."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats, Ints
from components.scene.camera import Camera
from components.scene.palette import Theme, rgb
from components.scene.scene import USUAL_SCALE, Scene

FOG = 0.36
MOST_DIAMETER = 40
MOST_RINGED = 12


def usual_diameter(scene: Scene, camera: Camera, width: float, height: float) -> float:
    return min(scene.diameter * (camera.scale(width, height) / USUAL_SCALE) ** scene.growth, MOST_DIAMETER)


class Projection:
    """`places` are pixels from the left and the top, and depths. Colours run from 0 to 1."""

    def __init__(self, scene: Scene, camera: Camera, width: float, height: float) -> None:
        self.scene, self.camera, self.width, self.height = scene, camera, width, height
        self.fog = 0 if scene.space.flat else FOG
        self.diameter = usual_diameter(scene, camera, width, height)
        self.places = self.at(scene.space.unit_points)
        self.colours = scene.colouring.colours / 255
        self.radii = self.diameter / 2 * (np.ones(scene.count) if scene.sizes is None else scene.sizes)

        self.is_shown = np.isfinite(self.places.sum(axis=1))
        if scene.hidden is not None:
            self.is_shown &= ~scene.hidden
        faint = scene.faint if scene.selected is None else ~scene.selected
        self.is_faint = np.zeros(scene.count, dtype=bool) if faint is None else faint.copy()
        self.is_faint[list(scene.path)] = False
        self.stands_out = self.is_shown & ~self.is_faint

        selected = [] if scene.selected is None else np.flatnonzero(scene.selected).tolist()
        self.ringed: list[int] = [] if len(selected) > MOST_RINGED else selected or list(scene.path[:1])
        self.focus = selected[0] if len(selected) == 1 else -1

    def at(self, points: ArrayLike) -> Floats:
        """Depth counts from the middle of the scene, so that panning doesn't change the haze."""
        places = self.camera.project(np.asarray(points, dtype=float), self.width, self.height)
        places[..., 2] += self.camera.basis[2] @ self.camera.target
        return places

    def haze(self, depths: Floats) -> Floats:
        return self.fog * (0.5 - depths).clip(0, 1)

    def from_the_back(self) -> tuple[Ints, Floats]:
        """The nodes that reach into the picture, with the faint ones first, and their radii as drawn."""
        x, y, depth = self.places.T
        radii = (self.radii * (1 - 0.3 * self.is_faint) * (1 + 0.7 * self.fog * depth)).clip(min=0.3)
        outside = np.maximum(np.maximum(-x, x - self.width), np.maximum(-y, y - self.height))
        nodes = np.flatnonzero(self.is_shown & (outside < 2 * radii) & (self.diameter > 0))
        nodes = nodes[np.lexsort((depth[nodes].round(9), ~self.is_faint[nodes]))]
        return nodes, radii[nodes]

    def tints(self, nodes: Ints, theme: Theme) -> Floats:
        """Their colours, faded towards the background with distance and if faint."""
        haze = self.haze(self.places[nodes, 2])
        faded = np.where(self.is_faint[nodes], 0.74 + 0.2 * haze, haze)[:, None]
        return (1 - faded) * self.colours[nodes] + faded * rgb([theme.surface]) / 255
