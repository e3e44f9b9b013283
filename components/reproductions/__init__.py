"""The papers' figures and tables, computed afresh. Each module here defines `REPRODUCTIONS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go

from analysis.core.discovery import defined_in
from components.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Findings:
    """`measurement` and `checks` are worked out from the results, never written in advance.

    `checks` says whether each part of the claim holds. There are none where the data can't test it. Figures
    and tables are keyed by their titles. `scene` is a title and a picture that follows the figures.
    """

    measurement: str
    checks: Mapping[str, Any]
    figures: Mapping[str, go.Figure] = field(default_factory=dict)
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    scene: tuple[str, Scene] | None = None

    @property
    def agreement(self) -> str:
        if not self.checks:
            return "can't be checked"
        return (
            "agrees"
            if all(self.checks.values())
            else "partly agrees"
            if any(self.checks.values())
            else "differs"
        )

    @property
    def parts(self) -> list[str]:
        """Which parts hold and which don't, where only some do."""
        if self.agreement != "partly agrees":
            return []
        held, failed = (
            [part for part, holds in self.checks.items() if bool(holds) == side] for side in (True, False)
        )
        return [f"Holds: {'; '.join(held)}.", f"Does not hold: {'; '.join(failed)}."]


@dataclass(frozen=True)
class Reproduction:
    """`compute(quick)` is an importable function of `analysis.papers`; `present` draws what it returns.

    `name` is for the command line, such as "cdi-fig-1". `claim` is the paper's, in our words. `data_note`
    says what the data is. With `quick`, the computation takes a few seconds.
    """

    name: str
    paper: Literal["CDI", "SPARK"]
    item: str
    title: str
    claim: str
    data: Literal["real", "generated", "stand-in"]
    data_note: str
    compute: Callable[[bool], Any]
    present: Callable[[Any], Findings]


def all_reproductions() -> dict[str, Reproduction]:
    found = [entry for entries in defined_in(__name__, "REPRODUCTIONS") for entry in entries]
    return {entry.name: entry for entry in sorted(found, key=lambda entry: entry.name)}
