import io
import os
import time

import pytest

from analysis import Network, UserError, generate
from analysis.core import memory
from analysis.core.files import replacing
from analysis.generators.examples import EXAMPLES, build, recipe
from analysis.workspace.store import Workspace
from analysis.workspace.visitors import Workspaces

KEY = "a" * 24


def test_networks_and_settings_outlast_the_process(tmp_path):
    network = generate("knnr").with_details(meaning="drives", notes=("A note.",))
    reference = Workspace(tmp_path).add(network).reference
    Workspace(tmp_path).rename(reference, " Zoë's ")
    Workspace(tmp_path).remember(shared={"network": reference})
    memory.shrink(0)
    again = Workspace(tmp_path)
    stored = again.network(again.settings()["shared"]["network"])
    assert (stored.fingerprint, stored.name, stored.notes) == (network.fingerprint, "Zoë's", ("A note.",))
    again.delete(reference)
    with pytest.raises(UserError, match="not in your workspace"):
        again.network(reference)


def test_a_recipe_rebuilds_its_network_in_an_empty_workspace(tmp_path):
    link = recipe("knnr", nodes=50, k_min=3, weight=0.2, seed=9)
    expected = generate("knnr", nodes=50, k_min=3, weight=0.2, seed=9)
    assert Workspace(tmp_path).network(link).fingerprint == expected.fingerprint
    assert all(build(example).edge_count for example in EXAMPLES)


@pytest.mark.parametrize("reference", ["../../settings", "flock:nodes=1000000000", "flock:k=x", "eval:1", ""])
def test_bad_references_are_refused(tmp_path, reference):
    with pytest.raises(UserError):
        Workspace(tmp_path).network(reference)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(OSError, match="full"), replacing(path) as file:
        file.write(b"half")
        raise OSError("The disk is full")
    assert [(found.name, found.read_bytes()) for found in tmp_path.iterdir()] == [("file", b"old")]


def test_the_cache_cap_evicts_unused_results_and_never_uploads(tmp_path):
    workspace = Workspace(tmp_path, cache_bytes=35_000)
    reference = workspace.add(generate("flock")).reference
    workspace.uploads.receive(KEY, "recording.edf", io.BytesIO(bytes(50_000)))
    workspace.uploads.finish(KEY, "eeg")
    keys = [f"{number:024x}" for number in range(6)]
    workspace.results.folder.mkdir()
    (own := workspace.results.folder / "mine.result").write_bytes(bytes(50_000))
    for key in keys:
        workspace.results.write(key, bytes(10_000))
        workspace.results.trim()
        time.sleep(0.01)
        assert keys[0] in workspace.results
        time.sleep(0.01)
    assert [key in workspace.results for key in keys] == [True, False, False, False, True, True]
    assert own.exists() and workspace.network(reference).node_count == 1200
    assert workspace.uploads[KEY].paths[0].stat().st_size == 50_000


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("../../up.csv", "up.csv"),
        ("C:\\Users\\x.trk.gz", "x.trk.gz"),
        ("..", "file"),
        ("NUL.txt", "_NUL.txt"),
        ("данные.csv", "данные.csv"),
    ],
)
def test_an_uploaded_name_never_leaves_its_folder(tmp_path, name, stored):
    Workspace(tmp_path).uploads.receive(KEY, name, io.BytesIO(b"1"))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [
        tmp_path / "uploads" / KEY / "files" / stored
    ]


def test_a_visitor_past_the_disk_limit_keeps_what_they_had(tmp_path):
    workspace = Workspace(tmp_path, most_bytes=100_000)
    workspace.add(Network.from_edges([0], [1]))
    with pytest.raises(UserError, match="Delete something first"):
        workspace.add(generate("flock"))
    assert len(workspace.entries()) == 1


def test_only_old_unfinished_files_are_cleared(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.add(generate("knnr"))
    for key in (KEY, "b" * 24):
        workspace.uploads.receive(key, "file.csv", io.BytesIO(b"1"))
    workspace.uploads.finish(KEY, "eeg")
    (tmp_path / "networks/tmpold.unfinished").touch()
    for path in tmp_path.rglob("*"):
        os.utime(path, (0, 0))
    (tmp_path / "networks/tmpnew.unfinished").touch()
    Workspaces(tmp_path).prepare()
    assert [path.name for path in tmp_path.rglob("*.unfinished")] == ["tmpnew.unfinished"]
    assert [path.name for path in (tmp_path / "uploads").iterdir()] == [KEY]
    assert len(workspace.entries()) == 1


def test_a_newer_workspace_is_refused(tmp_path):
    (tmp_path / "workspace.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="newer Eigenscope"):
        Workspaces(tmp_path).prepare()
