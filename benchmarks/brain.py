"""CDI on a voxel graph of the paper's size, against a bare eigensolver; and what its first picture sends.

python -m benchmarks.brain [phantom] [stroke]. The stroke tractogram is found through EIGENSCOPE_TEST_DATA.
"""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from scipy.sparse.linalg import eigsh

from analysis import Network, cdi, generate, read_network
from analysis.brain.mapping import brain_level, map_communities
from analysis.communities.bisection import CORE_THRESHOLD
from analysis.communities.methods import CommunityParameters
from benchmarks.measuring import peak_bytes, real_data
from components.charts.slices import slices_figure
from components.scene.brains import brain_scene
from components.scene.payload import live_payload, part

Result = TypeVar("Result")


def large_phantom() -> Network:
    """Over 850,000 voxels and 50 million edges."""
    return generate("brain", nodes=880_000)


def stroke_graph() -> Network:
    """A real whole-brain tractogram at 1 mm."""
    return read_network(Path(os.environ["EIGENSCOPE_TEST_DATA"]) / "brain/stroke.trk.gz", voxel_size=1)


def timed(step: str, work: Callable[[], Result]) -> tuple[Result, float]:
    clock, processor = time.perf_counter(), time.process_time()
    result = work()
    seconds = time.process_time() - processor
    peak = peak_bytes()
    print(
        f"  {step}: {time.perf_counter() - clock:.1f} s, {seconds:.1f} CPU, {peak / 1e9:.2f} GB peak",
        flush=True,
    )
    return result, seconds


def measure(build: Callable[[], Network]) -> None:
    network, _ = timed("Building the graph", build)
    print(f"  {network.summary()}")
    communities, ours = timed("CDI, y = 3", lambda: cdi(network, 3))
    values, bare = timed("Bare eigsh, k = 3", lambda: eigsh(network.adjacency, 3, which="LA", rng=0)[0])
    error = abs(values[::-1] / communities.eigenvalues.real - 1).max()
    print(
        f"  {communities.count} communities; {ours / bare:.2f} × eigsh's CPU; eigenvalues within {error:.0e}"
    )
    level = brain_level(network, map_communities(network, communities), [], CommunityParameters())
    scene = replace(brain_scene("", level, CORE_THRESHOLD), crosshair=level.brain.opening_point.tolist())
    parts = [part(scene, name) for name in live_payload(scene, "")["scene"]["hashes"]]
    sent = sum(getattr(one, "nbytes", 0) for one in parts)
    print(f"  The 3D view, with the cortex: {sent / 1e6:.1f} MB, {sent / scene.count:.1f} bytes a voxel")
    slices_figure(level.brain, scene)  # loads the template
    slices, seconds = timed("Three slices", lambda: slices_figure(level.brain, scene).to_json())
    print(f"  Three slices: {1e3 * seconds:.0f} ms, {len(slices) / 1e3:.0f} kB")


def main() -> None:
    graphs = {"stroke": stroke_graph} if real_data() else {}
    for name, build in (graphs | {"phantom": large_phantom}).items():
        if name in sys.argv[1:] or len(sys.argv) == 1:
            print(name)
            measure(build)


if __name__ == "__main__":
    main()
