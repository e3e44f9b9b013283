"""Selecting, recolouring and switching axes only read a result."""

import flask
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
from components.widgets.community_view import Shown


@pytest.mark.parametrize("method", ["cdi", "aligned"])
def test_no_solver_runs(tmp_path, monkeypatch, method):
    network, workspace = StoredNetwork(recipe("flock", nodes=200)), Workspace(tmp_path)
    callbacks.find_communities(network, CommunityParameters(method)).run(workspace)
    monkeypatch.setattr(axes, "lowest_of_block", lambda *_: pytest.fail("A solver ran"))
    task = callbacks.find_communities(network, CommunityParameters(method, communities=2, eigenvectors=5))
    assert task.run(workspace).communities.count == 2
    with flask.Flask("test").app_context():
        shown = Shown(load_result(workspace, task.key), Selection(network.reference, np.array([7]), 7))
        figures = [
            callbacks.draw_eigenvector_space(shown, "influence", ["1", "2", "3"], None),
            callbacks.draw_network(shown, "participation", None),
        ]
    assert [next(figure.select_traces({"name": "Path"})).customdata[0] for figure in figures] == [7, 7]
