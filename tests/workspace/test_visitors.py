import os
import socket
import subprocess
import sys

import psutil
import pytest

from analysis.workspace.visitors import Workspaces
from benchmarks.serving import APP
from components.server import accounts

on_unix = pytest.mark.skipif(psutil.WINDOWS, reason="Windows has no permission bits")


@pytest.mark.parametrize(("days", "left"), [(None, [True, True]), (30, [False, True])])
def test_idle_folders_expire_only_if_the_host_asks(tmp_path, days, left):
    workspaces = Workspaces(tmp_path, shared=True, expire_days=days)
    for token in ("idle", "back"):
        workspaces.enrol(token)
        workspaces.of(token).remember(selection=None)
        os.utime(workspaces.of(token).folder, (0, 0))
    workspaces.note_visit("back")
    workspaces.prepare()
    assert [workspaces.of(token).folder.exists() for token in ("idle", "back")] == left


@on_unix
@pytest.mark.parametrize(("other_file", "mode"), [("settings.json", 0o700), ("thesis.tex", 0o755)])
def test_an_existing_folder_is_closed_to_others_as_far_as_it_is_ours(tmp_path, other_file, mode):
    (tmp_path / "networks").mkdir()
    (tmp_path / other_file).touch()
    for path in (tmp_path, *tmp_path.iterdir()):
        path.chmod(0o755)
    Workspaces(tmp_path).prepare()
    assert [path.stat().st_mode & 0o777 for path in (tmp_path, tmp_path / "networks")] == [mode, 0o700]
    assert bool((tmp_path / other_file).stat().st_mode & 0o077) == (other_file == "thesis.tex")


@pytest.mark.parametrize("stamp", ["[1]", '{"format": "x"}', ""])
def test_a_damaged_stamp_is_written_again(tmp_path, stamp):
    (tmp_path / "workspace.json").write_text(stamp)
    Workspaces(tmp_path).prepare()
    assert (tmp_path / "workspace.json").read_text() == '{"format": 1}'


@pytest.mark.parametrize("has_kernel_table", {psutil.LINUX, False})
def test_only_a_live_connection_of_our_own_is_recognised(monkeypatch, has_kernel_table):
    monkeypatch.setattr(psutil, "LINUX", has_kernel_table)
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert accounts.is_own_connection(*ends)
        assert not accounts.is_own_connection(*ends)


def test_output_survives_a_windows_code_page(tmp_path):
    (tmp_path / "greek.csv").write_text("source,target\nλ,β\nβ,γ\nγ,λ\nγ,δ\nδ,λ\n", encoding="utf-8")
    for arguments in (["indices", "--help"], ["communities", tmp_path / "greek.csv"]):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        assert rb"\u03" in subprocess.check_output([sys.executable, APP, *arguments], env=environment)
