"""Long computations tell whoever is listening how far they are, and what they have so far."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)
_taker: ContextVar[tuple[Callable[..., Any], Callable[[Any], None]] | None] = ContextVar(
    "taker", default=None
)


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


def offer(function: Callable[..., Any], early: Any) -> None:
    """From inside `function`, hand over an early result: one that is right, but lacks the slow parts."""
    if (taker := _taker.get()) and taker[0] is function:
        taker[1](early)


@contextmanager
def taking_offers(function: Callable[..., Any], take: Callable[[Any], None]) -> Iterator[None]:
    """Send the early results of `function`, and of no other, to `take`."""
    token = _taker.set((function, take))
    try:
        yield
    finally:
        _taker.reset(token)
