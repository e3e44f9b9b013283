from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from analysis import cdi
from analysis.anatomy.hemispheres import find_hemispheres, hemisphere_groups
from analysis.core.errors import UserError
from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.generators.examples import build
from analysis.spark.definitions import INDICES
from analysis.spark.groups import GroupParameters, permutation_test
from analysis.spark.indices import index_column, spark_indices
from analysis.spark.null_studies import profile_networks
from analysis.spark.nulls import NullParameters, affordable_nulls, compare_with_nulls
from analysis.spark.profiles import (
    Sides,
    SparkParameters,
    compare_groups,
    divide,
    study_cut,
)
from analysis.spark.significance import empirical_p, standardised
from analysis.spark.sweeps import ThresholdParameters, sweep_against_nulls, sweep_groups
from analysis.spark.thresholds import TIES, thresholded
from tests.nulls import degree_preserving

PLAIN = SparkParameters()
PLANTED = Sides("attribute", attribute="cluster")


def edge_set(network):
    return frozenset(zip(*(part.tolist() for part in network.edges()[:2]), strict=True))


def chain(labels, **details):
    return Network.from_edges(range(len(labels) - 1), range(1, len(labels)), labels=labels, **details)


@given(st.integers(0, 10**6), st.floats(0.02, 0.5), st.booleans())
def test_rewiring_keeps_degrees_and_weights(seed, density, directed):
    matrix = sparse.random_array((20, 20), density=density, rng=seed)
    network = Network.from_matrix(matrix if directed else matrix + matrix.T, directed=directed)
    rewired = degree_preserving(network, seed)
    for axis in (0, 1):
        assert np.array_equal(rewired.adjacency.sign().sum(axis), network.adjacency.sign().sum(axis))
    assert sorted(rewired.edges()[2]) == sorted(network.edges()[2])


def test_rewiring_forgets_the_network():
    network = generate("knnr", nodes=400)
    assert len(edge_set(network) & edge_set(degree_preserving(network, 0))) < 1.5 * 4000 * 10 / 399


def test_rewiring_reaches_every_graph_equally_often():
    # Four separate edges on eight nodes: the 105 perfect matchings. Node 0 has each partner in 15.
    network = Network.from_edges([0, 2, 4, 6], [1, 3, 5, 7], directed=False)
    partners = Counter(int(degree_preserving(network, seed).adjacency.indices[0]) for seed in range(140))
    assert len(partners) == 7 and stats.chisquare(list(partners.values())).pvalue > 0.01


def test_correction_holds_false_findings_at_the_level():
    rng = np.random.default_rng(0)
    found = np.array([empirical_p(standardised(rng.exponential(size=(40, 20)))) for _ in range(1500)])
    assert (found[:, 0] <= 0.05).mean() == pytest.approx(0.05, abs=0.005)
    assert (found[:, 1] <= 0.05).any(axis=1).mean() == pytest.approx(0.05, abs=0.017)
    assert (found[:, 1] >= found[:, 0]).all()


def test_copies_of_one_index_cost_nothing():
    plain, corrected = empirical_p(np.tile([[3.0], [1], [-4], [2], [0]], 6))
    assert plain.tolist() == corrected.tolist() == [0.4] * 6


def test_table_against_nulls():
    network = generate("two-cluster")
    planted = network.attributes["cluster"] == "A"
    comparison = compare_with_nulls(network, NullParameters(counterparts=39), planted, "rewired")
    row, nulls = comparison.statistics.loc["cut"], comparison.nulls[:, index_column("cut")]
    assert row["z"] == pytest.approx((124 - nulls.mean()) / nulls.std(ddof=1)) and row["z"] < -5
    assert row["p"] == row["Corrected p"] == 1 / 40
    fixed = comparison.statistics.loc["association_a"]
    assert np.isnan(fixed["z"]) and fixed["p"] == 1


@pytest.mark.parametrize("paired", [False, True])
def test_exact_permutation_test_matches_scipy(paired):
    rng = np.random.default_rng(1)
    first, second = (
        rng.normal(0.8, 1, (6, len(INDICES))),
        rng.normal(0, 2, (6 if paired else 5, len(INDICES))),
    )

    def t(one, two, axis=0):
        found = (
            stats.ttest_rel(one, two, axis)
            if paired
            else stats.ttest_ind(one, two, axis=axis, equal_var=False)
        )
        return np.abs(found.statistic)

    kind = "samples" if paired else "independent"
    expected = stats.permutation_test((first, second), t, permutation_type=kind, alternative="greater")
    found = permutation_test(first, second, GroupParameters(paired))
    assert found.exact
    np.testing.assert_allclose(found.statistics["t"].abs(), expected.statistic)
    np.testing.assert_allclose(found.statistics["p"], expected.pvalue)
    sampled = permutation_test(first, second, GroupParameters(paired, 59 if paired else 400))
    assert not sampled.exact
    np.testing.assert_allclose(sampled.statistics["p"], expected.pvalue, atol=0.2)


def test_groups_differ_where_they_were_made_to():
    first, second = (
        [generate("two-cluster", within_ratio=ratio, seed=seed) for seed in seeds]
        for ratio, seeds in ((0.75, range(5)), (0.6, range(5, 10)))
    )
    table = compare_groups(first, second, PLANTED, PLAIN, GroupParameters()).test.statistics
    assert table.loc["normalized_association", "Corrected p"] == pytest.approx(2 / 252)
    assert table.loc["normalized_association", "Difference"] == pytest.approx(1.4959 - 1.2, abs=1e-4)
    sweep = sweep_groups(first, second, PLANTED, PLAIN, ThresholdParameters(0.1, steps=2), GroupParameters())
    assert sweep.verdicts().loc["normalized_cut", "Finding"] == "Lower at every threshold"
    with pytest.raises(UserError, match="equally long, and these have 5 and 4"):
        compare_groups(first, second[1:], PLANTED, PLAIN, GroupParameters(paired=True))
    with pytest.raises(UserError, match=r"Two clusters.*hemispheres can't be told"):
        compare_groups(first, second, Sides("hemispheres"), PLAIN, GroupParameters())


def test_threshold_keeps_the_strongest_edges():
    network = Network.from_matrix(np.random.default_rng(0).random((10, 10)))
    thin, notes = thresholded(network, 0.2)
    assert sorted(thin.adjacency.data) == sorted(network.adjacency.data)[-18:] and not notes
    club = build("classic:karate")
    assert edge_set(thresholded(club, 0.05)[0]) < edge_set(thresholded(club, 0.1)[0])
    assert thresholded(club, 0.1)[1] == (TIES,)
    with pytest.raises(UserError, match=r"density is 0\.139"):
        thresholded(club, 0.5)


def test_sweep_shows_a_finding_that_depends_on_the_threshold():
    # The strong edges lie inside the clusters. With the weak ones too, the graph is complete.
    cluster = np.repeat(["A", "B"], 10)
    weights = np.random.default_rng(0).random((20, 20)) + (cluster[:, None] == cluster)
    network = Network.from_matrix(weights, attributes={"cluster": cluster})
    sweep = sweep_against_nulls(
        network, PLANTED, SparkParameters(binary=True), ThresholdParameters(steps=3), "random", 19
    )
    assert sweep.densities.tolist() == pytest.approx([0.3, 0.65, 1])
    assert sweep.verdicts().loc["cut"].tolist() == ["Cut", "Depends on the threshold", 0, 2]
    unaided = sweep_against_nulls(network, PLANTED, PLAIN, ThresholdParameters(steps=2), "random", 0)
    assert set(unaided.verdicts()["Finding"]) == {"Not tested"}


def test_large_networks_get_no_nulls_unless_asked():
    assert affordable_nulls(100_000, 700_000) == 0
    [profile] = profile_networks([generate("two-cluster")], Sides(), PLAIN, ["random"], 0)
    assert not profile.nulls


def test_given_partition_against_the_minimum_cut():
    barbell = as_network(nx.barbell_graph(5, 0))
    found = study_cut(barbell, Sides("selection", selected=tuple("56780")), PLAIN).comparison
    assert found.differing.tolist() == [0, 9]
    assert found.cosine == pytest.approx(0.6)
    assert found.contrast("cut") == pytest.approx((2 - 18) / (2 + 18))
    assert found.minimum["cut"] == spark_indices(barbell)["cut"]


def test_sides_from_communities_and_attributes():
    network = generate("knnr", nodes=100)
    assert np.array_equal(divide(network, Sides("community", "2"), PLAIN).in_a, cdi(network).community == 2)
    aged = network.with_details(attributes={"age": np.arange(100.0), "ward": np.arange(100) % 3})
    assert (
        divide(aged, Sides("attribute", attribute="age"), PLAIN).in_a.tolist() == [False] * 50 + [True] * 50
    )
    assert divide(aged, Sides("attribute", "2", "ward"), PLAIN).in_a.sum() == 33
    with pytest.raises(UserError, match="no group “7”"):
        divide(aged, Sides("attribute", "7", "ward"), PLAIN)


@pytest.mark.parametrize(
    "labels",
    [
        ["EEG Fp1-CPz", "fp2-le", "Cz..", "T3", "FT10", "EOG"],
        ["F3-C3", "F4-C4", "C3-C4", "FCC5h", "EEG O2-REF", "Oz"],
        ["Precentral_L", "PreCG.R", "Vermis_3", "lh-insula", "ctx-rh-insula", "Brain-Stem"],
        ["Left Thalamus", "RightAmygdala", "midline", "SFG_L_7_1", "7Networks_RH_Vis_1", "pons"],
    ],
)
def test_hemispheres_from_names(labels):
    assert hemisphere_groups(chain(labels)).tolist() == ["left", "right", ""] * 2


def test_hemispheres_from_an_attribute_or_coordinates():
    positions = [[-40, 0, 50], [0, 10, 0], [38, -20, 5]]
    assert hemisphere_groups(chain("abc", positions=positions)).tolist() == ["left", "", "right"]
    flipped = chain("abc", positions=positions, attributes={"Hemisphere": ["R", "", "left"]})
    groups, notes = find_hemispheres(flipped)
    assert groups.tolist() == ["right", "", "left"] and "2 nodes on the other side: a, c" in notes[1]


@pytest.mark.parametrize(
    "network",
    [
        generate("flock", nodes=30),
        chain([f"P{number}" for number in range(1, 9)]),
        chain([f"{row}{number}" for row in "AB" for number in range(1, 33)]),
        chain(["Mr L", "Mrs R", "Ann", "Bo", "Cy"]),
        chain("abc", positions=[[10, 20, 30], [45, 50, 30], [80, 20, 30]]),
    ],
)
def test_hemispheres_are_not_invented(network):
    with pytest.raises(UserError, match="hemispheres can't be told"):
        hemisphere_groups(network)
