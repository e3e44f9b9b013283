"""Communities and leaders through the frames of recorded tracks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters, cdi
from analysis.communities.result import tie_name
from analysis.communities.rising import TIE
from analysis.core.arrays import Bools, Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import label_order
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted, listed
from analysis.generators.watching import Watching, blind_angle_parameter, radius_parameter, rule_parameter
from analysis.io.tracks.reading import read_tracks
from analysis.io.tracks.tracks import Tracks
from analysis.motion.colours import no_history, recoloured
from analysis.motion.flocking import STEPS_A_SECOND, Birds, FlightParameters

MOST_FRAMES = 300
MOST_SIGHTINGS = 250_000


@dataclass(frozen=True)
class TrackParameters(Parameters):
    """Who watches whom, the number of eigenvectors, and which frames are used."""

    k: int = parameter(7, "Neighbours k", "How many of its nearest each animal watches.", low=1, high=100)
    eigenvectors: int = parameter(
        CdiParameters.eigenvectors, "Eigenvectors y", low=1, high=MAX_EIGENVECTORS, advanced=True
    )
    first: int = parameter(1, "First frame", low=1, advanced=True)
    step: int | None = parameter(
        None,
        "Frame step",
        f"Up to {MOST_FRAMES} frames are played. If not set, they are spread over the whole recording.",
        low=1,
        advanced=True,
    )
    rule: str = rule_parameter()
    radius: float | None = radius_parameter()
    blind_angle: float = blind_angle_parameter()


@dataclass(frozen=True, eq=False)
class Moment:
    """One `frame`, counted from 1, at its `time`.

    `animals` are indices into the tracks' labels, in label order. `positions`, `influence`, `is_leader` and
    `colour` have an entry for each. `is_leader` marks all the animals of a tie. `colour` numbers the
    communities so that a number stays with its animals, and is 0 for none.
    """

    frame: int
    time: float
    animals: Ints
    positions: Floats
    influence: Floats
    is_leader: Bools
    colour: Ints

    @property
    def communities(self) -> int:
        """How many there are."""
        return np.unique(self.colour[self.colour > 0]).size

    @property
    def most_influential(self) -> Ints:
        """One animal, or several that tie, or none where all have the same influence."""
        top = self.animals[self.influence >= self.influence.max(initial=0) * (1 - TIE)]
        return top if top.size < self.animals.size else top[:0]


@dataclass(frozen=True, eq=False)
class FollowedTracks:
    """The communities of `tracks` through time, under `parameters`.

    `moments` has a `Moment` for each frame that was used. `watching` is the rule, with any radius fitted, and
    `notes` say which frames and animals were left out.
    """

    tracks: Tracks
    parameters: TrackParameters
    watching: Watching
    moments: tuple[Moment, ...]
    notes: tuple[str, ...]

    def place_of(self, frame: int) -> int:
        """The place in `moments` of the frame nearest to this one."""
        return int(np.argmin([abs(moment.frame - frame) for moment in self.moments]))

    def watching_in(self, moment: Moment) -> Watching:
        """In a frame with k animals or fewer, each watches all the others."""
        return replace(self.watching, k=max(1, min(self.watching.k, moment.animals.size - 1)))

    def influence_of(self, animals: Ints) -> Floats:
        """One row for each of `animals` and one column a moment, with NaN where it is missing."""
        row = np.full(len(self.tracks.labels), animals.size)
        row[animals] = np.arange(animals.size)
        table = np.full((animals.size + 1, len(self.moments)), np.nan)
        for column, moment in enumerate(self.moments):
            table[row[moment.animals], column] = moment.influence
        return table[:-1]

    @property
    def foremost(self) -> Ints:
        """The most influential animal of each moment, or -1 where none stands out from all the others."""
        tops = (moment.most_influential for moment in self.moments)
        return np.array([top[0] if top.size == 1 else -1 for top in tops])

    @property
    def leadership(self) -> str:
        """Who is most often the most influential, and how often that is a tie."""
        foremost, sentences = self.foremost, []
        frames = np.bincount(foremost[foremost >= 0], minlength=1)
        if frames.any():
            names = [self.tracks.labels[animal] for animal in np.flatnonzero(frames == frames.max())]
            often = counted(frames.max(), "frame")
            if len(names) == 1:
                sentences.append(f"Animal {names[0]} has the most influence most often, in {often}.")
            else:
                tie = listed([names[place] for place in label_order(names)], 4)
                sentences.append(f"Animals {tie} have the most influence most often, in {often} each.")
        if tied := sum(moment.most_influential.size > 1 for moment in self.moments):
            sentences.append(f"In {counted(tied, 'frame')}, several animals tie for the most influence.")
        return " ".join(sentences) or "Nobody leads: in each frame, all have the same influence."

    def table(self) -> pd.DataFrame:
        """One row a frame, with its numbers of animals and communities, and the most influential animal."""
        labels = self.tracks.labels
        tops = [[labels[animal] for animal in moment.most_influential] for moment in self.moments]
        return pd.DataFrame(
            {
                "Frame": moment.frame,
                "Time": moment.time,
                "Animals": moment.animals.size,
                "Missing": len(labels) - moment.animals.size,
                "Communities": moment.communities,
                "Most influential": tie_name(top) if top else "",
                "Its influence": moment.influence.max() if top else np.nan,
            }
            for moment, top in zip(self.moments, tops, strict=True)
        )


def follow_tracks(tracks: Tracks, parameters: TrackParameters | None = None) -> FollowedTracks:
    """Find the communities and leaders in up to 300 frames, with colours matched from frame to frame.

    `tracks` are from `read_tracks` or `Tracks.from_array`. `parameters` are `TrackParameters`. Each frame's
    network of who watches whom goes through CDI on the Laplacian. Returns `FollowedTracks`.
    """
    parameters = parameters or TrackParameters()
    tracks.rows(parameters.first)
    fullest = int(tracks.present.max())
    if fullest > MOST_SIGHTINGS // 10:
        raise UserError(f"Frames of up to {MOST_SIGHTINGS // 10:,} animals can be played, not {fullest:,}.")
    most = min(MOST_FRAMES, MOST_SIGHTINGS // max(fullest, 1))
    step = parameters.step or -(-(tracks.frame_count - parameters.first + 1) // most)
    frames = range(parameters.first, tracks.frame_count + 1, step)[:most]
    # In label order, which then settles ties in distance and in influence.
    ranks = np.argsort(label_order(tracks.labels))
    rows = [own.start + np.argsort(ranks[tracks.animals[own]]) for own in map(tracks.rows, frames)]
    places = [tracks.positions[own] for own in rows]
    watching = Watching.of(parameters).fitted(places)
    seen = [(tracks.positions[own], tracks.headings[own] if watching.blind_angle else None) for own in rows]
    lead = partial(_lead, watching, parameters.eigenvectors)
    found = parallel_map(lead, seen, "Finding each frame's communities", batch=20)
    history = no_history(len(tracks.labels))
    moments = []
    for frame, own, (community, influence, is_leader) in zip(frames, rows, found, strict=True):
        animals, positions, time = tracks.animals[own], tracks.positions[own], float(tracks.times[frame - 1])
        history[animals] = recoloured(history[animals], community)
        moments.append(Moment(frame, time, animals, positions, influence, is_leader, history[animals, 0]))
    notes = []
    if len(frames) < tracks.frame_count:
        notes.append(
            f"Showing {len(frames):,} of {tracks.frame_count:,} frames: {frames[0]:,} to {frames[-1]:,}, "
            f"in steps of {step:,}."
        )
    if missing := sum(len(tracks.labels) - len(positions) for positions in places):
        notes.append(
            f"On average {missing / len(places):.3g} animals are missing from a frame, and left out of it."
        )
    if watching.is_mutual:
        notes.append(
            "Under this rule, watching is mutual and all have the same influence. Try a blind angle."
        )
    elif sparse := sum(_all_watch_all(watching, len(positions)) for positions in places):
        notes.append(
            f"{counted(sparse, 'frame has', 'frames have')} no more than "
            f"{counted(parameters.k + 1, 'animal')}. "
            "There each watches all the others, and none leads. Try a smaller k."
        )
    return FollowedTracks(tracks, parameters, watching, tuple(moments), tuple(notes))


def tracks_in(paths: Sequence[Path], options: Mapping[str, Any]) -> Tracks:
    """`options` are those of `read_tracks`. With no file, the simulated example."""
    return read_tracks(paths, **options) if paths else simulated_tracks()


def _all_watch_all(watching: Watching, count: int) -> bool:
    return count < 2 or (watching.rule == "nearest" and not watching.blind_angle and count <= watching.k + 1)


def _lead(
    watching: Watching, eigenvectors: int, seen: tuple[Floats, Floats | None]
) -> tuple[Ints, Floats, Bools]:
    count = len(seen[0])
    if _all_watch_all(watching, count):  # one community, whose axes mean nothing
        return np.ones(count, dtype=int), np.ones(count) / max(count, 1), np.zeros(count, dtype=bool)
    found = cdi(watching.network(*seen), eigenvectors, "laplacian")
    return found.community, found.influence, np.isin(np.arange(count), found.marked_leaders)


def simulated_tracks() -> Tracks:
    """An example, at 15 frames a second: a flock whose optimal leaders turn it left, and later right."""
    flock, places = Birds.taking_off(FlightParameters(nodes=80, seed=0)), []
    for step in range(9 * STEPS_A_SECOND):
        if side := {STEPS_A_SECOND: 1, 5 * STEPS_A_SECOND: -1}.get(step):
            flock = flock.led(flock.lookout_shares("optimal"), side)
        places.append((flock := flock.flown()).positions)
    tracks = Tracks.from_array(places[::2], "Simulated flock")
    return replace(tracks, times=2 * (tracks.times - 1) / STEPS_A_SECOND, in_seconds=True)
