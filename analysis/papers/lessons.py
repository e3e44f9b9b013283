"""The small computations behind the lessons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.communities.backbone import backbone
from analysis.communities.categories import compare_with_categories
from analysis.communities.cdi import cdi
from analysis.communities.layout import drawing_positions
from analysis.communities.methods import find_communities
from analysis.communities.result import Communities
from analysis.communities.rising import RisingGraph
from analysis.consensus.methods import Allocation, allocate
from analysis.consensus.rate import consensus_rate
from analysis.consensus.simulation import simulate
from analysis.core.arrays import Bools, Floats, Ints, Sparse
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.generators.connectome import ConnectomeParameters, connectome
from analysis.generators.neighbours import FlockParameters, flock
from analysis.generators.sketch import sketch
from analysis.spark.indices import IndexParameters, walk_on
from analysis.spark.nulls import NullComparison, NullParameters, compare_with_nulls
from analysis.spectra.dense import dense_eigenpairs, oriented
from analysis.spectra.laplacians import laplacian
from analysis.spectra.structure import Blocks, reachable

LESSON_FLOCK = FlockParameters(nodes=300)
NEIGHBOUR_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
RISK_SIZES = (LESSON_FLOCK.nodes, 4_000)
FLOCKS_FOR_RISK = 40
FLOCKS_FOR_RATE = 10
DENSITIES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
WALK_STEPS = 20


@dataclass(frozen=True, eq=False)
class SmallSpectrum:
    network: Network
    laplacian: Floats
    eigenvalues: Floats
    fiedler: Floats
    components: int


def small_spectrum(edges: Sequence[str]) -> SmallSpectrum:
    network = sketch(edges)
    matrix = laplacian(network.adjacency).toarray()
    # Lifting the constant vector out of the way leaves a split even where 0 is repeated.
    lifted = dense_eigenpairs(matrix + 2, symmetric=True, norm=16)
    eigenvalues = np.concatenate([[0], lifted.values[:-1]]).round(10) + 0
    fiedler = oriented(lifted.vectors[:, 0]).round(10) + 0
    return SmallSpectrum(network, matrix, eigenvalues, fiedler, Blocks.of(network.adjacency).count)


@dataclass(frozen=True, eq=False)
class Contest:
    """`reaches[i, c]` says that node i rises to community c + 1's leader; `projections` how it aligns."""

    network: Network
    result: Communities
    rising: Sparse
    reaches: Bools
    projections: Floats

    @property
    def is_contested(self) -> Bools:
        return self.reaches.sum(axis=1) > 1


def contest(network: Network, eigenvectors: int) -> Contest:
    result = cdi(network, eigenvectors)
    rising = RisingGraph(network, result.coordinates).edges
    reaches = np.column_stack([reachable(rising.T.tocsr(), leader) for leader in result.leaders[:, None]])
    directions = result.coordinates[result.leaders] / result.distance[result.leaders, None]
    return Contest(network, result, rising, reaches, result.coordinates @ directions.T)


def closed_groups(network: Network) -> Ints:
    """Each node's closed group, from 1 by descending size, or 0 if it follows someone outside its group."""
    blocks = Blocks.of(network.following)
    number = np.zeros(blocks.count, dtype=np.int64)
    closed = np.flatnonzero(blocks.closed)
    number[closed[np.argsort(-blocks.sizes[closed], kind="stable")]] = np.arange(1, closed.size + 1)
    return number[blocks.of_node]


def speed_and_risk() -> pd.DataFrame:
    """By k: the mean optimal "rate", and for each of `RISK_SIZES` the share with several closed groups."""
    return pd.DataFrame(
        parallel_map(_trade_off, NEIGHBOUR_COUNTS, "Measuring flocks"), index=NEIGHBOUR_COUNTS
    )


def _trade_off(k: int) -> dict[str, float]:
    def flocks(nodes: int, count: int) -> Iterator[Network]:
        return (flock(FlockParameters(nodes=nodes, k=k, seed=seed)) for seed in range(count))

    risks = {
        str(size): float(np.mean([closed_groups(birds).max() > 1 for birds in flocks(size, FLOCKS_FOR_RISK)]))
        for size in RISK_SIZES
    }
    rates = [allocate(birds).rate for birds in flocks(LESSON_FLOCK.nodes, FLOCKS_FOR_RATE)]
    return {"rate": float(np.mean(rates)), **risks}


def nudged_apart(points: Floats, least: float) -> Floats:
    """Moves points that are nearer than `least`, so that each can be seen and clicked."""
    for _ in range(30):
        offsets = points[:, None] - points
        distances = np.linalg.norm(offsets, axis=2, keepdims=True).clip(min=1e-12)
        points = points + (offsets / distances * (least - distances).clip(min=0)).sum(axis=1) / 2
    return points


@dataclass(frozen=True, eq=False)
class Attempt:
    """The user's allocation, as "own", beside others. `errors` has the largest error at each of `times`."""

    network: Network
    influence: Floats
    allocations: Mapping[str, Allocation]
    times: Floats
    errors: Mapping[str, Floats]

    def share_of_optimum(self, method: str) -> float:
        return self.allocations[method].rate / self.allocations["optimal"].rate


def attempt(network: Network, leaders: Sequence[str]) -> Attempt:
    """The budget is split evenly among the nodes with these labels."""
    allocations: dict[str, Allocation] = {
        method: allocate(network, method) for method in ("uniform", "influence", "optimal")
    }
    if leaders:
        shares = np.isin(network.labels, leaders) / len(leaders)
        allocations["own"] = replace(
            allocations["uniform"], shares=shares, rate=consensus_rate(network, shares)
        )
    times = np.linspace(0, 4 / allocations["optimal"].rate, 40)
    errors = {
        name: (1 - simulate(network, found.shares, times)).max(axis=1) for name, found in allocations.items()
    }
    return Attempt(network, allocations["influence"].shares, allocations, times, errors)


@dataclass(frozen=True, eq=False)
class Bottleneck:
    """`spread[t]` is where a walker from the first node may be after t steps."""

    network: Network
    positions: Floats
    in_a: Bools
    spread: Floats
    comparison: NullComparison

    @property
    def distance(self) -> Floats:
        """The total variation distance to the stationary distribution, at each step."""
        return np.abs(self.spread - self.comparison.observed.stationary).sum(axis=1) / 2


def bottleneck(network: Network) -> Bottleneck:
    """For a two-cluster network, on its planted partition."""
    walk, in_a = walk_on(network, IndexParameters()), network.attributes["cluster"] == "A"
    spread: list[Floats] = [np.eye(network.node_count)[0]]
    for _ in range(WALK_STEPS):
        spread.append(walk.step(spread[-1]))
    comparison = compare_with_nulls(network, NullParameters(counterparts=99), in_a)
    return Bottleneck(network, drawing_positions(network), in_a, np.array(spread), comparison)


@dataclass(frozen=True, eq=False)
class TwoMethods:
    """`found` has the communities by "cdi" and by "aligned"."""

    network: Network
    backbone: Sparse
    found: Mapping[str, Communities]

    def agreement(self, method: str) -> float:
        """The adjusted mutual information with the planted systems."""
        return compare_with_categories(self.found[method].community, self.network.attributes["system"]).ami


def two_methods(parameters: ConnectomeParameters) -> TwoMethods:
    network = connectome(parameters)
    return TwoMethods(network, backbone(network), {"cdi": cdi(network), "aligned": find_communities(network)})


def over_densities(seed: int) -> pd.DataFrame:
    """One connectome at each of `DENSITIES`. Columns are ("count" or "agreement", method)."""
    rows = [
        {("count", method): found.count for method, found in one.found.items()}
        | {("agreement", method): one.agreement(method) for method in one.found}
        for one in (two_methods(ConnectomeParameters(density=density, seed=seed)) for density in DENSITIES)
    ]
    return pd.DataFrame(rows, index=DENSITIES)
