"""A column has a role by the format's rules, by its name or by the user's word, and otherwise it is asked."""

import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from analysis.core.errors import UserError
from analysis.io import DecisionNeeded, read_network
from analysis.io.geography import projected
from tests.io.files import attach_nodes

SERIES = np.random.default_rng(0).normal(size=(60, 6)) @ np.random.default_rng(1).normal(size=(6, 6))


def asked(function, *arguments, **options):
    with pytest.raises(DecisionNeeded) as question:
        function(*arguments, **options)
    return question.value.option


@pytest.mark.parametrize(
    "name", ["Weight", "syn_count", "combinedScore", "synapses", "Correlation (r)", "value"]
)
def test_a_strength_is_the_weight(opened, links, name):
    assert links(opened(f"from,to,SUID,{name},age / a,b,7,2,30")) == "a>b:2"


@pytest.mark.parametrize(
    "name", ["distance", "Path length", "distance_score", "edge_id", "start time", "flag"]
)
def test_these_are_never_weights(opened, links, name):
    assert links(opened(f"from,to,{name} / a,b,{'True' if name == 'flag' else 7}")) == "a>b"


@pytest.mark.parametrize(
    ("content", "option", "answer", "expected"),
    [
        ("from,to,calls / a,b,2", "weight_column", {"weight_column": "calls"}, "a>b:2"),
        ("from,to,p_value / a,b,.01", "weight_column", {"columns": "p_value=ignore"}, "a>b"),
        ("from,to,score,count / a,b,2,3", "weight_column", {"columns": "4=weight"}, "a>b:3"),
        ("a b 1999 / b c 2004", "weight_column", {"weight_column": "none"}, "a>b b>c"),
        ("A binds B / B inhibits C", "layout", {"columns": "1=source,3=target"}, "A>B B>C"),
        ("A binds B / A inhibits C / C binds A", "columns", {"columns": "3=target"}, "A>B A>C C>A"),
        (
            "20 7 8 / 20 8 9 / 40 7 9 / 40 9 8 / 60 8 7",
            "columns",
            {"columns": "2=source,3=target,1=ignore"},
            "7>8 7>9 8>7 8>9 9>8",
        ),
        (
            "#Row ID\tGene A\tGene B / 7\ta\tb / 9\tb\tc",
            "layout",
            {"columns": "Gene A=source,3=target"},
            "a>b b>c",
        ),
        (
            "7,a,b,x,y,z / 9,b,c,x,y,z / 9,c,a,x,y,z",
            "layout",
            {"columns": "1=ignore,2=source,3=target"},
            "a>b b>c c>a",
        ),
        ("person,event,weight / a,x,2 / b,y,3", "layout", {"layout": "edges"}, "a>x:2 b>y:3"),
        (
            "when,who,whom / 1,a,b / 2,b,c",
            "layout",
            {"columns": "whom=Source, who=target, when=ignore"},
            "b>a c>b",
        ),
        (
            "a b c d e / b c / c a / d e / e a",
            "layout",
            {"layout": "adjacency"},
            "a>b a>c a>d a>e b>c c>a d>e e>a",
        ),
    ],
)
def test_what_is_open_is_asked(opened, links, content, option, answer, expected):
    assert asked(opened, content) == option
    assert links(opened(content, **answer)) == expected


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("1 2 5 1082040961 / " * 8 + "2 1 7 1082040999", {}, "1>2:40 2>1:7"),
        ("from,to / 720575940000000001.0,2.0 / 2.0,720575940000000001.0", {}, "2-720575940000000001"),
        ("My list / a,b,c;d / b,a", {"layout": "adjacency"}, "a>b a>c;d b>a"),
        ("Results / #node1\tnode2\tcombined_score / a\tb\t0.5", {}, "a-b:0.5"),
        ("bodyId_post,bodyId_pre,weight / 1,2,3", {}, "2>1:3"),
        ("a,b / b,a", {"meaning": "drives"}, "a>b b>a"),
        ("1 2 / 2 3 / 1 3", {"meaning": "follows"}, "1>2 1>3 2>3"),
        ("Source,Target,Type / a,b,Undirected", {"meaning": "drives"}, "a-b"),
        ("a;x,b / b,a;x", {"separator": "comma"}, "a;x-b"),
        ("p,q / r,s / a,b / b,c", {"first_line": 3}, "a>b b>c"),
        ("# a,b,c / 0,1,0 / 0,0,2 / 3,0,0", {}, "a>b b>c:2 c>a:3"),
        ('a, "b, c" / "b, c",  d', {}, "a>b, c b, c>d"),
        ('"a  b"   c  / c "a  b"', {}, "a  b-c"),
    ],
)
def test_conventions_and_overrides(opened, links, content, options, expected):
    assert links(opened(content, **options)) == expected


@pytest.mark.parametrize("roles", ["weight", "1=wait", "1=source,2=source", "=target", "9=weight"])
def test_roles_that_make_no_sense_are_refused(opened, roles):
    with pytest.raises(UserError, match=r"role|Only one column|no column “9”"):
        opened("a,b,1 / b,c,2", columns=roles)


@pytest.mark.parametrize(
    "letter",
    [
        "Dear Ann, / Thank you for the data. / It was most useful to us. / Best wishes, / Bob",
        "Dear Ann /  / I hope that you are well / We met in May / Yours sincerely / Bob Smith",
        "Hello Ann, / Here are the files, as promised. / Let me know, please. / Kind regards, / Bob",
        "Dear team, /  / Here is the network, as promised. / It took a while, sorry. / Regards, the lab",
        "Dear all, / thanks for the files, which came today. / I read them, and they look fine. / Yours, us",
        "Dear colleague, / Thank you for the data that you sent. / I have looked at it, and it is fine. / "
        "We should meet soon to talk it over. / Best wishes",
        "Hello there / This is a letter / It has five lines / None of them is data / Goodbye now",
    ],
)
def test_a_letter_is_no_network(opened, letter):
    with pytest.raises(UserError, match="prose"):
        opened(letter, "letter.txt")


def test_long_names_are_no_prose(opened):
    names = [f"left {part} frontal gyrus" for part in ("superior", "middle", "inferior", "medial")]
    assert opened("{0},{1} / {1},{2} / {2},{3}".format(*names)).edge_count == 3
    assert opened("{},{} / {},{}".format(*names), layout="edges").edge_count == 2


@pytest.mark.parametrize(
    ("content", "key", "colours"),
    [
        ("id,new_id,colour / 1,3,r / 2,1,g / 3,2,b", "new_id", "gbr"),
        ("colour,rank / r,3 / g,1 / b,2", "order", "rgb"),
        ("index,colour / 2,r / 1002,g / 1003,b", "order", "rgb"),
    ],
)
def test_a_column_that_could_be_a_key_is_asked_about(saved, content, key, colours):
    network, nodes = read_network(saved("0,1,0 / 1,0,1 / 0,1,0")), saved(content, "nodes.csv")
    assert asked(attach_nodes, network, nodes) == "key_column"
    assert "".join(attach_nodes(network, nodes, key_column=key).attributes["colour"]) == colours


def test_an_edge_list_is_not_joined_by_order_to_other_ids(saved):
    files = [saved("from,to / 0,1 / 1,2 / 2,0"), saved("id,age / 501,30 / 502,40 / 503,50", "nodes.csv")]
    assert asked(read_network, files) == "key_column"


@pytest.mark.parametrize(
    ("key", "words"), [("idd", "No node file has a column “idd”"), ("age", "Say what joins")]
)
def test_a_key_that_does_not_fit_is_not_passed_over(saved, key, words):
    with pytest.raises(UserError, match=words):
        read_network([saved("from,to / a,b"), saved("id,age / a,30 / b,40", "nodes.csv")], key_column=key)


def test_roles_in_a_node_file_and_ids_that_outlive_their_labels(saved):
    files = [
        saved("from,to / p,q / q,r"),
        saved("code,town,east,north / r,Rome,1,2 / q,Oslo,3,4 / p,Bern,5,6", "n.csv"),
    ]
    network = read_network(files, node_columns="town=label,east=x,north=y")
    assert network.labels == ("Bern", "Oslo", "Rome") and network.positions[0].tolist() == [5, 6]
    assert attach_nodes(network, saved("id,size / q,2 / p,1 / r,3", "later.csv")).attributes[
        "size"
    ].tolist() == [1, 2, 3]


@pytest.mark.parametrize("name", ["s.npy", "s.mat", "s.tsv", "s.1D"])
@pytest.mark.parametrize("layout", ["series", "series-by-row"])
def test_time_series_in_any_container(tmp_path, name, layout):
    array, path = SERIES if layout == "series" else SERIES.T, tmp_path / name
    writers = {".npy": np.save, ".mat": lambda path, own: savemat(path, {"tc": own, "TR": 2})}
    writers.get(path.suffix, np.savetxt)(path, array)
    if name != "s.1D":
        assert asked(read_network, path) in ("layout", "variable")
    found = read_network(path, layout=layout).adjacency.toarray()
    np.testing.assert_allclose(found, np.corrcoef(SERIES.T).clip(0) - np.eye(6), atol=1e-12)


def test_time_series_with_a_clock_gaps_and_a_flat_region(tmp_path):
    table = pd.DataFrame(SERIES, columns=list("abcdef")).assign(c=0.0, d=np.nan)
    table.loc[5, "a"] = np.nan
    table.to_csv(path := tmp_path / "s.csv", index_label="time")
    network = read_network(path, layout="series", negative="absolute")
    expected = table.drop(5).corr().abs().fillna(0) * (1 - np.eye(6))
    assert network.labels == tuple("abcdef") and "flat or empty, so they have no edges: c, d" in " ".join(
        network.notes
    )
    np.testing.assert_allclose(network.adjacency.toarray(), expected, atol=1e-12)


def test_partial_correlation_finds_a_chain_in_any_units(tmp_path):
    chain = np.random.default_rng(0).normal(size=(20_000, 5)).cumsum(axis=1)
    np.save(path := tmp_path / "s.npy", chain * [1, 1000, 1, 0.001, 1])
    found = read_network(path, correlation="partial", negative="absolute").adjacency.toarray()
    precision = np.linalg.inv(np.cov(chain.T))
    expected = np.abs(precision) / np.sqrt(np.outer(*[precision.diagonal()] * 2)) - np.eye(5)
    np.testing.assert_allclose(found, expected, atol=0.01)
    assert (found > 0.05).sum() == 8


@pytest.mark.parametrize("odd", ["7", "007", "-7", "0x7", "", "70000000000"])
def test_a_long_list_of_numbers_is_read_as_a_short_one_is(opened, odd):
    pairs = [(str(a), str(b)) for a, b in np.random.default_rng(0).integers(1, 900, (6_000, 2))] + [
        ("1", odd)
    ]
    network = opened("\n".join(map(",".join, pairs)))
    found = {(network.labels[a], network.labels[b]) for a, b in zip(*network.edges()[:2], strict=True)}
    assert found == {(a, b) for a, b in pairs if b not in ("", a)}
    assert odd in ("-7", "0x7") or list(network.labels) == sorted(network.labels, key=int)


@pytest.mark.parametrize("delimiter", " ,")
def test_networkx_s_adjacency_list(tmp_path, delimiter):
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(300, 1, seed=0), "n{}".format)
    nx.write_adjlist(graph, path := tmp_path / "g.adjlist", delimiter=delimiter)
    assert nx.utils.graphs_equal(nx.Graph(read_network(path).to_networkx().edges()), nx.Graph(graph.edges()))


def test_networkx_s_multiline_list_is_refused(tmp_path):
    nx.write_multiline_adjlist(nx.karate_club_graph(), tmp_path / "g.txt")
    with pytest.raises(UserError, match="write_edgelist"):
        read_network(tmp_path / "g.txt")


def test_parquet(tmp_path, links):
    edges = pd.DataFrame(
        {"source": [2**60 + 1, 5], "target": [5, 2**60 + 1], "weight": [0.1, None], "tags": [[1], []]}
    )
    edges.to_parquet(tmp_path / "e.parquet")
    assert links(read_network(tmp_path / "e.parquet")) == f"{2**60 + 1}-5:0.1"
    pd.DataFrame([[0, 1], [2, 0]], index=["a", "b"], columns=["a", "b"]).to_parquet(tmp_path / "m.parquet")
    assert links(read_network(tmp_path / "m.parquet")) == "a>b b>a:2"


def test_a_folder_or_a_zip_stands_for_its_files(tmp_path, links):
    files = {
        "study/e.csv": "from,to\n1,2\n2,1",
        "study/../n.csv": "id,label\n1,a\n2,b",
        "__MACOSX/._e.csv": "\0",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "folder")
    for name in ("all.zip", "folder"):
        network = read_network(tmp_path / name)
        assert (links(network), network.origin.parameters["files"]) == ("a-b", [name])


@pytest.mark.parametrize("middle", [(179.999, -40), (10, 89.9), (0, 0)])
def test_projected_distances_are_those_on_the_globe(middle):
    degrees = middle + np.random.default_rng(0).uniform(-0.05, 0.05, (20, 2))
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    east, north = np.radians(degrees).T
    haversine = (
        np.sin((north - north[0]) / 2) ** 2
        + np.cos(north) * np.cos(north[0]) * np.sin((east - east[0]) / 2) ** 2
    )
    points = projected(degrees, "a", [])
    np.testing.assert_allclose(
        np.linalg.norm(points - points[0], axis=1), 2 * 6_371_000 * np.arcsin(haversine**0.5), rtol=0.007
    )


def test_places_all_over_the_world_are_put_on_the_globe(opened):
    network = opened("name,lat,lon / Suva,-18,178 / Apia,-14,-172 / Perth,-32,116 / Oslo,60,11", k=1)
    assert network.positions.shape == (4, 3) and network.adjacency.indices[:2].tolist() == [1, 0]
