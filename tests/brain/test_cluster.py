"""The one executor, on local processes and on a real Dask cluster on loopback."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from analysis import Network, UserError, generate, workers, write_network
from analysis.core.parallel import parallel_map
from analysis.spark.nulls import NullParameters, compare_with_nulls
from analysis.workspace.store import Workspace
from benchmarks.dash_client import DashClient
from benchmarks.serving import Server
from tests.browser.driving import until
from tests.commands import command_json

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of `dask scheduler` and two `dask worker`s."""
    folder = tmp_path_factory.mktemp("dask")
    contact = folder / "scheduler.json"
    shared = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        contact,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    processes = []

    def start(role=worker):
        with (folder / "log").open("a") as log:
            command = [sys.executable, "-m", "dask", *role, *shared]
            processes.append(subprocess.Popen(command, env=environment, stderr=log, cwd=folder))

    for role in (["scheduler", "--port", "0"], worker, worker):
        start(role)
    try:
        until(lambda: contact.exists() and contact.read_text().endswith("}"), (folder / "log").read_text)
        with distributed.Client(json.loads(contact.read_text())["address"], set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            client.start_worker = start
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def tasks_done(cluster):
    return list(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())


@contextmanager
def losing_a_worker(cluster):
    """One of the two is killed as it begins its second task, and is replaced afterwards."""

    def doom(dask_worker):
        before = dask_worker.state.executed_count

        def transition(key, start, finish, **_):
            if finish == "executing" and dask_worker.state.executed_count > before:
                psutil.Process().kill()

        dask_worker.plugins["doom"] = SimpleNamespace(transition=transition)

    victim = min(cluster.nthreads())
    cluster.run(doom, workers=[victim])
    yield
    assert victim not in cluster.nthreads()
    cluster.start_worker()
    cluster.wait_for_workers(2, timeout=120)


def test_a_cohort_gives_identical_results_on_a_cluster(cluster, tmp_path):
    files = []
    for scan, flag in ((1, "--first"), (2, "--second")):
        files.append(flag)
        for subject in (1, 2, 3):
            brain = generate("brain", nodes=2_000, streamlines=2_000, subject=subject, scan=scan)
            files += write_network(brain, tmp_path / f"sub-{subject}_ses-{scan}.npz")
    before = tasks_done(cluster)
    there = command_json(
        "identify", *files, "--cache", tmp_path / "a", "--scheduler", cluster.scheduler.address
    )
    done = np.subtract(tasks_done(cluster), before)
    assert done.sum() == 6 + 3 and done.min() > 0
    assert there == command_json("identify", *files, "--cache", tmp_path / "b")


def test_a_null_ensemble_is_identical_here_on_processes_and_on_a_cluster(cluster, monkeypatch):
    network = generate("two-cluster")
    here = compare_with_nulls(network, NullParameters())
    monkeypatch.setattr("analysis.core.parallel.SECONDS_WORTH_NEW_PROCESSES", 0)
    for place in ({"processes": 2}, {"scheduler": cluster.scheduler.address}):
        with workers(**place):
            np.testing.assert_equal(compare_with_nulls(network, NullParameters()).nulls, here.nulls)


def test_a_sweep_writes_identical_tables_on_a_cluster(cluster, tmp_path):
    before = sum(tasks_done(cluster))
    for name, place in (("here", []), ("there", ["--scheduler", cluster.scheduler.address])):
        command_json("reproduce", "spark-fig-4", "--quick", "--out", tmp_path / name, *place)
    here, there = (
        {p.name: p.read_text() for p in (tmp_path / name).glob("*.csv")} for name in ("here", "there")
    )
    assert here and here == there and sum(tasks_done(cluster)) > before


def test_a_refusal_on_a_worker_arrives_as_a_refusal(cluster):
    with workers(cluster.scheduler.address), pytest.raises(UserError, match="must be square"):
        parallel_map(Network.from_matrix, [np.ones((2, 2)), np.ones((2, 3))], "Checking")


def test_a_cohorts_tests_are_identical_on_a_cluster(cluster, tmp_path):
    files = [tmp_path / f"sub-{subject}_ses-{scan}.npz" for subject in range(3) for scan in (1, 2)]
    for seed, path in enumerate(files):
        write_network(generate("two-cluster", seed=seed), path)
    before = sum(tasks_done(cluster))
    there = command_json(
        "cohort", *files, "--cache", tmp_path / "a", "--scheduler", cluster.scheduler.address
    )
    assert sum(tasks_done(cluster)) - before == 2 * len(files)
    assert there["tests"] == command_json("cohort", *files, "--cache", tmp_path / "b")["tests"]
    with losing_a_worker(cluster):
        again = command_json(
            "cohort", *files, "--cache", tmp_path / "c", "--scheduler", cluster.scheduler.address
        )
    assert again == there


def test_a_served_pages_nulls_are_identical_on_a_cluster(cluster, tmp_path):
    server = Server(tmp_path, "--scheduler", cluster.scheduler.address)

    def check(seed):
        chosen = {"spark-network.value": "classic:karate", "spark-nulls.value": 40, "spark-seed.value": seed}
        [there] = workspace.results[client.job("spark-comparison", client.controls("/spark") | chosen)]
        for model in ("random", "rewired"):
            parameters = NullParameters(counterparts=40, seed=seed)
            here = compare_with_nulls(workspace.network("classic:karate"), parameters, model=model)
            np.testing.assert_equal(there.nulls[model].nulls, here.nulls)

    try:
        client, workspace, before = DashClient(server.url), Workspace(tmp_path), tasks_done(cluster)
        check(1)
        assert np.subtract(tasks_done(cluster), before).sum() == 16
        with losing_a_worker(cluster):
            check(2)
    finally:
        server.stop()
