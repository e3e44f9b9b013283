import json
import shutil
from contextlib import suppress

import h5py
import numpy as np
import pytest

from analysis import UserError, read_network, read_tracks
from analysis.io import DecisionNeeded, ReadOptions
from analysis.io.options import Decisions
from analysis.io.registry import OpenFile
from analysis.io.tracks.reading import holds_tracks, tracks_of
from tests.io.test_safety import damaged

DEEPLABCUT = (
    "scorer,n,n,n,n,n,n,n,n,n,n,n,n,n,n,n / individuals,a,a,a,a,a,a,b,b,b,b,b,b,single,single,single / "
    "bodyparts,nose,nose,nose,tail,tail,tail,nose,nose,nose,tail,tail,tail,food,food,food / "
    "coords" + ",x,y,likelihood" * 5 + " / "
    "0,1,2,.9,3,4,.9,5,6,.9,7,8,.9,0,0,1 / 1,2,3,.5,4,5,.9,6,7,.9,,,,0,0,1"
)
SLEAP = (
    "track,frame_idx,instance.score,nose.x,nose.y,nose.score,tail.x,tail.y,tail.score / "
    "a,0,1,1,2,.9,3,4,.9 / b,0,1,5,6,.9,7,8,.9 / a,1,1,2,3,.5,4,5,.9 / b,1,1,6,7,.9,,, / ,1,1,9,9,1,9,9,1"
)
TRACKMATE = (
    "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME / "
    "Label,Spot ID,Track ID,X,Y,Z,T,Frame / Label,Spot ID,Track ID,X,Y,Z,T,Frame / "
    ",,,(micron),(micron),(micron),(min), / "
    "ID0,0,0,1,2,0,0,0 / ID1,1,1,3,4,0,0,0 / ID2,2,,9,9,0,0,0 / ID3,3,0,5,6,0,2,1 / ID4,4,0,7,8,0,2,1"
)
MOVEBANK = (
    "event-id,visible,timestamp,location-long,location-lat,algorithm-marked-outlier,tag-local-identifier,"
    "individual-local-identifier / 1,true,2020-03-01 00:00:00.000,10,70,,T1,A / "
    "2,true,2020-03-01 00:00:00.000,10.5,70,,T1,A / 3,false,2020-03-01 00:00:00.000,11,70,,T2,B / "
    "4,true,2020-03-01 00:00:00.000,12,70,true,T2,B / 5,true,2020-03-01 00:00:00.000,10.02,70,,T2,B / "
    "6,true,2020-03-01 00:30:00.000,,,,T2,B / 7,true,2020-03-01 01:00:00.000,10,70,,T3,A"
)
JITTER = "id,time (s),x,y / a,0,1,1 / b,14,2,2 / a,598,3,3 / b,640,4,4 / b,1195,5,5 / a,1201,6,6"
IDTRACKER = json.dumps({"trajectories": [[[1, 2], [3, 4]], [[5, 6], [np.nan] * 2]], "frames_per_second": 4})
POSES = np.arange(48.0).reshape(4, 3, 2, 2)  # frames, tracks, nodes, xy


def told(tracks):
    """Each frame as "time: animal x y"."""
    frames = []
    for frame, time in enumerate(tracks.times, 1):
        pairs = zip(tracks.frame_labels(frame), tracks.positions[tracks.rows(frame)], strict=True)
        places = ", ".join(" ".join([label, *(f"{value:g}" for value in place)]) for label, place in pairs)
        frames.append(f"{time:g}{'s' * tracks.in_seconds}: {places}")
    return " / ".join(frames)


def hdf5(path, attributes=(), dims=None, **datasets):
    with h5py.File(path, "w") as file:
        file.update(datasets)
        file.attrs.update(attributes)
        if dims:
            file["tracks"].attrs["dims"] = json.dumps(dims)
    return path


def trex(path, frames, x):
    x, frames = np.array(x, dtype=np.float32), np.array(frames, dtype=np.float32)
    points = {"X": x + 1, "Y": x, "X#wcentroid": x, "Y#wcentroid": x, "midline_x": x, "midline_y": x}
    np.savez(path, frame=frames, time=frames / 4, timestamp=frames * 25e4, VX=x, VY=x, id=[0], **points)
    return path


@pytest.mark.parametrize(
    "text, options, expected",
    [
        (DEEPLABCUT, {"body_part": "nose"}, "0: a 1 2, b 5 6 / 1: b 6 7"),
        (DEEPLABCUT, {"body_part": "Nose", "confidence": 0}, "0: a 1 2, b 5 6 / 1: a 2 3, b 6 7"),
        (DEEPLABCUT, {"body_part": "mean", "sampling_rate": 4}, "0s: a 2 3, b 6 7 / 0.25s: a 4 5, b 6 7"),
        (
            "scorer;n;n;n;n;n;n / individuals;a;a;a;b;b;b / bodyparts;p;p;p;p;p;p / coords;x;y;z;x;y;z / "
            "7;1,5;2;3;4;5;6",
            {},
            "7: a 1.5 2 3, b 4 5 6",
        ),
        (SLEAP, {"body_part": "nose"}, "0: a 1 2, b 5 6 / 1: a 2 3, b 6 7"),
        (SLEAP, {"body_part": "nose", "confidence": 0.6}, "0: a 1 2, b 5 6 / 1: b 6 7"),
        (SLEAP, {"track_columns": "track,frame_idx,tail.x,tail.y"}, "0: a 3 4, b 7 8 / 1: a 4 5"),
        (TRACKMATE, {}, "0s: 0 1 2, 1 3 4 / 120s: 0 5 6"),
        (
            " ,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_T,FRAME / "
            "1,7,0,1,2,0,0 / 2,8,None,9,9,0,0 / 3,9,1,3,4,0,0",
            {},
            "0: 0 1 2, 1 3 4",
        ),
        ("x1,y1,x2,y2 / 1,2,3,4 / 5,6,nan,nan", {}, "0: 1 1 2, 2 3 4 / 1: 1 5 6"),
        ("t_ms,A_x,A_y,B_x,B_y,A_vx,A_vy / 500,1,2,3,4,0,0", {}, "0.5s: A 1 2, B 3 4"),
        ("id,timestamp,x,y / -,,, / a,43891.5,1,2 / b,43891.5,3,4", {}, "43891.5: a 1 2, b 3 4"),
        ("frame,Ax,Ay,Bx,By / 1,1,2,3,4", {}, "1: A 1 2, B 3 4"),
        ("frame,vx1,vy1,x1,y1,x2,y2 / 1,0,0,1,2,3,4", {}, "1: 1 1 2, 2 3 4"),
        ("frame,x1,y1,x2,y2,x3,y3 / 1,1,2,3,4,5,6", {"columns": "x2=ignore"}, "1: 1 1 2, 3 5 6"),
        (
            "Frame;Time;X_Arena0_Ind0_Head;Y_Arena0_Ind0_Head;X_Arena0_Ind0_Tail;Y_Arena0_Ind0_Tail;"
            "X_Arena0_Ind1;Y_Arena0_Ind1 / 1;0.03;1;2;3;4;5;6",
            {"body_part": "tail"},
            "0.03s: Arena0_Ind0 3 4, Arena0_Ind1 5 6",
        ),
        ("Frame;Time;Ind;X;Y / 0;0.01;a;1;2 / 0;0.01;b;3;4 / 1;0.01;a;5;6", {}, "0: a 1 2, b 3 4 / 1: a 5 6"),
        (JITTER, {}, "0s: a 1 1, b 2 2 / 598s: a 3 3, b 4 4 / 1195s: a 6 6, b 5 5"),
        (JITTER, {"time_window": 60}, "0s: a 1 1, b 2 2 / 600s: a 3 3 / 660s: b 4 4 / 1200s: a 6 6, b 5 5"),
        (JITTER, {"time_window": 2000}, "0s: a 1 1, b 2 2 / 2000s: a 6 6, b 5 5"),
        (
            "t,x1,y1,x2,y2 / 0,1,1,2,2 / .1,3,3,4,4 / 9,5,5,6,6 / 18,7,7,8,8",
            {},
            "0s: 1 1 1, 2 2 2 / 0.1s: 1 3 3, 2 4 4 / 9s: 1 5 5, 2 6 6 / 18s: 1 7 7, 2 8 8",
        ),
    ],
)
def test_text_layouts(saved, text, options, expected):
    assert told(read_tracks(saved(text), **options)) == expected


@pytest.mark.parametrize("text", [DEEPLABCUT, SLEAP])
def test_the_body_part_is_asked_for(saved, text):
    with pytest.raises(DecisionNeeded) as question:
        read_tracks(saved(text))
    assert question.value.option == "body_part" and list(question.value.choices) == ["mean", "nose", "tail"]


def test_sets_of_columns_are_body_parts_if_the_user_names_one(saved):
    path = saved("frame,petiole_x,petiole_y,gaster_x,gaster_y / 0,1,2,3,4")
    assert read_tracks(path).labels == ("petiole", "gaster")
    with pytest.raises(UserError, match="one animal over 1 frame"):
        read_tracks(path, body_part="gaster")


def test_animals_in_different_arenas_are_no_group_unless_the_user_says_so(saved):
    columns = [f"{axis}_Arena{arena}_Ind{animal}" for arena in "01" for animal in "01" for axis in "XY"]
    path = saved(f"Frame;{';'.join(columns)} / 1;1;2;3;4;5;6;7;8")
    with pytest.raises(DecisionNeeded, match="more than one arena"):
        read_tracks(path)
    assert told(read_tracks(path, relation="Arena1")) == "1: Arena1_Ind0 5 6, Arena1_Ind1 7 8"
    assert len(read_tracks(path, relation="all").labels) == 4


def test_movebank(saved):
    tracks = read_tracks(saved(MOVEBANK))
    assert tracks.labels == ("A", "B") and tracks.times.tolist() == [0, 3600]
    assert np.linalg.norm(tracks.positions[0] - tracks.positions[1]) == pytest.approx(763.7, abs=0.1)
    assert all(words in " ".join(tracks.notes) for words in ("Left out 2 fixes", "1 repeated fix"))


@pytest.mark.parametrize(
    "header, first, second, seconds",
    [
        ("time", "2024-05-31T23:00:00+02:00", "2024-05-31 21:00:30Z", 30),
        ("time", "2024/05/31 23:59:59.5 UTC", "2024/06/01 00:00:00 UTC", 0.5),
        ("time", "31/05/2024 23:59", "01/06/2024 0:00", 60),
        ("time", "5/31/24 11:59:00 PM", "6/1/24 12:00:00 AM", 60),
        ("time", "01.02.2024 10:00", "02.02.2024 10:00", 86400),
        ("time", "01/02/2024 10:00", "01/02/2024 11:00", 3600),
        ("time", "31-May-2024 23:59:00", "01-Jun-2024 00:00:00", 60),
        ("time", "9:59:59", "10:00:01", 2),
        ("timestamp", "1717200000000", "1717200001500", 1.5),
        ("UTC_date,UTC_time", "31/05/2024,23:59:00", "01/06/2024,00:01:00", 120),
        ("date", "2024-05-31", "2024-06-01", 86400),
    ],
)
def test_dates(saved, header, first, second, seconds):
    tracks = read_tracks(saved(f"id,{header},x,y / a,{first},1,1 / b,{first},2,2 / a,{second},3,3"))
    assert tracks.times.tolist() == [0, seconds] and tracks.in_seconds


@pytest.mark.parametrize(
    "text, words",
    [
        ("id,time,x,y / a,01/02/2024,1,1 / a,01/03/2024,2,2", "Line 2.*01/02/2024.*day or the month"),
        ("id,time,x,y / a,2024-01-02,1,1 / a,noon,2,2", "Line 3.*noon"),
        ("frame,x,y / 0,1,1 / 1,2,2 / 2,3,3", "one animal over 3 frames"),
        ("id,timestamp,lat,lon / 1,2024-01-01,1,1 / 2,2024-01-02,2,2", "one animal over 2 frames"),
        ("frame,head_x,head_y,tail_x,tail_y / 0,1,1,2,2 / 1,2,2,3,3", "one animal over 2 frames"),
        ("scorer,n,n / bodyparts,p,p / coords,x,y / 0,1,1 / 1,2,2", "one animal over 2 frames"),
        ("who,frame,x,y / a,0,1,1 / b,0,2,2", "Say which column is the animal"),
        ("Frame;Arena;Ind;X;Y / 0;0;0;1;1 / 0;1;0;2;2", "Lines 2 and 3.*two places"),
    ],
)
@pytest.mark.parametrize("layout", [None, "positions"])
def test_refusals(saved, text, words, layout):
    with pytest.raises(UserError, match=words):
        read_network(saved(text), k=1, layout=layout)


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("source,target,time,x,y / a,b,0,1,1 / a,c,1,2,2", {}, False),
        ("name,time,x,y / a,0,1,1 / b,1,2,2", {"k": 1}, False),
        ("town,date,lat,lon / a,2024-01-01,1,1 / b,2024-01-02,2,2", {}, False),
        ("time,acc_x,acc_y,gyro_x,gyro_y / 0,1,1,1,1 / 1,2,2,2,2", {}, False),
        (JITTER, {"layout": "edges"}, False),
        (JITTER, {"columns": "2=ignore"}, False),
        (JITTER, {"columns": "nothing=ignore"}, False),
        (JITTER, {"layout": "positions"}, True),
        ("a,b,c,d / 1,2,3,4", {"columns": "a=animal"}, True),
    ],
)
def test_what_holds_tracks(saved, text, options, expected):
    file = OpenFile(saved(text), Decisions(ReadOptions(**options)))
    assert holds_tracks(file.content, file.decisions) is expected


def test_a_stack_of_squares_is_tracks_only_if_the_user_says_so(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((4, 4, 3)))
    content = OpenFile(tmp_path / "a.npy", Decisions(ReadOptions())).content
    assert [holds_tracks(content, Decisions(ReadOptions(k=k))) for k in (None, 1)] == [False, True]


def test_a_question_leaves_the_roles_for_the_preview(saved):
    file = OpenFile(saved("bird,when,x,y / a,0,1,1"), Decisions(ReadOptions()))
    with pytest.raises(DecisionNeeded, match="column is the time"):
        tracks_of(file)
    assert file.decisions.roles == {0: "animal", 2: "x", 3: "y"} and "time" in file.decisions.offered_roles


@pytest.mark.parametrize(
    "axes, details",
    [
        ((1, 3, 2, 0), {}),
        ((0, 2, 3, 1), {}),
        ((0, 2, 3, 1), {"attributes": {"transpose": False}}),
        ((0, 1, 2, 3), {"dims": ["frame", "track", "node", "xy"]}),
    ],
)
def test_sleap_in_each_order_of_axes(tmp_path, axes, details):
    scores = (POSES != 2).astype(float).transpose(axes).take(0, axes.index(3))
    names = {"track_names": [b"a", b"b", b"c"], "node_names": [b"nose", b"tail"]}
    path = hdf5(tmp_path / "a.h5", tracks=POSES.transpose(axes), point_scores=scores, **names, **details)
    tracks = read_tracks(path, body_part="tail", confidence=0.5)
    assert told(tracks).startswith("1: b 6 7, c 10 11 / 2: a 14 15, b 18 19, c 22 23 / 3:")


def test_idtracker(tmp_path, saved):
    assert told(read_tracks(saved(IDTRACKER, "a.json"))) == "0s: 1 1 2, 2 3 4 / 0.25s: 1 5 6"
    facts = {"frames_per_second": 2, "identities_labels": ["p", "q"]}
    path = hdf5(tmp_path / "a.h5", facts, trajectories=json.loads(IDTRACKER)["trajectories"])
    assert told(read_tracks(path)) == "0s: p 1 2, q 3 4 / 0.5s: p 5 6"


def test_other_hdf5_is_refused_with_the_way_out(tmp_path, saved):
    with h5py.File(tmp_path / "dlc.h5", "w") as file:
        file.create_group("tracks").attrs["pandas_type"] = "frame_table"
    other = hdf5(tmp_path / "other.h5", data=POSES[:, :, 0])
    for path, words in {
        tmp_path / "dlc.h5": r"pickles.*open the \.csv",
        other: "neither SLEAP's",
        hdf5(tmp_path / "link.h5", trajectories=h5py.ExternalLink(other, "data")): "in other files",
        saved("x", "labels.slp"): "Export Analysis",
    }.items():
        with pytest.raises(UserError, match=words):
            read_tracks(path)


def test_trex_files_are_merged_from_a_list_a_folder_or_a_zip(tmp_path):
    (folder := tmp_path / "data").mkdir()
    paths = [trex(folder / "id0.npz", [0, 1, 2], [1, 2, np.inf]), trex(folder / "id1.npz", [1, 2], [4, 5])]
    (folder / "settings.txt").write_text("threshold,15")
    for given in (paths, folder, shutil.make_archive(tmp_path / "all", "zip", folder)):
        tracks = read_tracks(given, body_part="wcentroid")
        assert told(tracks) == "0s: id0 1 1 / 0.25s: id0 2 2, id1 4 4 / 0.5s: id1 5 5"
    assert "settings.txt" in " ".join(tracks.notes)
    assert read_network(paths, k=1, body_part="head").positions[:, :2].tolist() == [[3, 2], [5, 4]]
    with pytest.raises(DecisionNeeded, match="head, wcentroid"):
        read_tracks(paths)
    with pytest.raises(UserError, match="one animal over 3 frames"):
        read_tracks(paths[0])


def test_trex_tables_have_gaps_where_the_animal_is_missing(saved):
    header = "frame,missing,X#wcentroid (cm),Y#wcentroid (cm)"
    paths = [saved(f"{header} / 0,0,1,1 / 1,1,2,2", "a.csv"), saved(f"{header} / 0,0,3,3 / 1,0,4,4", "b.csv")]
    assert told(read_tracks(paths)) == "0: a 1 1, b 3 3 / 1: b 4 4"


def test_loggers_share_one_clock_and_one_projection(saved):
    first = saved("time,lat,lon / 2024-05-31 10:00:00,70,10 / 2024-05-31 11:00:00,70,10", "a.csv")
    second = saved("time,lat,lon / 2024-05-31 11:00:09,70,10.02 / 2024-05-31 12:00:09,0,0", "b.csv")
    tracks = read_tracks([first, second])
    assert tracks.times.tolist() == [0, 3600] and tracks.present.tolist() == [1, 2]
    assert np.linalg.norm(tracks.positions[1] - tracks.positions[2]) == pytest.approx(763.7, abs=0.1)
    with pytest.raises(UserError, match="must agree"):
        read_tracks([first, saved("frame,x,y / 0,1,1", "c.csv")])
    with pytest.raises(UserError, match=r"d\.csv holds 2 animals"):
        read_tracks([first, saved(JITTER, "d.csv")])


@pytest.mark.parametrize(
    "name", ["dlc.csv", "sleap.csv", "mate.csv", "bank.csv", "gps.csv", "wide.csv", "a.json", "a.h5", "a.npz"]
)
def test_damage_gives_sound_tracks_or_a_refusal(tmp_path, saved, name):
    texts = {"dlc.csv": DEEPLABCUT, "sleap.csv": SLEAP, "mate.csv": TRACKMATE, "bank.csv": MOVEBANK}
    texts |= {"gps.csv": JITTER, "wide.csv": "t,x1,y1,x2,y2 / 0,1,2,3,4 / .5,5,6,7,8", "a.json": IDTRACKER}
    hdf5(tmp_path / "a.h5", tracks=POSES.transpose(1, 3, 2, 0), node_names=[b"nose", b"tail"])
    others = [trex(tmp_path / own, [0, 1], [1, 2]) for own in ("a.npz", "b.npz")][1:] * (name == "a.npz")
    content = (saved(texts[name], name) if name in texts else tmp_path / name).read_bytes()
    assert read_tracks([tmp_path / name, *others], body_part="mean").present.max() > 1
    rng = np.random.default_rng(0)
    for _ in range(40):
        with suppress(UserError):
            tracks = read_tracks([saved(damaged(content, rng), name), *others], body_part="mean")
            assert np.isfinite(tracks.positions).all() and (np.diff(tracks.times) > 0).all()
            assert tracks.starts[-1] == len(tracks.animals) == len(tracks.positions)
            assert len(set(tracks.labels)) == len(tracks.labels) > tracks.animals.max()


@pytest.mark.parametrize(
    "pattern, options, summary, full",
    [
        ("spatsoc_DT.csv", {"time_window": 300}, "10 animals, 1,505 frames, 2D", 1280),
        ("spatsoc_DT.csv", {}, "10 animals, 1,440 frames, 2D", 1340),
        ("trex_hexbug_id?.npz", {"body_part": "wcentroid"}, "2 animals, 4,999 frames, 2D", 4625),
        ("dlc_mouse_multi.csv", {"body_part": "snout"}, "2 animals, 27 frames, 2D", 27),
        ("idtrackerai_trajectories.csv", {}, "8 animals, 508 frames, 2D", 502),
        ("sleap_three_mice.analysis.h5", {}, "3 animals, 601 frames, 2D", 389),
        ("movebank_mangabey.csv", {}, "18 animals, 2,400 frames, 2D", 0),
    ],
)
def test_real_exports(real_data, pattern, options, summary, full):
    tracks = read_tracks(sorted((real_data / "exports").glob(pattern)), **options)
    assert tracks.summary() == summary and (tracks.present == len(tracks.labels)).sum() == full
    assert ("Dropped 24 repeated fixes" in " ".join(tracks.notes)) == pattern.startswith("movebank")
