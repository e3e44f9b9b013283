"""Networks in which each node follows its nearest neighbours: k-NNR graphs and starling flocks."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
from analysis.generators.watching import (
    Watching,
    blind_angle_parameter,
    nearest_pairs,
    radius_parameter,
    rule_parameter,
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
    rule: str = rule_parameter(advanced=True)
    radius: float | None = radius_parameter()
    blind_angle: float = blind_angle_parameter(advanced=True)

    def check(self) -> None:
        check_outdegree(self.nodes, self.k)
        Watching.from_mapping(vars(self))  # refuses a radius that the rule would ignore


def nearest_neighbours(positions: ArrayLike, k: ArrayLike, weight: float = 1.0, **details: Any) -> Network:
    """The directed network in which each point follows its `k` nearest, never itself.

    `positions` is n × 2 or n × 3, and `k` is one number or n of them. Every edge has this `weight`.
    `details` are the other fields of the `Network`, such as labels.
    """
    points = np.asarray(positions, dtype=float)
    if points.ndim != 2 or not np.isfinite(points).all():
        raise UserError("Positions must be a table of finite numbers, with one row a node.")
    check_outdegree(len(points), int(np.max(k)))
    return Network.from_edges(
        *nearest_pairs(points, k), weight, nodes=len(points), positions=points, **details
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
    """Birds uniform in a box of 1 : width : thickness, heading along x. A seed keeps its positions."""
    watching, sides = Watching.of(parameters), [1.0, parameters.width, parameters.thickness]
    title = f"Flock, {parameters.nodes:,} birds, {watching}"
    return watching.network(
        np.random.default_rng(parameters.seed).random((parameters.nodes, 3)) * sides,
        np.broadcast_to([1.0, 0, 0], (parameters.nodes, 3)),
        parameters.weight,
        name=name_with_settings(title, parameters, shown=("nodes", *vars(watching))),
        origin=Origin("flock", asdict(parameters)),
    )
