"""The one executor that cohorts, null ensembles and sweeps map over."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

from analysis.errors import UserError
from analysis.progress import listening, report

Item = TypeVar("Item")
Result = TypeVar("Result")

SPAWN = multiprocessing.get_context("spawn")  # a fork can hang inside OpenBLAS
SECONDS_WORTH_NEW_PROCESSES = 3.0

_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


@contextmanager
def workers(scheduler: str | None = None, processes: int | None = None) -> Iterator[None]:
    """Run every `parallel_map` in the block on local processes, or on the Dask cluster at `scheduler`."""
    with ExitStack() as stack:
        if scheduler:
            executor = _cluster_executor(scheduler, stack)
        else:
            executor = stack.enter_context(ProcessPoolExecutor(processes, SPAWN, end_with_parent))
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
    executor = _executor.get()
    results: list[Result] = []
    report(message, 0.0)
    if executor is None or isinstance(executor, ProcessPoolExecutor):
        # Begin here, and hand over once the rest promises to take longer than starting processes does.
        started = time.perf_counter()
        with threadpool_limits(1):
            for item in pending:
                with listening(None), _unshared():
                    results.append(function(item))
                report(message, len(results) / len(pending))
                left = len(pending) - len(results)
                expected = (time.perf_counter() - started) / len(results) * left
                if executor and left > batch and expected > SECONDS_WORTH_NEW_PROCESSES:
                    break
    if executor is None:
        return results
    starts = range(len(results), len(pending), batch)
    futures = [executor.submit(_run_batch, function, pending[start : start + batch]) for start in starts]
    try:
        finished = len(results)
        for future in as_completed(futures):
            finished += len(future.result())
            report(message, finished / len(pending))
    finally:
        for future in futures:
            future.cancel()
    return results + [result for future in futures for result in future.result()]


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
