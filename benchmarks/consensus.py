"""The certified optimum: its gap on flocks, its speed against a general optimiser, and its reach.

Run all parts with `python -m benchmarks.consensus`, or name some of: gaps, yardstick, large.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from analysis import allocate, generate
from analysis.core.parallel import SPAWN
from analysis.spectra.laplacians import laplacian
from benchmarks.measuring import peak_bytes


def gaps() -> None:
    found = {
        (k, seed): allocate(generate("flock", k=k, seed=seed)) for k, seed in product(range(3, 51), range(10))
    }
    (k, seed), worst = max(found.items(), key=lambda item: item[1].gap or 0)
    seconds = [allocation.seconds for allocation in found.values()]
    print(
        f"{len(found)} flocks of 1,200 birds, k = 3 to 50: largest gap {worst.gap:.1e} (k "
        f"= {k}, seed {seed}); "
        f"median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s"
    )


def yardstick(size: int = 200) -> None:
    """SLSQP with finite differences on dense eigenvalues, from equal shares. Times are CPU seconds."""
    network = generate("knnr", nodes=size)
    matrix = laplacian(network.following).toarray()
    started = time.process_time()
    ours = allocate(network)
    between = time.process_time()
    general = minimize(
        lambda shares: -size * np.linalg.eigvals(matrix + np.diag(shares)).real.min(),
        np.full(size, 1 / size),
        method="SLSQP",
        bounds=[(0, 1)] * size,
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
    )
    quick, slow = between - started, time.process_time() - between
    shares = general.x.clip(0) / general.x.clip(0).sum()
    rate = np.linalg.eigvals(matrix + np.diag(shares)).real.min()
    print(
        f"n = {size}: optimal {quick:.3f} s, rate {ours.rate:.9f}; "
        f"SLSQP {slow:.0f} s in {general.nit} steps, rate {rate:.9f} ({rate / ours.rate - 1:+.0e}); "
        f"{slow / quick:,.0f} times faster"
    )


def large() -> None:
    with ProcessPoolExecutor(1, SPAWN) as fresh:  # so that the peak memory is this part's own
        print(fresh.submit(_large_flock, 50_000).result())


def _large_flock(birds: int) -> str:
    network = generate("flock", nodes=birds)
    with threadpool_limits(1):
        started = time.process_time()
        found = allocate(network)
        seconds = time.process_time() - started
    peak = peak_bytes()
    return f"{birds:,} birds: {seconds:.0f} s, {peak / 1e9:.2f} GB, gap {found.gap:.1e}"


def main() -> None:
    with threadpool_limits(1):
        for part in (gaps, yardstick, large):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()


if __name__ == "__main__":
    main()
