"""What every request must pass, and the headers of every answer."""

import ipaddress
import logging
import mimetypes
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

import flask
from pydantic_core import from_json
from werkzeug import Response

from analysis.core.limits import MAX_FILE_BYTES
from analysis.workspace.jobs import Jobs
from analysis.workspace.visitors import Workspaces
from components.server.admission import admit_owner, admit_visitor, keep_visitor, refusal

MOST_CALLBACK_BYTES = 16 * 2**20
MALFORMED = "This request is not in the form that the pages send. Reload the page."
LARGER_BODIES = {"files.report": 100 * 2**20, "files.receive_file": MAX_FILE_BYTES}
# Plotly's WebGL code builds functions at run time, and Dash starts itself from an inline script.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'; base-uri 'self'; form-action 'self'"
)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def install(server: flask.Flask, workspaces: Workspaces, jobs: Jobs, hosts: Collection[str]) -> None:
    """Guard `server`, and give each request its workspace. `hosts` are further names to answer to."""
    # Windows takes types from its registry, and under "nosniff" a wrong one stops every script.
    for ending, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, ending)
    names = {host.lower() for host in hosts}
    if workspaces.shared:
        machine = socket.gethostname().lower()
        names |= {machine, f"{machine}.local"}
    server.config["MAX_CONTENT_LENGTH"] = MOST_CALLBACK_BYTES

    def is_ours(host: str) -> bool:
        """Another site can point its own name at this machine, but can't put a bare address in Host."""
        return is_loopback(host) or host in names or (workspaces.shared and _address(host) is not None)

    @server.before_request
    def admit() -> Response | None:
        request = flask.request
        if not is_ours(urlsplit(f"//{request.host}").hostname or ""):
            return refusal("This server does not answer to that name. Start it with --allow-host NAME.")
        if request.origin is not None and request.origin.partition("://")[2] != request.headers.get("Host"):
            return refusal("Requests from other sites are refused.")
        if answer := admit_visitor(workspaces) if workspaces.shared else admit_owner(workspaces.owner_token):
            return answer
        flask.g.workspace, flask.g.jobs = workspaces.of(flask.g.get("token", "")), jobs
        return None

    @server.url_value_preprocessor
    def allow_large(endpoint: str | None, _: object) -> None:
        flask.request.max_content_length = LARGER_BODIES.get(endpoint or "")

    @server.before_request
    def check_json() -> None:
        if flask.request.is_json and flask.request.method == "POST":  # an upload may be a JSON file
            from_json(flask.request.get_data())  # which refuses deep nesting

    def refuse_shape(error: Exception) -> Response:
        """Callbacks' own errors never get here, so with a body of JSON the body is the likely cause."""
        if not flask.request.is_json:
            raise error
        logging.getLogger("eigenscope").warning("A request had the wrong shape", exc_info=error)
        return refusal(MALFORMED, 400)

    for failure in (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, AssertionError):
        server.register_error_handler(failure, refuse_shape)
    server.after_request(keep_visitor)

    @server.after_request
    def finish(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response
