import numpy as np
import pytest

from analysis import compare_with_categories, find_communities, generate, read_network
from analysis.generators.examples import build, recipe
from tests.browser.driving import until


def colours(visitor, figure="explore-positions"):
    return visitor.array(figure, "codes").tolist()


@pytest.mark.parametrize("name", ["fmri/funcMatrix_ctx_schaefer_100.csv", "networks/PowerGrid.gml"])
def test_an_upload_has_coloured_communities_with_no_setting_changed(visitor, real_data, name):
    expected = find_communities(read_network(real_data / name))
    visitor.open("/networks")
    visitor.upload("#network-dropzone", real_data / name)
    visitor.click("#import-accept")
    visitor.sees("#explore-finding", f"{expected.count} communities")
    visitor.sees("#explore-finding", f" {expected.leader_labels[0]} leads")
    visitor.sees("#explore-summary", "Eigenscope's extension")
    visitor.settle()
    assert 4 <= expected.count <= 60
    for figure in ("explore-space", "explore-positions"):
        drawn = np.array(colours(visitor, figure))
        assert len(set(zip(drawn, expected.community, strict=True))) == expected.count
        assert np.unique(drawn[expected.community <= 9]).size == min(expected.count, 9)
    visitor.screenshot(f"upload-{name[:4]}")


def test_the_number_of_communities_moves_without_a_new_computation(visitor):
    result = find_communities(generate("flock", nodes=3_000))
    visitor.open(f"/explore?network={recipe('flock', nodes=3_000)}")
    visitor.sees("#explore-finding", f"{result.count} communities")
    visitor.settle()
    strip = visitor.plot("explore-strip", "plot.layout.meta.title")
    for count in (12, 5):
        visitor.type("#explore-level-communities", count)
        visitor.sees("#explore-finding", f"{count} communities")
        visitor.settle()
        visitor.screenshot(f"flock-{count}")
    assert colours(visitor) == result.with_count(5).community.tolist()
    assert visitor.plot("explore-strip", "plot.layout.meta.title") == strip
    assert "communities=5" in visitor.driver.current_url

    visitor.type("#explore-level-communities", 9_000)
    visitor.sees("#explore-summary", f"The finest level has {result.count} communities")
    visitor.type("#explore-level-communities", 0)
    visitor.sees("#explore-survey", "must be at least 1")
    visitor.choose("#explore-network", "Karate")
    visitor.sees("#explore-finding", "4 communities")


def test_categories_methods_and_a_link_that_names_louvain(visitor):
    network = build("classic:karate")
    visitor.open("/explore?network=classic:karate&compare=True&rival=louvain")
    visitor.screenshot("karate")
    visitor.sees("#explore-flows", "Leiden")
    visitor.draw_all()
    visitor.sees("#methods", "ARI Aligned")
    visitor.choose("#explore-category", "club")
    visitor.run("arguments[0].scrollIntoView({block: 'center'})", visitor.find("#category-overlaps"))
    for count in (4, 2):
        visitor.type("#explore-level-communities", count)
        community = find_communities(network, communities=count).community
        expected = compare_with_categories(community, network.attributes["club"])
        visitor.sees("#explore-category-scores", expected.summary())
        until(lambda count=count: len(visitor.all("#category-overlaps .ag-row")) == count)
    assert visitor.text("#category-overlaps [row-id='1']").split() == [
        "1",
        *map(str, expected.overlaps.loc[1]),
    ]
    visitor.run(
        "document.querySelector('#category-overlaps').scrollIntoView({block: 'start'}); scrollBy(0, -100)"
    )
    visitor.screenshot("karate-categories")
    visitor.choose("#explore-method", "Leiden")
    visitor.sees("#explore-summary", "Method: Leiden")
    visitor.sees("#explore-strip", "don't depend on the eigenvectors")


def test_nobody_is_named_or_marked_where_influence_is_equal(visitor):
    visitor.open("/explore?network=classic:karate&matrix=laplacian")
    visitor.sees("#explore-finding", "nobody leads")
    visitor.sees("#communities", "Furthest out")
    assert "Most influential" not in visitor.text("#communities")
    assert colours(visitor) and not visitor.view("explore-positions", "view.scene.leaders")
    visitor.screenshot("karate-laplacian")


def test_other_pages_leave_the_automatic_settings_alone(visitor):
    visitor.open("/explore?network=classic:karate")
    for page in ("Flocks", "Consensus", "Connectome", "Communities"):
        visitor.go(page)
        visitor.settle()
    visitor.sees("#explore-eigenvectors-label", "automatic")
    visitor.sees("#explore-summary", "Method: aligned")
