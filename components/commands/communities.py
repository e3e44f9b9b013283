"""`eigenscope communities`."""

from argparse import Namespace
from pathlib import Path

from analysis.communities.cdi import MATRICES, CdiParameters, cdi
from analysis.communities.splitting import describe_way, ways_to_split
from analysis.communities.tables import community_table
from analysis.formats import write_network
from analysis.text import counted
from components.commands.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.commands.output import emit, table_text


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "communities", "Find the communities of dynamical influence.", find)
    add_parameters(parser, CdiParameters)
    parser.add_argument("--out", type=Path, metavar="FILE", help="Write the network with its communities.")
    add_network(parser)


def find(given: Namespace) -> None:
    parameters = CdiParameters.from_mapping(vars(given))
    network = network_from(given)
    result = cdi(network, parameters.eigenvectors, parameters.matrix)
    notes = [*network.notes, *result.notes]
    if result.count == 1:
        notes += [f"To split it, try {describe_way(*way)}." for way in ways_to_split(network, parameters)]
    if given.out:
        write_network(network, given.out, extra=result.node_attributes())
    fields = {
        "labels": network.labels,
        "community": result.community,
        "leaders": result.leader_labels,
        "most_influential": [network.labels[node] for node in result.most_influential],
        "distance": result.distance,
        "influence": result.influence,
        "matrix": result.axes.matrix,
        "eigenvalues": result.eigenvalues,
        "notes": notes,
    }
    found = counted(result.count, "community", "communities")
    heading = f"{found} among {network.summary()}; {MATRICES[result.axes.matrix]}, y = {result.axes.count}"
    emit(given, fields, lambda: f"{heading}\n{table_text(community_table(result))}", notes)
