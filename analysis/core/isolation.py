"""Running a parser that a damaged file can crash, hang or swell, in a process that can be lost."""

import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from analysis.core import limits
from analysis.core.errors import UserError
from analysis.core.parallel import end_with_parent

Result = TypeVar("Result")
MOST_SECONDS = 600
SPARE_BYTES = 2**28
BYTES_A_FILE_BYTE = 4_000
"""Deflate packs at most about 1,000 to 1, and a parser holds a few copies."""


def parse_isolated(parser: Callable[[Path], Result], path: Path) -> Result:
    """`parser` must be importable. Its process is kept for two seconds, for the next file."""
    import loky
    import psutil

    # Dask's workers are daemons, which may have no children lest those outlive them. This one doesn't.
    multiprocessing.current_process().daemon = False
    # Unlike the standard library's, loky's processes don't run the user's script again.
    pool = loky.get_reusable_executor(
        1, timeout=2, initializer=end_with_parent, env={"PYTHONFAULTHANDLER": ""}
    )
    worker = psutil.Process(pool.submit(os.getpid).result())
    allowed = SPARE_BYTES + min(BYTES_A_FILE_BYTE * path.stat().st_size, limits.MAX_UNPACKED_BYTES)
    ceiling, deadline = worker.memory_info().rss + allowed, time.monotonic() + MOST_SECONDS
    future = pool.submit(parser, path.absolute())
    try:
        with suppress(psutil.NoSuchProcess):
            while not wait([future], 0.02).done:
                if worker.memory_info().rss > ceiling or time.monotonic() > deadline:
                    raise UserError(
                        f"{path.name} is damaged or too large: reading it passed the limit of "
                        f"{allowed / 2**20:,.0f} MiB of memory or {MOST_SECONDS} seconds."
                    )
        return future.result()
    except BrokenExecutor:
        raise UserError(f"{path.name} is damaged: it crashed the reader.") from None
    finally:
        if not future.done():
            pool.shutdown(kill_workers=True)
