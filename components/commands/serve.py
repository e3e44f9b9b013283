"""`eigenscope serve`."""

import errno
import logging
import signal
import sys
import threading
import webbrowser
from argparse import Namespace
from pathlib import Path
from typing import Any

from analysis.errors import UserError
from analysis.limits import MAX_FILE_BYTES
from analysis.workspace.visitors import (
    VISITOR_BYTES,
    VISITOR_JOB_BYTES,
    VISITOR_JOB_SECONDS,
    VISITOR_JOBS,
    Workspaces,
    default_folder,
)
from components.commands.arguments import Commands, add_scheduler, new_command
from components.commands.output import note

USUAL_PORT = 8050


def add_command(commands: Commands) -> None:
    parser = new_command(
        commands, "serve", "Serve the dashboard. This is the default command.", serve, json=False
    )
    parser.add_argument("--port", type=int, help=f"Default: {USUAL_PORT}, or a free port if that is taken.")
    parser.add_argument(
        "--host", help="Listen on this address, with a workspace for each browser. Default: loopback."
    )
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="Also answer to this name."
    )
    parser.add_argument(
        "--visitor-mb", type=int, default=VISITOR_BYTES // 2**20, help="With --host: each one's disk."
    )
    parser.add_argument("--no-browser", action="store_true", help="Don't open a browser.")
    parser.add_argument(
        "--workspace", type=Path, default=default_folder(), metavar="DIR", help="Where work is kept."
    )
    add_scheduler(parser)


def serve(given: Namespace) -> None:
    from analysis.workspace.jobs import Jobs
    from components.server.dashboard import build_dashboard

    shared = given.host is not None or bool(given.allow_host)
    host = given.host or "127.0.0.1"
    workspaces = Workspaces(given.workspace.resolve(), shared, given.visitor_mb * 2**20)
    workspaces.prepare()
    jobs = Jobs(given.scheduler, *((VISITOR_JOBS, VISITOR_JOB_SECONDS, VISITOR_JOB_BYTES) if shared else ()))
    app = build_dashboard(workspaces, jobs, [host, *given.allow_host])
    largest = min(MAX_FILE_BYTES, workspaces.visitor_bytes) if shared else MAX_FILE_BYTES
    server = _listen(app.server, host, given.port, largest)
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{port}/"
    note(f"Eigenscope is at {address} and keeps your work in {workspaces.folder}. Ctrl+C stops it.")
    if not given.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    warm_up = threading.Timer(2, jobs.warm_up)  # after the first page, which should have the cores
    warm_up.start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        server.run()
    finally:
        warm_up.cancel()
        jobs.close()


def _listen(application: Any, host: str, port: int | None, largest_upload: int) -> Any:
    from waitress import create_server

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    settings = {"threads": 12, "connection_limit": 400, "max_request_body_size": largest_upload + 1}
    try:
        return create_server(application, host=host, port=USUAL_PORT if port is None else port, **settings)
    except (OSError, ValueError, OverflowError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listen(application, host, 0, largest_upload)
        raise UserError(f"Can't listen on {host}, port {port or USUAL_PORT}: {error}") from None
