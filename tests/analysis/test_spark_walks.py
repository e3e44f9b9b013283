import networkx as nx
import numpy as np
import pytest
from scipy import optimize, sparse

from analysis.core.errors import UserError
from analysis.core.network import Network, as_network
from analysis.generators.catalogue import generate
from analysis.spark import matrices
from analysis.spark.matrices import MATRICES, laplacian_spectrum
from analysis.spark.profiles import SparkParameters
from analysis.spark.walks import release_walker, study_walk, write_matrix
from tests.oracles import dense_walk

DIGRAPH = Network.from_matrix(sparse.random_array((30, 30), density=0.1, rng=3))


def defined(kind):
    """Each matrix, straight from its formula."""
    adjacency, walk, one = DIGRAPH.adjacency.toarray(), dense_walk(DIGRAPH.adjacency, 0.95), np.eye(30)
    stationary, strength = np.linalg.matrix_power(walk, 2000)[0], adjacency.sum(axis=1)
    flow = np.diag(stationary) @ (one - walk)
    diplacian = np.diag(stationary**0.5) @ (one - walk) @ np.diag(stationary**-0.5)
    scale, laplacian = np.linalg.pinv(np.diag(strength**0.5)), np.diag(strength) - adjacency
    return {
        "symmetric": (diplacian + diplacian.T) / 2,
        "skew": (diplacian - diplacian.T) / 2,
        "diplacian": diplacian,
        "chung": (flow + flow.T) / 2,
        "combinatorial": laplacian,
        "normalized": scale @ laplacian @ scale,
        "transition": walk,
    }[kind]


@pytest.mark.parametrize("kind", MATRICES)
def test_matrices_and_spectra_match_their_definitions(kind):
    found, expected = laplacian_spectrum(DIGRAPH, kind), defined(kind)
    np.testing.assert_allclose(found.matrix.toarray(), expected, atol=1e-11)
    means = expected.reshape(10, 3, 10, 3).mean(axis=(1, 3))
    np.testing.assert_allclose(found.matrix.cell_means(np.arange(30) // 3), means, atol=1e-11)
    # A dense solver scatters the repeated eigenvalues of the walk, so the match is loose.
    gaps = np.abs(found.eigenvalues[:, None] - np.linalg.eigvals(expected))
    assert gaps[optimize.linear_sum_assignment(gaps)].max() < 1e-3
    assert np.median(gaps.min(axis=1)) < 1e-10


def test_defective_eigenvalues_stay_exact():
    chain = nx.DiGraph([*nx.path_graph(50).edges, (49, 50), (50, 49)])
    values = laplacian_spectrum(chain, "transition").eigenvalues
    np.testing.assert_allclose(values, [-0.95, *[0] * 49, 1], atol=1e-12)


def test_large_networks_give_their_lowest_eigenvalues_and_a_split_download(monkeypatch, tmp_path):
    network = generate("knnr", nodes=300, k=5)
    whole = {kind: laplacian_spectrum(network, kind) for kind in ("combinatorial", "symmetric")}
    monkeypatch.setattr(matrices, "LARGEST_WHOLE", 100)
    for kind, count in (("combinatorial", 10), ("symmetric", 2)):
        lowest = laplacian_spectrum(network, kind)
        np.testing.assert_allclose(lowest.eigenvalues[:count], whole[kind].eigenvalues[:count], atol=1e-8)
    write_matrix(path := tmp_path / "matrix.npz", lowest)
    with np.load(path) as parts:
        saved = sparse.load_npz(path) + parts["left"] @ parts["right"].T
    np.testing.assert_allclose(saved, whole["symmetric"].matrix.toarray(), atol=1e-12)


def test_walker_follows_the_powers_of_the_matrix():
    study = study_walk(as_network(nx.barbell_graph(6, 2)), SparkParameters(alpha=0.99))
    spread, walk = release_walker(study, "3"), dense_walk(study.network.adjacency, 0.99)
    expected = np.array([np.linalg.matrix_power(walk, step)[3] for step in spread.steps])
    np.testing.assert_allclose(spread.frames, expected, atol=1e-7)
    np.testing.assert_allclose(
        spread.distance[spread.steps], np.abs(expected - study.stationary).sum(axis=1) / 2
    )
    assert spread.steps[-1] == spread.distance.size - 1 > 100
    assert spread.distance[-1] / spread.distance[-2] == pytest.approx(1 - 1 / study.relaxation_time)
    assert spread.distance[spread.mixing_time] <= 0.25 < spread.distance[spread.mixing_time - 1]
    with pytest.raises(UserError, match="No node is called “x”"):
        release_walker(study, "x")
