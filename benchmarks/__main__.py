"""Every benchmark of speed and memory, one after another: `make bench`. Error rates have their own."""

import os
import platform
import subprocess
import sys

BENCHMARKS = (
    "solvers",
    "hard",
    "ensembles",
    "consensus",
    "brain",
    "cohorts speed",
    "edge_list",
    "flocks simulation playing delays",
    "pictures",
    "waits",
    "browser",
    "visitors",
)

if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    statuses = []
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        statuses.append(subprocess.run([sys.executable, "-m", *f"benchmarks.{name}".split()]).returncode)
    sys.exit(any(statuses))
