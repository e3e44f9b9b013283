"""Work that the first release stored."""

import json
import pickle
import zipfile

import numpy as np
import pytest

from analysis.workspace.project import open_project
from analysis.workspace.selections import Selection, current_selection_key, selection_of
from analysis.workspace.store import Workspace
from analysis.workspace.visitors import Workspaces


@pytest.fixture
def released(real_data):
    if not (folder := real_data.parent / "released").is_dir():
        pytest.skip("There is no folder of released work beside the real data")
    return folder


def assert_holds(workspace, listed):
    assert len(listed) == 6 and workspace.damaged() == []
    assert [vars(entry) for entry in workspace.entries()] == sorted(listed, key=lambda entry: -entry["added"])
    for entry in listed:
        network = workspace.network(entry["reference"])
        assert (network.name, network.edge_count) == (entry["name"], entry["edges"])
        assert ":" in entry["reference"] or network.fingerprint == entry["reference"]


def test_a_released_project_opens_whole(released, tmp_path):
    path, workspace = released / "format-1.eigenscope", Workspaces(tmp_path).of("")
    open_project(workspace, path)
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("project.json"))
    assert_holds(workspace, manifest["networks"])
    key = current_selection_key(workspace)
    assert workspace.settings() == manifest["settings"] | {"selection": key}
    selection = selection_of(workspace, manifest["selection"]["network"], key)
    assert (selection.nodes.tolist(), selection.focus) == ([3], 3)


def test_a_released_workspace_opens_whole(released, tmp_path):
    with zipfile.ZipFile(released / "workspace-1.zip") as archive:
        archive.extractall(tmp_path)
    listed = [json.loads(path.read_text()) for path in tmp_path.glob("networks/*.json")]
    settings = json.loads((tmp_path / "settings.json").read_text())
    workspaces = Workspaces(tmp_path)
    workspaces.prepare()
    assert_holds(workspaces.of(""), listed)
    assert workspaces.of("").settings() == settings


def test_a_selection_stored_as_a_bare_pickle_is_kept(tmp_path):
    workspace, key = Workspace(tmp_path), "a" * 24
    workspace.remember(selection=key)
    workspace.results.folder.mkdir()
    stored = Selection("classic:karate", np.array([3, 5]))
    (workspace.results.folder / f"{key}.result").write_bytes(pickle.dumps(stored, 5))
    Workspaces(tmp_path).prepare()
    assert selection_of(workspace, "classic:karate", current_selection_key(workspace)).nodes.tolist() == [
        3,
        5,
    ]
