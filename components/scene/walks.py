"""Scenes of a cut and of a random walk."""

from dataclasses import replace

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.text import counted
from analysis.spark.mixing import Spread
from analysis.spark.profiles import CutStudy
from analysis.spark.walks import WalkStudy
from components.scene.colouring import by_groups, by_value
from components.scene.networks import MOST_NAME_CANDIDATES, has_names, network_scene
from components.scene.scene import Film, Scene

OPENING_FRAME = 3


def partition_scene(study: CutStudy) -> Scene:
    """Nodes by their given side. Those that the minimum cut puts on the other side are larger."""
    comparison, network = study.comparison, study.divided.network
    differs = comparison.in_a != comparison.minimum_in_a
    sides = by_groups("Side", 2 - comparison.in_a, "AB")
    words = sides.values + np.where(differs, ", but not in the minimum cut", "").astype(object)
    scene = network_scene(network, study.positions, replace(sides, values=words))
    if not differs.any():
        return scene
    named = np.flatnonzero(differs)[: MOST_NAME_CANDIDATES if has_names(network.labels) else 0]
    words = "The minimum cut puts the larger nodes on the other side."
    return replace(scene, sizes=np.where(differs, 1.45, 0.75), named=named, caption=words)


def _sizes(chances: Floats) -> Floats:
    return 0.45 + 1.35 * np.sqrt(chances / chances.max())


def stationary_scene(study: WalkStudy) -> Scene:
    colouring = by_value("Share of time π", study.stationary, (0, study.stationary.max()))
    named = study.order[: MOST_NAME_CANDIDATES if has_names(study.network.labels) else 0]
    looks = {"sizes": _sizes(study.stationary), "named": named, "most_names": 10}
    return network_scene(study.network, study.positions, colouring, **looks)


def walker_scene(study: WalkStudy, spread: Spread) -> Scene:
    """A film of where the walker may be, with its start ringed."""
    still = replace(stationary_scene(study), most_names=1, path=[spread.start])

    def frame(number: int) -> Scene:
        chances = spread.frames[number]
        colouring = by_value("Chance, against the likeliest node", chances / chances.max(), (0, 1))
        return replace(still, colouring=colouring, sizes=_sizes(chances))

    captions = [
        f"After {counted(step, 'step')}: distance {spread.distance[step]:.3f}" for step in spread.steps
    ]
    opening = min(OPENING_FRAME, len(captions) - 1)
    return replace(frame(opening), film=Film(frame, spread.steps.tolist(), captions, opening, pace=400))
