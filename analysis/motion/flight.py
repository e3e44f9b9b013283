"""A flight as it is watched, a second at a time: its frames, its communities and its curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from analysis.communities.cdi import cdi
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.naming import name_with_settings
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import listening, report
from analysis.generators.watching import Watching
from analysis.io.tracks.tracks import Tracks
from analysis.motion.colours import no_history, recoloured
from analysis.motion.events import Event, parse_events
from analysis.motion.flocking import (
    FAR,
    LOOKOUTS,
    MOST_K,
    STEPS_A_SECOND,
    STEPS_AN_UPDATE,
    Birds,
    Falcon,
    FlightParameters,
)

LEAST_SUB_FLOCK = 3
CURVES = ("Alignment", "Sub-flocks", "Turned")
MOST_PLACES = 50_000_000
"""Birds × frames that `fly` holds."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A flock at one moment.

    `positions`, in metres, and unit `headings` are bird × 3. `colour` has a number for each bird, which its
    community shares. `alarmed` are the indices of the leaders or the startled, by descending share.
    `watching` is the rule in force, and `falcon` is None unless one is in the air.
    """

    watching: Watching
    positions: Floats
    headings: Floats
    colour: Ints
    alarmed: Ints
    falcon: Falcon | None


@dataclass(frozen=True, eq=False)
class Leg:
    """Some frames, and all that the next ones need. `curves` are frame × `CURVES`, since take-off."""

    frames: tuple[Frame, ...]
    curves: Floats
    birds: Birds
    history: Ints


def sub_flocks(positions: Floats) -> Ints:
    """The sizes of the groups that are over 3 m apart, largest first. A bird or two make none."""
    pairs, size = KDTree(positions).query_pairs(FAR, output_type="ndarray"), len(positions)
    near = sparse.coo_array((np.ones(len(pairs), dtype=bool), pairs.T), shape=(size, size))
    sizes = np.sort(np.bincount(csgraph.connected_components(near, directed=False)[1]))[::-1]
    return sizes[sizes >= LEAST_SUB_FLOCK]


def fly_leg(
    parameters: FlightParameters,
    events: Sequence[Event] = (),
    before: Leg | None = None,
    steps: int = STEPS_A_SECOND,
) -> Leg:
    """The frames after those of `before`, or from take-off. Events at other times are passed over."""
    birds = before.birds if before else Birds.taking_off(parameters)
    history = before.history if before else no_history(parameters.nodes)
    frames, rows = [], list[Any]()
    for _ in range(steps):
        for event in events:
            birds = event.applied(birds) if event.step == birds.step else birds
        with listening(None):
            if birds.step % STEPS_AN_UPDATE == 0:
                found, groups = cdi(birds.network(), matrix="laplacian"), sub_flocks(birds.positions).size
                history = recoloured(history, found.community)
                colour = history[:, 0].astype(np.uint16)
            pulls = birds.alarm.shares if birds.alarm else np.zeros(1)
            alarmed = np.argsort(-pulls, kind="stable")[: np.count_nonzero(pulls > pulls.max() / 100)]
            places, headings = birds.positions.astype(np.float32), birds.headings.astype(np.float32)
            frames.append(Frame(birds.watching, places, headings, colour, alarmed, birds.falcon))
            rows.append([np.linalg.norm(birds.headings.mean(axis=0)), groups, np.degrees(birds.bearing)])
            birds = birds.flown()
    curves = np.vstack([before.curves, rows]) if before else np.array(rows)
    curves[:, 2] = np.unwrap(curves[:, 2], period=360)
    return Leg(tuple(frames), curves, birds, history)


@dataclass(frozen=True, eq=False)
class Flight:
    """A flight, whose `name` lists its settings.

    `frames` has 30 of `Frame` a second. `curves` has a row for each: Time in seconds, Alignment (the length
    of the mean heading), the number of Sub-flocks, and the degrees Turned to the left.
    """

    name: str
    frames: Sequence[Frame]
    curves: pd.DataFrame

    @classmethod
    def of(cls, legs: Sequence[Leg], count: int | None = None) -> "Flight":
        """The first `count` frames of legs that start at take-off."""
        frames = [frame for leg in legs for frame in leg.frames][:count]
        curves = pd.DataFrame(legs[-1].curves[:count], columns=CURVES).astype({"Sub-flocks": int})
        curves.insert(0, "Time", curves.index / STEPS_A_SECOND)
        own = legs[0].birds.parameters
        return cls(name_with_settings(f"Flight, {own.nodes:,} birds", own, shown=["nodes"]), frames, curves)

    @property
    def positions(self) -> Floats:
        """Frame × bird × 3, in metres."""
        return np.array([frame.positions for frame in self.frames])

    def tracks(self) -> Tracks:
        """The flight as `Tracks`, to analyse like any recording."""
        tracks = Tracks.from_array(self.positions, self.name)
        return replace(tracks, times=self.curves["Time"].to_numpy(), in_seconds=True)


def fly(seconds: int = 10, events: str = "", **settings: Any) -> Flight:
    """Fly a model flock for a whole number of `seconds`.

    `events` is a text such as "2 falcon; 5 k 12; 8 startle 3,4", with times in seconds and birds counted from
    1. `settings` are the fields of `FlightParameters`, such as nodes, k, seed, rule and blind_angle. Returns
    a `Flight`, which is the same for the same seed.

    >>> fly(2, "0.5 falcon", nodes=50).positions.shape
    (60, 50, 3)
    """
    parameters = FlightParameters.from_keywords(settings)
    most = MOST_PLACES // (parameters.nodes * STEPS_A_SECOND)
    if seconds not in range(1, most + 1):
        raise UserError(f"{parameters.nodes:,} birds fly for 1 to {most:,} whole seconds, not {seconds}.")
    planned, legs = parse_events(events, parameters.nodes, seconds), list[Leg]()
    for second in range(int(seconds)):
        report("Flying", second / seconds)
        legs.append(fly_leg(parameters, planned, legs[-1] if legs else None))
    return Flight.of(legs)


@dataclass(frozen=True)
class SideBySide(Parameters):
    beside: str = parameter(
        "nothing",
        "Side by side",
        "The same birds, with the same noise and events. A change of k in flight is the first flock's alone.",
        choices={"nothing": "One flock", "k": "Two values of k", "leaders": "Optimal and random leaders"},
    )
    other_k: int = parameter(15, "The other flock's k", low=1, high=MOST_K)


@dataclass(frozen=True, eq=False)
class Takeoff:
    """One flock or two, with their `titles` and their first frames."""

    pair: SideBySide
    titles: Sequence[str]
    legs: Sequence[Leg]

    @property
    def parameters(self) -> list[FlightParameters]:
        return [leg.birds.parameters for leg in self.legs]


def take_off(parameters: FlightParameters, pair: SideBySide) -> Takeoff:
    flocks = [("", parameters)]
    if pair.beside == "k":
        flocks = [(f"k = {k}", replace(parameters, k=k)) for k in (parameters.k, pair.other_k)]
    elif pair.beside == "leaders":
        flocks = [(LOOKOUTS[who], replace(parameters, lookouts=who)) for who in ("optimal", "random")]
    return Takeoff(pair, [title for title, _ in flocks], [fly_leg(own, steps=1) for _, own in flocks])
