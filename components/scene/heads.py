"""An EEG network's electrodes on a glass head."""

import numpy as np

from analysis.anatomy.montage import head_surface
from analysis.core.arrays import Floats
from analysis.core.errors import UserError
from analysis.core.network import Network
from components.scene.brains import VIEWS
from components.scene.colouring import SIZE_STEPS, by_groups, by_value
from components.scene.scene import Edges, Mesh, Scene
from components.scene.space import Space, Text
from components.scene.viewing import size_words

CHIN_MM = -105


def head_scene(network: Network, places: Floats, links: int) -> Scene:
    """`places` are on the flat scalp, and tell the sides apart. A link within a side takes its colour."""
    if network.positions is None:
        raise UserError("No channel has a standard name, so none has a place on the head.")
    vertices, triangles = head_surface()
    above = vertices[:, 2] > CHIN_MM
    marks = [Text((x, -10, 0), side, "side") for side, x in (("L", -200), ("R", 200))]
    space = Space(network.positions, name="Head", holds=vertices[above], texts=marks, views=VIEWS)
    sides = np.nan_to_num(np.sign(places[:, 0].round(6)) + 2).astype(int)
    sizing = by_value("weights that leave it", network.adjacency.sum(axis=1))
    return Scene(
        network.name,
        space,
        network.labels,
        by_groups("Side", np.array([0, 1, 3, 2])[sides], ("Left", "Right", "Midline")),
        edges=Edges(network.adjacency, network.directed, links),
        meshes=[Mesh(vertices, triangles[above[triangles].all(axis=1)])],
        glass_opacity=0.3,
        sizes=0.3 + 0.4 * SIZE_STEPS[sizing.codes],
        sized_by=size_words(sizing),
        named=np.argsort(-sizing.values, kind="stable"),
        most_names=36,
        caption=f"{network.name}.",
    )
