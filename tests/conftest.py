import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public files, which the repository can't hold."""
    folder = os.environ.get("EIGENSCOPE_TEST_DATA")
    if not folder:
        pytest.skip("EIGENSCOPE_TEST_DATA does not name the folder of real files")
    return Path(folder).resolve()
