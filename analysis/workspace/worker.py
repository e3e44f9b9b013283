"""A process that runs one task at a time, and what it tells the server."""

import logging
import pickle
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Literal

from analysis.communities.methods import find_communities
from analysis.core import memory
from analysis.core.errors import UserError
from analysis.core.parallel import end_with_parent, workers
from analysis.core.progress import listening
from analysis.generators.examples import DEFAULT_EXAMPLE, build

OUR_FAULT = "Something went wrong inside Eigenscope. Your work is safe, and the server's log has the details."
KEPT_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Status:
    """How a job stands. `fraction` is the share that is finished, where that is known.

    `early` is the key of its latest early result, if it has offered one.
    """

    state: Literal["waiting", "running", "done", "failed", "cancelled"]
    message: str = ""
    fraction: float | None = None
    early: str = ""


def explained(error: BaseException) -> str:
    """What to tell the user about `error`. Anything unexpected is logged."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This needs more memory than there is for it. Nothing that you stored is lost."
    logging.getLogger("eigenscope").error("Unexpected error", exc_info=error)
    return (
        f"The disk refused: {error.strerror}." if isinstance(error, OSError) and error.strerror else OUR_FAULT
    )


def work(server: Connection, scheduler: str | None, processes: int | None, most_bytes: int | None) -> None:
    """Answer each workspace and task from `server` with statuses. A first "done" says that it is warm.

    `scheduler` and `processes` are as for `workers`. `most_bytes` limits this process's memory, on Linux.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends its workers
    end_with_parent()
    find_communities(build(DEFAULT_EXAMPLE))  # loads the libraries that most tasks need
    if most_bytes and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    with suppress(EOFError, ConnectionError):
        server.send(Status("done"))
        while True:
            while not server.poll(1):
                memory.drop_deleted()
            server.send(_run_next(server, scheduler, processes))
            memory.shrink(KEPT_BYTES)


def _run_next(server: Connection, scheduler: str | None, processes: int | None) -> Status:
    last_message, last_time = "", 0.0

    def tell(message: str, fraction: float | None) -> None:
        nonlocal last_message, last_time
        if message != last_message or time.monotonic() > last_time + 0.2:
            last_message, last_time = message, time.monotonic()
            server.send(Status("running", message, fraction))

    def announce(early: str) -> None:
        server.send(Status("running", last_message or "Working", early=early))

    request = server.recv_bytes()
    try:
        workspace, task = pickle.loads(request)
        with listening(tell), workers(scheduler, processes):
            task.run(workspace, announce)
    except Exception as error:
        return Status("failed", explained(error))
    return Status("done")
