"""Writes reference.md from the docstrings. `make docs` runs it, and a test checks that it is current."""

import inspect
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import analysis
import components
from analysis.core.parameters import Parameters

PAGE = Path(__file__).with_name("reference.md")
TOPICS = {
    "Networks": ("core", "generators", "derivation"),
    "Files": ("io",),
    "Communities": ("communities", "spectra"),
    "Consensus": ("consensus",),
    "Moving groups": ("motion",),
    "SPARK": ("spark", "anatomy"),
    "EEG": ("eeg",),
    "Brains": ("brain",),
    "Cohorts": ("cohorts", "inference"),
    "Pictures": ("scene",),
}
INTRODUCTION = """# Python reference

This page is made from the docstrings by `make docs`. [Python](python.md) shows the library in use.
A class without `analysis.` before it is a result, or has the keywords that a function takes."""


def signature(function: Any) -> str:
    """Without types, which the docstring gives in words."""
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    plain = str(inspect.Signature([one.replace(annotation=one.empty) for one in given]))
    return re.sub(r"(Parameters|Options)\([^()]*\)", r"\1()", plain)


def prose(thing: Any) -> str:
    return re.sub(r"(?ms)^>>>.*", lambda example: f"```pycon\n{example[0]}\n```", inspect.getdoc(thing) or "")


def members(kind: type) -> Iterator[str]:
    if issubclass(kind, Parameters):
        for one in kind.settings():
            choices = (
                f"One of {', '.join(f'`{key}`' for key in one.rule.choices)}." if one.rule.choices else ""
            )
            words = filter(None, [f"{one.rule.label}.", one.rule.help, choices])
            yield f"- `{one.name}={one.default!r}`: {' '.join(words)}"
        return
    for name, member in vars(kind).items():
        is_value = isinstance(member, property | cached_property)
        if not name.startswith("_") and (is_value or inspect.isroutine(member)) and member.__doc__:
            call = "" if is_value else signature(getattr(kind, name))
            yield f"- `{name}{call}`: {' '.join(prose(member).split('```')[0].split())}"


def classes_named_by(thing: Any) -> Iterator[type]:
    """Ours that a function returns, or that its docstring names."""
    returned = str(getattr(thing, "__annotations__", {}).get("return"))
    for name in [*re.findall(r"\w+", returned), *re.findall(r"`(\w+)`", prose(thing))]:
        found = vars(sys.modules[thing.__module__]).get(name)
        if inspect.isclass(found) and found.__module__.startswith(("analysis.", "components.")):
            yield found


def reference() -> str:
    titles = {
        getattr(package, name): f"{package.__name__}.{name}"
        for package in (analysis, components)
        for name in package.__all__
    }
    for thing in list(titles):
        titles |= {kind: kind.__name__ for kind in classes_named_by(thing) if kind not in titles}
    entries = defaultdict(list)
    for thing, title in sorted(titles.items(), key=lambda entry: (inspect.isclass(entry[0]), entry[1])):
        if inspect.isclass(thing):
            parts = [
                prose(thing) if not prose(thing).startswith(f"{thing.__name__}(") else "",
                "\n".join(members(thing)),
            ]
        else:
            parts = [f"`{thing.__name__}{signature(thing)}`", prose(thing)]
        entries[thing.__module__.split(".")[1]].append("\n\n".join(filter(None, [f"### {title}", *parts])))
    contents = " · ".join(f"[{topic}](#{topic.lower().replace(' ', '-')})" for topic in TOPICS)
    sections = [
        "\n\n".join([f"## {topic}", *(entry for package in packages for entry in entries.pop(package, ()))])
        for topic, packages in TOPICS.items()
    ]
    assert not entries, f"TOPICS lacks {list(entries)}"
    return "\n\n".join([INTRODUCTION, contents, *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
