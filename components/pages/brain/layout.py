"""What is on the Brain page."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, callback, dcc, html

from analysis.brain.anatomy import OUTLINES
from analysis.brain.mapping import STRONGEST_EDGES, has_3d_positions
from analysis.brain.measures import CoreParameters
from analysis.errors import UserError
from analysis.generators.examples import is_recipe, recipe
from analysis.parameters import Parameters, parameter
from analysis.workspace.selections import current_selection_key
from components.widgets.cards import FigureCard
from components.widgets.community_settings import SETTINGS, CommunitySettings
from components.widgets.downloads import Download
from components.widgets.forms import Form, options, select
from components.widgets.job import Job
from components.widgets.page import (
    UNREPORTED,
    Page,
    View,
    chosen_list,
    folded,
    hint,
    row,
    section,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.session import notify, workspace
from components.widgets.tables import TableCard
from components.widgets.uploads import FilePicker
from components.widgets.viewpoint import Viewpoint


@dataclass(frozen=True)
class AtlasLook(Parameters):
    edges: int = parameter(150, "Strongest edges", "How many to draw.", low=0, high=STRONGEST_EDGES, step=50)
    names: int = parameter(12, "Names", "How many. Hover on any node for its own.", low=0, high=200, step=4)


NETWORK = "brain-network"
CURRENT = "brain-current"
OUTLINE = "brain-outline"
AXES = "brain-axes"
ONLY = "brain-only"
HIDDEN = "brain-hidden"
SELECTION = "brain-selection"
INSPECTOR = "brain-inspector"
CLEAR = "brain-clear"
SUMMARY = "brain-summary"
SPLIT_OFFERS = "brain-split-offers"
WARNINGS = "brain-warnings"
FOR_VOXELS, FOR_ATLAS, FOR_ATLAS_EXPORT = "brain-for-voxels", "brain-for-atlas", "brain-for-atlas-export"
EXPORT, CORES_ONLY = "brain-export", "brain-cores-only"
BALLS = "balls"

PHANTOMS = {
    recipe("brain", nodes=50_000): "Synthetic, 50,000 voxels",
    recipe("brain", nodes=250_000): "Synthetic, 250,000 voxels",
    recipe("brain", nodes=880_000): "Synthetic, the paper's size",
}
METHOD = CommunitySettings("brain", Input(NETWORK, "value"))
CORE = Form("brain-core", CoreParameters)
ATLAS_LOOK = Form("brain-atlas", AtlasLook)
ATLAS = FilePicker("brain-atlas-image", "atlas", "Paint", {BALLS: "A 5 mm ball round each node"})
MAPPING = Job("brain-mapping")
SPLITS = Job("brain-splits")
EXPORTING = Download("brain-exporting")
REPEAT = Repeat("brain-repeat")

BRAIN = FigureCard(
    "brain-3d",
    "Communities in the brain",
    "Each colour is a community. In a voxel graph its **core** is drawn solid: the "
    "voxels with $|v_k(i)|$ above the threshold on some axis $k$. An atlas graph shows every region.\n\n"
    "In MNI space the surface is the fsaverage cortex, not this subject's own. Elsewhere it is the data's "
    "convex hull. L marks low $x$, as in MNI coordinates.\n\nClick a node to select its community.",
    pickable=True,
)
VIEWPOINT = Viewpoint(BRAIN)
SCATTER = FigureCard(
    "brain-space",
    "Eigenvector space",
    "Each node sits at its entries in the first $y$ eigenvectors; for a voxel graph, $Av = \\lambda v$. A "
    "community trails towards the origin, and a diamond marks its leader. Most of the drawn points are "
    "core nodes.\n\n"
    "Click a node to select its community. With two axes (under More settings), a lasso finds those nodes "
    "in the brain, drawn here or not.",
    pickable=True,
)
OUTLINE_VIEWS = FigureCard(
    "brain-outlines",
    "Outline views",
    "The brain seen through from the right, from behind and from above, so its left is on your left. No "
    "voxel is left out: each line of sight shows the one that is furthest from the origin of eigenvector "
    "space, solid if it is in a core.",
    pickable=True,
)
TABLE = TableCard(
    "brain-communities",
    "Communities",
    "Click a row to select that community. Hover on a heading for its meaning.",
    {
        "Community": "Numbered by total influence or, for Algorithm 1, by the most influential member's.",
        "Leader": "The most influential member. For Algorithm 1, the node at which the rising paths end. "
        "A voxel is named by its centre in mm.",
        "Core": "Nodes with an entry above the threshold on some axis.",
        "Influence": "Share of a random walk's visits. For Algorithm 1, share in the final consensus or, "
        "with the adjacency matrix, of centrality.",
    },
)


def _opening_network(view: View) -> str:
    """The current network if it can be a brain, and otherwise the phantom."""
    reference = view.get("network", "")
    with suppress(UserError):
        title = workspace().title(reference)
        if is_recipe(reference):
            return reference if reference.startswith("brain:") else next(iter(PHANTOMS))
        if not workspace().is_small(reference) or has_3d_positions(workspace().network(reference)):
            return reference
        notify(f"{title} has no 3D positions, so this is a synthetic brain. Upload it with its node file.")
    return next(iter(PHANTOMS))


def _network_options(reference: str) -> list[Any]:
    own = {
        entry.reference: entry.name
        for entry in workspace().entries()
        if entry.reference.startswith("brain:") or not is_recipe(entry.reference)
    }
    linked = {} if reference in own | PHANTOMS else {reference: workspace().title(reference)}
    examples = {key: title for key, title in PHANTOMS.items() if key not in own}
    groups = {"From this link": linked, "Your networks": own, "Examples": examples}
    return [{"group": title, "items": options(items)} for title, items in groups.items() if items]


def _numbers(id: str, label: str, placeholder: str, view: View, name: str, **details: Any) -> dmc.MultiSelect:
    """Its choices arrive with the result."""
    value = [part for part in dict.fromkeys(chosen_list(view, name)) if part.isdecimal() and len(part) < 8]
    return dmc.MultiSelect(id=id, label=label, placeholder=placeholder, data=value, value=value, **details)


def layout(view: View) -> html.Div:
    reference = _opening_network(view)
    # Another network's settings would not suit the phantom that stands in for it.
    own = view if reference == view.get("network") else {k: v for k, v in view.items() if k not in SETTINGS}
    outline = view.get("outline") if view.get("outline") in OUTLINES else None
    export = [
        html.Div(dmc.Switch(id=CORES_ONLY, label="Cores only", checked=False)),
        html.Div(
            ATLAS.layout([], "Drop the atlas to paint its regions", ".nii or .nii.gz"), id=FOR_ATLAS_EXPORT
        ),
        dmc.Button("Download label image", id=EXPORT, variant="default"),
        EXPORTING.layout(),
    ]
    tools = [
        dmc.Select(
            id=NETWORK,
            label="Network",
            data=_network_options(reference),
            value=reference,
            allowDeselect=False,
        ),
        html.Div(
            hint(dcc.Link("Upload", "/networks"), " a tractogram, or a matrix with its coordinates."),
            **UNREPORTED,
        ),
        html.Div(id=WARNINGS),
        SPLITS.layout(),
        html.Div(id=SPLIT_OFFERS),
        *METHOD.layout(own),
        section(
            "Result",
            html.Div(id=INSPECTOR),
            dmc.Button("Clear selection", id=CLEAR, variant="default", size="compact-xs", display="none"),
            html.Div(id=SUMMARY),
        ),
        VIEWPOINT.opacity_slider(view),
        html.Div(CORE.layout(view), id=FOR_VOXELS),
        html.Div(ATLAS_LOOK.layout(view), id=FOR_ATLAS, hidden=True, className="two-up"),
        _numbers(ONLY, "Isolate communities", "All are shown", view, "only"),
        _numbers(HIDDEN, "Hide communities", "None", view, "hidden"),
        folded(
            "More settings",
            select(OUTLINE, "Outline", OUTLINES, outline, placeholder="Automatic", clearable=True),
            _numbers(AXES, "Axes to draw (2 or 3)", "", view, "axes", maxValues=3),
        ),
        html.Div(folded("Export as NIfTI", *export), **UNREPORTED),
        REPEAT.layout(),
    ]
    height = "max(300px, 100vh - {}px)"
    return workbench(
        tools,
        MAPPING.layout(),
        row(
            BRAIN.layout(height.format(370), below=VIEWPOINT.buttons()),
            SCATTER.layout(height.format(340)),
            columns="3fr 2fr",
        ),
        row(OUTLINE_VIEWS.layout("192px"), TABLE.layout("192px"), columns="3fr 2fr"),
        dcc.Store(SELECTION, data=current_selection_key(workspace())),
        dcc.Store(CURRENT, data=view.get("network")),
    )


@callback(Output(CURRENT, "data"), Input(NETWORK, "value"), prevent_initial_call=True)
def make_current(reference: str) -> str:
    """Only a choice does. A phantom that stands in must not displace the network on the other pages."""
    return reference


PAGE = Page(
    "/brain", "Brain", "See a connectome's communities inside the cortex.", 70, layout, ("network", *SETTINGS)
)
PAGE.remembers(
    network=Input(CURRENT, "data"),
    outline=Input(OUTLINE, "value"),
    axes=Input(AXES, "value"),
    only=Input(ONLY, "value"),
    hidden=Input(HIDDEN, "value"),
    opacity=VIEWPOINT.opacity,
    **METHOD.inputs,
    **CORE.inputs,
    **ATLAS_LOOK.inputs,
)
