"""What is measured of each network, of its nodes, and of its pairs of nodes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from analysis.anatomy.hemispheres import RIGHT, mirror_nodes
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.modularity import modularity
from analysis.communities.node_measures import strengths
from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parameters import parameter
from analysis.spark.definitions import INDICES, Definition
from analysis.spark.profiles import Sides, SparkParameters, divide
from analysis.spark.thresholds import thresholded
from analysis.spectra.axes import eigenvector_axes

NETWORK_MEASURES: Mapping[str, Definition] = {
    **INDICES,
    "modularity": Definition(
        "Modularity", "How much more its communities keep to themselves than chance.", "Q"
    ),
    "density": Definition("Density", "The share of possible links that are there.", "m / n(n − 1)"),
}
NODE_MEASURES: Mapping[str, Definition] = {
    "influence": Definition(
        "Influence", "The share of visits of a walker who goes towards the leaders.", "π"
    ),
    "strength": Definition("Strength", "The total weight of its edges, in and out.", "Σⱼ Aᵢⱼ + Aⱼᵢ"),
}
PAIR_MEASURES: Mapping[str, Definition] = {
    "alignment": Definition(
        "Alignment angle",
        "The angle in degrees between two nodes in eigenvector space. A smaller one is a closer alignment.",
        "arccos(eᵢ·eⱼ / |eᵢ||eⱼ|)",
    )
}
MEASURES = {**NETWORK_MEASURES, **NODE_MEASURES, **PAIR_MEASURES}
MOST_ALIGNED_NODES = 500
_FAINT = 1e-8


@dataclass(frozen=True)
class MeasureParameters(SparkParameters):
    """How each network of a cohort is measured."""

    alignment_axes: int = parameter(
        3, "Eigenvectors for alignment", "The adjacency matrix's leading ones.", low=2, high=20, advanced=True
    )


@dataclass(frozen=True, eq=False)
class Measures:
    """`network` follows `NETWORK_MEASURES`, `nodes` is `NODE_MEASURES` × node, `directions` node × axis."""

    network: Floats
    nodes: Floats
    directions: Floats


def measure(network: Network, sides: Sides, affected: str, parameters: MeasureParameters) -> Measures:
    """An `affected` side is side A of the hemispheres, and the nodes are mirrored to put it on the left."""
    if affected and sides.kind == "hemispheres":
        sides = replace(sides, side_a=affected)
    divided = divide(network, sides, parameters)
    whole = network
    if parameters.density is not None:
        whole = thresholded(network, parameters.density, parameters.seed)[0]
    whole = whole.with_matrix(whole.adjacency.sign()) if parameters.binary else whole
    size = whole.node_count
    influence, quality = np.full(size, np.nan), np.nan
    directions = np.full((size, parameters.alignment_axes), np.nan)
    if whole.edge_count:
        found = find_communities(whole, **vars(sides.communities or CommunityParameters()))
        influence, quality = found.influence, modularity(whole, found.community)
        if size <= MOST_ALIGNED_NODES:
            with suppress(UserError):
                directions = _directions(whole, parameters.alignment_axes)
    row = np.append(
        divided.indices(parameters).as_row(), [quality, whole.adjacency.nnz / (size * (size - 1))]
    )
    mirrored = mirror_nodes(whole.labels) if affected == RIGHT else None
    order = np.arange(size) if mirrored is None else mirrored
    return Measures(row, np.array([influence, strengths(whole)])[:, order], directions[order])


def _directions(network: Network, axes: int) -> Floats:
    """Unit vectors. A node at the origin has none, and nor has any if the last axis could be another."""
    if network.directed:
        # A sparse digraph's eigenvectors vanish on many nodes, and differ between a recording's halves.
        network = network.with_matrix(network.adjacency + network.adjacency.T, directed=False)
    found = eigenvector_axes(network, "adjacency", axes + 1)
    values, points = found.eigenvalues, found.coordinates[:, :axes]
    if (
        len(values) < axes
        or np.isclose(values[axes - 1], values[axes:], rtol=1e-8, atol=1e-12 * abs(values[0])).any()
    ):
        return np.full((network.node_count, axes), np.nan)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > _FAINT * lengths.max(), lengths, np.nan)


def alignment_angles(directions: Floats) -> Floats:
    """From … × node × axis, the angle in degrees of each pair, in the order of `numpy.triu_indices`."""
    first, second = np.triu_indices(directions.shape[-2], 1)
    cosines = (directions @ directions.swapaxes(-1, -2))[..., first, second]
    return np.degrees(np.arccos(cosines.round(12).clip(-1, 1)))
