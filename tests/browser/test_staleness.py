"""Whatever a page shows or offers is current, or is marked and switched off."""

import pytest

from analysis import generate, write_network
from analysis.generators.examples import recipe
from tests.browser.driving import until

DOWNLOADS = (
    "#report, main button[id$=-export], #brain-image, #spark-matrix-save, #eeg-keep, "
    "main .card-tools .download:not([id$=-files-csv])"  # a cohort's table is an input, and stays current
)


def live_downloads(visitor):
    visitor.run("document.querySelectorAll('details').forEach((folded) => (folded.open = true))")
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((button) => button.checkVisibility({visibilityProperty: true}) && button.matches(':enabled'))
        .map((button) => button.ariaLabel ?? button.id)"""
    return visitor.run(script, DOWNLOADS)


def downloaded(visitor, pattern):
    return until(lambda: next(visitor.browser.downloads.glob(pattern), None), pattern)


@pytest.mark.parametrize(
    ("address", "field", "bad", "good"),
    [
        ("/explore?network=classic:karate&compare=True", "#explore-level-communities", 0, 2),
        (f"/brain?network={recipe('brain', nodes=3_000)}", "#brain-level-communities", 0, 2),
        ("/flock?nodes=150", "#flock-k", 5_000, 8),
        ("/flock?tab=tracks&tracks_step=9", "#flock-tracks-k", 0, 5),
        ("/spark?tab=groups", "#spark-alpha", 7, 0.9),
        ("/spark?tab=laplacians&network=classic:karate", "#spark-alpha", 7, 0.9),
        ("/studies?networks=3", "#studies-nodes", 1, 20),
        ("/eeg", "#eeg-bands", "nonsense", "alpha 8-12"),
    ],
)
def test_a_refusal_leaves_no_live_download(visitor, address, field, bad, good):
    visitor.open(address)
    refuse_and_mend(visitor, field, bad, good)


def test_a_refusal_leaves_no_live_download_of_a_cohort(visitor, tmp_path):
    """Of small scans, as the page's own example takes half a minute."""
    scans = [tmp_path / f"sub-{subject}_ses-{scan}.graphml" for subject in (1, 2) for scan in (1, 2)]
    for seed, path in enumerate(scans):
        write_network(generate("knnr", nodes=40, seed=seed // 2), path)
    visitor.driver.get(f"{visitor.url}/compare")
    visitor.upload("#compare-cohort-dropzone", *scans)
    visitor.keep()
    visitor.sees("#compare-finding", "2 of 2")
    visitor.settle()
    refuse_and_mend(visitor, "#compare-eigenvectors", 99, 10)


def refuse_and_mend(visitor, field, bad, good):
    assert live_downloads(visitor)
    visitor.type(field, bad)
    visitor.find(".job.refused")
    until(lambda: not live_downloads(visitor), lambda: f"{live_downloads(visitor)} to be switched off")
    assert visitor.run("return getComputedStyle(document.querySelector('.panel.stale'), ':before').content")
    visitor.screenshot(f"refused-{field[1:]}")
    visitor.type(field, good)
    until(lambda: live_downloads(visitor) and not visitor.all(".job.refused"))


def test_a_refused_or_cancelled_study_leaves_no_live_download(visitor):
    visitor.open("/consensus?tab=families")
    assert live_downloads(visitor)
    visitor.type("#consensus-largest", 10**8)
    visitor.click("#consensus-run")
    visitor.find(".job.refused")
    until(lambda: not live_downloads(visitor))

    visitor.open("/papers?item=cdi-fig-2")
    assert live_downloads(visitor)
    visitor.click("label[for=papers-full]")
    visitor.click("#papers-computing-cancel")
    visitor.sees("#papers-computing", "Cancelled")
    until(lambda: not live_downloads(visitor))


def test_a_cancelled_network_lends_its_name_to_nothing(visitor):
    large = recipe("flock", nodes=300_000)
    visitor.open("/explore?network=classic:karate")
    visitor.run(f"dash_clientside.set_props('explore-network', {{data: [{large!r}], value: {large!r}}})")
    visitor.click("#explore-survey-cancel")
    visitor.sees("#explore-survey", "Cancelled")
    until(lambda: not live_downloads(visitor))
    assert visitor.all("#explore-summary-frame.stale")
    visitor.screenshot("cancelled")


def test_a_report_has_only_what_is_current_and_says_what_it_is_of(visitor):
    visitor.open("/explore?network=classic:karate&method=leiden")
    visitor.click("#report")
    report = downloaded(visitor, "Karate club - *.html").read_text().rpartition("<body>")[2]
    assert "<dt>Method</dt><dd>leiden</dd>" in report and "Network: Karate club" in report
    assert "<h3>Spectrum" in report and "Stability of each node" not in report

    visitor.open(
        "/spark?tab=groups&first=classic:karate|sketch:AB,BC&second=classic:les-miserables|sketch:AB,CD"
    )
    visitor.click("#report")
    report = downloaded(visitor, "*SPARK indices report.html").read_text().rpartition("<body>")[2]
    assert report.count("<h2>Network: ") == 4 and "Nearest neighbours" not in report


def test_downloads_name_their_band_and_the_hemispheres_go_on_to_spark(visitor):
    visitor.open("/eeg?files=simulated-weak&affected=right")
    for band in ("alpha", "gamma"):
        visitor.choose("#eeg-band", band)
        visitor.settle()
        visitor.click("#eeg-indices-csv")
        assert f",{band}," in downloaded(visitor, f"simulated-weak - Indices - band {band}*.csv").read_text()
    visitor.click("#eeg-to-spark")
    until(lambda: "partition=hemispheres" in visitor.driver.current_url)
    visitor.settle()
    assert visitor.find("#spark-side").get_attribute("value") == "right"
