import io
import json
import pickle

import numpy as np

from analysis import Network, read_network
from analysis.brain.mapping import is_synthetic
from analysis.core.notes import DIRECTION, MEANING_ASSUMED, SYNTHETIC, Note, code_of
from analysis.io import native

NETWORK = Network.from_edges(
    [0], [1], notes=[Note("Made up.", SYNTHETIC), "Synthetic fibres were ruled out."]
)


def test_codes_survive_pickling_and_the_native_file(tmp_path):
    native.save(NETWORK, tmp_path / "a.npz")
    for back in (pickle.loads(pickle.dumps(NETWORK)), read_network(tmp_path / "a.npz")):
        assert back.notes[:2] == NETWORK.notes
        assert [code_of(note) for note in back.notes[:2]] == [SYNTHETIC, ""]


def test_the_code_decides_and_not_the_words():
    assert is_synthetic(NETWORK.with_details(notes=NETWORK.notes[:1]))
    assert not is_synthetic(NETWORK.with_details(notes=NETWORK.notes[1:]))


def test_the_first_release_s_notes_get_their_codes(tmp_path):
    notes = {
        "Synthetic: made-up fibre bundles in the MNI brain mask, in voxels of 4 mm.": SYNTHETIC,
        "Read as directed, as the file declares.": DIRECTION,
        "The file doesn't say what its edges mean. Assumed that A → B means A follows B.": MEANING_ASSUMED,
        "Dropped 1 self-loop.": "",
    }
    native.save(NETWORK.with_details(notes=tuple(notes)), tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as archive:
        members = dict(archive)
    facts = json.loads(members["eigenscope"].tobytes())
    del facts["note_codes"]
    members["eigenscope"] = np.frombuffer(json.dumps(facts).encode(), dtype=np.uint8)
    np.savez(file := io.BytesIO(), **members)
    assert {note: code_of(note) for note in native.load(file).notes} == notes
