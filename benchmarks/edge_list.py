"""Whether an edge list loads in time and memory proportional to its rows: python -m benchmarks.edge_list"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.io import read_network
from benchmarks.measuring import peak_bytes

EDGES_PER_NODE = 10
CASES = {
    "names, same nodes": ("node ", False),
    "names, more nodes": ("node ", True),
    "numeric ids, more nodes": ("", True),
}
"""What comes before a node's number in its name, and whether the larger file has 10 times the nodes too."""
ALLOWED_GROWTH = 1.5
"""The most that the cost of one row may grow between the two sizes."""


def write_edges(path: Path, rows: int, nodes: int, prefix: str) -> int:
    """Random weighted edges. Returns how many are distinct and not loops."""
    rng = np.random.default_rng(0)
    names = np.array([f"{prefix}{node}" for node in range(nodes)], dtype=object)
    sources, targets = rng.integers(nodes, size=(2, rows))
    weights = rng.integers(1, 10**6, rows) / 1000
    table = pd.DataFrame({"source": names[sources], "target": names[targets], "weight": weights})
    table.to_csv(path, index=False)
    return len(np.unique((sources * nodes + targets)[sources != targets]))


def measure(path: Path) -> tuple[float, int, int]:
    """Processor seconds, the rise in peak memory in bytes, and the edges read."""
    before, start = peak_bytes(), time.process_time()
    network = read_network(path)
    return time.process_time() - start, peak_bytes() - before, network.edge_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rows", type=int, default=1_000_000, help="the smaller size; the larger is 10 times it"
    )
    small = parser.parse_args().rows
    proportional = True
    # Peak memory never falls, so each step has a process of its own.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.csv"
        for kind, (prefix, nodes_grow) in CASES.items():
            costs = []
            for rows in (small, 10 * small):
                nodes = (rows if nodes_grow else small) // EDGES_PER_NODE
                expected = pool.submit(write_edges, path, rows, nodes, prefix).result()
                seconds, memory, edges = pool.submit(measure, path).result()
                if edges != expected:
                    raise SystemExit(f"Read {edges:,} edges, but wrote {expected:,}.")
                size = path.stat().st_size
                print(f"{kind}, {rows:,} rows ({size / 1e6:.0f} MB): {seconds:.1f} s, {memory / 1e6:,.0f} MB")
                costs.append(np.array([seconds, memory]))
            ratios = costs[1] / costs[0]
            print(
                f"{kind}, 10 times the rows: {ratios[0]:.1f} times the time, {ratios[1]:.1f} times the memory"
            )
            proportional &= bool(ratios.max() <= 10 * ALLOWED_GROWTH)
    return 0 if proportional else 1


if __name__ == "__main__":
    sys.exit(main())
