"""Null networks one at a time."""

import numpy as np

from analysis.generators.distance_null import DistanceNull
from analysis.generators.null_models import rewired_matrices


def degree_preserving(network, seed):
    return network.with_matrix(next(rewired_matrices(network, [np.random.default_rng(seed)])))


def distance_drawer(network, places):
    """A function from a generator to a null network."""
    null = DistanceNull.of(network, places)
    return lambda rng: network.with_matrix(next(null.matrices([rng])))
