import os
import time
from dataclasses import replace

import psutil
import pytest

from analysis import UserError, cdi, generate
from analysis.generators.examples import recipe
from analysis.workspace import jobs as scheduling
from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Action, StoredNetwork, Task, task_of
from analysis.workspace.visitors import Workspaces
from tests.browser.driving import until
from tests.workspace.work import early_then_held, held_until, same_object_as_last_time


@pytest.fixture(scope="module")
def pool():
    shared = Jobs(most_jobs=6, places=2)
    yield shared
    shared.close()


@pytest.fixture
def jobs(pool, tmp_path):
    yield pool
    (tmp_path / "go").touch()


@pytest.fixture
def held(tmp_path):
    """Makes tasks that run until the file "go" exists."""
    return lambda name, kind=Task: kind(held_until, tmp_path / "go", name)


def outcome(jobs, workspace, key, watcher=""):
    until(lambda: jobs.status(workspace, key, watcher).state not in ("waiting", "running"))
    return jobs.status(workspace, key, watcher)


def result(jobs, workspace, task):
    assert outcome(jobs, workspace, jobs.start(workspace, task)).state == "done"
    return workspace.results[task.key]


def worker_of(jobs, workspace, key, watcher=""):
    until(lambda: jobs.status(workspace, key, watcher).message.isdigit())
    return psutil.Process(int(jobs.status(workspace, key, watcher).message))


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_a_worker_computes_a_result_that_is_then_reused(jobs, tmp_path):
    workspace, task = Workspace(tmp_path), Task(cdi, StoredNetwork(recipe("knnr")), 2)
    assert result(jobs, workspace, task).as_sets() == cdi(generate("knnr"), 2).as_sets()
    assert task_of(workspace, task.key).sources == [recipe("knnr")]
    assert result(jobs, workspace, Task(time.time_ns)) == result(jobs, workspace, Task(time.time_ns))


def test_a_small_task_is_done_when_start_returns_and_ran_elsewhere(jobs, tmp_path):
    workspace = Workspace(tmp_path)
    key = jobs.start(workspace, Task(os.getpid), patience=120)
    assert jobs.status(workspace, key).state == "done" and workspace.results[key] != os.getpid()


def test_an_early_result_outlasts_a_cancel_and_never_stands_for_the_whole(jobs, tmp_path):
    workspace, task = Workspace(tmp_path), Task(early_then_held, tmp_path / "go")
    jobs.start(workspace, task)
    early = until(lambda: jobs.status(workspace, task.key).early)
    assert workspace.results[early] == "early" and not task.is_stored(workspace)
    jobs.cancel(workspace, task.key)
    assert jobs.status(workspace, task.key) == replace(scheduling.CANCELLED, early=early)
    (tmp_path / "go").touch()
    assert result(jobs, workspace, task) == "whole" and not jobs.status(workspace, task.key).early


def test_a_workspace_reads_the_examples_results_and_writes_its_own(jobs, tmp_path):
    places = Workspaces(tmp_path, shared=True)
    visitor, example, own = places.of("a"), Task(time.time_ns), Task(time.monotonic_ns)
    assert result(jobs, places.examples, example) == result(jobs, visitor, example)
    result(jobs, visitor, own)
    assert not own.is_stored(places.examples) and not own.is_stored(places.of("b"))


def test_an_action_runs_every_time(jobs, tmp_path):
    workspace, action = Workspace(tmp_path), Action(time.time_ns)
    assert len({result(jobs, workspace, one) for one in (action, action, Action(time.time_ns))}) == 3


def test_a_worker_keeps_the_results_that_tasks_build_on(jobs, tmp_path):
    workspace, base = Workspace(tmp_path), Task(list, range(5))
    result(jobs, workspace, base)
    assert any(result(jobs, workspace, Action(same_object_as_last_time, base)) for _ in range(5))


def test_a_damaged_result_is_computed_again(jobs, tmp_path):
    workspace, task = Workspace(tmp_path), Task(str.upper, "words")
    result(jobs, workspace, task)
    path = workspace.results.folder / f"{task.key}.result"
    path.write_bytes(path.read_bytes().replace(b"WORDS", b"WORMS"))
    assert jobs.status(workspace, task.key).state == "failed"
    assert result(jobs, workspace, task) == "WORDS"


def test_refusals_reach_the_user_and_faults_only_the_log(tmp_path, capfd):
    jobs, workspace = Jobs(), Workspace(tmp_path)
    refused = jobs.start(workspace, Task(cdi, StoredNetwork(recipe("knnr")), 99))
    broken = jobs.start(workspace, Task(int, "secret"))
    assert "at most 20" in outcome(jobs, workspace, refused).message
    assert "secret" not in outcome(jobs, workspace, broken).message
    jobs.close()
    assert "secret" in capfd.readouterr().err


def test_one_visitor_leaves_room_for_others_and_for_their_own_short_tasks(jobs, held, tmp_path):
    mine, theirs = Workspace(tmp_path / "mine"), Workspace(tmp_path / "theirs")
    keys = [jobs.start(mine, held(number)) for number in range(5)]
    assert result(jobs, theirs, Task(abs, -1)) == 1
    assert sum(jobs.status(mine, key).state == "running" for key in keys) < 4
    assert result(jobs, mine, Task(abs, -2)) == 2
    keys.append(jobs.start(mine, held(5)))
    with pytest.raises(UserError, match="6 computations under way"):
        jobs.start(mine, held(6))
    (tmp_path / "go").touch()
    assert [outcome(jobs, mine, key).state for key in keys] == ["done"] * 6


def test_a_short_task_gets_past_many_visitors_long_ones(jobs, held, tmp_path):
    busy = [Workspace(tmp_path / str(number)) for number in range(4)]
    for workspace in busy:
        worker_of(jobs, workspace, jobs.start(workspace, held(0)))
    assert result(jobs, Workspace(tmp_path / "late"), Task(abs, -1)) == 1
    assert [jobs.status(workspace, held(0).key).state for workspace in busy[:2]] == ["running"] * 2
    (tmp_path / "go").touch()
    assert {outcome(jobs, workspace, held(0).key).state for workspace in busy} == {"done"}


def test_work_stops_only_when_its_last_watcher_withdraws(jobs, held, tmp_path):
    workspace = Workspace(tmp_path)
    key, _ = (jobs.start(workspace, held(0), tab) for tab in "ab")
    worker = worker_of(jobs, workspace, key, "a")
    jobs.cancel(workspace, key, "a")
    jobs.cancel(Workspace(tmp_path / "theirs"), key, "b")
    jobs.cancel_others(Workspace(tmp_path / "theirs"), "")
    assert [jobs.status(workspace, key, tab).state for tab in "ab"] == ["cancelled", "running"]
    jobs.start(workspace, held(0), "a")
    jobs.cancel(workspace, key, "b")
    assert worker_of(jobs, workspace, key, "a") == worker
    jobs.cancel(workspace, key, "a")
    until(lambda: has_ended(worker))
    assert [jobs.status(workspace, key, tab).state for tab in "ab"] == ["cancelled"] * 2


def test_a_closed_tab_does_not_keep_cancelled_work_alive(jobs, held, tmp_path, monkeypatch):
    workspace = Workspace(tmp_path)
    key, _ = (jobs.start(workspace, held(0), tab) for tab in ("closed", "open"))
    monkeypatch.setattr(scheduling, "SILENCE_SECONDS", 0)
    worker = worker_of(jobs, workspace, key, "open")
    jobs.cancel(workspace, key, "open")
    until(lambda: has_ended(worker))
    assert jobs.status(workspace, key, "closed").state == "cancelled"


def test_cancelling_the_others_spares_one(jobs, held, tmp_path):
    workspace = Workspace(tmp_path)
    keys = [jobs.start(workspace, held(number), "tab") for number in range(2)]
    jobs.cancel_others(workspace, keys[0])
    (tmp_path / "go").touch()
    assert [outcome(jobs, workspace, key, "tab").state for key in keys] == ["done", "cancelled"]


def test_a_killed_worker_fails_only_its_own_job(jobs, held, tmp_path):
    workspace = Workspace(tmp_path)
    killed, spared = (jobs.start(workspace, held(number, Action)) for number in range(2))
    worker_of(jobs, workspace, killed).kill()
    assert "worker process stopped" in outcome(jobs, workspace, killed).message
    (tmp_path / "go").touch()
    assert outcome(jobs, workspace, spared).state == "done"


def test_time_and_memory_are_limited(held, tmp_path):
    jobs, workspace = Jobs(most_jobs=2, most_seconds=2, most_bytes=2**31), Workspace(tmp_path)
    if psutil.LINUX:
        assert "more memory" in outcome(jobs, workspace, jobs.start(workspace, Task(bytes, 2**32))).message
    assert "took longer" in outcome(jobs, workspace, jobs.start(workspace, held(0))).message
    jobs.close()


def test_a_task_that_cannot_travel_does_not_stop_the_others(jobs, tmp_path):
    with pytest.raises(TypeError, match="pickle"):
        jobs.start(Workspace(tmp_path), Action(list, (number for number in range(3))))
    assert result(jobs, Workspace(tmp_path), Task(abs, -1)) == 1


def test_a_job_from_before_a_restart_says_so(jobs, tmp_path):
    assert "restarted" in jobs.status(Workspace(tmp_path), "a" * 24).message
