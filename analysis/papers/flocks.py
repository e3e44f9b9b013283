"""The CDI paper's starling model: the same birds with more and more neighbours (Fig. 4 and its power law)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from analysis.consensus.comparison import Startle, startle
from analysis.consensus.methods import METHODS, Allocation, Allocator, ConsensusParameters
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.generators.neighbours import FlockParameters, flock

FIGURE_KS = (5, 7, 15, 25, 50)
SPACED_KS = (3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100)


@dataclass(frozen=True)
class PowerLaw:
    """rate = `scale` · k^`exponent`. `r_squared` is that of the straight line through the logs."""

    scale: float
    exponent: float
    r_squared: float

    @classmethod
    def fit(cls, ks: Floats, rates: Floats) -> "PowerLaw | None":
        x, y = np.log(ks[rates > 0]), np.log(rates[rates > 0])
        if x.size < 2:
            return None
        slope, intercept = np.polyfit(x, y, 1)
        unexplained = np.var(y - slope * x) / np.var(y) if np.ptp(y) > 1e-12 else 0.0
        return cls(float(np.exp(intercept)), float(slope), float(1 - unexplained))

    def __call__(self, ks: Floats) -> Floats:
        return self.scale * ks**self.exponent

    def __str__(self) -> str:
        return f"{self.scale:.2g}·k^{self.exponent:.3f}".replace("^-", "^−")


PAPER_LAW = PowerLaw(0.0031, -0.184, 0.962)


@dataclass(frozen=True)
class SweepParameters(Parameters):
    flocks: int = parameter(1, "Flocks", "How many seeds, counting up from the flock's own.", low=1, high=100)
    smallest_k: int = parameter(5, "Smallest k", low=1, high=100)
    largest_k: int = parameter(50, "Largest k", low=2, high=100)
    every_k: bool = parameter(False, "Every k", "Otherwise the steps grow with k.")

    def check(self) -> None:
        if self.smallest_k >= self.largest_k:
            raise UserError(
                f"The smallest k ({self.smallest_k}) must be below the largest ({self.largest_k})."
            )

    @property
    def ks(self) -> list[int]:
        inner = range(self.smallest_k + 1, self.largest_k)
        return [self.smallest_k, *(k for k in inner if self.every_k or k in SPACED_KS), self.largest_k]


@dataclass(frozen=True, eq=False)
class LedFlock:
    parameters: FlockParameters
    positions: Floats
    community: Ints
    leaders: Ints
    allocation: Allocation


def lead_flock(consensus: ConsensusParameters, parameters: FlockParameters) -> LedFlock:
    network = flock(parameters)
    assert network.positions is not None
    allocator = Allocator(network, consensus.eigenvectors)
    found = allocator.communities
    return LedFlock(
        parameters, network.positions, found.community, found.leaders, allocator.allocate(consensus.method)
    )


def same_birds(parameters: FlockParameters, consensus: ConsensusParameters) -> list[LedFlock]:
    """One flock at each k of Fig. 4 that it has birds enough for."""
    versions = _versions(parameters, FIGURE_KS, 1)
    return parallel_map(partial(lead_flock, consensus), versions, "Leading the flock at each k")


def edge_nearness(positions: Floats) -> Floats:
    """The share of the flock that is further from the rim than each bird: 0 at the centre, 1 at the rim.

    The rim is that of the flock's box seen along its thinnest side, from which no bird is far.
    """
    flat = positions[:, np.argsort(-np.ptp(positions, axis=0))[:2]]
    depth = np.minimum(flat - flat.min(axis=0), flat.max(axis=0) - flat).min(axis=1)
    return (np.argsort(np.argsort(-depth)) + 0.5) / len(depth)


def startle_at_rim(birds: Network) -> Startle:
    """Startle the bird that is nearest the rim."""
    assert birds.positions is not None
    return startle(birds, [int(edge_nearness(birds.positions).argmax())])


def measured_thickness(positions: Floats) -> float:
    """The smallest standard deviation along the principal axes, over the largest."""
    spreads = np.linalg.svd(positions - positions.mean(axis=0), compute_uv=False)
    return float(spreads[-1] / spreads[0])


@dataclass(frozen=True, eq=False)
class Sweep:
    """`runs` has one row for each seed and k."""

    runs: pd.DataFrame
    method: str

    @property
    def means(self) -> pd.DataFrame:
        return self.runs.drop(columns="Seed").groupby("k").mean()

    @property
    def law(self) -> PowerLaw | None:
        return PowerLaw.fit(self.means.index.to_numpy(float), self.means["Rate"].to_numpy())


def sweep(parameters: FlockParameters, consensus: ConsensusParameters, extent: SweepParameters) -> Sweep:
    versions = _versions(parameters, extent.ks, extent.flocks)
    rows = parallel_map(partial(_measure, consensus), versions, "Sweeping over k", batch=2)
    return Sweep(pd.DataFrame(rows), METHODS[consensus.method])


def _versions(parameters: FlockParameters, ks: Sequence[int], seeds: int) -> list[FlockParameters]:
    if ks[0] >= parameters.nodes:
        raise UserError(f"This starts at k = {ks[0]}, so it needs more than {parameters.nodes} birds.")
    return [
        replace(parameters, k=k, seed=(parameters.seed + offset) % 2**32)
        for offset in range(seeds)
        for k in ks
        if k < parameters.nodes
    ]


def _measure(consensus: ConsensusParameters, parameters: FlockParameters) -> dict[str, float]:
    led = lead_flock(consensus, parameters)
    nearness = edge_nearness(led.positions)
    return {
        "Seed": parameters.seed,
        "k": parameters.k,
        "Rate": led.allocation.rate,
        "Communities": led.leaders.size,
        "Allocation's edge nearness": float(led.allocation.shares @ nearness),
        "Leaders' edge nearness": float(nearness[led.leaders].mean()),
    }


def figure_4(quick: bool) -> tuple[list[LedFlock], Sweep]:
    """With the paper's optimiser. The quick form has 400 birds and the certified optimum."""
    parameters = FlockParameters(nodes=400 if quick else 1200)
    consensus = ConsensusParameters("optimal" if quick else "cdi")
    return same_birds(parameters, consensus), sweep(parameters, consensus, SweepParameters(2 if quick else 8))
