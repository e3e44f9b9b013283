"""What is on the Connectome page."""

from dataclasses import dataclass
from functools import partial

import dash_mantine_components as dmc
from dash import Input, dcc, html

from analysis.anatomy.hemispheres import word_side
from analysis.anatomy.region_names import node_names
from analysis.anatomy.surfaces import OUTLINES
from analysis.brain.mapping import STRONGEST_EDGES, BrainLevel, has_3d_positions
from analysis.brain.measures import CoreParameters
from analysis.core.parameters import Parameters, parameter
from analysis.generators.examples import is_recipe, recipe
from components.pages.brain.slices import Slices
from components.widgets.callbacks import Panel
from components.widgets.community_settings import SETTINGS
from components.widgets.community_view import CommunityView
from components.widgets.derivation import DerivationTools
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
FOR_VOXELS = ("brain-for-voxels", "brain-for-slices")
FOR_ATLAS = "brain-for-atlas"
ATLAS_BOX = "brain-for-atlas-files"
CORES_ONLY = "brain-cores-only"
MOST_CHECKED_EDGES = 100_000

PHANTOMS = {
    recipe("brain", nodes=50_000): "Synthetic, 50,000 voxels",
    recipe("brain", nodes=250_000): "Synthetic, 250,000 voxels",
    recipe("brain", nodes=880_000): "Synthetic, the paper's size",
}


def _objection(reference: str, has_atlas: bool) -> str | None:
    """A large upload is not loaded here: its job says so if it has no positions.

    Nodes that are named for their hemispheres are a brain's, so the page opens and asks for their atlas.
    """
    if is_recipe(reference):
        return None if reference.startswith("brain:") else ""
    entry = workspace().entry(reference)
    if not entry or has_atlas or entry.edges > MOST_CHECKED_EDGES:
        return None
    network = workspace().network(reference)
    if has_3d_positions(network) or any(all(map(word_side, names[:10])) for names in node_names(network)):
        return None
    return f"{entry.name} has no 3D positions: upload it with its node file, or choose it and drop its atlas."


NETWORK = NetworkPicker("brain-network", PHANTOMS)
MAPPING = Job[BrainLevel]("brain-mapping")
VIEW = CommunityView("brain", NETWORK, MAPPING, ("brain-communities", "brain-nodes"))
WHAT_IF = DerivationTools(VIEW)
CORE = Form("brain-core", CoreParameters)
ATLAS_LOOK = Form("brain-atlas", AtlasLook)
ATLAS = FilePicker("brain-atlas-image", ["atlas"], "Atlas", {"none": "None"})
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
CORTEX = NetworkView(
    "brain-cortex",
    "On the cortex",
    "Each region of the atlas has its node's colour, on the partly inflated fsaverage5 surface. Grey is no "
    "node's, as the medial wall is. A diamond marks a leader. The result says how regions were matched to "
    "nodes.\n\nClick a region to select its node.",
    follows=BRAIN,
)
SLICES = Slices("brain-slices", NETWORK, VIEW, BRAIN)


def _numbers(id: str, label: str, placeholder: str, value: list[str]) -> dmc.MultiSelect:
    """Its choices arrive with the result."""
    return dmc.MultiSelect(id=id, label=label, placeholder=placeholder, data=value, value=value)


def layout(view: View) -> html.Div:
    objection = partial(_objection, has_atlas=bool(ATLAS.uploads(view.get("atlas"))))
    picker, reference = NetworkPicker(NETWORK.id, PHANTOMS, objection).layout(view), view.get("network")
    if picker.children[0].value != reference:  # another network's settings would not suit the phantom
        dropped = (*SETTINGS, "selected", "crosshair") if reference else (*SETTINGS, "selected")
        view = {name: value for name, value in view.items() if name not in dropped}
    outline = view.get("outline") if view.get("outline") in OUTLINES else None
    export = [
        html.Div(dmc.Switch(id=CORES_ONLY, label="Cores only", checked=False)),
        hint("An atlas that is a label image has its regions painted. Otherwise a region is a 5 mm ball."),
        IMAGE.layout("Download label image"),
    ]
    atlas = ATLAS.layout([view.get("atlas")], "Drop its atlas", "Label image, both .annot, or vertex labels")
    tools = [
        picker,
        hint(dcc.Link("Upload", "/networks"), " a tractogram, or a matrix with its coordinates."),
        html.Div(atlas, id=ATLAS_BOX, hidden=True),
        WARNINGS.holding(),
        *VIEW.result_tools(view),
        html.Div(CORE.layout(view), id=FOR_VOXELS[0]),
        html.Div(ATLAS_LOOK.layout(view), id=FOR_ATLAS, hidden=True),
        folded(
            "Cortex and communities shown",
            OPACITY.layout(view),
            select(OUTLINE, "Outline", OUTLINES, outline, placeholder="Automatic", clearable=True),
            _numbers(ONLY, "Isolate communities", "Choose", chosen_numbers(view, "only")),
            _numbers(HIDDEN, "Hide communities", "Choose", chosen_numbers(view, "hidden")),
        ),
        VIEW.selection_tools(view),
        WHAT_IF.layout(),
        folded("Export as NIfTI", *export),
        VIEW.export_tools(),
        REPEAT.layout(),
    ]
    height = "max(300px, 100vh - var(--others, 390px))"  # assets/brain.css makes room for the cortex
    slices = html.Div(SLICES.card(view, "208px"), id=FOR_VOXELS[1])
    return workbench(
        tools,
        MAPPING.layout(),
        VIEW.finding.layout(),
        CORTEX.layout("clamp(220px, 22vw, 420px)", hidden=True),
        row(BRAIN.layout(height), SCATTER.layout(height), columns="3fr 2fr"),
        row(slices, VIEW.community_table.layout("208px"), columns="3fr 2fr"),
        VIEW.node_table.layout(),
    )


ABOUT = "See a connectome's communities inside the cortex."
PAGE = Page("/brain", "Brains", "Connectome", ABOUT, 40, layout, ("network", *SETTINGS))
PAGE.remembers(
    **VIEW.remembered,
    outline=Input(OUTLINE, "value"),
    only=Input(ONLY, "value"),
    hidden=Input(HIDDEN, "value"),
    opacity=OPACITY.percent,
    atlas=ATLAS.value,
    crosshair=SLICES.moved,
    see_through=SLICES.see_through,
    **CORE.inputs,
    **ATLAS_LOOK.inputs,
)
