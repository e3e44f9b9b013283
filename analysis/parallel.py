"""The one executor that cohorts, null ensembles and sweeps map over."""

import multiprocessing
import os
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

_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)


@contextmanager
def workers(scheduler: str | None = None, processes: int | None = None) -> Iterator[None]:
    """Run every `parallel_map` in the block on local processes, or on the Dask cluster at `scheduler`."""
    with ExitStack() as stack:
        if scheduler:
            executor = _cluster_executor(scheduler, stack)
        else:
            spawn = multiprocessing.get_context("spawn")  # a fork can hang inside OpenBLAS
            executor = stack.enter_context(ProcessPoolExecutor(processes or os.cpu_count(), spawn))
        stack.callback(_executor.reset, _executor.set(executor))
        yield


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], message: str, *, batch: int = 1
) -> list[Result]:
    """`function` of each item, in order, reporting progress. Outside a `workers` block it runs here.

    `function` must be importable. Use `batch` to send many quick items as one task.
    """
    pending = list(items)
    batches = [pending[start : start + batch] for start in range(0, len(pending), batch)]
    executor = _executor.get()
    report(message, 0.0)
    if executor is None or len(batches) < 2:
        results: list[Result] = []
        with threadpool_limits(1):
            for item in pending:
                with listening(None):
                    results.append(function(item))
                report(message, len(results) / len(pending))
        return results
    futures = [executor.submit(_run_batch, function, part) for part in batches]
    try:
        for finished, future in enumerate(as_completed(futures), start=1):
            future.result()
            report(message, finished / len(futures))
    finally:
        for future in futures:
            future.cancel()
    return [result for future in futures for result in future.result()]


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
