"""The CDI paper's studies of who should lead: Figs. 1, 2 and 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from analysis.communities.layout import drawing_positions
from analysis.consensus.methods import LARGEST_NUMERICAL, METHODS, Allocation, Allocator, Method, allocate
from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.core.parallel import parallel_map
from analysis.core.parameters import Parameters, parameter
from analysis.generators.catalogue import generate

EIGENVECTOR_COUNTS = range(1, 7)
WEIGHTS = (1.0, 0.2)
FAMILIES: dict[str, tuple[str, int | None]] = {
    "Random, k = 10": ("random", None),
    "k-NNR, k = 10": ("knnr", None),
    "Random, k = 3 to 10": ("random", 3),
    "k-NNR, k = 3 to 10": ("knnr", 3),
}
CONTENDERS: tuple[Method, ...] = ("cdi", "kmeans", "coi")


@dataclass(frozen=True, eq=False)
class Trial:
    """An allocation under one `setting`: a number of eigenvectors, or a factor on the edge weights."""

    setting: float
    allocation: Allocation
    optimum: float

    @property
    def share(self) -> float:
        return self.allocation.rate / self.optimum

    @property
    def group_count(self) -> int:
        return 0 if self.allocation.groups is None else int(self.allocation.groups.max())


@dataclass(frozen=True, eq=False)
class Trials:
    """Allocations on one network, whose nodes are drawn at `positions`."""

    setting: str
    trials: Sequence[Trial]
    positions: Floats

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                self.setting: trial.setting,
                "Method": METHODS[trial.allocation.method],
                "Groups": trial.group_count,
                "Nodes used": trial.allocation.holders.size,
                "Rate": trial.allocation.rate,
                "Optimum": trial.optimum,
                "Share of optimum": trial.share,
            }
            for trial in self.trials
        )


def by_eigenvectors(network: Network) -> Trials:
    """Fig. 1: the CDI allocation for 1 to 6 eigenvectors."""
    optimum = allocate(network).rate
    found = parallel_map(partial(allocate, network, "cdi"), EIGENVECTOR_COUNTS, "Optimising for each y")
    trials = [Trial(count, allocation, optimum) for count, allocation in enumerate(found, start=1)]
    return Trials("Eigenvectors", trials, drawing_positions(network))


def by_weight(network: Network, eigenvectors: int = 3) -> Trials:
    """Fig. 3: CDI and k-means, with the edges as they are and at a fifth of their weight."""
    pairs = parallel_map(partial(_at_weight, network, eigenvectors), WEIGHTS, "Optimising at each weight")
    return Trials("Edge weight", [trial for pair in pairs for trial in pair], drawing_positions(network))


def _at_weight(network: Network, eigenvectors: int, weight: float) -> list[Trial]:
    allocator = Allocator(network.with_matrix(network.adjacency * weight), eigenvectors)
    optimum = allocator.allocate("optimal").rate
    return [Trial(weight, allocator.allocate(method), optimum) for method in CONTENDERS[:2]]


@dataclass(frozen=True)
class FamilyParameters(Parameters):
    largest: int = parameter(
        1000, "Largest size", "Sizes rise from 100 in steps of 100.", low=100, high=2000, step=100
    )
    graphs: int = parameter(10, "Graphs at each size", low=1, high=100)
    largest_numerical: int = parameter(
        400,
        "Numerical up to",
        "The largest size for the slow yardstick.",
        low=0,
        high=LARGEST_NUMERICAL,
        step=100,
    )


QUICK_FAMILIES = FamilyParameters(largest=200, graphs=1)


def by_family(parameters: FamilyParameters) -> pd.DataFrame:
    """Fig. 2: one row for each graph and method, with its rate over the two yardsticks' rates."""
    graphs = [
        (family, size, seed)
        for seed in range(parameters.graphs)
        for size in range(100, parameters.largest + 1, 100)
        for family in FAMILIES
    ]
    rows = parallel_map(partial(_race, parameters), graphs, "Optimising on each graph", batch=2)
    return pd.DataFrame(row for graph in rows for row in graph)


def family_graph(family: str, size: int, seed: int) -> Network:
    kind, k_min = FAMILIES[family]
    return generate(kind, nodes=size, k=10, k_min=k_min, seed=seed)


def _race(parameters: FamilyParameters, graph: tuple[str, int, int]) -> list[dict[str, Any]]:
    family, size, seed = graph
    allocator = Allocator(family_graph(*graph))
    optimum = allocator.allocate("optimal").rate
    numerical = allocator.allocate("numerical").rate if size <= parameters.largest_numerical else float("nan")
    return [
        {"Family": family, "Nodes": size, "Seed": seed, "Method": METHODS[method], "Rate": rate}
        | {"Against optimal": rate / optimum, "Against numerical": rate / numerical}
        for method in CONTENDERS
        for rate in [allocator.allocate(method).rate]
    ]


def family_means(runs: pd.DataFrame) -> pd.DataFrame:
    """One row for each family and method."""
    groups = runs.groupby(["Family", "Method"], sort=False)
    columns = {
        "Graphs": groups.size(),
        "Against optimal": groups["Against optimal"].mean(),
        "Worst": groups["Against optimal"].min(),
        "Against numerical": groups["Against numerical"].mean(),
    }
    return pd.DataFrame(columns).reset_index()


def _paper_graphs(quick: bool) -> list[Network]:
    """The paper shows one graph, which is not published. Several say how typical it is."""
    return [generate("knnr", seed=seed) for seed in range(2 if quick else 20)]


def figure_1(quick: bool) -> list[Trials]:
    return parallel_map(by_eigenvectors, _paper_graphs(quick), "Optimising on each graph")


def figure_2(quick: bool) -> pd.DataFrame:
    return by_family(QUICK_FAMILIES if quick else FamilyParameters())


def figure_3(quick: bool) -> list[Trials]:
    return parallel_map(by_weight, _paper_graphs(quick), "Optimising on each graph")
