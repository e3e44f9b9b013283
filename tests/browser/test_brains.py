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
        visitor.go("Connectome")
    visitor.sees("#brain-summary", summary)
    visitor.settle()


def test_a_tractogram_from_upload_to_3d_and_back_to_nifti(visitor, real_data, tmp_path):
    path = real_data / "brain/stroke.trk.gz"
    network = read_network(path)
    result = cdi(network)
    core = np.abs(result.coordinates).max(axis=1) > 0.01
    keep_upload(visitor, network.summary(), path)
    until(lambda: visitor.drawn("brain-3d", faint=False) == np.flatnonzero(core).tolist())

    def crosshair():
        return visitor.view("brain-3d", "view.marks.crosshair")

    first, second = network.positions[result.marked_leaders[:2]].tolist()
    assert crosshair() == first
    visitor.screenshot("brain-stroke")
    visitor.drag("brain-slices", (0.46, 0.4))  # the left of the coronal slice
    x, y, z = until(lambda: (moved := crosshair()) != first and moved)
    assert x < -15 and y == first[1] and z > 0
    visitor.type("#brain-slices-y", 10)
    until(lambda: crosshair() == [x, 10, z] and f"crosshair={x}|10|{z}" in visitor.driver.current_url)
    visitor.sees("#brain-slices", "Coronal, y = 10")

    visitor.slide("#brain-3d-opacity", 1)
    until(lambda: visitor.view("brain-3d", "view.link.look.glass_opacity") == 0.13)
    visitor.click_node("brain-3d", result.marked_leaders[1])
    until(lambda: crosshair() == second)
    assert set(result.community[visitor.drawn("brain-space", faint=False)]) == {2}
    visitor.set_theme("dark")
    visitor.screenshot("brain-stroke-selected-dark")

    visitor.click("summary", "Export as NIfTI")
    visitor.click("#brain-image")
    image = nibabel.load(
        until(lambda: next(visitor.browser.downloads.glob("stroke - communities.nii.gz"), None))
    )
    index = np.rint(nibabel.affines.apply_affine(np.linalg.inv(image.affine), network.positions)).astype(int)
    np.testing.assert_array_equal(np.asarray(image.dataobj)[tuple(index.T)], result.community)


def test_an_atlas_graph_has_names_and_edges_and_hides_a_community(visitor, real_data):
    paths = [real_data / "brain" / name for name in ("Edge_AAL90_Weighted.edge", "Node_AAL90.node")]
    network = read_network(paths, negative="drop")
    result = find_communities(network)
    keep_upload(visitor, "90 nodes, 2,367 edges", *paths, negative="Drop")
    visitor.type("#brain-level-communities", 2)
    visitor.sees("#brain-finding", "2 communities")
    visitor.choose("#brain-method", "CDI")
    visitor.choose("#brain-matrix", "Laplacian")
    visitor.sees("#brain-summary", "Algorithm 1")
    visitor.click("#brain-split-offers a", "Aligned")
    visitor.sees("#brain-finding", f"{result.count} communities")
    visitor.settle()
    assert visitor.view("brain-3d", "view.arrays.edges.length") == 2 * 150
    until(lambda: result.leader_labels[0] in visitor.view("brain-3d", "view.words?.map(w => w.text) ?? []"))
    assert not visitor.find("#brain-slices").is_displayed()
    visitor.screenshot("brain-atlas")
    visitor.click("#brain-3d .cameras button", "Left")
    visitor.choose("#brain-hidden", "Community 1")
    until(lambda: visitor.drawn("brain-3d", faint=False) == np.flatnonzero(result.community != 1).tolist())
    until(lambda: {"L", "R"} & {*visitor.view("brain-3d", "view.words.map(word => word.text)")} == {"L"})
    visitor.screenshot("brain-atlas-left")


def test_a_matrix_without_positions_is_painted_on_the_cortex(visitor, real_data):
    paths = [real_data / f"fmri/func{kind}_ctx_schaefer_100.csv" for kind in ("Matrix", "Labels")]
    visitor.open("/networks")
    visitor.upload("#network-dropzone", *paths)
    visitor.sees("#import-preview", "100 nodes")
    visitor.click("#import-accept")
    visitor.sees("#explore-summary", "100 nodes")
    visitor.go("Connectome")
    visitor.sees("#brain-mapping", "Drop its atlas")
    visitor.upload("#brain-atlas-image-dropzone", real_data / "fmri/schaefer_100_fsa5.csv")
    visitor.sees("#import-preview", "An atlas of 100 regions")
    visitor.keep()
    visitor.sees("#brain-summary", "Their hemispheres agree")
    visitor.choose("#brain-colour", "Yeo network")
    visitor.sees("#brain-cortex .legend", "SomMot")
    visitor.screenshot("brain-cortex")
    visitor.click_node("brain-cortex", 54)
    visitor.sees("#brain-inspector", "7Networks_RH_Vis_5")
    assert visitor.drawn("brain-3d", faint=False) == [54]


def test_a_cohort_from_one_drop_and_later_coordinates_to_one_pair(visitor, real_data):
    scans = sorted(real_data.glob("brain/kki2009/*"))
    visitor.open("/networks")
    visitor.drop(*scans)
    visitor.sees("#import-title", "Check 42 files")
    assert len(visitor.all(".question")) == 1 and not visitor.find("#import-accept").is_enabled()
    visitor.screenshot("import-cohort")
    visitor.answer("direction", "Undirected")
    assert not visitor.all(".question") and visitor.text(".import-files .state") == "Ready"
    visitor.keep()
    visitor.sees("#compare-finding", "21 of 21 subjects are identified by their own rescan. By Subspace")

    visitor.drop(real_data / "brain/desikan70_centroids.csv")
    visitor.sees("#import-preview", "Describes 42 networks")
    assert not visitor.all(".question")
    visitor.screenshot("import-coordinates")
    visitor.keep()
    until(lambda: visitor.view("compare-overlay", "view.scene.count"))
    visitor.sees("#compare-summary", "too few communities")
    visitor.sees("#identification [row-id='edit']", "21 of 21")
    visitor.settle()

    cell = "(({xaxis: x, yaxis: y}) => [x._offset + x.d2p(13), y._offset + y.d2p(2)])(plot._fullLayout)"
    visitor.click_at("compare-heat", *visitor.plot("compare-heat", cell))
    until(lambda: visitor.find("#compare-second").get_attribute("value") != scans[1].name)
    second = visitor.find("#compare-second").get_attribute("value")
    assert second == scans[27].name
    visitor.sees("#compare-overlay", second)
    assert visitor.view("compare-overlay", "view.arrays.flags.filter(Boolean).length") > 30
    visitor.set_theme("dark")
    visitor.screenshot("compare-kki-dark")

    visitor.click(f"#compare-files [row-id$=' {scans[0].name}'] [col-id=c2]")
    visitor.find("#compare-files .ag-cell-inline-editing input").send_keys(
        Keys.CONTROL, "a", Keys.NULL, "<b>x</b>", Keys.ENTER
    )
    visitor.sees("#compare-summary", "Left out 2 subjects with one scan: 113, <b>x</b>")
    visitor.sees("#compare-finding", "20 of 20")
    visitor.screenshot("compare-files-dark")
