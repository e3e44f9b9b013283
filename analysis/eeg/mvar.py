"""The multivariate autoregressive model x(t) = Σ A_r x(t − r) + ε, fitted by least squares."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import linalg

from analysis.core.arrays import Floats
from analysis.core.errors import UserError

SEARCHED_ORDERS = 20
FEWEST_SAMPLES_A_COEFFICIENT = 5
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Model:
    """``coefficients[r - 1, i, j]`` is the effect on channel i of channel j, r samples earlier.

    `noise` is the covariance of ε. ``precisions[j]`` is channel j's lag × lag block of the inverse covariance
    of the lagged data, from `samples` fitted samples.
    """

    coefficients: Floats
    noise: Floats
    precisions: Floats
    samples: int

    @property
    def order(self) -> int:
        return len(self.coefficients)


def highest_order(epochs: int, length: int, channels: int) -> int:
    """The most lags that leave each channel's equation enough samples, and each epoch half of its own."""
    return min(length // 2, epochs * length // (FEWEST_SAMPLES_A_COEFFICIENT * channels + epochs))


def fit(epochs: Floats, order: int) -> Model:
    """From epoch × sample × channel signals with zero mean. No lag reaches across an epoch's edge."""
    channels = epochs.shape[2]
    lagged = order * channels
    factor, samples = _factor(epochs, order)
    past, cross, rest = factor[:lagged, :lagged], factor[lagged:, :lagged], factor[lagged:, lagged:]
    inverse = linalg.solve_triangular(past, np.eye(lagged), lower=True)
    coefficients = (cross @ inverse).reshape(channels, order, channels).transpose(1, 0, 2)
    columns = inverse.reshape(lagged, order, channels).transpose(2, 1, 0)
    precisions = samples * columns @ columns.transpose(0, 2, 1)
    return Model(coefficients, rest @ rest.T / (samples - lagged), precisions, samples)


def information_criteria(epochs: Floats, most: int) -> Floats:
    """Akaike's criterion, ln det Σ + 2pk²/N, for the orders p = 1 to `most`, all on the same samples."""
    channels = epochs.shape[2]
    factor, samples = _factor(epochs, most)
    # The factor's columns past the first p lags hold what those lags leave unexplained.
    left = [factor[-channels:, order * channels :] for order in range(1, most + 1)]
    sizes = np.array([np.linalg.slogdet(rest @ rest.T / samples)[1] for rest in left])
    return sizes + 2 * np.arange(1, most + 1) * channels**2 / samples


def simulate(coefficients: Floats, samples: int, rng: np.random.Generator) -> Floats:
    """Channel × sample signals from unit white noise, after the start has been forgotten."""
    order, channels, _ = coefficients.shape
    signals = rng.standard_normal((500 + samples, channels))
    weights = np.hstack(list(coefficients[::-1]))
    for time in range(order, len(signals)):
        signals[time] += weights @ signals[time - order : time].ravel()
    return signals[-samples:].T


def _factor(epochs: Floats, order: int) -> tuple[Floats, int]:
    """The Cholesky factor of ZᵀZ, where a row of Z is x(t − 1), …, x(t − order), x(t); and Z's height."""
    count, length, channels = epochs.shape
    width, samples = (order + 1) * channels, count * (length - order)
    windows = sliding_window_view(epochs, order + 1, axis=1).transpose(0, 1, 3, 2)
    lags = [*range(order - 1, -1, -1), order]
    products = np.zeros((width, width))
    for part in np.array_split(windows, min(count, 1 + samples * width // _VALUES_AT_ONCE)):
        for piece in np.array_split(part, 1 + part.size // (2 * _VALUES_AT_ONCE), axis=1):
            rows = piece[:, :, lags].reshape(-1, width)
            products += rows.T @ rows
    try:
        factor = np.linalg.cholesky(products)
        if (factor.diagonal() ** 2 > 1e-12 * products.diagonal()).all():
            return factor, samples
    except np.linalg.LinAlgError:
        pass
    raise UserError(
        "The signals can be predicted exactly from their past, so no model can be fitted. That happens "
        "with pure tones, a delayed copy of a channel, or after a narrow filter: set the upper edge to "
        "that filter's."
    )
