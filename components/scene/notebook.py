"""A network's communities as an interactive view in a Jupyter notebook."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from analysis.brain.cortex import paint_cortex
from analysis.communities.methods import CommunityParameters
from analysis.communities.result import Communities
from analysis.core.network import NetworkLike, as_network
from components.scene.files import FigureSize, write_figure
from components.scene.pictures import PictureOptions, picture_of
from components.scene.scene import Scene
from components.scene.standalone import CONTENT_POLICY, view_html, viewer_head
from components.scene.viewing import Viewing

HEIGHT = 520


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """Jupyter shows it as an interactive view, which needs no server and stays in the saved notebook."""

    title: str
    scene: Scene
    viewing: Viewing

    def save(self, path: str | Path, width: int = FigureSize.width, height: int = FigureSize.height) -> None:
        """As .png, .svg or .pdf. The sides are in pixels, and for a vector file give only the shape."""
        still, size = self.viewing.applied(self.scene), FigureSize(width, height)
        write_figure(Path(path), still, self.viewing.camera, size, self.title)

    def _repr_html_(self) -> str:
        """A frame of its own keeps its scripts apart from the notebook's."""
        page = (
            '<!doctype html><meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{CONTENT_POLICY}">'
            f'{viewer_head()}<body style="margin: 0; font-family: system-ui, sans-serif">'
            f"{view_html(self.title, self.scene, self.viewing, HEIGHT)}"
        )
        look = f'title="{escape(self.title)}" style="width: 100%; height: {HEIGHT}px; border: 0"'
        source = page.replace("&", "&amp;").replace('"', "&quot;")
        return f'<iframe {look} sandbox="allow-scripts" srcdoc="{source}"></iframe>'

    def __repr__(self) -> str:
        return f"<Picture of {self.title!r}>"


def show(
    network: NetworkLike,
    communities: Communities | None = None,
    *,
    atlas: Sequence[str | Path] | str | Path = (),
    **options: Any,
) -> Picture:
    """A view of `network`, coloured by its `communities`, which by default are found with automatic settings.

    `options` are those of `eigenscope figure`, such as ``space="eigenvectors"`` or ``size="influence"``.
    `atlas` is the file or files that ``space="cortex"`` needs.

    >>> from analysis import generate
    >>> show(generate("knnr", nodes=60), colour="influence").scene.count
    60
    """
    network = as_network(network)
    paths = [Path(atlas)] if isinstance(atlas, str | Path) else list(map(Path, atlas))
    cortex = paint_cortex(network, paths) if paths else None
    for warning in cortex.warnings if cortex else ():
        warnings.warn(warning, stacklevel=2)
    found = communities or CommunityParameters()
    return Picture(network.name, *picture_of(network, found, PictureOptions(**options), cortex))
