"""The wheel, installed outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from benchmarks.serving import Server
from components.reproductions import all_reproductions

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `eigenscope` script, and an environment in which it finds the wheel's code first."""
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "tests")
    )
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--target",
    ]
    subprocess.run([*install, folder / "site", folder / "source"], check=True)
    shutil.rmtree(folder / "source")
    return folder / "site/bin/eigenscope", os.environ | {"PYTHONPATH": str(folder / "site")}


def test_it_serves_its_own_assets(installed, tmp_path):
    script, environment = installed
    (script.parents[1] / "assets/icons/only-here.svg").write_text("<svg/>")
    server = Server(tmp_path, program=[str(script)], environment=environment)
    try:
        page = requests.get(server.url).text
        for asset in ROOT.glob("assets/*.*s"):
            assert f"/assets/{asset.name}" in page
        for icon in ("logo", "only-here"):
            assert requests.get(f"{server.url}/assets/icons/{icon}.svg").text.startswith("<svg")
    finally:
        server.stop()


def test_it_reproduces_every_result(installed, tmp_path):
    script, environment = installed
    subprocess.run(
        [script, "reproduce", "all", "--quick", "--out", "results"], cwd=tmp_path, env=environment, check=True
    )
    report = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    items = [f"CDI Fig. {number}" for number in range(1, 6)] + [
        f"SPARK Table {number}" for number in range(3, 7)
    ]
    for item in items + [f"SPARK Fig. {number}" for number in (1, 3, 4, 6, 7, 8, 9)]:
        assert f"<h2>{item}:" in report
    assert all(any(tmp_path.glob(f"results/{name}-*.csv")) for name in all_reproductions())
