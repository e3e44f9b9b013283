"""`eigenscope cohort`."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from analysis.cohorts.design import Question
from analysis.cohorts.measures import MeasureParameters
from analysis.cohorts.study import CohortStudy, study_cohort
from analysis.core.errors import UserError
from analysis.core.parallel import workers
from analysis.core.result import Result
from analysis.eeg.options import ConnectivityParameters, FileOptions
from analysis.io import ReadOptions
from analysis.spark.side_names import PATTERN, name_of_sides, sides_named
from components.cli.arguments import Commands, add_batch_options, add_parameters, new_command
from components.cli.output import emit, settings_of, table_text

SHOWN = 12
_SETTINGS = (Question, MeasureParameters, ConnectivityParameters, FileOptions)


def add_command(commands: Commands) -> None:
    summary = "Measure many subjects alike, and test a group, a condition or a score."
    parser = new_command(commands, "cohort", summary, run)
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="Recordings, matrices or time series; or folders, such as a BIDS one.",
    )
    parser.add_argument("--table", type=Path, help="The participants. By default, a table among the files.")
    add_parameters(parser, Question)
    parser.add_argument(
        "--exclude", nargs="+", default=[], metavar="NAME", help="Files or subjects to leave out."
    )
    parser.add_argument(
        "--partition", metavar=PATTERN, help="Default: hemispheres where they can be told, or else fiedler."
    )
    parser.add_argument("--side-a", metavar="GROUP", help="The partition's group to set against the rest.")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="Write the values, the tests of nodes and pairs too, figures and methods.",
    )
    add_parameters(parser, MeasureParameters)
    recordings = parser.add_argument_group("for recordings")
    add_parameters(recordings, ConnectivityParameters, without=vars(MeasureParameters()))
    add_parameters(recordings, FileOptions, without=vars(ReadOptions()))
    add_batch_options(parser)


def run(given: Namespace) -> None:
    options = {one.name: getattr(given, one.name) for kind in _SETTINGS for one in fields(kind)}
    reading = ReadOptions.from_mapping(options)
    sides = sides_named(given.partition, given.side_a, reading=reading) if given.partition else None
    if given.out:
        _check_folder(given)
    with workers(given.scheduler):
        study = study_cohort(
            given.files,
            given.table,
            partition=sides,
            exclude=given.exclude,
            nodes_file=given.nodes_file,
            cache=given.cache,
            **options,
        )
    if given.out:
        from components.charts.cohort_files import write_cohort

        write_cohort(given.out, study)
    run, findings = study.run, study.findings
    design, tests = findings.design, findings.tests
    settings = settings_of(study.question, run.parameters, run.matching.common.eeg)
    found = {
        "files": len(run.table.files),
        "subjects": len(design.subjects),
        "design": {
            "kind": design.kind,
            "column": design.column,
            "levels": design.levels,
            "covariates": design.covariates,
        },
        "partition": name_of_sides(run.sides),
        "bands": [band for band in run.bands if band],
        "verdict": findings.verdict,
        "too_few": findings.permutation.has_too_few,
        "smallest_p": findings.permutation.smallest_p,
        "tests": [row | {"band": row["band"] or None} for row in tests.to_dict("records")],
        "quality": run.quality.to_dict("records"),
        "methods": study.methods(),
    }
    emit(given, Result(study, run.table.files, settings), found, _text(study), study.notes)


def _check_folder(given: Namespace) -> None:
    """Before the long part."""
    from components.charts.cohort_files import FILES

    if given.out.exists() and not given.out.is_dir():
        raise UserError(f"--out takes a folder, and {given.out} is a file.")
    inputs = [path.resolve() for path in (*given.files, given.table, given.nodes_file) if path]
    inputs += [Path(given.partition).resolve()] if given.partition else []
    out = given.out.resolve()
    if inside := [path for path in inputs if path == out or path in out.parents]:
        raise UserError(
            f"--out is inside {inside[0]}, where a later run would take its files for data. "
            "Choose another folder."
        )
    if clash := [name for name in FILES if out / name in inputs]:
        raise UserError(f"--out would overwrite the input {given.out / clash[0]}. Choose another folder.")


def _text(study: CohortStudy) -> str:
    findings = study.findings
    table = findings.strongest_first()[["measure", "band", "n", "effect", "low", "high", "p", "corrected_p"]]
    table = table if table["band"].any() else table.drop(columns="band")
    lines = [f"Tested {findings.design.description}.", f"{findings.verdict}. {findings.explanation}"]
    return "\n".join([*lines, "", table_text(table, max(SHOWN, len(findings.significant)))])
