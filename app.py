"""Eigenscope: run this to serve the dashboard, or with a command (see --help)."""

import sys


def main() -> int:
    # Imported here, because every worker process imports this file again.
    from components.commands import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
