import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from analysis import classify, read_features, spark_indices
from analysis.spark.classifier import MOST_ROWS, similarity_graph
from analysis.spark.feature_tables import built_in_table
from tests.commands import command_json, refusal


@pytest.fixture
def blobs(tmp_path):
    """Two clouds far apart, and a function that saves them."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.normal(size=(30, 3)) + 6 * (np.arange(30) < 12)[:, None], columns=list("uvw")
    ).round(4)
    frame["kind"] = ["ill"] * 12 + ["well"] * 18

    def save(changed=frame, **options):
        changed.to_csv(tmp_path / "table.csv", **{"index": False} | options)
        return tmp_path / "table.csv"

    return frame, save


@pytest.mark.parametrize("options", [("--ignore", "1", "--label-column", "11"), ()])
def test_breast_cancer_table(real_data, options):
    found = command_json("classify", real_data / "tables/breast-cancer-wisconsin.data", *options)
    assert (found["rows"], len(found["features"]), found["classes"]) == (683, 9, ["4", "2"])
    accuracies = [found["accuracy"], *(fold["accuracy"] for fold in found["folds"])]
    assert accuracies == pytest.approx([0.9693, 0.9205, 0.9279], abs=5e-5)


def test_rice_tables(real_data):
    text, sheet = (real_data / f"tables/Rice_Cammeo_Osmancik.{ending}" for ending in ("arff", "xlsx"))
    found = command_json("classify", text)
    assert [found["accuracy"], found["folds"][0]["accuracy"]] == pytest.approx([0.9126, 0.9147], abs=5e-5)
    one, other = read_features(text), read_features(sheet)
    np.testing.assert_allclose(one.values, other.values)
    assert one.classes.tolist() == other.classes.tolist()


@pytest.mark.parametrize("rows", [20, 21, 22, 23])
def test_graph_keeps_weights_from_the_median_up(rows):
    values = np.random.default_rng(rows).normal(size=(rows, 4))
    scores = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    weights = np.exp(-((scores[:, None] - scores) ** 2).sum(axis=2)) * (1 - np.eye(rows))
    assert np.array_equal(similarity_graph(values).toarray(), weights >= np.median(weights))


def test_wide_tables_do_not_underflow():
    assert similarity_graph(np.random.default_rng(0).normal(size=(20, 2000))).nnz == 200


def test_scores_match_scikit_learn():
    result = classify(built_in_table("breast-cancer"))
    for name in ("accuracy", "precision", "recall", "f1"):
        expected = getattr(metrics, f"{name}_score")(result.actual, result.predicted)
        assert result.scores.as_dict()[name] == pytest.approx(expected)
    assert result.classes == ("malignant", "benign")


def test_untidy_tables_give_the_clean_result(blobs, tmp_path):
    frame, save = blobs
    clean = command_json("classify", save(), "--out", tmp_path / "rows.csv")
    assert clean["accuracy"] == 1 and [fold["rows"] for fold in clean["folds"]] == [24, 18]
    assert pd.read_csv(tmp_path / "rows.csv")["Predicted"].tolist() == frame["kind"].tolist()
    untidy = frame.assign(kind=["Ill", *frame["kind"][1:]], remark=[f"case {n}" for n in range(30)])
    untidy.insert(0, "Patient ID", np.arange(30) * 7)
    for path in (
        lambda: save(untidy, sep=";", decimal=","),
        lambda: save(index=True),
        lambda: save(header=False),
    ):
        found = command_json("classify", path())
        assert (found["folds"], len(found["features"])) == (clean["folds"], 3)
    assert len(command_json("classify", save(untidy), "--use", "patient id")["features"]) == 4


def test_identifiers_are_told_from_measurements(blobs):
    frame, save = blobs
    codes = np.random.default_rng(1).integers(10**6, 10**7, 30).astype(str)
    codes[3] = "NA"
    assert read_features(save(frame.set_index(codes), index=True, header=False)).values.shape == (30, 3)
    areas = (20_000 + 1_000 * frame["u"]).astype(int)
    assert read_features(save(frame.set_index(areas), index=True, header=False)).values.shape == (30, 4)
    assert read_features(save(frame.assign(NO=frame["u"], id=["7b", *range(29)]))).features == (*"uvw", "NO")


def test_refusals_name_their_cause(blobs):
    frame, save = blobs
    assert "Use --label-column kind|sex" in refusal("classify", save(frame.assign(sex=["f", "m"] * 15)))
    three = save(frame.assign(kind=["ill"] * 12 + ["well", "fine"] * 9))
    assert "has 3: fine, ill, well" in refusal("classify", three)
    assert command_json("classify", three, "--positive", "ill")["classes"] == ["ill", "not ill"]
    assert "no column “age”" in refusal("classify", save(), "--ignore", "age")
    assert "column “v” of table.csv holds “1..2”" in refusal(
        "classify", save(frame.assign(v=["1..2", *frame["v"][1:]]))
    )
    assert "is infinite" in refusal("classify", save(frame.assign(v=[np.inf, *frame["v"][1:]])))
    assert "overwrite the input" in refusal("classify", save(), "--out", save())
    assert "limit is 10,000" in refusal(
        "classify", save(frame.sample(MOST_ROWS + 1, replace=True, random_state=0))
    )


def test_indices_by_hemisphere(tmp_path):
    labels, weights = ["C4", "Cz", "C3", "P3", "P4"], np.random.default_rng(0).random((5, 5))
    pd.DataFrame(weights, labels, labels).to_csv(path := tmp_path / "scalp.csv")
    lateral = [0, 2, 3, 4]
    expected = spark_indices(weights[np.ix_(lateral, lateral)], np.array([False, True, True, False]))
    found = command_json("indices", path, "--partition", "hemispheres", "--nulls", 9)
    assert {key: found[key] for key in expected.values} == pytest.approx(dict(expected.values))
    assert "Left out 1 node on neither side: Cz." in found["notes"]
    assert found["nulls"]["cut"]["corrected_p"] >= found["nulls"]["cut"]["p"] >= 0.1
    right = command_json("indices", path, "--partition", "hemispheres", "--side-a", "right")
    assert right["cut_ab"] == pytest.approx(found["cut_ba"])


def test_atlas_hemispheres(real_data):
    files = [real_data / "brain" / name for name in ("Edge_AAL90_Weighted.edge", "Node_AAL90.node")]
    found = command_json("indices", *files, "--negative", "drop", "--partition", "hemispheres")
    assert found["in_a"] == [True, False] * 45
    assert "hemispheres can't be told" in refusal(
        "indices", real_data / "networks/karate.mtx", "--partition", "hemispheres"
    )
