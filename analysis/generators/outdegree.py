"""Random digraphs with a given out-degree, and the parameters that they share with k-NNR graphs."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from analysis.core.limits import MAX_NODES, check_size
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.parameters import Parameters, parameter


def seed_parameter(*, advanced: bool = False) -> Any:
    return parameter(
        0, "Seed", "The same seed gives the same result.", low=0, high=2**32 - 1, advanced=advanced
    )


def weight_parameter() -> Any:
    return parameter(
        1.0, "Edge weight", "The weight of every edge.", low=1e-6, high=1e6, step=0.1, advanced=True
    )


def check_outdegree(nodes: int, k: int) -> None:
    if not 1 <= k < nodes:
        raise UserError(f"With {nodes:,} nodes, k must be from 1 to {nodes - 1:,}, not {k:,}.")
    check_size(nodes, nodes * k)


@dataclass(frozen=True)
class OutDegreeParameters(Parameters):
    nodes: int = parameter(100, "Nodes", low=2, high=MAX_NODES, step=50)
    k: int = parameter(10, "Neighbours k", "How many others each node follows.", low=1)
    k_min: int | None = parameter(
        None, "Smallest k", "If set, each node draws its own k from this to k.", low=1, advanced=True
    )
    weight: float = weight_parameter()
    seed: int = seed_parameter()

    def check(self) -> None:
        check_outdegree(self.nodes, self.k)
        if self.k_min is not None and self.k_min > self.k:
            raise UserError(f"The smallest k ({self.k_min}) can't be above k ({self.k}).")

    def outdegrees(self, rng: np.random.Generator) -> Ints:
        return rng.integers(self.k_min or self.k, self.k, size=self.nodes, endpoint=True)

    def name(self, kind: str) -> str:
        title = f"{kind}, {self.nodes:,} nodes, k = {f'{self.k_min} to ' if self.k_min else ''}{self.k}"
        return name_with_settings(title, self, shown=("nodes", "k", "k_min"))


def random_outdegree(parameters: OutDegreeParameters) -> Network:
    """Each node follows k others, chosen uniformly."""
    rng = np.random.default_rng(parameters.seed)
    size, most = parameters.nodes, parameters.k
    # Floyd's sampling without replacement, for all nodes at once.
    offsets = np.empty((size, most), dtype=np.int64)
    for column, ceiling in enumerate(range(size - most, size)):
        draw = rng.integers(1, ceiling, size=size, endpoint=True)
        offsets[:, column] = np.where((offsets[:, :column] == draw[:, None]).any(axis=1), ceiling, draw)
    chosen = np.arange(most) < parameters.outdegrees(rng)[:, None]
    sources = np.nonzero(chosen)[0]
    return Network.from_edges(
        sources,
        (sources + rng.permuted(offsets, axis=1)[chosen]) % size,
        parameters.weight,
        nodes=size,
        name=parameters.name("Random"),
        origin=Origin("random", asdict(parameters)),
    )
