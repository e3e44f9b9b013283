from analysis import CommunityParameters, compare_with_original, remove_nodes
from analysis.generators.examples import build


def test_the_club_without_its_leaders(visitor):
    club = build("classic:karate")
    visitor.open("/explore?network=classic:karate&method=leiden&selected=1.34")
    assert not visitor.find("#explore-changes").is_displayed()
    visitor.click("summary", "What if")
    visitor.sees("#explore-derive-selected", "Removes 2 nodes: 1, 34.")
    visitor.click("#explore-derive")

    expected = compare_with_original(remove_nodes(club, [1, 34]), club, CommunityParameters("leiden"))
    for sentence in (expected.leadership, *expected.facts):
        visitor.sees("#explore-changes-words", sentence)
    visitor.sees("#explore-changes-table", "Leader, removed")
    assert visitor.find("#explore-network").get_attribute("value") == "Karate club, without 1, 34"
    visitor.click("#explore-changes a", "Karate club")
    visitor.sees("#explore-summary", "34 nodes")
    assert not visitor.find("#explore-changes").is_displayed()
