"""Selecting, recolouring and switching axes only read a result."""

import numpy as np
import pytest

from analysis import CommunityParameters
from analysis.generators.examples import recipe
from analysis.spectra import axes
from analysis.workspace.results import load_result
from analysis.workspace.selections import Selection
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import StoredNetwork
from components.pages.explore import callbacks
from components.scene.payload import live_payload
from components.widgets.community_view import Shown


@pytest.mark.parametrize("method", ["cdi", "aligned"])
def test_no_solver_runs(tmp_path, monkeypatch, method):
    network, workspace = StoredNetwork(recipe("flock", nodes=200)), Workspace(tmp_path)
    callbacks.find_communities(network, CommunityParameters(method)).run(workspace)
    monkeypatch.setattr(axes, "lowest_of_block", lambda *_: pytest.fail("A solver ran"))
    task = callbacks.find_communities(network, CommunityParameters(method, communities=2, eigenvectors=5))
    assert task.run(workspace).communities.count == 2
    result = load_result(workspace, task.key)
    for draw in (callbacks.draw_eigenvector_space, callbacks.draw_network):
        assert "codes/1-log" in live_payload(draw(result, ["1", "2", "3"]), "")["inline"]
    assert callbacks.path_of(Shown(result, Selection(network.reference, np.array([7]), 7)))[0] == 7
