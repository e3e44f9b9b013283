"""A class of 30 exploring 1,200-bird flocks at once on one server, over loopback."""

import io
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from analysis import cdi, generate
from analysis.io import native
from benchmarks.dash_client import DashClient
from benchmarks.serving import Server

VISITORS = 30
STEPS = (3, 4, 5, 6, 2, 3)
VIEWS = ("explore-space-scene.data", "explore-positions-scene.data")


def main() -> None:
    flocks = [
        generate("flock", seed=seed).with_details(name=f"visitor-{seed}-flock") for seed in range(VISITORS)
    ]
    expected = [{count: cdi(flock, count).leader_labels[0] for count in set(STEPS)} for flock in flocks]
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), "--host", "127.0.0.1")

        def visit(number: int) -> list[float]:
            client, stored = DashClient(server.url), io.BytesIO()
            native.save(flocks[number], stored)
            reference = client.import_network(f"{flocks[number].name}.npz", stored.getvalue())
            waits = []
            for count in STEPS:
                started = time.perf_counter()
                shown = {
                    "explore-survey-done.data": client.explore(reference, count),
                    "explore-colour.value": "community",
                    "explore-axes.value": [],
                }
                assert all(client.value(view, shown)["scene"] for view in VIEWS)
                summary = str(client.value("explore-finding.children", shown))
                waits.append(time.perf_counter() - started)
                assert f" {expected[number][count]} leads" in summary, "A visitor got a wrong result"
            library = str(client.page("/networks"))
            assert [flock.name for flock in flocks if flock.name in library] == [flocks[number].name]
            neighbour = flocks[number - 1].fingerprint
            assert "not in your workspace" in client.explore(neighbour)["refusal"], (
                "A visitor saw another's data"
            )
            return waits

        try:
            with ThreadPoolExecutor(VISITORS) as pool:
                waits = np.concatenate(list(pool.map(visit, range(VISITORS))))
            process = psutil.Process(server.process.pid)
            memory = sum(part.memory_info().rss for part in (process, *process.children()))
            assert "Traceback" not in server.log, server.log
        finally:
            server.stop()
    print(
        f"{VISITORS} visitors, {waits.size} redraws with no pause between them: no error, and nobody saw "
        f"another's data. Median wait {np.median(waits):.1f} s, longest {waits.max():.1f} s; server "
        f"{memory / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    main()
