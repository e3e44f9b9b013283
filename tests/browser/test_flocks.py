import av
import numpy as np
import pandas as pd
import pytest

from analysis import allocate, cdi, fly, generate, read_tracks, simulate, startle
from tests.browser.driving import until
from tests.browser.test_staleness import downloaded, refuse_and_mend

CALLS = "return performance.getEntriesByType('resource').filter(e => e.name.includes('_dash-update')).length"


def frame_of(visitor, id):
    return visitor.view(id, "view.controls.player.frame")


def scrub(visitor, id, frame):
    """Move the slider, and wait until its caption says that the frame is drawn."""
    visitor.run(
        f"const slider = document.querySelector('#{id} .film-bar input');"
        f"slider.value = {frame}; slider.dispatchEvent(new Event('input'))"
    )
    visitor.sees(f"#{id} output", visitor.view(id, f"view.controls.player.film.captions[{frame}]"))


def test_startling_a_bird(visitor):
    flock = generate("flock", nodes=300, seed=2)
    best = allocate(flock)
    visitor.open("/flock?nodes=300&seed=2")
    visitor.sees("#flock-summary", f"Rate {best.rate:.6g}")
    until(lambda: visitor.view("flock-space", "view.scene.rings[0].nodes") == best.holders.tolist())

    bird = int(np.argmin(flock.positions @ [-1, 1, -1]))
    visitor.allow_motion(True)
    visitor.click_node("flock-space", bird)
    visitor.sees("#flock-startle-finding", f"Bird {bird + 1} turns")
    until(lambda: (frame_of(visitor, "flock-startle") or 0) > 2, "the film to start by itself")
    expected = startle(flock, [bird])
    for frame in (20, 60):
        scrub(visitor, "flock-startle", frame)
        own = simulate(flock, np.eye(300)[bird], [expected.times[frame]])[0]
        drawn = (visitor.array("flock-startle", "codes") - 1) / 254
        np.testing.assert_allclose(drawn**2, np.r_[own, expected.best.progress[frame]], atol=0.005)
        assert drawn[bird] == drawn[:300].max()
    until(lambda: visitor.plot("flock-turn", "plot.layout.shapes[0].x0") == pytest.approx(expected.times[60]))

    visitor.drag("flock-startle", (0.05, 0.1), (0.35, 0.1), (0.35, 0.6), (0.05, 0.6), lasso=True)
    visitor.sees("#flock-startle-finding", "birds turn")
    visitor.screenshot("flock-startle")
    visitor.click("#flock-open-consensus-flock")
    visitor.sees("#consensus-summary", f"optimal rate is {best.rate:.6g}")
    until(lambda: len(visitor.plot("consensus-errors", "plot?.data?.map(trace => trace.name) ?? []")) == 8)
    visitor.screenshot("consensus-methods")


def test_swifts_play_with_their_communities(visitor, real_data):
    path = real_data / "flocks/chimney_swifts.mat"
    visitor.open("/flock?tab=tracks&tracks_step=10&centred=False")
    visitor.upload("#flock-file-dropzone", path)
    visitor.keep()
    visitor.sees("#flock-tracks-summary", "293 animals, 189 frames, 3D")
    visitor.sees("#flock-tracks output", "293 animals")
    visitor.settle()

    visitor.run("performance.clearResourceTimings()")
    visitor.click("#flock-tracks button", "Play")
    visitor.sees("#flock-tracks output", "Frame 181:")
    assert visitor.run(CALLS) <= 2  # where it rests goes into the address and the script

    scrub(visitor, "flock-tracks", 9)
    network = read_tracks(path).network(91, 7)
    community = cdi(network).community
    centre, factors = visitor.view("flock-tracks", "view.space.transform")
    places = visitor.array("flock-tracks", "points").reshape(-1, 3) / factors + centre
    np.testing.assert_allclose(places, network.positions, atol=1e-3)
    drawn = visitor.array("flock-tracks", "codes")
    assert all(len(set(drawn[community == number])) == 1 for number in set(community)) and len(set(drawn)) > 5
    visitor.screenshot("flock-swifts")
    until(lambda: "frame=91" in visitor.driver.current_url)
    visitor.click("#flock-open-explore-tracks")
    visitor.sees("#explore-finding", f"{community.max()} communities")


def test_a_falcon_splits_a_flock_whose_flight_is_filmed_and_kept(visitor):
    visitor.open("/flock?tab=flight&flight_nodes=150&flight_k=4")
    scrub(visitor, "flock-flight", 12)
    visitor.click("#flock-falcon")
    until(lambda: frame_of(visitor, "flock-flight") > 40, "it to play on, past its first second")
    scrub(visitor, "flock-flight", 45)
    assert 150 in visitor.drawn("flock-flight") and "events=0.4+falcon" in visitor.driver.current_url
    visitor.screenshot("flock-falcon")

    scrub(visitor, "flock-flight", 120)
    flight = fly(5, "0.4 falcon", nodes=150, k=4)
    places = visitor.array("flock-flight", "points").reshape(-1, 3)[:150]
    places /= visitor.view("flock-flight", "view.space.transform[1]")
    expected = flight.frames[120]
    np.testing.assert_allclose(places - places[0], expected.positions - expected.positions[0], atol=1e-3)
    assert visitor.array("flock-flight", "codes")[:150].tolist() == expected.colour.tolist()
    sub_flocks = flight.curves["Sub-flocks"][:121:3].tolist()
    until(lambda: visitor.plot("flock-curves", "plot.data[1].y") == sub_flocks and sub_flocks[-1] > 1)

    scrub(visitor, "flock-flight", 9)  # back before the falcon, which then never comes
    visitor.drag("flock-flight", (0.3, 0.3), (0.5, 0.3), (0.5, 0.7), (0.3, 0.7), lasso=True)
    until(lambda: frame_of(visitor, "flock-flight") > 12)
    scrub(visitor, "flock-flight", 33)
    time, kind, birds = visitor.find("#flock-events").get_attribute("value").split()
    ringed = visitor.view("flock-flight", "view.scene.rings[0].nodes.map((node) => node + 1)")
    assert (time, kind, birds) == ("0.3", "startle", ",".join(map(str, ringed)))
    assert 150 not in visitor.drawn("flock-flight")

    visitor.click("#flock-video")
    with av.open(downloaded(visitor, "Flight*.mp4")) as video:
        pictures = [picture.to_ndarray(format="gray") for picture in video.decode(video=0)]
    assert len(pictures) == 34 and np.abs(pictures[0] / 255 - pictures[-1] / 255).mean() > 0.003
    visitor.click("#flock-keep")
    visitor.sees("#flock-lead-notes", "of 11,175 pairs")


def test_the_jackdaws_leaders_are_checked(visitor, real_data):
    visitor.driver.get(f"{visitor.url}/flock?tab=leadership")
    visitor.upload("#flock-file-dropzone", real_data / "flocks/jackdaws.mat")
    visitor.keep()
    visitor.sees("#flock-lead-finding", "influence at ρ = 0.80, and with front position at 0.81")
    visitor.sees("#flock-lead-best", "Front position has 0.81")
    until(lambda: visitor.plot("flock-lead-order", "plot._fullData[1]?.x.length") == 70)
    visitor.screenshot("flock-jackdaws")
    visitor.click("#flock-lead-save")
    table = pd.read_csv(downloaded(visitor, "jackdaws*Influence*.csv"))
    assert len(table) == 70 * 300 and np.allclose(table.groupby("Time")["Influence"].sum(), 1)

    refuse_and_mend(visitor, "#flock-lead-smoothing", 0, 3)
    visitor.sees("#flock-repeat-leadership", "eigenscope leadership jackdaws.mat --smoothing 3")
    visitor.click("#flock-lead-explore")
    visitor.sees("#explore-summary", "70 nodes")


def test_the_studies_draw(visitor):
    visitor.open("/flock?tab=five&nodes=100&largest_k=8")
    visitor.sees("#flock-five", "k = 50:")
    visitor.click("[role=tab]", "Sweep over k")
    visitor.sees("#flock-sweep-rate", "Paper: 0.0031")
    visitor.open("/consensus?network=knnr:nodes=60&tab=eigenvectors")
    visitor.sees("#consensus-by-eigenvectors", "y = 6:")
    visitor.click("[role=tab]", "CDI and k-means")
    visitor.sees("#consensus-by-weight", "k-means, weights × 0.2")
    visitor.click("[role=tab]", "Four families")
    visitor.type("#consensus-largest", 100)
    visitor.type("#consensus-graphs", 1)
    visitor.click("#consensus-run")
    visitor.sees("#consensus-families-finding", "on 4 graphs")
    visitor.screenshot("consensus-families")
