from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd
from selenium.webdriver import Keys

from analysis import Network, find_communities, spark_indices
from analysis.generators.examples import build, recipe
from analysis.spark.definitions import INDICES, PRESETS
from analysis.workspace.store import Workspace
from tests.browser.driving import Visitor, along_scale, is_near, until
from tests.oracles import dense_walk

KARATE = "classic:karate"


def tab(visitor, title):
    visitor.click("[role=tab]", title)
    visitor.settle()


def hovers(visitor, name):
    return " ".join(visitor.trace("spark-radar", name, "hovertext"))


def test_karate_club_through_every_tab(visitor, tmp_path):
    network = build(KARATE)
    officer = network.attributes["club"] == "Officer"
    visitor.open(f"/spark?network={KARATE}&nulls=19")
    fiedler = spark_indices(network)
    until(lambda: f"Normalised cut: {fiedler['normalized_cut']:.5g}" in hovers(visitor, "Karate club"))
    assert hovers(visitor, "Random counterparts") and hovers(visitor, "Degree-preserving")
    visitor.sees("#indices .marked", "Algebraic connectivity")
    visitor.screenshot("spark-radar")

    visitor.choose("#spark-partition", "Attribute: club")
    visitor.choose("#spark-side", "Officer")
    visitor.click("#spark-fig-9")
    given = spark_indices(network, officer)
    until(
        lambda: all(
            f"{INDICES[k].title}: {given[k]:.5g}" in hovers(visitor, "Karate club") for k in PRESETS["fig-9"]
        )
    )

    tab(visitor, "Minimum cut")
    differing = min((fiedler.in_a != officer).sum(), (fiedler.in_a == officer).sum())
    visitor.sees("#spark-cut-finding", f"Cosine similarity {1 - 2 * differing / 34:.3f}")
    assert len(visitor.all("#sides .marked")) == differing
    visitor.screenshot("spark-cut")

    visitor.choose("#spark-partition", "Hemispheres")
    visitor.sees("#spark-cut", "The hemispheres can't be told")
    (tmp_path / "sides.csv").write_text(
        "node;group\n" + "".join(f"{n};{'xy'[n >= 10]}\n" for n in range(1, 31))
    )
    visitor.choose("#spark-partition", "From a file")
    visitor.upload("#spark-partition-file-dropzone", tmp_path / "sides.csv")
    visitor.keep()
    visitor.sees("#spark-cut-summary", "Left out 4 nodes")
    visitor.choose("#spark-partition", "A community")
    until(
        lambda: (
            len(visitor.trace("spark-fiedler", "Side A", "x"))
            == (find_communities(network).community == 1).sum()
        )
    )

    visitor.set_theme("dark")
    tab(visitor, "Thresholds")
    until(lambda: len(visitor.trace("spark-sweep-curves", "Karate club", "x")) == 6)
    visitor.screenshot("spark-thresholds-dark")

    tab(visitor, "Random walk")
    visitor.click_node("spark-stationary", 16)
    visitor.sees("#spark-walk-summary", "From node 17,")
    third = along_scale(np.r_[0, np.linalg.matrix_power(dense_walk(network.adjacency, 0.95), 3)[16]])[1:]
    until(lambda: is_near(visitor.array("spark-walker", "codes"), third))
    visitor.sees("#spark-walker output", "After 3 steps")
    visitor.screenshot("spark-walk-dark")
    visitor.click("#spark-walker button", "Play")
    visitor.sees("#spark-walker output", "After 5 steps")
    visitor.click("#spark-walker button", "Pause")
    step = int(visitor.text("#spark-walker output").split()[1])
    assert step >= 5 and not is_near(visitor.array("spark-walker", "codes"), third)

    tab(visitor, "Laplacians")
    visitor.choose("#spark-laplacian", "Combinatorial")
    graph = nx.karate_club_graph()
    until(
        lambda: np.allclose(
            visitor.trace("spark-eigenvalues", "Eigenvalues", "y") or 0, nx.laplacian_spectrum(graph)
        )
    )
    visitor.click("#spark-matrix-save")
    saved = visitor.browser.downloads / "Karate club - matrix - kind combinatorial.csv"
    until(saved.exists)
    np.testing.assert_allclose(pd.read_csv(saved, index_col=0), nx.laplacian_matrix(graph).toarray())
    visitor.screenshot("spark-laplacians-dark")


def test_groups_other_networks_and_the_lasso(visitor):
    clusters = quote(recipe("two-cluster"))
    visitor.open(f"/explore?network={clusters}")
    visitor.drag("explore-positions", (0.05, 0.05), (0.5, 0.05), (0.5, 0.95), (0.05, 0.95), lasso=True)
    visitor.sees("#explore-inspector", "nodes selected")
    count = int(visitor.text("#explore-inspector").split()[0])
    visitor.open(f"/spark?network={clusters}&partition=selection&nulls=5&null_models=random")
    visitor.sees("#spark-notes", f"have {count} and {50 - count} nodes")
    visitor.sees("#spark-notes", "Too few to test: with 5 null networks")

    visitor.choose("#spark-partition", "Fiedler")
    visitor.choose("#spark-others", "Karate club")
    visitor.find("#spark-others").send_keys(Keys.ESCAPE)
    until(lambda: hovers(visitor, "Karate club") and hovers(visitor, "Two clusters"))
    visitor.screenshot("spark-two-networks")

    tab(visitor, "Groups")
    visitor.sees("#spark-group-finding", "9,999 permutations")
    visitor.sees("#group-test .marked", "Normalised association")
    visitor.click(".mantine-Switch-root", "Paired")
    visitor.sees("#spark-group-finding", "all 256 labellings")
    visitor.screenshot("spark-groups")


def test_groups_of_scalp_networks_by_name(dash_br, start_server):
    server, rng = start_server(), np.random.default_rng(0)
    left = np.array([True, False, True, False])
    for session, strength in (("before", 0), ("after", 2)):
        for subject in (10, 9, 8):
            matrix = rng.random((4, 4)) + strength * (left[:, None] == left)
            scalp = Network.from_matrix(matrix, labels=["C3", "C4", "P3", "P4"], name=f"s{subject} {session}")
            Workspace(server.workspace).add(scalp)
    visitor = Visitor(dash_br, server.url)
    visitor.open("/spark?tab=groups&paired=true")
    visitor.type("#spark-first-search", "after")
    visitor.type("#spark-second-search", "BEFORE")
    visitor.choose("#spark-partition", "Hemispheres")
    until(lambda: "partition=hemispheres" in visitor.driver.current_url)
    visitor.driver.refresh()
    visitor.sees("#spark-group-finding", "p can't fall below 0.25")
    assert visitor.find("#spark-partition").get_attribute("value") == "Hemispheres"
    names = until(lambda: visitor.trace("spark-group-points", "Group 1", "text"))
    assert names == ["s8 after", "s9 after", "s10 after"]
    assert min(visitor.trace("spark-group-points", "Group 1", "y")) > 1.3


def test_the_papers_studies(visitor, real_data):
    visitor.open("/studies?networks=5&densities=0.3")
    cosines = until(lambda: visitor.trace("studies-recovery", "Density 0.3", "y"))
    assert cosines[0] < 0.3 and cosines[-1] == 1
    visitor.screenshot("studies-fig-4")
    tab(visitor, "Example 1")
    until(
        lambda: "association: 1.5 " in "".join(visitor.trace("studies-populations", "ρ = 0.75", "hovertext"))
    )
    visitor.screenshot("studies-example-1")
    tab(visitor, "Example 2")
    until(lambda: len(visitor.all("#anova .ag-row.marked")) == 4)
    visitor.screenshot("studies-example-2")
    tab(visitor, "Example 3")
    visitor.sees("#studies-summary", "not the paper's table")
    visitor.screenshot("studies-example-3")
    visitor.set_theme("dark")
    visitor.upload("#studies-table-dropzone", real_data / "tables/breast-cancer-wisconsin.data")
    visitor.keep()
    visitor.sees("#studies-example-3-finding", "96.93% of 683 rows")
    visitor.sees("#studies-summary", "9 features")
    visitor.sees("#scores", "0.9205")
    visitor.screenshot("studies-example-3-dark")
    visitor.choose("#studies-ignore", "7")
    visitor.sees("#studies-example-3-finding", "of 699 rows")
    visitor.sees("#studies-summary", "8 features")


def test_own_values_come_before_the_nulls_and_outlast_a_cancel(visitor):
    visitor.open("/spark?network=classic:karate&nulls=9")
    visitor.choose("#spark-network", "Nearest neighbours")
    visitor.settle()
    visitor.type("#spark-nulls", 10_000)
    visitor.sees("#spark-notes", "The null networks have not been computed")
    visitor.sees("#spark-comparison", "Random counterparts")
    visitor.screenshot("spark-early", settle=False)
    visitor.click("#spark-comparison-cancel")
    visitor.find("#spark-scores-frame.stale")
    assert visitor.all("#spark-radar-frame.current") and visitor.plot("spark-radar", "plot.data.length")
    assert "Null mean" not in visitor.text("#indices")
    visitor.click("#report")
    report = until(lambda: next(visitor.browser.downloads.glob("*.html"), None)).read_text("utf-8")
    assert "have not been computed" in report and "Algebraic connectivity" in report
    visitor.type("#spark-nulls", 3)
    visitor.sees("#indices", "Null mean")
    assert "not been computed" not in visitor.text("#spark-notes")
