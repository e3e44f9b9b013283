"""The guards of a real server, on loopback."""

import io
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
from selenium.webdriver.support.expected_conditions import alert_is_present

from analysis import generate
from analysis.io import native
from analysis.workspace.store import Workspace
from benchmarks.dash_client import DashClient
from benchmarks.serving import APP, Server
from tests.browser.driving import Visitor, until
from tests.commands import refusal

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
    stolen = other.value("explore-positions-scene.data", {"explore-survey-done.data": done})
    assert list(stolen) == ["message"] and "no longer stored" in stolen["message"]
    shown = owner.value(
        "explore-positions-scene.data", {"explore-survey-done.data": done, "explore-axes.value": []}
    )
    points = owner.url + shown["address"].replace("PART", "points")
    assert owner.session.get(points).ok and "no longer stored" in other.session.get(points).text
    malformed = owner.session.post(points.replace("/points", "/still"), json={"width": 0})
    assert malformed.status_code == 400 and "not in the form" in malformed.text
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


def patched(code):
    """A server's program that runs `code` first."""
    start = f"import sys; sys.path.insert(0, {str(APP.parent)!r})\n{code}\nimport app; sys.exit(app.main())"
    return (sys.executable, "-c", start)


@pytest.mark.skipif(not psutil.LINUX or os.geteuid() != 0, reason="only root can act as another account")
def test_another_account_is_refused_until_it_has_the_token(start_server):
    server = start_server()
    assert "token" not in server.log.splitlines()[0] and not requests.get(server.url).cookies
    token = re.search(r"token=(\w+)", server.log)[1]
    script = """
import encodings.idna, os, sys, requests
os.setuid(65534)
session = requests.Session()
session.trust_env = False
print(*(session.get(sys.argv[1] + path).status_code for path in sys.argv[2:]))
"""
    paths = ["/", "/_dash-layout", "/?token=wrong", f"/?token={token}", "/_dash-layout"]
    answers = subprocess.check_output([sys.executable, "-c", script, server.url, *paths], text=True)
    assert answers.split() == ["403", "403", "403", "200", "200"]


def test_where_accounts_cannot_be_told_apart_the_printed_address_has_a_token(tmp_path):
    code = "from components.server import accounts; accounts.is_own_connection = lambda *_: False"
    server = Server(tmp_path, program=patched(code))
    try:
        token, browser = re.search(r"is at \S+token=(\w+)", server.log)[1], requests.Session()
        assert browser.get(server.url).status_code == 403
        assert browser.put(f"{server.url}/uploads/{KEY}?name=a", b"1").status_code == 403
        assert browser.get(f"{server.url}/explore?axes=1&token={token}").url == f"{server.url}/explore?axes=1"
        assert browser.put(f"{server.url}/uploads/{KEY}?name=a", b"1").ok
        assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")) or psutil.WINDOWS
    finally:
        server.stop()


def test_a_class_has_a_code_and_a_size(start_server):
    server = start_server("--host", "127.0.0.1", "--class-code", "étourneau", "--max-visitors", "2")
    first, second, third = (requests.Session() for _ in range(3))
    for browser in (first, second, third):
        assert "Class code" in browser.get(server.url).text
    assert first.put(f"{server.url}/uploads/{KEY}?name=a", b"1").status_code == 403
    assert first.post(f"{server.url}/_dash-update-component", json={}).status_code == 403
    assert "not the code" in first.post(server.url, {"code": "starling"}).text
    assert not (server.workspace / "visitors").exists()
    for browser in (first, second):
        entered = browser.post(f"{server.url}/explore?axes=1", {"code": "étourneau"})
        assert entered.url == f"{server.url}/explore?axes=1" and "_dash-config" in entered.text
    assert third.post(server.url, {"code": "étourneau"}).status_code == 503
    assert first.put(f"{server.url}/uploads/{KEY}?name=a", b"1").ok


def test_parallel_uploads_keep_to_the_quota_and_a_full_server_takes_nobody_new(start_server):
    server = start_server("--host", "127.0.0.1", "--visitor-mb", "10", "--max-visitors", "1")
    cookies, *_ = (requests.get(server.url).cookies for _ in range(3))

    def send(number):
        return requests.put(f"{server.url}/uploads/{number:024x}?name=a", bytes(3 * 2**20), cookies=cookies)

    with ThreadPoolExecutor(8) as pool:
        assert sorted(answer.status_code for answer in pool.map(send, range(8))) == [200] * 3 + [400] * 5
    assert requests.get(server.url).status_code == 503
    assert requests.get(server.url, cookies=cookies).ok


def test_json_of_the_wrong_shape_is_the_senders_fault(start_server):
    server = start_server()
    output = DashClient(server.url).callbacks[0]["output"]
    bodies = ["[" * depth + "]" * depth for depth in (3, 500, 100_000)] + [
        "{",
        "null",
        "7",
        "{}",
        '[["a", "b"]]',
    ]
    bodies += [json.dumps({"output": name, "inputs": 7}) for name in (output, "nothing.here", [])]
    for route in ("/_dash-update-component", "/report", "/uploads/check"):
        for body in bodies:
            answer = requests.post(server.url + route, body, headers={"Content-Type": "application/json"})
            assert 400 <= answer.status_code < 500, (route, body[:50])
    sent = requests.put(f"{server.url}/uploads/{KEY}?name=a.json", json={"nodes": []})
    assert sent.ok and (server.workspace / "uploads" / KEY / "files/a.json").read_text() == '{"nodes": []}'


@pytest.mark.skipif(not psutil.LINUX, reason="a limit on file size stands in for the full disk")
def test_on_a_full_disk_the_server_starts_and_a_network_can_be_deleted(tmp_path):
    workspace = Workspace(tmp_path)
    reference = workspace.add(generate("knnr").with_details(name="Too much")).reference
    workspace.remember(shared={"network": reference})
    code = """
import os, resource
from components.cli import output
resource.setrlimit(resource.RLIMIT_FSIZE, (0, -1))
sys.stderr = open(os.devnull, "w")
def note(message):
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
    os.write(2, message.encode())
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, -1))
output.note = note
"""
    server = Server(tmp_path, program=patched(code))
    try:
        client = DashClient(server.url)
        assert "Too much" in str(client.page("/networks"))
        assert (
            len(
                requests.get(f"{server.url}/_dash-component-suites/plotly/package_data/plotly.min.js").content
            )
            > 2**20
        )
        assert "disk refused" in requests.put(f"{server.url}/uploads/{KEY}?name=a", b"1").text
        client.delete_network(reference)
        assert not any((tmp_path / "networks").iterdir())
    finally:
        server.stop()


def test_scripts_have_their_type_whatever_the_system_says_and_a_taken_port_is_noticed(tmp_path):
    server = Server(tmp_path, program=patched("import mimetypes; mimetypes.add_type('text/plain', '.js')"))
    try:
        scripts = re.findall(r'<script src="([^"]+)"', requests.get(server.url).text)
        kinds = {requests.get(server.url + script).headers["Content-Type"] for script in scripts}
        assert kinds == {"text/javascript; charset=utf-8"}
        port = server.url.rpartition(":")[2]
        second = subprocess.run(
            [sys.executable, APP, "--port", port, "--workspace", tmp_path], capture_output=True, timeout=120
        )
        assert second.returncode == 2 and b"Can't listen" in second.stderr
    finally:
        server.stop()


def test_options_for_a_class_need_a_shared_server_and_sense(tmp_path):
    assert "Add --host" in refusal("serve", "--workspace", tmp_path, "--class-code", "x")
    assert "above 0" in refusal(
        "serve", "--workspace", tmp_path, "--host", "127.0.0.1", "--expire-days", "-1"
    )


def test_the_library_lists_damage_shows_its_rows_and_asks_by_the_current_name(dash_br, start_server):
    server = start_server()
    workspace = Workspace(server.workspace)
    entries = [
        workspace.add(generate("knnr", seed=seed).with_details(name=f"Net {seed}")) for seed in range(7)
    ]
    workspace.network_path(entries[0].reference).write_bytes(b"cut")
    (server.workspace / "settings.json").write_text("[1]")
    visitor = Visitor(dash_br, server.url)
    visitor.open("/networks")
    visitor.screenshot("library")
    assert (
        visitor.run(
            "const list = document.getElementById('library'); return list.scrollHeight - list.clientHeight"
        )
        < 40
    )
    for name, left in (("Net 0", 1), ("settings", 0)):
        visitor.click(f"#library [aria-label^='Delete {name}']")
        until(lambda: alert_is_present()(visitor.driver)).accept()
        until(lambda left=left: len(visitor.all("#library .damaged")) == left)
    assert workspace.damaged() == [] and len(workspace.entries()) == 6

    visitor.type("#library input", "Renamed")
    visitor.click("#library [aria-label='Delete Renamed']")
    question = until(lambda: alert_is_present()(visitor.driver))
    assert "“Renamed”" in question.text
    question.dismiss()
    assert visitor.console_errors() == []


def test_a_damaged_download_is_not_served(start_server):
    server = start_server()
    results = Workspace(server.workspace).results
    results.folder.mkdir(exist_ok=True)
    results.file(KEY).write_text("1,2")
    results.write(KEY, None, downloads=[KEY])
    assert requests.get(f"{server.url}/downloads/{KEY}").text == "1,2"
    results.file(KEY).write_text("1,3")
    assert "Ask for it again" in requests.get(f"{server.url}/downloads/{KEY}").text
