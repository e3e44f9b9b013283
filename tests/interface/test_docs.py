"""The manual's examples run, and its links lead somewhere."""

import doctest
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import analysis
from docs.make_reference import reference
from tests.commands import command

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "(?:python|console)") and "example-" not in page.name],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch):
    """A console block needs no file of the user's. A sh block does, and is not run."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    for line in "".join(blocks(page, "console")).splitlines():
        outcome = command(*shlex.split(line)[1:])
        assert outcome.status == 0 and outcome.out, outcome.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == reference(), "Run make docs"


def test_docstring_examples():
    modules = [import_module(found.name) for found in pkgutil.walk_packages(analysis.__path__, "analysis.")]
    results = [doctest.testmod(module) for module in (analysis, *modules)]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
