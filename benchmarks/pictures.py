"""Each page's first picture, in a new browser on a new workspace, beside a bare Dash page's."""

import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from selenium import webdriver

from benchmarks.serving import APP, Server, chrome_options

PAGES = "/ /networks /explore /flock /consensus /spark /eeg /cohorts /brain /compare /studies /learn /papers"
REPEATS = 3
BARE_APP = """
import sys, dash, numpy, waitress, plotly.graph_objects as go
x, y, z = numpy.random.default_rng(0).random((3, 1200), dtype="float32")
app = dash.Dash("bare")
app.layout = dash.html.Main(dash.dcc.Graph(figure=go.Figure(go.Scatter3d(x=x, y=y, z=z, mode="markers"))))
server = waitress.create_server(app.server, host="127.0.0.1", port=0)
print(f"is at http://127.0.0.1:{server.effective_port}/", file=sys.stderr, flush=True)
server.run()
"""
WATCH = Path(__file__).with_name("first_picture.js").read_text()


def first_picture(program: Sequence[str], address: str) -> float:
    """Seconds from asking for the page until a picture with data is on screen. The server is at rest."""
    options = chrome_options()
    for flag in ("headless", "window-size=1366,907"):
        options.add_argument(f"--{flag}")
    options.page_load_strategy = "none"
    with tempfile.TemporaryDirectory() as folder, webdriver.Chrome(options) as driver:
        server = Server(Path(folder), program=program, warms_up=True)
        try:
            server.rest()
            driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH})
            driver.get(server.url + address)
            time.sleep(0.3)
            driver.set_script_timeout(40)
            return driver.execute_async_script("window.firstPicture.then(arguments[0])") / 1000
        finally:
            server.stop()


def main() -> None:
    """The bare page is timed again beside each of ours, since a machine's speed drifts."""
    for address in sys.argv[1:] or PAGES.split():
        runs = [
            (
                first_picture([sys.executable, str(APP)], address),
                first_picture([sys.executable, "-c", BARE_APP], "/"),
            )
            for _ in range(REPEATS)
        ]
        ours, bare = map(statistics.median, zip(*runs, strict=True))
        print(f"{address}: {ours:.2f} s, a bare page {bare:.2f} s, ratio {ours / bare:.2f}", flush=True)


if __name__ == "__main__":
    main()
