"""How a walker that starts at one node forgets where it began."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.core.arrays import Floats, Ints
from analysis.core.progress import report
from analysis.spectra.walk import Walk

FRAMES = 31
MIXED = 0.25
"""The customary distance at which a walk counts as mixed (Levin and Peres)."""
SETTLED = 1e-3


@dataclass(frozen=True, eq=False)
class Spread:
    """`distance[t]` is the total variation distance to π after t steps from the node `start`.

    `frames[i]` is the walker's distribution after `steps[i]` steps.
    """

    start: int
    distance: Floats
    steps: Ints
    frames: Floats

    @property
    def mixing_time(self) -> int:
        return int(np.argmax(self.distance <= MIXED))


def spread_from(walk: Walk, start: int) -> Spread:
    """Walks until the distance is below `SETTLED`. Each step shrinks it by α at least."""
    first: Floats = np.zeros(walk.size)
    first[start] = 1
    report("Walking")
    distance, now = [1 - walk.stationary[start]], first
    for _ in range(math.ceil(math.log(SETTLED) / math.log(walk.alpha))):
        now = walk.step(now)
        distance.append(np.abs(now - walk.stationary).sum() / 2)
        if distance[-1] < SETTLED:
            break
    # Every step at first, when the picture changes fastest, and longer strides later.
    last, ramp = len(distance) - 1, np.linspace(0, 1, FRAMES)
    steps = np.arange(FRAMES) + np.round(max(0, last - FRAMES + 1) * ramp**3).astype(int)
    steps = steps[steps <= last]
    frames, now = [first.astype(np.float32)], first
    for stride in np.diff(steps):
        for _ in range(stride):
            now = walk.step(now)
        frames.append(now.astype(np.float32))
    return Spread(start, np.array(distance), steps, np.array(frames))
