"""Running the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from components.cli import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def command(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())


def command_json(*arguments):
    outcome = command(*arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def refusal(*arguments):
    outcome = command(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    return outcome.err
