"""A visitor without a browser: it calls the dashboard's callbacks over HTTP, as the page would."""

import json
import secrets
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import requests


class DashClient:
    def __init__(self, url: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.get(url).raise_for_status()
        self.callbacks = self.get("/_dash-dependencies")

    def get(self, path: str) -> Any:
        return self.session.get(self.url + path).json()

    def call(self, output: str, values: Mapping[str, Any]) -> Any:
        """Run the callback that writes `output`. Both it and the keys of `values` are "id.property"."""
        callback = next(
            entry for entry in self.callbacks if output in entry["output"].strip(".").split("...")
        )
        ends = [
            dict(zip(("id", "property"), end.rsplit(".", 1), strict=True))
            for end in callback["output"].strip(".").split("...")
        ]

        def filled(end: dict[str, str]) -> Any:
            name = f"{end['id']}.{end['property']}"
            return values.get(name, []) if end["id"].startswith("{") else end | {"value": values.get(name)}

        inputs = [filled(end) for end in callback["inputs"]]
        first = inputs[0][0] if isinstance(inputs[0], list) else inputs[0]
        changed = (
            first["id"]
            if isinstance(first["id"], str)
            else json.dumps(first["id"], sort_keys=True, separators=(",", ":"))
        )
        body = {
            "output": callback["output"],
            "outputs": ends if callback["output"].startswith("..") else ends[0],
            "inputs": inputs,
            "state": [filled(end) for end in callback["state"]],
            "changedPropIds": [f"{changed}.{first['property']}"],
        }
        answer = self.session.post(f"{self.url}/_dash-update-component", json=body)
        answer.raise_for_status()
        return answer.json() if answer.content else {}

    def value(self, output: str, values: Mapping[str, Any]) -> Any:
        id, name = output.rsplit(".", 1)
        return self.call(output, values)["response"][id][name]

    def page(self, path: str, search: str = "") -> Any:
        return self.call(
            "_pages_content.children", {"_pages_location.pathname": path, "_pages_location.search": search}
        )

    def job(self, id: str, values: Mapping[str, Any], seconds: float = 300, *, early: bool = False) -> Any:
        """Start a job, and wait for its `done`, or its refusal. With `early`, an early result will do."""
        started = self.call(f"{id}-request.data", values)["response"]
        request, status = started[f"{id}-request"]["data"], started[f"{id}-started"]["data"]
        deadline = time.monotonic() + seconds
        while status["state"] in ("waiting", "running") and time.monotonic() < deadline:
            if early and status["early"]:
                return status["early"]
            time.sleep(0.1)
            status = self.value(f"{id}-polled.data", {f"{id}-request.data": request})
        return request if status["state"] == "done" else {"refusal": status["message"]}

    def explore(self, reference: str, eigenvectors: int = 3) -> Any:
        chosen = {"explore-network.value": reference, "explore-eigenvectors.value": eigenvectors}
        return self.job("explore-survey", self._explore_controls | chosen)

    def controls(self, path: str) -> dict[str, Any]:
        return dict(_properties(self.page(path)))

    @cached_property
    def _explore_controls(self) -> dict[str, Any]:
        return self.controls("/explore")

    def import_network(self, name: str, content: bytes) -> str:
        """Upload a file, keep it, and give its reference."""
        key = secrets.token_hex(12)
        self.session.put(f"{self.url}/uploads/{key}", content, params={"name": name}).raise_for_status()
        self.session.post(f"{self.url}/uploads/{key}").raise_for_status()
        drop = {
            "import-drop.data": {"upload": key, "shared": {"meaning": "follows", "direction": "directed"}}
        }
        read = self.job("reading", drop)
        self.job("keeping", {"import-accept.n_clicks": 1, "reading-done.data": read, **drop})
        return json.dumps(self.page("/networks")).partition('"network": "')[2].partition('"')[0]

    def delete_network(self, reference: str) -> None:
        clicked = {
            "id": {"type": "library-delete", "network": reference},
            "property": "submit_n_clicks",
            "value": 1,
        }
        self.call(
            "library.children", {'{"network":["ALL"],"type":"library-delete"}.submit_n_clicks': [clicked]}
        )


def _properties(layout: Any) -> Iterator[tuple[str, Any]]:
    """Each "id.property" in a page, with the value that it starts with."""
    if isinstance(layout, dict):
        if isinstance(layout.get("id"), str):
            yield from ((f"{layout['id']}.{name}", value) for name, value in layout.items())
        layout = list(layout.values())
    for part in layout if isinstance(layout, list) else ():
        yield from _properties(part)
