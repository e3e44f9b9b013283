"""Matching channel names to electrodes, and choosing the channels to analyse."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.anatomy.electrodes import OTHER_SIGNALS, are_numbered, channel_electrodes, electrode_named
from analysis.anatomy.montage import cap_order, electrodes, is_scalp_electrode
from analysis.core.errors import UserError
from analysis.core.network import numbered
from analysis.core.text import counted, listed
from analysis.io.networks.draft import unique_labels

MOST_CHANNELS = 128
_SPARK = "AF7 AF8 F5 F1 F2 F6 FT7 FC3 FC4 FT8 C5 C1 C2 C6 TP7 CP3 CP4 TP8 P5 P1 P2 P6 PO7 PO8"
SPARK_CHANNELS = tuple(_SPARK.split())
_ENOUGH_OF_SPARK = 20
_PHYSIONET = """FC5 FC3 FC1 FCz FC2 FC4 FC6 C5 C3 C1 Cz C2 C4 C6 CP5 CP3 CP1 CPz CP2 CP4 CP6 Fp1 Fpz Fp2
AF7 AF3 AFz AF4 AF8 F7 F5 F3 F1 Fz F2 F4 F6 F8 FT7 FT8 T7 T8 T9 T10 TP7 TP8 P7 P5 P3 P1 Pz P2 P4 P6 P8
PO7 PO3 POz PO4 PO8 O1 Oz O2 Iz"""
_AROUND_A_NAME = " '\"[]{}"
CAPS = ("spark", "physionet64", "biosemi16", "biosemi32", "biosemi64")


@dataclass(frozen=True)
class Channels:
    """`rows` are places in the file. `labels` are electrodes' standard names, or else the file's own."""

    rows: tuple[int, ...]
    labels: tuple[str, ...]
    notes: tuple[str, ...]


def standard_labels(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """A label of its own for every channel, and notes. An electrode's name goes to one channel only."""
    found, notes = channel_electrodes(names), []
    if are_numbered(names):
        notes.append(f"The channels are numbered {', '.join(names[:3])}, …, which says nothing of places.")
    if bipolar := [name for name, own in zip(names, found, strict=True) if len(own) > 1]:
        notes.append(f"These channels are bipolar, and keep their own names: {listed(bipolar)}.")
    matches = [own[0] if len(own) == 1 else None for own in found]
    for electrode in dict.fromkeys(filter(None, matches)):
        rivals = [row for row, match in enumerate(matches) if match == electrode]
        if len(rivals) > 1:
            winner = min(rivals, key=lambda row: electrode.casefold() not in names[row].casefold())
            clash = " and ".join(f"“{names[row]}”" for row in rivals)
            notes.append(f"{clash} name the same electrode, {electrode}. It went to “{names[winner]}”.")
            for row in set(rivals) - {winner}:
                matches[row] = None
    labels = [
        match or (f"{name} (channel {row + 1})" if name in electrodes() else name)
        for row, (name, match) in enumerate(zip(names, matches, strict=True))
    ]
    return unique_labels(labels, numbered(len(names)), notes), notes


def _unmatched_note(labels: Sequence[str]) -> list[str]:
    unknown = [label for label in labels if label not in electrodes()]
    if not unknown:
        return []
    return [
        f"{counted(len(unknown), 'channel name matches', 'channel names match')} no standard electrode, "
        f"and so no place on the scalp: {listed(unknown)}."
    ]


def typed_names(text: str) -> list[str]:
    """Names between commas or semicolons or, where there are none, between spaces."""
    parts = re.split(r"[,;\n\t]" if re.search("[,;]", text) else r"\s+", text)
    return [name for part in parts if (name := part.strip(_AROUND_A_NAME))]


def given_names(text: str, count: int) -> list[str]:
    """The user's names for a file's channels: a list, or one of `CAPS`."""
    cap = text.strip().casefold()
    own = {"spark": _SPARK, "physionet64": _PHYSIONET}
    names = cap_order(cap) if cap in CAPS and cap not in own else typed_names(own.get(cap, text))
    if len(names) != count:
        raise UserError(
            f"The file has {counted(count, 'channel')}, and the channel names give {len(names):,}. "
            f"List one name for each, in the file's order, or name a cap: {', '.join(CAPS)}."
        )
    return names


def every_channel(names: Sequence[str]) -> Channels:
    labels, notes = standard_labels(names)
    return Channels(tuple(range(len(names))), tuple(labels), (*notes, *_unmatched_note(labels)))


def usable_rows(names: Sequence[str], unusable: Mapping[int, str]) -> list[int]:
    return [row for row, name in enumerate(names) if row not in unusable and not OTHER_SIGNALS.search(name)]


def as_typed(label: str) -> str:
    """A label as it can stand in a list of names."""
    return re.sub(r"[,;\n\t]", " ", label).strip(_AROUND_A_NAME)


def choose_channels(
    names: Sequence[str], wanted: str | None, unusable: Mapping[int, str], most: int = MOST_CHANNELS
) -> Channels:
    """`wanted` is "spark", "all", a list of names or None. `unusable` has the file's reasons, by row."""
    labels, notes = standard_labels(names)
    others = [row for row, name in enumerate(names) if OTHER_SIGNALS.search(name)]
    unusable = {**unusable, **dict.fromkeys(others, "unmatched, and not EEG by name")}
    usable = usable_rows(names, unusable)
    row_of = {labels[row]: row for row in usable}
    papers = [row_of[name] for name in SPARK_CHANNELS if name in row_of]
    on_scalp = [row for row in usable if is_scalp_electrode(labels[row])]
    choice = (wanted or "").strip().casefold()
    has = f"The recording has {len(papers) or 'none'} of the SPARK paper's 24 channels"
    if choice == "spark" or (not choice and len(papers) >= _ENOUGH_OF_SPARK):
        if len(papers) < 2:
            raise UserError(f"{has}. Choose the channels “all”, or list some of: {listed(labels, 12)}.")
        rows = papers
        if missing := [name for name in SPARK_CHANNELS if name not in row_of]:
            notes.append(f"{has}. Missing or unusable: {listed(missing, 12)}.")
    elif choice in ("", "all"):
        rows = on_scalp if not choice and len(on_scalp) >= 2 else usable
        if not choice and rows is on_scalp:
            notes.append(f"{has}, so its {len(rows)} scalp electrodes were used.")
        reasons = {row: "unmatched to a scalp electrode" for row in usable if row not in rows}
        reasons |= unusable
        for why in dict.fromkeys(reasons.values()):
            left_out = [names[row] for row in reasons if reasons[row] == why]
            notes.append(f"Left out as {why}: {listed(left_out, 8)}.")
    else:
        rows = list(dict.fromkeys(row_named(name, names, labels) for name in typed_names(wanted or "")))
    if not 2 <= len(rows) <= most:
        raise UserError(
            f"A network takes 2 to {most} EEG channels, not {len(rows):,}. "
            f"List the channels to use, from: {listed(labels, 12)}."
        )
    chosen = tuple(labels[row] for row in rows)
    return Channels(tuple(rows), chosen, (*notes, *_unmatched_note(chosen)))


def row_named(wanted: str, names: Sequence[str], labels: Sequence[str]) -> int:
    for spellings, spelled in ((names, wanted), (labels, wanted), (labels, electrode_named(wanted) or "")):
        folded = [as_typed(name).casefold() for name in spellings]
        if spelled and spelled.casefold() in folded:
            return folded.index(spelled.casefold())
    raise UserError(f"The recording has no channel “{wanted}”. It has: {listed(labels, 70)}.")
