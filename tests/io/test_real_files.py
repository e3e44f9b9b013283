"""Public files, with the counts that their sources give."""

import numpy as np
import pytest

from analysis.io import DecisionNeeded, read_arrays, read_network, read_table

WORM = "celegans/celegans277"


@pytest.mark.parametrize(
    ("names", "nodes", "edges", "directed", "dimensions"),
    [
        ("networks/PowerGrid.gml", 4941, 6594, False, None),
        ("networks/celegansneural.gml", 297, 2345, True, None),
        ("networks/fly_mushroom.graphml", 213, 7536, True, None),
        ("networks/LesMiserables.gexf", 77, 254, True, 2),
        ("networks/karate.mtx", 34, 78, False, None),
        ("networks/p2p-Gnutella08.txt", 6301, 20777, True, None),
        ("networks/quaker-nodes.csv networks/quaker-edges.csv", 96, 162, True, None),
        ("celegans/herm_full_edgelist.csv celegans/neuron_positions_3d.csv", 448, 6579, True, 3),
        (f"{WORM}labels.csv {WORM}positions.csv {WORM}matrix.csv", 277, 2105, True, 2),
        (f"{WORM}.net", 277, 2105, True, None),
        ("brain/Coactivation_matrix.mat", 638, 18625, False, 3),
        ("brain/Node_AAL90.node brain/Edge_AAL90_Weighted.edge", 90, 2367, False, 3),
    ],
)
def test_counts(real_data, names, nodes, edges, directed, dimensions):
    network = read_network([real_data / name for name in names.split()], negative="drop")
    assert (network.node_count, network.edge_count, network.directed) == (nodes, edges, directed)
    assert (None if network.positions is None else network.positions.shape[1]) == dimensions


def test_the_worm_is_the_same_in_two_formats(real_data):
    matrix, pajek = (read_network(real_data / f"{WORM}{rest}") for rest in ("matrix.csv", ".net"))
    assert matrix.fingerprint == pajek.fingerprint


def test_negative_edges_are_counted_once(real_data):
    with pytest.raises(DecisionNeeded, match="1,638 negative edges"):
        read_network(real_data / "brain/Edge_AAL90_Weighted.edge")


def test_the_quakers_may_be_undirected(real_data):
    assert "may be undirected" in " ".join(read_network(real_data / "networks/quaker-edges.csv").notes)


def test_every_scan_of_the_cohort(real_data):
    scans = sorted((real_data / "brain/kki2009").glob("*.ssv"))
    assert len(scans) == 42
    for scan in scans:
        network = read_network([real_data / "brain/desikan70_centroids.csv", scan])
        assert (network.node_count, network.directed, network.labels[1]) == (70, False, "lh-bankssts")
        assert network.total_weight == np.loadtxt(scan)[:, 2].sum()


def test_matlab_files(real_data):
    assert read_arrays(real_data / "flocks/chimney_swifts.mat")["tracks_filt"].shape == (55377, 8)
    path = real_data / "eeg/asymp-pdc-19chan.mat"
    network = read_network(path, variable="c.pdc", slice=10, transpose=True)
    assert network.adjacency[0, 1] == read_arrays(path)["c.pdc"][1, 0, 9]


def test_feature_tables(real_data):
    arff, sheet = (read_table(real_data / f"tables/Rice_Cammeo_Osmancik.{kind}") for kind in ("arff", "xlsx"))
    assert (len(arff), arff.columns) == (3810, sheet.columns)
    np.testing.assert_allclose(arff.numbers(range(7)), sheet.numbers(range(7)))
    cancer = read_table(real_data / "tables/breast-cancer-wisconsin.data")
    assert (len(cancer), np.isnan(cancer.numbers("7")).sum()) == (699, 16)
