"""A real server and Chromium's options, for the benchmarks and the browser tests."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from selenium.webdriver import ChromeOptions

APP = Path(__file__).parents[1] / "app.py"


def chrome_options() -> ChromeOptions:
    if shutil.which("chromedriver"):
        os.environ["SE_OFFLINE"] = "true"
    os.environ["SE_AVOID_STATS"] = "true"
    options = ChromeOptions()
    flags = "disable-background-networking disable-component-update disable-sync disable-quic no-first-run"
    for flag in [*flags.split(), "enable-unsafe-swiftshader"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return options


class Server:
    """`eigenscope serve` on a free port of loopback."""

    def __init__(
        self,
        workspace: Path,
        *arguments: str,
        program: Sequence[str] = (sys.executable, str(APP)),
        environment: Mapping[str, str] | None = None,
        warms_up: bool = False,
    ) -> None:
        self.workspace = workspace
        descriptor, name = tempfile.mkstemp(".log")
        self._log = Path(name)
        command = [
            *program,
            "serve",
            "--port",
            "0",
            "--no-browser",
            "--workspace",
            str(workspace),
            *([] if warms_up else ["--no-warm-up"]),
            *arguments,
        ]
        self.process = subprocess.Popen(
            command, stderr=descriptor, cwd=tempfile.gettempdir(), env=environment
        )
        os.close(descriptor)
        deadline = time.monotonic() + 120
        while not (found := re.search(r"is at (http://[^/]+)/", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {self.log}")
            time.sleep(0.005)
        self.url = found[1]

    @property
    def log(self) -> str:
        return self._log.read_text()

    def rest(self) -> None:
        """Wait until the server and its workers have been idle for a second."""
        parent = psutil.Process(self.process.pid)
        before, used = -1.0, 0.0
        while abs(used - before) > 0.03:
            time.sleep(1)
            with suppress(psutil.NoSuchProcess):
                before, used = used, sum(sum(one.cpu_times()[:4]) for one in (parent, *parent.children(True)))

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(30)
        self._log.unlink(missing_ok=True)


@contextmanager
def temporary_server(*arguments: str, **settings: Any) -> Iterator[Server]:
    """On a new workspace, which goes with it."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), *arguments, **settings)
        try:
            yield server
        finally:
            server.stop()
