"""`eigenscope indices`."""

from argparse import Namespace
from typing import Any

from analysis.communities.methods import CommunityParameters
from analysis.core.parallel import workers
from analysis.core.result import Result, settings_in
from analysis.core.text import counted
from analysis.io import ReadOptions
from analysis.spark.indices import SLOW_FROM_NODES, Indices, indices_of_walk, walk_on
from analysis.spark.null_choice import AUTOMATIC
from analysis.spark.null_studies import plan_nulls
from analysis.spark.nulls import NULL_MODELS
from analysis.spark.partitions import compare_with_minimum_cut
from analysis.spark.profiles import Divided, Sides, SparkParameters, divide
from analysis.spark.side_names import PATTERN, sides_named
from analysis.spectra.walk import Walk
from components.cli.arguments import (
    Commands,
    add_network,
    add_parameters,
    add_scheduler,
    network_from,
    new_command,
)
from components.cli.output import emit, note, table_text


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "indices", "Compute the SPARK indices for a partition.", compute)
    parser.add_argument(
        "--partition",
        default="fiedler",
        metavar=PATTERN,
        help="A file has the columns node and group. Default: fiedler.",
    )
    parser.add_argument(
        "--side-a", metavar="GROUP", help="The group to set against the rest. Default: the first, or left."
    )
    add_parameters(parser, SparkParameters)
    nulls = parser.add_argument_group("comparing with null networks")
    nulls.add_argument("--nulls", type=int, default=0, metavar="N", help="How many. Default: none.")
    nulls.add_argument(
        "--null-model",
        choices=NULL_MODELS,
        help="rewired keeps the degrees, and distance how weights fall with it. Default: distance on a "
        "scalp or in a brain, else random.",
    )
    add_scheduler(parser)
    add_parameters(parser.add_argument_group("with --partition community"), CommunityParameters)
    add_network(parser)


def compute(given: Namespace) -> None:
    parameters = SparkParameters.from_mapping(vars(given))
    if given.nulls:
        parameters.for_nulls(given.nulls)  # a count that is out of range is refused before the file is read
    network = network_from(given)
    sides = _sides(given)
    plan = plan_nulls(network, sides, parameters, [given.null_model or AUTOMATIC], given.nulls)
    divided = plan.whole.at_density(parameters.density, parameters.seed)
    found = Result(
        divided, [network.name], list(settings_in(divide, {"sides": sides, "parameters": parameters}))
    )
    walk = walk_on(divided.network, parameters)
    if walk.size >= SLOW_FROM_NODES:
        early = indices_of_walk(walk, divided.network.labels, divided.in_a, gap=False)
        note(
            "\n".join(["So far:", *_lines(early), "The spectral gap can take much longer. Ctrl+C stops it."])
        )
    result = indices_of_walk(walk, divided.network.labels, divided.in_a)
    notes = [*network.notes, *plan.notes, *divided.notes, *result.notes]
    vectors = {"in_a": result.in_a, "stationary": result.stationary, "fiedler": result.fiedler}
    fields: dict[str, Any] = {
        **result.values,
        "labels": result.labels,
        **vectors,
        "undefined": result.undefined,
    }
    lines = _lines(result)
    if plan.models:
        with workers(given.scheduler):
            [comparison] = plan.compare(plan.models[0], parameters, given.nulls, [parameters.density], result)
        table = comparison.statistics.assign(Finding=comparison.findings)
        fields |= {"null_model": comparison.model, "failed_nulls": comparison.failed}
        notes += comparison.notes
        fields["nulls"] = table.rename(columns=lambda name: name.lower().replace(" ", "_")).to_dict("index")
        lines = [f"Null model: {NULL_MODELS[comparison.model]}", table_text(table.reset_index(names="Index"))]
    fields["minimum_cut"] = minimum = _minimum_cut(walk, divided)
    if minimum:
        differing = counted(len(minimum["differing"]), "node")
        lines.append(f"The minimum cut differs on {differing}: cosine similarity {minimum['cosine']:.4g}.")
    emit(given, found, fields, "\n".join(lines), notes)


def _lines(result: Indices) -> list[str]:
    return [
        f"{key:27}" + (f"undefined: {result.undefined[key]}" if value is None else f"{value:.8g}")
        for key, value in result.values.items()
        if value is not None or key in result.undefined
    ]


def _sides(given: Namespace) -> Sides:
    communities = CommunityParameters.from_mapping(vars(given))
    return sides_named(given.partition, given.side_a, communities, ReadOptions.from_mapping(vars(given)))


def _minimum_cut(walk: Walk, divided: Divided) -> dict[str, Any] | None:
    if divided.in_a is None:
        return None
    comparison = compare_with_minimum_cut(walk, divided.in_a)
    return {
        "cosine": comparison.cosine,
        "differing": [divided.network.labels[node] for node in comparison.differing],
        "contrast": {key: comparison.contrast(key) for key in comparison.given},
    }
