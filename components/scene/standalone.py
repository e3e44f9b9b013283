"""Scenes as HTML that needs no server and no network, for reports and notebooks."""

import json
from dataclasses import asdict, replace
from html import escape

from components.scene.bundle import VIEWER, library_script
from components.scene.palette import THEMES
from components.scene.payload import offline_payload
from components.scene.scene import Scene
from components.scene.viewing import Viewing

CONTENT_POLICY = "default-src data: blob: 'unsafe-inline' 'unsafe-eval'"
"""It keeps a file from asking for anything outside itself."""
VIEW_MARK = '<div class="viewer"'


def viewer_head(theme: str = "light") -> str:
    """The style and the scripts, 5 MB of them, that a document with any `view_html` needs once."""
    colours = "".join(f"--{name}: {colour}; " for name, colour in asdict(THEMES[theme]).items())
    style = f".viewer {{ {colours}background: var(--surface); }}{(VIEWER / 'viewer.css').read_text('utf-8')}"
    scripts = [path.read_text("utf-8") for path in (library_script("deck"), *sorted(VIEWER.glob("*.js")))]
    return f"<style>{style}</style>" + "".join(f"<script>{script}</script>" for script in scripts)


def view_html(title: str, scene: Scene, viewing: Viewing, height: int, link: str = "") -> str:
    """Views with the same `link` share their selection and colouring."""
    if (film := scene.film) and viewing.frame in range(len(film.moments)):
        scene = replace(film.frame(viewing.frame or 0), film=replace(film, start=viewing.frame or 0))
    if scene.film:
        scene = replace(scene, film=replace(scene.film, plays=False))
    parts = [offline_payload(scene, viewing), asdict(viewing), link]
    arguments = json.dumps(parts, allow_nan=False).replace("<", "\\u003c")
    return (
        f'{VIEW_MARK} style="height: {height:d}px" data-title="{escape(title)}"></div>'
        f"<script>viewer.mount(document.currentScript.previousSibling, ...{arguments})</script>"
    )
