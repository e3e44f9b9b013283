"""Who was seen to lead, beside who was placed to."""

from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parameters import Parameters, parameter
from analysis.core.progress import listening
from analysis.core.text import counted, listed
from analysis.generators.watching import Watching
from analysis.io.tracks.tracks import Tracks
from analysis.motion.delays import (
    BLOCKS,
    LEAST_CORRELATION,
    Delays,
    find_delays,
    jackknife_error,
    shares_turns,
)
from analysis.motion.influence import InfluenceOverTime, influence_over_time
from analysis.motion.paths import LEAST_ALIGNMENT, Paths, mean_of
from analysis.motion.ranks import LEAST_ANIMALS, RankAgreement

USUAL_BEYOND, MOST_BEYOND = 0.25, 0.4
"""Of the correlated pairs, the share with no peak in the range of lags: to widen it, and to name nobody.

Past a quarter, evenly spread delays leave the animals in the middle all with a lead of 0.
"""
LEVEL = 0.01
SIGHTINGS = 300_000
SAMPLED_ANIMALS = 100
_TIMES = "In the file's own times: seconds, or frame numbers."


@dataclass(frozen=True)
class DelayParameters(Parameters):
    """The stretch of time in which delays are found, their range, and the smoothing of headings."""

    start: float | None = parameter(None, "From time", _TIMES, unset="The start")
    end: float | None = parameter(None, "To time", _TIMES, unset="The end")
    longest_delay: float | None = parameter(
        None,
        "Longest delay",
        f"{_TIMES} By default 1 s or 30 frames, and more if many pairs need it.",
        low=1e-9,
        advanced=True,
        unset="Automatic",
    )
    smoothing: int | None = parameter(
        None,
        "Smoothing, frames",
        "A heading is fitted to this many frames on each side. By default, as few as hide the noise.",
        low=1,
        high=100,
        advanced=True,
        unset="Automatic",
    )

    def check(self) -> None:
        if self.start is not None and self.end is not None and self.start >= self.end:
            raise UserError(f"The stretch must start ({self.start:g}) before it ends ({self.end:g}).")


@dataclass(frozen=True, eq=False)
class Observation:
    """What the headings of the tracks called `name` say, whoever watches whom.

    `paths` has the positions and headings on a regular clock, and `delays` each pair's delay in frames.
    Arrays have an entry for each of `labels`, and times are the tracks' own.
    """

    name: str
    paths: Paths
    delays: Delays

    @property
    def labels(self) -> tuple[str, ...]:
        """The animals that are seen in the stretch, in label order."""
        return self.paths.labels

    @property
    def lead(self) -> Floats:
        """The mean time by which the others follow each animal. It is negative for one that lags."""
        return self.delays.lead * self.paths.step

    @property
    def error(self) -> Floats:
        """Each lead's standard error, by the jackknife over eight parts of the time."""
        return self.delays.error * self.paths.step

    @property
    def longest_delay(self) -> float:
        """The range of the lags that were searched, to each side."""
        return self.delays.longest * self.paths.step

    @property
    def is_aligned(self) -> bool:
        """Whether the group is aligned enough for delays to mean anything."""
        return self.paths.is_aligned

    @cached_property
    def leaders(self) -> Ints:
        """Indices by descending lead, down to the last clear one that can't be told from the best."""
        lead, error = self.delays.lead, self.delays.error
        is_clear = lead > np.maximum(stdtrit(BLOCKS - 1, 1 - LEVEL / lead.size) * error, 0.5)
        if not (is_clear.any() and self.is_aligned and self.delays.share_beyond <= MOST_BEYOND):
            return np.empty(0, dtype=int)
        order = np.argsort(-lead, kind="stable")
        best, replicas = order[is_clear[order]][0], self.delays.replicas
        if not shares_turns(self.paths.headings, self.delays, best):
            return np.empty(0, dtype=int)
        margin = np.fmax(stdtrit(BLOCKS - 1, 0.975) * jackknife_error(replicas[:, [best]] - replicas), 0.1)
        return order[lead[order] >= lead[is_clear & (lead[best] - lead <= margin)].min()]

    @property
    def verdict(self) -> str:
        """Who leads, or why nobody is named, in a sentence or two."""
        paths, names = self.paths, [self.labels[animal] for animal in self.leaders]
        if not self.is_aligned:
            return (
                "The group is too little aligned for delays to mean anything: its alignment is "
                f"{paths.mean_alignment:.2f}, and they need {LEAST_ALIGNMENT}. No leader is named."
            )
        if not self.delays.pairs.any() or self.delays.share_beyond > MOST_BEYOND:
            return (
                "No leader is named, as many pairs show no delay of up to "
                f"{paths.duration(self.longest_delay)}. "
                "Their turns may have little to do with each other, or be further apart than that."
            )
        if not names:
            return "No leader is named: no animal's lead stands clear of chance."
        most, least = paths.duration(self.lead[self.leaders[0]]), self.lead[self.leaders[-1]]
        if len(names) == 1:
            return f"Animal {names[0]} leads: the others turn {most} after it, on average."
        return f"Animals {listed(names, 5)} tie for the lead, {least:.3g} to {most} ahead of the others."

    def pairs(self) -> pd.DataFrame:
        """A row for each pair that has a delay, which is 0 or more."""
        delays, labels = self.delays.delays, np.array(self.labels, dtype=object)
        first, second = np.nonzero((delays > 0) | np.triu(delays == 0))
        return pd.DataFrame(
            {
                "Leader": labels[first],
                "Follower": labels[second],
                "Delay": delays[first, second] * self.paths.step,
                "Correlation": self.delays.peaks[first, second].astype(float),
            }
        )


def observe(tracks: Tracks, parameters: DelayParameters | None = None) -> Observation:
    parameters = parameters or DelayParameters()
    paths = Paths.of(tracks, parameters.start, parameters.end, parameters.smoothing)
    most = paths.times.size // 3
    if parameters.longest_delay is None:
        longest = _needed_range(paths, most)
    elif not 2 <= (longest := round(parameters.longest_delay / paths.step)) <= most:
        raise UserError(
            f"The longest delay must be from {paths.duration(2 * paths.step)}, which is two frames, to "
            f"{paths.duration(most * paths.step)}, which is a third of the stretch."
        )
    return Observation(tracks.name, paths, find_delays(paths.headings, longest))


def _needed_range(paths: Paths, most: int) -> int:
    """A second, doubled until it holds most pairs' peaks. If no range does, there is nothing to gain."""
    is_timed = paths.unit == "s" or paths.step < 1
    longest = usual = min(max(round(1 / paths.step), 10) if is_timed else 30, most)
    headings = paths.headings[:, :: -(-len(paths.labels) // SAMPLED_ANIMALS)]
    with listening(None):
        while paths.is_aligned and longest <= 8 * usual:
            if find_delays(headings, longest, blocks=1).share_beyond <= USUAL_BEYOND or longest == most:
                return longest
            longest = min(2 * longest, most)
    return usual


@dataclass(frozen=True, eq=False)
class ObservedLeadership:
    """Who was seen to lead, beside who was placed to.

    `observed` is what the headings say, and `predicted` has the influence in each frame. `lead`, `influence`
    and `front` have an entry for each of `labels`, with NaN where it is undefined.
    """

    observed: Observation
    predicted: InfluenceOverTime

    @property
    def labels(self) -> tuple[str, ...]:
        """The animals that are seen in the stretch, in label order."""
        return self.observed.labels

    @property
    def lead(self) -> Floats:
        """The mean time by which the others follow each animal, in the tracks' own times."""
        return self.observed.lead

    @cached_property
    def influence(self) -> Floats:
        """Each animal's mean share of the influence, over the frames."""
        return self.predicted.mean()

    @property
    def front(self) -> Floats:
        """Each animal's mean distance ahead of the group's centre, in the tracks' own lengths."""
        return self.observed.paths.front

    @property
    def leaders(self) -> list[str]:
        """The labels of those that tie for the lead, best first. It is empty if none stands clear."""
        return [self.labels[animal] for animal in self.observed.leaders]

    @cached_property
    def agreement(self) -> RankAgreement:
        """How well influence, and front position, rank the animals by their lead."""
        return RankAgreement.of(self.lead, self.influence, self.front)

    @property
    def comparison(self) -> str:
        """Influence and its rival, in a sentence."""
        ours, rival, partial = astuple(self.agreement)
        if np.isnan(rival):
            return f"It takes {LEAST_ANIMALS} animals with a lead to compare it with influence."
        if np.isnan(ours):
            return (
                f"With {self.predicted.watching}, all have the same influence, so it predicts nothing: try a "
                f"{'blind angle' if self.predicted.watching.is_mutual else 'smaller k'}. "
                f"Lead goes with front position at ρ = {rival:z.2f}."
            )
        if not self.observed.is_aligned:
            return (
                f"So ρ with influence, {ours:z.2f}, and with front position, {rival:z.2f}, are no evidence."
            )
        held = (
            "" if np.isnan(partial) else f" With front position held fixed, influence keeps {partial:z.2f}."
        )
        return f"Lead goes with influence at ρ = {ours:z.2f}, and with front position at {rival:z.2f}.{held}"

    @property
    def notes(self) -> list[str]:
        """How many pairs have a delay, and what was left out."""
        observed, paths, delays = self.observed, self.observed.paths, self.observed.delays
        count, frames = len(self.labels), self.predicted.frames.size
        notes = [
            f"{delays.pairs.sum() // 2:,} of {counted(count * (count - 1) // 2, 'pair')} have a delay: "
            f"a peak above {LEAST_CORRELATION}, within {paths.duration(observed.longest_delay)}. "
            f"Headings are fitted to {2 * paths.smoothing + 1} frames."
        ]
        if lacking := np.count_nonzero(delays.pairs == 0):
            notes.append(f"{counted(lacking, 'animal has', 'animals have')} no delay, and so no lead.")
        if frames < np.count_nonzero(paths.is_seen.sum(axis=1) > 1):
            notes.append(f"Influence is the mean of {frames:,} frames, spread over {paths.times.size:,}.")
        return notes

    def table(self) -> pd.DataFrame:
        """A row an animal, by descending lead, with its error, influence, front and number of delays."""
        table = pd.DataFrame(
            {
                "Animal": np.array(self.labels, dtype=object),
                "Lead": self.lead,
                "Its error": self.observed.error,
                "Influence": self.influence,
                "Front": self.front,
                "Pairs": self.observed.delays.pairs,
            }
        )
        return table.sort_values("Lead", ascending=False, kind="stable")

    def network(self) -> Network:
        """Each animal follows those that turn half a frame or more before it. Weights are correlations."""
        paths, delays = self.observed.paths, self.observed.delays
        return Network.from_matrix(
            np.where(delays.delays.T >= 0.5, delays.peaks, 0),
            labels=self.labels,
            directed=True,
            positions=mean_of(paths.offsets, axis=0),
            attributes={"lead": self.lead, "front": self.front, "predicted influence": self.influence},
            name=f"{self.observed.name}, who follows whom, {paths.times[0]:.6g} to {paths.times[-1]:.6g}",
            notes=(self.observed.verdict,),
        )


def predict(observed: Observation, watching: Watching) -> ObservedLeadership:
    return ObservedLeadership(observed, influence_over_time(observed.paths, watching, SIGHTINGS))


def observe_leadership(
    tracks: Tracks, k: int = Watching.k, **settings: float | str | None
) -> ObservedLeadership:
    """Find each animal's lead in turning, beside its mean influence and how far to the front it is.

    `tracks` are from `read_tracks` or `Tracks.from_array`. For influence, each animal watches its `k`
    nearest. `settings` are the other fields of `Watching` (rule, radius and blind_angle) and those of
    `DelayParameters` (start, end, longest_delay and smoothing). Returns an `ObservedLeadership`.
    """
    watching = Watching.from_keywords({"k": k, **settings}, DelayParameters)
    return predict(observe(tracks, DelayParameters.from_mapping(settings)), watching)
