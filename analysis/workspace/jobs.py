"""Every task runs here: in warm worker processes that are shared fairly, with progress and cancelling.

Nobody knows beforehand how long a task takes. One that outlasts `SHORT_SECONDS` needs one of the places for
long jobs, which are fewer than the workers. Without a place it runs on until a new job needs its worker, and
then starts again when a place is free.
"""

import atexit
import pickle
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import Any

from analysis.core.errors import UserError
from analysis.core.parallel import SPAWN
from analysis.core.threads import cores
from analysis.workspace.store import Workspace
from analysis.workspace.tasks import Action, Task
from analysis.workspace.worker import Status, work

PATIENCE_SECONDS = 0.5
SHORT_SECONDS = 3.0
GRACE_SECONDS = 1.5  # about what a new worker costs, so a cancelled task may run this long
SILENCE_SECONDS = 90  # a hidden tab asks once a minute, and a closed one never says goodbye
OUTCOME_SECONDS = 900
SPARE_WORKERS = 2
FEW_JOBS = 8

WAITING = Status("waiting", "Waiting for a worker")
CANCELLED = Status("cancelled", "Cancelled.")
TOO_LONG = Status("failed", "This took longer than the server allows one computation. Try a smaller one.")
DIED = Status(
    "failed",
    "The worker process stopped before it finished, most likely because memory ran out. "
    "Nothing that you stored is lost.",
)


@dataclass(eq=False)
class _Job:
    """`watchers` holds when each was last heard from, and `since` when the job last changed state.

    `early` is the key of its latest early result, and `told` the last that each watcher was told of.
    """

    workspace: Workspace
    task: Task[Any]
    request: bytes
    status: Status = WAITING
    since: float = field(default_factory=monotonic)
    is_long: bool = False
    watchers: dict[str, float] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)
    early: str = ""
    told: dict[str, str] = field(default_factory=dict)

    def has_news_for(self, watcher: str) -> bool:
        return self.is_over or watcher in self.withdrawn or self.early != self.told.get(watcher, "")

    @property
    def is_over(self) -> bool:
        return self.status.state not in ("waiting", "running")

    @property
    def is_wanted(self) -> bool:
        return not self.withdrawn or any(at > monotonic() - SILENCE_SECONDS for at in self.watchers.values())

    @property
    def seconds(self) -> float:
        return monotonic() - self.since

    def withdraw(self, *watchers: str) -> None:
        self.withdrawn.update(watchers)
        self.watchers = {name: at for name, at in self.watchers.items() if name not in watchers}


@dataclass(eq=False)
class _Worker:
    """`served` is the workspace of its last job, whose networks and results it may still have in memory."""

    process: BaseProcess
    connection: Connection
    is_warm: bool = False
    job: _Job | None = None
    served: Workspace | None = None


class Jobs:
    """Jobs are found by workspace and key, so nobody can see or cancel another's.

    On a shared server, `most_jobs` limits each workspace's unfinished jobs, `most_seconds` each job's time
    and `most_bytes` (on Linux) its memory. `places` is the number of long jobs that may run at once:
    by default one for each core that this process may use, from 2 to 8.
    """

    def __init__(
        self,
        scheduler: str | None = None,
        most_jobs: int | None = None,
        most_seconds: float | None = None,
        most_bytes: int | None = None,
        places: int | None = None,
    ) -> None:
        is_shared, places = most_jobs is not None, places or min(max(cores(), 2), 8)
        self.most_jobs, self.most_seconds = most_jobs, most_seconds
        self._places, self._most_workers = places, places + SPARE_WORKERS
        self._places_each = max(places // 2, 1) if is_shared else places
        self._workers_each = self._places_each + SPARE_WORKERS
        self._worker_settings = (scheduler, 1 if is_shared else None, most_bytes)
        self._workers: list[_Worker] = []
        self._jobs: dict[tuple[Workspace, str], _Job] = {}
        self._unfinished: list[_Job] = []
        self._last_served: dict[Workspace, float] = {}
        self._untidy: set[Workspace] = set()
        self._changed = threading.Condition()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return bool(self._unfinished)

    def start(
        self, workspace: Workspace, task: Task[Any], watcher: str = "", patience: float = PATIENCE_SECONDS
    ) -> str:
        """Make sure that `task` is done or under way for `watcher`, wait briefly for it, and give its key."""
        is_stored = task.is_stored(workspace)
        with self._changed:
            job = self._jobs.get((workspace, task.key))
            if job is None or job.is_over:
                if is_stored:
                    self._jobs.pop((workspace, task.key), None)
                    return task.key
                own = [job for job in self._unfinished if job.workspace == workspace and job.is_wanted]
                if self.most_jobs is not None and len(own) >= self.most_jobs:
                    raise UserError(
                        f"You have {len(own)} computations under way, which is this server's limit. "
                        "Wait for one, or cancel it."
                    )
                job = self._jobs[workspace, task.key] = _Job(workspace, task, pickle.dumps((workspace, task)))
                self._unfinished.append(job)
            job.watchers[watcher] = monotonic()
            job.withdrawn.discard(watcher)
            self.warm_up()
            self._assign()
            self._changed.wait_for(lambda: job.has_news_for(watcher), patience)
        return task.key

    def hurry(self, workspace: Workspace, tasks: Sequence[Task[Any]]) -> None:
        """Start short tasks together, and wait briefly. A failure is raised once, now or on the next call."""

        def known() -> list[_Job]:
            jobs = [job for task in tasks if (job := self._jobs.get((workspace, task.key)))]
            for failed in (job for job in jobs if job.status.state == "failed"):
                del self._jobs[workspace, failed.task.key]
                raise UserError(failed.status.message)
            return jobs

        with self._changed:
            known()
            for task in tasks:
                self.start(workspace, task, patience=0)
            self._changed.wait_for(lambda: all(job.is_over for job in known()), PATIENCE_SECONDS)

    def status(self, workspace: Workspace, key: str, watcher: str = "", patience: float = 0) -> Status:
        """How the job with this key stands for `watcher`, once there is news or after `patience` seconds."""
        with self._changed:
            if job := self._jobs.get((workspace, key)):
                # Waiting holds one of the server's threads, which a crowd can't spare.
                if len(self._unfinished) > FEW_JOBS:
                    patience /= 4
                self._changed.wait_for(lambda: job.has_news_for(watcher), patience)
                job.told[watcher] = job.early
                if watcher in job.watchers:
                    job.watchers[watcher] = monotonic()
                if watcher in job.withdrawn or not (job.is_over or job.is_wanted):
                    return replace(CANCELLED, early=job.early)
                if job.status.state != "done":
                    return replace(job.status, early=job.early)
        if key in workspace.results:
            return Status("done")
        if job:
            return Status("failed", "That result is no longer stored. Try again.")
        return Status("failed", "The server restarted before this finished. Nothing that you stored is lost.")

    def cancel(self, workspace: Workspace, key: str, watcher: str = "") -> None:
        """Withdraw `watcher` from the job with this key. The work stops when nobody is left."""
        with self._changed:
            if (job := self._jobs.get((workspace, key))) and not job.is_over:
                job.withdraw(watcher)
                self._changed.notify_all()

    def cancel_others(self, workspace: Workspace, key: str) -> None:
        """Stop all of the workspace's jobs but the one with this key, whoever is watching them."""
        with self._changed:
            for job in self._unfinished:
                if job.workspace == workspace and job.task.key != key:
                    job.withdraw(*job.watchers)

    def warm_up(self) -> None:
        """Start workers now, so that the first job does not wait for their imports."""
        with self._changed:
            if self._supervisor.ident is None:
                self._supervisor.start()
                atexit.register(self.close)

    def close(self) -> None:
        """End the workers, and whatever they are doing."""
        self._is_closed = True
        if self._supervisor.is_alive():
            self._supervisor.join()
        for worker in list(self._workers):
            self._kill(worker, CANCELLED)
            worker.process.join()

    def _supervise(self) -> None:
        """Only this thread starts, hears and ends workers."""
        tidied = monotonic()
        while not self._is_closed:
            with suppress(OSError):  # the system may have no room for another process just now
                self._add_worker()
            speaking = wait([worker.connection for worker in self._workers], 0.1)
            with self._changed:
                for worker in list(self._workers):
                    if worker.connection in speaking:
                        self._hear(worker)
                self._enforce_limits()
                self._assign()
                self._make_way()
            if monotonic() > tidied + 1:
                self._tidy()
                tidied = monotonic()

    def _add_worker(self) -> None:
        """One at a time, so that the first is warm soon."""
        idle = [worker for worker in self._workers if not worker.job]
        is_short_of_them = len(idle) < SPARE_WORKERS and len(self._workers) < self._most_workers
        if is_short_of_them and all(worker.is_warm for worker in idle):
            ours, theirs = SPAWN.Pipe()
            with theirs:
                process = SPAWN.Process(target=work, args=(theirs, *self._worker_settings))
                process.start()
            self._workers.append(_Worker(process, ours))

    def _hear(self, worker: _Worker) -> None:
        try:
            status = worker.connection.recv()
        except (EOFError, OSError):
            self._kill(worker, DIED)
            if not worker.is_warm and not self._workers:
                for job in list(self._unfinished):
                    self._settle(job, DIED)
            return
        worker.is_warm = True
        if worker.job and status.state == "running":
            worker.job.status = status
            if status.early:
                worker.job.early = status.early
                self._changed.notify_all()
        elif worker.job:
            self._settle(worker.job, status)
            worker.job = None

    def _enforce_limits(self) -> None:
        for job in [job for job in self._unfinished if job.status == WAITING and not job.is_wanted]:
            self._settle(job, CANCELLED)
        for worker, job in self._running():
            if not job.is_wanted and (job.seconds > GRACE_SECONDS or isinstance(job.task, Action)):
                self._kill(worker, CANCELLED)
            elif self.most_seconds is not None and job.seconds > self.most_seconds:
                self._kill(worker, TOO_LONG)
            elif job.seconds > SHORT_SECONDS and self._has_place(job):
                job.is_long = True

    def _assign(self) -> None:
        while idle := [worker for worker in self._workers if worker.is_warm and not worker.job]:
            allowed = (
                job
                for job in self._queue()
                if len(self._running(job.workspace)) < self._workers_each
                and (not job.is_long or self._has_place(job))
            )
            if (job := next(allowed, None)) is None:
                return
            worker = next((worker for worker in idle if worker.served == job.workspace), idle[0])
            worker.job, worker.served = job, job.workspace
            job.status, job.since = Status("running", "Working"), monotonic()
            self._last_served[job.workspace] = job.since
            with suppress(OSError):  # a dead worker is noticed when it is next heard
                worker.connection.send_bytes(job.request)

    def _make_way(self) -> None:
        """For a new job that is held up, put back the latest one that runs long without a place."""
        is_full = len(self._running()) == self._most_workers
        for waiting in (job for job in self._queue() if not job.is_long):
            own = self._running(waiting.workspace)
            in_the_way = own if len(own) >= self._workers_each else self._running() if is_full else []
            for worker, job in reversed(in_the_way):
                # An action may have changed the workspace already, so it is never started twice.
                if job.seconds > SHORT_SECONDS and not job.is_long and not isinstance(job.task, Action):
                    job.is_long = True
                    self._kill(worker, WAITING)
                    return

    def _queue(self) -> list[_Job]:
        """The waiting jobs: first those whose visitor has the fewest running, and was served longest ago."""
        busy = [job.workspace for _, job in self._running()]
        waiting = (job for job in self._unfinished if job.status == WAITING and job.is_wanted)
        return sorted(waiting, key=lambda j: (busy.count(j.workspace), self._last_served.get(j.workspace, 0)))

    def _running(self, workspace: Workspace | None = None) -> list[tuple[_Worker, _Job]]:
        """Everybody's or one workspace's, oldest first."""
        pairs = [(w, w.job) for w in self._workers if w.job and workspace in (None, w.job.workspace)]
        return sorted(pairs, key=lambda pair: pair[1].since)

    def _has_place(self, job: _Job) -> bool:
        owners = [other.workspace for _, other in self._running() if other.is_long]
        return len(owners) < self._places and owners.count(job.workspace) < self._places_each

    def _kill(self, worker: _Worker, status: Status) -> None:
        with self._changed:
            worker.process.kill()
            worker.connection.close()
            self._workers.remove(worker)
            if worker.job:
                self._settle(worker.job, status)

    def _settle(self, job: _Job, status: Status) -> None:
        job.status, job.since = status, monotonic()
        if job.is_over:
            self._unfinished.remove(job)
            self._untidy.add(job.workspace)
            self._changed.notify_all()

    def _tidy(self) -> None:
        with self._changed:
            self._jobs = {
                at: j for at, j in self._jobs.items() if not j.is_over or j.seconds < OUTCOME_SECONDS
            }
            untidy, self._untidy = self._untidy, set()
            busy = {job.workspace for job in self._unfinished}
        for workspace in untidy:
            with suppress(OSError):
                workspace.results.trim(subfolders=workspace not in busy)
