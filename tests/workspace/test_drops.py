"""From dropped files, through their preview, into the library."""

import io
import secrets
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis.core.errors import UserError
from analysis.core.versions import digest
from analysis.workspace.answers import answers_of, scans_of
from analysis.workspace.derived import keep_derived
from analysis.workspace.drops import Drop
from analysis.workspace.imports import keep_preview, keep_scan
from analysis.workspace.previews import preview
from analysis.workspace.project import open_project, save_project
from analysis.workspace.store import Workspace
from analysis.workspace.uploads import WAITING
from analysis.workspace.visitors import Workspaces
from tests.io.files import zipped

FILES = Path(__file__).parents[1] / "fixtures/files"
SIGNED = "0,1,-1,0\n1,0,2,0\n-1,2,0,{}\n0,0,{},0"
NODES = "id,label,x,y\n4,d,0,1\n3,c,1,1\n2,b,1,0\n1,a,0,0"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def dropped(workspace, *names, contents=None, kind=WAITING, **about):
    key = secrets.token_hex(12)
    for name, content in ({name: (FILES / name).read_bytes() for name in names} | (contents or {})).items():
        workspace.uploads.receive(
            key, name, io.BytesIO(content.encode() if isinstance(content, str) else content)
        )
    workspace.uploads.unzip(key, workspace.room_for)
    return Drop(workspace.uploads.finish(key, kind).key, **about)


def kept(workspace, drop, name=""):
    return keep_preview(workspace, drop, preview(workspace, drop), name)


def states(shown):
    return {
        item.name: item.use if item.is_ready else next(iter(item.questions), "refused")
        for item in shown.items
    }


def scans(*numbers):
    return {f"sub-{number}.csv": SIGNED.format(number, number) for number in numbers}


def test_each_file_is_recognised_and_a_bad_one_holds_up_no_other(workspace):
    names = (
        "graph.dl",
        "movebank.csv",
        "trex_id0.npz",
        "trex_id1.npz",
        "openbci_v5.txt",
        "size_in_comment.mtx",
    )
    others = {"a.pkl": "x", "bad.zip": "x", "cases.csv": "u,v,class\n" + "1.5,2,ill\n2.5,1,well\n" * 9}
    drop = dropped(workspace, *names, "timeseries.tsv", contents=others)
    shown = preview(workspace, drop)
    assert states(shown) == {
        **dict(zip(names, ("network", "tracks", "tracks", "tracks", "eeg", "refused"), strict=True)),
        **{"timeseries.tsv": "layout", "a.pkl": "refused", "bad.zip": "refused", "cases.csv": "features"},
    }
    problems = {item.name: str(item.problem) for item in shown.items}
    assert "pickle" in problems["a.pkl"] and "not a zip" in problems["bad.zip"]
    result = keep_preview(workspace, drop, shown)
    assert [entry.name for entry in workspace.entries()] == ["graph"] and len(result.left_out) == 4
    assert sorted((upload.kind, upload.names) for upload in workspace.uploads.all()) == [
        ("eeg", ["openbci_v5.txt"]),
        ("features", ["cases.csv"]),
        ("tracks", ["movebank.csv"]),
        ("tracks", ["trex_id0.npz", "trex_id1.npz"]),
    ]


def test_one_answer_serves_files_of_any_format_unless_it_is_for_one(workspace):
    np.save(array := io.BytesIO(), np.loadtxt(io.StringIO(SIGNED.format(9, 9)), delimiter=","))
    drop = dropped(workspace, contents=scans(1, 2) | {"sub-9.npy": array.getvalue()})
    assert set(states(preview(workspace, drop)).values()) == {"negative"}
    for_one = drop.answered(["sub-1.csv"], "negative", "drop", share=False)
    assert list(states(preview(workspace, for_one)).values()) == ["network", "negative", "negative"]
    (cohort,) = kept(workspace, for_one.answered(["sub-2.csv"], "negative", "absolute", share=True)).uploads
    assert [scan.load().total_weight for scan in scans_of(workspace, cohort.key).values()] == [4, 6, 13]
    assert workspace.entries() == [] and workspace.uploads.all() == [cohort]


def test_an_answer_overrules_no_file_that_had_no_such_question(workspace):
    lists = {
        "a.txt": "1 2\n2 3\n1 3",
        "b.txt": "1 2\n1 3",
        "c.txt": "1 2\n2 1\n1 3",
        "d.txt": "1 2\n2 1\n1 3\n3 1",
    }
    drop = dropped(workspace, contents=lists, keep_as="separate")
    for place, option, value in ((0, "direction", "undirected"), (2, "meaning", "drives")):
        shown = preview(workspace, drop)
        drop = shown.with_answer(drop, shown.items[place], option, value)
    summaries = [entry.summary.rpartition(", ")[2] for entry in kept(workspace, drop).entries]
    assert summaries == ["undirected", "undirected", "directed (drives)", "undirected"]


def test_files_join_a_cohort_later_and_are_asked_nothing_again(workspace):
    drop = dropped(workspace, contents=scans(1, 2, 3), shared={"negative": "drop"})
    (cohort,) = kept(workspace, drop, "Rest").uploads
    kept(workspace, dropped(workspace, contents={"a.csv": NODES}))
    kept(workspace, dropped(workspace, contents=scans(4), target=cohort.key))
    assert [(upload.title, len(upload.paths)) for upload in workspace.uploads.all()] == [("Rest", 5)]
    network = workspace.network(keep_scan(workspace, cohort.key, "sub-4.csv").reference)
    assert (network.labels, network.total_weight, network.positions[1].tolist()) == (tuple("abcd"), 7, [1, 0])


def test_a_file_of_the_same_name_never_replaces_a_kept_one(workspace):
    (cohort,) = kept(
        workspace, dropped(workspace, contents=scans(1, 2, 3), shared={"negative": "drop"})
    ).uploads
    again = dropped(workspace, contents=scans(4) | {"sub-1.csv": SIGNED.format(9, 9)}, target=cohort.key)
    assert kept(workspace, again).left_out == ["sub-1.csv"]
    assert [scan.load().total_weight for scan in scans_of(workspace, cohort.key).values()] == [4, 5, 6, 7]


def test_a_name_goes_only_to_the_one_thing_that_takes_it(workspace):
    several = kept(workspace, dropped(workspace, "graph.dl", "out.konect_bip"), "Mine")
    assert [entry.name for entry in several.entries] == ["graph", "konect_bip"]
    people = {"people.csv": "subject,age\n" + "\n".join(f"s{number},30" for number in range(9))}
    both = kept(
        workspace, dropped(workspace, contents=scans(1, 2, 3) | people, shared={"negative": "drop"}), "Mine"
    )
    assert [upload.title for upload in both.uploads] == ["Mine", "people.csv"]


def test_the_answers_about_kept_files_can_be_changed_and_a_file_taken_out(workspace):
    (cohort,) = kept(
        workspace, dropped(workspace, contents=scans(1, 2, 3), shared={"negative": "drop"})
    ).uploads
    again = Drop(cohort.key).answered(cohort.names, "negative", "absolute", share=True)
    kept(workspace, again.answered(["sub-2.csv"], "use", "unused", share=False))
    assert [scan.load().total_weight for scan in scans_of(workspace, cohort.key).values()] == [5, 7]


def test_a_node_file_is_added_to_its_network_and_nothing_is_lost(workspace):
    (entry,) = kept(
        workspace, dropped(workspace, contents=scans(1), shared={"negative": "drop"}), "Mine"
    ).entries
    kept(workspace, dropped(workspace, "graph.dl"))
    (entry,) = kept(workspace, dropped(workspace, contents={"a.csv": NODES})).entries
    network = workspace.network(entry.reference)
    assert (network.name, network.labels, len(workspace.entries())) == ("Mine", tuple("abcd"), 2)
    assert network.origin.parameters["files"] == ["sub-1.csv", "a.csv"]

    kept(workspace, dropped(workspace, contents={"moved.csv": "name,x,y\na,5,5\nb,6,6\nc,7,7\nd,8,8"}))
    assert [one.name for one in workspace.entries()][:2] == ["Mine, with moved.csv", "Mine"]
    keep_derived(workspace, entry.reference, "remove_nodes", {"nodes": ["a"]})
    kept(workspace, dropped(workspace, contents={"ages.csv": "id,age\na,1\nb,2"}, target=entry.reference))
    assert workspace.entry(entry.reference) and len(workspace.entries()) == 5


def test_node_files_go_with_their_namesakes_and_other_tables_are_kept(workspace):
    files = {
        "cats-edges.csv": "from,to\n1,2\n2,1",
        "cats-nodes.csv": "id,label\n1,Tom\n2,Kit",
        "dogs_edges.csv": "from,to\n1,2\n2,1\n3,2\n2,3",
        "dogs_nodes.csv": "id,label\n1,Rex\n2,Fido\n3,Pip",
        "people.csv": "subject,age\n" + "\n".join(f"s{number},{20 + number}" for number in range(9)),
    }
    result = kept(workspace, dropped(workspace, contents={"pets.zip": zipped(files)}))
    assert [workspace.network(entry.reference).labels[0] for entry in result.entries] == ["Tom", "Rex"]
    assert [(upload.kind, upload.names) for upload in result.uploads] == [("features", ["people.csv"])]


def test_a_zip_of_subjects_folders_keeps_them_apart(workspace):
    files = {f"study/s{number}/matrix.csv": SIGNED.format(number, number) for number in (1, 2)}
    drop = dropped(workspace, contents={"a.zip": zipped(files | {"study/.DS_Store": "x"})})
    assert workspace.uploads[drop.upload].names == ["s1_matrix.csv", "s2_matrix.csv"]


def test_a_zip_keeps_to_the_quota(tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "1,2\n" * 100_000)
    with pytest.raises(UserError, match="Delete something"):
        dropped(Workspace(tmp_path, most_bytes=100_000), contents={"a.zip": content.getvalue()})


def test_an_arff_file_with_classes_is_a_table(workspace):
    columns = "".join(f"@attribute {name} numeric\n" for name in ("area", "length", "width"))
    rows = "".join(f"{size}.5,{size}.2,{size}.1,{'ab'[size % 2]}\n" for size in range(9))
    drop = dropped(workspace, contents={"rice.arff": f"{columns}@attribute class {{a,b}}\n@data\n{rows}"})
    assert states(preview(workspace, drop)) == {"rice.arff": "features"}


def test_the_page_decides_only_what_the_file_leaves_open(workspace):
    drop = dropped(workspace, "timeseries.tsv", "graph.dl", "movebank.csv")
    found = states(preview(workspace, replace(drop, wanted="eeg")))
    assert found == {"graph.dl": "network", "movebank.csv": "tracks", "timeseries.tsv": "sampling_rate"}


@pytest.mark.parametrize(
    "content", ['a,b\n"b,c\nc,d', "a,b,1\nLee, Ann,b,2\nb,c,3", "x\ny\nz", "id,t,e,n\na,1,0,0"]
)
def test_a_refused_table_has_its_controls(workspace, content):
    drop = dropped(workspace, contents={"a.csv": content}).answered(["a.csv"], "use", "network", share=True)
    (item,) = preview(workspace, drop).items
    assert item.problem and {"separator", "first_line", "header", "decimal"} <= set(item.decisions.choices)


@pytest.mark.parametrize("name", ["a.eigenscope", "a.zip"])
def test_a_project_comes_through_the_same_door_with_its_answers(workspace, tmp_path, name):
    (cohort,) = kept(
        workspace, dropped(workspace, contents=scans(1, 2, 3), shared={"negative": "drop"}), "Rest"
    ).uploads
    save_project(workspace, file := io.BytesIO())
    other = Workspace(tmp_path / "other")
    assert kept(other, dropped(other, contents={name: file.getvalue()})).messages == [
        "Opened the project: 0 networks and 3 other files."
    ]
    assert [upload.title for upload in other.uploads.all()] == ["Rest"]
    assert scans_of(other, cohort.key)["sub-3.csv"].load().total_weight == 6


@pytest.mark.parametrize("name", ["a.eigenscope", "a.zip"])
def test_a_project_that_is_used_as_a_network_says_what_it_is(workspace, name):
    save_project(workspace, file := io.BytesIO())
    drop = dropped(workspace, contents={name: file.getvalue()}).answered(
        [name], "use", "network", share=False
    )
    assert "is a saved project" in str(preview(workspace, drop).items[0].problem)


@pytest.mark.parametrize("through_a_project", [False, True])
def test_the_first_release_s_answers_go_to_their_files(workspace, tmp_path, through_a_project):
    cohort = dropped(workspace, contents=scans(1) | {"centroids.csv": NODES}, kind="scans").upload
    eeg, tracks, table = (
        dropped(workspace, "conn5.csv", kind=kind).upload for kind in ("eeg", "tracks", "features")
    )
    workspace.remember(
        **{
            "eeg answers": {digest(eeg, "conn5.csv")[:12]: {"rows": "targets"}},
            "view /compare": {"cohort": cohort, "negative": "drop", "slice": "", "transpose": "False"},
            "view /flock": {"file": tracks, "track_columns": "1,2,3,4", "frame": "7", "k": "5"},
            "view /studies": {"table": table, "sheet": "May", "header": "True"},
        }
    )
    if through_a_project:
        with (path := tmp_path / "a.eigenscope").open("wb") as file:
            save_project(workspace, file)
        open_project(workspace := Workspace(tmp_path / "other"), path)
    else:
        Workspaces(workspace.folder).prepare()
    network = scans_of(workspace, cohort)["sub-1.csv"].load()
    assert (network.labels, network.total_weight) == (tuple("abcd"), 4)
    assert [answers_of(workspace, key)["conn5.csv"] for key in (eeg, tracks, table)] == [
        {"rows": "targets"},
        {"track_columns": "1,2,3,4"},
        {"variable": "May", "header": "True"},
    ]
