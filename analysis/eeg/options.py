"""The settings of the analysis, and what a user may have to say about one file."""

from dataclasses import dataclass
from itertools import permutations

from analysis.core.errors import UserError
from analysis.core.parameters import Parameters, parameter
from analysis.eeg.bands import USUAL_BANDS, parse_bands
from analysis.eeg.channels import CAPS
from analysis.io.options import ReadOptions

MEASURES = {
    "pdc": "Squared PDC",
    "generalised": "Generalised PDC",
    "row": "Row-normalised PDC",
    "wpli": "Weighted phase-lag index",
}
ROWS = {
    "targets": "Targets (row = target, as PDC tools write)",
    "sources": "Sources (row = source)",
    "undirected": "Neither: links have no direction",
}
SLICES = {
    "bands": "The bands, in their order",
    "frequencies": "Frequencies, to average in bands",
    "separate": "One network each, by number",
}
AXES = {"-".join(order): " × ".join(order) for order in permutations(("trials", "channels", "samples"))}
MOST_ORDER = 30


@dataclass(frozen=True)
class ConnectivityParameters(Parameters):
    """How a recording is cleaned and turned into networks. Frequencies are in Hz and times in seconds."""

    channels: str | None = parameter(
        None,
        "Channels",
        "“spark” for the paper's 24, “all”, or a list such as C3, C4, Cz. "
        "Automatic: the paper's if the recording has them, and otherwise its scalp electrodes.",
    )
    bands: str = parameter(USUAL_BANDS, "Bands (Hz)", "Names and edges, between commas.", advanced=True)
    measure: str = parameter(
        "pdc",
        "Measure",
        "PDC is a share of what leaves the source, and row-normalised PDC of what reaches the target. "
        "Generalised PDC weighs each channel by its noise. The phase-lag index has no direction, and "
        "resists volume conduction.",
        choices=MEASURES,
        advanced=True,
    )
    low: float = parameter(1.0, "Filter from (Hz)", "0 keeps slow drifts.", low=0, step=0.5, advanced=True)
    high: float = parameter(
        45.0,
        "Filter to (Hz)",
        "Lowered if the data holds less. The signal is resampled to just over twice this.",
        low=2,
        high=500,
        advanced=True,
    )
    epoch_length: float = parameter(1.0, "Epoch length (s)", low=0.1, high=600, step=0.5, advanced=True)
    outlier_ratio: float = parameter(
        4.0,
        "Outlier limit (× quiet peak)",
        "An epoch is dropped if a channel passes this multiple of the lower quartile of its peaks.",
        low=1,
        step=0.5,
        advanced=True,
    )
    microvolts: float | None = parameter(
        None,
        "Or a fixed limit (± µV)",
        "Replaces the relative limit. The paper uses 100, after cleaning by ICA.",
        low=1,
        step=10,
        advanced=True,
    )
    order: int | None = parameter(
        None,
        "Model order",
        "The number of lags. If not set, AIC chooses.",
        low=1,
        high=MOST_ORDER,
        advanced=True,
    )
    significance: float = parameter(
        0.05,
        "False discovery rate",
        "For Benjamini and Hochberg's correction. 1 keeps every link.",
        low=1e-9,
        high=1,
        step=0.01,
        advanced=True,
    )
    start: float = parameter(0.0, "Start at (s)", low=0, step=10, advanced=True)
    stop: float | None = parameter(None, "Stop at (s)", low=0, step=10, advanced=True)
    epochs: int | None = parameter(
        None,
        "Clean epochs to use",
        "The first ones. If not set, all are used.",
        low=1,
        advanced=True,
        unset="All",
    )
    annotation: str | None = parameter(
        None,
        "Only where annotated",
        "Names from the file, between commas. A marker without a length gives the epoch that starts at it.",
        advanced=True,
    )
    reference: str | None = parameter(
        None,
        "Reference",
        "“average” of all scalp electrodes, or a list such as M1, M2. If not set, as recorded.",
        advanced=True,
    )
    ica: bool = parameter(
        False,
        "Remove eye artefacts (ICA)",
        "Removes the components that follow the EOG channels, or else the frontal ones.",
        advanced=True,
    )
    ica_seed: int = parameter(0, "Seed of ICA", low=0, high=2**32 - 1, advanced=True)
    read_spectrum: bool = parameter(
        True,
        "Find earlier filters",
        "Leaves out the frequencies that the spectrum shows were filtered away.",
        advanced=True,
    )
    rate: float | None = parameter(
        None,
        "Resample to (Hz)",
        "Gives recordings one rate. If not set, just over twice the upper edge.",
        low=4,
        advanced=True,
    )

    @property
    def has_model(self) -> bool:
        return self.measure != "wpli"

    def check(self) -> None:
        parse_bands(self.bands)
        if self.low >= self.high:
            raise UserError(
                f"The filter must start below its upper edge, {self.high:g} Hz, not at {self.low:g}."
            )
        if self.stop is not None and self.stop <= self.start:
            raise UserError(f"The stop, {self.stop:g} s, must come after the start, {self.start:g} s.")


@dataclass(frozen=True)
class FileOptions(ReadOptions):
    """What an EEG file may not say. None leaves it to the file, and what doesn't bear on it is ignored."""

    names: str | None = parameter(
        None, "Channel names", f"One for each channel, in the file's order, or a cap: {', '.join(CAPS)}."
    )
    axes: str | None = parameter(None, "The axes are", "For an array of trials.", choices=AXES)
    rows: str | None = parameter(None, "The rows are", "The direction of a finished matrix.", choices=ROWS)
    slices: str | None = parameter(None, "The slices are", "For a stack of matrices.", choices=SLICES)
    first_frequency: float | None = parameter(None, "First slice (Hz)", "For a stack of frequencies.", low=0)
    last_frequency: float | None = parameter(None, "Last slice (Hz)", "For a stack of frequencies.", low=0)
