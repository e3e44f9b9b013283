"""A scene as a PNG, SVG or PDF file."""

from dataclasses import dataclass
from pathlib import Path

from analysis.core.parameters import Parameters, parameter
from components.scene.camera import Camera
from components.scene.scene import Scene

ENDINGS = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class FigureSize(Parameters):
    width: int = parameter(
        2400, "Width, pixels", "For SVG and PDF, only the shape counts.", low=200, high=8000, step=100
    )
    height: int = parameter(1800, "Height, pixels", low=200, high=8000, step=100)


def write_figure(path: Path, scene: Scene, camera: Camera | None, size: FigureSize, title: str = "") -> None:
    """The format goes by the ending. With no `camera`, the scene is seen as it opens."""
    raise NotImplementedError
