"""`eigenscope connectivity`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.core.errors import UserError
from analysis.core.result import Result
from analysis.eeg.bands import parse_bands, usual_band
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.eeg.overview import steps_table
from analysis.eeg.simulated import EXAMPLES
from analysis.eeg.sources import connectivity_of
from analysis.io import ReadOptions, write_network
from analysis.io.options import Decisions
from components.cli.arguments import Commands, add_parameters, new_command
from components.cli.output import emit, settings_of, table_text

STRONGEST = 10
READING = "layout sampling_rate variable negative decimal columns header separator first_line"
OF_NETWORKS = set(vars(ReadOptions())) - set(READING.split())


def add_command(commands: Commands) -> None:
    summary = "Estimate a network from an EEG recording, by partial directed coherence or phase lags."
    parser = new_command(commands, "connectivity", summary, estimate)
    parser.add_argument(
        "recording",
        metavar="RECORDING",
        help=f"A recorder's file, a table, an array or finished matrices; or {' or '.join(EXAMPLES)}.",
    )
    parser.add_argument(
        "--band", help="One of the bands by name, or edges in Hz such as 8-13. Default: alpha."
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="Write the network. Format by the ending.")
    add_parameters(parser, ConnectivityParameters)
    add_parameters(parser.add_argument_group("about the file"), FileOptions, without=OF_NETWORKS)


def estimate(given: Namespace) -> None:
    parameters, band = ConnectivityParameters.from_mapping(vars(given)), given.band
    if band and band not in (known.name for known in parse_bands(parameters.bands)):
        with suppress(UserError):  # then it is a band's name, not its edges
            parameters, band = replace(parameters, bands=band), None
    result = connectivity_of(given.recording, parameters, Decisions(FileOptions.from_mapping(vars(given))))
    band = band or usual_band(result.networks)
    network, steps = result[band], result.steps
    if given.out:
        write_network(network, given.out)
    reliability = result.reliability_in(band)
    fields = {
        "labels": network.labels,
        "matrix": network.adjacency.toarray(),
        "band": result.band_for(band),
        "meaning": network.meaning,
        "links": network.edge_count,
        "order": steps and steps.order,
        "epochs": steps and steps.screening.kept,
        "epochs_recorded": steps and steps.screening.fates.size,
        "sampling_rate": steps and steps.rate,
        "largest_root": steps and steps.largest_root,
        "directed": network.directed,
        "frequencies": steps and steps.edges,
        "reliability": reliability and reliability.correlation,
    }
    facts = {"Band": fields["band"], **steps_table([result], band).iloc[0]}
    lines = [f"{name:13}{value}" for name, value in facts.items() if value != "–"]
    if network.edge_count:
        sources, targets, weights = network.edges()
        names = pd.Index(network.labels)
        links = pd.DataFrame({"Source": names[sources], "Target": names[targets], result.quantity: weights})
        lines += ["", table_text(links.sort_values(result.quantity, ascending=False), STRONGEST)]
    found = Result(network, [network.name], settings_of(parameters))
    emit(given, found, fields, "\n".join(lines), result.notes)
