"""Atlases on the cortex: each kind of file against the vertex list that it was made from."""

import nibabel
import numpy as np
import pandas as pd
import pytest
from nibabel.affines import apply_affine
from nibabel.freesurfer import write_annot
from nilearn.datasets import load_fsaverage
from scipy.spatial import KDTree

from analysis import Network, read_network
from analysis.brain.cortex import paint_cortex
from analysis.brain.mapping import map_brain, try_atlas
from analysis.communities.methods import CommunityParameters
from analysis.core.errors import UserError
from components import show
from components.scene.cortex import PANEL_MM
from tests.commands import command_json, refusal

HALF = 10_242
PIAL = np.vstack([part.coordinates for part in load_fsaverage("fsaverage5")["pial"].parts.values()])
LOBES = np.where(np.abs(PIAL[:, 0]) < 4, 0, 1 + np.digitize(PIAL[:, 1], [-50, 0]) + 3 * (PIAL[:, 0] > 0))
"""Back, middle and front on the left, and then on the right."""
LOBES[:HALF][LOBES[:HALF] > 3] = LOBES[HALF:][LOBES[HALF:] <= 3] = 0
PARTS = ["back", "middle", "front"]
NAMES = [f"{side}_{part}" for side in "LR" for part in PARTS]


def ring(labels):
    count = len(labels)
    return Network.from_edges(range(count), np.roll(range(count), 1), labels=labels, directed=False)


def save_annots(folder, names=(PARTS, PARTS), vertices=HALF, numbers=LOBES):
    for side, own, values in zip(("lh", "rh"), names, np.split(numbers, 2), strict=True):
        values = np.where(values, values - values[values > 0].min() + 1, 0)
        table = np.array([[25, place % 200, 1 + place // 200, 0] for place in range(len(own) + 1)])
        values = np.append(values, np.ones(max(vertices - HALF, 0), int))[:vertices]
        write_annot(folder / f"{side}.a.annot", values, table, ["unknown", *own])
    return [folder / "rh.a.annot", folder / "lh.a.annot"]


def save_list(path, values):
    np.savetxt(path, values, "%d")
    return path


@pytest.mark.parametrize("vertices", [HALF, 40_962])
def test_annotations_are_matched_by_name_whatever_the_order(tmp_path, vertices):
    labels = ["ctx-rh-Front", "Left-Thalamus", "lh.back", "R_back", "middle_L", "R middle", "L_front"]
    cortex = paint_cortex(ring(labels), save_annots(tmp_path, vertices=vertices))
    np.testing.assert_array_equal(cortex.nodes, np.array([-1, 2, 4, 6, 3, 5, 0])[LOBES])
    assert "by name" in cortex.notes[0] and "1 node is not on the cortex: Left-Thalamus." in cortex.notes


def test_lists_are_matched_by_number_or_else_in_order(tmp_path):
    both = [save_list(tmp_path / "both.txt", 10 * LOBES)]
    halves = [
        save_list(tmp_path / f"{side}.csv", half) for side, half in zip("LR", np.split(LOBES, 2), strict=True)
    ]
    backwards = ring([str(number) for number in range(60, 0, -10)])
    np.testing.assert_array_equal(paint_cortex(backwards, both).nodes, np.where(LOBES, 6 - LOBES, -1))
    for paths in (both, halves[::-1]):
        np.testing.assert_array_equal(paint_cortex(ring(NAMES), paths).nodes, LOBES - 1)


def test_a_label_image_that_runs_from_right_to_left_is_projected(tmp_path):
    affine = np.array([[-3, 0, 0, 78], [0, 3, 0, -112], [0, 0, 3, -54], [0, 0, 0, 1.0]])
    centres = apply_affine(affine, np.moveaxis(np.indices((53, 63, 47)), 0, -1))
    volume = np.append(LOBES, 0)[KDTree(PIAL).query(centres, distance_upper_bound=4)[1]].astype(np.int16)
    nibabel.save(nibabel.Nifti1Image(volume, affine), path := tmp_path / "atlas.nii.gz")
    nodes = paint_cortex(ring(NAMES), [path]).nodes
    assert (nodes == LOBES - 1)[LOBES > 0].mean() > 0.96
    affine[:3, 3] += 90
    nibabel.save(nibabel.Nifti1Image(volume, affine), path)
    with pytest.raises(UserError, match="MNI"):
        paint_cortex(ring(NAMES), [path])


def test_an_atlas_that_is_not_the_networks_is_refused(tmp_path):
    def refused(words, paths, labels=NAMES):
        with pytest.raises(UserError, match=words):
            paint_cortex(ring(labels), paths)

    listed = [save_list(tmp_path / "a.csv", LOBES)]
    refused("6 regions in a.csv, and 4 nodes", listed, list("1234"))
    refused("6 nodes would be in the wrong hemisphere", listed, NAMES[::-1])
    refused("10,242 labels", [save_list(tmp_path / "b.csv", LOBES[:HALF])])
    refused("9,000 labels", save_annots(tmp_path, vertices=9_000))
    refused("each hemisphere", save_annots(tmp_path)[:1])
    refused("0 agree", save_annots(tmp_path), [f"{name}s" for name in NAMES])
    refused("Several nodes", save_annots(tmp_path), [*NAMES, "lh-back"])
    refused("named for the left", save_annots(tmp_path, (NAMES[3:], NAMES[:3])))
    refused("can't be read as an atlas", [*listed, tmp_path / "lh.a.annot"])
    (tmp_path / "lh.a.annot").write_text("Not an annotation")
    refused("is damaged", [tmp_path / "lh.a.annot", tmp_path / "rh.a.annot"])
    listed[0].write_text("1\n2.5\n")
    refused("Line 2, column 1 of a.csv holds “2.5”", listed)


def test_positions_check_an_atlas_and_outlive_a_wrong_one(tmp_path):
    centres = np.array([PIAL[number == LOBES].mean(axis=0) for number in range(1, 7)])
    atlas, numbered = [save_list(tmp_path / "a.csv", LOBES)], ring(list("123456"))
    assert not paint_cortex(numbered.with_details(positions=centres), atlas).warnings
    [warning] = paint_cortex(numbered.with_details(positions=centres[[2, 0, 1, 5, 3, 4]]), atlas).warnings
    assert "from their regions" in warning
    mirrored = numbered.with_details(positions=centres * [-1, 1, 1])
    brain = map_brain(mirrored, CommunityParameters(), cortex=try_atlas(mirrored, atlas))
    assert brain.cortex is None and "wrong hemisphere" in brain.warnings[0]


def test_schaefer_100_lies_where_its_makers_put_it(real_data, tmp_path):
    folder = real_data / "fmri"
    official = folder / "Schaefer2018_100Parcels_7Networks.Centroid_RAS.csv"
    network = read_network([folder / "funcMatrix_ctx_schaefer_100.csv", official])
    table, atlas = pd.read_csv(official), [folder / "schaefer_100_fsa5.csv"]
    cortex = paint_cortex(network, atlas)
    np.testing.assert_array_equal(cortex.nodes + 1, np.loadtxt(atlas[0]))
    assert np.median(np.linalg.norm(cortex.centres - table[["R", "A", "S"]], axis=1)) < 5

    scene, notes = show(network, space="cortex", atlas=atlas[0]).scene, cortex.notes
    yeo, [mesh] = scene.column("yeo_network").values, scene.meshes
    assert (
        yeo.tolist() == table["ROI Name"].str.split("_").str[2].tolist()
        and "Their hemispheres agree." in notes
    )
    panels = np.rint(mesh.vertices[:, 0] / PANEL_MM)
    for panel, (is_left, back) in enumerate([(True, 1), (True, -1), (False, 1), (False, -1)]):
        own = (panels == panel) & (mesh.nodes >= 0)
        assert ((mesh.nodes[own] < 50) == is_left).all()
        assert back * (mesh.vertices[own & (yeo[mesh.nodes] == "Vis"), 0].mean() - panel * PANEL_MM) > 30
        assert ((mesh.nodes[panels == panel] < 0).mean() > 0.1) == (panel in (1, 2))  # the medial wall

    names = (folder / "funcLabels_ctx_schaefer_400.csv").read_text().strip().split(",")
    larger = save_annots(
        tmp_path, (names[:200], names[200:]), numbers=np.loadtxt(folder / "schaefer_400_fsa5.csv", int)
    )
    with pytest.raises(UserError, match="400 regions"):
        paint_cortex(network, larger)


def test_the_command_paints_the_cortex(tmp_path):
    rows = [f"{name},{NAMES[place - 1]}" for place, name in enumerate(NAMES)]
    (tmp_path / "ring.csv").write_text("\n".join(["source,target", *rows]))
    figure = ["figure", tmp_path / "ring.csv", "--out", tmp_path / "ring.svg"]
    atlas = [part for path in save_annots(tmp_path) for part in ("--atlas", path)]
    assert command_json(*figure, "--space", "cortex", *atlas)["nodes"] == 6
    assert ">Left medial</text>" in (tmp_path / "ring.svg").read_text()
    assert command_json(*figure, "--space", "brain", *atlas)["edges"] == 6
    assert "give the network's atlas" in refusal(*figure, "--space", "cortex")
    assert "Set the space to cortex" in refusal(*figure, *atlas)
