"""What a scene holds, and what of it goes to the browser."""

import json
import re
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.transform import Rotation
from scipy.stats import rankdata

from analysis import Network, UserError, find_communities, generate
from analysis.communities.borders import community_borders
from analysis.core.node_table import Column
from components.scene.bundle import VIEWER, library_script
from components.scene.camera import Camera
from components.scene.colouring import by_column, by_community, by_value
from components.scene.palette import PALETTE, group_palette
from components.scene.payload import live_payload, offline_payload, part
from components.scene.scene import Edges, Film, Scene
from components.scene.space import Space
from components.scene.standalone import view_html
from components.scene.viewing import Viewing, packed, unpacked


def cloud(count, seed=0, **more):
    rng = np.random.default_rng(seed)
    labels, groups = [str(node) for node in range(count)], rng.integers(1, 400, count)
    return Scene("cloud", Space(rng.normal(size=(count, 3)), "xyz"), labels, by_community(groups), **more)


def test_pydeck_ships_the_script_and_it_can_stand_inside_a_page():
    for script in (library_script("deck"), *VIEWER.glob("*.js")):
        assert not re.search("</script|<!--", script.read_text("utf-8"), re.IGNORECASE)
    assert "OrbitView" in library_script("deck").read_text("utf-8")


def test_no_script_reads_a_private_field():
    scripts = list(Path(VIEWER.parent).rglob("*.js"))
    assert len(scripts) > 15
    assert {
        path.name: found
        for path in scripts
        if (found := re.findall(r"[.\[]\W?_[a-zA-Z]\w+", path.read_text()))
    } == {}


@pytest.mark.parametrize("seed", range(5))
def test_a_camera_is_a_rotation_and_a_fitted_one_just_holds_its_points(seed):
    rng = np.random.default_rng(seed)
    points, (azimuth, elevation) = rng.normal(size=(50, 3)), rng.uniform(-90, 90, 2)
    camera = Camera.fitted(points, azimuth, elevation)
    turn = Rotation.from_euler("zx", [-azimuth, elevation - 90], degrees=True)
    np.testing.assert_allclose(camera.basis, turn.as_matrix(), atol=1e-12)
    seen = camera.project(points, 600, 400)[:, :2] / [600, 400]
    assert seen.min() == pytest.approx(0, abs=1e-12) and seen.max() == pytest.approx(1)


@pytest.mark.parametrize(
    "points", [[[5.0, 5.0]], [[0, 0, 0], [0, 0, 1]], [[np.nan] * 2, [1e9, 1e9 + 1], [1e9, 1e9]]]
)
def test_a_space_with_no_extent_still_has_a_frame(points):
    count, dimensions = np.shape(points)
    scene = replace(cloud(count), space=Space(np.array(points, dtype=float), "xyz"[:dimensions]))
    json.dumps(live_payload(scene, ""), allow_nan=False)
    assert np.nanmax(np.abs(scene.space.unit_points)) <= 0.5


def test_scales():
    values = np.array([np.nan, 0, 1, 10, 10, 100, 1000])
    assert by_value("", values).codes.tolist() == [0, 1, 1, 4, 4, 26, 255]
    log = by_value("Mass", values, scale="log")
    assert log.codes.tolist() == [0, 1, 1, 86, 86, 170, 255] and log.ticks[0] == (0, "≤ 1")
    ranked = by_value("", values, scale="rank").codes[1:]
    np.testing.assert_allclose(ranked, 1 + 254 * (rankdata(values[1:]) - 1) / 5, atol=0.51)
    assert [label for _, label in by_value("Year", [1638, 1650, 1700]).ticks] == ["1638", "1669", "1700"]


@pytest.mark.parametrize("scale", ["linear", "log", "rank"])
@pytest.mark.parametrize("value", [0.0, -3.0, 0.1, np.nan])
def test_rounding_errors_make_no_pattern(scale, value):
    noisy = value * (1 + 1e-15 * np.arange(20))
    assert np.unique(by_value("", noisy, scale=scale).codes).size == 1


def test_words_are_coloured_commonest_first():
    colouring = by_column(Column("k", "Kind", "category", np.array(["b", "", "a", "b"], dtype=object)))
    assert colouring.codes.tolist() == [1, 0, 2, 1] and colouring.legend == {1: "b", 2: "a", 0: "None"}


@pytest.mark.parametrize(
    "graph", [nx.complete_graph(60), nx.gnp_random_graph(400, 0.05, 1), nx.path_graph(3_000)]
)
def test_groups_that_touch_differ_in_colour_however_many_there_are(graph):
    borders = sparse.block_diag([[[0]], nx.to_scipy_sparse_array(graph, dtype=float)], format="csr")
    palette = group_palette(len(graph), borders)
    assert palette[1:10] == PALETTE and all(palette[a + 1] != palette[b + 1] for a, b in graph.edges)


def test_a_flock_has_no_edge_between_two_communities_of_one_colour():
    flock = generate("flock", nodes=3_000)
    community, (sources, targets, _) = find_communities(flock).community, flock.edges()
    colours = by_community(community, community_borders(flock, community, flock.positions)).colours
    assert community.max() > 60
    assert np.array_equal(
        (colours[sources] == colours[targets]).all(axis=1), community[sources] == community[targets]
    )


@pytest.mark.parametrize("directed", [True, False])
def test_the_strongest_edges_stay_and_a_file_has_them_all(directed):
    weights = np.random.default_rng(0).random((40, 40)) + 0.1
    network = Network.from_matrix(np.triu(weights, 1) if directed else weights + weights.T)
    scene = cloud(40, edges=Edges(network.adjacency, network.directed))
    drawn, matrix = scene.drawn_edges(), network.adjacency.toarray()
    assert matrix[tuple(drawn.ends.T)].tolist() == sorted(network.edges()[2])[-320:]
    assert scene.words() == "The strongest 320 of 780 edges." and drawn.has_arrow.all() == directed
    assert len(scene.drawn_edges(on_screen=False).ends) == 780 and scene.words(on_screen=False) == ""


def test_a_large_scene_sends_every_node_in_at_most_32_bytes():
    count, rng = 200_000, np.random.default_rng(0)
    ring = sparse.eye_array(count, k=1, format="csr")
    looks = {"sizes": rng.random(count), "faint": rng.random(count) < 0.5, "edges": Edges(ring, True)}
    scene = cloud(count, other_space=cloud(count, 1).space, **looks)
    payload = live_payload(scene, "")
    parts = [part(scene, name) for name in (*payload["scene"]["hashes"], "other")]
    assert len(json.dumps(payload)) + sum(getattr(one, "nbytes", 0) for one in parts) <= 32 * count
    assert part(scene, "points").shape == (count, 3) and part(scene, "names/79")[-1] == "199999"
    with pytest.raises(UserError, match="no such part"):
        part(scene, "names/80")


def test_a_batch_of_frames_has_each_array_once():
    frames = [cloud(30, seed % 2) for seed in range(6)]
    scene = replace(frames[0], film=Film(frames.__getitem__, range(6), list("abcdef"), batch=4))
    inline = offline_payload(scene, Viewing())["inline"]
    first, last = (inline[f"frames/{frame}"]["json"] for frame in (0, 4))
    assert [len(batch["scenes"]) for batch in (first, last)] == [4, 2] and first == part(scene, "frames/0")
    own, other = (one["hashes"]["points"] for one in last["scenes"])
    assert own in inline and own not in last["inline"] and first["inline"].keys() == last["inline"].keys()
    assert b64decode(last["inline"][other]["base64"]) == frames[1].space.unit_points.tobytes()


def test_what_the_user_did_is_applied_for_a_file():
    values, other = np.arange(30.0), cloud(30, 1).space
    scene = cloud(30, columns=[Column("age", "Age", "number", values)], other_space=other)
    viewing = Viewing(
        colour="age", size="age", morph=1, selected=packed(values < 3), hidden=packed(values > 20)
    )
    still = viewing.applied(scene)
    assert still.space is other and still.colouring.title == "Age" and still.sized_by == "Age, 0 to 29"
    assert np.flatnonzero(still.selected).tolist() == [0, 1, 2] and still.words() == "9 hidden."
    assert (np.diff(still.sizes) > 0).all()


def test_no_bits_select_nothing():
    assert not unpacked("", 5_000).any()


def test_labels_stay_text_in_a_document():
    scene = replace(cloud(2), labels=["</script><b>", "<!--"], named=np.arange(2))
    html = view_html('"><i>', scene, Viewing(), 300)
    assert re.findall("<[^ >]+", html) == ["<div", "</div", "<script", "</script"]
