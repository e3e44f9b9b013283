"""The generators by name: the name of a `generate` subcommand, and the `kind` of a network's origin."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.parameters import Parameters
from analysis.generators.connectome import ConnectomeParameters, connectome
from analysis.generators.neighbours import FlockParameters, KnnrParameters, flock, knnr
from analysis.generators.outdegree import OutDegreeParameters, random_outdegree
from analysis.generators.phantom import BrainParameters, phantom
from analysis.generators.two_cluster import TwoClusterParameters, two_cluster


@dataclass(frozen=True)
class Generator:
    title: str
    description: str
    parameters: type[Parameters]
    build: Callable[[Any], Network]


GENERATORS: Mapping[str, Generator] = {
    "flock": Generator("Flock", "Starlings in a box, each watching its k nearest.", FlockParameters, flock),
    "knnr": Generator(
        "k-NNR", "Points in a square or cube, each following its k nearest.", KnnrParameters, knnr
    ),
    "random": Generator(
        "Random", "Each node follows k others, chosen at random.", OutDegreeParameters, random_outdegree
    ),
    "two-cluster": Generator(
        "Two clusters",
        "Two groups with a set share of the edges inside them.",
        TwoClusterParameters,
        two_cluster,
    ),
    "connectome": Generator(
        "Connectome",
        "Synthetic brain regions, whose signals correlate most within a system.",
        ConnectomeParameters,
        connectome,
    ),
    "brain": Generator(
        "Synthetic brain",
        "A synthetic voxel graph: made-up fibre bundles inside the MNI brain mask.",
        BrainParameters,
        phantom,
    ),
}


def generate(kind: str, **values: Any) -> Network:
    """A seeded `Network` of this `kind`: "flock", "knnr", "random", "two-cluster", "connectome" or "brain".

    `values` are that generator's settings, which ``eigenscope generate KIND --help`` explains. All take
    `nodes` and `seed`. "random" also takes `k`, `k_min` and `weight`, and "knnr" those and `dimensions`.
    "flock" takes `k`, `thickness`, `width`, `weight`, `rule`, `radius` and `blind_angle`. "two-cluster" takes
    `density`, `within_ratio`, `within_imbalance` and `between_imbalance`. "connectome" takes `systems` and
    `density`. "brain" takes `subject`, `scan`, `streamlines` and `thinned`.

    >>> generate("flock", nodes=200, k=7, seed=1).edge_count
    1400
    """
    if kind not in GENERATORS:
        raise UserError(f"There is no generator “{kind}”. Choose from {', '.join(GENERATORS)}.")
    generator = GENERATORS[kind]
    return generator.build(generator.parameters.from_keywords(values))
