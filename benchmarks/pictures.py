"""Each page's first picture, in a new browser on a new workspace, beside a bare Dash page's."""

import statistics
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from selenium import webdriver

from benchmarks.serving import APP, Server, chrome_options, temporary_server

PAGES = "/ /networks /explore /flock /consensus /spark /eeg /cohorts /brain /compare /studies /learn /papers"
REPEATS = 2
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


def first_picture(server: Server, address: str) -> float:
    """Seconds from asking a server at rest for the page, until a picture with data is on screen."""
    options = chrome_options()
    for flag in ("headless", "window-size=1366,907"):
        options.add_argument(f"--{flag}")
    options.page_load_strategy = "none"
    with webdriver.Chrome(options) as driver:
        server.rest()
        driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH})
        driver.get(server.url + address)
        time.sleep(0.3)
        driver.set_script_timeout(60)
        seconds = driver.execute_async_script("window.firstPicture.then(arguments[0])") / 1000
    server.rest()
    return seconds


def main() -> None:
    """On a shared server each new browser has a new workspace. The three servers take turns."""
    with ExitStack() as stack:

        def serve(program: Sequence[str], warms_up: bool) -> Server:
            server = stack.enter_context(
                temporary_server("--host", "127.0.0.1", program=program, warms_up=warms_up)
            )
            server.rest()
            return server

        warm, cold = (serve([sys.executable, str(APP)], warms_up) for warms_up in (True, False))
        plain = serve([sys.executable, "-c", BARE_APP], True)
        for address in sys.argv[1:] or PAGES.split():
            runs = [(first_picture(warm, address), first_picture(plain, "/")) for _ in range(REPEATS)]
            ours, bare = map(statistics.mean, zip(*runs, strict=True))
            unprepared = first_picture(cold, address)
            print(
                f"{address}: {ours:.2f} s, a bare page {bare:.2f} s, ratio {ours / bare:.2f}; "
                f"with no warm-up {unprepared:.2f} s, ratio {unprepared / bare:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
