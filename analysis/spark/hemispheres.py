"""Which side of the head each node is on."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.errors import UserError
from analysis.network import Network
from analysis.text import counted, listed

LEFT, RIGHT, NEITHER = "left", "right", ""

_ROWS = "fp|afp|af|aff|f|ffc|fft|fc|ft|fcc|ftt|c|t|ccp|ttp|cp|tp|cpp|tpp|p|ppo|po|poo|o|oi|i|n|nfp|a|m|cb"
_ELECTRODE = re.compile(rf"(?:{_ROWS})(?:(?P<number>10|[1-9])h?|z)")
_REFERENCE = re.compile(r"ref|le|re|av|avg|avr|ar|car|lm|[am][12]|a1a2|m1m2|[a-z]{1,3}z")
_SIDE_WORDS = dict.fromkeys(("l", "lh", "left"), LEFT) | dict.fromkeys(("r", "rh", "right"), RIGHT)
_ATTRIBUTE_NAMES = ("hemisphere", "hemi", "side", "laterality")
# The extent of a head in MNI millimetres, with room for electrodes on the scalp.
_HEAD = np.array([[-100, -135, -90], [100, 105, 115]])


def hemisphere_groups(network: Network) -> NDArray[Any]:
    """One of "left", "right" and "" (neither) for each node.

    >>> hemisphere_groups(Network.from_edges([0, 1], [1, 2], labels=["C3", "Cz", "C4"])).tolist()
    ['left', '', 'right']
    """
    return find_hemispheres(network)[0]


def find_hemispheres(network: Network) -> tuple[NDArray[Any], tuple[str, ...]]:
    """The groups, and notes that say where they came from."""
    by_position = _from_positions(network)
    for source, sides in _named_sides(network):
        groups = np.array([side or NEITHER for side in sides], dtype=object)
        # Names must speak for half the nodes, or a stray "Mr. L" would divide a social network.
        if 2 * sides.count(None) <= len(sides) and {LEFT, RIGHT} <= set(groups):
            notes = [f"Hemispheres were read from {source}."]
            return groups, (*notes, *_disagreements(network, groups, by_position))
    if by_position is None:
        raise UserError(
            f"The hemispheres can't be told from this network, whose nodes are {listed(network.labels, 3)}. "
            "They need nodes on both sides with EEG channel names (C3, C4), labels with a side "
            "(Insula_L, rh-insula), an attribute called hemisphere, or MNI coordinates in millimetres. "
            "A partition file with the columns node and group also works."
        )
    return by_position, ("Hemispheres were read from the x coordinates, taken as MNI: negative is left.",)


def _named_sides(network: Network) -> Iterator[tuple[str, list[str | None]]]:
    """Each source's side for each node, or None where it says nothing."""
    channels = [_channel_side(label) for label in network.labels]
    if _is_montage(network.labels, channels):
        yield "the channel names: odd is left, even is right", channels
    yield "the sides in the labels", [_word_side(label) for label in network.labels]
    for name, values in network.attributes.items():
        if name.strip().casefold() in _ATTRIBUTE_NAMES and values.dtype == object:
            yield f"the attribute “{name}”", [_word_side(value) or NEITHER for value in values]


def _channel_side(label: str) -> str | None:
    """A bipolar channel, such as F3-C3, has a side only if both electrodes are on it."""
    name = re.sub(r"^eeg[\s:_-]*", "", label.strip().casefold()).strip(". ")
    first, *others = re.split(r"\s*[-:/_]\s*|\s+", name)
    electrodes = [first, *(other for other in others if not _REFERENCE.fullmatch(other))]
    sides = set()
    for electrode in electrodes:
        if not (found := _ELECTRODE.fullmatch(electrode)):
            return None
        sides.add(NEITHER if not found["number"] else LEFT if int(found["number"]) % 2 else RIGHT)
    return sides.pop() if len(sides) == 1 else NEITHER


def _is_montage(labels: Sequence[str], sides: Sequence[str | None]) -> bool:
    """False of nodes that are merely numbered, such as P1 to P12 or BioSemi's A1 to A32."""
    numbered = [re.fullmatch(r"([a-z]+)(\d+)", label.strip().casefold()) for label in labels]
    rows = {found[1] for found, side in zip(numbered, sides, strict=True) if found and side}
    if any(found and found[1] in rows and not 1 <= int(found[2]) <= 10 for found in numbered):
        return False
    counts = sorted(int(found[2]) for found in numbered if found)
    return not (len(rows) == 1 and len(labels) > 2 and counts == list(range(1, len(labels) + 1)))


def _word_side(text: str) -> str | None:
    words = re.findall(r"[a-z]+|\d+", re.sub(r"^(Left|Right|lh|rh)(?=[A-Z])", r"\1 ", text).casefold())
    # A lone letter counts only at an end: Brainnetome's SFG_L_7_1 ends in numbers, which are passed over.
    names = [word for word in words if not word.isdigit()]
    telling = [word for word in names if len(word) > 1 and word in _SIDE_WORDS] or names[:1] + names[-1:]
    sides = {_SIDE_WORDS[word] for word in telling if word in _SIDE_WORDS}
    return sides.pop() if len(sides) == 1 else None


def _from_positions(network: Network) -> NDArray[Any] | None:
    """Only where the nodes fit in a head, span much of it, and lie on both sides of x = 0."""
    positions = network.positions
    if positions is None or positions.shape[1] != 3:
        return None
    placed = positions[np.isfinite(positions).all(axis=1)]
    if not len(placed) or ((placed < _HEAD[0]) | (placed > _HEAD[1])).any():
        return None
    low, high = placed[:, 0].min(), placed[:, 0].max()
    if min(-low, high) < max(15, 0.5 * max(-low, high)):
        return None
    x = positions[:, 0]
    return np.select([x < 0, x > 0], [LEFT, RIGHT], NEITHER).astype(object)


def _disagreements(network: Network, groups: NDArray[Any], by_position: NDArray[Any] | None) -> list[str]:
    if by_position is None:
        return []
    crossed = np.flatnonzero((groups != by_position) & (groups != NEITHER) & (by_position != NEITHER))
    names = [network.labels[node] for node in crossed]
    where = f"The x coordinate puts {counted(len(names), 'node')} on the other side: {listed(names)}."
    return [f"{where} The names were followed."] if names else []
