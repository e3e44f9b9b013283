"""`eigenscope label-image`."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from analysis.anatomy.voxel_grids import grid_of
from analysis.brain.mapping import community_image, largest_entries
from analysis.brain.measures import CoreParameters
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.node_measures import measure_nodes
from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.core.text import counted
from analysis.io.files import ending
from analysis.io.nifti import NIFTI_ENDING
from components.cli.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.cli.output import emit


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "label-image", "Write a connectome's communities as NIfTI.", write)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="Ending in .nii or .nii.gz.")
    add_parameters(parser, CommunityParameters)
    parser.add_argument("--cores", action="store_true", help="Label only the communities' cores.")
    add_parameters(parser, CoreParameters)
    add_network(parser)


def write(given: Namespace) -> None:
    parameters = CommunityParameters.from_mapping(vars(given))
    threshold = CoreParameters.from_mapping(vars(given)).threshold
    sources = [path for path in (given.nodes_file, *given.files) if path]
    atlas = next((path for path in sources if ending(path) == NIFTI_ENDING), None)
    if ending(given.out) != NIFTI_ENDING:
        raise UserError(f"{given.out.name} must end in .nii or .nii.gz.")
    network = network_from(given)
    network = network.with_details(grid=grid_of(network))
    computed = Result.of(find_communities, network, **vars(parameters))
    result = computed.value
    labels = result.community
    if given.cores:
        labels = np.where(largest_entries(result) > threshold, labels, 0)
    image = community_image(network, labels, atlas)
    given.out.write_bytes(image.to_bytes(compressed=given.out.suffix.lower() == ".gz"))
    voxels = np.count_nonzero(image.values)
    found = f"{counted(result.count, 'community', 'communities')} in {counted(voxels, 'voxel')}"
    fields = {"file": str(given.out), "communities": result.count, "voxels": voxels, "method": result.method}
    if given.json:
        fields |= {"labels": network.labels, **measure_nodes(network, result).computed()}
    notes = [*network.notes, result.description, *result.notes]
    emit(given, computed, fields, f"Wrote {given.out}: {found}.", notes)
