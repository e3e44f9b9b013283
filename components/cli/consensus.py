"""`eigenscope consensus`."""

from argparse import Namespace
from pathlib import Path

from analysis.consensus.methods import METHODS, Allocation, ConsensusParameters, allocate
from analysis.core.network import Network
from analysis.core.result import Result
from analysis.io import renaming_notes, write_network
from components.cli.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.cli.output import emit, table_text


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "consensus", "Find who should lead the network to agree fastest.", lead)
    add_parameters(parser, ConsensusParameters)
    parser.add_argument("--out", type=Path, metavar="FILE", help="Write the network with its allocation.")
    add_network(parser)


def lead(given: Namespace) -> None:
    parameters = ConsensusParameters.from_mapping(vars(given))
    network = network_from(given)
    found = Result.of(allocate, network, **vars(parameters))
    result = found.value
    notes = [*network.notes, *result.notes]
    if given.out:
        write_network(network, given.out, extra={"allocation": result.shares})
        notes += renaming_notes(network, ["allocation"])
    fields: dict[str, object] = {
        "labels": network.labels,
        "method": result.method,
        "allocation": result.shares,
        "rate": result.rate,
    }
    if result.upper_bound is not None:
        fields |= {"upper_bound": result.upper_bound, "gap": result.gap}
    emit(given, found, fields, _text(network, result), notes)


def _text(network: Network, result: Allocation) -> str:
    bound = "" if result.upper_bound is None else f" No allocation is faster than {result.upper_bound:.8g}."
    heading = f"{METHODS[result.method]} allocation on {network.summary()}"
    lines = [heading, f"Rate {result.rate:.8g}.{bound}", result.leadership]
    return "\n".join([*lines, table_text(result.table())] if result.has_leaders else lines)
