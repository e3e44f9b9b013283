import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from analysis import Network, UserError, generate, spectral_kmeans


def test_planted_groups_come_back_largest_first():
    graph = nx.random_partition_graph([20, 40, 30], 0.6, 0.02, seed=0, directed=True)
    assert spectral_kmeans(nx.to_numpy_array(graph, range(90)), 3).tolist() == [3] * 20 + [1] * 40 + [2] * 30


def test_matches_the_algorithm_on_dense_matrices():
    network = generate("knnr", nodes=400)
    links = (network.adjacency + network.adjacency.T).toarray()
    vectors = np.linalg.eigh(links / np.sqrt(np.outer(links.sum(1), links.sum(1))))[1][:, -5:]
    expected = KMeans(5, n_init=10, random_state=0).fit_predict(
        vectors / np.linalg.norm(vectors, axis=1)[:, None]
    )
    assert adjusted_rand_score(spectral_kmeans(network, 5), expected) > 0.99


def test_components_and_isolated_nodes():
    network = Network.from_edges([0, 1, 3], [1, 2, 4], nodes=6)
    assert spectral_kmeans(network, 3).tolist() == [1, 1, 1, 2, 2, 3]
    assert sorted(spectral_kmeans(network, 6)) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(UserError, match="from 1 to 6"):
        spectral_kmeans(network, 7)


def test_as_many_clusters_as_a_large_random_network_has_communities():
    assert spectral_kmeans(generate("random", nodes=400), 150).max() == 150
