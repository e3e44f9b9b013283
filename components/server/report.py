"""The report of a page: what the browser is showing, with what the workspace knows about its networks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

from analysis.errors import UserError
from analysis.network import Network
from analysis.workspace.store import Workspace
from components.figures import document


def page_report(workspace: Workspace, page: Mapping[str, Any]) -> str:
    """`page` is what assets/report.js gathers."""
    parts = [document.heading("Parameters"), document.facts({**page["settings"], "View": page["address"]})]
    for network in _networks(workspace, page["address"]):
        origin = {"Size": network.summary(), "Origin": network.origin.kind, **network.origin.parameters}
        parts += [
            document.heading(f"Network: {network.name}"),
            document.facts(origin),
            document.bullets(network.notes),
        ]
    parts += [document.heading("Results"), document.bullets(page["notes"])]
    for card in page["cards"]:
        if "figure" in card:
            parts.append(document.plot(card["title"], card["figure"], max(int(card["height"]), 200)))
        elif "rows" in card:
            frame = pd.DataFrame(card["rows"], columns=card["columns"])
            parts.append(document.table(card["title"], frame, int(card["total"])))
        else:
            parts.append(document.heading(card["title"], 3))
        parts += map(document.paragraph, card["text"])
    if page["code"]:
        parts += [document.heading("To repeat this"), *map(document.code, page["code"])]
    return document.document(f"Eigenscope report: {page['title']}", parts)


def _networks(workspace: Workspace, address: str) -> Iterator[Network]:
    values = (part for _, value in parse_qsl(urlsplit(address).query) for part in value.split("|"))
    for reference in dict.fromkeys(values):
        with suppress(UserError):  # most values are not references
            if workspace.is_at_hand(reference):
                yield workspace.network(reference)
