"""The report of a page: the current figures and tables, and what their results say they are of."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from analysis.core.text import listed
from analysis.derivation.history import history_of
from analysis.workspace.results import load_result
from analysis.workspace.store import Workspace
from components.charts import document
from components.scene.viewing import Viewing
from components.widgets.network_view import VIEWS


def page_report(workspace: Workspace, page: Mapping[str, Any]) -> str:
    """`page` is what assets/report.js gathers."""
    results = [load_result(workspace, key) for key in page["results"]]
    settings = {
        one.label: "Automatic" if one.value is None else one.value
        for result in results
        for one in result.settings
    }
    parts = [document.heading("Parameters"), document.facts({**settings, "View": page["address"]})]
    for reference in dict.fromkeys(reference for result in results for reference in result.references):
        network = workspace.network(reference)
        history = history_of(network)  # its steps are among the notes
        first = {"Derived from": history.steps[0].name} if history.steps else {}
        origin = {
            "Size": network.summary(),
            **first,
            "Origin": history.start.kind,
            **history.start.parameters,
        }
        parts += [
            document.heading(f"Network: {network.name}"),
            document.facts(origin),
            document.bullets(network.notes),
        ]
    parts += [document.heading("Results"), document.bullets(page["notes"])]
    if page["left_out"]:
        parts.append(
            document.paragraph(f"Left out, as they were not current: {', '.join(page['left_out'])}.")
        )
    for card in page["cards"]:
        if "figure" in card:
            parts.append(document.plot(card["title"], card["figure"], max(int(card["height"]), 200)))
        elif "view" in card:
            view, viewing = VIEWS[card["view"]], TypeAdapter(Viewing).validate_python(card["viewing"])
            parts.append(document.scene(card["title"], view.drawn(card["of"]).scene, viewing, link=view.link))
        elif "rows" in card:
            frame = pd.DataFrame(card["rows"], columns=card["columns"])
            parts.append(document.table(card["title"], frame, int(card["total"])))
        else:
            parts.append(document.heading(card["title"], 3))
        parts += map(document.paragraph, card["text"])
    if page["code"]:
        parts += [document.heading("To repeat this"), *map(document.code, page["code"])]
    names = listed(list(dict.fromkeys(name for result in results for name in result.sources)), 2)
    return document.document(" - ".join(filter(None, [names, f"Eigenscope {page['title']} report"])), parts)
