"""Derived networks are kept work."""

import pytest

import analysis
from analysis.core.network import Origin
from analysis.derivation.history import DERIVED, history_of
from analysis.generators.examples import build, recipe
from analysis.workspace.derived import keep_derived, steps_from_original
from analysis.workspace.imports import KeptAgain
from analysis.workspace.project import open_project, save_project
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import StoredNetwork, Task
from components.scripting import task_python
from components.server.report import page_report

CLUB = "classic:karate"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def without(workspace, reference, *nodes, name=""):
    return keep_derived(workspace, reference, "remove_nodes", {"nodes": nodes}, None, name)


def originals(workspace, entry):
    return [step.reference for step in steps_from_original(workspace, workspace.network(entry.reference))]


def test_it_outlives_its_originals_also_in_a_project(workspace, tmp_path):
    club = workspace.add(build(CLUB))
    first = without(workspace, club.reference, "1")
    second = without(workspace, first.reference, "34", name=" Mine ")
    assert second.name == "Mine" and second.summary.endswith("from “Karate club, without 1”: without 34.")
    assert originals(workspace, second) == [first.reference]
    workspace.delete(first.reference)
    assert originals(workspace, second) == [club.reference, first.reference]
    workspace.delete(club.reference)

    with (path := tmp_path / "work.eigenscope").open("wb") as file:
        save_project(workspace, file)
    open_project(other := Workspace(tmp_path / "other"), path)
    assert other.entries() == [second] and originals(other, second) == []
    assert other.network(second.reference).origin == workspace.network(second.reference).origin


def test_making_it_again_changes_nothing(workspace):
    both, one = without(workspace, CLUB, "1", "34", name="First"), without(workspace, CLUB, "1")
    again = without(workspace, one.reference, "34", name="Second")
    assert isinstance(again, KeptAgain) and again.name == "First"
    assert workspace.entries() == [one, both] and originals(workspace, both) == [CLUB]


def test_default_names_differ(workspace):
    first, second = (without(workspace, CLUB, "1", "2", "3", last).name for last in "45")
    assert second == f"{first} (2)"


def test_the_script_and_the_report_give_every_step(workspace):
    start = recipe("two-cluster")
    network = analysis.open_community(workspace.network(start), 1, analysis.CommunityParameters("leiden", 2))
    network = analysis.filter_nodes(analysis.remove_nodes(network, network.labels[:2]), "influence", low=0.02)
    task, names = Task(analysis.find_communities, StoredNetwork(workspace.add(network).reference)), {}
    exec(task_python(task, workspace), names)
    assert names["network"].fingerprint == network.fingerprint

    task.run(workspace)
    empty = {name: [] for name in ("notes", "left_out", "cards", "code")}
    report = page_report(workspace, {"results": [task.key], "address": "/", "title": "Explore", **empty})
    assert report.count("<li>Derived from") == 3 and "<dd>two-cluster</dd>" in report


def test_a_record_that_makes_no_sense_is_no_history(workspace):
    odd = build(CLUB).with_details(origin=Origin(DERIVED, {"steps": [{"operation": "print"}]}))
    assert history_of(odd).steps == () and workspace.add(odd).summary == odd.summary()
