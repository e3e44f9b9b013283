"""`eigenscope figure`."""

from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path

from analysis.brain.cortex import paint_cortex
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.core.text import counted
from components.cli.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.cli.output import emit
from components.scene.files import ENDINGS, FigureSize, figure_format, write_figure
from components.scene.palette import THEMES
from components.scene.pictures import PictureOptions, check_options, picture_of


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "figure", "Draw a network's communities as PNG, SVG or PDF.", draw)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=f"{', '.join(ENDINGS)}.")
    add_parameters(parser, CommunityParameters)
    picture = parser.add_argument_group("the picture")
    add_parameters(picture, PictureOptions)
    add_parameters(picture, FigureSize)
    atlas = "A brain's label image, both its .annot files, or its vertex labels."
    picture.add_argument("--atlas", type=Path, action="append", metavar="FILE", help=f"{atlas} Once a file.")
    picture.add_argument("--theme", choices=THEMES, default="light", help="Default: light.")
    picture.add_argument("--title", help='By default, the network\'s name. "" leaves it out.')
    add_network(parser)


def draw(given: Namespace) -> None:
    parameters = CommunityParameters.from_mapping(vars(given))
    options, size = PictureOptions.from_mapping(vars(given)), FigureSize.from_mapping(vars(given))
    form = figure_format(given.out)
    if given.out.is_dir():
        raise UserError(f"{given.out} is a folder. Choose another name.")
    network = network_from(given)
    cortex = paint_cortex(network, given.atlas) if given.atlas else None
    check_options(network, options, parameters.eigenvectors, cortex)
    found = Result.of(find_communities, network, **vars(parameters))
    made = Result.of(picture_of, network, found.value, options, cortex)
    whole, viewing = made.value
    scene = viewing.applied(whole)
    title = network.name if given.title is None else given.title
    write_figure(given.out, scene, viewing.camera, size, title, given.theme)
    edges = scene.edges.drawn_count(on_screen=False) if scene.edges else 0
    fields = {
        "file": str(given.out),
        "format": form,
        "nodes": scene.count,
        "edges": edges,
        "communities": found.value.count,
        "caption": scene.words(on_screen=False),
        "camera": asdict(viewing)["camera"],
    }
    text = f"Wrote {given.out}: {counted(scene.count, 'node')} and {counted(edges, 'edge')}."
    notes = [*network.notes, found.value.description, *found.value.notes]
    notes += (*cortex.notes, *cortex.warnings) if cortex else ()
    emit(given, replace(found, settings=[*found.settings, *made.settings]), fields, text, notes)
