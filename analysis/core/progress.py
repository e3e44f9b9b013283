"""Long computations report how far they are to whoever is listening: a job, a command or nobody."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(message: str, fraction: float | None = None) -> None:
    """Say what is being done and, where it is known, the share that is finished."""
    if listener := _listener.get():
        listener(message, fraction)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the reports made inside the block to `listener`. None silences an inner step."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
