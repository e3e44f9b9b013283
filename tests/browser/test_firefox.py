"""The main views in Firefox. It needs Firefox and geckodriver on the path, and a display for WebGL."""

import os
import shutil
from types import SimpleNamespace

import pytest
from selenium import webdriver

from analysis import generate, write_network
from tests.browser.clipping import clipped_text
from tests.browser.driving import Visitor, lasso_in_3d, until

FIREFOX, DRIVER = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(
    not (FIREFOX and DRIVER and os.environ.get("DISPLAY")), reason="needs Firefox, geckodriver and a display"
)


class FirefoxVisitor(Visitor):
    """Without Chromium's own protocol."""

    def allow_motion(self, is_allowed):
        pass

    def resize(self, width, height):
        frame = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_rect(0, 0, width + frame[0], height + frame[1])


@pytest.fixture
def firefox(shared_server, tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = FIREFOX, True
    settings = {"ui.prefersReducedMotion": 1, "webgl.force-enabled": True}
    settings |= {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    for name, value in settings.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        errors = []
        driver.script.add_javascript_error_handler(errors.append)
        yield FirefoxVisitor(SimpleNamespace(driver=driver), shared_server.url)
        assert [error.text for error in errors] == []


def test_each_page_draws(firefox):
    for path in [
        "/",
        "/explore",
        "/flock",
        "/consensus",
        "/brain",
        "/eeg",
        "/compare",
        "/spark",
        "/cohorts",
        "/learn?lesson=7",
    ]:
        firefox.open(path)
        firefox.draw_all()
        views = [view.get_attribute("id") for view in firefox.all(".viewer") if view.is_displayed()]
        for view in views:
            until(lambda view=view: firefox.view(view, "view.isDrawn && !!view.deck"), f"{view} in WebGL")
        assert views or firefox.all(".js-plotly-plot")
        firefox.screenshot(f"firefox-{path[1:].partition('?')[0]}")
        assert clipped_text(firefox) == [] and not firefox.all(".mantine-Notification-root")


def test_an_upload_is_turned_lassoed_and_saved(firefox, tmp_path):
    flock = generate("flock", nodes=300)
    write_network(flock, tmp_path / "birds.graphml")
    firefox.open("/")
    firefox.upload("#home-network", tmp_path / "birds.graphml")
    firefox.keep()
    firefox.sees("#explore-summary", "300 nodes")
    firefox.settle()
    chosen = lasso_in_3d(firefox, "explore-positions", flock.positions)
    firefox.sees("#explore-inspector", f"{chosen.size} nodes selected")
    firefox.click("[data-view=explore-positions][data-format=pdf]")
    until(lambda: list(tmp_path.glob("*.pdf")), "the figure")
    firefox.click("#report")
    until(lambda: list(tmp_path.glob("*report.html")), "the report")


def test_the_flock_flies_from_a_falcon(firefox):
    firefox.open("/flock?tab=flight&flight_nodes=200")
    firefox.click("#flock-falcon")
    until(lambda: firefox.view("flock-flight", "view.controls.player.frame > 45"), "the flight")
