"""Every benchmark, one after another: `make bench`."""

import os
import platform
import subprocess
import sys

BENCHMARKS = (
    "communities",
    "solvers",
    "browser",
    "visitors",
    "consensus",
    "flocks",
    "brain",
    "eeg",
    "nulls",
    "cohorts",
    "edge_list",
)

if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    statuses = []
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        statuses.append(subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode)
    sys.exit(any(statuses))
