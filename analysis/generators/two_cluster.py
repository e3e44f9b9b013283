"""The SPARK paper's model of two clusters with a chosen share of edges inside them."""

import math
from dataclasses import asdict, dataclass

import numpy as np

from analysis.core.errors import UserError
from analysis.core.limits import MAX_NODES, check_size
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.parameters import Parameters, parameter
from analysis.generators.null_models import uniform_pairs
from analysis.generators.outdegree import seed_parameter

BLOCKS = ("inside cluster A", "inside cluster B", "from A to B", "from B to A")


@dataclass(frozen=True)
class TwoClusterParameters(Parameters):
    nodes: int = parameter(
        50, "Nodes", "An even number: half go to each cluster.", low=4, high=MAX_NODES, step=2
    )
    density: float = parameter(0.2, "Density", "The share of all possible edges.", low=0, high=1, step=0.05)
    within_ratio: float = parameter(
        0.75, "Within ratio ρ", "The share of edges that lie inside a cluster.", low=0, high=1, step=0.05
    )
    within_imbalance: float = parameter(
        0.5,
        "Within imbalance",
        "Cluster A's share of the edges inside.",
        low=0,
        high=1,
        step=0.05,
        advanced=True,
    )
    between_imbalance: float = parameter(
        0.5,
        "Between imbalance",
        "The share of crossing edges from A.",
        low=0,
        high=1,
        step=0.05,
        advanced=True,
    )
    seed: int = seed_parameter()

    def check(self) -> None:
        if self.nodes % 2:
            raise UserError(f"Two equal clusters need an even number of nodes, not {self.nodes:,}.")
        half = self.nodes // 2
        limits = (half * (half - 1),) * 2 + (half * half,) * 2
        for where, count, limit in zip(BLOCKS, self.edge_counts(), limits, strict=True):
            if count > limit:
                raise UserError(
                    f"These settings put {count:,} edges {where}, where at most {limit:,} fit. "
                    "Lower the density, or bring the ratio and imbalances nearer to 0.5."
                )
        check_size(self.nodes, sum(self.edge_counts()))

    def edge_counts(self) -> tuple[int, ...]:
        """The edges in each of `BLOCKS`. Each count is rounded by itself."""
        edges = self.density * self.nodes * (self.nodes - 1)
        within, between = _half_up(self.within_ratio * edges), _half_up((1 - self.within_ratio) * edges)
        return tuple(
            _half_up(part * total)
            for total, share in ((within, self.within_imbalance), (between, self.between_imbalance))
            for part in (share, 1 - share)
        )


def two_cluster(parameters: TwoClusterParameters) -> Network:
    """A binary digraph. The attribute "cluster" is A for the first half of the nodes and B for the rest."""
    rng = np.random.default_rng(parameters.seed)
    half = parameters.nodes // 2
    inside_a, inside_b, a_to_b, b_to_a = parameters.edge_counts()
    blocks = [
        uniform_pairs(half, inside_a, rng),
        uniform_pairs(half, inside_b, rng) + half,
        uniform_pairs(half, a_to_b, rng, loops=True) + np.array([[0], [half]]),
        uniform_pairs(half, b_to_a, rng, loops=True) + np.array([[half], [0]]),
    ]
    title = f"Two clusters, {parameters.nodes:,} nodes, ρ = {parameters.within_ratio:.15g}"
    return Network.from_edges(
        *np.hstack(blocks),
        nodes=parameters.nodes,
        attributes={"cluster": np.repeat(["A", "B"], half)},
        name=name_with_settings(title, parameters, shown=("nodes", "within_ratio")),
        origin=Origin("two-cluster", asdict(parameters)),
    )


def _half_up(value: float) -> int:
    return math.floor(value + 0.5 + 1e-9)  # 0.55 × 490 must count as 269.5, whichever way its last bit falls
