import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.core.errors import UserError
from analysis.papers import spark_examples as examples
from analysis.papers.spark_examples import StudyParameters
from analysis.spark.definitions import PRESETS
from components.reproductions.spark import REPRODUCTIONS
from tests.references import FIXTURES

ROUNDING = 5e-5


@pytest.fixture(scope="module")
def example_1():
    return examples.paper_example_1(quick=False)


@pytest.fixture(scope="module")
def example_2():
    return examples.paper_example_2(quick=False)


def excess(found, name, keys):
    """Each mean's distance from the authors', less rounding, in standard errors of the difference."""
    reference = pd.read_csv(FIXTURES / name).rename(columns={"mean_contrast": "mean"})
    both = reference.merge(found, on=keys, suffixes=("_paper", ""), validate="one_to_one")
    assert len(both) == len(reference)
    error = np.sqrt((both["sd"] ** 2 + both["sd_paper"] ** 2) / both["networks"])
    return ((both["mean"] - both["mean_paper"]).abs() - ROUNDING).clip(lower=0) / error.clip(lower=1e-12)


def test_example_1_matches_the_authors_results(example_1):
    assert len(example_1) == 1800
    found = examples.population_summary(example_1, PRESETS["fig-6"])
    assert excess(found, "spark_example_1.csv", ["density", "population", "index"]).max() <= 4


def test_example_2_matches_the_authors_results(example_2):
    assert (
        excess(example_2.summary(), "spark_example_2.csv", [*examples.CASE, "within_ratio", "index"]).max()
        <= 4
    )


def test_analysis_of_variance_matches_scipy():
    rng = np.random.default_rng(0)
    samples = {mean: rng.normal(mean, 1, size) for mean, size in ((0, 12), (0.7, 15), (1.5, 9))}
    overall, pairs = examples.analyse_variance(samples)
    assert tuple(overall.loc[0, ["F", "p"]]) == pytest.approx(tuple(stats.f_oneway(*samples.values())))
    expected = stats.tukey_hsd(*samples.values()).pvalue[np.triu_indices(3, 1)]
    np.testing.assert_allclose(pairs["p"], expected, rtol=1e-6)
    assert overall.loc[0, ["df_between", "df_within"]].tolist() == [2, 33]
    assert pairs[["first", "second"]].to_numpy().tolist() == [[0, 0.7], [0, 1.5], [0.7, 1.5]]
    for untestable in ({1: np.zeros(3), 2: np.zeros(3)}, {1: np.arange(3.0), 2: np.ones(1)}):
        assert all(table["p"].isna().all() for table in examples.analyse_variance(untestable))


@pytest.mark.parametrize("entry", REPRODUCTIONS, ids=lambda entry: entry.name)
def test_reproductions(entry, example_1, example_2):
    known = {examples.paper_example_1: example_1, examples.paper_example_2: example_2}
    findings = entry.present(known[entry.compute] if entry.compute in known else entry.compute(True))
    assert findings.agreement == ("can't be checked" if entry.data == "stand-in" else "agrees"), (
        findings.measurement
    )
    assert all(figure.data for figure in findings.figures.values())
    assert all(len(table) for table in findings.tables.values())


@pytest.mark.parametrize("text", ["0.2,0.3", "0,2; 0,3", "0,2, 0,3", ".3 .2"])
def test_lists_as_people_type_them(text):
    assert StudyParameters(densities=text, ratios="0.5").grid() == [(0.2, 0.5), (0.3, 0.5)]


def test_impossible_studies_are_refused():
    with pytest.raises(UserError, match="Densities must be numbers from 0 to 1"):
        StudyParameters(densities="20%")
    with pytest.raises(UserError, match="at most 600 fit"):
        examples.example_1(StudyParameters(densities="0.9"))
    with pytest.raises(UserError, match="two to six"):
        examples.example_2(StudyParameters(ratios="0.5"))
