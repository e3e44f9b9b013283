"""What a callback can reach: the visitor's workspace, the jobs, and the message area."""

import time
from typing import Any

import flask
from dash import set_props

from analysis.workspace.jobs import Jobs
from analysis.workspace.store import Workspace

MESSAGES = "messages"
NAVIGATION = "navigation"


def workspace() -> Workspace:
    return flask.g.workspace


def jobs() -> Jobs:
    return flask.g.jobs


def notify(*messages: str, problem: bool = False) -> None:
    """Show passing messages. A problem stays until it is closed or replaced."""
    look: dict[str, Any] = {"color": "red", "autoClose": 15_000} if problem else {"color": "teal"}
    look |= {"action": "show", "closeButtonProps": {"aria-label": "Close"}, "withBorder": True}
    set_props(MESSAGES, {"sendNotifications": [look | {"id": text, "message": text} for text in messages]})


def go_to(address: str) -> None:
    """Open another page or view once this callback returns."""
    set_props(NAVIGATION, {"data": {"address": address, "at": time.time()}})
