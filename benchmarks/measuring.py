"""Timing one piece of work in a fresh process, so that its peak memory is its own."""

import os
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pebble

from analysis.core.parallel import SPAWN

Work = Callable[[], Any]
_prepared: list[Work] = []


@dataclass(frozen=True)
class Measurement:
    """`finished` is false if the work was stopped at its time limit. `result` is any text that it gave."""

    seconds: float
    peak_bytes: int = 0
    result: str = ""
    finished: bool = True

    def __str__(self) -> str:
        if not self.finished:
            return f"stopped unfinished at {self.seconds:.0f} s"
        return f"{self.seconds:.3g} s, {self.peak_bytes / 1e9:.2f} GB"


def real_data() -> Path | None:
    if folder := os.environ.get("EIGENSCOPE_TEST_DATA"):
        return Path(folder)
    print("A part on real files is skipped: EIGENSCOPE_TEST_DATA does not name their folder.")
    return None


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def timed(work: Work) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def measure(
    prepare: Callable[..., Work], *arguments: Any, repeats: int = 1, limit: float | None = None
) -> Measurement:
    """`prepare(*arguments)` builds the input, untimed, and returns the work. The best wall time counts.

    `limit` is in seconds, and for the work alone.
    """
    with pebble.ProcessPool(1, context=SPAWN) as pool:
        pool.schedule(partial(_prepare, prepare, arguments)).result()
        try:
            return pool.schedule(partial(_run, repeats), timeout=limit).result()
        except TimeoutError:
            return Measurement(limit or 0, finished=False)


def _prepare(prepare: Callable[..., Work], arguments: tuple[Any, ...]) -> None:
    _prepared.append(prepare(*arguments))


def _run(repeats: int) -> Measurement:
    seconds, result = min((timed(_prepared[0]) for _ in range(repeats)), key=lambda run: run[0])
    return Measurement(seconds, peak_bytes(), result if isinstance(result, str) else "")


def compare(title: str, ours: Measurement, baselines: dict[str, Measurement]) -> None:
    print(f"{title}\n  ours: {ours}" + (f"; {ours.result}" if ours.result else ""))
    for name, baseline in baselines.items():
        ratio = ("" if baseline.finished else "over ") + f"{baseline.seconds / ours.seconds:.3g}"
        print(
            f"  {name}: {baseline}; {ratio} times ours" + (f"; {baseline.result}" if baseline.result else ""),
            flush=True,
        )


def run_parts(parts: dict[str, Callable[[], None]]) -> None:
    """Run the parts named on the command line, or all."""
    if unknown := set(sys.argv[1:]) - parts.keys():
        raise SystemExit(f"No part {', '.join(unknown)}. Choose from {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        parts[name]()
