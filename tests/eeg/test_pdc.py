import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis import Network, cdi
from analysis.eeg import mvar
from analysis.eeg.pdc import p_values, significant_links, squared_pdc
from analysis.spectra.roots import recurrence_roots
from tests.eeg.signals import ABSENT, LINKS, MODEL, TRUE, five_channels

FREQUENCIES = np.arange(1, 46) / 100


def regression(epochs, order, skip=None):
    """The lagged and the present samples, written out one by one."""
    times = [(epoch, time) for epoch in epochs for time in range(skip or order, len(epoch))]
    past = [np.concatenate([epoch[time - lag] for lag in range(1, order + 1)]) for epoch, time in times]
    return np.array(past), np.array([epoch[time] for epoch, time in times])


def test_true_coefficients_give_the_published_values():
    found = squared_pdc(MODEL, [0.125])[0]
    for link, value in LINKS.items():
        assert found[link] == pytest.approx(value, abs=1e-4)
    assert not found[ABSENT].any()


def test_the_simulation_follows_the_model_s_equations():
    x1, x2, x3, x4, x5 = five_channels(20_000)
    half = 0.25 * 2**0.5
    noises = [
        x1[3:] - 0.95 * 2**0.5 * x1[2:-1] + 0.9025 * x1[1:-2],
        x2[3:] - 0.5 * x1[1:-2],
        x3[3:] + 0.4 * x1[:-3],
        x4[3:] + 0.5 * x1[1:-2] - half * (x4[2:-1] + x5[2:-1]),
        x5[3:] - half * (x5[2:-1] - x4[2:-1]),
    ]
    np.testing.assert_allclose(np.cov(noises), np.eye(5), atol=0.04)


def test_the_model_s_largest_roots_are_its_oscillator_s():
    roots = recurrence_roots(MODEL)
    largest = roots[np.argmax(np.abs(roots))]
    assert (abs(largest), abs(np.angle(largest))) == pytest.approx((0.95, np.pi / 4))


@pytest.mark.parametrize("at_once", [4_000_000, 300])
def test_fit_and_aic_match_plain_least_squares_inside_epochs(at_once, monkeypatch):
    monkeypatch.setattr(mvar, "_VALUES_AT_ONCE", at_once)
    epochs = five_channels(600).T.reshape(12, 50, 5)[::-1]
    past, present = regression(epochs, 3)
    solution = np.linalg.lstsq(past, present)[0]
    np.testing.assert_allclose(np.hstack(list(mvar.fit(epochs, 3).coefficients)), solution.T, atol=1e-10)
    for order, criterion in enumerate(mvar.information_criteria(epochs, 4), 1):
        past, present = regression(epochs, order, skip=4)
        errors = present - past @ np.linalg.lstsq(past, present)[0]
        size = np.log(np.linalg.det(errors.T @ errors / len(past)))
        assert criterion == pytest.approx(size + 2 * order * 25 / len(past))


def test_p_values_match_the_formula_with_its_eigenvalues():
    epochs = five_channels(1000).T[None]
    model, (past, present) = mvar.fit(epochs, 3), regression(epochs, 3)
    noise = np.linalg.lstsq(past, present)[1] / (len(past) - 15)
    inverse, angles = np.linalg.inv(past.T @ past / len(past)), 2 * np.pi * 0.2 * np.arange(1, 4)
    response = np.eye(5) - sum(
        a * np.exp(-1j * angle) for a, angle in zip(model.coefficients, angles, strict=True)
    )
    waves, found = np.array([np.cos(angles), np.sin(angles)]), p_values(model, [0.2])[0]
    for source, target in np.argwhere(ABSENT):
        total = (np.abs(response[:, source]) ** 2).sum()
        values = np.linalg.eigvalsh(noise[target] * waves @ inverse[source::5, source::5] @ waves.T / total)
        scale, freedom = (values**2).sum() / values.sum(), values.sum() ** 2 / (values**2).sum()
        statistic = len(past) * abs(response[target, source]) ** 2 / total
        assert found[source, target] == pytest.approx(stats.chi2.sf(statistic / scale, freedom))


def test_links_are_found_and_false_positives_are_near_five_per_cent():
    alarms = []
    for seed in range(100):
        epochs = five_channels(seed=seed).T.reshape(20, 100, 5)
        model = mvar.fit(epochs, mvar.information_criteria(epochs, 10).argmin() + 1)
        assert significant_links(model, [0.125], 0.05)[TRUE].all()
        alarms.append(np.mean(p_values(model, FREQUENCIES)[:, ABSENT] < 0.05))
    assert 0.03 < np.mean(alarms) < 0.07


def test_channel_1_leads_only_if_edges_drive():
    weights = squared_pdc(MODEL, [0.125])[0]
    assert cdi(Network.from_matrix(weights, meaning="drives")).leader_labels[0] == "1"
    assert "1" not in cdi(Network.from_matrix(weights, meaning="follows")).leader_labels


@given(st.integers(0, 10**6))
def test_each_measure_sums_to_one_and_the_generalised_ignores_units(seed):
    rng = np.random.default_rng(seed)
    coefficients, units = rng.normal(0, 0.2, (3, 4, 4)), rng.uniform(0.1, 10, 4)
    np.testing.assert_allclose(squared_pdc(coefficients, FREQUENCIES).sum(axis=2), 1)
    np.testing.assert_allclose(squared_pdc(coefficients, FREQUENCIES, "row").sum(axis=1), 1)
    rescaled = squared_pdc(
        coefficients * units[:, None] / units, FREQUENCIES, "generalised", np.diag(units**2)
    )
    np.testing.assert_allclose(rescaled, squared_pdc(coefficients, FREQUENCIES))
