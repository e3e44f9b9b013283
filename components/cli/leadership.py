"""`eigenscope leadership`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.core.parallel import workers
from analysis.core.result import Result
from analysis.core.text import listed
from analysis.generators.watching import Watching
from analysis.io import ReadOptions, write_network
from analysis.io.tracks.reading import read_tracks
from analysis.motion.leadership import DelayParameters, observe, predict
from analysis.motion.ranks import COLUMNS, RankAgreement
from analysis.motion.studies import WindowParameters, best_rule, compare_rules, sliding_windows
from analysis.motion.tables import TABLES
from analysis.motion.turns import find_turns
from components.cli.arguments import Commands, add_parameters, check_out, new_command
from components.cli.output import emit, settings_of, table_text, write_csv

READING = (
    "track_columns variable relation body_part confidence time_window sampling_rate "
    "columns separator decimal header first_line"
)
NETWORK = "who-follows-whom.graphml"


def add_command(commands: Commands) -> None:
    summary = "Find who turns first in recorded tracks, and whether influence predicts it."
    parser = new_command(commands, "leadership", summary, observe_files)
    parser.add_argument("files", nargs="+", type=Path, metavar="TRACKS", help="One file, or one an animal.")
    for parameters in (Watching, DelayParameters, WindowParameters):
        add_parameters(parser, parameters)
    parser.add_argument("--rules", action="store_true", help="Compare every interaction rule and k.")
    parser.add_argument("--out", type=Path, metavar="DIR", help="Write every table, and the network.")
    unused = set(vars(ReadOptions())) - set(READING.split())
    add_parameters(parser.add_argument_group("reading the tracks"), ReadOptions, without=unused)


def observe_files(given: Namespace) -> None:
    watching, stretch = Watching.from_mapping(vars(given)), DelayParameters.from_mapping(vars(given))
    window = WindowParameters.from_mapping(vars(given)).window
    if given.out:
        for name in (*(f"{name}.csv" for name in TABLES), NETWORK):
            check_out(given.out / name, given.files)
    tracks = read_tracks(given.files, **vars(ReadOptions.from_mapping(vars(given))))
    tables: dict[str, pd.DataFrame] = {}
    with workers():
        found = predict(observe(tracks, stretch), watching)
        observed, turns = found.observed, find_turns(found)
        fields: dict[str, Any] = {
            **{name: getattr(found, name) for name in ("labels", "lead", "influence", "front", "leaders")},
            **asdict(found.agreement),
            "lead_error": observed.error,
            "verdict": observed.verdict,
            "aligned": observed.is_aligned,
            "alignment": observed.paths.mean_alignment,
            "longest_delay": observed.longest_delay,
            "time_unit": observed.paths.unit,
            "turns": [
                {"from": turn.times[0], "to": turn.times[-1], "degrees": turn.degrees, "began": turn.began}
                for turn in turns
            ],
        }
        lines = [f"{tracks.summary()}; {found.predicted.watching}", observed.verdict, found.comparison]
        lines.append(table_text(found.table()))
        lines += [
            f"The turn of {one} was begun by {listed(list(one.table()['Animal']))}." for one in turns[:3]
        ]
        if given.rules:
            tables["rules"] = rules = compare_rules(found)
            fields["rules"] = _records(rules)
            lines += [table_text(rules, 50), best_rule(rules) if observed.is_aligned else ""]
        if window:
            windows = sliding_windows(found, window)
            tables["windows"] = windows.table()
            fields["windows"] = [
                row | {"lead": own} for row, own in zip(_records(windows.summary), windows.lead, strict=True)
            ]
            lines.append(table_text(windows.summary, 50))
        if given.out:
            given.out.mkdir(parents=True, exist_ok=True)
            for name, (_, make) in TABLES.items():
                write_csv(given.out / f"{name}.csv", tables[name] if name in tables else make(found, window))
            write_network(found.network(), given.out / NETWORK)
    result = Result(found, [path.name for path in given.files], settings_of(watching, stretch))
    emit(given, result, fields, "\n".join(lines), [*tracks.notes, *found.notes])


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    keys = dict(zip(COLUMNS, asdict(RankAgreement()), strict=True))
    renamed = table.rename(columns=lambda name: keys.get(name, name.lower().replace(" ", "_")))
    return renamed.to_dict("records")
