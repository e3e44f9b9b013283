"""Eigenscope: run this to serve the dashboard, or with a command (see --help)."""

import gc
import sys


def main() -> int:
    gc.set_threshold(100_000)  # the usual 700 spends a fifth of the start-up on scanning new modules
    # Imported here, because every worker process imports this file again.
    from components.cli import run

    status = run(sys.argv[1:])
    gc.freeze()  # or Python scans every object once more as it exits
    return status


if __name__ == "__main__":
    sys.exit(main())
