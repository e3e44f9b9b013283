"""An atlas on the fsaverage5 cortex, from a label image, FreeSurfer annotations or lists of vertex labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.anatomy.hemispheres import LEFT, RIGHT, word_side
from analysis.anatomy.region_names import bare_name
from analysis.anatomy.surfaces import HEMISPHERE_VERTICES, fits_mni, fsaverage
from analysis.anatomy.voxel_grids import voxel_indices
from analysis.core.arrays import Floats, Ints
from analysis.core.errors import UserError
from analysis.core.network import Network
from analysis.core.text import listed
from analysis.io.files import ending, open_binary, parsing, stem, unpacked_file
from analysis.io.nifti import NIFTI_ENDING, read_label_image, region_centres, region_table
from analysis.io.tables.cells import is_whole
from analysis.io.tables.reading import read_table
from analysis.io.tables.table import Table

ANNOT_ENDING = ".annot"
LIST_ENDINGS = (".csv", ".tsv", ".txt")
RESOLUTIONS = (HEMISPHERE_VERTICES, 40_962, 163_842)
"""The vertices in a hemisphere of fsaverage5, fsaverage6 and fsaverage. Each starts with the one before."""
NO_REGION = {"", "unknown", "corpuscallosum", "medialwall", "backgroundfreesurferdefinedmedialwall"}
DEPTHS = (0.5, 0.25, 0.75, 0, 1, 1.25)
"""Where an image is sampled, from the pial surface at 0 to the white matter at 1. The earlier wins a tie."""


@dataclass(frozen=True, eq=False)
class Atlas:
    """`vertices` has a region's number, or 0, for each vertex of `fsaverage`.

    `numbers` ascend, and `centres` and any `names` go with them. An image's regions need not be cortical.
    """

    title: str
    vertices: Ints
    numbers: Ints
    centres: Floats
    names: Sequence[str] = ()


def read_atlas(paths: Sequence[Path]) -> Atlas:
    """One image, one list of both hemispheres' vertices, or an annotation or list for each hemisphere."""
    title, endings = listed([path.name for path in paths], 2), {ending(path) for path in paths}
    if endings == {NIFTI_ENDING} and len(paths) == 1:
        return _projected(paths[0])
    names: list[str] = []
    if endings == {ANNOT_ENDING}:
        left, right = _left_and_right(paths)
        (on_left, names), (on_right, more) = _annotation(left, LEFT), _annotation(right, RIGHT)
        vertices, names = np.append(on_left, np.where(on_right, on_right + len(names), 0)), names + more
    elif endings <= {*LIST_ENDINGS} and len(paths) == 1:
        vertices = _coarsest(_vertex_list(paths[0]), paths[0], hemispheres=2)
    elif endings <= {*LIST_ENDINGS}:
        vertices = np.concatenate([_coarsest(_vertex_list(path), path) for path in _left_and_right(paths)])
    else:
        raise UserError(
            f"{title} can't be read as an atlas. Give one NIfTI label image, an .annot file for each "
            "hemisphere, or a .csv or .txt list of vertex labels."
        )
    numbers = np.arange(1, len(names) + 1) if names else np.unique(vertices[vertices > 0])
    middle = (fsaverage("pial").vertices + fsaverage("white_matter").vertices) / 2
    own = (middle[vertices == number] for number in numbers)
    centres = [points.mean(axis=0) if len(points) else np.full(3, np.nan) for points in own]
    return Atlas(title, vertices, numbers, np.reshape(centres, (-1, 3)), names)


def is_vertex_list(table: Table) -> bool:
    """One row or column of whole numbers, as many as a hemisphere or both have vertices."""
    counts = [sides * count for sides in (1, 2) for count in RESOLUTIONS]
    is_line = min(len(table), table.width) == 1 and max(len(table), table.width) in counts
    return is_line and all(map(is_whole, table.head[:, :200].ravel()))


def centre_table(path: Path, network: Network) -> Table:
    """A list of vertex labels as a node file."""
    atlas = read_atlas([path])
    return region_table(path, atlas.numbers, atlas.centres, network)


def _left_and_right(paths: Sequence[Path]) -> tuple[Path, Path]:
    sides = {word_side(stem(path)): path for path in paths}
    if len(paths) != 2 or sides.keys() != {LEFT, RIGHT}:
        raise UserError(
            "Give one file for each hemisphere, together, with the side in its name, such as lh.aparc.annot "
            f"and rh.aparc.annot. These are {listed([path.name for path in paths], 3)}."
        )
    return sides[LEFT], sides[RIGHT]


def _coarsest(values: Ints, path: Path, hemispheres: int = 1) -> Ints:
    counts = [hemispheres * count for count in RESOLUTIONS]
    if values.size not in counts:
        raise UserError(
            f"{path.name} has {values.size:,} labels, so it is not on the fsaverage surface, which has "
            f"{counts[0]:,}, {counts[1]:,} or {counts[2]:,} vertices in "
            f"{'a hemisphere' if hemispheres == 1 else 'its two hemispheres'}."
        )
    return values.reshape(hemispheres, -1)[:, :HEMISPHERE_VERTICES].ravel()


def _annotation(path: Path, side: str) -> tuple[Ints, list[str]]:
    """Regions are numbered from 1 in the order of the colour table, without the medial wall."""
    from nibabel.freesurfer import read_annot

    open_binary(path).close()
    with unpacked_file(path) as plain, parsing(path, "a FreeSurfer annotation"), np.errstate(over="raise"):
        # By colour, since nibabel's own numbering gives a colour that isn't in the table to a neighbour.
        colours, table, encoded = read_annot(plain, orig_ids=True)
        rows = [(name.decode(), row[-1]) for name, row in zip(encoded, table, strict=True)]
    used = set(colours.tolist())
    rows = [(name, colour) for name, colour in rows if colour in used and bare_name(name) not in NO_REGION]
    names = [name for name, _ in rows]
    if names and all(word_side(name) not in (side, None) for name in names):
        raise UserError(f"{path.name} is named for the {side}, but its regions are {listed(names, 2)}.")
    number = {colour: place for place, (_, colour) in enumerate(rows, start=1)}
    return np.array([number.get(colour, 0) for colour in _coarsest(colours, path).tolist()]), names


def _vertex_list(path: Path) -> Ints:
    """In a row or a column. Gaps, zero and below are no region."""
    table = read_table(path)
    values = np.nan_to_num(table.numbers(range(len(table.columns))), posinf=2**31)
    if (odd := np.argwhere((values != values.round()) | (values >= 2**31))).size:
        row, column = odd[0]
        raise UserError(
            f"{table.where(row, column)} holds “{table.text(column)[row]}”. A list of vertex labels has "
            "whole numbers, one for each vertex."
        )
    return values.ravel().clip(min=0).astype(np.int64)


def _projected(path: Path) -> Atlas:
    """Each vertex takes the commonest region through the thickness of the cortex there.

    nilearn's `vol_to_surf` lets the background win or, given a mask, fails at a vertex that is outside it.
    """
    image = read_label_image(path)
    numbers, centres = region_centres(image, path)
    if not fits_mni(centres):
        raise UserError(f"The regions of {path.name} don't lie in the MNI brain, where the cortex is.")
    outer, inner = fsaverage("pial").vertices, fsaverage("white_matter").vertices
    padded = np.pad(image.values, 1)  # so that beyond the image is background
    cells = (voxel_indices(image.affine, outer + depth * (inner - outer)) + 1 for depth in DEPTHS)
    samples = np.array([padded[tuple(one.clip(0, np.array(padded.shape) - 1).T)] for one in cells])
    votes = (samples[:, None] == samples).sum(axis=0) * (samples > 0)
    return Atlas(path.name, np.choose(votes.argmax(axis=0), samples), numbers, centres)
