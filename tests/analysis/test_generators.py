from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from analysis.core.errors import UserError
from analysis.core.network import as_network
from analysis.generators.catalogue import GENERATORS, generate
from analysis.generators.neighbours import nearest_neighbours
from analysis.generators.null_models import random_counterpart
from analysis.generators.phantom import phantom_name
from analysis.generators.sketch import PAIRS, sketch


def outdegrees(network):
    return np.diff(network.adjacency.indptr)


@pytest.mark.parametrize("kind", ["flock", "knnr", "random", "two-cluster"])
def test_the_origin_repeats_the_network_and_the_seed_matters(kind):
    network = generate(kind, nodes=60, seed=3)
    assert generate(network.origin.kind, **network.origin.parameters).fingerprint == network.fingerprint
    assert generate(kind, nodes=60, seed=4).fingerprint != network.fingerprint


@pytest.mark.parametrize("dimensions", [2, 3])
def test_knnr_links_the_nearest_points(dimensions):
    network = generate("knnr", nodes=80, k=9, k_min=3, dimensions=dimensions, weight=0.2)
    ranks = cdist(network.positions, network.positions).argsort(axis=1).argsort(axis=1)
    assert np.array_equal(
        network.adjacency.toarray(), 0.2 * ((ranks > 0) & (ranks <= outdegrees(network)[:, None]))
    )
    assert set(outdegrees(network)) == set(range(3, 10))


def test_flock_fills_its_box_and_keeps_its_birds_at_every_k():
    flock = generate("flock", width=0.5)
    np.testing.assert_allclose(flock.positions.max(axis=0), [1, 0.5, 0.2], atol=0.01)
    assert np.array_equal(flock.positions, generate("flock", width=0.5, k=25).positions)


@pytest.mark.parametrize("points", [[[0, 0, 0], [0, 0, 0], [5, 0, 0]], np.zeros((6, 2))])
def test_coincident_points_never_follow_themselves(points):
    network = nearest_neighbours(points, 1)
    assert (outdegrees(network) == 1).all() and not network.notes


def test_random_targets_are_distinct_and_uniform():
    assert np.array_equal(generate("random", nodes=8, k=7).adjacency.toarray(), 1 - np.eye(8))
    mean = np.mean(
        [generate("random", nodes=6, k=4, k_min=1, seed=s).adjacency.toarray() for s in range(500)], axis=0
    )
    np.testing.assert_allclose(mean, 0.5 * (1 - np.eye(6)), atol=0.09)


def test_two_cluster_counts_round_half_up_each_by_itself():
    def blocks(**settings):
        return generate("two-cluster", **settings).adjacency.toarray().reshape(2, 25, 2, 25).sum(axis=(1, 3))

    assert blocks(density=0.2, within_ratio=0.45).tolist() == [[111, 135], [135, 111]]
    assert blocks(within_ratio=0.6, within_imbalance=0.75, between_imbalance=0.25).tolist() == [
        [221, 49],
        [147, 74],
    ]


@pytest.mark.parametrize(
    ("kind", "settings", "words"),
    [
        ("flock", {"nodes": 5, "k": 5}, "from 1 to 4"),
        ("flock", {"nodes": 10**9}, "at most 5,000,000"),
        ("random", {"nodes": 10**6, "k": 10**5}, "past the limit"),
        ("knnr", {"k": 3, "k_min": 4}, "can't be above"),
        ("knnr", {"nodes": "many"}, "must be a number"),
        ("knnr", {"colour": 1}, "no setting “colour”"),
        ("two-cluster", {"nodes": 51}, "even number"),
        ("two-cluster", {"density": 0.9}, "at most 600 fit"),
    ],
)
def test_refusals(kind, settings, words):
    with pytest.raises(UserError, match=words):
        generate(kind, **settings)


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.complete_graph(6), nx.complete_graph(7), nx.gn_graph(30, seed=1)]
)
def test_counterpart_keeps_size_direction_and_weights(graph):
    network = as_network(graph)
    counterpart = random_counterpart(network, 0)
    assert (counterpart.labels, counterpart.directed) == (network.labels, network.directed)
    assert sorted(counterpart.edges()[2]) == sorted(network.edges()[2])


@pytest.mark.parametrize("kind", GENERATORS)
def test_every_setting_shows_in_the_name(kind):
    usual = GENERATORS[kind].parameters()
    others = {
        "k_min": 2,
        "dimensions": 3,
        "thinned": True,
        "rule": "radius",
        "radius": 0.05,
        "blind_angle": 90,
    }
    variants = [usual]
    for name, value in vars(usual).items():
        other = others.get(name) or (value + 2 if isinstance(value, int) else value * 0.999)
        variants.append(replace(usual, **{name: other}, **({"rule": "radius"} if name == "radius" else {})))
    names = {phantom_name(own) if kind == "brain" else GENERATORS[kind].build(own).name for own in variants}
    assert len(names) == len(variants)


def test_sketches_are_named_by_their_edges():
    assert len({sketch(PAIRS[:count]).name for count in range(len(PAIRS))}) == len(PAIRS)
