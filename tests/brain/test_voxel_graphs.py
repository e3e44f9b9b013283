import gzip
from itertools import pairwise

import nibabel
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibabel.streamlines import Field, Tractogram
from nilearn.datasets import load_mni152_brain_mask
from scipy import sparse

from analysis import Network, UserError, generate, read_network, write_network
from analysis.anatomy.voxel_grids import grid_of, voxel_sides
from analysis.generators import voxels
from analysis.generators.voxels import Streamlines, visits, voxel_graph
from tests.commands import command_json, refusal

LINES = [[(-40, 0, 50), (-34, 0, 50)], [(-38, 0, 50), (-36, 0, 50), (-36, 2, 50), (-36, 0, 50)]]
EDGES = {
    (a, b): 1 + ((a, b) == ("(-38, 0, 50)", "(-36, 0, 50)"))
    for voxels in (
        [f"({x}, 0, 50)" for x in (-40, -38, -36, -34)],
        ["(-38, 0, 50)", "(-36, 0, 50)", "(-36, 2, 50)"],
    )
    for place, a in enumerate(voxels)
    for b in voxels[place + 1 :]
}


def save_tractogram(path, lines=LINES):
    """A .trk gets a flipped, shifted, 1.5 mm grid of its own, which must make no difference."""
    header = {
        Field.VOXEL_TO_RASMM: np.array([[-1.5, 0, 0, 90], [0, 1.5, 0, -126], [0, 0, 1.5, -72], [0, 0, 0, 1]]),
        Field.VOXEL_SIZES: (1.5, 1.5, 1.5),
        Field.DIMENSIONS: (121, 145, 121),
        Field.VOXEL_ORDER: "LAS",
    }
    tractogram = Tractogram([np.array(line, dtype=np.float32) for line in lines], affine_to_rasmm=np.eye(4))
    nibabel.streamlines.save(tractogram, path, **({"header": header} if path.suffix == ".trk" else {}))
    return path


def named_edges(network):
    return {(network.labels[i], network.labels[j]): w for i, j, w in zip(*network.edges(), strict=True)}


@pytest.mark.parametrize("name", ["a.tck", "a.trk", "A.TRK.GZ"])
def test_weights_count_the_streamlines_through_both_voxels(tmp_path, name):
    content = save_tractogram(tmp_path / f"plain{name.lower()[1:5]}").read_bytes()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("GZ") else content)
    network = read_network(tmp_path / name)
    assert named_edges(network) == EDGES
    assert network.positions[0].tolist() == [-40, 0, 50] and not network.directed


def test_voxel_size_is_an_option_of_every_command(tmp_path):
    path = save_tractogram(tmp_path / "a.tck", LINES[:1])
    assert command_json("info", path, "--voxel-size", 1)["edges"] == 7 * 6 / 2
    assert "must be at least" in refusal("info", path, "--voxel-size", 0)


@given(st.integers(0, 10**6), st.sampled_from([0.7, 1, 2.5]))
def test_the_graph_is_that_of_a_plain_loop(seed, side):
    rng = np.random.default_rng(seed)
    lines = [rng.uniform(-4, 4, (count, 3)) for count in rng.integers(2, 5, 6)]
    passed = []
    for line in lines:
        steps = pairwise(line)
        points = np.vstack(
            [np.linspace(a, b, int(np.ceil(2 * np.linalg.norm(b - a) / side)) + 1) for a, b in steps]
        )
        passed.append({tuple(cell) for cell in np.rint(points / side).astype(int).tolist()})
    network = voxel_graph(visits(Streamlines(np.vstack(lines), np.array([len(a) for a in lines])), side))
    cells = [tuple(cell) for cell in np.rint(network.positions / side).astype(int).tolist()]
    assert set(cells) == set().union(*(own for own in passed if len(own) > 1))
    incidence = np.array([[cell in own for cell in cells] for own in passed if len(own) > 1], dtype=float)
    expected = incidence.T @ incidence
    np.fill_diagonal(expected, 0)
    np.testing.assert_array_equal(network.adjacency.toarray(), expected)
    np.testing.assert_array_equal(network.incidence.toarray(), incidence)


@pytest.mark.parametrize("ending", [".tck", ".trk"])
def test_damaged_tractograms_are_refused(tmp_path, ending):
    path = save_tractogram(tmp_path / f"a{ending}")
    whole = path.read_bytes()
    for content in (b"1 2 3\n", whole[:-7], whole[: -(4 + 4 * 12)]):  # the last is a .trk's whole streamline
        path.write_bytes(content)
        assert "is damaged" in refusal("info", path)
    assert "no streamlines" in refusal("info", save_tractogram(path, []))


def test_tractograms_past_the_limits_are_refused(tmp_path, monkeypatch):
    microns = save_tractogram(tmp_path / "a.tck", [[(0, 0, 0), (9e4, 9e4, 9e4)]])
    assert "in millimetres" in refusal("info", microns)
    assert "smaller voxels" in refusal("info", save_tractogram(microns, [[(0, 0, 0), (0.1, 0, 0)]]))
    monkeypatch.setattr(voxels, "MAX_EDGES", 5)
    assert "larger voxels" in refusal("info", save_tractogram(microns))


def test_real_tractograms(real_data):
    stroke = read_network(real_data / "brain/stroke.trk.gz")
    points = nibabel.streamlines.load(real_data / "brain/stroke.trk.gz").streamlines.get_data()
    hit, found = ({*map(tuple, np.rint(p / 2).astype(int).tolist())} for p in (points, stroke.positions))
    assert len(hit - found) < 0.001 * len(hit)
    assert stroke.node_count == pytest.approx(98_000, rel=0.05)
    assert read_network(real_data / "brain/tracks.tck", voxel_size=1).incidence.shape[0] == 500


def test_a_saved_voxel_graph_keeps_its_streamlines_unless_edited(tmp_path):
    network = read_network(save_tractogram(tmp_path / "a.tck"))
    write_network(network, tmp_path / "a.npz")
    again = read_network(tmp_path / "a.npz")
    assert again.grid == network.grid and (again.incidence != network.incidence).nnz == 0
    arrays = dict(np.load(tmp_path / "a.npz"))
    np.savez(tmp_path / "a.npz", **arrays | {"data": 2 * arrays["data"]})
    with pytest.raises(UserError, match="streamlines do not give its edges"):
        read_network(tmp_path / "a.npz")


@pytest.mark.parametrize("sides", [(1.25, 1.25, 1.25), (2, 2, 3)])
def test_a_plain_npz_with_positions_on_a_lattice_is_a_voxel_graph(tmp_path, sides):
    positions = np.float32(np.argwhere(np.ones((11, 10, 10))) * sides + (-90.3, 0.5, 7))
    chain = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(1100, 1100), format="csr")
    sparse.save_npz(tmp_path / "a.npz", chain)
    np.savez(tmp_path / "a.npz", **dict(np.load(tmp_path / "a.npz")), positions=positions)
    np.testing.assert_allclose(voxel_sides(read_network(tmp_path / "a.npz").grid), sides)


def test_whole_millimetres_alone_do_not_make_voxels():
    positions = np.random.default_rng(0).integers(-60, 60, (264, 3))
    assert grid_of(Network.from_matrix(np.ones((264, 264)), positions=positions)) is None


def test_the_phantom(tmp_path):
    settings = {"nodes": 6_000, "streamlines": 5_000, "seed": 3}
    brain = generate("brain", **settings)
    assert brain.node_count == pytest.approx(6_000, rel=0.1)
    assert "Synthetic" in brain.name and brain.notes[0].startswith("Synthetic")
    mask = load_mni152_brain_mask()
    index = np.rint(nibabel.affines.apply_affine(np.linalg.inv(mask.affine), brain.positions)).astype(int)
    assert mask.get_fdata()[tuple(index.clip(0).T)].mean() > 0.9  # a voxel at the edge has its centre outside

    rescan, other, thinned = (
        generate("brain", **settings, **change)
        for change in ({"scan": 2}, {"subject": 2}, {"scan": 2, "thinned": True})
    )
    assert thinned.node_count == pytest.approx(0.75 * rescan.node_count, rel=0.01)
    assert set(thinned.labels) < set(rescan.labels)
    edges = [named_edges(scan).keys() for scan in (brain, rescan, other)]
    assert len(edges[0]) > len(edges[0] & edges[1]) > len(edges[0] & edges[2])

    options = [word for name, value in settings.items() for word in (f"--{name}", value)]
    command_json("generate", "brain", *options, "--out", tmp_path / "a.npz")
    assert read_network(tmp_path / "a.npz").fingerprint == brain.fingerprint
