"""Every page as a user meets it: no clipped text, console error, outside request or serious axe finding."""

import pytest

from components.reproductions import all_reproductions
from components.server.dashboard import all_pages
from tests.browser.accessibility import COLOUR_RULES, serious_violations
from tests.browser.clipping import clipped_text
from tests.browser.driving import TABS, until
from tests.browser.test_staleness import live_downloads

QUICK = {
    "/flock": "?nodes=150&flight_nodes=50&attacks_birds=30&attacks_flocks=1&tracks_step=9",
    "/consensus": "?network=classic:karate",
    "/spark": "?network=classic:karate&nulls=19",
    "/studies": "?networks=3",
}
CONTENTS = """
const shown = (element) => element.checkVisibility({visibilityProperty: true});
const all = (selector) => [...document.querySelectorAll(selector)].filter(shown);
return [
    [...all('.chart').map(({plot}) => plot?._fullLayout.width > 100 ? plot._fullData.length : 0),
     ...all('.viewer').map(({view}) => view?.lens?.width > 100 ? view.scene.count : 0)],
    all('.table[data-grid]').map((table) => table.querySelector('.ag-row') &&
        dash_ag_grid.getApi(table.dataset.grid).getDisplayedRowCount()),
]"""


def outside_requests(visitor):
    addresses = visitor.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
    return [address for address in addresses if not address.startswith((visitor.url, "blob:", "data:"))]


def clipped_at_both_sizes(visitor, name):
    found = []
    for width in (1024, 1366):
        visitor.resize(width, 768)
        visitor.draw_all()
        visitor.screenshot(f"tour-{name}-{width}")
        assert all(bar.size["height"] < 50 for bar in visitor.all(".top, .tabbed > [role=tablist], .lessons"))
        found += [f"{name} at {width}: {text}" for text in clipped_text(visitor)]
    return found


@pytest.mark.parametrize("page", all_pages(), ids=lambda page: page.title)
def test_every_page_and_each_tab_again_after_leaving_it(visitor, page):
    keep_all = {"source": "performance.setResourceTimingBufferSize(10000)"}
    visitor.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", keep_all)
    visitor.open(page.path + QUICK.get(page.path, ""))
    assert not page.section or visitor.find(f".top [aria-current][href='{page.path}']").is_displayed()
    problems, contents = [], {}
    for tab in visitor.all(TABS) or [None]:
        name = f"{page.title} {tab.text if tab else ''}".strip().lower().replace(" ", "-")
        if tab:
            visitor.run("arguments[0].click()", tab)
        problems += clipped_at_both_sizes(visitor, name)
        assert not visitor.all(".job.failed, .job.refused, .mantine-Notification-root"), name
        contents[tab] = figures, tables = visitor.run(CONTENTS)
        assert all(figures) and all(tables), (name, figures, tables)
        assert figures or page.path in ("/networks", "/cohorts"), name
        assert not visitor.all(".tabbed .card:has(.js-plotly-plot .trace) .panel.empty"), name
        assert all(one.text for one in visitor.all(".finding") if one.is_displayed()), name
        problems += serious_violations(visitor)
    assert page.section in ("", "Data") or visitor.all(".finding strong, .reading p, .verdict")
    for tab in filter(None, contents):
        visitor.run("arguments[0].click()", tab)
        visitor.draw_all()
        assert visitor.run(CONTENTS) == contents[tab], tab.text
        assert live_downloads(visitor) and not visitor.all(".panel.stale"), tab.text
    visitor.set_theme("dark")
    problems += serious_violations(visitor, COLOUR_RULES)
    visitor.resize(820, 1100)
    until(lambda: visitor.run("return document.documentElement.scrollWidth <= innerWidth"), "it to fit")
    assert not problems, "\n".join(map(str, problems))
    assert outside_requests(visitor) == []


def test_clipped_text_is_noticed(visitor):
    visitor.open("/networks")
    visitor.run("document.querySelector('.tile').style.cssText = 'overflow: hidden; height: 140px'")
    assert any("400 points in a square" in text for text in clipped_text(visitor))


def test_a_plot_is_as_it_was_after_a_narrow_window(visitor):
    def frame():
        visitor.settle()
        return visitor.plot("spark-radar", "[plot._fullLayout._size, plot._fullLayout.yaxis.range]")

    visitor.open("/spark")
    before = frame()
    visitor.resize(1024, 768)
    assert frame() != before
    visitor.resize(1366, 768)
    assert frame() == before


def test_six_sections_show_where_the_user_is(visitor):
    visitor.open("/compare")
    assert visitor.text(".sections a").split() == [
        "Data",
        "Explore",
        "Flocks",
        "Brains",
        "Statistics",
        "Learn",
    ]
    assert visitor.text(".top [aria-current]").splitlines() == ["Brains", "Identify subjects"]
    visitor.go("Flocks")
    assert visitor.text(".top [aria-current]") == "Flocks"
    visitor.driver.back()
    visitor.sees(".top [aria-current=page]", "Identify subjects")


def test_home_flies_its_flock_and_its_example_is_not_the_last_upload(visitor, tmp_path):
    visitor.allow_motion(True)
    visitor.driver.get(visitor.url)
    until(lambda: (visitor.view("home-flock", "view.controls.player.frame") or 0) > 10, "the flock to fly")
    visitor.allow_motion(False)
    (tmp_path / "ring.csv").write_text("source,target\na,b\nb,c\nc,a\nb,a\nc,b\na,c\n")
    visitor.upload("#home-network", tmp_path / "ring.csv")
    visitor.keep()
    visitor.sees("#explore-summary", "3 nodes")
    visitor.click(".brand")
    visitor.click(".way a", "Explore an example")
    visitor.sees("#explore-summary", "400 nodes")


def test_restated_indices_are_folded_until_they_are_asked_for(visitor):
    def titles():
        return visitor.plot("spark-scores", "plot.layout.yaxis.ticktext")

    visitor.open("/spark?network=two-cluster:within_ratio=0.9")
    assert len(titles()) == 16 and "Edge measure" in titles() and "Flow A→B" not in titles()
    visitor.unfolded("#spark-restated")
    visitor.click("label[for=spark-restated]")
    until(lambda: len(titles()) == 20)


def test_methods_are_compared_on_explore(visitor):
    visitor.open("/explore?network=classic:karate")
    visitor.click("label[for=explore-trust]")
    until(lambda: visitor.array("explore-stability", "codes").size == 34)
    visitor.run("document.getElementById('explore-flows').scrollIntoView()")
    visitor.sees("#methods", "ARI Leiden")
    assert (
        visitor.plot("explore-flows", "plot._fullData[0].link.value.reduce((sum, count) => sum + count)")
        == 34
    )
    visitor.choose("#explore-network", "Nearest neighbours")
    until(lambda: visitor.array("explore-stability", "codes").size == 400)
    visitor.run("scrollTo(0, 9999)")
    visitor.screenshot("trust")


def test_the_gallery_sets_a_measurement_beside_the_claim(visitor):
    name = "spark-fig-6"
    entry = all_reproductions()[name]
    visitor.open(f"/papers?item={name}")
    visitor.sees("#papers-verdict", entry.claim)
    visitor.sees("#papers-verdict", entry.present(entry.compute(True)).measurement)
    visitor.draw_all()
    assert visitor.all("#papers-figures .js-plotly-plot") and visitor.find("#papers-table .ag-row")
    visitor.screenshot("papers-radar")


def test_a_partial_agreement_says_which_part_holds(visitor):
    visitor.open("/papers?item=cdi-fig-3")
    visitor.sees("#papers-verdict", "Partly agrees")
    visitor.sees("#papers-verdict", "Does not hold: CDI is faster than k-means")
    visitor.click("label", "When the minimum cut finds")
    visitor.sees("#papers-table", "Density")
    assert "within_ratio" not in visitor.text("#papers-table")
