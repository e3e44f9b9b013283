"""The picture that a view shows where WebGL is off."""

from io import BytesIO

from components.scene.camera import Camera
from components.scene.drawing.layers import draw_picture
from components.scene.drawing.projection import Projection
from components.scene.drawing.sheet import new_sheet
from components.scene.palette import THEMES
from components.scene.scene import Scene

RATIO = 2


def bare_picture(scene: Scene, camera: Camera | None, width: int, height: int, theme: str) -> bytes:
    """A PNG with twice these pixels each way. The page has its own title, legend and caption."""
    with new_sheet(width, height, RATIO, THEMES[theme]) as sheet:
        draw_picture(sheet, Projection(scene, camera or scene.space.camera, width, height), on_screen=True)
        sheet.save(file := BytesIO(), "png")
    return file.getvalue()
