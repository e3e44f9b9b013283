"""The CDI paper's Algorithm 3: raise each input vector to a power (Eq. 4), and mix them (Eq. 5)."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.consensus.sqp import RateMaximiser
from analysis.core.arrays import Floats
from analysis.core.progress import report
from analysis.spectra.perron import BlockLaplacian

LEEWAY = 1.001
"""The paper keeps a change unless it costs more than this factor."""
LOG_POWERS = (np.log(1e-2), np.log(1e5))
WEIGHTS = (1e-9, 1e3)
Free = Literal["one power", "last weight", "all"]


@dataclass(frozen=True, eq=False)
class Mixture:
    """`inputs` has one row an input vector ω, `log_powers` its log η, and `weights` its 1/r."""

    inputs: Floats
    log_powers: Floats
    weights: Floats

    def shares_and_slopes(self) -> tuple[Floats, Floats, Floats]:
        """The allocation, and its slopes in each log η and in each weight. In logs, since η grows large."""
        present = self.inputs > 0
        relative = self.inputs / self.inputs.max(axis=1, keepdims=True)
        exponents = np.exp(self.log_powers)[:, None] * np.log(relative, out=0 * relative, where=present)
        powered = np.exp(exponents) * present
        powered /= powered.sum(axis=1, keepdims=True)
        portions = self.weights / self.weights.sum()
        shares = portions @ powered
        sharpening = powered * (exponents - (powered * exponents).sum(axis=1, keepdims=True))
        return shares, portions[:, None] * sharpening, (powered - shares) / self.weights.sum()

    @property
    def shares(self) -> Floats:
        return self.shares_and_slopes()[0]

    def adding(self, vector: Floats) -> "Mixture":
        """The new vector starts with the last one's power and weight."""
        powers, weights = (np.append(values, values[-1]) for values in (self.log_powers, self.weights))
        return Mixture(np.vstack([self.inputs, vector]), powers, weights)

    def without(self, place: int) -> "Mixture":
        return Mixture(*(np.delete(part, place, 0) for part in (self.inputs, self.log_powers, self.weights)))


def mixed_allocation(laplacian: BlockLaplacian, inputs: Floats) -> Floats:
    """The rows of `inputs` are the vectors, the most influential first."""
    maximiser = RateMaximiser(laplacian)
    first = _covering(laplacian, inputs)
    start = Mixture(inputs[first], np.zeros(len(first)), np.ones(len(first)))
    mixture, rate = _tuned(maximiser, start, "one power" if len(first) == 1 else "all")
    for place in np.setdiff1d(np.arange(len(inputs)), first):
        report("Mixing the communities' vectors", place / len(inputs))
        larger, larger_rate = _tuned(maximiser, mixture.adding(inputs[place]), "last weight")
        if larger_rate * LEEWAY >= rate:
            mixture, rate = _tuned(maximiser, larger, "one power")
    mixture, rate = _tuned(maximiser, mixture, "all")
    place = 0
    while place < len(mixture.inputs) > 1:
        smaller = mixture.without(place)
        smaller_rate = maximiser.rate(smaller.shares)
        if smaller_rate > 0 and smaller_rate * LEEWAY >= rate:
            mixture, rate = smaller, smaller_rate
        else:
            place += 1
    return _tuned(maximiser, mixture, "all")[0].shares


def _covering(laplacian: BlockLaplacian, inputs: Floats) -> list[int]:
    """The first input that touches each closed group. The paper starts from one, but its rate would be 0."""
    blocks = laplacian.blocks
    touches = np.array([np.bincount(blocks.of_node, vector)[blocks.closed] > 0 for vector in inputs])
    return sorted(set(touches.argmax(axis=0).tolist()))


def _tuned(maximiser: RateMaximiser, mixture: Mixture, free: Free) -> tuple[Mixture, float]:
    count = len(mixture.inputs)
    mixture = replace(mixture, weights=(mixture.weights / mixture.weights.sum()).clip(*WEIGHTS))
    settings = np.concatenate([mixture.log_powers, mixture.weights])
    # Each row says which of the settings one variable sets.
    controls = {
        "one power": np.repeat([[1.0, 0.0]], count, axis=1),
        "last weight": np.eye(2 * count)[-1:],
        "all": np.eye(2 * count),
    }[free]
    places = controls.argmax(axis=1)

    def with_variables(variables: Floats) -> Mixture:
        values = np.where(controls.any(axis=0), variables @ controls, settings)
        return Mixture(mixture.inputs, values[:count], values[count:])

    def family(variables: Floats) -> tuple[Floats, Floats]:
        shares, *slopes = with_variables(variables).shares_and_slopes()
        return shares, (controls @ np.vstack(slopes)).T

    bounds = [LOG_POWERS if place < count else WEIGHTS for place in places]
    best, rate = maximiser.maximise(
        family, settings[places], bounds, tolerance=1e-6 if free == "all" else 1e-5
    )
    return with_variables(best), rate
