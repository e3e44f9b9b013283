"""The tables of observed leadership that can be saved."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from analysis.core.files import replacing
from analysis.io import csv_text
from analysis.motion.influence import influence_over_time
from analysis.motion.leadership import ObservedLeadership
from analysis.motion.studies import compare_rules, sliding_windows
from analysis.motion.turns import find_turns


def _turns(found: ObservedLeadership) -> pd.DataFrame:
    tables = [turn.table().assign(Turn=str(turn)) for turn in find_turns(found)]
    return pd.concat(tables) if tables else pd.DataFrame(columns=["Place", "Animal", "Began", "Turn"])


TABLES: Mapping[str, tuple[str, Callable[[ObservedLeadership, float | None], pd.DataFrame]]] = {
    "influence": (
        "Influence of each animal over time",
        lambda found, _: influence_over_time(found.observed.paths, found.predicted.watching).table(),
    ),
    "animals": ("Lead of each animal", lambda found, _: found.table()),
    "pairs": ("Delay of every pair", lambda found, _: found.observed.pairs()),
    "windows": ("Lead in each window", lambda found, window: sliding_windows(found, window).table()),
    "turns": ("Order of each turn", lambda found, _: _turns(found)),
    "rules": ("RankAgreement under each rule", lambda found, _: compare_rules(found)),
}
"""By name: a title, and what makes the table from a result and the length of a sliding window."""


def write_table(path: Path, found: ObservedLeadership, name: str, window: float | None = None) -> None:
    with replacing(path, durable=False) as file:
        file.write(csv_text(TABLES[name][1](found, window)).encode())
