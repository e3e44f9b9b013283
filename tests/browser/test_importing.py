"""The dialog that every dropped file goes through."""

from pathlib import Path

from tests.browser.accessibility import serious_violations
from tests.browser.driving import until

FILES = Path(__file__).parents[1] / "fixtures/files"


def test_a_folder_of_anything_with_roles_a_key_and_a_bad_file(visitor, tmp_path):
    (folder := tmp_path / "study/raw").mkdir(parents=True)
    (folder / "calls.csv").write_text("day,who,whom,minutes\n1,1,2,5\n2,2,3,7\n3,3,1,2\n4,1,3,1\n5,1,3,1")
    (folder / ".DS_Store").write_text("x")
    (folder.parent / "broken.graphml").write_text("<graphml><node")
    (tmp_path / "people.csv").write_text("id,new_id,label\n1,3,Al\n2,1,Bo\n3,2,<b>Cy</b>")
    visitor.open("/")
    visitor.drop(FILES / "graph.dot")
    visitor.sees("#import-preview", "3 nodes")
    visitor.click("#import-discard")
    until(lambda: not visitor.all("#import-discard"))

    visitor.drop(folder.parent, FILES / "trex_id0.npz", FILES / "trex_id1.npz")
    visitor.sees("#import-accept", "Keep 2 of 4 files")
    visitor.sees(".question", "Say what its layout is")
    visitor.screenshot("import-failed")
    visitor.choose(".role-2 input", "Source")
    visitor.sees(".import-table", "day")
    visitor.settle()
    visitor.choose(".role-3 input", "Target")
    visitor.settle()
    visitor.choose(".role-4 input", "Weight")
    visitor.sees("#import-preview em", "1 follows 2, weight 5")
    visitor.answer("meaning", "drives")

    visitor.drop(tmp_path / "people.csv")
    visitor.sees(".question", "Say what joins its rows")
    visitor.set_theme("dark")
    visitor.screenshot("import-key-dark")
    assert serious_violations(visitor) == []
    visitor.answer("key_column", "new_id")
    visitor.click(".import-files button", "calls.csv")
    visitor.sees("#import-preview em", " drives ")
    visitor.keep()

    visitor.sees(".mantine-Notification-root", "Left out 1 file: broken.graphml")
    visitor.sees("#library", "3 nodes, 4 edges, directed (drives)")
    visitor.sees("#library", "Tracks: 2 files")
    visitor.screenshot("library-dark")
    visitor.click("#library a", "Tracks")
    visitor.sees("#flock-tracks-summary", "2 animals, 6 frames")
