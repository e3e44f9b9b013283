"""Work in other processes: mapped, or isolated."""

import ctypes
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
import pytest

from analysis import UserError, workers
from analysis.core.isolation import parse_isolated
from analysis.core.parallel import SPAWN, parallel_map
from analysis.core.progress import listening, report
from tests.browser.driving import until

ROOT = Path(__file__).parents[2]
HERE = Path(__file__)


def inner(item):
    report("Inner")
    return sum(parallel_map(abs, [item, -item], "Inner"))


def crash(path):
    ctypes.string_at(0)


def hang(path):
    time.sleep(300)


def isolated_name(path):
    SPAWN.current_process().daemon = True  # as in a Dask worker
    return parse_isolated(os.path.basename, path)


def test_a_quick_map_starts_no_process_and_reports_only_itself():
    reports, before = [], set(SPAWN.active_children())
    with workers(processes=2), listening(lambda *said: reports.append(said)):
        assert parallel_map(inner, range(7), "Outer", batch=2) == list(range(0, 14, 2))
        assert set(SPAWN.active_children()) <= before
    assert reports == [("Outer", share) for share in (0, 0.25, 0.5, 0.75, 1)]
    assert parallel_map(abs, [], "Nothing") == []


@pytest.mark.parametrize(
    "work",
    [
        "with workers(processes=2): parallel_map(time.sleep, [1, 300, 300, 300, 300], '')",
        "parse_isolated(hang, HERE)",
    ],
)
def test_children_end_with_a_killed_parent(work):
    parent = subprocess.Popen(
        [sys.executable, "-c", f"from tests.analysis.test_parallel import *\n{work}"], cwd=ROOT
    )
    try:
        # A worker that has started up has a second thread, which watches the parent.
        children = psutil.Process(parent.pid).children
        until(lambda: any(child.num_threads() > 1 for child in children()))
        started = children()
    finally:
        parent.kill()
        parent.wait()
    until(lambda: all(has_ended(child) for child in started))
    assert started


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_parser_that_crashes_or_hangs_gives_a_refusal_and_the_next_file_is_read(monkeypatch, capfd):
    with pytest.raises(UserError, match="crashed the reader"):
        parse_isolated(crash, HERE)
    with monkeypatch.context() as patch, pytest.raises(UserError, match="passed the limit"):
        patch.setattr("analysis.core.isolation.MOST_SECONDS", 0)
        parse_isolated(hang, HERE)
    assert parse_isolated(os.path.basename, HERE) == HERE.name
    assert capfd.readouterr().err == ""


def test_a_worker_can_isolate_a_parser_too():
    with ProcessPoolExecutor(1, SPAWN) as pool:
        assert pool.submit(isolated_name, HERE).result() == HERE.name
