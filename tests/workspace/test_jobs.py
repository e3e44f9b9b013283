import time

import pytest

from analysis import UserError, cdi, generate
from analysis.generators.examples import recipe
from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import StoredNetwork, Task
from tests.browser.driving import until


@pytest.fixture(scope="module")
def jobs():
    pool = Jobs(most_jobs=2)
    yield pool
    pool.close()


def outcome(jobs, workspace, key):
    until(lambda: jobs.status(workspace, key).state not in ("waiting", "running"))
    return jobs.status(workspace, key)


def test_a_worker_computes_a_result_that_is_then_reused(jobs, tmp_path):
    workspace, task = Workspace(tmp_path), Task(cdi, StoredNetwork(recipe("knnr")), 2)
    key = jobs.start(workspace, task)
    assert outcome(jobs, workspace, key).state == "done"
    assert workspace.results[key].as_sets() == cdi(generate("knnr"), 2).as_sets()
    assert jobs.status(workspace, jobs.start(workspace, task)).state == "done"
    assert Task(cdi, StoredNetwork(recipe("knnr")), 3).key != key


def test_refusals_reach_the_user_and_faults_only_the_log(jobs, tmp_path, caplog):
    workspace = Workspace(tmp_path)
    refused = jobs.start(workspace, Task(cdi, StoredNetwork(recipe("knnr")), 99))
    broken = jobs.start(workspace, Task(int, "secret"))
    assert "at most 20" in outcome(jobs, workspace, refused).message
    assert "secret" not in outcome(jobs, workspace, broken).message
    assert "secret" in caplog.text


def test_jobs_are_limited_and_cancelled_by_their_owner_alone(jobs, tmp_path):
    mine, theirs = Workspace(tmp_path / "mine"), Workspace(tmp_path / "theirs")
    first, second = (jobs.start(mine, Task(time.sleep, seconds)) for seconds in (300, 301))
    with pytest.raises(UserError, match="2 computations under way"):
        jobs.start(mine, Task(time.sleep, 302))
    assert outcome(jobs, theirs, jobs.start(theirs, Task(abs, -1))).state == "done"
    jobs.cancel(theirs, first)
    jobs.cancel_others(theirs, "")
    assert jobs.status(mine, first).state in ("waiting", "running")
    jobs.cancel(mine, first)
    jobs.cancel_others(mine, first)
    assert [jobs.status(mine, key).state for key in (first, second)] == ["cancelled"] * 2


def test_a_job_from_before_a_restart_says_so(jobs, tmp_path):
    assert "restarted" in jobs.status(Workspace(tmp_path), "a" * 24).message
