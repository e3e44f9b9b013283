"""From a network and a few options to a scene, for the places that have no page: a command or a notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from analysis.anatomy.region_names import node_names, yeo_columns
from analysis.brain.cortex import Cortex
from analysis.brain.mapping import brain_level, map_communities, placed
from analysis.brain.measures import CoreParameters
from analysis.communities.layout import drawing_positions
from analysis.communities.levels import level_of
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.node_measures import measure_nodes, network_columns
from analysis.communities.result import Communities
from analysis.communities.survey import Survey
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.node_table import Column, attribute_columns
from analysis.core.parameters import parameter
from analysis.core.text import listed
from components.scene.brains import VIEWS, brain_scene
from components.scene.camera import Camera
from components.scene.colouring import SCALES, Scale, is_scaled
from components.scene.cortex import cortex_scene
from components.scene.networks import community_scene, eigenvector_scene
from components.scene.scene import Scene
from components.scene.space import Space
from components.scene.viewing import Viewing

SPACES = {"network": "Network", "eigenvectors": "Eigenvector space", "brain": "Brain", "cortex": "Cortex"}
_COLUMN = "A measure such as influence, or a column of your own."


@dataclass(frozen=True)
class PictureOptions(CoreParameters):
    """The `threshold` is for a voxel graph in the brain."""

    space: str = parameter("network", "Space", "Where the nodes are placed.", choices=SPACES)
    axes: str | None = parameter(None, "Axes", "Two or three eigenvectors, such as 2,3.")
    colour: str | None = parameter(None, "Colour by", f"{_COLUMN} By default, the community.")
    colour_scale: Scale = parameter("linear", "Colour scale", choices=SCALES)
    size: str | None = parameter(None, "Size by", _COLUMN)
    size_scale: Scale = parameter("linear", "Size scale", choices=SCALES)
    strongest: int | None = parameter(
        None, "Strongest edges", "How many to draw. By default all, or 150 in a brain.", low=0
    )
    view: str | None = parameter(None, "View", "Of a brain.", choices={name.lower(): name for name in VIEWS})
    azimuth: float | None = parameter(None, "Azimuth", "Degrees anticlockwise, in 3D.", low=-360, high=360)
    elevation: float | None = parameter(None, "Elevation", "Degrees upwards, in 3D.", low=-90, high=90)

    def __post_init__(self) -> None:
        object.__setattr__(self, "view", self.view and self.view.lower())
        super().__post_init__()

    @property
    def axis_numbers(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", self.axes or "")]

    @property
    def is_turned(self) -> bool:
        return self.azimuth is not None or self.elevation is not None

    def check(self) -> None:
        if self.view and self.space != "brain":
            raise UserError("Only a brain has named views. Set the space to brain, or give an azimuth.")
        if self.view and self.is_turned:
            raise UserError("Give a view, or an azimuth and an elevation, but not both.")
        if self.axes:
            is_list = re.fullmatch(r"[(\[]?v?[1-9]\d?([ ,]+v?[1-9]\d?){1,2}[)\]]?", self.axes.strip())
            if not is_list or len(set(self.axis_numbers)) < len(self.axis_numbers):
                raise UserError(
                    f"Axes must be two or three different numbers such as 2,3, not “{self.axes}”."
                )


def check_options(
    network: Network, options: PictureOptions, eigenvectors: int | None, cortex: Cortex | None = None
) -> None:
    """Refuse what can be refused before the communities are found."""
    _styled(network, options, cortex)
    if options.space == "cortex" and not cortex:
        raise UserError("To paint the cortex, give the network's atlas.")
    if options.space == "brain":
        placed(network, cortex)
    elif cortex and options.space != "cortex":
        raise UserError("An atlas is for a brain. Set the space to cortex or brain.")
    if eigenvectors and (last := max(options.axis_numbers, default=0)) > eigenvectors:
        raise UserError(f"There is no axis {last}: raise the number of eigenvectors from {eigenvectors}.")


def picture_of(
    network: Network,
    communities: Communities | CommunityParameters,
    options: PictureOptions,
    cortex: Cortex | None = None,
) -> tuple[Scene, Viewing]:
    """The scene keeps its columns and its other space. ``viewing.applied(scene)`` is the still picture."""
    if isinstance(communities, CommunityParameters):
        check_options(network, options, communities.eigenvectors, cortex)
        communities = find_communities(network, **vars(communities))
    elif tuple(communities.labels) != tuple(network.labels):
        raise UserError(f"These communities are not of {network.name}: their nodes differ.")
    check_options(network, options, communities.axes.count, cortex)
    scene = _scene(network, communities, options, cortex)
    if scene.edges and options.strongest is not None:
        scene = replace(scene, edges=replace(scene.edges, most=options.strongest))
    return scene, replace(_styled(network, options, cortex), camera=_camera(scene.space, options))


def _scene(network: Network, found: Communities, options: PictureOptions, cortex: Cortex | None) -> Scene:
    name, axes, known = network.fingerprint, options.axis_numbers, network_columns(network)
    as_found = CommunityParameters()
    if options.space in ("brain", "cortex"):
        network = placed(network, cortex)
        brain = brain_level(network, replace(map_communities(network, found), cortex=cortex), known, as_found)
        if cortex and options.space == "cortex":
            return cortex_scene(name, brain, cortex)
        return brain_scene(name, brain, options.threshold, axes=axes)
    survey = Survey({found.axes.count: found}, found.axes.count, drawing_positions(network))
    level = level_of(network, survey, known, as_found)
    if options.space == "eigenvectors":
        return eigenvector_scene(name, level, axes)
    return community_scene(name, network, level, axes)


def _styled(network: Network, options: PictureOptions, cortex: Cortex | None) -> Viewing:
    names = [*node_names(network), cortex.names if cortex else []]
    columns = [*_measures(), *yeo_columns(names), *attribute_columns(network)]
    colour = _key(options.colour, columns, "colour")
    size = _key(options.size, [column for column in columns if is_scaled(column)], "size")
    return Viewing(None, colour, options.colour_scale, size, options.size_scale)


@cache
def _measures() -> Sequence[Column]:
    """Those of a triangle, whose names and kinds are any network's and which cost nothing to compute."""
    triangle = Network.from_matrix(1 - np.eye(3))
    return measure_nodes(triangle, find_communities(triangle)).columns


def _key(name: str | None, columns: Sequence[Column], use: str) -> str | None:
    """An exact name wins, so a user's "Community" can be told from our "community"."""
    if name is None:
        return None
    for fold in (str, str.casefold):
        for field in ("key", "label"):
            for column in reversed(columns):
                if fold(getattr(column, field)) == fold(name):
                    return column.key
    ours = {column.key for column in columns}
    choices = [one.label if one.is_users and one.label not in ours else one.key for one in columns]
    kind = "column of numbers" if use == "size" else "column"
    raise UserError(f"There is no {kind} “{name}” to {use} by. Choose from {listed(choices, 40)}.")


def _camera(space: Space, options: PictureOptions) -> Camera:
    if options.view:
        return space.cameras[options.view.capitalize()]
    if not options.is_turned:
        return space.camera
    if space.flat:
        raise UserError("This picture is flat, so it has no azimuth or elevation.")
    azimuth = space.camera.azimuth if options.azimuth is None else options.azimuth
    elevation = space.camera.elevation if options.elevation is None else options.elevation
    return replace(space, views={"": (azimuth, elevation)}).camera
