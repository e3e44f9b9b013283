"""The tests for missed eigenvalues, on matrices whose eigenvalues are planted."""

import numpy as np
import pytest
from scipy import linalg

from analysis import Network
from analysis.spectra.block import Block
from analysis.spectra.completeness import OutsideCircle, Rectangle, direction_below, missed_in
from analysis.spectra.laplacians import laplacian
from analysis.spectra.structure import Blocks
from tests import hard_networks

SIZE = 200
NOTHING = np.empty((SIZE, 0))


def with_pair(value, others):
    """A matrix that is not normal, with the eigenvalues `value`, its conjugate and `others`."""
    rng = np.random.default_rng(0)
    pair = [[value.real, value.imag], [-value.imag, value.real]]
    triangular = linalg.block_diag(pair, np.diag(others)) + 0.002 * np.triu(rng.normal(size=(SIZE, SIZE)), 2)
    rotation = linalg.qr(rng.normal(size=(SIZE, SIZE)))[0]
    return rotation @ triangular @ rotation.T


@pytest.mark.parametrize("height", [0.01, 0.5, 2.9])
@pytest.mark.parametrize("real", [0.0999, 0.1001])
def test_a_pair_just_inside_a_tall_rectangle_is_found_and_one_just_outside_is_not(real, height):
    matrix = with_pair(real + 1j * height, np.linspace(0.2, 10, SIZE - 2))
    inverse = linalg.inv(matrix + 0.3 * np.eye(SIZE))
    region = Rectangle(0, 0.1, 3, lambda z: 1 / (z + 0.3), lambda mu: 1 / mu - 0.3)
    vectors = missed_in(region, inverse.__matmul__, NOTHING, steps=150)
    if real > 0.1:
        assert vectors is None
    else:
        values = np.einsum("ij,ij->j", vectors.conj(), matrix @ vectors)
        assert np.abs(values - (real - 1j * height)).min() < 1e-10


@pytest.mark.parametrize("modulus", [0.999, 1.001])
def test_restarts_neither_lose_nor_invent_an_eigenvalue(modulus):
    matrix = with_pair(modulus * np.exp(2j), np.linspace(-0.9, 0.9, SIZE - 2))
    missed = missed_in(OutsideCircle(1), matrix.__matmul__, NOTHING, steps=12, runs=200)
    assert (missed is None) == (modulus < 1)


@pytest.mark.parametrize("precondition", [None, lambda x: x / np.arange(1, SIZE + 1)])
def test_a_second_copy_just_below_the_line_is_noticed(precondition):
    values = np.append(1, np.linspace(1, SIZE, SIZE - 1))
    one_copy, both = np.eye(SIZE)[:, :1], np.eye(SIZE)[:, :2]
    lower = direction_below(1 + 1e-6, values.__mul__, one_copy, precondition, 1000)
    assert lower @ (values * lower) <= (1 + 1e-6) * (lower @ lower) and abs(lower[0]) < 1e-12
    assert direction_below(1 + 1e-6, values.__mul__, both, precondition, 1000) is None


@pytest.mark.parametrize(
    "adjacency",
    [hard_networks.mill(300), hard_networks.flock_with_ring(100), hard_networks.directed_hubs(300, 0, True)],
)
def test_no_eigenvalue_is_above_the_height(adjacency):
    adjacency = Network.from_matrix(adjacency).adjacency
    blocks = Blocks.of(adjacency)
    block = Block(blocks.diagonal_block(laplacian(adjacency).T.tocsr(), blocks.sizes.argmax()), False)
    values = np.sort(linalg.eigvals(block.matrix.toarray()))
    for count in (3, 10, 40):
        assert np.abs(values[:count].imag).max() <= block.height(values[0].real, values[count - 1].real)
