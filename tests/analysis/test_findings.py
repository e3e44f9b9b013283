"""What the pages lead with, and what they fold away."""

import numpy as np
import pandas as pd
import pytest

from analysis import cdi, find_communities, generate, spark_indices
from analysis.spark.definitions import INDICES
from analysis.spark.nulls import NullParameters, compare_with_nulls
from analysis.spark.restated import RESTATES, distinct_keys
from analysis.spark.separation import separation


@pytest.mark.parametrize("seed", range(3))
def test_restated_indices_follow_from_the_others(seed):
    network = generate("two-cluster", between_imbalance=0.9, seed=seed)
    found = spark_indices(network, np.random.default_rng(seed).random(50) < 0.3)
    half, gap = found["edge_measure"] / 2, found["spectral_gap"]
    assert [found[key] for key in RESTATES] == pytest.approx([half, half, 1 / gap, 1 / (1 - gap)])


def test_a_restated_index_is_kept_only_where_its_finding_differs():
    none = pd.Series(False, list(INDICES))
    assert distinct_keys([none, ~none]) == [key for key in INDICES if key not in RESTATES]
    alone = none | (none.index == "relaxation_time")
    assert set(distinct_keys([none, alone])) & set(RESTATES) == {"relaxation_time"}


def against_nulls(ratio, model="random", count=39):
    network = generate("two-cluster", within_ratio=ratio)
    return compare_with_nulls(network, NullParameters(counterparts=count), np.arange(50) < 25, model)


def test_separation_in_words():
    clustered, even, crossed = map(against_nulls, (0.9, 0.5, 0.1))
    assert len(distinct_keys([clustered.differs])) == 16
    assert separation([clustered, against_nulls(0.9, "rewired")]) == (
        "are more separate than chance or their degrees would make them"
    )
    assert separation([even]).startswith("are not clearly more")
    assert separation([crossed]).startswith("are less separate")
    assert (
        separation([against_nulls(0.9, count=5)]) == separation([]) == "have not been tested against chance"
    )


def test_the_synthetic_connectome_has_its_density_symmetry_and_systems():
    thin, whole = (generate("connectome", density=density, seed=1) for density in (0.2, 1))
    assert thin.edge_count == pytest.approx(0.2 * 90 * 89 / 2, abs=1) and not thin.directed
    assert np.allclose(whole.positions[:45] * [-1, 1, 1], whole.positions[45:])
    weights, system = whole.adjacency.toarray(), whole.attributes["system"]
    assert np.array_equal(thin.adjacency.toarray(), weights * (weights >= thin.adjacency.data.min()))
    assert weights[system[:, None] == system].mean() > 1.4 * weights[system[:, None] != system].mean()
    assert (cdi(whole).count, find_communities(whole).count) == (1, 5)
