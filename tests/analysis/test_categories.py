from itertools import combinations

import numpy as np
import pytest

from analysis import Network, UserError, compare_with_categories
from analysis.communities.categories import categories_of


def test_overlaps_and_the_rand_index_by_counting_pairs():
    community, known = np.array([1, 1, 1, 2, 2, 2, 2, 1]), ["x", "x", "y", "y", "y", "y", "z", ""]
    found = compare_with_categories(community, known)
    assert found.overlaps.to_dict("list") == {"y": [1, 3], "x": [2, 0], "z": [0, 1]} and found.left_out == 1
    pairs = np.array(
        [(community[i] == community[j], known[i] == known[j]) for i, j in combinations(range(7), 2)]
    )
    chance = pairs.sum(axis=0).prod() / len(pairs)
    assert found.ari == pytest.approx((pairs.all(axis=1).sum() - chance) / (pairs.sum() / 2 - chance))


def test_unrelated_groups_score_about_zero():
    rng = np.random.default_rng(0)
    found = [compare_with_categories(rng.integers(1, 9, 100), rng.integers(0, 5, 100)) for _ in range(60)]
    assert np.abs(np.mean([(one.ami, one.ari) for one in found], axis=0)).max() < 0.01


def test_words_and_whole_numbers_are_categories():
    columns = {
        "Club": list("aabb"),
        "year": [1638, 1638, 1700, np.nan],
        "id": [1, 2, 3, 4],
        "x": [0.5, 0.5, 1, 1],
    }
    network = Network.from_matrix(np.ones((4, 4)), attributes=columns)
    years = compare_with_categories(np.array([1, 1, 2, 2]), categories_of(network, "YEAR"))
    assert list(years.overlaps) == ["1638", "1700"] and years.ami == 1
    with pytest.raises(UserError, match=r"no category column “id”\. It has: Club, year"):
        categories_of(network, "id")
