"""Many networks at once: null networks beside bctpy, and a cohort on one core and on two."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from analysis import generate, workers
from analysis.spark.nulls import NullParameters, compare_with_nulls
from benchmarks.measuring import Work, compare, measure, real_data, run_parts
from benchmarks.serving import APP

NULLS = 999
SWAPS_PER_EDGE = 5


def _ours(nodes: int, processes: int | None) -> Work:
    network = generate("knnr", nodes=nodes, k=7)

    def work() -> None:
        with workers(processes=processes):
            compare_with_nulls(network, NullParameters(counterparts=NULLS), model="rewired")

    return work


def _bctpy(nodes: int) -> Work:
    """Only the solves: π, the Fiedler vector and the walk's eigenvalues. No cut or flow is summed."""
    import bct

    adjacency, rng = generate("knnr", nodes=nodes, k=7).adjacency.toarray(), np.random.RandomState(0)

    def work() -> None:
        for _ in range(NULLS):
            null = bct.randmio_dir(adjacency, SWAPS_PER_EDGE, rng)[0]
            steps = 0.95 * null / null.sum(axis=1, keepdims=True)
            root = np.sqrt(np.linalg.solve(np.eye(nodes) - steps.T, np.ones(nodes)))
            scaled = (steps + 0.05 / nodes) * np.outer(root, 1 / root)
            np.linalg.eigh(scaled + scaled.T)
            np.linalg.eigvals(scaled)

    return work


def nulls() -> None:
    for nodes in (24, 400):
        others = {
            "bctpy and dense solves": measure(_bctpy, nodes),
            "ours in one process": measure(_ours, nodes, 1),
        }
        compare(f"{NULLS} degree-preserving nulls of {nodes} nodes", measure(_ours, nodes, None), others)


def _cohort(recordings: list[Path], cores: int) -> tuple[float, int]:
    """The whole command's wall time, and the peak of its processes' memory together."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryDirectory() as folder:
        files = [
            shutil.copy(path, Path(folder) / f"sub-{place // 2}_ses-{place % 2}.edf")
            for place, path in enumerate(recordings)
        ]
        started, peak = time.perf_counter(), 0
        command = psutil.Popen(
            [sys.executable, APP, "cohort", *files, "--cache", Path(folder) / "cache"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while command.is_running():
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (command, *command.children())))
            with suppress(psutil.TimeoutExpired):
                command.wait(0.5)
        assert not command.returncode
        return time.perf_counter() - started, peak


def cohort() -> None:
    """The 24 recordings of mental arithmetic, repeated. Holding a command to some cores needs Linux."""
    if sys.platform != "linux" or not (data := real_data()):
        return
    recordings = sorted((data / "eeg/arithmetic").glob("*.edf"))
    one, two = (min(_cohort(3 * recordings, cores) for _ in range(2)) for cores in (1, 2))
    print(f"72 recordings: {one[0]:.1f} s on one core, {two[0]:.1f} s on two, ratio {one[0] / two[0]:.2f}")
    peaks = (_cohort(recordings, 2)[1], two[1], _cohort(9 * recordings, 2)[1])
    print("Peak memory for 24, 72 and 216 recordings:", ", ".join(f"{peak / 1e9:.2f} GB" for peak in peaks))


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (nulls, cohort)})
