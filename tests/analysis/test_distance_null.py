"""The distance null: what it keeps, where it is the default, and that it finds nothing in nothing."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from analysis import (
    Network,
    Recording,
    UserError,
    compare_hemispheres,
    eeg_connectivity,
    generate,
    write_network,
)
from analysis.anatomy.montage import head_positions
from analysis.anatomy.places import places_in_head
from analysis.eeg.channels import SPARK_CHANNELS
from analysis.eeg.hemispheres import SideParameters
from analysis.eeg.simulated import volume_conducted
from analysis.generators.distance_null import distance_bins
from analysis.spark.null_studies import profile_networks
from analysis.spark.profiles import Sides, SparkParameters
from tests.commands import command_json
from tests.nulls import distance_drawer

PLACES = head_positions(SPARK_CHANNELS)
DISTANCES = cdist(PLACES, PLACES)
REGIONS = [f"Region{number}_{side}" for number in range(12) for side in "LR"]
HEMISPHERES = Sides("hemispheres")


def falling_with_distance(directed, seed=0, **details):
    rng = np.random.default_rng(seed)
    matrix = np.exp(-DISTANCES / 40) * rng.uniform(0.5, 1, DISTANCES.shape) * (rng.random((24, 24)) < 0.7)
    return Network.from_matrix(matrix if directed else np.triu(matrix) + np.triu(matrix).T, **details)


def profile(network, models=("auto",), sides=HEMISPHERES, count=2):
    return profile_networks([network], sides, SparkParameters(), models, count)[0]


@pytest.mark.parametrize("directed", [True, False])
def test_weights_move_but_keep_their_range(directed):
    network = falling_with_distance(directed)
    null = distance_drawer(network, PLACES)(np.random.default_rng(0))
    before, after = network.adjacency.toarray(), null.adjacency.toarray()
    assert null.directed == directed and (before != after).mean() > 0.4
    axis = 1 if directed else None
    assert np.array_equal(np.sort(before, axis), np.sort(after, axis))
    assert np.average(DISTANCES, weights=after) == pytest.approx(
        np.average(DISTANCES, weights=before), rel=0.04
    )


def test_a_lone_link_goes_to_each_equally_near_target_and_no_other():
    lattice = np.argwhere(np.ones((5, 5))).astype(float)
    draw = distance_drawer(Network.from_edges([12], [13], nodes=25), lattice)
    targets = Counter(int(draw(np.random.default_rng(seed)).adjacency.indices[0]) for seed in range(200))
    assert set(targets) == {7, 11, 13, 17} and stats.chisquare(list(targets.values())).pvalue > 0.01
    assert distance_bins(np.array([1, 2, 1, 1 + 1e-12, 1, 3]), 2).tolist() == [0, 1, 0, 0, 0, 1]


def test_nulls_are_as_patchy_as_the_network():
    def patchiness(network):
        """The correlation of each link with the one from the same source to the target's nearest node."""
        matrix = network.adjacency.toarray()
        return np.corrcoef(matrix.ravel(), matrix[:, DISTANCES.argsort()[:, 1]].ravel())[0, 1]

    noise = np.random.default_rng(0).normal(size=(24, 24))
    for field, is_patchy in ((noise, False), (noise @ np.exp(-DISTANCES / 50), True)):
        network = Network.from_matrix(np.exp(field / 4))
        draw = distance_drawer(network, PLACES)
        found = np.mean([patchiness(draw(np.random.default_rng(seed))) for seed in range(10)])
        assert (found > 0.3) == is_patchy and found == pytest.approx(patchiness(network), abs=0.1)


def test_a_node_with_no_position_keeps_its_links():
    network = falling_with_distance(True, labels=["EOG", *SPARK_CHANNELS[1:]])
    before = network.adjacency.toarray()
    after = distance_drawer(network, places_in_head(network))(np.random.default_rng(0)).adjacency.toarray()
    assert np.array_equal(before[0], after[0]) and np.array_equal(before[:, 0], after[:, 0])
    assert "1 node with no position: EOG" in profile(network, sides=Sides()).notes[0]


@pytest.mark.parametrize(
    ("details", "models"),
    [
        ({"labels": [f"EEG {name}-REF" for name in SPARK_CHANNELS]}, ["distance"]),
        (
            {"labels": [f"{name}-{SPARK_CHANNELS[at - 2]}" for at, name in enumerate(SPARK_CHANNELS)]},
            ["distance"],
        ),
        ({"labels": REGIONS, "positions": PLACES / 1000}, ["distance"]),
        ({"positions": PLACES}, ["distance"]),
        ({"positions": 2.0 * np.argwhere(np.ones((2, 3, 4)))}, ["distance"]),
        ({"labels": REGIONS, "positions": PLACES[:, :2]}, ["random", "rewired"]),
        ({"positions": np.random.default_rng(0).random((24, 3))}, ["random", "rewired"]),
        ({"labels": [f"P{number}" for number in range(1, 25)]}, ["random", "rewired"]),
    ],
)
def test_distance_is_the_default_in_a_head(details, models):
    assert list(profile(falling_with_distance(True, **details), sides=Sides()).nulls) == models


def test_hemispheres_with_no_positions_are_no_finding():
    network = falling_with_distance(False, labels=REGIONS, attributes={"half": ["a", "b"] * 12})
    for sides in (HEMISPHERES, Sides("attribute", attribute="half")):
        found = profile(network, sides=sides)
        assert not found.nulls and "needs the nodes' positions" in found.notes[0]
    assert "no finding" in profile(network, ["random"]).notes[0]
    assert set(compare_hemispheres(network).findings) == {"Not tested"}
    named = SideParameters(counterparts=2, null_model="random")
    assert "no finding" in compare_hemispheres(network, "left", named).notes[0]
    with pytest.raises(UserError, match="needs to know where"):
        profile(network, ["distance"])


def test_a_large_voxel_graph_is_refused():
    voxels = 2.0 * np.argwhere(np.ones((13, 13, 13)))
    network = Network.from_edges(range(2196), range(1, 2197), positions=voxels, directed=False)
    with pytest.raises(UserError, match="up to 2,000 nodes, and this network has 2,197"):
        profile(network, sides=Sides())


def test_the_command_names_its_null_model(tmp_path):
    scalp, other = tmp_path / "scalp.graphml", tmp_path / "other.graphml"
    write_network(falling_with_distance(True, labels=SPARK_CHANNELS), scalp)
    write_network(generate("two-cluster", nodes=12), other)
    found = command_json("indices", scalp, "--partition", "hemispheres", "--nulls", 19)
    assert (found["null_model"], found["nulls"]["cut"]["finding"]) == ("distance", "No difference found")
    assert found["nulls"]["association_a"]["finding"] == "Fixed in the nulls"
    found = command_json(
        "indices", scalp, "--partition", "hemispheres", "--nulls", 19, "--null-model", "random"
    )
    assert (found["null_model"], found["nulls"]["cut"]["finding"]) == ("random", "Lower")
    found = command_json("indices", other, "--nulls", 18)
    assert (found["null_model"], found["nulls"]["cut"]["finding"]) == ("random", "Too few to test")


def test_volume_conduction_does_not_separate_the_hemispheres():
    significant = Counter()
    for seed in range(40):
        recording = Recording.from_array(volume_conducted(PLACES, seed), 160, SPARK_CHANNELS)
        for band, network in eeg_connectivity(recording).networks.items():
            found = compare_hemispheres(network, "left", SideParameters(counterparts=19))
            assert not found.too_few
            significant[band] += found.statistics["Corrected p"].min() <= 0.05
    assert len(significant) == 4 and max(significant.values()) <= 4


def test_weak_and_strong_coupling_are_told_apart():
    weak, strong = (
        compare_hemispheres(eeg_connectivity(f"simulated-{coupling}")["alpha"]).findings
        for coupling in ("weak", "strong")
    )
    assert (weak["normalized_association"], weak["cut"]) == ("Higher", "Lower")
    assert not strong.isin(["Higher", "Lower"]).any()
