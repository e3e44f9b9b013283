import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.motion.tables import TABLES
from components.scripting import network_command, network_python
from tests.commands import command, command_json, refusal
from tests.motion.groups import followers
from tests.references import COMMUNITIES, INDICES


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("ending", ["npz", "csv", "graphml", "gexf", "mat"])
def test_generate_then_info(ending):
    command_json("generate", "flock", "--nodes", 50, "--k", 4, "--seed", 1, "--out", f"flock.{ending}")
    info = command_json("info", f"flock.{ending}")
    assert [info[key] for key in ("nodes", "edges", "directed", "total_weight", "has_positions")] == [
        50,
        200,
        True,
        200,
        True,
    ]
    assert info["labels"] == [str(node) for node in range(1, 51)]


def test_communities_match_the_reference(tmp_path):
    case = COMMUNITIES["flock"]
    matrix = np.zeros((200, 200))
    for source, target, weight in case["edges"]:
        matrix[source, target] = weight
    np.savetxt("flock.txt", matrix)
    found = command_json("communities", "flock.txt")
    assert found["community"] == case["community"]
    assert found["leaders"] == [str(node + 1) for node in case["leaders"]]
    np.testing.assert_allclose(found["eigenvalues"], case["eigenvalues"], atol=1e-8)
    text = command("communities", "flock.txt")
    assert text.out.startswith("8 communities") and "Assumed" in text.err


def test_indices_for_a_partition_file(tmp_path):
    case = INDICES["dangling_shuffled"]
    np.save("matrix.npy", case["adjacency"])
    rows = [f"{node},{'left' if in_a else 'right'}" for node, in_a in enumerate(case["in_a"], start=1)]
    (tmp_path / "sides.csv").write_text("\n".join(["node,group", *reversed(rows)]))
    found = command_json("indices", "matrix.npy", "--partition", "sides.csv")
    for key, expected in case["expected"].items():
        np.testing.assert_allclose(found[key], expected, atol=1e-8, err_msg=key)


def test_undefined_indices_are_null(tmp_path):
    (tmp_path / "chain.csv").write_text("a,b\nb,c\n")
    (tmp_path / "sides.csv").write_text("node,group\na,1\nb,1\nc,2\n")
    assert command_json("indices", "chain.csv", "--partition", "sides.csv")["conductance_b"] is None


def test_worm_is_led_by_a_neuron_only_if_edges_drive(real_data):
    worm = real_data / "celegans/herm_full_edgelist.csv"
    assert command_json("communities", worm, "--edges", "drives", "--method", "cdi")["leaders"][0] == "AINL"
    assert command_json("communities", worm, "--method", "cdi")["leaders"][0] != "AINL"


@pytest.mark.parametrize("name", ["LesMiserables.gexf", "quaker-edges.csv"])
@pytest.mark.parametrize("matrix", ["laplacian", "normalized", "adjacency"])
def test_acyclic_files_give_the_same_communities_on_every_path(real_data, name, matrix):
    network = analysis.read_network(real_data / "networks" / name)
    shuffled = network.subnetwork(np.random.default_rng(0).permutation(network.node_count))
    expected = analysis.cdi(network, 3, matrix, solver="dense").as_sets()
    assert analysis.cdi(network, 3, matrix, solver="sparse").as_sets() == expected
    assert analysis.cdi(shuffled, 3, matrix).as_sets() == expected


def test_communities_say_their_method_and_take_a_count_and_a_column():
    analysis.write_network(analysis.Network.from_networkx(nx.karate_club_graph()), "club.graphml")
    found = command_json("communities", "club.graphml", "--communities", 2, "--compare-with", "club")
    assert (found["method"], sorted(found["leaders"])) == ("aligned", ["0", "33"])
    groups = [
        {int(node) for node, n in zip(found["labels"], found["community"], strict=True) if n == k}
        for k in (1, 2)
    ]
    assert found["modularity"] == pytest.approx(nx.community.modularity(nx.karate_club_graph(), groups))
    assert sum(found["comparison"]["overlaps"]["1"].values()) == len(groups[0])
    text = command("communities", "club.graphml", "--compare-with", "club").out
    assert "Eigenscope's extension" in text and "Mr. Hi" in text
    assert command_json("communities", "club.graphml", "--method", "leiden")["method"] == "leiden"
    equal = command_json("communities", "club.graphml", "--matrix", "laplacian")
    assert (equal["method"], equal["has_leaders"], set(equal["most_influential"])) == ("cdi", False, {None})
    assert "It has: club" in refusal("communities", "club.graphml", "--compare-with", "team")


def test_refusals_name_their_cause(tmp_path):
    (tmp_path / "signed.csv").write_text("A,B,1\nA,C,-1\n")
    assert "--negative drop|absolute" in refusal("info", "signed.csv")
    assert "missing.csv" in refusal("info", "missing.csv")
    assert "at most 20" in refusal("communities", "signed.csv", "--eigenvectors", 21)
    assert "at most 5,000,000" in refusal("generate", "knnr", "--nodes", 10**9, "--out", "large.npz")


def test_labels_cannot_steer_the_terminal(tmp_path):
    analysis.write_network(analysis.Network.from_edges([0], [1], labels=["a", "\x1b[2Jb"]), "odd.npz")
    assert "\\x1b[2Jb" in command("communities", "odd.npz").out


def test_the_offered_lines_repeat_the_result(tmp_path):
    (tmp_path / "-it's $HOME.csv").write_text("A,B,1\nB,C,-1\nC,A,2\nC,D,1\n")
    uploaded = analysis.read_network(tmp_path / "-it's $HOME.csv", negative="absolute", meaning="drives")
    for network in (uploaded, analysis.generate("knnr", nodes=40, k_min=4, seed=3)):
        for line in network_command(network, "communities", {"eigenvectors": 2}).splitlines():
            found = command_json(*shlex.split(line)[1:])
        assert found["distance"] == analysis.find_communities(network, eigenvectors=2).distance.tolist()
        names = {}
        exec(f"import analysis\nnetwork = {network_python(network)}", names)
        assert names["network"].fingerprint == network.fingerprint


def test_leadership_compares_the_rules_once(monkeypatch):
    np.save("tracks.npy", followers(0, np.arange(5) * 3, 80).positions.reshape(80, 5, 2))
    monkeypatch.setitem(TABLES, "rules", ("", lambda *_: pytest.fail("computed again")))
    found = command_json("leadership", "tracks.npy", "--k", 2, "--rules", "--out", "out")
    assert len(pd.read_csv("out/rules.csv")) == len(found["rules"])
