"""Long tasks in a warm pool of worker processes, with progress and cancelling."""

import logging
import os
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pebble

from analysis.errors import UserError
from analysis.files import read_json, write_json
from analysis.parallel import SPAWN, end_with_parent, workers
from analysis.progress import listening
from analysis.workspace.cache import checked_key, forget_all
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Task

OUR_FAULT = "Something went wrong inside Eigenscope. Your work is safe, and the server's log has the details."


@dataclass(frozen=True)
class Status:
    state: Literal["waiting", "running", "done", "failed", "cancelled"]
    message: str = ""
    fraction: float | None = None


class Jobs:
    """Jobs are found by workspace and key, so nobody can see or cancel another's.

    On a shared server, `most_jobs` limits each workspace's unfinished jobs, `most_seconds` each job's time
    and `most_bytes` (on Linux) its memory.
    """

    def __init__(
        self,
        scheduler: str | None = None,
        most_jobs: int | None = None,
        most_seconds: float | None = None,
        most_bytes: int | None = None,
    ) -> None:
        self.scheduler, self.most_jobs, self.most_seconds = scheduler, most_jobs, most_seconds
        processes = min(max(os.cpu_count() or 1, 3), 8)
        self._pool = pebble.ProcessPool(
            processes, initializer=_start_worker, initargs=[most_bytes], context=SPAWN
        )
        self._futures: dict[tuple[Path, str], Future[None]] = {}
        self._lock = threading.RLock()

    def start(self, workspace: Workspace, task: Task, watcher: str = "") -> str:
        """Make sure that the task is done or under way, and give its key."""
        key = task.key
        is_known = key in workspace.results
        with self._lock:
            if is_known:
                self._futures.pop((workspace.folder, key), None)
                return key
            unfinished = self._unfinished(workspace)
            if key not in unfinished:
                if self.most_jobs is not None and len(unfinished) >= self.most_jobs:
                    raise UserError(
                        f"You have {len(unfinished)} computations under way, which is this server's limit. "
                        "Wait for one, or cancel it."
                    )
                _progress_path(workspace, key).unlink(missing_ok=True)
                shared = self.most_jobs is not None
                future = self._pool.schedule(
                    _work, (workspace, task, self.scheduler, shared), {}, self.most_seconds
                )
                self._futures[workspace.folder, key] = future
                future.add_done_callback(lambda _: self._tidy(workspace, key))
        return key

    def status(self, workspace: Workspace, key: str, watcher: str = "") -> Status:
        future = self._futures.get((workspace.folder, key))
        if future and not future.done():
            progress = read_json(_progress_path(workspace, key))
            if progress:
                return Status("running", progress["message"], progress["fraction"])
            return (
                Status("running", "Starting")
                if future.running()
                else Status("waiting", "Waiting for a worker")
            )
        if future and future.cancelled():
            return Status("cancelled", "Cancelled.")
        if future and (error := future.exception()):
            return Status("failed", explained(error))
        if key in workspace.results:
            return Status("done")
        return Status("failed", "The server restarted before this finished. Nothing that you stored is lost.")

    def cancel(self, workspace: Workspace, key: str, watcher: str = "") -> None:
        if future := self._futures.get((workspace.folder, key)):
            future.cancel()

    def cancel_others(self, workspace: Workspace, key: str) -> None:
        with self._lock:
            others = self._unfinished(workspace) - {key}
        for other in others:
            self.cancel(workspace, other)

    def warm_up(self) -> None:
        """Start the workers now, so that the first job does not wait for their imports."""
        self._pool.schedule(forget_all)

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()

    def _tidy(self, workspace: Workspace, key: str) -> None:
        _progress_path(workspace, key).unlink(missing_ok=True)
        with self._lock, suppress(FileNotFoundError):
            if not self._unfinished(workspace):
                workspace.results.trim()

    def _unfinished(self, workspace: Workspace) -> set[str]:
        return {
            key for (owner, key), job in self._futures.items() if owner == workspace.folder and not job.done()
        }


def explained(error: BaseException) -> str:
    """What to tell the user. Anything unexpected is logged."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, pebble.ProcessExpired):
        return (
            "The worker process stopped before it finished, most likely because memory ran out. "
            "Nothing that you stored is lost."
        )
    if isinstance(error, MemoryError):
        return "This needs more memory than there is for it. Nothing that you stored is lost."
    if isinstance(error, TimeoutError):
        return "This took longer than the server allows one computation. Try a smaller one."
    logging.getLogger("eigenscope").error("Unexpected error", exc_info=error)
    return (
        f"The disk refused: {error.strerror}." if isinstance(error, OSError) and error.strerror else OUR_FAULT
    )


def _start_worker(most_bytes: int | None) -> None:
    end_with_parent()
    if most_bytes and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


def _progress_path(workspace: Workspace, key: str) -> Path:
    return workspace.results.folder / f"{checked_key(key)}.progress"


def _work(workspace: Workspace, task: Task, scheduler: str | None, shared: bool) -> None:
    path = _progress_path(workspace, task.key)
    last_message, last_time = "", 0.0

    def write(message: str, fraction: float | None) -> None:
        nonlocal last_message, last_time
        if message != last_message or time.monotonic() > last_time + 0.2:
            last_message, last_time = message, time.monotonic()
            with suppress(PermissionError):  # Windows refuses while the server is reading the file
                write_json(
                    path, {"message": message, "fraction": fraction, "worker": os.getpid()}, durable=False
                )

    write("Working", None)
    try:
        with listening(write), workers(scheduler, processes=1 if shared else None):
            task.run(workspace)
    finally:
        forget_all()
