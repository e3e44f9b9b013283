"""Dash can't check ids across pages by itself."""

import json
from urllib.request import HTTPCookieProcessor, Request, build_opener

from components.server.dashboard import all_pages


def ids_in(part):
    if isinstance(part, list):
        return {found for item in part for found in ids_in(item)}
    if not isinstance(part, dict):
        return set()
    own = part.get("props", {}).get("id") if "namespace" in part else None
    return ids_in(list(part.values())) | ({own} if isinstance(own, str) else set())


def test_every_callback_has_all_its_ids_on_one_page(shared_server):
    opener = build_opener(HTTPCookieProcessor())
    opener.open(shared_server.url)

    def ask(path, body=None):
        data = body and json.dumps(body).encode()
        return json.load(
            opener.open(Request(shared_server.url + path, data, {"Content-Type": "application/json"}))
        )

    callbacks = ask("/_dash-dependencies")
    router = next(callback for callback in callbacks if "_pages_content" in callback["output"])
    outputs = [{"id": "_pages_content", "property": "children"}, {"id": "_pages_store", "property": "data"}]
    pages = []
    for page in all_pages():
        values = {"pathname": page.path, "search": ""}
        inputs = [end | {"value": values.get(end["property"])} for end in router["inputs"]]
        body = {"output": router["output"], "outputs": outputs, "inputs": inputs, "changedPropIds": []}
        pages.append(ids_in(ask("/_dash-update-component", body)) | ids_in(ask("/_dash-layout")))

    for callback in callbacks:
        written = [] if callback["no_output"] else callback["output"].strip(".").split("...")
        used = {end.rpartition(".")[0] for end in written} | {
            end["id"] for end in callback["inputs"] + callback["state"]
        }
        used = {name for name in used if not name.startswith("{")}
        assert any(used <= ids for ids in pages), min((used - ids for ids in pages), key=len)
