import nibabel
import numpy as np
from selenium.webdriver import Keys

from analysis import cdi, find_communities, read_network
from tests.browser.driving import until


def keep_upload(visitor, summary, *paths, negative=None):
    """A voxel graph lands on the Brain page by itself, and an atlas graph on Explore."""
    visitor.open("/networks")
    visitor.upload("#network-dropzone", *paths)
    if negative:
        visitor.choose(".option-negative input", negative)
    visitor.sees("#import-preview", summary)
    visitor.click("#import-accept")
    address = until(lambda: "network=" in (url := visitor.driver.current_url) and url)
    if "/brain" not in address:
        visitor.sees("#explore-summary", summary)
        visitor.click("nav a", "Brain")
    visitor.sees("#brain-summary", summary)
    visitor.settle()


def test_a_tractogram_from_upload_to_3d_and_back_to_nifti(visitor, real_data, tmp_path):
    path = real_data / "brain/stroke.trk.gz"
    network = read_network(path)
    result = cdi(network)
    core = np.abs(result.coordinates).max(axis=1) > 0.01
    keep_upload(visitor, network.summary(), path)
    assert visitor.trace("brain-3d", "Cores") == np.flatnonzero(core).tolist()
    assert visitor.plot("brain-3d", "plot._fullData[0].name") == "Cortex"
    visitor.screenshot("brain-stroke")

    visitor.click(".viewpoints button", "Top")
    eye = "plot._fullLayout.scene._scene.getCamera().eye"
    until(lambda: abs(visitor.plot("brain-3d", eye)["x"]) < 0.01)
    visitor.slide("#brain-3d-opacity", 1)
    until(lambda: visitor.plot("brain-3d", "plot._fullData[0].opacity") == 0.13)
    visitor.click("#brain-communities [row-id='2'] .ag-cell")
    until(
        lambda: visitor.trace("brain-3d", "Cores") == np.flatnonzero(core & (result.community == 2)).tolist()
    )
    until(lambda: set(result.community[visitor.trace("brain-space", "Nodes")]) == {2})
    assert abs(visitor.plot("brain-3d", eye)["x"]) < 0.01
    visitor.set_theme("dark")
    visitor.screenshot("brain-stroke-selected-dark")

    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    visitor.driver.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    visitor.click("summary", "Export as NIfTI")
    visitor.click("#brain-image")
    image = nibabel.load(until(lambda: next(tmp_path.glob("stroke - communities.nii.gz"), None)))
    index = np.rint(nibabel.affines.apply_affine(np.linalg.inv(image.affine), network.positions)).astype(int)
    np.testing.assert_array_equal(np.asarray(image.dataobj)[tuple(index.T)], result.community)


def test_an_atlas_graph_has_names_and_edges_and_hides_a_community(visitor, real_data):
    paths = [real_data / "brain" / name for name in ("Edge_AAL90_Weighted.edge", "Node_AAL90.node")]
    network = read_network(paths, negative="drop")
    result = find_communities(network)
    keep_upload(visitor, "90 nodes, 2,367 edges", *paths, negative="Drop")
    visitor.type("#brain-level-communities", 2)
    visitor.sees("#brain-summary", "2 communities")
    visitor.choose("#brain-method", "CDI")
    visitor.choose("#brain-matrix", "Laplacian")
    visitor.sees("#brain-summary", "Algorithm 1")
    visitor.click("#brain-split-offers a", "Aligned")
    visitor.sees("#brain-summary", f"{result.count} communities")
    visitor.settle()
    assert len(visitor.trace("brain-3d", "Edges", "x")) == 3 * 150
    visitor.sees("#brain-3d", result.leader_labels[0])
    visitor.screenshot("brain-atlas")
    visitor.drag("brain-space", (0.3, 0.1), (0.95, 0.1), (0.95, 0.5), (0.3, 0.5))
    visitor.sees("#brain-inspector", "nodes selected")
    visitor.settle()
    chosen = visitor.trace("brain-3d", "Nodes")
    assert 0 < len(chosen) < 90 and chosen == visitor.trace("brain-space", "Nodes")
    visitor.click("#brain-clear")
    visitor.click(".viewpoints button", "Left")
    visitor.choose("#brain-hidden", "Community 1")
    until(lambda: visitor.trace("brain-3d", "Nodes") == np.flatnonzero(result.community != 1).tolist())
    assert visitor.plot("brain-3d", "plot._fullLayout.scene.annotations.map(note => note.visible)")[:2] == [
        True,
        False,
    ]
    visitor.screenshot("brain-atlas-left")


def test_a_cohort_from_upload_to_one_pair(visitor, real_data):
    scans = sorted(real_data.glob("brain/kki2009/*"))[:8]
    visitor.open("/compare")
    visitor.sees("#compare-summary", "Synthetic")
    visitor.screenshot("compare-synthetic")
    visitor.upload("#compare-cohort-dropzone", *scans, real_data / "brain/desikan70_centroids.csv")
    visitor.sees("#compare-summary", "Subspace similarity, y = 10, identifies 4 of 4")
    visitor.sees("#compare-summary", "too few communities")
    visitor.sees("#identification [row-id='edit']", "4 of 4")
    visitor.settle()

    visitor.drag("compare-heat", (0.55, 0.15))
    until(lambda: visitor.find("#compare-second").get_attribute("value") == scans[5].name)
    visitor.sees("#compare-overlay", scans[5].name)
    assert len(visitor.trace("compare-overlay", "Second", "x")) > 30
    visitor.set_theme("dark")
    visitor.screenshot("compare-kki-dark")

    visitor.click(f"#compare-files [row-id='{scans[0].name}'] [col-id=subject]")
    visitor.find("#compare-files .ag-cell input").send_keys(
        Keys.CONTROL, "a", Keys.NULL, "<b>x</b>", Keys.ENTER
    )
    visitor.sees("#compare-summary", "Left out 2 subjects with one scan: <b>x</b>, 113")
    visitor.sees("#compare-summary", "3 of 3")
    visitor.screenshot("compare-files-dark")
