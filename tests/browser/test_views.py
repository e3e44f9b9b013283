"""Views, selections and saves that must not be lost, and the measures that every view offers."""

import zipfile

import networkx as nx
import numpy as np
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import alert_is_present

from analysis import Network, find_communities, node_table, write_network
from tests.browser.driving import along_scale, is_near, until


def keep(visitor, tmp_path, name, seed=0):
    """A small brain, whose own columns are named like ours."""
    graph = nx.planted_partition_graph(3, 10, 0.8, 0.05, seed=seed)
    columns = {"community": ["own"] * 15 + ["other"] * 15, "year": 1638 + np.arange(30)}
    places = np.random.default_rng(seed).uniform(-40, 40, (30, 3))
    network = Network.from_matrix(nx.to_numpy_array(graph), positions=places, attributes=columns, name=name)
    write_network(network, tmp_path / f"{name}.npz")
    if visitor.all(".top"):
        visitor.go("Data")
    else:
        visitor.open("/networks")
    visitor.upload("#network-dropzone", tmp_path / f"{name}.npz")
    visitor.click("#import-accept")
    visitor.sees("#explore-summary", "30 nodes")
    visitor.settle()
    return network


def files(visitor, pattern, count=1):
    folder = visitor.browser.downloads
    return until(lambda: len(found := sorted(folder.glob(pattern))) >= count and found, pattern)


def test_a_second_save_has_what_was_added_since_the_first(visitor, tmp_path):
    for count in (1, 2):
        keep(visitor, tmp_path, f"brain{count}", count)
        visitor.go("Data")
        visitor.click("#project-save")
        saved = files(visitor, "*.eigenscope", count)
    assert [len(zipfile.ZipFile(path).namelist()) for path in saved] == [2, 3]


def test_the_link_beside_a_network_opens_it_as_it_was_left(visitor, tmp_path):
    keep(visitor, tmp_path, "first")
    visitor.slide("#explore-eigenvectors", 5)
    visitor.choose("#explore-colour", "PageRank")
    until(lambda: "eigenvectors=5" in (address := visitor.driver.current_url) and "pagerank" in address)
    keep(visitor, tmp_path, "second", 1)
    assert visitor.find("#explore-colour").get_attribute("value") == "Community"
    visitor.go("Data")
    visitor.click("#library .entry:last-child a", "Explore")
    visitor.sees("#explore-eigenvectors-label", "y = 5")
    assert visitor.find("#explore-colour").get_attribute("value") == "PageRank"


@pytest.mark.parametrize(("page", "figure"), [("explore", "explore-positions"), ("brain", "brain-3d")])
def test_every_measure_is_a_colour_a_column_and_an_export(visitor, tmp_path, page, figure):
    network = keep(visitor, tmp_path, "brain")
    expected = node_table(network, find_communities(network))
    visitor.go("Connectome" if page == "brain" else "Communities")
    visitor.settle()
    for measure in ("Strength", "PageRank", "Participation"):
        visitor.choose(f"#{page}-colour", measure)
        until(lambda m=measure: is_near(visitor.array(figure, "codes"), along_scale(expected[m])))
    visitor.screenshot(f"{page}-participation")
    visitor.click("[id$=nodes-csv]")
    table = files(visitor, "brain - Nodes.csv")[0].read_text()
    assert "Participation,Strength,PageRank,community (yours),year" in table and ",1638," in table
    visitor.click("summary", "Export with communities")
    visitor.click(f"#{page}-export")
    node = nx.read_graphml(files(visitor, "brain.graphml")[0]).nodes["1"]
    assert (node["community"], node["year"]) == ("own", 1638)
    assert node["pagerank"] == pytest.approx(expected["PageRank"][0]) and {"strength", "participation"} < set(
        node
    )


def test_find_works_twice_and_a_copied_address_has_the_selection(visitor):
    visitor.open("/explore?network=classic:les-miserables")
    visitor.type("#explore-find", "cosette")
    until(lambda: "Cosette" in visitor.view("explore-positions", "view.words.map((word) => word.text)"))
    visitor.click("#explore-clear")
    visitor.sees("#explore-inspector", "Click a node")
    visitor.find("#explore-find").send_keys(Keys.ENTER)
    visitor.sees("#explore-inspector", "Cosette")
    visitor.click("#communities [row-id='2'] .ag-cell")
    visitor.sees("#explore-inspector", "nodes selected")
    visitor.settle()
    address, chosen = visitor.driver.current_url, visitor.drawn("explore-positions", faint=False)
    visitor.driver.delete_all_cookies()
    visitor.open(address.removeprefix(visitor.url))
    assert 1 < len(chosen) < 77 and visitor.drawn("explore-positions", faint=False) == chosen


def test_nothing_about_one_network_carries_over_to_the_next(visitor, tmp_path):
    keep(visitor, tmp_path, "first")
    visitor.go("Connectome")
    visitor.settle()
    visitor.choose("#brain-only", "Community 2")
    until(lambda: len(visitor.drawn("brain-3d")) == 10 and "only=2" in visitor.driver.current_url)
    keep(visitor, tmp_path, "second", 1)
    visitor.go("Connectome")
    visitor.settle()
    assert len(visitor.drawn("brain-3d")) == 30

    visitor.go("Data")
    visitor.upload("#network-dropzone", tmp_path / "first.npz")
    visitor.sees("#import-preview", "30 nodes")
    visitor.type("#import-name", "Not this one")
    visitor.click("#import-discard")
    until(lambda: not visitor.all("#import-name"))
    visitor.upload("#network-dropzone", tmp_path / "second.npz")
    visitor.sees("#import-preview", "30 nodes")
    assert visitor.find("#import-name").get_attribute("value") == ""


def test_a_group_that_lost_a_member_is_refused_and_not_run_without_it(visitor, tmp_path):
    own = keep(visitor, tmp_path, "member").fingerprint
    visitor.open(
        f"/spark?tab=groups&first=classic:karate|sketch:AB,BC|{own}&second=sketch:AB,CD|sketch:AB,BD"
    )
    visitor.sees("#spark-group-finding", "Too few to test")
    visitor.go("Data")
    visitor.click("#library button", "Delete")
    until(lambda: alert_is_present()(visitor.driver)).accept()
    until(lambda: not visitor.all("#library input"))
    visitor.go("SPARK indices")
    visitor.sees("#spark-group-test", "deleted")


def test_quick_clicks_each_add_a_bird(visitor):
    visitor.open("/flock?tab=startle&nodes=150&birds=1")
    visitor.click("label[for=flock-several]")
    visitor.driver.execute_async_script("""
        const click = (point) => dash_clientside.set_props('flock-startle-picked', {data: {point}});
        click(4); setTimeout(() => { click(8); arguments[0]() }, 60)""")
    visitor.sees("#flock-startle-finding", "Your 3 birds")
