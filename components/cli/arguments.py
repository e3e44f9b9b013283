"""Options that commands share, made from the same `Parameters` classes as the pages' forms."""

import argparse
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from itertools import chain
from os.path import realpath
from pathlib import Path
from typing import Any, TypeAlias

import platformdirs

from analysis.core.errors import UserError
from analysis.core.network import MEANINGS, Network
from analysis.core.parameters import Parameters
from analysis.io import DecisionNeeded, ReadOptions, read
from components.scripting import flag

Commands: TypeAlias = Any
"""What `add_subparsers` returns, which has no public type."""


def new_command(
    commands: Commands,
    name: str,
    summary: str,
    run: Callable[[argparse.Namespace], None],
    *,
    json: bool = True,
) -> argparse.ArgumentParser:
    def checked_run(given: argparse.Namespace) -> None:
        others = dict(vars(given))
        check_out(others.pop("out", None), others.values())
        try:
            run(given)
        except DecisionNeeded as question:  # where a page would ask, a command names the option that answers
            raise UserError(f"{question} Use {_answer_to(question)}.") from None

    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=checked_run)
    if json:
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    return parser


def check_out(out: Path | None, arguments: Iterable[Any]) -> None:
    """Refuse to write a file which any of the arguments names or holds, by whatever path or link."""
    if out is None or not (target := Path(realpath(out))).is_file():
        return
    for path in chain(*(value if isinstance(value, list) else [value] for value in arguments)):
        if isinstance(path, Path | str):
            with suppress(OSError):  # it is no file's name
                for one in path.rglob("*") if isinstance(path, Path) and path.is_dir() else [Path(path)]:
                    if one.is_file() and one.samefile(target):
                        raise UserError(f"--out would overwrite the input {one}. Choose another name.")


def add_parameters(parser: Any, parameters: type[Parameters], *, without: Collection[str] = ()) -> None:
    """One option a parameter. Read them back with ``parameters.from_mapping(vars(given))``."""
    for setting in parameters.settings():
        if setting.name in without:
            continue
        rule = setting.rule
        usual = "" if setting.default is None else f" Default: {setting.default}."
        details: dict[str, Any] = {"help": f"{rule.label}. {rule.help}{usual}".replace("%", "%%")}
        if setting.kind is bool:
            details["action"] = argparse.BooleanOptionalAction
        else:
            details["metavar"] = "|".join(map(str, rule.choices)) if rule.choices else None
        parser.add_argument(flag(setting.name), dest=setting.name, default=setting.default, **details)


def add_batch_options(parser: argparse.ArgumentParser) -> None:
    """For a command that reads many subjects' files."""
    parser.add_argument(
        "--cache",
        type=Path,
        default=platformdirs.user_cache_path("eigenscope") / "scans",
        metavar="DIR",
        help="Where finished files are kept, so that an interrupted run picks up.",
    )
    add_scheduler(parser)
    _add_reading_options(parser)


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, not on local processes."
    )


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the network")
    direction = group.add_mutually_exclusive_group()
    for value in ("directed", "undirected"):
        direction.add_argument(
            f"--{value}", dest="direction", action="store_const", const=value, help=f"Read as {value}."
        )
    group.add_argument(
        "--edges", dest="meaning", choices=MEANINGS, help="Whether A → B says A follows or drives B."
    )
    group.add_argument("--nodes-file", type=Path, metavar="FILE", help="Labels, positions and groups.")
    add_parameters(group, ReadOptions, without=("direction", "meaning"))


def add_network(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="A network, and files that go with it."
    )
    _add_reading_options(parser)


def network_from(given: argparse.Namespace) -> Network:
    return read(given.files, ReadOptions.from_mapping(vars(given)), nodes_file=given.nodes_file)


def _answer_to(question: DecisionNeeded) -> str:
    option, name = question.option, flag(question.option)
    if option == "direction":
        return "--directed or --undirected"
    if set(question.choices) == {True, False}:
        return f"{name} or --no-{name[2:]}"
    values = "|".join(map(str, list(question.choices)[:12]))
    return f"{name} {values or question.pattern or option.upper()}"
