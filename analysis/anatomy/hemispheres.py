"""Which side of the head each node is on."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.anatomy.electrodes import channel_electrodes
from analysis.core.arrays import Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import counted, listed

LEFT, RIGHT, NEITHER = "left", "right", ""
MIDLINE_MM = 5
LARGEST_BRAIN_MM = 150
SIDE_WORDS = dict.fromkeys(("l", "lh", "left"), LEFT) | dict.fromkeys(("r", "rh", "right"), RIGHT)
_ATTRIBUTE_NAMES = ("hemisphere", "hemi", "side", "laterality")
# The extent of a head in MNI millimetres, with room for electrodes on the scalp.
_HEAD = np.array([[-100, -135, -90], [100, 105, 115]])


def hemisphere_groups(network: Network) -> NDArray[Any]:
    """The side of the head that each node of `network` is on.

    Returns an array with one of "left", "right" and "" (neither) for each node. Sides come from the first of
    these that gives both: labels with a side, EEG channel names, an attribute such as hemisphere, and MNI
    coordinates. A network with none is refused.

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
            if crossed := [] if by_position is None else _crossed(network, sides.__getitem__):
                names = [network.labels[node] for node in crossed]
                where = f"{counted(len(names), 'node')} on the other side: {listed(names)}"
                notes.append(f"The x coordinate puts {where}. The names were followed.")
            return groups, tuple(notes)
    if by_position is None:
        raise UserError(
            f"The hemispheres can't be told from this network, whose nodes are {listed(network.labels, 3)}. "
            "They need nodes on both sides with EEG channel names (C3, C4), labels with a side "
            "(Insula_L, rh-insula), an attribute called hemisphere, or MNI coordinates in millimetres. "
            "A partition file with the columns node and group also works."
        )
    return by_position, ("Hemispheres were read from the x coordinates, taken as MNI: negative is left.",)


def mirror_nodes(labels: Sequence[str]) -> Ints | None:
    """For each node, its twin on the other side, or itself on the midline. None unless every node has one.

    >>> mirror_nodes(["C3", "Cz", "C4"]).tolist(), mirror_nodes(["Insula_R", "Insula_L"]).tolist()
    ([2, 1, 0], [1, 0])
    """
    sides, names = [word_side(label) for label in labels], list(map(_without_side, labels))
    if not any(sides):
        channels = channel_electrodes(labels)
        sides = list(map(_channel_side, channels))
        # 3 and 4 are twins, and so are 5 and 6.
        names = [
            re.sub(r"\d+", lambda number: str((int(number[0]) + 1) // 2), "-".join(own)) for own in channels
        ]
    place = {key: node for node, key in enumerate(zip(names, sides, strict=True))}
    other: dict[str | None, str] = {LEFT: RIGHT, RIGHT: LEFT}
    twins = [place.get((names[node], other[side])) if side else node for node, side in enumerate(sides)]
    return np.array(twins) if any(sides) and set(twins) == set(range(len(labels))) else None


def _without_side(label: str) -> str:
    return " ".join(word for word in re.findall(r"[^\W\d_]+|\d+", _spaced(label)) if word not in SIDE_WORDS)


def _spaced(text: str) -> str:
    """In lower case, with the side of LeftAmygdala as a word of its own."""
    return re.sub(r"^(Left|Right|lh|rh)(?=[A-Z])", r"\1 ", text).casefold()


def side_warnings(network: Network) -> list[str]:
    """A note on any nodes whose labels name one side while they lie on the other. Nothing is flipped."""
    points = network.positions
    if points is None or points.shape[1] != 3 or network.grid or (np.abs(points) > LARGEST_BRAIN_MM).any():
        return []
    crossed = _crossed(network, lambda node: word_side(network.labels[node]))
    wrong = [f"{network.labels[node]} (x = {points[node, 0]:+.0f})" for node in crossed]
    if not wrong:
        return []
    return [
        f"Warning: {counted(len(wrong), 'node is', 'nodes are')} named for one side and placed on the other: "
        f"{listed(wrong, 3)}. In MNI space the left has negative x. Nothing was flipped, so check the "
        "coordinates."
    ]


def _crossed(network: Network, side_of: Callable[[int], str | None]) -> list[int]:
    """The nodes that lie clearly across the midline from their side."""
    assert network.positions is not None
    x = network.positions[:, 0]
    clear = np.flatnonzero(np.abs(x) > MIDLINE_MM).tolist()
    return [node for node in clear if side_of(node) == (LEFT if x[node] > 0 else RIGHT)]


def _named_sides(network: Network) -> Iterator[tuple[str, list[str | None]]]:
    """Each source's side for each node, or None where it says nothing."""
    # Words come first: M1_R is the right motor cortex, not the left mastoid.
    yield "the sides in the labels", [word_side(label) for label in network.labels]
    channels = [_channel_side(electrodes) for electrodes in channel_electrodes(network.labels)]
    yield "the channel names: odd is left, even is right", channels
    for name, values in network.attributes.items():
        if name.strip().casefold() in _ATTRIBUTE_NAMES and values.dtype == object:
            yield f"the attribute “{name}”", [word_side(value) or NEITHER for value in values]


def _channel_side(electrodes: Sequence[str]) -> str | None:
    """A bipolar channel, such as F3-C3, has a side only if both electrodes are on it."""
    ends = [electrode.removesuffix("h")[-1] for electrode in electrodes]
    sides = {NEITHER if end == "z" else LEFT if int(end) % 2 else RIGHT for end in ends}
    return NEITHER if len(sides) > 1 else next(iter(sides), None)


def word_side(text: str) -> str | None:
    """The side that a name such as Insula_L or ctx-rh-insula states, if it states just one."""
    spaced = _spaced(text)
    words = re.findall(r"[^\W\d_]+", spaced)
    # A lone letter tells only at an end (numbers apart, as in SFG_L_7_1), or joined on as in ctx_L_insula.
    whole = [word for word in words if len(word) > 1]
    for telling in (whole, words[:1] + words[-1:], re.findall(r"(?<=[_.-])[lr](?=[_.-])", spaced)):
        if sides := {SIDE_WORDS[word] for word in telling if word in SIDE_WORDS}:
            return sides.pop() if len(sides) == 1 else None
    return None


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
