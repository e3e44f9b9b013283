import numpy as np
import pytest
from scipy.io import savemat

from analysis import UserError, observe_leadership, read_network, read_tracks
from analysis.io import DecisionNeeded

PLACES = np.random.default_rng(0).random((4, 5, 3)).round(4)
ROWS = np.array([[bird + 1, frame / 2, *PLACES[frame, bird]] for frame in range(4) for bird in range(5)])


def saved(tmp_path, header, rows=ROWS, separator=","):
    lines = [
        separator.join(f"{cell:g}" if not isinstance(cell, str) else cell for cell in row) for row in rows
    ]
    path = tmp_path / "tracks.csv"
    path.write_text("\n".join([header, *lines]).strip())
    return path


def assert_is_the_flock(tracks):
    assert tracks.labels == tuple("12345") and tracks.present.tolist() == [5] * 4
    np.testing.assert_allclose(tracks.positions, PLACES.reshape(-1, 3))


@pytest.mark.parametrize(
    "header",
    [
        "id,time,x,y,z",
        "Bird ID,T (s),X (m),Y (m),Z (m)",
        "TRACK_ID,FRAME,POSITION_X,POSITION_Y,POSITION_Z",
        "object,time,XSplined,YSplined,ZSplined",
        "",
    ],
)
def test_columns_are_found_whatever_the_row_order(tmp_path, header):
    assert_is_the_flock(read_tracks(saved(tmp_path, header, np.random.default_rng(0).permutation(ROWS))))


def test_velocities_are_not_positions(tmp_path):
    rows = np.column_stack([-ROWS[:, 2:4], ROWS])
    assert_is_the_flock(read_tracks(saved(tmp_path, "vx;vy;fish;t;centre_x;centre_y;centre_z", rows, ";")))


def test_columns_can_be_chosen(tmp_path):
    path = saved(tmp_path, "who,when,east,north,up")
    with pytest.raises(DecisionNeeded, match="It has: who, when"):
        read_tracks(path)
    assert_is_the_flock(read_tracks(path, "Who, when, east, north, up"))
    assert_is_the_flock(read_tracks(path, "1,2,3,4,5"))
    assert_is_the_flock(read_tracks(path, columns="who=animal,when=time,east=x,north=y,up=z"))
    with pytest.raises(UserError, match="4 or 5 different"):
        read_tracks(path, "who,when,east,east")


@pytest.mark.parametrize(
    "rows, offers",
    [
        (ROWS * [1, 2, 1, 1, 1], ["1,2,3,4,5", "2,1,3,4,5"]),
        (np.column_stack([ROWS, -ROWS[:, 2:]]), ["1,2,3,4", "1,2,3,4,5"]),
    ],
)
def test_unnamed_columns_that_fit_several_readings_are_asked_for(tmp_path, rows, offers):
    with pytest.raises(DecisionNeeded) as question:
        read_tracks(saved(tmp_path, "", rows))
    assert question.value.option == "track_columns" and list(question.value.choices) == offers
    assert_is_the_flock(read_tracks(saved(tmp_path, "", rows), "1,2,3,4,5"))


@pytest.mark.parametrize("time, labels", [(1, ("Bo", "Ann")), (0, ("Bo", "ANN", "Ann"))])
def test_spellings_are_one_animal_unless_seen_together(tmp_path, time, labels):
    rows = [["Ann", 0, 1, 1, ""], ["ANN", time, 2, 2, ""], ["Ann", 2, 3, 3, ""], ["Bo", 0, 4, 4, ""]]
    tracks = read_tracks(saved(tmp_path, "id,t,x,y,z", rows))
    assert tracks.labels == labels and tracks.positions.shape == (4, 2)


def test_dates_become_seconds(tmp_path):
    rows = [[row[0], f"2024-05-31T18:30:{row[1] + 10:04.1f}", *row[2:]] for row in ROWS]
    assert read_tracks(saved(tmp_path, "id,timestamp,x,y,z", rows)).times.tolist() == [0, 0.5, 1, 1.5]


def test_missing_animals_are_left_out_and_counted(tmp_path):
    rows = np.delete(ROWS, 5, axis=0)
    rows[5, 2] = np.nan
    path = saved(tmp_path, "id,time,x,y,z", rows)
    assert read_tracks(path).present.tolist() == [5, 3, 5, 5]
    network = read_network(path, k=2, frame=2)
    assert network.labels == tuple("345") and any("Left out 2 animals" in note for note in network.notes)
    np.testing.assert_allclose(network.positions, PLACES[1, 2:])
    with pytest.raises(UserError, match=r"Frame 2 has 3 animals.*fullest is frame 1"):
        read_network(path, k=3, frame=2)
    with pytest.raises(UserError, match="frames 1 to 4"):
        read_network(path, k=2, frame=5)


@pytest.mark.parametrize("phases", [[0, 0, 0.3, 0.3, 0, 0], [0, 0.2, 0, 0.1, 0, 0], np.arange(6) / 6])
def test_staggered_clocks_share_frames_and_make_no_delays(tmp_path, phases):
    """All fly one course side by side, so every true delay is 0."""
    rows = [
        [bird, time / 10, time, 5 * bird + 9 * np.sin(time / 9) + 4 * np.sin(time / 5.3)]
        for bird, phase in enumerate(phases)
        for time in np.arange(300) + phase
    ]
    tracks = read_tracks(saved(tmp_path, "id,time (s),x,y", rows))
    assert tracks.present.tolist() == [6] * 300
    assert np.abs(observe_leadership(tracks, 2).lead).max() < 0.002


def test_one_animal_in_two_places_is_refused(tmp_path):
    assert_is_the_flock(read_tracks(saved(tmp_path, "id,time,x,y,z", [*ROWS, ROWS[0]])))
    with pytest.raises(UserError, match="Lines 2 and 22"):
        read_tracks(saved(tmp_path, "id,time,x,y,z", [*ROWS, [1, 0, 9, 9, 9]]))


@pytest.mark.parametrize(
    "variables",
    [
        {"xyz": PLACES, "rate": 30},
        {"rows": ROWS},
        {"data": dict(zip(["id", "t", *"xyz"], ROWS.T, strict=True))},
    ],
    ids=["stack", "rows", "struct"],
)
def test_matlab_files(tmp_path, variables):
    savemat(tmp_path / "flock.mat", variables)
    assert_is_the_flock(read_tracks(tmp_path / "flock.mat"))
    np.testing.assert_allclose(read_network(tmp_path / "flock.mat", k=2, frame=3).positions, PLACES[2])


def test_several_recordings_in_one_file(tmp_path):
    np.savez(tmp_path / "flocks.npz", dawn=2 * PLACES, dusk=PLACES)
    with pytest.raises(DecisionNeeded, match="dawn, dusk"):
        read_tracks(tmp_path / "flocks.npz")
    assert_is_the_flock(read_tracks(tmp_path / "flocks.npz", variable="dusk"))


def test_tracks_opened_as_a_network_ask_for_k(tmp_path):
    np.save(tmp_path / "tracks.npy", PLACES)
    for path in (tmp_path / "tracks.npy", saved(tmp_path, "id,time,x,y,z")):
        with pytest.raises(DecisionNeeded) as question:
            read_network(path)
        assert question.value.option == "k"


@pytest.mark.parametrize(
    "name, summary, fullest",
    [
        ("chimney_swifts.mat", "293 animals, 189 frames, 3D", 293),
        ("jackdaws.mat", "70 animals, 300 frames, 3D", 70),
        ("mosquitoes.csv", "36 animals, 3,966 frames, 3D", 14),
        ("tracks_2d.npy", "100 animals, 300 frames, 2D", 100),
    ],
)
def test_real_recordings(real_data, name, summary, fullest):
    assert read_tracks(real_data / "flocks" / name).summary() == summary
    assert read_network(real_data / "flocks" / name, k=4).edge_count == 4 * fullest
