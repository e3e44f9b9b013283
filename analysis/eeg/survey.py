"""What one recording can give, found without estimating its network."""

from dataclasses import dataclass, replace

from analysis.eeg.bands import Band
from analysis.eeg.channels import choose_channels, standard_labels, usable_rows
from analysis.eeg.matrices import Stack, stack_networks
from analysis.eeg.options import ConnectivityParameters
from analysis.eeg.pipeline import Prepared, check_length, chosen_order, prepare
from analysis.eeg.sources import Source, opened_source
from analysis.eeg.whitening import whitened
from analysis.io.options import Decisions
from analysis.io.recordings.recording import Recording


@dataclass(frozen=True)
class Survey:
    """`channels` would be the nodes. `dependent` ones are lost with a rank, and `unused` ones weren't chosen.

    A finished matrix has only channels, and a `rate` of 0.
    """

    channels: tuple[str, ...]
    dependent: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    bands: tuple[Band, ...] = ()
    upper_edge: float = 0
    rate: float = 0
    epochs: int = 0
    clean_epochs: int = 0
    order: int | None = None


def survey_alone(source: Source, parameters: ConnectivityParameters) -> Survey:
    """Its length isn't checked yet: it may be too short for its own channels, and not for the common ones."""
    with opened_source(source.place, Decisions(source.options)) as content:
        if isinstance(content, Stack):
            return Survey(stack_networks(content, parameters).labels)
        return _surveyed(content, prepare(content, parameters), parameters)


def survey_length(source: Source, parameters: ConnectivityParameters) -> Survey:
    return _checked(source, parameters)[0]


def survey_order(source: Source, parameters: ConnectivityParameters) -> Survey:
    found, prepared = _checked(source, parameters)
    return replace(found, order=chosen_order(whitened(prepared.epochs), parameters)[0])


def _checked(source: Source, parameters: ConnectivityParameters) -> tuple[Survey, Prepared]:
    with opened_source(source.place, Decisions(source.options)) as content:
        assert isinstance(content, Recording)
        prepared = prepare(content, parameters)
    check_length(prepared.epochs, parameters)
    return _surveyed(content, prepared, parameters), prepared


def _surveyed(recording: Recording, prepared: Prepared, parameters: ConnectivityParameters) -> Survey:
    names, epochs = recording.channels, prepared.epochs
    labels = standard_labels(names)[0]
    chosen = choose_channels(names, parameters.channels, recording.unusable)
    return Survey(
        epochs.labels,
        prepared.dependent,
        tuple(labels[row] for row in usable_rows(names, recording.unusable) if row not in chosen.rows),
        tuple(prepared.bands),
        epochs.edges[1],
        epochs.rate,
        epochs.screening.fates.size,
        epochs.screening.clean,
    )
