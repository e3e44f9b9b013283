"""Who is let in: the owner of a private server, or the visitors of a shared one."""

import secrets
from functools import lru_cache
from urllib.parse import urlencode

import flask
from werkzeug import Response

from analysis.workspace.visitors import Workspaces, is_token, new_token
from components.server.accounts import Address, is_own_connection

VISITOR_COOKIE = "eigenscope_visitor"
COOKIE_SECONDS = 400 * 24 * 3600
ENTRY_PAGE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>Eigenscope</title><link rel="icon" href="data:,">
<main style="font: 1rem/1.5 system-ui; max-width: 22rem; margin: 20vh auto"><h1>Eigenscope</h1>
<form method="post"><label>Class code <input name="code" autocomplete="off" autofocus required></label>
<button>Enter</button></form><p role="status">{}</p></main></html>"""


def admit_owner(token: str) -> Response | None:
    """None to go on with the request, or else what to answer. `token` is the one in the printed address."""
    request = flask.request
    cookie = f"eigenscope_{request.environ['SERVER_PORT']}"  # browsers share cookies among a host's ports
    if request.method == "GET" and _matches(request.args.get("token", ""), token):
        query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = flask.redirect(f"{request.base_url}?{query}".rstrip("?"))
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
    if _matches(request.cookies.get(cookie, ""), token):
        return None
    facts = request.environ
    ends = (facts["REMOTE_ADDR"], int(facts["REMOTE_PORT"])), ("127.0.0.1", int(facts["SERVER_PORT"]))
    if _is_owners(facts["waitress.client_disconnected"], *ends):
        return None
    return refusal(
        "This workspace is private. If it is yours, open the address with a token that it printed."
    )


@lru_cache(256)
def _is_owners(connection: object, client: Address, server: Address) -> bool:
    """Asked once a connection. `connection` is unique to it, as a port may be another account's next."""
    return is_own_connection(client, server)


def admit_visitor(workspaces: Workspaces) -> Response | None:
    """None to go on with the request, or else what to answer. Sets `flask.g.token`."""
    request = flask.request
    sent = request.cookies.get(VISITOR_COOKIE, "")
    token = flask.g.token = sent if is_token(sent) else new_token()
    is_reading = request.method in ("GET", "HEAD")
    if not is_reading and token != sent:
        return refusal("This server needs its cookie to keep your work apart. Reload the page.")
    if workspaces.note_visit(token):
        return None
    if workspaces.class_code and not _matches(request.form.get("code", "").strip(), workspaces.class_code):
        if request.is_json or request.method == "PUT":
            return refusal("This server needs its class code. Reload the page.")
        words = "Your teacher has the code." if is_reading else "That is not the code."
        return Response(ENTRY_PAGE.format(words), 200 if is_reading else 403, mimetype="text/html")
    # Fetching a page takes no place, or link previews would fill the class.
    if not (workspaces.has_room() if is_reading else workspaces.enrol(token)):
        return refusal("This server has as many visitors as it takes. Ask its host for a place.", 503)
    return (
        flask.redirect(f"?{request.query_string.decode('latin-1')}", 303) if workspaces.class_code else None
    )


def keep_visitor(response: flask.Response) -> flask.Response:
    """Only a page sets the cookie: its many parallel requests would each start another visitor."""
    if "token" in flask.g and response.mimetype == "text/html":
        response.set_cookie(VISITOR_COOKIE, flask.g.token, COOKIE_SECONDS, httponly=True, samesite="Lax")
        response.cache_control.no_store = True
    return response


def refusal(message: str, status: int = 403) -> Response:
    return Response(message, status, mimetype="text/plain")


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
