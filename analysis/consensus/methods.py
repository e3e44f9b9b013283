"""The ways to share one unit of leadership among a network's nodes."""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters, cdi
from analysis.communities.kmeans import spectral_kmeans
from analysis.communities.result import Communities, relative_ranks
from analysis.communities.rising import TIE
from analysis.consensus.mixing import mixed_allocation
from analysis.consensus.optimum import best_allocation, even_blocks
from analysis.consensus.rate import rate_of, unled_groups
from analysis.consensus.sqp import general_optimum
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.parameters import Parameters, parameter
from analysis.core.text import counted, listed
from analysis.spectra.axes import eigenvector_axes
from analysis.spectra.perron import BlockLaplacian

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
SHARE_TIE = 1e-6
"""Shares this close, relatively, are equal: no optimiser here tells them apart."""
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
    """One unit of leadership, shared among a network's nodes by one `method`.

    `shares` is c, shape (n,): none negative, summing to 1. `rate` is its `consensus_rate`. Only "optimal" has
    an `upper_bound`, which no allocation's rate exceeds. `groups`, shape (n,), holds the communities or
    clusters that the method started from, if any, and `seconds` includes finding them. `labels` names the
    nodes, `label_ranks` has their places in label order, and `notes` qualify the result.
    """

    method: Method
    labels: tuple[str, ...]
    label_ranks: Ints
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

    @cached_property
    def _ranks(self) -> Ints:
        return relative_ranks(self.shares, SHARE_TIE)

    @cached_property
    def order(self) -> Ints:
        """All the nodes, by descending share, and by label where shares tie."""
        return np.lexsort((self.label_ranks, self._ranks))

    @property
    def holders(self) -> Ints:
        """The fewest nodes that hold 99.9% of the allocation, largest share first, with any ties."""
        last = self.order[np.argmax(np.cumsum(self.shares[self.order]) >= 0.999)]
        return self.order[self._ranks[self.order] <= self._ranks[last]]

    @property
    def has_leaders(self) -> bool:
        """False where all of several nodes have the same share."""
        return self.shares.size == 1 or bool(self._ranks.any())

    @property
    def leadership(self) -> str:
        """A sentence or two on who holds the shares."""
        if not self.has_leaders:
            return f"All {self.shares.size:,} nodes have the same share, so nobody leads."
        names, tied = [self.labels[node] for node in self.holders], np.count_nonzero(self._ranks == 0)
        if 1 < tied == len(names):
            return f"It is led equally by {tied:,} nodes: {listed(names, 4)}."
        tie = f" The first {tied:,} tie for the largest share." if tied > 1 else ""
        return f"It is led by {counted(len(names), 'node')}: {listed(names, 4)}.{tie}"

    def table(self) -> pd.DataFrame:
        """The label and share of each of the `holders`, indexed by its place in the network."""
        nodes = self.holders
        return pd.DataFrame(
            {"Node": [self.labels[node] for node in nodes], "Share": self.shares[nodes]}, nodes
        )

    def __repr__(self) -> str:
        return f"<{self.method} allocation on {counted(self.holders.size, 'node')}, rate {self.rate:.6g}>"


def allocate(
    network: NetworkLike, method: Method = "optimal", eigenvectors: int = CdiParameters.eigenvectors
) -> Allocation:
    """Who should lead a network, if it is to reach a new state quickly.

    `network` is a `Network`, a NetworkX graph or a square matrix. `method` is "optimal" (the certified
    optimum), "leaders" (the CDI paper's Algorithm 2), "cdi" (its Algorithm 3), "kmeans", "coi", "numerical",
    "influence" or "uniform". `eigenvectors`, from 1 to 20, is for the methods that start from communities.
    Returns an `Allocation`.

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
    """Runs several methods on one network, finding its communities once.

    It works in label order, `laplacian` included, so that the order of the rows has no say in any result.
    """

    network: Network
    eigenvectors: int = CdiParameters.eigenvectors
    _found: Communities | None = field(default=None, init=False)
    _seconds_finding: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        self._sorted, self._rows = self.network.in_label_order(), np.argsort(self.network.label_ranks)

    @cached_property
    def laplacian(self) -> BlockLaplacian:
        return BlockLaplacian(self._sorted.following)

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
        laplacian = self.laplacian  # nor is this, which they all share
        reused = self._seconds_finding if method in ("leaders", "cdi", "kmeans") else 0.0
        started = time.perf_counter()
        choice = {
            "uniform": self._uniform,
            "influence": self._influence,
            "leaders": self._leaders,
            "cdi": self._cdi,
            "kmeans": self._kmeans,
            "coi": self._coi,
            "numerical": self._numerical,
            "optimal": self._optimal,
        }[method]()
        rate, notes = rate_of(laplacian, choice.shares), list(choice.notes)
        if unled := unled_groups(laplacian, choice.shares):
            notes.append(
                f"{counted(unled, 'closed group gets', 'closed groups get')} no share, so the rate is 0."
            )
        bound = choice.upper_bound
        if bound is not None and bound < rate <= bound * (1 + 1e-9):
            bound = rate  # they differ by rounding alone
        if bound is not None and bound < rate:
            raise UserError(
                "The optimum can't be certified in floating point: the weights differ too widely."
            )
        notes += _shortfall(rate, bound or 0)
        seconds = time.perf_counter() - started + reused
        labels, ranks = self.network.labels, self.network.label_ranks
        groups = None if choice.groups is None else choice.groups[ranks]
        return Allocation(
            method, labels, ranks, choice.shares[ranks], rate, seconds, bound, groups, tuple(notes)
        )

    def _uniform(self) -> _Choice:
        return _Choice(np.full(self.network.node_count, 1 / self.network.node_count))

    def _influence(self) -> _Choice:
        return _Choice(_influence_of(self._sorted))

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
        groups = self.communities.community[self._rows]
        return self._among(groups, self._heads(groups))

    def _cdi(self) -> _Choice:
        return self._mixed(self.communities.community[self._rows])

    def _kmeans(self) -> _Choice:
        clusters = spectral_kmeans(self._sorted, self.communities.count)
        # Numbered by influence, as communities are, so that the two share colours.
        return self._mixed(np.argsort(clusters[self._heads(clusters)])[clusters - 1] + 1)

    def _coi(self) -> _Choice:
        size, closed = self.network.node_count, int(self.laplacian.blocks.closed.sum())
        if closed > MOST_CLOSED_FOR_SQP:
            raise UserError(f"CoI takes up to {MOST_CLOSED_FOR_SQP} closed groups, and there are {closed:,}.")
        inputs, kept, tied = np.zeros((min(COI_VECTORS, size), size)), np.ones(size, dtype=bool), False
        for place, vector in enumerate(inputs, start=1):
            vector[kept] = _influence_of(self._sorted.subnetwork(kept))
            top = np.flatnonzero(vector >= vector.max() * (1 - TIE))
            kept[top[0]], tied = False, tied or (top.size > 1 and place < len(inputs))
        note = "Nodes tied for the most influence, so the first by label was the one to be removed."
        return _Choice(mixed_allocation(self.laplacian, inputs), notes=(note,) if tied else ())

    @cached_property
    def _influence_ranks(self) -> Ints:
        return relative_ranks(self.communities.influence[self._rows], TIE)

    def _heads(self, groups: Ints) -> Ints:
        """Each group's most influential node, in descending order. Ties go by distance, then by label."""
        distance_ranks = relative_ranks(self.communities.distance[self._rows], TIE)
        order = np.lexsort((distance_ranks, self._influence_ranks))
        order = order[groups[order] > 0]
        return order[np.sort(np.unique(groups[order], return_index=True)[1])]

    def _tie_notes(self, groups: Ints, heads: Ints) -> tuple[str, ...]:
        top = np.full(groups.max() + 1, -1)
        top[groups[heads]] = self._influence_ranks[heads]
        tied = np.count_nonzero(np.bincount(groups[self._influence_ranks == top[groups]]) > 1)
        note = (
            f"In {counted(tied, 'group')} with a share, several nodes tie for the most influence. "
            "The one furthest from the origin, and then the first by label, stands for them."
        )
        return (note,) if tied else ()

    def _among(self, groups: Ints, heads: Ints) -> _Choice:
        """Algorithm 2. If the heads miss a closed group, nothing improves on its start of 1/rank."""
        shares: Floats = np.zeros(self.network.node_count)
        notes = []
        shares[heads] = 1 / np.arange(1, heads.size + 1)
        shares /= shares.sum()
        if not unled_groups(self.laplacian, shares):
            shares, bound = best_allocation(self.laplacian, shares > 0)
            notes += _shortfall(rate_of(self.laplacian, shares), bound)
        return _Choice(
            shares, groups=groups, notes=(*notes, *self._tie_notes(groups, heads[shares[heads] > 0]))
        )

    def _mixed(self, groups: Ints) -> _Choice:
        """Algorithm 3, on the groups that Algorithm 2 gave a share."""
        heads = self._heads(groups)
        sharpest = self._among(groups, heads)
        heads = heads[sharpest.shares[heads] > 0]
        if heads.size > MOST_MIXED or self.laplacian.blocks.closed.sum() > MOST_CLOSED_FOR_SQP:
            note = (
                f"Algorithm 3 mixes up to {MOST_MIXED} groups ({heads.size:,} need a share) among up to "
                f"{MOST_CLOSED_FOR_SQP} closed ones, so this is Algorithm 2's allocation."
            )
            return replace(sharpest, notes=(note, *sharpest.notes))
        inputs = self.communities.influence[self._rows] * (groups == groups[heads, None])
        lacking = np.flatnonzero(~inputs.any(axis=1))  # outside the closed groups, all influence is 0
        inputs[lacking, heads[lacking]] = 1
        # Algorithm 2's allocation is the mixture's limit for large powers, which a local search can miss.
        mixed = mixed_allocation(self.laplacian, inputs)
        if rate_of(self.laplacian, sharpest.shares) > rate_of(self.laplacian, mixed) * (1 + 1e-9):
            return sharpest
        return _Choice(mixed, groups=groups)


def _shortfall(rate: float, bound: float) -> list[str]:
    if rate >= bound * (1 - CERTIFIED_GAP):
        return []
    return [f"The search stopped {1 - rate / bound:.1e} short of its bound, so a faster one may exist."]


def _influence_of(network: Network) -> Floats:
    return eigenvector_axes(network, "laplacian", 1).influence
