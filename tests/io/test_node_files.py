"""Node files, partitions, and files that belong together."""

from itertools import permutations

import numpy as np
import pytest

from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.io import read_network, read_partition
from tests.io.files import attach_nodes

NAMED = Network.from_edges([0, 1], [1, 2], labels="abc")
NUMBERED = Network.from_edges([0, 1], [1, 2])


def test_joined_by_label_with_the_missing_named(saved):
    network = attach_nodes(NAMED, saved("Y;Name;X;Group / 4,5;C;3;left / 2;a;1;right / 0;z;0;left"))
    np.testing.assert_array_equal(network.positions, [[1, 2], [np.nan, np.nan], [3, 4.5]])
    assert network.attributes["Group"].tolist() == ["right", "", "left"]
    assert network.labels == NAMED.labels
    assert "no row for 1 node: b" in " ".join(network.notes)
    assert "not in the network: z" in " ".join(network.notes)


@pytest.mark.parametrize(
    "content",
    [
        "Left A / Left B / Right C",
        "Left A,Left B,Right C",
        "id,label / 1001,Left A / 1002,Left B / 1003,Right C",
        "Area / Left A / Left B / Right C",
        "id,label / 3,Right C / 1,Left A / 2,Left B",
        "id,label / 2,Right C / 0,Left A / 1,Left B",
        ",label / 0,Left A / 1,Left B / 2,Right C",
        "3,Right C / 1,Left A / 2,Left B",
        "Left A,0,1 / Left B,2,3 / Right C,4,5",
        "0 0 0 1 1 Left A / 1 0 0 1 1 Left B / 2 0 0 2 1 Right C",
    ],
)
def test_labels_for_a_bare_matrix(saved, content):
    path = saved(content, "a.node" if content.startswith("0 0") else "a.txt")
    assert attach_nodes(NUMBERED, path).labels == ("Left A", "Left B", "Right C")


@pytest.mark.parametrize("separator", " \t;")
def test_labels_in_one_row(saved, separator):
    assert attach_nodes(NUMBERED, saved(separator.join("pqr"))).labels == tuple("pqr")


@pytest.mark.parametrize("names", [("Left A", "B", "Right of C"), ("Area 1", "Area 2", "Area 3 b")])
def test_spaces_in_a_list_of_labels(saved, names):
    assert attach_nodes(NUMBERED, saved("\n".join(names))).labels == names


def test_bare_positions_go_by_order(saved):
    assert attach_nodes(NAMED, saved("1,2 / 3,4 / 5,6")).positions.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert attach_nodes(NUMBERED, saved("1,2 / 3,4 / 5,6")).positions.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_codes_stay_text(saved):
    attributes = attach_nodes(NAMED, saved("id,code,age / a,007,1 / b,7,NA / c,8,3")).attributes
    assert attributes["code"].tolist() == ["007", "7", "8"]
    np.testing.assert_array_equal(attributes["age"], [1, np.nan, 3])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,group / p,1 / q,2 / r,1", "holds the network's labels"),
        ("id,group / 1,u / 2,v / 3,u", "holds the network's labels"),
        ("1.5,2 / 3,4", "2 rows for 3 nodes"),
        ("id,group / a,1 / a,2 / b,1", "“a” twice"),
    ],
)
def test_node_files_that_do_not_fit(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        attach_nodes(NAMED, saved(content))


def test_gephi_pair_in_either_order(saved, links):
    edges = saved("Source,Target,Type,Id,Weight / 0,1,Directed,7,2 / 1,2,Directed,8,3", "one.csv")
    nodes = saved("Id,Label,age / 2,Cy,30 / 1,Bo,20 / 0,Al,10 / 3,Al,40", "two.csv")
    for files in permutations([edges, nodes]):
        network = read_network(files)
        assert links(network) == "Al (0)>Bo:2 Bo>Cy:3"
        assert network.labels == ("Al (0)", "Bo", "Cy", "Al (3)")
        assert network.attributes["age"].tolist() == [10, 20, 30, 40]


def test_matrix_labels_and_positions_in_any_order(saved):
    files = [
        saved("0,1,0,0 / 0,0,1,0 / 0,0,0,1 / 1,0,0,0", "a.csv"),
        saved("p / q / r / s", "b.csv"),
        saved("s,3.5,3 / r,2.5,2 / q,1.5,1 / p,0.5,0.5", "c.csv"),
    ]
    for order in permutations(files):
        network = read_network(order)
        assert (network.name, network.labels) == ("a", tuple("pqrs"))
        assert network.positions[:, 0].tolist() == [0.5, 1.5, 2.5, 3.5]


def test_rows_are_numeric_ids_for_an_edge_list(saved, links):
    network = read_network(saved("1 2 5 / 2 4 7"), nodes_file=saved("p / q / r / s", "names.txt"))
    assert (links(network), sorted(network.labels)) == ("p-q:5 q-s:7", list("pqrs"))


def test_named_edges_are_never_joined_by_order(saved):
    with pytest.raises(UserError, match="holds the network's labels"):
        read_network(saved("a,b / b,c"), nodes_file=saved("0.5,1 / 2,3 / 4,5", "xy.csv"))


def test_ids_that_are_off_by_one_are_refused(saved):
    with pytest.raises(UserError, match="count from 1, and the network's from 0"):
        read_network(saved("0 1 5 / 1 2 7"), nodes_file=saved("id,label / 1,p / 2,q / 3,r", "n.csv"))


def test_two_networks_are_refused(saved):
    with pytest.raises(UserError, match="one network at a time"):
        read_network([saved("from,to / a,b", "one.csv"), saved("from,to / a,c", "two.csv")])


@pytest.mark.parametrize(
    "content", ["node,group / c,01 / a,1", "Group;Node / 01;c / 1;a", "c 01 / a 1", "who,team / c,01 / a,1"]
)
def test_partitions(saved, content):
    groups, notes = read_partition(saved(content), NAMED)
    assert groups.tolist() == ["1", "", "01"]
    assert "1 node: b" in " ".join(notes)


@pytest.mark.parametrize(
    "content",
    ["node,group / 3,1 / 1,2 / 2,2", "3,1 / 1,2 / 2,2", "2 / 2 / 1", "node,group / 2,1 / 0,2 / 1,2"],
)
def test_partitions_of_numbered_nodes(saved, content):
    assert read_partition(saved(content), NUMBERED)[0].tolist() == ["2", "2", "1"]


def test_a_partition_of_another_network_is_refused(saved):
    with pytest.raises(UserError, match="labels"):
        read_partition(saved("node,group / p,1 / q,2 / r,1"), NAMED)
