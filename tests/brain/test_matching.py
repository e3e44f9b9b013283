"""Small cases whose answers are known by construction."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from analysis.brain.matching import (
    THRESHOLDS,
    Cores,
    best_pairs,
    matches_by_threshold,
    mean_matches,
    overlaps,
    voxel_keys,
)


def cores(*groups):
    cells = np.array([cell for group in groups for cell in group], dtype=int).reshape(-1, 3)
    return Cores(voxel_keys(cells), np.repeat(np.arange(1, len(groups) + 1), [len(g) for g in groups]))


def spaced(count, start=0, y=0):
    """Voxels too far apart to be each other's neighbours."""
    return [(5 * x, y, 0) for x in range(start, start + count)]


def test_voxels_overlap_up_to_a_shared_corner():
    for step in product(range(-2, 3), repeat=3):
        assert overlaps(cores([(0, 0, 0)]), cores([step]))[0, 0] == (np.linalg.norm(step) < 1.74), step


@pytest.mark.parametrize(
    ("shared", "passed"),
    [(10, 0), (11, 1), (12, 1), (13, 2), (14, 2), (15, 3), (16, 3), (17, 4), (18, 4), (19, 5), (20, 5)],
)
def test_an_overlap_must_exceed_each_threshold(shared, passed):
    one, other = cores(spaced(20)), cores(spaced(20, start=20 - shared))
    assert overlaps(one, other)[0, 0] == shared / 20
    assert matches_by_threshold(overlaps(one, other)) == [1] * passed + [0] * (5 - passed)
    assert mean_matches(one, other) == passed / 5


def test_overlap_is_taken_in_the_direction_that_gives_more():
    dense, thin = cores(spaced(20)), cores(spaced(3))
    assert overlaps(dense, thin)[0, 0] == overlaps(thin, dense)[0, 0] == 1


def test_a_core_matches_only_one_of_its_pieces():
    whole, pieces = cores(spaced(20)), cores(spaced(10), spaced(10, start=10))
    assert overlaps(whole, pieces).tolist() == [[1, 1]]
    assert mean_matches(whole, pieces) == mean_matches(pieces, whole) == 1


def test_pairing_is_the_largest_and_not_the_greediest():
    overlap = np.array([[1.0, 0.55], [0.55, 0.0]])
    assert matches_by_threshold(overlap) == [2, 1, 1, 1, 1]
    assert best_pairs(overlap) == [(0, 1), (1, 0)]


def test_regions_overlap_by_name_only():
    one = Cores(np.array(["a", "b", "c", "d"]), np.array([1, 1, 1, 2]))
    other = Cores(np.array(["d", "b", "a", "e", "f"]), np.array([4, 7, 7, 7, 7]))
    np.testing.assert_allclose(overlaps(one, other), [[0, 2 / 3], [1, 0]])


def test_a_scan_without_cores_matches_nothing():
    assert mean_matches(cores(), cores(spaced(3))) == mean_matches(cores(spaced(3)), cores()) == 0
    assert best_pairs(overlaps(cores(), cores(spaced(3)))) == []


@given(st.integers(0, 10**6))
def test_matching_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    scans = [np.array_split(rng.permutation(list(product(range(-3, 4), repeat=3)))[:45], 3) for _ in range(2)]
    near = [[cdist(a, b) < 1.74 for b in scans[1]] for a in scans[0]]
    expected = np.array([[max(n.any(axis=0).mean(), n.any(axis=1).mean()) for n in row] for row in near])
    np.testing.assert_allclose(overlaps(cores(*scans[0]), cores(*scans[1])), expected)
    most = [
        max((expected[range(3), order] > t).sum() for order in permutations(range(3))) for t in THRESHOLDS
    ]
    assert matches_by_threshold(expected) == most
    assert len(best_pairs(expected)) == most[0]
