"""A real server, and a user's actions in real Chromium."""

import os
import time
from pathlib import Path

import numpy as np
from matplotlib.path import Path as Outline
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from components.scene.camera import Camera
from components.server.dashboard import all_pages

TABS = ".tabbed > [role=tablist] > [role=tab]"
PATIENCE = int(os.environ.get("EIGENSCOPE_PATIENCE", "90"))


def until(condition, what="the condition", seconds=PATIENCE, pause=0.1):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except StaleElementReferenceException:
            pass
        assert time.monotonic() < deadline, f"Gave up waiting for {what() if callable(what) else what}"
        time.sleep(pause)


class Visitor:
    """Wraps dash.testing's browser. Set EIGENSCOPE_SCREENSHOTS to a folder to keep the screenshots."""

    def __init__(self, browser, url):
        self.browser, self.driver, self.url = browser, browser.driver, url
        self.resize(1366, 768)
        self.allow_motion(False)

    def allow_motion(self, is_allowed):
        """Animations are slow on software WebGL, so only their own tests have them."""
        motion = {"name": "prefers-reduced-motion", "value": "no-preference" if is_allowed else "reduce"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [motion]})

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def open(self, address):
        self.driver.get(self.url + address)
        self.find("main h1")
        self.settle()

    def go(self, title):
        """Reach a page through the header, by its section."""
        page = next(page for page in all_pages() if page.title == title)
        self.click(*((".sections a", page.section) if page.section else (".brand",)))
        if self.all(f".pages a[href='{page.path}']:not(:first-child)"):
            self.click(".pages a", title)
        until(lambda: self.run("return document.querySelector('main h1')?.textContent") == title, title)

    def settle(self):
        """Wait until no job is running and Dash has been idle for a moment."""
        idle = """return !window.store.getState().isLoading &&
            !document.querySelector('.job.running, .job.waiting') &&
            ![...document.querySelectorAll('.chart')].some((e) => e.isOnScreen && figures.isPending(e)) &&
            !document.querySelector('.viewer[aria-busy=true], .dropping:not([hidden])')"""
        quiet = []
        until(
            lambda: quiet.append(self.run(idle)) or quiet[-4:] == [True] * 4,
            "the page to settle",
            4 * PATIENCE,
        )

    def draw_all(self):
        """Charts and tables wait until they are on screen, so scroll to each that is in an open tab."""
        is_drawn = """const [place] = arguments;
            if (!place.checkVisibility({visibilityProperty: true})) return true;
            if (place.matches('.chart') ? !figures.isPending(place) : place.querySelector('.ag-root') ||
                !document.getElementById(place.dataset.grid + '-count').dataset.rows) return true;
            place.scrollIntoView({block: 'nearest'})"""
        self.settle()
        top = self.run("return scrollY")
        for place in self.all(".chart, .table[data-grid]"):
            until(lambda place=place: self.run(is_drawn, place), place.get_attribute("outerHTML")[:80])
        self.run("scrollTo(0, arguments[0])", top)

    def all(self, selector):
        self.run(_DRAW, selector)
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return until(lambda: self.all(selector), selector)[0]

    def text(self, selector):
        words = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')"
        return self.run(_DRAW + words, selector)

    def sees(self, selector, words):
        until(
            lambda: words in self.text(selector), lambda: f"“{words}” in {selector}: {self.text(selector)!r}"
        )

    def click(self, selector, words=""):
        """Click the first visible match that contains `words`."""

        def attempt():
            for element in self.all(selector):
                if element.is_displayed() and element.is_enabled() and words in element.text:
                    self.run("arguments[0].scrollIntoView({block: 'center'})", element)
                    element.click()
                    return True
            return False

        until(attempt, f"{selector} with “{words}”")

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, str(text), Keys.ENTER)

    def unfolded(self, selector):
        """A control, once any fold that holds it is open."""
        control = self.find(selector)
        self.run("arguments[0].closest('details:not([open])')?.firstChild.click()", control)
        return control

    def choose(self, selector, option):
        control = self.unfolded(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'}); arguments[0].click()", control)
        self.click("[role=option]", option)

    def slide(self, selector, steps):
        key = Keys.ARROW_RIGHT if steps > 0 else Keys.ARROW_LEFT
        self.unfolded(f"{selector} [role=slider]").send_keys(key * abs(steps))

    def upload(self, dropzone, *paths):
        # Without this, the click would open the system's file dialog.
        self.run("document.addEventListener('click', e => e.target.type === 'file' && e.preventDefault())")
        self.click(dropzone)
        self.find("#file-chooser").send_keys("\n".join(map(str, paths)))

    def drop(self, *paths):
        """Drag files or folders from the desktop, and let go over the page's margin."""
        dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.driver.execute_cdp_cmd(
                "Input.dispatchDragEvent", {"type": step, "x": 5, "y": 300, "data": dragged}
            )

    def answer(self, option, value):
        """Choose an answer in the dialog that checks files, and wait until they are read with it."""
        before = self.run("return document.getElementById('reading').dataset.key")
        self.choose(f".option-{option} input", value)
        until(
            lambda: (
                self.run("return document.querySelector('#reading.done')?.dataset.key") not in (None, before)
            )
        )
        self.settle()

    def keep(self):
        self.click("#import-accept")
        until(lambda: not self.all("#import-accept"), "the dialog to close")

    def plot(self, figure, expression):
        """Evaluate JavaScript in which `plot` is the figure's element, on screen or not."""
        chart = f"const chart = document.getElementById({figure!r});"
        return self.run(
            f"{chart} return (async () => chart && figures.draw(chart))().then((plot) => {expression})"
        )

    def trace(self, figure, name, field="customdata"):
        """One array of the trace with this name."""
        return self.plot(
            figure, f"Array.from(plot?._fullData?.find(t => t.name === {name!r})?.{field} ?? [])"
        )

    def view(self, id, expression):
        """Evaluate JavaScript in which `view` is a network view. It is None until that has a scene."""
        return self.run(
            f"const view = document.getElementById({id!r})?.view; return view?.scene ? {expression} : null"
        )

    def array(self, id, name):
        """One of the arrays that a view was sent."""
        return np.array(self.view(id, f"Array.from(view.arrays.{name})") or [])

    def drawn(self, id, faint=True):
        """The nodes that a view draws, or only those that stand out."""
        is_drawn = (
            f"view.nodes.shapes[4 * node] && ({str(faint).lower()} || !view.nodes.shapes[4 * node + 1])"
        )
        return self.view(id, f"[...Array(view.scene.count).keys()].filter((node) => {is_drawn})")

    def box(self, id):
        """Of a figure or a view, once it is on screen."""
        picture = self.find(f"#{id}.chart, #{id} .stage")
        return self.run(
            "arguments[0].scrollIntoView({block: 'nearest'}); return arguments[0].getBoundingClientRect()",
            picture,
        )

    def drag(self, id, *corners, lasso=False):
        """Drag through points given as shares of the picture's width and height. Gives them in its pixels."""
        if lasso:
            self.click(f"#{id} button", "Lasso")
        box = self.box(id)
        places = [(int(box["x"] + x * box["width"]), int(box["y"] + y * box["height"])) for x, y in corners]
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*places[0]).pointer_down()
        for place in places[1:]:
            actions.pointer_action.move_to_location(*place).pause(0.05)
        actions.pointer_action.pointer_up()
        actions.perform()
        return np.array(places) - [box["x"], box["y"]]

    def click_point(self, figure, name, place):
        """Click a point of a figure's trace with the mouse."""
        self.click_at(figure, *self.plot(figure, f"({_PIXELS})(plot, {name!r}, {place})"))

    def click_node(self, id, node):
        until(lambda: self.view(id, "view.isDrawn && !view.animations.size"))
        self.click_at(id, *self.view(id, f"view.lens.at(view.nodes.positions, {node})")[:2])

    def click_at(self, id, x, y):
        box, actions = self.box(id), ActionChains(self.driver, duration=50)
        x, y = round(box["x"] + x), round(box["y"] + y)
        actions.w3c_actions.pointer_action.move_to_location(x + 1, y).pause(0.2)
        actions.w3c_actions.pointer_action.move_to_location(x, y).pause(0.2)
        actions.w3c_actions.pointer_action.pointer_down().pause(0.05).pointer_up()
        actions.perform()

    def set_theme(self, theme):
        if self.run("return document.documentElement.dataset.mantineColorScheme") != theme:
            self.run("document.getElementById('theme').click()")  # also from under a dialog

    def screenshot(self, name, settle=True):
        if folder := os.environ.get("EIGENSCOPE_SCREENSHOTS"):
            if settle:
                self.settle()
            time.sleep(0.5)
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(Path(folder) / f"{name}.png")

    def console_errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


# A selector that starts with the id of a table or a chart has it drawn, on screen or not.
_DRAW = """
    const id = arguments[0].match(/^#([\\w-]+)/)?.[1], place = document.querySelector(`[data-grid="${id}"]`);
    if (place) tables.build(place);
    for (const chart of document.querySelectorAll(`.chart[id="${id}"]`)) figures.draw(chart);
"""
_PIXELS = """(plot, name, place) => {
    const trace = plot._fullData.find(t => t.name === name), {xaxis, yaxis} = plot._fullLayout;
    return [xaxis._offset + xaxis.d2p(trace.x[place]), yaxis._offset + yaxis.d2p(trace.y[place])];
}"""


def along_scale(values):
    """The codes that a view should get for these values on a linear scale."""
    values = np.asarray(values, dtype=float)
    return 1 + 254 * (values - values.min()) / np.ptp(values)


def is_near(drawn, expected, within=0.51):
    return drawn.shape == np.shape(expected) and np.allclose(drawn, expected, rtol=0, atol=within)


def as_unit(positions):
    """As a view has them: flattened, centred, and with a longest side of 1."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    return ((positions - (low + high) / 2) / (high - low).max()).ravel()


def lasso_in_3d(visitor, id, positions):
    """Turn the view and draw a concave lasso. Asserts that it takes what NumPy finds, and gives that."""
    visitor.drag(id, (0.5, 0.5), (0.55, 0.52), (0.62, 0.45))
    corners = visitor.drag(id, (0.2, 0.2), (0.8, 0.3), (0.5, 0.5), (0.7, 0.8), (0.3, 0.7), lasso=True)
    camera, size = visitor.view(id, "[view.viewing.camera, [view.lens.width, view.lens.height]]")
    assert abs(camera["azimuth"] - visitor.view(id, "view.scene.space.cameras[0].azimuth")) > 5
    seen = Camera(**camera).project(as_unit(positions).astype(np.float32).reshape(-1, 3), *size)
    expected = np.flatnonzero(Outline(corners).contains_points(seen[:, :2]))
    until(lambda: visitor.drawn(id, faint=False) == expected.tolist(), "the lasso's nodes")
    assert 0.05 < expected.size / len(positions) < 0.9
    return expected
