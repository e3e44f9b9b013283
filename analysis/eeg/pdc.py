"""Partial directed coherence and its asymptotic test.

Frequencies are in cycles a sample. Results are frequency × source × target, like an adjacency matrix.
"""

import numpy as np
from numpy.typing import ArrayLike

from analysis.core.arrays import Bools, Floats, Numbers
from analysis.eeg.mvar import Model


def squared_pdc(
    coefficients: Floats, frequencies: ArrayLike, measure: str = "pdc", noise: Floats | None = None
) -> Floats:
    """`measure` is "pdc", "row", or "generalised", which needs the `noise` covariance."""
    power = _power(coefficients, frequencies)
    if measure == "generalised":
        assert noise is not None
        power = power / noise.diagonal()
    return power / power.sum(axis=1 if measure == "row" else 2, keepdims=True)


def p_values(model: Model, frequencies: ArrayLike) -> Floats:
    """The chance of so large a PDC where there is no link.

    PDC's denominator divides both the statistic and its scale, so one test serves all three measures.
    """
    from scipy.special import chdtrc

    waves = _waves(model.order, frequencies)
    basis = np.stack([waves.real, waves.imag], axis=1)
    spread = np.einsum("far,jrs,fbs->fjab", basis, model.precisions, basis, optimize=True)
    # The sum of a symmetric matrix's eigenvalues is its trace, and of their squares, that of its entries'.
    total, squares = np.trace(spread, axis1=2, axis2=3)[..., None], (spread**2).sum(axis=(2, 3))[..., None]
    scale = model.noise.diagonal() * squares / total
    return np.asarray(
        chdtrc(total**2 / squares, model.samples * _power(model.coefficients, frequencies) / scale)
    )


def significant_links(model: Model, frequencies: ArrayLike, level: float) -> Bools:
    """Source × target: whether some frequency passes Benjamini and Hochberg's rule over all pairs."""
    from scipy.stats import false_discovery_control

    links = ~np.eye(len(model.noise), dtype=bool)
    chances = p_values(model, frequencies)[:, links]
    adjusted = false_discovery_control(chances.ravel()).reshape(chances.shape)
    links[links.copy()] = (adjusted <= level).any(axis=0)
    return links


def _waves(order: int, frequencies: ArrayLike) -> Numbers:
    return np.exp(-2j * np.pi * np.outer(np.asarray(frequencies), np.arange(1, order + 1)))


def _power(coefficients: Floats, frequencies: ArrayLike) -> Floats:
    """|Ā|², with the source first."""
    order, channels, _ = coefficients.shape
    response = np.eye(channels) - np.tensordot(_waves(order, frequencies), coefficients, 1)
    return np.abs(response.transpose(0, 2, 1)) ** 2
