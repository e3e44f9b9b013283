"""A scene as a PNG, SVG or PDF file, and the command that writes one."""

import re
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import pytest
from PIL import Image

from analysis.communities.methods import CommunityParameters, find_communities
from analysis.core.errors import UserError
from analysis.core.network import Network
from components.scene.camera import Camera
from components.scene.colouring import by_groups
from components.scene.drawing import layers
from components.scene.files import FigureSize, write_figure
from components.scene.palette import PALETTE, THEMES, rgb
from components.scene.pictures import PictureOptions, picture_of
from components.scene.scene import Edges, Mesh, Scene
from components.scene.space import Space
from components.scene.still import bare_picture
from tests.commands import command_json, refusal

SIZE = FigureSize(640, 480)
KARATE = Network.from_networkx(nx.karate_club_graph())
POINTS = np.random.default_rng(0).random((34, 3))
SCENE = Scene(
    "karate",
    Space(POINTS),
    [f"member {node}" for node in range(34)],
    by_groups("Side", 1 + np.arange(34) % 2, ["Even", "Odd"]),
    edges=Edges(KARATE.adjacency, directed=False),
)
# Node 0 is in the middle, and node 1 is right below it.
STACK = Scene(
    "stack",
    Space(np.array([[0, 0, 1], [0, 0, -1], [-1, -1, 0], [1, 1, 0]], dtype=float)),
    "abcd",
    by_groups("", np.arange(1, 5)),
)
FROM_ABOVE = Camera(reach=(0.6, 0.6))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("edges.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n")
    rows = "".join(f"{node},{'xy'[age % 2]},{age}\n" for age, node in enumerate("abcdef"))
    Path("nodes.csv").write_text(f"id,Community,Age\n{rows}")


def written(name, scene=SCENE, camera=None, size=SIZE, **more):
    write_figure(Path(name), scene, camera, size, **more)
    return Path(name).read_bytes()


def svg(*arguments, **more):
    return ElementTree.fromstring(written("figure.svg", *arguments, **more))


def texts(root):
    return [element.text for element in root.iterfind(".//{*}text")]


def outlines(root, group):
    """The corners of each path in a group."""
    paths = root.iterfind(f".//{{*}}g[@id='{group}']//{{*}}path")
    return [np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2) for path in paths]


def edge_count(root):
    return sum(len(corners) for corners in outlines(root, "edges")) // 2


def middle_colour(scene, camera=FROM_ABOVE):
    return np.array(Image.open(BytesIO(bare_picture(scene, camera, 100, 80, "light"))))[80, 100, :3]


def test_an_svg_has_every_node_and_edge_where_the_camera_puts_it():
    camera = replace(SCENE.space.camera, azimuth=70, reach=(0.9, 0.9))
    root = svg(replace(SCENE, named=np.array([3]), caption="Made up."), camera, title="A club")
    assert texts(root) == ["member 3", "A club", "Side", "Even", "Odd", "Made up."]
    assert root.find(".//{*}image") is None
    box = root.find(".//{*}clipPath/{*}rect")
    left, top, width, height = (float(box.get(side)) for side in ("x", "y", "width", "height"))
    x, y, depth = (camera.project(SCENE.space.unit_points, width, height) + np.array([left, top, 0])).T
    places = np.column_stack([x, y])
    centres = [(disc.min(axis=0) + disc.max(axis=0)) / 2 for disc in outlines(root, "nodes")]
    np.testing.assert_allclose(centres, places[np.argsort(depth)], atol=0.02)
    ends = np.linalg.norm(np.vstack(outlines(root, "edges"))[:, None] - places, axis=2).argmin(axis=1)
    assert sorted(map(sorted, ends.reshape(-1, 2).tolist())) == sorted(
        map(sorted, nx.karate_club_graph().edges)
    )


def test_a_file_has_the_edges_that_the_screen_leaves_out_in_few_paths():
    weights = np.triu(np.random.default_rng(0).random((34, 34)))
    edges = Edges(Network.from_matrix(weights).adjacency, directed=True)
    root = svg(replace(SCENE, edges=edges))
    assert edge_count(root) == len(outlines(root, "arrows")) == 34 * 33 / 2 > edges.drawn_count()
    assert len(outlines(root, "edges")) < 100


def test_nodes_that_are_hidden_unplaced_or_out_of_sight_are_left_out():
    points = np.vstack([np.full(3, np.nan), POINTS[1:]])
    root = svg(replace(SCENE, space=Space(points), hidden=np.arange(34) == 33))
    assert len(outlines(root, "nodes")) == 32 and "1 has no position." in texts(root)
    assert edge_count(root) == 78 - 16 - 17
    assert 0 < len(outlines(svg(SCENE, Camera(reach=(0.2, 0.2))), "nodes")) < 20


def test_a_small_selection_is_ringed_and_named_and_names_keep_apart():
    root = svg(replace(SCENE, selected=np.arange(34) == 5, named=np.arange(34), leaders=np.array([5, 6])))
    assert [text for text in texts(root) if "member" in text] == ["member 5"]
    assert [len(outlines(root, group)) for group in ("selected", "leaders")] == [1, 1]
    boldest = np.vstack(outlines(root, "edges")[-2:])  # to its own side, and to the other
    assert len(boldest) == 2 * 4 and np.unique(boldest, axis=0, return_counts=True)[1].max() == 4
    heap = replace(SCENE, space=Space(np.zeros((34, 2))), named=np.arange(34))
    assert 2 <= sum("member" in text for text in texts(svg(heap, Camera()))) <= 4


def test_an_axis_keeps_its_title_where_a_leader_lies_on_it():
    space = Space(np.vstack([np.zeros(3), np.eye(3)]), ["across", "along", "up"])
    on_title = Space(
        np.vstack([space.points[:3], [-0.025, -0.025, 1.09]]), space.axes, holds=space.points, is_fixed=True
    )
    assert "up" in texts(svg(replace(STACK, space=on_title, leaders=np.array([3]))))


def test_a_pdf_has_truetype_text_and_no_image():
    pdf = written("figure.pdf", title="Club")
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"/Subtype /Image" not in pdf
    streams = b"".join(map(zlib.decompress, re.findall(rb">>\nstream\n(.*?)\nendstream", pdf, re.S)))
    assert b"TJ" in streams and b"beginbfrange" in streams


@pytest.mark.parametrize("sides", [(200, 200), (1001, 333), (203, 1777), (2999, 200)])
def test_a_png_has_the_size_and_the_theme_asked_for(sides):
    image = Image.open(BytesIO(written("figure.PNG", size=FigureSize(*sides), theme="dark")))
    assert image.size == sides
    assert image.getpixel((0, 0))[:3] == tuple(rgb([THEMES["dark"].surface])[0])


@pytest.mark.parametrize("most_vector", [4, 0])
def test_the_nearest_node_shows_unless_it_is_faint_or_hollow(most_vector, monkeypatch):
    monkeypatch.setattr(layers, "MOST_VECTOR_NODES", most_vector)
    first, (blue, orange) = np.arange(4) == 0, rgb(PALETTE[:2])
    np.testing.assert_allclose(middle_colour(STACK), blue, atol=12)
    np.testing.assert_allclose(middle_colour(STACK, replace(FROM_ABOVE, elevation=-90)), orange, atol=12)
    hazy = orange + 0.36 * (255 - orange)
    np.testing.assert_allclose(middle_colour(replace(STACK, faint=first)), hazy, atol=12)
    assert middle_colour(replace(STACK, hollow=first, hidden=~first)).tolist() == [255] * 3
    assert (svg(STACK).find(".//{*}image") is None) == bool(most_vector)


def test_a_painted_surface_hides_what_is_behind_it_and_glass_only_veils_it():
    corners, facing = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], dtype=float), np.array([[0, 1, 2]])
    below = replace(STACK, hidden=np.arange(4) == 0)
    painted = Mesh(corners, facing, np.full(3, 2))
    np.testing.assert_allclose(middle_colour(replace(below, meshes=[painted])), rgb(PALETTE)[2], atol=4)
    assert (middle_colour(replace(STACK, meshes=[painted])) == middle_colour(STACK)).all()
    turned_away = replace(painted, triangles=facing[:, ::-1])
    assert (middle_colour(replace(below, meshes=[turned_away])) == middle_colour(below)).all()
    veiled = middle_colour(replace(STACK, meshes=[Mesh(corners, facing)], glass_opacity=0.5))
    assert 5 < veiled[0] - middle_colour(STACK)[0] < 60


def test_labels_stay_text_whatever_they_hold():
    names = ["$x^$", "<a>&amp;", "a\x00b\nc\ud800", "神経 हिन्दी 🐦", " ", r"\$ 100%"]
    scene = replace(SCENE, colouring=by_groups("$", 1 + np.arange(34) % 6, names), labels=names * 6)
    scene = replace(scene, named=np.arange(6))
    with warnings.catch_warnings(action="error"):
        found = texts(svg(scene, title="</svg> $a$"))
        assert written("figure.pdf", scene) and written("figure.png", scene)
    assert {*names[:2], "a b c ", names[3], names[5], "</svg> $a$"} <= set(found)


def test_long_words_leave_room_for_the_picture():
    colouring = by_groups("Side", 1 + np.arange(34) % 12, ["W" * 30] * 12)
    root = svg(
        replace(SCENE, colouring=colouring, caption="word " * 300),
        None,
        FigureSize(2000, 800),
        title="word " * 300,
    )
    assert len(outlines(root, "nodes")) == 34
    assert sum(text.endswith("…") for text in texts(root)) == 12 + 2


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_files_are_the_same_from_any_thread_and_whatever_matplotlib_is_set_to(ending):
    first = written(f"first.{ending}")
    with matplotlib.rc_context({"savefig.bbox": "tight", "text.usetex": True}), ThreadPoolExecutor(2) as pool:
        settings = matplotlib.rcParams.copy()
        assert set(pool.map(written, [f"a.{ending}", f"b.{ending}"])) == {first}
        assert dict.items(matplotlib.rcParams) == dict.items(settings)
    assert b"Date" not in first and b"dc:date" not in first


def test_finished_communities_are_drawn_as_they_are():
    found = find_communities(KARATE, communities=2)
    scene, viewing = picture_of(
        KARATE, found, PictureOptions(space="eigenvectors", axes="1,2", size="PageRank")
    )
    assert (scene.colouring.codes == found.community).all()
    assert (scene.space.points == found.coordinates[:, :2]).all() and viewing.size == "pagerank"
    with pytest.raises(UserError, match="nodes differ"):
        picture_of(KARATE.subnetwork(range(9)), found, PictureOptions())


def test_a_brain_has_named_views():
    brain = KARATE.with_details(positions=POINTS)
    scene, viewing = picture_of(brain, CommunityParameters(), PictureOptions(space="brain", view="Left"))
    assert viewing.camera.azimuth == -90
    assert "L" in (found := texts(svg(scene, viewing.camera))) and "R" not in found


def test_the_command_colours_and_sizes_by_the_users_columns():
    options = ["--colour", "Community", "--size", "AGE", "--title", "Six", "--out", "out.svg"]
    report = command_json("figure", "edges.csv", "nodes.csv", "--undirected", *options)
    assert (report["nodes"], report["edges"], report["settings"]["size"]) == (6, 7, "AGE")
    assert {"Six", "x", "y", "Size: Age, 0 to 5"} <= set(texts(ElementTree.parse("out.svg")))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--out out.jpg", "must end in one of .png, .svg, .pdf"),
        ("--out nodes.csv", "would overwrite"),
        ("--colour height", "Choose from community, influence, distance"),
        ("--size community", "no column of numbers “community”"),
        ("--width 10", "at least 200"),
        ("--space brain", "no 3D positions"),
        ("--view left", "Only a brain"),
        ("--space brain --view left --azimuth 3", "not both"),
        ("--axes 1,1", "two or three different numbers"),
        ("--axes 2,4 --eigenvectors 3", "no axis 4"),
        ("--colour-scale square", "linear, log, rank"),
    ],
)
def test_the_command_refuses_before_it_computes(options, words, monkeypatch):
    monkeypatch.setattr("components.cli.figure.find_communities", None)
    assert words in refusal("figure", "edges.csv", "nodes.csv", "--out", "out.png", *options.split())
    assert not list(Path().glob("out.*"))


def test_a_flat_picture_is_not_turned():
    assert "is flat" in refusal("figure", "edges.csv", "--out", "out.png", "--azimuth", 30)


def test_an_axis_that_is_seen_end_on_has_no_words():
    points = np.random.default_rng(0).random((34, 3))
    scene = replace(SCENE, space=Space(points, axes=("across", "deep", "up")))
    for angles, named in (((0, 0), {"across", "up"}), ((0, 90), {"across", "deep"})):
        found = texts(svg(scene, Camera(*angles, reach=(0.8, 0.8))))
        assert {"across", "deep", "up"} & set(found) == named
