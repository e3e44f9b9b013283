"""The ways to share one unit of leadership among a network's nodes."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Ints
from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters, Communities, cdi
from analysis.communities.kmeans import spectral_kmeans
from analysis.consensus.mixing import mixed_allocation
from analysis.consensus.optimum import best_allocation, even_blocks
from analysis.consensus.rate import rate_of, unled_groups
from analysis.consensus.sqp import general_optimum
from analysis.errors import UserError
from analysis.network import Network, NetworkLike, as_network
from analysis.parameters import Parameters, parameter
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.perron import BlockLaplacian
from analysis.text import counted

Method: TypeAlias = Literal["uniform", "influence", "leaders", "cdi", "kmeans", "coi", "numerical", "optimal"]
METHODS: dict[Method, str] = {
    "optimal": "Optimal",
    "cdi": "CDI",
    "leaders": "Leaders",
    "kmeans": "k-means",
    "coi": "CoI",
    "numerical": "Numerical",
    "influence": "Influence",
    "uniform": "Uniform",
}
LARGEST_NUMERICAL = 500
MOST_MIXED = 40
MOST_CLOSED_FOR_SQP = 200
COI_VECTORS = 5
CERTIFIED_GAP = 1e-5
_SLOW_IMPORTS = {
    "kmeans": ["sklearn.cluster"],
    **{name: ["scipy.optimize"] for name in ("cdi", "coi", "numerical")},
}


@dataclass(frozen=True)
class ConsensusParameters(Parameters):
    method: Method = parameter("optimal", "Method", "How the leadership is shared out.", choices=METHODS)
    eigenvectors: int = parameter(
        CdiParameters.eigenvectors,
        "Eigenvectors y",
        "For the methods that start from communities.",
        low=1,
        high=MAX_EIGENVECTORS,
    )


@dataclass(frozen=True, eq=False, repr=False)
class Allocation:
    """`shares` is c: one number a node, none negative, summing to 1.

    Only "optimal" has an `upper_bound`, which no allocation's rate exceeds. `groups` holds the communities or
    clusters that the method started from. `seconds` includes finding them.
    """

    method: Method
    labels: tuple[str, ...]
    shares: Floats
    rate: float
    seconds: float
    upper_bound: float | None = None
    groups: Ints | None = None
    notes: tuple[str, ...] = ()

    @property
    def gap(self) -> float | None:
        """The most by which the rate can fall short of the optimum, as a share of the bound."""
        return None if self.upper_bound is None else 1 - self.rate / self.upper_bound

    @property
    def holders(self) -> Ints:
        """The fewest nodes that hold 99.9% of the allocation, largest share first, with any ties."""
        order = np.argsort(-self.shares, kind="stable")
        last = order[np.argmax(np.cumsum(self.shares[order]) >= 0.999)]
        return order[self.shares[order] >= self.shares[last] * (1 - 1e-9)]

    def table(self) -> pd.DataFrame:
        nodes = self.holders
        return pd.DataFrame(
            {"Node": [self.labels[node] for node in nodes], "Share": self.shares[nodes]}, nodes
        )

    def __repr__(self) -> str:
        return f"<{self.method} allocation on {counted(self.holders.size, 'node')}, rate {self.rate:.6g}>"


def allocate(
    network: NetworkLike, method: Method = "optimal", eigenvectors: int = CdiParameters.eigenvectors
) -> Allocation:
    """Who should lead, by one of `METHODS`.

    >>> allocate(Network.from_edges([0, 1], [1, 2], labels="abc")).shares
    array([0., 0., 1.])
    """
    parameters = ConsensusParameters(method, eigenvectors)
    return Allocator(as_network(network), parameters.eigenvectors).allocate(parameters.method)


@dataclass(frozen=True)
class _Choice:
    shares: Floats
    upper_bound: float | None = None
    groups: Ints | None = None
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class Allocator:
    """Runs several methods on one network, finding its communities once."""

    network: Network
    eigenvectors: int = CdiParameters.eigenvectors
    _found: Communities | None = field(default=None, init=False)
    _seconds_finding: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        self.laplacian = BlockLaplacian(self.network.following)

    @property
    def communities(self) -> Communities:
        if self._found is None:
            started = time.perf_counter()
            self._found = cdi(self.network, self.eigenvectors, "laplacian")
            self._seconds_finding = time.perf_counter() - started
        return self._found

    def allocate(self, method: Method) -> Allocation:
        for module in _SLOW_IMPORTS.get(method, ()):  # loading a library is no part of a method's time
            import_module(module)
        reused = self._seconds_finding if method in ("leaders", "cdi", "kmeans") else 0.0
        started = time.perf_counter()
        choose: Callable[[], _Choice] = getattr(self, f"_{method}")
        choice = choose()
        rate, notes = rate_of(self.laplacian, choice.shares), list(choice.notes)
        if unled := unled_groups(self.laplacian, choice.shares):
            notes.append(
                f"{counted(unled, 'closed group gets', 'closed groups get')} no share, so the rate is 0."
            )
        bound = choice.upper_bound
        if bound is not None and bound < rate <= bound * (1 + 1e-9):
            bound = rate  # they differ by rounding alone
        if bound is not None and rate < bound * (1 - CERTIFIED_GAP):
            notes.append(
                f"The search stopped {1 - rate / bound:.1e} short of its bound, so a faster one may exist."
            )
        seconds = time.perf_counter() - started + reused
        labels = self.network.labels
        return Allocation(method, labels, choice.shares, rate, seconds, bound, choice.groups, tuple(notes))

    def _uniform(self) -> _Choice:
        return _Choice(np.full(self.network.node_count, 1 / self.network.node_count))

    def _influence(self) -> _Choice:
        return _Choice(_influence_of(self.network))

    def _optimal(self) -> _Choice:
        closed, notes = self.laplacian.blocks.closed, []
        if closed.all() and even_blocks(self.laplacian).all():
            kind = (
                "balanced: each node is followed as much as it follows"
                if self.network.directed
                else "undirected"
            )
            note = f"The network is {kind}. No node leads better than another, so equal shares are optimal."
            return replace(self._uniform(), upper_bound=1 / self.network.node_count, notes=(note,))
        if closed.sum() > 1:
            notes.append(
                f"{closed.sum():,} closed groups follow nobody outside themselves, so each needs a share."
            )
        shares, bound = best_allocation(self.laplacian)
        return _Choice(shares, bound, notes=tuple(notes))

    def _numerical(self) -> _Choice:
        if self.network.node_count > LARGEST_NUMERICAL:
            raise UserError(
                f"The numerical optimiser takes up to {LARGEST_NUMERICAL} nodes, not "
                f"{self.network.node_count:,}. "
                "The optimal method is faster, and proves its answer."
            )
        return _Choice(general_optimum(self.laplacian))

    def _leaders(self) -> _Choice:
        groups = self.communities.community
        return _Choice(self._among(self._heads(groups)), groups=groups)

    def _cdi(self) -> _Choice:
        return self._mixed(self.communities.community)

    def _kmeans(self) -> _Choice:
        clusters = spectral_kmeans(self.network, self.communities.count)
        # Numbered by influence, as communities are, so that the two share colours.
        return self._mixed(np.argsort(clusters[self._heads(clusters)])[clusters - 1] + 1)

    def _coi(self) -> _Choice:
        size, closed = self.network.node_count, int(self.laplacian.blocks.closed.sum())
        if closed > MOST_CLOSED_FOR_SQP:
            raise UserError(f"CoI takes up to {MOST_CLOSED_FOR_SQP} closed groups, and there are {closed:,}.")
        inputs, kept = np.zeros((min(COI_VECTORS, size), size)), np.ones(size, dtype=bool)
        for vector in inputs:
            vector[kept] = _influence_of(self.network.subnetwork(kept))
            kept[vector.argmax()] = False
        return _Choice(mixed_allocation(self.laplacian, inputs))

    def _heads(self, groups: Ints) -> Ints:
        """Each group's most influential node, in descending order. Among equals, the one furthest out."""
        order = np.lexsort((-self.communities.distance, -self.communities.influence))
        order = order[groups[order] > 0]
        return order[np.sort(np.unique(groups[order], return_index=True)[1])]

    def _among(self, heads: Ints) -> Floats:
        """Algorithm 2. If the heads miss a closed group, nothing improves on its start of 1/rank."""
        start = np.zeros(self.network.node_count)
        start[heads] = 1 / np.arange(1, heads.size + 1)
        if unled_groups(self.laplacian, start):
            return start / start.sum()
        return best_allocation(self.laplacian, start > 0)[0]

    def _mixed(self, groups: Ints) -> _Choice:
        """Algorithm 3, on the groups that Algorithm 2 gave a share."""
        heads = self._heads(groups)
        sharpest = self._among(heads)
        heads = heads[sharpest[heads] > 0]
        if heads.size > MOST_MIXED or self.laplacian.blocks.closed.sum() > MOST_CLOSED_FOR_SQP:
            note = (
                f"Algorithm 3 mixes up to {MOST_MIXED} groups ({heads.size:,} need a share) among up to "
                f"{MOST_CLOSED_FOR_SQP} closed ones, so this is Algorithm 2's allocation."
            )
            return _Choice(sharpest, groups=groups, notes=(note,))
        inputs = self.communities.influence * (groups == groups[heads, None])
        lacking = np.flatnonzero(~inputs.any(axis=1))  # outside the closed groups, all influence is 0
        inputs[lacking, heads[lacking]] = 1
        # Algorithm 2's allocation is the mixture's limit for large powers, which a local search can miss.
        candidates = (mixed_allocation(self.laplacian, inputs), sharpest)
        return _Choice(max(candidates, key=lambda shares: rate_of(self.laplacian, shares)), groups=groups)


def _influence_of(network: Network) -> Floats:
    return eigenvector_axes(network, "laplacian", 1).influence
