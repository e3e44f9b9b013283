"""What is on the Explore page."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, dcc, html

from analysis.communities.agreement import RIVALS, StabilityParameters
from analysis.communities.cdi import MAX_EIGENVECTORS
from analysis.workspace.selections import current_selection_key
from components.widgets.cards import FigureCard, card
from components.widgets.community_settings import SETTINGS, CommunitySettings
from components.widgets.downloads import Download
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.network_picker import network_picker
from components.widgets.page import (
    UNREPORTED,
    Page,
    View,
    aria,
    chosen,
    chosen_list,
    folded,
    row,
    section,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

NETWORK = "explore-network"
AXES = "explore-axes"
COLOUR = "explore-colour"
FIND = "explore-find"
CLEAR = "explore-clear"
SELECTION = "explore-selection"
SUMMARY = "explore-summary"
INSPECTOR = "explore-inspector"

METHOD = CommunitySettings("explore", Input(NETWORK, "value"))
SURVEY = Job("explore-survey")
SPLITS = Job("explore-splits")
REPEAT = Repeat("explore-repeat")
EXPORT = "explore-export"
EXPORT_FORMAT = "explore-export-format"
EXPORT_FORMATS = {
    ".graphml": "GraphML",
    ".gexf": "GEXF",
    ".csv": "CSV",
    ".npz": "NumPy (.npz)",
    ".mat": "MATLAB (.mat)",
}
EXPORTING = Download("explore-exporting")
SPLIT_OFFERS = "explore-split-offers"
SETTLED = "explore-settled"
STRIP_KEY = "explore-strip-key"

EIGENVECTOR_SPACE = FigureCard(
    "explore-space",
    "Eigenvector space",
    "Each node sits at its entries in the first $y$ left eigenvectors, $vL = \\lambda v$. "
    "A community is a spoke from the origin, and a diamond marks its **leader**.\n\n"
    "In **Algorithm 1** a leader follows nobody who is further out. Every other node joins the leader that "
    "it points towards most, among those that it reaches by edges leading outwards.\n\n"
    "**Aligned** joins each node to a tip that is further out in its own direction, and merges the spokes "
    "that share more ties than chance. There, and with **Leiden**, the leader is the member that a random "
    "walk visits most.\n\n"
    "Click a node to see its path. Pick two axes to lasso.",
    pickable=True,
)
NETWORK_SPACE = FigureCard(
    "explore-positions",
    "Network",
    "The same nodes at their own positions or, where they have none, in a layout that keeps linked nodes "
    "together.\n\nClick a node to see its path to its leader. In 2D, drag a lasso round several.",
    pickable=True,
)
STRIP = FigureCard(
    "explore-strip",
    "How the communities split",
    "The communities for 1 to 6 eigenvectors, as in Fig. 1 of the CDI paper. Click a map to use that number. "
    "A 3D network is seen along its thinnest direction. Each map draws up to 1,200 nodes.",
    pickable=True,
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
_MEANINGS = {
    "Influence": "Share of a random walk's visits. For Algorithm 1, share in the final consensus or, with "
    "the adjacency matrix, of centrality.",
    "Distance": "Distance from the origin of eigenvector space.",
    "Leader": "The most influential member. For Algorithm 1, the node at which the rising paths end.",
    "Furthest out": "The node at which the rising paths end. It has no more influence than any other.",
    "Most influential": "The member with the largest entry on axis 1.",
    "Community": "Numbered by total influence or, for Algorithm 1, by the most influential member's. "
    "0 is no community.",
}
COMMUNITY_TABLE = TableCard(
    "communities",
    "Communities",
    "Click a row to select that community. Hover on a heading for its meaning.",
    _MEANINGS,
)
NODE_TABLE = TableCard(
    "nodes", "Nodes", "The selected nodes, or all of them. Click a row to see that node's path.", _MEANINGS
)

CATEGORY = "explore-category"
CATEGORY_SCORES = "explore-category-scores"
MATCHING = Job("explore-matching")
OVERLAP_TABLE = TableCard(
    "category-overlaps", "Overlaps", "The number of nodes in each community (rows) and category (columns)."
)

TRUST = "explore-trust"
TRUST_NOTES = "explore-trust-notes"
RIVAL = "explore-rival"
TRIALS = Form("explore-trials", StabilityParameters)
AGREEMENT = Job("explore-agreement")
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
STABILITY = FigureCard(
    "explore-stability",
    "Stability of each node",
    "Each trial drops a few edges at random and finds the communities again. A node's stability is the "
    "share of trials in which it stays with the bulk of its community. Bright areas are real; a dark border "
    "could lie elsewhere.",
)


def _categories(view: View) -> html.Div:
    column = view.get("category") or None
    tools = [
        select(CATEGORY, "Column", {column: column} if column else {}, column, clearable=True),
        MATCHING.layout(),
        html.Div(id=CATEGORY_SCORES),
    ]
    about = (
        "**Adjusted mutual information** (AMI) and the **adjusted Rand index** (ARI) are 1 where the "
        "communities are the categories, and about 0 where they agree only by chance.\n\n"
        "A column of words or whole numbers can be a category. Nodes with an empty cell are left out."
    )
    question = card("Beside your own groups", html.Div(tools, className="section card-body"), about=about)
    return row(question, OVERLAP_TABLE.layout("190px"), columns="minmax(0, 1fr) minmax(0, 3.4fr)")


def _trust(view: View) -> list[Any]:
    tools = [
        dmc.Switch(id=TRUST, label="Compare methods", checked=view.get("compare") == "True"),
        select(RIVAL, "Set the communities beside", RIVALS, chosen(view, "rival", RIVALS)),
        folded("Stability trials", TRIALS.layout(view)),
        AGREEMENT.layout(),
        html.Div(id=TRUST_NOTES),
    ]
    question = card("Which method should I trust?", html.Div(tools, className="section card-body"))
    return [
        row(question, METHOD_TABLE.layout("190px"), columns="minmax(0, 1fr) minmax(0, 3.4fr)"),
        row(FLOWS.layout("400px"), STABILITY.layout("400px")),
    ]


def axis_choices(count: int) -> dict[str, str]:
    return {str(axis): f"v{axis}" for axis in range(1, count + 1)}


def layout(view: View) -> html.Div:
    every_axis = axis_choices(MAX_EIGENVECTORS)
    axes = [axis for axis in dict.fromkeys(chosen_list(view, "axes")) if axis in every_axis][:3]
    colour = view.get("colour", "community")
    tools = [
        network_picker(NETWORK, view),
        *METHOD.layout(view, updatemode="drag"),
        section("Result", html.Div(id=SUMMARY), SPLITS.layout(), html.Div(id=SPLIT_OFFERS)),
        dmc.MultiSelect(
            id=AXES, label="Axes to draw (2 or 3)", data=options(every_axis), value=axes, maxValues=3
        ),
        select(COLOUR, "Colour by", {colour: ""}, colour),
        section(
            "Selection",
            dmc.TextInput(
                id=FIND, placeholder="Find a node by name", debounce=True, **aria(label="Find a node")
            ),
            html.Div(id=INSPECTOR),
            dmc.Button("Clear selection", id=CLEAR, variant="default", size="compact-xs"),
        ),
        folded(
            "Export with communities",
            html.Div(select(EXPORT_FORMAT, "Format", EXPORT_FORMATS, ".graphml"), **UNREPORTED),
            dmc.Button("Export", id=EXPORT, variant="default"),
            EXPORTING.layout(),
        ),
        REPEAT.layout(),
    ]
    height = "max(320px, 100vh - 310px)"
    return workbench(
        tools,
        SURVEY.layout(),
        row(EIGENVECTOR_SPACE.layout(height), NETWORK_SPACE.layout(height)),
        STRIP.layout("145px"),
        row(COMMUNITY_TABLE.layout(), NODE_TABLE.layout()),
        row(SPECTRUM.layout("400px"), ORDERED_MATRIX.layout("400px")),
        _categories(view),
        *_trust(view),
        dcc.Store(SELECTION, data=current_selection_key(workspace())),
        dcc.Store(STRIP_KEY),
        dcc.Store(SETTLED),
    )


PAGE = Page(
    "/explore",
    "Explore",
    "See a network's leaders and communities in eigenvector space.",
    20,
    layout,
    ("network", *SETTINGS),
)
PAGE.remembers(
    network=Input(NETWORK, "value"),
    axes=Input(AXES, "value"),
    colour=Input(COLOUR, "value"),
    **METHOD.inputs,
    category=Input(CATEGORY, "value"),
    compare=Input(TRUST, "checked"),
    rival=Input(RIVAL, "value"),
    **TRIALS.inputs,
)
