"""The dashboard in Chromium: redraws beside Plotly's own time, payloads, and start-up."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import requests
from matplotlib.path import Path as Outline
from plotly.offline import get_plotlyjs
from selenium import webdriver

from analysis.core.arrays import Floats
from analysis.generators.examples import build, recipe
from benchmarks.measuring import run_parts
from benchmarks.serving import APP, Server, chrome_options, temporary_server
from components.scene.camera import Camera
from components.scene.viewing import unpacked

EMPTY_APP = """
import sys, dash, waitress
app = dash.Dash("empty")
app.layout = dash.html.Div("Empty")
server = waitress.create_server(app.server, host="127.0.0.1", port=0)
print(f"is at http://127.0.0.1:{server.effective_port}/", file=sys.stderr, flush=True)
server.run()
"""

TIMING = Path(__file__).with_name("viewer.js").read_text()
COUNT_CONTEXTS = """window.contexts = new Set();
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const context = getContext.call(this, kind, ...rest);
    if (kind.includes('webgl')) window.contexts.add(context);
    return context;
};"""
EXPLORE = ["explore-space", "explore-positions"]


@contextmanager
def dashboard() -> Iterator[tuple[Any, Server]]:
    options = chrome_options()
    options.add_argument("--headless")
    options.add_argument("--window-size=1366,907")
    options.add_argument("--force-prefers-reduced-motion")  # a change is timed to its end, not to its start
    with webdriver.Chrome(options) as driver, temporary_server() as server:
        driver.set_script_timeout(180)
        yield driver, server


def open_page(driver: Any, address: str, views: Sequence[str]) -> None:
    driver.get(address)
    drawn = "arguments[0].every(id => document.getElementById(id)?.view?.isDrawn)"
    ready = f"return {drawn} && !store.getState().isLoading"
    deadline = time.monotonic() + 600
    while not driver.execute_script(ready, views):
        if time.monotonic() > deadline:
            raise TimeoutError(address)
        time.sleep(0.5)
    time.sleep(5)
    if driver.execute_script("return !window.Plotly"):  # a page without charts has not loaded it
        driver.execute_script(get_plotlyjs())
    driver.execute_script(TIMING)


def _timed(driver: Any, title: str, step: str, views: Sequence[str], *runs: Sequence[Any]) -> None:
    """`step` is a function of benchmarks/viewer.js, and each run holds its arguments."""
    script = f"timing.{step}(...[...arguments].slice(0, -1)).then(arguments[arguments.length - 1])"
    times = [driver.execute_async_script(script, views, *arguments) for arguments in runs]
    ours, plotly = (statistics.median(run[part] for run in times) for part in ("ours", "plotly"))
    print(f"{title}: {ours:.0f} ms, Plotly alone {plotly:.0f} ms, ratio {ours / plotly:.2f}")


def redraws() -> None:
    with dashboard() as (driver, server):
        open_page(driver, f"{server.url}/explore?network={recipe('flock')}", EXPLORE)
        changes = [("explore-eigenvectors", y) for y in (4, 5, 6, 2, 3)]
        _timed(driver, "1,200 birds, a change of y", "setControl", EXPLORE, *changes)
        keys = ("influence", "distance", "pagerank", "participation", "community")
        _timed(driver, "A recolouring", "setControl", EXPLORE, *(("explore-colour", key) for key in keys))
        _timed(driver, "A selection", "clickLegend", EXPLORE, *([place] for place in range(5)))
        open_page(driver, f"{server.url}/flock", ["flock-space"])
        changes = [("flock-k", k) for k in (8, 9, 10, 6, 5)]
        _timed(driver, "A change of k on Flock", "setControl", ["flock-space"], *changes)


def crowds() -> None:
    with dashboard() as (driver, server):
        open_page(
            driver, f"{server.url}/explore?network={recipe('flock', nodes=100_000)}&axes=1|2|3", EXPLORE
        )
        for view, what in zip(EXPLORE, ("in eigenvector space", "with 20,000 edges"), strict=True):
            _timed(
                driver,
                f"100,000 birds {what}, new data",
                "newData",
                [view],
                *([seed] for seed in range(1, 6)),
            )


def payloads() -> None:
    """All that a view receives, its other space included, and a lasso in 3D on all its nodes."""
    pages = [
        ("explore", recipe("flock", nodes=1_000_000), EXPLORE[::-1]),
        ("brain", recipe("brain", nodes=880_000), ["brain-3d", "brain-space"]),
    ]
    with dashboard() as (driver, server):
        for page, reference, views in pages:
            open_page(driver, f"{server.url}/{page}?network={reference}", views)
            for view in views:
                count, drawn, sent = driver.execute_async_script(
                    "timing.received(arguments[0]).then(arguments[1])", view
                )
                print(f"{view}: {drawn:,} of {count:,} nodes drawn, {sent / count:.1f} bytes a node")
            centre, factors = driver.execute_script(
                f"return document.getElementById('{views[0]}').view.space.transform"
            )
            points = ((build(reference).positions - np.array(centre)) * factors).astype(np.float32)
            print(f"{views[0]}: {_lasso(driver, views[0], points)}")


def _lasso(driver: Any, view: str, points: Floats) -> str:
    """A concave outline on the turned view, beside what NumPy finds inside it."""
    corners = np.array([(100, 80), (430, 120), (270, 210), (380, 340), (150, 300)]) + 0.5
    camera, size, bits, ms = driver.execute_async_script(
        "timing.lasso(arguments[0], arguments[1]).then(arguments[2])", view, corners.tolist()
    )
    expected = Outline(corners).contains_points(Camera(**camera).project(points, *size)[:, :2])
    differ = np.count_nonzero(expected != unpacked(bits, len(points)))
    return f"a lasso takes {expected.sum():,} nodes in {ms:.0f} ms, and differs from NumPy on {differ}"


def contexts() -> None:
    with dashboard() as (driver, server):
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": COUNT_CONTEXTS})
        open_page(driver, f"{server.url}/explore?network={recipe('flock')}", EXPLORE)
        most = 0
        for path in ["/flock", "/brain", "/compare", "/spark", "/explore"] * 10:
            driver.execute_script(f"document.querySelector('nav a[href=\"{path}\"]').click()")
            time.sleep(4)
            lost, removed = (
                driver.execute_script(f"return [...contexts].map(one => {test})")
                for test in ("one.isContextLost()", "!one.canvas.isConnected")
            )
            most = max(most, lost.count(False))
        wrong = sum(one != other for one, other in zip(lost, removed, strict=True))
        print(f"Fifty page changes: {len(lost)} contexts made, at most {most} live, {wrong} leaked or lost")


def _first_answer(program: Sequence[str]) -> float:
    """From launch until the page, its layout and its callbacks have all been served."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        server = Server(Path(folder), program=program, warms_up=True)
        for path in ("/", "/_dash-layout", "/_dash-dependencies"):
            requests.get(server.url + path).raise_for_status()
        seconds = time.perf_counter() - started
        server.stop()
    return seconds


def start_up() -> None:
    programs = ([sys.executable, str(APP)], [sys.executable, "-c", EMPTY_APP])
    ours, empty = (min(_first_answer(program) for _ in range(5)) for program in programs)
    print(f"First page: {ours:.2f} s, an empty Dash app {empty:.2f} s, ratio {ours / empty:.2f}")


def main() -> None:
    run_parts({part.__name__: part for part in (redraws, crowds, payloads, contexts, start_up)})


if __name__ == "__main__":
    main()
