"""The guards of a real server, on loopback."""

import io

import psutil
import pytest
import requests

from analysis import generate
from analysis.formats import native
from benchmarks.dash_client import DashClient

KEY = "c" * 24


def test_by_default_only_this_machine_is_served_and_debug_is_off(start_server):
    server = start_server()
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {entry.laddr.ip for entry in sockets if entry.status == "LISTEN"} == {"127.0.0.1"}
    page = requests.get(server.url)
    assert '"ui":false' in page.text and "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert requests.get(server.url, headers={"Host": "localhost:1"}).ok
    for host in ("elsewhere.example", "localhost.elsewhere.example", "192.0.2.1"):
        assert requests.get(server.url, headers={"Host": host}).status_code == 403
    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null"):
        sent = requests.put(f"{server.url}/uploads/{KEY}?name=a.csv", b"a,b", headers={"Origin": origin})
        assert sent.status_code == 403
    assert not (server.workspace / "uploads").exists()


def test_visitors_cannot_reach_each_others_work(shared_server):
    owner, other = DashClient(shared_server.url), DashClient(shared_server.url)
    stored = io.BytesIO()
    native.save(generate("knnr").with_details(name="Private"), stored)
    reference = owner.import_network("Private.npz", stored.getvalue())
    done = owner.explore(reference)
    assert "Private" in str(owner.page("/networks")) and "Private" not in str(other.page("/networks"))

    assert "not in your workspace" in other.explore(reference)["refusal"]
    stolen = other.call("explore-positions.figure", {"explore-survey-done.data": done})
    assert "no longer stored" in str(stolen) and "figure" not in str(stolen)
    other.delete_network(reference)
    assert "Private" in str(owner.page("/networks"))
    owner.delete_network(reference)
    assert "Private" not in str(owner.page("/networks"))

    assert requests.post(f"{shared_server.url}/uploads/{KEY}").status_code == 403
    assert requests.get(shared_server.url, headers={"Host": "elsewhere.example"}).status_code == 403


@pytest.mark.parametrize(
    ("size", "words"), [(5 * 2**30, "past the limit of 4 GB"), (2**30, "Delete something")]
)
def test_too_large_a_file_is_refused_before_it_is_sent(shared_server, size, words):
    answer = DashClient(shared_server.url).session.post(
        f"{shared_server.url}/uploads/check", json=[["a.csv", size]]
    )
    assert answer.status_code == 400 and words in answer.text


def test_a_link_that_asks_for_a_billion_nodes_is_refused(shared_server):
    client = DashClient(shared_server.url)
    assert "at most 5,000,000" in str(client.page("/explore", "?network=flock:nodes=1000000000"))
    assert "at most 5,000,000" in client.explore("flock:nodes=1000000000")["refusal"]
