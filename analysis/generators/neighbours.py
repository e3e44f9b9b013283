"""Networks in which each node follows its nearest neighbours: k-NNR graphs and starling flocks."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from analysis.core.errors import UserError
from analysis.core.limits import MAX_NODES
from analysis.core.naming import name_with_settings
from analysis.core.network import Network, Origin
from analysis.core.parameters import Parameters, parameter
from analysis.generators.outdegree import (
    OutDegreeParameters,
    check_outdegree,
    seed_parameter,
    weight_parameter,
)


@dataclass(frozen=True)
class KnnrParameters(OutDegreeParameters):
    dimensions: int = parameter(2, "Space", "A unit square or a unit cube.", choices={2: "2D", 3: "3D"})


@dataclass(frozen=True)
class FlockParameters(Parameters):
    nodes: int = parameter(1200, "Birds", low=2, high=MAX_NODES, step=100)
    k: int = parameter(7, "Neighbours k", "How many of its nearest birds each one watches.", low=1)
    thickness: float = parameter(
        0.2, "Thickness", "The flock's height as a share of its length.", low=0.001, high=10, step=0.05
    )
    width: float = parameter(
        1.0,
        "Width",
        "The flock's width as a share of its length.",
        low=0.001,
        high=10,
        step=0.1,
        advanced=True,
    )
    weight: float = weight_parameter()
    seed: int = seed_parameter()

    def check(self) -> None:
        check_outdegree(self.nodes, self.k)


def nearest_neighbours(positions: ArrayLike, k: ArrayLike, weight: float = 1.0, **details: Any) -> Network:
    """The directed network in which each point follows its `k` nearest, never itself.

    `positions` is n × 2 or n × 3, and `k` is one number or n of them. Every edge has this `weight`.
    `details` are the other fields of the `Network`, such as labels.
    """
    points = np.asarray(positions, dtype=float)
    if points.ndim != 2 or not np.isfinite(points).all():
        raise UserError("Positions must be a table of finite numbers, with one row a node.")
    size = len(points)
    most = int(np.max(k))
    check_outdegree(size, most)
    nearest = KDTree(points).query(points, k=most + 1)[1]
    # Among coincident points, a point's own index need not come first, or at all.
    others = nearest != np.arange(size)[:, None]
    chosen = others & (np.cumsum(others, axis=1) <= np.broadcast_to(np.asarray(k), size)[:, None])
    return Network.from_edges(
        np.nonzero(chosen)[0], nearest[chosen], weight, nodes=size, positions=points, **details
    )


def knnr(parameters: KnnrParameters) -> Network:
    """Points uniform in a square or cube, each following its k nearest."""
    rng = np.random.default_rng(parameters.seed)
    return nearest_neighbours(
        rng.random((parameters.nodes, parameters.dimensions)),
        parameters.outdegrees(rng),
        parameters.weight,
        name=parameters.name("k-NNR"),
        origin=Origin("knnr", asdict(parameters)),
    )


def flock(parameters: FlockParameters) -> Network:
    """Birds uniform in a box with sides 1 : width : thickness. A seed keeps its positions at every k."""
    title = f"Flock, {parameters.nodes:,} birds, k = {parameters.k}"
    sides = [1.0, parameters.width, parameters.thickness]
    return nearest_neighbours(
        np.random.default_rng(parameters.seed).random((parameters.nodes, 3)) * sides,
        parameters.k,
        parameters.weight,
        name=name_with_settings(title, parameters, shown=("nodes", "k")),
        origin=Origin("flock", asdict(parameters)),
    )
