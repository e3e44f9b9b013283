"""What the EEG page is showing, gathered from the keys that the browser holds."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from analysis.eeg.bands import usual_band
from analysis.eeg.networks import Connectivity
from analysis.eeg.overview import band_names, results_of
from analysis.eeg.sources import Outcome
from components.figures.scalp import MOST_PANELS
from components.widgets.job import result_of

Done = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Scene:
    """`outcomes` and `results` are keyed by each file's id. `band` is the chosen one, if a result has it."""

    outcomes: dict[str, Outcome]
    results: dict[str, Connectivity]
    band: str

    @classmethod
    def of(cls, done: Done | None, band: str | None = None) -> "Scene":
        found = result_of(done)
        assert done is not None
        outcomes = dict(zip(done["ids"], found, strict=True))
        bands = band_names(results_of(found))
        results = {id: outcome.result for id, outcome in outcomes.items() if outcome.result}
        return cls(outcomes, results, band if band and band in bands else usual_band(bands))

    def on_scalps(self, inspected: str | None) -> list[Connectivity]:
        """Those that have the band. One that is inspected moves up if it would not be drawn."""
        ids = [id for id, result in self.results.items() if result.band_for(self.band)]
        if inspected in ids[MOST_PANELS:]:
            ids.insert(MOST_PANELS - 1, ids.pop(ids.index(inspected or "")))
        return [self.results[id] for id in ids]

    def inspected(self, id: str | None) -> str | None:
        """The chosen recording's id, or else the first's."""
        return id if id in self.results else next(iter(self.results), None)

    def right_affected(self, side: str, opposite: Collection[str] | None) -> list[str]:
        """The names of the recordings whose affected side is the right."""
        return [
            result.name
            for id, result in self.results.items()
            if (side == "right") != (id in (opposite or ()))
        ]
