"""The dashboard in Chromium: redraws beside Plotly's own time, payloads, and start-up."""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from selenium import webdriver

from analysis.generators.examples import recipe
from benchmarks.measuring import run_parts
from benchmarks.serving import APP, Server, chrome_options

EMPTY_APP = """
import sys, dash, waitress
app = dash.Dash("empty")
app.layout = dash.html.Div("Empty")
server = waitress.create_server(app.server, host="127.0.0.1", port=0)
print(f"is at http://127.0.0.1:{server.effective_port}/", file=sys.stderr, flush=True)
server.run()
"""

# Sets a control, and times until each figure has been drawn and painted. Then times Plotly alone, going
# between the same two sets of figures. The server's share is the time during which a request that the figures
# waited for was open.
CHANGE = """
const [control, value, ids, finish] = arguments;
const plots = ids.map(id => document.querySelector(`#${id} .js-plotly-plot`));
const plain = (key, part) => key[0] === '_' ? undefined : part;
const copy = plot => JSON.stringify({data: plot.data, layout: plot.layout}, plain);
const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const pause = () => new Promise(done => setTimeout(done, 2500));
const draw = figures => Promise.all(plots.map((plot, place) => Plotly.react(plot, figures[place])));
(async () => {
    const before = plots.map(copy);
    performance.clearResourceTimings();
    const drawn = plots.map(plot => new Promise(done => plot.once('plotly_afterplot', done)));
    const start = performance.now();
    dash_clientside.set_props(control, {value});
    await Promise.all(drawn);
    const drawnAt = performance.now();
    await painted();
    const ours = performance.now() - start;
    await pause();
    let server = 0, until = 0;
    for (const {requestStart, responseStart, name} of performance.getEntriesByType('resource')) {
        if (!name.includes('_dash-update') || responseStart > drawnAt) continue;
        server += Math.max(0, responseStart - Math.max(requestStart, until));
        until = Math.max(until, responseStart);
    }
    const after = plots.map(copy).map(text => JSON.parse(text));
    await draw(before.map(text => JSON.parse(text)));
    await pause();
    const ready = performance.now();
    await draw(after);
    await painted();
    finish({ours, plotly: performance.now() - ready, server});
})();
"""


@contextmanager
def _browser() -> Iterator[tuple[Any, str]]:
    options = chrome_options()
    options.add_argument("--headless")
    options.add_argument("--window-size=1366,907")
    with tempfile.TemporaryDirectory() as folder, webdriver.Chrome(options) as driver:
        server = Server(Path(folder))
        driver.set_script_timeout(60)
        try:
            yield driver, server.url
        finally:
            server.stop()


def _open(driver: Any, address: str, figure: str) -> None:
    driver.get(address)
    plot = f"document.querySelector('#{figure} .js-plotly-plot')"
    ready = f"return {plot}?.data?.length && !store.getState().isLoading"
    deadline = time.monotonic() + 600
    while not driver.execute_script(ready):
        if time.monotonic() > deadline:
            raise TimeoutError(address)
        time.sleep(0.5)
    time.sleep(5)


def _changes(driver: Any, title: str, control: str, values: Sequence[int], figures: list[str]) -> None:
    runs = [driver.execute_async_script(CHANGE, control, value, figures) for value in values]
    ours, plotly, server = (
        statistics.median(run[part] for run in runs) for part in ("ours", "plotly", "server")
    )
    print(
        f"{title}: {ours:.0f} ms, Plotly alone {plotly:.0f} ms, ratio {ours / plotly:.2f}; server "
        f"{server:.0f} ms"
    )


def redraws() -> None:
    with _browser() as (driver, url):
        _open(driver, f"{url}/explore?network={recipe('flock')}", "explore-positions")
        figures = ["explore-space", "explore-positions"]
        _changes(
            driver, "1,200 birds, a change of y on Explore", "explore-eigenvectors", (4, 5, 6, 2, 3), figures
        )
        _open(driver, f"{url}/flock", "flock-space")
        _changes(driver, "1,200 birds, a change of k on Flock", "flock-k", (8, 9, 10, 6, 5), ["flock-space"])


def payloads() -> None:
    with _browser() as (driver, url):
        for nodes in (1_200, 100_000, 1_000_000):
            _open(driver, f"{url}/explore?network={recipe('flock', nodes=nodes)}", "explore-positions")
            driver.execute_script(
                "performance.clearResourceTimings(); performance.setResourceTimingBufferSize(9999)"
            )
            driver.refresh()
            _open(driver, driver.current_url, "explore-positions")
            entries = json.loads(
                driver.execute_script("return JSON.stringify(performance.getEntriesByType('resource'))")
            )
            sizes = [entry["decodedBodySize"] / 1e6 for entry in entries if "_dash-update" in entry["name"]]
            print(
                f"Explore, {nodes:,} birds: {sum(sizes):.2f} MB for the page, {max(sizes):.2f} MB for its "
                "largest view"
            )


def _first_answer(program: Sequence[str]) -> float:
    """From launch until the page, its layout and its callbacks have all been served."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        server = Server(Path(folder), program=program)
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
    run_parts({part.__name__: part for part in (redraws, payloads, start_up)})


if __name__ == "__main__":
    main()
