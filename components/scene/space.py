"""A place for every node, with the axes, guides and cameras that go with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.core.arrays import Floats
from components.scene.camera import ANGLED, FROM_ABOVE, HIGH, Camera
from components.scene.colouring import number_text
from components.scene.palette import INK

MOST_FITTED = 20_000
MARGIN = 0.035
"""Room that a camera leaves round what it holds, for the points' own width and their names."""


@dataclass(frozen=True, eq=False)
class Guide:
    """Lines drawn behind the nodes. `segments` is line × end × coordinate."""

    segments: Floats
    colour: str = INK
    opacity: float = 0.25
    width: float = 1.0
    dashed: bool = False


@dataclass(frozen=True)
class Text:
    """Words centred on a place, or just beyond it as seen from the place `away_from`.

    A "side" is a large letter, such as a brain's L, and is left out while it is behind the scene's middle.
    The words of an `axis` are left out while it is seen end on, where they would all fall in one place.
    """

    place: ArrayLike
    text: str
    kind: Literal["title", "tick", "side"] = "title"
    away_from: ArrayLike | None = None
    axis: int | None = None


@dataclass(frozen=True, eq=False)
class Space:
    """`points` is node × 2 or 3, with NaN for a node that has no place. Other places are in the same units.

    With `axes`, a grid is drawn under these titles. The frame holds the points and `holds`, or `holds` alone
    if it `is_fixed`, as the frames of a film need. `views` are named pairs of a camera's angles; the first
    is the opening one. The user's camera stays for as long as the `name` does.
    """

    points: Floats
    axes: Sequence[str] | None = None
    name: str = "Own space"
    equal_scales: bool = True
    holds: Floats | None = None
    is_fixed: bool = False
    guides: Sequence[Guide] = ()
    texts: Sequence[Text] = ()
    views: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    is_flat: bool | None = None
    """Whether it is seen from above and can't be turned. By default, where the points are in 2D."""

    @property
    def flat(self) -> bool:
        return self.points.shape[1] == 2 if self.is_flat is None else self.is_flat

    @cached_property
    def bounds(self) -> Floats:
        """The lowest and the highest corner."""
        held = [part for part in (None if self.is_fixed else self.points, self.holds) if part is not None]
        columns = np.vstack(held).T
        return np.nan_to_num(
            [[end.reduce(one, initial=np.nan) for one in columns] for end in (np.fmin, np.fmax)]
        )

    @cached_property
    def transform(self) -> tuple[Floats, Floats]:
        """The centre and the factors that take a place to unit coordinates."""
        sides = np.ptp(self.bounds, axis=0)
        sides = np.full(sides.size, sides.max()) if self.equal_scales else sides
        return self.bounds.mean(axis=0), 1 / np.where(sides > 0, sides, 1)

    def unit(self, places: ArrayLike) -> NDArray[np.float32]:
        """In 3D, with the frame centred on the origin and its longest side 1. Renderers work in these."""
        centre, factors = self.transform
        given = np.asarray(places, dtype=float)
        placed = np.zeros((*given.shape[:-1], 3), dtype=np.float32)
        placed[..., : centre.size] = (given - centre) * factors
        return placed

    @cached_property
    def unit_points(self) -> NDArray[np.float32]:
        return self.unit(self.points)

    @cached_property
    def unit_guides(self) -> list[Guide]:
        """The grid and the other guides."""
        return [replace(one, segments=self.unit(one.segments)) for one in (*self._axes[0], *self.guides)]

    @cached_property
    def unit_texts(self) -> list[Text]:
        """The axes' labels and the other texts. Where two would overlap, the earlier stays."""

        def moved(place: Any) -> Any:
            return None if place is None else self.unit(place).tolist()

        texts = (*self.texts, *self._axes[1])
        return [replace(one, place=moved(one.place), away_from=moved(one.away_from)) for one in texts]

    @cached_property
    def cameras(self) -> dict[str, Camera]:
        """One for each of the `views`, or a single one with no name."""
        parts = [
            None if self.is_fixed else self.unit_points,
            None if self.holds is None else self.unit(self.holds),
        ]
        points = np.vstack([part for part in parts if part is not None])
        points = points[np.isfinite(points.sum(axis=1))]
        if len(points) > MOST_FITTED:  # the tips of spokes are few, and must not be cut off
            furthest = np.argpartition(-np.einsum("ij,ij->i", points, points), 2_000)[:2_000]
            points = np.vstack([points[:: len(points) // MOST_FITTED], points[furthest]])
        others: list[Any] = [np.zeros(3)]
        others += [guide.segments for guide in self.unit_guides] + [text.place for text in self.unit_texts]
        held = np.vstack([points, *(np.reshape(part, (-1, 3)) for part in others)])
        # A thin slab, as a flock is, shows its parts best from high up.
        is_slab = np.ptp(self.bounds[:, -1]) < 0.35 * np.ptp(self.bounds, axis=0)[:2].min()
        views = self.views or {"": FROM_ABOVE if self.flat else HIGH if is_slab else ANGLED}
        fitted = {name: Camera.fitted(held, *angles) for name, angles in views.items()}
        return {
            name: replace(one, reach=(one.reach[0] + MARGIN, one.reach[1] + MARGIN))
            for name, one in fitted.items()
        }

    @property
    def camera(self) -> Camera:
        return next(iter(self.cameras.values()))

    @cached_property
    def _axes(self) -> tuple[list[Guide], list[Text]]:
        """A grid on the floor, and an upright axis at its far left corner."""
        if self.axes is None:
            return [], []
        unit = 1 / self.transform[1]
        middle, half = self.bounds.mean(axis=0), np.maximum(np.ptp(self.bounds, axis=0) / 2, 0.08 * unit)
        low, high = middle - half - 0.025 * unit, middle + half + 0.025 * unit
        grid, lines, titles, labels, room = [], [], [], [], []
        for axis, title in enumerate(self.axes):
            start, across = low.copy(), np.zeros(low.size)
            if axis == 1 and not self.flat:  # the side of the floor that faces the opening camera
                start[0], across[0] = high[0], low[0] - high[0]
            else:
                across[int(axis == 0)] = (high - low)[int(axis == 0)]
            along = np.eye(low.size)[axis]
            end, inwards = start + along * (high - low), np.sign(across) * unit
            if axis < 2 and not self.flat:  # so that words go under a floor that is seen edge on
                inwards[2:] = 0.35 * unit[2:]
            lines.append([start, end])
            ticks = round_numbers(low[axis], high[axis], 2 + 4 * (high - low)[axis] / unit[axis])
            for tick, label in zip(ticks, _tick_labels(ticks), strict=True):
                place = start + along * (tick - low[axis])
                grid.append([place, place + (across if axis < 2 else 0.02 * inwards)])
                labels.append(Text(place, label, "tick", place + inwards, axis))
            if axis == 2:
                titles.append(Text(end + 0.03 * along * unit, title, away_from=start, axis=axis))
            else:
                place = (start + end) / 2 - (0.055 if self.flat and not axis else 0.1) * inwards
                titles.append(Text(place, title, away_from=place + inwards, axis=axis))
                room.append(Text(place - 0.04 * inwards, ""))
        frame = [Guide(np.array(grid).reshape(-1, 2, low.size)), Guide(np.array(lines), opacity=0.8)]
        return frame, [*titles, *labels, *room]


def round_numbers(low: float, high: float, about: float) -> Floats:
    """About this many multiples of 1, 2 or 5 times a power of ten, from `low` to `high`."""
    rough = (high - low) / about
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[np.searchsorted(steps, 0.8 * rough)]
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _tick_labels(ticks: Floats) -> list[str]:
    """With enough digits to differ, as degrees of latitude need."""
    spread = np.ptp(ticks) / np.abs(ticks).max() if ticks.size > 1 else 1
    return [number_text(tick, 3 + max(0, int(-np.log10(spread)))) for tick in ticks.tolist()]
