"""What is on the Explore page."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, dcc, html

from analysis.communities.agreement import RIVALS, StabilityParameters
from analysis.communities.cdi import MAX_EIGENVECTORS, CdiParameters
from analysis.workspace.selections import current_selection_key
from components.widgets.cards import FigureCard, card
from components.widgets.downloads import Download
from components.widgets.forms import Form, options, select, slider
from components.widgets.job import Job
from components.widgets.network_picker import network_picker
from components.widgets.page import (
    UNREPORTED,
    Page,
    View,
    aria,
    chosen,
    chosen_list,
    chosen_number,
    folded,
    row,
    section,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.session import workspace
from components.widgets.tables import TableCard

NETWORK = "explore-network"
EIGENVECTORS = "explore-eigenvectors"
AXES = "explore-axes"
COLOUR = "explore-colour"
FIND = "explore-find"
CLEAR = "explore-clear"
SELECTION = "explore-selection"
SUMMARY = "explore-summary"
INSPECTOR = "explore-inspector"

MATRIX = Form("explore", CdiParameters, without=["eigenvectors"])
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
    "The further from the origin, the more it leads.\n\n"
    "A **leader** (a diamond) follows nobody who is further out. Every other node joins the leader that it "
    "points towards most, among those that it reaches by edges leading outwards. "
    "Dotted trails join the first leaders to the origin.\n\n"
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
    "Influence": "Share in the final consensus. For the adjacency matrix, share of centrality.",
    "Distance": "Distance from the origin of eigenvector space.",
    "Leader": "The node at which the community's rising paths end.",
    "Most influential": "The member with the largest entry on axis 1.",
    "Community": "Numbered by influence. 0 is no community.",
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

TRUST = "explore-trust"
TRUST_NOTES = "explore-trust-notes"
RIVAL = "explore-rival"
TRIALS = Form("explore-trials", StabilityParameters)
AGREEMENT = Job("explore-agreement")
METHOD_TABLE = TableCard(
    "methods",
    "Methods side by side",
    "**Modularity** is the share of edge weight inside groups, less what chance would put there. Louvain "
    "maximises it. CDI does not try to: it groups nodes by who leads them.\n\n"
    "The **adjusted Rand index** (ARI) is 1 for the same partition, and about 0 for unrelated ones.\n\n"
    "k-means gets as many clusters as CDI finds, and bisection the nearest power of two. Both ignore "
    "direction.",
)
FLOWS = FigureCard(
    "explore-flows",
    "Where the nodes go",
    "Each band is the nodes that a CDI community shares with a group of the other method. "
    "One wide band means that the methods agree on it.",
)
STABILITY = FigureCard(
    "explore-stability",
    "Stability of each node",
    "Each trial drops a few edges at random and runs CDI again. A node's stability is the share of trials "
    "in which it stays with the bulk of its community. Bright areas are real; a dark border could lie "
    "elsewhere.",
)


def _trust(view: View) -> list[Any]:
    tools = [
        dmc.Switch(id=TRUST, label="Compare methods", checked=view.get("compare") == "True"),
        select(RIVAL, "Set CDI beside", RIVALS, chosen(view, "rival", RIVALS)),
        folded("Stability trials", TRIALS.layout(view)),
        AGREEMENT.layout(),
        html.Div(id=TRUST_NOTES),
    ]
    question = card("Which method should I trust?", html.Div(tools, className="section card-body"))
    return [
        row(question, METHOD_TABLE.layout("165px"), columns="1fr 3fr"),
        row(FLOWS.layout("400px"), STABILITY.layout("400px")),
    ]


def axis_choices(count: int) -> dict[str, str]:
    return {str(axis): f"v{axis}" for axis in range(1, count + 1)}


def layout(view: View) -> html.Div:
    eigenvectors = chosen_number(view, "eigenvectors", CdiParameters.eigenvectors, 1, MAX_EIGENVECTORS)
    every_axis = axis_choices(MAX_EIGENVECTORS)
    axes = [axis for axis in dict.fromkeys(chosen_list(view, "axes")) if axis in every_axis][:3]
    colour = view.get("colour", "community")
    tools = [
        network_picker(NETWORK, view),
        slider(
            EIGENVECTORS,
            "Eigenvectors y",
            1,
            MAX_EIGENVECTORS,
            eigenvectors,
            (1, 3, 6, 10, 15, 20),
            updatemode="drag",
        ),
        MATRIX.layout(view),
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
        section("Result", html.Div(id=SUMMARY), SPLITS.layout(), html.Div(id=SPLIT_OFFERS)),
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
        *_trust(view),
        dcc.Store(SELECTION, data=current_selection_key(workspace())),
        dcc.Store(STRIP_KEY),
        dcc.Store(SETTLED),
    )


PAGE = Page(
    "/explore", "Explore", "See a network's leaders and communities in eigenvector space.", 20, layout
)
PAGE.remembers(
    network=Input(NETWORK, "value"),
    eigenvectors=Input(EIGENVECTORS, "value"),
    axes=Input(AXES, "value"),
    colour=Input(COLOUR, "value"),
    **MATRIX.inputs,
    compare=Input(TRUST, "checked"),
    rival=Input(RIVAL, "value"),
    **TRIALS.inputs,
)
