"""Scenes one after another, as an MP4 file."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from analysis.core.parallel import parallel_map
from analysis.core.progress import listening, report
from components.scene.camera import Camera
from components.scene.palette import THEMES
from components.scene.scene import Scene

WIDTH, HEIGHT, RATIO = 1280, 720, 1.25
HELD_FRAMES = 60


def write_video(
    path: Path, frame: Callable[[int], Scene], count: int, rate: int, camera: Camera | None
) -> None:
    """H.264, which slides and browsers play, at `rate` frames a second."""
    import av

    with av.open(path, "w", "mp4", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("h264", rate, {"crf": "20", "preset": "veryfast"})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for first in range(0, count, HELD_FRAMES):
            report("Drawing the video", first / count)
            scenes = map(frame, range(first, min(first + HELD_FRAMES, count)))
            with listening(None):
                pictures = parallel_map(partial(_pixels, camera), scenes, "Drawing", batch=4)
            for picture in pictures:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgba")))
        file.mux(stream.encode())


def _pixels(camera: Camera | None, scene: Scene) -> NDArray[np.uint8]:
    from components.scene.drawing.figure import draw_figure
    from components.scene.drawing.sheet import new_sheet

    with new_sheet(WIDTH / RATIO, HEIGHT / RATIO, RATIO, THEMES["light"]) as sheet:
        draw_figure(sheet, scene, camera or scene.space.camera, "")
        sheet.save(file := BytesIO(), "rgba")
    return np.frombuffer(file.getvalue(), np.uint8).reshape(HEIGHT, WIDTH, 4)
