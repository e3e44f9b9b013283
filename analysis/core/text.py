"""Wording shared by notes and messages."""

from collections.abc import Sequence
from typing import SupportsInt


def counted(count: SupportsInt, noun: str, plural: str | None = None) -> str:
    """``counted(1200, "node")`` is "1,200 nodes"."""
    return f"{int(count):,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def shortened(label: str, most: int = 20) -> str:
    return label if len(label) <= most else label[: most - 1] + "…"
