"""The Python that a page offers gives the page's result."""

import numpy as np
import pytest

from analysis import CommunityParameters, find_communities
from analysis.generators.examples import recipe
from analysis.spark.groups import GroupParameters
from analysis.spark.profiles import Sides, SparkParameters, compare_groups, study_cut
from analysis.spark.walks import release_walker, study_walk
from analysis.workspace.results import load_result
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import StoredNetwork, Task
from components.scripting import task_python

A, B, C, D = (StoredNetwork(recipe("two-cluster", seed=seed)) for seed in range(4))
WALK = SparkParameters(alpha=0.9)
BY_COMMUNITY = Sides("community", "2", communities=CommunityParameters("leiden"))


@pytest.mark.parametrize(
    ("task", "numbers"),
    [
        (Task(find_communities, A, "aligned", None, 4, None), lambda found: found.distance),
        (Task(study_cut, A, BY_COMMUNITY, WALK), lambda found: found.comparison.in_a),
        (Task(release_walker, Task(study_walk, A, WALK), "7"), lambda found: found.distance),
        (
            Task(compare_groups, [A, B], [C, D], Sides(), WALK, GroupParameters()),
            lambda found: found.test.second,
        ),
    ],
)
def test_a_tasks_script_repeats_it(tmp_path, task, numbers):
    workspace, names = Workspace(tmp_path), {}
    exec(task_python(task, workspace), names)
    np.testing.assert_array_equal(numbers(names["result"]), numbers(task.run(workspace)))


def test_a_result_is_named_after_its_network_as_it_is_called_now(tmp_path):
    workspace, task = Workspace(tmp_path), Task(study_walk, A, WALK)
    workspace.add(workspace.network(A.reference), A.reference)
    task.run(workspace)
    workspace.rename(A.reference, "Mine")
    assert load_result(workspace, task.key).title("Walk") == "Mine - Walk - alpha 0.9"
