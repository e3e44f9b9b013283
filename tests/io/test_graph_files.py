"""The formats that are made for graphs: their corners, and what they refuse."""

import bz2
import json
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from analysis.core.errors import UserError
from analysis.core.notes import MEANING_ASSUMED, code_of
from analysis.io import read_network
from analysis.io.options import DecisionNeeded
from tests.io.files import zipped

WRITERS = {
    ".graphml": nx.write_graphml,
    ".gexf": nx.write_gexf,
    ".gml": nx.write_gml,
    ".net": nx.write_pajek,
    ".json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="edges"))),
    ".cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
    ".dot": nx.nx_agraph.write_dot,
}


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
    assert links(opened(content, name)) == expected


def test_pajek_positions(opened):
    network = opened('*Vertices 2 / 1 "a" 0.1 0.2 0.5 / 2 "b" 0.3 0.4 0.5 / *Edges / 1 2', "g.net")
    assert network.positions.tolist() == [[0.1, 0.2], [0.3, 0.4]]


@pytest.mark.parametrize("line", ["0 1", "1 3", "1", "1 2 1,5"])
def test_bad_pajek_lines_are_named(opened, line):
    with pytest.raises(UserError, match="Line 3"):
        opened(f"*Vertices 2 / *Arcs / {line}", "g.net")


def graphml(name, kind, *values):
    """A chain a, b, c whose edges have these values of one attribute."""
    edges = "".join(
        f'<edge source="{a}" target="{b}"><data key="k">{value}</data></edge>'
        for a, b, value in zip("ab", "bc", values, strict=True)
    )
    key = f'<key id="k" for="edge" attr.name="{name}" attr.type="{kind}"/>'
    return f'<graphml>{key}<graph edgedefault="directed">{edges}</graph></graphml>'


def gexf(*values, key='id="weight" title="Weight"'):
    """One edge, whose weight has these values."""
    own = key.split('"')[1]
    spells = "".join(f'<attvalue for="{own}" {value}/>' for value in values)
    return (
        f'<gexf><graph mode="dynamic"><attributes class="edge"><attribute {key} type="float"/></attributes>'
        '<nodes><node id="a"/><node id="b"/></nodes><edges><edge source="a" target="b" weight="7">'
        f"<attvalues>{spells}</attvalues></edge></edges></graph></gexf>"
    )


YED = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key for="node" id="d" yfiles.type="nodegraphics"/><graph edgedefault="directed">
<node id="g"><data key="d"><y:GroupNode><y:NodeLabel>Trees</y:NodeLabel></y:GroupNode></data><graph>
<node id="g::0"><data key="d"><y:ShapeNode><y:Geometry x="0" y="10" width="4" height="2"/>
<y:NodeLabel>mountain
ash<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node></graph></node>
<node id="n"><data key="d"><y:ShapeNode><y:Geometry x="5" y="5" width="2" height="2"/>
<y:NodeLabel>007</y:NodeLabel></y:ShapeNode></data></node>
<edge source="g::0" target="n"><data key="e"><y:EdgeLabel>3</y:EdgeLabel></data></edge></graph></graphml>"""
GEXF = """<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"><graph mode="dynamic">
<attributes class="node"><attribute id="0" title="age" type="short"><default>9</default></attribute>
<attribute id="1" title="tags" type="listinteger"/><attribute id="2" title="ok" type="boolean"/></attributes>
<nodes><node id="p" label="Top"><viz:color hex="#FF7700"/><viz:position x="1" y="2" z="0"/>
<spells><spell start="1" end="2"/></spells><attvalues><attvalue for="2" value="1"/></attvalues>
<nodes><node id="q"><viz:position x="3" y="4"/><attvalues><attvalue for="0" value="3"/>
<attvalue for="1" value="[1, 2]"/></attvalues></node></nodes></node></nodes>
<edges><edge source="q" target="p" weight="2"/></edges></graph></gexf>"""
CYJS = """{"elements": {"nodes": [{"data": {"id": "7", "name": "a"}, "position": {"x": 1, "y": 2}},
{"data": {"id": "8", "name": "b"}, "position": {"x": 3, "y": 4}, "selected": false}],
"edges": [{"data": {"id": "9", "SUID": 9, "source": "7", "target": "8", "selected": false}}]}}"""
D3 = '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0, "value": 2}]}'
DOT = """digraph { charset=latin1; subgraph cluster_0 { label=Trees; a [label="Zoë\\nB", pos="1,2!", age=3] }
b [label=<<b>x &amp; y</b>>, pos="3,4", shape=box]; a -> b }"""
PAJ = """*Network one / *Vertices 3 1 / 1 "a" ic Red 0.1 0.2 box / 2 "b" 0.3 0.4 / *Matrix / 1 2
*Partition kind.clu / *Vertices 3 / 1 / 1 / 2 / *Vector "size" / *Vertices 2 / 0.5 / 1.5
*Network two / *Vertices 2 / *Arcs :1 "likes" / 1 2 / *Edges :2 "knows" / 1 2 5"""
DL = "DL N=2 NM=2 / LABELS: / a,b / LEVEL LABELS: / likes / knows / DATA: / 0 1 / 2 0 / 0 4 / 4 0"
TVB = {"s/weights.txt.bz2": bz2.compress(b"0 2\n0 0\n"), "s/centres.txt": "rA 1 -20 3\nlA 4 20 6\n"}
CORNERS = [
    ("g.graphml", graphml("description", "string", 5, 6), "a>b b>c"),
    ("g.graphml", graphml("SUID", "long", 5, 6), "a>b b>c"),
    ("g.graphml", graphml("kept", "boolean", 1, 0), "a>b b>c"),
    ("g.graphml", graphml("n", "int", 1, 1), "a>b b>c"),
    ("g.graphml", graphml("weight", "string", 5, ""), "a>b:5 b>c"),
    ("g.xml", graphml("score", "double", " 0.5 ", "1E1"), "a>b:0.5 b>c:10"),
    ("g.graphml", '<graphml><graph><edge source="b" target="a" directed="0"/></graph></graphml>', "a-b"),
    ("g.graphml", YED, "mountain ash>007"),
    ("g.xml", GEXF, "Top-q:2"),
    ("g.gexf", gexf('value="10" start="1" end="4"', 'value="2" start="4" endopen="5"'), "a-b:8"),
    ("g.gexf", gexf('value="10" timestamp="1"', 'value="2" timestamp="9"'), "a-b:6"),
    ("g.gexf", gexf('value="10" start="1" end="4"', 'value="2" start="4"'), "a-b:6"),
    ("g.gexf", gexf('value="3" start="1"', key='id="0" title="weight"'), "a-b:3"),
    (
        "g.gexf",
        gexf(
            'value="10" start="2020-01-01" end="2020-01-04"',
            'value="2" start="2020-01-04T00:00:00Z" end="2020-01-05T01:00:00+01:00"',
        ),
        "a-b:8",
    ),
    ("g.json", D3, "a-b:2"),
    ("g.json", '{"nodes": [{"id": 1}, {"id": 0}], "links": [{"source": 0, "target": 1}]}', "0>1"),
    ("g.json", '{"nodes": [{"id": 5}, {"id": 6}], "links": [{"source": 0, "target": 1}]}', "5-6"),
    ("g.json", '{"nodes": [{"name": "a"}, {"name": "b"}], "edges": [{"from": "b", "to": "a"}]}', "b>a"),
    ("g.json", '{"links": [{"source": {"id": "a"}, "target": {"id": "b"}, "index": 4}]}', "a>b"),
    (
        "g.json",
        '{"options": {"type": "mixed", "multi": false}, "nodes": [{"key": "a", "attributes": {"label": "A"}},'
        '{"key": "b"}], "edges": [{"source": "a", "target": "b", "attributes": {"weight": 2, "size": 9}},'
        '{"source": "a", "target": "b", "undirected": true}]}',
        "A>b:3 b>A",
    ),
    ("g.json", CYJS, "a>b"),
    ("g.json", '[{"data": {"source": "a", "target": "b"}}, {"data": {"id": "a"}}]', "a>b"),
    ("g.sif", "a pp b c / a pp b / a pd b / d", "a>b:2 a>c"),
    ("g.sif", "a a\tbinds to\tb b\t / b b\tbinds to\ta a", "a a-b b"),
    ("g.gv", 'digraph { a:p:n -> {b c} -> "d d" }', "a>b a>c b>d d c>d d"),
    ("g.dot", "graph { a -- b; edge [weight=3]; b -- c; {edge [weight=4] c -- d} }", "a-b b-c:3 c-d:4"),
    ("g.dot", "strict graph { a -- b [penwidth=4, label=2]; b -- a }", "a-b"),
    ("g.dot", "digraph { a -> b [dir=none]; b -> c [dir=back] }", "a>b b>a c>b"),
    ("g.dot", DOT, "Zoë B>x & y"),
    ("g.net", "*Vertices 2 / *Description x / *Arcs :1 / *Arcs / 1: 1 2 [1-3]", "1>2"),
    ("g.dl", "dl n 3 / data: / 0 1 0 2 0 / 3 0 0 0", "1>2 2>1:2 2>3:3"),
    ("g.dl", "dl n=3 format=upperhalf / data: / 0 1 2 / 0 3 / 0", "1-2 1-3:2 2-3:3"),
    ("g.dl", "dl n=3, format = lowerhalf, diagonal = absent / data: / 1 / 2 3", "1-2 1-3:2 2-3:3"),
    ("g.dl", "DL N=2 FORMAT = FULLMATRIX DIAGONAL ABSENT / DATA: / 1 / 2", "1>2 2>1:2"),
    ("g.dl", "dl n=2 / labels embedded / data: / b a / a 1 0 / b 0 2", "a>b b>a:2"),
    ("g.dl", 'dl n=3 format=edgelist1 / labels: / "a a",n,c / data: / 1 2 1.5 / 3 1', "a a>n:1.5 c>a a"),
    ("g.dl", "dl n=2 format=edgelist / labels: / a a / b b / data: / 1 2 / 2 1", "a a-b b"),
    ("g.dl", "dl n=3 format=nodelist1 / labels embedded: / data: / a b c / B", "a>b a>c"),
    ("g.dl", "dl nr=1, nc=2 format=nodelist2 / data: / 1 1 2", "u1-v1 u1-v2"),
    ("g.dl", "dl nr=2 nc=1 format=edgelist2 / row labels embedded / data: / a 1 2 / b 1", "a-v1:2 b-v1"),
    ("g.dl", "dl nr=2 nc=2 / row labels: / a b / col labels: / x y / data: / 1 0 / 2 3", "a-x b-x:2 b-y:3"),
    ("g.dl", "dl nr=2 nc=2 / row labels: / a b / col labels: / a b / data: / 0 1 / 2 0", "a>b b>a:2"),
    ("g.zip", zipped(TVB), "lA>rA:2"),
]


@pytest.mark.parametrize(("name", "content", "expected"), CORNERS, ids=lambda value: str(value)[:12])
def test_each_tools_own_layout(opened, links, name, content, expected):
    assert links(opened(content, name)) == expected


@pytest.mark.parametrize(
    ("name", "content", "positions", "attributes"),
    [
        ("g.graphml", YED, [[6, 6], [2, 11]], {"group": ["", "Trees"]}),
        (
            "g.gexf",
            GEXF,
            [[1, 2], [3, 4]],
            {"age": [9, 3], "ok": ["True", ""], "tags": ["", "[1, 2]"], "parent": ["", "Top"]},
        ),
        ("g.cyjs", CYJS, [[1, 2], [3, 4]], {}),
        (
            "g.dot",
            DOT.replace("shape=box", "age=4"),
            [[1, 2], [3, 4]],
            {"cluster": ["Trees", ""], "age": [3, 4]},
        ),
        ("g.zip", zipped(TVB), [[1, -20, 3], [4, 20, 6]], {"hemisphere": ["right", "left"]}),
    ],
    ids=lambda value: str(value)[:9],
)
def test_positions_and_attributes(opened, name, content, positions, attributes):
    network = opened(content, name)
    assert network.positions.tolist() == positions
    assert {key: values.tolist() for key, values in network.attributes.items()} == attributes


def test_a_column_drives_a_row_in_the_virtual_brain(opened):
    network = opened(zipped(TVB), "g.zip")
    assert network.meaning == "drives" and MEANING_ASSUMED not in map(code_of, network.notes)
    assert any("not in MNI axes" in note for note in network.notes)


def test_a_pajek_project_gives_its_partitions_to_the_networks_they_fit(opened):
    one, two = (opened(PAJ, "g.paj", relation=relation) for relation in ("one", "2:1"))
    assert {key: own.tolist() for key, own in one.attributes.items()} == {
        "mode": list("uvv"),
        "kind": [1, 1, 2],
    }
    assert one.positions[:2].tolist() == [[0.1, 0.2], [0.3, 0.4]]
    assert {key: own.tolist() for key, own in two.attributes.items()} == {"size": [0.5, 1.5]}


@pytest.mark.parametrize(
    ("name", "content", "option", "results"),
    [
        (
            "g.graphml",
            graphml("r", "double", 0.9, 0.1),
            "weight_column",
            {"r": "a>b:0.9 b>c:0.1", "none": "a>b b>c"},
        ),
        ("g.sif", "a 0.5 b / b 2 c", "weight_column", {"interaction": "a>b:0.5 b>c:2", "none": "a>b b>c"}),
        (
            "g.paj",
            PAJ,
            "relation",
            {"one": "3-a:2 a-b", "two: likes": "1>2", "two: knows": "1-2:5", "two: all": "1>2:6 2>1:5"},
        ),
        (
            "g.net",
            "*Vertices 2 / *Arcs / 1: 1 2 / 2: 2 1",
            "relation",
            {"1": "1>2", "2": "2>1", "all": "1>2 2>1"},
        ),
        ("g.dl", DL, "relation", {"likes": "a>b b>a:2", "knows": "a-b:4", "all": "a>b:5 b>a:6"}),
        (
            "g.dl",
            "dl n=2 nm=2 format=el1 labels embedded data: / a b / ! / b a 2",
            "relation",
            {"1": "a>b", "2": "b>a:2", "all": "a>b b>a:2"},
        ),
        ("g.dot", "graph x { a -- b } / digraph y { c -> d }", "relation", {"x": "a-b", "y": "c>d"}),
    ],
    ids=lambda value: str(value)[:9],
)
def test_what_nothing_decides_is_asked(opened, decisions, links, name, content, option, results):
    with pytest.raises(DecisionNeeded) as asked:
        opened(content, name)
    assert (asked.value.option, list(asked.value.choices)) == (option, list(results))
    for answer, expected in results.items():
        assert links(opened(content, name, **{option: answer})) == expected
        assert list(decisions(content, name, **{option: answer}).choices[option]) == list(results)


def test_defaults_can_be_switched(opened, links):
    assert links(opened("a pp b / b pd c", "g.sif", relation="pd")) == "b>c"
    assert links(opened(YED, "g.graphml", weight_column="label")) == "mountain ash>007:3"
    assert links(opened("*Vertices 2 / *Edges / 2 1", "g.net", direction="directed")) == "2>1"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.graphml", graphml("weight", "double", 1, "1,5"), "“1,5”, which is not a number"),
        ("g.graphml", "<graphml><graph><hyperedge/></graph></graphml>", "hyperedges"),
        ("g.gexf", "<graphml><graph/></graphml>", "no <graph> inside <gexf>"),
        ("g.xml", "<svg/>", "is not .*GEXF"),
        ("g.json", '{"SamplingFrequency": 250}', "is not .*node-link"),
        ("g.json", '{"nodes": [1, 2]}', "no list of “edges”"),
        ("g.json", D3.replace('"source": 1', '"source": 2'), "neither the nodes' ids"),
        ("g.json", '{"links": [{"source": "", "target": "b"}]}', "no source"),
        ("g.dot", "graph { a -- b " + "{" * 50_000 + "c" + "}" * 50_001, "is not DOT"),
        ("g.sif", "a pp b / a b", "Line 2"),
        ("g.sif", "source interaction target / a pp b", "column names"),
        ("g.dot", "digraph { / a -> b / c -> }", "line 3"),
        ("g.net", "*Vertices 2 / *Matrix / 0 1 / 1", "3 cells, not 2 × 2"),
        ("g.dl", "dl n=1000000000 data: 1", "limit"),
        ("g.dl", "dl n=1000000 data: 1", "calls for 1,000,000,000,000 values"),
        ("g.dl", "dl n=2 format=edgelist1 / data: / 1 2 1,5", "line 3"),
        ("g.dl", "dl n=2 format=el1 labels embedded / data: / a b / b c", "“c” is one node more"),
        ("g.dl", "dl n=2 format=blockmatrix / data: / rows 1", "blockmatrix is not read"),
        ("g.dl", "dl n=2 transposed / data: / 0 1 0 0", "“transposed”"),
        ("g.zip", zipped(TVB | {"s/centres.txt": "a 1 2 3"}), "need as many centres"),
        ("g.zip", zipped(TVB | {"s/weights.txt.bz2": bz2.compress(b" " * 9_000_000)}), "unpacks to more"),
    ],
    ids=lambda value: str(value)[:9],
)
def test_refusals_name_the_cause(opened, name, content, cause):
    with pytest.raises(UserError, match=cause):
        opened(content, name)


def damaged(content, rng):
    """Cut short, or with a few bytes changed, dropped or added."""
    data = bytearray(content)
    for _ in range(rng.integers(1, 3)):
        start = int(rng.integers(len(data) + 1))
        end = [start, start + 1, start + 1, start + 8, len(data)][rng.integers(5)]
        data[start:end] = bytes(rng.choice(list(b'\n\t ,:="*-.0129en<[{!\xe9'), rng.integers(3)).tolist())
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "content"),
    [("g.paj", PAJ), ("g.dl", DL), *(corner[:2] for corner in CORNERS)],
    ids=lambda value: str(value)[:9],
)
def test_damage_gives_a_sound_network_or_a_refusal(opened, name, content):
    content = content if isinstance(content, bytes) else content.replace(" / ", "\n").encode()
    options = {"relation": "1"} if name in ("g.paj", "g.dl") else {}
    assert opened(content, name, **options).edge_count
    rng = np.random.default_rng(0)
    for _ in range(15 if name.endswith((".dot", ".gv")) else 40):
        with suppress(UserError):
            network = opened(damaged(content, rng), name, **options)
            assert (network.adjacency.data > 0).all() and np.isfinite(network.adjacency.data).all()
            assert len(set(network.labels)) == network.node_count
