from pathlib import Path

import pytest

from analysis.core.versions import code_version


@pytest.mark.parametrize("changed", ["network.py", "nulls.py", "cdi.py"])
def test_a_change_to_any_method_changes_the_version(changed, monkeypatch):
    before, read = code_version(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: b"" if path.name == changed else read(path))
    assert code_version.__wrapped__() != before
