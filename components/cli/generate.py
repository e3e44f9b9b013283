"""`eigenscope generate`."""

from argparse import Namespace
from pathlib import Path

from analysis.core.result import Result
from analysis.generators.catalogue import GENERATORS
from analysis.io import WRITE_ENDINGS, write_network
from components.cli.arguments import Commands, add_parameters, new_command
from components.cli.output import emit


def add_command(commands: Commands) -> None:
    summary = "Write a generated network to a file."
    kinds = commands.add_parser("generate", help=summary, description=summary).add_subparsers(
        dest="kind", required=True
    )
    for kind, generator in GENERATORS.items():
        parser = new_command(kinds, kind, generator.description, write)
        add_parameters(parser, generator.parameters)
        endings = ", ".join(WRITE_ENDINGS)
        parser.add_argument(
            "--out", type=Path, required=True, metavar="FILE", help=f"Ending in one of {endings}."
        )


def write(given: Namespace) -> None:
    generator = GENERATORS[given.kind]
    network = generator.build(generator.parameters.from_mapping(vars(given)))
    files = [str(path) for path in write_network(network, given.out)]
    fields = {"files": files, "nodes": network.node_count, "edges": network.edge_count}
    text = f"Wrote {given.out}: {network.summary()}."
    emit(given, Result(network, [network.name]), fields, text, network.notes)
