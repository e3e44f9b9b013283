"""GraphML, GEXF, GML and Pajek."""

import networkx as nx
import pytest

from analysis.core.errors import UserError
from analysis.io import read_network

WRITERS = {".graphml": nx.write_graphml, ".gexf": nx.write_gexf, ".gml": nx.write_gml, ".net": nx.write_pajek}


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize(
    ("kind", "expected"),
    [(nx.MultiDiGraph, "Zoë>b c:3 b c>Zoë:4 b c>d:1e-05"), (nx.MultiGraph, "Zoë-b c:7 b c-d:1e-05")],
)
def test_files_from_networkx(tmp_path, links, ending, kind, expected):
    graph = kind()
    graph.add_weighted_edges_from([("Zoë", "b c", 1.0), ("Zoë", "b c", 2.0), ("b c", "Zoë", 4.0)])
    graph.add_edge("b c", "d", weight=1e-5)
    graph.add_node("alone")
    WRITERS[ending](graph, path := tmp_path / f"g{ending}")
    network = read_network(path)
    assert (links(network), network.labels, network.positions) == (expected, tuple(graph), None)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "g.graphml",
            '<graphml><key id="w" for="edge" attr.name="Weight" attr.type="double"><default>5</default></key>'
            '<graph edgedefault="directed"><node id="a"/><node id="b"/><node id="c"/>'
            '<edge source="a" target="b"/>'
            '<edge source="b" target="c" directed="false"><data key="w">2</data></edge></graph></graphml>',
            "a>b:5 b>c:2 c>b:2",
        ),
        (
            "g.gexf",
            '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="directed"><nodes>'
            '<node id="0" label="a"/><node id="1" label="b"/></nodes><edges>'
            '<edge id="0" source="0" target="1"/>'
            '<edge id="0" source="0" target="1" type="mutual" weight="2"/></edges></graph></gexf>',
            "a>b:3 b>a:2",
        ),
        (
            "g.gml",
            "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 2e-3 ] ]",
            "1>2:0.002",
        ),
        ("g.net", "*Vertices 3 / *Arcs / 1 2 2 c Blue / *Edges / 3 2", "1>2:2 2>3 3>2"),
        ("g.net", '% note / *vertices 3 / 2 "b b" / *Edgeslist / 1 2 3', "1-3 1-b b"),
        ("g.net", "*Network n / *Vertices 2 / *Matrix / 0 1 / 2 0", "1>2 2>1:2"),
    ],
)
def test_corners_of_the_formats(opened, links, name, content, expected):
    assert links(opened(content, name).network) == expected


def test_pajek_positions(opened):
    network = opened('*Vertices 2 / 1 "a" 0.1 0.2 0.5 / 2 "b" 0.3 0.4 0.5 / *Edges / 1 2', "g.net").network
    assert network.positions.tolist() == [[0.1, 0.2], [0.3, 0.4]]


@pytest.mark.parametrize("line", ["0 1", "1 3", "1", "1 2 1,5"])
def test_bad_pajek_lines_are_named(opened, line):
    with pytest.raises(UserError, match="Line 3"):
        opened(f"*Vertices 2 / *Arcs / {line}", "g.net")
