"""The law of a flying flock: consensus on headings, with cohesion, separation and noise.

Lengths are in metres and times in seconds. The constants are round numbers that are the same at every k.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse

from analysis.consensus.methods import allocate
from analysis.core.arrays import Floats, Ints, Sparse
from analysis.core.network import Network
from analysis.core.parameters import Parameters, parameter
from analysis.generators.outdegree import check_outdegree, seed_parameter
from analysis.generators.watching import Watching, blind_angle_parameter, radius_parameter, rule_parameter
from analysis.io.tracks.motion import unit
from analysis.spectra.structure import entry_rows

STEPS_A_SECOND = 30
STEPS_AN_UPDATE = 15
"""Communities, sub-flocks and lookouts are found anew this often."""
SPEED, FALCON_SPEED = 10.0, 18.0
SPACING, THICKNESS = 1.3, 0.2
"""At take-off, a bird has a cube of this side to itself, in a box of sides 1 : 1 : `THICKNESS`."""
NEAR, FAR = 1.2, 3.0
"""Separation starts at the first, and cohesion grows up to the second."""
FALCON_REACH = 4.0
FALCON_LEAVES_AFTER = 60
"""Steps after its strike."""
MOST_K = 50
Lookouts = Literal["near", "optimal", "random"]
LOOKOUTS = {"near": "The birds near it", "optimal": "The optimal leaders", "random": "Random leaders"}


def _rate(default: float, label: str, help: str, high: float, step: float, low: float = 0) -> float:
    return parameter(default, label, help, low=low, high=high, step=step, advanced=True)


@dataclass(frozen=True)
class FlightParameters(Parameters):
    """A model flock: its size, who watches whom, and the strength of each term of its law."""

    nodes: int = parameter(1200, "Birds", low=10, high=20_000, step=100)
    k: int = parameter(
        7, "Neighbours k", "How many of its nearest each watches at first.", low=1, high=MOST_K
    )
    seed: int = seed_parameter(advanced=True)
    rule: str = rule_parameter(advanced=True)
    radius: float | None = radius_parameter()
    blind_angle: float = blind_angle_parameter(advanced=True)
    lookouts: Lookouts = parameter(
        "near",
        "Who sees the falcon",
        "Leaders see it from afar and turn left, and the rest follow. Random ones get the optimum's shares.",
        choices=LOOKOUTS,
        advanced=True,
    )
    attention: float = _rate(20.0, "Attention, per second", "The weight of every edge.", 50, 5, low=0.01)
    urgency: float = _rate(
        0.3, "Urgency, per second", "Times the birds, it is the pull that leaders share.", 10, 0.05, low=1e-6
    )
    fright: float = _rate(20.0, "Fright, per second", "The pull on a bird right beside the falcon.", 1000, 5)
    turn: float = _rate(90.0, "Turn, degrees", "How far leaders and startled birds mean to turn.", 170, 15)
    alarm: float = _rate(2.0, "Alarm, seconds", "How long they keep to it.", 1e6, 1)
    cohesion: float = _rate(1.0, "Cohesion", "How hard a bird steers towards each that it watches.", 10, 0.5)
    separation: float = _rate(3.0, "Separation", f"And away from each within {NEAR} m.", 30, 1)
    noise: float = _rate(0.2, "Noise", "In radians, for each root of a second.", 3, 0.1)
    frozen: bool = parameter(False, "Freeze the network", "Each keeps its first neighbours.", advanced=True)

    def check(self) -> None:
        check_outdegree(self.nodes, self.k)

    @property
    def side(self) -> float:
        return SPACING * (self.nodes / THICKNESS) ** (1 / 3)


@dataclass(frozen=True, eq=False)
class Falcon:
    """It makes for the middle of the flock until the step of its strike, and then flies straight on."""

    position: Floats
    heading: Floats
    struck: int | None = None


@dataclass(frozen=True, eq=False)
class Alarm:
    """Until a step, the birds with `shares` are drawn to the `target`. Lookouts are chosen as it goes."""

    target: Floats
    until: float
    shares: Floats
    lookouts: Lookouts | None = None


@dataclass(frozen=True, eq=False)
class Birds:
    """A flock before its next step. `positions` and `headings` are bird × 3, and `links` who watches whom."""

    parameters: FlightParameters
    watching: Watching
    step: int
    positions: Floats
    headings: Floats
    links: Sparse
    falcon: Falcon | None = None
    alarm: Alarm | None = None

    @classmethod
    def taking_off(cls, parameters: FlightParameters) -> "Birds":
        """At the places of the generated flock with this seed, all heading along x."""
        box = np.random.default_rng(parameters.seed).random((parameters.nodes, 3)) - 0.5
        positions, headings = box * parameters.side * [1, 1, THICKNESS], np.tile([1.0, 0, 0], (len(box), 1))
        watching = Watching.of(parameters).fitted([positions])
        return cls(parameters, watching, 0, positions, headings, watching.links(positions, headings))

    @property
    def middle(self) -> Floats:
        """The median, which stays with the main body when a few birds leave."""
        return np.median(self.positions, axis=0)

    @property
    def bearing(self) -> float:
        """Of the mean heading seen from above, in radians from x."""
        x, y, _ = self.headings.mean(axis=0)
        return float(np.arctan2(y, x))

    def network(self, weight: float = 1.0) -> Network:
        return Network.from_matrix(weight * self.links, directed=True)

    def with_k(self, k: int) -> "Birds":
        """A radius that was not given follows k."""
        watching = Watching.of(self.parameters, k=k).fitted([self.positions])
        return replace(self, watching=watching, links=watching.links(self.positions, self.headings))

    def attacked(self) -> "Birds":
        """A falcon comes from the right, a little behind."""
        side, ahead, left = self.parameters.side, _level(self.bearing), _level(self.bearing + np.pi / 2)
        falcon = Falcon(self.middle - 0.3 * side * ahead - (0.5 * side + 2 * FALCON_REACH) * left, left)
        lookouts = self.parameters.lookouts
        alarm = self.alarm if lookouts == "near" else self._alarm(self.lookout_shares(lookouts), 1, lookouts)
        return replace(self, falcon=falcon, alarm=alarm)

    def startled(self, birds: Ints) -> "Birds":
        """They share the pull equally, and turn away from their own side of the flock."""
        across = (self.positions[birds].mean(axis=0) - self.middle) @ _level(self.bearing + np.pi / 2)
        return self.led(
            np.bincount(birds, minlength=self.parameters.nodes) / len(birds), -1 if across > 0 else 1
        )

    def led(self, shares: Floats, side: int = 1) -> "Birds":
        """Birds with these shares of the pull mean to turn left or, with a `side` of −1, right."""
        return replace(self, alarm=self._alarm(shares, side))

    def _alarm(self, shares: Floats, side: int, lookouts: Lookouts | None = None) -> Alarm:
        target = _level(self.bearing + side * np.radians(self.parameters.turn))
        return Alarm(target, self.step + STEPS_A_SECOND * self.parameters.alarm, shares, lookouts)

    def lookout_shares(self, lookouts: Lookouts) -> Floats:
        """In units of the whole pull, the edges have the weight that makes this the law of `allocate`."""
        own = self.parameters
        shares = allocate(self.network(own.attention / (own.urgency * own.nodes))).shares
        return shares if lookouts == "optimal" else self._random(1).permutation(shares)

    def _random(self, purpose: int) -> np.random.Generator:
        """By the step, so that a flight needs no generator's state, and two flocks get the same noise."""
        return np.random.default_rng([self.parameters.seed, self.step, purpose])

    def _pulls(self) -> tuple[Floats, Floats]:
        """Each bird's pull, and that times the heading that it is drawn to."""
        own = self.parameters
        pulls, drawn = np.zeros(own.nodes), np.zeros((own.nodes, 3))
        if self.alarm:
            pulls += own.urgency * own.nodes * self.alarm.shares
            drawn += pulls[:, None] * self.alarm.target
        if self.falcon and own.lookouts == "near":
            away = self.positions - self.falcon.position
            fright = own.fright * (1 - np.linalg.norm(away, axis=1) / FALCON_REACH).clip(0)
            pulls += fright
            drawn += fright[:, None] * np.nan_to_num(unit(away * [1, 1, 0]))
        return pulls, drawn

    def flown(self) -> "Birds":
        """One step later."""
        own, pulls, drawn = self.parameters, *self._pulls()
        headings = _agreed(self.headings, own.attention * self.links, pulls, drawn + self._steering())
        headings += own.noise / np.sqrt(STEPS_A_SECOND) * self._random(0).standard_normal(headings.shape)
        headings = unit(headings)
        positions = self.positions + SPEED / STEPS_A_SECOND * headings
        links = self.links if own.frozen else self.watching.links(positions, headings)
        step, alarm = self.step + 1, self.alarm
        after = replace(self, step=step, positions=positions, headings=headings, links=links)
        if alarm and step >= alarm.until:
            alarm = None
        elif alarm and alarm.lookouts and step % STEPS_AN_UPDATE == 0:
            alarm = replace(alarm, shares=after.lookout_shares(alarm.lookouts))
        return replace(after, alarm=alarm, falcon=self.falcon and after._chased_by(self.falcon))

    def _steering(self) -> Floats:
        own, links = self.parameters, self.links
        offsets = self.positions.take(links.indices, axis=0) - self.positions.take(entry_rows(links), axis=0)
        distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets)).clip(1e-9)
        forces = own.cohesion * (distances / FAR).clip(max=1)
        forces -= own.separation * (1 - distances / NEAR).clip(0)
        by_bird = (forces / distances, np.arange(links.nnz), links.indptr)
        return sparse.csr_array(by_bird, shape=(own.nodes, links.nnz)) @ offsets

    def _chased_by(self, falcon: Falcon) -> Falcon | None:
        if falcon.struck is not None and self.step > falcon.struck + FALCON_LEAVES_AFTER:
            return None
        if falcon.struck is None:
            gap = self.middle - falcon.position
            is_there = np.linalg.norm(gap) < FALCON_REACH / 2
            falcon = Falcon(falcon.position, unit(gap), self.step if is_there else None)
        return replace(falcon, position=falcon.position + FALCON_SPEED / STEPS_A_SECOND * falcon.heading)


def _level(bearing: float) -> Floats:
    return np.array([np.cos(bearing), np.sin(bearing), 0])


def _agreed(headings: Floats, links: Sparse, pulls: Floats, forcing: Floats) -> Floats:
    """One step of ḣ = −Lh − Ch + forcing, in substeps that never overshoot. C, often huge, is implicit."""
    strengths = links.sum(axis=1)
    substeps = 1 + int(strengths.max() / (0.8 * STEPS_A_SECOND))
    span = 1 / (substeps * STEPS_A_SECOND)
    damping = 1 / (1 + span * pulls[:, None])
    kept, taken, pushed = damping * (1 - span * strengths[:, None]), damping * span, damping * span * forcing
    for _ in range(substeps):
        headings = kept * headings + taken * (links @ headings) + pushed
    return headings
