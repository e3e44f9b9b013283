"""`eigenscope reproduce`."""

import re
from argparse import Namespace
from pathlib import Path

from analysis.core.errors import UserError
from analysis.core.parallel import workers
from analysis.core.result import Result
from components.cli.arguments import Commands, add_scheduler, new_command
from components.cli.output import emit, note, write_csv


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "reproduce", "Compute the papers' figures and tables afresh.", reproduce)
    parser.add_argument("name", metavar="NAME|all", help="Such as cdi-fig-1. A wrong name lists them all.")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="For report.html and CSV tables."
    )
    parser.add_argument("--quick", action="store_true", help="Fewer and smaller networks.")
    add_scheduler(parser)


def reproduce(given: Namespace) -> None:
    from components.charts import document
    from components.charts.headings import with_headings
    from components.reproductions import all_reproductions

    known = all_reproductions()
    if given.name not in ("all", *known):
        raise UserError(f"There is no reproduction “{given.name}”. Choose all, or one of {', '.join(known)}.")
    given.out.mkdir(parents=True, exist_ok=True)
    parts = []
    if given.quick:
        parts.append(document.paragraph("A quick run, on fewer and smaller networks than the papers'."))
    summary, computed = {}, {}
    with workers(given.scheduler):
        for entry in known.values() if given.name == "all" else [known[given.name]]:
            title = f"{entry.paper} {entry.item}: {entry.title}"
            note(title)
            if entry.compute not in computed:  # a figure and its table can share one study
                computed[entry.compute] = entry.compute(given.quick)
            findings = entry.present(computed[entry.compute])
            summary[entry.name] = verdict = {
                "claim": entry.claim,
                "measurement": " ".join([findings.measurement, *findings.parts]),
                "agreement": findings.agreement,
                "data": f"{entry.data}: {entry.data_note}",
            }
            parts += [
                document.heading(title),
                document.facts({key.title(): text for key, text in verdict.items()}),
            ]
            parts += [document.plot(name, figure) for name, figure in findings.figures.items()]
            parts += [document.scene(*findings.scene)] if findings.scene else []
            for name, table in findings.tables.items():
                parts.append(document.table(name, with_headings(table)))
                stem = re.sub(r"[^a-z0-9]+", "-", f"{entry.name} {name}".lower()).strip("-")
                write_csv(given.out / f"{stem}.csv", table)
    report = given.out / "report.html"
    report.write_text(document.document("The papers' results, reproduced", parts), encoding="utf-8")
    lines = [f"{name}: {found['agreement']}. {found['measurement']}" for name, found in summary.items()]
    fields = {"report": str(report), "results": summary}
    emit(given, Result(report), fields, "\n".join([*lines, f"Wrote {report}"]))
