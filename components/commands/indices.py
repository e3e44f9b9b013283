"""`eigenscope indices`."""

from argparse import Namespace

from analysis.formats import read_partition
from analysis.spark.indices import IndexParameters, spark_indices
from analysis.spark.partitions import partition_by_groups
from components.commands.arguments import Commands, add_network, add_parameters, network_from, new_command
from components.commands.output import emit


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "indices", "Compute the SPARK indices for a partition.", compute)
    parser.add_argument(
        "--partition",
        default="fiedler",
        metavar="FILE|fiedler",
        help="A file has the columns node and group.",
    )
    add_parameters(parser, IndexParameters)
    add_network(parser)


def compute(given: Namespace) -> None:
    parameters = IndexParameters.from_mapping(vars(given))
    network = network_from(given)
    notes, in_a = list(network.notes), None
    if given.partition != "fiedler":
        groups, file_notes = read_partition(given.partition, network)
        partition = partition_by_groups(network, groups)
        network, in_a = partition.network, partition.in_a
        notes += [*file_notes, *partition.notes]
    result = spark_indices(network, in_a, alpha=parameters.alpha, binary=parameters.binary)
    notes += result.notes
    vectors = {"in_a": result.in_a, "stationary": result.stationary, "fiedler": result.fiedler}
    fields = {
        **result.values,
        "labels": result.labels,
        **vectors,
        "undefined": result.undefined,
        "notes": notes,
    }
    lines = [
        f"{key:27}" + (f"undefined: {result.undefined[key]}" if value is None else f"{value:.8g}")
        for key, value in result.values.items()
    ]
    emit(given, fields, lambda: "\n".join(lines), notes)
