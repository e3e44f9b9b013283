"""Who may talk to the server, and whose workspace they get."""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

import flask

from analysis.workspace.jobs import Jobs
from analysis.workspace.visitors import Workspaces, is_token, new_token

COOKIE = "eigenscope_visitor"
COOKIE_SECONDS = 400 * 24 * 3600
MOST_CALLBACK_BYTES = 16 * 2**20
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
    names = {host.lower() for host in hosts}
    if workspaces.shared:
        machine = socket.gethostname().lower()
        names |= {machine, f"{machine}.local"}
    server.config["MAX_CONTENT_LENGTH"] = MOST_CALLBACK_BYTES

    def is_ours(host: str) -> bool:
        """Another site can point its own name at this machine, but can't put a bare address in Host."""
        return is_loopback(host) or host in names or (workspaces.shared and _address(host) is not None)

    @server.before_request
    def admit() -> flask.Response | None:
        request = flask.request
        if not is_ours(urlsplit(f"//{request.host}").hostname or ""):
            return _refusal("This server does not answer to that name. Start it with --allow-host NAME.")
        if request.origin is not None and request.origin.partition("://")[2] != request.headers.get("Host"):
            return _refusal("Requests from other sites are refused.")
        token = request.cookies.get(COOKIE, "")
        flask.g.token = token if is_token(token) else new_token()
        flask.g.workspace, flask.g.jobs = workspaces.of(flask.g.token), jobs
        if workspaces.shared and request.method != "GET" and token != flask.g.token:
            return _refusal("This server needs its cookie to keep your work apart. Reload the page.")
        return None

    @server.after_request
    def finish(response: flask.Response) -> flask.Response:
        # Only a page sets the cookie: its many parallel requests would each start another visitor.
        if workspaces.shared and "token" in flask.g and response.mimetype == "text/html":
            response.set_cookie(COOKIE, flask.g.token, COOKIE_SECONDS, httponly=True, samesite="Lax")
            response.cache_control.no_store = True
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response


def _refusal(message: str) -> flask.Response:
    return flask.Response(message, 403, mimetype="text/plain")
