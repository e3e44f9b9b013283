"""Where the scripts that draw are: our viewer, and the deck.gl and Plotly that Python packages ship."""

from importlib import metadata
from pathlib import Path

VIEWER = Path(__file__).resolve().parents[2] / "assets" / "viewer"
_LIBRARIES = {
    "deck": ("pydeck", "pydeck/nbextension/static/index.js"),
    "plotly": ("plotly", "plotly/package_data/plotly.min.js"),
}


def library_script(name: str) -> Path:
    package, file = _LIBRARIES[name]
    return Path(str(metadata.distribution(package).locate_file(file)))


def library_addresses() -> dict[str, str]:
    return {
        name: f"/libraries/{name}-{metadata.version(package)}.js" for name, (package, _) in _LIBRARIES.items()
    }
