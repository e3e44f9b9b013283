"""Several allocations on one network: the methods side by side, and a user's pick against the optimum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.communities.layout import drawing_positions
from analysis.communities.result import Communities
from analysis.consensus.methods import METHODS, Allocation, Allocator, Method, allocate
from analysis.consensus.rate import rate_of, unled_groups
from analysis.consensus.simulation import simulate
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.progress import listening, offer, report
from analysis.spectra.perron import BlockLaplacian

LARGEST_BY_DEFAULT: dict[Method, int] = {"numerical": 400, "cdi": 10_000, "kmeans": 5_000, "coi": 5_000}
ERROR_TIMES = 41
STARTLE_TIMES = 72


@dataclass(frozen=True, eq=False)
class Comparison:
    """Several methods' allocations on one network.

    `allocations` has an `Allocation` for each method that ran, and `skipped` says why any other did not.
    `errors` has each method's largest |x − u| at each of `times`, from 1 at the start. `positions`, shape (n,
    2) or (n, 3), are for drawing.
    """

    allocations: Mapping[Method, Allocation]
    skipped: Mapping[Method, str]
    times: Floats
    errors: Mapping[Method, Floats]
    positions: Floats

    @property
    def optimum(self) -> Allocation:
        """The certified optimum, which is always among the `allocations`."""
        return self.allocations["optimal"]

    def table(self) -> pd.DataFrame:
        """One row a method: its rate, its share of the optimum's, the nodes that it uses, and its seconds."""
        return pd.DataFrame(
            {
                "Method": METHODS[method],
                "Rate": found.rate,
                "Share of optimum": found.rate / self.optimum.rate,
                "Nodes used": found.holders.size,
                "Seconds": round(found.seconds, 3),
            }
            for method, found in self.allocations.items()
        )

    def share_table(self) -> pd.DataFrame:
        """One row a node, with the optimum's largest shares first."""
        shares = {METHODS[method]: found.shares for method, found in self.allocations.items()}
        table = pd.DataFrame({"Node": np.array(self.optimum.labels, dtype=object), **shares})
        return table.iloc[self.optimum.order]


def compare_methods(network: Network, eigenvectors: int = 3, methods: Sequence[Method] = ()) -> Comparison:
    """Allocate the leadership of a `network` by several methods, and follow each one's error.

    `eigenvectors` and `methods` are as for `allocate`. The optimum always runs. With no `methods`, so do all
    those that are quick at this size. Returns a `Comparison`.
    """
    allocator, size = Allocator(network, eigenvectors), network.node_count
    wanted = [method for method in METHODS if method == "optimal" or method in (methods or METHODS)]
    allocations: dict[Method, Allocation] = {}
    skipped: dict[Method, str] = {}
    errors: dict[Method, Floats] = {}
    for place, method in enumerate(wanted):
        if not methods and size > LARGEST_BY_DEFAULT.get(method, size):
            skipped[method] = f"Above {LARGEST_BY_DEFAULT[method]:,} nodes it runs only if you choose it."
            continue
        report(f"Allocating: {METHODS[method]}", place / len(wanted))
        try:
            with listening(None):
                allocations[method] = allocator.allocate(method)
        except UserError as refusal:
            if method == "optimal":
                raise
            skipped[method] = str(refusal)
    times = np.linspace(0, 7 / allocations["optimal"].rate, ERROR_TIMES)
    for place, (method, found) in enumerate(allocations.items()):
        report("Following the errors", place / len(allocations))
        try:
            errors[method] = simulate(network, found.shares, times, start=1, target=0).max(axis=1)
        except UserError as refusal:
            allocations[method] = replace(found, notes=(*found.notes, str(refusal)))
    return Comparison(allocations, skipped, times, errors, drawing_positions(network))


@dataclass(frozen=True, eq=False)
class Leadership:
    """A network's communities, one allocation, and the optimum to measure it by."""

    communities: Communities
    allocation: Allocation
    optimum: Allocation


def leadership(network: Network, method: Method = "optimal", eigenvectors: int = 3) -> Leadership:
    """Its early result is the `Communities` alone."""
    allocator = Allocator(network, eigenvectors)
    offer(leadership, allocator.communities)
    optimum = allocator.allocate("optimal")
    return Leadership(
        allocator.communities, optimum if method == "optimal" else allocator.allocate(method), optimum
    )


@dataclass(frozen=True, eq=False)
class Turn:
    """A flock's turn under one allocation.

    `shares`, shape (n,), is the allocation and `rate` its rate. `unled` counts the closed groups with no
    leader. ``progress[t, i]`` is the share of the turn that node i has made at the t-th time.
    """

    shares: Floats
    rate: float
    unled: int
    progress: Floats


@dataclass(frozen=True, eq=False)
class Startle:
    """A turn led by chosen nodes, beside the fastest one.

    `picked` has their indices. `own` is their `Turn` and `best` the optimum's, both at these `times`.
    """

    picked: Ints
    times: Floats
    own: Turn
    best: Turn

    def time_to(self, turn: Turn, share: float) -> float | None:
        """When the flock's mean has made this `share` of the `turn`, or None if not within `times`."""
        mean = turn.progress.mean(axis=1)
        return float(np.exp(np.interp(share, mean, np.log(self.times)))) if mean[-1] >= share else None


def startle(network: Network, picked: Sequence[int]) -> Startle:
    """A turn of a `network` led equally by some nodes, and one led by the optimum.

    `picked` has those nodes' indices, from 0. Returns a `Startle`. Its times rise by a constant factor, since
    a turn reaches a bird's neighbours long before it carries the flock.
    """
    nodes = np.unique(np.asarray(picked, dtype=int))
    if not nodes.size or nodes[0] < 0 or nodes[-1] >= network.node_count:
        raise UserError(f"Pick at least one of the {network.node_count:,} birds.")
    own = np.bincount(nodes, minlength=network.node_count) / nodes.size
    laplacian, optimum = BlockLaplacian(network.following), allocate(network)
    rate = rate_of(laplacian, own)
    last = 5 / (max(rate, optimum.rate / 100) if rate else optimum.rate)
    times = np.geomspace(1e-3 / optimum.rate, last, STARTLE_TIMES)
    turns = [
        Turn(
            shares,
            speed,
            unled_groups(laplacian, shares),
            simulate(network, shares, times).astype(np.float32),
        )
        for shares, speed in ((own, rate), (optimum.shares, optimum.rate))
    ]
    return Startle(nodes, times, *turns)
