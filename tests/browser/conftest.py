import pytest

from benchmarks.serving import Server
from tests.browser.driving import Visitor


@pytest.fixture
def start_server(tmp_path):
    """Starts real servers on one workspace, and stops them after the test."""
    servers = []

    def start(*arguments):
        servers.append(Server(tmp_path / "workspace", *arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """Each test's browser is a new visitor here, and so has an empty workspace."""
    server = Server(tmp_path_factory.mktemp("workspaces"), "--host", "127.0.0.1")
    yield server
    server.stop()


@pytest.fixture
def visitor(dash_br, shared_server):
    """A user at a 1366 × 768 page. The test fails on a console error, or on a fault that the server logs."""
    logged = len(shared_server.log)
    user = Visitor(dash_br, shared_server.url)
    yield user
    assert user.console_errors() == []
    assert "Traceback" not in shared_server.log[logged:], shared_server.log[logged:]
