import pytest
from dash.testing.browser import Browser

from benchmarks.serving import Server, chrome_options
from tests.browser.driving import Visitor


@pytest.fixture(scope="session")
def chromium(request):
    """One for all the tests, since a new one compiles 10 MB of script again."""
    headless = request.config.getoption("headless")
    with Browser("chrome", headless=headless, options=chrome_options(), percy_run=False) as browser:
        browser.driver.implicitly_wait(0)
        yield browser


@pytest.fixture
def dash_br(chromium, tmp_path):
    """A new tab, with no cookies and a download folder of its own."""
    driver, first = chromium.driver, chromium.driver.window_handles[0]
    driver.switch_to.new_window("tab")
    chromium.downloads = tmp_path / "download"
    chromium.downloads.mkdir()
    saving = {"behavior": "allow", "downloadPath": str(chromium.downloads)}
    driver.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    yield chromium
    for tab in set(driver.window_handles) - {first}:
        driver.switch_to.window(tab)
        driver.execute_script("try { localStorage.clear() } catch {}")
        driver.close()
    driver.switch_to.window(first)
    driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
    driver.get_log("browser")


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
    server = Server(tmp_path_factory.mktemp("workspaces"), "--host", "127.0.0.1", warms_up=True)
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
