"""Settings that give several recordings the same channels, bands, model order and amount of clean data."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Protocol

from analysis.core.errors import UserError
from analysis.core.text import counted, listed
from analysis.eeg.bands import Band, bands_text, parse_bands
from analysis.eeg.channels import as_typed, choose_channels
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.sources import Source
from analysis.eeg.survey import Survey, survey_alone, survey_length, survey_order

Surveyor = Callable[[Source, ConnectivityParameters], Survey]


class Each(Protocol):
    """Gives, in order, ``function(source, settings)`` or the `UserError` that it raised."""

    def __call__(
        self, function: Surveyor, sources: Sequence[Source], settings: ConnectivityParameters, message: str, /
    ) -> Sequence[Survey | UserError]: ...


@dataclass(frozen=True)
class Quality:
    """One recording, as far as it could be read. With a `problem`, it is left out and sets no limit.

    `channels` and `upper_edge` are what it could give by itself. `clean_epochs` are counted on the common
    channels, and `order` is its own choice on the common amount of data.
    """

    channels: tuple[str, ...] = ()
    upper_edge: float | None = None
    epochs: int | None = None
    clean_epochs: int | None = None
    order: int | None = None
    problem: UserError | None = None


@dataclass(frozen=True)
class Matched:
    """`parameters` pin all that must be common. `qualities` has one for each source, in order."""

    parameters: ConnectivityParameters
    qualities: tuple[Quality, ...]
    notes: tuple[str, ...]


@dataclass
class _Cohort:
    """Surveys and problems go by a source's place."""

    sources: Sequence[Source]
    each: Each
    problems: dict[int, UserError] = field(default_factory=dict)

    def survey(self, function: Surveyor, settings: ConnectivityParameters, message: str) -> dict[int, Survey]:
        places = [place for place in range(len(self.sources)) if place not in self.problems]
        results = self.each(function, [self.sources[place] for place in places], settings, message)
        found = dict(zip(places, results, strict=True))
        self.problems |= {place: own for place, own in found.items() if isinstance(own, UserError)}
        return {place: own for place, own in found.items() if isinstance(own, Survey)}


def match_recordings(sources: Sequence[Source], parameters: ConnectivityParameters, each: Each) -> Matched:
    """Three passes over the files: each alone, its clean epochs on the common channels, and its order.

    The last two are repeated if a file drops out, or if lost rank costs a further channel.
    """
    cohort = _Cohort(sources, each)
    alone = cohort.survey(survey_alone, parameters, "Reading the recordings")
    kinds = {bool(own.rate): sources[place].title for place, own in alone.items()}
    if len(kinds) > 1:
        raise UserError(
            f"{kinds[True]} is a recording and {kinds[False]} a finished matrix, so they can't be given the "
            "same analysis. Use one kind."
        )
    pinned, shared = parameters, dict[int, Survey]()
    while sound := {place: own for place, own in alone.items() if place not in cohort.problems}:
        if odd := _odd_one(sound):
            cohort.problems[odd[0]] = odd[1]
            continue
        pinned, shared = _pinned(cohort, sound, parameters)
        if shared.keys() == sound.keys():
            break
    qualities = tuple(
        _quality(alone.get(place), shared.get(place), cohort.problems.get(place))
        for place in range(len(sources))
    )
    if not sound:
        return Matched(parameters, qualities, ())
    return Matched(pinned, qualities, tuple(_notes(sound.values(), next(iter(shared.values())), pinned)))


def _pinned(
    cohort: _Cohort, alone: dict[int, Survey], parameters: ConnectivityParameters
) -> tuple[ConnectivityParameters, dict[int, Survey]]:
    """The settings, and the surveys under them. It stops early if one of the recordings drops out."""
    channels, surveys = _common_channels(alone.values(), parameters), alone
    if not next(iter(alone.values())).rate:
        shared = dict.fromkeys(alone, Survey(tuple(channels)))
        return replace(parameters, channels=_typed(channels)), shared
    pinned, before = _common_frequencies(alone.values(), replace(parameters, channels=_typed(channels))), None
    while pinned != before:
        surveys, before = cohort.survey(survey_length, pinned, "Counting clean epochs"), pinned
        if len(surveys) < len(alone):
            return pinned, surveys
        channels = _still_common(channels, surveys.values())
        pinned = _common_frequencies(surveys.values(), replace(pinned, channels=_typed(channels)))
    pinned = replace(pinned, epochs=parameters.epochs or min(own.clean_epochs for own in surveys.values()))
    if pinned.has_model and not pinned.order:
        surveys = cohort.survey(survey_order, pinned, "Choosing the model order")
        if orders := [own.order for own in surveys.values() if own.order]:
            pinned = replace(pinned, order=median_low(orders))
    return pinned, surveys


def _offered(survey: Survey) -> list[str]:
    return [*survey.channels, *survey.dependent, *survey.unused]


def _odd_one(surveys: dict[int, Survey]) -> tuple[int, UserError] | None:
    """If they share no pair of channels or no band, the one that is least like the others."""
    channels = {place: _offered(own) for place, own in surveys.items()}
    bands = {place: [band.name for band in own.bands] for place, own in surveys.items() if own.rate}
    for what, fewest, offers in (("two channels", 2, channels), ("a band", 1, bands)):
        counts = Counter(name for own in offers.values() for name in own)
        if offers and sum(count == len(offers) for count in counts.values()) < fewest:
            likeness = {place: sum(counts[name] - 1 for name in own) for place, own in offers.items()}
            place = min(reversed(likeness), key=likeness.__getitem__)
            has = listed(offers[place], 8)
            return place, UserError(f"It doesn't have {what} in common with all the others. It has: {has}.")
    return None


def _common_channels(surveys: Collection[Survey], parameters: ConnectivityParameters) -> list[str]:
    """Those that all have. If none were asked for, the usual choice is made among those."""
    first = next(iter(surveys))
    everywhere = set.intersection(*(set(_offered(own)) for own in surveys))
    chosen = [label for label in (*first.channels, *first.dependent) if label in everywhere]
    if parameters.channels or not first.rate:
        return chosen
    common = [label for label in _offered(first) if label in everywhere]
    return list(choose_channels(common, None, {}).labels)


def _still_common(channels: list[str], surveys: Collection[Survey]) -> list[str]:
    """Without those that are flat anywhere, and those that stand in the way of one rank for all.

    Recordings that lost a rank each may name different channels, and leaving out one often serves for all.
    If all name the same, those stay in the list: each leaves them out, after using them to share out links.
    """
    if len({own.channels for own in surveys}) == 1:
        return channels
    alive = set.intersection(*({*own.channels, *own.dependent} for own in surveys))
    if len(alive) == len(channels):
        alive -= set(max(surveys, key=lambda own: len(own.dependent)).dependent)
    if len(alive) < 2:
        raise UserError("The recordings don't share two channels that are independent and have a signal.")
    return [label for label in channels if label in alive]


def _common_frequencies(
    surveys: Collection[Survey], parameters: ConnectivityParameters
) -> ConnectivityParameters:
    asked, bands = parse_bands(parameters.bands), []
    for band in asked:
        held = [one for own in surveys for one in own.bands if one.name == band.name]
        if len(held) == len(surveys):
            bands.append(Band(band.name, max(one.low for one in held), min(one.high for one in held)))
    if not (bands := [band for band in bands if band.low <= band.high]):
        raise UserError("The recordings were filtered so that they have no band in common.")
    return replace(
        parameters,
        bands=parameters.bands if bands == asked else bands_text(bands),
        high=min(own.upper_edge for own in surveys),
        rate=min(own.rate for own in surveys),
    )


def _typed(channels: Sequence[str]) -> str:
    return ", ".join(map(as_typed, channels))


def _quality(alone: Survey | None, shared: Survey | None, problem: UserError | None) -> Quality:
    if alone is None or not alone.rate:
        return Quality(alone.channels if alone else (), problem=problem)
    if problem or shared is None:
        return Quality(alone.channels, alone.upper_edge, alone.epochs, problem=problem)
    return Quality(alone.channels, alone.upper_edge, shared.epochs, shared.clean_epochs, shared.order)


def _notes(alone: Collection[Survey], shared: Survey, pinned: ConnectivityParameters) -> list[str]:
    common = [counted(len(shared.channels), "channel")]
    if shared.rate:
        common += [f"frequencies up to {pinned.high:g} Hz", counted(pinned.epochs or 0, "clean epoch")]
        common += [f"model order {pinned.order}"] if pinned.has_model else []
    notes = [f"All have the same {', '.join(common[:-1])}{' and ' if common[1:] else ''}{common[-1]}."]
    offered = dict.fromkeys(label for own in alone for label in own.channels)
    if lost := [label for label in offered if label not in shared.channels]:
        notes.append(f"Left out, as not every one can give them: {listed(lost, 12)}.")
    held = {band.name for band in shared.bands}
    if bands := [*dict.fromkeys(band.name for own in alone for band in own.bands if band.name not in held)]:
        notes.append(f"Not every recording holds these bands, so they are left out: {listed(bands)}.")
    return notes
