"""Every SPARK index of one network and one partition."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Bools, Floats, Sparse
from analysis.core.errors import UserError
from analysis.core.network import Network, NetworkLike, as_network
from analysis.core.parameters import Parameters, parameter
from analysis.spark.definitions import INDICES
from analysis.spectra.lowest import Solver
from analysis.spectra.walk import Walk

SLOW_FROM_NODES = 10_000
GAP_INDICES = ("spectral_gap", "relaxation_time", "inverse_second_eigenvalue")
REPEATED = "The Fiedler eigenvalue is repeated, so other minimum cuts are just as valid."
NO_GAP = "The spectral gap, and the two indices that follow from it, have not been computed."


def alpha_parameter(default: float) -> Any:
    meaning = "The chance that a walker takes an edge rather than jumping."
    return parameter(default, "Damping α", meaning, low=0.01, high=0.999, step=0.01)


@dataclass(frozen=True)
class IndexParameters(Parameters):
    alpha: float = alpha_parameter(0.95)
    binary: bool = parameter(False, "Ignore weights", "Count every edge as 1.")


@dataclass(frozen=True, eq=False)
class Indices:
    """The SPARK indices of one network and one partition. ``indices["cut"]`` looks one up.

    `values` has all 20 by key. An undefined one is None, with its reason in `undefined`. With shape (n,),
    `in_a` marks side A, `stationary` is the walk's distribution π, and `fiedler` is the unit Fiedler vector.
    `labels` names the nodes, and `notes` qualify the result.
    """

    values: Mapping[str, float | None]
    undefined: Mapping[str, str]
    labels: tuple[str, ...]
    in_a: Bools
    stationary: Floats
    fiedler: Floats
    notes: tuple[str, ...]

    def __getitem__(self, key: str) -> float | None:
        return self.values[key]

    def as_row(self) -> Floats:
        """The `values` as an array, with NaN where undefined."""
        return np.array(list(self.values.values()), dtype=float)


def index_column(key: str) -> int:
    """Where an index stands in a row."""
    return list(INDICES).index(key)


def walk_on(network: Network, parameters: IndexParameters, solver: Solver = "auto") -> Walk:
    """The random walk along the network's edges, whatever they mean."""
    if network.node_count < 2:
        raise UserError("The indices need at least two nodes to divide, and this network has one.")
    adjacency = network.adjacency.sign() if parameters.binary else network.adjacency
    return Walk(adjacency, parameters.alpha, solver, network.label_ranks)


def spark_indices(
    network: NetworkLike,
    in_a: ArrayLike | None = None,
    *,
    alpha: float = IndexParameters.alpha,
    binary: bool = False,
    solver: Solver = "auto",
    gap: bool = True,
) -> Indices:
    """The SPARK indices of a network that is divided in two.

    `network` is a `Network`, a NetworkX graph or a square matrix. `in_a` is the mask of side A, shape (n,),
    and defaults to the positive side of the Fiedler vector. `alpha` is the chance that the walk takes an
    edge, from 0.01 to 0.999. `binary` counts every edge as 1. `solver` forces the "dense" or the "sparse"
    path. ``gap=False`` leaves out the spectral gap and the two indices that follow from it, which are the
    slowest. Returns `Indices`.

    >>> path = Network.from_edges([0, 1, 2], [1, 2, 3], directed=False)
    >>> spark_indices(path)["cut_ab"]
    1.0
    """
    network = as_network(network)
    walk = walk_on(network, IndexParameters(alpha, binary), solver)
    return indices_of_walk(walk, network.labels, in_a, gap=gap)


def indices_of_walk(
    walk: Walk, labels: tuple[str, ...], in_a: ArrayLike | None = None, *, gap: bool = True
) -> Indices:
    """The same, on a walk whose eigenvectors can be reused for several partitions."""
    side = walk.fiedler.in_a if in_a is None else np.asarray(in_a)
    if side.shape != (walk.size,) or side.dtype != bool:
        raise UserError(f"A partition needs True or False for each of the {walk.size:,} nodes.")
    found = _cuts(walk.adjacency, side) | _flows(walk, side) | {"algebraic_connectivity": walk.fiedler.value}
    found |= _gap(walk) if gap else {}
    notes = [] if gap else [NO_GAP]
    if in_a is None and walk.fiedler.repeated:
        notes.append(REPEATED)
    undefined = {key: value for key, value in found.items() if isinstance(value, str)}
    values = {key: float(found[key]) if key in found and key not in undefined else None for key in INDICES}
    return Indices(values, undefined, labels, side, walk.stationary, walk.fiedler.vector, tuple(notes))


def partition_indices(walk: Walk, in_a: Bools) -> dict[str, float | None]:
    """Only the indices that depend on the partition, which need no eigenvalue."""
    found = _cuts(walk.adjacency, in_a) | _flows(walk, in_a)
    return {key: None if isinstance(value, str) else float(value) for key, value in found.items()}


def _cuts(adjacency: Sparse, in_a: Bools) -> dict[str, float | str]:
    sides = np.column_stack([in_a, ~in_a]).astype(float)
    (within_a, a_to_b), (b_to_a, within_b) = sides.T @ (adjacency @ sides)
    cut, from_a, from_b = a_to_b + b_to_a, within_a + a_to_b, within_b + b_to_a
    why_a, why_b = (
        f"No edge starts in side {name}." if members.any() else f"Side {name} is empty."
        for name, members in (("A", in_a), ("B", ~in_a))
    )
    why_either = why_b if from_a else why_a
    return {
        "cut_ab": a_to_b,
        "cut_ba": b_to_a,
        "cut": cut,
        "association_a": from_a,
        "association_b": from_b,
        "conductance_a": cut / from_a if from_a else why_a,
        "conductance_b": cut / from_b if from_b else why_b,
        "normalized_cut": cut / from_a + cut / from_b if from_a and from_b else why_either,
        "normalized_association": within_a / from_a + within_b / from_b if from_a and from_b else why_either,
    }


def _flows(walk: Walk, in_a: Bools) -> dict[str, float | str]:
    in_b = ~in_a
    a_to_b, b_to_a = walk.flow(in_a, in_b), walk.flow(in_b, in_a)
    return {
        "flow_ab": a_to_b,
        "flow_ba": b_to_a,
        "flow_aa": walk.flow(in_a, in_a),
        "flow_bb": walk.flow(in_b, in_b),
        "edge_measure": a_to_b + b_to_a,
        "bottleneck_a": a_to_b / walk.stationary[in_a].sum() if in_a.any() else "Side A is empty.",
        "bottleneck_b": a_to_b / walk.stationary[in_b].sum() if in_b.any() else "Side B is empty.",
    }


def _gap(walk: Walk) -> dict[str, float | str]:
    try:
        second = walk.second_modulus
    except UserError as refusal:
        return dict.fromkeys(GAP_INDICES, str(refusal))
    return {
        "spectral_gap": 1 - second,
        "relaxation_time": 1 / (1 - second),
        "inverse_second_eigenvalue": 1 / second if second > 1e-12 else "The walk's second eigenvalue is 0.",
    }
