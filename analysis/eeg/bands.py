"""Frequency bands, as users type them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.core.arrays import Floats
from analysis.core.errors import UserError

USUAL_BANDS = "theta 4-7, alpha 8-12, beta 13-30, gamma 31-45"
MOST_BANDS = 20
_NUMBER = r"(\d+(?:[.,]\d+)?)"
_BAND = re.compile(rf"(?:([^\W\d][\w ]*?)[\s:=]*)??{_NUMBER}\s*(?:[-–]|to)\s*{_NUMBER}\s*(?:hz)?", re.I)


@dataclass(frozen=True)
class Band:
    name: str
    low: float
    high: float

    @property
    def frequencies(self) -> Floats:
        """Both edges, and steps of at most 1 Hz between them."""
        return np.linspace(self.low, self.high, math.ceil(self.high - self.low) + 1)

    @property
    def span(self) -> str:
        return f"{self.low:g}–{self.high:g} Hz"


def parse_bands(text: str) -> list[Band]:
    """From text such as "alpha 8-12, beta 13-30". A band without a name goes by its edges."""
    bands = []
    # A comma between digits is a decimal mark, unless it stands between two whole ranges.
    text = re.sub(r"(?<=[-–])(\d+),(?=\d+(?:\.\d+)?[-–])", r"\1;", text)
    for part in filter(None, map(str.strip, re.split(r";|(?<!\d),|,(?!\d)", text))):
        if not (found := _BAND.fullmatch(part[:80])):
            raise UserError(f"“{part}” is not a band. Write a name and its edges in Hz, such as alpha 8-12.")
        low, high = (float(edge.replace(",", ".")) for edge in found.groups()[1:])
        if not 0 < low <= high:
            raise UserError(f"The band “{part}” must start above 0 Hz, with its lower edge first.")
        bands.append(Band((found[1] or f"{low:g}-{high:g} Hz").strip(), low, high))
    if not 1 <= len(bands) <= MOST_BANDS or len({band.name.casefold() for band in bands}) < len(bands):
        raise UserError(f"Give 1 to {MOST_BANDS} bands with different names, such as {USUAL_BANDS}.")
    return bands


def bands_within(
    bands: Sequence[Band], low: float, high: float, least_share: float = 0
) -> tuple[list[Band], list[str]]:
    """The bands cut to the frequencies that the data holds, and notes. Each keeps `least_share`, or goes."""
    kept, notes, held = [], [], f"the data holds {low:g} to {high:g} Hz"
    for band in bands:
        cut = replace(band, low=max(band.low, low), high=min(band.high, high))
        if cut.high - cut.low < least_share * (band.high - band.low):
            notes.append(f"There is no {band.name} network ({band.span}): {held}.")
            continue
        if cut != band:
            notes.append(f"The {band.name} band was cut to {cut.span}: {held}.")
        kept.append(cut)
    if not kept:
        raise UserError(
            f"No band can be computed: {held}. Check the sampling rate, the filter and the bands."
        )
    return kept, notes


def bands_text(bands: Iterable[Band]) -> str:
    """What `parse_bands` reads. A band that goes by its edges is given its new ones."""
    return ", ".join(
        f"{band.name if not band.name[0].isdigit() else ''} {band.low:g}-{band.high:g}".strip()
        for band in bands
    )


def usual_band(names: Iterable[str]) -> str:
    """The paper shows the alpha band."""
    names = list(names)
    return next((name for name in names if name.casefold() == "alpha"), names[0])
