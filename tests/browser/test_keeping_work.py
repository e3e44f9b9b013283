from urllib.parse import urlsplit

import networkx as nx
import psutil
from selenium.webdriver.support.expected_conditions import alert_is_present

from analysis import Network, find_communities, generate, read_network, write_network
from analysis.generators.examples import recipe
from analysis.workspace.store import Workspace
from tests.browser.driving import Visitor, until

LABELS = ['<a href="x">y</a>', "$x$", "=1+1", "</script><b>%{x}"]


def downloaded(visitor, pattern):
    return until(lambda: next(visitor.browser.downloads.glob(pattern), None), pattern)


def test_back_and_reload_restore_the_view(visitor):
    visitor.open("/explore?network=classic:karate")
    visitor.choose("#explore-network", "Two clusters")
    visitor.sees("#explore-summary", "50 nodes")
    visitor.settle()
    visitor.driver.back()
    visitor.sees("#explore-summary", "34 nodes")
    visitor.settle()
    visitor.driver.forward()
    visitor.sees("#explore-summary", "50 nodes")
    visitor.choose("#explore-colour", "cluster")
    until(lambda: "cluster" in visitor.driver.current_url.partition("colour=")[2])
    visitor.open("/explore")
    assert visitor.find("#explore-colour").get_attribute("value") == "cluster"
    assert visitor.text("#explore-positions .legend button") == "A\nB"


def test_labels_stay_text_through_exports_reports_and_projects(visitor, tmp_path):
    network = Network.from_edges([0, 1, 2], [1, 2, 3], [1, 2, 3], labels=LABELS, directed=False)
    write_network(network, tmp_path / "labels.csv")
    visitor.open("/networks")
    visitor.upload("#network-dropzone", tmp_path / "labels.csv")
    visitor.sees("#import-preview", "4 nodes")
    visitor.driver.refresh()
    visitor.click("#library button", "Check and keep")
    visitor.click("#import-accept")
    for label in LABELS:
        visitor.sees("#nodes", label)
    visitor.draw_all()
    drawn = visitor.run(
        "return [...document.querySelectorAll('#explore-adjacency .ytick text')].map(e => e.textContent)"
    )
    assert sorted(filter(None, drawn)) == sorted(LABELS) and not visitor.all("main a[href=x], main svg a")

    visitor.click("summary", "Export")
    visitor.click("#explore-export")
    graph = nx.read_graphml(downloaded(visitor, "*.graphml"))
    assert [graph.nodes[label]["community"] for label in LABELS] == find_communities(
        network
    ).community.tolist()
    visitor.choose("#explore-export-format", "CSV")
    visitor.click("#explore-export")
    assert read_network(downloaded(visitor, "labels*.csv")).labels == tuple(LABELS)
    visitor.click("#report")
    report = downloaded(visitor, "*.html")

    visitor.go("Data")
    visitor.type("#library input", "Renamed")
    visitor.sees(".mantine-Notification-root", "Renamed")
    visitor.click("#project-save")
    project = downloaded(visitor, "*.eigenscope")
    visitor.click("#library button", "Delete")
    until(lambda: alert_is_present()(visitor.driver)).accept()
    until(lambda: not visitor.all("#library input"))
    visitor.upload("#project-dropzone", project)
    visitor.sees("#import-preview", "A project of 1 network")
    visitor.keep()
    assert visitor.find("#library input").get_attribute("value") == "Renamed"
    visitor.screenshot("networks-project")

    visitor.driver.get(report.as_uri())
    until(lambda: len(visitor.all(".js-plotly-plot")) == 3 and len(visitor.all(".viewer:not(.blank)")) == 2)
    for words in (
        *LABELS,
        "Eigenvectors",
        "eigenscope communities labels.csv",
        "scipy",
        "s41598-019-53942-4",
    ):
        assert words in visitor.text("body")
    assert visitor.run("return performance.getEntriesByType('resource').length") == 0
    visitor.resize(1366, 2200)
    visitor.screenshot("report", settle=False)


def test_a_killed_worker_and_a_server_killed_while_saving_lose_nothing(dash_br, start_server):
    server = start_server()
    workspace = Workspace(server.workspace)
    kept = generate("knnr").with_details(name="Kept")
    workspace.add(kept)
    visitor = Visitor(dash_br, server.url)
    visitor.open("/explore?network=" + kept.fingerprint)

    visitor.driver.get(f"{server.url}/explore?network={recipe('flock', nodes=200_000)}")
    visitor.sees("#explore-survey", "Cancel")
    for worker in psutil.Process(server.process.pid).children():
        if "spawn_main" in " ".join(worker.cmdline()):
            worker.kill()
    visitor.sees("#explore-survey", "The worker process stopped")
    visitor.choose("#explore-network", "Kept")
    visitor.sees("#explore-summary", "100 nodes")

    visitor.go("Data")
    visitor.click("[role=tab]", "Random")
    visitor.type("#generate-random-nodes", 1_000_000)
    visitor.click("#generate")
    processes = [psutil.Process(server.process.pid), *psutil.Process(server.process.pid).children()]
    until(lambda: any(server.workspace.glob("networks/*.unfinished")), "the save to begin", pause=0.002)
    for process in processes:
        process.kill()
    visitor.sees("#connection", "stopped answering")
    assert any(server.workspace.glob("networks/*.unfinished"))

    start_server("--port", str(urlsplit(server.url).port))
    visitor.click("#connection button", "Reload")
    until(lambda: not visitor.all("#connection"))
    visitor.sees("#library", "100 nodes")
    assert [entry.name for entry in workspace.entries()] == ["Kept"]
    assert Workspace(server.workspace).network(kept.fingerprint).fingerprint == kept.fingerprint
