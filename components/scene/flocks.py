"""Scenes of flocks: who should lead one, a turn spreading through it, and recorded animals in motion."""

from dataclasses import replace

import numpy as np

from analysis.communities.borders import community_borders
from analysis.communities.result import Communities
from analysis.consensus.comparison import Leadership, Startle
from analysis.core.arrays import Floats
from analysis.core.network import Network
from analysis.core.text import counted
from analysis.motion.tracks import FollowedTracks
from components.scene.camera import from_above
from components.scene.colouring import Colouring, by_community, by_value
from components.scene.networks import MOST_NUMBERS, own_space
from components.scene.palette import HIGHLIGHT, PALETTE
from components.scene.scene import MOST_LEADERS, Film, Rings, Scene
from components.scene.space import Space, Text

MOST_RINGS = 400
WHOLE_SHARE_PIXELS = 110
TURNS = {"Your pick": PALETTE[0], "Optimum": HIGHLIGHT}
TURN_TICKS = (0, 0.05, 0.25, 0.5, 1)
SECOND_FLOCK = np.array([1.12, 0.0])
"""Where the optimum's copy of the flock is drawn, beside the user's."""


def flock_colouring(network: Network, communities: Communities) -> Colouring:
    assert network.positions is not None
    community = communities.community
    return by_community(community, community_borders(network, community, network.positions))


def flock_scene(name: str, network: Network, found: Leadership | Communities) -> Scene:
    """Communities and, once there is an allocation, discs whose areas are its shares."""
    assert network.positions is not None
    communities, rings, cut = found if isinstance(found, Communities) else found.communities, [], ""
    if isinstance(found, Leadership):
        holders = found.allocation.holders
        diameters = WHOLE_SHARE_PIXELS * np.sqrt(found.allocation.shares[holders[:MOST_RINGS]])
        rings = [Rings(holders[:MOST_RINGS], diameters, fill=0.28)]
        cut = f", the {MOST_RINGS} largest of {holders.size:,}" if holders.size > MOST_RINGS else ""
    return Scene(
        name,
        own_space(network, network.positions),
        network.labels,
        flock_colouring(network, communities),
        leaders=communities.marked_leaders,
        named=communities.marked_leaders[:MOST_LEADERS],
        most_names=MOST_NUMBERS,
        rings=rings,
        caption=f"Pink discs have the areas of the allocation's shares{cut}." if rings else "",
    )


def startle_scene(name: str, network: Network, startle: Startle, *, plays: bool = False) -> Scene:
    """Both flocks from above, the user's and then the optimum's. A bird points as far as it has turned."""
    assert network.positions is not None
    flat, turns = from_above(network.positions), (startle.own, startle.best)
    top = flat[:, 1].max() + 0.04
    titles = [
        Text((middle, top), f"{title}: rate {turn.rate:.3g}")
        for title, turn, middle in zip(TURNS, turns, (0, SECOND_FLOCK[0]), strict=True)
    ]
    space = Space(
        np.vstack([flat, flat + SECOND_FLOCK]),
        name="From above",
        holds=flat.min(axis=0)[None] - 0.04,
        texts=titles,
    )
    shares = np.concatenate([turn.shares for turn in turns])
    led = np.argsort(-shares)[: min(2 * MOST_RINGS, np.count_nonzero(shares > 1e-4))]
    rings, labels = [Rings(led, 13 + 18 * np.sqrt(shares[led]))], network.labels * 2
    ticks = [(float(np.sqrt(tick)), f"{tick:.0%}") for tick in TURN_TICKS]

    def frame(number: int) -> Scene:
        turned = np.concatenate([turn.progress[number] for turn in turns]).clip(0, 1).astype(float)
        # Colour goes by the square root, or the first few percent of a turn could not be seen spreading.
        colouring = by_value("Share of the turn made", np.sqrt(turned), (0, 1))
        headings = np.column_stack([np.cos(turned * np.pi / 2), np.sin(turned * np.pi / 2)])
        colouring = replace(colouring, values=turned, ticks=ticks)
        return Scene(
            name, space, labels, colouring, headings=headings, rings=rings, sizes=np.full(len(labels), 0.85)
        )

    means = [turn.progress.mean(axis=1) for turn in turns]
    captions = [
        f"t = {time:,.{2 if time < 10 else 0}f}: yours {own:.0%}, optimum {best:.0%}"
        for time, own, best in zip(startle.times, *means, strict=True)
    ]
    start = 0 if plays else int(np.argmax(means[1] > 0.6))
    return replace(
        frame(start),
        film=Film(frame, startle.times.tolist(), captions, start, plays=plays, batch=_batch(len(labels))),
    )


def recording_scene(name: str, recording: FollowedTracks, start: int = 1, *, centred: bool = False) -> Scene:
    """Colour is community, size is influence, and diamonds lead. `centred` keeps the group's middle still."""
    moments = recording.moments

    def places(number: int) -> Floats:
        points = moments[number].positions
        return points - points.mean(axis=0) if centred and len(points) else points

    everywhere = np.vstack([places(number) for number in range(len(moments))])
    axes = [f"{axis} from the centre" if centred else axis for axis in "xyz"[: everywhere.shape[1]]]
    corners = np.array([everywhere.min(axis=0), everywhere.max(axis=0)])

    def frame(number: int) -> Scene:
        moment = moments[number]
        colouring = replace(by_community(moment.colour), title="Colour", legend={}, more=0)
        return Scene(
            f"{name} {moment.frame}",
            Space(places(number), axes, f"{name} {centred}", holds=corners, is_fixed=True),
            [recording.tracks.labels[animal] for animal in moment.animals],
            colouring,
            sizes=(0.45 + 0.2 * np.sqrt(moment.influence * moment.animals.size)).clip(max=2),
            sized_by="Influence",
            leaders=np.flatnonzero(moment.is_leader),
        )

    captions = [
        f"Frame {one.frame:,}: {counted(one.animals.size, 'animal')}, "
        f"{counted(one.communities, 'community', 'communities')}"
        for one in moments
    ]
    first = recording.place_of(start)
    batch = _batch(int(recording.tracks.present.max()))
    return replace(
        frame(first), film=Film(frame, [one.frame for one in moments], captions, first, batch=batch)
    )


def _batch(nodes: int) -> int:
    """Few enough frames that scrubbing stays quick."""
    return min(1 + 10_000 // nodes, 10)
