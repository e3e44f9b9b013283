from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse
from scipy.spatial.distance import cdist

from analysis import Tracks, UserError, follow_tracks, generate, read_network
from analysis.generators.examples import build, recipe
from analysis.generators.watching import Watching
from analysis.motion.tracks import TrackParameters
from analysis.spectra.influences import influences
from analysis.spectra.laplacians import laplacian
from tests.commands import command_json
from tests.motion.groups import followers


def group(seed, count=40, axes=3):
    rng = np.random.default_rng(seed)
    headings = rng.normal(size=(count, axes))
    return rng.random((count, axes)), headings / np.linalg.norm(headings, axis=1)[:, None]


@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from([0, 90, 180, 300]), st.integers(2, 3))
def test_rules_match_a_search_of_all_pairs(seed, k, blind_angle, axes):
    positions, headings = group(seed, axes=axes)
    distances = cdist(positions, positions) + np.diag(np.full(40, np.inf))
    cosines = np.einsum("ijk,ik->ij", positions[None] - positions[:, None], headings) / distances
    distances[np.degrees(np.arccos(cosines)) > 180 - blind_angle / 2] = np.inf
    nearest = (distances <= np.sort(distances)[:, [k - 1]]) & np.isfinite(distances)
    assert (Watching(k, blind_angle=blind_angle).links(positions, headings) == nearest).all()
    assert (Watching(k, "radius", 0.3, blind_angle).links(positions, headings) == (distances <= 0.3)).all()


def test_delaunay_neighbours_share_an_empty_circle():
    positions, expected = group(0, 14, 2)[0], np.zeros((14, 14))
    for corners in map(list, combinations(range(14), 3)):
        own = positions[corners]
        centre = np.linalg.solve(2 * (own[1:] - own[0]), (own[1:] ** 2 - own[0] ** 2).sum(axis=1))
        distances = np.linalg.norm(positions - centre, axis=1)
        if (distances > distances[corners[0]] - 1e-9).all():
            expected[np.ix_(corners, corners)] = 1 - np.eye(3)
    tilted = positions @ linalg.orth(np.array([[1, 2], [0, 1], [3, 1.0]])).T
    for points in (positions, tilted):
        assert (Watching(rule="delaunay").links(points).toarray() == expected).all()


@pytest.mark.parametrize("rule", ["nearest", "radius", "delaunay"])
@pytest.mark.parametrize("points", [[[0, 0]] * 6, [[0, 0], [1, 1]], [[step, step] for step in range(6)]])
def test_animals_in_one_place_or_in_a_line_still_watch_someone(rule, points):
    links = Watching(2, rule).links(np.array(points, dtype=float))
    assert links.sum(axis=1).min() >= (rule != "radius") and links.nnz and not links.diagonal().any()


def test_generated_flocks_take_every_rule():
    usual, blind = generate("flock", nodes=200), generate("flock", nodes=200, blind_angle=180)
    sources, targets, _ = blind.edges()
    assert (blind.positions == usual.positions).all() and "blind angle 180°" in blind.name
    assert (blind.positions[targets, 0] > blind.positions[sources, 0]).all()
    within = build(recipe("flock", nodes=200, rule="radius"))
    assert np.median(within.adjacency.sum(axis=1)) == pytest.approx(7, abs=1)
    assert recipe("flock") == "flock:nodes=1200,k=7,thickness=0.2,width=1.0,weight=1.0,seed=0"
    with pytest.raises(UserError, match="edges"):
        generate("flock", nodes=30_000, rule="radius", radius=5)


def test_recorded_groups_take_every_rule(tmp_path):
    places = np.random.default_rng(0).random((12, 2)) + np.arange(9)[:, None, None] * [0, 1]
    np.save(path := tmp_path / "north.npy", places)
    north = read_network(path, k=3, frame=4, blind_angle=180)
    sources, targets, _ = north.edges()
    assert (places[0, targets, 1] > places[0, sources, 1]).all()
    assert (Tracks.from_array(places).network(4, 3, blind_angle=180).adjacency != north.adjacency).nnz == 0
    assert command_json("info", path, "--radius", 0.4)["edges"] == (cdist(*places[[0, 0]]) <= 0.4).sum() - 12
    np.savetxt(path := tmp_path / "still.csv", places[0], delimiter=",", header="x,y", comments="")
    with pytest.raises(UserError, match="needs headings"):
        read_network(path, k=3, blind_angle=90)
    mutual = follow_tracks(followers(0, np.zeros(9), 5), TrackParameters(rule="delaunay"))
    assert (mutual.foremost == -1).all() and "mutual" in mutual.notes[-1]


@given(st.integers(0, 999), st.integers(1, 6), st.sampled_from([0, 120]))
def test_many_frames_influence_is_the_limit_of_the_exponential(seed, k, blind_angle):
    frames = [Watching(k, blind_angle=blind_angle).links(*group(seed + count, count)) for count in (2, 9, 40)]
    for links, found in zip(frames, influences(frames), strict=True):
        limit = linalg.expm(-1e6 * laplacian(links).toarray()).mean(axis=0)
        np.testing.assert_allclose(found, limit, atol=1e-7)


def test_influence_is_right_where_walkers_hardly_ever_escape():
    """A chain drifts away from its only exit, which one of two sinks is beside."""
    chain = sparse.diags_array([np.full(41, 4.0), np.ones(41)], offsets=[1, -1]).tolil()
    chain[0], chain[40, 41], chain[41] = 0, 0, 0
    np.testing.assert_allclose(influences([chain.tocsr()])[0][[0, 41]], [41 / 42, 1 / 42])
