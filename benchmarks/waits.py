"""How long a choice on an open page takes to show: in Chromium, and the server's share of that."""

import statistics
import time
from typing import Any

import numpy as np

from analysis import Network, read_network, spark_indices
from analysis.generators.examples import recipe
from analysis.spectra.laplacians import laplacian
from analysis.workspace.store import Workspace
from benchmarks.browser import dashboard
from benchmarks.dash_client import DashClient
from benchmarks.measuring import real_data, run_parts, timed
from benchmarks.serving import temporary_server
from tests.hard_networks import directed_hubs

CHOOSE = """const [control, value, name, shown, done] = arguments, start = performance.now();
const isShown = new Function('reference', 'name', `return ${shown}`);
if (control) dash_clientside.set_props(control, {value});
const watch = setInterval(() => {
  if (isShown(value, name)) clearInterval(watch), done(performance.now() - start);
}, 10);"""


def _in_browser(address: str, control: str, networks: list[Network], *shown: str) -> list[float]:
    """Median seconds from choosing a network until each of `shown` holds, given its name and reference."""
    with dashboard() as (driver, server):
        references = [Workspace(server.workspace).add(network).reference for network in networks]
        driver.get(server.url + address)
        waits = []
        for network, reference in zip(networks, references, strict=True):
            time.sleep(5)
            server.rest()
            steps = (
                driver.execute_async_script(CHOOSE, "" if place else control, reference, network.name, test)
                for place, test in enumerate(shown)
            )
            waits.append(np.cumsum(list(steps)) / 1000)
    return np.median(waits, axis=0).tolist()


def _early(client: DashClient, job: str, picture: str, controls: dict[str, Any]) -> None:
    key = client.job(job, controls, early=True)
    assert isinstance(key, str), key
    client.value(picture, controls | {f"{job}-early-done.data": key})


def hubs() -> None:
    networks = [
        Network.from_matrix(directed_hubs(2_500, seed, weighted=True), name=f"hubs{seed}")
        for seed in range(3)
    ]
    views = "['space', 'positions'].map((name) => document.getElementById(`explore-${name}`).view)"
    shown = f"{views}.every((view) => view.scene?.name.includes(reference) && view.isDrawn)"
    [ours] = _in_browser("/explore", "explore-network", networks, shown)
    dense = timed(lambda: np.linalg.eig(laplacian(networks[0].adjacency).T.toarray()))[0]
    print(f"2,500 weighted hubs on Explore: {ours:.2f} s, dense eig {dense:.2f} s, ratio {ours / dense:.2f}")


def power_grid() -> None:
    if not (data := real_data()):
        return
    grid = read_network(data / "networks/PowerGrid.gml")
    # Copies that the cache can't answer for.
    copies = [grid.with_matrix(grid.adjacency * n).with_details(name=f"grid{n}") for n in (1, 2, 3)]
    library = statistics.median(timed(lambda one=one: spark_indices(one))[0] for one in copies)  # type: ignore[misc]
    drawn = "document.getElementById('spark-{}').drawn?.includes(name)"
    own, nulls = _in_browser("/spark", "spark-network", copies, drawn.format("radar"), drawn.format("scores"))
    with temporary_server() as server:
        client = DashClient(server.url)
        controls, waits = client.controls("/spark"), []
        for entry in map(Workspace(server.workspace).add, copies):
            server.rest()
            controls["spark-network.value"] = entry.reference
            waits.append(
                timed(lambda: _early(client, "spark-comparison", "spark-radar.data-figure", controls))[0]
            )
    share = statistics.median(waits)
    print(f"The power grid on SPARK: own values after {own:.2f} s, and the nulls after {nulls:.1f} s")
    print(f"  spark_indices: {library:.2f} s; the server's share: {share:.2f} s, ratio {share / library:.2f}")


def flock() -> None:
    with temporary_server() as server:
        client = DashClient(server.url)
        controls, waits = client.controls("/flock"), []
        for k in (7, 8, 9, 10, 6, 5):
            server.rest()
            controls["flock-k.value"] = k
            waits.append(
                timed(lambda: _early(client, "flock-leading", "flock-space-scene.data", controls))[0]
            )
    print(f"A change of k on Flock, the server's share: {1000 * statistics.median(waits[1:]):.0f} ms")


def million() -> None:
    with temporary_server() as server:
        client = DashClient(server.url)
        controls = client.controls("/spark") | {"spark-network.value": recipe("random", nodes=1_000_000)}
        server.rest()
        seconds = timed(lambda: _early(client, "spark-comparison", "spark-radar.data-figure", controls))[0]
        time.sleep(10)
        status = client.value("spark-comparison-started.data", controls)
    print(f"A random digraph of a million nodes on SPARK: a radar after {seconds:.0f} s. {status['message']}")


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (hubs, power_grid, flock, million)})
