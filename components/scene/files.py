"""A scene as a PNG, SVG or PDF file."""

from dataclasses import dataclass
from pathlib import Path

from analysis.core.errors import UserError
from analysis.core.files import replacing
from analysis.core.parameters import Parameters, parameter
from components.scene.camera import Camera
from components.scene.palette import THEMES
from components.scene.scene import Scene

ENDINGS = (".png", ".svg", ".pdf")
LEAST_SIDE, MOST_SIDE = 200, 8000
WIDTH, LEAST_HEIGHT = 640, 280
"""Of the sheet, at 96 to the inch: 169 mm wide, or wider if it would be too low to hold a picture."""


@dataclass(frozen=True)
class FigureSize(Parameters):
    width: int = parameter(
        2400,
        "Width, pixels",
        "For SVG and PDF, only the shape counts.",
        low=LEAST_SIDE,
        high=MOST_SIDE,
        step=100,
    )
    height: int = parameter(1800, "Height, pixels", low=LEAST_SIDE, high=MOST_SIDE, step=100)


def figure_format(path: Path) -> str:
    if path.suffix.lower() not in ENDINGS:
        raise UserError(f"{path.name} must end in one of {', '.join(ENDINGS)}.")
    return path.suffix.lower()[1:]


def write_figure(
    path: Path, scene: Scene, camera: Camera | None, size: FigureSize, title: str = "", theme: str = "light"
) -> None:
    """The format goes by the ending. With no `camera`, the scene is seen as it opens."""
    from components.scene.drawing.figure import draw_figure
    from components.scene.drawing.sheet import VECTOR_RATIO, new_sheet

    form, ratio = figure_format(path), min(size.width / WIDTH, size.height / LEAST_HEIGHT)
    width, height = size.width / ratio, size.height / ratio
    with new_sheet(width, height, ratio if form == "png" else VECTOR_RATIO, THEMES[theme]) as sheet:
        draw_figure(sheet, scene, camera or scene.space.camera, title)
        with replacing(path, durable=False) as file:
            sheet.save(file, form)
