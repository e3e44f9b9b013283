import numpy as np
import pytest

from analysis import (
    CompareParameters,
    Network,
    Scan,
    UserError,
    compare_scans,
    generate,
    identify,
    spectral_bisection,
    write_network,
)
from analysis.papers.brains import PhantomCohort, study_cohort
from components.reproductions.brains import present
from tests.commands import command, command_json, refusal

NAMES = [f"r{number}" for number in range(12)]


def weights(subject, scan):
    own, noise = (np.random.default_rng(seed).random((12, 12)) for seed in ([subject], [subject, scan]))
    upper = np.triu((own + 0.05 * noise) * (own + 0.1 * noise > 0.5), 1)
    return upper + upper.T


def shuffled(network, seed):
    return network.subnetwork(np.random.default_rng(seed).permutation(network.node_count))


def cohort(scan):
    return [shuffled(Network.from_matrix(weights(s, scan), labels=NAMES), s + scan) for s in range(3)]


@pytest.fixture
def files(tmp_path):
    """The arguments of `identify` for three subjects."""
    arguments = ["--cache", tmp_path / "cache"]
    for scan, flag in ((1, "--first"), (2, "--second")):
        paths = [tmp_path / f"sub-{subject}_ses-{scan}.csv" for subject in "abc"]
        for network, path in zip(cohort(scan), paths, strict=True):
            write_network(network, path)
        arguments += [flag, *paths]
    return arguments


def test_scores_are_those_of_dense_algebra_whatever_the_row_order():
    found = identify(cohort(1), cohort(2), CompareParameters(eigenvectors=4))
    for i, j in np.ndindex(3, 3):
        a, b = weights(i, 1), weights(j, 2)
        one, other = (np.linalg.eigh(matrix)[1][:, -4:] for matrix in (a, b))
        assert found.scores["frobenius"][i, j] == pytest.approx(np.linalg.norm(a - b))
        assert found.scores["edit"][i, j] == ((a > 0) != (b > 0)).sum() / 2
        assert found.scores["subspace"][i, j] == pytest.approx(np.linalg.norm(one.T @ other) ** 2 / 4)
    assert found.identified("frobenius").all() and found.identified("subspace").all()


def test_a_node_that_one_scan_lacks_has_no_edges_there():
    one = Network.from_edges([0, 1, 2], [1, 2, 0], [3, 1, 2], labels="abc")
    other = Network.from_edges([0, 1, 2], [1, 2, 0], [4, 3, 2], labels="dab")
    scores = compare_scans(one, other).scores
    assert (scores["edit"], scores["frobenius"]) == (4, pytest.approx(np.sqrt(1 + 4 + 16 + 4)))
    assert any("differ by 2 nodes" in note for note in identify([one], [other]).notes)


def test_voxels_are_aligned_by_place_and_never_by_row():
    brain = generate("brain", nodes=6_000, streamlines=2_000)
    mixed = shuffled(brain, 0)
    bare = Network.from_matrix(mixed.adjacency, positions=mixed.positions)
    pair = compare_scans(brain, bare)
    assert (pair.scores["edit"], pair.scores["frobenius"], pair.scores["bisection"]) == (0, 0, 8)
    assert pair.scores["subspace"] == pytest.approx(1)
    match = pair.matches["matching"]
    assert pair.scores["matching"] == match.cores[0].numbers.size > 1
    np.testing.assert_array_equal(match.colours(1), match.cores[0].community)
    with pytest.raises(UserError, match="can't be aligned: one has voxels"):
        compare_scans(brain, generate("brain", nodes=1_000, streamlines=2_000))


def test_a_tie_is_not_an_identification():
    first, second = cohort(1), cohort(2)
    found = identify(first, [second[0], second[0], second[2]], measures=["frobenius"])
    assert found.identified("frobenius").tolist() == [False, False, True]
    assert "identical" in found.notes[-1]


def test_an_interrupted_cohort_picks_up_from_its_finished_scans(files, monkeypatch):
    loaded, load = [], Scan.load

    def counting(scan):
        loaded.append(scan.name)
        if len(loaded) == 5:
            raise KeyboardInterrupt
        return load(scan)

    monkeypatch.setattr(Scan, "load", counting)
    monkeypatch.setattr("analysis.core.parallel.SECONDS_WORTH_NEW_PROCESSES", np.inf)
    assert command("identify", *files).status == 130
    resumed = command_json("identify", *files)
    assert loaded[5:] == ["sub-b_ses-2.csv", "sub-c_ses-2.csv"]
    assert (resumed["identified"], resumed["subjects"], resumed["names"]) == (3, 3, ["a", "b", "c"])
    fresh = identify(cohort(1), cohort(2))
    for measure, scores in fresh.scores.items():
        np.testing.assert_allclose(resumed["measures"][measure]["scores"], scores)

    write_network(cohort(3)[0], files[-1])
    loaded.clear()
    assert command_json("identify", *files)["scores"] != resumed["scores"]
    assert loaded == ["sub-c_ses-2.csv"]


def test_a_damaged_summary_is_made_again(tmp_path):
    before = identify(cohort(1), cohort(2), folder=tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-40] + bytes(40))
    np.testing.assert_equal(identify(cohort(1), cohort(2), folder=tmp_path).scores, before.scores)


def test_the_command_names_what_is_wrong(files):
    assert "3 first scans and 2 second scans" in refusal("identify", *files[:-1])
    crossed = command("identify", *files[:-2], files[-1], files[-2], "--measure", "edit")
    assert "sub-b_ses-1.csv with sub-c_ses-2.csv" in crossed.err and "1 of 3" in crossed.out
    files[-1].write_text("source,target,weight\nr1,r2,-1\nr2,r3,1\n")
    assert "sub-c_ses-2.csv: " in (message := refusal("identify", *files)) and "--negative" in message
    files[-1].write_text("source,target\nx,y\ny,x\n")
    assert "no node in common" in refusal("identify", *files)
    files[-1].unlink()
    assert "There is no file" in refusal("identify", *files)


def test_the_python_call_names_what_is_wrong():
    with pytest.raises(UserError, match="3 pairs of scans can't have 2 names"):
        identify(cohort(1), cohort(2), subjects=["a", "b"])
    with pytest.raises(UserError, match="no setting “voxels”"):
        Scan.from_file("a.trk", voxels=1)


def test_kki2009(real_data, tmp_path):
    first, second = (sorted(real_data.glob(f"brain/kki2009/*ses-{scan}*")) for scan in (1, 2))
    found = command_json("identify", "--first", *first, "--second", *second, "--cache", tmp_path)
    assert (found["measure"], found["identified"], found["subjects"]) == ("subspace", 21, 21)
    counts = {name: each["identified"] for name, each in found["measures"].items() if name != "bisection"}
    assert counts == {"matching": 0, "matching-3": 0, "subspace": 21, "edit": 21, "frobenius": 21}
    assert "too few communities" in found["notes"][0]


def test_fig_5_reports_what_was_measured():
    study = study_cohort(PhantomCohort(2, 1_000))
    findings = present(study)
    scores = study.identification.scores["edit"]
    assert f"edge edit distance {(scores.argmin(axis=1) == [0, 1]).sum()}," in findings.measurement
    assert findings.tables["Scores"]["Edge edit distance"].tolist() == scores.ravel().tolist()
    assert all("Synthetic" in figure.layout.annotations[0].text for figure in findings.figures.values())
    scene, match = findings.scene[1], study.thinned_pair.matches["matching-3"]
    assert "Synthetic" in scene.caption
    np.testing.assert_array_equal(scene.space.points[scene.hollow], match.positions[1])
    np.testing.assert_array_equal(scene.space.points[~scene.hollow], match.positions[0])


def test_three_bisections_cut_a_path_into_eight_runs():
    path = Network.from_edges(range(31), range(1, 32), directed=False)
    for matrix in ("adjacency", "laplacian"):
        runs = spectral_bisection(path, matrix=matrix).community.reshape(8, 4)
        assert (runs == runs[:, :1]).all() and sorted(runs[:, 0]) == list(range(1, 9))


def test_the_last_bisection_passes_over_a_vector_that_leaves_a_side_without_a_core():
    # Two cliques apart: the second eigenvector lies wholly on the smaller, and is 0 on the other.
    matrix = np.zeros((11, 11))
    matrix[:6, :6], matrix[6:, 6:] = 2, 1
    matrix[:3, 3:6] = matrix[3:6, :3] = 1.9
    found = spectral_bisection(matrix, rounds=1)
    assert found.count == 2 and all(found.entry[found.community == side].max() > 0.01 for side in (1, 2))
    assert spectral_bisection(np.zeros((3, 3))).count == 1
