"""Which null models suit a network."""

from collections.abc import Sequence

import numpy as np

from analysis.anatomy.hemispheres import LEFT, NEITHER, hemisphere_groups
from analysis.anatomy.places import has_hemispheres, places_in_head
from analysis.core.arrays import Bools
from analysis.core.network import Network
from analysis.core.text import counted, listed

AUTOMATIC = "auto"
NEEDS_POSITIONS = (
    "Near nodes are linked in any head, so hemispheres beat nulls that ignore distance even where nothing "
    "sets them apart. A test needs the nodes' positions: electrode names, or a node file with x, y and z."
)
IGNORES_DISTANCE = (
    "Near nodes are linked in any head, and that alone beats nulls that ignore distance. The "
    "distance-preserving null allows for it"
)


def choose_nulls(
    network: Network, in_a: Bools | None, asked: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The models to run, and notes. `asked` names models, or is [`AUTOMATIC`].

    No model can test hemispheres that have no positions, so none is chosen for them automatically.
    """
    places, models = places_in_head(network), tuple(asked)
    is_automatic = AUTOMATIC in models
    if is_automatic:
        models = ("random", "rewired") if places is None else ("distance",)
    if "distance" in models:
        places = network.positions if places is None else places
        missing = [] if places is None else np.flatnonzero(np.isnan(places).any(axis=1)).tolist()
        names = sorted(network.labels[node] for node in missing)
        note = f"The nulls keep the links of {counted(len(names), 'node')} with no position: {listed(names)}."
        return models, (note,) if names else ()
    if places is not None:
        return models, (f"{IGNORES_DISTANCE}.",)
    if not has_hemispheres(network):
        return models, ()
    if not _follows_hemispheres(network, in_a):
        return models, (f"{IGNORES_DISTANCE}, given a node file with x, y and z.",)
    if is_automatic:
        return (), (f"Not tested. {NEEDS_POSITIONS}",)
    return models, (f"These p-values are no finding. {NEEDS_POSITIONS}",)


def _follows_hemispheres(network: Network, in_a: Bools | None) -> bool:
    """However the partition was given: an attribute or a file can hold the hemispheres too."""
    if in_a is None:
        return False
    groups = hemisphere_groups(network)
    agrees = (in_a == (groups == LEFT))[groups != NEITHER]
    return bool(agrees.all() or not agrees.any())
