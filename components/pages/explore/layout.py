"""What is on the Explore page."""

import dash_mantine_components as dmc
from dash import Input, dcc, html

from analysis.communities.agreement import RIVALS, Agreement, StabilityParameters
from analysis.communities.categories import CategoryComparison
from analysis.communities.levels import Level
from components.pages.explore.changes import ChangeCards
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard, card
from components.widgets.community_settings import SETTINGS
from components.widgets.community_view import CommunityView
from components.widgets.deferred import Deferred
from components.widgets.derivation import DerivationTools
from components.widgets.forms import Form, select
from components.widgets.job import Job
from components.widgets.network_picker import NetworkPicker
from components.widgets.network_view import NetworkView
from components.widgets.page import (
    View,
    chosen,
    folded,
    hint,
    row,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.tables import TableCard

NETWORK = NetworkPicker("explore-network")
SURVEY = Job[Level]("explore-survey")
SETTLED = SURVEY.after(Input("explore-space-scene", "data"), Input("explore-positions-scene", "data"))
VIEW = CommunityView("explore", NETWORK, SURVEY, ("communities", "nodes"), SETTLED)
WHAT_IF = DerivationTools(VIEW, SETTLED)
CHANGES = ChangeCards("explore-changes", SETTLED)
REPEAT = Repeat("explore-repeat")
STRIP_KEY = "explore-strip-key"

EIGENVECTOR_SPACE = NetworkView(
    "explore-space",
    "Eigenvector space",
    "Each node sits at its entries in the first $y$ left eigenvectors, $vL = \\lambda v$. "
    "A community is a spoke from the origin, and a diamond marks its **leader**.\n\n"
    "In **Algorithm 1** a leader follows nobody who is further out. Every other node joins the leader that "
    "it points towards most, among those that it reaches by edges leading outwards.\n\n"
    "**Aligned** joins each node to a tip that is further out in its own direction, and merges the spokes "
    "that share more ties than chance. There, and with **Leiden**, the leader is the member that a random "
    "walk visits most.\n\n"
    "Click a node to see its path.",
)
NETWORK_SPACE = NetworkView(
    "explore-positions",
    "Network",
    "The same nodes at their own positions or, where they have none, in a layout that keeps linked nodes "
    "together.\n\nClick a node to see its path to its leader. The slider carries each node to its place "
    "in eigenvector space. Arrows mark the edges that go one way only, where there are few enough to tell.",
    follows=EIGENVECTOR_SPACE,
)
STRIP = FigureCard(
    "explore-strip",
    "How the communities split",
    "The communities for 1 to 6 eigenvectors, as in Fig. 1 of the CDI paper. Click a map to use that number. "
    "A 3D network is seen along its thinnest direction. Each map draws up to 1,200 nodes.",
    picks="point",
)
SPECTRUM = FigureCard(
    "explore-spectrum",
    "Spectrum",
    "The eigenvalue of each axis. For a Laplacian, a pattern shaped like that axis fades as "
    "$e^{-\\lambda t}$, so small eigenvalues mark the divisions that last. "
    "A complex pair gives one axis.",
)
ORDERED_MATRIX = FigureCard(
    "explore-adjacency",
    "Adjacency matrix by community",
    "One row and one column a node, with each community together and its leader first. Edges inside a "
    "community fall in its box. Ticks on the left mark the selection.",
)

CATEGORY = "explore-category"
CATEGORY_SCORES = Panel("explore-category-scores")
MATCHING = Job[CategoryComparison]("explore-matching", "This network has no such column.")
OVERLAP_TABLE = TableCard(
    "category-overlaps", "Overlaps", "The number of nodes in each community (rows) and category (columns)."
)

TRUST = "explore-trust"
TRUST_NOTES = Panel("explore-trust-notes")
RIVAL = "explore-rival"
TRIALS = Form("explore-trials", StabilityParameters)
AGREEMENT = Job[Agreement]("explore-agreement")
METHOD_TABLE = TableCard(
    "methods",
    "Methods side by side",
    "**Modularity** is the share of edge weight inside groups, less what chance would put there. Leiden "
    "maximises it, and aligned merges by it. CDI does not try to: it groups nodes by who leads them.\n\n"
    "The **adjusted Rand index** (ARI) is 1 for the same partition, and about 0 for unrelated ones.\n\n"
    "The chosen method comes first, and the others have their default settings. k-means gets as many "
    "clusters as there are communities, and bisection the nearest power of two.",
)
FLOWS = FigureCard(
    "explore-flows",
    "Where the nodes go",
    "Each band is the nodes that a community shares with a group of the other method. "
    "One wide band means that the methods agree on it.",
)
STABILITY = NetworkView(
    "explore-stability",
    "Stability of each node",
    "Each trial drops a few edges at random and finds the communities again. A node's stability is the "
    "share of trials in which it stays with the bulk of its community. Bright areas are real; a dark border "
    "could lie elsewhere.",
)


def _categories(view: View) -> html.Section:
    column = view.get("category") or None
    tools = [
        select(CATEGORY, "Column", {column: column} if column else {}, column, clearable=True),
        hint("A node file can bring a column of groups."),
    ]
    about = (
        "**Adjusted mutual information** (AMI) and the **adjusted Rand index** (ARI) are 1 where the "
        "communities are the categories, and about 0 where they agree only by chance.\n\n"
        "A column of words or whole numbers can be a category. Nodes with an empty cell are left out."
    )
    return card("Beside your own groups", html.Div(tools, className="card-body in-a-line"), about=about)


def _overlaps() -> html.Div:
    return html.Div(
        [MATCHING.layout(), _beside("Agreement", CATEGORY_SCORES, OVERLAP_TABLE)], className="content"
    )


def _beside(title: str, words: Panel, table: TableCard) -> html.Div:
    said = card(title, html.Div(words.holding(), className="section card-body"))
    return row(said, table.layout("190px"), columns="minmax(0, 1fr) minmax(0, 3.4fr)")


def _trust(view: View) -> html.Section:
    tools = [
        dmc.Switch(id=TRUST, label="Compare methods", checked=view.get("compare") == "True"),
        select(RIVAL, "Set the communities beside", RIVALS, chosen(view, "rival", RIVALS)),
        folded("Stability trials", TRIALS.layout(view)),
    ]
    return card("Which method should I trust?", html.Div(tools, className="card-body in-a-line"))


def _comparison() -> html.Div:
    rows = [
        AGREEMENT.layout(),
        _beside("Stability", TRUST_NOTES, METHOD_TABLE),
        row(FLOWS.layout("400px"), STABILITY.layout("400px")),
    ]
    return html.Div(rows, className="content")


OVERLAPS = Deferred("explore-overlaps", Input(CATEGORY, "value"), _overlaps)
COMPARISON = Deferred("explore-comparison", Input(TRUST, "checked"), _comparison)


def layout(view: View) -> html.Div:
    tools = [
        NETWORK.layout(view),
        *VIEW.result_tools(view, updatemode="drag"),
        VIEW.selection_tools(view),
        WHAT_IF.layout(),
        VIEW.export_tools(),
        REPEAT.layout(),
    ]
    height = "max(320px, 100vh - 324px)"
    return workbench(
        tools,
        SURVEY.layout(),
        VIEW.finding.layout(),
        CHANGES.layout(),
        row(EIGENVECTOR_SPACE.layout(height), NETWORK_SPACE.layout(height)),
        STRIP.layout("145px"),
        row(VIEW.community_table.layout(), VIEW.node_table.layout()),
        row(SPECTRUM.layout("400px"), ORDERED_MATRIX.layout("400px")),
        _categories(view),
        OVERLAPS.layout(),
        _trust(view),
        COMPARISON.layout(),
        dcc.Store(STRIP_KEY),
    )


ABOUT = "See a network's leaders and communities in eigenvector space."
PAGE = Page("/explore", "Explore", "Communities", ABOUT, 20, layout, ("network", *SETTINGS))
PAGE.remembers(
    **VIEW.remembered,
    category=Input(CATEGORY, "value"),
    compare=Input(TRUST, "checked"),
    rival=Input(RIVAL, "value"),
    **TRIALS.inputs,
)
