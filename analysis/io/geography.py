"""Longitude and latitude as metres, in which distances can be compared."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError

FARTHEST_ON_A_PLANE = 1e6
"""In metres from the middle. There the projection stretches distances by 0.4%."""


def projected(degrees: Floats, name: str, notes: list[str]) -> Floats:
    """From rows of longitude, latitude and perhaps a height in metres. NaN stays NaN.

    Points within 1,000 km of their middle become east and north on the azimuthal equidistant projection of
    WGS 84. Points further apart become x, y and z from the Earth's centre, as any flat map would mislead.
    """
    from pyproj import Proj, Transformer

    longitude, latitude = degrees[:, 0], degrees[:, 1]
    for values, role, limit in ((longitude, "longitude", 360), (latitude, "latitude", 90)):
        if (beyond := values[np.abs(values) > limit]).size:
            raise UserError(
                f"{name} has the {role} {beyond[0]:g}, which is not in degrees. If the columns are projected "
                "already, give them the roles x and y."
            )
    known = np.isfinite(longitude + latitude)
    if not known.any():
        return degrees
    height = degrees[:, 2] if degrees.shape[1] > 2 else np.zeros(len(degrees))
    # The mean direction, since the mean of the numbers is wrong across the date line.
    east = np.angle(np.exp(1j * np.radians(longitude[known])).mean(), deg=True)
    north = latitude[known].mean()
    flat = np.column_stack(Proj(proj="aeqd", lon_0=east, lat_0=north, ellps="WGS84")(longitude, latitude))
    if np.hypot(*flat[known].T).max() <= FARTHEST_ON_A_PLANE:
        notes.append(
            f"Projected longitude and latitude to metres east and north of {north:.4f}°, {east:.4f}°."
        )
        points = np.column_stack([flat, degrees[:, 2:]])
    else:
        notes.append("Placed longitude and latitude on the globe, in metres from the Earth's centre.")
        globe = Transformer.from_pipeline("+proj=cart +ellps=WGS84")
        points = np.column_stack(globe.transform(longitude, latitude, height))
    return np.where(known[:, None], points, np.nan)
