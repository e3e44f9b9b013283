"""A real server, and a user's actions in real Chromium."""

import os
import time
from pathlib import Path

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder

PATIENCE = int(os.environ.get("EIGENSCOPE_PATIENCE", "90"))


def until(condition, what="the condition", seconds=PATIENCE, pause=0.05):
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

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def open(self, address):
        self.driver.get(self.url + address)
        self.find("main h1")
        self.settle()

    def settle(self):
        """Wait until no job is running and Dash has been idle for a moment."""
        idle = """return !window.store.getState().isLoading &&
            !document.querySelector('.job.running, .job.waiting, .dash-graph--pending, .dropzone:disabled')"""
        quiet = []
        until(
            lambda: quiet.append(self.run(idle)) or quiet[-6:] == [True] * 6,
            "the page to settle",
            4 * PATIENCE,
        )

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return until(lambda: self.all(selector), selector)[0]

    def text(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')", selector
        )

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

    def choose(self, selector, option):
        self.run("arguments[0].scrollIntoView({block: 'center'}); arguments[0].click()", self.find(selector))
        self.click("[role=option]", option)

    def slide(self, selector, steps):
        key = Keys.ARROW_RIGHT if steps > 0 else Keys.ARROW_LEFT
        self.find(f"{selector} [role=slider]").send_keys(key * abs(steps))

    def upload(self, dropzone, *paths):
        # Without this, the click would open the system's file dialog.
        self.run("document.addEventListener('click', e => e.target.type === 'file' && e.preventDefault())")
        self.click(dropzone)
        self.find("#file-chooser").send_keys("\n".join(map(str, paths)))

    def plot(self, figure, expression):
        """Evaluate JavaScript in which `plot` is the figure's element."""
        return self.run(
            f"const plot = document.querySelector('#{figure} .js-plotly-plot'); return {expression}"
        )

    def trace(self, figure, name, field="customdata"):
        """One array of the trace with this name."""
        return self.plot(
            figure, f"Array.from(plot?._fullData?.find(t => t.name === {name!r})?.{field} ?? [])"
        )

    def drag(self, figure, *corners):
        """Drag through points given as shares of the figure's width and height."""
        self.plot(figure, "plot.scrollIntoView({block: 'nearest'})")
        box = self.plot(figure, "plot.getBoundingClientRect()")
        places = [(int(box["x"] + x * box["width"]), int(box["y"] + y * box["height"])) for x, y in corners]
        actions = ActionBuilder(self.driver, duration=50)
        actions.pointer_action.move_to_location(*places[0]).pointer_down()
        for place in places[1:]:
            actions.pointer_action.move_to_location(*place)
        actions.pointer_action.pointer_up()
        actions.perform()

    def click_point(self, figure, name, place):
        """Click a point of a trace with the mouse, in 2D or 3D."""
        x, y = self.plot(figure, f"({_SCREEN_POSITION})(plot, {name!r}, {place})")
        actions = ActionChains(self.driver, duration=50)
        actions.w3c_actions.pointer_action.move_to_location(round(x) + 1, round(y)).pause(0.2)
        actions.w3c_actions.pointer_action.move_to_location(round(x), round(y)).pause(0.2)
        actions.w3c_actions.pointer_action.pointer_down().pause(0.05).pointer_up()
        actions.perform()

    def set_theme(self, theme):
        if self.run("return document.documentElement.dataset.mantineColorScheme") != theme:
            self.click("#theme")

    def screenshot(self, name, settle=True):
        if folder := os.environ.get("EIGENSCOPE_SCREENSHOTS"):
            if settle:
                self.settle()
            time.sleep(0.5)
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.driver.save_screenshot(Path(folder) / f"{name}.png")

    def console_errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


_SCREEN_POSITION = """(plot, name, place) => {
    plot.scrollIntoView({block: 'nearest'});
    const trace = plot._fullData.find(t => t.name === name), layout = plot._fullLayout;
    if (!trace.z) {
        const box = plot.getBoundingClientRect(), {xaxis, yaxis} = layout;
        return [box.x + xaxis._offset + xaxis.d2p(trace.x[place]),
                box.y + yaxis._offset + yaxis.d2p(trace.y[place])];
    }
    const {glplot, dataScale} = layout.scene._scene, {model, view, projection} = glplot.cameraParams;
    const times = (v, m) => [0, 1, 2, 3].map(i => v.reduce((sum, part, j) => sum + m[4 * j + i] * part, 0));
    const point = [...[trace.x, trace.y, trace.z].map((axis, i) => axis[place] * dataScale[i]), 1];
    const [x, y, , w] = [model, view, projection].reduce(times, point);
    const box = glplot.canvas.getBoundingClientRect();
    return [box.x + box.width * (1 + x / w) / 2, box.y + box.height * (1 - y / w) / 2];
}"""
