"""Checking that regions named left or right lie on that side. Nothing is ever flipped."""

import re

import numpy as np

from analysis.network import Network
from analysis.text import counted, listed

MIDLINE_MM = 5
LARGEST_BRAIN_MM = 150
_SIDE = re.compile(r"(?<![^\W_])(?:(l|lh|left)|(r|rh|right))(?![^\W_])", re.IGNORECASE)


def side_warnings(network: Network) -> list[str]:
    """In MNI and other RAS+ coordinates, the left has negative x."""
    points = network.positions
    if points is None or points.shape[1] != 3 or network.grid or (np.abs(points) > LARGEST_BRAIN_MM).any():
        return []
    wrong = [
        f"{label} (x = {x:+.0f})"
        for label, x in zip(network.labels, points[:, 0], strict=True)
        if abs(x) > MIDLINE_MM and {bool(left) for left, _ in _SIDE.findall(label)} == {x > 0}
    ]
    if not wrong:
        return []
    return [
        f"Warning: {counted(len(wrong), 'node is', 'nodes are')} named for one side and placed on the other: "
        f"{listed(wrong, 3)}. In MNI space the left has negative x. Nothing was flipped, so check the "
        "coordinates."
    ]
