"""What the Explore page is showing, gathered from the keys that the browser holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.arrays import Ints
from analysis.communities.result import Communities
from analysis.communities.survey import Survey
from analysis.network import Network
from analysis.workspace.selections import Selection, selection_of
from components.figures.colouring import Colouring, by_attribute, by_community, by_value
from components.figures.communities import community_drawing
from components.figures.nodes import NodeDrawing
from components.widgets import session
from components.widgets.job import result_of

ATTRIBUTE = "attribute:"


@dataclass(frozen=True, eq=False)
class Scene:
    reference: str
    network: Network
    survey: Survey
    result: Communities
    selection: Selection | None

    @classmethod
    def of(cls, done: dict[str, Any] | None, selection_key: str | None = None) -> "Scene":
        survey = result_of(done)
        assert done is not None
        reference = done["network"]
        selection = selection_of(session.workspace(), reference, selection_key)
        return cls(reference, session.network(reference), survey, survey.at(*done["level"]), selection)

    @cached_property
    def path(self) -> list[int]:
        focus = self.selection.focus if self.selection else None
        return [] if focus is None else self.result.path_to_leader(self.network, focus)

    @property
    def selected(self) -> Ints | None:
        if self.selection is None:
            return None
        return np.array(self.path) if self.path else self.selection.nodes

    def colour_choices(self) -> dict[str, str]:
        own = {f"{ATTRIBUTE}{name}": name for name in self.network.attributes}
        return {"community": "Community", "influence": "Influence", "distance": "Distance from origin", **own}

    def colouring(self, choice: str | None) -> Colouring:
        name = (choice or "").removeprefix(ATTRIBUTE)
        if choice == "influence":
            return by_value("Influence", self.result.influence)
        if choice == "distance":
            return by_value("Distance", self.result.distance)
        if name != choice and name in self.network.attributes:
            return by_attribute(name, self.network.attributes[name])
        return by_community(self.result.community)

    def drawing(self, colour: str | None) -> NodeDrawing:
        marks = {"selected": self.selected, "path": self.path}
        return community_drawing(
            self.network, self.result, self.survey.positions, self.colouring(colour), **marks
        )

    def axes(self, chosen: list[str] | None) -> list[int]:
        """The user's axes, or else the paper's: 2 and 3, where there are that many."""
        count = self.result.axes.count
        return [int(axis) for axis in chosen or () if int(axis) <= count] or (
            [2, 3] if count >= 3 else [2, 1]
        )
