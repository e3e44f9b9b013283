"""The network view: what it paints, what happens without the server, and what it leaves behind."""

from io import BytesIO

import numpy as np
from PIL import Image
from scipy.stats import rankdata
from selenium.webdriver import Keys

from analysis import cdi, generate
from analysis.generators.examples import recipe
from benchmarks.browser import COUNT_CONTEXTS
from components import show
from components.scene.palette import PALETTE, rgb
from tests.browser.driving import along_scale, as_unit, is_near, lasso_in_3d, until

SPACE, NETWORK = "explore-space", "explore-positions"
STALL = """const fetchNow = window.fetch;
const later = new Promise((resolve) => (window.resume = () => ((window.fetch = fetchNow), resolve())));
window.fetch = (...request) => later.then(() => fetchNow(...request));"""
NO_WEBGL = """const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.includes('webgl') ? null : getContext.call(this, kind, ...rest);
};"""


def before_each_page(visitor, script):
    visitor.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": script})


def rests(visitor, id):
    until(lambda: visitor.view(id, "view.isDrawn && !view.moving && !view.animations.size"))


def pixels(visitor, id):
    rests(visitor, id)
    return np.array(Image.open(BytesIO(visitor.find(f"#{id} .stage").screenshot_as_png)).convert("RGB"))


def press(visitor, id, *keys):
    visitor.find(f"#{id} .stage").send_keys(*keys)


def test_the_hand_needs_no_server(visitor):
    flock = generate("flock", nodes=300)
    found = cdi(flock)
    visitor.open(f"/explore?network={recipe('flock', nodes=300)}&axes=1|2|3")
    visitor.run(STALL)
    chosen = lasso_in_3d(visitor, NETWORK, flock.positions).tolist()
    assert visitor.drawn(SPACE, faint=False) == chosen
    visitor.choose("#explore-colour", "Influence")
    visitor.choose("#explore-colour-scale", "Rank")
    visitor.choose("#explore-size", "Distance")
    until(lambda: visitor.view(SPACE, "view.arrays.sizing"))
    ranks = rankdata(found.influence)
    assert np.median(np.abs(visitor.array(SPACE, "codes") - 1 - 254 * (ranks - 1) / 299)) <= 0.5
    assert is_near(visitor.array(NETWORK, "sizes"), along_scale(found.distance))

    visitor.click(f"#{SPACE} button", "Isolate")
    until(lambda: visitor.drawn(NETWORK) == chosen)
    visitor.sees(f"#{NETWORK}", f"{300 - len(chosen)} hidden")
    visitor.click(f"#{NETWORK} button", "Show all")
    visitor.click(f"#{NETWORK} button", "Eigenvector space")
    until(lambda: visitor.view(NETWORK, "view.morph === 1"))
    assert (
        visitor.view(NETWORK, "Array.from(view.nodes.positions)") == visitor.array(SPACE, "points").tolist()
    )
    visitor.screenshot("morphed", settle=False)
    press(visitor, NETWORK, "m")
    until(lambda: visitor.view(NETWORK, "view.morph === 0"))
    visitor.run("resume()")
    visitor.sees("#explore-inspector", f"{len(chosen)} nodes selected")

    visitor.allow_motion(True)
    turned = visitor.view(NETWORK, "view.viewing.camera")
    visitor.view(
        SPACE, "view.element.addEventListener('viewer-drawn', () => (window.glided ||= view.animations.size))"
    )
    visitor.slide("#explore-eigenvectors", 1)
    visitor.sees("#explore-summary", "y = 1")
    visitor.settle()
    rests(visitor, SPACE)
    assert visitor.view(NETWORK, "view.viewing.camera") == turned and visitor.run("return window.glided")
    press(visitor, NETWORK, "h")
    until(lambda: visitor.drawn(SPACE) == sorted(set(range(300)) - set(chosen)))


def test_nodes_are_painted_where_they_are_picked_and_the_keyboard_can_pick_them(visitor):
    visitor.open("/explore?network=classic:karate")
    picture, colours = pixels(visitor, NETWORK), rgb(PALETTE).astype(int)
    codes, leaders = visitor.array(NETWORK, "codes"), visitor.view(NETWORK, "view.scene.leaders")
    places = np.array(
        visitor.view(NETWORK, "[...Array(34).keys()].map((n) => view.lens.at(view.nodes.positions, n))")
    )
    seen = picture[places[:, 1].astype(int), places[:, 0].astype(int)]
    assert (
        np.mean(np.abs(seen[:, None] - colours).sum(axis=2).argmin(axis=1) + 1 == codes) > 0.85
    )  # names cover some
    words = visitor.view(NETWORK, "view.words")
    boxes = np.array([[word[side] for side in ("x", "y", "across", "up")] for word in words])
    overlap = (np.abs(boxes[:, None, :2] - boxes[:, :2]) < boxes[:, None, 2:] + boxes[:, 2:]).all(axis=2)
    assert len(words) > 12 and overlap.sum() == len(words)

    press(visitor, NETWORK, "n")
    visitor.sees(f"#{NETWORK} .tip", f"{leaders[0] + 1}\nCommunity: 1")
    press(visitor, NETWORK, Keys.ENTER, "n", Keys.SHIFT, Keys.ENTER)
    visitor.sees("#explore-inspector", "2 nodes selected")
    assert visitor.drawn(SPACE, faint=False) == sorted(leaders[:2])
    press(visitor, NETWORK, Keys.ESCAPE)
    visitor.sees("#explore-inspector", "Click a node")
    x, y = visitor.view(NETWORK, "view.pointer")
    press(
        visitor,
        NETWORK,
        " ",
        Keys.ARROW_LEFT * 9,
        Keys.ARROW_UP * 9,
        " ",
        Keys.ARROW_DOWN * 18,
        " ",
        Keys.ENTER,
    )
    left = x - places[:, 0]
    inside = np.flatnonzero((left > 0) & (left < 108) & (np.abs(places[:, 1] - y) < left))
    until(lambda: set(visitor.drawn(NETWORK, faint=False)) - {leaders[1]} == set(inside))

    opening = visitor.view(NETWORK, "view.camera.reach[0]")
    visitor.type("#explore-find", "17")
    until(lambda: visitor.view(NETWORK, "view.hasFlown"))
    rests(visitor, NETWORK)
    assert visitor.view(NETWORK, "view.camera.reach[0]") < 0.7 * opening
    visitor.click("#explore-clear")
    until(lambda: abs(visitor.view(NETWORK, "view.camera.reach[0]") - opening) < 1e-9)


def test_a_report_stays_interactive_offline(visitor):
    flock = generate("flock", nodes=300)
    visitor.open(f"/explore?network={recipe('flock', nodes=300)}&colour=distance&selected=1-40")
    visitor.drag(NETWORK, (0.5, 0.5), (0.6, 0.6))
    camera = visitor.view(NETWORK, "view.viewing.camera")
    visitor.click("#report")
    report = until(lambda: next(visitor.browser.downloads.glob("*.html"), None))
    visitor.driver.get(report.as_uri())
    visitor.run(
        "document.querySelectorAll('.viewer').forEach((one, place) => (one.id = arguments[0][place]))",
        [SPACE, NETWORK],
    )
    until(lambda: visitor.view(NETWORK, "view.isDrawn && view.viewing.camera") == camera)
    assert visitor.drawn(NETWORK, faint=False) == list(range(40))
    assert is_near(visitor.array(NETWORK, "codes"), along_scale(cdi(flock).distance))
    assert is_near(visitor.array(NETWORK, "points"), as_unit(flock.positions), 1e-6)
    visitor.find(f"#{SPACE} select").send_keys("Community")
    visitor.click(f"#{NETWORK} .legend button", "2")
    until(lambda: visitor.drawn(SPACE, faint=False) == np.flatnonzero(cdi(flock).community == 2).tolist())
    assert np.ptp(pixels(visitor, NETWORK), axis=2).max() > 100
    visitor.screenshot("report", settle=False)
    assert visitor.run("return performance.getEntriesByType('resource')") == []


def test_without_webgl_there_is_a_still_picture(visitor):
    before_each_page(visitor, NO_WEBGL)
    visitor.open("/explore?network=classic:karate")
    visitor.sees(f"#{NETWORK}", "This is a still picture, as WebGL is off")
    first = visitor.find(f"#{NETWORK} img").get_attribute("src")
    assert np.mean(np.ptp(pixels(visitor, NETWORK), axis=2) > 100) > 0.005
    visitor.choose("#explore-colour", "PageRank")
    until(lambda: visitor.find(f"#{NETWORK} img").get_attribute("src") != first)
    visitor.screenshot("still")


def test_a_page_that_is_left_frees_its_contexts(visitor):
    """benchmarks/browser.py does the same for fifty changes among all the pages."""
    before_each_page(visitor, COUNT_CONTEXTS)
    visitor.open(f"/explore?network={recipe('flock', nodes=500)}")
    for _ in range(2):
        live = "return [...contexts].filter((context) => !context.isContextLost()).length"
        until(
            lambda live=live: visitor.run(live) > 2 and visitor.view(NETWORK, "view.isDrawn")
        )  # the strip has its own
        visitor.go("Data")  # which has no view of its own
        until(lambda live=live: visitor.run(live) == 0)
        visitor.driver.back()


def test_a_notebook_shows_a_result(visitor, tmp_path):
    flock = generate("flock", nodes=300)
    picture = show(flock, cdi(flock), colour="distance")
    (tmp_path / "notebook.html").write_text(picture._repr_html_(), "utf-8")
    visitor.driver.get((tmp_path / "notebook.html").as_uri())
    visitor.driver.switch_to.frame(0)
    visitor.run("arguments[0].id = 'shown'", visitor.find(".viewer"))
    until(lambda: visitor.view("shown", "view.isDrawn"))
    assert is_near(visitor.array("shown", "codes"), along_scale(cdi(flock).distance))
    visitor.screenshot("notebook", settle=False)
    picture.save(tmp_path / "flock.svg")
    assert ">Distance</text>" in (tmp_path / "flock.svg").read_text()
