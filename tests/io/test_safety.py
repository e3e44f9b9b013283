"""Limits on size, content that must never run, and damaged files."""

import gzip
import io
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from analysis.core import limits
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.io import WRITE_ENDINGS, read_arrays, read_network, write_network

ENTITY = '<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>'
NETWORK = Network.from_edges(
    [0, 1, 2], [1, 2, 0], labels="abc", positions=np.eye(3), attributes={"side": ["l", "r", "l"]}
)
SAMPLES = {
    "list.csv": b'# note\nSource,Target,Weight\n"a a",b,1.5\nb,c,2\nc,a,3\n',
    "matrix.csv": b";A;B;C\nA;0;1,5;0\nB;0,5;0;0\nC;0;0;0\n",
    "bare.txt": b"0 1 0 2\n1 0 3 0\n0 1 0 1\n1 1 0 0\n",
    "g.net": b'*Vertices 3\n1 "a" 0.1 0.2\n2 "b" 0.3 0.4\n*Arcs\n1 2 2\n*Edgeslist\n2 3\n',
    "g.gml": b"graph [ node [ id 1 graphics [ x 1 y 2 ] ] node [ id 2 ] edge [ source 1 target 2 ] ]",
    "g.mtx": b"%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1.5\n3 1 2\n",
    "g.arff": b"@relation r\n@attribute from string\n@attribute to string\n@data\na,b\n'b',c\n",
    "g.adjlist": b"a b c\nb c\nc a b d\nd\n",
    "out.two": b"% bip posweighted\n% 3 2 2\n1 1 2 1082040961\n1 2 1 1082040962\n2 2 5 1082040963\n",
    "string.tsv": b"#node1\tnode2\tcombined_score\na\tb\t0.5\nb\tc\t0.2\n",
    "cytoscape.csv": b"SUID,shared interaction,shared name\n1,pp,a (pp) b\n2,pp,b (pp) c\n",
    "s.1D": b"#1\t#2\t#3\n" + b"".join(b"%d.5\t%d\t-%d\n" % (row, row * row, row % 4) for row in range(12)),
    "g.csv.gz": gzip.compress(b"a,b\nb,c\n", mtime=0),
}
NODE_SAMPLES = {
    "n.csv": b"id,x,y,side\na,1,2,l\nb,3,4.5,r\nc,0,0,l\n",
    "row.txt": b"name\tR\tA\tS\na\t1\t2\t3\nb\t4\t5\t6\n",
    "places.csv": b"rank,id,lon,lat\n2,a,10.5,60\n1,b,11,61.5\n3,c,12,62\n",
    "n.node": b"1 2 3 1 1 a\n4 5 6 1 1 b\n",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.mtx", "%%MatrixMarket matrix coordinate real general / 1000000000 1000000000 1 / 1 2 1"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general / 9 9 1000000000000 / 1 2 1"),
        ("g.mtx", "%%MatrixMarket matrix array real general / 1000000 1000000 / 1"),
        ("g.net", "*Vertices 1000000000 / *Arcs / 1 2"),
    ],
)
def test_headers_that_claim_too_much(opened, name, content):
    with pytest.raises(UserError, match="limit"):
        opened(content, name)


@pytest.mark.parametrize(("side", "cause"), [(10**9, "limit"), (20_000, "claims")])
def test_an_array_header_that_claims_too_much(opened, side, cause):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": False, "shape": (side, side)}
    )
    with pytest.raises(UserError, match=cause):
        opened(file.getvalue(), "m.npy")


def test_a_sparse_shape_that_claims_too_much(tmp_path):
    np.savez(tmp_path / "m.npz", format=b"coo", shape=[10**9] * 2, data=[1.0], row=[0], col=[1])
    with pytest.raises(UserError, match="limit"):
        read_network(tmp_path / "m.npz")


def test_no_damaged_byte_crashes_the_matlab_reader(saved):
    cells = np.array(["a", "b"], dtype=object)
    savemat(file := io.BytesIO(), {"s": {"W": np.eye(2), "c": cells, "S": sparse.csc_array(np.eye(2))}})
    content, refused = file.getvalue(), 0
    for place in range(128, len(content)):
        try:
            read_arrays(saved(content[:place] + b"\x7f" + content[place + 1 :], "m.mat"))
        except UserError as error:
            assert not isinstance(error.__cause__, MemoryError)
            refused += 1
    assert refused > 100


def test_a_large_id_is_only_a_name(opened):
    assert opened("1 1000000000000").labels == ("1", "1000000000000")


@pytest.mark.parametrize("name", ["m.csv.gz", "m.npz", "m.mat", "m.xlsx"])
def test_the_limit_on_unpacked_size(tmp_path, monkeypatch, name):
    zeros = np.zeros((100, 100))
    (tmp_path / "m.csv.gz").write_bytes(gzip.compress(b"a,b\n" * 10_000))
    np.savez_compressed(tmp_path / "m.npz", zeros)
    savemat(tmp_path / "m.mat", {"s": {"zeros": zeros}}, do_compression=True)
    openpyxl.Workbook().save(tmp_path / "m.xlsx")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(UserError, match="unpacks to more"):
        read_network(tmp_path / name)


def test_the_limit_on_file_size(opened, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    with pytest.raises(UserError, match="limit"):
        opened("a,b / b,c")


@pytest.mark.parametrize(("name", "save"), [("m.npy", np.save), ("m.npz", np.savez)])
def test_nothing_is_unpickled(tmp_path, name, save):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    save(tmp_path / name, np.array([Trap()]))
    with pytest.raises(UserError, match="pickled"):
        read_network(tmp_path / name)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["g.graphml", "g.gexf", "g.xlsx"])
def test_xml_entities_are_refused(opened, name, encoding):
    content = ENTITY.encode(encoding)
    if name == "g.xlsx":
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("xl/sharedStrings.xml", content)
        content = file.getvalue()
    with pytest.raises(UserError, match="entities"):
        opened(content, name)


@pytest.mark.parametrize(("name", "cause"), [("absent.csv", "no file"), ("", "folder"), ("a.xls", "xlsx")])
def test_paths_that_are_no_network(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        read_network(tmp_path / name)


def damaged(content, rng):
    """Cut short, or with a few bytes changed, dropped or added."""
    data = bytearray(content)
    for _ in range(rng.integers(1, 4)):
        start = int(rng.integers(len(data) + 1))
        end = [start, start + 1, start + 8, len(data)][rng.integers(4)]
        data[start:end] = bytes(rng.choice(list(b'\n\t ,;"#*-.019eA<[\xe9'), rng.integers(3)).tolist())
    return bytes(data)


@pytest.mark.parametrize("name", [*SAMPLES, *NODE_SAMPLES, *(f"ours{ending}" for ending in WRITE_ENDINGS)])
def test_damage_gives_a_sound_network_or_a_refusal(tmp_path, saved, name):
    content = (SAMPLES | NODE_SAMPLES).get(name) or write_network(NETWORK, tmp_path / name)[0].read_bytes()
    edges = [saved("from,to / a,b / b,c", "edges.csv")] if name in NODE_SAMPLES else []
    assert read_network([*edges, saved(content, name)]).edge_count
    rng = np.random.default_rng(0)
    for _ in range(80):
        with suppress(UserError):
            network = read_network([*edges, saved(damaged(content, rng), name)])
            assert (network.adjacency.data > 0).all()
            assert len(set(network.labels)) == network.node_count
            if name == "ours.npz":
                assert network.fingerprint == NETWORK.fingerprint


@pytest.mark.parametrize(
    "name", ["a.parquet", "a.zip", "a.xlsx", "conn_resultsROI.mat", "dsistudio.connectivity.mat"]
)
def test_damaged_containers_give_a_network_or_a_refusal(tmp_path, saved, name):
    edges, path = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}), tmp_path / name
    writers = {".parquet": edges.to_parquet, ".zip": edges.to_csv, ".xlsx": edges.to_excel}
    writers.get(
        path.suffix, lambda _: shutil.copy(Path(__file__).parents[1] / "fixtures/files" / name, path)
    )(path)
    content, rng = path.read_bytes(), np.random.default_rng(0)
    assert read_network(path).edge_count
    for _ in range(40):
        with suppress(UserError):
            assert (read_network(saved(damaged(content, rng), name)).adjacency.data > 0).all()


def test_a_format_s_own_limit_is_checked_before_it_is_parsed(tmp_path):
    with (path := tmp_path / "a.graphml").open("wb") as file:
        file.truncate(2**29)
    with pytest.raises(UserError, match="past the limit of 384 MiB for GraphML"):
        read_network(path)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.graphml.gz", "a.net.gz", "a.xlsx"])
def test_a_small_file_of_very_much_text_is_refused_unread(saved, name):
    text = b"1 2\n" * 2**18
    content = gzip.compress(text) * 640
    if name == "a.xlsx":
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/sharedStrings.xml", text * 40)
        content = file.getvalue()
    with pytest.raises(UserError, match="more than 100 times its size"):
        read_network(saved(content, name))


def test_a_small_matrix_may_pack_very_well(saved):
    content = gzip.compress(b"0," * 499 + b"1\n" + (b"0," * 499 + b"0\n") * 499)
    assert 100 * len(content) < 500_000 and read_network(saved(content, "m.csv.gz")).edge_count == 1


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("before", [0, 3, 300_000])
def test_a_row_of_a_million_cells_is_refused(opened, separator, before):
    with pytest.raises(UserError, match=r"past the limit of 250,000|Line 300,001 .* more cells"):
        opened(f"1{separator}2\n" * before + separator.join("1" * 10**6))


def test_wide_rows_above_a_million_short_ones_are_refused(opened):
    with pytest.raises(UserError, match="lack most of its 500 columns"):
        opened(("1," * 499 + "1\n") * 200 + "1\n" * 10**6)


@pytest.mark.parametrize("rest", [1, 50_000])
def test_an_open_quotation_is_named_by_its_line(opened, rest):
    with pytest.raises(UserError, match="Line 301 opens a quotation mark"):
        opened("a,b\n" * 300 + '"b,c\n' + "c,d\n" * rest)
