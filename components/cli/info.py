"""`eigenscope info`."""

from argparse import Namespace

from analysis.core.result import Result
from analysis.core.text import listed
from components.cli.arguments import Commands, add_network, network_from, new_command
from components.cli.output import emit


def add_command(commands: Commands) -> None:
    add_network(new_command(commands, "info", "Say what a file holds, and how it was read.", describe))


def describe(given: Namespace) -> None:
    network = network_from(given)
    fields = {
        "nodes": network.node_count,
        "edges": network.edge_count,
        "directed": network.directed,
        "meaning": network.meaning if network.directed else None,
        "total_weight": network.total_weight,
        "has_positions": network.positions is not None,
        "attributes": list(network.attributes),
        "labels": network.labels,
    }
    lines = [
        f"{network.name}: {network.summary()}",
        f"Total weight: {network.total_weight:,.10g}",
        f"Positions: {'none' if network.positions is None else f'{network.positions.shape[1]}D'}",
        f"Attributes: {listed(list(network.attributes), 10) or 'none'}",
        f"Labels: {listed(network.labels, 10)}",
    ]
    emit(given, Result(network, [network.name]), fields, "\n".join(lines), network.notes)
