"""The one executor that cohorts, null ensembles and sweeps map over."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

from analysis.errors import UserError
from analysis.progress import listening, report

Item = TypeVar("Item")
Result = TypeVar("Result")

SPAWN = multiprocessing.get_context("spawn")  # a fork can hang inside OpenBLAS
SECONDS_WORTH_NEW_PROCESSES = 2.0
MOST_PROCESSES = 61 if os.name == "nt" else 1024  # Windows can wait for no more

_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


@contextmanager
def workers(scheduler: str | None = None, processes: int | None = None) -> Iterator[None]:
    """Run every `parallel_map` in the block on local processes, or on the Dask cluster at `scheduler`."""
    with ExitStack() as stack:
        executor = None
        if scheduler:
            executor = _cluster_executor(scheduler, stack)
        elif others := min((processes or os.cpu_count() or 1) - 1, MOST_PROCESSES):  # this process works too
            executor = stack.enter_context(ProcessPoolExecutor(others, SPAWN, end_with_parent))
        stack.callback(_executor.reset, _executor.set(executor))
        yield


def end_with_parent() -> None:
    """Run in a new worker, so that it does not outlive a parent that is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], message: str, *, batch: int = 1
) -> list[Result]:
    """`function` of each item, in order, reporting progress. Outside a `workers` block it runs here.

    `function` must be importable. Use `batch` to send many quick items as one task.
    """
    pending = list(items)
    batches = [pending[start : start + batch] for start in range(0, len(pending), batch)]
    executor = _executor.get()
    is_cluster = executor is not None and not isinstance(executor, ProcessPoolExecutor)
    results: dict[int, list[Result]] = {}
    futures: dict[int, Future[list[Result]]] = {}

    def report_progress() -> None:
        elsewhere = sum(future.done() and place not in results for place, future in futures.items())
        report(message, (len(results) + elsewhere) / max(len(batches), 1))

    def hand_over() -> None:
        """The workers start from the far end, so that they and this process meet in the middle."""
        assert executor is not None
        for place in reversed(range(len(results), len(batches))):
            futures[place] = executor.submit(_run_batch, function, batches[place])

    report_progress()
    started = time.perf_counter()
    try:
        if is_cluster:
            hand_over()
        with threadpool_limits(1):
            for place, part in enumerate([] if is_cluster else batches):
                if futures and not futures[place].cancel():
                    break
                with listening(None), _unshared():
                    results[place] = [function(item) for item in part]
                report_progress()
                expected = (time.perf_counter() - started) / len(results) * (len(batches) - len(results) - 1)
                if executor and not futures and expected > SECONDS_WORTH_NEW_PROCESSES:
                    hand_over()
        waiting = {future: place for place, future in futures.items() if place not in results}
        for future in as_completed(waiting):
            results[waiting[future]] = future.result()
            report_progress()
    finally:
        for future in futures.values():
            future.cancel()
    return [result for place in range(len(batches)) for result in results[place]]


@contextmanager
def _unshared() -> Iterator[None]:
    """A map inside a mapped function stays in its process, here as in a worker."""
    token = _executor.set(None)
    try:
        yield
    finally:
        _executor.reset(token)


def _run_batch(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    # One BLAS thread a task: the cores are taken, and results don't depend on where they ran.
    with threadpool_limits(1):
        return [function(item) for item in items]


def _cluster_executor(scheduler: str, stack: ExitStack) -> Executor:
    try:
        from distributed import Client
    except ImportError:
        raise UserError('A Dask cluster needs the cluster extra: pip install ".[cluster]".') from None
    try:
        client = stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    return client.get_executor(pure=False)
