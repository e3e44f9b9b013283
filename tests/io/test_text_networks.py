"""Edge lists, matrices and positions as people type and save them."""

import gzip
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.communities.methods import find_communities
from analysis.core.errors import UserError
from analysis.core.notes import MEANING_ASSUMED, code_of
from analysis.io import DecisionNeeded, ReadOptions, read, read_network
from analysis.io.reading import sample_edge

MATRICES = [
    (",Left A,B / Left A,0,1 / B,1,0", "B-Left A"),
    (";A;B;C / A;0;1,5;0 / B;0,5;0;0 / C;0;0;0", "A>B:1.5 B>A:0.5"),
    (",C,A,B / A,2,0,1 / B,0,3,0 / C,0,0,0", "A>B A>C:2 B>A:3"),
    ("0,0,0 / .5,0,0 / .2,.3,0", "1-2:0.5 1-3:0.2 2-3:0.3"),
    ("NaN,.5 / .5,NaN", "1-2:0.5"),
    ("1,.5 / .5,1", "1-2:0.5"),
    ("Inf,.5 / .5,Inf", "1-2:0.5"),
    (",.5 / .5,", "1-2:0.5"),
    ("0,NaN,1 / ,0,2 / 3,-,0", "1>3 2>3:2 3>1:3"),
    ("1,0.5 / 0.500000000001,1", "1-2:0.5"),
    (",1, / ,,1 / 1,,", "1>2 2>3 3>1"),
    (",, / .5,, / .2,.3,", "1-2:0.5 1-3:0.2 2-3:0.3"),
    ("0,, / 5,0, / 2,3,0", "1-2:5 1-3:2 2-3:3"),
    (",A,B,C / A,,, / B,5,, / C,2,3,", "A-B:5 A-C:2 B-C:3"),
    ("A,B,C / 0,1,0 / 0,0,2 / 3,0,0", "A>B B>C:2 C>A:3"),
    ("A,0,1,0 / B,0,0,2 / C,3,0,0", "A>B B>C:2 C>A:3"),
    ('"A" "B" "C" / "A" 0 1 0 / "B" 0 0 2 / "C" 3 0 0', "A>B B>C:2 C>A:3"),
    ("   A  B / A  0  1 / B  2  0", "A>B B>A:2"),
    ("name,A,B / A,0,1 / B,2,0", "A>B B>A:2"),
    ("from\\to,7,9 / 7,0,1 / 9,2,0", "7>9 9>7:2"),
    (",0,1,2 / 0,0,1,0 / 1,0,0,2 / 2,3,0,0", "0>1 1>2:2 2>0:3"),
    ("0,1,2 / 0,1,0 / 0,0,2 / 3,0,0", "0>1 1>2:2 2>0:3"),
    ("0,10,20,30 / 10,0,1,0 / 20,0,0,2 / 30,3,0,0", "10>20 20>30:2 30>10:3"),
    (",Left.A,X2b / Left A,0,1 / 2b,2,0", "2b>Left A:2 Left A>2b"),
    (",V1,V2 / a,0,1 / b,2,0", "a>b b>a:2"),
    (",a,b / 0,0,1 / 1,2,0", "a>b b>a:2"),
    (",b,c,d / a,1,0,0 / b,0,2,0 / c,4,0,3", "a>b b>c:2 c>b:4 c>d:3"),
    (",NA,null / NA,0,1 / null,2,0", "NA>null null>NA:2"),
    (",x,y,z / x,0,1,0 / y,0,0,1 / z,1,0,0", "x>y y>z z>x"),
    (",Source,Target / Source,0,1 / Target,2,0", "Source>Target Target>Source:2"),
    ("My matrix,, / ,, / ,A,B / A,0,1 / B,2,0 / Source: field notes,,", "A>B B>A:2"),
    ("B,A, / 1,0,A / 0,2,B", "A>B B>A:2"),
    (",A,B,Remarks / A,0,1,checked / B,2,0,checked", "A>B B>A:2"),
    (",A,B / A,0,1 / B,2,0 / Total,2,1", "A>B B>A:2"),
    (",A,B,Total / A,0,1,1 / B,2,0,2", "A>B B>A:2"),
    ("from,A,B,All / A,0,1,1 / B,2,0,2 / All,2,1,3", "A>B B>A:2"),
    (",1.5,2 / 0.5,0,1 / 0,3,0", "1>2:1.5 1>3:2 2>1:0.5 2>3 3>2:3"),
    ("0,1,2,3 / 1,0,1,2 / 2,1,0,1 / 3,2,1,0", "1-2 1-3:2 1-4:3 2-3 2-4:2 3-4"),
    ("My network / 0 1 0 / 1 0 1 / 0 1 0", "1-2 2-3"),
    ("3 / 0 1 0 / 1 0 1 / 0 1 0", "1-2 2-3"),
    ('"Left.A" "B" / "Left A" 0 1 / "B" 2 0', "B>Left A:2 Left A>B"),
    ("FALSE,TRUE / TRUE,FALSE", "1-2"),
    ("0 1,5 / 0,5 0", "1>2:1.5 2>1:0.5"),
]
EDGE_LISTS = [
    ("1 2 5 / 2 3 7", "1-2:5 2-3:7"),
    ("1 2 5 / 2 3 7 / 3 1 4", "1>2:5 2>3:7 3>1:4"),
    ("A,B,1 / A,B,2 / B,A,4", "A>B:3 B>A:4"),
    ("Weight,Target,Source / 2,b,a", "a>b:2"),
    ("FROM;TO / a;b", "a>b"),
    ("a b / c d", "a>b c>d"),
    ("a,b / b,a", "a-b"),
    ("NA,null / 007,1e3 / 7,1000 /  Zoë , NA ", "007>1e3 7>1000 NA>null Zoë>NA"),
    ("\ufeffMy network\r\n\r\n# a, comment\r\nfrom,to\r\n% more\r\na,b\r\n\r\nb,c\r\n", "a>b b>c"),
    ("Exported by me, in 2024 / source,target,weight / a,b,2 / b,c,3", "a>b:2 b>c:3"),
    ("Date:,2024-01-01, / source,target,weight / a,b,2 / b,c,3", "a>b:2 b>c:3"),
    ("Network of 2024 / 1 2 / 2 3 / 3 1", "1>2 2>3 3>1"),
    ("sep=; / a;b;1,5 / b;c;2", "a>b:1.5 b>c:2"),
    ("# target source / a b / b c", "b>a c>b"),
    ("#a,#b / #b,c / c,#a", "#a>#b #b>c c>#a"),
    ("a,b,1 / #b,c,2 / b,d,3", "a>b b>d:3"),
    ("a b 1,5 / b c 2,5", "a>b:1.5 b>c:2.5"),
    ("New York,Los Angeles / Los Angeles,San Diego", "Los Angeles>San Diego New York>Los Angeles"),
    ('"Lee, Ann",b,"1,234.5" / b,c,2', "Lee, Ann>b:1234.5 b>c:2"),
    ("a;b;1.234,5 / b;c;1.000", "a>b:1234.5 b>c:1000"),
    ("a;b;1.234 / b;c;0.5", "a>b:1.234 b>c:0.5"),
    ("a\tb\t1 234,5", "a>b:1234.5"),
    ("a,b,2, / b,c,3,", "a>b:2 b>c:3"),
    (",,, / ,source,target,weight / ,a,b,2", "a>b:2"),
    (",u,v / 0,a,b / 1,b,c / 2,b,d", "a>b b>c b>d"),
    ("0,1,2 / a,b,5 / b,c,6", "a>b:5 b>c:6"),
    ("Gene1,Gene2 / a,b / b,c", "a>b b>c"),
    ("who,whom,call count / a,b,2 / b,c,3", "a>b:2 b>c:3"),
    ("source,target,year / a,b,2001", "a>b"),
    ("source,target,weight / a,b,2 / Total,,2", "a>b:2"),
    ("source,target / a,b / source,target / b,c", "a>b b>c"),
    ("1.000000e+00 2.000000e+00 5.0e-01 / 2.000000e+00 1.000000e+00 2.0e+00", "1>2:0.5 2>1:2"),
    ("a b {'weight': 2.5} / b c {}", "a>b:2.5 b>c"),
    ("Source,Target,Type / a,b,Undirected / c,b,undirected", "a-b b-c"),
    ("Source,Target,Type / 1,2,Directed / 2,3,Directed", "1>2 2>3"),
    ("Source,Target,Type / a,b,Directed / b,c,Undirected", "a>b b>c c>b"),
    ("# Undirected graph / 1 2 / 2 3 / 3 1", "1-2 1-3 2-3"),
    ("% asym posweighted / 1 2 3 1000 / 2 3 4 2000", "1>2:3 2>3:4"),
    ("Москва|北京 / 北京|القاهرة", "Москва>北京 北京>القاهرة"),
    ("```csv / a,b / b,c / ```", "a>b b>c"),
    ("Zoë,b / b,Zoe\u0308", "Zoë-b"),
    ("start,end / end,a / a,start", "a>start end>a start>end"),
    ("source,sink,3 / source,a,2 / a,sink,1", "a>sink source>a:2 source>sink:3"),
    ("My network / 1 2 5 / 2 3 7", "1-2:5 2-3:7"),
    ('"a" "b" / "1" 5 4 / "2" 4 6 / "3" 6 5', "4>6 5>4 6>5"),
    ("a b 1 # note / b c 2 / c d 1", "a>b b>c:2 c>d"),
    ("a -> b / b -> c", "a>b b>c"),
    ("x,y / y,z", "x>y y>z"),
]


@pytest.mark.parametrize(("content", "expected"), MATRICES)
def test_matrices(opened, links, content, expected):
    network = opened(content)
    assert (network.origin.parameters["options"]["layout"], links(network)) == ("matrix", expected)


@pytest.mark.parametrize(("content", "expected"), EDGE_LISTS)
def test_edge_lists(opened, links, content, expected):
    network = opened(content)
    assert (network.origin.parameters["options"]["layout"], links(network)) == ("edges", expected)


@pytest.mark.parametrize(("content", "_"), MATRICES + EDGE_LISTS)
def test_the_decisions_repeat_the_reading(opened, decisions, content, _):
    first = decisions(content)
    decided = {option: value for option, value in first.decided.items() if value is not None}
    assert opened(content, **decided).fingerprint == opened(content).fingerprint
    assert all(value in first.choices[option] for option, value in decided.items())


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (";A;B;C / A;0;1,5;0 / B;0,5;0;0 / C;0;0;0", "1 isolated node: C"),
        ("1 2 5 / 2 3 7 / 3 1 4", "could also be an adjacency matrix"),
        ("0,NaN,1 / ,0,2 / 3,-,0", "3 empty or NaN weights"),
        ("A,B,1 / A,B,2 / B,A,4", "Summed"),
        ("a,a / a,b", "1 self-loop"),
        ("a,b / b,c", "may be undirected"),
        ("A title / a,b / b,c", "“A title”"),
    ],
)
def test_changes_are_noted(opened, content, note):
    assert note in " ".join(opened(content).notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0,Inf / 1,0", "row 1, column 2"),
        ("a,b,1 / b,c,inf", "Line 2, column 3"),
        ("a,b,1 / b,c,2 / c,d,lots", "Line 3, column 3 .* “lots”"),
        ("from,to,weight / a,b,5% / b,c,7%", "“5%”"),
        ("a,b,1 / Lee, Ann,b,2 / b,c,3", "Line 2 .* more cells"),
        ("#DIV/0!,1,0 / 1,0,2 / 0,2,0", "Line 1, column 1 .* “#DIV/0!”"),
        ("1,2,oops / 2,3,1 / 3,4,1 / 4,1,2", "“oops”"),
        ("from,to,weight / a,b,1,5 / b,c,2,25", "Line 2 .* more cells"),
        ("a,b,1,5 / b,c,2,25 / c,d,0,5", "Several columns"),
        ("a,b,$5 / b,c,$6", "“.5”"),
        ("[[0, 1], / [2, 0]]", "JSON"),
        (" / ".join(["13 12", *(f"{node} {node + 1}" for node in range(12))]), "count the nodes"),
        ("a;b;1,5 / b;c;2.5", "mix decimal"),
        ('a,b / "b,c / c,d', "quotation mark"),
        ('a,b / "b,c / c",d / d,e', "quotation mark"),
        ("0,1,0,0 / 1,0,1,0 / 0,1,0,1", "3 rows and 4 columns"),
        ("0,1,0,2 / 1,0,1,0 / 0,1,0,1 / 2,0", "differ in length"),
        (",A,A / A,0,1 / B,1,0", "Repeated: A"),
        (",p,q,r / a,0,1,1 / b,1,0,0 / c,1,1,1", "different labels"),
        (".5, / .2,.3", "includes the diagonal"),
        ("id,label,group / a,Ann,1 / b,Bob,2", "describes nodes"),
        ("a / b / c", "one column"),
        ("source,target", "no rows"),
        ("# nothing", "no data"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_refusals_name_the_cause(opened, content, cause):
    with pytest.raises(UserError, match=cause):
        opened(content)


@pytest.mark.parametrize(
    ("content", "option", "answers"),
    [
        ("A,B,1 / A,C,-1", "negative", {"drop": "A>B", "absolute": "A>B A>C"}),
        ("A,B,3 / A,B,-1", "negative", {"drop": "A>B:3", "absolute": "A>B:4"}),
        ("Bob,c / d,bob", "similar_names", {"merge": "Bob>c d>Bob", "keep": "Bob>c d>bob"}),
        ("a;b;1,234", "decimal", {"point": "a>b:1234", "comma": "a>b:1.234"}),
        ("a;b;1.234", "decimal", {"point": "a>b:1.234", "comma": "a>b:1234"}),
        (
            "from,to,calls,texts / a,b,2,3",
            "weight_column",
            {"calls": "a>b:2", "texts": "a>b:3", "none": "a>b"},
        ),
        ("P,Q / a,b / b,c / c,d / d,a", "header", {True: "a>b b>c c>d d>a", False: "P>Q a>b b>c c>d d>a"}),
        ("name,x,y / a,0,0 / b,1,0 / c,5,0", "k", {1: "a>b b>a c>b", 2: "a>b a>c b>a b>c c>a c>b"}),
    ],
)
def test_questions_and_their_answers(opened, links, content, option, answers):
    with pytest.raises(DecisionNeeded) as raised:
        opened(content)
    question = pickle.loads(pickle.dumps(raised.value))
    assert (question.option, set(question.choices)) == (option, set(answers))
    assert {value: links(opened(content, **{option: value})) for value in answers} == answers


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("1 2 5 / 2 3 7 / 3 1 4", {"layout": "matrix"}, "1>2:2 1>3:5 2>1:2 2>3:7 3>1:3 3>2"),
        ("1 2 / 2 1", {"layout": "edges"}, "1-2"),
        ("1 2 5 / 2 3 7", {"direction": "directed"}, "1>2:5 2>3:7"),
        ("a,b,2 / b,a,4 / b,c,5", {"direction": "undirected"}, "a-b:3 b-c:5"),
        ("a,b / b,c", {"transpose": True}, "b>a c>b"),
        ("0,0 / 1,0", {"transpose": True}, "1>2"),
    ],
)
def test_decisions_can_be_overridden(opened, links, content, options, expected):
    assert links(opened(content, **options)) == expected


def test_the_meaning_is_assumed_only_where_nobody_says(opened, decisions):
    silent = opened("AVAL,AVAR,3", "worm.csv")
    assert MEANING_ASSUMED in map(code_of, silent.notes)
    assert sample_edge(silent) == "AVAL follows AVAR, weight 3"
    assert (silent.name, silent.origin.parameters["files"]) == ("worm", ["worm.csv"])
    told = opened("AVAL,AVAR,3", meaning="drives")
    assert MEANING_ASSUMED not in map(code_of, told.notes)
    assert sample_edge(told) == "AVAL drives AVAR, weight 3"
    undirected = decisions("a,b / b,a")
    assert "meaning" not in {*undirected.assumed, *undirected.choices}


def test_coincident_positions(opened):
    network = opened("0,0,0 / 0,0,0 / 5,0,0", k=1)
    assert not network.adjacency.diagonal().any()
    assert network.adjacency.sum(axis=1).tolist() == [1, 1, 1]
    with pytest.raises(UserError, match="3"):
        opened("0,0,0 / 0,0,0 / 5,0,0", k=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", [("Zoë", "Bob"), ("é", "ñ"), ("Søren", "Müller–Ÿ"), ("µ§±", "€™©")])
def test_encodings(opened, encoding, names):
    assert opened(",".join(names).encode(encoding)).labels == names


@given(st.text(st.characters(min_codepoint=0xA1, categories=["L", "S", "P", "M"]), min_size=1, max_size=8))
def test_any_script_in_utf8(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "script.csv"
    path.write_bytes(f"from,to\n{name},b\n".encode())
    assert read_network(path).labels == (name, "b")


def test_gzip_and_letter_case_of_the_ending(opened, links):
    network = opened(gzip.compress(b"a,b,2\n"), "Calls.CSV.gz")
    assert (network.name, links(network)) == ("Calls", "a>b:2")


@pytest.mark.parametrize("place", [10_921, 10_922, 10_923, 10_924])
def test_odd_rows_at_the_seam_between_blocks(opened, place):
    rows = [f"n{row},n{row + 1},1" for row in range(11_000)]
    assert opened("\n".join([*rows[:place], "", *rows[place:]])).edge_count == 11_000
    assert opened("\n".join(rows[:place]) + "\n\n\n\n").edge_count == place
    with pytest.raises(UserError, match=f"Line {place + 1:,}"):
        opened("\n".join([*rows[:place], "a,b,1,5,5", *rows[place:]]))


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_rows_give_the_same_communities(opened, seed):
    rows = np.random.default_rng(seed).permutation(["a,b", "b,c", "c,a", "d,e", "e,f", "f,d", "c,d"])
    network = opened("\n".join(rows), direction="undirected")
    community = dict(zip(network.labels, find_communities(network).community, strict=True))
    assert (
        community["a"]
        == community["b"]
        == community["c"]
        != community["d"]
        == community["e"]
        == community["f"]
    )


def test_a_fault_far_down_a_long_file_is_found(opened):
    rows = "".join(f"n{row},n{row + 1},1\n" for row in range(3000))
    with pytest.raises(UserError, match="Line 3,001"):
        opened(rows + "a,b,1,5\n")
    with pytest.raises(UserError, match="Line 3,001"):
        opened(rows + "a,b,1_5x\n")


@pytest.mark.parametrize("seed", range(120))
def test_any_way_of_saving_gives_the_same_network(saved, seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(4, 9))
    matrix = rng.integers(1, 40, (size, size)) / 4 * (rng.random((size, size)) < 0.5) * (1 - np.eye(size))
    matrix[np.arange(size), np.roll(np.arange(size), 1)] = 10.25
    separator = str(rng.choice([",", ";", "\t", " ", "|"]))
    names = [
        str(name)
        for name in rng.permutation(["Zoë", "NA", "007", "b", "北京", "O'Neil", "d-1", "e_2"])[:size]
    ]
    mark = "," if separator != "," and rng.random() < 0.5 else "."
    cells = [[f"{value:g}".replace(".", mark) for value in row] for row in matrix]
    if seed % 3 == 0:
        rows = [[names[i], names[j], cells[i][j]] for i, j in rng.permutation(np.argwhere(matrix))]
        rows = [["Source", "TARGET", "weight"]] * int(rng.integers(2)) + rows
    elif seed % 3 == 1:
        order = rng.permutation(size)
        rows = [["", *(names[j] for j in order)]]
        rows += [[names[i], *(cells[i][j] for j in order)] for i in range(size)]
    else:
        rows, names = cells, [str(node + 1) for node in range(size)]
    lines = [separator.join(row) for row in rows]
    for extra in ("", "# checked, twice", separator * 2):
        lines.insert(int(rng.integers(len(lines) + 1)), extra)
    lines = ["Observations", ""] * int(rng.integers(2)) + lines
    network = read(saved(str(rng.choice(["\n", "\r\n", "\r"])).join(lines)), ReadOptions())
    order = [network.labels.index(name) for name in names]
    assert network.node_count == size
    np.testing.assert_array_equal(network.adjacency.toarray()[np.ix_(order, order)], matrix)


def test_other_code_pages_are_refused_and_not_guessed(opened):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        opened("東京、港,大阪\n大阪,京都\n".encode("shift_jis"))
