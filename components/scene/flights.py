"""A flying flock, or two side by side, as seen from a camera that flies with them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.text import counted
from analysis.motion.flight import Frame, Takeoff
from analysis.motion.flocking import STEPS_A_SECOND
from analysis.papers.falcon import Attack
from components.scene.colouring import by_community
from components.scene.palette import HIGHLIGHT
from components.scene.scene import Film, Rings, Scene
from components.scene.space import Guide, Space, Text, round_numbers

VIEWS = {"Angled": (0.0, 52.0), "Above": (0.0, 90.0), "Side": (0.0, 8.0)}
LEAST_REACH, MOST_REACH = 0.58, 1.3
"""The radius that the camera holds round a flock's middle, in sides of the box that it took off from."""
FLOOR = -0.12
MOST_RINGS = 150
BIRD, FALCON = 0.34, 3.5
"""A bird's width in metres, and the falcon's in birds."""
_ROUND = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_RIM = np.array([[np.cos(angle), np.sin(angle), height] for angle in _ROUND for height in (FLOOR, 0.1)])


def flight_scene(takeoff: Takeoff, frames: Sequence[Frame]) -> Scene:
    """One frame of each flock. The nodes are each flock's birds and then its falcon, which may be hidden."""
    count, side, is_pair = len(frames[0].positions), takeoff.parameters[0].side, len(frames) > 1
    middles = [np.median(frame.positions, axis=0) for frame in frames]
    reach = max(_reach(one.positions - middle, side) for one, middle in zip(frames, middles, strict=True))
    square, last_colour = round_numbers(0, side, 5)[1], max(int(frame.colour.max()) for frame in frames)
    points, headings, hidden, codes, ringed, floors, titles, holds, words = ([] for _ in range(9))
    for place, (frame, middle, title) in enumerate(zip(frames, middles, takeoff.titles, strict=True)):
        shift, falcon = np.array([2.1 * reach * place, 0, 0]), frame.falcon
        own = np.vstack([frame.positions, falcon.position if falcon else middle]) - middle
        is_far = (np.abs(own) > reach * np.array([1.05 if is_pair else 2, 1.25, 1.5])).any(axis=1)
        points.append(own + shift)
        headings.append(np.vstack([frame.headings, falcon.heading if falcon else frame.headings[0]]))
        hidden.append(np.append(is_far[:-1], is_far[-1] or not falcon))
        codes.append(np.append(frame.colour, last_colour + 1))
        ringed.append(frame.alarmed[:MOST_RINGS] + place * (count + 1))
        floors.append(_floor(middle, reach, square) + shift)
        holds.append(reach * _RIM + shift)
        title = str(frame.watching) if takeoff.pair.beside == "k" else title  # k can change in flight
        titles.append(Text(shift + reach * np.array([0, 1.02, 0.1]), title))
        communities = counted(np.count_nonzero(np.unique(frame.colour)), "community", "communities")
        away = f", {lost:,} out of sight" if (lost := np.count_nonzero(is_far[:-1])) else ""
        words.append(f"{frame.watching}: {communities}{away}.")
    colouring = by_community(np.concatenate(codes))
    values = np.where(colouring.codes > last_colour, 0, colouring.values)
    alarmed = np.concatenate(ringed)
    return Scene(
        str(takeoff.parameters),
        Space(
            np.vstack(points),
            name=f"{len(frames)} in flight",
            holds=np.vstack(holds),
            is_fixed=True,
            guides=[Guide(np.vstack(floors), opacity=0.3)],
            texts=titles,
            views=VIEWS,
        ),
        _labels(count) * len(frames),
        replace(
            colouring,
            title="Colour",
            values=values,
            palette=(*colouring.palette[:-1], HIGHLIGHT),
            legend={},
            more=0,
        ),
        headings=np.vstack(headings),
        hidden=np.concatenate(hidden),
        sizes=np.tile(np.append(np.ones(count), FALCON), len(frames)),
        width=BIRD * max(1, reach / 25),
        named=np.arange(1, len(frames) + 1) * (count + 1) - 1,
        rings=[Rings(alarmed, np.full(alarmed.size, 11.0), fill=0.12)],
        caption=f"{' Right, '.join(words)} Squares on the ground are {square:g} m.",
    )


def attack_scene(attack: Attack) -> Scene:
    """The whole flight, as a film that plays over and over."""
    frames, times = attack.flight.frames, attack.flight.curves["Time"].round(2).tolist()

    def frame(number: int) -> Scene:
        return flight_scene(attack.takeoff, frames[number : number + 1])

    captions, pace = [f"{time:.1f} s" for time in times], 1000 / STEPS_A_SECOND
    return replace(
        frame(0), film=Film(frame, times, captions, pace=pace, plays=True, loops=True, batch=STEPS_A_SECOND)
    )


@lru_cache(4)
def _labels(count: int) -> tuple[str, ...]:
    return (*map(str, range(1, count + 1)), "Falcon")


def _reach(offsets: Floats, side: float) -> float:
    """It widens smoothly as the flock spreads, and closes in again once those that left are far off."""
    distances = np.hypot(offsets[:, 0], offsets[:, 1]) / side
    weights = (2 - 2 * distances / (1.5 * MOST_REACH)).clip(1e-9, 1)
    spread = np.sqrt(np.average(distances.clip(max=2 * MOST_REACH) ** 2, weights=weights))
    return side * float(np.clip(1.5 * spread, LEAST_REACH, MOST_REACH))


def _floor(middle: Floats, reach: float, square: float) -> Floats:
    """A disc of a grid that is fixed to the ground, and so shows the flock's motion."""
    chords = []
    for axis in (0, 1):
        across = np.arange(-reach + (reach - middle[axis]) % square, reach, square)
        along = np.sqrt((reach**2 - across**2).clip(0))[:, None] * [-1, 1]
        ends = [np.column_stack([across, across]), along][:: -1 if axis else 1]
        chords.append(np.dstack([*ends, np.full(along.shape, FLOOR * reach)]))
    return np.vstack(chords)
