"""Results go to standard output, as text or JSON. Progress and notes go to standard error."""

import json
import math
import re
import sys
import time
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.core.parameters import Parameters
from analysis.core.result import Argument, Result, settings_in
from analysis.io import csv_text


def emit(
    given: Namespace,
    result: Result[Any],
    fields: Mapping[str, Any],
    text: str,
    notes: Sequence[str] = (),
) -> None:
    """Print `text` or, if JSON was asked for, `fields` with the notes and what `result` is of."""
    for line in notes:
        note(f"Note: {line}")
    about = {
        "sources": result.sources,
        "settings": {one.name: one.value for one in result.settings},
        "notes": notes,
    }
    print(json.dumps(_plain({**about, **fields}), allow_nan=False) if given.json else _printable(text))


def settings_of(*groups: Parameters | None) -> list[Argument]:
    return [setting for group in groups if group for setting in settings_in(type(group), vars(group))]


def write_csv(path: Path, table: pd.DataFrame) -> None:
    path.write_text(csv_text(table), encoding="utf-8", newline="")


def note(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def table_text(frame: pd.DataFrame, most: int = 30) -> str:
    shown = frame.head(most).to_string(index=False, float_format="{:.6g}".format, na_rep="undefined")
    return shown + (f"\n... and {len(frame) - most:,} more; --json gives all." if len(frame) > most else "")


class ProgressLine:
    """Reports at most every two seconds, so a quick command prints none."""

    def __init__(self) -> None:
        self.last = time.monotonic()

    def __call__(self, message: str, fraction: float | None) -> None:
        if time.monotonic() > self.last + 2:
            self.last = time.monotonic()
            note(f"{message}..." if fraction is None else f"{message}: {fraction:.0%}")


def _printable(text: str) -> str:
    """A label must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, complex):
        return [value.real, value.imag]
    return None if isinstance(value, float) and not math.isfinite(value) else value
