"""The one rule for left and right, and the one for electrodes' names."""

import numpy as np
import pytest

from analysis import Network, UserError, hemisphere_groups
from analysis.anatomy.electrodes import electrode_named
from analysis.anatomy.hemispheres import find_hemispheres, side_warnings
from analysis.anatomy.montage import electrodes, head_positions
from analysis.eeg.channels import choose_channels


def nodes(labels, **details):
    return Network.from_edges([0], [1], labels=labels, **details)


def sides(labels):
    return "".join(side[:1] or "-" for side in hemisphere_groups(nodes(labels)))


def test_every_electrode_of_the_montage_is_known_and_on_its_side():
    names = list(electrodes())
    assert [electrode_named(name.upper()) for name in names] == names
    groups, x = hemisphere_groups(nodes(names)), head_positions(names)[:, 0]
    assert (x[groups == "left"] < 0).all() and (x[groups == "right"] > 0).all()
    assert np.abs(x[groups == ""]).max() < 1


@pytest.mark.parametrize(
    ("names", "labels", "expected"),
    [
        ("C3 (uV),C4 (uV),Cz (uV)", "C3,C4,Cz", "lr-"),
        ("C3-M2,C4-M1,O1-A2", "C3,C4,O1", "lrl"),
        ("F3-TP9,F4-TP9,Fz-TP9", "F3,F4,Fz", "lr-"),
        ("FP1-F7,FP1-F3,C3-C4,F8-T8,FZ-CZ,CZ-PZ", "FP1-F7,FP1-F3,C3-C4,F8-T8,FZ-CZ,CZ-PZ", "ll-r--"),
        ("F3,F4,Fz,FT7,FT11", "F3,F4,Fz,FT7", "lr-l-"),
    ],
)
def test_a_recording_and_a_network_read_channel_names_alike(names, labels, expected):
    chosen = choose_channels(names.split(","), None, {}).labels
    assert chosen == tuple(labels.split(","))
    assert sides(names.split(",")) == expected
    assert sides(chosen) == expected[: len(chosen)]


@pytest.mark.parametrize(("rows", "count"), [("C", 8), ("AB", 8), ("CP", 12)])
def test_numbered_channels_are_no_electrodes_to_either(rows, count):
    names = [f"{row}{number + 1}" for row in rows for number in range(count)]
    labels = choose_channels(names, None, {}).labels
    assert np.isnan(head_positions(labels)).all()
    for own in (names, labels, labels[:2]):
        with pytest.raises(UserError, match="can't be told"):
            sides(own)


def test_a_named_side_outranks_a_likeness_to_an_electrode():
    assert sides(["M1_R", "M2_L", "A1_R", "A2_L"]) == "rlrl"


@pytest.mark.parametrize(
    ("label", "x", "crossed"),
    [
        ("LeftAmygdala", 40, True),
        ("ctx_L_insula", 40, True),
        ("Insula_L", 3, False),
        ("Area L sup", 40, False),
        ("Lóbulo", 40, False),
    ],
)
def test_the_reader_and_spark_agree_on_what_is_on_the_wrong_side(label, x, crossed):
    network = nodes([label, "Cuneus_L", "Cuneus_R"], positions=[[x, 0, 0], [-40, 0, 0], [40, 0, 0]])
    assert len(side_warnings(network)) == len(find_hemispheres(network)[1][1:]) == crossed
