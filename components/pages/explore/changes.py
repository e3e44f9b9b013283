"""The cards that set a derived network beside its original. No other network has them."""

from typing import Any

from dash import dcc, html

from analysis.communities.levels import Level
from analysis.communities.methods import CommunityParameters
from analysis.communities.survey import covering, survey
from analysis.core.network import Network
from analysis.derivation.changes import MOST_OF_A_KIND, Changes, changes_from, shared_settings
from analysis.workspace.derived import steps_from_original
from analysis.workspace.results import TaskResult
from analysis.workspace.tasks import StoredNetwork, Task
from components.scene.changes import derived_scene, original_scene
from components.widgets.callbacks import Panel, Source, callback, combined
from components.widgets.cards import card
from components.widgets.deferred import Deferred
from components.widgets.job import Job
from components.widgets.network_view import NetworkView
from components.widgets.page import hint, link, row
from components.widgets.tables import TableCard

ABOUT = (
    "The node that **leads the network** is the one with the most influence, in whichever community.\n\n"
    "Both networks are divided with the method and settings on the left. Where those are automatic, they "
    "are chosen for the new network.\n\n"
    "Communities are matched by their members, not by their numbers. A node has **changed community** unless "
    "it is in its old community's successor: the one that has most of the old one, and is mostly made of it."
    "\n\nA **piece** is a set of nodes that edges connect, whatever their direction."
)
ABOUT_PICTURES = (
    "Both networks in the original's places. A community of the original has its successor's colour."
)
ABOUT_TABLE = (
    f"Up to {MOST_OF_A_KIND} community leaders of each network, and then the {MOST_OF_A_KIND} largest gains "
    "and losses in influence. Influence sums to 1 in each network, so the share of removed nodes goes to "
    "the rest."
)


class ChangeCards:
    """`level` gives the page's `Level`. `job` gives `Changes`, with the references [derived, original]."""

    def __init__(self, id: str, level: Source[TaskResult[Level]]) -> None:
        self.job, self.words = Job[Changes](f"{id}-job"), Panel(f"{id}-words")
        self.table = TableCard(f"{id}-table", "Leaders and influence, before and now", ABOUT_TABLE)
        self.before = NetworkView(f"{id}-before", "The original", ABOUT_PICTURES)
        self.after = NetworkView(f"{id}-after", "Now", ABOUT_PICTURES)
        self.job.runs(level)(_compare)
        self.before.shows(self.job)(lambda one: original_scene(one.references[1], _original(one), one.value))
        self.after.shows(self.job)(
            lambda one: derived_scene(one.reference, one.network, _original(one), one.value)
        )
        is_derived = combined(lambda one: steps_from_original(one.workspace, one.network), level)
        self.layout = Deferred(id, is_derived, self._cards).layout
        callback(self.words, self.job)(_words)
        self.table.shows(self.job)(lambda result: result.value.table())

    def _cards(self) -> html.Div:
        body = html.Div(
            [self.job.layout(), self.words.holding(className="section")], className="section card-body"
        )
        cards = row(
            card("What changed", body, about=ABOUT),
            self.before.layout("390px"),
            self.after.layout("390px"),
            columns="minmax(0, 2fr) repeat(2, minmax(0, 3fr))",
        )
        return html.Div([cards, self.table.layout("204px")], className="content")


def _original(result: TaskResult[Changes]) -> Network:
    return result.workspace.network(result.references[1])


def _compare(result: TaskResult[Level]) -> Task[Changes] | None:
    if not (steps := steps_from_original(result.workspace, result.network)):
        return None
    original, given = StoredNetwork(steps[0].reference), result.given(CommunityParameters)
    solved = Task(survey, original, covering(shared_settings(result.value, given)))
    return Task(changes_from, StoredNetwork(result.reference), original, result.task, solved, given)


def _words(result: TaskResult[Changes]) -> list[Any]:
    changes, steps = result.value, steps_from_original(result.workspace, result.network)
    back = dcc.Link(
        result.sources[1], link("/explore", network=result.references[1]), title="Open the original"
    )
    return [
        html.P(html.Strong(changes.leadership)),
        *map(html.P, changes.facts),
        hint("Derived from ", back, f": {'; '.join(step.description for step in steps)}."),
        hint(changes.settings),
    ]
