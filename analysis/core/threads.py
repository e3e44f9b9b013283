"""Sharing one computation among the cores. NumPy and SciPy let other threads run while they work."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from importlib import import_module
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from analysis.core.progress import listening

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock, _limit = threading.Lock(), ExitStack()
_users: list[None] = []


@cache
def cores() -> int:
    """Those that this process may use, which a batch system or a container can limit."""
    import loky

    return int(loky.cpu_count())


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """By process, since a fork has none of its parent's threads."""
    return ThreadPoolExecutor(cores() - 1)


def on_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order. This thread takes any that no helper has begun, so calls nest."""
    first, *rest = items
    if cores() == 1:
        return [function(item) for item in (first, *rest)]
    helpers = _helpers(os.getpid())
    # They start from the far end. They keep NumPy's settings for warnings, and only this thread reports.
    with listening(None):
        futures = [helpers.submit(copy_context().run, function, item) for item in reversed(rest)][::-1]
    results = [function(first)]
    for item, future in zip(rest, futures, strict=True):
        results.append(function(item) if future.cancel() else future.result())
    return results


@cache
def _blas() -> ThreadpoolController:
    import_module("scipy.linalg")  # the controller sees only the libraries that are loaded
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For iterative solvers. NumPy and SciPy each bring a BLAS whose idle threads spin, and starve the other.

    The limit holds for the whole process, so the last user to leave lifts it.
    """
    with _lock:
        if not _users:
            _limit.enter_context(_blas().limit(limits=1))
        _users.append(None)
    try:
        yield
    finally:
        with _lock:
            _users.pop()
            if not _users:
                _limit.close()
