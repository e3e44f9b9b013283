"""A voxel graph's nodes as images: in one plane, or all along each line of sight."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats, Ints

PLANES = {"Sagittal": (1, 2), "Coronal": (0, 2), "Axial": (0, 1)}
"""The two axes that each view keeps. The nth view looks along the nth axis."""
MOST_CELLS_ACROSS = 1_000


@dataclass(frozen=True, eq=False)
class Lattice:
    """Upright cells, the first centred on `origin`. `cells` is axis × node."""

    origin: Floats
    sides: Floats
    shape: Ints
    cells: Ints

    @classmethod
    def of(cls, positions: Floats, sides: Floats, frame: Floats) -> "Lattice":
        """It holds the nodes and the points of `frame`. A cell is a voxel, unless those are too many."""
        low, high = (end.reduce(np.vstack([positions, frame])) for end in (np.minimum, np.maximum))
        sides = sides * np.ceil((high - low + sides) / sides / MOST_CELLS_ACROSS)
        origin = positions[0] - sides * np.ceil((positions[0] - low) / sides + 1)
        cells = np.rint((positions - origin) / sides).T.astype(np.int16, order="C")
        return cls(origin, sides, np.ceil((high - origin) / sides).astype(int) + 2, cells)

    def cell(self, point: ArrayLike) -> Ints:
        return np.rint((np.asarray(point) - self.origin) / self.sides).clip(0, self.shape - 1).astype(int)

    def snapped(self, point: ArrayLike) -> list[float]:
        """The centre of the nearest cell."""
        return ((self.origin + self.sides * self.cell(point)).round(3) + 0.0).tolist()

    def image(self, axis: int, nodes: Ints, through: ArrayLike | None = None) -> Ints:
        """Seen along `axis`, the last of `nodes` in each cell, or −1. `through` keeps one plane of them."""
        if through is not None:
            nodes = nodes[self.cells[axis, nodes] == self.cell(through)[axis]]
        on_top = np.full(np.delete(self.shape, axis), -1)
        across, up = (self.cells[other, nodes] for other in range(3) if other != axis)
        np.maximum.at(on_top, (across, up), np.arange(nodes.size))
        return np.append(nodes, -1)[on_top]
