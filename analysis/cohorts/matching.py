"""Cutting every file to what they all have: the same nodes, settings and amount of data."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from analysis.brain.scans import Scan
from analysis.cohorts.members import Member, Step, run_steps
from analysis.core.cache import Cache
from analysis.core.errors import UserError
from analysis.core.network import Network, numbered
from analysis.core.notes import MEANING_ASSUMED, code_of
from analysis.core.text import counted, listed
from analysis.eeg.matching import match_recordings
from analysis.eeg.networks import LONE_MATRIX, Connectivity
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.sources import Source, connectivity_of
from analysis.io.options import DecisionNeeded, Decisions

NO_BAND = ""
MOST_MATCHED_NODES = 20_000
_SHARED_NODES = 0.8


@dataclass(frozen=True)
class Common:
    """`eeg` has the pinned settings of recordings. Other files keep only the `nodes`, and the first
    `time_points` of a series. Either is None where the files are measured whole."""

    eeg: ConnectivityParameters | None = None
    nodes: tuple[str, ...] | None = None
    time_points: int | None = None


@dataclass(frozen=True)
class Quality:
    """What one file could give by itself. `facts` are by column title. It holds back its `limits`."""

    facts: Mapping[str, float | None] = field(default_factory=dict)
    limits: tuple[str, ...] = ()
    problem: UserError | None = None


@dataclass(frozen=True)
class Matching:
    """`reading` has the options that the first file was read with."""

    common: Common
    qualities: list[Quality]
    notes: list[str]
    reading: Mapping[str, Any] = field(default_factory=dict)


def match_members(members: Sequence[Member], parameters: ConnectivityParameters, cache: Cache) -> Matching:
    """A file with a problem is left out, and sets no limit. A question about a file is raised."""
    recordings = [member.name for member in members if isinstance(member.origin, Source)]
    if recordings and (others := [member.name for member in members if member.name not in recordings]):
        raise UserError(
            f"A cohort is of one kind, and {recordings[0]} is a recording while {others[0]} is a network."
        )
    matching = _of_recordings(members, parameters, cache) if recordings else _of_networks(members, cache)
    for member, quality in zip(members, matching.qualities, strict=True):
        if isinstance(question := quality.problem, DecisionNeeded):
            words = str(question).removeprefix(f"{member.name}: ")
            words = words if member.name in words else f"{member.name}: {words}"
            raise DecisionNeeded(words, question.option, question.choices, question.pattern)
    return matching


def networks_of(member: Member, common: Common, cache: Cache) -> tuple[dict[str, Network], dict[str, float]]:
    """Its network in each band, and each one's split-half reliability where it has one."""
    origin = member.origin
    if isinstance(origin, Source):
        found: Connectivity = Step(member, _estimated, origin, (common.eeg,)).result(cache)
        networks = {NO_BAND if band == LONE_MATRIX else band: one for band, one in found.networks.items()}
        return networks, {band: own.correlation for band, own in found.reliability.items()}
    if isinstance(origin, Scan) and common.time_points:
        origin = replace(origin, options=replace(origin.options, time_points=common.time_points))
    network = origin.load()
    if common.nodes and common.nodes != network.labels:
        place = {label: node for node, label in enumerate(network.labels)}
        network = network.subnetwork([place[label] for label in common.nodes])
    return {NO_BAND: network}, {}


def _estimated(source: Source, parameters: ConnectivityParameters) -> Connectivity:
    return connectivity_of(source.place, parameters, Decisions(source.options))


def _of_recordings(members: Sequence[Member], parameters: ConnectivityParameters, cache: Cache) -> Matching:
    by_source = {member.origin: member for member in members if isinstance(member.origin, Source)}

    def each(
        function: Callable[..., Any], sources: Sequence[Source], settings: Any, message: str
    ) -> list[Any]:
        return run_steps(
            [Step(by_source[one], function, one, (settings,)) for one in sources], cache, message
        )

    matched = match_recordings(list(by_source), parameters, each)
    sound = [own for own in matched.qualities if not own.problem]
    lacking = _lacking([own.channels for own in sound])
    lowest = {
        "upper edge": _lowest([own.upper_edge for own in sound]),
        "clean epochs": None if parameters.epochs else _lowest([own.clean_epochs for own in sound]),
    }
    qualities = []
    for own in matched.qualities:
        facts = {
            "Channels": len(own.channels) or None,
            "Upper edge (Hz)": own.upper_edge,
            "Epochs": own.epochs,
            "Clean epochs": own.clean_epochs,
            "Own order": own.order,
        }
        has = {"upper edge": own.upper_edge, "clean epochs": own.clean_epochs}
        limits = [name for name, least in lowest.items() if least is not None and has[name] == least]
        qualities.append(
            Quality(facts, () if own.problem else (*limits, *lacking(own.channels)), own.problem)
        )
    answers = {name: own for name, own in vars(next(iter(by_source)).options).items() if own is not None}
    return Matching(Common(matched.parameters), qualities, list(matched.notes), answers)


@dataclass(frozen=True)
class _Survey:
    """`labels` are those with data, and there are none for a network too large to match node by node."""

    nodes: int
    labels: tuple[str, ...]
    is_numbered: bool
    kind: str
    reading: Mapping[str, Any]
    assumed: tuple[str, ...]

    @property
    def time_points(self) -> int | None:
        return self.reading.get("time_points")


def _survey(origin: Scan) -> _Survey:
    network = origin.load()
    reading = network.origin.parameters.get("options", {}) if network.origin.kind == "file" else {}
    labels = () if network.grid or network.node_count > MOST_MATCHED_NODES else network.labels
    if labels and "time_points" in reading:  # a region without a signal is not a region without links
        labels = tuple(np.array(labels)[np.diff(network.adjacency.indptr) > 0].tolist())
    kind = f"directed ({network.meaning})" if network.directed else "undirected"
    if "time_points" in reading:
        kind += f", from the {reading['correlation']} correlation of time series"
    assumed = tuple(note for note in network.notes if code_of(note) == MEANING_ASSUMED)
    is_numbered = network.labels == tuple(numbered(network.node_count))
    return _Survey(network.node_count, labels, is_numbered, kind, reading, assumed)


def _of_networks(members: Sequence[Member], cache: Cache) -> Matching:
    found = run_steps([Step(one, _survey, one.origin, ()) for one in members], cache, "Reading the networks")
    found = _without_odd_ones(found)
    if not (sound := [own for own in found if isinstance(own, _Survey)]):
        return Matching(Common(), [Quality(problem=own) for own in found if isinstance(own, UserError)], [])
    everywhere = set(sound[0].labels).intersection(*(own.labels for own in sound))
    anywhere = dict.fromkeys(label for own in sound for label in own.labels)
    sizes = [own.nodes for own in sound]
    are_alike = len(everywhere) >= max(2, _SHARED_NODES * np.median(sizes))
    are_alike &= len(set(sizes)) == 1 or not any(own.is_numbered for own in sound)
    nodes = tuple(label for label in sound[0].labels if label in everywhere) if are_alike else None
    lengths = [own.time_points for own in sound if own.time_points]
    notes = list(sound[0].assumed)
    if not nodes:
        notes.append(
            "The networks don't have the same nodes, so each is measured whole and no node is tested."
        )
        if len(set(sizes)) > 1:
            notes.append("The networks differ in size, which alone changes most indices.")
    elif dropped := [label for label in anywhere if label not in everywhere]:
        notes.append(f"Left out {counted(len(dropped), 'node')} that some files lack: {listed(dropped, 8)}.")
    if shortest := _lowest(lengths):
        notes.append(
            f"Every series was cut to the {shortest:,} time points of the shortest. "
            f"The longest has {max(lengths):,}."
        )
    lacking = _lacking([own.labels for own in sound if nodes])
    qualities = [
        Quality(problem=own)
        if isinstance(own, UserError)
        else Quality(
            {"Nodes": len(own.labels) or own.nodes, "Time points": own.time_points},
            (*(["time points"] if shortest and own.time_points == shortest else []), *lacking(own.labels)),
        )
        for own in found
    ]
    return Matching(Common(None, nodes, min(lengths, default=None)), qualities, notes, sound[0].reading)


def _without_odd_ones(found: Sequence[_Survey | UserError]) -> list[_Survey | UserError]:
    """A file that is unlike most is given a problem, so that it doesn't spoil the others."""
    sound = [own for own in found if isinstance(own, _Survey)]
    if not sound:
        return list(found)
    kind = Counter(own.kind for own in sound).most_common(1)[0][0]
    size, of_size = Counter(own.nodes for own in sound).most_common(1)[0]
    counts = Counter(label for own in sound for label in own.labels)
    usual = {label for label, count in counts.items() if count >= _SHARED_NODES * len(sound)}
    has_atlas = of_size >= _SHARED_NODES * len(sound) and len(usual) >= _SHARED_NODES * size

    def checked(own: _Survey) -> _Survey | UserError:
        if own.kind != kind:
            return UserError(
                f"It is {own.kind}, and most of the others are {kind}. Read them all the same way."
            )
        if has_atlas and own.is_numbered and own.nodes != size:
            return UserError(
                f"It has {own.nodes:,} nodes and the others {size:,}, with no names to align them by."
            )
        if has_atlas and (shared := len(usual.intersection(own.labels))) < _SHARED_NODES * len(usual):
            return UserError(f"It has only {shared:,} of the {len(usual):,} nodes of the others.")
        return own

    return [own if isinstance(own, UserError) else checked(own) for own in found]


def _lowest(amounts: Sequence[float | None]) -> float | None:
    """The least, if some have more."""
    known = [amount for amount in amounts if amount is not None]
    return min(known) if len(set(known)) > 1 else None


def _lacking(labels: Sequence[Sequence[str]]) -> Callable[[Sequence[str]], list[str]]:
    """What says which of the nodes that most files have are missing from one."""
    counts = Counter(label for own in labels for label in own)
    usual = [label for label, count in counts.items() if len(labels) <= 2 * count < 2 * len(labels)]
    return lambda own: (
        [f"lacks {listed(gone, 4)}"] if (gone := [one for one in usual if one not in set(own)]) else []
    )
