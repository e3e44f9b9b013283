"""What we write reads back unchanged, and other tools read it too."""

import io
import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import loadmat

from analysis.core.errors import UserError
from analysis.core.network import Network, Origin, VoxelGrid
from analysis.core.notes import MEANING_ASSUMED, code_of
from analysis.io import WRITE_ENDINGS, extra_names, native, read, read_network, write_network

AWKWARD = ["NA", "007", "7", "1.0", "1e3", "Zoë", "=1+1", "'=x", "#a", "%b", "a,b", "a;b", '"q"', "<a>&", "-"]
AWKWARD += ["Source", "x", "label", "id", "name", "weight", "😀", "a\nb", "a\tb", "true"]
texts = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4
)
numbers = st.floats(-1e6, 1e6) | st.just(np.nan)


@st.composite
def networks(draw):
    labels = draw(st.lists(texts, min_size=1, max_size=6, unique=True))
    size = len(labels)

    def column(values):
        return st.lists(values, min_size=size, max_size=size)

    matrix = np.array(draw(column(column(st.just(0.0) | st.floats(1e-12, 1e12)))))
    directed = draw(st.booleans())
    axes = draw(st.none() | st.lists(column(numbers), min_size=2, max_size=3))
    return Network.from_matrix(
        matrix if directed else matrix + matrix.T,
        labels=labels,
        directed=directed,
        meaning=draw(st.sampled_from(["follows", "drives"])),
        positions=axes and np.transpose(axes),
        attributes=draw(st.dictionaries(texts, column(numbers) | column(texts | st.just("")), max_size=3)),
    )


@pytest.mark.parametrize("ending", WRITE_ENDINGS)
@given(network=networks())
def test_round_trips(tmp_path_factory, ending, network):
    back = read(write_network(network, tmp_path_factory.getbasetemp() / f"trip{ending}"))
    assert (back.labels, back.directed, back.meaning) == (network.labels, network.directed, network.meaning)
    assert MEANING_ASSUMED not in map(code_of, back.notes)
    np.testing.assert_array_equal(back.adjacency.toarray(), network.adjacency.toarray())
    np.testing.assert_array_equal(back.positions, network.positions)
    assert list(back.attributes) == list(network.attributes)
    for name, values in network.attributes.items():
        np.testing.assert_array_equal(back.attributes[name], values, strict=True)


def test_a_column_of_empty_text_survives_a_mat_file(tmp_path):
    network = Network.from_matrix(1 - np.eye(2), attributes={"remark": np.array(["", ""], dtype=object)})
    back = read(write_network(network, tmp_path / "empty.mat"))
    assert back.attributes["remark"].tolist() == ["", ""]


@pytest.fixture
def network():
    return Network.from_edges(
        [0, 1], [1, 2], [2.5, 1], labels="abcd", meaning="drives", positions=np.arange(8).reshape(4, 2)
    )


@pytest.mark.parametrize(("ending", "reader"), [(".graphml", nx.read_graphml), (".gexf", nx.read_gexf)])
def test_networkx_reads_the_graph_formats(tmp_path, network, ending, reader):
    graph = reader(*write_network(network, tmp_path / f"g{ending}", extra={"community": [1, 1, 2, 0]}))
    assert graph.is_directed()
    assert list(graph.edges(data="weight")) == [("a", "b", 2.5), ("b", "c", 1)]
    assert dict(graph.nodes(data="community")) == {"a": 1, "b": 1, "c": 2, "d": 0}


def test_pandas_and_scipy_read_the_rest(tmp_path, network):
    rows = pd.read_csv(*write_network(network, tmp_path / "g.csv"))
    assert rows.iloc[:, :3].to_numpy().tolist() == [["a", "b", 2.5], ["b", "c", 1], ["d", "d", 0]]
    assert not (sparse.load_npz(*write_network(network, tmp_path / "g.npz")) != network.adjacency).nnz
    assert not (loadmat(*write_network(network, tmp_path / "g.mat"))["adjacency"] != network.adjacency).nnz


@pytest.mark.parametrize("ending", WRITE_ENDINGS)
def test_options_apply_to_our_own_files(tmp_path, network, links, ending):
    paths = write_network(network, tmp_path / f"g{ending}")
    assert links(read_network(paths, transpose=True)) == "b>a:2.5 c>b"
    assert links(read_network(paths, direction="undirected")) == "a-b:2.5 b-c"
    assert read_network(paths, meaning="follows").meaning == "follows"


def test_a_failed_export_leaves_the_old_file(tmp_path, network):
    (path := tmp_path / "g.graphml").write_text("old")
    with pytest.raises(UserError, match="control character"):
        write_network(network.with_details(labels=["a\x01", "b", "c", "d"]), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with pytest.raises(UserError, match="must end in"):
        write_network(network, tmp_path / "g.pdf")
    with pytest.raises(UserError, match="can't be written"):
        write_network(network, tmp_path / "absent" / "g.csv")


def test_the_native_file_keeps_every_field(network):
    grid = VoxelGrid((2, 3, 4), tuple(map(tuple, np.eye(4).tolist())))
    network = replace(network, grid=grid, name="Zoë", notes=("One.",), origin=Origin("flock", {"seed": 3}))
    network = replace(network, incidence=sparse.csr_array([[1.0, 1, 0, 0], [0, 1, 1, 0]]))
    native.save(network, file := io.BytesIO())
    back = native.load(file)
    np.testing.assert_array_equal(back.incidence.toarray(), network.incidence.toarray())
    for field in ("fingerprint", "grid", "name", "notes", "origin"):
        assert getattr(back, field) == getattr(network, field)


@pytest.mark.parametrize(
    ("facts", "arrays", "cause"),
    [
        ({"version": 2}, {}, "newer"),
        ({"directed": False}, {}, "not symmetric"),
        ({"labels": list("aabc")}, {}, "repeated"),
        ({}, {"indices": np.array([1, 9])}, "damaged"),
        ({}, {"data": np.array([1.0, -1.0])}, "positive"),
    ],
)
def test_newer_or_edited_native_files_are_refused(tmp_path, network, facts, arrays, cause):
    native.save(network, path := tmp_path / "g.npz")
    with np.load(path) as archive:
        members = dict(archive)
    edited = json.dumps(json.loads(members["eigenscope"].tobytes()) | facts).encode()
    np.savez(path, **members | arrays | {"eigenscope": np.frombuffer(edited, dtype=np.uint8)})
    with pytest.raises(UserError, match=cause):
        native.load(path)


@pytest.mark.parametrize("ending", WRITE_ENDINGS)
def test_extra_columns_never_replace_the_user_s(tmp_path, network, ending):
    own = {"Community": list("wxyz"), "influence": [9, 8, 7, 6], "eigenscope_influence": [5, 5, 5, 5]}
    network = network.with_details(attributes=own)
    extra = {"community": [1, 1, 2, 2], "influence": [0.5] * 4, "X": [3] * 4, "distance": [4] * 4}
    names = extra_names(network, extra)
    assert list(names.values()) == [
        "eigenscope_community",
        "eigenscope_influence_2",
        "eigenscope_X",
        "distance",
    ]
    back = read_network(write_network(network, tmp_path / f"g{ending}", extra=extra))
    added = {names[name]: values for name, values in extra.items()}
    assert {name: values.tolist() for name, values in back.attributes.items()} == own | added
    np.testing.assert_array_equal(back.positions, network.positions)


@pytest.mark.parametrize("ending", [".graphml", ".gexf", ".csv"])
@pytest.mark.parametrize("first", ["a", "#quoted"])
def test_whole_numbers_are_written_as_whole_numbers(tmp_path, network, ending, first):
    own = {"year": [1638, np.nan, 1702, -4], "height": [1.5, 2, 2, 2], "huge": [1e300] * 4}
    network = network.with_details(attributes=own, labels=[first, *"bcd"])
    [path] = write_network(network, tmp_path / f"g{ending}", extra={"community": np.array([15, 1, 2, 0])})
    if ending == ".csv":
        rows = pd.read_csv(path, dtype=str, keep_default_na=False)
        assert rows["Source:year"].tolist() == ["1638", "", "-4"]
        assert rows["Source:community"].tolist() == ["15", "1", "0"]
        assert rows["Source:height"].tolist() == ["1.5", "2.0", "2.0"]
    else:
        nodes = (nx.read_graphml if ending == ".graphml" else nx.read_gexf)(path).nodes
        assert [type(nodes["c"][name]) for name in (*own, "community")] == [int, float, float, int]
        assert nodes[first]["year"] == 1638 and "year" not in nodes["b"]
    np.testing.assert_array_equal(read_network(path).attributes["year"], own["year"])
