"""Selecting, recolouring and switching axes only read a result."""

import flask
import numpy as np
import pytest

from analysis.generators.examples import recipe
from analysis.spectra import axes
from analysis.workspace.selections import Selection, select
from analysis.workspace.store import Workspace
from components.pages.explore import drawing


def test_no_solver_runs(tmp_path, monkeypatch):
    reference = recipe("flock", nodes=200)
    with flask.Flask("test").app_context():
        flask.g.workspace = workspace = Workspace(tmp_path)
        task, facts = drawing.find_communities(
            reference, {"method": "auto", "matrix": None, "eigenvectors": 3}
        )
        task.run(workspace)
        assert (
            drawing.find_communities(reference, {"method": "auto", "matrix": None, "eigenvectors": 5})[0].key
            == task.key
        )
        monkeypatch.setattr(axes, "lowest_of_block", lambda *_: pytest.fail("A solver ran"))
        done, selection = facts | {"key": task.key}, select(workspace, Selection(reference, np.array([7]), 7))
        figures = [
            drawing.draw_eigenvector_space(done, selection, "influence", ["1", "2", "3"], None),
            drawing.draw_network(done, selection, "distance", None),
        ]
        assert [next(figure.select_traces({"name": "Path"})).customdata[0] for figure in figures] == [7, 7]
        assert drawing.list_nodes(done, selection).index[0] == 7
