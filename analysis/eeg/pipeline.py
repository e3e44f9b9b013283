"""Recording → clean epochs → a measure and its test → one network a band, from the whole and each half."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.core.arrays import Floats, Numbers
from analysis.core.errors import UserError
from analysis.core.progress import report
from analysis.core.text import counted
from analysis.eeg import mvar, pdc, wpli
from analysis.eeg.bands import Band, bands_within, parse_bands
from analysis.eeg.channels import choose_channels
from analysis.eeg.epochs import Epochs, clean_epochs, outlier_advice
from analysis.eeg.networks import Connectivity, Steps
from analysis.eeg.options import MEASURES, ConnectivityParameters
from analysis.eeg.rank import independent_channels, resharing
from analysis.eeg.reliability import Reliability
from analysis.eeg.significance import significant_links
from analysis.eeg.whitening import whitened
from analysis.io.recordings.recording import Recording
from analysis.spectra.roots import recurrence_roots

_FEWEST_ORDERS_TO_CHOOSE_FROM = 3
_AMPLE_SAMPLES_A_COEFFICIENT = 10
_HIGHEST_USUAL_LOWER_EDGE = 3
_FEWEST_SAMPLES_A_COEFFICIENT_IN_A_HALF = 2

Matrices = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Prepared:
    """A recording up to its measure. `dependent` channels were left out for lost rank: see `resharing`."""

    epochs: Epochs
    bands: list[Band]
    dependent: tuple[str, ...]
    shares: Floats | None
    notes: list[str]


def prepare(recording: Recording, parameters: ConnectivityParameters) -> Prepared:
    channels = choose_channels(recording.channels, parameters.channels, recording.unusable)
    asked = parameters.low, min(parameters.high, (parameters.rate or recording.rate) / 2)
    bands, notes = bands_within(parse_bands(parameters.bands), *asked)
    report(f"Filtering {recording.name}")
    epochs = clean_epochs(recording, channels, parameters)
    if epochs.edges != asked:
        # The stub that a filter's slope leaves of a band is not that band.
        bands, more = bands_within(bands, *epochs.edges, least_share=0.5)
        notes += more
    notes = [*recording.notes, *channels.notes, *epochs.notes, *notes]
    labels, shares = epochs.labels, None
    # With fewer samples than that, channels would seem dependent. The recording is refused as too short.
    if parameters.has_model and mvar.highest_order(*epochs.shape):
        samples = epochs.cut().reshape(-1, len(labels))
        kept, more = independent_channels(samples, labels, epochs.rounding)
        epochs, shares, notes = epochs.with_channels(kept), resharing(samples, kept), notes + more
    if parameters.epochs:
        epochs = epochs.first(parameters.epochs)
    return Prepared(
        epochs, bands, tuple(label for label in labels if label not in epochs.labels), shares, notes
    )


def estimate(recording: Recording, parameters: ConnectivityParameters) -> Connectivity:
    prepared = prepare(recording, parameters)
    epochs = prepared.epochs
    check_length(epochs, parameters)
    report(f"Finding the links of {recording.name}")
    steps = Steps(len(recording.channels), recording.rate, epochs.rate, epochs.edges, epochs.screening)
    if parameters.has_model:
        signals = whitened(epochs)
        order, criteria = chosen_order(signals, parameters)
        model, roots = _stable_model(signals, order, epochs)
        steps = replace(steps, criteria=criteria, order=order, samples=model.samples, roots=roots)
        matrices = _directed(signals, model, prepared, parameters)
        halves = _halves(signals, partial(_directed_half, order, prepared, parameters))
    else:
        signals, measure = epochs.cut(), partial(_undirected, prepared, parameters)
        matrices = measure(signals)
        halves = _halves(signals, measure)
    notes = [*prepared.notes, *_cautions(steps, len(epochs.labels), parameters)]
    directed, quantity = parameters.has_model, MEASURES[parameters.measure]
    found = Connectivity.of(
        recording.name, epochs.labels, matrices, quantity, notes, steps, directed=directed
    )
    agreement = {band: Reliability.of([half[band] for half in halves], directed) for band in matrices}
    return replace(found, reliability=agreement)


def chosen_order(signals: Floats, parameters: ConnectivityParameters) -> tuple[int, Floats]:
    """The order, and AIC from order 1 up."""
    most = min(parameters.order or mvar.SEARCHED_ORDERS, mvar.highest_order(*signals.shape))
    criteria = mvar.information_criteria(signals, most)
    return parameters.order or int(criteria.argmin()) + 1, criteria


def _stable_model(signals: Floats, order: int, epochs: Epochs) -> tuple[mvar.Model, Numbers]:
    model = mvar.fit(signals, order)
    roots = recurrence_roots(model.coefficients)
    if (largest := np.abs(roots).max()) >= 1:
        advice = (
            f"Signals with nothing below {epochs.edges[0]:g} Hz seldom fit one. Use them unfiltered, or use "
            "the phase-lag index."
            if epochs.edges[0] > _HIGHEST_USUAL_LOWER_EDGE
            else "Filter out drifts, leave out artefacts, or try another order."
        )
        raise UserError(
            f"The model of order {model.order} is unstable (a root of modulus {largest:.4f}), so it has no "
            f"spectrum and gives no network. {advice}"
        )
    return model, roots


def _directed(
    signals: Floats, model: mvar.Model, prepared: Prepared, parameters: ConnectivityParameters
) -> Matrices:
    covariances, blocks = mvar.jackknife(signals, model, prepared.shares)
    model = mvar.reshared(model, prepared.shares)
    matrices = {}
    for band in prepared.bands:
        frequencies = band.frequencies / prepared.epochs.rate
        weights = pdc.squared_pdc(model.coefficients, frequencies, parameters.measure, model.noise)
        chances = pdc.p_values(model, covariances, blocks, frequencies)
        chances[pdc.is_negligible(model, frequencies)] = 1
        matrices[band.name] = weights.mean(axis=0) * significant_links(chances, parameters.significance)
    return matrices


def _directed_half(
    order: int, prepared: Prepared, parameters: ConnectivityParameters, signals: Floats
) -> Matrices:
    count, length, channels = signals.shape
    if count * (length - order) < _FEWEST_SAMPLES_A_COEFFICIENT_IN_A_HALF * order * channels:
        raise UserError("Half of the recording is too short.")
    return _directed(signals, _stable_model(signals, order, prepared.epochs)[0], prepared, parameters)


def _undirected(prepared: Prepared, parameters: ConnectivityParameters, signals: Floats) -> Matrices:
    matrices = {}
    for band in prepared.bands:
        indices, chances = wpli.phase_lags(
            signals, wpli.band_frequencies(band, signals.shape[1], prepared.epochs.rate)
        )
        links = significant_links(chances, parameters.significance, directed=False)
        matrices[band.name] = indices.mean(axis=0) * links
    return matrices


def _halves(signals: Floats, measure: Callable[[Floats], Matrices]) -> list[Matrices]:
    """Empty if one of them gives no network."""
    half = len(signals) // 2
    try:
        return [measure(signals[:half]), measure(signals[len(signals) - half :])]
    except UserError:
        return []


def check_length(epochs: Epochs, parameters: ConnectivityParameters) -> None:
    count, length, channels = epochs.shape
    if parameters.has_model:
        order = parameters.order or _FEWEST_ORDERS_TO_CHOOSE_FROM
        if order > length // 2:
            raise UserError(f"Epochs of {length} samples are too short for order {order}. Make them longer.")
        needed = int(np.ceil(mvar.FEWEST_SAMPLES_A_COEFFICIENT * channels * order / (length - order)))
        what, advice = f"A model of order {order} on {channels} channels", "fewer channels"
    else:
        needed, what, advice = wpli.FEWEST_EPOCHS, "The phase-lag index", "shorter epochs"
    if count < needed:
        more = "more epochs" if parameters.epochs else "a longer recording"
        raise UserError(
            f"The recording is too short. Epochs kept: {epochs.screening.summary()}. {what} needs at least "
            f"{counted(needed, 'epoch')}. "
            + (outlier_advice(epochs.screening).strip() or f"Use {more}, or {advice}.")
        )


def _cautions(steps: Steps, channels: int, parameters: ConnectivityParameters) -> list[str]:
    notes = []
    if steps.screening.clean < steps.screening.fates.size / 2:
        notes.append(f"Most epochs were dropped. Kept: {steps.screening.summary()}.")
    if not steps.order:
        return notes
    if parameters.order is None and steps.order == len(steps.criteria):
        notes.append(
            f"AIC was still falling at order {steps.order}, the highest tried, so the order may be too low."
        )
    if (share := steps.samples / (steps.order * channels)) < _AMPLE_SAMPLES_A_COEFFICIENT:
        notes.append(
            f"The recording is short for {channels} channels: {share:.1f} samples for each coefficient. "
            "The test then misses weak links."
        )
    return notes
