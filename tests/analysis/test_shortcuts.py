"""The quick ways give what the plain ways give."""

import threading

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph
from threadpoolctl import threadpool_info, threadpool_limits

from analysis import Network, find_communities, generate, spark_indices, write_network
from analysis.core.progress import listening, taking_offers
from analysis.core.threads import on_threads, one_blas_thread
from analysis.generators.examples import build
from analysis.generators.null_models import rewired_matrices
from analysis.spark.indices import GAP_INDICES, IndexParameters
from analysis.spark.null_studies import profile_networks
from analysis.spark.nulls import null_row
from analysis.spark.profiles import Sides, SparkParameters
from analysis.spectra.axes import eigenvector_axes
from tests import hard_networks
from tests.commands import command
from tests.nulls import degree_preserving


@pytest.mark.parametrize("density", [0.04, 0.1, 0.3, 1])
def test_a_small_null_has_the_same_indices_as_an_array_and_as_a_sparse_matrix(density):
    rng = np.random.default_rng(0)
    for trial in range(24):
        size = rng.integers(2, 30)
        matrix = rng.random((size, size)) * (rng.random((size, size)) < density) * (1 - np.eye(size))
        matrix = (matrix, matrix + matrix.T, np.triu(matrix))[trial % 3]
        parameters = IndexParameters(binary=bool(trial % 2))
        rows = [null_row(one, parameters, None) for one in (matrix, sparse.csr_array(matrix))]
        np.testing.assert_allclose(*rows, rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("reference", ["knnr", "classic:karate"])
def test_a_rewired_null_does_not_depend_on_its_batch(reference):
    network = build(reference)
    together = rewired_matrices(network, [np.random.default_rng(seed) for seed in range(5)])
    for seed, matrix in enumerate(together):
        assert not (degree_preserving(network, seed).adjacency != sparse.csr_array(matrix)).nnz


@pytest.mark.parametrize("family", [hard_networks.hubs, hard_networks.directed_hubs])
def test_the_fiedler_vector_by_a_polynomial_is_the_dense_one(family):
    quick, dense = (spark_indices(family(600), solver=solver, gap=False) for solver in ("sparse", "dense"))
    np.testing.assert_allclose(quick.fiedler, dense.fiedler, atol=1e-10)


def test_trying_the_numbers_of_eigenvectors_on_threads_changes_nothing(monkeypatch):
    network = Network.from_matrix(hard_networks.hubs(600))
    plain = find_communities(network)
    monkeypatch.setattr("analysis.communities.aligned.FEWEST_TIES_FOR_THREADS", 0)
    assert np.array_equal(find_communities(network).community, plain.community)


def test_early_indices_are_the_final_ones_without_the_gap_and_the_nulls(monkeypatch):
    monkeypatch.setattr("analysis.spark.null_studies.SLOW_FROM_NODES", 0)
    monkeypatch.setattr("analysis.spectra.products.SMALLEST_REPORTED", 0)
    network, events = generate("random", nodes=300), []
    with taking_offers(profile_networks, events.extend), listening(lambda words, _: events.append(words)):
        [whole] = profile_networks([network], Sides(), SparkParameters(), ["random"], 2)
    first, second = (event for event in events if not isinstance(event, str))
    assert first.observed.values == whole.observed.values | dict.fromkeys(GAP_INDICES)
    assert second.observed.values == whole.observed.values and whole.nulls and not second.nulls
    assert "spectral gap" in events[events.index(first) + 1]
    assert [sum("not been computed" in note for note in one.notes) for one in (first, second, whole)] == [
        2,
        1,
        0,
    ]


def test_the_command_shows_the_quick_indices_before_the_gap(monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    [file] = write_network(generate("random"), tmp_path / "random.npz")
    whole = command("indices", file).out.splitlines()
    monkeypatch.setattr("components.cli.indices.SLOW_FROM_NODES", 0)
    monkeypatch.setattr("analysis.spark.indices._gap", interrupt)
    stopped = command("indices", file)
    assert stopped.status == 130
    assert stopped.err.splitlines()[1:-1] == [line for line in whole if not line.startswith(GAP_INDICES)]


def test_threads_nest_keep_their_order_and_pass_errors_on():
    table = on_threads(lambda row: on_threads(lambda column: row * column, range(5)), range(7))
    assert table == np.outer(range(7), range(5)).tolist()
    with pytest.raises(ZeroDivisionError):
        on_threads(lambda number: 1 / number, [3, 2, 1, 0])


def test_blas_gets_its_threads_back_when_two_solvers_overlap():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2):
        before = counts()
        first.__enter__()
        other = threading.Thread(target=second.__enter__)
        other.start()
        other.join()
        first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == before


@pytest.mark.parametrize("matrix", ["laplacian", "normalized"])
def test_no_small_component_with_a_low_eigenvalue_is_passed_over(matrix):
    parts = [
        hard_networks.path(size) * weight for size, weight in ((40, 1), (25, 9), (3, 1e-3), (2, 1), (2, 5))
    ]
    adjacency = sparse.block_diag(parts, format="csr")
    expected = np.linalg.eigvalsh(csgraph.laplacian(adjacency.toarray(), normed=matrix == "normalized"))
    found = eigenvector_axes(Network.from_matrix(adjacency), matrix, 4)
    np.testing.assert_allclose(found.eigenvalues.real, expected[4:8], atol=1e-12)
