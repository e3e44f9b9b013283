"""Label images in and out, and that left stays left in every view."""

from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import nibabel
import numpy as np
import pytest
from nibabel.affines import apply_affine
from nilearn.datasets import load_mni152_template
from PIL import Image

from analysis import Network, cdi, community_image, generate, read_network, write_network
from analysis.brain.mapping import brain_level, map_brain
from analysis.communities.methods import CommunityParameters
from components.charts.slices import slices_figure
from components.scene.brains import brain_scene
from components.scene.palette import rgb
from tests.commands import command_json, refusal

FLIPPED = np.array([[-10, 0, 0, 60], [0, 10, 0, -60], [0, 0, 10, 0], [0, 0, 0, 1.0]])
CENTRES = np.array([(-40, 0, 50), (-40, -20, 30), (-20, 20, 10), (40, 0, 50), (40, -20, 30), (20, 20, 10)])
TRIANGLES = Network.from_edges(
    [0, 0, 1, 3, 3, 4, 2], [1, 2, 2, 4, 5, 5, 5], [3, 3, 2, 2, 2, 1, 0.1], directed=False
)


def save_atlas(path, values, kind=nibabel.Nifti1Image):
    """Three voxels a region, on a grid whose first axis runs from right to left."""
    volume = np.zeros((13, 13, 8), dtype=np.float32)
    for value, centre in zip(values, CENTRES, strict=False):
        i, j, k = np.rint(apply_affine(np.linalg.inv(FLIPPED), centre)).astype(int)
        volume[i, j, k - 1 : k + 2] = value
    nibabel.save(kind(volume, FLIPPED), path)
    return path


def values_at(path, positions):
    image = nibabel.load(path)
    index = np.rint(apply_affine(np.linalg.inv(image.affine), positions)).astype(int)
    return np.asarray(image.dataobj)[tuple(index.T)].tolist()


@pytest.fixture
def matrix(tmp_path):
    np.savetxt(tmp_path / "matrix.csv", TRIANGLES.adjacency.toarray(), delimiter=",")
    return tmp_path / "matrix.csv"


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("values", [range(1, 7), (2001, 2002, 2101, 2102, 4001, 4002), (1, 2, 3, 4, 6, 7)])
def test_a_label_image_gives_centroids(tmp_path, matrix, values, kind):
    network = read_network([save_atlas(tmp_path / "atlas.nii.gz", values, kind), matrix])
    np.testing.assert_allclose(network.positions, CENTRES)
    assert network.labels == TRIANGLES.labels


def test_an_edge_list_is_joined_to_regions_by_value(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n30,10\n10,60\n")
    network = read_network(
        tmp_path / "edges.csv", nodes_file=save_atlas(tmp_path / "a.nii", range(10, 70, 10))
    )
    assert network.positions[network.labels.index("60")].tolist() == CENTRES[5].tolist()


def test_images_that_are_no_atlas_for_the_network_are_refused(tmp_path, matrix):
    path = tmp_path / "atlas.nii"
    assert "5 regions" in refusal("info", matrix, save_atlas(path, range(1, 6)))
    assert "whole numbers" in refusal("info", matrix, save_atlas(path, np.arange(6) + 0.5))
    assert "holds no edges" in refusal("info", path)
    nibabel.save(nibabel.Nifti1Image(np.ones((2, 2, 2, 2), np.int16), FLIPPED), path)
    assert "one 3D volume" in refusal("info", matrix, path)
    nibabel.save(nibabel.Nifti1Image(np.ones((2, 2, 2), np.int16), None), path)
    assert "left and right are unknown" in refusal("info", matrix, path)
    path.write_bytes(save_atlas(path, range(1, 7)).read_bytes()[:900])
    assert "is damaged" in refusal("info", matrix, path)


def test_an_atlas_is_painted_on_its_own_grid(tmp_path, matrix):
    atlas, out = save_atlas(tmp_path / "atlas.nii.gz", range(11, 17)), tmp_path / "out.nii.gz"
    community = cdi(TRIANGLES, 2).community
    command_json("label-image", matrix, atlas, "--eigenvectors", 2, "--out", out)
    assert len(set(community)) == 2 and values_at(out, CENTRES) == community.tolist()
    np.testing.assert_array_equal(nibabel.load(out).affine, FLIPPED)
    np.testing.assert_array_equal(nibabel.load(out).get_fdata() > 0, nibabel.load(atlas).get_fdata() > 0)
    assert "overwrite the input" in refusal("label-image", matrix, atlas, "--out", atlas)


@pytest.mark.parametrize("kind", ["regions", "voxels"])
def test_an_export_has_each_community_at_its_nodes(tmp_path, kind):
    regions = TRIANGLES.with_details(positions=CENTRES)
    network = regions if kind == "regions" else generate("brain", nodes=3_000, streamlines=2_000)
    write_network(network, tmp_path / "a.npz")
    command_json("label-image", tmp_path / "a.npz", "--out", tmp_path / "a.nii")
    community = cdi(network).community
    assert values_at(tmp_path / "a.nii", network.positions) == community.tolist()
    if kind == "voxels":
        assert np.count_nonzero(nibabel.load(tmp_path / "a.nii").dataobj) == np.count_nonzero(community)


def test_a_name_on_the_wrong_side_draws_a_warning_and_no_flip(tmp_path, matrix):
    names = ["Precentral_L", "lh-cuneus", "Lingual", "Postcentral_L", "Insula.R", "Left and right"]
    rows = [f"{name},{x},{y},{z}" for name, (x, y, z) in zip(names, CENTRES, strict=True)]
    (tmp_path / "nodes.csv").write_text("\n".join(["label,x,y,z", *rows]))
    network = read_network([matrix, tmp_path / "nodes.csv"])
    [warning] = [note for note in network.notes if note.startswith("Warning")]
    assert "1 node is" in warning and "Postcentral_L (x = +40)" in warning
    np.testing.assert_array_equal(network.positions, CENTRES)


def level_for(network, outline=None):
    return brain_level(network, map_brain(network, CommunityParameters(), outline), [], CommunityParameters())


@pytest.mark.parametrize("outline", ["mni", "own"])
def test_a_left_node_is_on_the_side_marked_l_in_every_view(outline):
    scene = brain_scene("", level_for(TRIANGLES.with_details(positions=CENTRES), outline), 0.01)
    marks = {text.text: text.place for text in scene.space.unit_texts}
    places = np.array([marks["L"], marks["R"], *scene.space.unit_points[[0, 3]]])
    for name, camera in scene.space.cameras.items():
        part = 2 if name in ("Left", "Right") else 0  # from the side, one is behind the other
        left, right, first, fourth = camera.project(places, 100, 100)[:, part]
        assert (left < right) == (first < fourth) == (name not in ("Left", "Front", "Bottom"))
    [mesh] = scene.meshes
    outwards = (mesh.normals * (mesh.vertices - mesh.vertices.mean(axis=0))).sum(axis=1)
    assert outwards.mean() > 0 and (outline == "mni" or (outwards > 0).all())


def pixels_of(trace):
    """Each pixel's place along the trace's two axes, and its RGBA."""
    pixels = np.asarray(Image.open(BytesIO(b64decode(trace.source.partition(",")[2]))))
    rows, columns = np.indices(pixels.shape[:2]).reshape(2, -1)
    return np.column_stack([trace.x0 + trace.dx * columns, trace.y0 + trace.dy * rows]), pixels.reshape(-1, 4)


def sampled(image, points):
    index = np.rint(apply_affine(np.linalg.inv(image.affine), points)).astype(int)
    inside = ((index >= 0) & (index < image.shape)).all(axis=1)
    return np.where(inside, image.get_fdata()[tuple((index * inside[:, None]).T)], 0)


@pytest.fixture(scope="module")
def phantom():
    return level_for(generate("brain", nodes=12_000, streamlines=3_000))


def test_slices_are_planes_of_the_label_image_over_the_template(phantom):
    community, point = phantom.communities.community, phantom.brain.opening_point
    scene = replace(brain_scene("", phantom, 0.02, community == 2), crosshair=point)
    labels = np.where(community == 2, 0, community + 1)
    image = nibabel.Nifti1Image.from_bytes(
        community_image(phantom.brain.nodes, labels).to_bytes(compressed=False)
    )
    figure, template = slices_figure(phantom.brain, scene), load_mni152_template()
    for axis in range(3):
        places, pixels = pixels_of(figure.data[3 + axis])
        wanted = sampled(image, np.insert(places, axis, point[axis], axis=1)).astype(int)
        assert wanted.any() and ((pixels[:, 3] > 0) == (wanted > 0)).all()
        assert (pixels[wanted > 0, :3] == rgb(scene.colouring.palette)[wanted[wanted > 0] - 1]).all()
        places, pixels = pixels_of(figure.data[axis])
        grey = sampled(template, np.insert(places, axis, point[axis], axis=1))
        assert np.corrcoef(grey, pixels[:, 0])[0, 1] > 0.9999
    for axis in ("x2", "x3"):
        sides = {note.text: note.x for note in figure.layout.annotations if note.xref == axis}
        assert [sides["<b>L</b>"], sides["<b>R</b>"]] == sorted(figure.layout[f"xaxis{axis[1]}"].range)


def test_seen_through_every_selected_core_voxel_is_solid_where_it_is(phantom):
    core = np.abs(phantom.communities.coordinates).max(axis=1) > 0.02
    selected = phantom.communities.community != 1
    scene = replace(brain_scene("", phantom, 0.02), crosshair=[0, 0, 0], selected=selected)
    assert (scene.faint == ~core).all()
    places, pixels = pixels_of(slices_figure(phantom.brain, scene, see_through=True).data[-1])
    wanted = phantom.brain.positions[core & selected, :2]
    assert {*map(tuple, places[pixels[:, 3] == 255].round(3))} == {*map(tuple, wanted.round(3))}


@pytest.mark.parametrize(
    ("files", "is_mni"),
    [
        (["Coactivation_matrix.mat"], True),
        (["Edge_AAL90_Weighted.edge", "Node_AAL90.node"], True),
        (["kki2009/sub-113_ses-1_dwi_desikan.ssv", "desikan70_centroids.csv"], True),
        (["tracks.tck"], False),
    ],
)
def test_real_files_get_the_right_outline(real_data, files, is_mni):
    network = read_network([real_data / "brain" / file for file in files], negative="drop")
    brain = map_brain(network, CommunityParameters())
    assert (brain.anatomy.is_mni, brain.warnings) == (is_mni, ())
    assert len(brain.anatomy.triangles) > 10
    assert not map_brain(
        network.with_details(positions=network.positions + 90, grid=None), CommunityParameters()
    ).anatomy.is_mni
