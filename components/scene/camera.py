"""Where a scene is seen from. The view is orthographic, so equal lengths look equal, near or far."""

from dataclasses import dataclass

import numpy as np

from analysis.core.arrays import Floats

FROM_ABOVE = (0.0, 90.0)
HIGH = (16.0, 52.0)
ANGLED = (25.0, 32.0)


@dataclass(frozen=True)
class Camera:
    """In a space's unit coordinates, with angles in degrees. At 0 and 0, x runs right and z up.

    `azimuth` moves the eye anticlockwise, seen from above, and `elevation` raises it. `target` is at the
    middle of the picture, which reaches at least `reach` to each side and up and down.
    """

    azimuth: float = 0.0
    elevation: float = 90.0
    target: tuple[float, float, float] = (0.0, 0.0, 0.0)
    reach: tuple[float, float] = (0.5, 0.5)

    @classmethod
    def fitted(cls, points: Floats, azimuth: float, elevation: float) -> "Camera":
        """The camera at these angles that just holds the points."""
        basis = cls(azimuth, elevation).basis
        seen = basis @ points.T
        low, high = seen.min(axis=1), seen.max(axis=1)
        x, y, z = ((low + high) / 2 @ basis).tolist()
        across, up, _ = ((high - low) / 2).clip(min=0.02).tolist()
        return cls(azimuth, elevation, (x, y, z), (across, up))

    @property
    def basis(self) -> Floats:
        """Three rows: the directions to the right, upwards, and towards the eye."""
        turn, tilt = np.radians([self.azimuth, self.elevation])
        right, back = np.array([np.cos(turn), np.sin(turn), 0]), np.array([np.sin(turn), -np.cos(turn), 0])
        towards = back * np.cos(tilt) + [0, 0, np.sin(tilt)]
        return np.array([right, np.cross(towards, right), towards])

    def scale(self, width: float, height: float) -> float:
        """Pixels to a unit, in a picture of this size."""
        return min(width / self.reach[0], height / self.reach[1]) / 2

    def project(self, points: Floats, width: float, height: float) -> Floats:
        """Each point's pixels from the left and from the top, and its depth in units towards the eye."""
        scale = self.scale(width, height)
        return (points - self.target) @ self.basis.T * [scale, -scale, 1] + [width / 2, height / 2, 0]


def from_above(positions: Floats) -> Floats:
    """The two axes along which the points spread furthest, centred, with the longer one of length 1."""
    low, high = np.nanmin(positions, axis=0), np.nanmax(positions, axis=0)
    widest = np.sort(np.argsort(low - high, kind="stable")[:2])
    return (positions - (low + high) / 2)[:, widest] / ((high - low).max() or 1)
