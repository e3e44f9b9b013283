"""Files as the field's tools export them, through the command line: small ones, and real ones."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from analysis import read_network, read_tracks
from tests.commands import command, command_json, refusal

FILES = Path(__file__).parents[1] / "fixtures/files"


def arguments(line, folder=FILES):
    return [folder / word if (folder / word).is_file() else word for word in line.split()]


def facts(line, folder=FILES):
    found = command_json("info", *arguments(line, folder))
    return found["nodes"], found["edges"], pytest.approx(found["total_weight"]), found["meaning"]


@pytest.mark.parametrize(
    ("line", "nodes", "edges", "weight", "meaning"),
    [
        ("yed_empty_description.graphml", 3, 3, 3, "follows"),
        ("snap_temporal.txt --weight-column none", 5, 5, 5, "follows"),
        ("cytoscape_edge_table.csv", 5, 5, 5, "follows"),
        ("networkx_comma.csv", 5, 5, 15, "follows"),
        ("adjacency_list.csv --layout adjacency", 6, 12, 12, "follows"),
        ("adjacency_short.txt --layout adjacency", 6, 10, 10, "follows"),
        ("adjacency_ragged.txt --layout adjacency", 6, 10, 10, "follows"),
        ("out.konect_bip", 6, 5, 5, None),
        ("flywire.csv", 3, 3, 27, "drives"),
        ("gephi_french.csv --undirected", 4, 3, 3, None),
        ("string_hash_header.tsv --weight-column combined_score", 5, 5, 1.5, None),
        ("netz_edges.csv netz_nodes_wide.csv", 4, 4, 4, "follows"),
        ("pajek_two_relations.net --relation likes", 3, 2, 2, "follows"),
        ("pajek_two_matrices.net --relation helps", 3, 2, 2, "follows"),
        ("pajek_relation_prefix.net --relation 2", 3, 1, 1, "follows"),
        ("pajek_description.net", 3, 2, 2, None),
        ("pajek_project.paj", 3, 2, 2, None),
        ("graph.sif", 5, 3, 3, "follows"),
        ("graph.cyjs", 5, 5, 15, "follows"),
        ("node_link.json", 5, 5, 15, "follows"),
        ("graph.dot", 3, 2, 3, "follows"),
        ("graph.dl", 3, 2, 2, None),
        ("tvb.zip", 3, 5, 8, "drives"),
        ("dsistudio.connectivity.mat", 5, 6, 22, None),
        ("weight_r.graphml --weight-column r", 3, 2, 1, None),
        ("directed_1.graphml", 3, 2, 2, "follows"),
        ("two_weights_in_time.gexf", 3, 2, (8 * 100 + 3) / 9 + 1, "follows"),
        ("weight_by_title.gexf", 3, 2, 101, "follows"),
        ("datetime.gexf", 3, 2, 2, "follows"),
        ("no_timeformat.gexf", 3, 2, 2, "follows"),
        ("type_short.gexf", 3, 2, 3, "follows"),
        ("type_listinteger.gexf", 3, 2, 3, "follows"),
        ("hex_colour.gexf", 3, 2, 3, "follows"),
        ("two_mode_matrix.net", 5, 4, 4, None),
        ("comment.arff", 3, 3, 3, "follows"),
    ],
)
def test_networks(line, nodes, edges, weight, meaning):
    assert facts(line) == (nodes, edges, weight, meaning)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "snap_temporal.txt",
            "looks like a time, such as 1082040961. Choose the weights from: 3, none. Use --weight",
        ),
        ("adjacency_list.csv", "could be an adjacency list"),
        ("adjacency_short.txt", "could be an adjacency list"),
        ("adjacency_ragged.txt", "Use --layout matrix|edges|adjacency"),
        ("gephi_french.csv", "Use --directed or --undirected"),
        ("conn5.csv lut_gap.tsv", "Use --key-column index|order"),
        ("matrix_header_only.csv", "a header with no rows"),
        ("size_in_comment.mtx", "size line of size_in_comment.mtx is missing"),
        ("pajek_two_relations.net", "Use --relation likes|dislikes"),
        ("pajek_two_matrices.net", "Use --relation likes|helps"),
        ("pajek_relation_prefix.net", "Use --relation 1|2"),
        ("brainstorm_coh.mat", "has no square matrix"),
        ("timeseries.tsv", "|series|"),
        ("one_animal.csv --k 1", "one animal over 6 frames"),
        ("weight_r.graphml", "Use --weight-column r|none"),
        ("openbci_v5.txt", "is a recording"),
    ],
)
def test_questions_and_refusals(line, words):
    assert words in refusal("info", *arguments(line))


@pytest.mark.parametrize(
    ("line", "labels"),
    [
        ("flywire.csv", [f"72057594000000000{number}" for number in (1, 2, 3)]),
        ("netz_edges.csv netz_nodes_wide.csv", ["ash", "birch", "cedar", "elm"]),
        ("tvb.zip", ["rA", "rB", "lA"]),
        ("out.konect_bip", ["u1", "u2", "u3", "v1", "v2", "v3"]),
        ("dsistudio.connectivity.mat", ["LH_Vis_1", "LH_Vis_2", "RH_Vis_1", "RH_Vis_2", "RH_Vis_3"]),
        (
            "conn5.csv lut_gap.tsv --key-column order",
            ["LH_Vis_1", "LH_Vis_2", "RH_Vis_1", "RH_Vis_2", "RH_Vis_3"],
        ),
        ("conn5.csv lut_gap.tsv --key-column index", ["LH_Vis_1", "LH_Vis_2", "RH_Vis_1", "4", "RH_Vis_2"]),
    ],
)
def test_labels(line, labels):
    assert command_json("info", *arguments(line))["labels"] == labels


def test_details_that_come_with_the_nodes():
    attributes = read_network(arguments("netz_nodes_wide.csv netz_edges.csv")).attributes
    assert attributes["is_host"].tolist() == [0, 1, 0, 1] and attributes["full_name"][0] == "ash tree"
    assert read_network(FILES / "tvb.zip").positions.tolist() == [[1, 2, 3], [4, 5, 6], [-1, 2, 3]]


def test_conn_s_square_part():
    from scipy.io import loadmat

    z = np.nan_to_num(loadmat(FILES / "conn_resultsROI.mat")["Z"][:, :5])
    assert facts("conn_resultsROI.mat") == (5, 10, np.triu(z, 1).sum(), None)


def test_time_series_are_correlated():
    expected = np.corrcoef(np.loadtxt(FILES / "timeseries.tsv", skiprows=1).T).clip(0) - np.eye(5)
    network = read_network(FILES / "timeseries.tsv", layout="series")
    np.testing.assert_allclose(network.adjacency.toarray(), expected, atol=1e-12)


@pytest.mark.parametrize("method", ["auto", "cdi", "aligned", "leiden"])
def test_row_order_changes_no_community(method):
    found = [
        command_json("communities", FILES / f"triangles_order{order}.csv", "--method", method)
        for order in "12"
    ]
    first, second = (dict(zip(one["labels"], one["community"], strict=True)) for one in found)
    assert first == second


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_in_any_code_page(request, encoding):
    words = [sys.executable, request.config.rootpath / "app.py", "info", FILES / "ascii_locale.csv"]
    done = subprocess.run(words, capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert done.returncode == 0 and b"3 nodes, 2 edges" in done.stdout and b"Traceback" not in done.stderr


def test_neighbours_on_the_globe_go_by_distance_and_not_by_degrees():
    network = read_network(FILES / "lonlat_positions.csv", k=1)
    assert network.labels[network.adjacency.indices[0]] == "B"
    apart = np.linalg.norm(network.positions[1:3] - network.positions[0], axis=1)
    np.testing.assert_allclose(apart, [760, 1_330], rtol=0.01)


@pytest.mark.parametrize(
    ("line", "animals"),
    [
        *(
            (name, 4)
            for name in ("animalta_long.csv", "gps_jitter.csv", "movebank.csv", "movebank_duplicate.csv")
        ),
        *((name, 4) for name in ("idtracker_wide.csv", "idtracker.h5", "dlc_multi.csv", "trackmate.csv")),
        ("sleap.analysis.h5", 4),
        ("trex_id0.npz trex_id1.npz", 2),
    ],
)
def test_tracks(line, animals):
    assert facts(f"{line} --k 1")[0] == animals
    assert read_tracks(arguments(line)).present.tolist() == [animals] * 6


@pytest.mark.parametrize(
    ("line", "labels"),
    [
        (
            "bipolar.csv --sampling-rate 125",
            ["FP1-F7", "F7-T7", "T7-P7", "FP1-F3", "F3-C3", "FP2-F8", "FP2-F4", "F4-C4"],
        ),
        ("mindmonitor.csv --sampling-rate 125", ["TP9", "AF7", "AF8", "TP10"]),
        ("openbci_v5.txt --sampling-rate 125", 4),
        ("openbci_old.txt --sampling-rate 125", 4),
        ("openbci_sd.csv --sampling-rate 125", 4),
        ("signals.mat --sampling-rate 100", 4),
    ],
)
def test_recordings(line, labels):
    found = command_json("connectivity", *arguments(line))
    assert labels in (found["labels"], len(found["labels"]))
    assert any("bipolar" in note for note in found["notes"]) == line.startswith("bipolar")
    assert found["epochs_recorded"] == 25 or not line.startswith("signals")


@pytest.mark.parametrize(
    ("line", "nodes", "edges", "weight"),
    [
        ("tvb_connectivity_76.zip", 76, 1494, None),
        ("Campnet.paj", 18, None, 16 + 2 * 28),
        ("Padgett.paj --relation Marital", 16, 20, 20),
        ("Zachary_Karate_Club.dl --relation ZACHE", 34, 78, 78),
        ("socnetv.dot", 3, 3, 7),
        ("yed_workflow01.graphml", 3, 4, 4),
        ("cytoscape_export.graphml", 4, 3, 3),
        ("string_2016.tsv", 12, 19, 14.776),
        ("davis.net", 32, 93, 93),
        ("galFiltered.sif", 330, None, 359),
        ("miserables.json", 77, 254, None),
        ("out.moreno_crime_crime", 1380, 1476, 1476),
    ],
)
def test_real_networks(real_data, line, nodes, edges, weight):
    found = facts(line, real_data / "exports")
    assert found[:3] == (nodes, edges or found[1], weight or found[2].expected)


def test_real_networks_with_details_or_questions(real_data):
    brain = read_network(real_data / "exports/tvb_connectivity_76.zip")
    assert brain.labels[0] == "rA1" and brain.positions.shape == (76, 3)
    modes = read_network(real_data / "exports/out.moreno_crime_crime").attributes["mode"].tolist()
    assert (modes.count("u"), modes.count("v")) == (829, 551)
    for name in ("Padgett.paj", "Zachary_Karate_Club.dl"):
        assert "Use --relation" in refusal("info", real_data / "exports" / name)


def test_real_recordings(real_data):
    assert len(command_json("connectivity", real_data / "exports/openbci_eegrunt.txt")["labels"]) == 8
    assert "is a recording" in command("info", real_data / "exports/neuroscan.cnt").err


def test_twitch_joins_on_new_id(real_data):
    import pandas as pd

    files = [real_data / f"networks/twitch-{part}.csv" for part in ("nodes", "edges")]
    network, table = read_network(files), pd.read_csv(files[0], index_col="new_id")
    assert network.node_count == 4648 and "joined by “new_id”" in " ".join(network.notes)
    expected = table.loc[list(map(int, network.labels))]
    assert network.attributes["views"].tolist() == expected["views"].tolist()
    assert network.attributes["id"].tolist() == expected["id"].tolist()


@pytest.mark.parametrize(
    "names",
    [
        "Schaefer2018_100Parcels_7Networks.Centroid_RAS.csv",
        "funcLabels_ctx_schaefer_100.csv Schaefer2018_100Parcels_7Networks.Centroid_RAS.csv",
        "funcLabels_ctx_schaefer_100.csv schaefer_100_fsa5.csv",
        "funcLabels_ctx_schaefer_100.csv",
    ],
)
def test_schaefer_s_names_and_positions(real_data, names):
    folder = real_data / "fmri"
    network = read_network(arguments(f"{names} funcMatrix_ctx_schaefer_100.csv", folder))
    official = np.loadtxt(
        folder / "Schaefer2018_100Parcels_7Networks.Centroid_RAS.csv", str, delimiter=",", skiprows=1
    )
    assert network.labels == tuple(official[:, 1])
    if names.startswith("funcLabels") and " " not in names:
        assert network.positions is None  # that file has only names
    else:
        apart = np.linalg.norm(network.positions - official[:, 2:].astype(float), axis=1)
        assert apart.max() <= (12 if "fsa5" in names else 0)


def test_every_abide_subject(real_data):
    folder = real_data / "fmri/abide"
    for path in sorted(folder.glob("*.1D.gz"))[::6]:
        network, series = read_network([path, folder / "Node_AAL116.node"]), np.loadtxt(path)
        with np.errstate(invalid="ignore"):
            expected = np.nan_to_num(np.corrcoef(series.T)).clip(0) * (1 - np.eye(116))
        np.testing.assert_allclose(network.adjacency.toarray(), expected, atol=1e-12)
        assert network.labels[0] == "PreCG.L" and network.positions.shape == (116, 3)
