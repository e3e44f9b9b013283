import pandas as pd

from analysis import find_communities, read_network
from benchmarks.communities import agreement_table, modularity_table
from tests.references import FIXTURES


def test_the_default_communities_match_known_groups(real_data):
    scores = agreement_table(real_data)["Default"]
    trial = pd.read_csv(FIXTURES / "labelled_scores.csv", index_col="network")["aligned_trial"]
    assert list(scores.index) == list(trial.index)
    assert scores.mean() >= 0.59 and (scores >= trial - 0.05).all()


def test_their_modularity_is_near_leidens(real_data):
    assert (modularity_table(real_data)["Ratio"] >= 0.9).all()


def test_the_leaders_are_the_known_ones(real_data):
    def leaders(*names, **options):
        network = read_network([real_data / "networks" / name for name in names], **options)
        return find_communities(network).leader_labels

    assert leaders("karate.mtx")[:2] == ["1", "34"]
    assert leaders("LesMiserables.gexf", direction="undirected")[0] == "Valjean"
    assert "George Fox" in leaders("quaker-edges.csv", "quaker-nodes.csv", direction="undirected")
