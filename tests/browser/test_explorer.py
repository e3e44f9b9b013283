import numpy as np

from analysis import cdi, generate
from analysis.generators.examples import DEFAULT_EXAMPLE, build, recipe
from tests.browser.driving import along_scale, as_unit, is_near, lasso_in_3d, until

FIRST_COMMUNITY = "#communities [row-id='1']"


def selected(visitor, figure):
    return visitor.drawn(figure, faint=False)


def sees_the_radar(visitor, name):
    visitor.go("SPARK indices")
    until(lambda: visitor.trace("spark-radar", name, "x"))
    until(lambda: len(visitor.trace("spark-radar", "Random counterparts", "x")) > 3)


def test_worm_from_upload_to_radar(visitor, real_data):
    visitor.open("/networks")
    visitor.screenshot("networks")
    visitor.upload("#network-dropzone", real_data / "celegans/herm_full_edgelist.csv")
    visitor.sees("#import-preview", "448 nodes, 6,579 edges")
    visitor.screenshot("import")
    assert not visitor.find("#import-accept").is_enabled()
    visitor.choose(".option-meaning input", "drives")
    visitor.sees("#import-preview em", " drives ")
    visitor.click("#import-accept")

    visitor.sees("#explore-summary", "Method: aligned")
    visitor.sees("#explore-finding", "hyp leads the most influential one. PVPR is close behind.")
    visitor.choose("#explore-method", "CDI")
    visitor.sees(FIRST_COMMUNITY, "AINL")
    visitor.sees("#explore-summary", "448 nodes")
    visitor.settle()
    assert selected(visitor, "explore-space") == selected(visitor, "explore-positions") == list(range(448))
    visitor.screenshot("worm")

    visitor.drag("explore-positions", (0.1, 0.1), (0.5, 0.1), (0.5, 0.9), (0.1, 0.9), lasso=True)
    visitor.sees("#explore-inspector", "nodes selected")
    visitor.settle()
    chosen = selected(visitor, "explore-positions")
    assert 0 < len(chosen) < 448 and selected(visitor, "explore-space") == chosen
    rows = until(lambda: {int(row.get_attribute("row-id")) for row in visitor.all("#nodes .ag-row")})
    assert rows <= set(chosen) and visitor.find("#communities .marked")
    visitor.set_theme("dark")
    visitor.screenshot("worm-lasso-dark")
    sees_the_radar(visitor, "herm_full_edgelist")
    visitor.screenshot("radar-dark")


def test_flock_from_generator_to_radar(visitor):
    flock = generate("flock", seed=4)
    expected = cdi(flock)
    visitor.open("/networks")
    visitor.type("#generate-flock-seed", 4)
    visitor.find("#generate-flock-k").click()
    visitor.click("#generate")
    visitor.sees(
        "#explore-finding", f"{expected.count} communities, and node {expected.leader_labels[0]} leads"
    )
    visitor.settle()
    assert is_near(visitor.array("explore-positions", "points"), as_unit(flock.positions), 1e-6)
    visitor.screenshot("flock")

    visitor.click_node("explore-positions", bird := int(np.argmin(flock.positions @ [-1, 1, -1])))
    path = until(lambda: visitor.view("explore-space", "view.marks.path"))
    assert (
        path == visitor.view("explore-positions", "view.marks.path") == expected.path_to_leader(flock, bird)
    )
    visitor.screenshot("flock-path")

    visitor.click(f"{FIRST_COMMUNITY} .ag-cell")
    until(lambda: selected(visitor, "explore-positions") == np.flatnonzero(expected.community == 1).tolist())
    visitor.screenshot("flock-tables")
    sees_the_radar(visitor, flock.name)
    visitor.screenshot("radar")


def test_strip_colours_sorting_and_downloads(visitor):
    network = build(DEFAULT_EXAMPLE)
    visitor.open("/explore")
    visitor.screenshot("explore")
    titles = visitor.plot("explore-strip", "plot.layout.annotations.map(note => note.text)")
    assert titles == [f"y = {y} gives {cdi(network, y).count}" for y in range(1, 7)]
    visitor.drag("explore-strip", (0.75, 0.55))
    until(lambda: "eigenvectors=5" in visitor.driver.current_url)

    expected = cdi(network, 5)
    visitor.choose("#explore-colour", "Influence")
    until(lambda: is_near(visitor.array("explore-space", "codes"), along_scale(expected.influence)))
    visitor.click("#nodes .ag-header-cell", "Distance")
    visitor.sees("#nodes [row-index='0']", network.labels[expected.distance.argmin()])

    for selector in (
        "#nodes-csv",
        "[data-chart=explore-strip][data-format=png]",
        "[data-view=explore-space][data-format=svg]",
    ):
        visitor.click(selector)
    folder = visitor.browser.downloads
    until(lambda: {path.suffix for path in folder.iterdir()} == {".csv", ".png", ".svg"})
    rows = (folder / "Nearest neighbours - Nodes - eigenvectors 5.csv").read_text().splitlines()
    assert len(rows) == 401 and rows[1].split(",")[0] == network.labels[expected.distance.argmin()]
    assert next(folder.glob("*.png")).read_bytes().startswith(b"\x89PNG")
    drawing = (
        folder / "Nearest neighbours - Eigenvector space - eigenvectors 5 - colour Influence.svg"
    ).read_text()
    assert ">Influence</text>" in drawing and "<image" not in drawing


def test_one_community_offers_settings_that_split_it(visitor):
    visitor.open("/explore?network=classic:les-miserables&method=cdi&eigenvectors=1&matrix=laplacian")
    visitor.sees("#explore-summary", "There is one community")
    visitor.click("#explore-split-offers a", "Laplacian, y = ")
    visitor.sees("#explore-finding strong", "communities")


def test_bad_input_names_its_cause_and_loses_nothing(visitor, tmp_path):
    (tmp_path / "bad.csv").write_text("0,Inf,1\n1,0,1\n1,1,0\n")
    visitor.open("/networks")
    visitor.click("#generate")
    visitor.sees("#explore-summary", "1,200 nodes")
    visitor.go("Data")
    visitor.type("#generate-flock-k", 5000)
    visitor.find("#generate-flock-nodes").click()
    visitor.click("#generate")
    visitor.sees("#generating", "k must be from 1 to 1,199, not 5,000")
    visitor.upload("#network-dropzone", tmp_path / "bad.csv")
    visitor.sees("#import-preview", "(row 1, column 2 of the matrix) is infinite")
    visitor.click("#import-discard")
    visitor.screenshot("refusal")
    visitor.sees("#library", "1,200 nodes")


def test_a_large_flock_runs_while_the_page_stays_usable(visitor):
    visitor.driver.get(f"{visitor.url}/explore?network={recipe('flock', nodes=100_000)}")
    visitor.click("#explore-survey-cancel")
    visitor.sees("#explore-survey", "Cancelled")
    visitor.click("#explore-survey-retry")
    visitor.find("#explore-survey.running")
    visitor.go("Data")
    visitor.sees("#examples", "Starling flock")
    visitor.go("Communities")
    visitor.sees("#explore-summary", "100,000 nodes")
    visitor.settle()
    assert len(visitor.drawn("explore-positions")) == 100_000
    visitor.sees("#explore-positions", "20,000 of 700,000 edges")
    sent = (
        "performance.getEntriesByType('resource').filter(e => e.name.includes('/scenes/explore-positions'))"
    )
    assert (
        12 * 100_000
        < visitor.run(f"return {sent}.reduce((sum, e) => sum + e.decodedBodySize, 0)")
        < 20 * 100_000
    )
    visitor.screenshot("large-flock")
    lassoed = lasso_in_3d(visitor, "explore-positions", generate("flock", nodes=100_000).positions)
    visitor.sees("#explore-inspector", f"{lassoed.size:,} nodes selected")
