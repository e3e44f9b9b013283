"""The opened recordings, with the band and the one recording that the user has chosen."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from dash import Input

from analysis.core.errors import UserError
from analysis.core.result import Argument
from analysis.core.versions import digest
from analysis.eeg.bands import usual_band
from analysis.eeg.networks import Connectivity
from analysis.eeg.overview import band_names, results_of
from analysis.eeg.sources import Outcome
from analysis.workspace.results import TaskResult
from components.charts.scalp import MOST_PANELS
from components.pages.eeg import layout as page
from components.widgets.callbacks import combined


def file_id(place: Path | str) -> str:
    """An example's name, or a hash of the upload's key and the file's name."""
    return place if isinstance(place, str) else digest(place.parents[1].name, place.name)[:12]


@dataclass(frozen=True, eq=False)
class Recordings:
    """`outcomes` and `results` are keyed by each file's id.

    `band` is the chosen one if a result has it, and `inspected` the chosen id or else the first.
    """

    result: TaskResult[list[Outcome]]
    outcomes: dict[str, Outcome]
    results: dict[str, Connectivity]
    band: str
    inspected: str | None

    @classmethod
    def of(
        cls, result: TaskResult[list[Outcome]], band: str | None = None, id: str | None = None
    ) -> "Recordings":
        outcomes = {file_id(outcome.source.place): outcome for outcome in result.value}
        bands = band_names(results_of(result.value))
        results = {id: outcome.result for id, outcome in outcomes.items() if outcome.result}
        band = band if band and band in bands else usual_band(bands)
        result = replace(result, settings=[Argument("band", "Band", band), *result.settings])
        return cls(result, outcomes, results, band, id if id in results else next(iter(results), None))

    @property
    def one(self) -> Connectivity:
        if self.inspected is None:
            raise UserError("There is no network yet.")
        return self.results[self.inspected]

    def alone(self) -> "Recordings":
        """Named after the inspected recording only."""
        return replace(self, result=replace(self.result, sources=[self.one.name]))

    def on_scalps(self) -> list[Connectivity]:
        """Those that have the band. One that is inspected moves up if it would not be drawn."""
        ids = [id for id, result in self.results.items() if result.band_for(self.band)]
        if self.inspected in ids[MOST_PANELS:]:
            ids.insert(MOST_PANELS - 1, ids.pop(ids.index(self.inspected or "")))
        return [self.results[id] for id in ids]

    def right_affected(self, side: str, opposite: Collection[str] | None) -> list[str]:
        """The names of the recordings whose affected side is the right."""
        return [
            result.name
            for id, result in self.results.items()
            if side != "neither" and (side == "right") != (id in (opposite or ()))
        ]


IN_BAND = combined(Recordings.of, page.OPENING, Input(page.BAND, "value"))
ALL_CHOSEN = combined(Recordings.of, page.OPENING, Input(page.BAND, "value"), Input(page.RECORDING, "value"))
ONE_CHOSEN = combined(Recordings.alone, ALL_CHOSEN)
