"""What is on the Brain page."""

from dataclasses import dataclass

import dash_mantine_components as dmc
from dash import Input, dcc, html

from analysis.anatomy.surfaces import OUTLINES
from analysis.brain.mapping import STRONGEST_EDGES, BrainLevel, has_3d_positions
from analysis.brain.measures import CoreParameters
from analysis.core.parameters import Parameters, parameter
from analysis.generators.examples import is_recipe, recipe
from components.widgets.callbacks import Panel
from components.widgets.cards import FigureCard
from components.widgets.community_settings import SETTINGS
from components.widgets.community_view import CommunityView
from components.widgets.downloads import Download
from components.widgets.forms import Form, select
from components.widgets.job import Job
from components.widgets.network_picker import NetworkPicker
from components.widgets.network_view import NetworkView
from components.widgets.opacity import OpacitySlider
from components.widgets.page import (
    View,
    chosen_numbers,
    folded,
    hint,
    row,
    workbench,
)
from components.widgets.repeat import Repeat
from components.widgets.routing import Page
from components.widgets.session import workspace
from components.widgets.uploads import FilePicker


@dataclass(frozen=True)
class AtlasLook(Parameters):
    edges: int = parameter(150, "Strongest edges", "How many to draw.", low=0, high=STRONGEST_EDGES, step=50)
    names: int = parameter(12, "Names", "How many. Hover on any node for its own.", low=0, high=200, step=4)


OUTLINE = "brain-outline"
ONLY = "brain-only"
HIDDEN = "brain-hidden"
WARNINGS = Panel("brain-warnings")
FOR_VOXELS, FOR_ATLAS, FOR_ATLAS_EXPORT = "brain-for-voxels", "brain-for-atlas", "brain-for-atlas-export"
CORES_ONLY = "brain-cores-only"
BALLS = "balls"
MOST_CHECKED_EDGES = 100_000

PHANTOMS = {
    recipe("brain", nodes=50_000): "Synthetic, 50,000 voxels",
    recipe("brain", nodes=250_000): "Synthetic, 250,000 voxels",
    recipe("brain", nodes=880_000): "Synthetic, the paper's size",
}


def _objection(reference: str) -> str | None:
    """A large upload is not loaded here: its job says so if it has no positions."""
    if is_recipe(reference):
        return None if reference.startswith("brain:") else ""
    entry = workspace().entry(reference)
    if entry and entry.edges <= MOST_CHECKED_EDGES and not has_3d_positions(workspace().network(reference)):
        return f"{entry.name} has no 3D positions: upload it with its node file."
    return None


NETWORK = NetworkPicker("brain-network", PHANTOMS, _objection)
MAPPING = Job[BrainLevel]("brain-mapping")
VIEW = CommunityView("brain", NETWORK, MAPPING, ("brain-communities", "brain-nodes"))
CORE = Form("brain-core", CoreParameters)
ATLAS_LOOK = Form("brain-atlas", AtlasLook)
ATLAS = FilePicker("brain-atlas-image", "atlas", "Paint", {BALLS: "A 5 mm ball round each node"})
IMAGE = Download("brain-image")
REPEAT = Repeat("brain-repeat")

BRAIN = NetworkView(
    "brain-3d",
    "Communities in the brain",
    "Each colour is a community. In a voxel graph its **core** is drawn solid: the "
    "voxels with $|v_k(i)|$ above the threshold on some axis $k$. An atlas graph shows every region.\n\n"
    "In MNI space the surface is the fsaverage cortex, not this subject's own. Elsewhere it is the data's "
    "convex hull. L marks low $x$, as in MNI coordinates.\n\nClick a node to select its community.",
    picks="group",
)
OPACITY = OpacitySlider(BRAIN)
SCATTER = NetworkView(
    "brain-space",
    "Eigenvector space",
    "Each node sits at its entries in the first $y$ eigenvectors; for a voxel graph, $Av = \\lambda v$. A "
    "community trails towards the origin, and a diamond marks its leader. "
    "Voxels outside the cores are pale.\n\n"
    "Click a node to select its community. A lasso finds those nodes in the brain.",
    follows=BRAIN,
    picks="group",
)
OUTLINE_VIEWS = FigureCard(
    "brain-outlines",
    "Outline views",
    "The brain seen through from the right, from behind and from above, so its left is on your left. No "
    "voxel is left out: each line of sight shows the one that is furthest from the origin of eigenvector "
    "space, in its community's colour, and solid if it is in a core.",
    pickable=True,
)


def _numbers(id: str, label: str, placeholder: str, value: list[str]) -> dmc.MultiSelect:
    """Its choices arrive with the result."""
    return dmc.MultiSelect(id=id, label=label, placeholder=placeholder, data=value, value=value)


def layout(view: View) -> html.Div:
    picker, reference = NETWORK.layout(view), view.get("network")
    if picker.children[0].value != reference:  # another network's settings would not suit the phantom
        view = {name: value for name, value in view.items() if name not in (*SETTINGS, "selected")}
    outline = view.get("outline") if view.get("outline") in OUTLINES else None
    export = [
        html.Div(dmc.Switch(id=CORES_ONLY, label="Cores only", checked=False)),
        html.Div(
            ATLAS.layout([], "Drop the atlas to paint its regions", ".nii or .nii.gz"), id=FOR_ATLAS_EXPORT
        ),
        IMAGE.layout("Download label image"),
    ]
    tools = [
        picker,
        hint(dcc.Link("Upload", "/networks"), " a tractogram, or a matrix with its coordinates."),
        WARNINGS.holding(),
        *VIEW.result_tools(view),
        OPACITY.layout(view),
        html.Div(CORE.layout(view), id=FOR_VOXELS),
        html.Div(ATLAS_LOOK.layout(view), id=FOR_ATLAS, hidden=True, className="two-up"),
        _numbers(ONLY, "Isolate communities", "Choose", chosen_numbers(view, "only")),
        _numbers(HIDDEN, "Hide communities", "Choose", chosen_numbers(view, "hidden")),
        folded(
            "More settings",
            select(OUTLINE, "Outline", OUTLINES, outline, placeholder="Automatic", clearable=True),
            VIEW.axes_tool(view),
        ),
        VIEW.selection_tools(view),
        folded("Export as NIfTI", *export),
        VIEW.export_tools(),
        REPEAT.layout(),
    ]
    height = "max(300px, 100vh - {}px)"
    return workbench(
        tools,
        MAPPING.layout(),
        row(
            BRAIN.layout(height.format(340)),
            SCATTER.layout(height.format(340)),
            columns="3fr 2fr",
        ),
        row(OUTLINE_VIEWS.layout("192px"), VIEW.community_table.layout("192px"), columns="3fr 2fr"),
        VIEW.node_table.layout(),
    )


ABOUT = "See a connectome's communities inside the cortex."
PAGE = Page("/brain", "Brain", ABOUT, 70, layout, ("network", *SETTINGS))
PAGE.remembers(
    **VIEW.remembered,
    outline=Input(OUTLINE, "value"),
    only=Input(ONLY, "value"),
    hidden=Input(HIDDEN, "value"),
    opacity=OPACITY.percent,
    **CORE.inputs,
    **ATLAS_LOOK.inputs,
)
