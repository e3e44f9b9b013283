"""`eigenscope classify`."""

from argparse import Namespace
from pathlib import Path

from analysis.core.result import Result
from analysis.core.text import counted
from analysis.io.features import FeatureOptions
from analysis.spark.classifier import ClassifierParameters
from analysis.spark.feature_tables import classify_table
from components.cli.arguments import Commands, add_parameters, new_command
from components.cli.output import emit, table_text, write_csv


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "classify", "Split a feature table along its Fiedler vector.", run)
    parser.add_argument("table", type=Path, metavar="TABLE", help="One case a row: text, .xlsx or .arff.")
    columns = {
        "--ignore": "Leave out this column, by name or by number from 1. Repeat it for several.",
        "--use": "Keep this column as a feature, although it looks like an identifier.",
    }
    for name, meaning in columns.items():
        parser.add_argument(name, action="append", default=[], metavar="COLUMN", help=meaning)
    add_parameters(parser, FeatureOptions)
    add_parameters(parser, ClassifierParameters)
    parser.add_argument("--out", type=Path, metavar="FILE", help="Write each row's prediction as CSV.")


def run(given: Namespace) -> None:
    options = FeatureOptions.from_mapping(vars(given))
    parameters = ClassifierParameters.from_mapping(vars(given))
    found = Result.of(classify_table, given.table, options, given.ignore, given.use, parameters)
    result = found.value
    if given.out:
        write_csv(given.out, result.row_table())
    fields = {
        **result.scores.as_dict(),
        "folds": [fold.as_dict() | {"confusion": fold.confusion} for fold in result.folds],
        "confusion": result.scores.confusion,
        "classes": result.classes,
        "features": result.table.features,
    }
    features = counted(len(result.table.features), "feature")
    heading = f"“{result.classes[0]}” against “{result.classes[1]}”, by {features}"
    emit(given, found, fields, f"{heading}\n{table_text(result.score_table())}", result.notes)
