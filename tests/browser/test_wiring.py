"""Dash can't check ids across pages by itself."""

import json
from collections import Counter

from plotly.io.json import to_json_plotly

from analysis.workspace.drops import Drop
from benchmarks.dash_client import DashClient
from components.server.dashboard import all_pages
from components.widgets.deferred import DEFERRED
from components.widgets.importing.dialog import dialog
from tests.browser.driving import until


def ids_in(part):
    if isinstance(part, list):
        return {found for item in part for found in ids_in(item)}
    if not isinstance(part, dict):
        return set()
    own = part.get("props", {}).get("id") if "namespace" in part else None
    return ids_in(list(part.values())) | ({own} if isinstance(own, str) else set())


def page_ids(client, page):
    """With those of the parts that are built on demand."""
    own = ids_in(client.page(page.path))
    later = [part.build() for id, part in DEFERRED.items() if id in own]
    return own | ids_in(json.loads(to_json_plotly(later)))


def test_every_callback_has_all_its_ids_on_one_page(shared_server):
    client = DashClient(shared_server.url)
    callbacks, frame = client.callbacks, ids_in(client.get("/_dash-layout"))
    frame |= ids_in(json.loads(to_json_plotly(dialog(Drop(""), {}, is_waiting=True))))
    pages = [frame | page_ids(client, page) for page in all_pages()]
    for callback in callbacks:
        written = [] if callback["no_output"] else callback["output"].strip(".").split("...")
        used = {end.rpartition(".")[0] for end in written} | {
            end["id"] for end in callback["inputs"] + callback["state"]
        }
        used = {name for name in used if not name.startswith("{")}
        assert any(used <= ids for ids in pages), min((used - ids for ids in pages), key=len)


def test_no_two_pages_use_one_id(shared_server):
    client = DashClient(shared_server.url)
    counts = Counter(id for page in all_pages() for id in page_ids(client, page))
    assert [id for id, count in counts.items() if count > 1] == []


def test_a_warmed_server_computes_no_example_for_a_visitor(shared_server):
    def is_warm(path, job):
        client, before = (
            DashClient(shared_server.url),
            set(shared_server.workspace.glob("visitors/*/cache/*")),
        )
        key = client.job(job, client.controls(path))
        return isinstance(key, str) and set(shared_server.workspace.glob("visitors/*/cache/*")) <= before

    for page in (("/flock", "flock-leading"), ("/spark", "spark-comparison")):
        until(lambda page=page: is_warm(*page), page[0], 300, pause=5)
