"""Where the viewer's scripts are: ours, and the deck.gl that the pydeck package ships."""

from importlib import metadata
from pathlib import Path

VIEWER = Path(__file__).resolve().parents[2] / "assets" / "viewer"


def deck_script() -> Path:
    return Path(str(metadata.distribution("pydeck").locate_file("pydeck/nbextension/static/index.js")))


def deck_address() -> str:
    return f"/deck/{metadata.version('pydeck')}.js"
