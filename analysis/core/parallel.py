"""The one executor that cohorts, null ensembles and sweeps map over."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import Context, ContextVar
from typing import TypeVar
from weakref import WeakSet

from analysis.core.errors import UserError
from analysis.core.progress import report
from analysis.core.threads import cores, one_blas_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

SPAWN = multiprocessing.get_context("spawn")  # a fork can hang inside OpenBLAS
SECONDS_WORTH_NEW_PROCESSES = 2.0
MOST_PROCESSES = 61 if os.name == "nt" else 4_096  # Windows can't wait on more

_executor: ContextVar[Executor | None] = ContextVar("executor", default=None)
_started: WeakSet[Executor] = WeakSet()


@contextmanager
def workers(scheduler: str | None = None, processes: int | None = None) -> Iterator[None]:
    """A ``with`` block in which cohorts, null ensembles and sweeps run on several processes.

    `scheduler` is the address of a Dask cluster. Without one the processes are local: `processes` of them,
    counting this one, and by default one a core. They are spawned, so a script needs ``if __name__ ==
    "__main__":``.
    """
    with ExitStack() as stack:
        executor = None
        if scheduler:
            executor = _cluster_executor(scheduler, stack)
        elif others := min((processes or cores()) - 1, MOST_PROCESSES):  # this process works too
            executor = stack.enter_context(ProcessPoolExecutor(others, SPAWN, end_with_parent))
        stack.callback(_executor.reset, _executor.set(executor))
        yield


def end_with_parent() -> None:
    """Run in a new worker, so that it does not outlive a parent that is killed."""
    import psutil

    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent.pid).wait()  # loky's processes can't join their parent
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    message: str,
    *,
    batch: int = 1,
    is_slow: bool = False,
) -> list[Result]:
    """`function` of each item, in order, reporting progress. Outside a `workers` block it runs here.

    `function` must be importable. Use `batch` to send many quick items as one task. New processes start
    once the first items show that they will pay, or at once if the work `is_slow`.
    """
    pending = list(items)
    batches = [pending[start : start + batch] for start in range(0, len(pending), batch)]
    executor = _executor.get()
    is_cluster = executor is not None and not isinstance(executor, ProcessPoolExecutor)
    futures: dict[int, Future[list[Result]]] = {}
    results: list[Result] = []
    started = time.perf_counter()
    with one_blas_thread(), ExitStack() as unfinished:
        for place, part in enumerate(batches):
            report(message, (place + sum(map(Future.done, futures.values()))) / len(batches))
            expected = (time.perf_counter() - started) / place * (len(batches) - place - 1) if place else 0
            is_worth_it = expected > SECONDS_WORTH_NEW_PROCESSES / (20 if executor in _started else 1)
            if executor and not futures and (is_cluster or is_slow or is_worth_it):
                _started.add(executor)
                # Local workers start from the far end, so that they and this process meet in the middle.
                for later in range(place, len(batches))[:: 1 if is_cluster else -1]:
                    futures[later] = executor.submit(_run_batch, function, batches[later])
                    unfinished.callback(futures[later].cancel)
            future = futures.pop(place, None)
            if future and (is_cluster or not future.cancel()):
                results += future.result()
            else:  # in a fresh context, as in a worker: inner maps stay there, and report nothing
                results += Context().run(list, map(function, part))
    report(message, 1.0)
    return results


def _run_batch(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    # One BLAS thread a task: the cores are taken, and results don't depend on where they ran.
    with one_blas_thread():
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
