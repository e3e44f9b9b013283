"""`eigenscope serve`."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path

from analysis.core.errors import UserError
from analysis.core.limits import MAX_FILE_BYTES
from analysis.workspace.visitors import (
    MOST_VISITORS,
    VISITOR_BYTES,
    VISITOR_JOB_BYTES,
    VISITOR_JOB_SECONDS,
    VISITOR_JOBS,
    Workspaces,
    default_folder,
)
from components.cli.arguments import Commands, add_scheduler, new_command
from components.cli.output import note

USUAL_PORT = 8050
TIDY_SECONDS = 600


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
    parser.add_argument(
        "--max-visitors", type=int, default=MOST_VISITORS, metavar="N", help="With --host: how many may join."
    )
    parser.add_argument(
        "--class-code",
        metavar="CODE",
        help="With --host: ask new visitors for this. Or set EIGENSCOPE_CLASS_CODE.",
    )
    parser.add_argument(
        "--expire-days",
        type=float,
        metavar="DAYS",
        help="With --host: delete a visitor's work when idle this long.",
    )
    parser.add_argument("--no-browser", action="store_true", help="Don't open a browser.")
    parser.add_argument(
        "--no-warm-up", action="store_true", help="Don't compute the pages' examples in the background."
    )
    parser.add_argument(
        "--workspace", type=Path, default=default_folder(), metavar="DIR", help="Where work is kept."
    )
    add_scheduler(parser)


def serve(given: Namespace) -> None:
    from analysis.workspace.jobs import Jobs

    workspaces = _workspaces(given)
    os.umask(0o077)  # what the server and its workers write is for this account alone
    workspaces.prepare()
    threading.Thread(target=_keep_tidy, args=[workspaces], daemon=True).start()
    host = given.host or "127.0.0.1"
    sockets = _listen(host, given.port)
    limits = (VISITOR_JOBS, VISITOR_JOB_SECONDS, VISITOR_JOB_BYTES) if workspaces.shared else ()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with closing(Jobs(given.scheduler, *limits)) as jobs:
        jobs.warm_up()  # first, so that a worker loads its libraries while this process loads the pages
        from waitress import create_server

        from components.server.dashboard import all_pages, build_dashboard
        from components.server.warm_up import warm_up

        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
        largest = min(MAX_FILE_BYTES, workspaces.visitor_bytes) if workspaces.shared else MAX_FILE_BYTES
        site = build_dashboard(workspaces, jobs, [host, *given.allow_host]).server
        server = create_server(
            site,
            sockets=sockets,
            threads=32,
            connection_limit=400,
            max_request_body_size=largest + 1,
            outbuf_overflow=2**26,  # or large scripts would go through files, which a full disk refuses
        )
        name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        _announce(f"http://{name}:{sockets[0].getsockname()[1]}/", workspaces, not given.no_browser)
        if not given.no_warm_up:
            ahead = [site, all_pages(), workspaces.examples, jobs]
            threading.Thread(target=warm_up, args=ahead, daemon=True).start()
        server.run()


def _workspaces(given: Namespace) -> Workspaces:
    shared = given.host is not None or bool(given.allow_host)
    if not shared and (given.class_code or given.expire_days):
        raise UserError("--class-code and --expire-days are for a shared server. Add --host.")
    if not all(
        value is None or value > 0 for value in (given.visitor_mb, given.max_visitors, given.expire_days)
    ):
        raise UserError("--visitor-mb, --max-visitors and --expire-days must be above 0.")
    code = (given.class_code or os.environ.get("EIGENSCOPE_CLASS_CODE", "")).strip()
    return Workspaces(
        given.workspace.resolve(),
        shared,
        given.visitor_mb * 2**20,
        given.max_visitors,
        code,
        given.expire_days,
    )


def _keep_tidy(workspaces: Workspaces) -> None:
    while True:
        time.sleep(TIDY_SECONDS)
        with suppress(OSError):
            workspaces.tidy()


def _listen(host: str, port: int | None) -> list[socket.socket]:
    """Bound here, because waitress sets SO_REUSEADDR, with which Windows lets two servers share a port."""
    sockets: list[socket.socket] = []
    wanted = USUAL_PORT if port is None else port
    try:
        for family, kind, _, _, address in dict.fromkeys(
            socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
        ):
            sockets.append(bound := socket.socket(family, kind))
            bound.setsockopt(
                socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1
            )
            bound.bind((address[0], wanted, *address[2:]))
            bound.listen()
            wanted = bound.getsockname()[1]
    except (OSError, ValueError, OverflowError) as error:
        for bound in sockets:
            bound.close()
        if port is None:
            return _listen(host, 0)
        raise UserError(f"Can't listen on {host}, port {port or USUAL_PORT}: {error}") from None
    return sockets


def _announce(address: str, workspaces: Workspaces, opens_browser: bool) -> None:
    from components.server.accounts import can_tell_accounts

    with_token = f"{address}?token={workspaces.owner_token}"
    needs_token = not workspaces.shared and not can_tell_accounts()
    address = with_token if needs_token else address
    words = f"Eigenscope is at {address} and keeps your work in {workspaces.folder}. Ctrl+C stops it."
    if not workspaces.shared and not needs_token:
        words += f"\nIf your browser is refused, open {with_token}"
    note(words)
    if opens_browser:
        if needs_token:  # other accounts can read a browser's command line, so the token goes in a file
            page = workspaces.folder / "open.html"
            with suppress(OSError):
                page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">')
            address = page.as_uri()
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
