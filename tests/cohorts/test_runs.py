"""From files to findings, through the Python call and the command."""

import json
import shutil
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy
from scipy import stats

import analysis
from analysis.cohorts import run as running
from analysis.cohorts.design import Question
from analysis.cohorts.findings import cohort_findings
from analysis.cohorts.groups import cohort_groups, compare_cohort
from analysis.cohorts.measures import MeasureParameters, alignment_angles, measure
from analysis.cohorts.run import run_cohort
from analysis.cohorts.simulated import simulated_cohort
from analysis.core.errors import UserError
from analysis.eeg.options import ConnectivityParameters
from analysis.spark.groups import GroupParameters
from analysis.spark.profiles import Sides, SparkParameters, compare_groups
from tests.commands import command, command_json, refusal
from tests.eeg.signals import NAMES, five_channels, write_edf

REGIONS = [f"{name}_{side}" for name in "abcde" for side in "LR"]
IS_LEFT = np.arange(10) % 2 == 0


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def weights(seed, across=1.0):
    upper = np.triu(np.random.default_rng(seed).uniform(1, 2, (10, 10)), 1)
    return (upper + upper.T) * np.where(IS_LEFT[:, None] == IS_LEFT, 1, across)


def save(name, matrix, labels=REGIONS):
    pd.DataFrame(matrix, labels, labels).to_csv(name)
    return name


def matrices(count=12, across=0.5):
    files = [save(f"s{n}.csv", weights(n, across if n % 2 else 1)) for n in range(count)]
    columns = {
        "file": files,
        "group": ["control", "patient"] * (count // 2),
        "age": np.arange(count) ** 2 % 17,
    }
    pd.DataFrame(columns).to_csv("people.csv", index=False)
    return files


def test_the_command_finds_a_planted_effect_and_writes_everything(tmp_path):
    files = matrices()
    found = command_json("cohort", *files, "--table", "people.csv", "--test", "group", "--out", "out")
    cuts = np.array([weights(n, 0.5 if n % 2 else 1)[np.ix_(IS_LEFT, ~IS_LEFT)].sum() for n in range(12)])
    test = next(one for one in found["tests"] if one["measure"] == "cut_ab")
    assert (found["files"], found["partition"], test["band"]) == (12, "hemispheres", None)
    assert test["effect"] == pytest.approx(cuts[1::2].mean() - cuts[::2].mean())
    assert test["t"] == pytest.approx(stats.ttest_ind(cuts[1::2], cuts[::2], equal_var=False).statistic)
    assert test["p"] == test["corrected_p"] == pytest.approx(2 / 924)

    values = pd.read_csv("out/measures.csv").set_index(["measure", "file", "node"])["value"].sort_index()
    assert values["strength", "s3.csv", "b_L"] == pytest.approx(weights(3, 0.5)[2].sum())
    ranks = nx.pagerank(nx.from_numpy_array(weights(2)), 0.95, tol=1e-12)
    assert values["influence", "s2.csv", "a_R"] == pytest.approx(ranks[1])
    assert pd.read_csv("out/tests.csv")["level"].value_counts().to_dict() == {
        "pair": 45,
        "network": 22,
        "node": 20,
    }
    methods = (tmp_path / "out/methods.txt").read_text()
    assert all(words in methods for words in ("all 924 relabellings", f"SciPy {scipy.__version__}"))
    assert "Eigenvector alignment" in (tmp_path / "out/figures.html").read_text()
    again = command_json("cohort", *files[::-1], "people.csv")
    assert again["tests"] == found["tests"]


def test_three_against_three_is_too_few_and_never_no_difference():
    outcome = command("cohort", *matrices(6), "--table", "people.csv", "--test", "group")
    assert "Too few to test. With so few subjects, p can't fall below 0.1." in outcome.out


def test_refusals_come_before_the_work_and_spare_the_inputs(tmp_path):
    files = matrices(4)
    assert "no column “sex”" in refusal("cohort", *files, "--table", "people.csv", "--test", "sex")
    assert not list(tmp_path.rglob("*.result"))
    assert "no file or subject “s9”" in refusal("cohort", *files, "people.csv", "--exclude", "s9")
    assert "There is no file" in refusal("cohort", *files, "absent.csv")
    assert "nothing to test" in refusal("cohort", *files)
    shutil.copy("people.csv", "tests.csv")
    assert "would overwrite" in refusal("cohort", *files, "--table", "tests.csv", "--out", ".")


def test_a_mistyped_option_is_refused_and_one_name_can_be_excluded():
    files = [save(f"sub-{number}.csv", weights(number)) for number in range(1, 13)]
    people = pd.DataFrame({"file": files, "group": ["control", "patient"] * 6})
    study = analysis.study_cohort(files, people, exclude="12")
    assert set(files) - set(study.run.table.files) == {"sub-12.csv"}
    with pytest.raises(UserError, match="no setting “tests”"):
        analysis.study_cohort(files, people, tests="group")
    with pytest.raises(UserError, match="no setting “covariate”"):
        study.ask(covariate="age")


def test_nodes_are_matched_by_name_and_a_bad_file_holds_up_no_other(tmp_path):
    files = matrices()
    before = analysis.study_cohort(files, "people.csv").run
    order = np.random.default_rng(0).permutation(10)
    save("s1.csv", weights(1, 0.5)[np.ix_(order, order)], np.array(REGIONS)[order])
    np.testing.assert_allclose(analysis.study_cohort(files, "people.csv").run.nodes, before.nodes)

    save("s2.csv", weights(2)[:9, :9], REGIONS[:9])
    save("s4.csv", weights(4), list("klmnopqrst"))
    (tmp_path / "s5.csv").write_bytes(b"")
    study = analysis.study_cohort(files, "people.csv")
    quality = study.run.quality
    assert study.run.limiting == ["s2.csv"] and quality["Sets the limit"]["s2.csv"] == "lacks e_R"
    assert quality.index[quality["State"] == "Left out"].tolist() == ["s4.csv", "s5.csv"]
    assert study.run.layout.labels == tuple(REGIONS[:9]) and len(study.findings.design.subjects) == 10
    assert analysis.study_cohort(files, "people.csv", exclude=["s2"]).run.layout.node_count == 10


def test_an_affected_side_is_side_a_and_is_mirrored_to_the_left():
    weak = weights(0) * np.where(np.outer(IS_LEFT, IS_LEFT), 0.2, 1)
    twins = np.arange(10) ^ 1
    files = [save(f"s{n}.csv", weak[np.ix_(twins, twins)] if n % 2 else weak) for n in range(4)]
    people = pd.DataFrame({"file": files, "affected side": ["L", "right"] * 2, "group": [1, 1, 2, 2]})
    run = analysis.study_cohort(files, people, test="group").run
    np.testing.assert_allclose(run.networks[1], run.networks[0])
    np.testing.assert_allclose(run.nodes[1], run.nodes[0])
    assert run.networks[1, 0, 3] == pytest.approx(weak[IS_LEFT].sum())


def test_alignment_is_the_angle_between_rows_of_the_leading_eigenvectors():
    study = analysis.study_cohort(matrices(4), "people.csv")
    points = np.linalg.eigh(weights(0))[1][:, -3:]
    expected = [
        np.degrees(np.arccos(points[i] @ points[j] / np.linalg.norm(points[i]) / np.linalg.norm(points[j])))
        for i, j in zip(*np.triu_indices(10, 1), strict=True)
    ]
    np.testing.assert_allclose(alignment_angles(study.run.directions[0, 0]), expected, atol=1e-6)
    assert study.at("pair").tests.iloc[0][["node", "other_node"]].tolist() == ["a_L", "a_R"]


def test_alignment_leaves_out_direction():
    def angles(matrix):
        network = analysis.Network.from_matrix(matrix)
        return alignment_angles(measure(network, Sides("fiedler"), "", MeasureParameters()).directions)

    np.testing.assert_allclose(angles(np.triu(weights(0))), angles(weights(0)), atol=1e-6)


def test_series_are_cut_to_the_shortest_in_a_bids_folder(tmp_path):
    rng, series = np.random.default_rng(0), {}
    for number in range(1, 7):
        series[number] = rng.normal(size=(40 if number == 3 else 90, 10)) + rng.normal(
            size=(40 if number == 3 else 90, 1)
        )
        (folder := tmp_path / f"study/sub-0{number}/func").mkdir(parents=True)
        pd.DataFrame(series[number], columns=REGIONS).to_csv(
            folder / f"sub-0{number}_timeseries.tsv", sep="\t", index=False
        )
        for name in ("desc-confounds_timeseries.tsv", "bold.nii.gz", "bold.json"):
            (folder / f"sub-0{number}_{name}").write_text("{}")
    (tmp_path / "study/dataset_description.json").write_text(json.dumps({"Name": "Study"}))
    (tmp_path / "study/README").write_text("About")
    rows = "".join(f"sub-0{number}\t{'n/a' if number == 6 else number**2}\n" for number in series)
    (tmp_path / "study/participants.tsv").write_text(f"participant_id\tage\n{rows}")
    study = analysis.study_cohort("study")
    assert study.run.limiting == ["sub-03_timeseries.tsv"] and len(study.run.quality) == 6
    expected = (np.corrcoef(series[1][:40].T) - np.eye(10)).clip(0).sum(axis=1)
    np.testing.assert_allclose(study.run.nodes[0, 0, 1], expected)
    assert study.findings.design.description == "age across 5 subjects"
    assert "first 40 complete time points" in study.methods()


def test_an_interrupted_run_picks_up_and_a_changed_file_is_measured_again(monkeypatch):
    files, measured, measure = matrices(6), [], running.measure

    def interrupted(network, *settings):
        measured.append(network.name)
        if len(measured) == 4:
            raise KeyboardInterrupt
        return measure(network, *settings)

    monkeypatch.setattr(running, "measure", interrupted)
    with pytest.raises(KeyboardInterrupt):
        analysis.study_cohort(files, "people.csv", cache="kept")
    save("s0.csv", weights(99))
    resumed = analysis.study_cohort(files, "people.csv", cache="kept")
    assert measured == ["s0", "s1", "s2", "s3", "s0", "s3", "s4", "s5"]
    pd.testing.assert_frame_equal(resumed.tests, analysis.study_cohort(files, "people.csv").tests)


@pytest.fixture(scope="module")
def simulated():
    return run_cohort(*simulated_cohort())


def with_columns(run, **columns):
    texts = {name: tuple(np.repeat(values, 2).astype(str)) for name, values in columns.items()}
    return replace(run, table=replace(run.table, columns=run.table.columns | texts))


@pytest.mark.parametrize("is_confounded", [False, True])
def test_shuffled_labels_are_rejected_about_once_in_twenty(simulated, is_confounded):
    rng, rejected, unadjusted = np.random.default_rng(0), [], []
    for _ in range(200):
        group = rng.permutation(np.arange(24) % 2)
        age = 1.5 * group + rng.normal(size=24)
        ageing = is_confounded * np.repeat(age, 2)[:, None, None] * simulated.networks.std(axis=0)
        run = with_columns(replace(simulated, networks=simulated.networks + ageing), group=group, age=age)
        question = Question("group", covariates="age" if is_confounded else None, permutations=199)
        rejected.append(len(cohort_findings(run, question).significant) > 0)
        if is_confounded and len(unadjusted) < 20:
            unadjusted.append(len(cohort_findings(run, replace(question, covariates=None)).significant) > 0)
    assert 0.02 <= np.mean(rejected) <= 0.08
    assert not is_confounded or np.mean(unadjusted) > 0.5


def test_the_example_has_its_planted_effects_and_no_other(simulated):
    def found(level="network", **question):
        return cohort_findings(simulated, Question(**question), level).significant

    assert found().set_index("measure")["effect"]["normalized_cut"] > 0
    assert found(test="group", covariates="age").set_index("measure")["effect"]["normalized_cut"] < 0
    assert found(test="score").set_index("measure")["effect"]["normalized_cut"] > 0
    assert "FC3" in found("node")["node"].tolist() and found(test="age").empty


def test_rest_does_not_differ_from_its_own_first_minute(real_data, tmp_path):
    import mne

    for path in sorted(real_data.glob("eeg/arithmetic/*_1.edf")):
        shutil.copy(path, f"{path.stem[:-2]}_whole.edf")
        raw = mne.io.read_raw_edf(path, verbose="error").crop(0, 60, include_tmax=False)
        raw.save(f"{path.stem[:-2]}_minute_raw.fif", verbose="error")
    study = analysis.study_cohort(tmp_path)
    assert (study.findings.design.kind, len(study.findings.design.subjects)) == ("paired", 12)
    assert study.findings.significant.empty and study.at("node").significant.empty
    assert all("minute" in file for file in study.run.limiting)


def test_sparks_groups_give_the_cohorts_own_answer(simulated):
    question = Question("group", condition="after")
    groups = cohort_groups(*simulated_cohort(), question, None, ConnectivityParameters())
    theirs = compare_cohort(groups, Sides("hemispheres"), SparkParameters(), GroupParameters(permutations=19))
    ours = cohort_findings(simulated, question).tests[:20]
    np.testing.assert_allclose(theirs.test.statistics["Difference"], -ours["effect"])
    assert theirs.names[1][0] == "sub-02_ses-after" and not theirs.paired
    with pytest.raises(UserError, match="Choose a condition"):
        cohort_groups(*simulated_cohort(), Question("group"), None, ConnectivityParameters())


def test_kept_networks_from_unequal_amounts_of_eeg_are_not_compared():
    whole, part = (analysis.eeg_connectivity("simulated-weak", stop=stop)["alpha"] for stop in (None, 60))
    with pytest.raises(UserError, match="differ in their clean epochs"):
        compare_groups([whole] * 2, [part] * 2, Sides(), SparkParameters(), GroupParameters())


def test_a_bids_folder_of_recordings_with_its_bad_channels_and_events(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/dataset_description.json").write_text("{}")
    (tmp_path / "study/participants.tsv").write_text("participant_id\tage\nsub-1\t30\nsub-2\t41\nsub-3\t35\n")
    for seed, (subject, task) in enumerate(product((1, 2, 3), ("rest", "maths"))):
        (folder := tmp_path / f"study/sub-{subject}/eeg").mkdir(parents=True, exist_ok=True)
        start = f"sub-{subject}_task-{task}"
        write_edf(folder / f"{start}_eeg.edf", 10 * five_channels(4000, seed))
        status = "bad" if seed == 3 else "good"
        (folder / f"{start}_channels.tsv").write_text(f"name\ttype\tstatus\n{NAMES[4]}\tEEG\t{status}\n")
        (folder / f"{start}_events.tsv").write_text(
            f"onset\tduration\ttrial_type\n2\t{30 - seed}\tstill\n35\tn/a\tgo\n"
        )
    study = analysis.study_cohort(shutil.make_archive("study", "zip", ".", "study"), annotation="still")
    assert study.findings.design.levels == ("rest", "maths") and study.run.layout.labels == tuple(NAMES[:4])
    assert study.run.quality["Sets the limit"][:2].to_dict() == {
        "sub-2_task-maths_eeg.edf": f"lacks {NAMES[4]}",
        "sub-3_task-maths_eeg.edf": "clean epochs",
    }
    assert "25 clean epochs" in study.run.amount and "reliability" in set(study.run.tidy()["measure"])
