"""`eigenscope identify`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from analysis.brain.identification import identify
from analysis.brain.measures import MEASURES, CompareParameters
from analysis.brain.scans import Scan
from analysis.cohorts.pairing import subject_names
from analysis.core.parallel import workers
from analysis.core.result import Result
from analysis.io import ReadOptions
from components.cli.arguments import Commands, add_batch_options, add_parameters, new_command
from components.cli.output import emit, table_text


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "identify", "Tell subjects apart by their two brain scans.", run)
    for name, words in (("first", "Each subject's first scan."), ("second", "The rescans, in that order.")):
        parser.add_argument(f"--{name}", nargs="+", type=Path, required=True, metavar="FILE", help=words)
    parser.add_argument("--measure", choices=MEASURES, help="Compute only this one. Default: all of them.")
    add_parameters(parser, CompareParameters)
    add_batch_options(parser)


def run(given: Namespace) -> None:
    parameters = CompareParameters.from_mapping(vars(given))
    options = vars(ReadOptions.from_mapping(vars(given)))
    nodes_files = [given.nodes_file] if given.nodes_file else []
    first, second = (
        [Scan.from_file(path, nodes_files, **options) for path in paths]
        for paths in (given.first, given.second)
    )
    names, warnings = subject_names(given.first, given.second)
    wanted = [given.measure] if given.measure else MEASURES
    with workers(given.scheduler):
        result = Result.of(identify, first, second, parameters, names, given.cache, wanted)
    found, result = result.value, replace(result, sources=[scan.name for scan in (*first, *second)])
    measures = {
        measure: {
            "scores": scores,
            "identified": found.identified(measure).sum(),
            "is_identified": found.identified(measure),
            "is_distance": MEASURES[measure].is_distance,
        }
        for measure, scores in found.scores.items()
    }
    notes = [*warnings, *found.notes]
    fields = {"measure": found.lead, **measures[found.lead], "subjects": len(names), "names": names}
    hits = measures[found.lead]["identified"]
    heading = f"{found.title(found.lead)}: {hits} of {len(names)} subjects identified"
    emit(given, result, fields | {"measures": measures}, f"{heading}\n{table_text(found.table())}", notes)
