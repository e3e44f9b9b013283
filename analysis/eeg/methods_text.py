"""The steps from a raw file to a network, as sentences for a paper."""

from analysis.eeg import ocular, pdc, spectrum, whitening
from analysis.eeg.bands import parse_bands
from analysis.eeg.channels import typed_names
from analysis.eeg.epochs import FLAT_SECONDS
from analysis.eeg.mvar import SEARCHED_ORDERS
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.referencing import is_average

_WORKS = {
    "Gramfort et al. 2013": "Gramfort et al. (2013). MEG and EEG data analysis with MNE-Python. Frontiers in "
    "Neuroscience 7, 267. doi:10.3389/fnins.2013.00267",
    "Hyvärinen 1999": "Hyvärinen (1999). Fast and robust fixed-point algorithms for independent component "
    "analysis. IEEE Transactions on Neural Networks 10(3), 626-634. doi:10.1109/72.761722",
    "Baccalá and Sameshima 2001": "Baccalá and Sameshima (2001). Partial directed coherence: a new concept "
    "in neural structure determination. Biological Cybernetics 84(6), 463-474. doi:10.1007/PL00007990",
    "Vinck et al. 2011": "Vinck, Oostenveld, van Wingerden, Battaglia and Pennartz (2011). An improved index "
    "of phase-synchronization for electrophysiological data in the presence of volume-conduction, noise and "
    "sample-size bias. NeuroImage 55(4), 1548-1565. doi:10.1016/j.neuroimage.2011.01.055",
    "Simes 1986": "Simes (1986). An improved Bonferroni procedure for multiple tests of significance. "
    "Biometrika 73(3), 751-754. doi:10.1093/biomet/73.3.751",
    "Benjamini and Hochberg 1995": "Benjamini and Hochberg (1995). Controlling the false discovery rate: a "
    "practical and powerful approach to multiple testing. Journal of the Royal Statistical Society B 57(1), "
    "289-300. doi:10.1111/j.2517-6161.1995.tb02031.x",
}
_NORMALISED = {
    "pdc": "normalised over the targets of each source",
    "generalised": "in its generalised form, with each target weighted by the inverse of its noise variance",
    "row": "normalised over the sources of each target",
}


def methods_sentences(parameters: ConnectivityParameters) -> list[str]:
    measure = _model(parameters) if parameters.has_model else _phase_lags()
    return [*_signals(parameters), *_epochs(parameters), *measure, *_links(parameters)]


def references(parameters: ConnectivityParameters) -> list[str]:
    """The works that the sentences cite."""
    text = " ".join(methods_sentences(parameters))
    return [work for citation, work in _WORKS.items() if citation in text]


def _signals(parameters: ConnectivityParameters) -> list[str]:
    part = f" from {parameters.start:g} s" if parameters.start else ""
    part += f" up to {parameters.stop:g} s" if parameters.stop else ""
    filtered = (
        f"high-pass filtered at {parameters.low:g} Hz (second-order Butterworth, forwards and backwards, "
        "after subtracting a penalised spline from any short trials)"
        if parameters.low
        else "centred, without a high-pass filter,"
    )
    rate = f"{parameters.rate:g} Hz" if parameters.rate else "just over twice the upper edge"
    stopped = (
        ", except where the spectrum showed the stop band of an earlier filter (at the upper end, "
        f"{spectrum.STOP_LOSS:g} dB below a fall of {spectrum.STEEPEST_FALL:g} dB an octave)"
    )
    sentences = [
        f"Signals{part} were {filtered} and, where recorded faster, resampled to {rate} by the Fourier "
        "method in MNE-Python (Gramfort et al. 2013), which also served as the low-pass filter.",
        f"Frequencies up to {parameters.high:g} Hz were analysed"
        + (f"{stopped}." if parameters.read_spectrum else "."),
    ]
    if parameters.ica:
        sentences.append(
            f"Eye artefacts were removed by FastICA (Hyvärinen 1999; up to {ocular.MOST_COMPONENTS} "
            f"components, seed {parameters.ica_seed}), fitted to all scalp channels: a component was removed "
            "if its absolute correlation with an EOG channel at 1 to 10 Hz exceeded "
            f"{ocular.LEAST_CORRELATION:g} or, in a recording without EOG, if it did so with one of the "
            "frontmost electrodes, was largest at one of them and had an excess kurtosis above "
            f"{ocular.LEAST_KURTOSIS:g}."
        )
    if not parameters.reference:
        sentences.append("The recorded reference was kept.")
    elif is_average(parameters.reference):
        sentences.append("Signals were re-referenced to the average of each recording's scalp channels.")
    else:
        names = typed_names(parameters.reference)
        sentences.append(
            f"Signals were re-referenced to {'the mean of ' if names[1:] else ''}{', '.join(names)}."
        )
    choice = (parameters.channels or "").strip().casefold()
    channels = {
        "": "the 24 of the SPARK paper if at least 20 were there, and otherwise all scalp electrodes",
        "spark": "the 24 of the SPARK paper",
        "all": "all EEG channels",
    }.get(choice, ", ".join(typed_names(parameters.channels or "")))
    lost = "flat or a linear combination of the others" if parameters.has_model else "flat"
    return [*sentences, f"The channels were {channels}, less any that was {lost}."]


def _epochs(parameters: ConnectivityParameters) -> list[str]:
    where = f" within the annotations “{parameters.annotation}”" if parameters.annotation else ""
    limit = (
        f"±{parameters.microvolts:g} µV"
        if parameters.microvolts
        else f"{parameters.outlier_ratio:g} times the lower quartile of that channel's epoch peaks"
    )
    return [
        f"The data were cut into epochs of {parameters.epoch_length:g} s{where}, and an epoch was dropped if "
        f"it was marked bad, or if a channel had a gap, was flat for {FLAT_SECONDS:g} s or exceeded {limit}.",
        f"The first {parameters.epochs:,} clean epochs of each recording were used."
        if parameters.epochs
        else "All clean epochs were used.",
    ]


def _model(parameters: ConnectivityParameters) -> list[str]:
    order = (
        f"of order {parameters.order}"
        if parameters.order
        else f"with the order of least AIC up to {SEARCHED_ORDERS}"
    )
    return [
        "Channels were standardised and passed through one common zero-phase filter that whitened the pooled "
        f"residuals of a pilot model of order {whitening.PILOT_ORDER}, and each epoch was divided by the "
        "root mean square of its residuals.",
        f"A multivariate autoregressive model {order} was fitted by least squares, with no lag across an "
        "epoch's edge, and had to be stable.",
        "Where one of those channels was left out as a sum of many others, it was put back into the fit so "
        "as to make the coefficients between channels smallest.",
        "Directed links were weighted by squared partial directed coherence (Baccalá and Sameshima 2001), "
        f"{_NORMALISED[parameters.measure]}, in steps of at most 1 Hz.",
        "At each frequency, the Fourier transform of a link's coefficients was tested against zero by "
        "Hotelling's statistic, with a jackknife covariance over epochs or parts of them; an effect below "
        f"{pdc.SMALLEST_EFFECT:.1%} of the target's noise power was taken as none.",
    ]


def _phase_lags() -> list[str]:
    return [
        "Undirected links were weighted by the weighted phase-lag index (Vinck et al. 2011), from each "
        "epoch's Hann-windowed Fourier transform.",
        "At each frequency, the mean imaginary cross-spectrum was tested against zero by Student's t, with "
        "the number of epochs reduced for any positive correlation between neighbouring ones.",
    ]


def _links(parameters: ConnectivityParameters) -> list[str]:
    bands = ", ".join(
        band.span if band.name[0].isdigit() else f"{band.name} {band.span}"
        for band in parse_bands(parameters.bands)
    )
    return [
        f"Weights were averaged within each band ({bands}).",
        "A link's p-values were combined over a band (Simes 1986), and links were kept at a false discovery "
        f"rate of {parameters.significance:g} in each band (Benjamini and Hochberg 1995).",
        "Reliability was Pearson's correlation between the networks of the first and the last half of the "
        "epochs.",
    ]
