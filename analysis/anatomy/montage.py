"""Where the electrodes of the 10-05 system are: on a head, and on a flat map of the scalp."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

import numpy as np

from analysis.anatomy.electrodes import EARS, OLD_NAMES
from analysis.core.arrays import Floats, Ints

_OUTLINE_ANGLE = np.radians(82)


def _montage(name: str) -> dict[str, Floats]:
    import mne

    return dict(mne.channels.make_standard_montage(name).get_positions()["ch_pos"])


@cache
def electrodes() -> dict[str, Floats]:
    """MNI millimetres: x to the right, y to the nose, z up."""
    return {name: 1000 * place for name, place in _montage("colin27_1005").items() if name not in OLD_NAMES}


@cache
def _flat_electrodes() -> dict[str, tuple[float, float]]:
    """The ideal sphere seen from above, with the distance from Cz in proportion to the angle."""
    flat = {}
    for name, (x, y, z) in _montage("spherical_1005").items():
        place = np.arctan2(np.hypot(x, y), z) / _OUTLINE_ANGLE * np.exp(1j * np.arctan2(y, x))
        flat[name] = (place.real, place.imag)
    return flat | EARS


def is_scalp_electrode(label: str) -> bool:
    return label in electrodes() and label not in EARS


def head_positions(labels: Sequence[str]) -> Floats:
    """NaN for a label that is no electrode."""
    return np.array([electrodes().get(label, np.full(3, np.nan)) for label in labels])


def scalp_positions(labels: Sequence[str]) -> Floats:
    """Nose up and left on the left, in a head of radius 1. NaN for a label that is no electrode."""
    return np.array([_flat_electrodes().get(label, (np.nan, np.nan)) for label in labels])


def mostly_placed(places: Floats) -> bool:
    return bool(np.isfinite(places[:, 0]).mean() >= 0.5)


def cap_order(montage: str) -> list[str]:
    return list(_montage(montage))


@cache
def head_surface() -> tuple[Floats, Ints]:
    """The vertices, in MNI millimetres, and the triangles of FreeSurfer's average head, which MNE ships."""
    import mne

    path = resources.files("mne") / "data" / "fsaverage" / "fsaverage-head.fif"
    surface = mne.read_bem_surfaces(str(path), verbose="error")[0]
    return 1000 * surface["rr"], surface["tris"]
