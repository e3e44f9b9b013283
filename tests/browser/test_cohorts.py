"""From one drop to a finding, on real cohorts."""

import zipfile
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
from scipy import stats
from selenium.webdriver import Keys

from tests.browser.driving import TABS, until
from tests.browser.test_staleness import downloaded, refuse_and_mend

VERDICT = "#cohorts-verdict-network"


def dots(visitor, level, side, field="y"):
    return visitor.trace(f"cohorts-subjects-{level}", f"Subjects {side}", field)


def test_recordings_from_one_drop_to_a_paired_test_a_score_and_the_methods(visitor, real_data):
    visitor.open("/networks")
    visitor.drop(real_data / "eeg/arithmetic")
    visitor.sees("#import-preview", "Participants of 24 of 24 files")
    visitor.screenshot("cohorts-drop")
    visitor.keep()
    visitor.sees(VERDICT, "condition 2 against condition 1 within 12 pairs")
    visitor.settle()
    visitor.screenshot("cohorts-paired")
    visitor.choose("#cohorts-network_measure", "Density")
    visitor.choose("#cohorts-band", "alpha")
    visitor.sees("#cohorts-subjects-network", "Density in alpha")
    rest, task = (np.array(dots(visitor, "network", side)) for side in (1, 2))
    assert np.isclose(visitor.trace("cohorts-subjects-network", "Effect", "y")[0], np.mean(task - rest))

    visitor.choose("#cohorts-test", "Number of subtractions")
    visitor.choose("#cohorts-condition", "Change from 1 to 2")
    visitor.sees(VERDICT, "Number of subtractions across 12 subjects, for the change")
    visitor.settle()
    scores = pd.read_csv(real_data / "eeg/arithmetic/subject-info.csv")["Number of subtractions"][:12]
    assert np.allclose(dots(visitor, "network", 1, "x"), scores)
    visitor.screenshot("cohorts-score")

    visitor.click(TABS, "Methods")
    for words in (
        "24 files (.edf) from 12 subjects",
        "Number of subtractions",
        "MNE-Python",
        "Freedman and Lane",
    ):
        visitor.sees("#cohorts-methods", words)
    visitor.screenshot("cohorts-methods")
    visitor.click("#cohorts-everything")
    with zipfile.ZipFile(downloaded(visitor, "*Cohort - test Number of subtractions*.zip")) as archive:
        tests = pd.read_csv(archive.open("tests.csv")).query("measure == 'density' and band == 'alpha'")
    assert np.isclose(tests["standardised"].item(), stats.pearsonr(scores, task - rest).statistic)

    visitor.click(TABS, "Nodes")
    visitor.settle()
    visitor.click_point("cohorts-nodes", "Nodes", 2)
    node = visitor.trace("cohorts-nodes", "Nodes", "text")[2]
    visitor.sees("#cohorts-subjects-node", f"of {node} in theta")
    visitor.screenshot("cohorts-scalp")
    refuse_and_mend(visitor, "#cohorts-alpha", 7, 0.95)


def test_time_series_to_a_group_comparison_with_covariates_and_a_brain_map(visitor, real_data):
    visitor.driver.get(f"{visitor.url}/cohorts")
    visitor.find("#cohorts-cohort-dropzone")
    visitor.drop(real_data / "fmri/abide")
    visitor.sees("#import-preview", "Participants of 30 of 32 files")
    visitor.keep()
    visitor.sees(VERDICT, "DX_GROUP 2 (n = 15) against DX_GROUP 1 (n = 15)")
    for name in ("AGE_AT_SCAN", "SITE_ID"):
        visitor.choose("#cohorts-covariates", name)
        visitor.find("#cohorts-covariates").send_keys(Keys.ESCAPE)
    visitor.sees(VERDICT, "adjusted for AGE_AT_SCAN, SITE_ID")
    visitor.screenshot("cohorts-groups")

    visitor.click(TABS, "Files")
    visitor.sees("#cohorts-files-mismatches", "KKI_0050806_rois_aal.1D.gz, KKI_0050809_rois_aal.1D.gz")
    visitor.sees("#cohorts-limits", "111 nodes, 77 time points")
    visitor.screenshot("cohorts-quality")
    visitor.click("#cohorts-exclude")
    visitor.sees("#cohorts-limits", "116 nodes, 1")
    visitor.click(
        "#cohorts-files [row-id$='KKI_0050777_rois_aal.1D.gz'] [col-id=c1] .ag-checkbox-input-wrapper"
    )
    visitor.set_theme("dark")

    visitor.click(TABS, "Nodes")
    visitor.sees("#cohorts-verdict-node", "DX_GROUP 2 (n = 13) against DX_GROUP 1 (n = 15), adjusted for AGE")
    until(lambda: visitor.view("cohorts-brain", "view.scene.count") == 116)
    assert visitor.view("cohorts-brain", "view.scene.meshes") == 1
    visitor.choose("#cohorts-node", "PreCG.L")
    visitor.sees("#cohorts-subjects-node", "of PreCG.L")
    assert [len(dots(visitor, "node", side)) for side in (1, 2)] == [15, 13]
    visitor.screenshot("cohorts-brain")

    key = parse_qs(urlsplit(visitor.driver.current_url).query)["cohort"][0]
    visitor.open(f"/spark?tab=groups&cohort={key}&partition=hemispheres")
    visitor.sees("#spark-group-summary", "Group 1 is DX_GROUP 1, and group 2 is DX_GROUP 2.")
    assert [len(visitor.trace("spark-group-points", f"Group {side}", "y")) for side in (1, 2)] == [15, 13]
    visitor.screenshot("cohorts-spark")
