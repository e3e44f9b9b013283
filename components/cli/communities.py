"""`eigenscope communities`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from analysis.communities.categories import categories_of, compare_with_categories
from analysis.communities.methods import CommunityParameters, find_communities
from analysis.communities.modularity import modularity
from analysis.communities.node_measures import measure_nodes
from analysis.communities.splitting import describe_way, needs_splitting, ways_to_split
from analysis.communities.tables import community_table
from analysis.core.result import Result
from analysis.core.text import counted
from analysis.io import renaming_notes, write_network
from components.cli.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.cli.output import emit, table_text


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "communities", "Find a network's communities and their leaders.", find)
    add_parameters(parser, CommunityParameters)
    parser.add_argument("--compare-with", metavar="COLUMN", help="Score them against a column of groups.")
    parser.add_argument("--out", type=Path, metavar="FILE", help="Write the network with its communities.")
    add_network(parser)


def find(given: Namespace) -> None:
    parameters = CommunityParameters.from_mapping(vars(given))
    network = network_from(given)
    categories = categories_of(network, given.compare_with) if given.compare_with else None
    found = Result.of(find_communities, network, **vars(parameters))
    result = found.value
    measures = measure_nodes(network, result).computed() if given.out or given.json else {}
    notes = [*network.notes, *result.notes]
    if needs_splitting(result):
        notes += [f"To split it, try {describe_way(*way)}." for way in ways_to_split(network, parameters)]
    if given.out:
        write_network(network, given.out, extra=measures)
        notes += renaming_notes(network, measures)
    quality = modularity(network, result.community)
    comparison = None if categories is None else compare_with_categories(result.community, categories)
    fields: dict[str, Any] = {
        "labels": network.labels,
        "method": result.method,
        **measures,
        "has_leaders": result.has_leaders,
        "leaders": result.leader_labels,
        "tied_leaders": result.tied_leaders,
        "most_influential": [
            labels[0] if len(labels) == 1 and result.has_leaders else None
            for labels in result.tied_most_influential
        ],
        "modularity": quality,
        "matrix": result.axes.matrix,
        "eigenvalues": result.eigenvalues,
        "notes": [result.description, *notes],
    }
    count = counted(result.count, "community", "communities")
    lines = [f"{count} among {network.summary()}. {result.leadership}", result.description]
    if result.count and network.edge_count and not given.json:
        lines += [f"Modularity: {quality:z.3f}", table_text(community_table(result))]
    if comparison:
        counts = comparison.overlaps.T.to_dict()
        fields["comparison"] = {"ami": comparison.ami, "ari": comparison.ari, "overlaps": counts}
        overlaps = table_text(comparison.overlaps.reset_index(allow_duplicates=True))
        lines += ["", f"Beside “{given.compare_with}”: {comparison.summary()}", overlaps]
    emit(given, found, fields, "\n".join(lines), notes)
