"""A small SVG of a network's communities, for galleries."""

import numpy as np

from analysis.communities.result import Communities
from analysis.core.arrays import Floats
from analysis.core.network import Network
from components.charts.style import group_colour
from components.scene.palette import INK

WIDTH, HEIGHT, MARGIN = 300, 150, 10


def thumbnail_svg(network: Network, result: Communities, positions: Floats) -> str:
    flat = positions[:, :2]
    if positions.shape[1] == 3:
        flat = positions @ np.array([[0.85, 0.2], [0.5, -0.35], [0, -1]])
    places = MARGIN + (flat - flat.min(axis=0)) / np.ptp(flat, axis=0) * (
        WIDTH - 2 * MARGIN,
        HEIGHT - 2 * MARGIN,
    )
    sources, targets, _ = network.edges()
    lines = "".join(
        "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*ends)
        for ends in np.hstack([places[sources], places[targets]])[:4_000]
    )
    radius = np.clip(45 / np.sqrt(network.node_count), 1.7, 4.5)
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{group_colour(number)}"/>'
        for (x, y), number in zip(places, result.community, strict=True)
    )
    edges = f'<path d="{lines}" stroke="{INK}" stroke-opacity=".3" stroke-width=".5"/>'
    shown = edges if positions.shape[1] == 2 else ""
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{shown}{dots}</svg>'
